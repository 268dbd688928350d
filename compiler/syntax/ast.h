/* The syntax tree of OCaml 4.14 with OxCaml's locality. It lives in the compiler's front
 * arena. A pointer is never NULL unless its comment says so.
 *
 * The parser removes sugar as OCaml's does:
 *   let f x : t = e          f = fun x -> (e : t)
 *   let x : t = e            (x : t) = (e : t)
 *   let f : 'a. t = e        (f : 'a. t) = e
 *   let f : type a. t = e    (f : 'a. t['a/a]) = fun (type a) -> (e : t)
 *   a.(i), s.[i], b.{i}      Array.get a i, String.get s i, Bigarray.Array1.get b i, and the
 *                            setters; the unsafe_ ones under -unsafe
 *   a.%(i), a + b, -a, !a    applications of .%(), +, ~-, !; -1 and -1. are constants
 *   a :: b                   the constructor :: of the tuple (a, b)
 *   [], (), true, false      constructors with those names
 *   { x }, ~x, {< x >}       x = x
 *   M.(e), M.[a], M.{ x }    a local open
 *   (module M : S)           a constraint around a pack or an unpack
 *   let%e x = a in b         [%e let x = a in b]
 * Parentheses leave no node, and widen the location of what they hold.
 *
 * Long programs are deep along the body of a let, the rest of a sequence, the else of an
 * if, the left of an operator and the right of ::. Other nesting is limited. */
#ifndef INLAY_AST_H
#define INLAY_AST_H
#include "compiler/support/loc.h"
#include "compiler/support/vec.h"

typedef struct AstType AstType;
typedef struct AstPattern AstPattern;
typedef struct AstExpr AstExpr;
typedef struct AstModuleType AstModuleType;
typedef struct AstModuleExpr AstModuleExpr;
typedef struct AstClassType AstClassType;
typedef struct AstClassExpr AstClassExpr;
typedef struct AstClassStructure AstClassStructure;
typedef struct AstItem AstItem;

typedef VEC(AstType *) AstTypes;
typedef VEC(AstPattern *) AstPatterns;
typedef VEC(AstExpr *) AstExprs;
/* A structure or a signature. */
typedef VEC(AstItem *) AstItems;

/* Names */

typedef struct {
    const Symbol *symbol; /* NULL where `_` or nothing may stand for a name */
    Loc loc;
} AstName;

typedef VEC(AstName) AstNames;

typedef enum { AST_PATH_NAME, AST_PATH_DOT, AST_PATH_APPLY } AstPathKind;

/* `name`, `prefix.name` or `prefix(argument)`. */
typedef struct AstPath {
    AstPathKind kind;
    Loc loc;
    const Symbol *name;
    const struct AstPath *prefix, *argument;
} AstPath;

typedef enum { AST_LABEL_NONE, AST_LABEL_NAMED, AST_LABEL_OPTIONAL } AstLabelKind;

typedef struct {
    AstLabelKind kind;
    const Symbol *name; /* without ~ or ?; NULL for AST_LABEL_NONE */
} AstLabel;

/* `local_` or `@ local`; `@ global`. */
typedef enum { AST_MODE_NONE, AST_MODE_LOCAL, AST_MODE_GLOBAL } AstMode;

/* What identifies the source of a definition; source_hash.h fills it and says how. */
typedef struct {
    uint64_t exact;
    uint64_t shape;   /* the same, but blind to the names of the outside values that it uses */
    uint64_t outline; /* the shape, blind also to the values of its literals */
} AstHash;

/* Attributes and extension nodes */

typedef enum {
    AST_PAYLOAD_STRUCTURE,
    AST_PAYLOAD_SIGNATURE,
    AST_PAYLOAD_TYPE,
    AST_PAYLOAD_PATTERN,
} AstPayloadKind;

/* An attribute, in a list in source order (NULL is empty), or an extension node. */
typedef struct AstAttribute {
    struct AstAttribute *next;
    Loc loc;
    AstName name; /* with its dots: "ocaml.inline" */
    AstPayloadKind kind;
    AstItems items;
    AstType *type;
    AstPattern *pattern;
    AstExpr *guard; /* of the pattern, or NULL */
} AstAttribute;

typedef AstAttribute AstExtension;

/* Constants */

typedef enum {
    AST_CONSTANT_INT,
    AST_CONSTANT_INT32,
    AST_CONSTANT_INT64,
    AST_CONSTANT_NATIVEINT,
    AST_CONSTANT_CHAR,
    AST_CONSTANT_FLOAT,
    AST_CONSTANT_STRING,
} AstConstantKind;

