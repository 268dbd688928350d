/* Relations between types. Each returns NULL on success, and otherwise a Mismatch for
 * mismatch_fail. Only the type_is_ and type_can_ forms undo the work of a failure. */
#ifndef INLAY_UNIFY_H
#define INLAY_UNIFY_H
#include "compiler/typing/scheme.h"

typedef enum {
    MISMATCH_CLASH,
    MISMATCH_OCCURS,        /* `first` occurs in `second` */
    MISMATCH_ESCAPE,        /* `path` would leave its scope */
    MISMATCH_AMBIGUOUS,     /* `first` would leave the scope of its equation */
    MISMATCH_UNIVERSAL,     /* `first`, a universal variable, would escape */
    MISMATCH_SELF,          /* a self type would be closed or escape */
    MISMATCH_MODE,          /* one arrow is local where the other is global */
    MISMATCH_TAG_MISSING,   /* a side does not allow the tag `name` */
    MISMATCH_TAG_TYPES,     /* the types of tag `name` differ */
    MISMATCH_TAG_HASH,      /* a side has another tag with the hash of `name` */
    MISMATCH_NO_COMMON_TAG, /* two variants have no tag in common */
    MISMATCH_FIXED_ROW,
    MISMATCH_METHOD_MISSING, /* a side has no method `name` */
    MISMATCH_METHOD_TYPES,
} MismatchKind;

typedef struct {
    Type *actual, *expected;
} TypePair;

typedef struct {
    MismatchKind kind;
    VEC(TypePair) trace; /* innermost first */
    Type *first, *second;
    Path *path;
    const Symbol *name;
    bool in_actual;      /* the side that lacks `name` */
    const char *because; /* the caller may say why the type was expected */
} Mismatch;

/* Reports "<actual_text> T1 <expected_text> T2" and the reason, as in
 * "This expression has type", "but an expression was expected of type". */
_Noreturn void mismatch_fail(Typer *typer, Env *env, Loc loc, const Mismatch *mismatch,
                             const char *actual_text, const char *expected_text);

Mismatch *type_unify(Typer *typer, Env *env, Type *actual, Type *expected);
bool type_can_unify(Typer *typer, Env *env, Type *a, Type *b);
/* Unifies an open variant type with `single`, a fresh row of one tag, in a time that hardly grows
 * with the tags that it has. False, with nothing changed, if the case needs type_unify. */
bool type_absorbs_tag(Typer *typer, Env *env, Type *type, Row single);
/* Unification in a GADT pattern: it adds equations of the given scope to `*env`. */
Mismatch *type_unify_gadt(Typer *typer, Env **env, int32_t scope, Type *actual, Type *expected);

/* A universal variable that the type uses without binding it, or NULL. */
Type *type_free_univar(Typer *typer, Type *type);
bool type_has_free_univar(Typer *typer, Type *type, Type *variable);

/* Lowers the type to `level`, expanding what would leave its scope. */
Mismatch *type_lower(Typer *typer, Env *env, Type *type, int32_t level);

/* Whether `specific` is an instance of `general`. With `bind_weak`, variables that were not
 * generalised are bound as needed. Modes may be more permissive in `general`. */
Mismatch *type_more_general(Typer *typer, Env *env, bool bind_weak, Type *general, Type *specific);
/* The same for lists that share variables. */
Mismatch *types_more_general(Typer *typer, Env *env, bool bind_weak, Types general, Types specific);

/* With `rename`, up to a one-to-one renaming of variables. */
bool types_equal(Typer *typer, Env *env, bool rename, Types a, Types b);
bool type_equal(Typer *typer, Env *env, Type *a, Type *b);
/* Whether they unify without binding a variable of `rigid`. Changes nothing. */
bool type_matches(Typer *typer, Env *env, Type *rigid, Type *other);

/* (e : from :> to) */
Mismatch *type_subtype(Typer *typer, Env *env, Type *from, Type *to);
/* A type that most subtypes of `type` are instances of, for (e :> type). */
Type *type_enlarge(Typer *typer, Env *env, Type *type);

/* The type of an object's method, which is added if the object is open; else NULL. A private
 * method is not made public unless `is_public`. */
Type *type_method(Typer *typer, Env *env, Type *object, const Symbol *name, bool is_public);

#endif
