/* The sentences that tell of flips. Results live in `arena`. */
#ifndef INLAY_WORDING_H
#define INLAY_WORDING_H
#include "analyzer/diff.h"

/* "Vec.dot is no longer inlined in Main.run.go" */
const char *flip_describe(Arena *arena, const Flip *flip);
/* The same for `count` flips like it: "Vec.dot is no longer inlined in 4 places". */
const char *flip_headline(Arena *arena, const Flip *flip, uint32_t count);
/* "it grew from 38 to 640 because Bounds.clamp was edited". It needs the flip's cause. */
const char *flip_because(Arena *arena, const Flip *flip);

/* "3 flips, +2 heap allocations, +3,526 bytes" */
const char *cause_cost(Analyzer *analyzer, const Cause *cause);
/* "4 regressions, 1 improvement from 2 causes." */
const char *diff_verdict(const Diff *diff);
/* The units, sites and bytes that changed, in a sentence. */
const char *diff_totals(const Diff *diff);

#endif
