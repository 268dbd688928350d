/* Entries are numbered as they are first mentioned, starting from the module block, so only
 * what another unit can come to see is written. */
#include "compiler/cps/export.h"

#include "compiler/cps/cmx.h"
#include "compiler/cps/import.h"

static uint32_t add_entry(CmxWriter *writer, EntryKind kind, const void *subject)
{
    vec_push(writer->wire.arena, &writer->entries, (CmxEntry){ kind, subject });
    return writer->entries.count;
}

uint32_t cmx_reference(CmxWriter *writer, EntryKind kind, const void *subject)
{
    if (subject == NULL)
        return 0;
    if (kind == ENTRY_ORIGIN) {
        Origin *origin = (Origin *)subject;
        if (origin->entry == 0)
            origin->entry = add_entry(writer, kind, subject);
        return origin->entry;
    }
    void **reference = map_slot(writer->wire.arena, &writer->references, MAP_KEY(subject));
    if (*reference == NULL)
        *reference = (void *)(uintptr_t)add_entry(writer, kind, subject);
    return (uint32_t)(uintptr_t)*reference;
}

static void put_reference(CmxWriter *writer, EntryKind kind, const void *subject)
{
    wire_put_uint(&writer->wire, cmx_reference(writer, kind, subject));
}

static uint32_t mention(CmxWriter *writer, Dependency dependency)
{
    Arena *arena = writer->wire.arena;
    void **place = map_slot(arena, &writer->mention_places, MAP_KEY(dependency.name));
    if (*place == NULL) {
        vec_push(arena, &writer->mentions, dependency);
        *place = (void *)(uintptr_t)writer->mentions.count;
    }
    return (uint32_t)(uintptr_t)*place;
}

static uint32_t mention_file(CmxWriter *writer, const CmxFile *file)
{
    uint32_t known = writer->mentions.count;
    uint32_t place = mention(writer, (Dependency){ file->name, file->digest });
    for (uint32_t i = 0; place > known && i < file->mentions.count; i++)
        mention(writer, file->mentions.items[i]);
    return place;
}

void cmx_put_identity(CmxWriter *writer, EntryKind kind, const void *subject, bool is_imported)
{
    const Import *home = is_imported ? cmx_home(writer->unit, subject) : NULL;
    wire_put_uint(&writer->wire, home != NULL ? mention_file(writer, home->file) : 0);
    wire_put_uint(&writer->wire,
                  home != NULL ? home->number : cmx_reference(writer, kind, subject) - 1);
}

static void put_group_identity(CmxWriter *writer, const Group *group)
{
    cmx_put_identity(writer, ENTRY_GROUP, group, group->is_imported);
}

void cmx_put_constant(CmxWriter *writer, const Atom *constant)
{
    WireWriter *wire = &writer->wire;
    if (constant == NULL) {
        wire_put_uint(wire, CMX_NOTHING);
    } else if (constant->form == ATOM_WORD) {
        wire_put_uint(wire, constant->kind == KIND_VALUE ? CMX_TAGGED : CMX_WORD);
        wire_put_int(wire, constant->word);
    } else if (constant->form == ATOM_FLOAT) {
        wire_put_uint(wire, CMX_FLOAT);
        wire_put_word(wire, (uint64_t)constant->word);
    } else {
        const Static *data = constant->data;
        bool is_foreign = data->pending == NULL && data->kind == STATIC_FOREIGN;
        CHECK(data->symbol != NULL);
        wire_put_uint(wire, is_foreign ? CMX_FOREIGN : CMX_STATIC);
        wire_put_symbol(wire, data->symbol);
        if (!is_foreign)
            cmx_put_identity(writer, ENTRY_STATIC, data, data->is_imported);
    }
}

