/* Conditions, as tests that a branch, a conditional move or a check performs itself. */
#include "compiler/backend/amd64/select.h"

#include "runtime/abi.h"

enum { TAGGED_FALSE = 1, TAGGED_TRUE = 3 };

static Test compare(Condition condition, Operand left, Operand right)
{
    return (Test){ TEST_COMPARE, condition, 8, left, right };
}

static Test negate(Test test)
{
    test.condition ^= 1;
    return test;
}

static Test compare_tag(Selector *selector, Condition condition, const Atom *block, int64_t tag)
{
    if (condition >= COND_LT && condition < COND_BELOW)
        condition += COND_BELOW - COND_LT;
    return (Test){ TEST_COMPARE, condition, 1, select_address(selector, block, -8),
                   operand_number(tag) };
}

static Test test_bits(Selector *selector, Condition condition, const Atom *word, int64_t mask)
{
    return (Test){ TEST_BITS, condition, mask == (uint8_t)mask ? 1 : 8,
                   select_readable(selector, word), operand_number(mask) };
}

/* The bits of its first operand that are zero exactly when `let` yields zero; or 0. */
static int64_t deciding_bits(const Let *let)
{
    if ((let->op != OP_AND && let->op != OP_MOD) || let->args[1]->form != ATOM_WORD)
        return 0;
    int64_t tag = let->args[1]->kind == KIND_VALUE, constant = let->args[1]->word - tag;
    if (!fits_int32(constant))
        return 0;
    if (let->op == OP_AND)
        return constant;
    return __builtin_popcountll(constant) == 1 ? (constant - 1) & ~tag : 0;
}

static Test compare_with_word(Selector *selector, Condition condition, const Atom *a, int64_t word)
{
    const Let *def = select_foldable(selector, a);
    bool is_equality = condition <= COND_NE, is_tagged = a->kind == KIND_VALUE;
    if (def && def->op == OP_TAG_OF && word > 0 && word >> 1 <= UINT8_MAX)
        return compare_tag(selector, condition, def->args[0], word >> 1);
    if (def && is_equality && word == is_tagged && deciding_bits(def) != 0)
        return test_bits(selector, condition, def->args[0], deciding_bits(def));
    if (a->form == ATOM_VAR && selector_variable(selector, a)->untagged != 0) {
        Operand left = operand_value(selector_variable(selector, a)->untagged);
        return compare(condition, left, select_number(selector, word >> 1));
    }
    Operand left = select_readable(selector, a);
    return compare(condition, left, select_number(selector, word));
}

static ValueId untagged_of(const Selector *selector, const Atom *atom)
{
    return atom->form == ATOM_VAR ? selector_variable(selector, atom)->untagged : 0;
}

Test select_comparison(Selector *selector, Condition condition, const Atom *a, const Atom *b)
{
    if (b->form == ATOM_WORD)
        return compare_with_word(selector, condition, a, b->word);
    if (b->form == ATOM_VAR && a->form != ATOM_VAR)
        return select_comparison(selector, condition_swap(condition), b, a);
    if (untagged_of(selector, a) != 0 && untagged_of(selector, b) != 0)
        return compare(condition, operand_value(untagged_of(selector, a)),
                       operand_value(untagged_of(selector, b)));
    Operand right = select_source(selector, b);
    if (right.kind == OPERAND_IMMEDIATE)
        return compare(condition, select_readable(selector, a), right);
    if (right.kind == OPERAND_VALUE && select_is_unread(selector, a))
        return compare(condition, select_readable(selector, a), operand_value(right.value));
    return compare(condition, operand_value(select_value(selector, a)), right);
}

/* An unordered comparison sets the carry, so "above" is false of a NaN and "below" is not. */
static Test compare_floats(Selector *selector, Condition condition, const Atom *a, const Atom *b)
{
    if (condition == COND_LT || condition == COND_LE)
        return compare_floats(selector, condition_swap(condition), b, a);
    if (condition > COND_NE)
        condition = condition == COND_GT ? COND_ABOVE : COND_NOT_BELOW;
    Operand left = operand_value(select_value(selector, a));
    return (Test){ TEST_FLOAT, condition, 8, left, select_readable(selector, b) };
}

static Test test_probe(Selector *selector, const Let *let)
{
    Output *output = selector->output;
    uint32_t probe = output_probe(output, let->name, let->imm != 0);
    select_instr(selector, M_PROBE, 0, 0)->number = probe;
    Operand semaphore = operand_at(NO_REGISTER, output->probes.items[probe].semaphore, 0);
    return (Test){ TEST_COMPARE, COND_NE, sizeof(uint16_t), semaphore, operand_number(0) };
}

static bool is_test(const Let *let)
{
    return let->op == OP_COMPARE || let->op == OP_FCOMPARE || let->op == OP_IS_INT ||
           let->op == OP_IS_FLOAT_ARRAY || let->op == OP_PROBE_ENABLED;
}

static Test test_of_let(Selector *selector, const Let *let)
{
    if (let->op == OP_COMPARE)
        return select_comparison(selector, let->imm, let->args[0], let->args[1]);
    if (let->op == OP_FCOMPARE)
        return compare_floats(selector, let->imm, let->args[0], let->args[1]);
    if (let->op == OP_IS_INT)
        return test_bits(selector, COND_NE, let->args[0], 1);
    if (let->op == OP_IS_FLOAT_ARRAY)
        return compare_tag(selector, COND_EQ, let->args[0], ABI_TAG_DOUBLE_ARRAY);
    return test_probe(selector, let);
}

