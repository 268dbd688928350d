/* Typing classes, class types and the expressions that involve them. */
#ifndef INLAY_CLASS_H
#define INLAY_CLASS_H
#include "compiler/typing/signature.h"
#include "compiler/typing/typedtree.h"

struct TypedClasses;

/* A group of classes, of their descriptions or of class types, which is added to `*env`. Classes
 * that have definitions set `*typed`. */
SigItems declare_classes(Typer *typer, Env **env, const AstItem *syntax,
                         struct TypedClasses **typed);
/* The same items with no methods, for the first reading of a recursive module's signature. */
SigItems outline_classes(Typer *typer, const AstItem *syntax);

/* Types `object ... end`, `new c`, `{< >}`, `x <- e`, an identifier of one of the kinds that
 * classes bind, and a method call on such an identifier when it is self or an ancestor. The
 * caller unifies the result's type with what it expects. */
TypedExpr *class_type_expression(Typer *typer, Env *env, const AstExpr *syntax);
/* For the value restriction. */
bool object_expr_is_value(const struct TypedObjectExpr *object);
/* Whether this coerces self to the class being defined, which is checked once that is known. */
bool class_defers_coercion(Typer *typer, const TypedExpr *value, Type *target);

#endif
