/* Typed expressions and patterns, in the typer's arena. Read types and modes only once the
 * whole unit is typed. A pointer is never NULL unless its comment says so.
 *
 * Format strings become constructors, and binding operators become lets, functions and
 * applications. `f @@ x` and `x |> f` are usually plain applications. Constraints, coercions,
 * `local_`, `stack_` and `fun (type a)` leave no node: their attributes join the inner one's.
 *
 * Regions. These have one each: the body of a function unless it is `curried`, a default value
 * of a parameter, the condition and the body of a while loop, the body of a for loop, of a lazy
 * and of a probe, and every expression typed by expression.h's entry points. Nothing allocated
 * in a region is used after it, so one without local allocations or calls can be left out. */
#ifndef INLAY_TYPEDTREE_H
#define INLAY_TYPEDTREE_H
#include "compiler/typing/types.h"

typedef struct TypedPattern TypedPattern;
typedef struct TypedExpr TypedExpr;
typedef VEC(TypedPattern *) TypedPatterns;
typedef VEC(TypedExpr *) TypedExprs;

/* Of typedmod.h. */
struct TypedModule;
struct TypedOpen;
struct TypedExtension;
struct TypedObjectExpr;

/* ---- Patterns ---- */

typedef enum {
    TYPED_PATTERN_ANY,
    TYPED_PATTERN_VARIABLE, /* `binding`; (module M) binds the module's own Ident */
    TYPED_PATTERN_ALIAS,    /* `binding` */
    TYPED_PATTERN_CONSTANT,
    TYPED_PATTERN_TUPLE, /* `items` */
    TYPED_PATTERN_ARRAY, /* `items` */
    TYPED_PATTERN_CONSTRUCT,
    TYPED_PATTERN_VARIANT,
    TYPED_PATTERN_RECORD,
    TYPED_PATTERN_OR,   /* also 'a'..'z' and #t; both sides bind the same Idents */
    TYPED_PATTERN_LAZY, /* `inner` */
} TypedPatternKind;

typedef struct {
    LabelDesc *label;
    TypedPattern *pattern;
} TypedPatternField;

struct TypedPattern {
    TypedPatternKind kind;
    Loc loc;
    Type *type;
    Env *env;
    union {
        struct {
            Ident *ident;
            TypedPattern *pattern; /* of an alias */
        } binding;
        AstConstant constant;
        TypedPatterns items;
        struct {
            ConstructorDesc *constructor;
            TypedPatterns arguments; /* one for each; an inline record's pattern is the only one */
        } construct;
        struct {
            const Symbol *tag;
            TypedPattern *argument; /* or NULL */
        } variant;
        VEC(TypedPatternField) fields; /* those written, by position */
        struct {
            TypedPattern *left, *right;
        } either;
        TypedPattern *inner;
    };
    bool is_annotated;
};

/* ---- Expressions ---- */

typedef struct {
    TypedPattern *pattern;           /* NULL if a match's case only has exception patterns */
    TypedPattern *exception_pattern; /* in a match, or NULL; with both, they bind the same Idents */
    TypedExpr *guard;                /* or NULL */
    TypedExpr *body;
} TypedCase;
typedef VEC(TypedCase) TypedCases;

typedef struct {
    Loc loc;
    TypedPattern *pattern;
    TypedExpr *value;
    bool is_partial;
    bool is_value; /* expression_is_value of `value`, kept so that nested lets ask once */
    const AstAttribute *attributes;
    AstHash hash;
} TypedBinding;

typedef struct {
    bool is_recursive;
    VEC(TypedBinding) bindings;
} TypedBindings;

/* One parameter; `fun x y -> e` is a chain. */
typedef struct {
    AstLabel label;
    TypedExpr *default_value; /* or NULL; with one, the cases match the option's contents */
    TypedCases cases;
    bool is_partial;
    /* The only case has no guard and its body is a FUNCTION, whose closure belongs to the
     * caller's region if it is local. */
    bool curried;
    /* It is curried, and no program can tell if it takes the next parameter along with its own. */
    bool is_seamless;
    Mode *closure_mode, *parameter_mode, *return_mode;
    AstHash hash;
} TypedFunction;

typedef enum {
    CALL_PLAIN,   /* closes no region; a tail call wherever it ends up in tail position */
    CALL_TAIL,    /* its function's region ends once the callee and arguments are evaluated */
    CALL_NONTAIL, /* [@nontail] */
} CallPosition;

typedef struct {
    AstLabel label;
    /* NULL when omitted, which makes the application a function of this parameter. An optional
     * argument is already an option, and one left to its default is None. */
    TypedExpr *value;
    Mode *parameter_mode;
    Mode *return_mode;  /* of its arrow: the last one's says if the call may allocate locally */
    Mode *closure_mode; /* when omitted: of the closure that takes it */
} TypedArgument;
typedef VEC(TypedArgument) TypedArguments;

