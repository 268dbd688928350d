/* What the parts of expression typing share. Types flow inwards as well as outwards: each
 * expression is checked against an Expected, which is what lets annotations choose between
 * constructors, labels and format strings. Errors leave by diag_fail. */
#ifndef INLAY_CORE_H
#define INLAY_CORE_H
#include "compiler/typing/core/locality.h"
#include "compiler/typing/env.h"
#include "compiler/typing/expression.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/print.h"
#include "compiler/typing/unify.h"

/* OCaml's numbers. */
enum {
    WARNING_PARTIAL_APPLICATION = 5,
    WARNING_LABELS_OMITTED = 6,
    WARNING_MISSING_FIELDS = 9,
    WARNING_NON_UNIT_STATEMENT = 10,
    WARNING_UNERASABLE = 16,
    WARNING_UNUSED_ARGUMENT = 20,
    WARNING_NEVER_RETURNS = 21,
    WARNING_USELESS_WITH = 23,
    WARNING_UNUSED_VARIABLE = 26,
    WARNING_UNUSED_STRICT = 27,
    WARNING_WILDCARD_ARGUMENT = 28,
    WARNING_UNUSED_INDEX = 35,
    WARNING_UNUSED_REC = 39,
    WARNING_OUT_OF_SCOPE = 40,
    WARNING_AMBIGUOUS_NAME = 41,
    WARNING_DISAMBIGUATED = 42,
    WARNING_NOT_OPTIONAL = 43,
    WARNING_ATTRIBUTE_PAYLOAD = 47,
    WARNING_DROPPED_OPTIONALS = 48,
    WARNING_FRAGILE_LITERAL = 52,
    WARNING_AMBIGUOUS_GUARD = 57,
};

typedef struct {
    const ValueDesc *value;
    const Symbol *name;
    const ValueDesc *const *siblings; /* for a let: all that its pattern binds, then NULL */
    int warning;
    WarningState warnings;
} WatchedVariable;

struct Core {
    Regions regions;
    VEC(WatchedVariable) watched;
    Map member_indexes; /* for a large TypeDecl, a Map from name to label or constructor */
    Map pattern_names;  /* see pattern_variables.c */
    uint32_t pattern_generation;
    Path *format_type;
};

typedef enum {
    POSITION_INNER,
    POSITION_LOOP_TAIL,     /* the last thing that a loop's region evaluates */
    POSITION_FUNCTION_TAIL, /* the same for a function */
} Position;

typedef struct Expected {
    Type *type; /* its structure may be generic, so unify with an instance */
    ValueMode mode;
    Position position;
    Mode *return_mode;   /* in a function's tail */
    const char *because; /* why this type, or NULL */

    /* These concern one kind of expression, and mean nothing to the others. */
    const AstExpr *on_stack;     /* an allocation: the stack_ around it */
    VEC(ValueMode) components;   /* a tuple about to be taken apart: a mode for each item */
    const TypedExpr *curried_in; /* a function that is the body of another: the outermost */
    Mode *closure_mode;          /* of such a function, or of a recursive one */
    bool allows_inline_record;   /* a variable */
    bool is_declared_local;      /* a type annotation, whose partial applications are local */
} Expected;

/* ---- Expressions (expr.c) ---- */

TypedExpr *expr_check(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected);
/* Not in tail position. */
TypedExpr *expr_check_at(Typer *typer, Env *env, const AstExpr *syntax, Type *type, ValueMode mode);
TypedExpr *expr_infer(Typer *typer, Env *env, const AstExpr *syntax, ValueMode mode);
/* `because` says why it has that type. */
TypedExpr *check_simple(Typer *typer, Env *env, const AstExpr *syntax, PredefType type,
                        const char *because);
/* A node for `syntax`, with its location and attributes. */
TypedExpr *expr_node(Typer *typer, Env *env, const AstExpr *syntax, TypedExprKind kind, Type *type);
/* Unifies the node's type with the expected one, and returns the node. */
TypedExpr *expr_expect(Typer *typer, TypedExpr *expr, const Expected *expected);
void expr_unify(Typer *typer, Env *env, Loc loc, Type *actual, Type *expected);
/* A function's name, whose modes are left as declared if it is an external. */
TypedExpr *expr_callee_name(Typer *typer, Env *env, const AstExpr *syntax,
                            const Expected *expected);

/* Under GADT equations, uses of one type must not share nodes, or what is only true in a branch
 * would leak out through them. These copy a type's structure there, and only there. */
Type *type_for_use(Typer *typer, Env *env, Type *type);
Type *type_for_expecting(Typer *typer, Env *env, Type *type);
/* The same copy, wherever it is. */
Type *type_duplicate(Typer *typer, Type *type, int32_t level);
/* A new abstract type that can receive equations. */
Type *type_new_abstract(Typer *typer, Env **env, const Symbol *name, int32_t scope);

/* ---- Building syntax and nodes for what is translated away (build.c) ---- */

AstExpr *syntax_new(Typer *typer, AstExprKind kind, Loc loc);
const AstPath *syntax_name(Typer *typer, const AstPath *prefix, const Symbol *name, Loc loc);
AstExpr *syntax_ident(Typer *typer, const Symbol *name, Loc loc);
AstPattern *syntax_variable(Typer *typer, const Symbol *name, Loc loc);
/* With more than one argument, they are made a tuple. */
AstExpr *syntax_construct(Typer *typer, const AstPath *name, AstExpr *const *arguments,
                          uint32_t count, Loc loc);
