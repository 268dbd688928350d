/* Partial application of a known function: a closure of the arguments so far, whose code is a
 * stub that makes the full, direct call. */
#ifndef INLAY_PARTIAL_H
#define INLAY_PARTIAL_H
#include "compiler/inlining/inliner.h"

/* Returns the closure. `call` has fewer arguments than `callee` has parameters. */
Atom *partial_apply(Inliner *inliner, const Call *call, Code *callee);

#endif
