/* A short list says more when it tells each thing once. Decisions are alike if they are about
 * the same function and were taken for the same reason. */
#ifndef INLAY_LIKENESS_H
#define INLAY_LIKENESS_H
#include "analyzer/survey.h"

typedef struct {
    const Entry *first;
    uint32_t count;
    Figure executions; /* of them all, with a profile */
} Likeness;

typedef VEC(Likeness *) Likenesses;

/* In the order of their first entries. The results live in `arena`. */
Likenesses likenesses_of(Arena *arena, Entries entries);
/* One for each entry, where every place matters. */
Likenesses likenesses_of_each(Arena *arena, Entries entries);

/* How many entries there are beyond the first `shown` likenesses. */
uint32_t likenesses_count_rest(const Likenesses *likenesses, uint32_t shown);

#endif
