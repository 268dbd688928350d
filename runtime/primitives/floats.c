/* Float functions. The library takes the unboxed forms of the commonest from libm by name. */
#include <math.h>

#include "runtime/gc/heap.h"

/* Libraries that declare one of these themselves may leave out [@@unboxed]. */
#define DEFINE_BOXED_UNARY(name) \
    value caml_##name##_float(value x) \
    { \
        return caml_copy_double(name(Double_val(x))); \
    }

#define DEFINE_BOXED_BINARY(name, function) \
    value caml_##name##_float(value x, value y) \
    { \
        return caml_copy_double(function(Double_val(x), Double_val(y))); \
    }

#define DEFINE_UNARY(name) \
    DEFINE_BOXED_UNARY(name) \
    double caml_##name(double x) \
    { \
        return name(x); \
    }

#define DEFINE_BINARY(name) \
    DEFINE_BOXED_BINARY(name, name) \
    double caml_##name(double x, double y) \
    { \
        return name(x, y); \
    }

DEFINE_BOXED_UNARY(acos)
DEFINE_BOXED_UNARY(asin)
DEFINE_BOXED_UNARY(atan)
DEFINE_BOXED_UNARY(ceil)
DEFINE_BOXED_UNARY(cos)
DEFINE_BOXED_UNARY(cosh)
DEFINE_BOXED_UNARY(exp)
DEFINE_BOXED_UNARY(floor)
DEFINE_BOXED_UNARY(log)
DEFINE_BOXED_UNARY(log10)
DEFINE_BOXED_UNARY(sin)
DEFINE_BOXED_UNARY(sinh)
DEFINE_BOXED_UNARY(sqrt)
DEFINE_BOXED_UNARY(tan)
DEFINE_BOXED_UNARY(tanh)
DEFINE_BOXED_BINARY(atan2, atan2)
DEFINE_BOXED_BINARY(fmod, fmod)
DEFINE_BOXED_BINARY(power, pow)
DEFINE_UNARY(acosh)
DEFINE_UNARY(asinh)
DEFINE_UNARY(atanh)
DEFINE_UNARY(cbrt)
DEFINE_UNARY(erf)
DEFINE_UNARY(erfc)
DEFINE_UNARY(exp2)
DEFINE_UNARY(expm1)
DEFINE_UNARY(log1p)
DEFINE_UNARY(log2)
DEFINE_UNARY(round)
DEFINE_UNARY(trunc)
DEFINE_BINARY(copysign)
DEFINE_BINARY(hypot)
DEFINE_BINARY(nextafter)

double caml_fma(double x, double y, double z)
{
    return fma(x, y, z);
}

value caml_signbit(double x)
{
    return Val_bool(signbit(x));
}

double caml_ldexp_float_unboxed(double x, intnat exponent)
{
    return scalbln(x, exponent);
}

value caml_ldexp_float(value x, value exponent)
{
    return caml_copy_double(scalbln(Double_val(x), Long_val(exponent)));
}

/* The constructors of fpclass, in order. */
value caml_classify_float_unboxed(double x)
{
    return Val_int(__builtin_fpclassify(4, 3, 0, 1, 2, x));
}

value caml_classify_float(value x)
{
    return caml_classify_float_unboxed(Double_val(x));
}

value caml_frexp_float(value x)
{
    int exponent;
    value mantissa = caml_copy_double(frexp(Double_val(x), &exponent));
    return ALLOC_FILLED(0, mantissa, Val_int(exponent));
}

value caml_modf_float(value x)
{
    CAMLparam0();
    CAMLlocal1(fraction);
    double whole;
    fraction = caml_copy_double(modf(Double_val(x), &whole));
    value integral = caml_copy_double(whole);
    CAMLreturn(ALLOC_FILLED(0, fraction, integral));
}
