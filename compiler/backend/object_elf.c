/* The file is the header, each section followed by its relocations, the symbols, one table of
 * strings for both symbols and sections, and the section headers. */
#include "compiler/backend/object.h"

#include <string.h>

enum { STRINGS_INDEX = 1, SYMBOLS_INDEX, FIRST_SECTION_INDEX };

typedef struct {
    const Object *object;
    Buffer *out;
    size_t start;
    Buffer strings, symbols;
    Elf64_Shdr headers[FIRST_SECTION_INDEX + 2 * SECTION_COUNT];
    uint32_t header_count;
    uint32_t section_indexes[SECTION_COUNT];
    uint32_t *symbol_indexes; /* of a local symbol, that of its section */
} Writer;

static uint32_t add_string(Writer *writer, const char *prefix, const char *text)
{
    uint32_t offset = writer->strings.length;
    buffer_add_text(&writer->strings, prefix);
    buffer_add(&writer->strings, text, strlen(text) + 1);
    return offset;
}

static size_t align_output(Writer *writer)
{
    while ((writer->out->length - writer->start) % 8 != 0)
        buffer_add_char(writer->out, 0);
    return writer->out->length - writer->start;
}

static void add_contents(Writer *writer, Elf64_Shdr *header, const void *data, size_t size)
{
    header->sh_offset = align_output(writer);
    header->sh_size = size;
    if (size > 0)
        buffer_add(writer->out, data, size);
}

static uint32_t add_symbol(Writer *writer, Elf64_Sym symbol)
{
    buffer_add(&writer->symbols, &symbol, sizeof symbol);
    return writer->symbols.length / sizeof symbol - 1;
}

/* Returns the number of local symbols, which come first. */
static uint32_t number_symbols(Writer *writer)
{
    const Object *object = writer->object;
    uint32_t section_symbols[SECTION_COUNT] = { 0 };
    uint32_t last_local = add_symbol(writer, (Elf64_Sym){ 0 });
    for (SectionId id = 0; id < SECTION_COUNT; id++) {
        if (!object_has_section(object, id))
            continue;
        writer->section_indexes[id] = writer->header_count++;
        Elf64_Sym symbol = { .st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION),
                             .st_shndx = writer->section_indexes[id] };
        last_local = section_symbols[id] = add_symbol(writer, symbol);
    }
    for (SymbolId id = 1; id < object->symbols.count; id++) {
        const ObjectSymbol *entry = &object->symbols.items[id];
        if (entry->binding == BINDING_LOCAL) {
            writer->symbol_indexes[id] = section_symbols[entry->section];
            continue;
        }
        Elf64_Sym symbol = { .st_name = add_string(writer, "", entry->name->text),
                             .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE) };
        if (entry->binding != BINDING_UNDEFINED) {
            int type = entry->binding == BINDING_FUNCTION ? STT_FUNC : STT_OBJECT;
            symbol.st_info = ELF64_ST_INFO(STB_GLOBAL, type);
            symbol.st_shndx = writer->section_indexes[entry->section];
            symbol.st_value = entry->offset;
            symbol.st_size = entry->size;
        }
        writer->symbol_indexes[id] = add_symbol(writer, symbol);
    }
    return last_local + 1;
}

/* Relative references within the section are resolved here, which spares the linker. */
static void write_relocations(Writer *writer, SectionId id, size_t contents)
{
    const Section *section = &writer->object->sections[id];
    size_t offset = align_output(writer);
    for (uint32_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        const RelocationInfo *info = &relocation_info[relocation->kind];
        const ObjectSymbol *target = &writer->object->symbols.items[relocation->symbol];
        if (info->is_relative && target->binding != BINDING_UNDEFINED && target->section == id) {
            int32_t distance = (int32_t)(target->offset - relocation->offset) + relocation->addend;
            memcpy(writer->out->data + writer->start + contents + relocation->offset, &distance,
                   sizeof distance);
            continue;
        }
        int64_t base = target->binding == BINDING_LOCAL ? target->offset : 0;
        Elf64_Rela entry = { relocation->offset,
                             ELF64_R_INFO(writer->symbol_indexes[relocation->symbol], info->type),
                             base + relocation->addend };
        buffer_add(writer->out, &entry, sizeof entry);
    }
    size_t size = align_output(writer) - offset;
    if (size > 0)
        writer->headers[writer->header_count++] = (Elf64_Shdr){
            .sh_name = add_string(writer, ".rela", section_info[id].name),
            .sh_type = SHT_RELA,
            .sh_flags = SHF_INFO_LINK,
            .sh_offset = offset,
            .sh_size = size,
            .sh_link = SYMBOLS_INDEX,
            .sh_info = writer->section_indexes[id],
            .sh_addralign = 8,
            .sh_entsize = sizeof(Elf64_Rela),
        };
}

static void write_section(Writer *writer, SectionId id)
{
    const Section *section = &writer->object->sections[id];
    const SectionInfo *info = &section_info[id];
    Elf64_Shdr *header = &writer->headers[writer->section_indexes[id]];
    *header = (Elf64_Shdr){ .sh_name = add_string(writer, "", info->name),
                            .sh_type = info->type,
                            .sh_flags = info->flags,
                            .sh_addralign = info->alignment };
    add_contents(writer, header, section->bytes.items, section_size(section));
    write_relocations(writer, id, header->sh_offset);
}

static void write_tables(Writer *writer, uint32_t local_count)
{
    Elf64_Shdr *symbols = &writer->headers[SYMBOLS_INDEX];
    *symbols = (Elf64_Shdr){ .sh_name = add_string(writer, "", ".symtab"),
                             .sh_type = SHT_SYMTAB,
                             .sh_link = STRINGS_INDEX,
                             .sh_info = local_count,
                             .sh_addralign = 8,
                             .sh_entsize = sizeof(Elf64_Sym) };
    add_contents(writer, symbols, writer->symbols.data, writer->symbols.length);
    Elf64_Shdr *strings = &writer->headers[STRINGS_INDEX];
    *strings = (Elf64_Shdr){ .sh_name = add_string(writer, "", ".strtab"),
                             .sh_type = SHT_STRTAB,
                             .sh_addralign = 1 };
    add_contents(writer, strings, writer->strings.data, writer->strings.length);
}

void object_write_elf(const Object *object, Buffer *out)
{
    Arena *scratch = &object->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    Writer writer = { .object = object,
                      .out = out,
                      .start = out->length,
                      .header_count = FIRST_SECTION_INDEX,
                      .symbol_indexes = ARENA_ARRAY(scratch, uint32_t, object->symbols.count) };
    Elf64_Ehdr header = {
        .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
        .e_type = ET_REL,
        .e_machine = TARGET_ELF_MACHINE,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shstrndx = STRINGS_INDEX,
    };
    buffer_add(out, &header, sizeof header);
    add_string(&writer, "", "");
    uint32_t local_count = number_symbols(&writer);
    for (SectionId id = 0; id < SECTION_COUNT; id++)
        if (object_has_section(object, id))
            write_section(&writer, id);
    write_tables(&writer, local_count);

    header.e_shoff = align_output(&writer);
    header.e_shnum = writer.header_count;
    buffer_add(out, writer.headers, writer.header_count * sizeof(Elf64_Shdr));
    memcpy(out->data + writer.start, &header, sizeof header);
    buffer_free(&writer.strings);
    buffer_free(&writer.symbols);
    arena_rewind(scratch, mark);
}
