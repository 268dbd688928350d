/* Allocating values from C. Each function may collect, which moves every value that is not held
 * in a registered root; none runs OCaml code. */
#ifndef CAML_ALLOC_H
#define CAML_ALLOC_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

/* The fields of a scanned block start as (). */
value caml_alloc(mlsize_t words, tag_t tag);
/* The caller assigns every field directly before anything else allocates. */
value caml_alloc_small(mlsize_t words, tag_t tag);
value caml_alloc_tuple(mlsize_t words);
value caml_alloc_float_array(mlsize_t length);
value caml_alloc_some(value content);
value caml_alloc_string(mlsize_t length);
value caml_alloc_initialized_string(mlsize_t length, const char *bytes);
value caml_alloc_sprintf(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Converts each item before the NULL that ends the list. */
value caml_alloc_array(value (*convert)(const char *), const char *const *items);
value caml_copy_string(const char *text);
value caml_copy_string_array(const char *const *texts);
value caml_copy_double(double number);
value caml_copy_int32(int32_t number);
value caml_copy_int64(int64_t number);
value caml_copy_nativeint(intnat number);

typedef void (*final_fun)(value);
value caml_alloc_final(mlsize_t words, final_fun finalize, mlsize_t used, mlsize_t max);

/* The union of flags[c] over a list of constant constructors c. */
int caml_convert_flag_list(value list, const int *flags);

CAML_END_DECLARATIONS
#endif
