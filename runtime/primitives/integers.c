/* Integers of every width as text, and their conversions with floats. */
#include <ctype.h>

#include "runtime/gc/heap.h"

#define MOST_FORMAT_BYTES 32

static value format_decimal(int64_t number)
{
    char digits[24];
    char *end = digits + sizeof digits;
    char *start = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--start = (char)('0' + rest % 10);
    while ((rest /= 10) != 0);
    if (number < 0)
        *--start = '-';
    return caml_alloc_initialized_string((size_t)(end - start), start);
}

/* The format is one printf conversion, with OCaml's letter for the width or none. */
static value format_integer(value format, int64_t number, int bits)
{
    size_t length = caml_string_length(format);
    if (length < 2 || length + 2 > MOST_FORMAT_BYTES)
        caml_invalid_argument("format_int: format too long");
    char conversion = Byte(format, --length);
    char before = Byte(format, length - 1);
    length -= before == 'l' || before == 'L' || before == 'n';
    bool is_signed = conversion == 'd' || conversion == 'i';
    if (is_signed && length == 1)
        return format_decimal(number);

    char c_format[MOST_FORMAT_BYTES];
    memcpy(mempcpy(c_format, String_val(format), length), (char[]){ 'l', conversion, '\0' }, 3);
    uint64_t mask = is_signed ? UINT64_MAX : UINT64_MAX >> (64 - bits);
    return caml_alloc_sprintf(c_format, (uint64_t)number & mask);
}

/* 16 or more for what is no digit. */
static unsigned digit_value(unsigned char character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    unsigned lower = character | ('a' - 'A');
    return lower >= 'a' ? lower - 'a' + 10 : 16;
}

/* The base that the letter after a leading 0 selects, or 0. */
static unsigned prefix_base(char letter)
{
    static const char letters[] = "xobu";
    static const unsigned bases[] = { 16, 8, 2, 10, 0 };
    return bases[strchrnul(letters, tolower((unsigned char)letter)) - letters];
}

/* With a prefix, a number may use all the bits, and wraps around. */
static int64_t parse_integer(value text, int bits, const char *failure)
{
    const char *next = String_val(text);
    const char *end = next + caml_string_length(text);
    bool is_negative = *next == '-';
    next += *next == '-' || *next == '+';
    unsigned base = *next == '0' ? prefix_base(next[1]) : 0;
    uint64_t most = UINT64_MAX >> (64 - bits);
    if (base != 0) {
        next += 2;
    } else {
        base = 10;
        most = most / 2 + is_negative;
    }

    if (digit_value(*next) >= base)
        caml_failwith(failure);
    uint64_t number = 0;
    for (; next < end; next++) {
        unsigned digit = digit_value(*next);
        if (*next != '_' && (digit >= base || __builtin_mul_overflow(number, base, &number) ||
                             __builtin_add_overflow(number, digit, &number) || number > most))
            caml_failwith(failure);
    }
    return (int64_t)(is_negative ? -number : number);
}

value caml_format_int(value format, value number)
{
    return format_integer(format, Long_val(number), 63);
}

value caml_int_of_string(value text)
{
    return Val_long(parse_integer(text, 63, "int_of_string"));
}

/* The boxed conversions serve libraries that declare them again without [@unboxed]. */
#define DEFINE_BOXED_INTEGER(name, Module, Type) \
    value caml_##name##_format(value format, value number) \
    { \
        return format_integer(format, Module##_val(number), 8 * sizeof(Type)); \
    } \
    value caml_##name##_of_string(value text) \
    { \
        return caml_copy_##name( \
            (Type)parse_integer(text, 8 * sizeof(Type), #Module ".of_string")); \
    } \
    Type caml_##name##_of_float_unboxed(double number) \
    { \
        return (Type)number; \
    } \
    double caml_##name##_to_float_unboxed(Type number) \
    { \
        return (double)number; \
    } \
    value caml_##name##_of_float(value number) \
    { \
        return caml_copy_##name((Type)Double_val(number)); \
    } \
    value caml_##name##_to_float(value number) \
    { \
        return caml_copy_double((double)Module##_val(number)); \
    }

DEFINE_BOXED_INTEGER(int32, Int32, int32_t)
DEFINE_BOXED_INTEGER(int64, Int64, int64_t)
DEFINE_BOXED_INTEGER(nativeint, Nativeint, intnat)

#define DEFINE_FLOAT_BITS(name, Module, Type, Float) \
    typedef union { \
        Type bits; \
        Float number; \
    } Module##Bits; \
    Type caml_##name##_bits_of_float_unboxed(double number) \
    { \
        return (Module##Bits){ .number = (Float)number }.bits; \
    } \
    double caml_##name##_float_of_bits_unboxed(Type bits) \
    { \
        return (Module##Bits){ .bits = bits }.number; \
    } \
    value caml_##name##_bits_of_float(value number) \
    { \
        return caml_copy_##name(caml_##name##_bits_of_float_unboxed(Double_val(number))); \
    } \
    value caml_##name##_float_of_bits(value bits) \
    { \
        return caml_copy_double(caml_##name##_float_of_bits_unboxed(Module##_val(bits))); \
    }

DEFINE_FLOAT_BITS(int32, Int32, int32_t, float)
DEFINE_FLOAT_BITS(int64, Int64, int64_t, double)
