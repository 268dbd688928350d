/* Arrays. A float takes one word like any value, so most functions serve flat float arrays too. */
#include "runtime/gc/heap.h"

static void fill_words(value *words, size_t count, value content)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        words[i] = words[i + 1] = words[i + 2] = words[i + 3] = content;
    for (; i < count; i++)
        words[i] = content;
}

static value bits_of(double number)
{
    value bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static value alloc_floats(intnat length, const char *function)
{
    if ((size_t)length > Max_wosize)
        caml_invalid_argument(function);
    return caml_alloc_float_array((size_t)length);
}

value caml_floatarray_create(value length)
{
    return alloc_floats(Long_val(length), "Float.Array.create");
}
ALIAS(caml_make_float_vect, caml_floatarray_create);
ALIAS(caml_array_create_float, caml_floatarray_create);

value caml_floatarray_make_unboxed(intnat length, double content)
{
    value array = alloc_floats(length, "Array.make");
    fill_words(Op_val(array), (size_t)length, bits_of(content));
    return array;
}

/* A loop may allocate nothing but arrays, and still wait for a finaliser or a signal. */
static value after_pending_actions(value array)
{
    CAMLparam1(array);
    caml_process_pending_actions();
    CAMLreturn(array);
}

value caml_array_make(value length, value content)
{
    size_t count = Unsigned_long_val(length);
    if (count == 0)
        return Atom(0);
    if (count > Max_wosize)
        caml_invalid_argument("Array.make");
    if (Is_block(content) && Tag_val(content) == Double_tag)
        return caml_floatarray_make_unboxed((intnat)count, Double_val(content));
    /* Promoting the content is cheaper than remembering every field. */
    if (count > MAX_YOUNG_WORDS && is_young(content))
        caml_request_collection();
    value array = alloc_keeping(count, 0, &content, 1);
    fill_words(Op_val(array), count, content);
    return UNLIKELY(caml_state.young_limit == UINTPTR_MAX) ? after_pending_actions(array) : array;
}
ALIAS(caml_make_vect, caml_array_make);

static void copy_fields(value target, size_t to, value source, size_t from, size_t count)
{
    memmove(&Field(target, to), &Field(source, from), Bsize_wsize(count));
    if (Tag_val(target) < No_scan_tag)
        caml_remember_fields(&Field(target, to), count);
}

value caml_array_blit(value source, value from, value target, value to, value length)
{
    copy_fields(target, Long_val(to), source, Long_val(from), Long_val(length));
    return Val_unit;
}
ALIAS(caml_floatarray_blit, caml_array_blit);

value caml_array_sub(value array, value from, value length)
{
    size_t count = Unsigned_long_val(length);
    if (count == 0)
        return Atom(0);
    value part = alloc_keeping(count, Tag_val(array), &array, 1);
    copy_fields(part, 0, array, Long_val(from), count);
    return part;
}
ALIAS(caml_floatarray_sub, caml_array_sub);

value caml_array_append(value left, value right)
{
    size_t left_count = Wosize_val(left);
    size_t right_count = Wosize_val(right);
    if (left_count + right_count == 0)
        return Atom(0);
    value parts[] = { left, right };
    value whole =
        alloc_keeping(left_count + right_count, Tag_val(parts[left_count == 0]), parts, 2);
    copy_fields(whole, 0, parts[0], 0, left_count);
    copy_fields(whole, left_count, parts[1], 0, right_count);
    return whole;
}
ALIAS(caml_floatarray_append, caml_array_append);

value caml_array_concat(value list)
{
    size_t count = 0;
    tag_t tag = 0;
    for (value cell = list; cell != Val_emptylist; cell = Field(cell, 1)) {
        count += Wosize_val(Field(cell, 0));
        if (count > Max_wosize)
            caml_invalid_argument("Array.concat");
        if (caml_is_double_array(Field(cell, 0)))
            tag = Double_array_tag;
    }
    if (count == 0)
        return Atom(0);
    value whole = alloc_keeping(count, tag, &list, 1);
    for (size_t filled = 0; list != Val_emptylist; list = Field(list, 1)) {
        value part = Field(list, 0);
        copy_fields(whole, filled, part, 0, Wosize_val(part));
        filled += Wosize_val(part);
    }
    return whole;
}

value caml_floatarray_fill_unboxed(value array, intnat from, intnat length, double content)
{
    fill_words(&Field(array, from), (size_t)length, bits_of(content));
    return Val_unit;
}

value caml_array_fill(value array, value from, value length, value content)
{
    if (caml_is_double_array(array))
        return caml_floatarray_fill_unboxed(array, Long_val(from), Long_val(length),
                                            Double_val(content));
    fill_words(&Field(array, Long_val(from)), Long_val(length), content);
    if (is_in_heap(content))
        caml_remember_fields(&Field(array, Long_val(from)), Long_val(length));
    return Val_unit;
}

static double *checked_float(value array, value index)
{
    if (Unsigned_long_val(index) >= Wosize_val(array))
        caml_array_bound_error();
    return &Double_field(array, Long_val(index));
}

value caml_floatarray_get(value array, value index)
{
    return caml_copy_double(*checked_float(array, index));
}

value caml_floatarray_set(value array, value index, value number)
{
    *checked_float(array, index) = Double_val(number);
    return Val_unit;
}
