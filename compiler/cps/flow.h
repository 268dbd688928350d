/* Control flow of a body: order, predecessors, dominators and loops. */
#ifndef INLAY_FLOW_H
#define INLAY_FLOW_H
#include "compiler/cps/term.h"

/* Drops unreachable continuations, sorts the rest in reverse postorder, and sets the fields
 * that term.h lists. The results are in `arena`, and hold until an exit or handler changes. */
void flow_analyse(Arena *arena, Body *body);

void flow_set_idom(Cont *cont, Cont *idom);
/* Reflexive. */
bool flow_dominates(const Cont *above, const Cont *below);
Cont *flow_common_dominator(Cont *a, Cont *b);
/* Whether `cont` is in the loop of `header`, itself included. */
bool flow_in_loop(const Cont *cont, const Cont *header);

#endif
