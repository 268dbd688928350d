/* [@inlined] and [@unrolled n] on the calls within one cycle of a `let rec`. Their callee has no
 * body when they are first written, so they are decided again once the whole cycle has. */
#ifndef INLAY_UNROLL_H
#define INLAY_UNROLL_H
#include "compiler/convert/converter.h"

/* The members have their bodies, and no loops yet. */
void unroll_group(Converter *c, Recursion *members, uint32_t count);

#endif
