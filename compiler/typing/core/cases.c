/* The cases of match, try and function. Their bodies are checked one level up, which is the scope
 * of the types and equations that the patterns introduce, and their patterns one level above
 * that, so that the variables can be generalised. */
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/match_check.h"
#include "compiler/typing/pattern_head.h"

typedef struct {
    Typer *typer;
    uint32_t mark;
    bool found;
} TagSearch;

static void find_undecided_tag(void *context, Type *type)
{
    TagSearch *search = context;
    type = type_repr(type);
    if (search->found || !type_visit(type, search->mark))
        return;
    if (type->kind == TYPE_VARIANT) {
        const Row *row = row_repr(search->typer, type);
        search->found = row->closed && !row_is_fixed(row) && !row_is_static(row);
    }
    type_each_child(type, find_undecided_tag, search);
}

/* Patterns do not see the tags that are merely allowed so far, so that what they conclude does
 * not depend on the order of inference. */
static bool hides_tags(const Matching *matching, Type *scrutinee)
{
    if (matching->syntax.count == 1 &&
        matching->syntax.items[0].pattern->kind == AST_PATTERN_VARIABLE)
        return false;
    TagSearch search = { matching->typer, type_new_mark(matching->typer), false };
    find_undecided_tag(&search, scrutinee);
    return search.found;
}

static Type *without_allowed_tags(Typer *typer, Type *type)
{
    Copier copier = copier_begin(typer);
    copier.structure = copier.forget = copier.opens_rows = true;
    return copier_copy(&copier, type);
}

static void check_pattern_of(Matching *matching, PatternChecker *checker, uint32_t index,
                             const Expected *subject)
{
    Typer *typer = matching->typer;
    const AstCase *syntax = &matching->syntax.items[index];
    TypedCase *typed = &matching->cases.items[index];
    checker->env = matching->env;
    if (matching->allows_exceptions)
        *typed = pattern_check_case(checker, syntax->pattern, subject);
    else
        typed->pattern = pattern_check(checker, syntax->pattern, subject);
    if (typed->pattern != NULL && typed->exception_pattern != NULL && syntax->guard != NULL)
        diag_fail(typer->diag, syntax->pattern->loc,
                  "Mixing value and exception patterns under when-guards is not supported.");
    matching->scopes[index] = (CaseScope){ checker->env, pattern_take_variables(checker) };
    if (checker->env == matching->env)
        return;
    Mismatch *escape = type_lower(typer, checker->env, subject->type, matching->outer.current);
    if (escape != NULL)
        pattern_fail(checker, syntax->pattern->loc, escape);
}

void matching_begin(Matching *matching, const Expected *subject)
{
    Typer *typer = matching->typer;
    uint32_t count = matching->syntax.count;
    matching->cases = (TypedCases){ ARENA_ARRAY(typer->arena, TypedCase, count), count, count };
    matching->scopes = ARENA_ARRAY(typer->arena, CaseScope, count);
    matching->outer = level_enter(typer);
    PatternChecker checker = { .typer = typer, .scope = typer->levels.current };
    Levels bodies = level_enter(typer);

    Expected seen = *subject;
    Type *whole = matching->scrutinee = type_instance(typer, subject->type);
    seen.type = hides_tags(matching, whole) ? without_allowed_tags(typer, whole) : whole;
    for (uint32_t i = 0; i < count; i++)
        check_pattern_of(matching, &checker, i, &seen);
    checker.env = matching->env;
    TypedPatterns patterns = { 0 };
    for (uint32_t i = 0; checker.tags.count > 0 && i < count; i++)
        if (matching->cases.items[i].pattern != NULL)
            vec_push(typer->arena, &patterns, matching->cases.items[i].pattern);
    patterns_close_variants(&checker, patterns);
    pattern_finish(&checker);
    if (seen.type != whole)
        pattern_unify(&checker, matching->syntax.items[0].pattern->loc, seen.type, whole);

    level_leave(typer, bodies);
    for (uint32_t i = 0; i < count; i++)
        pattern_variables_generalize(typer, matching->scopes[i].variables);
}

Env *matching_bind(Matching *matching, uint32_t index)
{
    const CaseScope *scope = &matching->scopes[index];
    Env *env = pattern_variables_bind(matching->typer, scope->env, scope->variables);
    for (uint32_t i = 0; i < scope->variables.count; i++) {
        const PatternVariable *variable = &scope->variables.items[i];
        if (variable->value != NULL)
            watch_variable(matching->typer, variable->value, variable->ident->name,
                           variable->kind == BINDS_ALIAS ? WARNING_UNUSED_VARIABLE
                                                         : WARNING_UNUSED_STRICT,
                           NULL);
    }
    return env;
}

