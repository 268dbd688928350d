#include "testsuite/fuzz/programs/types.h"

#include "compiler/support/hash.h"

#define AS_INFO(id, letter, arity, text, digest) { letter, arity, text, digest },
static const struct {
    char letter;
    uint32_t arity;
    const char *text, *digest;
} sorts[] = { SORTS(AS_INFO) };
#undef AS_INFO

const FuzzType *fuzz_type(TypeTable *table, Sort sort, const FuzzType *first,
                          const FuzzType *second)
{
    uint64_t key = hash_combine(hash_combine(sort, MAP_KEY(first)), MAP_KEY(second)) | 1;
    FuzzType *type = map_get(&table->interned, key);
    if (type != NULL)
        return type;
    type = ARENA_NEW(table->arena, FuzzType);
    *type = (FuzzType){ sort, first, second, .holds_code = sort == SORT_ARROW || sort == SORT_LAZY,
                        .has_local = sort >= SORT_LOCAL_LIST };
    const FuzzType *parts[] = { first, second };
    for (size_t i = 0; i < COUNT_OF(parts) && parts[i] != NULL; i++) {
        type->depth = type->depth > parts[i]->depth ? type->depth : parts[i]->depth + 1;
        type->holds_code |= parts[i]->holds_code;
        type->has_local |= parts[i]->has_local;
    }
    map_put(table->arena, &table->interned, key, type);
    return type;
}

const FuzzType *fuzz_type_of_letter(TypeTable *table, char letter)
{
    for (size_t sort = 0; sort < COUNT_OF(sorts); sort++)
        if (sorts[sort].letter == letter)
            return fuzz_type(table, (Sort)sort, NULL, NULL);
    return NULL;
}

const FuzzType *fuzz_type_random(TypeTable *table, uint64_t seed, uint32_t depth, bool allows_code)
{
    static const char simple[] = "iiiiiiiffffbbwWWsurcpmttge";
    static const Sort compound[] = { SORT_LIST,  SORT_OPTION, SORT_OPTION, SORT_REF,  SORT_ARRAY,
                                     SORT_PAIR,  SORT_PAIR,   SORT_PAIR,   SORT_LAZY, SORT_ARROW,
                                     SORT_ARROW, SORT_ARROW,  SORT_ARROW };
    Sort sort = compound[hash_combine(seed, 1) % COUNT_OF(compound)];
    if (depth == 0 || hash_combine(seed, 2) % 5 < 3 ||
        (!allows_code && (sort == SORT_LAZY || sort == SORT_ARROW)))
        return fuzz_type_of_letter(table, simple[hash_combine(seed, 3) % (sizeof simple - 1)]);
    /* A mutable function could be made to call itself for ever. */
    allows_code &= sort != SORT_REF && sort != SORT_ARRAY;
    const FuzzType *parts[2] = { 0 };
    for (uint32_t i = 0; i < sorts[sort].arity; i++)
        parts[i] = fuzz_type_random(table, hash_combine(seed, 4 + i), depth - 1, allows_code);
    return fuzz_type(table, sort, parts[0], parts[1]);
}

void fuzz_type_print(Buffer *out, const FuzzType *type)
{
    if (type->first == NULL) {
        buffer_add_text(out, sorts[type->sort].text);
        return;
    }
    buffer_add_char(out, '(');
    fuzz_type_print(out, type->first);
    buffer_format(out, " %s", sorts[type->sort].text);
    if (type->second != NULL) {
        buffer_add_char(out, ' ');
        fuzz_type_print(out, type->second);
    }
    buffer_add_char(out, ')');
}

const char *fuzz_type_digest(const FuzzType *type)
{
    return sorts[type->sort].digest;
}
