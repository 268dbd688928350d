/* int32, int64 and nativeint as custom blocks. */
#include "runtime/caml/intext.h"
#include "runtime/gc/heap.h"

static int compare_int32(value left, value right)
{
    return (Int32_val(left) > Int32_val(right)) - (Int32_val(left) < Int32_val(right));
}

static int compare_int64(value left, value right)
{
    return (Int64_val(left) > Int64_val(right)) - (Int64_val(left) < Int64_val(right));
}

static intnat hash_int32(value box)
{
    return Int32_val(box);
}

static intnat hash_int64(value box)
{
    return Int64_val(box) ^ Int64_val(box) >> 32;
}

static intnat hash_nativeint(value box)
{
    return hash_int64(box) ^ Nativeint_val(box) >> 63;
}

static void write_int32(value box, uintnat *bytes_32, uintnat *bytes_64)
{
    caml_serialize_int_4(Int32_val(box));
    *bytes_32 = *bytes_64 = 4;
}

static void write_int64(value box, uintnat *bytes_32, uintnat *bytes_64)
{
    caml_serialize_int_8(Int64_val(box));
    *bytes_32 = *bytes_64 = 8;
}

/* A byte tells the number's length in units of four bytes. */
static void write_nativeint(value box, uintnat *bytes_32, uintnat *bytes_64)
{
    size_t units = Nativeint_val(box) == (int32_t)Nativeint_val(box) ? 1 : 2;
    caml_serialize_int_1(units);
    caml_serialize_integer(Nativeint_val(box), 4 * units);
    *bytes_32 = 4;
    *bytes_64 = 8;
}

static uintnat read_int32(void *data)
{
    *(int32_t *)data = caml_deserialize_sint_4();
    return 4;
}

static uintnat read_int64(void *data)
{
    *(int64_t *)data = caml_deserialize_sint_8();
    return 8;
}

static uintnat read_nativeint(void *data)
{
    unsigned units = caml_deserialize_uint_1();
    if (units != 1 && units != 2)
        caml_deserialize_error("input_value: ill-formed native integer");
    *(intnat *)data = units == 1 ? caml_deserialize_sint_4() : caml_deserialize_sint_8();
    return 8;
}

#define DEFINE_BOX(name, Type, code, comparison, bytes_32) \
    const struct custom_operations caml_##name##_ops = { \
        .identifier = code, \
        .compare = comparison, \
        .hash = hash_##name, \
        .serialize = write_##name, \
        .deserialize = read_##name, \
        .fixed_length = &(const struct custom_fixed_length){ bytes_32, sizeof(Type) }, \
    }; \
    value caml_copy_##name(Type number) \
    { \
        value box = alloc_block(2, Custom_tag); \
        Custom_ops_val(box) = &caml_##name##_ops; \
        Int64_val(box) = number; \
        return box; \
    } \
    value caml_##name##_compare(value left, value right) \
    { \
        return Val_int(comparison(left, right)); \
    }

DEFINE_BOX(int32, int32_t, "_i", compare_int32, 4)
DEFINE_BOX(int64, int64_t, "_j", compare_int64, 8)
DEFINE_BOX(nativeint, intnat, "_n", compare_int64, 4)
