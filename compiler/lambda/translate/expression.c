/* The dispatch on expressions, and their control flow. */
#include "compiler/lambda/translate/translator.h"

Lambdas translate_exprs(Translator *t, TypedExprs exprs)
{
    Lambdas terms = { ARENA_ARRAY(t->arena, Lambda *, exprs.count), exprs.count, exprs.count };
    for (uint32_t i = 0; i < exprs.count; i++)
        terms.items[i] = translate_expr(t, exprs.items[i]);
    return terms;
}

static Lambda *translate_name(Translator *t, const TypedExpr *expr)
{
    const ValueDesc *value = expr->ident.value;
    if (value->kind == VALUE_EXTERNAL)
        return translate_external_value(t,
                                        (ExternalUse){ value->external, expr->env, expr->type,
                                                       expr->ident.mode, expr->loc, NULL },
                                        NULL);
    translate_note_use(t, expr->env, expr->ident.path);
    return translate_path(t, expr->env, NAMESPACE_VALUE, expr->ident.path, expr->loc);
}

/* Appends what `expr` runs before its body, which is returned; NULL if it has none. */
static const TypedExpr *translate_statement(Translator *t, LambdaChain *chain,
                                            const TypedExpr *expr)
{
    ModulePlace local = { 0 };
    if (expr->kind == TYPED_LET) {
        translate_bindings(t, chain, &expr->let.bindings, BINDING_LOCAL);
        return expr->let.body;
    }
    if (expr->kind == TYPED_SEQUENCE) {
        chain_effect(t->unit, chain, translate_expr(t, expr->sequence.first));
        return expr->sequence.rest;
    }
    if (expr->kind == TYPED_LET_MODULE) {
        const Ident *ident = expr->let_module.ident;
        Definition *owner = t->owner;
        if (ident != NULL && expr->let_module.module->kind != TYPED_MODULE_UNPACK)
            t->owner = translate_define(t, DEFINITION_MODULE, ident->name, ident, expr->loc,
                                        (AstHash){ 0 });
        Lambda *module = translate_module(t, chain, expr->let_module.module, local);
        t->owner = owner;
        if (ident != NULL)
            chain_let(t->unit, chain, translate_binder(t, ident, NULL), module);
        else
            chain_effect(t->unit, chain, module);
        return expr->let_module.body;
    }
    if (expr->kind == TYPED_LET_EXCEPTION) {
        translate_extension(t, chain, expr->let_exception.exception, local);
        return expr->let_exception.body;
    }
    if (expr->kind != TYPED_LET_OPEN)
        return NULL;
    translate_include(t, chain, expr->let_open.open, local);
    return expr->let_open.body;
}

static Lambda *translate_statements(Translator *t, const TypedExpr *expr)
{
    LambdaChain chain = { 0 };
    const TypedExpr *last = expr;
    for (const TypedExpr *next = expr; next != NULL; next = translate_statement(t, &chain, next))
        last = next;
    Lambda *term = chain_end(&chain, translate_expr(t, last));
    /* A pattern's handler holds the rest, so the whole may end in a join. */
    Lambda *join = term;
    while (join->kind == LAMBDA_LET || join->kind == LAMBDA_SEQUENCE)
        join = join->kind == LAMBDA_LET ? join->let.body : join->sequence.second;
    if (join->kind == LAMBDA_CATCH && join->shape == NULL)
        join->shape = translate_shape(t, expr->env, expr->type);
    return term;
}

static Lambda *translate_if(Translator *t, const TypedExpr *expr)
{
    translate_note_condition(t, expr->branch.condition);
    Lambda *condition = translate_expr(t, expr->branch.condition);
    Lambda *then = translate_expr(t, expr->branch.then);
    Lambda *otherwise = expr->branch.otherwise != NULL ? translate_expr(t, expr->branch.otherwise)
                                                       : lambda_int(t->unit, 0);
    return lambda_shaped(lambda_if(t->unit, condition, then, otherwise),
                         translate_shape(t, expr->env, expr->type));
}

static Lambda *translate_while(Translator *t, const TypedExpr *expr)
{
    Lambda *loop = lambda_new(t->unit, LAMBDA_WHILE);
    loop->loc = expr->loc;
    loop->while_.condition = translate_in_region(t, expr->while_loop.condition);
    loop->while_.body = translate_in_region(t, expr->while_loop.body);
    return loop;
}

