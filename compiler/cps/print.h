/* The IR as text. Equal code prints equally: variables keep their source names and are
 * otherwise numbered as they appear, and nothing depends on a line or an address. */
#ifndef INLAY_CPS_PRINT_H
#define INLAY_CPS_PRINT_H
#include "compiler/cps/unit.h"

/* `body` is an analysed body of `code`. */
void print_body(Buffer *out, Unit *unit, const Code *code, const Body *body);

/* Every body of the unit, or once it is finished, what it emits. */
void print_unit(Buffer *out, Unit *unit);

#endif
