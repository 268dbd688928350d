/* Aligns two sequences of hashes: a longest common subsequence, or close to one when they
 * differ too much for that to be found quickly. */
#ifndef INLAY_ALIGN_H
#define INLAY_ALIGN_H
#include "compiler/support/vec.h"

#define UNALIGNED UINT32_MAX

typedef VEC(uint64_t) Keys;

/* For each item of `left`, the index of its partner in `right`, or UNALIGNED. */
uint32_t *align_keys(Arena *arena, const Keys *left, const Keys *right);

#endif