/* A test of one register is as cheap to repeat as to remember. */
static bool is_repeatable(const Selector *selector, const Let *let)
{
    const Variable *result = selector_variable(selector, let->results[0]);
    if (let->op == OP_PROBE_ENABLED)
        return result->value == 0;
    return result->value == 0 || result->epoch == selector->epoch || let->op == OP_IS_INT ||
           (let->op == OP_COMPARE && let->args[1]->form != ATOM_VAR);
}

Test select_test(Selector *selector, const Atom *condition)
{
    const Let *def = condition->form == ATOM_VAR ? condition->def : NULL;
    if (def && is_test(def) && is_repeatable(selector, def))
        return test_of_let(selector, def);
    if (def && def->op == OP_XOR && def->args[1]->form == ATOM_WORD &&
        def->args[1]->word == TAGGED_TRUE && def->args[0]->form == ATOM_VAR && def->args[0]->def &&
        is_test(def->args[0]->def))
        return negate(select_test(selector, def->args[0]));
    return compare_with_word(selector, COND_NE, condition, TAGGED_FALSE);
}

Instr *select_testing(Selector *selector, MachineOp op, Test test)
{
    Instr *instr =
        select_instr(selector, op, op == M_SET || op == M_SELECT, op == M_SELECT ? 4 : 2);
    instr->test = test.kind;
    instr->condition = test.condition;
    instr->width = test.width;
    instr_inputs(instr)[0] = test.left;
    instr_inputs(instr)[1] = test.right;
    return instr;
}

static ValueId as_bit(Selector *selector, Test test)
{
    Instr *set = select_testing(selector, M_SET, test);
    set->operands[0] = operand_value(machine_new_value(selector->function, CLASS_WORD));
    return instr_result(set);
}

static ValueId difference(Selector *selector, ValueId a, ValueId b)
{
    return select_binary(selector, M_SUB, CLASS_WORD, operand_value(a), operand_value(b));
}

static ValueId order_words(Selector *selector, const Atom *a, const Atom *b)
{
    ValueId greater = as_bit(selector, select_comparison(selector, COND_GT, a, b));
    ValueId less = as_bit(selector, select_comparison(selector, COND_LT, a, b));
    return difference(selector, greater, less);
}

/* One if `a` comes after `b`, were `b` not a NaN; or if neither is. */
static ValueId rank_float(Selector *selector, const Atom *a, const Atom *b)
{
    ValueId greater = as_bit(selector, compare_floats(selector, COND_GT, a, b));
    ValueId is_number = as_bit(selector, compare_floats(selector, COND_GE, a, a));
    return select_binary(selector, M_ADD, CLASS_WORD, operand_value(greater),
                         operand_value(is_number));
}

/* Whether nothing but the branch that follows reads the result. */
static bool only_branches(const Selector *selector, const Let *let)
{
    const Cont *cont = selector->cont;
    const Lets *lets = &selector->schedule.plans[cont->index].lets;
    return cont->exit.kind == EXIT_IF && cont->exit.args[0] == let->results[0] &&
           selector->schedule.use_counts[let->results[0]->id] == 1 && lets->count > 0 &&
           lets->items[0] == let;
}

void select_condition(Selector *selector, const Let *let)
{
    ValueId number;
    if (let->op == OP_ORDER) {
        number = order_words(selector, let->args[0], let->args[1]);
    } else if (let->op == OP_FORDER) {
        ValueId first = rank_float(selector, let->args[0], let->args[1]);
        number = difference(selector, first, rank_float(selector, let->args[1], let->args[0]));
    } else if (only_branches(selector, let)) {
        return;
    } else {
        number = as_bit(selector, test_of_let(selector, let));
    }
    select_bind_tagged(selector, let->results[0], number, true);
}

/* A tagged index is odd, so it is below a tagged length if it is below that less one, which is
 * what an array's header yields. */
void select_check_bound(Selector *selector, const Let *let)
{
    const Atom *index = let->args[0], *length = let->args[1];
    Test test;
    if (atom_def(length, OP_ARRAY_LENGTH) && untagged_of(selector, index) != 0 &&
        select_foldable(selector, length)) {
        Operand header = select_address(selector, length->def->args[0], -8);
        ValueId size =
            select_shift(selector, M_SHR, select_load(selector, MEMORY_WORD, CLASS_WORD, header),
                         ABI_HEADER_SIZE_SHIFT);
        test =
            compare(COND_ABOVE, operand_value(size), operand_value(untagged_of(selector, index)));
    } else if (atom_def(length, OP_ARRAY_LENGTH)) {
        Operand doubled = operand_value(selector_variable(selector, length)->form.value);
        Operand position = select_source(selector, index);
        doubled.accepts_slot = position.kind == OPERAND_IMMEDIATE;
        test = compare(COND_ABOVE, doubled, position);
    } else {
        test = select_comparison(selector, COND_BELOW, index, length);
    }
    select_testing(selector, M_CHECK_BOUND, test)->symbol =
        output_runtime(selector->output, RUNTIME_BOUND_ERROR);
}
