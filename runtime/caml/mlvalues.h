/* OCaml values as C sees them, under the names that the OCaml manual gives. */
#ifndef CAML_MLVALUES_H
#define CAML_MLVALUES_H
#include "misc.h"

CAML_BEGIN_DECLARATIONS

typedef intnat value;
typedef uintnat header_t;
typedef uintnat mlsize_t;
typedef unsigned int tag_t;

#define Is_long(v) (((v)&1) != 0)
#define Is_block(v) (((v)&1) == 0)
#define Val_long(n) ((value)(((uintnat)(n) << 1) + 1))
#define Long_val(v) ((v) >> 1)
#define Unsigned_long_val(v) ((uintnat)(v) >> 1)
#define Val_int(n) Val_long(n)
#define Int_val(v) ((int)Long_val(v))
#define Unsigned_int_val(v) ((unsigned)Unsigned_long_val(v))
#define Max_long (((intnat)1 << 62) - 1)
#define Min_long (-((intnat)1 << 62))

#define Val_bool(b) Val_int((b) != 0)
#define Bool_val(v) Int_val(v)
#define Val_not(v) (4 - (v))
#define Val_false Val_int(0)
#define Val_true Val_int(1)
#define Val_unit Val_int(0)
#define Val_emptylist Val_int(0)
#define Val_none Val_int(0)
#define Is_none(v) ((v) == Val_none)
#define Is_some(v) Is_block(v)
#define Some_val(v) Field(v, 0)

#define Tag_cons 0
#define Tag_some 0
#define Forcing_tag 244
#define Lazy_tag 246
#define Closure_tag 247
#define Object_tag 248
#define Infix_tag 249
#define Forward_tag 250
#define No_scan_tag 251
#define Abstract_tag 251
#define String_tag 252
#define Double_tag 253
#define Double_array_tag 254
#define Custom_tag 255

#define Max_wosize (((mlsize_t)1 << 54) - 1)
#define Make_header(words, tag, colour) (((header_t)(words) << 10) | (colour) | (tag))
#define Wosize_hd(header) ((mlsize_t)(header) >> 10)
#define Tag_hd(header) ((tag_t)((header)&0xFF))
#define Hd_val(v) (((header_t *)(v))[-1])
#define Hp_val(v) ((header_t *)(v)-1)
#define Val_hp(header) ((value)((header_t *)(header) + 1))
#define Val_bp(bytes) ((value)(bytes))
#define Wosize_val(v) Wosize_hd(Hd_val(v))
#define Whsize_val(v) (Wosize_val(v) + 1)
#define Bosize_val(v) Bsize_wsize(Wosize_val(v))
#define Tag_val(v) (((unsigned char *)(v))[-(int)sizeof(value)])
#define Bsize_wsize(words) ((words) * sizeof(value))
#define Wsize_bsize(bytes) ((bytes) / sizeof(value))

#define Op_val(v) ((value *)(v))
#define Bp_val(v) ((char *)(v))
#define Field(v, i) (Op_val(v)[i])
#define Forward_val(v) Field(v, 0)
#define Class_val(v) Field(v, 0)
#define Oid_val(v) Long_val(Field(v, 1))
#define Infix_offset_val(v) Bosize_val(v)
#define Closinfo_val(v) Field(v, 1)
#define Arity_closinfo(info) ((intnat)(info) >> 56)
#define Start_env_closinfo(info) (((uintnat)(info) << 8) >> 9)

#define String_val(v) ((const char *)(v))
#define Bytes_val(v) ((unsigned char *)(v))
#define Byte(v, i) (Bp_val(v)[i])
#define Byte_u(v, i) (Bytes_val(v)[i])

#define Double_wosize 1
#define Double_val(v) (*(double *)(v))
#define Store_double_val(v, d) (Double_val(v) = (d))
#define Double_field(v, i) (((double *)(v))[i])
#define Store_double_field(v, i, d) \
    do { \
        double caml_stored_double = (d); \
        Double_field(v, i) = caml_stored_double; \
    } while (0)
#define Double_flat_field Double_field
#define Double_array_field Double_field
#define Store_double_flat_field Store_double_field
#define Store_double_array_field Store_double_field

#define Data_abstract_val(v) ((void *)(v))
#define Data_custom_val(v) ((void *)&Field(v, 1))
#define Int32_val(v) (*(int32_t *)Data_custom_val(v))
#define Int64_val(v) (*(int64_t *)Data_custom_val(v))
#define Nativeint_val(v) (*(intnat *)Data_custom_val(v))

extern header_t caml_atom_table[];
#define Atom(tag) ((value)&caml_atom_table[(tag) + 1])

static inline mlsize_t caml_string_length(value string)
{
    mlsize_t last = Bosize_val(string) - 1;
    return last - Byte_u(string, last);
}

static inline mlsize_t caml_array_length(value array)
{
    return Wosize_val(array);
}

static inline int caml_is_double_array(value array)
{
    return Tag_val(array) == Double_array_tag;
}

/* Whether the string holds no zero byte. */
int caml_string_is_c_safe(value string);
value caml_hash_variant(const char *name);
/* Zero if the object has no such method. */
value caml_get_public_method(value object, value label);
value caml_set_oo_id(value object);

CAML_END_DECLARATIONS
#endif
