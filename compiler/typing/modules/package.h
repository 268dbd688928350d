/* The types of first-class modules. The rest of their typing is declared in typedmod.h. */
#ifndef INLAY_PACKAGE_H
#define INLAY_PACKAGE_H
#include "compiler/typing/types.h"

/* `(module S with type ...)`, given the translation of each constraint's type. */
Type *package_declare(Typer *typer, Env *env, const AstType *syntax, Types types);

#endif
