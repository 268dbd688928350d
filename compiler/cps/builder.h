/* Writes a body front to back, folding as it goes: constants, projections of known blocks
 * and closures, common subexpressions, and tests that an enclosing branch has settled.
 * Constant blocks and closed functions become static data. Both passes and the body copier
 * write through it, so they share one set of rules.
 *
 * After an exit, and after a call that cannot return, there is no current continuation:
 * until the next builder_enter, everything is ignored and yields a dummy. Enter a
 * continuation only once all its jumps are written, except for a loop's. */
#ifndef INLAY_BUILDER_H
#define INLAY_BUILDER_H
#include "compiler/cps/known.h"

typedef struct {
    Unit *unit;
    Arena *arena; /* holds the body and the builder's tables */
    Code *code;
    Body *body;
    Cont *current;

    /* The client keeps these up to date. New continuations take `handler`, and lets and
     * exits take `loc` and `origin` unless they bring their own. */
    Cont *handler;
    const Loc *loc;
    const Origin *origin;

    uint32_t folded[SAVING_COUNT]; /* operations that folding has removed */
    Decisions *allocations;        /* if set, gains a record for each allocation made static */
    Pass pass;                     /* for those records */
    Known known;
} Builder;

/* Starts a body for `code`. The caller then fills builder->body->params. */
void builder_start(Builder *builder, Unit *unit, Arena *arena, Code *code);
/* What to use for the function's own closure: a constant in a closed group. */
Atom *builder_closure(Builder *builder);
Atom *builder_var(Builder *builder, Kind kind, const Shape *shape, const Symbol *name);

/* Writes a copy of `model`, whose `results` and `result_count` are ignored, or folds it.
 * Returns the result, or unit if the operation has none. `kind` is the result's kind, and
 * `shape`, which may be NULL, what its type proves. Calls go through the inliner instead. */
Atom *builder_let(Builder *builder, const Let *model, Kind kind, const Shape *shape);
/* Where a profile counts the executions of `origin`, which may be NULL. It costs nothing otherwise.
 */
void builder_mark(Builder *builder, const Origin *origin);
Atom *builder_unary(Builder *builder, Op op, int64_t imm, Kind kind, Atom *a);
Atom *builder_binary(Builder *builder, Op op, int64_t imm, Kind kind, Atom *a, Atom *b);
/* Writes a copy of `let` as it is, with new variables like `models` for its results. */
Let *builder_append(Builder *builder, const Let *let, Atom *const *models);

/* Notes the fate of an allocation site in builder->allocations. */
void builder_record(Builder *builder, const Let *let, Outcome outcome, Reason reason);

/* The caller fills its `params` with builder_var. */
Cont *builder_cont(Builder *builder, uint32_t param_count);
/* A continuation for builder->handler: the exception is its parameter. To open a `try`, make
 * one, set builder->handler, then make, jump to and enter a continuation for the body. */
Cont *builder_handler(Builder *builder);

/* Continues in `cont`, whose handler becomes builder->handler. Returns the atoms that stand
 * for its parameters, or NULL if nothing reaches it. */
Atom **builder_enter(Builder *builder, Cont *cont);
/* The same, for a continuation that later code jumps back to. */
Atom **builder_enter_loop(Builder *builder, Cont *cont);

/* Exits. Arrays are copied. builder_return and tail calls need builder->handler to be NULL. */
void builder_jump(Builder *builder, Cont *target, Atom *const *args);
void builder_if(Builder *builder, Atom *condition, Cont *then, Cont *otherwise);
void builder_switch(Builder *builder, Atom *scrutinee, int64_t low, Cont *const *targets,
                    uint32_t count);
void builder_return(Builder *builder, Atom *const *results, uint32_t count);
void builder_raise(Builder *builder, Atom *exception, RaiseKind kind);
/* EXIT_UNREACHABLE, or EXIT_TAIL_CALL after its call. */
void builder_end(Builder *builder, ExitKind kind);

#endif
