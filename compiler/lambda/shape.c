#include "compiler/lambda/shape.h"

const Shape *shape_scalar(ShapeKind kind)
{
    static const Shape scalars[] = {
        [SHAPE_IMMEDIATE] = { .kind = SHAPE_IMMEDIATE },
        [SHAPE_FLOAT] = { .kind = SHAPE_FLOAT },
        [SHAPE_INT32] = { .kind = SHAPE_INT32 },
        [SHAPE_INT64] = { .kind = SHAPE_INT64 },
        [SHAPE_NATIVEINT] = { .kind = SHAPE_NATIVEINT },
        [SHAPE_STRING] = { .kind = SHAPE_STRING },
        [SHAPE_VALUE_ARRAY] = { .kind = SHAPE_VALUE_ARRAY },
        [SHAPE_FLOAT_ARRAY] = { .kind = SHAPE_FLOAT_ARRAY },
    };
    CHECK(kind < COUNT_OF(scalars));
    return kind == SHAPE_ANY ? NULL : &scalars[kind];
}

static bool shape_equal(const Shape *a, const Shape *b)
{
    if (shape_kind(a) != shape_kind(b))
        return false;
    if (a == b || shape_kind(a) == SHAPE_ANY)
        return true;
    if (a->field_count != b->field_count)
        return false;
    for (uint32_t i = 0; a->kind == SHAPE_TUPLE && i < a->field_count; i++)
        if (!shape_equal(a->fields[i], b->fields[i]))
            return false;
    return true;
}

const Shape *shape_join(const Shape *shape, const Shape *other)
{
    return shape_equal(shape, other) ? shape : NULL;
}
