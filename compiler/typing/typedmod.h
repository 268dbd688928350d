/* The typed tree of the module language. A structure is a block of tag 0 whose fields are its
 * signature's items that have `has_field`, in order; a functor is a function of one argument,
 * unit when generative. Items that leave nothing at run time are not in the tree. */
#ifndef INLAY_TYPEDMOD_H
#define INLAY_TYPEDMOD_H
#include "compiler/typing/env.h"
#include "compiler/typing/typedtree.h"

typedef struct TypedModule TypedModule;
typedef struct Coercion Coercion;
typedef VEC(Ident *) Idents;

/* ---- Coercions: how to reshape a module for a signature. NULL is the identity. ---- */

typedef enum {
    COERCION_STRUCTURE,
    COERCION_FUNCTOR,
    COERCION_PRIMITIVE, /* ignores its input, and makes a closure of an external */
    COERCION_ALIAS,     /* ignores its input, and coerces the module at an address */
} CoercionKind;

typedef struct {
    const Symbol *name;
    uint32_t position; /* in the input; meaningless when the coercion ignores its input */
    const Coercion *coercion;
} CoercedField;

struct Coercion {
    CoercionKind kind;
    union {
        VEC(CoercedField) fields;
        struct {
            const Coercion *argument, *result;
        } functor;
        struct {
            const Symbol *name;
            const ValueDesc *value; /* the external, with its declared type */
            Type *type;             /* the type that the signature gives it */
            Env *env;
            Mode *mode; /* of what it allocates */
        } primitive;
        struct {
            const Address *address;
            const Coercion *coercion;
        } alias;
    };
};

/* ---- Structures ---- */

typedef struct TypedExtension {
    Loc loc;
    Ident *ident;
    const Address *rebind; /* `exception E = F`; NULL makes a new constructor */
} TypedExtension;

/* What CamlinternalMod needs to make a recursive module before its definition has run. */
typedef enum {
    MODULE_SHAPE_FUNCTION,
    MODULE_SHAPE_LAZY,
    MODULE_SHAPE_CLASS,
    MODULE_SHAPE_MODULE
} ModuleShapeKind;

typedef struct ModuleShape {
    ModuleShapeKind kind;
    VEC(const struct ModuleShape *) fields;
} ModuleShape;

typedef struct TypedModuleBinding {
    Loc loc;
    Ident *ident; /* NULL for `module _` */
    TypedModule *module;
    const ModuleShape *shape; /* of a recursive module; NULL when it has none ("unsafe") */
    const AstAttribute *attributes;
    AstHash hash;
} TypedModuleBinding;

typedef struct TypedOpen {
    TypedModule *module;
    Idents fields; /* binds one to each field of the module */
} TypedOpen;

typedef enum {
    TYPED_ITEM_EVAL,
    TYPED_ITEM_LET,
    TYPED_ITEM_EXTENSION,
    TYPED_ITEM_MODULE,
    TYPED_ITEM_RECURSIVE_MODULES,
    TYPED_ITEM_INCLUDE, /* `include M`, and `open` of anything but a path */
    TYPED_ITEM_CLASSES,
    TYPED_ITEM_DECLARATION, /* a type, module type, alias or external: only its hash matters */
} TypedItemKind;

typedef struct {
    TypedItemKind kind;
    Loc loc;
    union {
        TypedExpr *eval;
        TypedBindings let;
        TypedExtension *extension;
        TypedModuleBinding *module;
        VEC(TypedModuleBinding *) modules;
        TypedOpen *include;
        struct TypedClasses *classes;
        struct {
            Namespace space;
            const Symbol *name;
            Path *target; /* of an alias */
            const External *external;
            AstHash hash;
        } declaration;
    };
} TypedItem;

typedef struct {
    VEC(TypedItem *) items;
    Idents fields; /* the block to make once the items have run */
} TypedStructure;

/* ---- Module expressions ---- */

typedef enum {
    TYPED_MODULE_PATH,
    TYPED_MODULE_STRUCTURE,
    TYPED_MODULE_FUNCTOR,
    TYPED_MODULE_APPLY,
    TYPED_MODULE_COERCE,
    TYPED_MODULE_UNPACK,
} TypedModuleKind;

struct TypedModule {
    TypedModuleKind kind;
    Loc loc;
    ModuleType *type;
    const AstAttribute *attributes; /* [@inline] on a functor, [@inlined] on an application */
    union {
        struct {
            Path *path;
            const Address *address; /* NULL for an alias, which has no value: use unit */
        } path;
        TypedStructure *structure;
        struct {
            Ident *parameter; /* NULL when it has no name */
            TypedModule *body;
        } functor;
        struct {
            TypedModule *functor, *argument; /* the argument is already coerced */
            Path *path;                      /* NULL unless both have one */
        } apply;
        struct {
            TypedModule *module;
            const Coercion *coercion; /* may be NULL */
        } coerce;
        TypedExpr *unpack;
    };
};

/* ---- The module language within expressions ---- */

/* `let module M = ... in`, once the caller has raised the level, which becomes M's scope.
 * Replaces `*env` by that of the body, as the next two do. The binding's `ident` is
 * NULL for an alias too. */
TypedModuleBinding *type_local_module(Typer *typer, Env **env, const AstModuleBinding *syntax);
TypedExtension *type_local_exception(Typer *typer, Env **env, const AstConstructor *syntax);
/* NULL for the opening of a path, which runs nothing. */
TypedOpen *type_open(Typer *typer, Env **env, const AstOpen *syntax);

/* `(module M)` at the PACKAGE type `expected`. `*type` receives the package type found, for the
 * caller to unify with it. */
TypedModule *type_pack(Typer *typer, Env *env, const AstModuleExpr *syntax, Type *expected,
                       Type **type);
/* The type of the module within a value of type `packed`; fails unless that is known. */
ModuleType *type_unpacked(Typer *typer, Env *env, Type *packed, Loc loc);
/* What a PACKAGE's constraints or its signature say of the type of that name, or NULL. */
Type *package_component(Typer *typer, Env *env, Type *package, const Symbol *name);
/* Whether the module type of one PACKAGE is included in that of another, with no coercion. */
bool package_is_subtype(Typer *typer, Env *env, Type *sub, Type *super);

/* For the value restriction. */
bool typed_module_is_value(Typer *typer, const TypedModule *module);

#endif
