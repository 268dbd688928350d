/* What a set of patterns covers: closing of variant rows, exhaustiveness, unused cases.
 * Cases are read for their `pattern`, their `guard` and whether their body is `.`; a case
 * with no `pattern` is skipped. */
#ifndef INLAY_MATCH_CHECK_H
#define INLAY_MATCH_CHECK_H
#include "compiler/typing/typedtree.h"
#include "compiler/typing/typer.h"

/* Closes each variant row whose other tags no pattern would accept. */
void match_close_variants(Typer *typer, Env *env, TypedPatterns patterns);

/* Returns whether some value escapes every unguarded case, and then gives warning 8. Otherwise
 * it may give warning 4. */
bool match_check_cases(Typer *typer, Env *env, Loc loc, Type *scrutinee, TypedCases cases);

/* Warnings 11 and 12. Fails if a value can reach a case whose body is `.`. */
void match_check_unused(Typer *typer, Env *env, Type *scrutinee, TypedCases cases);

/* Fails if a value of the group could be read before it is complete. */
void letrec_check(Typer *typer, const TypedBindings *bindings);

/* The same for the lets that open the classes of a group. */
struct TypedClasses;
void letrec_check_classes(Typer *typer, const struct TypedClasses *classes);

#endif