void matching_bodies(Matching *matching, const Expected *expected)
{
    Typer *typer = matching->typer;
    for (uint32_t i = 0; i < matching->cases.count; i++) {
        const AstCase *syntax = &matching->syntax.items[i];
        TypedCase *typed = &matching->cases.items[i];
        Env *env = matching_bind(matching, i);
        if (syntax->guard != NULL) {
            typed->guard =
                check_simple(typer, env, syntax->guard, PREDEF_BOOL, "it is in a when-guard");
            warn_if_guard_is_ambiguous(matching, i);
        }
        Expected result = *expected;
        result.type = type_for_expecting(typer, env, expected->type);
        typed->body = expr_check(typer, env, syntax->body, &result);
    }
    level_leave(typer, matching->outer);
}

bool matching_is_partial(Matching *matching, Loc loc)
{
    Typer *typer = matching->typer;
    const TypedCase *first = &matching->cases.items[0];
    if (matching->cases.count == 1 && head_strip(first->pattern) == NULL && first->guard == NULL &&
        (first->body == NULL || first->body->kind != TYPED_UNREACHABLE))
        return false;
    bool is_partial =
        match_check_cases(typer, matching->env, loc, matching->scrutinee, matching->cases);
    match_check_unused(typer, matching->env, matching->scrutinee, matching->cases);
    return is_partial;
}

Expected expect_subject(Typer *typer, const AstExpr *syntax, Type *type)
{
    Expected subject = { .type = type, .mode = value_mode_new(typer) };
    while (syntax_first_result(syntax) != NULL)
        syntax = syntax_first_result(syntax);
    for (uint32_t i = 0; syntax->kind == AST_EXPR_TUPLE && i < syntax->items.count; i++)
        vec_push(typer->arena, &subject.components, value_mode_new(typer));
    return subject;
}

TypedExpr *matching_subject(Typer *typer, Env *env, const AstExpr *syntax, Expected *subject)
{
    Levels outer = level_enter(typer);
    *subject = expect_subject(typer, syntax, type_var(typer));
    TypedExpr *value = expr_check(typer, env, syntax, subject);
    level_leave(typer, outer);
    generalize_result(typer, env, value, subject->type);
    return value;
}

static void check_handlers_used(const Matching *matching, Loc loc)
{
    Typer *typer = matching->typer;
    TypedCases handlers = { 0 };
    bool matches_values = false;
    for (uint32_t i = 0; i < matching->cases.count; i++) {
        TypedCase handler = matching->cases.items[i];
        matches_values |= handler.pattern != NULL;
        handler.pattern = handler.exception_pattern;
        if (handler.pattern != NULL)
            vec_push(typer->arena, &handlers, handler);
    }
    if (!matches_values)
        diag_fail(typer->diag, loc,
                  "None of the patterns in this 'match' expression match values.");
    if (handlers.count > 0)
        match_check_unused(typer, matching->env, predef_type(typer, PREDEF_EXN), handlers);
}

TypedExpr *check_match(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_MATCH, NULL);
    Expected subject;
    expr->match.subject = matching_subject(typer, env, syntax->match.subject, &subject);
    Matching matching = { typer, env, syntax->match.cases, .allows_exceptions = true };
    matching_begin(&matching, &subject);
    matching_bodies(&matching, expected);
    check_handlers_used(&matching, syntax->loc);
    expr->match.cases = matching.cases;
    expr->match.is_partial = matching_is_partial(&matching, syntax->loc);
    expr->type = type_instance(typer, expected->type);
    return expr;
}

TypedExpr *check_try(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_TRY, NULL);
    Expected guarded = *expected;
    guarded.position = POSITION_INNER;
    expr->match.subject = expr_check(typer, env, syntax->match.subject, &guarded);
    Matching matching = { typer, env, .syntax = syntax->match.cases };
    Expected raised = { .type = predef_type(typer, PREDEF_EXN),
                        .mode = value_mode_of(typer->global) };
    matching_begin(&matching, &raised);
    matching_bodies(&matching, expected);
    match_check_unused(typer, env, matching.scrutinee, matching.cases);
    expr->match.cases = matching.cases;
    expr->match.is_partial = true;
    expr->type = expr->match.subject->type;
    return expr;
}
