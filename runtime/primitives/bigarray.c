/* Creating bigarrays, reaching their elements and making views of them. */
#include "runtime/primitives/bigarray.h"

#include "runtime/gc/heap.h"

__extension__ typedef _Float16 Half;

const ElementKind caml_ba_kinds[] = {
    [CAML_BA_FLOAT32] = { NUMBER_FLOAT, 4, 1 },   [CAML_BA_FLOAT64] = { NUMBER_FLOAT, 8, 1 },
    [CAML_BA_SINT8] = { NUMBER_SIGNED, 1, 1 },    [CAML_BA_UINT8] = { NUMBER_UNSIGNED, 1, 1 },
    [CAML_BA_SINT16] = { NUMBER_SIGNED, 2, 1 },   [CAML_BA_UINT16] = { NUMBER_UNSIGNED, 2, 1 },
    [CAML_BA_INT32] = { NUMBER_SIGNED, 4, 1 },    [CAML_BA_INT64] = { NUMBER_SIGNED, 8, 1 },
    [CAML_BA_CAML_INT] = { NUMBER_SIGNED, 8, 1 }, [CAML_BA_NATIVE_INT] = { NUMBER_SIGNED, 8, 1 },
    [CAML_BA_COMPLEX32] = { NUMBER_FLOAT, 4, 2 }, [CAML_BA_COMPLEX64] = { NUMBER_FLOAT, 8, 2 },
    [CAML_BA_CHAR] = { NUMBER_UNSIGNED, 1, 1 },   [CAML_BA_FLOAT16] = { NUMBER_FLOAT, 2, 1 },
};

static size_t element_bytes(intnat flags)
{
    ElementKind kind = caml_ba_kinds[flags & CAML_BA_KIND_MASK];
    return (size_t)kind.number_bytes * kind.numbers;
}

static bool is_fortran(const Bigarray *array)
{
    return (array->flags & CAML_BA_LAYOUT_MASK) == CAML_BA_FORTRAN_LAYOUT;
}

size_t caml_ba_checked_size(int flags, size_t rank, const intnat *dimensions)
{
    size_t size = element_bytes(flags);
    for (size_t i = 0; i < rank; i++)
        if (__builtin_mul_overflow(size, dimensions[i], &size))
            return SIZE_MAX;
    return size;
}

uintnat caml_ba_byte_size(const Bigarray *array)
{
    return caml_ba_checked_size((int)array->flags, (size_t)array->num_dims, array->dim);
}

uintnat caml_ba_num_elts(const Bigarray *array)
{
    return caml_ba_byte_size(array) / element_bytes(array->flags);
}

/* Creation */

/* The dimensions may lie in the heap, so they are copied first. */
value caml_ba_alloc(int flags, int rank, void *data, const intnat *dimensions)
{
    intnat copied[CAML_BA_MAX_NUM_DIMS];
    size_t dimension_bytes = (size_t)rank * sizeof(intnat);
    memcpy(copied, dimensions, dimension_bytes);
    size_t owned = 0;
    if (data == NULL) {
        owned = caml_ba_checked_size(flags, (size_t)rank, copied);
        data = caml_stat_alloc(owned);
        flags |= CAML_BA_MANAGED;
    }
    value block = caml_alloc_custom_mem(&caml_ba_ops, bigarray_bytes((size_t)rank), owned);
    *Caml_ba_array_val(block) = (Bigarray){ data, rank, flags, NULL };
    memcpy(Caml_ba_array_val(block)->dim, copied, dimension_bytes);
    return block;
}

value caml_ba_alloc_dims(int flags, int rank, void *data, ...)
{
    intnat dimensions[CAML_BA_MAX_NUM_DIMS];
    va_list arguments;
    va_start(arguments, data);
    for (int i = 0; i < rank; i++)
        dimensions[i] = va_arg(arguments, intnat);
    va_end(arguments);
    return caml_ba_alloc(flags, rank, data, dimensions);
}

typedef struct {
    int rank;
    intnat dimensions[CAML_BA_MAX_NUM_DIMS];
} Shape;

static Shape read_shape(value array, const char *function)
{
    const char *problem = NULL;
    Shape shape = { .rank = (int)size_min(Wosize_val(array), CAML_BA_MAX_NUM_DIMS) };
    for (int i = 0; i < shape.rank; i++) {
        shape.dimensions[i] = Long_val(Field(array, i));
        if (shape.dimensions[i] < 0)
            problem = "negative dimension";
    }
    if (Wosize_val(array) > CAML_BA_MAX_NUM_DIMS)
        problem = "bad number of dimensions";
    if (problem != NULL)
        caml_invalid_argument_value(caml_alloc_sprintf("Bigarray.%s: %s", function, problem));
    return shape;
}

value caml_ba_create(value kind, value layout, value dimensions)
{
    Shape shape = read_shape(dimensions, "create");
    int flags = Int_val(kind) | Int_val(layout) * CAML_BA_FORTRAN_LAYOUT;
    return caml_ba_alloc(flags, shape.rank, NULL, shape.dimensions);
}

