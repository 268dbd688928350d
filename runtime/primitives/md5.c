#include "runtime/primitives/md5.h"

#include "runtime/primitives/channel.h"

#define BLOCK_BYTES 64

typedef struct {
    uint32_t state[4];
    uint64_t length;
    char block[BLOCK_BYTES];
} Md5;

static const Md5 initial = { .state = { 0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476 } };

/* The integer parts of 2^32 |sin(i + 1)|. */
static const uint32_t sines[64] = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391,
};

static void absorb_block(Md5 *md5)
{
    static const int shifts[4][4] = {
        { 7, 12, 17, 22 }, { 5, 9, 14, 20 }, { 4, 11, 16, 23 }, { 6, 10, 15, 21 }
    };
    uint32_t words[16];
    memcpy(words, md5->block, sizeof words);
    uint32_t a = md5->state[0], b = md5->state[1], c = md5->state[2], d = md5->state[3];
#pragma GCC unroll 64
    for (int i = 0; i < 64; i++) {
        const uint32_t mixed[] = { d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d) };
        const int word[] = { i, 5 * i + 1, 3 * i + 5, 7 * i };
        uint32_t sum = a + sines[i] + words[word[i / 16] % 16] + mixed[i / 16];
        int shift = shifts[i / 16][i % 4];
        a = d;
        d = c;
        c = b;
        b += sum << shift | sum >> (32 - shift);
    }
    md5->state[0] += a;
    md5->state[1] += b;
    md5->state[2] += c;
    md5->state[3] += d;
}

static void absorb(Md5 *md5, const char *bytes, size_t count)
{
    while (count > 0) {
        size_t held = md5->length % BLOCK_BYTES;
        size_t piece = size_min(count, BLOCK_BYTES - held);
        memcpy(md5->block + held, bytes, piece);
        md5->length += piece;
        bytes += piece;
        count -= piece;
        if (held + piece == BLOCK_BYTES)
            absorb_block(md5);
    }
}

static Md5Digest finish(Md5 *md5)
{
    static const char padding[BLOCK_BYTES] = "\x80";
    uint64_t bits = 8 * md5->length;
    absorb(md5, padding, BLOCK_BYTES - (md5->length + sizeof bits) % BLOCK_BYTES);
    absorb(md5, (const char *)&bits, sizeof bits);
    Md5Digest digest;
    memcpy(digest.bytes, md5->state, sizeof digest);
    return digest;
}

Md5Digest caml_md5(const char *bytes, size_t count)
{
    Md5 md5 = initial;
    absorb(&md5, bytes, count);
    return finish(&md5);
}

static value copy_digest(Md5Digest digest)
{
    return caml_alloc_initialized_string(sizeof digest, digest.bytes);
}

value caml_md5_string(value string, value from, value length)
{
    return copy_digest(caml_md5(&Byte(string, Long_val(from)), Long_val(length)));
}
ALIAS(caml_md5_bytes, caml_md5_string);

/* A negative length means all that is left. */
value caml_md5_chan(value block, value length)
{
    CAMLparam1(block);
    Channel *channel = Channel_val(block);
    Md5 md5 = initial;
    size_t wanted = Long_val(length) < 0 ? SIZE_MAX : Unsigned_long_val(length);
    while (md5.length < wanted && caml_channel_fill(channel) > 0) {
        size_t piece = size_min(wanted - md5.length, caml_channel_fill(channel));
        absorb(&md5, channel->next, piece);
        channel->next += piece;
    }
    if (Long_val(length) >= 0 && md5.length < wanted)
        caml_raise_end_of_file();
    CAMLreturn(copy_digest(finish(&md5)));
}