static Lambda *translate_for(Translator *t, const TypedExpr *expr)
{
    Lambda *loop = lambda_new(t->unit, LAMBDA_FOR);
    loop->loc = expr->loc;
    loop->for_.is_downward = expr->for_loop.is_downward;
    loop->for_.first = translate_expr(t, expr->for_loop.from);
    loop->for_.last = translate_expr(t, expr->for_loop.to);
    loop->for_.index = translate_binder(t, expr->for_loop.index, shape_scalar(SHAPE_IMMEDIATE));
    loop->for_.body = translate_in_region(t, expr->for_loop.body);
    return loop;
}

static Lambda *translate_assert(Translator *t, const TypedExpr *expr)
{
    Lambda *failure = lambda_raise_located(t->unit, "Assert_failure", expr->loc);
    const TypedExpr *condition = expr->inner;
    if (condition->kind == TYPED_CONSTRUCT && condition->construct.constructor->tag == 0)
        return failure;
    if (t->unit->compiler->options->no_assert)
        return lambda_int(t->unit, 0);
    return lambda_if(t->unit, translate_expr(t, condition), lambda_int(t->unit, 0), failure);
}

static Lambda *translate_pack(Translator *t, const TypedModule *module)
{
    LambdaChain chain = { 0 };
    return chain_end(&chain, translate_module(t, &chain, module, (ModulePlace){ 0 }));
}

Lambda *translate_expr(Translator *t, const TypedExpr *expr)
{
    switch (expr->kind) {
    case TYPED_IDENT:
        return translate_name(t, expr);
    case TYPED_CONSTANT:
        return translate_constant(t, expr->constant);
    case TYPED_LET:
    case TYPED_SEQUENCE:
    case TYPED_LET_MODULE:
    case TYPED_LET_EXCEPTION:
    case TYPED_LET_OPEN:
        return translate_statements(t, expr);
    case TYPED_FUNCTION:
        return translate_function(t, expr, translate_function_definition(t, expr, NULL), NULL);
    case TYPED_APPLY:
        return translate_apply(t, expr);
    case TYPED_MATCH:
        return translate_match(t, expr);
    case TYPED_TRY:
        return translate_try(t, expr);
    case TYPED_TUPLE:
        return translate_block(t, 0, translate_exprs(t, expr->tuple.items), expr->tuple.mode,
                               expr->loc);
    case TYPED_ARRAY:
        return translate_array(t, expr);
    case TYPED_CONSTRUCT:
        return translate_construct(t, expr);
    case TYPED_VARIANT:
        return translate_variant(t, expr);
    case TYPED_RECORD:
        return translate_record(t, expr);
    case TYPED_FIELD:
        translate_note_type(t, expr->env, expr->field.label->record);
        return translate_field(t, translate_expr(t, expr->field.record), expr->field.label,
                               translate_shape(t, expr->env, expr->type), expr->field.mode,
                               expr->loc);
    case TYPED_SET_FIELD:
        return translate_set_field(t, expr);
    case TYPED_IF:
        return translate_if(t, expr);
    case TYPED_WHILE:
        return translate_while(t, expr);
    case TYPED_FOR:
        return translate_for(t, expr);
    case TYPED_ASSERT:
        return translate_assert(t, expr);
    case TYPED_LAZY:
        return translate_lazy(t, expr);
    case TYPED_EXCLAVE:
        return translate_exclave(t, expr->inner);
    case TYPED_SEND:
        return translate_send(t, expr);
    case TYPED_OBJECT_EXPR:
        return translate_object_expr(t, expr);
    case TYPED_PACK:
        return translate_pack(t, expr->pack);
    case TYPED_PROBE:
    case TYPED_PROBE_IS_ENABLED:
        return translate_probe(t, expr);
    case TYPED_EXTENSION_CONSTRUCTOR:
        return translate_path(t, expr->env, NAMESPACE_EXTENSION,
                              expr->extension_constructor->extension, expr->loc);
    case TYPED_UNREACHABLE:
        return lambda_new(t->unit, LAMBDA_UNREACHABLE);
    }
    UNREACHABLE();
}
