/* Lambda: the untyped tree between the type checker and closure conversion. Patterns,
 * labels, modules, objects and laziness are gone; shapes, modes and sites are attached.
 * Terms live in the compiler's front arena, and each node has one parent, so passes
 * rewrite them in place. Every variable and label is bound once.
 *
 * Evaluation order is ocamlopt's: the operands of a primitive or a call, and the arguments
 * of an exit, run from right to left, and a callee runs before its arguments. A mutable
 * variable is read at the moment its occurrence is evaluated.
 *
 * Regions. A local allocation, or a call whose result is local, uses the innermost open
 * region; outside any, that is the caller's, and the function has
 * `allocates_in_caller_region`. LAMBDA_EXCLAVE stands in tail position of a LAMBDA_REGION:
 * it ends that region, then runs its body in the enclosing one. A tail call from within
 * a region is spelt `let args = ... in exclave (f args)`. Exits never cross a region, an
 * exclave or a function, but may leave the body of a try. */
#ifndef INLAY_LAMBDA_H
#define INLAY_LAMBDA_H
#include "compiler/decisions/decision.h"
#include "compiler/lambda/attributes.h"
#include "compiler/lambda/primitive.h"

typedef struct Lambda Lambda;

typedef struct {
    const Symbol *name;
    const Shape *shape;
    uint32_t stamp;    /* dense: below the unit's `variable_count` */
    bool is_mutable;   /* may be assigned; bound by a let, and never captured by a function */
    bool is_local;     /* a parameter that accepts local values */
    bool is_top_level; /* bound by a let or letrec that runs once: it names a structure item */
} LambdaVariable;

typedef VEC(Lambda *) Lambdas;
typedef VEC(LambdaVariable *) LambdaVariables;

typedef enum {
    LITERAL_INT,
    LITERAL_FLOAT,
    LITERAL_INT32,
    LITERAL_INT64,
    LITERAL_NATIVEINT,
    LITERAL_STRING,
    LITERAL_BLOCK,
    LITERAL_FLOAT_RECORD, /* its fields are all LITERAL_FLOAT */
} LiteralKind;

/* An immutable structured constant. A list literal is a chain through the last field. */
typedef struct LambdaLiteral {
    LiteralKind kind;
    union {
        int64_t integer; /* untagged */
        double real;
        const Symbol *string;
        struct {
            uint32_t tag, count;
            const struct LambdaLiteral **fields;
        } block;
    };
} LambdaLiteral;

typedef struct {
    Definition *definition;
    LambdaVariables parameters; /* at least one */
    Lambda *body;
    const Shape *result_shape;
    FunctionAttributes attributes;
    const Site *closure_site; /* the allocation of its closure */
    const Site *loop_site;    /* when bound by a letrec, else NULL */
    /* It is applied to one tuple, whose components are the parameters. */
    bool is_tupled;
    bool is_local; /* its closure may be allocated in the current region */
    bool allocates_in_caller_region;
    /* The last so many partial applications give local closures: applied to n arguments,
     * the closure is local when n >= parameters.count - local_partial_count. */
    uint32_t local_partial_count;
    /* For Simplif: the body opens with so many lets that give optional parameters their
     * defaults, each as an if on its parameter. */
    uint32_t default_count;
    bool is_tail_mod_cons; /* until that pass has dealt with it */
} LambdaFunction;

typedef struct {
    LambdaVariable *variable;
    LambdaFunction *function;
} LambdaBinding;

/* The target of exits. */
typedef struct {
    uint32_t stamp; /* dense: below the unit's `label_count` */
    LambdaVariables parameters;
} LambdaLabel;

typedef struct {
    Lambda *callee;
    Lambdas arguments; /* at least one; one tuple for a tupled callee */
    const Site *site;
    const Shape *result_shape;
    CallAttributes attributes;
    /* The result may be allocated in the current region. */
    bool is_local;
} LambdaApply;

typedef struct {
    int64_t value;
    uint32_t arm;
} LambdaCase;

/* On an OCaml integer. Tags are read by PRIMITIVE_TAG; strings become switches on their
 * length and bytes. */
typedef struct {
    Lambda *scrutinee;
    VEC(LambdaCase) cases; /* by increasing value, sparse or dense; several may share an arm */
    Lambdas arms;
    Lambda *otherwise; /* NULL when no other value can occur */
} LambdaSwitch;

typedef enum {
    LAMBDA_VARIABLE,
    LAMBDA_LITERAL,
    LAMBDA_FUNCTION,
    LAMBDA_APPLY,
    LAMBDA_PRIMITIVE,
    LAMBDA_LET,
    LAMBDA_LETREC,
    LAMBDA_ASSIGN, /* gives unit, as the loops do */
    LAMBDA_SEQUENCE,
    LAMBDA_IF, /* on 0 or 1; `&&`, `||` are nested ifs with literal branches */
    LAMBDA_SWITCH,
    LAMBDA_CATCH, /* the label is in scope in the body only */
    LAMBDA_EXIT,
    LAMBDA_TRY,
    LAMBDA_WHILE,
    LAMBDA_FOR, /* `first` is evaluated before `last` */
    LAMBDA_REGION,
    LAMBDA_EXCLAVE,
    LAMBDA_UNREACHABLE, /* types show that control never comes here */
} LambdaKind;

struct Lambda {
    LambdaKind kind;
    Loc loc; /* of variables, calls, primitives and loops; may be nowhere */
    /* Of the result of an if, switch, catch, try or region, for the join that follows. */
    const Shape *shape;
    union {
        LambdaVariable *variable;
        struct {
            const LambdaLiteral *value;
            const Site *site; /* of a block written in the source, else NULL */
        } literal;
        LambdaFunction *function;
        LambdaApply *apply;
        struct {
            const LambdaPrimitive *operation;
            Lambdas arguments;
            const Site *site; /* when it allocates or boxes, else NULL */
        } primitive;
        struct {
            LambdaVariable *variable;
            Lambda *value, *body;
        } let;
        struct {
            VEC(LambdaBinding) bindings;
            Lambda *body;
        } letrec;
        struct {
            LambdaVariable *variable;
            Lambda *value;
        } assign;
        struct {
            Lambda *first, *second;
        } sequence;
        struct {
            Lambda *condition, *then, *otherwise;
        } if_;
        LambdaSwitch *switch_;
        struct {
            LambdaLabel *label;
            Lambda *body, *handler;
        } catch_;
        struct {
            LambdaLabel *label;
            Lambdas arguments;
        } exit;
        struct {
            Lambda *body;
            LambdaVariable *exception;
            Lambda *handler;
        } try_;
        struct {
            Lambda *condition, *body;
        } while_;
        struct {
            LambdaVariable *index;
            Lambda *first, *last, *body;
            bool is_downward;
        } for_;
        struct {
            Lambda *body;
        } region; /* and exclave */
    };
};

/* A compilation unit, and the context in which its terms are made. */
typedef struct {
    Compiler *compiler;
    SiteTable *sites;
    Definition *definition; /* owns the top-level code that no other definition does */
    Lambda *body;           /* its value is the unit's module block */
    uint32_t variable_count, label_count;
    bool has_tail_mod_cons, has_defaults; /* whether those passes of Simplif have work */
    /* Whether `replay` forces a call to stay a call. NULL when there is no replay file. */
    bool (*is_call_kept)(const void *replay, const Origin *call);
    const void *replay;
    /* The unit that a module's name stands for. NULL outside a pack, where they are the same. */
    const Symbol *(*unit_of_module)(Compiler *compiler, const Symbol *module);
    Decisions decisions; /* those of Simplif */
} LambdaUnit;

#endif
