/* Arithmetic, comparisons, and the builtins that are a constant or a call of the runtime. */
#include "compiler/convert/lower.h"

static bool is_shift(Op op)
{
    return op == OP_SHL || op == OP_SHR || op == OP_SAR;
}

static void check_divisor(Converter *c, Op op, Atom *divisor)
{
    if (op != OP_DIV && op != OP_MOD)
        return;
    Atom *zero = divisor->kind == KIND_VALUE ? emit_unit(c) : emit_raw(c, 0);
    if (divisor->form == ATOM_WORD && divisor != zero)
        return;
    Cont *fail = builder_cont(c->builder, 0);
    Cont *next = builder_cont(c->builder, 0);
    builder_if(c->builder, emit_compare(c, COND_EQ, divisor, zero), fail, next);
    builder_enter(c->builder, fail);
    const Symbol *name = symbol_of(c->unit->compiler->symbols, "caml_exn_Division_by_zero");
    builder_raise(c->builder, unit_foreign(c->unit, name), RAISE_REGULAR);
    builder_enter(c->builder, next);
}

RULE(integer_binary)
{
    Atom *right = operation->args[1];
    check_divisor(c, lowering->op, right);
    return emit_word(c, lowering->op, operation->args[0],
                     is_shift(lowering->op) ? emit_untag(c, right) : right);
}

RULE(integer_step)
{
    return emit_word(c, OP_ADD, operation->args[0], unit_int(c->unit, lowering->constant));
}

RULE(integer_negate)
{
    return emit_word(c, lowering->op, emit_unit(c), operation->args[0]);
}

RULE(boolean_not)
{
    return emit_compare(c, lowering->condition, operation->args[0], emit_unit(c));
}

RULE(swap_16)
{
    Atom *raw = emit_untag(c, operation->args[0]);
    return emit_tag(c, builder_unary(c->builder, lowering->op, 16, KIND_INT, raw));
}

RULE(float_arithmetic)
{
    Atom *numbers[2];
    for (uint32_t i = 0; i < operation->count; i++)
        numbers[i] = emit_unbox(c, BOX_FLOAT, operation->args[i]);
    Let let = { .op = lowering->op, .arg_count = operation->count, .args = numbers };
    Atom *result = builder_let(c->builder, &let, KIND_FLOAT, NULL);
    return emit_box(c, BOX_FLOAT, result, operation->boxing);
}

/* Boxes the result of 64-bit arithmetic, which wraps if the type is narrower. */
static Atom *box_integer(Converter *c, const Operation *operation, BoxKind box, Atom *raw)
{
    if (box == BOX_INT32)
        raw = builder_unary(c->builder, OP_SIGN_EXTEND, 32, KIND_INT, raw);
    return emit_box(c, box, raw, operation->boxing);
}

RULE(boxed_binary)
{
    Op op = lowering->op;
    Atom *left = emit_unbox(c, lowering->box, operation->args[0]);
    Atom *right = is_shift(op) ? emit_untag(c, operation->args[1])
                               : emit_unbox(c, lowering->box, operation->args[1]);
    check_divisor(c, op, right);
    if (op == OP_SHR && lowering->box == BOX_INT32)
        left = emit_word(c, OP_AND, left, emit_raw(c, UINT32_MAX));
    Atom *result = emit_word(c, op, left, right);
    if (op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_SAR || op == OP_MOD)
        return emit_box(c, lowering->box, result, operation->boxing);
    return box_integer(c, operation, lowering->box, result);
}

RULE(boxed_negate)
{
    Atom *raw = emit_unbox(c, lowering->box, operation->args[0]);
    return box_integer(c, operation, lowering->box, emit_word(c, OP_SUB, emit_raw(c, 0), raw));
}

RULE(boxed_swap)
{
    Atom *raw = emit_unbox(c, lowering->box, operation->args[0]);
    int64_t width = lowering->box == BOX_INT32 ? 32 : 64;
    raw = builder_unary(c->builder, OP_BYTE_SWAP, width, KIND_INT, raw);
    return box_integer(c, operation, lowering->box, raw);
}

RULE(boxed_convert)
{
    Atom *raw = emit_unbox(c, lowering->from, operation->args[0]);
    return box_integer(c, operation, lowering->box, raw);
}

RULE(boxed_of_int)
{
    Atom *raw = emit_untag(c, operation->args[0]);
    if (lowering->box == BOX_FLOAT)
        raw = builder_unary(c->builder, OP_INT_TO_FLOAT, 0, KIND_FLOAT, raw);
    return box_integer(c, operation, lowering->box, raw);
}

RULE(boxed_to_int)
{
    Atom *raw = emit_unbox(c, lowering->box, operation->args[0]);
    if (lowering->box == BOX_FLOAT)
        raw = builder_unary(c->builder, OP_FLOAT_TO_INT, 0, KIND_INT, raw);
    return emit_tag(c, raw);
}

