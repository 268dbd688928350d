/* Instructions as bytes. Where there is a choice, it is the GNU assembler's. */
#include "compiler/backend/amd64/listing.h"

#include <string.h>

#define AS_INFO(id, text, form, ...) [X86_##id] = { text, FORM_##form, __VA_ARGS__ },
const MnemonicInfo mnemonic_info[] = { MNEMONICS(AS_INFO) };
#undef AS_INFO

enum { REX = 0x40, REX_WIDE = 8, REX_REGISTER = 4, REX_INDEX = 2, REX_BASE = 1 };

static void put(Encoding *encoding, uint8_t byte)
{
    encoding->bytes[encoding->length++] = byte;
}

static void put_number(Encoding *encoding, int64_t number, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        put(encoding, (uint8_t)(number >> 8 * i));
}

static void put_opcode(Encoding *encoding, uint32_t opcode)
{
    if (opcode > 0xffff)
        put(encoding, opcode >> 16);
    if (opcode > 0xff)
        put(encoding, opcode >> 8);
    put(encoding, opcode);
}

static bool fits_byte(const Operand *operand)
{
    return operand->symbol == 0 && operand->number == (int8_t)operand->number;
}

static void put_immediate(Encoding *encoding, const Operand *operand, size_t bytes)
{
    if (operand->symbol != 0)
        encoding->immediate_at = encoding->length;
    put_number(encoding, operand->symbol != 0 ? 0 : operand->number, bytes);
}

static void put_displacement(Encoding *encoding, const Operand *operand)
{
    CHECK(fits_int32(operand->number));
    if (operand->symbol != 0)
        encoding->displacement_at = encoding->length;
    put_number(encoding, operand->symbol != 0 ? 0 : operand->number, 4);
}

static bool is_extended(Register reg)
{
    return reg != NO_REGISTER && (reg & 8);
}

/* Without a REX prefix, these would mean ah, ch, dh and bh. */
static bool is_new_byte_register(const Operand *operand, uint8_t width)
{
    return width == 1 && operand->kind == OPERAND_REGISTER && operand->reg >= RSP;
}

static void put_prefixes(Line *line, uint8_t rex)
{
    const MnemonicInfo *info = &mnemonic_info[line->mnemonic];
    if (line->width == 2 || info->prefix)
        put(&line->encoding, info->prefix ? info->prefix : 0x66);
    if (line->width == 8 && info->form != FORM_INDIRECT)
        rex |= REX_WIDE;
    if (is_new_byte_register(&line->to, line->width) ||
        is_new_byte_register(&line->from, info->source_width ? info->source_width : line->width))
        rex |= REX;
    if (rex != 0)
        put(&line->encoding, REX | rex);
}

static void put_memory(Encoding *encoding, uint8_t field, const Operand *memory)
{
    enum { HAS_INDEX = 4, NO_INDEX = 4, NO_BASE = 5, BYTE = 0x40, LONG = 0x80 };
    uint8_t index = memory->index_reg == NO_REGISTER
                        ? NO_INDEX << 3
                        : __builtin_ctz(memory->scale) << 6 | (memory->index_reg & 7) << 3;
    if (memory->reg == NO_REGISTER) {
        bool is_relative = memory->index_reg == NO_REGISTER && memory->symbol != 0;
        put(encoding, field | (is_relative ? NO_BASE : HAS_INDEX));
        if (!is_relative)
            put(encoding, index | NO_BASE);
        put_displacement(encoding, memory);
        return;
    }
    uint8_t base = memory->reg & 7;
    uint8_t mode = !fits_byte(memory) ? LONG : memory->number != 0 || base == NO_BASE ? BYTE : 0;
    if (memory->index_reg != NO_REGISTER || base == HAS_INDEX) {
        put(encoding, mode | field | HAS_INDEX);
        put(encoding, index | base);
    } else {
        put(encoding, mode | field | base);
    }
    if (mode == LONG)
        put_displacement(encoding, memory);
    else if (mode == BYTE)
        put(encoding, memory->number);
}

/* `field` is a register, or a digit that extends the opcode. */
static void put_instruction(Line *line, uint32_t opcode, uint8_t field, const Operand *operand)
{
    CHECK(operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_MEMORY);
    put_prefixes(line, is_extended(field) * REX_REGISTER | is_extended(operand->reg) * REX_BASE |
                           is_extended(operand->index_reg) * REX_INDEX);
    put_opcode(&line->encoding, opcode);
    if (operand->kind == OPERAND_REGISTER)
        put(&line->encoding, 0xc0 | (field & 7) << 3 | (operand->reg & 7));
    else
        put_memory(&line->encoding, (field & 7) << 3, operand);
}

