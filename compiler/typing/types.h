/* Type expressions and the declarations of the core language. Types are graphs, cyclic
 * through objects and variants, that unification changes in place: look at one only through
 * type_repr. A node at GENERIC_LEVEL belongs to a scheme and is copied by instantiation.
 * Everything lives in the typer's arena. */
#ifndef INLAY_TYPES_H
#define INLAY_TYPES_H
#include "compiler/support/vec.h"
#include "compiler/syntax/ast.h"
#include "compiler/typing/mode.h"
#include "compiler/typing/path.h"

typedef struct Env Env;
typedef struct Type Type;
typedef struct TypeDecl TypeDecl;
typedef VEC(Type *) Types;

/* ---- Polymorphic variants ---- */

typedef enum {
    ROW_FIELD_PRESENT, /* the tag may occur */
    ROW_FIELD_EITHER,  /* the tag is allowed, and may yet become present or absent */
    ROW_FIELD_ABSENT,
    ROW_FIELD_LINK,
} RowFieldKind;

typedef struct RowField RowField;
struct RowField {
    RowFieldKind kind;
    bool constant;   /* EITHER: used without an argument */
    bool matched;    /* EITHER: comes from a pattern that is still being typed */
    Type *argument;  /* PRESENT: NULL for a constant tag */
    Types conjuncts; /* EITHER: the types that the argument must all have */
    RowField *link;
    /* EITHER: NULL, or the copies of this field, itself included, in rows that share their variable
     * but whose conjuncts were substituted. What is decided about one is decided about all. */
    struct RowTwins *twins;
};

typedef struct {
    const Symbol *tag;
    RowField *field; /* look at it through row_field_repr */
} RowEntry;
typedef VEC(RowEntry) RowEntries;

/* The abbreviation that prints in place of a row or an object. Its first argument is the row
 * variable for an object or a #t pattern. */
typedef struct {
    Path *path; /* NULL when there is none */
    Types arguments;
} TypeName;

/* Rows are immutable. One grows when its variable is linked to a further variant type. */
typedef struct {
    RowEntries entries; /* in symbol_compare order */
    Type *more;         /* a variable, a universal variable, NIL, or a private row's CONSTR */
    bool closed;
    bool fixed; /* private or rigid, even if `more` does not show it */
    TypeName name;
} Row;

/* ---- Objects ---- */

/* A private method is UNDECIDED until something makes it public or hides it. */
typedef enum { PRESENCE_UNDECIDED, PRESENCE_PRESENT, PRESENCE_ABSENT, PRESENCE_LINK } PresenceKind;

typedef struct Presence {
    PresenceKind kind;
    struct Presence *link;
} Presence;

/* ---- Type expressions ---- */

typedef enum {
    TYPE_VAR,
    TYPE_ARROW,
    TYPE_TUPLE,
    TYPE_CONSTR,
    TYPE_OBJECT,
    TYPE_FIELD,
    TYPE_NIL,
    TYPE_VARIANT,
    TYPE_UNIVAR,
    TYPE_POLY,
    TYPE_PACKAGE,
    TYPE_LINK,
} TypeKind;

struct Type {
    TypeKind kind;
    int32_t level;
    int32_t scope; /* a GADT equation or local type ties it to levels from here up */
    uint32_t id;   /* in order of creation */
    uint32_t mark; /* see type_visit */
    uint32_t copy_mark;
    uint32_t height; /* bounds the chains of links that end here */
    Type *copy;
    union {
        const Symbol *name; /* VAR and UNIVAR; NULL when anonymous */
        struct {
            AstLabel label;
            bool guessed; /* inferred from an application, so its labels do not commute */
            Type *parameter, *result; /* an optional parameter has type `t option` */
            Mode *parameter_mode, *return_mode;
        } arrow;
        Types tuple;
        struct {
            Path *path;
            Types arguments;
        } constr;
        struct {
            Type *fields; /* a chain of FIELD that ends in NIL or a row variable */
            TypeName name;
        } object;
        struct {
            const Symbol *name;
            Presence *presence;
            Type *type; /* a POLY, or a variable */
            Type *rest;
        } field;
        const Row *row; /* look at it through row_repr */
        struct {
            Type *body;
            Types variables; /* UNIVAR nodes; may be empty */
        } poly;
        struct {
            Path *path;
            const Symbol **names; /* one for each type, sorted; M.t is spelled "M.t" */
            Types types;
        } package;
        Type *link;
    };
};

static inline Presence *presence_repr(Presence *presence)
{
    while (presence->kind == PRESENCE_LINK)
        presence = presence->link;
    return presence;
}

static inline RowField *row_field_repr(RowField *field)
{
    while (field->kind == ROW_FIELD_LINK)
        field = field->link;
    return field;
}

/* The node that stands for a type: never a LINK, nor an absent FIELD. */
static inline Type *type_repr(Type *type)
{
    for (;;) {
        if (type->kind == TYPE_LINK)
            type = type->link;
        else if (type->kind == TYPE_FIELD &&
                 presence_repr(type->field.presence)->kind == PRESENCE_ABSENT)
            type = type->field.rest;
        else
            return type;
    }
}

/* ---- Values ---- */

typedef enum {
    NATIVE_VALUE,
    NATIVE_FLOAT,
    NATIVE_INT32,
    NATIVE_INT64,
    NATIVE_NATIVEINT,
    NATIVE_UNTAGGED,
} NativeRepr;

