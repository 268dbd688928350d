#include "compiler/backend/output.h"

#include "compiler/cps/finish.h"
#include "runtime/abi.h"

#include <inttypes.h>
#include <string.h>

enum { NOTE_STAPSDT = 3 };

Output *output_new(Unit *unit)
{
    Arena *arena = &unit->compiler->arena;
    Output *output = ARENA_NEW(arena, Output);
    output->unit = unit;
    output->compiler = unit->compiler;
    output->object = object_new(unit->compiler);
    output->frames.arena = output->layouts.arena = output->frame_locations.arena = arena;
    output->debug.arena = output->line_program.arena = arena;
    return output;
}

SymbolId output_runtime(Output *output, RuntimeSymbol symbol)
{
#define AS_NAME(id, name) name,
    static const char *const names[] = { RUNTIME_SYMBOLS(AS_NAME) };
#undef AS_NAME
    if (output->runtime[symbol] == 0)
        output->runtime[symbol] = object_symbol_named(output->object, names[symbol]);
    return output->runtime[symbol];
}

Operand output_state(Output *output, int offset)
{
    return operand_at(NO_REGISTER, output_runtime(output, RUNTIME_STATE), offset);
}

Operand output_constant(Output *output, const Atom *constant)
{
    if (constant->form == ATOM_STATIC)
        return operand_immediate(object_symbol(output->object, constant->data->symbol), 0);
    /* A float's bits share the union. */
    return operand_number(constant->word);
}

Operand output_literal(Output *output, uint64_t bits, bool is_vector)
{
    Object *object = output->object;
    SymbolId symbol =
        object_symbol(object, symbol_format(output->compiler->symbols, ".L%s_%016" PRIx64,
                                            is_vector ? "mask" : "float", bits));
    if (object->symbols.items[symbol].binding == BINDING_UNDEFINED) {
        Section *constants = &object->sections[SECTION_CONSTANTS];
        section_align(constants, is_vector ? 16 : 8);
        object_define(object, SECTION_CONSTANTS, symbol, BINDING_LOCAL, 0);
        for (int i = 0; i <= is_vector; i++)
            section_add_number(constants, bits, 8);
    }
    return operand_at(NO_REGISTER, symbol, 0);
}

Operand output_counter(Output *output, const Origin *origin)
{
    if (output->counters_symbol == 0)
        output->counters_symbol = object_symbol_named(output->object, ".Lcounters");
    vec_push(&output->compiler->arena, &output->counters, origin);
    return operand_at(NO_REGISTER, output->counters_symbol, 8 * (output->counters.count - 1));
}

uint32_t output_probe(Output *output, const Symbol *name, bool is_enabled)
{
    Object *object = output->object;
    Section *semaphores = &object->sections[SECTION_SEMAPHORES];
    SymbolId symbol =
        object_symbol(object, symbol_format(output->compiler->symbols, ".Lprobe_%s", name->text));
    if (object->symbols.items[symbol].binding == BINDING_UNDEFINED) {
        object_define(object, SECTION_SEMAPHORES, symbol, BINDING_LOCAL, 0);
        section_add_number(semaphores, 0, sizeof(uint16_t));
        vec_push(&output->compiler->arena, &output->probes, (Probe){ name, symbol });
    }
    uint32_t offset = object->symbols.items[symbol].offset;
    semaphores->bytes.items[offset] |= is_enabled;
    return offset / sizeof(uint16_t);
}

void output_probe_site(Output *output, uint32_t probe, uint32_t address)
{
    static const char owner[] = "stapsdt", provider[] = "ocaml";
    const Probe *described = &output->probes.items[probe];
    Section *notes = &output->object->sections[SECTION_PROBE_NOTES];
    section_add_number(notes, sizeof owner, 4);
    section_add_number(notes, 3 * 8 + sizeof provider + described->name->length + 2, 4);
    section_add_number(notes, NOTE_STAPSDT, 4);
    section_add_text(notes, owner);
    section_add_address(notes, RELOCATION_WORD, output->object->sections[SECTION_TEXT].start,
                        address);
    section_add_address(notes, RELOCATION_WORD, output_runtime(output, RUNTIME_PROBE_BASE), 0);
    section_add_address(notes, RELOCATION_WORD, described->semaphore, 0);
    section_add_text(notes, provider);
    section_add_text(notes, described->name->text);
    section_add_text(notes, "");
    section_align(notes, 4);
}

