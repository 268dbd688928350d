/* Block headers. This collector keeps its marks elsewhere, so the colours only let stubs that
 * build a header outside the heap compile. */
#ifndef CAML_GC_H
#define CAML_GC_H
#include "mlvalues.h"

#define Caml_white 0
#define Caml_black 0

#endif
