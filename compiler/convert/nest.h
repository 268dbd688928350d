/* Unrecursification of the functions of one cycle. Those that tail-call one another become a
 * loop nest: those that are entered from elsewhere get a copy of them all, joined by jumps. */
#ifndef INLAY_NEST_H
#define INLAY_NEST_H
#include "compiler/convert/converter.h"

/* The members have their bodies. Gives each function a loop record. */
void unrecursify_group(Converter *c, Recursion *members, uint32_t count);

#endif