static void put_in_opcode(Line *line, uint32_t opcode)
{
    put_prefixes(line, is_extended(line->to.reg) * REX_BASE);
    put_opcode(&line->encoding, opcode + (line->to.reg & 7));
}

/* The opcodes below are those for bytes; the next one serves every other width. */
static uint32_t sized(const Line *line, uint32_t opcode)
{
    return opcode + (line->width != 1);
}

static void put_full_immediate(Line *line)
{
    put_immediate(&line->encoding, &line->from, line->width < 4 ? line->width : 4);
}

static void put_with_immediate(Line *line, uint8_t opcode, uint8_t digit, uint8_t opcode_for_rax)
{
    CHECK(fits_int32(line->from.number));
    if (line->to.kind == OPERAND_REGISTER && line->to.reg == RAX)
        put_in_opcode(line, sized(line, opcode_for_rax));
    else
        put_instruction(line, sized(line, opcode), digit, &line->to);
    put_full_immediate(line);
}

static void put_either_direction(Line *line, uint8_t store_opcode)
{
    if (line->from.kind == OPERAND_REGISTER)
        put_instruction(line, sized(line, store_opcode), line->from.reg, &line->to);
    else
        put_instruction(line, sized(line, store_opcode + 2), line->to.reg, &line->from);
}

static void encode_arithmetic(Line *line, uint8_t digit)
{
    if (line->from.kind != OPERAND_IMMEDIATE) {
        put_either_direction(line, 8 * digit);
    } else if (line->width != 1 && fits_byte(&line->from)) {
        put_instruction(line, 0x83, digit, &line->to);
        put(&line->encoding, line->from.number);
    } else {
        put_with_immediate(line, 0x80, digit, 8 * digit + 4);
    }
}

static void encode_move(Line *line)
{
    if (line->from.kind != OPERAND_IMMEDIATE) {
        put_either_direction(line, 0x88);
    } else if (line->to.kind == OPERAND_REGISTER &&
               (line->width == 4 || !fits_int32(line->from.number))) {
        put_in_opcode(line, 0xb8);
        put_immediate(&line->encoding, &line->from, line->width);
    } else {
        put_instruction(line, sized(line, 0xc6), 0, &line->to);
        put_full_immediate(line);
    }
}

static void encode_shift(Line *line, uint8_t digit)
{
    bool is_constant = line->from.kind == OPERAND_IMMEDIATE;
    bool is_one = is_constant && line->from.number == 1;
    put_instruction(line, is_one ? 0xd1 : is_constant ? 0xc1 : 0xd3, digit, &line->to);
    if (is_constant && !is_one)
        put(&line->encoding, line->from.number);
}

void line_encode(Line *line)
{
#define AS_CODE(id, text, code) code,
    static const uint8_t condition_codes[] = { FLAG_CONDITIONS(AS_CODE) };
#undef AS_CODE
    const MnemonicInfo *info = &mnemonic_info[line->mnemonic];
    uint8_t condition = line->flags == FLAGS_ALWAYS ? 0 : condition_codes[line->flags];
    bool is_small = line->number == (int8_t)line->number;
    switch (info->form) {
    case FORM_ARITHMETIC:
        encode_arithmetic(line, info->opcode);
        break;
    case FORM_MOVE:
        encode_move(line);
        break;
    case FORM_TEST:
        if (line->from.kind == OPERAND_IMMEDIATE)
            put_with_immediate(line, 0xf6, 0, 0xa8);
        else
            put_either_direction(line, 0x84);
        break;
    case FORM_LOAD:
        put_instruction(line, info->opcode + condition, line->to.reg, &line->from);
        break;
    case FORM_STORE:
        put_instruction(line, info->opcode, line->from.reg, &line->to);
        break;
    case FORM_MULTIPLY:
        put_instruction(line, info->opcode + 2 * is_small, line->to.reg, &line->from);
        put_number(&line->encoding, line->number, is_small ? 1 : 4);
        break;
    case FORM_UNARY:
    case FORM_INDIRECT:
        put_instruction(line, (info->opcode >> 8) + condition, info->opcode & 7, &line->to);
        break;
    case FORM_SHIFT:
        encode_shift(line, info->opcode);
        break;
    case FORM_IN_OPCODE:
        put_in_opcode(line, info->opcode);
        break;
    case FORM_PLAIN:
        put_opcode(&line->encoding, info->opcode);
        break;
    case FORM_SYMBOL:
    case FORM_LABEL:
        put_opcode(&line->encoding, info->opcode + condition);
        put_displacement(&line->encoding, &line->to);
        break;
    case FORM_MARK:
        break;
    }
}
