/* Typing the core language, as modules and classes need it. Errors leave by diag_fail. Each
 * expression typed here has a region of its own and a global result. */
#ifndef INLAY_EXPRESSION_H
#define INLAY_EXPRESSION_H
#include "compiler/typing/typedtree.h"
#include "compiler/typing/typer.h"

/* Makes `typer->core`. Call it once the predefined types exist. */
void expression_init(Typer *typer);
/* Call once, after the unit's signature has had type_default_modes or met its interface.
 * Puts on the stack every allocation that may go there, and reports unused variables. */
void expression_finish(Typer *typer);

/* Around code that may run later and is no local closure, so can use no local value from outside:
 * "a functor". Only a structure's phrases, which run at once, need to be told. */
void expression_enter_global(Typer *typer, const char *what);
void expression_leave_global(Typer *typer);

/* A structure's `let`. Adds the variables to `*env`, where env_find_value has their ValueDesc. */
TypedBindings expression_type_bindings(Typer *typer, Env **env, const AstBindings *bindings);
/* An expression by itself in a structure; its type is generalised. */
TypedExpr *expression_type_toplevel(Typer *typer, Env *env, const AstExpr *expr);
TypedExpr *expression_type(Typer *typer, Env *env, const AstExpr *expr, Type *expected);
/* Checks against a POLY, for a method's body. */
TypedExpr *expression_type_poly(Typer *typer, Env *env, const AstExpr *expr, Type *poly);

/* What the syntax alone shows of an expression's type. */
Type *expression_approximate(Typer *typer, Env *env, const AstExpr *expr);
/* An external's type with the modes that its primitive allows, for a signature's `val` to choose
 * among. `*mode` becomes that of what it allocates. */
Type *external_scheme(Typer *typer, Env *env, const ValueDesc *value, Mode **mode);
/* Whether the value restriction lets its type be generalised. */
bool expression_is_value(Typer *typer, const TypedExpr *expr);

TypedExpr *typed_expr_new(Typer *typer, TypedExprKind kind, Loc loc, Type *type, Env *env);
/* `Some value` on the heap, and `None` of the given option type. */
TypedExpr *typed_expr_some(Typer *typer, TypedExpr *value);
TypedExpr *typed_expr_none(Typer *typer, Env *env, Loc loc, Type *type);

/* For the checker of matches: whether some value of type `scrutinee` could match `candidate`,
 * given GADT equations and empty types. Only the kinds, constants, constructors, labels and tags
 * of the candidate are read. With `thorough`, wildcards are split too, as `-> .` and
 * single-case matches demand. Changes no type. */
bool pattern_is_inhabited(Typer *typer, Env *env, Type *scrutinee, const TypedPattern *candidate,
                          bool thorough);

#endif
