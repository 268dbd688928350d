/* Type schemes: generalisation, instantiation and the expansion of abbreviations. */
#ifndef INLAY_SCHEME_H
#define INLAY_SCHEME_H
#include "compiler/typing/type.h"

/* ---- Generalisation; call it after level_leave ---- */

void type_generalize(Typer *typer, Type *type);
/* Generalises everything but the variables, which stay shared between instances. */
void type_generalize_structure(Typer *typer, Type *type);
/* The relaxed value restriction: keeps variables that are not covariant from being generalised. */
void type_lower_contravariant(Typer *typer, Env *env, Type *type);
/* Whether the type has no variable that escaped generalisation. */
bool type_is_closed_scheme(Typer *typer, Env *env, Type *type);

/* ---- Instantiation, at the current level ---- */

Type *type_instance(Typer *typer, Type *scheme);
Types types_instance(Typer *typer, Types schemes);

/* Copies that share their variables: begin, then copy each. No other copy may run between. */
typedef struct {
    Typer *typer;
    uint32_t mark;
    int32_t level;
    bool keep_names; /* of variables */
    bool structure;  /* copy what is not generic too, apart from variables */
    bool forget;     /* with `structure`: take new variables */
    bool opens_rows; /* leave out the tags that are merely allowed */
    Map shared;      /* the copies of private methods' presences, and of rows by their variable */
} Copier;

Copier copier_begin(Typer *typer);
Type *copier_copy(Copier *copier, Type *scheme);
Types copier_copy_all(Copier *copier, Types schemes);
/* Makes later copies put `replacement` for the node `original`. */
void copier_replace(Copier *copier, Type *original, Type *replacement);

/* The body of a POLY with fresh variables for its own, which go to `variables` if not NULL.
 * With `rigid`, row variables give fixed rows. */
Type *type_instance_poly(Typer *typer, Type *poly, bool rigid, Types *variables);

typedef struct {
    Type *record, *type;
    Types variables; /* of a polymorphic field */
} LabelInstance;

LabelInstance label_instance(Typer *typer, const LabelDesc *label, bool rigid);

/* `body` with `arguments` for `parameters`, at the current level. NULL if the arguments break a
 * constraint on the parameters. */
Type *type_apply(Typer *typer, Env *env, Types parameters, Type *body, Types arguments);

/* ---- Expansion. Results are type_repr'd ---- */

/* One step, or NULL if the type is no abbreviation. With `reveal`, private ones count too. */
Type *type_expand_once(Typer *typer, Env *env, Type *type, bool reveal);
/* Follows a chain of expansions. Recursive modules and constraints can hide a cycle from the
 * checks on declarations; its types are then abstract. Start from all zeros. */
typedef struct {
    Type *landmark;
    uint32_t steps;
} ExpansionChain;

Type *type_expand_next(Typer *typer, Env *env, ExpansionChain *chain, Type *type, bool reveal);
Type *type_expand_head(Typer *typer, Env *env, Type *type);
/* For questions of representation: sees through private abbreviations too. */
Type *type_reveal_head(Typer *typer, Env *env, Type *type);
/* Expands until a record, variant or extensible type. Returns that CONSTR and its declaration,
 * or the last expansion with `*decl` NULL. */
Type *type_concrete(Typer *typer, Env *env, Type *type, TypeDecl **decl);
/* variant_has_tag of the expansion, without the cost of copying all the other tags. */
bool type_has_tag(Typer *typer, Env *env, Type *type, const Symbol *tag, bool has_argument,
                  Type **argument);

/* Whether a cycle may pass through this node under -rectypes: all but an abstract type or an
 * abbreviation, which may turn out to be its own argument. */
bool type_guards_recursion(Typer *typer, Env *env, const Type *type);

/* Whether every value of the type is an immediate. */
bool type_is_immediate(Typer *typer, Env *env, Type *type);

#endif
