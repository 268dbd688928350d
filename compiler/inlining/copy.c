#include "compiler/inlining/copy.h"

#include "compiler/cps/fact.h"
#include "compiler/inlining/version.h"

/* Markers have no size, so nothing else would stop nested empty functions from doubling them. */
enum { MARKER_ALLOWANCE = 64, MARKERS_PER_VARIABLE = 2, SMALL_ARITY = 8 };

typedef struct {
    Inliner *inliner;
    Builder *builder;
    Copy copy;
    Atom **vars;  /* by source id */
    Cont **conts; /* by source index; made when first mentioned */
    Cont **ends;  /* by source index: where the copy of a reached continuation began */
    Cont *outer_handler;
    uint32_t markers_left;
    const Origin *last_inner, *last_mapped;
} Copier;

static Atom *map_atom(const Copier *copier, Atom *atom)
{
    return atom->form == ATOM_VAR ? copier->vars[atom->id] : atom;
}

static Atom **map_atoms(const Copier *copier, Atom *const *atoms, uint32_t count, Atom **few)
{
    Atom **mapped = count <= SMALL_ARITY ? few : ARENA_ARRAY(copier->builder->arena, Atom *, count);
    for (uint32_t i = 0; i < count; i++)
        mapped[i] = map_atom(copier, atoms[i]);
    return mapped;
}

static const Origin *map_origin(Copier *copier, const Origin *origin)
{
    if (copier->copy.via == NULL)
        return origin;
    if (origin == NULL)
        return copier->copy.is_own_body ? NULL : copier->copy.via;
    if (origin != copier->last_inner) {
        copier->last_inner = origin;
        copier->last_mapped =
            origin_through(copier->builder->unit->sites, origin, copier->copy.via);
    }
    return copier->last_mapped;
}

static Cont *map_cont(Copier *copier, const Cont *source)
{
    if (copier->conts[source->index] != NULL)
        return copier->conts[source->index];
    Builder *builder = copier->builder;
    Cont *handler =
        source->handler != NULL ? map_cont(copier, source->handler) : copier->outer_handler;
    Cont *cont = body_new_cont(builder->arena, builder->body, source->param_count, handler);
    for (uint32_t i = 0; i < source->param_count; i++)
        cont->params[i] = body_new_var_like(builder->arena, builder->body, source->params[i]);
    cont->is_self_loop = source->is_self_loop && copier->copy.is_own_body;
    return copier->conts[source->index] = cont;
}

Atom **copy_call(Inliner *inliner, const Call *call)
{
    Builder *builder = inliner->builder;
    if (builder->current == NULL)
        return NULL;
    const Summary *summary = call->callee != NULL ? &call->callee->summary : NULL;
    Atom *few[SMALL_ARITY + 2];
    Let let = {
        .op = summary != NULL ? OP_CALL : OP_APPLY,
        .has_region =
            call->region != NULL && (summary == NULL || summary->allocates_in_caller_region),
        .arg_count = call->arg_count + 1,
        .result_count = call->is_tail            ? 0
                        : call->result_count > 0 ? call->result_count
                                                 : 1,
        .args = call->arg_count <= SMALL_ARITY
                    ? few
                    : ARENA_ARRAY(builder->arena, Atom *, call->arg_count + 2),
        .attributes = call->attributes,
        .callee = call->callee,
        .loc = call->loc,
        .origin = call->origin,
    };
    let.args[0] = summary == NULL || summary->uses_closure || call->closure->form != ATOM_VAR
                      ? call->closure
                      : unit_int(builder->unit, 0);
    for (uint32_t i = 0; i < call->arg_count; i++)
        let.args[i + 1] = call->args[i];
    let.args[let.arg_count] = call->region;

    Atom plain = { .kind = KIND_VALUE }, *model = &plain;
    Let *written =
        builder_append(builder, &let, call->result_models != NULL ? call->result_models : &model);
    if (call->is_tail || (summary != NULL && summary->never_returns)) {
        builder_end(builder, call->is_tail ? EXIT_TAIL_CALL : EXIT_UNREACHABLE);
        return NULL;
    }
    Atom *result = written->results[0];
    if (summary == NULL || written->result_count != 1 || result->kind != KIND_VALUE)
        return written->results;
    if (result->shape == NULL)
        result->shape = call->callee->result_shape;
    if (summary->result != NULL && summary->result->kind == FACT_CONSTANT)
        return (Atom **)&summary->result->constant;
    if (summary->result != NULL)
        result->fact = summary->result;
    return written->results;
}

