/* Versions: copies of code that assume more than the original, of what their closure captures
 * or of their arguments. That is how a functor's functions, and List.map, come to call a
 * known function directly. A version is shared by all who assume the same, and has no body
 * until Simplify needs one, so asking for one that goes unused costs almost nothing. */
#ifndef INLAY_VERSION_H
#define INLAY_VERSION_H
#include "compiler/inlining/copy.h"

/* While a functor is inlined, its functions are named after the module being defined. */
typedef struct Renaming {
    const Symbol *from, *to;
    const struct Renaming *outer;
} Renaming;

/* False once `maker` is a version that ends too long a chain of them, or too large a family. */
bool version_may_be_made(Code *maker);
/* Counts the final size of `code`, if it is a version, against that limit. */
void version_charge(Code *code);

/* Whether it is a wide record of functions, whose members call one another through it. */
bool version_is_visitor(Unit *unit, const Fact *fact);
/* Before `code`, a version, gets its body: lengthens its link until no other copy of its function
 * has the same, since the identities of its sites derive from that. */
void version_claim_link(Unit *unit, Code *code);

/* Whether a function that calls an argument is worth copying for this knowledge of it. */
bool version_gains_from(Unit *unit, const Fact *fact);

/* The group that `let`, a MAKE_CLOSURE being written by `copy`, should now allocate. */
Group *version_of_group(Inliner *inliner, const Copy *copy, const Let *let);

/* The best version of `callee` that accepts `closure`. */
Code *version_for_closure(Unit *unit, Code *callee, Atom *closure);

/* What a copy of `callee` could usefully assume of these arguments; NULL if nothing new.
 * `earner` becomes the first such parameter. With `any_constant`, every invariant constant
 * counts, and not only functions and shapes. */
const Fact **version_assumptions(Unit *unit, const Code *callee, Atom *const *args,
                                 bool any_constant, uint32_t *earner);
/* NULL if there is none and `via` is NULL; otherwise makes it, for the call `via`. */
Code *version_for_arguments(const Builder *builder, Code *callee, const Fact **assumed,
                            const Origin *via);

#endif
