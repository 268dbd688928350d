/* Applications: of functions, externals and methods, and those that omit a parameter. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/typing/type.h"

static TypedArguments slice(TypedArguments arguments, uint32_t from, uint32_t to)
{
    return (TypedArguments){ arguments.items + from, to - from, 0 };
}

static Lambdas translate_arguments(Translator *t, TypedArguments arguments)
{
    uint32_t count = arguments.count;
    Lambdas terms = { ARENA_ARRAY(t->arena, Lambda *, count), count, count };
    for (uint32_t i = 0; i < count; i++)
        terms.items[i] = translate_expr(t, arguments.items[i].value);
    return terms;
}

/* Tells the call at the end of `term` where it stands, and what it may allocate. */
static Lambda *place_call(Translator *t, Lambda *term, const TypedExpr *expr,
                          TypedArguments arguments, CallPosition position)
{
    Lambda *call = term;
    while (call->kind == LAMBDA_LET)
        call = call->let.body;
    LambdaApply *apply = call->apply;
    apply->attributes.is_nontail = position == CALL_NONTAIL;
    if (expr != NULL)
        apply->result_shape = translate_shape(t, expr->env, expr->type);
    if (expr != NULL && expr->kind == TYPED_APPLY)
        read_call_attributes(t, expr->apply.callee->attributes, &apply->attributes);
    const Mode *mode = arguments.count > 0 ? vec_last(&arguments).return_mode : t->typer->global;
    apply->is_local = position == CALL_TAIL ? mode_is_local(mode) : region_takes(t, mode);
    if (position == CALL_TAIL)
        region_note_tail_call(t, call);
    return term;
}

/* Whether the callee ends in a function that visibly takes more than `count` parameters. */
static bool is_applied_partially(const Lambda *callee, uint32_t count)
{
    while (callee->kind == LAMBDA_LET || callee->kind == LAMBDA_SEQUENCE)
        callee = callee->kind == LAMBDA_LET ? callee->let.body : callee->sequence.second;
    return callee->kind == LAMBDA_FUNCTION && callee->function->parameters.count > count;
}

static Lambda *call(Translator *t, const TypedExpr *expr, Lambda *callee, TypedArguments arguments,
                    bool is_whole)
{
    if (arguments.count == 0)
        return callee;
    Lambdas operands = translate_arguments(t, arguments);
    LambdaChain chain = { 0 };
    if (is_applied_partially(callee, operands.count))
        chain_operands(t->unit, &chain, operands);
    Lambda *term = chain_end(&chain, lambda_apply(t->unit, t->owner, expr->loc, callee, operands));
    return place_call(t, term, is_whole ? expr : NULL, arguments,
                      is_whole ? expr->apply.position : CALL_PLAIN);
}

static Lambda *apply_method(Translator *t, Lambda *method, Lambda *self, Lambdas arguments, Loc loc)
{
    Lambdas operands = LAMBDAS(t->unit, self);
    for (uint32_t i = 0; i < arguments.count; i++)
        vec_push(t->arena, &operands, arguments.items[i]);
    return lambda_apply(t->unit, t->owner, loc, method, operands);
}

static Lambda *call_public_method(Translator *t, Lambda *object, const Symbol *name,
                                  Lambdas arguments, Loc loc)
{
    LambdaUnit *unit = t->unit;
    LambdaChain chain = { 0 };
    chain_operands(unit, &chain, arguments);
    LambdaVariable *self = chain_name(unit, &chain, object, NULL);
    Lambda *method = translate_public_method(t, self, tag_hash(name), loc);
    return chain_end(&chain, apply_method(t, method, lambda_use(unit, self), arguments, loc));
}

/* `expr` is `send`, or its application to `arguments`. */
static Lambda *send_with(Translator *t, const TypedExpr *expr, const TypedExpr *send,
                         TypedArguments arguments, CallPosition position)
{
    Lambda *object = translate_expr(t, send->send.object);
    Lambdas operands = translate_arguments(t, arguments);
    Lambda *term =
        send->send.function != NULL
            ? apply_method(t, translate_expr(t, send->send.function), object, operands, expr->loc)
            : call_public_method(t, object, send->send.method, operands, expr->loc);
    return place_call(t, term, expr, arguments, position);
}

Lambda *translate_send(Translator *t, const TypedExpr *expr)
{
    return send_with(t, expr, expr, (TypedArguments){ 0 }, expr->send.position);
}