/* Elements */

double caml_ba_load_float(const Bigarray *array, size_t index)
{
    size_t bytes = caml_ba_kinds[kind_of(array)].number_bytes;
    if (bytes == sizeof(double))
        return ((const double *)array->data)[index];
    if (bytes == sizeof(float))
        return ((const float *)array->data)[index];
    return ((const Half *)array->data)[index];
}

static void store_float(const Bigarray *array, size_t index, double number)
{
    size_t bytes = caml_ba_kinds[kind_of(array)].number_bytes;
    if (bytes == sizeof(double))
        ((double *)array->data)[index] = number;
    else if (bytes == sizeof(float))
        ((float *)array->data)[index] = (float)number;
    else
        ((Half *)array->data)[index] = (Half)(float)number;
}

int64_t caml_ba_load_integer(const Bigarray *array, size_t index)
{
    ElementKind kind = caml_ba_kinds[kind_of(array)];
    bool is_signed = kind.number_class == NUMBER_SIGNED;
    const void *data = array->data;
    if (kind.number_bytes == 1)
        return is_signed ? ((const int8_t *)data)[index] : ((const uint8_t *)data)[index];
    if (kind.number_bytes == 2)
        return is_signed ? ((const int16_t *)data)[index] : ((const uint16_t *)data)[index];
    return kind.number_bytes == 4 ? ((const int32_t *)data)[index] : ((const int64_t *)data)[index];
}

static void store_integer(const Bigarray *array, size_t index, int64_t number)
{
    size_t bytes = caml_ba_kinds[kind_of(array)].number_bytes;
    if (bytes == 1)
        ((int8_t *)array->data)[index] = (int8_t)number;
    else if (bytes == 2)
        ((int16_t *)array->data)[index] = (int16_t)number;
    else if (bytes == 4)
        ((int32_t *)array->data)[index] = (int32_t)number;
    else
        ((int64_t *)array->data)[index] = number;
}

static value load(const Bigarray *array, size_t index)
{
    ElementKind kind = caml_ba_kinds[kind_of(array)];
    if (kind.numbers == 2) {
        double parts[] = { caml_ba_load_float(array, 2 * index),
                           caml_ba_load_float(array, 2 * index + 1) };
        return (value)memcpy(Op_val(caml_alloc_float_array(2)), parts, sizeof parts);
    }
    if (kind.number_class == NUMBER_FLOAT)
        return caml_copy_double(caml_ba_load_float(array, index));
    int64_t number = caml_ba_load_integer(array, index);
    if (kind_of(array) == CAML_BA_INT32)
        return caml_copy_int32((int32_t)number);
    if (kind_of(array) == CAML_BA_INT64)
        return caml_copy_int64(number);
    return kind_of(array) == CAML_BA_NATIVE_INT ? caml_copy_nativeint(number) : Val_long(number);
}

static void store(const Bigarray *array, size_t index, value element)
{
    ElementKind kind = caml_ba_kinds[kind_of(array)];
    if (kind.number_class != NUMBER_FLOAT)
        store_integer(array, index, Is_long(element) ? Long_val(element) : Int64_val(element));
    else
        for (size_t i = 0; i < kind.numbers; i++)
            store_float(array, kind.numbers * index + i, Double_field(element, i));
}

/* The position of an element or a slice, given the indices of the `count` slowest dimensions. */
static inline size_t position(const Bigarray *array, const value *indices, size_t count)
{
    size_t rank = (size_t)array->num_dims;
    size_t index = 0;
    for (size_t i = 0; i < rank; i++) {
        size_t dimension = (size_t)array->dim[is_fortran(array) ? rank - 1 - i : i];
        size_t along = 0;
        if (i < count) {
            along = is_fortran(array) ? Long_val(indices[count - 1 - i]) - 1 : Long_val(indices[i]);
            if (along >= dimension)
                caml_array_bound_error();
        }
        index = index * dimension + along;
    }
    return index;
}

static inline value get(value block, const value *indices, size_t count)
{
    const Bigarray *array = Caml_ba_array_val(block);
    if (count != (size_t)array->num_dims)
        caml_invalid_argument("Bigarray.get: wrong number of indices");
    return load(array, position(array, indices, count));
}

static inline value set(value block, const value *indices, size_t count, value element)
{
    const Bigarray *array = Caml_ba_array_val(block);
    if (count != (size_t)array->num_dims)
        caml_invalid_argument("Bigarray.set: wrong number of indices");
    store(array, position(array, indices, count), element);
    return Val_unit;
}

value caml_ba_get_1(value block, value i)
{
    return get(block, &i, 1);
}

value caml_ba_get_2(value block, value i, value j)
{
    return get(block, (value[]){ i, j }, 2);
}

value caml_ba_get_3(value block, value i, value j, value k)
{
    return get(block, (value[]){ i, j, k }, 3);
}

value caml_ba_get_generic(value block, value indices)
{
    return get(block, Op_val(indices), Wosize_val(indices));
}

