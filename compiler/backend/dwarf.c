#include "compiler/backend/dwarf.h"

/* From the DWARF 4 standard and the Linux Standard Base. */
enum {
    CFA_ADVANCE_4 = 0x04,
    CFA_DEFINE = 0x0c,
    CFA_DEFINE_OFFSET = 0x0e,
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    POINTER_RELATIVE_4 = 0x1b,

    LINE_EXTENDED = 0,
    LINE_COPY = 1,
    LINE_ADVANCE_ADDRESS = 2,
    LINE_ADVANCE_LINE = 3,
    LINE_SET_FILE = 4,
    LINE_END_SEQUENCE = 1,
    LINE_SET_ADDRESS = 2,

    TAG_COMPILE_UNIT = 0x11,
    AT_NAME = 0x03,
    AT_LINES = 0x10,
    AT_LOW_ADDRESS = 0x11,
    AT_HIGH_ADDRESS = 0x12,
    AT_PRODUCER = 0x25,
    FORM_ADDRESS = 0x01,
    FORM_DATA_4 = 0x06,
    FORM_STRING = 0x08,
    FORM_SECTION_OFFSET = 0x17,

    DWARF_VERSION = 4,
};

static void add_byte(Section *section, uint8_t byte)
{
    *section_extend(section, 1) = byte;
}

/* In signed LEB128, which also reads as unsigned when the number is not negative. */
static void add_variable(Section *section, int64_t number)
{
    for (; number < -64 || number >= 64; number >>= 7)
        add_byte(section, 0x80 | (number & 0x7f));
    add_byte(section, number & 0x7f);
}

/* Returns the place for section_close_length. */
static uint32_t open_length(Section *section)
{
    section_add_number(section, 0, 4);
    return section_size(section) - 4;
}

static void add_common_record(Section *unwind)
{
    uint32_t length = open_length(unwind);
    section_add_number(unwind, 0, 4);
    add_byte(unwind, 1);
    section_add_text(unwind, "zR");
    add_variable(unwind, 1);  /* the unit of addresses */
    add_variable(unwind, -8); /* and of stack offsets */
    static const uint8_t rest[] = {
        TARGET_DWARF_RETURN_ADDRESS,
        1,
        POINTER_RELATIVE_4,
        CFA_DEFINE,
        TARGET_DWARF_STACK_POINTER,
        8,
        CFA_OFFSET | TARGET_DWARF_RETURN_ADDRESS,
        1,
    };
    section_add(unwind, rest, sizeof rest);
    section_align(unwind, 8);
    section_close_length(unwind, length);
}

void dwarf_begin_function(Output *output, uint32_t address, uint32_t size)
{
    Section *unwind = &output->object->sections[SECTION_UNWIND];
    if (section_size(unwind) == 0)
        add_common_record(unwind);
    output->unwind_record = open_length(unwind);
    output->unwind_address = address;
    section_add_number(unwind, section_size(unwind), 4);
    section_add_address(unwind, RELOCATION_RELATIVE, output->object->sections[SECTION_TEXT].start,
                        address);
    section_add_number(unwind, size, 4);
    add_byte(unwind, 0);
}

void dwarf_set_frame(Output *output, uint32_t address, uint32_t frame_bytes)
{
    Section *unwind = &output->object->sections[SECTION_UNWIND];
    uint32_t distance = address - output->unwind_address;
    if (distance < CFA_ADVANCE) {
        add_byte(unwind, CFA_ADVANCE | distance);
    } else {
        add_byte(unwind, CFA_ADVANCE_4);
        section_add_number(unwind, distance, 4);
    }
    output->unwind_address = address;
    add_byte(unwind, CFA_DEFINE_OFFSET);
    add_variable(unwind, frame_bytes + 8);
}

void dwarf_end_function(Output *output)
{
    Section *unwind = &output->object->sections[SECTION_UNWIND];
    section_align(unwind, 8);
    section_close_length(unwind, output->unwind_record);
}

