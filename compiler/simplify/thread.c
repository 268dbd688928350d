/* Jump threading, which is what makes a match on the result of an inlined match direct. The
 * join is copied once for each arm that some jump is known to take. Its variables then have
 * several definitions, so those used beyond it pass through cells, which the clean-up turns
 * back into parameters. */
#include "compiler/cps/builder.h"
#include "compiler/cps/flow.h"
#include "compiler/inlining/cost.h"
#include "compiler/simplify/edit.h"
#include "compiler/simplify/transforms.h"

enum { MAX_JOIN_SIZE = 12, MAX_JOIN_LETS = 24 };

typedef struct {
    Cont *join;
    Cont *pred;
    Cont *arm; /* NULL if the jump gets a copy of its own, test and all */
} Shortcut;

typedef struct {
    Cursor cursor;
    Builder folder; /* writes a body that is thrown away */
    Atom **values;  /* by id: what a variable of the join stands for, on one way through it */
    uint32_t var_count;
    VEC(Shortcut) shortcuts;
} Threader;

static bool can_copy(const Let *let)
{
    return !let_is_call(let) && let->op != OP_INIT_STATIC && let->op != OP_MAKE_CLOSURE &&
           let->op != OP_BEGIN_REGION && let->op != OP_CELL_NEW;
}

static bool is_small_test(const Cont *cont)
{
    if (cont->param_count == 0 || cont->is_handler || cont->is_loop_header ||
        (cont->exit.kind != EXIT_IF && cont->exit.kind != EXIT_SWITCH))
        return false;
    uint32_t size = 0, count = 0;
    for (const Let *let = cont->first; let != NULL; let = let->next)
        if (!can_copy(let) || (size += cost_of_let(let)) > MAX_JOIN_SIZE || ++count > MAX_JOIN_LETS)
            return false;
    return true;
}

static Atom *value_of(const Threader *threader, Atom *atom)
{
    bool is_mapped = atom->form == ATOM_VAR && threader->values[atom->id] != NULL;
    return is_mapped ? threader->values[atom->id] : atom;
}

static void forget_values(Threader *threader, const Cont *join)
{
    for (uint32_t i = 0; i < join->param_count; i++)
        threader->values[join->params[i]->id] = NULL;
    for (const Let *let = join->first; let != NULL; let = let->next)
        if (let->result_count > 0)
            threader->values[let->results[0]->id] = NULL;
}

static Atom *scrutinee_from(Threader *threader, const Cont *join, const Cont *pred)
{
    for (uint32_t i = 0; i < join->param_count; i++)
        threader->values[join->params[i]->id] = pred->exit.args[i];
    for (const Let *let = join->first; let != NULL; let = let->next) {
        if (op_info[let->op].effect != EFFECT_PURE)
            continue;
        Atom *args[2];
        Let copy = *let;
        copy.args = args;
        for (uint32_t i = 0; i < let->arg_count; i++)
            args[i] = value_of(threader, let->args[i]);
        const Atom *result = let->results[0];
        threader->values[result->id] =
            builder_let(&threader->folder, &copy, result->kind, result->shape);
    }
    Atom *scrutinee = value_of(threader, join->exit.args[0]);
    forget_values(threader, join);
    return scrutinee;
}

static Cont *arm_taken(const Exit *exit, const Atom *scrutinee)
{
    if (scrutinee->form != ATOM_WORD)
        return NULL;
    int64_t number = scrutinee->word >> 1;
    uint64_t arm = exit->kind == EXIT_IF ? number == 0 : (uint64_t)number - (uint64_t)exit->low;
    return arm < exit->target_count ? exit->targets[arm] : NULL;
}

