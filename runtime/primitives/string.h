/* Comparing strings a word at a time, which suits the short ones that serve as keys. */
#ifndef INLAY_PRIMITIVES_STRING_H
#define INLAY_PRIMITIVES_STRING_H
#include "runtime/runtime.h"

/* Its first seven bytes as a number. The padding of a shorter string is zeros, so where two of
 * these differ they order their strings, whatever the lengths. */
static inline intnat string_prefix(value string)
{
    return (intnat)(__builtin_bswap64((uintnat)Field(string, 0)) >> 8);
}

/* Negative, zero or positive. */
static inline intnat string_order(value left, value right)
{
    enum { SHORT_WORDS = 4 };
    intnat by_prefix = string_prefix(left) - string_prefix(right);
    if (LIKELY(by_prefix != 0))
        return by_prefix;
    size_t left_length = caml_string_length(left);
    size_t right_length = caml_string_length(right);
    size_t common = size_min(left_length, right_length);
    intnat by_length = (intnat)(left_length - right_length);
    for (size_t i = 0; i < SHORT_WORDS; i++) {
        uintnat difference = (uintnat)(Field(left, i) ^ Field(right, i));
        if (difference != 0) {
            size_t at = Bsize_wsize(i) + (size_t)__builtin_ctzl(difference) / 8;
            return at < common ? Byte_u(left, at) - Byte_u(right, at) : by_length;
        }
        if (Bsize_wsize(i + 1) > common)
            return by_length;
    }
    int by_content = memcmp(String_val(left), String_val(right), common);
    return by_content != 0 ? by_content : by_length;
}

static inline value sign_of(intnat order)
{
    return Val_long((order > 0) - (order < 0));
}

#endif