static uint32_t file_number(Output *output, const Symbol *file)
{
    Arena *arena = &output->compiler->arena;
    void **slot = map_slot(arena, &output->file_numbers, MAP_KEY(file));
    if (*slot == NULL) {
        vec_push(arena, &output->files, file);
        *slot = (void *)(uintptr_t)output->files.count;
    }
    return (uint32_t)(uintptr_t)*slot;
}

static void advance_address(Output *output, uint32_t address)
{
    add_byte(&output->line_program, LINE_ADVANCE_ADDRESS);
    add_variable(&output->line_program, address - output->line_address);
    output->line_address = address;
}

void dwarf_set_line(Output *output, uint32_t address, const Loc *loc)
{
    Section *program = &output->line_program;
    if (section_size(program) == 0)
        output->line_number = output->line_file = 1;
    uint32_t file = file_number(output, loc->file);
    if (file != output->line_file) {
        add_byte(program, LINE_SET_FILE);
        add_variable(program, file);
    }
    add_byte(program, LINE_ADVANCE_LINE);
    add_variable(program, (int64_t)loc->line - output->line_number);
    advance_address(output, address);
    add_byte(program, LINE_COPY);
    output->line_number = loc->line;
    output->line_file = file;
}

static void add_lines(Output *output, const Section *text)
{
    /* One-byte instructions that are all statements, unused special opcodes, the operand counts
     * of the standard ones, and no directories. */
    static const uint8_t parameters[] = {
        1, 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0
    };
    Section *lines = &output->object->sections[SECTION_DEBUG_LINES];
    uint32_t length = open_length(lines);
    section_add_number(lines, DWARF_VERSION, 2);
    uint32_t header_length = open_length(lines);
    section_add(lines, parameters, sizeof parameters);
    for (uint32_t i = 0; i < output->files.count; i++) {
        section_add_text(lines, output->files.items[i]->text);
        section_extend(lines, 3); /* no directory, time or size */
    }
    add_byte(lines, 0);
    section_close_length(lines, header_length);

    section_add(lines, (uint8_t[]){ LINE_EXTENDED, 9, LINE_SET_ADDRESS }, 3);
    section_add_address(lines, RELOCATION_WORD, text->start, 0);
    advance_address(output, section_size(text));
    section_add(lines, output->line_program.bytes.items, section_size(&output->line_program));
    section_add(lines, (uint8_t[]){ LINE_EXTENDED, 1, LINE_END_SEQUENCE }, 3);
    section_close_length(lines, length);
}

void dwarf_finish(Output *output)
{
    static const uint8_t abbreviation[] = { 1, TAG_COMPILE_UNIT, 0 };
    static const uint8_t attributes[][2] = {
        { AT_PRODUCER, FORM_STRING },      { AT_NAME, FORM_STRING },
        { AT_LOW_ADDRESS, FORM_ADDRESS },  { AT_HIGH_ADDRESS, FORM_DATA_4 },
        { AT_LINES, FORM_SECTION_OFFSET }, { 0, 0 },
    };
    if (output->files.count == 0)
        return;
    Section *sections = output->object->sections;
    Section *info = &sections[SECTION_DEBUG_INFO];
    Section *abbreviations = &sections[SECTION_DEBUG_ABBREVIATIONS];
    add_lines(output, &sections[SECTION_TEXT]);
    section_add(abbreviations, abbreviation, sizeof abbreviation);
    section_add(abbreviations, attributes, sizeof attributes);
    add_byte(abbreviations, 0);

    const Symbol *source = output->compiler->diag.source_name;
    uint32_t length = open_length(info);
    section_add_number(info, DWARF_VERSION, 2);
    section_add_address(info, RELOCATION_UNSIGNED, abbreviations->start, 0);
    add_byte(info, 8);
    add_byte(info, abbreviation[0]);
    section_add_text(info, "inlayc " INLAY_VERSION);
    section_add_text(info, (source ? source : output->files.items[0])->text);
    section_add_address(info, RELOCATION_WORD, sections[SECTION_TEXT].start, 0);
    section_add_number(info, section_size(&sections[SECTION_TEXT]), 4);
    section_add_address(info, RELOCATION_UNSIGNED, sections[SECTION_DEBUG_LINES].start, 0);
    section_close_length(info, length);
}