static void find_shortcuts(Threader *threader, Cont *join)
{
    bool is_bare = join->first == NULL && join->exit.kind == EXIT_IF;
    for (uint32_t p = 0; p < join->preds.count; p++) {
        Cont *pred = join->preds.items[p];
        Atom *scrutinee = scrutinee_from(threader, join, pred);
        Cont *arm = arm_taken(&join->exit, scrutinee);
        /* A comparison that is tested where it is made never becomes a boolean. */
        bool fuses = is_bare && scrutinee != join->exit.args[0] &&
                     (atom_def(scrutinee, OP_COMPARE) || atom_def(scrutinee, OP_FCOMPARE));
        if (arm != NULL || fuses)
            vec_push(threader->cursor.arena, &threader->shortcuts, (Shortcut){ join, pred, arm });
    }
}

static void demote(Threader *threader, Atom **cells, const Uses *uses, Atom *var)
{
    Cont *home = uses->home[var->id];
    const Use *use = uses->first[var->id];
    while (use != NULL && use->cont == home)
        use = use->next;
    if (use == NULL)
        return;
    Cursor *cursor = &threader->cursor;
    cursor_move(cursor, cursor->body->conts.items[0], NULL);
    cells[var->id] = cursor_new_cell(cursor, var, placeholder(cursor->unit, var->kind));
    cursor_move(cursor, home, home->last);
    cursor_set_cell(cursor, cells[var->id], var);
}

static void read_cells(Threader *threader, Atom *const *cells, const Uses *uses, Atom **operands,
                       uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Atom *var = operands[i];
        if (var->form == ATOM_VAR && var->id < threader->var_count && cells[var->id] != NULL &&
            uses->home[var->id] != threader->cursor.cont)
            operands[i] = cursor_get_cell(&threader->cursor, cells[var->id]);
    }
}

static void demote_joins(Threader *threader)
{
    Cursor *cursor = &threader->cursor;
    const Conts *conts = &cursor->body->conts;
    Uses uses = uses_find(cursor->arena, cursor->body);
    Atom **cells = ARENA_ARRAY(cursor->arena, Atom *, threader->var_count);
    for (uint32_t s = 0; s < threader->shortcuts.count; s++) {
        const Cont *join = threader->shortcuts.items[s].join;
        if (s > 0 && threader->shortcuts.items[s - 1].join == join)
            continue;
        for (uint32_t i = 0; i < join->param_count; i++)
            demote(threader, cells, &uses, join->params[i]);
        for (const Let *let = join->first; let != NULL; let = let->next)
            if (let->result_count > 0)
                demote(threader, cells, &uses, let->results[0]);
    }
    for (uint32_t c = 0; c < conts->count; c++) {
        Cont *cont = conts->items[c];
        cursor_move(cursor, cont, NULL);
        for (Let *let; (let = cursor_next(cursor)) != NULL; cursor_move(cursor, cont, let))
            read_cells(threader, cells, &uses, let->args, let_use_count(let));
        read_cells(threader, cells, &uses, cont->exit.args, cont->exit.arg_count);
    }
}

static Atom *rename_var(Threader *threader, const Atom *var)
{
    const Cursor *cursor = &threader->cursor;
    return threader->values[var->id] = body_new_var_like(cursor->arena, cursor->body, var);
}

static Cont *copy_join(Threader *threader, const Cont *join, Cont *arm)
{
    Arena *arena = threader->cursor.arena;
    Cont *copy = body_new_cont(arena, threader->cursor.body, join->param_count, join->handler);
    for (uint32_t i = 0; i < join->param_count; i++)
        copy->params[i] = rename_var(threader, join->params[i]);
    for (const Let *source = join->first; source != NULL; source = source->next) {
        Let *let = let_clone(arena, source);
        for (uint32_t i = 0; i < let_use_count(let); i++)
            let->args[i] = value_of(threader, let->args[i]);
        if (let->result_count > 0)
            let_bind(let, 0, rename_var(threader, source->results[0]));
        cont_insert(copy, copy->last, let);
    }
    copy->exit = join->exit;
    if (arm != NULL)
        cont_set_jump(arena, copy, arm, NULL);
    else
        cont_set_if(arena, copy, value_of(threader, join->exit.args[0]), join->exit.targets[0],
                    join->exit.targets[1]);
    forget_values(threader, join);
    return copy;
}

