/* The seeded generator of well-typed programs that terminate. Every node of a program draws its
 * choices from a seed of its own, so pruning one node leaves the others as they were. */
#ifndef INLAY_FUZZ_GENERATE_H
#define INLAY_FUZZ_GENERATE_H
#include "compiler/support/buffer.h"
#include "compiler/support/map.h"
#include "compiler/support/vec.h"

/* The text for Inlay, and the same without locality and probes. */
typedef struct {
    Buffer inlay, plain;
} Source;

typedef VEC(uint64_t) Seeds;

/* Appends a module to each of two units. The second opens the first, and each prints one line.
 * A node whose seed is a key of `pruned` becomes a leaf, or is left out if it is an item.
 * Returns the seeds of the nodes that could still be pruned, parents first. */
Seeds generate_program(Arena *arena, uint32_t number, const Map *pruned, Source *library,
                       Source *main);

#endif
