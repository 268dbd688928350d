/* The float functions that the library does not take from libm by name. */
#include <math.h>

#include "runtime/gc/heap.h"

#define DEFINE_UNARY(name) \
    double caml_##name(double x) \
    { \
        return name(x); \
    }

#define DEFINE_BINARY(name) \
    double caml_##name(double x, double y) \
    { \
        return name(x, y); \
    }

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
