#include "compiler/support/wire.h"

#include "compiler/support/advice.h"
#include "compiler/support/hash.h"

#include <errno.h>
#include <string.h>

#define MAGIC "InlayML\n"

/* The body follows, then the end of each symbol's text in four bytes, then that text. */
typedef struct {
    char magic[8];
    char kind[4];
    char version[12];
    char build[16];
    uint64_t digest; /* of everything after this field */
    uint32_t body_length;
    uint32_t symbol_count;
} Header;

#define AS_INFO(id, tag, description) [WIRE_##id] = { tag, description },
static const struct {
    const char *tag, *description;
} kind_info[] = { WIRE_KINDS(AS_INFO) };
#undef AS_INFO

static Header expected_header(WireKind kind)
{
    Header header = { .version = INLAY_VERSION };
    memcpy(header.magic, MAGIC, sizeof header.magic);
    memcpy(header.kind, kind_info[kind].tag, sizeof header.kind);
    memcpy(header.build, build_id(), sizeof header.build);
    return header;
}

static uint64_t digest_of(Bytes file)
{
    size_t start = offsetof(Header, body_length);
    return hash_bytes(0, file.data + start, file.length - start);
}

/* Writing */

/* Makes room for `size` more bytes, and returns where they go. */
static uint8_t *reserve(WireWriter *writer, size_t size)
{
    size_t needed = writer->body.count + size;
    if (needed > writer->body.capacity) {
        CHECK(needed < UINT32_MAX / 4);
        writer->body.capacity = (uint32_t)needed * 2 + 1024;
        uint8_t *larger = arena_alloc(writer->arena, writer->body.capacity);
        if (writer->body.count > 0)
            memcpy(larger, writer->body.items, writer->body.count);
        writer->body.items = larger;
    }
    return writer->body.items + writer->body.count;
}

static void put_raw(WireWriter *writer, const void *data, size_t length)
{
    if (length > 0)
        memcpy(reserve(writer, length), data, length);
    writer->body.count += (uint32_t)length;
}

void wire_put_uint(WireWriter *writer, uint64_t value)
{
    uint8_t *next = reserve(writer, 10);
    for (; value >= 0x80; value >>= 7)
        *next++ = (uint8_t)(value | 0x80);
    *next++ = (uint8_t)value;
    writer->body.count = (uint32_t)(next - writer->body.items);
}

