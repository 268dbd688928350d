/* The operations of LAMBDA_PRIMITIVE. Translation expands the builtins that are control
 * flow or plain structure, so PRIMITIVE_BUILTIN never names %identity, %ignore, %apply,
 * %revapply, %sequand, %sequor, %raise, %reraise, %raise_notrace, %raise_with_backtrace,
 * %field0, %field1, %setfield0, %makemutable, %makeblock, %int_as_pointer, %incr, %decr,
 * %lazy_force, %send* or %loc_*. */
#ifndef INLAY_LAMBDA_PRIMITIVE_H
#define INLAY_LAMBDA_PRIMITIVE_H
#include "compiler/lambda/shape.h"
#include "compiler/support/symbol.h"
#include "compiler/typing/builtins.h"

/* What the types prove about an array's elements. */
typedef enum {
    ELEMENTS_UNKNOWN, /* flatness is tested at run time */
    ELEMENTS_NOT_FLOAT,
    ELEMENTS_IMMEDIATE,
    ELEMENTS_FLOAT,
} LambdaElements;

/* The type of both operands of a polymorphic comparison. */
typedef enum {
    OPERANDS_UNKNOWN,
    OPERANDS_IMMEDIATE, /* or, for equality, one of them is a constant constructor */
    OPERANDS_FLOAT,
    OPERANDS_STRING, /* or bytes */
    OPERANDS_INT32,
    OPERANDS_INT64,
    OPERANDS_NATIVEINT,
} LambdaOperands;

/* How a C function takes an argument or gives its result. */
typedef enum {
    PASS_AS_VALUE,
    PASS_AS_UNTAGGED,
    PASS_AS_FLOAT,
    PASS_AS_INT32,
    PASS_AS_INT64,
    PASS_AS_NATIVEINT,
} LambdaPassing;

typedef enum { LAMBDA_RAISE_PLAIN, LAMBDA_RAISE_AGAIN, LAMBDA_RAISE_NO_TRACE } LambdaRaise;

typedef enum {
    PRIMITIVE_MAKE_BLOCK,        /* `block` */
    PRIMITIVE_MAKE_FLOAT_RECORD, /* `block`; the operands are boxed floats */
    PRIMITIVE_MAKE_ARRAY,        /* `array`; there may be no operand */
    PRIMITIVE_FIELD,             /* `field` */
    PRIMITIVE_SET_FIELD,         /* `field`; block, value; gives unit */
    PRIMITIVE_FLOAT_FIELD,       /* `field`; gives a boxed float */
    PRIMITIVE_SET_FLOAT_FIELD,   /* `field`; block, boxed float; gives unit */
    PRIMITIVE_IS_INT,
    PRIMITIVE_TAG, /* of a block, as an OCaml integer */
    /* As PRIMITIVE_TAG, of a lazy value: forcing changes it, so it is never shared or folded. */
    PRIMITIVE_MUTABLE_TAG,
    PRIMITIVE_RAISE,                /* `raise` */
    PRIMITIVE_EXTERNAL,             /* `external` */
    PRIMITIVE_UNIT,                 /* `name`: the module block of another unit */
    PRIMITIVE_PREDEFINED_EXCEPTION, /* `name`, as "Not_found" */
    PRIMITIVE_PROBE,                /* `probe`; the closed handler, then its arguments */
    PRIMITIVE_PROBE_IS_ENABLED,     /* `probe` */
    PRIMITIVE_MARKER,  /* where the call at its site was, for a profile to count; gives unit */
    PRIMITIVE_BUILTIN, /* `builtin`; always saturated */
} LambdaPrimitiveKind;

typedef struct {
    LambdaPrimitiveKind kind;
    bool is_local; /* what it allocates goes in the current region */
    union {
        struct {
            uint32_t tag;
            bool is_mutable; /* or its identity matters: lazies, exception constructors */
            /* Of what each field may ever hold, or NULL. */
            const Shape **field_shapes;
        } block;
        struct {
            LambdaElements elements;
        } array;
        struct {
            uint32_t index;
            bool is_mutable;
            /* Of the value loaded or stored. Storing an immediate needs no write barrier. */
            const Shape *shape;
        } field;
        LambdaRaise raise;
        struct {
            const Symbol *name;              /* the native symbol */
            const LambdaPassing *parameters; /* NULL when all are values */
            LambdaPassing result;
            bool is_noalloc;
        } external;
        const Symbol *name;
        struct {
            const Symbol *name;
            bool is_enabled_at_init;
        } probe;
        struct {
            Builtin id;
            LambdaOperands operands;
            LambdaElements elements;
            const Shape *element_shape;
            /* The runtime's numbers for a bigarray's kind and layout, or -1 if unknown. */
            int16_t bigarray_kind, bigarray_layout;
        } builtin;
    };
} LambdaPrimitive;

#endif
