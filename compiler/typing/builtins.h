/* The `%` primitives that an `external` may name: those of the 4.13, 4.14 and 5.3 standard
 * libraries, and the others that libraries declare. The installed declarations carry no
 * modes, so the table supplies the ones that OxCaml's library gives them. */
#ifndef INLAY_BUILTINS_H
#define INLAY_BUILTINS_H
#include "compiler/support/symbol.h"

/* Rows are: name, spelling without the `%`, a letter for each parameter, one for the result.
 *
 *     parameter  g  must be global
 *                l  may be local
 *                s  has the one mode that all `s` positions of this use share
 *     result     g  global, and nothing is allocated
 *                s  has the shared mode, and nothing is allocated
 *                G  may be allocated, on the heap
 *                S  may be allocated, in the shared mode
 *
 * `%field0` is both `fst` and `!`: on a reference its result is global, not shared. */
#define CONTROL_BUILTINS(X) \
    X(IDENTITY, "identity", "s", 's') \
    X(IGNORE, "ignore", "l", 'g') \
    X(OPAQUE, "opaque", "s", 's') \
    X(APPLY, "apply", "lg", 'g') \
    X(REVAPPLY, "revapply", "gl", 'g') \
    X(SEQUAND, "sequand", "lg", 'g') \
    X(SEQUOR, "sequor", "lg", 'g') \
    X(RAISE, "raise", "g", 'g') \
    X(RERAISE, "reraise", "g", 'g') \
    X(RAISE_NOTRACE, "raise_notrace", "g", 'g') \
    X(RAISE_WITH_BACKTRACE, "raise_with_backtrace", "gg", 'g') \
    X(FIELD0, "field0", "s", 's') \
    X(FIELD1, "field1", "s", 's') \
    X(SETFIELD0, "setfield0", "lg", 'g') \
    X(MAKEMUTABLE, "makemutable", "g", 'S') \
    X(MAKEBLOCK, "makeblock", "g", 'G') \
    X(INT_AS_POINTER, "int_as_pointer", "l", 'g') \
    X(INCR, "incr", "l", 'g') \
    X(DECR, "decr", "l", 'g') \
    X(LAZY_FORCE, "lazy_force", "l", 'g') \
    X(SEND, "send", "gg", 'g') \
    X(SENDSELF, "sendself", "gg", 'g') \
    X(SENDCACHE, "sendcache", "gggg", 'g') \
    X(LOC_FILE, "loc_FILE", "", 'g') /* each %loc_ may also take one parameter */ \
    X(LOC_FUNCTION, "loc_FUNCTION", "", 'g') \
    X(LOC_LINE, "loc_LINE", "", 'g') \
    X(LOC_LOC, "loc_LOC", "", 'g') \
    X(LOC_MODULE, "loc_MODULE", "", 'g') \
    X(LOC_POS, "loc_POS", "", 'g')

#define COMPARISON_BUILTINS(X) \
    X(EQ, "eq", "ll", 'g') \
    X(NOTEQ, "noteq", "ll", 'g') \
    X(LTINT, "ltint", "ll", 'g') \
    X(LEINT, "leint", "ll", 'g') \
    X(GTINT, "gtint", "ll", 'g') \
    X(GEINT, "geint", "ll", 'g') \
    X(EQFLOAT, "eqfloat", "ll", 'g') \
    X(NOTEQFLOAT, "noteqfloat", "ll", 'g') \
    X(LTFLOAT, "ltfloat", "ll", 'g') \
    X(LEFLOAT, "lefloat", "ll", 'g') \
    X(GTFLOAT, "gtfloat", "ll", 'g') \
    X(GEFLOAT, "gefloat", "ll", 'g') \
    X(EQUAL, "equal", "ll", 'g') \
    X(NOTEQUAL, "notequal", "ll", 'g') \
    X(LESSTHAN, "lessthan", "ll", 'g') \
    X(LESSEQUAL, "lessequal", "ll", 'g') \
    X(GREATERTHAN, "greaterthan", "ll", 'g') \
    X(GREATEREQUAL, "greaterequal", "ll", 'g') \
    X(COMPARE, "compare", "ll", 'g')

