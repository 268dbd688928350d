/* Fast 64-bit hashes, equal on every run and machine. They are stored in logs and
 * artifacts, so changing them is a change of format. Not cryptographic. */
#ifndef INLAY_HASH_H
#define INLAY_HASH_H
#include "compiler/support/base.h"

/* Folds one more word into a hash. Order matters. */
static inline uint64_t hash_combine(uint64_t hash, uint64_t word)
{
    hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9U + word + 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 32)) * 0x94d049bb133111ebU;
    return hash ^ (hash >> 31);
}

uint64_t hash_bytes(uint64_t seed, const void *data, size_t length);

#endif
