/* OCaml's marshalling format: a header, then the value in prefix order, each item a code and its
 * operands. Integers are big endian. A shared block is named by how many blocks ago it came. */
#ifndef INLAY_PRIMITIVES_MARSHAL_H
#define INLAY_PRIMITIVES_MARSHAL_H
#include "runtime/primitives/md5.h"
#include "runtime/runtime.h"

/* The magic number, then the length of the data, the number of blocks and their size in words on
 * 32-bit and 64-bit machines. The big header has padding, 64-bit numbers and no 32-bit size. */
#define MAGIC_SMALL 0x8495A6BE
#define MAGIC_BIG 0x8495A6BF
#define SMALL_HEADER_BYTES 20
#define BIG_HEADER_BYTES 32

/* The first three carry their operands in the low bits. */
enum {
    CODE_SMALL_BLOCK = 0x80,
    CODE_SMALL_INT = 0x40,
    CODE_SMALL_STRING = 0x20,
    CODE_INT8 = 0x00,
    CODE_INT16 = 0x01,
    CODE_INT32 = 0x02,
    CODE_INT64 = 0x03,
    CODE_SHARED8 = 0x04,
    CODE_SHARED16 = 0x05,
    CODE_SHARED32 = 0x06,
    CODE_FLOATS32_LITTLE = 0x07,
    CODE_BLOCK32 = 0x08,
    CODE_STRING8 = 0x09,
    CODE_STRING32 = 0x0A,
    CODE_FLOAT_BIG = 0x0B,
    CODE_FLOAT_LITTLE = 0x0C,
    CODE_FLOATS8_BIG = 0x0D,
    CODE_FLOATS8_LITTLE = 0x0E,
    CODE_FLOATS32_BIG = 0x0F,
    CODE_CODE_POINTER = 0x10,
    CODE_INFIX = 0x11,
    CODE_BLOCK64 = 0x13,
    CODE_SHARED64 = 0x14,
    CODE_STRING64 = 0x15,
    CODE_FLOATS64_BIG = 0x16,
    CODE_FLOATS64_LITTLE = 0x17,
    CODE_CUSTOM_SIZED = 0x18,
    CODE_CUSTOM_FIXED = 0x19
};

/* A code pointer is an offset in the program's text, with the digest of that text. The linker
 * defines its bounds. */
extern const char __executable_start[], etext[];

static inline const Md5Digest *program_digest(void)
{
    static Md5Digest digest;
    static bool is_known;
    if (!is_known)
        digest = caml_md5(__executable_start, (size_t)(etext - __executable_start));
    is_known = true;
    return &digest;
}

/* Copies items of `bytes` bytes each, reversing each one. */
static inline void copy_reversed(char *to, const char *from, size_t count, size_t bytes)
{
    for (size_t item = 0; item < count * bytes; item += bytes)
        for (size_t i = 0; i < bytes; i++)
            to[item + i] = from[item + bytes - 1 - i];
}

#endif
