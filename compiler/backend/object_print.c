/* Data and symbols as directives of the GNU assembler. */
#include "compiler/backend/object.h"

#include <ctype.h>
#include <string.h>

static bool is_plain_name(const Symbol *name)
{
    for (uint32_t i = 0; i < name->length; i++) {
        unsigned char c = name->text[i];
        if (!isalpha(c) && c != '_' && c != '.' && !(isdigit(c) && i > 0))
            return false;
    }
    return true;
}

void object_print_symbol(const Object *object, SymbolId symbol, int64_t addend, Buffer *out)
{
    const Symbol *name = object->symbols.items[symbol].name;
    if (is_plain_name(name)) {
        buffer_add(out, name->text, name->length);
    } else {
        buffer_add_char(out, '"');
        for (uint32_t i = 0; i < name->length; i++) {
            if (name->text[i] == '"' || name->text[i] == '\\')
                buffer_add_char(out, '\\');
            buffer_add_char(out, name->text[i]);
        }
        buffer_add_char(out, '"');
    }
    if (addend > 0)
        buffer_add_char(out, '+');
    if (addend != 0)
        buffer_add_int(out, addend);
}

void object_print_section(SectionId section, Buffer *out)
{
    const SectionInfo *info = &section_info[section];
    buffer_format(out, "\n\t.section %s,\"%s%s%s\",@%s\n\t.balign %u\n", info->name,
                  info->flags & SHF_ALLOC ? "a" : "", info->flags & SHF_WRITE ? "w" : "",
                  info->flags & SHF_EXECINSTR ? "x" : "",
                  info->type == SHT_NOTE ? "note" : "progbits", info->alignment);
}

void object_print_definition(const Object *object, SymbolId symbol, Buffer *out)
{
    const ObjectSymbol *entry = &object->symbols.items[symbol];
    if (entry->binding != BINDING_LOCAL) {
        buffer_add_text(out, "\t.globl ");
        object_print_symbol(object, symbol, 0, out);
        buffer_add_text(out, "\n\t.type ");
        object_print_symbol(object, symbol, 0, out);
        buffer_add_text(out, entry->binding == BINDING_FUNCTION ? ",@function" : ",@object");
        buffer_add_text(out, "\n\t.size ");
        object_print_symbol(object, symbol, 0, out);
        buffer_format(out, ",%u\n", entry->size);
    }
    object_print_symbol(object, symbol, 0, out);
    buffer_add_text(out, ":\n");
}

/* Aligned words print as numbers, and the rest as bytes. */
static void print_bytes(const Section *section, uint32_t from, uint32_t to, Buffer *out)
{
    while (from < to) {
        if (from % 8 == 0 && to - from >= 8) {
            int64_t word;
            memcpy(&word, section->bytes.items + from, sizeof word);
            buffer_add_text(out, "\t.quad ");
            buffer_add_int(out, word);
            from += sizeof word;
        } else {
            buffer_add_text(out, "\t.byte ");
            buffer_add_int(out, section->bytes.items[from++]);
            while (from < to && from % 8 != 0) {
                buffer_add_char(out, ',');
                buffer_add_int(out, section->bytes.items[from++]);
            }
        }
        buffer_add_char(out, '\n');
    }
}

static void print_relocation(const Object *object, const Relocation *relocation, Buffer *out)
{
    const RelocationInfo *info = &relocation_info[relocation->kind];
    buffer_add_text(out, info->bytes == 8 ? "\t.quad " : "\t.long ");
    object_print_symbol(object, relocation->symbol, relocation->addend, out);
    buffer_add_text(out, info->is_relative ? "-.\n" : "\n");
}

static void print_contents(const Object *object, const Section *section, Buffer *out)
{
    uint32_t offset = 0, next_relocation = 0;
    for (uint32_t i = 0; i <= section->symbols.count; i++) {
        SymbolId symbol = i < section->symbols.count ? section->symbols.items[i] : 0;
        uint32_t end = symbol ? object->symbols.items[symbol].offset : section_size(section);
        for (; next_relocation < section->relocations.count; next_relocation++) {
            const Relocation *relocation = &section->relocations.items[next_relocation];
            if (relocation->offset >= end)
                break;
            print_bytes(section, offset, relocation->offset, out);
            print_relocation(object, relocation, out);
            offset = relocation->offset + relocation_info[relocation->kind].bytes;
        }
        print_bytes(section, offset, end, out);
        offset = end;
        if (symbol)
            object_print_definition(object, symbol, out);
    }
}

void object_print_data(const Object *object, Buffer *out)
{
    for (SectionId id = 0; id < SECTION_COUNT; id++) {
        if (id != SECTION_TEXT && object_has_section(object, id)) {
            object_print_section(id, out);
            print_contents(object, &object->sections[id], out);
        }
    }
}
