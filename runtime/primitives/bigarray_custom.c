/* Bigarrays as custom blocks: finalising, comparing, hashing and marshalling them. */
#include <math.h>

#include "runtime/caml/hash.h"
#include "runtime/caml/intext.h"
#include "runtime/primitives/bigarray.h"

#define PORTABLE_FLAGS (CAML_BA_KIND_MASK | CAML_BA_LAYOUT_MASK)
/* Marks a dimension that follows in eight bytes. */
#define LONG_DIMENSION 0xFFFF

static size_t count_numbers(const Bigarray *array)
{
    return caml_ba_num_elts(array) * caml_ba_kinds[kind_of(array)].numbers;
}

/* Their width depends on the machine. */
static bool holds_words(const Bigarray *array)
{
    return kind_of(array) == CAML_BA_CAML_INT || kind_of(array) == CAML_BA_NATIVE_INT;
}

static void finalise(value block)
{
    const Bigarray *array = Caml_ba_array_val(block);
    if ((array->flags & CAML_BA_MANAGED_MASK) != CAML_BA_MANAGED)
        return;
    if (array->proxy == NULL) {
        free(array->data);
    } else if (--array->proxy->refcount == 0) {
        free(array->proxy->data);
        free(array->proxy);
    }
}

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static int compare_numbers(const Bigarray *left, const Bigarray *right, size_t index)
{
    if (caml_ba_kinds[kind_of(left)].number_class != NUMBER_FLOAT)
        return ORDER(caml_ba_load_integer(left, index), caml_ba_load_integer(right, index));
    double a = caml_ba_load_float(left, index);
    double b = caml_ba_load_float(right, index);
    if (!isunordered(a, b))
        return ORDER(a, b);
    caml_compare_unordered = true;
    return !isnan(a) - !isnan(b);
}

static int compare(value left_block, value right_block)
{
    const Bigarray *left = Caml_ba_array_val(left_block);
    const Bigarray *right = Caml_ba_array_val(right_block);
    int order = ORDER(right->flags & PORTABLE_FLAGS, left->flags & PORTABLE_FLAGS);
    if (order == 0)
        order = ORDER(right->num_dims, left->num_dims);
    for (intnat i = 0; order == 0 && i < left->num_dims; i++)
        order = ORDER(left->dim[i], right->dim[i]);
    size_t count = count_numbers(left);
    for (size_t i = 0; order == 0 && i < count; i++)
        order = compare_numbers(left, right, i);
    return order;
}

/* Short integers are packed four bytes at a time. */
static uint32_t hash_bytes(const char *bytes, size_t count)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < count; i += 4) {
        uint32_t word = 0;
        memcpy(&word, bytes + i, size_min(4, count - i));
        hash = caml_hash_mix_uint32(hash, word);
    }
    return hash;
}

/* Only what takes the first 256 bytes on a 32-bit machine counts. */
static intnat hash(value block)
{
    const Bigarray *array = Caml_ba_array_val(block);
    ElementKind kind = caml_ba_kinds[kind_of(array)];
    size_t count =
        size_min(count_numbers(array), 256 / (holds_words(array) ? 4 : kind.number_bytes));
    if (kind.number_class != NUMBER_FLOAT && kind.number_bytes <= 4)
        return hash_bytes(array->data, count * kind.number_bytes);
    uint32_t mixed = 0;
    for (size_t i = 0; i < count; i++) {
        if (holds_words(array))
            mixed = caml_hash_mix_intnat(mixed, caml_ba_load_integer(array, i));
        else if (kind.number_class != NUMBER_FLOAT)
            mixed = caml_hash_mix_int64(mixed, caml_ba_load_integer(array, i));
        else if (kind.number_bytes == 8)
            mixed = caml_hash_mix_double(mixed, caml_ba_load_float(array, i));
        else
            mixed = caml_hash_mix_float(mixed, (float)caml_ba_load_float(array, i));
    }
    return mixed;
}

/* Words take four bytes each if a 32-bit machine could hold them all; a byte says if not. */
static void write_words(const Bigarray *array)
{
    const int64_t *words = array->data;
    size_t count = count_numbers(array);
    int64_t bound = (int64_t)1 << (kind_of(array) == CAML_BA_CAML_INT ? 30 : 31);
    bool is_wide = false;
    for (size_t i = 0; i < count; i++)
        is_wide |= words[i] < -bound || words[i] >= bound;
    caml_serialize_int_1(is_wide);
    for (size_t i = 0; i < count; i++)
        caml_serialize_integer(words[i], is_wide ? 8 : 4);
}

static void read_words(const Bigarray *array)
{
    int64_t *words = array->data;
    size_t count = count_numbers(array);
    bool is_wide = caml_deserialize_uint_1();
    for (size_t i = 0; i < count; i++)
        words[i] = is_wide ? caml_deserialize_sint_8() : caml_deserialize_sint_4();
}

static void serialize(value block, uintnat *bytes_32, uintnat *bytes_64)
{
    const Bigarray *array = Caml_ba_array_val(block);
    caml_serialize_int_4(array->num_dims);
    caml_serialize_int_4(array->flags & PORTABLE_FLAGS);
    for (intnat i = 0; i < array->num_dims; i++) {
        caml_serialize_int_2(size_min(array->dim[i], LONG_DIMENSION));
        if (array->dim[i] >= LONG_DIMENSION)
            caml_serialize_int_8(array->dim[i]);
    }
    if (holds_words(array))
        write_words(array);
    else
        caml_serialize_items(array->data, count_numbers(array),
                             caml_ba_kinds[kind_of(array)].number_bytes);
    *bytes_64 = bigarray_bytes(array->num_dims);
    *bytes_32 = *bytes_64 / 2;
}

static uintnat deserialize(void *data)
{
    Bigarray *array = data;
    size_t rank = caml_deserialize_uint_4();
    /* The block's header and operations precede its data. */
    size_t room = Bosize_val((value)data - sizeof(value)) - sizeof(value);
    if (rank > CAML_BA_MAX_NUM_DIMS || bigarray_bytes(rank) != room)
        caml_deserialize_error("input_value: wrong number of bigarray dimensions");
    intnat flags = (caml_deserialize_uint_4() & PORTABLE_FLAGS) | CAML_BA_MANAGED;
    *array = (Bigarray){ NULL, (intnat)rank, flags, NULL };
    if (kind_of(array) >= LENGTH_OF(caml_ba_kinds))
        caml_deserialize_error("input_value: bad bigarray kind");
    for (size_t i = 0; i < rank; i++) {
        array->dim[i] = caml_deserialize_uint_2();
        if (array->dim[i] == LONG_DIMENSION)
            array->dim[i] = caml_deserialize_sint_8();
    }
    array->data = malloc(size_max(caml_ba_byte_size(array), 1));
    if (array->data == NULL)
        caml_deserialize_error("input_value: out of memory for bigarray");
    if (holds_words(array))
        read_words(array);
    else
        caml_deserialize_items(array->data, count_numbers(array),
                               caml_ba_kinds[kind_of(array)].number_bytes);
    return room;
}

const struct custom_operations caml_ba_ops = { .identifier = "_bigarr02",
                                               .finalize = finalise,
                                               .compare = compare,
                                               .hash = hash,
                                               .serialize = serialize,
                                               .deserialize = deserialize };
