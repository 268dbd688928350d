#include "compiler/simplify/worker.h"

#include "compiler/cps/flow.h"
#include "compiler/cps/rewrite.h"
#include "compiler/inlining/summary.h"
#include "compiler/simplify/convention.h"

typedef struct {
    Cursor cursor;
    Code *wrapper, *worker;
    Convention convention;
} Splitter;

static bool stays_out_of_line(const Unit *unit, const Code *code)
{
    const FunctionAttributes *attributes = &code->attributes;
    if (code->role == ROLE_INITIALISER || attributes->is_stub || attributes->is_functor ||
        attributes->is_probe_handler || code->summary.never_returns)
        return false;
    if (code->summary.is_recursive || attributes->inline_ == INLINE_NEVER)
        return true;
    return attributes->inline_ != INLINE_ALWAYS &&
           code->summary.size > unit->compiler->options->usual_small_size;
}

/* Writes a call of the worker in place of `model`, a call of the wrapper. Returns the parts of
 * its result, unless that is whole or `keeps_results`. */
static Atoms call_worker(Splitter *splitter, const Let *model, bool keeps_results)
{
    Cursor *cursor = &splitter->cursor;
    Atoms args = { 0 }, parts = { 0 };
    vec_push(cursor->arena, &args, model->args[0]);
    for (uint32_t i = 1; i < model->arg_count; i++)
        form_take_apart(cursor, &splitter->convention.params[i - 1], model->args[i], &args);
    if (!keeps_results)
        form_new_parts(cursor->arena, cursor->body, &splitter->convention.result, &parts);

    Let call = *model;
    call.callee = splitter->worker;
    call.arg_count = args.count;
    call.result_count = keeps_results ? model->result_count : parts.count;
    vec_push(cursor->arena, &args, let_region(model));
    call.args = args.items;
    Let *written = let_clone(cursor->arena, &call);
    for (uint32_t i = 0; i < written->result_count; i++)
        let_bind(written, i, keeps_results ? model->results[i] : parts.items[i]);
    cursor_insert(cursor, written);
    written->origin = model->origin;
    return parts;
}

static void redirect_self_call(Splitter *splitter, Let *call, Substitution *renamed)
{
    Cursor *cursor = &splitter->cursor;
    Form result = splitter->convention.result;
    bool keeps_results = call->result_count == 0 || result.kind == FORM_WHOLE;
    cont_remove(cursor->cont, cursor->previous, call);
    Atom **parts = call_worker(splitter, call, keeps_results).items;
    if (!keeps_results)
        substitution_add(renamed, call->results[0], form_rebuild(cursor, &result, &parts));
}

static void edit_cont(Splitter *splitter, Cont *cont, Substitution *renamed)
{
    Cursor *cursor = &splitter->cursor;
    cursor_move(cursor, cont, NULL);
    for (Let *let; (let = cursor_next(cursor)) != NULL;) {
        if (is_self_call(splitter->wrapper, let))
            redirect_self_call(splitter, let, renamed);
        else
            cursor_move(cursor, cursor->cont, let);
    }
    cont = cursor->cont;
    if (cont->exit.kind != EXIT_RETURN || splitter->convention.result.kind == FORM_WHOLE)
        return;
    Atoms parts = { 0 };
    form_take_apart(cursor, &splitter->convention.result, cont->exit.args[0], &parts);
    cont->exit.args = parts.items;
    cont->exit.arg_count = parts.count;
}

/* The body still builds and takes apart the same values; its next rewrite cancels that. */
static void edit_body(Splitter *splitter, Body *body)
{
    Cursor *cursor = &splitter->cursor;
    cursor->body = body;
    Substitution renamed = substitution_new(cursor->arena, body);
    for (uint32_t c = 0, count = body->conts.count; c < count; c++)
        edit_cont(splitter, body->conts.items[c], &renamed);

    Atoms params = { 0 };
    for (uint32_t i = 0; i < body->param_count; i++)
        form_new_parts(cursor->arena, body, &splitter->convention.params[i], &params);
    cursor_move(cursor, body->conts.items[0], NULL);
    Atom **parts = params.items;
    for (uint32_t i = 0; i < body->param_count; i++)
        substitution_add(&renamed, body->params[i],
                         form_rebuild(cursor, &splitter->convention.params[i], &parts));
    substitution_apply(&renamed, body);
    body->params = params.items;
    body->param_count = splitter->worker->param_count = params.count;
    flow_analyse(cursor->arena, body);
}

