/* Integer arithmetic. Results are kept as sums for as long as possible, so that the constants
 * that tagging adds and takes away meet and cancel, or end in an address. */
#include "compiler/backend/amd64/select.h"
#include "compiler/cps/fact.h"

static int64_t wrapping_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static int64_t wrapping_multiply(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static Sum plus(Sum sum, int64_t number)
{
    sum.number = wrapping_add(sum.number, number);
    return sum;
}

static ValueId compute(Selector *selector, MachineOp op, ValueId left, Operand right)
{
    return select_binary(selector, op, CLASS_WORD, operand_value(left), right);
}

Sum select_sum(Selector *selector, const Atom *atom)
{
    if (atom->form == ATOM_WORD)
        return sum_at(0, atom->word);
    if (select_foldable(selector, atom) &&
        selector_variable(selector, atom)->meaning == MEANING_SUM)
        return selector_variable(selector, atom)->form;
    return sum_at(select_value(selector, atom), 0);
}

Sum select_flatten(Selector *selector, Sum sum)
{
    if (sum.index == 0)
        return sum;
    int64_t number = sum.number;
    sum.number = 0;
    return sum_at(select_settle(selector, sum), number);
}

ValueId select_settle(Selector *selector, Sum sum)
{
    if (sum.index != 0 && sum.value == 0 && sum.scale <= 2) {
        sum.value = sum.index;
        sum.index = sum.scale == 2 ? sum.index : 0;
        sum.scale = 1;
    }
    if (!fits_int32(sum.number))
        sum = select_flatten(selector, sum);
    if (sum.index == 0 && sum.value == 0)
        return instr_result(select_unary(selector, M_MOVE, CLASS_WORD, operand_number(sum.number)));
    if (sum.index == 0 && sum.number == 0)
        return sum.value;
    if (sum.index == 0)
        return compute(selector, M_ADD, sum.value, select_number(selector, sum.number));
    if (sum.scale == 1 && sum.number == 0) {
        Operand right = operand_value(sum.index);
        right.accepts_slot = true;
        return compute(selector, M_ADD, sum.value, right);
    }
    return instr_result(select_unary(selector, M_ADDRESS, CLASS_WORD, sum));
}

void select_bind_sum(Selector *selector, const Atom *variable, Sum sum)
{
    select_define(selector, variable, select_settle(selector, sum), MEANING_SUM, sum);
}

void select_bind_tagged(Selector *selector, const Atom *variable, ValueId number, bool is_exact)
{
    select_bind_sum(selector, variable, plus(select_multiple(selector, number, 2), 1));
    if (is_exact)
        selector_variable(selector, variable)->untagged = number;
}

ValueId select_shift(Selector *selector, MachineOp op, ValueId value, int64_t count)
{
    return (count & 63) == 0 ? value : compute(selector, op, value, operand_number(count & 63));
}

ValueId select_untagged(Selector *selector, const Atom *atom)
{
    if (atom->form == ATOM_WORD)
        return select_settle(selector, sum_at(0, atom->word >> 1));
    if (atom->form == ATOM_VAR && selector_variable(selector, atom)->untagged != 0)
        return selector_variable(selector, atom)->untagged;
    return select_shift(selector, M_SAR, select_value(selector, atom), 1);
}

Sum select_multiple(Selector *selector, ValueId value, int64_t factor)
{
    Sum sum = sum_at(0, 0);
    if (factor == 0 || value == 0)
        return sum;
    if (factor == 1)
        return sum_at(value, 0);
    bool is_scale = factor == 2 || factor == 4 || factor == 8;
    if (is_scale || factor == 3 || factor == 5 || factor == 9) {
        sum.value = is_scale ? 0 : value;
        sum.index = value;
        sum.scale = factor & ~1;
    } else if (__builtin_popcountll(factor) == 1) {
        sum.value = select_shift(selector, M_SHL, value, __builtin_ctzll(factor));
    } else {
        sum.value = compute(selector, M_MUL, value, select_number(selector, factor));
    }
    return sum;
}

static bool is_constant(Sum sum)
{
    return sum.value == 0 && sum.index == 0;
}

static Sum add(Selector *selector, Sum a, Sum b)
{
    if (is_constant(a) || is_constant(b))
        return is_constant(a) ? plus(b, a.number) : plus(a, b.number);
    Sum scaled = a.value == 0 ? a : b, other = a.value == 0 ? b : a;
    if (scaled.value != 0) {
        scaled = select_flatten(selector, scaled);
        scaled.index = scaled.value;
    }
    other = select_flatten(selector, other);
    scaled.value = other.value;
    return plus(scaled, other.number);
}

static Sum subtract(Selector *selector, Sum a, Sum b)
{
    a = plus(select_flatten(selector, a), wrapping_multiply(b.number, -1));
    if (is_constant(b))
        return a;
    Operand right = operand_value(select_flatten(selector, b).value);
    right.accepts_slot = true;
    if (a.value != 0)
        return sum_at(compute(selector, M_SUB, a.value, right), a.number);
    return sum_at(select_binary(selector, M_SUB, CLASS_WORD, operand_number(a.number), right), 0);
}

/* The constant term is multiplied apart, unless it would outgrow an immediate. */
static Sum scale(Selector *selector, Sum sum, int64_t factor)
{
    int64_t number = wrapping_multiply(sum.number, factor);
    if (!fits_int32(number) && !is_constant(sum))
        return select_multiple(selector, select_settle(selector, sum), factor);
    if (sum.value == 0 && sum.index != 0)
        return plus(select_multiple(selector, sum.index, wrapping_multiply(factor, sum.scale)),
                    number);
    return plus(select_multiple(selector, select_flatten(selector, sum).value, factor), number);
}

/* `tag` is 1 for tagged operands, and otherwise 0. */
static Sum multiply(Selector *selector, const Atom *a, const Atom *b, int64_t tag)
{
    Sum left = plus(select_sum(selector, a), -tag);
    if (b->form == ATOM_WORD)
        return plus(scale(selector, left, b->word >> tag), tag);
    Operand right = tag ? operand_value(select_untagged(selector, b)) : select_source(selector, b);
    return sum_at(compute(selector, M_MUL, select_settle(selector, left), right), tag);
}

static ValueId shift_by(Selector *selector, MachineOp op, ValueId value, const Atom *count)
{
    if (count->form == ATOM_WORD)
        return select_shift(selector, op, value, count->word);
    Operand amount = operand_value(select_value(selector, count));
    amount.reg = RCX;
    return compute(selector, op, value, amount);
}

static Sum shift_left(Selector *selector, const Atom *a, const Atom *count, int64_t tag)
{
    Sum left = plus(select_sum(selector, a), -tag);
    if (count->form == ATOM_WORD)
        return plus(scale(selector, left, (int64_t)((uint64_t)1 << (count->word & 63))), tag);
    return sum_at(shift_by(selector, M_SHL, select_settle(selector, left), count), tag);
}

/* The bit that a tagged shift drags into the tag's place is shifted out if it is untagged. */
static void shift_right(Selector *selector, const Let *let, MachineOp op, int64_t tag)
{
    const Atom *count = let->args[1], *result = let->results[0];
    ValueId value = select_value(selector, let->args[0]);
    ValueId shifted = shift_by(selector, op, value, count);
    select_bind(selector, result,
                tag ? compute(selector, M_OR, shifted, operand_number(1)) : shifted);
    if (tag && count->form == ATOM_WORD && count->word > 0 && count->word < 63 &&
        selector->schedule.use_counts[result->id] == 1)
        selector_variable(selector, result)->untagged =
            select_shift(selector, op, value, count->word + 1);
}

static Sum bitwise(Selector *selector, MachineOp op, const Atom *a, const Atom *b, int64_t tag)
{
    if (op == M_AND && b->form == ATOM_WORD && b->word == UINT32_MAX) {
        const Let *extension = atom_def(a, OP_SIGN_EXTEND);
        Operand input = select_readable(
            selector, extension && select_foldable(selector, a) ? extension->args[0] : a);
        return sum_at(instr_result(select_unary(selector, M_ZERO_EXTEND, CLASS_WORD, input)), 0);
    }
    ValueId left = select_value(selector, a);
    if (op == M_XOR && b->form == ATOM_WORD)
        return sum_at(compute(selector, op, left, select_number(selector, b->word ^ tag)), 0);
    return sum_at(compute(selector, op, left, select_source(selector, b)), op == M_XOR ? tag : 0);
}

static Sum combine(Selector *selector, Op op, const Atom *a, const Atom *b, int64_t tag)
{
    if (op == OP_SHL)
        return shift_left(selector, a, b, tag);
    if (op == OP_SUB) {
        Sum left = plus(select_sum(selector, a), tag);
        return subtract(selector, left, select_sum(selector, b));
    }
    if (a->form == ATOM_WORD && b->form != ATOM_WORD)
        return combine(selector, op, b, a, tag);
    if (op == OP_ADD) {
        Sum left = plus(select_sum(selector, a), -tag);
        return add(selector, left, select_sum(selector, b));
    }
    if (op == OP_MUL)
        return multiply(selector, a, b, tag);
    return bitwise(selector, op == OP_AND ? M_AND : op == OP_OR ? M_OR : M_XOR, a, b, tag);
}

static void select_tag(Selector *selector, const Atom *result, const Atom *number)
{
    Range range = atom_range(number);
    select_bind_sum(selector, result, plus(scale(selector, select_sum(selector, number), 2), 1));
    if (range.low >= INT64_MIN / 2 && range.high <= INT64_MAX / 2)
        selector_variable(selector, result)->untagged = select_value(selector, number);
}

void select_arithmetic(Selector *selector, const Let *let)
{
    const Atom *result = let->results[0];
    int64_t tag = result->kind == KIND_VALUE;
    if (let->op == OP_TAG)
        select_tag(selector, result, let->args[0]);
    else if (let->op == OP_UNTAG)
        select_bind(selector, result, select_untagged(selector, let->args[0]));
    else if (let->op == OP_SHR || let->op == OP_SAR)
        shift_right(selector, let, let->op == OP_SHR ? M_SHR : M_SAR, tag);
    else
        select_bind_sum(selector, result,
                        combine(selector, let->op, let->args[0], let->args[1], tag));
}