static bool is_emitted(const Fact *fact)
{
    if (fact->kind == FACT_CONSTANT)
        return fact->constant->form != ATOM_STATIC || fact->constant->data->symbol != NULL;
    const Group *group = fact->kind == FACT_CLOSURE ? fact->closure.group : NULL;
    for (uint32_t i = 0; group != NULL && i < group->function_count; i++)
        if (group->functions[i]->symbol == NULL)
            return false;
    return true;
}

void cmx_put_fact(CmxWriter *writer, const Fact *fact)
{
    put_reference(writer, ENTRY_FACT, fact != NULL && is_emitted(fact) ? fact : NULL);
}

void cmx_put_shape(CmxWriter *writer, const Shape *shape)
{
    wire_put_uint(&writer->wire, shape_kind(shape));
    if (shape_kind(shape) >= SHAPE_TUPLE)
        put_reference(writer, ENTRY_SHAPE, shape);
}

static void put_facts(CmxWriter *writer, const Fact *const *facts, uint32_t count)
{
    wire_put_uint(&writer->wire, facts != NULL);
    for (uint32_t i = 0; facts != NULL && i < count; i++)
        cmx_put_fact(writer, facts[i]);
}

static void write_static(CmxWriter *writer, const Static *data)
{
    WireWriter *wire = &writer->wire;
    wire_put_uint(wire, data->kind);
    if (data->kind == STATIC_CLOSURE) {
        put_group_identity(writer, data->group);
        return;
    }
    wire_put_symbol(wire, data->text);
    wire_put_uint(wire, data->is_mutable);
    wire_put_uint(wire, data->tag);
    wire_put_uint(wire, data->box);
    wire_put_uint(wire, data->count);
    for (uint32_t i = 0; i < data->count; i++)
        cmx_put_constant(writer, data->is_mutable ? NULL : data->fields[i]);
    put_facts(writer, data->is_mutable ? NULL : data->facts, data->count);
}

static void write_group(CmxWriter *writer, const Group *group)
{
    WireWriter *wire = &writer->wire;
    wire_put_uint(wire, group->function_count);
    wire_put_uint(wire, group->slot_count);
    bool has_statics = group->statics != NULL && group->statics[0]->symbol != NULL;
    wire_put_uint(wire, has_statics);
    for (uint32_t i = 0; has_statics && i < group->function_count; i++)
        cmx_put_constant(writer, &group->statics[i]->atom);
    wire_put_uint(wire, group->parent != NULL);
    if (group->parent != NULL) {
        put_group_identity(writer, group->family);
        put_group_identity(writer, group->parent);
        put_reference(writer, ENTRY_ORIGIN, group->via);
    }
    for (uint32_t i = 0; i < group->function_count; i++)
        cmx_put_identity(writer, ENTRY_CODE, group->functions[i], group->functions[i]->is_imported);
    put_facts(writer, group->assumed, group->slot_count);
}

static void write_code(CmxWriter *writer, const Code *code)
{
    WireWriter *wire = &writer->wire;
    wire_put_symbol(wire, code->name);
    wire_put_symbol(wire, code->symbol);
#define PUT_FIELD(field) wire_put_int(wire, (int64_t)code->field);
    CMX_CODE_FIELDS(PUT_FIELD)
#undef PUT_FIELD
    put_reference(writer, ENTRY_DEFINITION, code->definition);
    const Site *loop = code->loop_site;
    put_reference(writer, ENTRY_ORIGIN, loop ? origin_of(writer->unit->sites, loop, NULL) : NULL);
    put_reference(writer, ENTRY_ORIGIN, code->partial_site);
    cmx_put_shape(writer, code->result_shape);
    put_group_identity(writer, code->group);
    cmx_put_fact(writer, code->summary.result);
    put_facts(writer, code->assumed, code->param_count);
    if (code->symbol != NULL)
        cmx_put_body(writer, code->body);
}

