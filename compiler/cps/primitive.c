#include "compiler/cps/primitive.h"

#define AS_INFO(id, name, effect, size) [OP_##id] = { name, EFFECT_##effect, size },
const OpInfo op_info[] = { OPERATIONS(AS_INFO) };
#undef AS_INFO

Condition condition_swap(Condition condition)
{
    static const Condition swapped[] = {
        [COND_EQ] = COND_EQ,       [COND_NE] = COND_NE,
        [COND_LT] = COND_GT,       [COND_GE] = COND_LE,
        [COND_GT] = COND_LT,       [COND_LE] = COND_GE,
        [COND_BELOW] = COND_ABOVE, [COND_NOT_BELOW] = COND_NOT_ABOVE,
        [COND_ABOVE] = COND_BELOW, [COND_NOT_ABOVE] = COND_NOT_BELOW,
    };
    return swapped[condition];
}

bool condition_holds(Condition condition, int64_t a, int64_t b)
{
    switch (condition) {
    case COND_EQ:
        return a == b;
    case COND_NE:
        return a != b;
    case COND_LT:
        return a < b;
    case COND_GE:
        return a >= b;
    case COND_GT:
        return a > b;
    case COND_LE:
        return a <= b;
    case COND_BELOW:
        return (uint64_t)a < (uint64_t)b;
    case COND_NOT_BELOW:
        return (uint64_t)a >= (uint64_t)b;
    case COND_ABOVE:
        return (uint64_t)a > (uint64_t)b;
    case COND_NOT_ABOVE:
        return (uint64_t)a <= (uint64_t)b;
    }
    UNREACHABLE();
}