static void take_shortcuts(Threader *threader)
{
    Arena *arena = threader->cursor.arena;
    const Body *body = threader->cursor.body;
    threader->values = ARENA_ARRAY(arena, Atom *, body->var_count);
    /* By arm: the copy that leads to it, and of which join. */
    Shortcut *copies = ARENA_ARRAY(arena, Shortcut, body->conts.count);
    for (uint32_t s = 0; s < threader->shortcuts.count; s++) {
        Shortcut shortcut = threader->shortcuts.items[s];
        Shortcut own = { 0 };
        Shortcut *copy = shortcut.arm != NULL ? &copies[shortcut.arm->index] : &own;
        if (copy->join != shortcut.join)
            *copy =
                (Shortcut){ shortcut.join, copy_join(threader, shortcut.join, shortcut.arm), 0 };
        shortcut.pred->exit.targets[0] = copy->pred;
    }
}

static Cont *new_arm(const Cursor *cursor, const Cont *model, uint32_t index, int64_t order)
{
    Cont *arm = body_new_cont(cursor->arena, cursor->body, 0, model->handler);
    cont_set_jump(cursor->arena, arm, model->exit.targets[0], model->exit.args);
    arm->exit.args[index] = unit_int(cursor->unit, order);
    return arm;
}

static void branch_on(Cursor *cursor, Cont *cont, Condition condition, const Let *order, Cont *then,
                      Cont *otherwise)
{
    cursor_move(cursor, cont, cont->last);
    Atom *test = cursor_let(cursor, OP_COMPARE, condition, KIND_VALUE, order->args, 2);
    cont_set_if(cursor->arena, cont, test, then, otherwise);
}

/* A three-way comparison that a join tests at once becomes three jumps with constants. */
static bool expand_orders(Cursor *cursor, const Cont *join)
{
    const Let *test = atom_def(join->exit.args[0], OP_COMPARE);
    uint32_t index = 0;
    while (test != NULL && index < join->param_count && join->params[index] != test->args[0])
        index++;
    if (test == NULL || index == join->param_count || test->args[1]->form != ATOM_WORD)
        return false;
    bool changed = false;
    for (uint32_t p = 0; p < join->preds.count; p++) {
        Cont *pred = join->preds.items[p];
        const Let *order = atom_def(pred->exit.args[index], OP_ORDER);
        if (order == NULL)
            continue;
        Cont *unequal = body_new_cont(cursor->arena, cursor->body, 0, pred->handler);
        branch_on(cursor, unequal, COND_LT, order, new_arm(cursor, pred, index, -1),
                  new_arm(cursor, pred, index, 1));
        branch_on(cursor, pred, COND_EQ, order, new_arm(cursor, pred, index, 0), unequal);
        changed = true;
    }
    return changed;
}

static void expand_all_orders(Cursor *cursor)
{
    bool changed = false;
    for (uint32_t c = 0, count = cursor->body->conts.count; c < count; c++)
        if (is_small_test(cursor->body->conts.items[c]))
            changed |= expand_orders(cursor, cursor->body->conts.items[c]);
    if (changed)
        flow_analyse(cursor->arena, cursor->body);
}

bool thread_jumps(Unit *unit, Arena *arena, Code *code, Body *body)
{
    Threader threader = { .cursor = { .unit = unit, .arena = arena, .body = body } };
    expand_all_orders(&threader.cursor);
    threader.var_count = body->var_count;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        if (!is_small_test(body->conts.items[c]))
            continue;
        if (threader.values == NULL) {
            threader.values = ARENA_ARRAY(arena, Atom *, body->var_count);
            builder_start(&threader.folder, unit, arena, code);
        }
        find_shortcuts(&threader, body->conts.items[c]);
    }
    if (threader.shortcuts.count == 0)
        return false;
    demote_joins(&threader);
    take_shortcuts(&threader);
    return true;
}
