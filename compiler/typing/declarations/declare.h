/* Checking the declarations that structures and signatures share. Each gives generic items. */
#ifndef INLAY_DECLARE_H
#define INLAY_DECLARE_H
#include "compiler/typing/declaration.h"
#include "compiler/typing/typedmod.h"

/* A group of types, which is added to `*env`. */
SigItems declare_types(Typer *typer, Env **env, AstTypeDeclarations syntax, bool is_recursive);
/* The declaration that `with type` puts in the place of `original`, the item at `path` of a
 * signature whose items are in `inner`. `row` is the ghost type of a private row, or NULL. */
TypeDecl *declare_constraint(Typer *typer, Env *env, Env *inner, const AstTypeDeclaration *syntax,
                             const TypeDecl *original, Path *path, Path *row);
/* Whether it reads `type t = private [> ...]` or `private < ..; .. >`. */
bool declares_private_row(const AstTypeDeclaration *syntax);
/* The ghost item that stands for the unknown rest of such a row. */
SigItem *declare_row(Typer *typer, const AstTypeDeclaration *syntax, int32_t scope);

/* A `val` or an `external`. */
SigItem *declare_value(Typer *typer, Env *env, const AstValueDescription *syntax);

typedef struct {
    SigItem *item;
    TypedExtension *typed;
} DeclaredExtension;

DeclaredExtension declare_exception(Typer *typer, Env *env, const AstConstructor *syntax);
/* One for each constructor of the syntax. Only a signature may extend a private type. */
DeclaredExtension *declare_extension(Typer *typer, Env *env, const AstTypeExtension *syntax,
                                     bool is_definition);

/* ---- For this folder ---- */

/* Reads the arguments and any result type, within the scope of the type's parameters. */
ConstructorDesc *declare_constructor(Typer *typer, Env *env, const AstConstructor *syntax,
                                     Path *type_path);
Types declare_parameters(Typer *typer, AstTypeParameters syntax);
/* A visitor whose context is the typer. */
void generalize_visited(void *typer, Type *type);

#endif
