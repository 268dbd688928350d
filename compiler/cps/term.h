/* The IR: continuation-passing style, laid out flat. A function's body is a list of
 * second-class continuations; each has parameters, a run of lets and an exit. Scope is
 * dominance, so cycles of jumps are the recursive groups, and they may be irreducible.
 * Every variable is bound once; a cell, the one mutable thing, is only an operand of
 * CELL_GET and CELL_SET.
 *
 * Exceptions. Whatever raises in a continuation goes to its `handler`, a continuation of
 * one parameter, or leaves the function. A handler's own `handler` is the enclosing one,
 * so that chain is the stack of traps in force, and a jump pushes and pops the difference.
 * Catching restores the local stack to its height at the push. A handler sees only variables
 * bound outside what it covers; cells carry updates into it. Jumps may reach it too.
 * Returns and tail calls stand under no handler, and neither does the entry. */
#ifndef INLAY_TERM_H
#define INLAY_TERM_H
#include "compiler/cps/primitive.h"
#include "compiler/decisions/decision.h"
#include "compiler/lambda/attributes.h"
#include "compiler/lambda/shape.h"

typedef struct Let Let;
typedef struct Cont Cont;
typedef struct Code Code;
typedef struct Group Group;
typedef struct Static Static;
typedef struct Fact Fact;

/* Only KIND_VALUE is a root for the collector. */
typedef enum { KIND_VALUE, KIND_INT, KIND_FLOAT, KIND_REGION } Kind;

typedef enum { ATOM_VAR, ATOM_WORD, ATOM_FLOAT, ATOM_STATIC } AtomForm;

/* An operand. Constants are interned in their unit, so compare any two with ==. */
typedef struct {
    AtomForm form : 8;
    Kind kind : 8;
    bool is_cell;
    bool is_refined; /* some branch knows more of it; see known.h */
    uint32_t id;     /* of a variable: dense within its body */
    union {
        Let *def;     /* of a variable; NULL for a parameter */
        int64_t word; /* the machine word: 2n + 1 when KIND_VALUE */
        double real;
        Static *data;
    };
    const Shape *shape; /* what its type proves, wherever it is in scope; or NULL */
    const Fact *fact;   /* what is known beyond `def`, or NULL */
    const Symbol *name; /* in the source, or NULL */
} Atom;

typedef VEC(Atom *) Atoms;

/* primitive.h says which fields each operation has. */
struct Let {
    Let *next;
    Op op : 8;
    StoreKind store : 8;
    bool is_mutable;
    bool has_region; /* args[arg_count] is the region that it, or its callee, allocates in */
    bool is_demoted; /* an allocation that Simplify, and not its type, put in that region */
    uint32_t arg_count;
    uint32_t result_count;
    uint32_t from;
    Atom **args;
    Atom **results;
    union {
        int64_t imm;
        const CallAttributes *attributes; /* NULL when there are none */
    };
    union {
        Code *callee;
        Group *group;
        const Foreign *foreign;
        const Symbol *name;
    };
    const Loc *loc; /* or NULL */
    /* The site of a call, an allocation or a marker. For the rest, and for calls and
     * allocations that have no site, the inlined call that brought it here, or NULL. */
    const Origin *origin;
};

typedef enum {
    EXIT_UNREACHABLE,
    EXIT_JUMP,      /* args; one target */
    EXIT_IF,        /* a tagged boolean; targets: then, else. They have no parameters */
    EXIT_SWITCH,    /* a tagged integer, sure to index `targets` once `low` is subtracted */
    EXIT_RETURN,    /* args */
    EXIT_TAIL_CALL, /* the last let, a CALL or APPLY with no results, is a tail call */
    EXIT_RAISE,     /* the exception; raise_kind */
} ExitKind;

typedef struct {
    ExitKind kind : 8;
    RaiseKind raise_kind : 8;
    uint32_t arg_count;
    uint32_t target_count;
    Atom **args;
    Cont **targets;
    int64_t low; /* untagged */
    const Loc *loc;
    const Origin *origin; /* the inlined call that brought it here, or NULL */
} Exit;

typedef VEC(Cont *) Conts;

