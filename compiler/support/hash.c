#include "compiler/support/hash.h"

#include <string.h>

static uint64_t load_word(const unsigned char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Up to seven bytes; the length is hashed apart, so overlapping loads lose nothing. */
static uint64_t load_tail(const unsigned char *bytes, size_t length)
{
    if (length >= 4) {
        uint32_t low, high;
        memcpy(&low, bytes, sizeof low);
        memcpy(&high, bytes + length - 4, sizeof high);
        return (uint64_t)high << 32 | low;
    }
    if (length == 0)
        return 0;
    return (uint64_t)bytes[0] << 16 | (uint64_t)bytes[length / 2] << 8 | bytes[length - 1];
}

uint64_t hash_bytes(uint64_t seed, const void *data, size_t length)
{
    enum { LANES = 4, STRIDE = LANES * 8 };
    const unsigned char *next = data;
    uint64_t hash = seed + length * 0x9e3779b97f4a7c15U;

    /* Whole artifacts come through here: independent lanes keep the multiplier busy. */
    if (length >= STRIDE) {
        uint64_t lanes[LANES] = { hash, hash + 1, hash + 2, hash + 3 };
        for (; length >= STRIDE; length -= STRIDE, next += STRIDE) {
#pragma GCC unroll 4
            for (size_t i = 0; i < LANES; i++) {
                uint64_t mixed = (lanes[i] ^ load_word(next + 8 * i)) * 0xbf58476d1ce4e5b9U;
                lanes[i] = mixed ^ (mixed >> 29);
            }
        }
        for (size_t i = 0; i < LANES; i++)
            hash = hash_combine(hash, lanes[i]);
    }
    for (; length >= 8; length -= 8, next += 8)
        hash = hash_combine(hash, load_word(next));
    return hash_combine(hash, load_tail(next, length));
}
