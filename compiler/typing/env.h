/* Typing environments. They are persistent: adding returns a new one and leaves the old one
 * valid. Opening a module costs nothing for each of its items, and other units are loaded when a
 * name or a path first reaches them.
 *
 * "lookup" takes a name from the source and fails with a located error and a hint; "find" takes
 * a path and returns NULL when it leads nowhere (out of scope, or its .cmi is missing). */
#ifndef INLAY_ENV_H
#define INLAY_ENV_H
#include "compiler/typing/signature.h"

/* Where a value, module, extension constructor or class is at run time. */
typedef enum {
    ADDRESS_IDENT,   /* a local variable, a unit's block or a predefined exception */
    ADDRESS_FIELD,   /* a field of the block at `parent` */
    ADDRESS_COERCED, /* the block that the enclosing `coercion` reads; only in coercions */
} AddressKind;

typedef struct Address {
    AddressKind kind;
    uint32_t position;
    union {
        Ident *ident;
        const struct Address *parent;
        const struct Coercion *coercion;
    };
} Address;

/* ---- Adding ---- */

/* The predefined names, then Stdlib and each -open. */
Env *env_initial(Typer *typer);

Env *env_add_value(Typer *typer, Env *env, Ident *ident, ValueDesc *value);
/* With its constructors and labels. */
Env *env_add_type(Typer *typer, Env *env, Ident *ident, TypeDecl *decl);
Env *env_add_module(Typer *typer, Env *env, Ident *ident, ModuleType *type);
/* A functor's parameter or a recursive module, which no alias may name. */
Env *env_add_parameter(Typer *typer, Env *env, Ident *ident, ModuleType *type);
Env *env_add_item(Typer *typer, Env *env, SigItem *item);
Env *env_add_items(Typer *typer, Env *env, SigItems items);
/* Only what types can mention. `block`, unless NULL, holds the items' fields. */
Env *env_add_declarations(Typer *typer, Env *env, SigItems items, const Address *block);

/* An `open` of the source, for the warnings about it. */
typedef struct {
    Loc loc;
    bool is_override; /* open!, which means to shadow */
    bool is_used;     /* set when it serves a lookup */
    Env *before;      /* set if what it shadows is to be reported */
    Map reported;
} OpenWatch;

enum { WARNING_SHADOWED_NAME = 44, WARNING_SHADOWED_MEMBER = 45 };

/* Fails at `loc` unless the path is a structure. */
Env *env_open(Typer *typer, Env *env, Path *module, Loc loc, OpenWatch *watch);
/* Says, once, that the open hides another meaning of a name that is being used. */
void env_warn_shadowing(Typer *typer, OpenWatch *watch, Namespace space, const Symbol *name);

/* Undoes the latest open, and keeps what was added since. */
Env *env_close(Typer *typer, Env *env);

/* A GADT equation: from here on env_find_type gives `decl` for `path`. */
Env *env_add_equation(Typer *typer, Env *env, Path *path, TypeDecl *decl);
bool env_has_equations(const Env *env);

/* ---- Looking up names ---- */

Path *env_lookup_value(Typer *typer, Env *env, const AstPath *name, ValueDesc **value);
Path *env_lookup_type(Typer *typer, Env *env, const AstPath *name, TypeDecl **decl);
Path *env_lookup_module(Typer *typer, Env *env, const AstPath *name);
/* The target of an alias: under -no-alias-deps a unit is not loaded, and need not exist. */
Path *env_lookup_alias(Typer *typer, Env *env, const AstPath *name);
/* For module types, classes and class types too. The item is forced. */
Path *env_lookup(Typer *typer, Env *env, Namespace space, const AstPath *name, SigItem **item);
/* NULL when the last component is unbound. */
Path *env_try(Typer *typer, Env *env, Namespace space, const AstPath *name, SigItem **item);

/* What a plain name means here, leaving units aside, or NULL. It does not count as a use. */
Path *env_visible(Typer *typer, Env *env, Namespace space, const Symbol *name);

/* Every constructor or label of that name in scope, the newest first; perhaps none. The result
 * is a cursor, since a name can have thousands of meanings and the first usually serves. */
typedef struct {
    Env *env;
    Namespace space;
    const Symbol *name;
    const struct Binding *local;   /* the next that was added by itself */
    const struct Opened *opened;   /* the next opened module to search */
    struct Components *components; /* the module being searched, */
    const struct Member *member;   /* and its next member of that name */
    OpenWatch *source;             /* the `open` that gave the last one, if any */
    bool is_silent;                /* looking at one is no use of it */
} Candidates;

Candidates env_constructors(Typer *typer, Env *env, const AstPath *name);
Candidates env_labels(Typer *typer, Env *env, const AstPath *name);
/* NULL after the last. */
ConstructorDesc *env_next_constructor(Typer *typer, Candidates *candidates);
LabelDesc *env_next_label(Typer *typer, Candidates *candidates);

/* "Unbound constructor X", with a hint when a name in scope is close. */
_Noreturn void env_fail_unbound(Typer *typer, Env *env, Namespace space, const AstPath *name);

/* ---- Following paths ---- */

/* An inline record's type is the path of its variant, or of its extension constructor, dotted
 * with the constructor's name. */
TypeDecl *env_find_type(Typer *typer, Env *env, Path *path);
ValueDesc *env_find_value(Typer *typer, Env *env, Path *path);
ModuleType *env_find_module(Typer *typer, Env *env, Path *path);
/* Forced. */
SigItem *env_find(Typer *typer, Env *env, Namespace space, Path *path);

/* Replaces aliases of modules by their targets: Stdlib.List becomes Stdlib__List. */
Path *env_normalize_module(Typer *typer, Env *env, Path *path);
/* The same for the module part of any other path. */
Path *env_normalize_prefix(Typer *typer, Env *env, Path *path);
/* Also follows module types that are defined as another's name. */
Path *env_normalize_module_type(Typer *typer, Env *env, Path *path);

/* Whether a signature may hold an alias of this module. */
bool env_is_aliasable(Typer *typer, Env *env, Path *path);

/* Fails at `loc` when an alias leads to a unit that is missing. */
const Address *env_address(Typer *typer, Env *env, Namespace space, Path *path, Loc loc);

/* The path of another compilation unit, whether or not it exists: "CamlinternalLazy". */
Path *env_unit_path(Typer *typer, const char *name);

#endif
