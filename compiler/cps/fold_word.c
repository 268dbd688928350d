/* Integer arithmetic and comparison. */
#include "compiler/cps/cases.h"
#include "compiler/cps/fact.h"
#include "compiler/cps/fold.h"

static Atom *number(Builder *builder, Kind kind, uint64_t value)
{
    return kind == KIND_VALUE ? unit_int(builder->unit, (int64_t)value)
                              : unit_word(builder->unit, kind, (int64_t)value);
}

static Atom *truth(Builder *builder, bool value)
{
    return unit_int(builder->unit, value);
}

static Atom *evaluate(Builder *builder, Op op, Kind kind, int64_t a, int64_t b)
{
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    uint64_t result;
    if (op == OP_ADD || op == OP_SUB)
        result = op == OP_ADD ? x + y : x - y;
    else if (op == OP_MUL)
        result = x * y;
    else if (op == OP_AND || op == OP_OR || op == OP_XOR)
        result = op == OP_AND ? x & y : op == OP_OR ? x | y : x ^ y;
    else if (op == OP_DIV || op == OP_MOD) {
        if (b == 0)
            return NULL;
        if (b == -1)
            result = op == OP_DIV ? -x : 0;
        else
            result = (uint64_t)(op == OP_DIV ? a / b : a % b);
    } else if (y > 63)
        return NULL;
    else if (op == OP_SHR)
        result = (kind == KIND_VALUE ? x & INT64_MAX : x) >> y;
    else
        result = op == OP_SHL ? x << y : (uint64_t)(a >> y);
    return number(builder, kind, result);
}

static bool is_power_of_two(int64_t n)
{
    return n > 0 && (n & (n - 1)) == 0;
}

static Atom *fold_division(Builder *builder, Op op, Kind kind, Atom *a, int64_t divisor)
{
    if (divisor == 1)
        return op == OP_DIV ? a : number(builder, kind, 0);
    if (!is_power_of_two(divisor) || atom_range(a).low < 0)
        return NULL;
    if (op == OP_MOD)
        return builder_binary(builder, OP_AND, 0, kind, a, number(builder, kind, divisor - 1));
    Atom *count = number(builder, KIND_INT, __builtin_ctzll((uint64_t)divisor));
    return builder_binary(builder, OP_SHR, 0, kind, a, count);
}

static Atom *fold_with_constant(Builder *builder, Op op, Kind kind, Atom *a, Atom *b)
{
    int64_t n = atom_number(b);
    if (op == OP_DIV || op == OP_MOD)
        return fold_division(builder, op, kind, a, n);
    if (n == 0)
        return op == OP_MUL || op == OP_AND ? b : a;
    if (op == OP_SUB)
        return builder_binary(builder, OP_ADD, 0, kind, a, number(builder, kind, -(uint64_t)n));
    if (op == OP_MUL && n == 1)
        return a;
    if (op == OP_AND && (n & (int64_t)((uint64_t)n + 1)) == 0) {
        Range range = atom_range(a);
        if (n == -1 || (range.low >= 0 && range.high <= n))
            return a;
    }
    const Let *inner = op < OP_SHL ? atom_def(a, op) : NULL;
    if (inner == NULL || inner->args[1]->form != ATOM_WORD)
        return NULL;
    Atom *both = evaluate(builder, op, kind, atom_number(inner->args[1]), n);
    return builder_binary(builder, op, 0, kind, inner->args[0], both);
}

static void swap_operands(Let *let)
{
    Atom *first = let->args[0];
    let->args[0] = let->args[1];
    let->args[1] = first;
}

static Atom *fold_arithmetic(Builder *builder, Let *let, Kind kind)
{
    Op op = let->op;
    bool commutes = op == OP_ADD || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR;
    if (commutes && let->args[0]->form == ATOM_WORD)
        swap_operands(let);
    Atom *a = let->args[0], *b = let->args[1];
    if (b->form != ATOM_WORD)
        return NULL;
    if (a->form == ATOM_WORD)
        return evaluate(builder, op, kind, atom_number(a), atom_number(b));
    return fold_with_constant(builder, op, kind, a, b);
}

static bool fits_tagged(Range range)
{
    return range.low >= INT64_MIN / 2 && range.high <= INT64_MAX / 2;
}

/* 1 or 0 if the ranges settle the comparison, else -1. */
static int compare_ranges(Condition condition, Range a, Range b)
{
    if (condition >= COND_BELOW && (a.low < 0 || b.low < 0))
        return -1;
    if (condition == COND_EQ || condition == COND_NE)
        return a.high < b.low || b.high < a.low ? condition == COND_NE : -1;
    bool first = condition_holds(condition, a.low, b.high);
    return first == condition_holds(condition, a.high, b.low) ? first : -1;
}

/* Physical equality of a block with something that cannot be it. */
static bool surely_distinct(Unit *unit, Atom *a, Atom *b)
{
    if (a->form == ATOM_STATIC && b->form == ATOM_STATIC)
        return atom_tag(unit, a) >= 0 && atom_tag(unit, b) >= 0;
    return b->form == ATOM_WORD && (a->form == ATOM_STATIC || atom_tag(unit, a) >= 0);
}

