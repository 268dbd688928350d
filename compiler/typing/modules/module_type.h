/* Operations on module types. */
#ifndef INLAY_MODULE_TYPE_H
#define INLAY_MODULE_TYPE_H
#include "compiler/typing/env.h"

/* Replaces the name of a module type by its definition, while there is one. */
ModuleType *module_type_scrape(Typer *typer, Env *env, ModuleType *type);
/* Also replaces an alias by the strengthened type of its target, unless that is missing. */
ModuleType *module_type_expand(Typer *typer, Env *env, ModuleType *type);
/* The items of a module type, which must expand to a signature. */
SigItems module_type_items(Typer *typer, Env *env, ModuleType *type, Loc loc);

/* Adds what is known of the module at `path`: that its abstract types are those of that path
 * and, if `aliasable`, that its modules are too. */
ModuleType *module_type_strengthen(Typer *typer, Env *env, ModuleType *type, Path *path,
                                   bool aliasable);
/* The strengthened type of the module at the end of the path's aliases; NULL if it is missing. */
ModuleType *module_type_of_path(Typer *typer, Env *env, Path *path, bool aliasable);
/* Within the definition of the recursive module `anchor`, equates the item's new types with
 * those that the module declares. */
SigItem *item_anchor(Typer *typer, Env *env, SigItem *item, Path *anchor);

/* Whether a module of this type could define a type. */
bool module_type_has_types(Typer *typer, Env *env, ModuleType *type);

/* The least supertype that mentions none of `idents`, a set of Ident pointers that `env` binds.
 * When there is none, returns NULL and sets `*culprit` to the item that needs them, if any. */
ModuleType *module_type_without(Typer *typer, Env *env, const Map *idents, ModuleType *type,
                                SigItem **culprit);

#endif