#define BOXED_INTEGER_BUILTINS(X, TYPE, type) \
    X(TYPE##_ADD, type "_add", "ss", 'S') \
    X(TYPE##_SUB, type "_sub", "ss", 'S') \
    X(TYPE##_MUL, type "_mul", "ss", 'S') \
    X(TYPE##_DIV, type "_div", "ss", 'S') \
    X(TYPE##_MOD, type "_mod", "ss", 'S') \
    X(TYPE##_AND, type "_and", "ss", 'S') \
    X(TYPE##_OR, type "_or", "ss", 'S') \
    X(TYPE##_XOR, type "_xor", "ss", 'S') \
    X(TYPE##_LSL, type "_lsl", "sl", 'S') \
    X(TYPE##_LSR, type "_lsr", "sl", 'S') \
    X(TYPE##_ASR, type "_asr", "sl", 'S') \
    X(TYPE##_NEG, type "_neg", "s", 'S') \
    X(TYPE##_OF_INT, type "_of_int", "l", 'S') \
    X(TYPE##_TO_INT, type "_to_int", "l", 'g')

#define NUMBER_BUILTINS(X) \
    X(BOOLNOT, "boolnot", "l", 'g') \
    X(NEGINT, "negint", "l", 'g') \
    X(SUCCINT, "succint", "l", 'g') \
    X(PREDINT, "predint", "l", 'g') \
    X(ADDINT, "addint", "ll", 'g') \
    X(SUBINT, "subint", "ll", 'g') \
    X(MULINT, "mulint", "ll", 'g') \
    X(DIVINT, "divint", "ll", 'g') \
    X(MODINT, "modint", "ll", 'g') \
    X(ANDINT, "andint", "ll", 'g') \
    X(ORINT, "orint", "ll", 'g') \
    X(XORINT, "xorint", "ll", 'g') \
    X(LSLINT, "lslint", "ll", 'g') \
    X(LSRINT, "lsrint", "ll", 'g') \
    X(ASRINT, "asrint", "ll", 'g') \
    X(BSWAP16, "bswap16", "l", 'g') \
    X(NEGFLOAT, "negfloat", "s", 'S') \
    X(ABSFLOAT, "absfloat", "s", 'S') \
    X(ADDFLOAT, "addfloat", "ss", 'S') \
    X(SUBFLOAT, "subfloat", "ss", 'S') \
    X(MULFLOAT, "mulfloat", "ss", 'S') \
    X(DIVFLOAT, "divfloat", "ss", 'S') \
    X(FLOATOFINT, "floatofint", "l", 'S') \
    X(INTOFFLOAT, "intoffloat", "l", 'g') \
    BOXED_INTEGER_BUILTINS(X, INT32, "int32") \
    BOXED_INTEGER_BUILTINS(X, INT64, "int64") \
    BOXED_INTEGER_BUILTINS(X, NATIVEINT, "nativeint") \
    X(INT64_OF_INT32, "int64_of_int32", "s", 'S') \
    X(INT64_TO_INT32, "int64_to_int32", "s", 'S') \
    X(INT64_OF_NATIVEINT, "int64_of_nativeint", "s", 'S') \
    X(INT64_TO_NATIVEINT, "int64_to_nativeint", "s", 'S') \
    X(NATIVEINT_OF_INT32, "nativeint_of_int32", "s", 'S') \
    X(NATIVEINT_TO_INT32, "nativeint_to_int32", "s", 'S') \
    X(BSWAP_INT32, "bswap_int32", "s", 'S') \
    X(BSWAP_INT64, "bswap_int64", "s", 'S') \
    X(BSWAP_NATIVE, "bswap_native", "s", 'S')

#define ARRAY_BUILTINS(X, TYPE, type, element) \
    X(TYPE##_LENGTH, type "_length", "l", 'g') \
    X(TYPE##_SAFE_GET, type "_safe_get", "ll", element) \
    X(TYPE##_UNSAFE_GET, type "_unsafe_get", "ll", element) \
    X(TYPE##_SAFE_SET, type "_safe_set", "llg", 'g') \
    X(TYPE##_UNSAFE_SET, type "_unsafe_set", "llg", 'g')

#define MULTIBYTE_BUILTINS(X, TYPE, type) \
    X(CAML_##TYPE##_GET16, "caml_" type "_get16", "ll", 'g') \
    X(CAML_##TYPE##_GET16U, "caml_" type "_get16u", "ll", 'g') \
    X(CAML_##TYPE##_GET32, "caml_" type "_get32", "ll", 'G') \
    X(CAML_##TYPE##_GET32U, "caml_" type "_get32u", "ll", 'G') \
    X(CAML_##TYPE##_GET64, "caml_" type "_get64", "ll", 'G') \
    X(CAML_##TYPE##_GET64U, "caml_" type "_get64u", "ll", 'G') \
    X(CAML_##TYPE##_SET16, "caml_" type "_set16", "lll", 'g') \
    X(CAML_##TYPE##_SET16U, "caml_" type "_set16u", "lll", 'g') \
    X(CAML_##TYPE##_SET32, "caml_" type "_set32", "lll", 'g') \
    X(CAML_##TYPE##_SET32U, "caml_" type "_set32u", "lll", 'g') \
    X(CAML_##TYPE##_SET64, "caml_" type "_set64", "lll", 'g') \
    X(CAML_##TYPE##_SET64U, "caml_" type "_set64u", "lll", 'g')

#define BIGARRAY_BUILTINS(X, rank, indices) \
    X(CAML_BA_DIM_##rank, "caml_ba_dim_" #rank, "l", 'g') \
    X(CAML_BA_REF_##rank, "caml_ba_ref_" #rank, "l" indices, 'G') \
    X(CAML_BA_UNSAFE_REF_##rank, "caml_ba_unsafe_ref_" #rank, "l" indices, 'G') \
    X(CAML_BA_SET_##rank, "caml_ba_set_" #rank, "l" indices "l", 'g') \
    X(CAML_BA_UNSAFE_SET_##rank, "caml_ba_unsafe_set_" #rank, "l" indices "l", 'g')

#define MEMORY_BUILTINS(X) \
    ARRAY_BUILTINS(X, ARRAY, "array", 'G') \
    ARRAY_BUILTINS(X, FLOATARRAY, "floatarray", 'G') \
    ARRAY_BUILTINS(X, STRING, "string", 'g') \
    ARRAY_BUILTINS(X, BYTES, "bytes", 'g') \
    X(BYTES_TO_STRING, "bytes_to_string", "s", 's') \
    X(BYTES_OF_STRING, "bytes_of_string", "s", 's') \
    MULTIBYTE_BUILTINS(X, STRING, "string") \
    MULTIBYTE_BUILTINS(X, BYTES, "bytes") \
    MULTIBYTE_BUILTINS(X, BIGSTRING, "bigstring") \
    BIGARRAY_BUILTINS(X, 1, "l") \
    BIGARRAY_BUILTINS(X, 2, "ll") \
    BIGARRAY_BUILTINS(X, 3, "lll") \
    X(OBJ_SIZE, "obj_size", "l", 'g') \
    X(OBJ_FIELD, "obj_field", "gl", 'G') \
    X(OBJ_SET_FIELD, "obj_set_field", "glg", 'g') \
    X(OBJ_IS_INT, "obj_is_int", "l", 'g') \
    X(ATOMIC_LOAD, "atomic_load", "l", 'g') \
    X(ATOMIC_EXCHANGE, "atomic_exchange", "lg", 'g') \
    X(ATOMIC_CAS, "atomic_cas", "lgg", 'g') \
    X(ATOMIC_FETCH_ADD, "atomic_fetch_add", "ll", 'g')

#define SYSTEM_BUILTINS(X) \
    X(BACKEND_TYPE, "backend_type", "l", 'g') \
    X(BIG_ENDIAN, "big_endian", "l", 'g') \
    X(WORD_SIZE, "word_size", "l", 'g') \
    X(INT_SIZE, "int_size", "l", 'g') \
    X(MAX_WOSIZE, "max_wosize", "l", 'g') \
    X(OSTYPE_UNIX, "ostype_unix", "l", 'g') \
    X(OSTYPE_WIN32, "ostype_win32", "l", 'g') \
    X(OSTYPE_CYGWIN, "ostype_cygwin", "l", 'g') \
    X(SYS_ARGV, "sys_argv", "", 'g') \
    X(DLS_GET, "dls_get", "l", 'g') \
    X(POLL, "poll", "l", 'g') \
    X(PERFORM, "perform", "g", 'g') \
    X(REPERFORM, "reperform", "ggg", 'g') \
    X(RESUME, "resume", "gggg", 'g') \
    X(RUNSTACK, "runstack", "ggg", 'g')

#define BUILTINS(X) \
    CONTROL_BUILTINS(X) \
    COMPARISON_BUILTINS(X) NUMBER_BUILTINS(X) MEMORY_BUILTINS(X) SYSTEM_BUILTINS(X)

#define AS_ENUM(id, name, parameters, result) BUILTIN_##id,
typedef enum { BUILTINS(AS_ENUM) } Builtin;
#undef AS_ENUM
enum { BUILTIN_COUNT = BUILTIN_RUNSTACK + 1 };

typedef enum { BUILTIN_MODE_GLOBAL, BUILTIN_MODE_LOCAL, BUILTIN_MODE_SHARED } BuiltinMode;

/* `name` begins with its `%`. False if there is no such primitive. */
bool builtin_find(const Symbol *name, Builtin *builtin);
/* With its `%`. */
const char *builtin_name(Builtin builtin);
uint32_t builtin_arity(Builtin builtin);
/* Global beyond the arity. */
BuiltinMode builtin_parameter_mode(Builtin builtin, uint32_t index);
/* Global or shared. */
BuiltinMode builtin_result_mode(Builtin builtin);
/* Whether it may box or allocate its result. */
bool builtin_allocates(Builtin builtin);

#endif