typedef struct {
    AstConstantKind kind;
    union {
        int64_t integer; /* range-checked, and sign-extended from its width; chars are 0..255 */
        double real;
        const Symbol *string; /* with its escapes decoded */
    };
} AstConstant;

/* Type expressions */

/* `name : type`, or the inherited `type` when the name is NULL. */
typedef struct {
    AstName name;
    AstType *type;
    AstAttribute *attributes;
} AstObjectField;

/* `Tag of a & b, or the inherited type in arguments[0] when the tag is NULL. */
typedef struct {
    AstName tag;
    bool has_constant; /* `Tag alone, or `Tag of & a */
    AstTypes arguments;
    AstAttribute *attributes;
} AstRowField;

typedef struct {
    const AstPath *path;
    AstType *type;
} AstPackageConstraint;

typedef enum {
    AST_TYPE_ANY,
    AST_TYPE_VARIABLE,
    AST_TYPE_ARROW,
    AST_TYPE_TUPLE,
    AST_TYPE_CONSTRUCTOR,
    AST_TYPE_CLASS, /* #c, in `constructor` */
    AST_TYPE_OBJECT,
    AST_TYPE_ALIAS,
    AST_TYPE_VARIANT,
    AST_TYPE_POLY, /* only with at least one variable */
    AST_TYPE_PACKAGE,
    AST_TYPE_EXTENSION,
} AstTypeKind;

struct AstType {
    AstTypeKind kind;
    bool parenthesised; /* which stops the currying of modes in a -> (b -> c) */
    Loc loc;
    AstAttribute *attributes;
    union {
        const Symbol *variable; /* without the quote */
        struct {
            AstLabel label;
            AstType *parameter, *result;
            AstMode parameter_mode, result_mode; /* as written */
        } arrow;
        AstTypes tuple;
        struct {
            const AstPath *path;
            AstTypes arguments;
        } constructor;
        struct {
            VEC(AstObjectField) fields;
            bool is_open;
        } object;
        struct {
            AstType *type;
            const Symbol *variable;
        } alias;
        struct {
            VEC(AstRowField) fields;
            bool is_open;   /* [> ] */
            bool has_lower; /* [< ... > lower], even with none listed */
            AstNames lower;
        } variant;
        struct {
            AstNames variables;
            AstType *body;
        } poly;
        struct {
            const AstPath *path;
            VEC(AstPackageConstraint) constraints;
        } package;
        AstExtension *extension;
    };
};

/* Patterns */

typedef struct {
    const AstPath *label;
    AstPattern *pattern;
} AstPatternField;

typedef enum {
    AST_PATTERN_ANY,
    AST_PATTERN_VARIABLE,
    AST_PATTERN_ALIAS,
    AST_PATTERN_CONSTANT,
    AST_PATTERN_INTERVAL,
    AST_PATTERN_TUPLE, /* `items` */
    AST_PATTERN_LIST,  /* `items`, at least one */
    AST_PATTERN_ARRAY, /* `items` */
    AST_PATTERN_CONSTRUCT,
    AST_PATTERN_VARIANT,
    AST_PATTERN_RECORD,
    AST_PATTERN_OR,
    AST_PATTERN_CONSTRAINT,
    AST_PATTERN_TYPE,      /* #t, in `path` */
    AST_PATTERN_LAZY,      /* `inner` */
    AST_PATTERN_EXCEPTION, /* `inner` */
    AST_PATTERN_UNPACK,    /* (module M), in `variable`, which may be NULL */
    AST_PATTERN_OPEN,
    AST_PATTERN_EXTENSION,
} AstPatternKind;

struct AstPattern {
    AstPatternKind kind;
    Loc loc;
    AstAttribute *attributes;
    union {
        AstName variable;
        struct {
            AstPattern *pattern;
            AstName name;
        } alias;
        AstConstant constant;
        struct {
            AstConstant low, high;
        } interval;
        AstPatterns items;
        struct {
            const AstPath *path;
            AstNames existentials; /* C (type a b) p */
            AstPattern *argument;  /* or NULL */
        } construct;
        struct {
            const Symbol *tag;
            AstPattern *argument; /* or NULL */
        } variant;
        struct {
            VEC(AstPatternField) fields;
            bool is_open; /* ends with _ */
        } record;
        struct {
            AstPattern *left, *right;
        } either;
        struct {
            AstPattern *pattern;
            AstType *type;
        } constraint;
        const AstPath *path;
        AstPattern *inner;
        struct {
            const AstPath *path;
            AstPattern *pattern;
        } open;
        AstExtension *extension;
    };
};

