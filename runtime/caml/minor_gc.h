/* Emptying the nursery from C. */
#ifndef CAML_MINOR_GC_H
#define CAML_MINOR_GC_H
#include "address_class.h"

CAML_BEGIN_DECLARATIONS

/* Moves every value that is not held in a registered root; runs no OCaml code. */
void caml_minor_collection(void);

CAML_END_DECLARATIONS
#endif
