#include "compiler/cps/link_info.h"

#include <ctype.h>
#include <string.h>

void link_dependencies_put(WireWriter *writer, const Dependencies *dependencies)
{
    wire_put_uint(writer, dependencies->count);
    for (uint32_t i = 0; i < dependencies->count; i++) {
        wire_put_symbol(writer, dependencies->items[i].name);
        wire_put_word(writer, dependencies->items[i].digest);
    }
}

Dependencies link_dependencies_get(WireReader *reader)
{
    uint32_t count = wire_get_count(reader);
    Dependency *items = ARENA_ARRAY(&reader->file->compiler->arena, Dependency, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i].name = wire_get_symbol(reader);
        items[i].digest = wire_get_word(reader);
    }
    return (Dependencies){ items, count, count };
}

void link_unit_put(WireWriter *writer, const LinkUnit *unit)
{
    wire_put_symbol(writer, unit->name);
    wire_put_uint(writer, unit->link_all);
    link_dependencies_put(writer, &unit->interfaces);
    link_dependencies_put(writer, &unit->implementations);
    wire_put_uint(writer, unit->packed.count);
    for (uint32_t i = 0; i < unit->packed.count; i++) {
        PackedUnit packed = unit->packed.items[i];
        wire_put_symbol(writer, packed.name);
        wire_put_bytes(writer, packed.cmx.data, packed.cmx.length);
    }
}

static LinkUnit link_unit_get(WireReader *reader)
{
    LinkUnit unit = { .name = wire_get_symbol(reader) };
    unit.link_all = wire_get_below(reader, 2);
    unit.interfaces = link_dependencies_get(reader);
    unit.implementations = link_dependencies_get(reader);
    for (uint32_t left = wire_get_count(reader); left > 0; left--) {
        PackedUnit packed = { .name = wire_get_symbol(reader) };
        packed.cmx = wire_get_bytes(reader);
        vec_push(&reader->file->compiler->arena, &unit.packed, packed);
    }
    return unit;
}

LinkUnit link_unit_decode(WireReader reader)
{
    wire_get_offset(&reader); /* of the part that importers read */
    LinkUnit unit = link_unit_get(&reader);
    unit.digest = reader.file->digest;
    return unit;
}

LinkUnit link_unit_read(Compiler *compiler, const char *cmx_path)
{
    return link_unit_decode(wire_open(compiler, &compiler->arena, cmx_path, WIRE_UNIT));
}

const char *link_find_cmx(Compiler *compiler, const Symbol *module)
{
    const Strings *folders = &compiler->options->include_dirs;
    const int initials[] = { tolower((unsigned char)module->text[0]), module->text[0] };
    for (uint32_t i = 0; i < folders->count; i++) {
        for (size_t j = 0; j < COUNT_OF(initials); j++) {
            const char *path = arena_format(&compiler->arena, "%s/%c%s.cmx", folders->items[i],
                                            initials[j], module->text + 1);
            if (file_exists(path))
                return path;
        }
    }
    return NULL;
}

const Symbol *link_unit_name(Compiler *compiler, const Symbol *module)
{
    const char *path = link_find_cmx(compiler, module);
    return path != NULL ? link_unit_read(compiler, path).name : module;
}

static void put_strings(WireWriter *writer, const Strings *strings)
{
    wire_put_uint(writer, strings->count);
    for (uint32_t i = 0; i < strings->count; i++)
        wire_put_bytes(writer, strings->items[i], strlen(strings->items[i]));
}

static Strings get_strings(WireReader *reader)
{
    Arena *arena = &reader->file->compiler->arena;
    Strings strings = { 0 };
    for (uint32_t left = wire_get_count(reader); left > 0; left--) {
        Bytes text = wire_get_bytes(reader);
        vec_push(arena, &strings, arena_string(arena, text.data, text.length));
    }
    return strings;
}

Bytes link_library_encode(Compiler *compiler, const LinkLibrary *library)
{
    WireWriter writer = { .arena = &compiler->arena };
    wire_put_uint(&writer, library->units.count);
    for (uint32_t i = 0; i < library->units.count; i++) {
        link_unit_put(&writer, &library->units.items[i]);
        wire_put_word(&writer, library->units.items[i].digest);
    }
    put_strings(&writer, &library->c_objects);
    put_strings(&writer, &library->c_options);
    uint64_t digest = 0;
    return wire_finish(&writer, WIRE_LIBRARY, &digest);
}

LinkLibrary link_library_read(Compiler *compiler, const char *cmxa_path)
{
    WireReader reader = wire_open(compiler, &compiler->arena, cmxa_path, WIRE_LIBRARY);
    LinkLibrary library = { 0 };
    for (uint32_t left = wire_get_count(&reader); left > 0; left--) {
        LinkUnit unit = link_unit_get(&reader);
        unit.digest = wire_get_word(&reader);
        vec_push(&compiler->arena, &library.units, unit);
    }
    library.c_objects = get_strings(&reader);
    library.c_options = get_strings(&reader);
    return library;
}
