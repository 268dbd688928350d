/* The typed tree of classes and objects. A method is a function of self. Where a method or an
 * instance variable is in an object is known only once its class has been built at run time, so
 * each has a Slot, whose Ident stands for that number. */
#ifndef INLAY_TYPEDCLASS_H
#define INLAY_TYPEDCLASS_H
#include "compiler/typing/declaration.h"
#include "compiler/typing/typedmod.h"

typedef struct TypedClass TypedClass;

typedef struct {
    const Symbol *name;
    Ident *ident;
} Slot;
typedef VEC(Slot) Slots;

/* `super#m`: binds `function` to what the method in `slot` is once the parent has been built. */
typedef struct {
    Ident *slot, *function;
} ParentMethod;

typedef enum {
    TYPED_MEMBER_INHERIT,
    TYPED_MEMBER_VARIABLE,
    TYPED_MEMBER_METHOD,
    TYPED_MEMBER_INITIALIZER,
} TypedMemberKind;

typedef struct {
    TypedMemberKind kind;
    const AstMember *syntax;
    Ident *slot;      /* of a variable or a method */
    TypedExpr *value; /* of all but a parent */
    TypedClass *parent;
    VEC(ParentMethod) parent_methods;
} TypedMember;

typedef struct {
    Slots methods, variables; /* inherited and virtual ones too */
    VEC(TypedMember *) members;
} TypedObject;

typedef enum {
    TYPED_CLASS_NAME,
    TYPED_CLASS_OBJECT,
    TYPED_CLASS_FUNCTION,   /* of `ident`, with the body `inner` */
    TYPED_CLASS_APPLY,      /* `call`, in which `ident` is the class `inner` */
    TYPED_CLASS_LET,        /* `let` in `inner` */
    TYPED_CLASS_CONSTRAINT, /* hides the members of `inner` that `type` lacks */
} TypedClassKind;

struct TypedClass {
    TypedClassKind kind;
    Loc loc;
    ClassType type;
    TypedClass *inner;
    Ident *ident;
    union {
        const Address *address;
        TypedObject *object;
        TypedExpr *call;
        TypedBindings let;
    };
};

typedef struct {
    const AstClassDeclaration *syntax;
    Ident *ident;
    TypedClass *value;
    const ClassDecl *decl;
} TypedClassBinding;

struct TypedClasses {
    Env *env;
    VEC(TypedClassBinding) bindings;
};

typedef enum {
    OBJECT_IMMEDIATE,
    OBJECT_NEW,
    OBJECT_READ,          /* the variable in `slot` of `self` */
    OBJECT_WRITE,         /* its one update */
    OBJECT_COPY,          /* {< updates >} */
    OBJECT_OWN_METHOD,    /* the function in `slot` of the table of `self` */
    OBJECT_PARENT_METHOD, /* `slot` is a ParentMethod's function */
} TypedObjectExprKind;

typedef struct {
    Ident *slot;
    TypedExpr *value;
} SlotUpdate;

typedef struct TypedObjectExpr {
    TypedObjectExprKind kind;
    bool is_value;
    TypedClass *immediate;
    const Address *class_address;
    TypedExpr *self;
    Ident *slot;
    VEC(SlotUpdate) updates;
} TypedObjectExpr;

#endif
