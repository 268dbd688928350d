/* Switches on integers: jump tables for dense runs of cases, and a balanced tree of
 * comparisons between them. */
#include "compiler/convert/emit.h"

#define OCAML_MIN_INT (-((int64_t)1 << 62))
#define OCAML_MAX_INT (((int64_t)1 << 62) - 1)

enum {
    MIN_TABLE_INTERVALS = 3,         /* when no bounds test is needed */
    MIN_GUARDED_TABLE_INTERVALS = 5, /* between the two that the bounds test tells apart */
    MAX_ENTRIES_PER_INTERVAL = 16,
};

typedef struct {
    int64_t low, high;
    Cont *target;
} Interval;

typedef VEC(Interval) Intervals;

static void add_interval(Converter *c, Intervals *intervals, int64_t low, int64_t high,
                         Cont *target)
{
    if (low > high)
        return;
    if (intervals->count > 0 && vec_last(intervals).target == target)
        vec_last(intervals).high = high;
    else
        vec_push(c->work, intervals, (Interval){ low, high, target });
}

/* They are adjacent, and cover every value that can occur. */
static Intervals intervals_of(Converter *c, const LambdaSwitch *switch_, Cont *const *targets)
{
    Intervals intervals = { 0 };
    Cont *otherwise = targets[switch_->arms.count];
    int64_t next = OCAML_MIN_INT;
    for (uint32_t i = 0; i < switch_->cases.count; i++) {
        LambdaCase case_ = switch_->cases.items[i];
        if (otherwise)
            add_interval(c, &intervals, next, case_.value - 1, otherwise);
        else if (i > 0)
            vec_last(&intervals).high = case_.value - 1;
        add_interval(c, &intervals, case_.value, case_.value, targets[case_.arm]);
        next = case_.value + 1;
    }
    if (otherwise)
        add_interval(c, &intervals, next, OCAML_MAX_INT, otherwise);
    return intervals;
}

static bool is_dense(const Interval *intervals, uint32_t count)
{
    return intervals[count - 1].high - intervals[0].low < (int64_t)count * MAX_ENTRIES_PER_INTERVAL;
}

static void emit_table(Converter *c, Atom *scrutinee, const Interval *intervals, uint32_t count)
{
    int64_t low = intervals[0].low;
    uint32_t size = (uint32_t)(intervals[count - 1].high - low + 1);
    Cont **table = ARENA_ARRAY(c->work, Cont *, size);
    for (uint32_t i = 0; i < count; i++) {
        for (int64_t value = intervals[i].low; value <= intervals[i].high; value++)
            table[value - low] = intervals[i].target;
    }
    builder_switch(c->builder, scrutinee, low, table, size);
}

static Atom *emit_is_within(Converter *c, Atom *scrutinee, int64_t low, int64_t high)
{
    if (low == high)
        return emit_compare(c, COND_EQ, scrutinee, unit_int(c->unit, low));
    Atom *offset = emit_word(c, OP_SUB, scrutinee, unit_int(c->unit, low));
    return emit_compare(c, COND_NOT_ABOVE, offset, unit_int(c->unit, high - low));
}

static void emit_tree(Converter *c, Atom *scrutinee, const Interval *intervals, uint32_t count);

static void emit_split(Converter *c, Atom *scrutinee, Atom *condition, const Interval *then,
                       uint32_t then_count, const Interval *otherwise, uint32_t otherwise_count)
{
    Cont *first = then_count == 1 ? then->target : builder_cont(c->builder, 0);
    Cont *second = otherwise_count == 1 ? otherwise->target : builder_cont(c->builder, 0);
    builder_if(c->builder, condition, first, second);
    if (then_count > 1 && builder_enter(c->builder, first))
        emit_tree(c, scrutinee, then, then_count);
    if (otherwise_count > 1 && builder_enter(c->builder, second))
        emit_tree(c, scrutinee, otherwise, otherwise_count);
}

/* Whether one test should set apart the first and the last interval from those between. */
static bool has_common_outside(const Interval *intervals, uint32_t count)
{
    if (count < 3 || intervals[0].target != intervals[count - 1].target)
        return false;
    if (count == 3)
        return intervals[1].high - intervals[1].low <= OCAML_MAX_INT;
    return is_dense(intervals + 1, count - 2);
}

static void emit_tree(Converter *c, Atom *scrutinee, const Interval *intervals, uint32_t count)
{
    const Interval *last = &intervals[count - 1];
    if (count >= MIN_TABLE_INTERVALS && is_dense(intervals, count) &&
        (count > 3 || !has_common_outside(intervals, count))) {
        emit_table(c, scrutinee, intervals, count);
    } else if (has_common_outside(intervals, count)) {
        Atom *inside = emit_is_within(c, scrutinee, intervals[1].low, last[-1].high);
        emit_split(c, scrutinee, inside, intervals + 1, count - 2, intervals, 1);
    } else if (count == 2 && intervals->low == intervals->high) {
        Atom *is_first = emit_is_within(c, scrutinee, intervals->low, intervals->high);
        emit_split(c, scrutinee, is_first, intervals, 1, last, 1);
    } else if (count == 2 && last->low == last->high) {
        Atom *is_last = emit_is_within(c, scrutinee, last->low, last->high);
        emit_split(c, scrutinee, is_last, last, 1, intervals, 1);
    } else {
        /* Splitting off an unbounded end first keeps a dense middle in one table. */
        uint32_t half = count / 2;
        if (count >= MIN_GUARDED_TABLE_INTERVALS + 2 && is_dense(intervals + 1, count - 2))
            half = is_dense(intervals, count - 1) ? count - 1 : 1;
        Atom *below = emit_compare(c, COND_LT, scrutinee, unit_int(c->unit, intervals[half].low));
        emit_split(c, scrutinee, below, intervals, half, intervals + half, count - half);
    }
}

void convert_dispatch(Converter *c, const LambdaSwitch *switch_, Atom *scrutinee,
                      Cont *const *targets)
{
    Intervals intervals = intervals_of(c, switch_, targets);
    if (intervals.count == 0)
        builder_end(c->builder, EXIT_UNREACHABLE);
    else if (intervals.count == 1)
        builder_jump(c->builder, intervals.items[0].target, NULL);
    else
        emit_tree(c, scrutinee, intervals.items, intervals.count);
}
