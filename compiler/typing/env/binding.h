/* The inside of an environment, for the files that implement env.h. */
#ifndef INLAY_BINDING_H
#define INLAY_BINDING_H
#include "compiler/typing/env.h"
#include "compiler/typing/typer.h"

typedef struct Components Components;

/* One meaning of a name. A constructor or a label is the `index`th of its type's item. */
typedef struct Binding {
    uint64_t key;
    struct Binding *shadowed;
    SigItem *item;
    Path *path;
    const Address *address; /* NULL for a local variable, and for an item with no field */
    Components *components; /* of a module, once it has been entered */
    uint32_t index;
    uint32_t opens_before; /* how many modules were open when it was added */
    bool is_parameter;
} Binding;

typedef struct Opened {
    const struct Opened *earlier;
    Components *components;
    uint32_t number;      /* from 1 */
    OpenWatch *watch;     /* NULL for an implicit one */
    Map *skips;           /* by key: a much earlier one, down to which none has that name */
    bool yields_to_units; /* the implicit Stdlib: a user's queue.ml hides Stdlib.Queue */
} Opened;

/* A digital search tree: each level takes two bits of the key's hash. */
typedef struct BindingTree {
    Binding *binding;
    const struct BindingTree *children[4];
} BindingTree;

struct Env {
    const BindingTree *bindings;
    const Opened *opened;
    bool has_equations;
};

/* The newest binding with that key, leaving opened modules aside. */
Binding *env_binding(const Env *env, uint64_t key);
/* NULL when the path leads nowhere. */
Binding *env_find_binding(Typer *typer, Env *env, Namespace space, Path *path);

Address *address_field(Typer *typer, const Address *block, uint32_t position);
/* Not for an alias. */
const Address *binding_address(Typer *typer, const Binding *binding);

/* ---- The contents of modules ---- */

/* A name in a signature. Only constructors and labels have `earlier` ones. */
typedef struct Member {
    const struct Member *earlier;
    uint32_t item;
    uint32_t index; /* of its field, or among its type's constructors or labels */
} Member;

/* A module seen from outside, through its path. */
struct Components {
    Binding *module;
    ModuleType *type; /* a signature or a functor */
    Subst *prefix;    /* replaces the signature's own names by their paths */
    Binding **items;  /* each made when first asked for */
    Map applications; /* of a functor, by the argument's path */
};

/* Follows aliases. NULL when the module's type is abstract or a unit is missing. */
Components *binding_components(Typer *typer, Env *env, Binding *module);
/* Fails unless the module is a structure. */
Components *env_enter_structure(Typer *typer, Env *env, Binding *module, Loc loc);
/* NULL when the module has no such name, or is a functor. */
const Member *components_member(Typer *typer, Components *components, Namespace space,
                                const Symbol *name);
/* The binding of the member's item. */
Binding *components_binding(Typer *typer, Components *components, const Member *member);
/* Unchecked. NULL unless the module is an applicative functor. */
Binding *components_apply(Typer *typer, Components *functor, Path *argument);

#endif
