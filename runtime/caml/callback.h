/* Calling OCaml from C. The _exn forms return an exception as a marked result, which must not be
 * left in a root; the others raise it. */
#ifndef CAML_CALLBACK_H
#define CAML_CALLBACK_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

#define Make_exception_result(v) ((v) | 2)
#define Is_exception_result(v) (((v)&3) == 2)
#define Extract_exception(v) ((v) & ~(value)3)

value caml_callback(value closure, value a);
value caml_callback2(value closure, value a, value b);
value caml_callback3(value closure, value a, value b, value c);
value caml_callbackN(value closure, int count, value arguments[]);
value caml_callback_exn(value closure, value a);
value caml_callback2_exn(value closure, value a, value b);
value caml_callback3_exn(value closure, value a, value b, value c);
value caml_callbackN_exn(value closure, int count, value arguments[]);

/* The root that Callback.register filled, or NULL. Its address never changes. */
const value *caml_named_value(const char *name);

CAML_END_DECLARATIONS
#endif
