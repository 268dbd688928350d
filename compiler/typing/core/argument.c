/* Functions passed as arguments, which may be adapted to the type expected of them. */
#include "compiler/typing/core/core.h"

Arity function_arity(Typer *typer, Env *env, Type *type)
{
    Arity arity = { 0 };
    uint32_t mark = type_new_mark(typer);
    for (type = type_expand_head(typer, env, type);
         type->kind == TYPE_ARROW && type_visit(type, mark);
         type = type_expand_head(typer, env, type->arrow.result)) {
        AstLabelKind kind = type->arrow.label.kind;
        arity.plain += kind == AST_LABEL_NONE;
        arity.labelled += kind == AST_LABEL_NAMED;
        arity.optional += kind == AST_LABEL_OPTIONAL;
    }
    arity.may_grow = type->kind == TYPE_VAR;
    return arity;
}

static bool has_no_labels(Typer *typer, Env *env, Type *type)
{
    Arity arity = function_arity(typer, env, type);
    return !arity.may_grow && arity.labelled + arity.optional == 0;
}

bool expr_is_inferred(const AstExpr *syntax)
{
    AstExprKind kind = syntax->kind;
    if (kind == AST_EXPR_SEQUENCE)
        return expr_is_inferred(syntax->sequence.rest);
    if (kind == AST_EXPR_LET_OPEN)
        return expr_is_inferred(syntax->let_open.body);
    if (kind == AST_EXPR_IF)
        return syntax->branch.otherwise != NULL && expr_is_inferred(syntax->branch.then) &&
               expr_is_inferred(syntax->branch.otherwise);
    return kind == AST_EXPR_IDENT || kind == AST_EXPR_APPLY || kind == AST_EXPR_FIELD ||
           kind == AST_EXPR_CONSTRAINT || kind == AST_EXPR_COERCE || kind == AST_EXPR_SEND ||
           kind == AST_EXPR_NEW;
}

/* A function can be used at modes that ask less of it than its own. */
static Type *loosen_modes(Typer *typer, Env *env, Type *actual, Type *expected, uint32_t mark)
{
    Type *own = type_expand_head(typer, env, actual),
         *wanted = type_expand_head(typer, env, expected);
    if (own->kind != TYPE_ARROW || wanted->kind != TYPE_ARROW || !type_visit(wanted, mark))
        return actual;
    Mode *parameter = wanted->arrow.parameter_mode, *result = wanted->arrow.return_mode;
    bool keeps_abbreviation = own != type_repr(actual) && !mode_is_local(result) &&
                              !mode_is_local(parameter) &&
                              !mode_is_local(own->arrow.parameter_mode);
    if (keeps_abbreviation ||
        (!type_is_immediate(typer, env, own->arrow.parameter) &&
         !mode_constrain(typer, parameter, own->arrow.parameter_mode)) ||
        !mode_constrain(typer, own->arrow.return_mode, result))
        return actual;
    Type *loose =
        type_arrow(typer, own->arrow.label, own->arrow.parameter, parameter,
                   loosen_modes(typer, env, own->arrow.result, wanted->arrow.result, mark), result);
    loose->arrow.guessed = own->arrow.guessed;
    return loose;
}

/* Builds `let f = function in fun x -> f ?a:None x`. */
static TypedExpr *drop_optionals(Typer *typer, TypedExpr *function, TypedArguments arguments,
                                 Type *arrow, Mode *closure_mode)
{
    Env *env = function->env;
    Loc loc = function->loc;
    TypedPattern *function_pattern, *parameter_pattern;
    TypedExpr *call = typed_expr_new(typer, TYPED_APPLY, loc, arrow->arrow.result, env);
    call->apply.callee = build_variable(typer, &env, loc, function->type, &function_pattern);
    TypedArgument last = {
        .value = build_variable(typer, &env, loc, arrow->arrow.parameter, &parameter_pattern),
        .parameter_mode = arrow->arrow.parameter_mode,
        .return_mode = arrow->arrow.return_mode,
    };
    vec_push(typer->arena, &arguments, last);
    call->apply.arguments = arguments;
    call->apply.position = CALL_TAIL;
    locality_prefer_heap(typer, last.return_mode);

    TypedExpr *wrapper = typed_expr_new(typer, TYPED_FUNCTION, loc, arrow, env);
    wrapper->function = TYPER_NEW(typer, TypedFunction);
    *wrapper->function = (TypedFunction){ .closure_mode = closure_mode,
                                          .parameter_mode = last.parameter_mode,
                                          .return_mode = last.return_mode };
    vec_push(typer->arena, &wrapper->function->cases,
             (TypedCase){ .pattern = parameter_pattern, .body = call });
    return build_let(typer, function_pattern, function, wrapper);
}

TypedExpr *check_argument(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    if (!expr_is_inferred(syntax))
        return expr_check(typer, env, syntax, expected);
    Type *wanted = type_expand_head(typer, env, expected->type);
    if (wanted->kind != TYPE_ARROW)
        return expr_check(typer, env, syntax, expected);

    Expected place = *expected;
    place.type = type_var(typer);
    place.mode = value_mode_below(typer, expected->mode);
    TypedExpr *function = expr_check(typer, env, syntax, &place);
    TypedArguments defaults = { 0 };
    Type *rest = function->type, *head = type_expand_head(typer, env, rest);
    while (wanted->arrow.label.kind == AST_LABEL_NONE && head->kind == TYPE_ARROW &&
           head->arrow.label.kind == AST_LABEL_OPTIONAL) {
        TypedArgument none = { head->arrow.label,
                               typed_expr_none(typer, env, syntax->loc, head->arrow.parameter),
                               head->arrow.parameter_mode, head->arrow.return_mode, NULL };
        vec_push(typer->arena, &defaults, none);
        head = type_expand_head(typer, env, rest = head->arrow.result);
    }
    bool takes_plain = head->kind == TYPE_ARROW &&
                       (!head->arrow.label.name || typer->compiler->options->no_labels);
    bool drops = defaults.count > 0 && (takes_plain || head->kind == TYPE_VAR) &&
                 ((takes_plain && has_no_labels(typer, env, head->arrow.result)) ||
                  has_no_labels(typer, env, wanted->arrow.result));

    TypedExpr seen = *function;
    seen.type =
        loosen_modes(typer, env, drops ? rest : function->type, wanted, type_new_mark(typer));
    expr_expect(typer, &seen, expected);
    if (function->kind == TYPED_IDENT && function->ident.value->kind == VALUE_EXTERNAL)
        external_follow_result(typer, function, wanted);
    if (!drops)
        return function;
    diag_warn(typer->diag, WARNING_DROPPED_OPTIONALS, syntax->loc,
              "implicit elimination of optional argument ?%s", defaults.items[0].label.name->text);
    Mode *closure_mode = locality_allocate(typer, &(Expected){ .mode = expected->mode });
    locality_flow(typer, function, place.mode, value_mode_of(closure_mode));
    return drop_optionals(typer, function, defaults, type_expand_head(typer, env, rest),
                          closure_mode);
}