typedef struct {
    NativeRepr repr;
    bool local_opt; /* [@local_opt] */
} ExternalPosition;

typedef struct {
    const Symbol *name;        /* "%addint", "caml_hash" */
    const Symbol *native_name; /* NULL when there is one name */
    uint32_t arity;
    bool no_alloc;
    ExternalPosition *positions; /* `arity` parameters, then the result */
} External;

typedef enum {
    VALUE_REGULAR,
    VALUE_EXTERNAL,
    VALUE_INSTANCE_VARIABLE,
    VALUE_SELF,
    VALUE_ANCESTOR,
} ValueKind;

typedef struct {
    ValueKind kind;
    Type *type;
    Loc loc;
    const External *external;
    struct ClassValue *class_value; /* for the three kinds that classes bind */
    struct Locality *locality;      /* NULL for a value that is global */
    bool used;
} ValueDesc;

/* ---- Records and variants ---- */

/* What the unit does with a constructor or a field. Matching counts as reading. */
typedef uint8_t MemberUse;
enum { USE_BUILT = 1, USE_READ = 2, USE_MUTATED = 4, USE_ANY = 7 };

/* `use` is NULL when no warning needs it. */
static inline void member_note_use(MemberUse *use, MemberUse how)
{
    if (use != NULL)
        *use |= how;
}

typedef enum {
    RECORD_BOXED,
    RECORD_FLOAT,
    RECORD_UNBOXED,   /* [@@unboxed], inline in an unboxed constructor too */
    RECORD_INLINED,   /* the block of a constructor, with its tag */
    RECORD_EXTENSION, /* the block of an extension constructor, which takes field 0 */
} RecordRepr;

typedef struct {
    const Symbol *name;
    Loc loc;
    Type *record;    /* its own type applied to the declaration's parameters; generic */
    Type *type;      /* a POLY only when the field is polymorphic */
    TypeDecl *owner; /* `owner->labels` are all the fields */
    uint32_t position;
    bool is_mutable, is_global;
    MemberUse *use;
} LabelDesc;
typedef VEC(LabelDesc *) LabelDescs;

typedef enum {
    CONSTRUCTOR_CONSTANT,
    CONSTRUCTOR_BLOCK,
    CONSTRUCTOR_UNBOXED,
    CONSTRUCTOR_EXTENSION,
} ConstructorRepr;

typedef struct {
    const Symbol *name;
    Loc loc;
    Type *result;    /* generic, sharing variables with the arguments */
    Types arguments; /* an inline record is one argument, a CONSTR for `inline_record` */
    const bool *global_arguments; /* one for each argument, or NULL when none is global_ */
    Types existentials;           /* variables of the arguments that the result lacks */
    TypeDecl *inline_record;
    TypeDecl *owner; /* `owner->constructors` are all of them; NULL for an extension */
    ConstructorRepr repr;
    uint32_t tag;              /* CONSTANT and BLOCK are numbered apart */
    Path *extension;           /* where an extension constructor's identity is found at run time */
    bool has_fragile_argument; /* [@warn_on_literal_pattern] */
    bool is_gadt;              /* declared with a result type */
    bool is_private;
    bool is_rebound; /* `E = F`; known only in its own unit */
    MemberUse *use;
} ConstructorDesc;
typedef VEC(ConstructorDesc *) ConstructorDescs;

/* How a parameter occurs in a type. MAY bits are upper bounds, the others lower bounds. */
typedef enum {
    VARIANCE_MAY_POSITIVE = 1,
    VARIANCE_MAY_NEGATIVE = 2,
    VARIANCE_MAY_WEAK = 4, /* under a contravariant position: not generalised for a non-value */
    VARIANCE_INJECTIVE = 8,
    VARIANCE_POSITIVE = 16,
    VARIANCE_NEGATIVE = 32,
    VARIANCE_INVARIANT = 64,
    VARIANCE_UNKNOWN = 7,
    VARIANCE_COVARIANT = 25,
    VARIANCE_FULL = 127,
} Variance;

typedef enum { DECL_ABSTRACT, DECL_RECORD, DECL_VARIANT, DECL_OPEN } TypeDeclKind;
typedef enum { IMMEDIATE_UNKNOWN, IMMEDIATE_ALWAYS, IMMEDIATE_ON_64_BITS } Immediacy;

/* The environment hands out one TypeDecl for a path, with its labels and constructors already
 * expressed in terms of that path. */
struct TypeDecl {
    TypeDeclKind kind;
    Loc loc;
    Types parameters;  /* generic; not variables where there is a constraint */
    uint8_t *variance; /* Variance bits, one set for each parameter */
    Type *manifest;    /* or NULL */
    bool is_private;
    bool is_unboxed;
    Immediacy immediacy;

    LabelDescs labels;
    RecordRepr record_repr;
    ConstructorDesc *inlined_in; /* RECORD_INLINED and RECORD_EXTENSION */

    ConstructorDescs constructors;
    uint32_t constant_count, block_count;

    bool is_newtype;              /* locally abstract or existential: it can receive equations */
    int32_t expansion_scope;      /* of a GADT equation; otherwise LOWEST_LEVEL */
    uint32_t open_constraints;    /* how many expansions are checking its constraints */
    struct Expansion *expansions; /* the expander's cache; NULL in a new copy */
};

#endif
