/* The strongly connected components of a graph of functions. */
#ifndef INLAY_CYCLES_H
#define INLAY_CYCLES_H
#include "compiler/support/vec.h"

typedef VEC(uint32_t) Nodes;
typedef VEC(Nodes) Cycles;

/* `successors` has an entry for each of `count` nodes. A component comes after those that it
 * reaches, and lists its nodes in increasing order. A node on no cycle is a component too. */
Cycles cycles_find(Arena *arena, const Nodes *successors, uint32_t count);

#endif
