#include <caml/mlvalues.h>

value calculator_gcd(value left, value right)
{
    return Long_val(right) == 0 ? left
                                : calculator_gcd(right, Val_long(Long_val(left) % Long_val(right)));
}
