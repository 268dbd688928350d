/* Two-way and many-way exits: conditional moves, branches, trees of them and jump tables. */
#include "compiler/backend/amd64/select.h"

enum { MAX_SPECULATED_LETS = 2, MAX_CONDITIONAL_MOVES = 2, MAX_COMPARED_RUNS = 4 };

static bool is_cheap(const Let *let)
{
    Op op = let->op;
    return op == OP_ADD || op == OP_SUB || op == OP_AND || op == OP_OR || op == OP_XOR ||
           ((op == OP_SHL || op == OP_SHR || op == OP_SAR) && let->args[1]->form == ATOM_WORD);
}

/* Whether `arm` only does a little arithmetic on its way to a jump. */
static bool can_speculate(const Selector *selector, const Cont *arm, uint32_t *let_count)
{
    const Lets *lets = &selector->schedule.plans[arm->index].lets;
    if (arm->preds.count != 1 || arm->exit.kind != EXIT_JUMP || arm->is_cold ||
        arm->handler != selector->cont->handler)
        return false;
    for (uint32_t i = 0; i < lets->count; i++) {
        if (lets->items[i]->op == OP_MARKER && !selector->options->inlining_profile)
            continue;
        if (!is_cheap(lets->items[i]) || ++*let_count > MAX_SPECULATED_LETS)
            return false;
    }
    return true;
}

static bool suits_conditional_moves(const Selector *selector, const Exit *exit)
{
    const Cont *yes = exit->targets[0], *no = exit->targets[1];
    uint32_t let_count = 0, moves = 0;
    if (!can_speculate(selector, yes, &let_count) || !can_speculate(selector, no, &let_count) ||
        yes->exit.targets[0] != no->exit.targets[0])
        return false;
    for (uint32_t i = 0; i < yes->exit.arg_count; i++) {
        if (yes->exit.args[i] == no->exit.args[i])
            continue;
        if (yes->exit.args[i]->kind == KIND_FLOAT)
            return false;
        moves++;
    }
    return moves <= MAX_CONDITIONAL_MOVES;
}

static void move_conditionally(Selector *selector, const Exit *exit, Test test)
{
    const Exit *yes = &exit->targets[0]->exit, *no = &exit->targets[1]->exit;
    for (int i = 0; i < 2; i++) {
        select_lets(selector, exit->targets[i]);
        selector->places[exit->targets[i]->index].is_absorbed = true;
    }
    Operand *arguments = ARENA_ARRAY(selector->function->arena, Operand, yes->arg_count);
    for (uint32_t i = 0; i < yes->arg_count; i++) {
        arguments[i] = select_plain(selector, yes->args[i]);
        if (yes->args[i] == no->args[i])
            continue;
        Instr *move = select_testing(selector, M_SELECT, test);
        move->operands[3] = arguments[i];
        move->operands[4] = select_plain(selector, no->args[i]);
        move->operands[0] = arguments[i] =
            operand_value(machine_new_value(selector->function, class_of_kind(yes->args[i]->kind)));
    }
    select_jump(selector, yes->targets[0], arguments);
}

/* Lists and options are mostly not empty, arrays not flat, and probes not enabled. */
static bool seldom_holds(const Atom *condition)
{
    return atom_def(condition, OP_IS_INT) || atom_def(condition, OP_IS_FLOAT_ARRAY) ||
           atom_def(condition, OP_PROBE_ENABLED);
}

void select_if(Selector *selector, const Exit *exit)
{
    Test test = select_test(selector, exit->args[0]);
    bool is_one_flag = test.kind != TEST_FLOAT || test.condition > COND_NE;
    if (is_one_flag && suits_conditional_moves(selector, exit)) {
        move_conditionally(selector, exit, test);
        return;
    }
    select_testing(selector, M_BRANCH, test);
    Block *yes = select_edge(selector, exit->targets[0]);
    select_edge(selector, exit->targets[1]);
    yes->is_unlikely = seldom_holds(exit->args[0]);
    yes->is_cold |= atom_def(exit->args[0], OP_PROBE_ENABLED) != NULL;
}

