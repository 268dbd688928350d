#include "compiler/convert/nest.h"

#include "compiler/convert/cycles.h"
#include "compiler/convert/emit.h"
#include "compiler/inlining/copy.h"

typedef struct {
    Converter *converter;
    Recursion *members;
    Cont **headers; /* by function of the group; NULL for those outside the nest */
} Nest;

static Atom **write_call(Inliner *inliner, const Copy *copy, const Call *call)
{
    const Nest *nest = copy->client;
    Builder *builder = inliner->builder;
    const Code *callee = call->callee;
    if (call->is_tail && callee != NULL && callee->group == builder->code->group &&
        callee == nest->members[callee->index].code && nest->headers[callee->index] != NULL &&
        call_can_be_jump(builder->code, builder->body, call->closure, call->attributes)) {
        builder_mark(builder, call->origin);
        builder_jump(builder, nest->headers[callee->index], call->args);
        return NULL;
    }
    return copy->is_own_body ? copy_call(inliner, call) : inliner_call(inliner, call);
}

/* All the calls of another member are, in effect, one inlined call. Returns its site. */
static const Origin *record_member(Converter *c, const Code *member)
{
    Code *host = c->builder->code;
    const Site *site = site_at(c->unit->sites, host->definition, SITE_CALL,
                               ORDINALS_NEST + member->index, member->definition->loc);
    Decision decision = { .origin = emit_origin(c, site),
                          .pass = PASS_CLOSURE_CONVERSION,
                          .outcome = OUTCOME_INLINED,
                          .reason = REASON_LOOP_NEST,
                          .function = member->name,
                          .loop_depth = 1,
                          .call = { .is_tail = true, .size = member->summary.size } };
    vec_push(c->arena, &host->decisions, arena_copy(c->arena, &decision, sizeof decision));
    inliner_mark(&c->frame->inliner, member, decision.origin, &site->loc);
    return decision.origin;
}

static void copy_member(Nest *nest, Code *member)
{
    Converter *c = nest->converter;
    Builder *builder = c->builder;
    const Code *host = builder->code;
    Cont *header = nest->headers[member->index];
    header->idom = builder->body->conts.items[0];
    Copy copy = { .source = member->body,
                  .args = builder_enter_loop(builder, header),
                  .region = builder->body->region,
                  .is_own_body = member == host,
                  .write_call = write_call,
                  .client = nest };
    Atom *closure = builder_closure(builder);
    Let sibling = { .op = OP_SIBLING, .args = &closure, .arg_count = 1, .from = host->index };
    sibling.group = host->group;
    sibling.imm = member->index;
    copy.closure = builder_let(builder, &sibling, KIND_VALUE, NULL);
    copy.via = member != host ? record_member(c, member) : NULL;
    copy_body(&c->frame->inliner, &copy);
}

static Body *write_nest(Converter *c, Recursion *members, const Nodes *cycle, Code *host)
{
    Frame frame;
    converter_open_body(c, &frame, host);
    frame.inliner.loop_depth = 1;
    Body *body = c->builder->body;
    Nest nest = { c, members, ARENA_ARRAY(c->work, Cont *, host->group->function_count) };
    for (uint32_t i = 0; i < cycle->count; i++) {
        const Body *source = members[cycle->items[i]].code->body;
        Cont *header = builder_cont(c->builder, source->param_count);
        for (uint32_t p = 0; p < source->param_count; p++)
            header->params[p] = body_new_var_like(c->work, body, source->params[p]);
        nest.headers[cycle->items[i]] = header;
    }
    for (uint32_t p = 0; p < body->param_count; p++)
        body->params[p] = body_new_var_like(c->work, body, host->body->params[p]);
    nest.headers[host->index]->is_self_loop = true;
    builder_jump(c->builder, nest.headers[host->index], body->params);
    for (uint32_t i = 0; i < cycle->count; i++)
        copy_member(&nest, members[cycle->items[i]].code);
    return converter_close_body(c);
}

