/* BLAKE2b, as RFC 7693 defines it. */
#include "runtime/runtime.h"

#define BLOCK_BYTES 128
#define MOST_KEY_BYTES 64

typedef struct {
    uint64_t state[8];
    uint64_t length; /* Up to the end of what is held. */
    size_t held;
    char block[BLOCK_BYTES];
} Blake2;

static const uint64_t initial[8] = {
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
};

/* The order of the message's words in each round, one hexadecimal digit a word. */
static const uint64_t schedules[10] = {
    0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
    0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
    0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0,
};

static inline uint64_t rotate_right(uint64_t word, int bits)
{
    return word >> bits | word << (64 - bits);
}

static void compress(Blake2 *blake, bool is_last)
{
    uint64_t message[16];
    uint64_t work[16];
    memcpy(message, blake->block, sizeof message);
    memcpy(mempcpy(work, blake->state, sizeof blake->state), initial, sizeof initial);
    work[12] ^= blake->length;
    work[14] ^= is_last ? UINT64_MAX : 0;
    for (int round = 0; round < 12; round++) {
        /* Four columns and then four diagonals, each in two halves. */
#pragma GCC unroll 16
        for (int step = 0; step < 16; step++) {
            int column = step / 2 % 4;
            int slant = step / 8;
            uint64_t *a = &work[column];
            uint64_t *b = &work[4 + (column + slant) % 4];
            uint64_t *c = &work[8 + (column + 2 * slant) % 4];
            uint64_t *d = &work[12 + (column + 3 * slant) % 4];
            *a += *b + message[schedules[round % 10] >> (60 - 4 * step) & 15];
            *d = rotate_right(*d ^ *a, step % 2 == 0 ? 32 : 16);
            *c += *d;
            *b = rotate_right(*b ^ *c, step % 2 == 0 ? 24 : 63);
        }
    }
    for (int i = 0; i < 8; i++)
        blake->state[i] ^= work[i] ^ work[8 + i];
    blake->held = 0;
}

/* A full block waits, since it may prove to be the last. */
static void absorb(Blake2 *blake, const char *bytes, size_t count)
{
    for (const char *end = bytes + count; bytes < end;) {
        if (blake->held == BLOCK_BYTES)
            compress(blake, false);
        size_t piece = size_min((size_t)(end - bytes), BLOCK_BYTES - blake->held);
        memcpy(blake->block + blake->held, bytes, piece);
        blake->held += piece;
        blake->length += piece;
        bytes += piece;
    }
}

static Blake2 start(value digest_length, value key)
{
    Blake2 blake = { .length = 0 };
    size_t key_length = size_min(caml_string_length(key), MOST_KEY_BYTES);
    memcpy(blake.state, initial, sizeof initial);
    blake.state[0] ^= 0x01010000 | key_length << 8 | Unsigned_long_val(digest_length);
    if (key_length > 0) {
        absorb(&blake, String_val(key), key_length);
        blake.length = blake.held = BLOCK_BYTES;
    }
    return blake;
}

static value finish(Blake2 blake, value digest_length)
{
    memset(blake.block + blake.held, 0, BLOCK_BYTES - blake.held);
    compress(&blake, true);
    return caml_alloc_initialized_string(Long_val(digest_length), (const char *)blake.state);
}

value caml_blake2_create(value digest_length, value key)
{
    Blake2 blake = start(digest_length, key);
    value block = caml_alloc(Wsize_bsize(sizeof blake), Abstract_tag);
    *(Blake2 *)block = blake;
    return block;
}

value caml_blake2_update(value block, value bytes, value from, value length)
{
    absorb((Blake2 *)block, &Byte(bytes, Long_val(from)), Long_val(length));
    return Val_unit;
}

value caml_blake2_final(value block, value digest_length)
{
    return finish(*(Blake2 *)block, digest_length);
}

value caml_blake2_string(value digest_length, value key, value string, value from, value length)
{
    Blake2 blake = start(digest_length, key);
    absorb(&blake, &Byte(string, Long_val(from)), Long_val(length));
    return finish(blake, digest_length);
}
ALIAS(caml_blake2_bytes, caml_blake2_string);
