/* One site's story, as `inlay why` tells it. The passes' verdicts are the site's `history`. */
#ifndef INLAY_STORY_H
#define INLAY_STORY_H
#include "analyzer/model.h"

/* A line of the callee, and how much of its size that line accounts for. */
typedef struct {
    uint32_t line, size;
    Bytes text;
} BudgetLine;

typedef struct {
    const Site *site;
    Bytes source;           /* the site's line; empty if the build lacks it */
    const Function *callee; /* or NULL */
    VEC(BudgetLine) budget; /* the few heaviest, in source order */
    Strings flip;           /* the inlayc arguments predicted to reverse it; empty if none can */
    const char *advice;     /* a change of source that would, or NULL */
} Story;

Story story_of(const Site *site);

#endif
