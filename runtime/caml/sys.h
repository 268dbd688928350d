/* Failures of the system. */
#ifndef CAML_SYS_H
#define CAML_SYS_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

#define NO_ARG Val_int(0)

/* Raises Sys_error for errno, after `subject` and a colon unless that is NO_ARG. */
CAMLnoret void caml_sys_error(value subject);

CAML_END_DECLARATIONS
#endif
