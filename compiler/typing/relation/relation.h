/* What the relations of unify.h share. Their steps return false after recording why in
 * `failure`. */
#ifndef INLAY_RELATION_H
#define INLAY_RELATION_H
#include "compiler/typing/env.h"
#include "compiler/typing/unify.h"

/* Two POLY types being compared. Their variables are paired up as they are met. */
typedef struct Binder {
    struct Binder *outer;
    Types variables[2];
    Types partners[2];
} Binder;

typedef enum {
    EQUATIONS_NONE,      /* ordinary unification */
    EQUATIONS_ALLOWED,   /* in a GADT pattern */
    EQUATIONS_FORBIDDEN, /* in a GADT pattern, beneath a type that is not injective */
} Equations;

typedef struct {
    Typer *typer;
    Env *env;
    Mismatch *failure;
    Binder *binders;
    Map seen; /* pairs assumed to be related, so that cyclic types terminate */
    Equations equations;
    int32_t equation_scope;
    uint32_t reified_count;
} Relation;

Relation relation_begin(Typer *typer, Env *env);
/* NULL if it `held`. */
Mismatch *relation_end(Relation *relation, bool held);

/* Each returns false. */
bool relation_fail(Relation *relation, MismatchKind kind);
bool relation_fail_on(Relation *relation, MismatchKind kind, const Symbol *name, bool in_actual);
bool relation_fail_universal(Relation *relation, Type *escaping);
/* Adds an enclosing pair to the failure. */
bool relation_trace(Relation *relation, Type *actual, Type *expected);
/* Blames the tag or method `name` for a clash between its types. */
bool relation_blame(Relation *relation, MismatchKind kind, const Symbol *name);

/* Records the pair; false if it was there already. */
bool relation_first_visit(Relation *relation, const Type *a, const Type *b);

typedef bool Relate(Relation *relation, Type *a, Type *b);
bool relate_all(Relation *relation, Types a, Types b, Relate *relate);
bool relate_polys(Relation *relation, Type *a, Type *b, Relate *relate);
bool relate_univars(Relation *relation, Type *a, Type *b);
bool relate_packages(Relation *relation, Type *a, Type *b, Relate *relate);
/* -nolabels ignores all labels but optional ones. */
bool relation_labels_agree(const Relation *relation, AstLabel a, AstLabel b);

/* Two rows, tag by tag. Fields are through row_field_repr. */
typedef struct {
    const Symbol *tag;
    RowField *fields[2];
} TagPair;

typedef struct {
    VEC(TagPair) common;
    RowEntries only[2];
} RowPairing;

RowPairing rows_pair(Typer *typer, const Row *a, const Row *b);
/* Drops absent tags. With `erase`, undecided tags that no pattern needs become absent first. */
RowEntries row_entries_possible(Typer *typer, RowEntries entries, bool erase);

typedef struct {
    Method methods[2];
} MethodPair;

typedef struct {
    VEC(MethodPair) common;
    Methods only[2]; /* each with its own object's rest */
} ObjectPairing;

ObjectPairing objects_pair(Typer *typer, Type *a, Type *b);
/* A chain of fields that ends in `rest`. */
Type *methods_chain(Typer *typer, const Methods *methods, int32_t level, Type *rest);

/* ---- Levels and occurrences (occurs.c) ---- */

bool relation_lower(Relation *relation, Type *type, int32_t level);
bool relation_raise_scope(Relation *relation, Type *type, int32_t scope);
/* Binds a variable, after the occurs check and lowering the type to its level. */
bool relation_bind(Relation *relation, Type *variable, Type *type);

/* ---- Unification ---- */

bool unify(Relation *relation, Type *a, Type *b);
bool unify_rows(Relation *relation, const Row *a, const Row *b);
bool unify_fields(Relation *relation, Type *a, Type *b);

/* In a GADT pattern, for expanded types that are not both the same constructor (gadt.c). */
bool gadt_refine(Relation *relation, Type *a, Type *b);
/* The arguments of one constructor, of which only the injective ones yield equations. */
bool gadt_unify_arguments(Relation *relation, Type *a, Type *b);
/* Where `relate` fails, the types may still be equal through what abstraction hides. */
bool gadt_attempt(Relation *relation, Type *a, Type *b, Relate *relate);
/* Makes the variables of both types abstract, where binding one would break a rule that hidden
 * equalities do not have to keep. */
bool gadt_leave_apart(Relation *relation, Type *a, Type *b);
/* Whether the type has a free universal variable that no hidden equality could remove. */
bool gadt_has_firm_univar(Relation *relation, Type *type);

#endif
