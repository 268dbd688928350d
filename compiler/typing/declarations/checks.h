/* What a group of type declarations must satisfy once it is in the environment. All fail by
 * diag_fail. */
#ifndef INLAY_DECLARATION_CHECKS_H
#define INLAY_DECLARATION_CHECKS_H
#include "compiler/typing/declaration.h"

typedef struct {
    Path *path;
    TypeDecl *decl;
    AstTypeParameters parameters; /* as written; none for the types of recursive modules */
} GroupMember;

typedef VEC(GroupMember) TypeGroup;

/* Expanding the group's abbreviations ends, and yields finite graphs. Call it before anything
 * expands them. */
void check_abbreviations(Typer *typer, Env *env, TypeGroup group);
/* Within the group, arguments meet the constraints on parameters. */
void check_constraints(Typer *typer, Env *env, TypeGroup group);
/* Every variable of the declaration comes from its parameters. */
void check_closed(Typer *typer, Env *env, const TypeDecl *decl);
/* `type t = u = A | B` repeats the definition of u. */
void check_reexport(Typer *typer, Env *env, Path *path, TypeDecl *decl);

/* The upper bounds and the injectivity that an annotation promises. */
unsigned variance_promised(AstTypeParameter parameter);
/* Sets each declaration's variance, and checks the written one. */
void infer_variance(Typer *typer, Env *env, TypeGroup group);
/* A new constructor keeps to the variance of its extensible type. */
void check_extension_variance(Typer *typer, Env *env, const ConstructorDesc *constructor,
                              const TypeDecl *extended);

#endif