/* The worker's own sites are removed, and the wrapper's copies of them are not. */
static void give_own_sites(SiteTable *sites, const Cont *cont)
{
    for (Let *let = cont->first; let != NULL; let = let->next) {
        if (!let_has_allocation_site(let))
            continue;
        const Site *site = let->origin->site;
        site = site_at(sites, site->owner, SITE_ALLOC, ORDINALS_WRAPPER + site->ordinal, site->loc);
        let->origin = origin_of(sites, site, let->origin->via);
    }
}

static Body *write_wrapper(Splitter *splitter, const Body *original)
{
    Cursor *cursor = &splitter->cursor;
    Arena *arena = cursor->arena;
    const Code *wrapper = splitter->wrapper;
    Body *body = cursor->body = body_new(arena, original->param_count);
    body->closure->fact = original->closure->fact;
    Atom **args = ARENA_ARRAY(arena, Atom *, body->param_count + 2);
    args[0] = wrapper->summary.uses_closure ? body->closure : unit_int(cursor->unit, 0);
    for (uint32_t i = 0; i < body->param_count; i++)
        args[i + 1] = body->params[i] = body_new_var_like(arena, body, original->params[i]);
    args[body->param_count + 1] = body->region;

    Cont *entry = body->conts.items[0];
    cursor_move(cursor, entry, NULL);
    cursor->loc = wrapper->definition != NULL ? &wrapper->definition->loc : NULL;
    Let call = { .op = OP_CALL, .args = args, .arg_count = body->param_count + 1 };
    call.has_region = wrapper->summary.allocates_in_caller_region;
    bool is_tail = splitter->convention.result.kind == FORM_WHOLE;
    Atom **parts = call_worker(splitter, &call, is_tail).items;
    entry->exit = (Exit){ .kind = is_tail ? EXIT_TAIL_CALL : EXIT_RETURN, .loc = cursor->loc };
    if (!is_tail) {
        Atom *result = form_rebuild(cursor, &splitter->convention.result, &parts);
        cursor->cont->exit.args = arena_copy(arena, &result, sizeof result);
        cursor->cont->exit.arg_count = 1;
    }
    for (uint32_t c = 0; c < body->conts.count; c++)
        give_own_sites(cursor->unit->sites, body->conts.items[c]);
    flow_analyse(arena, body);
    return body_clone(&cursor->unit->compiler->arena, arena, body);
}

static Code *new_worker(Unit *unit, const Code *code)
{
    Code *worker = code_new(unit, code->definition, code->group, code->index, 0);
    worker->name = code->name;
    worker->loop_site = code->loop_site;
    worker->role = ROLE_WORKER;
    worker->state = CODE_SIMPLIFYING;
    worker->attributes = code->attributes;
    worker->summary = code->summary;
    worker->summary.retained_params = UINT64_MAX;
    worker->via = code->via;
    worker->maker = code->maker;
    worker->use_count = code->use_count;
    worker->decisions = code->decisions;
    worker->was_inlined = code->was_inlined;
    worker->size_before = code->size_before;
    worker->converted = code->converted;
    worker->body = code->body;
    return worker;
}

Code *worker_split(Unit *unit, Arena *arena, Code *code)
{
    Splitter splitter = { .cursor = { .unit = unit, .arena = arena }, .wrapper = code };
    if (!stays_out_of_line(unit, code) ||
        !convention_choose(unit, arena, code, code->body, &splitter.convention))
        return NULL;
    Code *worker = splitter.worker = new_worker(unit, code);
    if (splitter.convention.result.kind == FORM_WHOLE)
        worker->result_shape = code->result_shape;
    code->body = write_wrapper(&splitter, worker->body);
    edit_body(&splitter, worker->body);
    code_summarise(unit, worker);

    code->role = ROLE_WRAPPER;
    code->state = CODE_DONE;
    code->attributes = (FunctionAttributes){ .is_stub = true };
    code->loop_site = NULL;
    code->decisions = (Decisions){ 0 };
    code->converted = NULL;
    code->size_before = 0;
    return worker;
}
