#include "compiler/inlining/version.h"

#include "compiler/cps/fact.h"
#include "compiler/support/hash.h"

enum {
    /* A version may ask for others without end: closures can build ever deeper closures of
     * themselves. These bound the length of such a chain, and all that one request leads to. */
    MAX_GENERATIONS = 24,
    MAX_OFFSPRING = 12000,
    SIZE_OF_A_FUNCTION = 10,
    /* A wider record of functions is a visitor: copying one of them would copy them all. */
    MAX_DICTIONARY_WIDTH = 10,
    /* Copying more code than this is too dear for one static closure. */
    MAX_LIFTED_SIZE = 60,
};

static uint64_t key_of(const void *first, const void *second, const Fact *const *facts,
                       uint32_t count)
{
    uint64_t key = hash_combine(MAP_KEY(first), MAP_KEY(second));
    for (uint32_t i = 0; facts != NULL && i < count; i++)
        key = hash_combine(key, facts[i] != NULL ? facts[i]->hash : 0);
    return key | 1;
}

static void **slot_of(Unit *unit, uint64_t key)
{
    return map_slot(&unit->compiler->arena, &unit->versions, key);
}

static uint64_t code_key(const Code *code, const Group *group, const Fact *const *assumed)
{
    uint32_t count = code->param_count;
    while (code->parent != NULL)
        code = code->parent;
    return key_of(code, group, assumed, count);
}

/* The version, asked for by source code, that led to `code`; or `code`. */
static Code *progenitor(Code *code, uint32_t *generations)
{
    for (*generations = 0; code->maker != NULL && code->maker->maker != NULL; ++*generations)
        code = code->maker;
    return code;
}

bool version_may_be_made(Code *maker)
{
    uint32_t generations;
    return progenitor(maker, &generations)->offspring < MAX_OFFSPRING &&
           generations < MAX_GENERATIONS;
}

void version_charge(Code *code)
{
    uint32_t generations;
    if (code->maker != NULL)
        progenitor(code, &generations)->offspring += code->summary.size;
}

bool version_is_visitor(Unit *unit, const Fact *fact)
{
    if (!fact_has_function(unit, fact))
        return false;
    uint32_t width = fact->kind == FACT_BLOCK      ? fact->block.count
                     : fact->kind == FACT_CONSTANT ? fact->constant->data->count
                                                   : 0;
    return width > MAX_DICTIONARY_WIDTH;
}

void version_claim_link(Unit *unit, Code *code)
{
    /* Of stubs, only a partial application's may come to have sites. */
    const void *source =
        code->attributes.is_stub ? (const void *)code->parent->partial_site : code->definition;
    while (code->via != NULL && source != NULL) {
        void **owner = slot_of(unit, key_of(source, code->via, NULL, 0));
        if (*owner == NULL) {
            *owner = code;
            return;
        }
        code->via = origin_of(unit->sites, code->via->site, code->via);
    }
}

bool version_gains_from(Unit *unit, const Fact *fact)
{
    return fact_has_function(unit, fact) && !version_is_visitor(unit, fact);
}

static bool descends_from(const Code *code, const Group *family)
{
    while (code->maker != NULL && code->group->family != family)
        code = code->maker;
    return code->maker != NULL;
}

/* Whether `fact` names a function that `family`, or a copy of it, made. A copy that assumed it
 * would make another such function, and so on. */
static bool is_made_by(Unit *unit, const Fact *fact, const Group *family)
{
    const Code *function = NULL;
    if (fact != NULL && fact->kind == FACT_CONSTANT)
        function = atom_function(unit, fact->constant);
    else if (fact != NULL && fact->kind == FACT_CLOSURE)
        function = fact->closure.group->functions[fact->closure.index];
    for (uint32_t i = 0; function != NULL && i < family->function_count; i++) {
        const Code *member = family->functions[i];
        if (member->loop_site != NULL && symbol_is_within(function->name, member->name))
            return true;
    }
    return function != NULL && function->maker != NULL && descends_from(function->maker, family);
}

static Code *code_version(Unit *unit, Code *maker, Code *parent, Group *group, const Fact **assumed,
                          const Origin *via)
{
    uint32_t generations;
    if (maker != NULL && maker->maker != NULL)
        progenitor(maker, &generations)->offspring += parent->summary.size + SIZE_OF_A_FUNCTION;
    Code *code = code_new(unit, parent->definition, group, parent->index, parent->param_count);
    code->name = parent->name;
    code->loop_site = parent->loop_site;
    code->role = parent->role;
    code->state = CODE_DEFERRED;
    code->attributes = parent->attributes;
    code->result_shape = parent->result_shape;
    code->parent = parent;
    code->assumed = assumed;
    code->via = via;
    code->maker = maker;
    code->use_count = group != parent->group ? parent->use_count : 0;
    code->summary = parent->summary;
    code->summary.is_specialised |= assumed != parent->assumed;
    /* The parent may not have its own final summary yet. */
    code->summary.uses_closure = group->statics == NULL;
    *slot_of(unit, code_key(code, group, assumed)) = code;
    return code;
}

