/* A listing in AT&T syntax. */
#include "compiler/backend/amd64/listing.h"

typedef struct {
    const Listing *listing;
    bool for_assembler;
    uint32_t *label_numbers; /* from 1, in order of appearance; 0 if nothing refers to it */
    Buffer *out;
} Printer;

static void print_register(Buffer *out, Register reg, uint8_t width)
{
    static const char *const names[][8] = {
        { "al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil" },
        { "ax", "cx", "dx", "bx", "sp", "bp", "si", "di" },
        { "eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi" },
        { "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi" },
    };
    buffer_add_char(out, '%');
    if (reg < R8) {
        buffer_add_text(out, names[__builtin_ctz(width)][reg]);
        return;
    }
    buffer_add_text(out, reg < XMM0 ? "r" : "xmm");
    buffer_add_int(out, reg % XMM0);
    if (reg < XMM0 && width < 8)
        buffer_add_char(out, "bwd"[__builtin_ctz(width)]);
}

static void print_constant(const Printer *printer, const Operand *operand)
{
    if (operand->symbol != 0)
        object_print_symbol(printer->listing->output->object, operand->symbol, operand->number,
                            printer->out);
    else
        buffer_add_int(printer->out, operand->number);
}

static void print_memory(const Printer *printer, const Operand *memory)
{
    Buffer *out = printer->out;
    if (memory->symbol != 0 || memory->number != 0 || memory->reg == NO_REGISTER)
        print_constant(printer, memory);
    if (memory->reg == NO_REGISTER && memory->index_reg == NO_REGISTER) {
        buffer_add_text(out, memory->symbol != 0 ? "(%rip)" : "");
        return;
    }
    buffer_add_char(out, '(');
    if (memory->reg != NO_REGISTER)
        print_register(out, memory->reg, 8);
    if (memory->index_reg != NO_REGISTER) {
        buffer_add_char(out, ',');
        print_register(out, memory->index_reg, 8);
        buffer_add_char(out, ',');
        buffer_add_char(out, (char)('0' + memory->scale));
    }
    buffer_add_char(out, ')');
}

static void print_operand(const Printer *printer, const Operand *operand, uint8_t width)
{
    if (operand->kind == OPERAND_REGISTER) {
        print_register(printer->out, operand->reg, width);
    } else if (operand->kind == OPERAND_MEMORY) {
        print_memory(printer, operand);
    } else {
        buffer_add_char(printer->out, '$');
        print_constant(printer, operand);
    }
}

static void print_label(const Printer *printer, uint32_t label)
{
    buffer_add_text(printer->out, ".L");
    if (printer->for_assembler) {
        buffer_add_int(printer->out, printer->listing->address);
        buffer_add_char(printer->out, '_');
    }
    buffer_add_int(printer->out, printer->label_numbers[label]);
}

static void print_mnemonic(const Printer *printer, const Line *line)
{
#define AS_TEXT(id, text, code) text,
    static const char *const conditions[] = { FLAG_CONDITIONS(AS_TEXT) };
#undef AS_TEXT
    Buffer *out = printer->out;
    buffer_add_char(out, '\t');
    bool is_jump =
        line->mnemonic == X86_JMP || line->mnemonic == X86_JCC || line->mnemonic == X86_JMP_OUT;
    if (printer->for_assembler && is_jump && !line->is_short)
        buffer_add_text(out, "{disp32} ");
    for (const char *c = mnemonic_info[line->mnemonic].text; *c; c++) {
        if (*c == '?')
            buffer_add_text(out, conditions[line->flags]);
        else if (*c == '#')
            buffer_add_char(out, "bwlq"[__builtin_ctz(line->width)]);
        else
            buffer_add_char(out, *c);
    }
}

static void print_operands(const Printer *printer, const Line *line)
{
    const MnemonicInfo *info = &mnemonic_info[line->mnemonic];
    Buffer *out = printer->out;
    buffer_add_text(out, info->form == FORM_INDIRECT ? " *" : " ");
    if (info->form == FORM_SYMBOL) {
        print_constant(printer, &line->to);
        return;
    }
    if (info->form == FORM_LABEL) {
        print_label(printer, line->number);
        buffer_add_text(out, line->mnemonic == X86_LEA_LABEL ? "(%rip), %r11" : "");
        return;
    }
    if (info->form == FORM_MULTIPLY)
        buffer_format(out, "$%d, ", line->number);
    if (line->from.kind != OPERAND_NONE) {
        uint8_t width = info->source_width ? info->source_width : line->width;
        print_operand(printer, &line->from, info->form == FORM_SHIFT ? 1 : width);
        buffer_add_text(out, ", ");
    }
    print_operand(printer, &line->to, line->width);
}

static void print_mark(const Printer *printer, const Line *line)
{
    Buffer *out = printer->out;
    if (line->mnemonic == X86_LABEL && printer->label_numbers[line->number] != 0) {
        print_label(printer, line->number);
        buffer_add_text(out, ":\n");
    } else if (line->mnemonic == X86_ALIGN) {
        buffer_format(out, "\t.balign %d\n", CODE_ALIGNMENT);
    } else if (line->mnemonic == X86_TABLE) {
        buffer_add_text(out, "\t# cases:");
        for (int32_t i = 0; i < line->number; i++) {
            buffer_add_char(out, ' ');
            print_label(printer, line->labels[i]);
        }
        buffer_add_char(out, '\n');
    }
}

static uint32_t *number_labels(const Listing *listing)
{
    uint32_t *numbers = ARENA_ARRAY(listing->function->arena, uint32_t, listing->label_count);
    const Line *end = listing->lines.items + listing->lines.count;
    for (const Line *line = listing->lines.items; line < end; line++) {
        if (mnemonic_info[line->mnemonic].form == FORM_LABEL)
            numbers[line->number] = 1;
        for (int32_t i = 0; line->mnemonic == X86_TABLE && i < line->number; i++)
            numbers[line->labels[i]] = 1;
    }
    uint32_t count = 0;
    for (const Line *line = listing->lines.items; line < end; line++)
        if (line->mnemonic == X86_LABEL && numbers[line->number] != 0)
            numbers[line->number] = ++count;
    return numbers;
}

void listing_print(const Listing *listing, bool for_assembler, Buffer *out)
{
    Printer printer = { listing, for_assembler, number_labels(listing), out };
    if (for_assembler) {
        Object *object = listing->output->object;
        buffer_format(out, "\n\t.balign %u,0xcc,%d\n", listing_alignment(listing),
                      CODE_ALIGNMENT - 1);
        object_print_definition(object, object_symbol(object, listing->function->code->symbol),
                                out);
    }
    for (uint32_t i = 0; i < listing->lines.count; i++) {
        const Line *line = &listing->lines.items[i];
        Form form = mnemonic_info[line->mnemonic].form;
        if (form == FORM_MARK) {
            print_mark(&printer, line);
            continue;
        }
        print_mnemonic(&printer, line);
        if (form != FORM_PLAIN)
            print_operands(&printer, line);
        buffer_add_char(out, '\n');
    }
}
