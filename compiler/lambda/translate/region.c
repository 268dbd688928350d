/* Regions, and the tail calls and exclaves that end them early. */
#include "compiler/lambda/translate/translator.h"

void region_open(Translator *t, SourceRegion *region, bool is_function_body)
{
    *region = (SourceRegion){ .parent = t->region, .is_function_body = is_function_body };
    t->region = region;
}

/* `f a` becomes `let f, a = ... in exclave (f a)`. */
static void close_before_call(Translator *t, Lambda *term)
{
    LambdaChain chain = { 0 };
    Lambda *call = lambda_move(t->unit, term);
    chain_operands(t->unit, &chain, (Lambdas){ &call->apply->callee, 1, 1 });
    chain_operands(t->unit, &chain, call->apply->arguments);
    *term = *chain_end(&chain, lambda_region(t->unit, LAMBDA_EXCLAVE, call));
}

Lambda *region_close(Translator *t, Lambda *body, const Shape *shape)
{
    const SourceRegion *region = t->region;
    t->region = region->parent;
    for (uint32_t i = 0; region->is_used && i < region->tail_calls.count; i++)
        close_before_call(t, region->tail_calls.items[i]);
    if (region->is_used)
        return lambda_shaped(lambda_region(t->unit, LAMBDA_REGION, body), shape);
    /* A let that binds nothing leaves the exclave's body where it is. */
    for (uint32_t i = 0; i < region->exclaves.count; i++) {
        Lambda *exclave = region->exclaves.items[i];
        *exclave = *lambda_let(t->unit, lambda_temporary(t->unit, "unused", NULL),
                               lambda_int(t->unit, 0), exclave->region.body);
    }
    return body;
}

Lambda *translate_in_region(Translator *t, const TypedExpr *expr)
{
    SourceRegion region;
    region_open(t, &region, false);
    Lambda *body = translate_expr(t, expr);
    return region_close(t, body, region.is_used ? translate_shape(t, expr->env, expr->type) : NULL);
}

Lambda *translate_exclave(Translator *t, const TypedExpr *inner)
{
    SourceRegion *region = t->region;
    CHECK(region->parent != NULL);
    t->region = region->parent;
    Lambda *exclave = lambda_region(t->unit, LAMBDA_EXCLAVE, translate_expr(t, inner));
    t->region = region;
    vec_push(t->arena, &region->exclaves, exclave);
    return exclave;
}

bool region_takes(Translator *t, const Mode *mode)
{
    bool is_local = mode != NULL && mode_is_local(mode);
    t->region->is_used |= is_local;
    return is_local;
}

void region_note_tail_call(Translator *t, Lambda *call)
{
    if (t->region->is_function_body)
        vec_push(t->arena, &t->region->tail_calls, call);
}
