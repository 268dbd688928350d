/* One stub for each part of the C interface. */
#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/intext.h>
#include <caml/memory.h>
#include <caml/minor_gc.h>
#include <caml/mlvalues.h>
#include <caml/weak.h>

value stub_range(value count)
{
    CAMLparam1(count);
    CAMLlocal3(list, cell, name);
    list = Val_emptylist;
    for (intnat i = Long_val(count); i > 0; i--) {
        name = caml_alloc_sprintf("%ld", i);
        cell = caml_alloc_small(2, Tag_cons);
        Field(cell, 0) = name;
        Field(cell, 1) = list;
        list = cell;
    }
    CAMLreturn(list);
}

value stub_pair_with_half(value first)
{
    value pair = Val_unit;
    Begin_roots2(first, pair);
    pair = caml_alloc_tuple(2);
    Store_field(pair, 1, caml_copy_double(0.5));
    caml_minor_collection();
    Store_field(pair, 0, first);
    End_roots();
    return pair;
}

static value kept = Val_unit;

value stub_exchange(value content)
{
    value previous = kept;
    if (previous == Val_unit)
        caml_register_generational_global_root(&kept);
    caml_modify_generational_global_root(&kept, content);
    return previous == Val_unit ? content : previous;
}

value stub_refuse(value reason)
{
    caml_raise_with_arg(*caml_named_value("refused"), reason);
}

/* The exception that `function` raises, or else its result. */
value stub_catch(value function)
{
    value result = caml_callback2_exn(function, Val_int(6), Val_int(7));
    return Is_exception_result(result) ? Extract_exception(result) : result;
}

#define Angle_val(v) (*(int32_t *)Data_custom_val(v))

static int compare_angles(value left, value right)
{
    return Angle_val(left) % 360 - Angle_val(right) % 360;
}

static intnat hash_angle(value angle)
{
    return Angle_val(angle) % 360;
}

static void write_angle(value angle, uintnat *bytes_32, uintnat *bytes_64)
{
    caml_serialize_int_4(Angle_val(angle));
    *bytes_32 = *bytes_64 = sizeof(int32_t);
}

static uintnat read_angle(void *data)
{
    *(int32_t *)data = caml_deserialize_sint_4();
    return sizeof(int32_t);
}

static struct custom_operations angle_operations = { .identifier = "test.angle",
                                                     .compare = compare_angles,
                                                     .hash = hash_angle,
                                                     .serialize = write_angle,
                                                     .deserialize = read_angle };

value stub_angle(value degrees)
{
    caml_register_custom_operations(&angle_operations);
    value angle = caml_alloc_custom(&angle_operations, sizeof(int32_t), 0, 1);
    Angle_val(angle) = Int_val(degrees);
    return angle;
}

value stub_copy_through_marshal(value original)
{
    char *bytes;
    intnat length;
    caml_output_value_to_malloc(original, Val_emptylist, &bytes, &length);
    return caml_input_value_from_malloc(bytes, 0);
}

value stub_weak_first(value weak)
{
    value content;
    return caml_weak_array_get(weak, 0, &content) ? caml_alloc_some(content) : Val_none;
}

double stub_scaled_sum(value array, double scale)
{
    const double *items = Caml_ba_data_val(array);
    double sum = 0;
    for (intnat i = 0; i < Caml_ba_array_val(array)->dim[0]; i++)
        sum += items[i];
    return sum * scale;
}
