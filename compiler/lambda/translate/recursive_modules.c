/* Recursive modules. Those that have a shape start as placeholders, which CamlinternalMod fills
 * last; the others are evaluated in between, each after those that it mentions. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/lambda/walk.h"

typedef enum { MEMBER_WAITING, MEMBER_VISITING, MEMBER_ORDERED } MemberState;

typedef struct {
    const TypedModuleBinding *binding;
    LambdaVariable *variable;
    Lambda *value;
    MemberState state;
} Member;

typedef struct {
    Translator *translator;
    Map members; /* by variable */
    VEC(Member *) order;
} Ordering;

static Lambda *shape_literal(LambdaUnit *unit, const ModuleShape *shape, Loc loc)
{
    if (shape->kind != MODULE_SHAPE_MODULE)
        return lambda_int(unit, shape->kind);
    Lambdas fields = { 0 };
    for (uint32_t i = 0; i < shape->fields.count; i++)
        vec_push(lambda_arena(unit), &fields, shape_literal(unit, shape->fields.items[i], loc));
    return lambda_block(unit, NULL, 0, LAMBDAS(unit, lambda_block(unit, NULL, 0, fields, loc)),
                        loc);
}

static void put_in_order(Ordering *ordering, Member *member)
{
    Translator *t = ordering->translator;
    if (member->state == MEMBER_VISITING)
        diag_fail(t->typer->diag, member->binding->loc,
                  "Cannot safely evaluate the definition of the recursively-defined module %s.\n"
                  "There are no safe modules in its cycle (see manual section 10.2).",
                  member->variable->name->text);
    if (member->state == MEMBER_ORDERED)
        return;
    member->state = MEMBER_VISITING;
    LambdaVariables used = { 0 };
    if (member->binding->shape == NULL)
        used = lambda_free_variables(t->unit, member->value);
    for (uint32_t i = 0; i < used.count; i++) {
        Member *needed = map_get(&ordering->members, MAP_KEY(used.items[i]));
        if (needed != NULL)
            put_in_order(ordering, needed);
    }
    member->state = MEMBER_ORDERED;
    vec_push(t->arena, &ordering->order, member);
}

static Lambda *call_library(Translator *t, const char *name, Lambdas arguments, Loc loc)
{
    return translate_library_call(t, env_initial(t->typer), "CamlinternalMod", name, arguments,
                                  loc);
}

static void bind_placeholder(Translator *t, LambdaChain *chain, const Member *member)
{
    LambdaUnit *unit = t->unit;
    Loc loc = member->binding->module->loc;
    Lambdas position = LAMBDAS(unit, lambda_string(unit, loc.file), lambda_int(unit, loc.line),
                               lambda_int(unit, loc.column));
    Lambdas arguments = LAMBDAS(unit, lambda_block(unit, NULL, 0, position, loc),
                                shape_literal(unit, member->binding->shape, loc));
    chain_let(unit, chain, member->variable, call_library(t, "init_mod", arguments, loc));
}

static void fill_placeholder(Translator *t, LambdaChain *chain, const Member *member)
{
    LambdaUnit *unit = t->unit;
    Loc loc = member->binding->loc;
    Lambdas arguments = LAMBDAS(unit, shape_literal(unit, member->binding->shape, loc),
                                lambda_use(unit, member->variable), member->value);
    chain_effect(unit, chain, call_library(t, "update_mod", arguments, loc));
    /* The fields have changed, so what follows must not reuse those read from the placeholder. */
    LambdaVariable *filled = translate_binder(t, member->binding->ident, NULL);
    filled->is_top_level = member->variable->is_top_level;
    chain_let(
        unit, chain, filled,
        lambda_builtin(unit, BUILTIN_OPAQUE, LAMBDAS(unit, lambda_use(unit, member->variable))));
}

void translate_recursive_modules(Translator *t, LambdaChain *chain, const TypedItem *item,
                                 ModulePlace place)
{
    uint32_t count = item->modules.count;
    Member *members = ARENA_ARRAY(t->arena, Member, count);
    Ordering ordering = { .translator = t };
    for (uint32_t i = 0; i < count; i++) {
        const TypedModuleBinding *binding = members[i].binding = item->modules.items[i];
        members[i].variable = binding->ident != NULL ? translate_binder(t, binding->ident, NULL)
                                                     : lambda_temporary(t->unit, "_", NULL);
        members[i].variable->is_top_level = place.is_top_level;
        map_put(t->arena, &ordering.members, MAP_KEY(members[i].variable), &members[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        LambdaChain own = { 0 };
        members[i].value =
            chain_end(&own, translate_module_binding(t, &own, members[i].binding, place));
    }
    for (uint32_t i = 0; i < count; i++)
        put_in_order(&ordering, &members[i]);

    Member **order = ordering.order.items;
    for (uint32_t i = 0; i < ordering.order.count; i++)
        if (order[i]->binding->shape != NULL)
            bind_placeholder(t, chain, order[i]);
    for (uint32_t i = 0; i < ordering.order.count; i++)
        if (order[i]->binding->shape == NULL)
            chain_let(t->unit, chain, order[i]->variable, order[i]->value);
    for (uint32_t i = 0; i < ordering.order.count; i++)
        if (order[i]->binding->shape != NULL)
            fill_placeholder(t, chain, order[i]);
}
