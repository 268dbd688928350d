/* Substitutions of paths, applied to types at once and to signatures lazily. The copy of a
 * signature binds fresh names. A substitution may still grow after it has been applied, but only
 * by names that the earlier subjects do not mention. */
#ifndef INLAY_SUBST_H
#define INLAY_SUBST_H
#include "compiler/typing/signature.h"

/* Does what `outer`, which may be NULL, does for the paths that are not added to it. */
Subst *subst_new(Typer *typer, const Subst *outer);
void subst_add(Typer *typer, Subst *subst, Namespace space, Path *from, Path *to);
/* `type parameters from := body`, with generic types. */
void subst_add_type(Typer *typer, Subst *subst, Path *from, Types parameters, Type *body);
/* Whether such a body is just another name, applied to the parameters in order. */
bool type_is_renaming(Types parameters, Type *body);
void subst_add_module_type(Typer *typer, Subst *subst, Path *from, ModuleType *type);
/* The substitution of one module for a name. */
Subst *subst_module(Typer *typer, Ident *from, Path *to);

Path *subst_path(Typer *typer, const Subst *subst, Namespace space, Path *path);
ModuleType *subst_module_type(Typer *typer, const Subst *subst, ModuleType *type);

/* The image of one item, under the name `ident`. */
SigItem *subst_item(Typer *typer, const Subst *subst, SigItem *item, Ident *ident);

enum { KEEP_SCOPE = -1 };

/* The images of a signature's items, under fresh names of the given scope. With KEEP_SCOPE each
 * has the scope of the old name, and values, which no type mentions, keep their names. */
SigItems subst_items(Typer *typer, const Subst *subst, SigItems items, int32_t scope);

/* For item_force: makes the declaration of an item that subst_item made. */
void subst_force(Typer *typer, SigItem *item);

#endif
