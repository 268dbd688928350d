/* Inclusion: whether a module or a declaration may stand for another. */
#ifndef INLAY_INCLUDE_H
#define INLAY_INCLUDE_H
#include "compiler/typing/typedmod.h"

typedef struct {
    const Coercion *coercion;
    const char *failure; /* NULL on success; otherwise lines that explain it */
} Inclusion;

Inclusion include_modules(Typer *typer, Env *env, ModuleType *actual, ModuleType *expected);
/* Fails at `loc`, with `heading` before the explanation. */
const Coercion *include_or_fail(Typer *typer, Env *env, ModuleType *actual, ModuleType *expected,
                                Loc loc, const char *heading);
/* For an application F(X) within a path. */
void include_argument(Typer *typer, Env *env, Path *argument, ModuleType *parameter, Loc loc);
/* A substitution can make the types of recursive modules cyclic, which this refuses. */
void check_recursive_instance(Typer *typer, Env *env, ModuleType *type, Loc loc);
/* Two items of one namespace. `env` binds the name of `actual`, by which `expected` calls itself
 * too. */
Inclusion include_item(Typer *typer, Env *env, SigItem *actual, SigItem *expected);

/* These return NULL on success, and otherwise a sentence, which may be empty. */
const char *type_decl_mismatch(Typer *typer, Env *env, Path *path, const TypeDecl *actual,
                               const TypeDecl *expected);
/* Compares only the constructors or fields, and their privacy. */
const char *type_definition_mismatch(Typer *typer, Env *env, const TypeDecl *actual,
                                     const TypeDecl *expected);
const char *extension_mismatch(Typer *typer, Env *env, const ConstructorDesc *actual,
                               const ConstructorDesc *expected);

#endif
