/* The IR's operations. "Word" operations work on either kind: on KIND_VALUE they are
 * OCaml's 63-bit tagged arithmetic, and on KIND_INT plain 64-bit arithmetic. Conditions
 * are tagged booleans. Nothing here checks its operands: tests are explicit in the IR. */
#ifndef INLAY_PRIMITIVE_H
#define INLAY_PRIMITIVE_H
#include "compiler/support/symbol.h"

typedef enum {
    EFFECT_PURE,  /* a function of its operands: shared, and deleted when unused */
    EFFECT_ALLOC, /* deleted when unused */
    EFFECT_READ,  /* reads mutable memory; deleted when unused */
    EFFECT_WRITE, /* stays, in order, and never raises */
    EFFECT_ANY,   /* stays, in order, and may raise to its continuation's handler */
} Effect;

/* Name, printed name, effect, size. The comments give (operands) and the fields of Let. */
#define OPERATIONS(X) \
    X(ADD, "add", PURE, 1) /* (word, word) of the result's kind */ \
    X(SUB, "sub", PURE, 1) \
    X(MUL, "mul", PURE, 2) \
    X(DIV, "div", PURE, 4) /* the divisor is not 0; min_int / -1 wraps */ \
    X(MOD, "mod", PURE, 4) \
    X(AND, "and", PURE, 1) \
    X(OR, "or", PURE, 1) \
    X(XOR, "xor", PURE, 1) \
    X(SHL, "shl", PURE, 2) /* (word, KIND_INT count) */ \
    X(SHR, "shr", PURE, 2) \
    X(SAR, "sar", PURE, 2) \
    X(COMPARE, "compare", PURE, 1) /* (word, word) of one kind; imm: Condition */ \
    X(ORDER, "order", PURE, 3)     /* (word, word): tagged -1, 0 or 1 */ \
    X(TAG, "tag", PURE, 1) \
    X(UNTAG, "untag", PURE, 1) \
    X(SIGN_EXTEND, "sign_extend", PURE, 1) /* (int); imm: 32. Int32 is kept extended */ \
    X(BYTE_SWAP, "byte_swap", PURE, 1)     /* (int); imm: 16, 32 or 64; zero-extends */ \
    X(FADD, "fadd", PURE, 1) \
    X(FSUB, "fsub", PURE, 1) \
    X(FMUL, "fmul", PURE, 1) \
    X(FDIV, "fdiv", PURE, 1) \
    X(FNEG, "fneg", PURE, 1) \
    X(FABS, "fabs", PURE, 1) \
    X(FSQRT, "fsqrt", PURE, 1) \
    X(FCOMPARE, "fcompare", PURE, 1)         /* imm: a signed Condition; only NE holds of a NaN */ \
    X(FORDER, "forder", PURE, 6)             /* as Stdlib.compare */ \
    X(INT_TO_FLOAT, "int_to_float", PURE, 1) /* these four convert KIND_INT and KIND_FLOAT */ \
    X(FLOAT_TO_INT, "float_to_int", PURE, 1) \
    X(BITS_TO_FLOAT, "bits_to_float", PURE, 1) \
    X(FLOAT_TO_BITS, "float_to_bits", PURE, 1) \
    X(IS_INT, "is_int", PURE, 1) \
    X(TAG_OF, "tag_of", PURE, 1)                 /* (block): tagged */ \
    X(MUTABLE_TAG, "mutable_tag", READ, 1)       /* the same, where the tag may change: lazies */ \
    X(IS_FLOAT_ARRAY, "is_float_array", PURE, 1) /* (array); unspecified if it is empty */ \
    X(BOX, "box", ALLOC, 4)                      /* imm: BoxKind; optional region */ \
    X(UNBOX, "unbox", PURE, 1)                   /* imm: BoxKind */ \
    /* (fields), at least one and of any number; imm: tag; is_mutable; optional region. \
     * Under TAG_FLOAT_ARRAY the fields are KIND_FLOAT. */ \
    X(MAKE_BLOCK, "block", ALLOC, 4) \
    /* In the next six, the element is KIND_FLOAT exactly when the block is flat. */ \
    X(FIELD, "field", PURE, 1) /* (block); imm: index */ \
    X(MUTABLE_FIELD, "mutable_field", READ, 1) \
    X(SET_FIELD, "set_field", WRITE, 1) /* (block, value); imm: index; store */ \
    X(ARRAY_GET, "array_get", READ, 1)  /* (array, tagged index) */ \
    X(ARRAY_SET, "array_set", WRITE, 1) /* (array, tagged index, value); store */ \
    /* (static, value); imm: index. Fills a field that its Static left NULL, once. */ \
    X(INIT_STATIC, "init_static", WRITE, 2) \
    X(ARRAY_LENGTH, "array_length", PURE, 2)   /* (block): tagged */ \
    X(STRING_LENGTH, "string_length", PURE, 3) /* (string): KIND_INT */ \
    X(LOAD, "load", READ, 1)    /* (value or address, KIND_INT byte offset); imm: Memory */ \
    X(STORE, "store", WRITE, 1) /* the same, then the KIND_INT or KIND_FLOAT to store */ \
    /* (index, length) of one kind: Invalid_argument unless below, unsigned */ \
    X(CHECK_BOUND, "check_bound", ANY, 2) \
    X(MAKE_CLOSURE, "closure", ALLOC, 6) /* (captured); group; optional region. Function 0 */ \
    X(SIBLING, "sibling", PURE, 1)       /* (closure of function `from`); group; imm: to */ \
    X(CAPTURED, "captured", PURE, 1)     /* (closure of function `from`); group; imm: slot */ \
    /* (closure, arguments); callee; attributes; optional region; any number of results. \
     * The closure is meaningless, and not passed, unless the callee uses_closure. */ \
    X(CALL, "call", ANY, 4) \
    X(APPLY, "apply", ANY, 6)         /* the same for an unknown callee: values, one result */ \
    X(C_CALL, "c_call", ANY, 5)       /* (arguments of any kind); foreign; one result */ \
    X(CELL_NEW, "cell", ALLOC, 0)     /* (initial value): a mutable variable of that kind */ \
    X(CELL_GET, "cell_get", READ, 0)  /* (cell) */ \
    X(CELL_SET, "cell_set", WRITE, 1) /* (cell, value) */ \
    X(BEGIN_REGION, "begin_region", ALLOC, 1) \
    X(END_REGION, "end_region", WRITE, 1) /* (region); does not keep the region alive */ \
    X(OPAQUE, "opaque", WRITE, 0)         /* (any): the same, with nothing known of it */ \
    /* A call was inlined here, or a loop iterates: `origin` is that site. name: the callee, or \
     * NULL; imm: its size. No code, except for a counter under -inlining-profile. */ \
    X(MARKER, "marker", WRITE, 0) \
    X(PROBE_ENABLED, "probe_enabled", READ, 2) /* name; imm: whether enabled at start-up */

