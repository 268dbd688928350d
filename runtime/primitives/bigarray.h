/* The elements of bigarrays. */
#ifndef INLAY_PRIMITIVES_BIGARRAY_H
#define INLAY_PRIMITIVES_BIGARRAY_H
#include "runtime/caml/bigarray.h"
#include "runtime/runtime.h"

typedef struct caml_ba_array Bigarray;

typedef enum { NUMBER_FLOAT, NUMBER_SIGNED, NUMBER_UNSIGNED } NumberClass;

/* An element is one number, or two for a complex. */
typedef struct {
    NumberClass number_class;
    unsigned char number_bytes;
    unsigned char numbers;
} ElementKind;

extern const ElementKind caml_ba_kinds[CAML_BA_FLOAT16 + 1];

static inline enum caml_ba_kind kind_of(const Bigarray *array)
{
    return (enum caml_ba_kind)(array->flags & CAML_BA_KIND_MASK);
}

static inline size_t bigarray_bytes(size_t rank)
{
    return sizeof(Bigarray) + rank * sizeof(intnat);
}

/* These index numbers, not elements. */
double caml_ba_load_float(const Bigarray *array, size_t index);
int64_t caml_ba_load_integer(const Bigarray *array, size_t index);

/* The bytes of the elements, or SIZE_MAX if there are too many. */
size_t caml_ba_checked_size(int flags, size_t rank, const intnat *dimensions);

#endif