struct Cont {
    uint32_t param_count;
    Atom **params;
    Let *first, *last;
    Exit exit;
    Cont *handler;
    bool is_self_loop; /* the loop that this function's own tail calls became */
    uint32_t arm;      /* for the builder: its place among the targets of its last predecessor */

    /* Set by flow_analyse. */
    bool is_handler;
    bool is_loop_header; /* an edge from itself or a later continuation reaches it */
    bool is_irreducible; /* ... from one that it does not dominate */
    bool is_cold;        /* every path from it raises, or is unreachable */
    uint32_t index;      /* in Body.conts */
    uint32_t loop_depth;
    Cont *loop;  /* the header of the innermost loop around it; for a header, the next one out */
    Conts preds; /* by exits, once for each mention in `targets` */
    Cont *idom;  /* for a handler, a continuation outside what it covers */
    Cont *skip;  /* a farther dominator, for logarithmic ancestor queries */
    uint32_t dominator_depth;
};

typedef struct {
    Conts conts;   /* the entry first; after flow_analyse, in reverse postorder */
    Atom *closure; /* the function's own */
    Atom *region;  /* its caller's */
    uint32_t param_count;
    Atom **params; /* the entry has none of its own, and nothing jumps to it */
    uint32_t var_count;
} Body;

/* The number that an ATOM_WORD stands for. */
static inline int64_t atom_number(const Atom *constant)
{
    return constant->kind == KIND_VALUE ? constant->word >> 1 : constant->word;
}

static inline uint32_t let_use_count(const Let *let)
{
    return let->arg_count + let->has_region;
}

static inline Atom *let_region(const Let *let)
{
    return let->has_region ? let->args[let->arg_count] : NULL;
}

static inline bool let_is_call(const Let *let)
{
    return let->op == OP_CALL || let->op == OP_APPLY;
}

static inline bool let_allocates(const Let *let)
{
    return let->op == OP_BOX || let->op == OP_MAKE_BLOCK || let->op == OP_MAKE_CLOSURE;
}

static inline bool let_has_allocation_site(const Let *let)
{
    return let_allocates(let) && let->origin != NULL && let->origin->site->kind == SITE_ALLOC;
}

static inline bool let_names_group(const Let *let)
{
    return let->op == OP_MAKE_CLOSURE || let->op == OP_SIBLING || let->op == OP_CAPTURED;
}

static inline bool let_marks_inlining(const Let *let)
{
    return let->op == OP_MARKER && let->name != NULL;
}

/* The let that binds `atom`, if it is a variable bound by `op`. */
static inline Let *atom_def(const Atom *atom, Op op)
{
    return atom->form == ATOM_VAR && atom->def && atom->def->op == op ? atom->def : NULL;
}

/* Whether deleting an unused `let` is sound. */
bool let_is_removable(const Let *let);
/* Heap allocation counts: it runs signal handlers and finalisers. */
bool let_may_raise(const Let *let);

AllocEvidence let_describe_allocation(const Let *let);

/* An empty body, with its closure, region and entry; the caller fills `params`. */
Body *body_new(Arena *arena, uint32_t param_count);
Atom *body_new_var(Arena *arena, Body *body, Kind kind);
/* A new variable with the kind, name, shape and fact of `model`. */
Atom *body_new_var_like(Arena *arena, Body *body, const Atom *model);
/* The caller fills `params`. */
Cont *body_new_cont(Arena *arena, Body *body, uint32_t param_count, Cont *handler);

/* `model` with operands of its own, and room for its results, which are NULL. */
Let *let_clone(Arena *arena, const Let *model);
/* With `args` copied, room for one result if `result` is not NULL, and that bound. */
Let *let_new(Arena *arena, Op op, int64_t imm, Atom *const *args, uint32_t count, Atom *result);
void let_bind(Let *let, uint32_t index, Atom *result);
/* After `previous`, or first when that is NULL. */
void cont_insert(Cont *cont, Let *previous, Let *let);
void cont_remove(Cont *cont, Let *previous, Let *let);
/* `args` is copied. */
void cont_set_jump(Arena *arena, Cont *cont, Cont *target, Atom *const *args);
void cont_set_if(Arena *arena, Cont *cont, Atom *condition, Cont *then, Cont *otherwise);

/* An exact copy of an analysed body, with its variables renumbered densely. */
Body *body_clone(Arena *arena, Arena *scratch, const Body *body);

#endif
