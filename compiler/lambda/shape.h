/* What a value's type proves about its layout, for unboxing and for skipping write
 * barriers. A NULL shape claims nothing. A shape holds wherever its variable is bound: it
 * never rests on a GADT equation that only a later match establishes. Shapes are
 * immutable, and are static or live in the compiler's arena. */
#ifndef INLAY_SHAPE_H
#define INLAY_SHAPE_H
#include "compiler/support/base.h"

typedef enum {
    SHAPE_ANY,
    SHAPE_IMMEDIATE,
    SHAPE_FLOAT,
    SHAPE_INT32,
    SHAPE_INT64,
    SHAPE_NATIVEINT,
    SHAPE_STRING,      /* or bytes */
    SHAPE_VALUE_ARRAY, /* an array that is not flat */
    SHAPE_FLOAT_ARRAY,
    SHAPE_TUPLE,        /* an immutable tuple or record with tag 0; fields to depth 2 */
    SHAPE_FLOAT_RECORD, /* an immutable flat float record; `fields` is NULL */
} ShapeKind;

typedef struct Shape {
    ShapeKind kind;
    uint32_t field_count;
    const struct Shape **fields;
} Shape;

static inline ShapeKind shape_kind(const Shape *shape)
{
    return shape == NULL ? SHAPE_ANY : shape->kind;
}

/* The one shape of a kind that has no fields; NULL for SHAPE_ANY. */
const Shape *shape_scalar(ShapeKind kind);

#endif
