/* Floating point. Only constants fold, as no algebraic law survives NaNs and signed zeros. */
#include "compiler/cps/fold.h"

#include <math.h>

static bool float_holds(Condition condition, double a, double b)
{
    if (isunordered(a, b))
        return condition == COND_NE;
    return condition_holds(condition, (a > b) - (a < b), 0);
}

/* Dividing by a power of two is an exact multiplication, which is several times faster. */
static Atom *fold_division(Builder *builder, Atom *a, double divisor)
{
    int exponent;
    if (fabs(frexp(divisor, &exponent)) != 0.5 || !isnormal(divisor) || !isnormal(1 / divisor))
        return NULL;
    Atom *inverse = unit_float(builder->unit, 1 / divisor);
    return builder_binary(builder, OP_FMUL, 0, KIND_FLOAT, a, inverse);
}

static Atom *fold_binary(Builder *builder, const Let *let)
{
    Op op = let->op;
    if (let->args[1]->form != ATOM_FLOAT)
        return NULL;
    double b = let->args[1]->real;
    if (let->args[0]->form != ATOM_FLOAT)
        return op == OP_FDIV ? fold_division(builder, let->args[0], b) : NULL;
    double a = let->args[0]->real;
    if (op == OP_FCOMPARE)
        return unit_int(builder->unit, float_holds((Condition)let->imm, a, b));
    if (op == OP_FORDER)
        return unit_int(builder->unit, (a > b) - (a < b) + !isnan(a) - !isnan(b));
    double result = op == OP_FADD ? a + b : op == OP_FSUB ? a - b : op == OP_FMUL ? a * b : a / b;
    /* Which NaN comes out is the target's business. */
    return isnan(result) ? NULL : unit_float(builder->unit, result);
}

Atom *fold_float(Builder *builder, const Let *let)
{
    if (let->arg_count == 2)
        return fold_binary(builder, let);
    Unit *unit = builder->unit;
    const Atom *a = let->args[0];
    Op op = let->op;
    if (a->form == ATOM_WORD && op == OP_INT_TO_FLOAT)
        return unit_float(unit, (double)a->word);
    if (a->form == ATOM_WORD && op == OP_BITS_TO_FLOAT)
        return unit_float(unit, a->real);
    if (a->form != ATOM_FLOAT)
        return NULL;
    if (op == OP_FLOAT_TO_BITS)
        return unit_word(unit, KIND_INT, a->word);
    if (op == OP_FLOAT_TO_INT && fabs(a->real) < 0x1p63)
        return unit_word(unit, KIND_INT, (int64_t)a->real);
    if (op == OP_FNEG || op == OP_FABS)
        return unit_float(unit, op == OP_FNEG ? -a->real : fabs(a->real));
    return op == OP_FSQRT && a->real >= 0 ? unit_float(unit, sqrt(a->real)) : NULL;
}
