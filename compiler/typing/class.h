/* Objects and classes within expressions. */
#ifndef INLAY_CLASS_H
#define INLAY_CLASS_H
#include "compiler/typing/typedtree.h"

/* Types `object ... end`, `new c`, `{< >}`, `x <- e`, an identifier of one of the kinds that
 * classes bind, and a method call on such an identifier when it is self or an ancestor. The
 * caller unifies the result's type with what it expects. */
TypedExpr *class_type_expression(Typer *typer, Env *env, const AstExpr *syntax);
/* For the value restriction. */
bool object_expr_is_value(Typer *typer, const struct TypedObjectExpr *object);

#endif
