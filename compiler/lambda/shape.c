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
