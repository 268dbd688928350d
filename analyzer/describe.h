/* The words for figures, places and decisions, so that every view says the same thing.
 * Results live in `arena`, and may quote untrusted text. */
#ifndef INLAY_DESCRIBE_H
#define INLAY_DESCRIBE_H
#include "analyzer/model.h"

/* "1,204", "12.5", or "-" when absent. */
const char *describe_figure(Arena *arena, Figure figure);
/* The same with a sign: "+3,526". */
const char *describe_change(Arena *arena, Figure change);
/* "1 place", "4 places" */
const char *describe_count(Arena *arena, double count, const char *noun);
/* "grew from 14 to 612" */
const char *describe_resize(Arena *arena, Figure before, Figure after);
/* "main.ml:8", or "-" */
const char *describe_loc(Arena *arena, Loc loc);

/* "not inlined", "a loop", "on the heap" */
const char *describe_outcome(Outcome outcome);
/* The function's name, or "(unknown)". */
const char *describe_name(const Symbol *function);
/* "allocates in its caller's region", or "" if it does not or is NULL. */
const char *describe_region(const Function *function);
/* "call to Vec.dot", "recursion of Series.fold", "float in Vec.dot" */
const char *describe_site(Arena *arena, const Site *site);
/* The functions whose inlining brought it here, outermost first: "Main.step > Vec.add". */
const char *describe_chain(Arena *arena, const Site *site);

/* What was held against the limit: "size", "cost", "depth" or "growth". */
const char *describe_measure(const Decision *decision);
/* The numbers that decided: "size 612 > limit 500". Empty if none did. */
const char *describe_comparison(Arena *arena, const Decision *decision);
/* The rest of the evidence, a short line each. */
Strings describe_evidence(Arena *arena, const Decision *decision);

#endif
