/* Typing the module language: what the files of this folder share. */
#ifndef INLAY_MODULES_H
#define INLAY_MODULES_H
#include "compiler/typing/modules/module_type.h"
#include "compiler/typing/typedmod.h"
#include "compiler/typing/typer.h"
#include "compiler/typing/usage.h"

/* ---- The items of a structure or a signature, as they are met ---- */

/* Begin with { .typer, .env }. */
typedef struct {
    Typer *typer;
    Env *env;
    SigItems items;
    Map names;  /* the visible item of each name, and whether it may be shadowed */
    Map hidden; /* the names of hidden items that others may mention */
    bool hides_module;
} Builder;

typedef enum {
    ORIGIN_DEFINED,  /* only a value of the same name may follow */
    ORIGIN_INCLUDED, /* any later item of the same name shadows it */
    ORIGIN_HIDDEN,   /* in scope, but no part of the signature */
} Origin;

/* Adds to the signature only. */
void builder_record_item(Builder *builder, SigItem *item, Origin origin, Loc loc);
void builder_record_all(Builder *builder, SigItems items, Origin origin, Loc loc);
/* Adds to the environment too. */
void builder_add(Builder *builder, SigItem *item, Origin origin, Loc loc);
/* Adds copies, under fresh names, of the items of a module type, and returns them. */
SigItems builder_include(Builder *builder, ModuleType *type, Origin origin, Loc loc);
/* The signature, without what is hidden. */
ModuleType *builder_finish(Builder *builder);

/* Applies the item's warning attributes, and returns the settings for the items after it. */
WarningState enter_item_warnings(Typer *typer, const AstItem *syntax);

/* ---- Module types ---- */

ModuleType *type_module_type(Typer *typer, Env *env, const AstModuleType *syntax);
ModuleType *type_signature(Typer *typer, Env *env, AstItems syntax);
/* Adds a named parameter to `*env`, and returns a functor type with no result yet. */
ModuleType *type_functor_parameter(Typer *typer, Env **env, const AstFunctorParameter *syntax,
                                   UsageWarning if_unused);
/* `module type S = ...` */
SigItem *declare_module_type(Typer *typer, Env *env, const AstModuleBinding *syntax);

Env *open_path(Typer *typer, Env *env, const AstOpen *syntax);

/* Fails unless `:=` can replace the type by its manifest. */
void require_substitutable(Typer *typer, const TypeDecl *decl, Loc loc);
SigItems constrain_signature(Typer *typer, Env *env, SigItems items, const AstWith *syntax,
                             Loc loc);

/* ---- Module expressions ---- */

typedef struct {
    bool in_functor; /* in an applicative functor's body, which may not make fresh types */
    Path *anchor;    /* the recursive module, or part of one, that is being defined */
} Place;

TypedModule *type_module(Typer *typer, Env *env, const AstModuleExpr *syntax, Place place);
/* Here a path gives an alias, where it can. `ident` is NULL for `_`. */
TypedModuleBinding *type_module_binding(Typer *typer, Env *env, const AstModuleBinding *syntax,
                                        Place place);
TypedModule *type_structure(Typer *typer, Env *env, AstItems syntax, Place place, Loc loc);
TypedModule *typed_module_new(Typer *typer, TypedModuleKind kind, ModuleType *type, Loc loc);
TypedModule *typed_module_coerce(Typer *typer, TypedModule *module, const Coercion *coercion,
                                 ModuleType *type);
TypedModule *constrain_module(Typer *typer, Env *env, TypedModule *module, ModuleType *type);
/* Fails if a value's type has a variable that could not be generalised. */
void require_generalised(Typer *typer, Env *env, ModuleType *type);

/* ---- Recursive modules ---- */

/* The declared types of a group, which is added to `*env`. A module named `_` has an item too. */
SigItems declare_recursive_modules(Typer *typer, Env **env, const AstItem *syntax);
/* Fills `typed` with their definitions. */
void type_recursive_modules(Typer *typer, Env *env, const AstItem *syntax, SigItems declared,
                            Place place, TypedItem *typed);

#endif
