#include "analyzer/align.h"
#include "compiler/support/hash.h"

#include <criterion/criterion.h>

enum { LONGEST = 200 };

static uint32_t longest_common_length(const Keys *left, const Keys *right)
{
    uint32_t lengths[LONGEST + 1] = { 0 };
    for (uint32_t i = 0; i < left->count; i++)
        for (uint32_t j = 0, diagonal = 0; j < right->count; j++) {
            uint32_t above = lengths[j + 1];
            lengths[j + 1] = left->items[i] == right->items[j] ? diagonal + 1
                             : above > lengths[j]              ? above
                                                               : lengths[j];
            diagonal = above;
        }
    return lengths[right->count];
}

static Keys random_keys(Arena *arena, uint64_t seed, uint64_t kinds)
{
    Keys keys = { 0 };
    for (uint64_t i = hash_combine(seed, LONGEST) % LONGEST; i > 0; i--)
        vec_push(arena, &keys, hash_combine(seed, i) % kinds);
    return keys;
}

Test(align, finds_a_longest_common_subsequence)
{
    Arena arena = { 0 };
    for (uint64_t trial = 0; trial < 300; trial++) {
        Keys left = random_keys(&arena, 2 * trial, 1 + trial);
        Keys right = random_keys(&arena, 2 * trial + 1, 1 + trial);
        const uint32_t *partners = align_keys(&arena, &left, &right);
        uint32_t length = 0;
        for (uint32_t i = 0, next = 0; i < left.count; i++)
            if (partners[i] != UNALIGNED) {
                cr_assert(partners[i] >= next && left.items[i] == right.items[partners[i]]);
                next = partners[i] + 1;
                length++;
            }
        cr_assert_eq(length, longest_common_length(&left, &right));
    }
    arena_release(&arena);
}
