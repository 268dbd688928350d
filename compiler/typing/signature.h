/* Module types and signatures. They are immutable, and lazy: a signature read from a .cmi or
 * made by substitution lists its items when first asked, and an item makes its declaration when
 * first asked, so the cost of a module is that of the part in use. */
#ifndef INLAY_SIGNATURE_H
#define INLAY_SIGNATURE_H
#include "compiler/typing/types.h"

typedef struct ModuleType ModuleType;
typedef struct Signature Signature;
typedef struct ClassDecl ClassDecl;
typedef struct Subst Subst;
typedef struct Interface Interface;

/* Name and description. Constructors and labels are not items: types bind them. */
#define NAMESPACES(X) \
    X(VALUE, "value") \
    X(TYPE, "type") \
    X(EXTENSION, "extension constructor") \
    X(MODULE, "module") \
    X(MODULE_TYPE, "module type") \
    X(CLASS, "class") \
    X(CLASS_TYPE, "class type") \
    X(CONSTRUCTOR, "constructor") \
    X(LABEL, "record field")

#define AS_ENUM(id, text) NAMESPACE_##id,
typedef enum { NAMESPACES(AS_ENUM) } Namespace;
#undef AS_ENUM

const char *namespace_text(Namespace space);

/* A Map key for a name or a path within one namespace. */
static inline uint64_t namespace_key(Namespace space, const void *pointer)
{
    return MAP_KEY(pointer) << 4 | space;
}

typedef enum { RECURSION_NONE, RECURSION_FIRST, RECURSION_NEXT } Recursion;

typedef struct SigItem {
    Namespace space;
    Ident *ident;
    Loc loc;             /* once forced */
    Recursion recursion; /* its place in a group of types, modules or classes */
    bool has_field;      /* it takes a field of the module's block */
    bool is_hidden;      /* shadowed, while its signature is being built */
    bool is_ghost;       /* made by another item: a private row, a class's types */
    bool is_forced, is_used;
    const Symbol *deprecation; /* once forced: the advice of [@@deprecated], or NULL */
    /* The declaration. Read it through item_force. */
    union {
        ValueDesc *value;
        TypeDecl *type;
        ConstructorDesc *extension;
        ModuleType *module; /* of a module, or a module type's definition: NULL when abstract */
        ClassDecl *class_decl;
    };
    /* Until forced: the image of `source` by `subst`, or an offset in `interface`. */
    struct SigItem *source;
    const Subst *subst;
    Interface *interface;
    uint32_t offset;
} SigItem;

typedef VEC(SigItem *) SigItems;

struct Signature {
    SigItems items; /* read them through signature_items */
    Signature *source;
    const Subst *subst;
    struct Members *members; /* the environment's index of the items */
};

typedef enum {
    MODULE_TYPE_IDENT,
    MODULE_TYPE_ALIAS,
    MODULE_TYPE_SIGNATURE,
    MODULE_TYPE_FUNCTOR,
} ModuleTypeKind;

struct ModuleType {
    ModuleTypeKind kind;
    union {
        Path *path;
        Signature *signature;
        struct {
            Ident *name;           /* NULL when the parameter has none */
            ModuleType *parameter; /* NULL for a generative functor */
            ModuleType *result;
        } functor;
    };
};

ModuleType *module_type_path(Typer *typer, ModuleTypeKind kind, Path *path);
ModuleType *module_type_signature(Typer *typer, SigItems items);
ModuleType *module_type_functor(Typer *typer, Ident *name, ModuleType *parameter,
                                ModuleType *result);

SigItems signature_items(Typer *typer, Signature *signature);
/* The item of that name, or NULL, and the position of its field. */
SigItem *signature_find(Typer *typer, Signature *signature, Namespace space, const Symbol *name,
                        uint32_t *position);

SigItem *item_value(Typer *typer, Ident *ident, ValueDesc *value);
SigItem *item_type(Typer *typer, Ident *ident, TypeDecl *type);
SigItem *item_extension(Typer *typer, Ident *ident, ConstructorDesc *extension);
/* An alias takes no field. */
SigItem *item_module(Typer *typer, Ident *ident, ModuleType *type, Loc loc);
SigItem *item_module_type(Typer *typer, Ident *ident, ModuleType *definition, Loc loc);
SigItem *item_class(Typer *typer, Namespace space, Ident *ident, ClassDecl *class_decl, Loc loc);
/* A forced copy, for the caller to change. */
SigItem *item_copy(Typer *typer, SigItem *item);

/* The ghost type that ends the row of a private row type has that type's name and this suffix. */
#define ROW_SUFFIX "#row"
bool item_is_row(const SigItem *item);
/* The name without that suffix. */
const Symbol *row_owner_name(Typer *typer, const Symbol *row);

/* Makes the declaration if need be, and returns the item. */
SigItem *item_force(Typer *typer, SigItem *item);
/* A forced item of which this one is an image: it has the same names, but for other paths. */
SigItem *item_origin(Typer *typer, SigItem *item);
/* Marks the items of which it is an image too. */
void item_mark_used(SigItem *item);

#endif
