/* The outermost constructor of a pattern, as the checker and the compiler of matches see
 * it. A head is any pattern but a wildcard, a variable, an alias or an or-pattern. */
#ifndef INLAY_PATTERN_HEAD_H
#define INLAY_PATTERN_HEAD_H
#include "compiler/support/buffer.h"
#include "compiler/typing/typedtree.h"

/* Without aliases; NULL for a pattern that is NULL or accepts anything at sight. */
TypedPattern *head_strip(TypedPattern *pattern);

/* Equal for two coherent heads exactly when they accept the same values. A Map key. */
uint64_t head_key(const TypedPattern *head);

/* Whether they are of one type. Under GADTs, a column may hold heads that are not. */
bool heads_are_coherent(const TypedPattern *a, const TypedPattern *b);

uint32_t head_arity(const TypedPattern *head);
/* NULL for a record's field that is left out. */
TypedPattern *head_argument(const TypedPattern *head, uint32_t index);

/* Whether it forces a lazy value or reads something mutable, so that its moment matters. */
bool pattern_reads_state(TypedPattern *pattern);

/* `whole` with `replacement` in the place of `part`, which is under no or-pattern. It shares
 * whatever does not hold `part`. */
TypedPattern *pattern_replace(Arena *arena, TypedPattern *whole, const TypedPattern *part,
                              TypedPattern *replacement);

/* As source text, for counter-examples. NULL is a wildcard. */
void pattern_describe(Buffer *out, TypedPattern *pattern);

#endif
