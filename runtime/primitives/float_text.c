/* Floats as text. The program never leaves the "C" locale. */
#include <math.h>

#include "runtime/runtime.h"

value caml_format_float(value format, value number)
{
    return caml_alloc_sprintf(String_val(format), Double_val(number));
}

/* `style` is what goes before a positive number: '+', ' ', or anything else for nothing. */
value caml_hexstring_of_float(value box, value precision, value style)
{
    double number = Double_val(box);
    const char *sign = Int_val(style) == '+' ? "+" : Int_val(style) == ' ' ? " " : "";
    if (signbit(number))
        sign = "-";
    if (!isfinite(number))
        return caml_alloc_sprintf("%s%s", sign, isnan(number) ? "nan" : "infinity");
    return caml_alloc_sprintf("%s%.*a", sign, Int_val(precision), fabs(number));
}

value caml_float_of_string(value text)
{
    size_t length = caml_string_length(text);
    const char *digits = String_val(text);
    char *stripped = NULL;
    if (memchr(digits, '_', length) != NULL) {
        char *next = stripped = caml_stat_alloc(length);
        for (size_t i = 0; i < length; i++)
            if (digits[i] != '_')
                *next++ = digits[i];
        *next = '\0';
        digits = stripped;
        length = (size_t)(next - stripped);
    }
    char *end;
    double number = strtod(digits, &end);
    bool is_whole = length > 0 && end == digits + length;
    free(stripped);
    if (!is_whole)
        caml_failwith("float_of_string");
    return caml_copy_double(number);
}
