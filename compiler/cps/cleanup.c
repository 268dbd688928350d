#include "compiler/cps/cleanup.h"

#include "compiler/cps/dead.h"
#include "compiler/cps/flow.h"
#include "compiler/cps/promote.h"
#include "compiler/cps/rewrite.h"

enum { MAX_SWEEPS = 3 };

static bool has_let(const Cont *cont, bool (*wanted)(const Let *let))
{
    for (const Let *let = cont->first; let != NULL; let = let->next)
        if (wanted(let))
            return true;
    return false;
}

static bool begins_region(const Let *let)
{
    return let->op == OP_BEGIN_REGION;
}

/* The handlers on the way skip them too, so that a nest of them is walked once. */
static bool skip_idle_handlers(Cont *cont, const bool *catches)
{
    Cont *first = cont->handler, *catcher = first;
    while (catcher != NULL && !catches[catcher->index])
        catcher = catcher->handler;
    for (Cont *next; (next = cont->handler) != catcher; cont = next)
        cont->handler = catcher;
    return first != catcher;
}

/* A raise under its own handler is a jump, unless catching has regions to unwind. Returns
 * whether the flow changed. */
static bool simplify_handlers(Arena *arena, Body *body)
{
    const Conts *conts = &body->conts;
    bool has_handlers = false, unwinds = false, changed = false;
    for (uint32_t c = 0; c < conts->count; c++) {
        const Cont *cont = conts->items[c];
        has_handlers |= cont->handler != NULL;
        unwinds |= cont->handler != NULL && has_let(cont, begins_region);
    }
    if (!has_handlers)
        return false;
    bool *catches = ARENA_ARRAY(arena, bool, conts->count);
    for (uint32_t c = 0; c < conts->count; c++) {
        Cont *cont = conts->items[c];
        if (cont->handler == NULL)
            continue;
        if (cont->exit.kind == EXIT_RAISE && !unwinds) {
            cont_set_jump(arena, cont, cont->handler, cont->exit.args);
            changed = true;
        }
        catches[cont->handler->index] |=
            cont->exit.kind == EXIT_RAISE || has_let(cont, let_may_raise);
    }
    for (uint32_t c = 0; c < conts->count; c++)
        changed |= skip_idle_handlers(conts->items[c], catches);
    return changed;
}

/* Whether `cont` does nothing but pass its parameters on, by a jump or a return. */
static bool only_forwards(const Cont *cont, const uint32_t *uses)
{
    const Exit *exit = &cont->exit;
    if (cont->first != NULL || cont->is_handler || cont->is_loop_header ||
        (exit->kind != EXIT_JUMP && exit->kind != EXIT_RETURN))
        return false;
    uint32_t total = 0, forwarded = 0;
    for (uint32_t i = 0; i < cont->param_count; i++) {
        total += uses[cont->params[i]->id];
        for (uint32_t a = 0; a < exit->arg_count; a++)
            forwarded += exit->args[a] == cont->params[i];
    }
    return total == forwarded;
}

static void bypass(Arena *arena, Cont *cont, const Cont *target)
{
    Atom **passed = cont->exit.args;
    cont->exit = target->exit;
    cont->exit.args = ARENA_ARRAY(arena, Atom *, target->exit.arg_count);
    for (uint32_t a = 0; a < target->exit.arg_count; a++) {
        Atom *arg = cont->exit.args[a] = target->exit.args[a];
        for (uint32_t i = 0; i < target->param_count; i++)
            if (target->params[i] == arg)
                cont->exit.args[a] = passed[i];
    }
    if (cont->exit.kind == EXIT_JUMP)
        cont->exit.targets = arena_copy(arena, target->exit.targets, sizeof(Cont *));
}

/* Nothing is bypassed across a change of handler: it would skip a push or a pop. */
static bool shorten_exit(Arena *arena, Cont *cont, const bool *forwards)
{
    Exit *exit = &cont->exit;
    bool changed = false, all_same = true;
    for (uint32_t t = 0; t < exit->target_count; t++) {
        const Cont *target = exit->targets[t];
        if (forwards[target->index] && target->handler == cont->handler) {
            if (exit->kind == EXIT_JUMP) {
                bypass(arena, cont, target);
                return true;
            }
            if (target->exit.kind == EXIT_JUMP && target->exit.arg_count == 0) {
                exit->targets[t] = target->exit.targets[0];
                changed = true;
            }
        }
        all_same &= exit->targets[t] == exit->targets[0];
    }
    if (exit->kind == EXIT_JUMP || exit->target_count == 0 || !all_same)
        return changed;
    cont_set_jump(arena, cont, exit->targets[0], NULL);
    return true;
}

static bool shorten_jumps(Arena *arena, Body *body)
{
    const Conts *conts = &body->conts;
    const uint32_t *uses = body_count_uses(arena, body);
    bool *forwards = ARENA_ARRAY(arena, bool, conts->count);
    for (uint32_t c = 0; c < conts->count; c++)
        forwards[c] = only_forwards(conts->items[c], uses);
    bool changed = false;
    for (uint32_t c = conts->count; c-- > 0;)
        changed |= shorten_exit(arena, conts->items[c], forwards);
    return changed;
}

static bool merge_runs(const Body *body)
{
    bool changed = false;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        while (cont->exit.kind == EXIT_JUMP) {
            Cont *next = cont->exit.targets[0];
            if (next->preds.count != 1 || next->param_count > 0 || next->handler != cont->handler)
                break;
            if (next->first != NULL) {
                *(cont->last != NULL ? &cont->last->next : &cont->first) = next->first;
                cont->last = next->last;
            }
            cont->exit = next->exit;
            next->exit = (Exit){ 0 };
            changed = true;
        }
    }
    return changed;
}

/* A call whose results are returned at once, as when its region has gone, is a tail call. */
static void recover_tail_call(Cont *cont)
{
    Let *call = cont->last;
    if (cont->exit.kind != EXIT_RETURN || call == NULL || !let_is_call(call) ||
        call->result_count != cont->exit.arg_count ||
        (call->attributes != NULL && call->attributes->is_nontail))
        return;
    for (uint32_t i = 0; i < call->result_count; i++)
        if (call->results[i] != cont->exit.args[i])
            return;
    call->result_count = cont->exit.arg_count = 0;
    cont->exit.kind = EXIT_TAIL_CALL;
}

bool body_cleanup(Unit *unit, Arena *arena, const Code *code, Body *body)
{
    (void)unit;
    flow_analyse(arena, body);
    bool exposed = false;
    for (uint32_t sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        if (simplify_handlers(arena, body)) {
            flow_analyse(arena, body);
            exposed = true;
        }
        if (sweep == 0)
            exposed |= body_promote_cells(arena, body);
        exposed |= body_forward_params(arena, body);
        body_remove_dead(arena, code->attributes.inline_ != INLINE_NEVER ? code : NULL, body);
        if (body->conts.count == 1)
            break;
        if (merge_runs(body))
            flow_analyse(arena, body);
        if (!shorten_jumps(arena, body))
            break;
        flow_analyse(arena, body);
    }
    for (uint32_t c = 0; code->role != ROLE_INITIALISER && c < body->conts.count; c++)
        recover_tail_call(body->conts.items[c]);
    return exposed;
}