/* Declarations of values and types */

/* `val`, or `external` when there are primitive strings. */
typedef struct {
    Loc loc;
    AstName name;
    AstType *type;
    VEC(const Symbol *) primitives;
    AstAttribute *attributes;
    AstHash hash;
} AstValueDescription;

typedef enum { AST_INVARIANT, AST_COVARIANT, AST_CONTRAVARIANT } AstVariance;

typedef struct {
    AstType *type;        /* a variable or _ */
    AstVariance variance; /* AST_INVARIANT when none is written */
    bool is_injective;
} AstTypeParameter;

typedef VEC(AstTypeParameter) AstTypeParameters;

/* A record's field, or a constructor's argument, whose name is NULL. */
typedef struct {
    Loc loc;
    AstName name;
    bool is_mutable;
    bool is_global; /* global_ or @@ global */
    AstType *type;
    AstAttribute *attributes;
} AstField;

typedef VEC(AstField) AstFields;

/* Of a variant, an extension or an exception. */
typedef struct {
    Loc loc;
    AstName name;
    AstNames variables; /* C : 'a. ... */
    bool is_record;
    AstFields arguments;
    AstType *result;       /* or NULL */
    const AstPath *rebind; /* exception E = F, or NULL */
    AstAttribute *attributes;
} AstConstructor;

typedef VEC(AstConstructor *) AstConstructors;

typedef struct {
    Loc loc;
    AstType *left, *right;
} AstTypeConstraint;

typedef enum {
    AST_DECLARATION_ABSTRACT,
    AST_DECLARATION_VARIANT,
    AST_DECLARATION_RECORD,
    AST_DECLARATION_OPEN,
} AstDeclarationKind;

typedef struct {
    Loc loc;
    AstName name;
    AstTypeParameters parameters;
    VEC(AstTypeConstraint) constraints;
    AstDeclarationKind kind;
    bool is_private;
    AstType *manifest; /* or NULL */
    AstConstructors constructors;
    AstFields fields;
    AstAttribute *attributes;
    AstHash hash;
} AstTypeDeclaration;

typedef VEC(AstTypeDeclaration *) AstTypeDeclarations;

typedef struct {
    Loc loc;
    const AstPath *path;
    AstTypeParameters parameters;
    bool is_private;
    AstConstructors constructors;
    AstAttribute *attributes;
} AstTypeExtension;

/* Expressions */

typedef struct {
    Loc loc;
    AstMode mode; /* let local_ x, let x @ local */
    AstPattern *pattern;
    AstExpr *value;
    AstAttribute *attributes; /* let[@inline] and [@@inline] alike */
    AstHash hash;             /* in a structure, or when `value` is a function */
} AstBinding;

typedef struct {
    bool is_recursive;
    VEC(AstBinding *) bindings;
} AstBindings;

typedef struct {
    AstPattern *pattern;
    AstExpr *guard; /* or NULL */
    AstExpr *body;
} AstCase;

typedef VEC(AstCase) AstCases;

typedef struct {
    AstLabel label;
    AstMode mode;
    AstPattern *pattern;
    AstExpr *default_value; /* or NULL */
} AstParameter;

typedef struct {
    AstLabel label;
    AstExpr *value;
} AstArgument;

typedef VEC(AstArgument) AstArguments;

typedef struct {
    const AstPath *label;
    AstExpr *value;
} AstExprField;

typedef VEC(AstExprField) AstExprFields;

/* `let* p = e` or `and* p = e`. */
typedef struct {
    Loc loc;
    AstName name; /* "let*" */
    AstPattern *pattern;
    AstExpr *value;
} AstBindingOperator;

/* In a signature, a class or a local `M.(e)`, the module is always a path. */
typedef struct {
    Loc loc;
    AstModuleExpr *module;
    bool is_override; /* open! */
    AstAttribute *attributes;
} AstOpen;