static void copy_call_let(Copier *copier, const Let *let, bool ends_body)
{
    Builder *builder = copier->builder;
    Cont *done = ends_body ? copier->copy.done : NULL;
    Atom *few[SMALL_ARITY];
    Call call = {
        .callee = let->op == OP_CALL ? let->callee : NULL,
        .closure = map_atom(copier, let->args[0]),
        .args = map_atoms(copier, let->args + 1, let->arg_count - 1, few),
        .arg_count = let->arg_count - 1,
        .region = let->has_region ? map_atom(copier, let_region(let)) : NULL,
        .is_tail = ends_body && done == NULL,
        .attributes = let->attributes,
        .origin = builder->origin,
        .loc = let->loc,
        .result_count = done != NULL ? done->param_count : let->result_count,
        .result_models = done != NULL ? done->params
                         : ends_body  ? NULL
                                      : let->results,
    };
    Atom **results = copier->copy.write_call != NULL
                         ? copier->copy.write_call(copier->inliner, &copier->copy, &call)
                         : copy_call(copier->inliner, &call);
    if (results != NULL && done != NULL)
        builder_jump(builder, done, results);
    for (uint32_t i = 0; results != NULL && i < let->result_count; i++)
        copier->vars[let->results[i]->id] = results[i];
}

static void copy_primitive(Copier *copier, const Let *source)
{
    Builder *builder = copier->builder;
    if (source->op == OP_MARKER && !copier->copy.is_own_body) {
        if (copier->markers_left == 0 || copier->inliner->in_trial)
            return;
        copier->markers_left--;
    }
    Let let = *source;
    Atom *few[SMALL_ARITY];
    let.args = map_atoms(copier, source->args, let_use_count(source), few);
    let.has_region = source->has_region && let.args[let.arg_count] != NULL;
    let.origin = builder->origin;
    if (let.op == OP_MAKE_CLOSURE)
        let.group = version_of_group(copier->inliner, &copier->copy, &let);
    if (copier->copy.via != NULL && let_allocates(&let))
        builder_record(builder, &let, OUTCOME_REMOVED, REASON_UNUSED);
    if (source->result_count == 0) {
        builder_let(builder, &let, KIND_VALUE, NULL);
        return;
    }
    const Atom *model = source->results[0];
    uint32_t first_new = builder->body->var_count;
    Atom *result = builder_let(builder, &let, model->kind, model->shape);
    if (result->form == ATOM_VAR && result->id >= first_new) {
        result->name = model->name;
        if (result->fact == NULL)
            result->fact = model->fact;
    }
    copier->vars[model->id] = result;
}

static void copy_exit(Copier *copier, const Exit *exit)
{
    Builder *builder = copier->builder;
    builder->loc = exit->loc;
    builder->origin = map_origin(copier, exit->origin);
    Atom *few[SMALL_ARITY];
    Atom **args = map_atoms(copier, exit->args, exit->arg_count, few);
    switch (exit->kind) {
    case EXIT_UNREACHABLE:
    case EXIT_TAIL_CALL:
        builder_end(builder, EXIT_UNREACHABLE);
        return;
    case EXIT_JUMP:
        builder_jump(builder, map_cont(copier, exit->targets[0]), args);
        return;
    case EXIT_IF: {
        Cont *then = map_cont(copier, exit->targets[0]);
        builder_if(builder, args[0], then, map_cont(copier, exit->targets[1]));
        return;
    }
    case EXIT_SWITCH: {
        Cont **targets = ARENA_ARRAY(builder->arena, Cont *, exit->target_count);
        for (uint32_t t = 0; t < exit->target_count; t++)
            targets[t] = map_cont(copier, exit->targets[t]);
        builder_switch(builder, args[0], exit->low, targets, exit->target_count);
        return;
    }
    case EXIT_RETURN:
        if (copier->copy.done != NULL)
            builder_jump(builder, copier->copy.done, args);
        else
            builder_return(builder, args, exit->arg_count);
        return;
    case EXIT_RAISE:
        builder_raise(builder, args[0], exit->raise_kind);
        return;
    }
}