/* The cases of a switch, as runs that have the same target. */
typedef struct {
    const Exit *exit;
    uint32_t starts[MAX_COMPARED_RUNS + 1];
    uint32_t count;
} Runs;

static void branch_on_case(Selector *selector, const Exit *exit, Condition condition,
                           uint32_t index)
{
    Atom bound = { ATOM_WORD, KIND_VALUE, .word = 2 * (exit->low + index) + 1 };
    select_testing(selector, M_BRANCH,
                   select_comparison(selector, condition, exit->args[0], &bound));
}

static void split_runs(Selector *selector, const Runs *runs, uint32_t first, uint32_t end);

static void reach_runs(Selector *selector, const Runs *runs, uint32_t first, uint32_t end)
{
    if (end - first == 1) {
        select_edge(selector, runs->exit->targets[runs->starts[first]]);
        return;
    }
    Block *from = selector->block;
    selector->block = select_successor(selector);
    split_runs(selector, runs, first, end);
    selector->block = from;
}

static void split_runs(Selector *selector, const Runs *runs, uint32_t first, uint32_t end)
{
    const uint32_t *starts = runs->starts;
    Cont *const *targets = runs->exit->targets;
    uint32_t middle = (first + end) / 2;
    if (end - first == 3 && targets[starts[first]] == targets[starts[first + 2]] &&
        starts[middle] + 1 == starts[middle + 1]) {
        branch_on_case(selector, runs->exit, COND_EQ, starts[middle]);
        reach_runs(selector, runs, middle, middle + 1);
        reach_runs(selector, runs, first, first + 1);
        return;
    }
    branch_on_case(selector, runs->exit, COND_LT, starts[middle]);
    reach_runs(selector, runs, first, middle);
    reach_runs(selector, runs, middle, end);
}

/* The address of the entry, but for the table's own. */
static Operand table_entry(Selector *selector, const Exit *exit)
{
    const Atom *scrutinee = exit->args[0];
    bool is_untagged =
        scrutinee->form == ATOM_VAR && selector_variable(selector, scrutinee)->untagged;
    int64_t first = is_untagged ? exit->low : 2 * exit->low + 1;
    Operand entry = sum_at(0, 0);
    entry.scale = is_untagged ? 8 : 4;
    entry.index =
        is_untagged ? select_untagged(selector, scrutinee) : select_value(selector, scrutinee);
    if (first == (int16_t)first)
        entry.number = -first * entry.scale;
    else
        entry.index = select_settle(selector, sum_at(entry.index, -first));
    return entry;
}

static void jump_through_table(Selector *selector, const Exit *exit)
{
    Operand entry = table_entry(selector, exit);
    Instr *instr = select_instr(selector, M_SWITCH, 0, 1);
    instr->operands[0] = entry;
    instr->number = exit->target_count;
    instr->cases = ARENA_ARRAY(selector->function->arena, uint32_t, exit->target_count);
    for (uint32_t i = 0; i < exit->target_count; i++) {
        Place *place = &selector->places[exit->targets[i]->index];
        if (place->switcher != selector->cont) {
            place->switcher = selector->cont;
            place->successor = selector->block->successors.count;
            select_edge(selector, exit->targets[i]);
        }
        instr->cases[i] = place->successor;
    }
}

void select_switch(Selector *selector, const Exit *exit)
{
    Runs runs = { .exit = exit, .count = 1 };
    for (uint32_t i = 1; i < exit->target_count && runs.count <= MAX_COMPARED_RUNS; i++)
        if (exit->targets[i] != exit->targets[i - 1])
            runs.starts[runs.count++] = i;
    if (runs.count == 1)
        select_jump(selector, exit->targets[0], &(Operand){ 0 });
    else if (runs.count <= MAX_COMPARED_RUNS)
        split_runs(selector, &runs, 0, runs.count);
    else
        jump_through_table(selector, exit);
}
