/* Optional-argument wrappers. The stub fills in the defaults and calls the function proper,
 * so that inlining the stub alone removes the options at a call. The function proper keeps
 * the definition: its decisions are the ones that people ask about. */
#include "compiler/lambda/build.h"
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/walk.h"

/* The optional parameter that `let` gives its default. */
static const LambdaVariable *defaulted_parameter(const Lambda *let)
{
    return let->let.value->if_.condition->primitive.arguments.items[0]->variable;
}

static LambdaFunction *new_stub(LambdaUnit *unit, const LambdaFunction *function)
{
    Definition *owner = function->definition;
    Definition *definition =
        definition_new(unit->sites, DEFINITION_FUNCTION, owner,
                       symbol_of(unit->compiler->symbols, "(defaults)"), owner->loc, 0);
    LambdaFunction *stub = lambda_function_new(unit, definition, definition);
    stub->attributes.is_stub = true;
    stub->result_shape = function->result_shape;
    stub->is_local = function->is_local;
    stub->local_partial_count = function->local_partial_count;
    stub->allocates_in_caller_region = function->allocates_in_caller_region;
    if (function->loop_site != NULL)
        stub->loop_site = site_new(unit->sites, definition, SITE_LOOP, owner->loc);
    return stub;
}

/* Leaves the function proper in `function`, to be bound to `inner`, and returns its stub. */
static LambdaFunction *split(LambdaUnit *unit, LambdaFunction *function, LambdaVariable *inner)
{
    Arena *arena = lambda_arena(unit);
    LambdaFunction *stub = new_stub(unit, function);
    Map renaming = { 0 }, defaulted = { 0 };
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        LambdaVariable *parameter = function->parameters.items[i];
        vec_push(arena, &stub->parameters, lambda_variable_like(unit, parameter));
        map_put(arena, &renaming, MAP_KEY(parameter), vec_last(&stub->parameters));
    }
    LambdaChain defaults = { 0 };
    for (; function->default_count > 0; function->default_count--) {
        Lambda *let = function->body;
        function->body = let->let.body;
        map_put(arena, &defaulted, MAP_KEY(defaulted_parameter(let)), let->let.variable);
        lambda_rename(let->let.value, &renaming);
        LambdaVariable *value = lambda_variable_like(unit, let->let.variable);
        map_put(arena, &renaming, MAP_KEY(let->let.variable), value);
        chain_let(unit, &defaults, value, let->let.value);
    }
    Lambdas arguments = { 0 };
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        LambdaVariable **parameter = &function->parameters.items[i];
        LambdaVariable *value = map_get(&defaulted, MAP_KEY(*parameter));
        if (value != NULL) {
            value->is_local = (*parameter)->is_local;
            *parameter = value;
        }
        vec_push(arena, &arguments, lambda_use(unit, map_get(&renaming, MAP_KEY(*parameter))));
    }
    Lambda *call = lambda_apply(unit, stub->definition, function->definition->loc,
                                lambda_use(unit, inner), arguments);
    call->apply->is_local = function->allocates_in_caller_region;
    call->apply->result_shape = function->result_shape;
    stub->body = chain_end(&defaults, call);
    return stub;
}

static void visit(void *context, Lambda **slot, ChildPosition position)
{
    (void)position;
    LambdaUnit *unit = context;
    Lambda *term = *slot;
    lambda_each_child(term, visit, unit);
    if (term->kind == LAMBDA_LET && term->let.value->kind == LAMBDA_FUNCTION &&
        term->let.value->function->default_count > 0) {
        Lambda *proper = term->let.value;
        LambdaVariable *inner = lambda_variable_like(unit, term->let.variable);
        term->let.value = lambda_function(unit, split(unit, proper->function, inner));
        *slot = lambda_let(unit, inner, proper, term);
    } else if (term->kind == LAMBDA_LETREC) {
        for (uint32_t i = 0, count = term->letrec.bindings.count; i < count; i++) {
            LambdaBinding proper = term->letrec.bindings.items[i];
            if (proper.function->default_count == 0)
                continue;
            proper.variable = lambda_variable_like(unit, proper.variable);
            term->letrec.bindings.items[i].function = split(unit, proper.function, proper.variable);
            vec_push(lambda_arena(unit), &term->letrec.bindings, proper);
        }
    }
}

void simplif_default_wrappers(LambdaUnit *unit)
{
    visit(unit, &unit->body, CHILD_FUNCTION);
}
