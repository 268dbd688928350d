/* Access to arrays, strings, bigarrays and atomics. */
#include "compiler/convert/lower.h"

/* Byte offsets in a bigarray, as in caml/bigarray.h. */
enum { BIGARRAY_DATA = 8, BIGARRAY_DIMENSIONS = 40 };

/* How OCaml code sees a number in memory. */
typedef struct {
    Memory memory;
    uint8_t size; /* 0 for the complex numbers, which the runtime handles */
    bool is_boxed;
    BoxKind box;
} Element;

static const Element string_elements[] = {
    [MEMORY_U8] = { MEMORY_U8, 1, .is_boxed = false },
    [MEMORY_U16] = { MEMORY_U16, 2, .is_boxed = false },
    [MEMORY_S32] = { MEMORY_S32, 4, true, BOX_INT32 },
    [MEMORY_WORD] = { MEMORY_WORD, 8, true, BOX_INT64 },
};

/* By the runtime's number for the kind. */
static const Element bigarray_elements[] = {
    { MEMORY_FLOAT32, 4, true, BOX_FLOAT },
    { MEMORY_FLOAT64, 8, true, BOX_FLOAT },
    { MEMORY_S8, 1, .is_boxed = false },
    { MEMORY_U8, 1, .is_boxed = false },
    { MEMORY_S16, 2, .is_boxed = false },
    { MEMORY_U16, 2, .is_boxed = false },
    { MEMORY_S32, 4, true, BOX_INT32 },
    { MEMORY_WORD, 8, true, BOX_INT64 },
    { MEMORY_WORD, 8, .is_boxed = false },
    { MEMORY_WORD, 8, true, BOX_NATIVEINT },
    { .size = 0 },
    { .size = 0 },
    { MEMORY_U8, 1, .is_boxed = false },
};

StoreKind lower_store_kind(const Shape *stored)
{
    return shape_kind(stored) == SHAPE_IMMEDIATE ? STORE_PLAIN : STORE_BARRIER;
}

static void check_bound(Converter *c, Atom *index, Atom *length)
{
    builder_binary(c->builder, OP_CHECK_BOUND, 0, KIND_VALUE, index, length);
}

static Atom *length_of_array(Converter *c, Atom *array)
{
    return builder_unary(c->builder, OP_ARRAY_LENGTH, 0, KIND_VALUE, array);
}

RULE(array_length)
{
    (void)lowering;
    return length_of_array(c, operation->args[0]);
}

static Atom *access_flat(Converter *c, const Operation *operation, Op op)
{
    Atom *args[3] = { operation->args[0], operation->args[1] };
    Let let = { .op = op, .store = STORE_PLAIN, .arg_count = operation->count, .args = args };
    if (op == OP_ARRAY_SET) {
        args[2] = emit_unbox(c, BOX_FLOAT, operation->args[2]);
        return builder_let(c->builder, &let, KIND_VALUE, NULL);
    }
    let.store = STORE_BARRIER;
    return emit_box(c, BOX_FLOAT, builder_let(c->builder, &let, KIND_FLOAT, NULL),
                    operation->boxing);
}

static Atom *access_boxed(Converter *c, const Operation *operation, Op op)
{
    const Shape *shape = operation->primitive->builtin.element_shape;
    if (operation->primitive->builtin.elements == ELEMENTS_IMMEDIATE)
        shape = shape_scalar(SHAPE_IMMEDIATE);
    Let let = { .op = op, .arg_count = operation->count, .args = operation->args };
    if (op == OP_ARRAY_SET)
        let.store = lower_store_kind(shape);
    return builder_let(c->builder, &let, KIND_VALUE, shape);
}

RULE(array_access)
{
    Atom *array = operation->args[0];
    Op op = lowering->op;
    if (lowering->is_checked)
        check_bound(c, operation->args[1], length_of_array(c, array));
    LambdaElements elements = operation->primitive->builtin.elements;
    if (elements == ELEMENTS_FLOAT || lowering->memory == MEMORY_FLOAT64)
        return access_flat(c, operation, op);
    if (elements != ELEMENTS_UNKNOWN)
        return access_boxed(c, operation, op);
    Atom *is_flat = builder_unary(c->builder, OP_IS_FLOAT_ARRAY, 0, KIND_VALUE, array);
    Choice choice = emit_choice(c, is_flat, NULL);
    emit_otherwise(c, &choice, access_flat(c, operation, op));
    return emit_chosen(c, &choice, access_boxed(c, operation, op));
}