typedef struct {
    LabelDesc *label;
    TypedExpr *value; /* NULL when it is copied from the base */
    Type *type;
} TypedField;

typedef enum {
    TYPED_IDENT,
    TYPED_CONSTANT,
    TYPED_LET,
    TYPED_FUNCTION,
    TYPED_APPLY,
    TYPED_MATCH,
    TYPED_TRY, /* `match`, whose cases use `pattern` */
    TYPED_TUPLE,
    TYPED_ARRAY, /* `tuple` */
    TYPED_CONSTRUCT,
    TYPED_VARIANT,
    TYPED_RECORD,
    TYPED_FIELD,
    TYPED_SET_FIELD, /* `field` */
    TYPED_IF,
    TYPED_SEQUENCE,
    TYPED_WHILE,
    TYPED_FOR,
    TYPED_ASSERT,  /* `inner` */
    TYPED_LAZY,    /* `inner` */
    TYPED_EXCLAVE, /* `inner` */
    TYPED_SEND,
    TYPED_OBJECT_EXPR, /* what needs a class around it: see typedmod.h */
    TYPED_LET_MODULE,
    TYPED_LET_EXCEPTION,
    TYPED_LET_OPEN,
    TYPED_PACK,
    TYPED_PROBE,
    TYPED_PROBE_IS_ENABLED,      /* `probe`, with no handler */
    TYPED_EXTENSION_CONSTRUCTOR, /* [%extension_constructor C] */
    TYPED_UNREACHABLE,
} TypedExprKind;

/* Each `mode` is that of the node's own allocation. */
struct TypedExpr {
    TypedExprKind kind;
    Loc loc;
    Type *type;
    Env *env;
    const AstAttribute *attributes;
    union {
        struct {
            Path *path;
            const ValueDesc *value;
            /* For an external: the mode of what it allocates or returns, once fully applied. */
            Mode *mode;
        } ident;
        AstConstant constant;
        struct {
            TypedBindings bindings;
            TypedExpr *body;
        } let;
        TypedFunction *function;
        struct {
            TypedExpr *callee;
            TypedArguments arguments; /* in the order of the callee's parameters */
            CallPosition position;
        } apply;
        struct {
            TypedExpr *subject;
            TypedCases cases;
            bool is_partial;
        } match;
        struct {
            TypedExprs items;
            Mode *mode;
        } tuple;
        struct {
            ConstructorDesc *constructor;
            TypedExprs arguments; /* an inline record is the only one, and is the block itself */
            Mode *mode;
        } construct;
        struct {
            const Symbol *tag;
            TypedExpr *argument; /* or NULL */
            Mode *mode;
        } variant;
        struct {
            VEC(TypedField) fields; /* all of them, by position */
            TypedExpr *base;        /* or NULL */
            Mode *mode;
        } record;
        struct {
            TypedExpr *record;
            LabelDesc *label;
            TypedExpr *value; /* NULL for a read */
            Mode *mode;       /* for a write: local if the record may be */
        } field;
        struct {
            TypedExpr *condition, *then;
            TypedExpr *otherwise; /* or NULL */
        } branch;
        struct {
            TypedExpr *first, *rest;
        } sequence;
        struct {
            TypedExpr *condition, *body;
        } while_loop;
        struct {
            Ident *index;
            TypedExpr *from, *to, *body;
            bool is_downward;
        } for_loop;
        TypedExpr *inner;
        struct {
            TypedExpr *object;
            const Symbol *method;
            TypedExpr *function; /* the method, for self or an ancestor; otherwise NULL */
            CallPosition position;
        } send;
        struct TypedObjectExpr *object;
        struct {
            Ident *ident; /* NULL for _, and for an alias, which needs no code */
            struct TypedModule *module;
            TypedExpr *body;
        } let_module;
        struct {
            struct TypedExtension *exception;
            TypedExpr *body;
        } let_exception;
        struct {
            struct TypedOpen *open;
            TypedExpr *body;
        } let_open; /* only when the module is not a path */
        struct TypedModule *pack;
        struct {
            const Symbol *name;
            bool enabled_at_init;
            TypedExpr *handler;
        } probe;
        ConstructorDesc *extension_constructor;
    };
};

typedef struct {
    Ident *ident;
    Type *type;
    Loc loc;
} BoundVariable;
typedef VEC(BoundVariable) BoundVariables;

/* Appends the variables that the pattern binds, left to right. */
void typed_pattern_variables(Arena *arena, const TypedPattern *pattern, BoundVariables *out);

#endif
