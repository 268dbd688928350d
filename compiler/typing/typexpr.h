/* Type expressions from their syntax, at the current level. Named variables ('a) belong to a
 * scope, which each top-level phrase and each declaration opens; new ones are made at the level
 * that the scope had when it opened, so only the whole phrase generalises them. */
#ifndef INLAY_TYPEXPR_H
#define INLAY_TYPEXPR_H
#include "compiler/typing/typer.h"

typedef struct NamedVariable NamedVariable;

/* Opens an empty scope one level above the current one, and returns the old one, which the
 * caller puts back in `typer->variables`. */
VariableScope typexpr_open_scope(Typer *typer);

/* An annotation, which may be a POLY. Partial applications of a value that `is_local` are local. */
Type *typexpr_translate(Typer *typer, Env *env, const AstType *syntax, bool is_local);
/* A method's declared type: a POLY that also binds the variables that the scope lacks. */
Type *typexpr_translate_method(Typer *typer, Env *env, const AstType *syntax);

/* An annotation whose named variables are not yet joined to those of the scope, so that the
 * caller can first generalise its structure. */
typedef struct {
    Type *type;
    NamedVariable *used;
} DelayedType;

DelayedType typexpr_translate_delayed(Typer *typer, Env *env, const AstType *syntax, bool is_local);
void typexpr_join(Typer *typer, Env *env, DelayedType delayed);

/* In a declaration: a variable that the scope lacks is an error. */
Type *typexpr_translate_closed(Typer *typer, Env *env, const AstType *syntax);
/* The generalised type of a `val` or an `external`, in a scope of its own. */
Type *typexpr_translate_scheme(Typer *typer, Env *env, const AstType *syntax);
/* Binds a declaration's parameter in the scope. */
Type *typexpr_parameter(Typer *typer, const AstType *syntax);

#endif