#define AS_ENUM(id, name, effect, size) OP_##id,
typedef enum { OPERATIONS(AS_ENUM) } Op;
#undef AS_ENUM

#define AS_ONE(id, name, effect, size) +1
enum { OP_COUNT = 0 OPERATIONS(AS_ONE) };
#undef AS_ONE

typedef struct {
    const char *name;
    Effect effect;
    uint8_t size;
} OpInfo;

extern const OpInfo op_info[];

/* In pairs, so that `condition ^ 1` is the negation on words. */
typedef enum {
    COND_EQ,
    COND_NE,
    COND_LT,
    COND_GE,
    COND_GT,
    COND_LE,
    COND_BELOW, /* unsigned */
    COND_NOT_BELOW,
    COND_ABOVE,
    COND_NOT_ABOVE,
} Condition;

/* The condition that holds of (b, a) when this one holds of (a, b). */
Condition condition_swap(Condition condition);
bool condition_holds(Condition condition, int64_t a, int64_t b);

typedef enum { BOX_FLOAT, BOX_INT32, BOX_INT64, BOX_NATIVEINT } BoxKind;

typedef enum {
    MEMORY_U8,
    MEMORY_S8,
    MEMORY_U16,
    MEMORY_S16,
    MEMORY_S32,
    MEMORY_WORD,
    MEMORY_FLOAT32,
    MEMORY_FLOAT64,
} Memory;

typedef enum {
    STORE_BARRIER,
    STORE_PLAIN,      /* a float, or a field that only ever holds immediates */
    STORE_IMMEDIATE,  /* the new value is an immediate; the old one may be a pointer */
    STORE_INITIALISE, /* the old value is an immediate placeholder; the block may be old */
} StoreKind;

typedef enum { RAISE_REGULAR, RAISE_AGAIN, RAISE_NO_TRACE } RaiseKind;

enum { TAG_FLOAT_ARRAY = 254 };

/* A C function. An Int32 result needs a SIGN_EXTEND after the call. */
typedef struct {
    const Symbol *symbol;
    bool may_allocate; /* it may also collect, raise or call back */
    bool is_pure;      /* deleted when unused */
} Foreign;

#endif
