/* Hashtbl.hash: MurmurHash3 over a breadth-first walk. The results are OCaml's, bit for bit, since
 * they fix the order in which programs see their tables. */
#include <math.h>

#include "runtime/caml/hash.h"
#include "runtime/gc/heap.h"

#define QUEUE_SIZE 256
/* Forced lazy values can form a cycle. */
#define MOST_FORWARDS 1000

static inline uint32_t rotate_left(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

static inline uint32_t mix(uint32_t hash, uint32_t word)
{
    word = rotate_left(word * 0xCC9E2D51, 15) * 0x1B873593;
    return rotate_left(hash ^ word, 13) * 5 + 0xE6546B64;
}

static inline value finish(uint32_t hash)
{
    hash = (hash ^ hash >> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35;
    return Val_long((hash ^ hash >> 16) & 0x3FFFFFFF);
}

uint32_t caml_hash_mix_uint32(uint32_t hash, uint32_t word)
{
    return mix(hash, word);
}

/* A number that fits in 32 bits hashes as those bits. */
uint32_t caml_hash_mix_intnat(uint32_t hash, intnat number)
{
    return mix(hash, (uint32_t)(number >> 32 ^ number >> 63 ^ number));
}

uint32_t caml_hash_mix_int64(uint32_t hash, int64_t number)
{
    return mix(mix(hash, (uint32_t)number), (uint32_t)(number >> 32));
}

/* Floats that compare equal hash alike: both zeros, and all NaNs. */
uint32_t caml_hash_mix_double(uint32_t hash, double number)
{
    int64_t bits = isnan(number) ? 0x7FF0000000000001 : 0;
    if (islessgreater(number, 0))
        memcpy(&bits, &number, sizeof bits);
    return caml_hash_mix_int64(hash, bits);
}

uint32_t caml_hash_mix_float(uint32_t hash, float number)
{
    uint32_t bits = isnan(number) ? 0x7F800001 : 0;
    if (islessgreater(number, 0))
        memcpy(&bits, &number, sizeof bits);
    return mix(hash, bits);
}

static inline uint32_t mix_string(uint32_t hash, value string)
{
    size_t length = caml_string_length(string);
    const uint32_t *words = (const uint32_t *)string;
    for (size_t i = 0; i < length / 4; i++)
        hash = mix(hash, words[i]);
    if (length % 4 != 0)
        hash = mix(hash, words[length / 4] & 0xFFFFFF); /* The padding is zero but for its count. */
    return hash ^ (uint32_t)length;
}

uint32_t caml_hash_mix_string(uint32_t hash, value string)
{
    return mix_string(hash, string);
}

value caml_hash_immediate(value seed, value number)
{
    return finish(caml_hash_mix_intnat((uint32_t)Long_val(seed), number));
}

value caml_string_hash(value seed, value string)
{
    return finish(mix_string((uint32_t)Long_val(seed), string));
}

value caml_hash_float(value seed, double number)
{
    return finish(caml_hash_mix_double((uint32_t)Long_val(seed), number));
}

typedef struct {
    uint32_t hash;
    intnat meaningful; /* How many more leaves count. */
} Progress;

static inline Progress count_leaf(Progress progress, uint32_t hash)
{
    return (Progress){ hash, progress.meaningful - 1 };
}

/* Mixes in what a block with a special tag holds besides values. */
static inline Progress mix_special(Progress progress, value block)
{
    tag_t tag = Tag_val(block);
    if (tag == String_tag)
        return count_leaf(progress, mix_string(progress.hash, block));
    if (tag == Object_tag)
        return count_leaf(progress, caml_hash_mix_intnat(progress.hash, Oid_val(block)));
    if (tag == Custom_tag && Custom_ops_val(block)->hash != NULL)
        return count_leaf(progress,
                          mix(progress.hash, (uint32_t)Custom_ops_val(block)->hash(block)));
    if (tag == Double_tag || tag == Double_array_tag)
        for (size_t i = 0; i < Wosize_val(block) && progress.meaningful > 0; i++)
            progress =
                count_leaf(progress, caml_hash_mix_double(progress.hash, Double_field(block, i)));
    if (tag == Closure_tag) {
        progress.hash = mix(progress.hash, (uint32_t)Hd_val(block));
        for (size_t i = 0; i < first_scanned_field(block, Hd_val(block)); i++)
            progress = count_leaf(progress, caml_hash_mix_intnat(progress.hash, Field(block, i)));
    }
    return progress;
}

static __attribute__((noinline)) value hash_structure(Progress progress, size_t most, value root)
{
    value queue[QUEUE_SIZE];
    size_t end = 0;
    queue[end++] = root;
    for (size_t next = 0; next < end && progress.meaningful > 0; next++) {
        value v = queue[next];
        for (int i = 0; i < MOST_FORWARDS && Is_block(v) && Tag_val(v) == Forward_tag; i++)
            v = Forward_val(v);
        if (Is_long(v)) {
            progress = count_leaf(progress, caml_hash_mix_intnat(progress.hash, v));
            continue;
        }
        size_t field = 0;
        if (Tag_val(v) < Closure_tag) {
            progress.hash = mix(progress.hash, (uint32_t)Hd_val(v));
        } else {
            if (Tag_val(v) == Infix_tag)
                progress.hash = mix(progress.hash, (uint32_t)Infix_offset_val(v));
            v = enclosing_block(v);
            progress = mix_special(progress, v);
            if (Tag_val(v) != Closure_tag)
                continue;
            field = first_scanned_field(v, Hd_val(v));
        }
        for (; field < Wosize_val(v) && end < most; field++)
            queue[end++] = Field(v, field);
    }
    return finish(progress.hash);
}

/* A tuple of integers that is within both limits needs no queue. False for any other. */
static inline bool hash_flat(Progress *progress, size_t most, value block)
{
    size_t size = Wosize_val(block);
    if (Tag_val(block) >= Closure_tag || size >= most || (intnat)size > progress->meaningful)
        return false;
    uint32_t hash = mix(progress->hash, (uint32_t)Hd_val(block));
    for (size_t i = 0; i < size; i++) {
        if (Is_block(Field(block, i)))
            return false;
        hash = caml_hash_mix_intnat(hash, Field(block, i));
    }
    progress->hash = hash;
    return true;
}

value caml_hash(value meaningful, value total, value seed, value v)
{
    Progress progress = { (uint32_t)Long_val(seed), Long_val(meaningful) };
    size_t most = size_min(Unsigned_long_val(total), QUEUE_SIZE);
    if (progress.meaningful > 0) {
        if (Is_long(v))
            return caml_hash_immediate(seed, v);
        if (Tag_val(v) == String_tag)
            return caml_string_hash(seed, v);
        if (hash_flat(&progress, most, v))
            return finish(progress.hash);
    }
    return hash_structure(progress, most, v);
}

value caml_hash_variant(const char *name)
{
    uint32_t hash = 0;
    for (; *name != '\0'; name++)
        hash = hash * 223 + (unsigned char)*name;
    return (int32_t)(hash << 1 | 1);
}
