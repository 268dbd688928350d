/* Ephemerons and weak arrays from C. Keys are numbered from zero, and no index is checked. A
 * reader returns zero if the key or the data is unset or dead, and otherwise fills `result`. */
#ifndef CAML_WEAK_H
#define CAML_WEAK_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

/* May collect, as may the readers that copy. */
value caml_ephemeron_create(mlsize_t key_count);
mlsize_t caml_ephemeron_num_keys(value ephemeron);

int caml_ephemeron_key_is_set(value ephemeron, mlsize_t index);
void caml_ephemeron_set_key(value ephemeron, mlsize_t index, value key);
void caml_ephemeron_unset_key(value ephemeron, mlsize_t index);
int caml_ephemeron_get_key(value ephemeron, mlsize_t index, value *result);
int caml_ephemeron_get_key_copy(value ephemeron, mlsize_t index, value *result);
void caml_ephemeron_blit_key(value source, mlsize_t from, value target, mlsize_t to,
                             mlsize_t count);

int caml_ephemeron_data_is_set(value ephemeron);
void caml_ephemeron_set_data(value ephemeron, value data);
void caml_ephemeron_unset_data(value ephemeron);
int caml_ephemeron_get_data(value ephemeron, value *result);
int caml_ephemeron_get_data_copy(value ephemeron, value *result);
void caml_ephemeron_blit_data(value source, value target);

#define caml_weak_array_create caml_ephemeron_create
#define caml_weak_array_length caml_ephemeron_num_keys
#define caml_weak_array_check caml_ephemeron_key_is_set
#define caml_weak_array_set caml_ephemeron_set_key
#define caml_weak_array_unset caml_ephemeron_unset_key
#define caml_weak_array_get caml_ephemeron_get_key
#define caml_weak_array_get_copy caml_ephemeron_get_key_copy
#define caml_weak_array_blit caml_ephemeron_blit_key

CAML_END_DECLARATIONS
#endif
