/* Follows a flip back through the evidence to an edit, a flag or the compiler. trace_flip.c
 * reads a flip's two decisions; trace_code.c finds why a function's code changed; trace_uses.c
 * searches what it names; trace.c holds the ends of all trails. Each search returns NULL when it
 * finds nothing. */
#ifndef INLAY_TRACE_H
#define INLAY_TRACE_H
#include "analyzer/diff/matching.h"

typedef struct Trail {
    Step step;
    const struct Trail *next; /* NULL at the cause */
    Cause *cause;
} Trail;

/* Flips are traced in rounds, each of which settles for less than the one before. A changed literal
 * in a function is seldom a cause, and a mere dependence is weak evidence. */
typedef enum {
    ROUND_EVIDENCE,     /* the decisions' own numbers lead to an edit beyond literals */
    ROUND_KNOWN_CAUSES, /* the code depends on what has flipped something else */
    ROUND_DEPENDENCIES, /* the code depends on an edit beyond literals */
    ROUND_LITERALS,     /* the numbers lead to any edit */
    ROUND_ANYTHING,     /* the code depends on any edit */
} TraceRound;

typedef struct {
    Diff *diff;
    Matching *matching;
    Arena *arena;
    Map causes;          /* by definition or name */
    Map known_causes;    /* the definitions of either build that a flip is traced to */
    Map trails;          /* by flip, or by newer function: those found or being sought */
    Map flips_by_caller; /* Flips, by the function of either build that holds them */
    Map steady_callees;  /* by unit and outcome; see trace_remarks.c */
    TraceRound round;
    bool policy_matters; /* some flip's own numbers show that a changed limit or cost made it */
    uint32_t depth;
} Tracer;

static inline bool tracer_follows_dependencies(const Tracer *tracer)
{
    return tracer->round != ROUND_EVIDENCE && tracer->round != ROUND_LITERALS;
}

/* Gives every flip of the diff its cause and its steps. */
void trace_flips(Diff *diff);

const Trail *trace_flip(Tracer *tracer, const Flip *flip);
/* The same for a flip in another compiler's records, which show no edits or flags. */
const Trail *trace_remarks(Tracer *tracer, const Flip *flip);
/* Why the code of a function differs. `before` may be NULL. */
const Trail *trace_code(Tracer *tracer, Function *before, Function *after);
/* An edit of what `definition` rests on: constants, types, interfaces, enclosing functions; and in
 * a round that follows dependencies, any definition that it names, at any remove. */
const Trail *trace_uses(Tracer *tracer, Definition *definition);

/* An edit of what a copy of a function was made for, given the definition that holds the call or
 * the functor application that made it. */
const Trail *trace_arguments(Tracer *tracer, Definition *application);
/* An edit of a constant that decides one of the definition's branches. */
const Trail *trace_switches(Tracer *tracer, Definition *definition);

/* The ends. These take a definition or unit of either build, or NULL. */
const Trail *trail_to_edit(Tracer *tracer, Definition *edited);
/* For an edit that nothing else can stand in for, so that even one of literals counts. */
const Trail *trail_to_any_edit(Tracer *tracer, Definition *definition);
const Trail *trail_to_interface(Tracer *tracer, const Unit *unit);
const Trail *trail_to_flags(Tracer *tracer, const Unit *unit);
/* The same, where the flags are only a suspect: until the last rounds they must be of a kind that
 * changes any code, or have been seen to flip something. */
const Trail *trail_to_likely_flags(Tracer *tracer, const Unit *unit);
const Trail *trail_to_replay(Tracer *tracer);
/* For a definition that no log describes, or that the records cannot prove was edited. */
const Trail *trail_to_name(Tracer *tracer, const Symbol *name, Loc loc, const char *event);

/* `next` with one more step in front; NULL if it is NULL. */
const Trail *trail_step(Tracer *tracer, const Trail *next, const Symbol *function, Loc loc,
                        const char *format, ...) PRINTF_LIKE(5, 6);
/* `flip`'s own trail, after a step that names it. */
const Trail *trail_through_flip(Tracer *tracer, const Flip *flip);

/* Claims `key` for a search. False if it is under way or done, or the stack is too deep;
 * `known` is then its result so far. */
bool tracer_begin(Tracer *tracer, const void *key, const Trail **known);
const Trail *tracer_finish(Tracer *tracer, const void *key, const Trail *trail);

/* The flips in the body of `function`. */
Flips tracer_flips_in(const Tracer *tracer, const Function *function);

#endif