/* `lowering->op` is OP_COMPARE for a test, and OP_ORDER for Stdlib.compare. */
static Atom *compare_atoms(Converter *c, const Lowering *lowering, Op op, Atom *a, Atom *b)
{
    int64_t condition = lowering->op == OP_COMPARE ? lowering->condition : 0;
    return builder_binary(c->builder, op, condition, KIND_VALUE, a, b);
}

RULE(compare_words)
{
    return compare_atoms(c, lowering, lowering->op, operation->args[0], operation->args[1]);
}

static Atom *compare_boxed(Converter *c, const Operation *operation, const Lowering *lowering,
                           BoxKind box)
{
    Op op = lowering->op;
    if (box == BOX_FLOAT)
        op = op == OP_COMPARE ? OP_FCOMPARE : OP_FORDER;
    Atom *left = emit_unbox(c, box, operation->args[0]);
    return compare_atoms(c, lowering, op, left, emit_unbox(c, box, operation->args[1]));
}

RULE(compare_floats)
{
    return compare_boxed(c, operation, lowering, BOX_FLOAT);
}

RULE(compare_strings)
{
    bool is_test = lowering->op == OP_COMPARE;
    bool is_equality = is_test && (lowering->condition | 1) == COND_NE;
    Atom *result = emit_runtime_call(c, is_equality ? "caml_string_equal" : "caml_string_compare",
                                     C_PURE, operation->args, 2, shape_scalar(SHAPE_IMMEDIATE));
    if (!is_test || lowering->condition == COND_EQ)
        return result;
    return emit_compare(c, is_equality ? COND_EQ : lowering->condition, result, emit_unit(c));
}

RULE(compare_any)
{
    switch (operation->primitive->builtin.operands) {
    case OPERANDS_UNKNOWN:
        return emit_runtime_call(c, lowering->function, C_ANY, operation->args, 2,
                                 shape_scalar(SHAPE_IMMEDIATE));
    case OPERANDS_IMMEDIATE:
        return compare_words(c, operation, lowering);
    case OPERANDS_STRING:
        return compare_strings(c, operation, lowering);
    case OPERANDS_FLOAT:
        return compare_floats(c, operation, lowering);
    case OPERANDS_INT32:
        return compare_boxed(c, operation, lowering, BOX_INT32);
    case OPERANDS_INT64:
        return compare_boxed(c, operation, lowering, BOX_INT64);
    case OPERANDS_NATIVEINT:
        return compare_boxed(c, operation, lowering, BOX_NATIVEINT);
    }
    UNREACHABLE();
}

RULE(unary)
{
    return builder_unary(c->builder, lowering->op, 0, KIND_VALUE, operation->args[0]);
}

RULE(constant)
{
    (void)operation;
    return unit_int(c->unit, lowering->constant);
}

RULE(runtime_call)
{
    Atom *unit = emit_unit(c);
    if (operation->count == 0)
        return emit_runtime_call(c, lowering->function, C_ANY, &unit, 1, NULL);
    return emit_runtime_call(c, lowering->function, C_ANY, operation->args, operation->count, NULL);
}

#define WORD_OPERATIONS(X, ...) \
    X(ADD, ADD, __VA_ARGS__) \
    X(SUB, SUB, __VA_ARGS__) \
    X(MUL, MUL, __VA_ARGS__) \
    X(DIV, DIV, __VA_ARGS__) \
    X(MOD, MOD, __VA_ARGS__) \
    X(AND, AND, __VA_ARGS__) \
    X(OR, OR, __VA_ARGS__) \
    X(XOR, XOR, __VA_ARGS__) \
    X(LSL, SHL, __VA_ARGS__) \
    X(LSR, SHR, __VA_ARGS__) \
    X(ASR, SAR, __VA_ARGS__)