const Symbol *output_table_name(Compiler *compiler, const Symbol *unit_name)
{
    return unit_symbol(compiler->symbols, unit_name, UNIT_TABLE_SUFFIX);
}

/* The words of an AbiUnit, as they become known. */
typedef struct {
    Operand words[sizeof(AbiUnit) / 8];
} UnitTable;

#define UNIT_FIELD(table, field) ((table)->words[offsetof(AbiUnit, field) / 8])

static Operand next_address(Section *section)
{
    section_align(section, 8);
    return operand_immediate(section->start, section_size(section));
}

/* Returns its address, or 0 if it is empty. */
static Operand add_constant(Output *output, const void *data, size_t length)
{
    Section *constants = &output->object->sections[SECTION_CONSTANTS];
    if (length == 0)
        return operand_number(0);
    Operand address = next_address(constants);
    section_add(constants, data, length);
    return address;
}

static Operand add_table(Output *output, const Section *table)
{
    return add_constant(output, table->bytes.items, section_size(table));
}

static void add_roots_and_probes(Output *output, UnitTable *table)
{
    Section *data = &output->object->sections[SECTION_DATA];
    UNIT_FIELD(table, roots) = next_address(data);
    UNIT_FIELD(table, root_count).number = output->roots.count;
    for (uint32_t i = 0; i < output->roots.count; i++)
        section_add_address(data, RELOCATION_WORD, output->roots.items[i], 0);

    UNIT_FIELD(table, probes) = next_address(data);
    UNIT_FIELD(table, probe_count).number = output->probes.count;
    for (uint32_t i = 0; i < output->probes.count; i++) {
        const Probe *probe = &output->probes.items[i];
        Operand name = add_constant(output, probe->name->text, probe->name->length + 1);
        section_add_address(data, RELOCATION_WORD, name.symbol, name.number);
        section_add_address(data, RELOCATION_WORD, probe->semaphore, 0);
    }
}

static void add_counters(Output *output, UnitTable *table, Bytes description)
{
    Section *data = &output->object->sections[SECTION_DATA];
    UNIT_FIELD(table, counters) = next_address(data);
    UNIT_FIELD(table, counter_count).number = output->counters.count;
    if (output->counters_symbol != 0)
        object_define(output->object, SECTION_DATA, output->counters_symbol, BINDING_LOCAL, 0);
    section_extend(data, 8 * output->counters.count);
    UNIT_FIELD(table, profile_description) =
        add_constant(output, description.data, description.length);
    UNIT_FIELD(table, profile_description_length).number = (int64_t)description.length;
}

void output_finish(Output *output, Bytes description)
{
    Object *object = output->object;
    const Section *text = &object->sections[SECTION_TEXT];
    UnitTable table = { 0 };
    UNIT_FIELD(&table, entry).symbol = object_symbol(object, output->unit->initialiser->symbol);
    UNIT_FIELD(&table, code) = operand_immediate(text->start, 0);
    UNIT_FIELD(&table, code_end) = operand_immediate(text->start, section_size(text));
    UNIT_FIELD(&table, frames) = add_table(output, &output->frames);
    UNIT_FIELD(&table, frame_count).number = section_size(&output->frames) / sizeof(AbiFrame);
    UNIT_FIELD(&table, layouts) = add_table(output, &output->layouts);
    UNIT_FIELD(&table, frame_locations) = add_table(output, &output->frame_locations);
    UNIT_FIELD(&table, debug) = add_table(output, &output->debug);
    add_roots_and_probes(output, &table);
    add_counters(output, &table, description);

    const Symbol *name = output_table_name(output->compiler, output->compiler->unit_name);
    object_define(object, SECTION_DATA, object_symbol(object, name), BINDING_DATA, sizeof(AbiUnit));
    for (size_t i = 0; i < COUNT_OF(table.words); i++)
        section_add_address(&object->sections[SECTION_DATA], RELOCATION_WORD, table.words[i].symbol,
                            table.words[i].number);
}
