#include "compiler/backend/backend.h"

#include "compiler/backend/allocate.h"
#include "compiler/backend/amd64/emit.h"
#include "compiler/backend/amd64/select.h"
#include "compiler/backend/blocks.h"
#include "compiler/backend/dwarf.h"
#include "compiler/backend/frame.h"
#include "compiler/backend/layout.h"
#include "compiler/backend/polish.h"

static void compile_function(Output *output, Code *code, Buffer *assembly)
{
    Compiler *compiler = output->compiler;
    ArenaMark mark = arena_mark(&compiler->scratch);
    Function *function = select_function(output, code);
    machine_sweep(function);
    allocate_registers(function);
    frame_assign(function);
    polish_blocks(function, compiler->options->debug);
    layout_blocks(function);
    Listing *listing = emit_function(output, function);
    code->bytes = listing_assemble(listing);
    if (assembly)
        listing_print(listing, true, assembly);
    if (compiler->options->inlining_report) {
        Buffer text = { 0 };
        listing_print(listing, false, &text);
        code->assembly = arena_string(&compiler->arena, text.data, text.length);
        buffer_free(&text);
    }
    arena_rewind(&compiler->scratch, mark);
}

void backend_compile(Unit *unit, const LogUnit *log, Buffer *object, Buffer *assembly)
{
    ArenaMark mark = arena_mark(&unit->compiler->scratch);
    Output *output = output_new(unit);
    if (assembly) {
        object_print_section(SECTION_TEXT, assembly);
        object_print_definition(output->object, output->object->sections[SECTION_TEXT].start,
                                assembly);
    }
    for (uint32_t i = 0; i < unit->live_codes.count; i++)
        compile_function(output, unit->live_codes.items[i], assembly);
    statics_write(output);
    dwarf_finish(output);

    Buffer description = { 0 };
    if (unit->compiler->options->inlining_profile)
        log_describe_counters(log, output->counters.items, output->counters.count, &description);
    output_finish(output, (Bytes){ description.data, description.length });
    buffer_free(&description);

    object_write_elf(output->object, object);
    if (assembly)
        object_print_data(output->object, assembly);
    arena_rewind(&unit->compiler->scratch, mark);
}

void backend_startup(Compiler *compiler, const Symbol *const *units, uint32_t count, Buffer *object)
{
    Object *startup = object_new(compiler);
    Section *data = &startup->sections[SECTION_DATA];
    object_define(startup, SECTION_DATA, object_symbol_named(startup, "caml_units"), BINDING_DATA,
                  8 * (count + 1));
    for (uint32_t i = 0; i < count; i++)
        section_add_address(data, RELOCATION_WORD,
                            object_symbol(startup, output_table_name(compiler, units[i])), 0);
    section_add_number(data, 0, 8);

    /* Tracers find probes relative to this one byte. */
    object_define(startup, SECTION_PROBE_BASE, object_symbol_named(startup, PROBE_BASE_NAME),
                  BINDING_DATA, 1);
    section_extend(&startup->sections[SECTION_PROBE_BASE], 1);
    object_write_elf(startup, object);
}
