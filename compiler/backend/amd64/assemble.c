/* From a listing to bytes in the object, and entries in the unit's tables. */
#include "compiler/backend/amd64/listing.h"
#include "compiler/backend/dwarf.h"
#include "compiler/backend/frame_table.h"

#include <string.h>

/* A chain of jumps that lengthen one another is cut off after this many rounds. */
enum { SHORT_JUMP_BYTES = 2, MAX_ROUNDS = 12, TRAP_BYTE = 0xcc };

static uint32_t line_size(const Line *line)
{
    if (line->mnemonic == X86_ALIGN)
        return -line->offset % CODE_ALIGNMENT;
    return line->is_short ? SHORT_JUMP_BYTES : line->encoding.length;
}

static uint32_t measure(Listing *listing)
{
    uint32_t offset = 0;
    for (uint32_t i = 0; i < listing->lines.count; i++) {
        Line *line = &listing->lines.items[i];
        line->offset = offset;
        if (line->mnemonic == X86_LABEL)
            listing->label_offsets[line->number] = offset;
        offset += line_size(line);
    }
    return offset;
}

static int32_t distance_to_label(const Listing *listing, const Line *line)
{
    return (int32_t)(listing->label_offsets[line->number] - line->offset - line_size(line));
}

static uint32_t relax(Listing *listing)
{
    for (int round = 0;; round++) {
        uint32_t size = measure(listing);
        bool has_grown = false;
        for (uint32_t i = 0; i < listing->lines.count; i++) {
            Line *line = &listing->lines.items[i];
            if (!line->is_short)
                continue;
            int32_t distance = distance_to_label(listing, line);
            line->is_short = distance == (int8_t)distance && round < MAX_ROUNDS;
            has_grown |= !line->is_short;
        }
        if (!has_grown)
            return size;
    }
}

static void write_padding(uint8_t *place, uint32_t size)
{
    static const char *const nops[] = {
        "\x90",
        "\x66\x90",
        "\x0f\x1f\0",
        "\x0f\x1f\x40\0",
        "\x0f\x1f\x44\0\0",
        "\x66\x0f\x1f\x44\0\0",
        "\x0f\x1f\x80\0\0\0\0",
        "\x0f\x1f\x84\0\0\0\0\0",
        "\x66\x0f\x1f\x84\0\0\0\0\0",
        "\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
        "\x66\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
    };
    while (size > 0) {
        uint32_t length = size < COUNT_OF(nops) ? size : COUNT_OF(nops);
        memcpy(place, nops[length - 1], length);
        place += length;
        size -= length;
    }
}

static void write_jump(const Listing *listing, const Line *line, uint8_t *place)
{
    int32_t distance = distance_to_label(listing, line);
    if (line->is_short) {
        place[0] = line->mnemonic == X86_JMP ? 0xeb : line->encoding.bytes[1] - 0x10;
        place[1] = distance;
    } else {
        memcpy(place, line->encoding.bytes, line->encoding.length);
        memcpy(place + line->encoding.length - sizeof distance, &distance, sizeof distance);
    }
}

static void relocate(const Line *line, Section *text, uint32_t address)
{
    const Encoding *encoding = &line->encoding;
    if (encoding->displacement_at != 0) {
        const Operand *memory = line->from.kind == OPERAND_MEMORY ? &line->from : &line->to;
        Relocation relocation = { address + encoding->displacement_at, RELOCATION_SIGNED,
                                  memory->symbol, (int32_t)memory->number };
        if (memory->reg == NO_REGISTER && memory->index_reg == NO_REGISTER) {
            relocation.kind =
                memory->kind == OPERAND_MEMORY ? RELOCATION_RELATIVE : RELOCATION_BRANCH;
            relocation.addend -= encoding->length - encoding->displacement_at;
        }
        vec_push(text->arena, &text->relocations, relocation);
    }
    if (encoding->immediate_at != 0)
        vec_push(text->arena, &text->relocations,
                 (Relocation){ address + encoding->immediate_at,
                               line->width == 8 ? RELOCATION_SIGNED : RELOCATION_UNSIGNED,
                               line->from.symbol, (int32_t)line->from.number });
}

static void write_table(const Listing *listing, const Line *line)
{
    Object *object = listing->output->object;
    Section *constants = &object->sections[SECTION_CONSTANTS];
    section_align(constants, 8);
    object_define(object, SECTION_CONSTANTS, line->to.symbol, BINDING_LOCAL, 0);
    for (int32_t i = 0; i < line->number; i++)
        section_add_address(constants, RELOCATION_WORD, object->sections[SECTION_TEXT].start,
                            listing->address + listing->label_offsets[line->labels[i]]);
}

static void write_lines(const Listing *listing, Section *text)
{
    Output *output = listing->output;
    uint32_t frame_bytes = 0;
    for (uint32_t i = 0; i < listing->lines.count; i++) {
        const Line *line = &listing->lines.items[i];
        uint32_t address = listing->address + line->offset;
        uint8_t *place = text->bytes.items + address;
        if (mnemonic_info[line->mnemonic].form == FORM_LABEL) {
            write_jump(listing, line, place);
        } else if (line->encoding.length > 0) {
            memcpy(place, line->encoding.bytes, line->encoding.length);
            relocate(line, text, address);
        } else if (line->mnemonic == X86_ALIGN) {
            write_padding(place, line_size(line));
        } else if (line->mnemonic == X86_FRAME) {
            frame_bytes = line->number;
            dwarf_set_frame(output, address, frame_bytes);
        } else if (line->mnemonic == X86_RETURN) {
            frame_table_add(output, listing->function, line->source, address, frame_bytes);
        } else if (line->mnemonic == X86_LINE) {
            dwarf_set_line(output, address, line->loc);
        } else if (line->mnemonic == X86_PROBE) {
            output_probe_site(output, line->number, address);
        } else if (line->mnemonic == X86_TABLE) {
            write_table(listing, line);
        }
    }
}

uint32_t listing_assemble(Listing *listing)
{
    Object *object = listing->output->object;
    Section *text = &object->sections[SECTION_TEXT];
    listing->label_offsets = ARENA_ARRAY(listing->function->arena, uint32_t, listing->label_count);
    for (uint32_t i = 0; i < listing->lines.count; i++) {
        Line *line = &listing->lines.items[i];
        line_encode(line);
        line->is_short = line->mnemonic == X86_JMP || line->mnemonic == X86_JCC;
    }
    uint32_t size = relax(listing);

    uint32_t gap = -section_size(text) % listing_alignment(listing);
    if (gap >= CODE_ALIGNMENT)
        gap = 0;
    memset(section_extend(text, gap), TRAP_BYTE, gap);
    listing->address = section_size(text);
    object_define(object, SECTION_TEXT, object_symbol(object, listing->function->code->symbol),
                  BINDING_FUNCTION, size);
    section_extend(text, size);
    dwarf_begin_function(listing->output, listing->address, size);
    write_lines(listing, text);
    dwarf_end_function(listing->output);
    return size;
}