typedef enum {
    AST_EXPR_IDENT, /* `path` */
    AST_EXPR_CONSTANT,
    AST_EXPR_LET,
    AST_EXPR_FUN,
    AST_EXPR_FUNCTION,
    AST_EXPR_APPLY,
    AST_EXPR_MATCH,
    AST_EXPR_TRY,   /* `match` */
    AST_EXPR_TUPLE, /* `items` */
    AST_EXPR_LIST,  /* `items`, at least one */
    AST_EXPR_ARRAY, /* `items` */
    AST_EXPR_CONSTRUCT,
    AST_EXPR_VARIANT,
    AST_EXPR_RECORD,
    AST_EXPR_FIELD,
    AST_EXPR_SET_FIELD, /* `field` */
    AST_EXPR_IF,
    AST_EXPR_SEQUENCE,
    AST_EXPR_WHILE,
    AST_EXPR_FOR,
    AST_EXPR_CONSTRAINT,
    AST_EXPR_COERCE,
    AST_EXPR_SEND,
    AST_EXPR_NEW, /* `path` */
    AST_EXPR_SET_VARIABLE,
    AST_EXPR_OVERRIDE,
    AST_EXPR_OBJECT,
    AST_EXPR_LET_MODULE,
    AST_EXPR_LET_EXCEPTION,
    AST_EXPR_LET_OPEN,
    AST_EXPR_LET_OPERATOR,
    AST_EXPR_ASSERT, /* `inner` */
    AST_EXPR_LAZY,   /* `inner` */
    AST_EXPR_NEWTYPE,
    AST_EXPR_PACK,
    AST_EXPR_MODE,    /* local_ e, (e : t @ local), fun x @ local -> e */
    AST_EXPR_STACK,   /* `inner` */
    AST_EXPR_EXCLAVE, /* `inner` */
    AST_EXPR_EXTENSION,
    AST_EXPR_UNREACHABLE, /* the body of `p -> .` */
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    Loc loc;
    AstAttribute *attributes;
    union {
        const AstPath *path;
        AstConstant constant;
        struct {
            AstBindings bindings;
            AstExpr *body;
        } let;
        /* The links of a curried chain share one hash. */
        struct {
            AstParameter *parameter;
            AstExpr *body;
            AstHash hash;
            bool follows_parameter; /* the `y` of `fun x y`, but not of `fun x -> fun y` */
        } fun;
        struct {
            AstCases cases;
            AstHash hash;
        } function;
        struct {
            AstExpr *callee;
            AstArguments arguments;
        } apply;
        struct {
            AstExpr *subject;
            AstCases cases;
        } match;
        AstExprs items;
        struct {
            const AstPath *path;
            AstExpr *argument; /* or NULL */
        } construct;
        struct {
            const Symbol *tag;
            AstExpr *argument; /* or NULL */
        } variant;
        struct {
            AstExprFields fields;
            AstExpr *base; /* or NULL */
        } record;
        struct {
            AstExpr *record;
            const AstPath *label;
            AstExpr *value; /* NULL for a read */
        } field;
        struct {
            AstExpr *condition, *then;
            AstExpr *otherwise; /* or NULL */
        } branch;
        struct {
            AstExpr *first, *rest;
        } sequence;
        struct {
            AstExpr *condition, *body;
        } while_loop;
        struct {
            AstPattern *index;
            AstExpr *from, *to, *body;
            bool is_downward;
        } for_loop;
        struct {
            AstExpr *value;
            AstType *type;
        } constraint;
        struct {
            AstExpr *value;
            AstType *from; /* or NULL */
            AstType *to;
        } coerce;
        struct {
            AstExpr *object;
            AstName method;
        } send;
        struct {
            AstName name;
            AstExpr *value;
        } set_variable;
        AstExprFields override; /* the labels are plain names */
        AstClassStructure *object;
        struct {
            struct AstModuleBinding *binding;
            AstExpr *body;
        } let_module;
        struct {
            AstConstructor *constructor;
            AstExpr *body;
        } let_exception;
        struct {
            AstOpen *open;
            AstExpr *body;
        } let_open;
        struct {
            VEC(AstBindingOperator) bindings; /* the let, then each and */
            AstExpr *body;                    /* hashed as part of the enclosing definition */
        } let_operator;
        AstExpr *inner;
        struct {
            AstExpr *value;
            AstMode mode;
            bool is_result; /* it stands after the parameters of a function */
        } moded;
        struct {
            AstName name;
            AstExpr *body;
        } newtype;
        AstModuleExpr *pack;
        AstExtension *extension;
    };
};

/* Classes */