/* Applies the callee to the first `count` arguments, which are all given. */
static Lambda *apply_given(Translator *t, const TypedExpr *expr, uint32_t count)
{
    const TypedExpr *callee = expr->apply.callee;
    TypedArguments arguments = slice(expr->apply.arguments, 0, count);
    bool is_whole = count == expr->apply.arguments.count;
    if (callee->kind == TYPED_SEND && is_whole)
        return send_with(t, expr, callee, arguments, expr->apply.position);
    if (callee->kind != TYPED_IDENT || callee->ident.value->kind != VALUE_EXTERNAL ||
        count < callee->ident.value->external->arity)
        return call(t, expr, translate_expr(t, callee), arguments, is_whole);
    ExternalUse use = { callee->ident.value->external,
                        callee->env,
                        callee->type,
                        callee->ident.mode,
                        expr->loc,
                        arguments.items };
    uint32_t arity = use.external->arity;
    Lambda *result =
        translate_external_call(t, &use, translate_arguments(t, slice(arguments, 0, arity)));
    return call(t, expr, result, slice(arguments, arity, count), is_whole);
}

static bool are_all_optional(TypedArguments arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++)
        if (arguments.items[i].label.kind != AST_LABEL_OPTIONAL)
            return false;
    return true;
}

/* Whether the callee gets the arguments before the omitted one at `index` without waiting for
 * it. A local result could not be kept that long. */
static bool applies_before(TypedArguments arguments, uint32_t index)
{
    return !are_all_optional(slice(arguments, 0, index)) &&
           !mode_is_local(arguments.items[index - 1].return_mode);
}

/* A function of the omitted parameters. `operands` has NULL in their places. */
static Lambda *await_omitted(Translator *t, const TypedExpr *expr, LambdaVariable *callee,
                             TypedArguments arguments, Lambdas operands)
{
    Loc loc = expr->loc;
    FunctionScope scope;
    LambdaFunction *stub = function_enter_made(t, &scope, "(partial)", loc);
    CallAttributes requests = { 0 };
    read_call_attributes(t, expr->apply.callee->attributes, &requests);
    /* A stub's call is no site, so nothing could be asked of it. */
    stub->attributes.is_stub =
        requests.inlined == INLINED_DEFAULT && requests.specialised == REQUEST_DEFAULT;
    uint32_t count = 0;
    for (; count < arguments.count; count++) {
        const TypedArgument *argument = &arguments.items[count];
        if (argument->value != NULL)
            continue;
        if (stub->parameters.count == 0)
            stub->is_local = mode_is_local(argument->closure_mode);
        else if (applies_before(arguments, count))
            break;
        else
            stub->local_partial_count += mode_is_local(argument->closure_mode);
        LambdaVariable *parameter = function_add_parameter(t, stub, "omitted", NULL);
        parameter->is_local = mode_is_local(argument->parameter_mode);
        operands.items[count] = lambda_use(t->unit, parameter);
    }
    Lambda *body = lambda_apply(t->unit, t->owner, loc, lambda_use(t->unit, callee),
                                lambda_list(t->unit, operands.items, count));
    if (count == arguments.count) {
        body->apply->attributes = requests;
        return function_leave(t, &scope, place_call(t, body, NULL, arguments, CALL_TAIL));
    }
    LambdaVariable *applied = lambda_temporary(t->unit, "applied", NULL);
    Lambda *rest = await_omitted(t, expr, applied, slice(arguments, count, arguments.count),
                                 (Lambdas){ operands.items + count, operands.count - count, 0 });
    return function_leave(t, &scope, lambda_let(t->unit, applied, body, rest));
}

/* What precedes the first omitted parameter is applied at once, unless it is all optional. The
 * other arguments are evaluated once, from left to right. */
static Lambda *apply_with_omissions(Translator *t, const TypedExpr *expr, uint32_t given)
{
    TypedArguments arguments = expr->apply.arguments;
    if (are_all_optional(slice(arguments, 0, given)))
        given = 0;
    LambdaChain chain = { 0 };
    LambdaVariable *callee = chain_name(t->unit, &chain, apply_given(t, expr, given), NULL);
    TypedArguments rest = slice(arguments, given, arguments.count);
    Lambdas operands = { ARENA_ARRAY(t->arena, Lambda *, rest.count), rest.count, rest.count };
    for (uint32_t i = 0; i < rest.count; i++) {
        if (rest.items[i].value == NULL)
            continue;
        operands.items[i] = translate_expr(t, rest.items[i].value);
        chain_operands(t->unit, &chain, (Lambdas){ &operands.items[i], 1, 1 });
    }
    return chain_end(&chain, await_omitted(t, expr, callee, rest, operands));
}

Lambda *translate_apply(Translator *t, const TypedExpr *expr)
{
    TypedArguments arguments = expr->apply.arguments;
    for (uint32_t i = 0; i < arguments.count; i++)
        if (arguments.items[i].value == NULL)
            return apply_with_omissions(t, expr, i);
    return apply_given(t, expr, arguments.count);
}
