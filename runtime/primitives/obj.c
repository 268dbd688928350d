/* Obj, lazy values, recursive values and objects. */
#include "runtime/gc/heap.h"

enum { INT_TAG = 1000, OUT_OF_HEAP_TAG, UNALIGNED_TAG };

value caml_obj_tag(value v)
{
    if (Is_long(v))
        return Val_int(INT_TAG);
    if (v % sizeof(value) != 0)
        return Val_int(UNALIGNED_TAG);
    return Val_int(v == 0 ? OUT_OF_HEAP_TAG : Tag_val(v));
}

value caml_obj_set_tag(value block, value tag)
{
    Tag_val(block) = (unsigned char)Int_val(tag);
    return Val_unit;
}

value caml_obj_block(value tag, value size)
{
    tag_t kind = (tag_t)Int_val(tag);
    size_t words = Unsigned_long_val(size);
    size_t least = kind == Closure_tag ? 2 : kind == String_tag;
    if (words < least || words > Max_wosize || kind == Custom_tag || kind == Infix_tag)
        caml_invalid_argument("Obj.new_block");
    value block = caml_alloc(words, kind);
    if (kind == Closure_tag)
        Closinfo_val(block) = (value)ABI_CLOSURE_INFO(0, 2);
    if (kind == String_tag)
        string_set_length(block, Bsize_wsize(words) - 1);
    return block;
}

/* Fills a block that nothing else refers to yet, or a placeholder. */
static void copy_contents(value target, value source)
{
    size_t size = Wosize_val(source);
    memcpy(Op_val(target), Op_val(source), Bsize_wsize(size));
    size_t first = first_scanned_field(target, Hd_val(target));
    caml_remember_fields(&Field(target, first), size - first);
}

static value copy_with_tag(value block, tag_t tag)
{
    if (Wosize_val(block) == 0)
        return Atom(tag);
    value copy = alloc_keeping(Wosize_val(block), tag, &block, 1);
    copy_contents(copy, block);
    return copy;
}

value caml_obj_with_tag(value tag, value block)
{
    return copy_with_tag(block, (tag_t)Int_val(tag));
}

value caml_obj_dup(value v)
{
    if (Is_long(v))
        return v;
    value block = enclosing_block(v);
    value offset = v - block;
    return copy_with_tag(block, Tag_val(block)) + offset;
}

/* The remembered set may still name the fields that go, so they must not hold young blocks. */
value caml_obj_truncate(value block, value size)
{
    size_t words = Unsigned_long_val(size);
    if (words == 0 || words > Wosize_val(block))
        caml_invalid_argument("Obj.truncate");
    for (size_t i = words; i < Wosize_val(block); i++)
        Field(block, i) = Val_unit;
    Hd_val(block) = Make_header(words, Tag_val(block), 0);
    return Val_unit;
}

value caml_obj_add_offset(value v, value offset)
{
    return v + Int32_val(offset);
}

value caml_obj_raw_field(value block, value index)
{
    return caml_copy_nativeint(Field(block, Long_val(index)));
}

value caml_obj_set_raw_field(value block, value index, value bits)
{
    Field(block, Long_val(index)) = Nativeint_val(bits);
    return Val_unit;
}

value caml_lazy_make_forward(value content)
{
    return ALLOC_FILLED(Forward_tag, content);
}

value caml_lazy_update_to_forward(value block)
{
    return caml_obj_set_tag(block, Val_int(Forward_tag));
}

value caml_obj_make_forward(value block, value content)
{
    caml_modify(&Forward_val(block), content);
    return caml_lazy_update_to_forward(block);
}

value caml_lazy_reset_to_lazy(value block)
{
    return caml_obj_set_tag(block, Val_int(Lazy_tag));
}

/* 0 if the caller is now the one to force the block. */
value caml_lazy_update_to_forcing(value block)
{
    if (Is_long(block) || Tag_val(block) != Lazy_tag)
        return Val_int(1);
    Tag_val(block) = Forcing_tag;
    return Val_int(0);
}

/* Placeholders for `let rec`, which caml_update_dummy overwrites with the finished values. */
value caml_alloc_dummy(value size)
{
    return caml_alloc_tuple(Unsigned_long_val(size));
}
ALIAS(caml_alloc_dummy_float, caml_alloc_dummy);
ALIAS(caml_alloc_dummy_function, caml_alloc_dummy);

value caml_alloc_dummy_infix(value size, value offset)
{
    value closure = (value)&Field(caml_alloc_dummy(size), Long_val(offset));
    Hd_val(closure) = Make_header(Long_val(offset), Infix_tag, 0);
    return closure;
}

value caml_update_dummy(value dummy, value finished)
{
    dummy = enclosing_block(dummy);
    finished = enclosing_block(finished);
    Tag_val(dummy) = Tag_val(finished);
    copy_contents(dummy, finished);
    return Val_unit;
}

static intnat next_object_id;

value caml_fresh_oo_id(UNUSED value unit)
{
    return Val_long(next_object_id++);
}

value caml_set_oo_id(value object)
{
    Field(object, 1) = caml_fresh_oo_id(Val_unit);
    return object;
}

/* A method table holds a count, a mask, and pairs of closure and label, sorted by label. */
value caml_method_rank(value table, value label)
{
    const value *labels = &Field(table, 3);
    size_t rank = 0;
    for (size_t count = Unsigned_long_val(Field(table, 0)); count > 1; count -= count / 2)
        rank += labels[2 * (rank + count / 2)] <= label ? count / 2 : 0;
    return Val_long(rank);
}

value caml_get_public_method(value object, value label)
{
    value table = Class_val(object);
    if (Field(table, 0) == Val_long(0))
        return 0;
    const value *pair = &Field(table, 2 + 2 * Long_val(caml_method_rank(table, label)));
    return pair[1] == label ? pair[0] : 0;
}

/* The address that the integer's bits spell, without their tag. */
value caml_int_as_pointer(value number)
{
    return number - 1;
}
