/* Exceptions as text. */
#ifndef CAML_PRINTEXC_H
#define CAML_PRINTEXC_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

/* The caller frees the text. */
char *caml_format_exception(value exception);
/* Runs at_exit functions, reports the exception and exits with status 2. */
CAMLnoret void caml_fatal_uncaught_exception(value exception);

CAML_END_DECLARATIONS
#endif