void wire_put_int(WireWriter *writer, int64_t value)
{
    wire_put_uint(writer, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

void wire_put_word(WireWriter *writer, uint64_t value)
{
    put_raw(writer, &value, sizeof value);
}

void wire_put_bytes(WireWriter *writer, const void *data, size_t length)
{
    wire_put_uint(writer, length);
    put_raw(writer, data, length);
}

/* Symbols are numbered from 1, in order of first use. */
void wire_put_symbol(WireWriter *writer, const Symbol *symbol)
{
    if (symbol == NULL) {
        wire_put_uint(writer, 0);
        return;
    }
    void **number = map_slot(writer->arena, &writer->symbol_numbers, MAP_KEY(symbol));
    if (*number == NULL) {
        vec_push(writer->arena, &writer->symbols, symbol);
        *number = (void *)(uintptr_t)writer->symbols.count;
    }
    wire_put_uint(writer, (uintptr_t)*number);
}

void wire_put_loc(WireWriter *writer, Loc loc)
{
    wire_put_symbol(writer, loc.file);
    if (loc.file == NULL)
        return;
    wire_put_uint(writer, loc.line);
    wire_put_uint(writer, loc.column);
    wire_put_uint(writer, loc.end_line - loc.line);
    wire_put_uint(writer, loc.end_column);
}

uint32_t wire_reserve_offset(WireWriter *writer)
{
    uint32_t reserved = wire_offset(writer);
    put_raw(writer, &reserved, sizeof reserved);
    return reserved;
}

void wire_patch_offset(WireWriter *writer, uint32_t reserved, uint32_t offset)
{
    memcpy(writer->body.items + reserved, &offset, sizeof offset);
}

Bytes wire_finish(WireWriter *writer, WireKind kind, uint64_t *digest)
{
    Header header = expected_header(kind);
    header.body_length = writer->body.count;
    header.symbol_count = writer->symbols.count;
    size_t length = sizeof header + header.body_length + sizeof(uint32_t) * header.symbol_count;
    size_t text_start = length;
    for (uint32_t i = 0; i < header.symbol_count; i++)
        length += writer->symbols.items[i]->length;

    char *file = arena_alloc(writer->arena, length);
    memcpy(file, &header, sizeof header);
    if (header.body_length > 0)
        memcpy(file + sizeof header, writer->body.items, header.body_length);
    char *ends = file + sizeof header + header.body_length;
    uint32_t end = 0;
    for (uint32_t i = 0; i < header.symbol_count; i++) {
        const Symbol *symbol = writer->symbols.items[i];
        memcpy(file + text_start + end, symbol->text, symbol->length);
        end += symbol->length;
        memcpy(ends + i * sizeof end, &end, sizeof end);
    }
    Bytes contents = { file, length };
    header.digest = digest_of(contents);
    memcpy(file, &header, sizeof header);
    if (digest != NULL)
        *digest = header.digest;
    return contents;
}

/* Reading */

static _Noreturn void refuse(const WireFile *file, const char *problem)
{
    diag_fail(&file->compiler->diag, (Loc){ 0 }, "%s is not a usable %s: %s.", file->path,
              kind_info[file->kind].description, problem);
}

void wire_fail(const WireReader *reader)
{
    refuse(reader->file, "it is damaged; compile it again");
}

static Header check_header(const WireReader *reader, Bytes contents)
{
    const WireFile *file = reader->file;
    Header header = { 0 }, expected = expected_header(file->kind);
    memcpy(&header, contents.data,
           contents.length < sizeof header ? contents.length : sizeof header);
    if (memcmp(header.magic, "Caml1999", sizeof header.magic) == 0)
        refuse(file, "OCaml's own compiler wrote it; compile its source with "
                     "inlayc.\nHint: " ADVICE_USE_SOURCES);
    if (memcmp(header.magic, expected.magic, sizeof header.magic) != 0)
        refuse(file, "inlayc did not write it");
    if (contents.length < sizeof header)
        wire_fail(reader);
    if (memcmp(header.kind, expected.kind, sizeof header.kind) != 0)
        refuse(file, "it is another kind of file");
    if (memcmp(&header, &expected, offsetof(Header, digest)) != 0)
        refuse(file, "another version of inlayc wrote it; compile it again");
    size_t tables = header.body_length + sizeof(uint32_t) * header.symbol_count;
    if (tables > contents.length - sizeof header || header.digest != digest_of(contents))
        wire_fail(reader);
    return header;
}

WireReader wire_open_bytes(Compiler *compiler, Arena *arena, const char *path, WireKind kind,
                           Bytes contents)
{
    WireFile *file = ARENA_NEW(arena, WireFile);
    *file = (WireFile){ .compiler = compiler, .kind = kind };
    file->path = arena_string(arena, path, strlen(path));
    WireReader reader = { file, NULL };
    Header header = check_header(&reader, contents);
    file->digest = header.digest;
    file->body = (const uint8_t *)contents.data + sizeof header;
    file->end = file->body + header.body_length;
    file->text = file->end + sizeof(uint32_t) * header.symbol_count;
    file->text_end = (const uint8_t *)contents.data + contents.length;
    file->symbol_count = header.symbol_count;
    file->symbols = ARENA_ARRAY(arena, const Symbol *, header.symbol_count);
    reader.next = file->body;
    return reader;
}

WireReader wire_open(Compiler *compiler, Arena *arena, const char *path, WireKind kind)
{
    Bytes contents;
    if (!file_read(arena, path, &contents))
        diag_fail(&compiler->diag, (Loc){ 0 }, "Cannot read %s: %s", path, strerror(errno));
    return wire_open_bytes(compiler, arena, path, kind, contents);
}

WireReader wire_at(const WireReader *reader, uint64_t offset)
{
    WireFile *file = reader->file;
    if (offset > (uint64_t)(file->end - file->body))
        wire_fail(reader);
    return (WireReader){ file, file->body + offset };
}

static const uint8_t *get_raw(WireReader *reader, uint64_t length)
{
    const uint8_t *start = reader->next;
    if (length > (uint64_t)(reader->file->end - start))
        wire_fail(reader);
    reader->next += length;
    return start;
}

uint64_t wire_get_long_uint(WireReader *reader)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint8_t byte = *get_raw(reader, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    wire_fail(reader);
}

int64_t wire_get_int(WireReader *reader)
{
    uint64_t value = wire_get_uint(reader);
    return (int64_t)((value & 1) != 0 ? ~(value >> 1) : value >> 1);
}

uint64_t wire_get_word(WireReader *reader)
{
    uint64_t value;
    memcpy(&value, get_raw(reader, sizeof value), sizeof value);
    return value;
}

static uint32_t load_offset(const uint8_t *bytes)
{
    uint32_t offset;
    memcpy(&offset, bytes, sizeof offset);
    return offset;
}

uint32_t wire_get_offset(WireReader *reader)
{
    return load_offset(get_raw(reader, sizeof(uint32_t)));
}

Bytes wire_get_bytes(WireReader *reader)
{
    uint64_t length = wire_get_uint(reader);
    return (Bytes){ (const char *)get_raw(reader, length), length };
}

const Symbol *wire_get_optional_symbol(WireReader *reader)
{
    WireFile *file = reader->file;
    uint32_t number = wire_get_below(reader, file->symbol_count + 1);
    if (number == 0)
        return NULL;
    uint32_t index = number - 1;
    if (file->symbols[index] == NULL) {
        const uint8_t *entry = file->end + sizeof(uint32_t) * index;
        uint32_t start = index == 0 ? 0 : load_offset(entry - sizeof(uint32_t));
        uint32_t end = load_offset(entry);
        if (start > end || end > file->text_end - file->text)
            wire_fail(reader);
        file->symbols[index] =
            symbol_intern(file->compiler->symbols, (const char *)file->text + start, end - start);
    }
    return file->symbols[index];
}

const Symbol *wire_get_symbol(WireReader *reader)
{
    const Symbol *symbol = wire_get_optional_symbol(reader);
    if (symbol == NULL)
        wire_fail(reader);
    return symbol;
}

Loc wire_get_loc(WireReader *reader)
{
    Loc loc = { .file = wire_get_optional_symbol(reader) };
    if (loc.file == NULL)
        return loc;
    loc.line = (uint32_t)wire_get_uint(reader);
    loc.column = (uint32_t)wire_get_uint(reader);
    loc.end_line = loc.line + (uint32_t)wire_get_uint(reader);
    loc.end_column = (uint32_t)wire_get_uint(reader);
    return loc;
}