value caml_ba_set_1(value block, value i, value element)
{
    return set(block, &i, 1, element);
}

value caml_ba_set_2(value block, value i, value j, value element)
{
    return set(block, (value[]){ i, j }, 2, element);
}

value caml_ba_set_3(value block, value i, value j, value k, value element)
{
    return set(block, (value[]){ i, j, k }, 3, element);
}

value caml_ba_set_generic(value block, value indices, value element)
{
    return set(block, Op_val(indices), Wosize_val(indices), element);
}

/* Stores one element, then doubles the filled part. */
value caml_ba_fill(value block, value element)
{
    const Bigarray *array = Caml_ba_array_val(block);
    size_t size = caml_ba_byte_size(array);
    if (size > 0)
        store(array, 0, element);
    for (size_t filled = element_bytes(array->flags); filled < size; filled *= 2)
        memcpy((char *)array->data + filled, array->data, size_min(filled, size - filled));
    return Val_unit;
}

value caml_ba_blit(value source, value target)
{
    const Bigarray *from = Caml_ba_array_val(source);
    const Bigarray *to = Caml_ba_array_val(target);
    if (from->num_dims != to->num_dims ||
        memcmp(from->dim, to->dim, (size_t)to->num_dims * sizeof(intnat)) != 0)
        caml_invalid_argument("Bigarray.blit: dimension mismatch");
    memmove(to->data, from->data, caml_ba_byte_size(to));
    return Val_unit;
}

/* Shape */

value caml_ba_num_dims(value block)
{
    return Val_long(Caml_ba_array_val(block)->num_dims);
}

value caml_ba_dim(value block, value which)
{
    if (Unsigned_long_val(which) >= (size_t)Caml_ba_array_val(block)->num_dims)
        caml_invalid_argument("Bigarray.dim");
    return Val_long(Caml_ba_array_val(block)->dim[Long_val(which)]);
}

value caml_ba_kind(value block)
{
    return Val_int(kind_of(Caml_ba_array_val(block)));
}

value caml_ba_layout(value block)
{
    return Val_bool(is_fortran(Caml_ba_array_val(block)));
}

/* Views */

/* Shares the elements from `first` on. The reference is taken before the original can die. */
static value make_view(Bigarray *array, size_t first, int rank, const intnat *dimensions)
{
    if ((array->flags & CAML_BA_MANAGED_MASK) == CAML_BA_MANAGED && array->proxy == NULL) {
        array->proxy = caml_stat_alloc(sizeof *array->proxy);
        *array->proxy = (struct caml_ba_proxy){ 1, array->data };
    }
    struct caml_ba_proxy *proxy = array->proxy;
    if (proxy != NULL)
        proxy->refcount++;
    char *data = (char *)array->data + first * element_bytes(array->flags);
    value view = caml_ba_alloc((int)array->flags, rank, data, dimensions);
    Caml_ba_array_val(view)->proxy = proxy;
    return view;
}

value caml_ba_sub(value block, value from, value length)
{
    Bigarray *array = Caml_ba_array_val(block);
    int rank = (int)array->num_dims;
    int slowest = is_fortran(array) ? rank - 1 : 0;
    intnat first = Long_val(from) - is_fortran(array);
    if (rank == 0 || first < 0 || Long_val(length) < 0 ||
        first + Long_val(length) > array->dim[slowest])
        caml_invalid_argument("Bigarray.sub: bad sub-array");
    for (int i = 0; i < rank; i++)
        first *= i == slowest ? 1 : array->dim[i];
    value view = make_view(array, (size_t)first, rank, array->dim);
    Caml_ba_array_val(view)->dim[slowest] = Long_val(length);
    return view;
}

value caml_ba_slice(value block, value indices)
{
    Bigarray *array = Caml_ba_array_val(block);
    size_t count = Wosize_val(indices);
    if (count > (size_t)array->num_dims)
        caml_invalid_argument("Bigarray.slice: too many indices");
    return make_view(array, position(array, Op_val(indices), count), (int)(array->num_dims - count),
                     array->dim + (is_fortran(array) ? 0 : count));
}

value caml_ba_change_layout(value block, value layout)
{
    if (layout == caml_ba_layout(block))
        return block;
    Bigarray *array = Caml_ba_array_val(block);
    Shape shape = { .rank = (int)array->num_dims };
    for (int i = 0; i < shape.rank; i++)
        shape.dimensions[i] = array->dim[shape.rank - 1 - i];
    value view = make_view(array, 0, shape.rank, shape.dimensions);
    Caml_ba_array_val(view)->flags ^= CAML_BA_LAYOUT_MASK;
    return view;
}

value caml_ba_reshape(value block, value dimensions)
{
    Bigarray *array = Caml_ba_array_val(block);
    Shape shape = read_shape(dimensions, "reshape");
    if (caml_ba_checked_size((int)array->flags, (size_t)shape.rank, shape.dimensions) !=
        caml_ba_byte_size(array))
        caml_invalid_argument("Bigarray.reshape: size mismatch");
    return make_view(array, 0, shape.rank, shape.dimensions);
}
