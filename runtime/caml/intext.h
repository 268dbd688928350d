/* Marshal from C. */
#ifndef CAML_INTEXT_H
#define CAML_INTEXT_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

/* `flags` is a Marshal.extern_flags list. The caller frees `*bytes`. */
void caml_output_value_to_malloc(value root, value flags, char **bytes, intnat *length);
/* Returns the length, or raises Failure if it would exceed `room`. */
intnat caml_output_value_to_block(value root, value flags, char *bytes, intnat room);
value caml_input_value_from_block(const char *bytes, intnat length);
/* Reads the message at `from`, then frees the bytes. */
value caml_input_value_from_malloc(char *bytes, intnat from);

/* What the serialize and deserialize operations of a custom block call. Numbers travel most
 * significant byte first; the suffix is their size in bytes. */
void caml_serialize_integer(uint64_t number, size_t bytes);
void caml_serialize_items(const void *items, size_t count, size_t bytes);
uint64_t caml_deserialize_integer(size_t bytes);
void caml_deserialize_items(void *items, size_t count, size_t bytes);
CAMLnoret void caml_deserialize_error(const char *message);

#define caml_serialize_int_1(number) caml_serialize_integer(number, 1)
#define caml_serialize_int_2(number) caml_serialize_integer(number, 2)
#define caml_serialize_int_4(number) caml_serialize_integer(number, 4)
#define caml_serialize_int_8(number) caml_serialize_integer(number, 8)
#define caml_serialize_block_1(items, count) caml_serialize_items(items, count, 1)
#define caml_serialize_block_2(items, count) caml_serialize_items(items, count, 2)
#define caml_serialize_block_4(items, count) caml_serialize_items(items, count, 4)
#define caml_serialize_block_8(items, count) caml_serialize_items(items, count, 8)

#define caml_deserialize_uint_1() ((uint8_t)caml_deserialize_integer(1))
#define caml_deserialize_sint_1() ((int8_t)caml_deserialize_integer(1))
#define caml_deserialize_uint_2() ((uint16_t)caml_deserialize_integer(2))
#define caml_deserialize_sint_2() ((int16_t)caml_deserialize_integer(2))
#define caml_deserialize_uint_4() ((uint32_t)caml_deserialize_integer(4))
#define caml_deserialize_sint_4() ((int32_t)caml_deserialize_integer(4))
#define caml_deserialize_uint_8() caml_deserialize_integer(8)
#define caml_deserialize_sint_8() ((int64_t)caml_deserialize_integer(8))
#define caml_deserialize_block_1(items, count) caml_deserialize_items(items, count, 1)
#define caml_deserialize_block_2(items, count) caml_deserialize_items(items, count, 2)
#define caml_deserialize_block_4(items, count) caml_deserialize_items(items, count, 4)
#define caml_deserialize_block_8(items, count) caml_deserialize_items(items, count, 8)

static inline void caml_serialize_float_4(float number)
{
    caml_serialize_block_4(&number, 1);
}

static inline void caml_serialize_float_8(double number)
{
    caml_serialize_block_8(&number, 1);
}

static inline float caml_deserialize_float_4(void)
{
    float number;
    caml_deserialize_block_4(&number, 1);
    return number;
}

static inline double caml_deserialize_float_8(void)
{
    double number;
    caml_deserialize_block_8(&number, 1);
    return number;
}

CAML_END_DECLARATIONS
#endif