static void write_fact(CmxWriter *writer, const Fact *fact)
{
    wire_put_uint(&writer->wire, fact->kind);
    switch (fact->kind) {
    case FACT_CONSTANT:
        cmx_put_constant(writer, fact->constant);
        return;
    case FACT_BLOCK:
        wire_put_uint(&writer->wire, fact->block.tag);
        wire_put_uint(&writer->wire, fact->block.count);
        put_facts(writer, fact->block.fields, fact->block.count);
        return;
    case FACT_CLOSURE:
        put_group_identity(writer, fact->closure.group);
        wire_put_uint(&writer->wire, fact->closure.index);
        return;
    case FACT_SHAPE:
        cmx_put_shape(writer, fact->shape);
        return;
    }
}

static void write_shape(CmxWriter *writer, const Shape *shape)
{
    wire_put_uint(&writer->wire, shape->kind);
    wire_put_uint(&writer->wire, shape->field_count);
    wire_put_uint(&writer->wire, shape->fields != NULL);
    for (uint32_t i = 0; shape->fields != NULL && i < shape->field_count; i++)
        cmx_put_shape(writer, shape->fields[i]);
}

static void write_origin(CmxWriter *writer, const Origin *origin)
{
    put_reference(writer, ENTRY_DEFINITION, origin->site->owner);
    wire_put_uint(&writer->wire, origin->site->kind);
    wire_put_uint(&writer->wire, origin->site->ordinal);
    wire_put_loc(&writer->wire, origin->site->loc);
    put_reference(writer, ENTRY_ORIGIN, origin->via);
}

static void write_definition(CmxWriter *writer, const Definition *definition)
{
    wire_put_uint(&writer->wire, definition->kind);
    wire_put_symbol(&writer->wire, definition->name);
    wire_put_loc(&writer->wire, definition->loc);
    wire_put_word(&writer->wire, definition->hash);
    wire_put_uint(&writer->wire, definition->site_counts[SITE_CALL]);
}

static void write_entry(CmxWriter *writer, CmxEntry entry)
{
    wire_put_uint(&writer->wire, entry.kind);
    switch (entry.kind) {
    case ENTRY_STATIC:
        write_static(writer, entry.subject);
        return;
    case ENTRY_GROUP:
        write_group(writer, entry.subject);
        return;
    case ENTRY_CODE:
        write_code(writer, entry.subject);
        return;
    case ENTRY_FACT:
        write_fact(writer, entry.subject);
        return;
    case ENTRY_SHAPE:
        write_shape(writer, entry.subject);
        return;
    case ENTRY_ORIGIN:
        write_origin(writer, entry.subject);
        return;
    case ENTRY_DEFINITION:
        write_definition(writer, entry.subject);
        return;
    }
}

/* Returns the offset of the index. */
static uint32_t write_entries(CmxWriter *writer)
{
    WireWriter *wire = &writer->wire;
    VEC(uint32_t) offsets = { 0 };
    cmx_reference(writer, ENTRY_STATIC, writer->unit->module_block);
    for (uint32_t i = 0; i < writer->entries.count; i++) {
        vec_push(wire->arena, &offsets, wire_offset(wire));
        write_entry(writer, writer->entries.items[i]);
    }
    uint32_t index = wire_offset(wire);
    link_dependencies_put(wire, &writer->mentions);
    wire_put_uint(wire, offsets.count);
    for (uint32_t i = 0; i < offsets.count; i++)
        wire_patch_offset(wire, wire_reserve_offset(wire), offsets.items[i]);
    return index;
}

Bytes export_unit(Unit *unit, LinkUnit *link)
{
    Compiler *compiler = unit->compiler;
    CmxWriter writer = { .unit = unit, .wire.arena = &compiler->arena };
    link->name = compiler->unit_name;
    link->implementations = import_dependencies(unit);
    uint32_t index = wire_reserve_offset(&writer.wire);
    link_unit_put(&writer.wire, link);
    wire_patch_offset(&writer.wire, index, compiler->options->opaque ? 0 : write_entries(&writer));
    return wire_finish(&writer.wire, WIRE_UNIT, &link->digest);
}