/* Rewrites a test of a test, of a three-way comparison, or of a tagged integer. */
static Atom *compare_through(Builder *builder, Condition condition, Atom *a, int64_t n)
{
    const Let *def = a->def;
    bool is_equality = condition == COND_EQ || condition == COND_NE;
    if (def->op == OP_COMPARE && is_equality && (n == 0 || n == 1)) {
        bool negates = (condition == COND_EQ) == (n == 0);
        return builder_binary(builder, OP_COMPARE, def->imm ^ negates, KIND_VALUE, def->args[0],
                              def->args[1]);
    }
    if (def->op == OP_ORDER && n == 0 && condition < COND_BELOW)
        return builder_binary(builder, OP_COMPARE, condition, KIND_VALUE, def->args[0],
                              def->args[1]);
    if (def->op == OP_TAG && fits_tagged(atom_range(def->args[0])))
        return builder_binary(builder, OP_COMPARE, condition, KIND_VALUE, def->args[0],
                              number(builder, KIND_INT, n));
    /* fold_foreign leaves a pure caml_compare where one side is an immediate. */
    if (def->op == OP_C_CALL && is_equality && n == 0 && def->foreign->is_pure &&
        symbol_is(def->foreign->symbol, "caml_compare"))
        return builder_binary(builder, OP_COMPARE, condition, KIND_VALUE, def->args[0],
                              def->args[1]);
    return NULL;
}

/* What an enclosing branch found of the same operands. */
static Atom *find_comparison(Builder *builder, Condition condition, Atom *a, Atom *b)
{
    Expression expression = { OP_COMPARE, KIND_VALUE, condition & ~1U, a, b };
    Atom *found = known_find(&builder->known, builder->current, &expression);
    if (found == NULL || found->form != ATOM_WORD)
        return NULL;
    return truth(builder, atom_number(found) != (condition & 1));
}

static Atom *fold_compare(Builder *builder, Let *let)
{
    if (let->args[0]->form != ATOM_VAR && let->args[1]->form != ATOM_WORD) {
        swap_operands(let);
        let->imm = condition_swap((Condition)let->imm);
    }
    Condition condition = (Condition)let->imm;
    Atom *a = let->args[0], *b = let->args[1];
    if (a == b)
        return truth(builder, condition_holds(condition, 0, 0));
    if (a->form == ATOM_WORD && b->form == ATOM_WORD)
        return truth(builder, condition_holds(condition, a->word, b->word));
    if (condition <= COND_NE && surely_distinct(builder->unit, a, b))
        return truth(builder, condition == COND_NE);
    if (a->form != ATOM_VAR)
        return NULL;
    int settled = cases_compare(builder, condition, a, b);
    if (settled < 0 && a->def != NULL && (a->kind == KIND_INT || atom_is_immediate(a)))
        settled = compare_ranges(condition, atom_range(a), atom_range(b));
    if (settled >= 0)
        return truth(builder, settled);
    Atom *result = NULL;
    if (a->def != NULL && b->form == ATOM_WORD)
        result = compare_through(builder, condition, a, atom_number(b));
    if (atom_def(a, OP_TAG) && atom_def(b, OP_TAG) && fits_tagged(atom_range(a->def->args[0])) &&
        fits_tagged(atom_range(b->def->args[0])))
        result = builder_binary(builder, OP_COMPARE, condition, KIND_VALUE, a->def->args[0],
                                b->def->args[0]);
    if (result == NULL)
        result = find_comparison(builder, condition, a, b);
    if (result == NULL && b->form == ATOM_VAR)
        result = find_comparison(builder, condition_swap(condition), b, a);
    return result;
}

static Atom *fold_conversion(Builder *builder, const Let *let, Kind kind)
{
    Atom *a = let->args[0];
    if (a->form == ATOM_WORD) {
        uint64_t n = (uint64_t)atom_number(a);
        if (let->op == OP_SIGN_EXTEND)
            n = (uint64_t)(int64_t)(int32_t)n;
        else if (let->op == OP_BYTE_SWAP)
            n = __builtin_bswap64(n) >> (64 - let->imm);
        return number(builder, kind, n);
    }
    if (let->op == OP_TAG && atom_def(a, OP_UNTAG))
        return a->def->args[0];
    if (let->op == OP_UNTAG && atom_def(a, OP_TAG) && fits_tagged(atom_range(a->def->args[0])))
        return a->def->args[0];
    if (let->op == OP_SIGN_EXTEND) {
        Range range = atom_range(a);
        if (range.low >= INT32_MIN && range.high <= INT32_MAX)
            return a;
    }
    return NULL;
}

Atom *fold_word(Builder *builder, Let *let, Kind kind)
{
    if (let->op <= OP_SAR)
        return fold_arithmetic(builder, let, kind);
    if (let->op == OP_COMPARE)
        return fold_compare(builder, let);
    if (let->arg_count == 1)
        return fold_conversion(builder, let, kind);
    Atom *a = let->args[0], *b = let->args[1];
    if (let->op == OP_CHECK_BOUND) {
        bool holds = compare_ranges(COND_BELOW, atom_range(a), atom_range(b)) == 1;
        return holds ? truth(builder, false) : NULL;
    }
    if (a == b || (a->form == ATOM_WORD && b->form == ATOM_WORD))
        return unit_int(builder->unit, a == b ? 0 : a->word < b->word ? -1 : 1);
    return NULL;
}
