/* Simplif: the rewrites of Lambda that precede closure conversion. Each works in place, in
 * time linear in the unit, and keeps evaluation order, tail calls and regions. */
#ifndef INLAY_SIMPLIF_H
#define INLAY_SIMPLIF_H
#include "compiler/lambda/lambda.h"

/* All of the passes below, in their order. */
void simplif_unit(LambdaUnit *unit);

/* A local function whose calls all end one scope becomes a handler. Not at -O0. */
void simplif_local_functions(LambdaUnit *unit);
/* Drops unused handlers, and puts those used once in the place of their exit. */
void simplif_exits(LambdaUnit *unit);
/* Removes aliases, sinks loads to their one use, and turns references into variables. */
void simplif_lets(LambdaUnit *unit);
/* Drops the regions in which nothing allocates, settles `allocates_in_caller_region`, and
 * merges a function with the one that it returns at once. */
void simplif_regions(LambdaUnit *unit);
/* Gives each [@tail_mod_cons] function a twin that writes its result into a destination. */
void simplif_tail_mod_cons(LambdaUnit *unit);
/* Moves the defaults of optional parameters into a stub around the function. Not at -O0. */
void simplif_default_wrappers(LambdaUnit *unit);

/* An exit that passes the components of `tuple`, which is not allocated if it is made here. */
Lambda *simplif_exit_with_components(LambdaUnit *unit, LambdaLabel *label, Lambda *tuple);

/* Logs a decision of these passes; the caller adds the evidence. */
Decision *simplif_decide(LambdaUnit *unit, const Site *site, Outcome outcome, Reason reason,
                         const Definition *function);
/* Logs that a block or closure of so many words, header included, is not allocated. */
void simplif_removed(LambdaUnit *unit, const Site *site, const char *what, uint32_t words);

#endif
