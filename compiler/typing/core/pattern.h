/* Checking patterns, and the cases that they head. The patterns of one match or let share a
 * checker, because what they say about polymorphic variants is only settled once all are seen. */
#ifndef INLAY_PATTERN_H
#define INLAY_PATTERN_H
#include "compiler/typing/core/core.h"
#include "compiler/typing/typexpr.h"

typedef enum { BINDS_VARIABLE, BINDS_ALIAS, BINDS_MODULE } PatternBinding;

typedef struct {
    PatternBinding kind;
    Ident *ident;
    Type *type;
    ValueMode mode;
    Loc loc;
    ValueDesc *value; /* once it is in an environment; NULL for a module */
} PatternVariable;
typedef VEC(PatternVariable) PatternVariables;

typedef struct {
    Typer *typer;
    Env *env;      /* gains the existential types and equations of the patterns */
    int32_t scope; /* of those, and of unpacked modules */
    /* NULL, or the kind of place, which allows neither: "recursive bindings". */
    const char *context;
    PatternVariables variables;
    uint32_t generation; /* of `variables`; 0 before the first */
    TypedPatterns tags;
    TypePair last_variant; /* an expected type and its expansion, which every case would repeat */
    VEC(DelayedType) annotations;
} PatternChecker;

/* ---- Patterns (pattern.c) ---- */

/* `subject` gives the type, which is not generic, and the mode of what is matched. */
TypedPattern *pattern_check(PatternChecker *checker, const AstPattern *syntax,
                            const Expected *subject);
/* The same for a case of a match, where it may have `exception` alternatives. */
TypedCase pattern_check_case(PatternChecker *checker, const AstPattern *syntax,
                             const Expected *subject);
/* Once every pattern is checked and has had patterns_close_variants. */
void pattern_finish(PatternChecker *checker);

TypedPattern *pattern_node(PatternChecker *checker, TypedPatternKind kind, Loc loc, Type *type);
TypedPattern *pattern_either(PatternChecker *checker, Loc loc, TypedPattern *left,
                             TypedPattern *right);
void pattern_unify(PatternChecker *checker, Loc loc, Type *actual, Type *expected);
_Noreturn void pattern_fail(PatternChecker *checker, Loc loc, const Mismatch *mismatch);
/* Translates an annotation and unifies it with `expected`. */
Type *pattern_annotate(PatternChecker *checker, const AstType *syntax, Loc loc,
                       const Expected *expected);
Type *constant_type(Typer *typer, AstConstant constant);

/* ---- Constructors, records and tags (pattern_data.c) ---- */

typedef TypedPattern *PatternRule(PatternChecker *checker, const AstPattern *syntax,
                                  const Expected *subject);

PatternRule pattern_construct, pattern_list, pattern_record, pattern_variant, pattern_type_tags;

/* An instance of the constructor's result and arguments, with a new abstract type of `scope` for
 * each existential. */
Type *constructor_unpack(Typer *typer, Env **env, const ConstructorDesc *constructor, int32_t scope,
                         Types *arguments);
/* Decides which variant types these alternatives close, and which tags they require. */
void patterns_close_variants(PatternChecker *checker, TypedPatterns patterns);
/* The type of `x` in `pattern as x`, which may be more general than the pattern's own
 * (pattern_alias.c). */
Type *pattern_alias_type(PatternChecker *checker, const TypedPattern *pattern);

/* ---- Variables (pattern_variables.c) ---- */

/* Adds to `checker->variables`. Alternatives that bind one name get one Ident. */
Ident *pattern_add_variable(PatternChecker *checker, PatternBinding kind, AstName name, Type *type,
                            ValueMode mode);
/* Removes the variables from `first` on, and returns them. */
PatternVariables pattern_set_aside(PatternChecker *checker, uint32_t first);
/* Checks that the variables from `first` on are those of `left`, the other alternative's. */
void pattern_merge_variables(PatternChecker *checker, uint32_t first, PatternVariables left,
                             Loc loc);
/* Returns the variables, and lets the next pattern bind the same names afresh. */
PatternVariables pattern_take_variables(PatternChecker *checker);
void pattern_variables_generalize(Typer *typer, PatternVariables variables);
/* An unpacked module raises the current level to its scope. Binding it does so too. */
void pattern_variable_enter_scope(Typer *typer, const PatternVariable *variable);
Env *pattern_variables_bind(Typer *typer, Env *env, PatternVariables variables);

/* ---- Cases (cases.c) ---- */

typedef struct {
    Env *env;
    PatternVariables variables;
} CaseScope;

typedef struct {
    Typer *typer;
    Env *env;
    AstCases syntax;
    bool allows_exceptions;

    Levels outer;
    Type *scrutinee;
    TypedCases cases;
    CaseScope *scopes;
} Matching;

/* Checks the subject of a match, and says how to match it. */
TypedExpr *matching_subject(Typer *typer, Env *env, const AstExpr *syntax, Expected *subject);
/* Checks the patterns, and enters the level of the bodies. */
void matching_begin(Matching *matching, const Expected *subject);
/* The environment of a case's guard and body. */
Env *matching_bind(Matching *matching, uint32_t index);
/* Checks the guards and bodies, and leaves their level. */
void matching_bodies(Matching *matching, const Expected *expected);
/* Reports unused and missing cases. Returns whether some are missing. */
bool matching_is_partial(Matching *matching, Loc loc);

/* Call between a case's guard and its body (ambiguous_guard.c). */
void warn_if_guard_is_ambiguous(const Matching *matching, uint32_t index);

#endif