typedef enum {
    AST_MEMBER_INHERIT,
    AST_MEMBER_VALUE,
    AST_MEMBER_METHOD,
    AST_MEMBER_CONSTRAINT,
    AST_MEMBER_INITIALIZER, /* not in class types */
    AST_MEMBER_ATTRIBUTE,
    AST_MEMBER_EXTENSION,
} AstMemberKind;

/* A field of a class or of a class type. */
typedef struct {
    AstMemberKind kind;
    Loc loc;
    AstAttribute *attributes;
    AstName name; /* of the value or method; the `as` of an inherit, or NULL */
    bool is_override, is_mutable, is_private, is_virtual;
    /* Declared when virtual or in a class type; the annotation of `method m : t = e`, or
     * NULL; the left of a constraint. */
    AstType *type;
    AstType *equal_type;       /* the right of a constraint */
    AstExpr *value;            /* of a concrete value or method, or an initializer */
    AstClassExpr *parent;      /* inherited by a class */
    AstClassType *parent_type; /* inherited by a class type */
    AstAttribute *payload;     /* a floating attribute or an extension */
    AstHash hash;              /* of a concrete method or an initializer */
} AstMember;

typedef VEC(AstMember *) AstMembers;

struct AstClassStructure {
    AstPattern *self; /* _ when none is written */
    AstMembers members;
};

typedef enum {
    AST_CLASS_TYPE_CONSTRUCTOR,
    AST_CLASS_TYPE_SIGNATURE,
    AST_CLASS_TYPE_ARROW,
    AST_CLASS_TYPE_OPEN,
    AST_CLASS_TYPE_EXTENSION,
} AstClassTypeKind;

struct AstClassType {
    AstClassTypeKind kind;
    Loc loc;
    AstAttribute *attributes;
    union {
        struct {
            const AstPath *path;
            AstTypes arguments;
        } constructor;
        struct {
            AstType *self; /* _ when none is written */
            AstMembers members;
        } signature;
        struct {
            AstLabel label;
            AstType *parameter;
            AstClassType *result;
        } arrow;
        struct {
            AstOpen *open;
            AstClassType *body;
        } open;
        AstExtension *extension;
    };
};

typedef enum {
    AST_CLASS_CONSTRUCTOR,
    AST_CLASS_STRUCTURE,
    AST_CLASS_FUN,
    AST_CLASS_APPLY,
    AST_CLASS_LET,
    AST_CLASS_CONSTRAINT,
    AST_CLASS_OPEN,
    AST_CLASS_EXTENSION,
} AstClassExprKind;

struct AstClassExpr {
    AstClassExprKind kind;
    Loc loc;
    AstAttribute *attributes;
    union {
        struct {
            const AstPath *path;
            AstTypes arguments;
        } constructor;
        AstClassStructure *structure;
        struct {
            AstParameter *parameter;
            AstClassExpr *body;
        } fun;
        struct {
            AstClassExpr *callee;
            AstArguments arguments;
        } apply;
        struct {
            AstBindings bindings;
            AstClassExpr *body;
        } let;
        struct {
            AstClassExpr *value;
            AstClassType *type;
        } constraint;
        struct {
            AstOpen *open;
            AstClassExpr *body;
        } open;
        AstExtension *extension;
    };
};

/* A class, a class's description in a signature, or a class type. */
typedef struct {
    Loc loc;
    AstName name;
    bool is_virtual;
    AstTypeParameters parameters;
    AstClassExpr *value; /* of a class in a structure; otherwise NULL */
    AstClassType *type;  /* when there is no value */
    AstAttribute *attributes;
    AstHash hash;
} AstClassDeclaration;

/* Modules */

typedef struct {
    AstName name;        /* NULL for _, for () and in S -> T */
    AstModuleType *type; /* NULL for () */
} AstFunctorParameter;

typedef enum { AST_WITH_TYPE, AST_WITH_MODULE, AST_WITH_MODULE_TYPE } AstWithKind;

typedef struct {
    AstWithKind kind;
    bool is_destructive; /* := */
    const AstPath *path;
    union {
        AstTypeDeclaration *type; /* named by the path's last component */
        const AstPath *module;
        AstModuleType *module_type;
    };
} AstWith;

typedef enum {
    AST_MODULE_TYPE_IDENT, /* `path` */
    AST_MODULE_TYPE_ALIAS, /* `path`, in `module A = B` */
    AST_MODULE_TYPE_SIGNATURE,
    AST_MODULE_TYPE_FUNCTOR,
    AST_MODULE_TYPE_WITH,
    AST_MODULE_TYPE_OF, /* `module` */
    AST_MODULE_TYPE_EXTENSION,
} AstModuleTypeKind;

