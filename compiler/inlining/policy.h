/* The one inlining policy. It only judges: the inliner records and acts. docs/optimiser.md
 * gives the rules in the order in which they are tried. */
#ifndef INLAY_POLICY_H
#define INLAY_POLICY_H
#include "compiler/inlining/inliner.h"

typedef struct {
    Decision decision;
    uint32_t unroll;      /* when inlined: copies of a recursive body, or iterations to peel */
    const Fact **assumed; /* when specialised: what a new copy assumes, or NULL for none */
} Verdict;

/* `call` gives `callee` exactly its parameters. */
void policy_decide(Inliner *inliner, const Call *call, Code *callee, Verdict *verdict);

/* Why nothing is known of the function that `closure` holds. */
Reason policy_unknown_callee(const Builder *builder, const Atom *closure);

#endif
