/* Operations on the types of classes. */
#ifndef INLAY_CLASS_TYPE_H
#define INLAY_CLASS_TYPE_H
#include "compiler/typing/declaration.h"

Type *object_of_methods(Typer *typer, Methods methods);
/* A fresh instance of #c, and of the class's parameters in it. */
Type *class_open_type(Typer *typer, const ClassDecl *decl, Types *parameters);
/* NULL when `actual` may stand for `expected`; otherwise the reason. */
const char *class_decl_mismatch(Typer *typer, Env *env, const ClassDecl *actual,
                                const ClassDecl *expected, Namespace space);

#endif
