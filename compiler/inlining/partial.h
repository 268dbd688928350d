/* Partial application of a known function: a closure of the arguments so far, whose code is a
 * stub that makes the full, direct call. */
#ifndef INLAY_PARTIAL_H
#define INLAY_PARTIAL_H
#include "compiler/inlining/inliner.h"

/* Returns the closure. `call` has fewer arguments than `callee` has parameters. */
Atom *partial_apply(Inliner *inliner, const Call *call, Code *callee);

/* A stub that holds a known function for its callee to call is worth a body of its own. This
 * makes such a stub, once simplified, an ordinary function whose call is a site to be decided.
 * Returns whether it did. */
bool partial_promote(Unit *unit, Code *stub);

#endif
