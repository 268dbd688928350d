#include "compiler/backend/blocks.h"

#include "runtime/abi.h"

uint32_t closure_offset(Output *output, const Group *group, uint32_t index)
{
    Arena *arena = &output->compiler->arena;
    uint32_t *offsets = map_get(&output->closure_offsets, MAP_KEY(group));
    if (offsets == NULL) {
        offsets = ARENA_ARRAY(arena, uint32_t, group->function_count + 1);
        for (uint32_t i = 0; i < group->function_count; i++) {
            bool infix_follows = i + 1 < group->function_count;
            offsets[i + 1] =
                offsets[i] + (group->functions[i]->param_count == 1 ? 2 : 3) + infix_follows;
        }
        map_put(arena, &output->closure_offsets, MAP_KEY(group), offsets);
    }
    return offsets[index];
}

static Operand header(uint64_t words, uint32_t tag)
{
    return operand_number((int64_t)ABI_HEADER(words, tag));
}

void closure_prefix(Output *output, const Group *group, Arena *arena, Words *words)
{
    uint32_t slots = closure_offset(output, group, group->function_count);
    for (uint32_t i = 0; i < group->function_count; i++) {
        const Code *code = group->functions[i];
        if (code->param_count > ABI_MAX_ARITY)
            diag_fail(&output->compiler->diag, code->definition->loc,
                      "This function has more than %d parameters", ABI_MAX_ARITY);
        uint32_t offset = closure_offset(output, group, i);
        vec_push(arena, words,
                 i == 0 ? header(slots + group->slot_count, ABI_TAG_CLOSURE)
                        : header(offset, ABI_TAG_INFIX));
        SymbolId entry = code->symbol ? object_symbol(output->object, code->symbol) : 0;
        SymbolId first = code->param_count == 1 ? entry : output_runtime(output, RUNTIME_CURRY);
        vec_push(arena, words, operand_immediate(first, 0));
        vec_push(arena, words,
                 operand_number((int64_t)ABI_CLOSURE_INFO(code->param_count, slots - offset)));
        if (code->param_count != 1)
            vec_push(arena, words, operand_immediate(entry, 0));
    }
}

void box_prefix(Output *output, BoxKind box, Arena *arena, Words *words)
{
    static const RuntimeSymbol operations[] = { [BOX_INT32] = RUNTIME_INT32_OPERATIONS,
                                                [BOX_INT64] = RUNTIME_INT64_OPERATIONS,
                                                [BOX_NATIVEINT] = RUNTIME_NATIVEINT_OPERATIONS };
    if (box == BOX_FLOAT) {
        vec_push(arena, words, header(1, ABI_TAG_DOUBLE));
    } else {
        vec_push(arena, words, header(2, ABI_TAG_CUSTOM));
        vec_push(arena, words, operand_immediate(output_runtime(output, operations[box]), 0));
    }
}

static void write_words(Output *output, const Words *words, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        section_add_address(&output->object->sections[SECTION_DATA], RELOCATION_WORD,
                            words->items[i].symbol, words->items[i].number);
}

static SymbolId define(Output *output, const Static *data, uint32_t words)
{
    SymbolId symbol = object_symbol(output->object, data->symbol);
    object_define(output->object, SECTION_DATA, symbol, BINDING_DATA, 8 * words);
    return symbol;
}

/* `words` holds the prefix. A field that is filled later starts as (). */
static void write_block(Output *output, const Static *data, uint32_t count, Words *words)
{
    bool is_root = data->is_mutable;
    for (uint32_t i = 0; i < count; i++) {
        const Atom *field = data->fields[i];
        is_root |= field == NULL;
        vec_push(&output->compiler->scratch, words,
                 field ? output_constant(output, field) : operand_number(1));
    }
    write_words(output, words, 0, 1);
    SymbolId symbol = define(output, data, words->count - 1);
    write_words(output, words, 1, words->count);
    if (is_root && data->kind == STATIC_BLOCK && data->tag < ABI_TAG_ABSTRACT)
        vec_push(&output->compiler->arena, &output->roots, symbol);
}

/* The last byte counts the padding before it. */
static void write_string(Output *output, const Static *data)
{
    Section *section = &output->object->sections[SECTION_DATA];
    uint32_t length = data->text->length, words = length / 8 + 1, padding = 8 * words - length;
    section_add_number(section, header(words, ABI_TAG_STRING).number, 8);
    define(output, data, words);
    section_add(section, data->text->text, length);
    section_extend(section, padding)[padding - 1] = padding - 1;
}

static void write_closures(Output *output, const Group *group, Words *words)
{
    Arena *scratch = &output->compiler->scratch;
    closure_prefix(output, group, scratch, words);
    for (uint32_t i = 0; i < group->slot_count; i++)
        vec_push(scratch, words, output_constant(output, group->assumed[i]->constant));
    uint32_t written = 0;
    for (uint32_t i = 0; i < group->function_count; i++) {
        uint32_t start = closure_offset(output, group, i) + 1;
        write_words(output, words, written, start);
        written = start;
        define(output, group->statics[i], closure_offset(output, group, i + 1) + 1 - start);
    }
    write_words(output, words, written, words->count);
}

void statics_write(Output *output)
{
    Arena *scratch = &output->compiler->scratch;
    const Statics *statics = &output->unit->live_statics;
    Words words = { 0 };
    for (uint32_t i = 0; i < statics->count; i++) {
        const Static *data = statics->items[i];
        words.count = 0;
        switch (data->kind) {
        case STATIC_BLOCK:
            vec_push(scratch, &words, header(data->count, data->tag));
            write_block(output, data, data->count, &words);
            break;
        case STATIC_BOX:
            box_prefix(output, data->box, scratch, &words);
            write_block(output, data, 1, &words);
            break;
        case STATIC_STRING:
            write_string(output, data);
            break;
        case STATIC_CLOSURE:
            if (data->index == 0)
                write_closures(output, data->group, &words);
            break;
        case STATIC_FOREIGN:
            break;
        }
    }
}
