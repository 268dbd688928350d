/* Recursive bindings. Functions make a letrec. A block is allocated empty before the group and
 * filled after it, and a closure that takes computing is reached through a cell. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/lambda/walk.h"

typedef struct {
    Translator *translator;
    Loc loc;
    Map members;                     /* the group's variables */
    LambdaChain *before, afterwards; /* around the letrec */
    Lambda *letrec;
} Group;

static bool mentions_group(const Group *group, Lambda *term)
{
    LambdaVariables used = lambda_free_variables(group->translator->unit, term);
    for (uint32_t i = 0; i < used.count; i++)
        if (map_get(&group->members, MAP_KEY(used.items[i])) != NULL)
            return true;
    return false;
}

/* Runs ahead of the group those of the leading statements that do not depend on it. */
static Lambda *hoist_statements(Group *group, Lambda *term)
{
    for (;;) {
        bool is_let = term->kind == LAMBDA_LET;
        if ((!is_let && term->kind != LAMBDA_SEQUENCE) ||
            mentions_group(group, is_let ? term->let.value : term->sequence.first))
            return term;
        Lambda **rest = is_let ? &term->let.body : &term->sequence.second;
        Lambda *next = *rest;
        chain_append(group->before, term, rest);
        term = next;
    }
}

/* The term that makes the result of `term`. `made` holds those of the lets around it. */
static const Lambda *maker_of(Translator *t, const Lambda *term, Map *made)
{
    for (;;) {
        if (term->kind == LAMBDA_LET) {
            const Lambda *maker = maker_of(t, term->let.value, made);
            map_put(t->arena, made, MAP_KEY(term->let.variable), maker);
            term = term->let.body;
        } else if (term->kind == LAMBDA_LETREC) {
            for (uint32_t i = 0; i < term->letrec.bindings.count; i++) {
                LambdaBinding binding = term->letrec.bindings.items[i];
                map_put(t->arena, made, MAP_KEY(binding.variable),
                        lambda_function(t->unit, binding.function));
            }
            term = term->letrec.body;
        } else if (term->kind == LAMBDA_SEQUENCE) {
            term = term->sequence.second;
        } else if (term->kind == LAMBDA_REGION) {
            term = term->region.body;
        } else if (term->kind == LAMBDA_CATCH) {
            term = term->catch_.handler; /* of a let's pattern */
        } else {
            const Lambda *maker =
                term->kind == LAMBDA_VARIABLE ? map_get(made, MAP_KEY(term->variable)) : NULL;
            return maker != NULL ? maker : term;
        }
    }
}

static void add_function(Group *group, LambdaVariable *variable, LambdaFunction *function)
{
    Translator *t = group->translator;
    Definition *definition = function->definition;
    function->loop_site = site_new(t->unit->sites, definition, SITE_LOOP, definition->loc);
    vec_push(t->arena, &group->letrec->letrec.bindings, (LambdaBinding){ variable, function });
}

static void add_computed_closure(Group *group, RecursiveValue bound)
{
    Translator *t = group->translator;
    LambdaUnit *unit = t->unit;
    Lambda *empty =
        lambda_mutable_block(unit, t->owner, 0, LAMBDAS(unit, lambda_int(unit, 0)), group->loc);
    LambdaVariable *cell = chain_name(unit, group->before, empty, NULL);
    FunctionScope scope;
    LambdaFunction *stub = function_enter_made(t, &scope, bound.variable->name->text, group->loc);
    stub->attributes.is_stub = true;
    function_add_parameter(t, stub, "argument", NULL);
    Lambda *closure = lambda_mutable_field(unit, lambda_use(unit, cell), 0, NULL);
    function_leave(
        t, &scope,
        lambda_apply(unit, t->owner, group->loc, closure, lambda_uses(unit, stub->parameters)));
    add_function(group, bound.variable, stub);
    chain_effect(unit, &group->afterwards,
                 lambda_set_field(unit, lambda_use(unit, cell), 0, bound.value, NULL));
}

static void add_block(Group *group, RecursiveValue bound, uint32_t size)
{
    LambdaUnit *unit = group->translator->unit;
    Lambdas words = LAMBDAS(unit, lambda_int(unit, size));
    bound.variable->shape = NULL;
    chain_let(unit, group->before, bound.variable,
              lambda_external(unit, "caml_alloc_dummy", false, words, group->loc));
    Lambdas operands = LAMBDAS(unit, lambda_use(unit, bound.variable), bound.value);
    chain_effect(unit, &group->afterwards,
                 lambda_external(unit, "caml_update_dummy", false, operands, group->loc));
}

