/* Strings and bytes, which share a representation. */
#include "runtime/primitives/string.h"

#include "runtime/gc/heap.h"

#define MAX_STRING_LENGTH (Bsize_wsize(Max_wosize) - 1)

int caml_string_is_c_safe(value string)
{
    return strlen(String_val(string)) == caml_string_length(string);
}

value caml_create_bytes(value length)
{
    size_t count = Unsigned_long_val(length);
    if (count > MAX_STRING_LENGTH)
        caml_invalid_argument("Bytes.create");
    value bytes = alloc_block(Wsize_bsize(count) + 1, String_tag);
    string_set_length(bytes, count);
    return bytes;
}

value caml_create_string(value length)
{
    if (Unsigned_long_val(length) > MAX_STRING_LENGTH)
        caml_invalid_argument("String.create");
    return caml_create_bytes(length);
}

value caml_blit_bytes(value source, value from, value target, value to, value length)
{
    memmove(&Byte(target, Long_val(to)), &Byte(source, Long_val(from)), Long_val(length));
    return Val_unit;
}
ALIAS(caml_blit_string, caml_blit_bytes);

value caml_fill_bytes(value bytes, value from, value length, value character)
{
    memset(&Byte(bytes, Long_val(from)), Int_val(character), Long_val(length));
    return Val_unit;
}
ALIAS(caml_fill_string, caml_fill_bytes);

/* The padding encodes the length, so equal strings are equal blocks. */
value caml_string_equal(value left, value right)
{
    if (Hd_val(left) != Hd_val(right) || Field(left, 0) != Field(right, 0))
        return Val_false;
    for (size_t i = Wosize_val(left) - 1; i > 0; i--)
        if (Field(left, i) != Field(right, i))
            return Val_false;
    return Val_true;
}
ALIAS(caml_bytes_equal, caml_string_equal);

value caml_string_notequal(value left, value right)
{
    return Val_not(caml_string_equal(left, right));
}
ALIAS(caml_bytes_notequal, caml_string_notequal);

value caml_string_compare(value left, value right)
{
    return sign_of(string_order(left, right));
}
ALIAS(caml_bytes_compare, caml_string_compare);

#define DEFINE_RELATION(name, relation) \
    value caml_string_##name(value left, value right) \
    { \
        return Val_bool(string_order(left, right) relation 0); \
    } \
    ALIAS(caml_bytes_##name, caml_string_##name)

DEFINE_RELATION(lessthan, <);
DEFINE_RELATION(lessequal, <=);
DEFINE_RELATION(greaterthan, >);
DEFINE_RELATION(greaterequal, >=);
