#include "compiler/backend/object.h"

#include <string.h>

#define AS_INFO(id, ...) [SECTION_##id] = { __VA_ARGS__ },
const SectionInfo section_info[] = { SECTIONS(AS_INFO) };
#undef AS_INFO

#define AS_INFO(id, ...) [RELOCATION_##id] = { __VA_ARGS__ },
const RelocationInfo relocation_info[] = { RELOCATIONS(AS_INFO) };
#undef AS_INFO

Object *object_new(Compiler *compiler)
{
    Object *object = ARENA_NEW(&compiler->arena, Object);
    object->compiler = compiler;
    vec_push(&compiler->arena, &object->symbols, (ObjectSymbol){ 0 });
#define AS_NAME(id, name, ...) ".L" name,
    static const char *const starts[] = { SECTIONS(AS_NAME) };
#undef AS_NAME
    for (SectionId id = 0; id < SECTION_COUNT; id++) {
        Section *section = &object->sections[id];
        section->arena = &compiler->arena;
        section->start = object_symbol_named(object, starts[id]);
        object_define(object, id, section->start, BINDING_LOCAL, 0);
    }
    return object;
}

SymbolId object_symbol(Object *object, const Symbol *name)
{
    CHECK(name != NULL);
    Arena *arena = &object->compiler->arena;
    void **slot = map_slot(arena, &object->ids, MAP_KEY(name));
    if (*slot == NULL) {
        *slot = (void *)(uintptr_t)object->symbols.count;
        vec_push(arena, &object->symbols, (ObjectSymbol){ .name = name });
    }
    return (SymbolId)(uintptr_t)*slot;
}

SymbolId object_symbol_named(Object *object, const char *name)
{
    return object_symbol(object, symbol_of(object->compiler->symbols, name));
}

void object_define(Object *object, SectionId section, SymbolId symbol, SymbolBinding binding,
                   uint32_t size)
{
    Section *home = &object->sections[section];
    ObjectSymbol *entry = &object->symbols.items[symbol];
    CHECK(entry->binding == BINDING_UNDEFINED);
    *entry = (ObjectSymbol){ entry->name, binding, section, section_size(home), size };
    vec_push(home->arena, &home->symbols, symbol);
}

bool object_has_section(const Object *object, SectionId section)
{
    return section <= SECTION_CONSTANTS || section == SECTION_STACK_NOTE ||
           section_size(&object->sections[section]) > 0;
}

uint8_t *section_extend(Section *section, size_t length)
{
    size_t size = section->bytes.count;
    if (size + length >= section->bytes.capacity) {
        size_t capacity = 2 * (size + length) + 256;
        CHECK(capacity <= UINT32_MAX);
        uint8_t *items = arena_alloc(section->arena, capacity);
        if (size > 0)
            memcpy(items, section->bytes.items, size);
        section->bytes.items = items;
        section->bytes.capacity = capacity;
    }
    section->bytes.count += length;
    return section->bytes.items + size;
}

void section_add(Section *section, const void *data, size_t length)
{
    if (length > 0)
        memcpy(section_extend(section, length), data, length);
}

void section_add_number(Section *section, uint64_t number, size_t bytes)
{
    section_add(section, &number, bytes);
}

void section_add_text(Section *section, const char *text)
{
    section_add(section, text, strlen(text) + 1);
}

void section_align(Section *section, uint32_t alignment)
{
    section_extend(section, -section_size(section) & (alignment - 1));
}

void section_add_address(Section *section, RelocationKind kind, SymbolId symbol, int64_t addend)
{
    if (symbol != 0)
        vec_push(section->arena, &section->relocations,
                 (Relocation){ section_size(section), kind, symbol, (int32_t)addend });
    section_add_number(section, symbol != 0 ? 0 : addend, relocation_info[kind].bytes);
}

void section_close_length(Section *section, uint32_t offset)
{
    uint32_t length = section_size(section) - offset - sizeof length;
    memcpy(section->bytes.items + offset, &length, sizeof length);
}
