/* The one way to write a call, for closure conversion and Simplify alike. It finds the callee,
 * splits over-applications, builds partial ones, asks the policy, records the decision in the
 * code being written, and acts on it. */
#ifndef INLAY_INLINER_H
#define INLAY_INLINER_H
#include "compiler/cps/builder.h"

typedef struct {
    Code *callee; /* a direct call with exactly its parameters; NULL to apply `closure` */
    Atom *closure;
    Atom **args;
    uint32_t arg_count;
    Atom *region; /* where a local result is allocated, or NULL */
    bool is_tail; /* ends the current continuation; its regions are already closed */
    const CallAttributes *attributes; /* in the compiler's arena, or NULL */
    const Origin *origin;             /* NULL for a wrapper's call, which is not a site */
    const Loc *loc;
    uint32_t result_count; /* these two describe the results; zeroed, one value */
    Atom *const *result_models;
} Call;

typedef struct Inliner {
    Builder *builder;
    Pass pass;
    uint32_t loop_depth; /* the client keeps it up to date */

    /* Simplify's hook: gives a code its final body and summary, if it can yet. */
    void (*prepare)(struct Inliner *inliner, Code *code);
    void *client;

    bool keeps_verdicts; /* it only expands stubs */
    bool in_trial, in_cold_code;
    uint32_t growth;         /* the size that inlining has added to this function */
    uint32_t functor_growth; /* of functors: since the last one that the source itself applied */
    const struct Renaming *renaming;
    const struct Inlining *innermost;
    Map verdicts;
    Map repeats; /* the origins that inliner_repeat has given out */
} Inliner;

void inliner_start(Inliner *inliner, Builder *builder, Pass pass);

/* Returns the results, or NULL if control does not go on: after a tail call, in dead code,
 * or when the callee never returns. */
Atom **inliner_call(Inliner *inliner, const Call *call);

/* Whether the code being written is part of a copy of the callee's body. */
bool inliner_is_within(const Inliner *inliner, const Code *callee);

/* An identity for one more thing that `call` leads to: the same site, seen through the call. */
const Origin *inliner_repeat(Inliner *inliner, const Origin *call);

/* Writes the marker that opens an inlined body. */
void inliner_mark(Inliner *inliner, const Code *callee, const Origin *call, const Loc *loc);

/* Gives warning 55, once for a site of this unit, if a call that stays asked not to. */
void inliner_warn_at(Unit *unit, const Origin *call, const CallAttributes *attributes,
                     bool is_specialised, Reason reason);
/* The same for every call of the finished unit, with the last word on it. */
void inliner_warn(Unit *unit);

#endif
