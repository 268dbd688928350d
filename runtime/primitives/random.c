/* OCaml 5's generator: L64X128MixRandom of Steele and Vigna. Its state is a bigarray. */
#include "runtime/caml/bigarray.h"

typedef struct {
    uint64_t increment;
    uint64_t congruential;
    uint64_t xor_based[2];
} State;

static uint64_t rotate_left(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

static uint64_t mix(uint64_t word)
{
    for (int round = 0; round < 2; round++)
        word = (word ^ word >> 32) * 0xDABA0B6EB09322E3;
    return word ^ word >> 32;
}

uint64_t caml_lxm_next_unboxed(value array)
{
    State *state = Caml_ba_data_val(array);
    uint64_t first = state->xor_based[0];
    uint64_t second = state->xor_based[1] ^ first;
    uint64_t result = mix(state->congruential + first);
    state->congruential = state->congruential * 0xD1342543DE82EF95 + state->increment;
    state->xor_based[0] = rotate_left(first, 24) ^ second ^ second << 16;
    state->xor_based[1] = rotate_left(second, 37);
    return result;
}
