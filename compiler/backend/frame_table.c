#include "compiler/backend/frame_table.h"

#include "compiler/support/hash.h"
#include "runtime/abi.h"

#include <string.h>

/* The offset of `data` in `table`, where equal data are stored once. */
static uint32_t share(Section *table, Map *offsets, const void *data, size_t length)
{
    void **slot = map_slot(table->arena, offsets, hash_bytes(0, data, length) | 1);
    uint32_t end = (uint32_t)(uintptr_t)*slot;
    if (end < length || memcmp(table->bytes.items + end - length, data, length) != 0) {
        section_align(table, 4);
        section_add(table, data, length);
        end = section_size(table);
        *slot = (void *)(uintptr_t)end;
    }
    return end - length;
}

static uint32_t add_layout(Output *output, const Function *function, const Roots *roots,
                           uint32_t frame_bytes)
{
    uint32_t count = roots ? roots->slot_count : 0;
    size_t size = sizeof(AbiLayout) + count * sizeof(uint32_t);
    AbiLayout *layout = arena_alloc(function->arena, size);
    *layout = (AbiLayout){ .size = frame_bytes,
                           .registers = roots ? roots->registers : 0,
                           .pinned = function->pinned_roots,
                           .slot_count = count };
    for (uint32_t i = 0; i < count; i++)
        layout->slots[i] = machine_value(function, roots->slots[i])->offset;
    return share(&output->layouts, &output->layout_offsets, layout, size);
}

static uint32_t add_name(Output *output, const Symbol *name)
{
    return share(&output->debug, &output->debug_offsets, name->text, name->length + 1);
}

/* A specialised copy has a frame of its own, so the chain ends at the call it was made for. */
static uint32_t add_location(Output *output, const Code *code, const Loc *loc, const Symbol *name,
                             const Origin *inlined_at)
{
    uint32_t outer = 0;
    if (inlined_at && inlined_at != code->via)
        outer = add_location(output, code, &inlined_at->site->loc, inlined_at->site->owner->name,
                             inlined_at->via);
    if (loc == NULL || loc->file == NULL)
        return outer;
    if (section_size(&output->debug) == 0)
        section_add_number(&output->debug, 0, 4);
    AbiLocation location = { .inlined_into = outer,
                             .file = add_name(output, loc->file),
                             .line = loc->line,
                             .start_column = loc->column,
                             .end_column = loc->end_column };
    location.function = add_name(output, name);
    return share(&output->debug, &output->debug_offsets, &location, sizeof location);
}

static uint32_t locate(Output *output, const Code *code, const Instr *instr)
{
    const Origin *inlined_at = instr->source.inlined_at;
    const Symbol *name = inlined_at ? map_get(&output->inlined_names, MAP_KEY(inlined_at)) : NULL;
    uint32_t offset =
        add_location(output, code, instr->source.loc, name ? name : code->name, inlined_at);
    return offset != 0 && !instr_is(instr, IS_SAFEPOINT) ? offset + ABI_LOCATION_IS_RAISE : offset;
}

void frame_table_add(Output *output, const Function *function, const Instr *instr, uint32_t address,
                     uint32_t frame_bytes)
{
    AbiFrame frame = { address, add_layout(output, function, instr->roots, frame_bytes) };
    section_add(&output->frames, &frame, sizeof frame);
    if (output->compiler->options->debug)
        section_add_number(&output->frame_locations, locate(output, function->code, instr), 4);
}
