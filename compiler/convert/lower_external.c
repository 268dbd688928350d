/* Calls of C functions. A few are single instructions, and become operations. */
#include "compiler/convert/lower.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    Op op; /* OP_C_CALL for a function without effects that stays a call */
} KnownFunction;

/* Those that take and give unboxed numbers, by name. */
static const KnownFunction known_functions[] = {
    { "acos", OP_C_CALL },
    { "asin", OP_C_CALL },
    { "atan", OP_C_CALL },
    { "atan2", OP_C_CALL },
    { "caml_copysign", OP_C_CALL },
    { "caml_expm1", OP_C_CALL },
    { "caml_hypot", OP_C_CALL },
    { "caml_int32_of_float_unboxed", OP_FLOAT_TO_INT },
    { "caml_int32_to_float_unboxed", OP_INT_TO_FLOAT },
    { "caml_int64_bits_of_float_unboxed", OP_FLOAT_TO_BITS },
    { "caml_int64_float_of_bits_unboxed", OP_BITS_TO_FLOAT },
    { "caml_int64_of_float_unboxed", OP_FLOAT_TO_INT },
    { "caml_int64_to_float_unboxed", OP_INT_TO_FLOAT },
    { "caml_log1p", OP_C_CALL },
    { "caml_nativeint_of_float_unboxed", OP_FLOAT_TO_INT },
    { "caml_nativeint_to_float_unboxed", OP_INT_TO_FLOAT },
    { "caml_round", OP_C_CALL },
    { "caml_trunc", OP_C_CALL },
    { "ceil", OP_C_CALL },
    { "cos", OP_C_CALL },
    { "cosh", OP_C_CALL },
    { "exp", OP_C_CALL },
    { "fabs", OP_FABS },
    { "floor", OP_C_CALL },
    { "fmod", OP_C_CALL },
    { "log", OP_C_CALL },
    { "log10", OP_C_CALL },
    { "pow", OP_C_CALL },
    { "sin", OP_C_CALL },
    { "sinh", OP_C_CALL },
    { "sqrt", OP_FSQRT },
    { "tan", OP_C_CALL },
    { "tanh", OP_C_CALL },
};

static int compare_names(const void *name, const void *known)
{
    return strcmp(name, ((const KnownFunction *)known)->name);
}

static const Shape *number_passed(LambdaPassing passing)
{
    static const ShapeKind numbers[] = { [PASS_AS_FLOAT] = SHAPE_FLOAT,
                                         [PASS_AS_INT32] = SHAPE_INT32,
                                         [PASS_AS_INT64] = SHAPE_INT64,
                                         [PASS_AS_NATIVEINT] = SHAPE_NATIVEINT };
    return shape_scalar(numbers[passing]);
}

static Kind kind_passed(LambdaPassing passing)
{
    return passing == PASS_AS_UNTAGGED ? KIND_INT : unboxed_kind(number_passed(passing));
}

/* NULL also for a namesake that is declared with another type. */
static const KnownFunction *find_known(const Operation *operation, Kind result)
{
    if (result == KIND_VALUE)
        return NULL;
    const KnownFunction *known =
        bsearch(operation->primitive->external.name->text, known_functions,
                COUNT_OF(known_functions), sizeof *known_functions, compare_names);
    if (known == NULL || known->op == OP_C_CALL)
        return known;
    bool takes_integer = known->op == OP_INT_TO_FLOAT || known->op == OP_BITS_TO_FLOAT;
    bool gives_integer = known->op == OP_FLOAT_TO_INT || known->op == OP_FLOAT_TO_BITS;
    bool fits = operation->count == 1 && result == (gives_integer ? KIND_INT : KIND_FLOAT) &&
                operation->args[0]->kind == (takes_integer ? KIND_INT : KIND_FLOAT);
    return fits ? known : NULL;
}

Atom *lower_external(Converter *c, const Operation *operation)
{
    const LambdaPrimitive *primitive = operation->primitive;
    Atom **args = operation->args;
    for (uint32_t i = 0; primitive->external.parameters && i < operation->count; i++) {
        LambdaPassing passing = primitive->external.parameters[i];
        args[i] = passing == PASS_AS_UNTAGGED
                      ? emit_untag(c, args[i])
                      : emit_unbox_shape(c, number_passed(passing), args[i]);
    }
    LambdaPassing passing = primitive->external.result;
    const KnownFunction *known = find_known(operation, kind_passed(passing));
    Let call = { .op = known ? known->op : OP_C_CALL, .arg_count = operation->count, .args = args };
    if (call.op == OP_C_CALL) {
        Foreign foreign = { .symbol = primitive->external.name,
                            .may_allocate = !primitive->external.is_noalloc,
                            .is_pure = known && primitive->external.is_noalloc };
        call.foreign = arena_copy(c->arena, &foreign, sizeof foreign);
    }
    Atom *result = builder_let(c->builder, &call, kind_passed(passing), NULL);
    if (passing == PASS_AS_UNTAGGED)
        return emit_tag(c, result);
    if (passing == PASS_AS_INT32)
        result = builder_unary(c->builder, OP_SIGN_EXTEND, 32, KIND_INT, result);
    return emit_box_shape(c, number_passed(passing), result, operation->boxing);
}
