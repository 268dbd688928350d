/* `let* p = a and* q = b in e` is `( let* ) (( and* ) a b) (fun (p, q) -> e)`, except that `a` is
 * evaluated before `b`. */
#include "compiler/typing/core/core.h"

static AstExpr *apply_operator(Typer *typer, AstName name, AstExpr *left, AstExpr *right, Loc loc)
{
    AstExpr *call = syntax_new(typer, AST_EXPR_APPLY, loc);
    call->apply.callee = syntax_new(typer, AST_EXPR_IDENT, name.loc);
    call->apply.callee->path = syntax_name(typer, NULL, name.symbol, name.loc);
    vec_push(typer->arena, &call->apply.arguments, (AstArgument){ .value = left });
    vec_push(typer->arena, &call->apply.arguments, (AstArgument){ .value = right });
    return call;
}

static AstPattern *pair_patterns(Typer *typer, AstPattern *left, AstPattern *right)
{
    AstPattern *pair = TYPER_NEW(typer, AstPattern);
    pair->kind = AST_PATTERN_TUPLE;
    pair->loc = loc_span(left->loc, right->loc);
    vec_push(typer->arena, &pair->items, left);
    vec_push(typer->arena, &pair->items, right);
    return pair;
}

static TypedArgument *left_operand(TypedExpr *call)
{
    bool is_binary = call->kind == TYPED_APPLY && call->apply.arguments.count == 2 &&
                     call->apply.arguments.items[0].value != NULL;
    return is_binary ? &call->apply.arguments.items[0] : NULL;
}

static TypedExpr *evaluate_left_first(Typer *typer, TypedExpr *call, uint32_t depth)
{
    TypedArgument *left = depth > 0 ? left_operand(call) : NULL;
    if (left == NULL)
        return call;
    TypedExpr *value = evaluate_left_first(typer, left->value, depth - 1);
    TypedPattern *pattern;
    Env *env = call->env;
    left->value = build_variable(typer, &env, value->loc, value->type, &pattern);
    return build_let(typer, pattern, value, call);
}

TypedExpr *check_let_operator(Typer *typer, Env *env, const AstExpr *syntax,
                              const Expected *expected)
{
    const AstBindingOperator *bindings = syntax->let_operator.bindings.items;
    uint32_t count = syntax->let_operator.bindings.count;
    AstExpr *value = bindings[0].value;
    AstParameter *parameter = TYPER_NEW(typer, AstParameter);
    parameter->pattern = bindings[0].pattern;
    for (uint32_t i = 1; i < count; i++) {
        value = apply_operator(typer, bindings[i].name, value, bindings[i].value, bindings[i].loc);
        parameter->pattern = pair_patterns(typer, parameter->pattern, bindings[i].pattern);
    }
    AstExpr *rest = syntax_new(typer, AST_EXPR_FUN, syntax->loc);
    rest->fun.parameter = parameter;
    rest->fun.body = syntax->let_operator.body;
    AstExpr *whole = apply_operator(typer, bindings[0].name, value, rest, syntax->loc);
    whole->attributes = syntax->attributes;
    TypedExpr *call = check_apply(typer, env, whole, expected);
    TypedArgument *bound = left_operand(call);
    if (bound != NULL)
        bound->value = evaluate_left_first(typer, bound->value, count - 1);
    return call;
}