/* Loads an element, or stores the operation's last operand. */
static Atom *access_element(Converter *c, const Operation *operation, Op op, Element element,
                            Atom *base, Atom *offset)
{
    Atom *args[3] = { base, offset };
    Let let = { .op = op, .imm = element.memory, .arg_count = 2, .args = args };
    if (op == OP_STORE) {
        Atom *value = operation->args[operation->count - 1];
        args[let.arg_count++] =
            element.is_boxed ? emit_unbox(c, element.box, value) : emit_untag(c, value);
        return builder_let(c->builder, &let, KIND_VALUE, NULL);
    }
    bool is_float = element.is_boxed && element.box == BOX_FLOAT;
    Atom *number = builder_let(c->builder, &let, is_float ? KIND_FLOAT : KIND_INT, NULL);
    return element.is_boxed ? emit_box(c, element.box, number, operation->boxing)
                            : emit_tag(c, number);
}

static void check_bytes(Converter *c, Atom *offset, uint32_t size, Atom *length)
{
    check_bound(c, offset, length);
    if (size > 1)
        check_bound(c, emit_word(c, OP_ADD, offset, emit_raw(c, size - 1)), length);
}

static Atom *length_of_string(Converter *c, Atom *string)
{
    return builder_unary(c->builder, OP_STRING_LENGTH, 0, KIND_INT, string);
}

RULE(string_length)
{
    (void)lowering;
    return emit_tag(c, length_of_string(c, operation->args[0]));
}

RULE(string_access)
{
    Element element = string_elements[lowering->memory];
    Atom *string = operation->args[0];
    Atom *offset = emit_untag(c, operation->args[1]);
    if (lowering->is_checked)
        check_bytes(c, offset, element.size, length_of_string(c, string));
    return access_element(c, operation, lowering->op, element, string, offset);
}

static Atom *load_word(Converter *c, Atom *base, int64_t offset)
{
    return builder_binary(c->builder, OP_LOAD, MEMORY_WORD, KIND_INT, base, emit_raw(c, offset));
}

static Atom *dimension(Converter *c, Atom *bigarray, int64_t index)
{
    return load_word(c, bigarray, BIGARRAY_DIMENSIONS + index * 8);
}

RULE(bigstring_access)
{
    Element element = string_elements[lowering->memory];
    Atom *bigarray = operation->args[0];
    Atom *offset = emit_untag(c, operation->args[1]);
    if (lowering->is_checked)
        check_bytes(c, offset, element.size, dimension(c, bigarray, 0));
    Atom *data = load_word(c, bigarray, BIGARRAY_DATA);
    return access_element(c, operation, lowering->op, element, data, offset);
}

RULE(bigarray_dimension)
{
    return emit_tag(c, dimension(c, operation->args[0], lowering->constant - 1));
}

/* In elements. Fortran's indices start at 1, and the first varies fastest. */
static Atom *bigarray_position(Converter *c, const Operation *operation, const Lowering *lowering)
{
    bool is_fortran = operation->primitive->builtin.bigarray_layout != 0;
    int64_t rank = lowering->constant;
    Atom *position = NULL;
    for (int64_t step = 0; step < rank; step++) {
        int64_t axis = is_fortran ? rank - 1 - step : step;
        Atom *extent = dimension(c, operation->args[0], axis);
        Atom *index = emit_untag(c, operation->args[axis + 1]);
        if (is_fortran)
            index = emit_word(c, OP_SUB, index, emit_raw(c, 1));
        if (lowering->is_checked)
            check_bound(c, index, extent);
        position =
            position ? emit_word(c, OP_ADD, emit_word(c, OP_MUL, position, extent), index) : index;
    }
    return position;
}

RULE(bigarray_access)
{
    int kind = operation->primitive->builtin.bigarray_kind;
    if (kind < 0 || kind >= (int)COUNT_OF(bigarray_elements) || bigarray_elements[kind].size == 0 ||
        operation->primitive->builtin.bigarray_layout < 0)
        return emit_runtime_call(c, lowering->function, C_ANY, operation->args, operation->count,
                                 NULL);
    Element element = bigarray_elements[kind];
    Atom *position = bigarray_position(c, operation, lowering);
    Atom *offset = emit_word(c, OP_MUL, position, emit_raw(c, element.size));
    Atom *data = load_word(c, operation->args[0], BIGARRAY_DATA);
    return access_element(c, operation, lowering->op, element, data, offset);
}

/* There is one domain, and other code runs only at allocations: plain accesses are atomic. */
RULE(atomic_load)
{
    (void)lowering;
    return builder_unary(c->builder, OP_MUTABLE_FIELD, 0, KIND_VALUE, operation->args[0]);
}

static void atomic_store(Converter *c, const Operation *operation, Atom *value)
{
    builder_binary(c->builder, OP_SET_FIELD, 0, KIND_VALUE, operation->args[0], value);
}

