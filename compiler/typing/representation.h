/* What a type proves about the run-time form of its values. */
#ifndef INLAY_REPRESENTATION_H
#define INLAY_REPRESENTATION_H
#include "compiler/typing/typer.h"

/* The type whose form the values have: through abbreviations, private ones too, quantifiers and
 * [@@unboxed] declarations. `*decl` receives the declaration of a constructed type, or NULL. */
Type *type_representation(Typer *typer, Env *env, Type *type, TypeDecl **decl);

bool type_may_be_float(Typer *typer, Env *env, Type *type);

#endif
