/* Bigarrays from C. Their elements lie outside the heap and never move. */
#ifndef CAML_BIGARRAY_H
#define CAML_BIGARRAY_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

#define CAML_BA_MAX_NUM_DIMS 16

enum caml_ba_kind {
    CAML_BA_FLOAT32,
    CAML_BA_FLOAT64,
    CAML_BA_SINT8,
    CAML_BA_UINT8,
    CAML_BA_SINT16,
    CAML_BA_UINT16,
    CAML_BA_INT32,
    CAML_BA_INT64,
    CAML_BA_CAML_INT,
    CAML_BA_NATIVE_INT,
    CAML_BA_COMPLEX32,
    CAML_BA_COMPLEX64,
    CAML_BA_CHAR,
    CAML_BA_FLOAT16
};

#define CAML_BA_KIND_MASK 0xFF
#define CAML_BA_C_LAYOUT 0
#define CAML_BA_FORTRAN_LAYOUT 0x100
#define CAML_BA_LAYOUT_MASK 0x100
#define CAML_BA_EXTERNAL 0        /* The elements belong to C code. */
#define CAML_BA_MANAGED 0x200     /* The collector frees the elements. */
#define CAML_BA_MAPPED_FILE 0x400 /* Never set here: stubs test for it. */
#define CAML_BA_MANAGED_MASK 0x600

/* Owns the elements that several views share. */
struct caml_ba_proxy {
    intnat refcount;
    void *data;
};

struct caml_ba_array {
    void *data;
    intnat num_dims;
    intnat flags;
    struct caml_ba_proxy *proxy;
    intnat dim[];
};

#define Caml_ba_kind_val(v) Int_val(v)
#define Caml_ba_layout_val(v) (Int_val(v) * CAML_BA_FORTRAN_LAYOUT)
#define Caml_ba_array_val(v) ((struct caml_ba_array *)Data_custom_val(v))
#define Caml_ba_data_val(v) (Caml_ba_array_val(v)->data)

/* With NULL for data, the elements are allocated and managed. */
value caml_ba_alloc(int flags, int rank, void *data, const intnat *dimensions);
/* The dimensions follow as intnat arguments. */
value caml_ba_alloc_dims(int flags, int rank, void *data, ...);
uintnat caml_ba_num_elts(const struct caml_ba_array *array);
uintnat caml_ba_byte_size(const struct caml_ba_array *array);

CAML_END_DECLARATIONS
#endif