/* Returns whether the copy of `source` is reached, and is now current. */
static bool enter(Copier *copier, const Cont *source, bool is_peeled)
{
    Builder *builder = copier->builder;
    if (source->is_irreducible) {
        /* Its only way in may be a jump that is yet to be copied. */
        Cont *dominator = copier->ends[source->idom->index];
        if (dominator == NULL)
            return false;
        map_cont(copier, source)->idom = dominator;
    }
    Cont *cont = copier->conts[source->index];
    if (cont == NULL)
        return false;
    Atom **values = source->is_loop_header && !is_peeled ? builder_enter_loop(builder, cont)
                                                         : builder_enter(builder, cont);
    for (uint32_t i = 0; values != NULL && i < source->param_count; i++)
        copier->vars[source->params[i]->id] = values[i];
    if (is_peeled)
        copier->conts[source->index] = NULL;
    return values != NULL;
}

static void copy_cont(Copier *copier, const Cont *source)
{
    Builder *builder = copier->builder;
    copier->ends[source->index] = builder->current;
    for (const Let *let = source->first; let != NULL && builder->current != NULL; let = let->next) {
        builder->loc = let->loc;
        builder->origin = map_origin(copier, let->origin);
        if (let_is_call(let))
            copy_call_let(copier, let, let->next == NULL && source->exit.kind == EXIT_TAIL_CALL);
        else
            copy_primitive(copier, let);
    }
    if (builder->current != NULL)
        copy_exit(copier, &source->exit);
}

/* Copies from continuation `first` on. If `peeled` is not NULL, the jumps back to it are left
 * waiting in a fresh continuation. */
static void copy_conts(Copier *copier, uint32_t first, const Cont *peeled)
{
    Inliner *inliner = copier->inliner;
    const Conts *conts = &copier->copy.source->conts;
    uint32_t loop_depth = inliner->loop_depth;
    bool in_cold_code = inliner->in_cold_code;
    for (uint32_t c = first; c < conts->count; c++) {
        const Cont *source = conts->items[c];
        copier->ends[c] = NULL;
        if (c > 0 && !enter(copier, source, source == peeled))
            continue;
        inliner->loop_depth = loop_depth + source->loop_depth;
        inliner->in_cold_code = in_cold_code || (source->is_cold && !conts->items[0]->is_cold);
        copy_cont(copier, source);
    }
    inliner->loop_depth = loop_depth;
    inliner->in_cold_code = in_cold_code;
}

static const Cont *loop_to_peel(const Body *source, uint32_t peel)
{
    for (uint32_t c = 0; peel > 0 && c < source->conts.count; c++)
        if (source->conts.items[c]->is_self_loop)
            return source->conts.items[c];
    return NULL;
}

uint32_t copy_multiplicity(const Body *source, uint32_t peel)
{
    return loop_to_peel(source, peel) != NULL ? peel : 1;
}

static void copy_peeling(Copier *copier)
{
    const Conts *conts = &copier->copy.source->conts;
    const Cont *header = loop_to_peel(copier->copy.source, copier->copy.peel);
    copy_conts(copier, 0, header);
    for (uint32_t done = 1; header != NULL && copier->conts[header->index] != NULL; done++) {
        for (uint32_t c = header->index + 1; c < conts->count; c++)
            copier->conts[c] = NULL;
        /* Each iteration's sites need identities of their own. */
        copier->copy.via = inliner_repeat(copier->inliner, copier->copy.via);
        copier->last_inner = NULL;
        copy_conts(copier, header->index, done < copier->copy.peel ? header : NULL);
        if (done >= copier->copy.peel)
            break;
    }
}

void copy_body(Inliner *inliner, const Copy *copy)
{
    Builder *builder = inliner->builder;
    if (builder->current == NULL)
        return;
    const Body *source = copy->source;
    Copier copier = {
        .inliner = inliner,
        .builder = builder,
        .copy = *copy,
        .vars = ARENA_ARRAY(builder->arena, Atom *, source->var_count),
        .conts = ARENA_ARRAY(builder->arena, Cont *, source->conts.count),
        .ends = ARENA_ARRAY(builder->arena, Cont *, source->conts.count),
        .outer_handler = builder->current->handler,
        .markers_left = MARKER_ALLOWANCE + MARKERS_PER_VARIABLE * source->var_count,
    };
    copier.vars[source->closure->id] = copy->closure;
    copier.vars[source->region->id] = copy->region;
    for (uint32_t i = 0; i < source->param_count; i++)
        copier.vars[source->params[i]->id] = copy->args[i];

    const Loc *loc = builder->loc;
    const Origin *origin = builder->origin;
    copy_peeling(&copier);
    builder->current = NULL;
    builder->handler = copier.outer_handler;
    builder->loc = loc;
    builder->origin = origin;
}
