/* Building, copying and walking the declarations of types, constructors and classes. */
#ifndef INLAY_DECLARATION_H
#define INLAY_DECLARATION_H
#include "compiler/typing/signature.h"
#include "compiler/typing/type.h"

/* A method or an instance variable. */
typedef struct {
    const Symbol *name;
    Type *type; /* a POLY for a method */
    bool is_method, is_virtual;
    bool is_private; /* a method that the self type lacks */
    bool is_mutable;
} ClassMember;

typedef VEC(ClassMember) ClassMembers;

typedef struct {
    Type *function; /* arrows from the class's arguments, if any, to `self` */
    Type *self;     /* an open object type */
    ClassMembers members;
} ClassType;

/* Of a class or a class type; generic. */
struct ClassDecl {
    Types parameters;
    ClassType type;
    Path *path;        /* the type of its objects */
    Type *constructor; /* the type of `new c`; NULL for a virtual class and a class type */
    bool is_virtual;
    TypeDecl *provisional; /* within its own group: what #c stands for */
    bool is_incomplete;    /* its definition has not yet been read */
};

Type *type_generic_constr(Typer *typer, Path *path, Types arguments);
/* An abstract type with fresh parameters of unknown variance. */
TypeDecl *decl_abstract(Typer *typer, uint32_t arity, Loc loc);
/* A copy that shares its types, for the caller to change. */
TypeDecl *decl_copy(Typer *typer, const TypeDecl *decl);
/* Whether some parameter is more than a generic variable of its own. */
bool decl_is_constrained(const TypeDecl *decl);

/* Derives what the labels and constructors of the type at `path` do not declare: their owner,
 * result, position, tag, existentials, and the argument that stands for an inline record. */
void decl_describe(Typer *typer, TypeDecl *decl, Path *path);
/* The same for an extension constructor, which has its result already. */
void extension_describe(Typer *typer, ConstructorDesc *constructor, Path *path);

/* Deep copies, with every type replaced by `map`'s result. */
TypeDecl *decl_map(Typer *typer, const TypeDecl *decl, TypeMapper *map, void *context);
ConstructorDesc *constructor_map(Typer *typer, const ConstructorDesc *constructor, TypeMapper *map,
                                 void *context);
ClassDecl *class_decl_map(Typer *typer, const ClassDecl *decl, TypeMapper *map, void *context);
/* The mapper that instantiates; its context is a Copier. */
Type *copier_map(void *copier, Type *type);

/* Visits the types of the arguments, or of the inline record's fields. */
void constructor_each_argument(const ConstructorDesc *constructor, TypeVisitor *visit,
                               void *context);
/* Visits every type that the source declares, parameters included. */
void decl_each_type(const TypeDecl *decl, TypeVisitor *visit, void *context);
void class_decl_each_type(const ClassDecl *decl, TypeVisitor *visit, void *context);

/* The variables of several types, in order of first occurrence. */
Types types_free_variables(Typer *typer, Types types);

#endif
