/* What changed between two builds, why, and at what cost. Units with equal digests are
 * passed over, so the work follows the size of the change. Fails if the builds come from
 * different families of compilers, or if one lacks the log of a unit that it imports and
 * the other logs. */
#ifndef INLAY_DIFF_H
#define INLAY_DIFF_H
#include "analyzer/select.h"

typedef enum { EFFECT_REGRESSION, EFFECT_IMPROVEMENT, EFFECT_NEUTRAL } Effect;
typedef enum { CAUSE_EDIT, CAUSE_FLAGS, CAUSE_COMPILER, CAUSE_UNEXPLAINED } CauseKind;

typedef struct Cause Cause;
typedef struct Matching Matching;

/* One link from a flip back to its cause. */
typedef struct {
    const char *text;       /* "Grid.index grew from 38 to 640" */
    const Symbol *function; /* what it is about, or NULL */
    Loc loc;
} Step;

typedef VEC(Step) Steps;

/* A matched site whose outcome changed. Where a site exists in one build only because a
 * call was inlined there, the callee's own site stands in for it in the other. */
typedef struct Flip {
    Site *before, *after;
    Site *site;             /* the one to show: `after`, unless that only stands in */
    const Symbol *function; /* as in its decisions, from whichever side knows it */
    Effect effect;
    /* The flip that this one merely follows from, or NULL. Only a call or loop with no
     * parent can be undone by replaying `after` with the outcome of `before`. */
    struct Flip *parent;
    bool is_beneath; /* its parent is the call that brought it; otherwise it repeats its parent */
    bool has_new_callee; /* both builds know its callee, and it is another function */
    bool is_listed;      /* it passed the filter */
    Cause *cause;
    Steps steps;  /* from the flip to the cause, which is last */
    Figure count; /* executions, with a profile */
} Flip;

typedef VEC(Flip *) Flips;

/* The flips of one cause that tell the same story. */
typedef struct {
    const char *headline; /* "Grid.index is no longer inlined in 4 places" */
    const char *because;  /* "it grew from 38 to 640 because Bounds.clamp was edited" */
    Effect effect;
    bool is_consequence; /* its flips are beneath others */
    Flips flips;
    const Flip *leader; /* the one whose story is told */
    Figure count;
} FlipGroup;

struct Cause {
    CauseKind kind;
    const Symbol *name;         /* the definition's path, "flags", "compiler" or "unexplained" */
    Definition *before, *after; /* of an edit; NULL in a build that lacks it or its log */
    Loc loc;
    const char *event;       /* "was edited", "changed: -no-loopify added" */
    const char *summary;     /* the leading group's story, in one sentence */
    Effect effect;           /* a regression if any flip is */
    VEC(FlipGroup *) groups; /* regressions first */
    Flips flips;             /* group by group */
    uint32_t regressions, improvements;
    uint32_t loop_depth;                           /* the greatest among its flips */
    uint32_t allocations_gained, allocations_lost; /* heap allocation sites */
    Figure bytes; /* the change in machine code of the functions that it touched */
    Figure count; /* executions of its flips, with a profile */
    Figure words; /* the change in words allocated by its flips, with a profile */
};

/* A decision that held, but whose margin is now thin, and thinner than it was. */
typedef struct {
    Site *before, *after;
} NearFlip;

/* An edited definition, whether or not it flipped anything. The figures need profiles. */
typedef struct {
    Definition *before, *after;
    Figure executions_before, executions_after, words_before, words_after;
} Edit;

typedef struct {
    Build *before, *after;
    VEC(Cause *) causes; /* ranked: regressions first, each kind by cost */
    Flips flips;         /* cause by cause */
    Sites added, removed;
    VEC(NearFlip) near_flips; /* the thinnest first */
    VEC(Edit) edits;          /* by change in executions and words, then by name */
    uint32_t changed_units;
    uint32_t regressions, improvements;
    Figure bytes_before, bytes_after;

    Matching *matching;
    Map flips_by_site;
} Diff;

/* What a bisection found. */
typedef struct {
    Flips flips;
    uint32_t searched, builds;
    const char *problem; /* why it found none, or NULL */
} Culprits;

/* `filter`, which may be NULL, limits the flips and the sites listed, not the evidence. */
Diff *diff_builds(Build *before, Build *after, const Filter *filter);

/* Whether a unit of either build differs from its partner, or has none. If so, it is loaded. */
bool diff_unit_changed(const Diff *diff, const Unit *unit);

/* These take a unit, site or function of either build, and return NULL for none. */
Unit *diff_unit_partner(const Diff *diff, const Unit *unit);
Flip *diff_flip_at(const Diff *diff, const Site *site);
Site *diff_site_partner(const Diff *diff, const Site *site);
Function *diff_function_partner(const Diff *diff, const Function *function);

const char *effect_key(Effect effect);

#endif