#define TAGGED_ROW(name, op_, TYPE) [BUILTIN_##name##TYPE] = { integer_binary, OP_##op_ },
#define BOXED_ROW(name, op_, TYPE) \
    [BUILTIN_##TYPE##_##name] = { boxed_binary, OP_##op_, .box = BOX_##TYPE },
#define BOXED_ROWS(TYPE) \
    WORD_OPERATIONS(BOXED_ROW, TYPE) \
    [BUILTIN_##TYPE##_NEG] = { boxed_negate, .box = BOX_##TYPE }, \
    [BUILTIN_##TYPE##_OF_INT] = { boxed_of_int, .box = BOX_##TYPE }, \
    [BUILTIN_##TYPE##_TO_INT] = { boxed_to_int, .box = BOX_##TYPE }
#define TEST_ROWS(condition, on_words, on_floats, on_any, function_) \
    [BUILTIN_##on_words] = { compare_words, OP_COMPARE, condition }, \
    [BUILTIN_##on_floats] = { compare_floats, OP_COMPARE, condition }, \
    [BUILTIN_##on_any] = { compare_any, OP_COMPARE, condition, .function = function_ }

const Lowering number_lowerings[BUILTIN_COUNT] = {
    [BUILTIN_OPAQUE] = { unary, OP_OPAQUE },
    [BUILTIN_OBJ_IS_INT] = { unary, OP_IS_INT },
    [BUILTIN_BOOLNOT] = { boolean_not, .condition = COND_EQ },

    TEST_ROWS(COND_EQ, EQ, EQFLOAT, EQUAL, "caml_equal"),
    TEST_ROWS(COND_NE, NOTEQ, NOTEQFLOAT, NOTEQUAL, "caml_notequal"),
    TEST_ROWS(COND_LT, LTINT, LTFLOAT, LESSTHAN, "caml_lessthan"),
    TEST_ROWS(COND_LE, LEINT, LEFLOAT, LESSEQUAL, "caml_lessequal"),
    TEST_ROWS(COND_GT, GTINT, GTFLOAT, GREATERTHAN, "caml_greaterthan"),
    TEST_ROWS(COND_GE, GEINT, GEFLOAT, GREATEREQUAL, "caml_greaterequal"),
    [BUILTIN_COMPARE] = { compare_any, OP_ORDER, .function = "caml_compare" },

    [BUILTIN_NEGINT] = { integer_negate, OP_SUB },
    [BUILTIN_SUCCINT] = { integer_step, .constant = 1 },
    [BUILTIN_PREDINT] = { integer_step, .constant = -1 },
    [BUILTIN_BSWAP16] = { swap_16, OP_BYTE_SWAP },

    [BUILTIN_NEGFLOAT] = { float_arithmetic, OP_FNEG },
    [BUILTIN_ABSFLOAT] = { float_arithmetic, OP_FABS },
    [BUILTIN_ADDFLOAT] = { float_arithmetic, OP_FADD },
    [BUILTIN_SUBFLOAT] = { float_arithmetic, OP_FSUB },
    [BUILTIN_MULFLOAT] = { float_arithmetic, OP_FMUL },
    [BUILTIN_DIVFLOAT] = { float_arithmetic, OP_FDIV },
    [BUILTIN_FLOATOFINT] = { boxed_of_int, .box = BOX_FLOAT },
    [BUILTIN_INTOFFLOAT] = { boxed_to_int, .box = BOX_FLOAT },

    BOXED_ROWS(INT32),
    BOXED_ROWS(INT64),
    BOXED_ROWS(NATIVEINT),
    [BUILTIN_INT64_OF_INT32] = { boxed_convert, .box = BOX_INT64, .from = BOX_INT32 },
    [BUILTIN_INT64_TO_INT32] = { boxed_convert, .box = BOX_INT32, .from = BOX_INT64 },
    [BUILTIN_INT64_OF_NATIVEINT] = { boxed_convert, .box = BOX_INT64, .from = BOX_NATIVEINT },
    [BUILTIN_INT64_TO_NATIVEINT] = { boxed_convert, .box = BOX_NATIVEINT, .from = BOX_INT64 },
    [BUILTIN_NATIVEINT_OF_INT32] = { boxed_convert, .box = BOX_NATIVEINT, .from = BOX_INT32 },
    [BUILTIN_NATIVEINT_TO_INT32] = { boxed_convert, .box = BOX_INT32, .from = BOX_NATIVEINT },
    [BUILTIN_BSWAP_INT32] = { boxed_swap, .box = BOX_INT32 },
    [BUILTIN_BSWAP_INT64] = { boxed_swap, .box = BOX_INT64 },
    [BUILTIN_BSWAP_NATIVE] = { boxed_swap, .box = BOX_NATIVEINT },

    [BUILTIN_BACKEND_TYPE] = { constant, .constant = 0 }, /* Native */
    [BUILTIN_BIG_ENDIAN] = { constant, .constant = false },
    [BUILTIN_WORD_SIZE] = { constant, .constant = 64 },
    [BUILTIN_INT_SIZE] = { constant, .constant = 63 },
    [BUILTIN_MAX_WOSIZE] = { constant, .constant = ((int64_t)1 << 54) - 1 },
    [BUILTIN_OSTYPE_UNIX] = { constant, .constant = true },
    [BUILTIN_OSTYPE_WIN32] = { constant, .constant = false },
    [BUILTIN_OSTYPE_CYGWIN] = { constant, .constant = false },
    [BUILTIN_POLL] = { constant, .constant = 0 }, /* there is no other domain to wait for */
    [BUILTIN_SYS_ARGV] = { runtime_call, .function = "caml_sys_argv" },
    [BUILTIN_DLS_GET] = { runtime_call, .function = "caml_domain_dls_get" },
    [BUILTIN_PERFORM] = { runtime_call, .function = "caml_perform" },
    [BUILTIN_REPERFORM] = { runtime_call, .function = "caml_reperform" },
    [BUILTIN_RESUME] = { runtime_call, .function = "caml_resume" },
    [BUILTIN_RUNSTACK] = { runtime_call, .function = "caml_runstack" },

    WORD_OPERATIONS(TAGGED_ROW, INT)
};