struct AstModuleType {
    AstModuleTypeKind kind;
    Loc loc;
    AstAttribute *attributes;
    union {
        const AstPath *path;
        AstItems signature;
        struct {
            AstFunctorParameter parameter;
            AstModuleType *result;
        } functor;
        struct {
            AstModuleType *type;
            VEC(AstWith) constraints;
        } with;
        AstModuleExpr *module;
        AstExtension *extension;
    };
};

typedef enum {
    AST_MODULE_IDENT, /* `path` */
    AST_MODULE_STRUCTURE,
    AST_MODULE_FUNCTOR,
    AST_MODULE_APPLY,
    AST_MODULE_CONSTRAINT,
    AST_MODULE_UNPACK,
    AST_MODULE_EXTENSION,
} AstModuleExprKind;

struct AstModuleExpr {
    AstModuleExprKind kind;
    Loc loc;
    AstAttribute *attributes;
    union {
        const AstPath *path;
        AstItems structure;
        struct {
            AstFunctorParameter parameter;
            AstModuleExpr *body;
        } functor;
        struct {
            AstModuleExpr *functor;
            AstModuleExpr *argument; /* an empty structure in F () */
        } apply;
        struct {
            AstModuleExpr *module;
            AstModuleType *type;
        } constraint;
        AstExpr *unpack;
        AstExtension *extension;
    };
};

/* A module, a module's declaration in a signature, or a module type. */
typedef struct AstModuleBinding {
    Loc loc;
    AstName name;         /* NULL for _ */
    AstModuleExpr *value; /* of a module in a structure; otherwise NULL */
    AstModuleType *type;  /* when there is no value; NULL for an abstract module type */
    AstAttribute *attributes;
    AstHash hash;
} AstModuleBinding;

typedef enum {
    AST_ITEM_EVAL,  /* structures only */
    AST_ITEM_LET,   /* structures only */
    AST_ITEM_VALUE, /* `external`; `val` too, in signatures */
    AST_ITEM_TYPE,
    AST_ITEM_TYPE_SUBSTITUTION, /* signatures only; `types` */
    AST_ITEM_TYPE_EXTENSION,
    AST_ITEM_EXCEPTION,
    AST_ITEM_MODULE,
    AST_ITEM_MODULE_SUBSTITUTION, /* signatures only; `module`, whose type is an alias */
    AST_ITEM_RECURSIVE_MODULES,
    AST_ITEM_MODULE_TYPE,              /* `module` */
    AST_ITEM_MODULE_TYPE_SUBSTITUTION, /* signatures only; `module` */
    AST_ITEM_OPEN,
    AST_ITEM_INCLUDE,
    AST_ITEM_CLASS,      /* `classes` */
    AST_ITEM_CLASS_TYPE, /* `classes` */
    AST_ITEM_ATTRIBUTE,
    AST_ITEM_EXTENSION,
} AstItemKind;

struct AstItem {
    AstItemKind kind;
    Loc loc;
    AstAttribute *attributes; /* of an eval, an exception, an include or an extension */
    union {
        AstExpr *eval;
        AstBindings let;
        AstValueDescription *value;
        struct {
            bool is_recursive; /* no `nonrec` */
            AstTypeDeclarations declarations;
        } types;
        AstTypeExtension *type_extension;
        AstConstructor *exception;
        AstModuleBinding *module;
        VEC(AstModuleBinding *) modules;
        AstOpen *open;
        struct {
            AstModuleExpr *module; /* in a structure; otherwise NULL */
            AstModuleType *type;   /* in a signature */
        } include;
        VEC(AstClassDeclaration *) classes;
        AstAttribute *attribute;
        AstExtension *extension;
    };
};

/* What a type or mode annotation applies to, or NULL for any other expression. */
static inline AstExpr *ast_annotated(const AstExpr *expr)
{
    if (expr->kind == AST_EXPR_CONSTRAINT)
        return expr->constraint.value;
    if (expr->kind == AST_EXPR_NEWTYPE)
        return expr->newtype.body;
    if (expr->kind == AST_EXPR_MODE)
        return expr->moded.value;
    return expr->kind == AST_EXPR_STACK ? expr->inner : NULL;
}

/* A whole .ml or .mli. */
typedef struct {
    AstItems items;
    AstHash hash; /* of an interface, or of an implementation's own initialisation code */
} AstUnit;

#endif
