/* Signal handlers and finalisers wait for an allocation in OCaml code or for a call here. There
 * is one thread, so a blocking section releases nothing. */
#ifndef CAML_SIGNALS_H
#define CAML_SIGNALS_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

/* May collect and raise. */
void caml_process_pending_actions(void);

/* From Sys's numbering of signals to the system's, and back. Others pass unchanged. */
int caml_convert_signal_number(int number);
int caml_rev_convert_signal_number(int number);

#define caml_enter_blocking_section caml_process_pending_actions
#define caml_leave_blocking_section() ((void)0)

CAML_END_DECLARATIONS
#endif