/* The graph of the calls that could be jumps. Whatever else calls a member enters it. */
static Nodes *find_tail_calls(Converter *c, Recursion *members, uint32_t count)
{
    Nodes *successors = ARENA_ARRAY(c->work, Nodes, count);
    for (uint32_t i = 0; i < count; i++) {
        const Code *code = members[i].code;
        bool may_loop = code->loop_site && loop_is_allowed(c->unit, code, PASS_CLOSURE_CONVERSION);
        for (uint32_t k = 0; k < code->body->conts.count; k++) {
            const Cont *cont = code->body->conts.items[k];
            for (const Let *let = cont->first; let != NULL; let = let->next) {
                if (let->op != OP_CALL || let->callee->group != code->group)
                    continue;
                if (may_loop && let == cont_loop_call(code, code->body, cont))
                    vec_push(c->work, &successors[i], let->callee->index);
                else
                    members[let->callee->index].outside_mentions = UINT32_MAX;
            }
        }
    }
    return successors;
}

static void mark_calls_between_cycles(Converter *c, Recursion *members, const Nodes *successors,
                                      const Cycles *cycles, uint32_t count)
{
    uint32_t *cycle_of = ARENA_ARRAY(c->work, uint32_t, count);
    for (uint32_t k = 0; k < cycles->count; k++)
        for (uint32_t i = 0; i < cycles->items[k].count; i++)
            cycle_of[cycles->items[k].items[i]] = k;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t s = 0; s < successors[i].count; s++)
            if (cycle_of[successors[i].items[s]] != cycle_of[i])
                members[successors[i].items[s]].outside_mentions = UINT32_MAX;
}

/* A tail call is a jump already, so a nest is not worth much copying. If there is no room for one
 * at each entry, the first gets the only one, and the other entries lead into it. Returns whether
 * there is room for that. */
static bool choose_entries(const Converter *c, Recursion *members, const Nodes *cycle)
{
    double size = 0, limit = c->unit->compiler->options->policy.max_nest_size;
    uint32_t entries = 0, first = UINT32_MAX;
    for (uint32_t i = 0; i < cycle->count; i++) {
        const Recursion *member = &members[cycle->items[i]];
        if (loop_is_demanded(c->unit, member->code, PASS_CLOSURE_CONVERSION))
            return true;
        size += member->code->summary.size;
        entries += member->outside_mentions > 0;
        if (member->outside_mentions > 0 && cycle->items[i] < first)
            first = cycle->items[i];
    }
    if (size * entries <= limit)
        return true;
    if (size > limit)
        return false;
    for (uint32_t i = 0; i < cycle->count; i++)
        if (cycle->items[i] != first)
            members[cycle->items[i]].outside_mentions = 0;
    return true;
}

static void write_nests(Converter *c, Recursion *members, const Nodes *cycle)
{
    Body **nests = ARENA_ARRAY(c->work, Body *, cycle->count);
    for (uint32_t i = 0; i < cycle->count; i++) {
        Recursion *member = &members[cycle->items[i]];
        member->uses.nest = NEST_MADE;
        if (member->outside_mentions > 0)
            nests[i] = write_nest(c, members, cycle, member->code);
    }
    for (uint32_t i = 0; i < cycle->count; i++)
        if (nests[i] != NULL)
            members[cycle->items[i]].code->body = nests[i];
}

void unrecursify_group(Converter *c, Recursion *members, uint32_t count)
{
    if (count > 1) {
        const Nodes *successors = find_tail_calls(c, members, count);
        Cycles cycles = cycles_find(c->work, successors, count);
        mark_calls_between_cycles(c, members, successors, &cycles, count);
        for (const Nodes *cycle = cycles.items; cycle < cycles.items + cycles.count; cycle++) {
            for (uint32_t i = 0; cycle->count > 1 && i < cycle->count; i++)
                members[cycle->items[i]].uses.nest = NEST_TOO_LARGE;
            if (cycle->count > 1 && choose_entries(c, members, cycle))
                write_nests(c, members, cycle);
        }
    }
    /* The entries come first: whoever only calls those may then stop being recursive too. */
    for (int is_entry = 1; is_entry >= 0; is_entry--) {
        for (Recursion *member = members; member < members + count; member++) {
            Code *code = member->code;
            if (code->loop_site == NULL || (member->outside_mentions > 0) != is_entry)
                continue;
            unrecursify_source(c->unit, c->arena, code, &member->uses);
            converter_set_body(c, code, code->body);
        }
    }
}