/* A fresh variable of that type, as a pattern and as an expression. */
TypedExpr *build_variable(Typer *typer, Env **env, Loc loc, Type *type, TypedPattern **pattern);
TypedExpr *build_let(Typer *typer, TypedPattern *pattern, TypedExpr *value, TypedExpr *body);

/* ---- One kind of expression each ---- */

typedef TypedExpr *ExprChecker(Typer *typer, Env *env, const AstExpr *syntax,
                               const Expected *expected);

ExprChecker check_let;                                             /* let.c */
ExprChecker check_let_operator;                                    /* let_operator.c */
ExprChecker check_function;                                        /* function.c */
ExprChecker check_match, check_try;                                /* cases.c */
ExprChecker check_apply;                                           /* apply.c */
ExprChecker check_tuple, check_list, check_array, check_construct; /* data.c */
ExprChecker check_variant;
ExprChecker check_record, check_field, check_set_field;    /* record.c */
ExprChecker check_constraint, check_coerce, check_newtype; /* annotation.c */
ExprChecker check_mode, check_stack, check_exclave;
ExprChecker check_if, check_sequence, check_while, check_for; /* control.c */
ExprChecker check_assert, check_lazy, check_extension;

/* The first part whose value may be that of the whole, or NULL (approximate.c). */
const AstExpr *syntax_first_result(const AstExpr *syntax);

/* ---- Functions (function.c) ---- */

bool syntax_is_function(const AstExpr *syntax);
/* An arrow whose parameter and modes are unknown. */
Type *type_fresh_arrow(Typer *typer, AstLabel label, Type *result);
/* "~x" or "?x". */
const char *label_text(Typer *typer, AstLabel label);

/* ---- Arguments (argument.c) ---- */

typedef struct {
    uint32_t plain, labelled, optional;
    bool may_grow; /* the result is a type variable */
} Arity;

Arity function_arity(Typer *typer, Env *env, Type *type);
/* Whether the type of the expression owes nothing to the type expected of it. */
bool expr_is_inferred(const AstExpr *syntax);
/* Like expr_check, but a function may shed optional parameters to fit. */
ExprChecker check_argument;

/* The constructors that a format string stands for (format.c). */
const AstExpr *format_to_syntax(Typer *typer, const Symbol *text, Loc loc);

/* ---- Externals (external.c) ---- */

/* Gives an external that is not exactly applied the modes that its primitive allows. */
void external_open_modes(Typer *typer, TypedExpr *name);
/* Where it is wanted as a function with a local result, it allocates in its caller's region. */
void external_follow_result(Typer *typer, const TypedExpr *name, Type *wanted);
/* For an external applied to all of its parameters: sets each argument's mode, and says how to
 * check it. Returns the mode of the result. */
ValueMode external_call_modes(Typer *typer, TypedExpr *call, const Expected *expected,
                              Expected *places);
bool expr_is_primitive(const TypedExpr *expr, const char *name);

/* ---- Bindings (let.c) ---- */

/* With `is_toplevel`, the values are global and unused variables are the module's concern. */
TypedBindings bindings_check(Typer *typer, Env **env, const AstBindings *syntax, bool is_toplevel);
/* Checks `syntax` against a POLY with variables. `what` names it in the error. */
TypedExpr *check_polymorphic(Typer *typer, Env *env, const AstExpr *syntax,
                             const Expected *expected, const char *what);
/* After level_leave: generalises as far as the value restriction allows. */
void generalize_result(Typer *typer, Env *env, const TypedExpr *value, Type *type);
/* A mode for a value about to be matched, with one for each item if it ends in a tuple. */
Expected expect_subject(Typer *typer, const AstExpr *syntax, Type *type);

/* ---- Choosing among constructors and labels of one name (choose.c) ---- */

ConstructorDesc *choose_constructor(Typer *typer, Env *env, const AstPath *name, Type *expected);
LabelDesc *choose_label(Typer *typer, Env *env, const AstPath *name, Type *expected);
/* The labels of one record, in the order given. `is_complete` says that it must list them all. */
LabelDescs choose_labels(Typer *typer, Env *env, const AstPath **names, uint32_t count,
                         Type *expected, bool is_complete);
/* For each field of the record, its index in `labels` or NOT_WRITTEN. Fails on a repeat. */
const uint32_t *labels_by_position(Typer *typer, LabelDescs labels, Loc loc);
#define NOT_WRITTEN UINT32_MAX
/* " a b": the labels of `decl` that are not written. */
const char *labels_missing(Typer *typer, const TypeDecl *decl, const uint32_t *order);
/* Whether the field's value lives as long as the record and no longer. Floats are copied. */
bool label_shares_mode(const LabelDesc *label);
bool constructor_is_private(const ConstructorDesc *constructor);
void constructor_check_arity(Typer *typer, const ConstructorDesc *constructor, uint32_t count,
                             Loc loc);

/* ---- Warnings (unused.c) ---- */

void watch_variable(Typer *typer, const ValueDesc *value, const Symbol *name, int warning,
                    const ValueDesc *const *siblings);
void report_unused_variables(Typer *typer);
/* For a value that is thrown away, by `;` when `is_statement`. */
void warn_if_discarded(Typer *typer, const TypedExpr *expr, bool is_statement);

#endif