static const Symbol *renamed(Unit *unit, const Renaming *renaming, const Symbol *name)
{
    for (; renaming != NULL; renaming = renaming->outer) {
        if (symbol_is_within(name, renaming->from))
            name = symbol_format(unit->compiler->symbols, "%s%s", renaming->to->text,
                                 name->text + renaming->from->length);
    }
    return name;
}

static Group *group_version(Inliner *inliner, Group *parent, const Fact **assumed,
                            const Origin *via)
{
    Unit *unit = inliner->builder->unit;
    uint64_t key = key_of(parent->family, NULL, assumed, parent->slot_count);
    Group *group = map_get(&unit->versions, key);
    if (group != NULL)
        return group;
    group = *slot_of(unit, key) = group_new(unit, parent->function_count, parent->slot_count);
    group->assumed = assumed;
    group->parent = parent;
    group->family = parent->family;
    group->via = via;
    group_seal(unit, group);
    for (uint32_t i = 0; i < group->function_count; i++) {
        Code *code =
            code_version(unit, inliner->builder->code, parent->functions[i], group, NULL, via);
        code->name = renamed(unit, inliner->renaming, code->name);
        group->functions[i] = code;
    }
    return group;
}

static bool is_untouched(const Group *group, CodeState state)
{
    for (uint32_t i = 0; i < group->function_count; i++)
        if (group->functions[i]->state != state)
            return false;
    return true;
}

static bool are_constants(const Fact *const *facts, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (facts[i] == NULL || facts[i]->kind != FACT_CONSTANT)
            return false;
    return true;
}

static bool is_worth_a_version(Inliner *inliner, const Group *group, const Fact *const *facts)
{
    uint64_t called = 0;
    uint32_t size = 0;
    for (uint32_t i = 0; i < group->function_count; i++) {
        const Summary *summary = &group->functions[i]->summary;
        called |= summary->called_slots;
        size += summary->size + summary->nested_size;
    }
    for (uint32_t i = 0; i < group->slot_count; i++)
        if (!fact_equal(facts[i], group->assumed[i]) && (i >= 64 || (called >> i & 1)) &&
            fact_has_function(inliner->builder->unit, facts[i]))
            return true;
    return are_constants(facts, group->slot_count) &&
           (size <= MAX_LIFTED_SIZE || inliner->renaming != NULL);
}

static const Origin *chain_of(const Let *closure)
{
    const Origin *origin = closure->origin;
    return origin != NULL && origin->site->kind == SITE_ALLOC ? origin->via : origin;
}

/* The link that sets the sites of a version apart. The copy's own is enough, unless the body
 * being copied makes this closure in several places. */
static const Origin *link_for(Unit *unit, const Copy *copy, const Let *closure)
{
    if (copy->via == NULL)
        return chain_of(closure);
    void **first = slot_of(unit, key_of(copy->via, closure->group, NULL, 0));
    if (*first == NULL)
        *first = (void *)closure->origin;
    return *first == closure->origin ? copy->via : chain_of(closure);
}

Group *version_of_group(Inliner *inliner, const Copy *copy, const Let *let)
{
    Unit *unit = inliner->builder->unit;
    Group *group = let->group;
    bool is_home = copy->is_own_body && inliner->builder->code->parent == NULL;
    group->is_shared |= !is_home;
    if (inliner->pass != PASS_SIMPLIFY || group->statics != NULL)
        return group;

    const Fact **facts = ARENA_ARRAY(&unit->compiler->arena, const Fact *, group->slot_count);
    for (uint32_t i = 0; i < group->slot_count; i++) {
        const Fact *fact = fact_of(unit, let->args[i]);
        facts[i] = fact != NULL ? fact : group->assumed[i];
    }
    if (!group->is_shared && is_untouched(group, CODE_CONVERTED)) {
        group->assumed = facts;
        group_seal(unit, group);
        return group;
    }
    /* What a copy need not know would only keep it from being shared; and a closure that makes
     * its own successor, as in a Seq, would be run at compile time. */
    Code *maker = inliner->builder->code;
    bool keeps_data =
        are_constants(facts, group->slot_count) && !descends_from(maker, group->family);
    for (uint32_t i = 0; !keeps_data && i < group->slot_count; i++)
        if (!fact_has_function(unit, facts[i]) || is_made_by(unit, facts[i], group->family))
            facts[i] = group->assumed[i];
    if (!is_worth_a_version(inliner, group, facts) || !version_may_be_made(maker))
        return group;
    if (copy->via == NULL && is_untouched(group, CODE_DEFERRED))
        return group_version(inliner, group->parent, facts, group->via);
    return group_version(inliner, group, facts, link_for(unit, copy, let));
}

