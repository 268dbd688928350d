#include "compiler/inlining/partial.h"

#include "compiler/cps/cleanup.h"
#include "compiler/cps/fact.h"
#include "compiler/inlining/copy.h"
#include "compiler/inlining/summary.h"
#include "compiler/inlining/version.h"
#include "compiler/support/hash.h"

/* `held` is the callee's closure and then the arguments so far; its variables are captured. */
static void write_stub(Unit *unit, Code *stub, Code *callee, Atom *const *held, uint32_t count,
                       const Loc *loc)
{
    Arena *arena = &unit->compiler->arena;
    Builder builder;
    builder_start(&builder, unit, arena, stub);
    builder.loc = loc;
    Atom **operands = ARENA_ARRAY(arena, Atom *, callee->param_count + 1);
    Atom *closure = builder_closure(&builder);
    Let load = { .op = OP_CAPTURED, .args = &closure, .arg_count = 1, .group = stub->group };
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = held[i];
        if (held[i]->form == ATOM_VAR) {
            operands[i] = builder_let(&builder, &load, KIND_VALUE, held[i]->shape);
            load.imm++;
        }
    }
    const Body *full = code_body(unit, callee);
    for (uint32_t i = 0; i < stub->param_count; i++) {
        const Atom *model = full != NULL ? full->params[count - 1 + i] : &(Atom){ 0 };
        operands[count + i] = builder.body->params[i] =
            builder_var(&builder, KIND_VALUE, model->shape, model->name);
    }

    Inliner inliner;
    inliner_start(&inliner, &builder, PASS_CLOSURE_CONVERSION);
    copy_call(&inliner, &(Call){ .callee = callee,
                                 .closure = operands[0],
                                 .args = operands + 1,
                                 .arg_count = callee->param_count,
                                 .region = builder.body->region,
                                 .is_tail = true,
                                 .loc = loc });
    body_cleanup(unit, arena, stub, builder.body);
    stub->converted = stub->body = builder.body;
    code_summarise(unit, stub);
    stub->size_before = stub->summary.size;
    stub->state = CODE_CONVERTED;
}

static const Origin *allocation_site(Unit *unit, const Origin *call)
{
    if (call == NULL)
        return NULL;
    const Site *site = call->site;
    site =
        site_at(unit->sites, site->owner, SITE_ALLOC, ORDINALS_PARTIAL + site->ordinal, site->loc);
    return origin_of(unit->sites, site, call->via);
}

static Group *new_group(Inliner *inliner, const Call *call, Code *callee, Atom *const *held,
                        uint32_t slot_count)
{
    Unit *unit = inliner->builder->unit;
    Group *group = group_new(unit, 1, slot_count);
    for (uint32_t i = 0, slot = 0; slot < slot_count; i++)
        if (held[i]->form == ATOM_VAR)
            group->assumed[slot++] = fact_of(unit, held[i]);
    group_seal(unit, group);

    Code *stub =
        code_new(unit, callee->definition, group, 0, callee->param_count - call->arg_count);
    group->functions[0] = stub;
    stub->name = callee->name;
    stub->role = ROLE_WRAPPER;
    stub->attributes.is_stub = true;
    if (call->origin != NULL)
        stub->partial_site = origin_of(unit->sites, call->origin->site, call->origin);
    if (inliner->builder->code->maker != NULL)
        stub->maker = inliner->builder->code;
    stub->result_shape = callee->result_shape;
    write_stub(unit, stub, callee, held, call->arg_count + 1, call->loc);
    return group;
}

/* Equal constants make one closure, so what is specialised on it is shared too. */
static Group *shared_group(Inliner *inliner, const Call *call, Code *callee, Atom *const *held)
{
    Unit *unit = inliner->builder->unit;
    uint64_t key = MAP_KEY(callee);
    for (uint32_t i = 0; i <= call->arg_count; i++)
        key = hash_combine(key, MAP_KEY(held[i]));
    Group *group = map_get(&unit->versions, key | 1);
    if (group == NULL) {
        group = new_group(inliner, call, callee, held, 0);
        map_put(&unit->compiler->arena, &unit->versions, key | 1, group);
    }
    return group;
}

Atom *partial_apply(Inliner *inliner, const Call *call, Code *callee)
{
    Builder *builder = inliner->builder;
    Unit *unit = builder->unit;
    uint32_t count = call->arg_count + 1;
    Atom **held = ARENA_ARRAY(builder->arena, Atom *, count);
    Atom **captured = ARENA_ARRAY(builder->arena, Atom *, count + 1);
    uint32_t slots = 0;
    for (uint32_t i = 0; i < count; i++) {
        held[i] = i == 0 ? call->closure : call->args[i - 1];
        if (held[i]->form == ATOM_VAR)
            captured[slots++] = held[i];
    }
    Group *group = slots == 0 && inliner->pass == PASS_SIMPLIFY && !inliner->in_trial
                       ? shared_group(inliner, call, callee, held)
                       : new_group(inliner, call, callee, held, slots);
    captured[slots] = call->region;
    Let let = {
        .op = OP_MAKE_CLOSURE,
        .args = captured,
        .arg_count = slots,
        .has_region = call->region != NULL,
        .group = group,
        .loc = call->loc,
        .origin = allocation_site(unit, call->origin),
    };
    builder_record(builder, &let, OUTCOME_REMOVED, REASON_UNUSED);
    return builder_let(builder, &let, KIND_VALUE, NULL);
}

bool partial_promote(Unit *unit, Code *stub)
{
    Let *call = stub->body->conts.items[0]->last;
    if (stub->partial_site == NULL || call == NULL || call->op != OP_CALL)
        return false;
    bool gains = false;
    for (uint32_t i = 1; i < call->arg_count && i <= 64; i++)
        gains |= (call->callee->summary.called_params >> (i - 1) & 1) &&
                 version_gains_from(unit, fact_of(unit, call->args[i]));
    if (!gains || !version_may_be_made(stub))
        return false;
    call->origin = stub->partial_site;
    call->loc = &call->origin->site->loc;
    stub->partial_site = NULL;
    stub->role = ROLE_FUNCTION;
    stub->attributes.is_stub = false;
    return true;
}