static void add_value(Group *group, RecursiveValue bound)
{
    Translator *t = group->translator;
    if (bound.value->kind != LAMBDA_FUNCTION && !mentions_group(group, bound.value)) {
        chain_let(t->unit, group->before, bound.variable, bound.value);
        return;
    }
    Map made = { 0 };
    const Lambda *maker = maker_of(t, bound.value, &made);
    if (maker->kind == LAMBDA_FUNCTION)
        bound.value = hoist_statements(group, bound.value);
    if (bound.value->kind == LAMBDA_FUNCTION) {
        add_function(group, bound.variable, bound.value->function);
    } else if (maker->kind == LAMBDA_FUNCTION) {
        add_computed_closure(group, bound);
    } else if (lambda_is_primitive(maker, PRIMITIVE_MAKE_BLOCK) ||
               lambda_is_primitive(maker, PRIMITIVE_MAKE_FLOAT_RECORD) ||
               lambda_is_primitive(maker, PRIMITIVE_MAKE_ARRAY)) {
        add_block(group, bound, maker->primitive.arguments.count);
    } else if (maker->kind == LAMBDA_LITERAL || maker->kind == LAMBDA_WHILE ||
               maker->kind == LAMBDA_FOR || lambda_is_primitive(maker, PRIMITIVE_SET_FIELD)) {
        chain_let(t->unit, group->before, bound.variable,
                  maker->kind == LAMBDA_LITERAL ? lambda_literal(t->unit, *maker->literal.value)
                                                : lambda_int(t->unit, 0));
        chain_effect(t->unit, &group->afterwards, bound.value);
    } else {
        diag_fail(t->typer->diag, group->loc,
                  "This kind of expression is not allowed as right-hand side of `let rec'");
    }
}

/* Binds values that may mention each other under functions or in the fields of blocks. */
static void translate_recursive_values(Translator *t, LambdaChain *chain, RecursiveValues values,
                                       Loc loc)
{
    Group group = { t, loc, .before = chain, .letrec = lambda_new(t->unit, LAMBDA_LETREC) };
    for (uint32_t i = 0; i < values.count; i++)
        map_put(t->arena, &group.members, MAP_KEY(values.items[i].variable), &group);
    for (uint32_t i = 0; i < values.count; i++)
        add_value(&group, values.items[i]);
    if (group.letrec->letrec.bindings.count > 0)
        chain_append(chain, group.letrec, &group.letrec->letrec.body);
    if (group.afterwards.first != NULL)
        chain_append(chain, group.afterwards.first, group.afterwards.hole);
}

void translate_recursive_bindings(Translator *t, LambdaChain *chain, const TypedBindings *bindings,
                                  BindingPlace place)
{
    const TypedBinding *sources = bindings->bindings.items;
    uint32_t count = bindings->bindings.count;
    RecursiveValues values = { ARENA_ARRAY(t->arena, RecursiveValue, count), count, count };
    Definition **definitions = ARENA_ARRAY(t->arena, Definition *, count);
    for (uint32_t i = 0; i < count; i++) {
        const TypedPattern *pattern = sources[i].pattern;
        if (pattern->kind != TYPED_PATTERN_VARIABLE && pattern->kind != TYPED_PATTERN_ALIAS)
            diag_fail(t->typer->diag, pattern->loc,
                      "Only variables are allowed as left-hand side of `let rec'");
        values.items[i].variable = translate_binder(t, pattern->binding.ident, NULL);
        values.items[i].variable->is_top_level = place == BINDING_TOP_LEVEL;
        definitions[i] = translate_binding_definition(t, &sources[i], place);
    }
    bool was_in_value = t->is_in_recursive_value;
    for (uint32_t i = 0; i < count; i++) {
        t->is_in_recursive_value = was_in_value || sources[i].value->kind != TYPED_FUNCTION;
        values.items[i].value = translate_bound_value(t, &sources[i], definitions[i], place);
    }
    t->is_in_recursive_value = was_in_value;
    translate_recursive_values(t, chain, values, sources[0].loc);
}
