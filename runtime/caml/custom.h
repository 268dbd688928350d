/* Blocks of raw data that bring their own finalisation, comparison, hashing and marshalling.
 * None of these operations may allocate in the heap or call OCaml. */
#ifndef CAML_CUSTOM_H
#define CAML_CUSTOM_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

struct custom_fixed_length {
    intnat bsize_32;
    intnat bsize_64;
};

struct custom_operations {
    const char *identifier;
    void (*finalize)(value block);
    int (*compare)(value left, value right);
    intnat (*hash)(value block);
    void (*serialize)(value block, uintnat *bsize_32, uintnat *bsize_64);
    uintnat (*deserialize)(void *data);
    int (*compare_ext)(value left, value right); /* Against an integer. */
    const struct custom_fixed_length *fixed_length;
};

#define custom_finalize_default NULL
#define custom_compare_default NULL
#define custom_hash_default NULL
#define custom_serialize_default NULL
#define custom_deserialize_default NULL
#define custom_compare_ext_default NULL
#define custom_fixed_length_default NULL

#define Custom_ops_val(v) (*(const struct custom_operations **)(v))

/* The block holds the fraction used / max of a resource that only collection gives back. */
value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes, mlsize_t used,
                        mlsize_t max);
/* The block owns `memory` bytes outside the heap. */
value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                            mlsize_t memory);
/* Lets Marshal read such blocks. */
void caml_register_custom_operations(const struct custom_operations *operations);

/* A comparison sets this when its operands have no order, as with NaN. */
extern int caml_compare_unordered;

CAML_END_DECLARATIONS
#endif
