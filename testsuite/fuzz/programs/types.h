/* The types of generated programs. They are interned, so compare with ==. */
#ifndef INLAY_FUZZ_TYPES_H
#define INLAY_FUZZ_TYPES_H
#include "compiler/support/buffer.h"
#include "compiler/support/map.h"

/* Name, the letter that templates use (for a type with no parameters), the number of parameters,
 * the type's text and that of the prelude's function that hashes its values. */
#define SORTS(X) \
    X(INT, 'i', 0, "int", "d_int") \
    X(BOOL, 'b', 0, "bool", "d_bool") \
    X(FLOAT, 'f', 0, "float", "d_float") \
    X(INT32, 'w', 0, "int32", "Int32.to_int") \
    X(INT64, 'W', 0, "int64", "d_int64") \
    X(STRING, 's', 0, "string", "d_string") \
    X(UNIT, 'u', 0, "unit", "d_unit") \
    X(RECORD, 'r', 0, "record", "d_record") \
    X(CELL, 'c', 0, "cell", "d_cell") \
    X(POINT, 'p', 0, "point", "d_point") \
    X(BODY, 'm', 0, "body", "d_body") \
    X(TREE, 't', 0, "tree", "d_tree") \
    X(TAG, 'g', 0, "tag", "d_tag") \
    X(EXN, 'e', 0, "exn", "d_exn") \
    X(LIST, 0, 1, "list", "d_list") \
    X(OPTION, 0, 1, "option", "d_option") \
    X(REF, 0, 1, "ref", "d_ref") \
    X(ARRAY, 0, 1, "array", "d_array") \
    X(LAZY, 0, 1, "lazy_t", "d_lazy") \
    X(PAIR, 0, 2, "*", "d_pair") \
    X(ARROW, 0, 2, "->", "d_arrow") \
    X(LOCAL_LIST, 'x', 0, "int list", "") \
    X(LOCAL_PAIR, 'y', 0, "(float * int list)", "") \
    X(LOCAL_FUNCTION, 'z', 0, "(int -> int)", "")

#define AS_ENUM(id, letter, arity, text, digest) SORT_##id,
typedef enum { SORTS(AS_ENUM) } Sort;
#undef AS_ENUM

typedef struct FuzzType {
    Sort sort;
    const struct FuzzType *first, *second;
    uint32_t depth;
    bool holds_code; /* a function or a lazy value: it cannot be compared, nor made mutable */
    bool has_local;
} FuzzType;

typedef struct {
    Arena *arena;
    Map interned;
} TypeTable;

const FuzzType *fuzz_type(TypeTable *table, Sort sort, const FuzzType *first,
                          const FuzzType *second);
/* NULL unless the letter stands for a type with no parameters. */
const FuzzType *fuzz_type_of_letter(TypeTable *table, char letter);
/* Never local. */
const FuzzType *fuzz_type_random(TypeTable *table, uint64_t seed, uint32_t depth, bool allows_code);

static inline bool fuzz_type_is_local(const FuzzType *type)
{
    return type->sort >= SORT_LOCAL_LIST;
}

void fuzz_type_print(Buffer *out, const FuzzType *type);
const char *fuzz_type_digest(const FuzzType *type);

#endif
