/* The binary encoding of .cmi, .cmx and .cmxa files: a header, a body of varints and
 * bytes, and a table of the symbols that the body names by number.
 *
 * The header holds the kind of file, the compiler's build id and a digest of the rest, so
 * a foreign, stale or damaged file is refused by name when it is opened. Reading is on
 * demand: a reader is a cursor that may be copied and moved to any offset, and a symbol is
 * interned when first read. Every read is bounds-checked and fails by diag_fail. */
#ifndef INLAY_WIRE_H
#define INLAY_WIRE_H
#include "compiler/support/compiler.h"
#include "compiler/support/map.h"

/* Name, the four bytes in the header, and the description in messages. */
#define WIRE_KINDS(X) \
    X(INTERFACE, "cmi ", "compiled interface") \
    X(UNIT, "cmx ", "compiled unit") \
    X(LIBRARY, "cmxa", "compiled library")

#define AS_ENUM(id, tag, description) WIRE_##id,
typedef enum { WIRE_KINDS(AS_ENUM) } WireKind;
#undef AS_ENUM

/* A zeroed writer with its `arena` set is ready, and needs no freeing. */
typedef struct {
    Arena *arena;
    VEC(uint8_t) body;
    VEC(const Symbol *) symbols;
    Map symbol_numbers;
} WireWriter;

/* Where the next value goes. */
static inline uint32_t wire_offset(const WireWriter *writer)
{
    return writer->body.count;
}

void wire_put_uint(WireWriter *writer, uint64_t value);
void wire_put_int(WireWriter *writer, int64_t value);
/* Eight bytes: for digests and the bits of floats. */
void wire_put_word(WireWriter *writer, uint64_t value);
void wire_put_bytes(WireWriter *writer, const void *data, size_t length);
/* NULL is allowed. */
void wire_put_symbol(WireWriter *writer, const Symbol *symbol);
void wire_put_loc(WireWriter *writer, Loc loc);
/* Leaves four bytes for an offset that is not yet known, and returns where they are. */
uint32_t wire_reserve_offset(WireWriter *writer);
void wire_patch_offset(WireWriter *writer, uint32_t reserved, uint32_t offset);

/* The whole file, in the writer's arena. Its digest depends on what was written alone. */
Bytes wire_finish(WireWriter *writer, WireKind kind, uint64_t *digest);

typedef struct {
    Compiler *compiler;
    const char *path;
    WireKind kind;
    uint64_t digest;
    const uint8_t *body, *end; /* the symbols' offsets follow the body, then their text */
    const uint8_t *text, *text_end;
    const Symbol **symbols; /* NULL until read */
    uint32_t symbol_count;
} WireFile;

typedef struct {
    WireFile *file;
    const uint8_t *next;
} WireReader;

/* Reads and checks a file, and returns a reader at offset 0. It all lives in `arena`. */
WireReader wire_open(Compiler *compiler, Arena *arena, const char *path, WireKind kind);

/* The same for contents in memory, which must outlive the reader. */
WireReader wire_open_bytes(Compiler *compiler, Arena *arena, const char *path, WireKind kind,
                           Bytes contents);

/* Refuses the file as damaged: for a value that makes no sense. */
_Noreturn void wire_fail(const WireReader *reader);

/* Another reader of the same file. */
WireReader wire_at(const WireReader *reader, uint64_t offset);

static inline uint32_t wire_position(const WireReader *reader)
{
    return (uint32_t)(reader->next - reader->file->body);
}

uint64_t wire_get_long_uint(WireReader *reader);

static inline uint64_t wire_get_uint(WireReader *reader)
{
    if (reader->next < reader->file->end && *reader->next < 0x80)
        return *reader->next++;
    return wire_get_long_uint(reader);
}

/* A uint that must be less than `limit`: a tag or an index. */
static inline uint32_t wire_get_below(WireReader *reader, uint32_t limit)
{
    uint64_t value = wire_get_uint(reader);
    if (value >= limit)
        wire_fail(reader);
    return (uint32_t)value;
}

/* A uint that counts things of at least a byte each in this file: safe to allocate by. */
static inline uint32_t wire_get_count(WireReader *reader)
{
    return wire_get_below(reader, (uint32_t)(reader->file->end - reader->file->body) + 1);
}

int64_t wire_get_int(WireReader *reader);
uint64_t wire_get_word(WireReader *reader);
/* Points into the file. */
Bytes wire_get_bytes(WireReader *reader);
const Symbol *wire_get_optional_symbol(WireReader *reader);
/* Never NULL. */
const Symbol *wire_get_symbol(WireReader *reader);
Loc wire_get_loc(WireReader *reader);
/* What wire_patch_offset wrote. */
uint32_t wire_get_offset(WireReader *reader);

#endif
