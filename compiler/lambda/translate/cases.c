#include "compiler/lambda/translate/cases.h"

#include "compiler/typing/pattern_head.h"

bool pattern_does_nothing(Translator *t, TypedPattern *pattern, bool is_partial)
{
    BoundVariables variables = { 0 };
    typed_pattern_variables(t->arena, pattern, &variables);
    return !is_partial && variables.count == 0 && !pattern_reads_state(pattern);
}

/* The rows of one set of cases: those for values, and those for exceptions. */
typedef struct {
    MatchCases values, exceptions;
    VEC(Action *) actions;
    bool reads_state, has_guard;
} Arms;

static void note_caught(Translator *t, const TypedPattern *pattern)
{
    if (pattern->kind == TYPED_PATTERN_VARIABLE || pattern->kind == TYPED_PATTERN_ALIAS)
        map_put(t->arena, &t->caught, MAP_KEY(pattern->binding.ident->path), pattern);
}

static Arms translate_arms(Translator *t, TypedCases cases)
{
    Arms arms = { 0 };
    for (uint32_t i = 0; i < cases.count; i++) {
        const TypedCase *source = &cases.items[i];
        TypedPattern *pattern = source->pattern, *exception = source->exception_pattern;
        Action *action = match_action(t, pattern != NULL ? pattern : exception);
        if (pattern != NULL) {
            vec_push(t->arena, &arms.values, (MatchCase){ pattern, action });
            arms.reads_state = arms.reads_state || pattern_reads_state(pattern);
        }
        if (exception != NULL) {
            vec_push(t->arena, &arms.exceptions, (MatchCase){ exception, action });
            note_caught(t, exception);
        }
        if (source->guard != NULL) {
            translate_note_condition(t, source->guard);
            action->guard = translate_expr(t, source->guard);
        }
        arms.has_guard |= source->guard != NULL;
        action->body = translate_expr(t, source->body);
        vec_push(t->arena, &arms.actions, action);
    }
    return arms;
}

static Lambda *attach_actions(Translator *t, const Arms *arms, Lambda *term)
{
    for (uint32_t i = 0; i < arms->actions.count; i++) {
        const Action *action = arms->actions.items[i];
        if (action->guard == NULL)
            term = lambda_catch(t->unit, action->label, term, action->body);
    }
    return term;
}

static Lambda *match_values(Translator *t, const Arms *arms, Subject subject, bool is_partial,
                            Loc loc)
{
    /* A guard can change the value, and so defeat the proof that some case matches. */
    bool may_fail = is_partial || (arms->has_guard && arms->reads_state);
    return match_compile(t, subject, arms->values,
                         may_fail ? lambda_raise_located(t->unit, "Match_failure", loc) : NULL);
}

static Lambda *catch_exceptions(Translator *t, Lambda *body, MatchCases cases, Loc loc)
{
    LambdaVariable *exception = lambda_temporary(t->unit, "exception", NULL);
    Lambda *again = lambda_raise(t->unit, LAMBDA_RAISE_AGAIN, lambda_use(t->unit, exception), loc);
    return lambda_try(t->unit, body, exception,
                      match_compile(t, (Subject){ .variable = exception }, cases, again));
}

Lambda *translate_cases(Translator *t, Subject subject, TypedCases cases, bool is_partial, Loc loc)
{
    Arms arms = translate_arms(t, cases);
    return attach_actions(t, &arms, match_values(t, &arms, subject, is_partial, loc));
}

Lambda *translate_try(Translator *t, const TypedExpr *expr)
{
    Lambda *body = translate_expr(t, expr->match.subject);
    for (uint32_t i = 0; i < expr->match.cases.count; i++)
        note_caught(t, expr->match.cases.items[i].pattern);
    Arms arms = translate_arms(t, expr->match.cases);
    Lambda *term = catch_exceptions(t, body, arms.values, expr->loc);
    /* The actions stay within the handler, where Simplif can put them in place of their exits. */
    term->try_.handler = attach_actions(t, &arms, term->try_.handler);
    return lambda_shaped(term, translate_shape(t, expr->env, expr->type));
}

Lambda *translate_match(Translator *t, const TypedExpr *expr)
{
    LambdaUnit *unit = t->unit;
    TypedExpr *source = expr->match.subject;
    bool is_tuple = source->kind == TYPED_TUPLE;
    TypedExprs parts = is_tuple ? source->tuple.items : (TypedExprs){ &source, 1, 1 };
    Lambdas values = translate_exprs(t, parts);
    LambdaVariables variables = { 0 };
    for (uint32_t i = 0; i < parts.count; i++)
        translate_note_condition(t, parts.items[i]);
    for (uint32_t i = 0; i < parts.count; i++)
        vec_push(t->arena, &variables,
                 lambda_temporary(unit, "matched",
                                  values.items[i]->kind == LAMBDA_VARIABLE
                                      ? values.items[i]->variable->shape
                                      : translate_shape(t, expr->env, parts.items[i]->type)));
    Subject subject = { .variable = variables.items[0] };
    if (is_tuple)
        subject = (Subject){ NULL, variables, source->tuple.mode, source->loc };

    Arms arms = translate_arms(t, expr->match.cases);
    Lambda *term = match_values(t, &arms, subject, expr->match.is_partial, expr->loc);
    if (arms.exceptions.count > 0) {
        LambdaLabel *computed = lambda_label(unit);
        computed->parameters = variables;
        Lambda *attempt =
            catch_exceptions(t, lambda_exit(unit, computed, values), arms.exceptions, expr->loc);
        term = lambda_catch(unit, computed, attempt, term);
    }
    term = attach_actions(t, &arms, term);
    term->shape = translate_shape(t, expr->env, expr->type);
    /* Unlike those of any other tuple, these components run from left to right. */
    for (uint32_t i = values.count; arms.exceptions.count == 0 && i-- > 0;)
        term = lambda_let(unit, variables.items[i], values.items[i], term);
    return term;
}
