/* Structural comparison. `compare` is total, with NaN below every float and equal to itself; for
 * the relations, values that hold a NaN are unordered. */
#include <math.h>

#include "runtime/primitives/string.h"

#define UNORDERED INTPTR_MIN
/* Only a cyclic value nests deeper. */
#define MOST_SUSPENDED (16 * MIB)

int caml_compare_unordered;

/* Fields that wait while an earlier one is compared. */
typedef struct {
    const value *left;
    const value *right;
    size_t count;
} Suspended;

static TABLE(Suspended) suspended;

static inline intnat order_floats(double left, double right, bool total)
{
    if (LIKELY(!isunordered(left, right)))
        return (left > right) - (left < right);
    return total ? !isnan(left) - !isnan(right) : UNORDERED;
}

static intnat order_float_arrays(value left, value right, bool total)
{
    intnat order = (intnat)(Wosize_val(left) - Wosize_val(right));
    for (size_t i = 0; order == 0 && i < Wosize_val(left); i++)
        order = order_floats(Double_field(left, i), Double_field(right, i), total);
    return order;
}

static intnat call_custom(int (*compare)(value, value), value left, value right, bool total)
{
    caml_compare_unordered = false;
    int order = compare(left, right);
    return caml_compare_unordered && !total ? UNORDERED : order;
}

static intnat order_customs(value left, value right, bool total)
{
    const struct custom_operations *operations = Custom_ops_val(left);
    if (operations->compare != Custom_ops_val(right)->compare)
        return strcmp(operations->identifier, Custom_ops_val(right)->identifier) < 0 ? -1 : 1;
    if (operations->compare == NULL)
        caml_invalid_argument("compare: abstract value");
    return call_custom(operations->compare, left, right, total);
}

/* Exactly one is an integer, and comes first unless a custom block says otherwise. */
static intnat order_mixed(value left, value right, bool total)
{
    value block = Is_block(left) ? left : right;
    if (Tag_val(block) == Custom_tag && Custom_ops_val(block)->compare_ext != NULL)
        return call_custom(Custom_ops_val(block)->compare_ext, left, right, total);
    return Is_block(left) ? 1 : -1;
}

/* Two blocks of one tag, whose fields are not simply compared in turn. */
static inline intnat order_leaves(tag_t tag, value left, value right, bool total)
{
    if (tag == String_tag)
        return string_order(left, right);
    if (tag == Double_tag)
        return order_floats(Double_val(left), Double_val(right), total);
    if (tag == Double_array_tag)
        return order_float_arrays(left, right, total);
    if (tag == Custom_tag)
        return order_customs(left, right, total);
    if (tag == Object_tag)
        return Oid_val(left) - Oid_val(right);
    caml_invalid_argument(tag == Abstract_tag ? "compare: abstract value"
                                              : "compare: functional value");
}

static inline tag_t comparison_tag(value block)
{
    return Tag_val(block) == Infix_tag ? Closure_tag : Tag_val(block);
}

static inline bool is_forward(value v)
{
    return Is_block(v) && Tag_val(v) == Forward_tag;
}

static void make_room_to_suspend(void)
{
    if (suspended.capacity >= MOST_SUSPENDED)
        caml_raise_out_of_memory();
    TABLE_RESERVE(suspended, suspended.capacity + 1);
}

/* Inlined twice, once for each `total`. */
static inline __attribute__((always_inline)) intnat order_values(value left, value right,
                                                                 bool total)
{
    Suspended rest = { NULL, NULL, 0 };
    size_t depth = 0;
    for (;;) {
        intnat order = 0;
        if (Is_long(left & right)) {
            order = Long_val(left) - Long_val(right);
        } else if (total && left == right) {
            order = 0;
        } else if (Is_block(left | right) && Hd_val(left) == Hd_val(right) &&
                   Tag_val(left) < Closure_tag) {
            if (rest.count > 0) {
                if (UNLIKELY(depth == suspended.capacity))
                    make_room_to_suspend();
                suspended.items[depth++] = rest;
            }
            rest = (Suspended){ Op_val(left), Op_val(right), Wosize_val(left) };
        } else if (UNLIKELY(is_forward(left))) {
            left = Forward_val(left);
            continue;
        } else if (UNLIKELY(is_forward(right))) {
            right = Forward_val(right);
            continue;
        } else if (Is_long(left | right)) {
            order = order_mixed(left, right, total);
        } else if (comparison_tag(left) != comparison_tag(right)) {
            order = (intnat)comparison_tag(left) - (intnat)comparison_tag(right);
        } else if (Tag_val(left) < Closure_tag) {
            order = (intnat)(Wosize_val(left) - Wosize_val(right));
        } else {
            order = order_leaves(Tag_val(left), left, right, total);
        }

        if (order != 0)
            return order;
        if (rest.count == 0) {
            if (depth == 0)
                return 0;
            rest = suspended.items[--depth];
        }
        left = *rest.left++;
        right = *rest.right++;
        rest.count--;
    }
}

static __attribute__((noinline)) intnat partial_order(value left, value right)
{
    return order_values(left, right, false);
}

value caml_int_compare(value left, value right)
{
    return Val_long((left > right) - (left < right));
}

value caml_float_compare(value left, value right)
{
    return Val_long(order_floats(Double_val(left), Double_val(right), true));
}

/* The usual keys need no walk: integers, strings, and tuples that differ in a leading integer or
 * hold nothing else. False for anything else. */
static inline bool order_quickly(value left, value right, intnat *order)
{
    if (Is_long(left | right)) {
        *order = Long_val(left) - Long_val(right);
        return Is_long(left & right);
    }
    if (Tag_val(left) == String_tag && Tag_val(right) == String_tag) {
        *order = string_order(left, right);
        return true;
    }
    if (Hd_val(left) != Hd_val(right) || Tag_val(left) >= Closure_tag)
        return false;
    *order = 0;
    for (size_t i = 0; *order == 0 && i < Wosize_val(left); i++) {
        if (!Is_long(Field(left, i) & Field(right, i)))
            return false;
        *order = Long_val(Field(left, i)) - Long_val(Field(right, i));
    }
    return true;
}

static __attribute__((noinline)) value compare_slowly(value left, value right)
{
    return sign_of(order_values(left, right, true));
}

value caml_compare(value left, value right)
{
    intnat order = 0;
    if (left == right || order_quickly(left, right, &order))
        return sign_of(order);
    return compare_slowly(left, right);
}

value caml_equal(value left, value right)
{
    intnat order;
    return Val_bool((order_quickly(left, right, &order) ? order : partial_order(left, right)) == 0);
}

value caml_notequal(value left, value right)
{
    return Val_not(caml_equal(left, right));
}

#define DEFINE_RELATION(name, relation) \
    value name(value left, value right) \
    { \
        intnat order; \
        if (!order_quickly(left, right, &order)) \
            order = partial_order(left, right); \
        return order == UNORDERED ? Val_false : Val_bool(order relation 0); \
    }

DEFINE_RELATION(caml_lessthan, <)
DEFINE_RELATION(caml_lessequal, <=)
DEFINE_RELATION(caml_greaterthan, >)
DEFINE_RELATION(caml_greaterequal, >=)