RULE(atomic_exchange)
{
    Atom *old = atomic_load(c, operation, lowering);
    atomic_store(c, operation, operation->args[1]);
    return old;
}

RULE(atomic_fetch_and_add)
{
    Atom *old = atomic_load(c, operation, lowering);
    atomic_store(c, operation, emit_word(c, OP_ADD, old, operation->args[1]));
    return old;
}

RULE(atomic_compare_and_set)
{
    Atom *old = atomic_load(c, operation, lowering);
    Choice choice = emit_choice(c, emit_compare(c, COND_EQ, old, operation->args[1]),
                                shape_scalar(SHAPE_IMMEDIATE));
    atomic_store(c, operation, operation->args[2]);
    emit_otherwise(c, &choice, unit_int(c->unit, true));
    return emit_chosen(c, &choice, unit_int(c->unit, false));
}

#define ACCESS_ROWS(checked, unchecked, ...) \
    [BUILTIN_##checked] = { __VA_ARGS__, .is_checked = true }, \
    [BUILTIN_##unchecked] = { __VA_ARGS__ }
#define SEQUENCE_ROWS(TYPE, length, access, get, set, memory_) \
    [BUILTIN_##TYPE##_LENGTH] = { .rule = length }, \
    ACCESS_ROWS(TYPE##_SAFE_GET, TYPE##_UNSAFE_GET, access, get, .memory = memory_), \
    ACCESS_ROWS(TYPE##_SAFE_SET, TYPE##_UNSAFE_SET, access, set, .memory = memory_)
#define WIDTH_ROWS(TYPE, access, bits, memory_) \
    ACCESS_ROWS(TYPE##_GET##bits, TYPE##_GET##bits##U, access, OP_LOAD, .memory = memory_), \
        ACCESS_ROWS(TYPE##_SET##bits, TYPE##_SET##bits##U, access, OP_STORE, .memory = memory_)
#define MULTIBYTE_ROWS(TYPE, access) \
    WIDTH_ROWS(TYPE, access, 16, MEMORY_U16), WIDTH_ROWS(TYPE, access, 32, MEMORY_S32), \
        WIDTH_ROWS(TYPE, access, 64, MEMORY_WORD)
#define BIGARRAY_ROWS(rank) \
    [BUILTIN_CAML_BA_DIM_##rank] = { bigarray_dimension, .constant = rank }, \
    ACCESS_ROWS(CAML_BA_REF_##rank, CAML_BA_UNSAFE_REF_##rank, bigarray_access, OP_LOAD, \
                .constant = rank, .function = "caml_ba_get_" #rank), \
    ACCESS_ROWS(CAML_BA_SET_##rank, CAML_BA_UNSAFE_SET_##rank, bigarray_access, OP_STORE, \
                .constant = rank, .function = "caml_ba_set_" #rank)

const Lowering memory_lowerings[BUILTIN_COUNT] = {
    SEQUENCE_ROWS(ARRAY, array_length, array_access, OP_ARRAY_GET, OP_ARRAY_SET, MEMORY_WORD),
    SEQUENCE_ROWS(FLOATARRAY, array_length, array_access, OP_ARRAY_GET, OP_ARRAY_SET,
                  MEMORY_FLOAT64),
    SEQUENCE_ROWS(STRING, string_length, string_access, OP_LOAD, OP_STORE, MEMORY_U8),
    SEQUENCE_ROWS(BYTES, string_length, string_access, OP_LOAD, OP_STORE, MEMORY_U8),
    MULTIBYTE_ROWS(CAML_STRING, string_access),
    MULTIBYTE_ROWS(CAML_BYTES, string_access),
    MULTIBYTE_ROWS(CAML_BIGSTRING, bigstring_access),
    BIGARRAY_ROWS(1),
    BIGARRAY_ROWS(2),
    BIGARRAY_ROWS(3),
    [BUILTIN_OBJ_SIZE] = { .rule = array_length },
    [BUILTIN_OBJ_FIELD] = { array_access, OP_ARRAY_GET, .memory = MEMORY_WORD },
    [BUILTIN_OBJ_SET_FIELD] = { array_access, OP_ARRAY_SET, .memory = MEMORY_WORD },
    [BUILTIN_ATOMIC_LOAD] = { .rule = atomic_load },
    [BUILTIN_ATOMIC_EXCHANGE] = { .rule = atomic_exchange },
    [BUILTIN_ATOMIC_FETCH_ADD] = { .rule = atomic_fetch_and_add },
    [BUILTIN_ATOMIC_CAS] = { .rule = atomic_compare_and_set },
};