static bool is_ancestor(const Group *ancestor, const Group *group)
{
    while (group != NULL && group != ancestor)
        group = group->parent;
    return group != NULL;
}

Code *version_for_closure(Unit *unit, Code *callee, Atom *closure)
{
    Code *function = atom_function(unit, closure);
    Group *old = callee->group;
    if (function == NULL || function->group->family != old->family ||
        is_ancestor(function->group, old))
        return callee;
    if (callee == old->functions[callee->index])
        return function;
    Code *code = map_get(&unit->versions, code_key(callee, function->group, callee->assumed));
    if (code == NULL) {
        code = code_version(unit, function->maker, callee, function->group, callee->assumed,
                            function->group->via);
        code->name = function->name;
    }
    return code;
}

static const Fact *assumption(Unit *unit, const Code *callee, uint32_t index, Atom *arg,
                              bool any_constant)
{
    const Summary *summary = &callee->summary;
    if (!(summary->invariant_params >> index & 1))
        return NULL;
    if (any_constant && arg->form != ATOM_VAR)
        return fact_constant(unit, arg);
    if (summary->called_params >> index & 1) {
        const Fact *fact = fact_of(unit, arg);
        bool gains = callee->attributes.is_functor ? fact_has_function(unit, fact)
                                                   : version_gains_from(unit, fact);
        if (gains && !is_made_by(unit, fact, callee->group->family))
            return fact;
    }
    if (summary->tested_params >> index & 1) {
        ShapeKind shape = atom_shape(unit, arg);
        if (shape == SHAPE_IMMEDIATE || shape == SHAPE_STRING || shape == SHAPE_FLOAT_ARRAY ||
            (shape == SHAPE_VALUE_ARRAY && summary->called_params != 0))
            return fact_shape(unit, shape_scalar(shape));
    }
    return NULL;
}

/* Whether the callee's own type already says as much. */
static bool is_declared(Unit *unit, const Code *callee, uint32_t index, const Fact *fact)
{
    const Body *body = code_body(unit, (Code *)callee);
    if (body == NULL)
        return true;
    const Atom *param = body->params[index];
    return fact->kind == FACT_SHAPE ? param->shape != NULL : fact_equal(param->fact, fact);
}

/* A copy that is made anyway may as well know which of its polymorphic arguments are numbers: the
 * one that a fold_right starts from lets its results go unboxed. */
static void assume_numbers(Unit *unit, const Code *callee, Atom *const *args, const Fact **assumed)
{
    for (uint32_t i = 0; i < callee->param_count && i < 64; i++) {
        ShapeKind shape = atom_shape(unit, args[i]);
        bool is_invariant = callee->summary.invariant_params >> i & 1;
        if (!is_invariant || assumed[i] != NULL || shape < SHAPE_FLOAT || shape > SHAPE_NATIVEINT)
            continue;
        const Fact *fact = fact_shape(unit, shape_scalar(shape));
        if (!is_declared(unit, callee, i, fact))
            assumed[i] = fact;
    }
}

const Fact **version_assumptions(Unit *unit, const Code *callee, Atom *const *args,
                                 bool any_constant, uint32_t *earner)
{
    const Fact **assumed = NULL;
    for (uint32_t i = 0; i < callee->param_count && i < 64; i++) {
        const Fact *fact = assumption(unit, callee, i, args[i], any_constant);
        if (fact == NULL || (callee->assumed != NULL && fact_equal(fact, callee->assumed[i])) ||
            is_declared(unit, callee, i, fact))
            continue;
        if (assumed == NULL) {
            assumed = ARENA_ARRAY(&unit->compiler->arena, const Fact *, callee->param_count);
            for (uint32_t p = 0; callee->assumed != NULL && p < callee->param_count; p++)
                assumed[p] = callee->assumed[p];
            *earner = i;
        }
        assumed[i] = fact;
    }
    if (assumed != NULL)
        assume_numbers(unit, callee, args, assumed);
    return assumed;
}

Code *version_for_arguments(const Builder *builder, Code *callee, const Fact **assumed,
                            const Origin *via)
{
    Unit *unit = builder->unit;
    Code *code = map_get(&unit->versions, code_key(callee, callee->group, assumed));
    if (code == NULL && via != NULL)
        code = code_version(unit, builder->code, callee, callee->group, assumed, via);
    return code;
}
