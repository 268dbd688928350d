/* Division and remainder, which by a constant need no division. */
#include "compiler/backend/amd64/select.h"
#include "compiler/cps/fact.h"

__extension__ typedef unsigned __int128 Wide;

typedef struct {
    ValueId value;
    bool is_narrow; /* it fits 63 bits */
    bool is_natural;
} Dividend;

static ValueId compute(Selector *selector, MachineOp op, ValueId left, ValueId right)
{
    return select_binary(selector, op, CLASS_WORD, operand_value(left), operand_value(right));
}

static ValueId multiply_high(Selector *selector, ValueId value, uint64_t factor)
{
    Instr *instr = select_unary(selector, M_MUL_HIGH, CLASS_WORD, operand_value(value));
    instr->operands[0].reg = instr->operands[1].reg = RDX;
    instr->clobbers = REGISTER_BIT(RAX) | REGISTER_BIT(RDX);
    instr->number = (int64_t)factor;
    return instr_result(instr);
}

/* A negative dividend is first raised by all but one of the divisor, to round towards zero. */
static ValueId divide_by_power(Selector *selector, Dividend dividend, int exponent)
{
    ValueId value = dividend.value;
    if (!dividend.is_natural) {
        ValueId signs = exponent == 1 ? value : select_shift(selector, M_SAR, value, 63);
        value =
            compute(selector, M_ADD, select_shift(selector, M_SHR, signs, 64 - exponent), value);
    }
    return select_shift(selector, M_SAR, value, exponent);
}

/* Multiplies by the reciprocal, rounded up and scaled by enough bits for the error never to
 * reach the quotient. For a full-width dividend the factor takes 64 bits, and the signed product
 * lacks one dividend. */
static ValueId divide_by_reciprocal(Selector *selector, Dividend dividend, uint64_t divisor)
{
    int precision = 63 - dividend.is_narrow + (64 - __builtin_clzll(divisor));
    uint64_t factor = (uint64_t)(((Wide)1 << precision) / divisor) + 1;
    ValueId product = multiply_high(selector, dividend.value, factor);
    if (!dividend.is_narrow)
        product = compute(selector, M_ADD, product, dividend.value);
    ValueId floor = select_shift(selector, M_SAR, product, precision - 64);
    if (dividend.is_natural)
        return floor;
    return compute(selector, M_SUB, floor, select_shift(selector, M_SAR, dividend.value, 63));
}

static ValueId divide_by_constant(Selector *selector, Op op, Dividend dividend, int64_t divisor)
{
    int64_t magnitude = divisor < 0 ? -divisor : divisor;
    ValueId quotient = __builtin_popcountll(magnitude) == 1
                           ? divide_by_power(selector, dividend, __builtin_ctzll(magnitude))
                           : divide_by_reciprocal(selector, dividend, magnitude);
    if (op == OP_MOD)
        return compute(selector, M_SUB, dividend.value,
                       select_settle(selector, select_multiple(selector, quotient, magnitude)));
    if (divisor > 0)
        return quotient;
    return instr_result(select_unary(selector, M_NEGATE, CLASS_WORD, operand_value(quotient)));
}

static ValueId divide(Selector *selector, Op op, Dividend dividend, ValueId divisor)
{
    ValueId result = compute(selector, M_DIVIDE, dividend.value, divisor);
    Instr *instr = selector->block->last;
    instr->operands[0].reg = op == OP_MOD ? RDX : RAX;
    instr->operands[1].reg = RAX;
    instr->operands[2].reg = RCX;
    instr->clobbers = REGISTER_BIT(RAX) | REGISTER_BIT(RDX);
    instr->number = !dividend.is_narrow;
    return result;
}

static ValueId number_of(Selector *selector, const Atom *atom)
{
    return atom->kind == KIND_VALUE ? select_untagged(selector, atom)
                                    : select_value(selector, atom);
}

void select_division(Selector *selector, const Let *let)
{
    const Atom *a = let->args[0], *b = let->args[1], *result = let->results[0];
    bool is_tagged = result->kind == KIND_VALUE;
    Range range = atom_range(a);
    Dividend dividend = { number_of(selector, a),
                          is_tagged || (range.low >= INT64_MIN / 2 && range.high <= INT64_MAX / 2),
                          range.low >= 0 };
    int64_t divisor = b->form == ATOM_WORD ? b->word >> is_tagged : 0;
    bool is_constant = divisor > 1 || (divisor < -1 && divisor != INT64_MIN);
    ValueId number = is_constant ? divide_by_constant(selector, let->op, dividend, divisor)
                                 : divide(selector, let->op, dividend, number_of(selector, b));
    if (is_tagged)
        select_bind_tagged(selector, result, number, is_constant || let->op == OP_MOD);
    else
        select_bind(selector, result, number);
}
