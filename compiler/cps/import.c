#include "compiler/cps/import.h"

#include "compiler/cps/cmx.h"
#include "compiler/cps/fact.h"
#include "compiler/cps/finish.h"

#include <string.h>

enum { OFFSET_BYTES = 4 };

typedef struct Importer {
    Map files;   /* by name */
    Map statics; /* by symbol, so that naming one opens no file */
    Map homes;
    Dependencies dependencies;
    Codes codes;
} Importer;

static Arena *arena_of(const Unit *unit)
{
    return &unit->compiler->arena;
}

static void read_index(Unit *unit, CmxFile *file, WireReader start)
{
    file->offsets = start;
    file->digest = start.file->digest;
    uint32_t index = wire_get_offset(&file->offsets);
    file->name = wire_get_symbol(&file->offsets);
    if (index == 0)
        return;
    file->offsets = wire_at(&file->offsets, index);
    file->mentions = link_dependencies_get(&file->offsets);
    file->entry_count = wire_get_count(&file->offsets);
    file->entries = ARENA_ARRAY(arena_of(unit), void *, file->entry_count);
}

static void open_file(Unit *unit, CmxFile *file)
{
    if (file->offsets.file != NULL)
        return;
    Compiler *compiler = unit->compiler;
    const Symbol *module = file->name;
    read_index(unit, file, wire_open(compiler, &compiler->arena, file->path, WIRE_UNIT));
    const char *dot = strrchr(file->name->text, '.');
    if (!symbol_is(module, dot != NULL ? dot + 1 : file->name->text))
        diag_fail(&compiler->diag, (Loc){ 0 }, "%s describes the unit %s, where %s was expected",
                  file->path, file->name->text, module->text);
}

static CmxFile *file_new(Unit *unit, const Symbol *name, const char *path)
{
    return arena_copy(arena_of(unit), &(CmxFile){ .name = name, .path = path }, sizeof(CmxFile));
}

/* NULL unless `pack` is the unit `name` or holds it. */
static CmxFile *file_within(Unit *unit, CmxFile *pack, const Symbol *name)
{
    open_file(unit, pack);
    if (pack->name == name)
        return pack;
    PackedUnits packed = link_unit_decode(wire_at(&pack->offsets, 0)).packed;
    for (uint32_t i = 0; i < packed.count; i++) {
        if (packed.items[i].name != name)
            continue;
        CmxFile *file = file_new(unit, name, pack->path);
        read_index(unit, file,
                   wire_open_bytes(unit->compiler, arena_of(unit), pack->path, WIRE_UNIT,
                                   packed.items[i].cmx));
        return file;
    }
    return NULL;
}

static CmxFile *file_named(Unit *unit, const Symbol *name);

/* The unit P.A is in a.cmx while P is being built, and in p.cmx for those who use P. */
static CmxFile *find_packed(Unit *unit, const Symbol *name)
{
    for (const char *end = name->text + name->length, *start; end > name->text; end = start - 1) {
        const char *dot = memrchr(name->text, '.', (size_t)(end - name->text));
        start = dot != NULL ? dot + 1 : name->text;
        const Symbol *module = symbol_intern(unit->compiler->symbols, start, (size_t)(end - start));
        CmxFile *file = module != unit->compiler->module_name ? file_named(unit, module) : NULL;
        if (file != NULL && file->path != NULL && (file = file_within(unit, file, name)) != NULL)
            return file;
        if (dot == NULL)
            break;
    }
    return file_new(unit, name, NULL);
}

static CmxFile *file_named(Unit *unit, const Symbol *name)
{
    if (unit->importer == NULL)
        unit->importer = ARENA_NEW(arena_of(unit), Importer);
    CmxFile *file = map_get(&unit->importer->files, MAP_KEY(name));
    if (file == NULL) {
        file = strchr(name->text, '.') != NULL
                   ? find_packed(unit, name)
                   : file_new(unit, name, link_find_cmx(unit->compiler, name));
        map_put(arena_of(unit), &unit->importer->files, MAP_KEY(name), file);
    }
    return file;
}

/* All are opened now, so that what is refused does not depend on what happens to be read. */
static bool can_follow_mentions(Unit *unit, const CmxFile *file)
{
    for (uint32_t i = 0; i < file->mentions.count; i++) {
        Dependency mention = file->mentions.items[i];
        CmxFile *other = file_named(unit, mention.name);
        if (other->path == NULL)
            return false;
        open_file(unit, other);
        if (other->digest != mention.digest)
            diag_fail(&unit->compiler->diag, (Loc){ 0 },
                      "Files %s and %s make inconsistent assumptions over implementation %s",
                      file->path, other->path, other->name->text);
    }
    return true;
}

static Import *settle(Unit *unit, const void *imported, Import home)
{
    Import *kept = arena_copy(arena_of(unit), &home, sizeof home);
    map_put(arena_of(unit), &unit->importer->homes, MAP_KEY(imported), kept);
    return kept;
}

const Import *cmx_home(const Unit *unit, const void *imported)
{
    return map_get(&unit->importer->homes, MAP_KEY(imported));
}

static Atom *static_named(Unit *unit, const Symbol *symbol, Import home)
{
    Static **slot = (Static **)map_slot(arena_of(unit), &unit->importer->statics, MAP_KEY(symbol));
    if (*slot == NULL) {
        Static *data = *slot = static_new(unit, STATIC_BLOCK, 0);
        data->symbol = symbol;
        data->is_imported = true;
        data->pending = settle(unit, data, home);
    }
    return &(*slot)->atom;
}

Atom *import_module_block(Unit *unit, const Symbol *name)
{
    CmxFile *file = file_named(unit, name);
    if (file->module_block != NULL)
        return file->module_block;
    if (file->path != NULL)
        open_file(unit, file);
    const Symbol *symbol = unit_symbol(unit->compiler->symbols, file->name, "");
    bool is_known = file->entry_count > 0 && can_follow_mentions(unit, file);
    vec_push(arena_of(unit), &unit->importer->dependencies,
             (Dependency){ file->name, is_known ? file->digest : 0 });
    file->module_block =
        is_known ? static_named(unit, symbol, (Import){ file, 0 }) : unit_foreign(unit, symbol);
    return file->module_block;
}

Dependencies import_dependencies(const Unit *unit)
{
    return unit->importer != NULL ? unit->importer->dependencies : (Dependencies){ 0 };
}

Codes import_codes(const Unit *unit)
{
    return unit->importer != NULL ? unit->importer->codes : (Codes){ 0 };
}

/* ---- Entries ---- */

static Import get_identity(CmxReader *reader)
{
    const Dependencies *mentions = &reader->file->mentions;
    uint32_t place = wire_get_below(&reader->wire, mentions->count + 1);
    CmxFile *file =
        place == 0 ? reader->file : file_named(reader->unit, mentions->items[place - 1].name);
    return (Import){ file, wire_get_below(&reader->wire, UINT32_MAX) };
}

static CmxReader open_entry(Unit *unit, Import home, EntryKind kind)
{
    CmxFile *file = home.file;
    if (home.number >= file->entry_count)
        wire_fail(&file->offsets);
    WireReader wire = wire_at(&file->offsets,
                              wire_position(&file->offsets) + (uint64_t)OFFSET_BYTES * home.number);
    wire = wire_at(&wire, wire_get_offset(&wire));
    if (wire_get_uint(&wire) != kind)
        wire_fail(&wire);
    return (CmxReader){ unit, file, wire };
}

/* One that can lead back to itself stores its result in the file's `entries` at once. */
typedef const void *EntryReader(CmxReader *reader, Import home);

static void *entry_at(Unit *unit, Import home, EntryKind kind, EntryReader *read)
{
    CmxFile *file = home.file;
    if (home.number >= file->entry_count || file->entries[home.number] == NULL) {
        CmxReader reader = open_entry(unit, home, kind);
        file->entries[home.number] = (void *)read(&reader, home);
    }
    return file->entries[home.number];
}

static const void *copied_entry(CmxReader *reader, uint64_t reference, EntryKind kind,
                                EntryReader *read)
{
    Import home = { reader->file, (uint32_t)reference - 1 };
    return reference > 0 ? entry_at(reader->unit, home, kind, read) : NULL;
}

Atom *cmx_get_constant(CmxReader *reader, uint32_t form)
{
    Unit *unit = reader->unit;
    if (form == CMX_TAGGED || form == CMX_WORD)
        return unit_word(unit, form == CMX_WORD ? KIND_INT : KIND_VALUE,
                         wire_get_int(&reader->wire));
    if (form == CMX_FLOAT)
        return unit_float(unit, (Atom){ .word = (int64_t)wire_get_word(&reader->wire) }.real);
    if (form == CMX_NOTHING)
        return NULL;
    const Symbol *symbol = wire_get_symbol(&reader->wire);
    return form == CMX_FOREIGN ? unit_foreign(unit, symbol)
                               : static_named(unit, symbol, get_identity(reader));
}

static Atom *get_constant(CmxReader *reader)
{
    return cmx_get_constant(reader, wire_get_below(&reader->wire, CMX_VAR));
}

static const Fact **get_facts(CmxReader *reader, uint32_t count)
{
    if (!wire_get_uint(&reader->wire))
        return NULL;
    const Fact **facts = ARENA_ARRAY(arena_of(reader->unit), const Fact *, count);
    for (uint32_t i = 0; i < count; i++)
        facts[i] = cmx_get_fact(reader);
    return facts;
}

Static *static_force(Unit *unit, Static *data)
{
    if (data->pending == NULL)
        return data;
    CmxReader reader = open_entry(unit, *data->pending, ENTRY_STATIC);
    WireReader *wire = &reader.wire;
    data->pending = NULL;
    data->kind = wire_get_below(wire, STATIC_FOREIGN);
    if (data->kind == STATIC_CLOSURE) {
        cmx_get_group(&reader); /* which describes its statics */
        return data;
    }
    data->text = wire_get_optional_symbol(wire);
    data->is_mutable = wire_get_uint(wire);
    data->tag = wire_get_below(wire, UINT8_MAX + 1);
    data->box = wire_get_below(wire, BOX_NATIVEINT + 1);
    data->count = wire_get_count(wire);
    data->fields = ARENA_ARRAY(arena_of(unit), Atom *, data->count);
    for (uint32_t i = 0; i < data->count; i++)
        data->fields[i] = get_constant(&reader);
    data->facts = get_facts(&reader, data->count);
    return data;
}

static void read_group_statics(CmxReader *reader, Group *group)
{
    group->statics = ARENA_ARRAY(arena_of(reader->unit), Static *, group->function_count);
    for (uint32_t i = 0; i < group->function_count; i++) {
        Static *data = group->statics[i] = get_constant(reader)->data;
        data->pending = NULL;
        data->kind = STATIC_CLOSURE;
        data->group = group;
        data->index = i;
    }
}

static const void *read_group(CmxReader *reader, Import home)
{
    WireReader *wire = &reader->wire;
    uint32_t function_count = wire_get_count(wire);
    Group *group = group_new(reader->unit, function_count, wire_get_count(wire));
    home.file->entries[home.number] = group;
    settle(reader->unit, group, home);
    group->is_imported = group->is_shared = true;
    if (wire_get_uint(wire))
        read_group_statics(reader, group);
    if (wire_get_uint(wire)) {
        group->family = cmx_get_group(reader);
        group->parent = cmx_get_group(reader);
        group->via = cmx_origin(reader, wire_get_uint(wire));
    }
    for (uint32_t i = 0; i < function_count; i++)
        group->functions[i] = cmx_get_code(reader);
    group->assumed = get_facts(reader, group->slot_count);
    return group;
}

Group *cmx_get_group(CmxReader *reader)
{
    return entry_at(reader->unit, get_identity(reader), ENTRY_GROUP, read_group);
}

static const void *read_code(CmxReader *reader, Import home)
{
    Unit *unit = reader->unit;
    WireReader *wire = &reader->wire;
    Code *code = home.file->entries[home.number] = ARENA_NEW(arena_of(unit), Code);
    settle(unit, code, home);
    vec_push(arena_of(unit), &unit->importer->codes, code);
    code->is_imported = true;
    code->state = CODE_DONE;
    code->name = wire_get_symbol(wire);
    code->symbol = wire_get_optional_symbol(wire);
#define GET_FIELD(field) code->field = wire_get_int(wire);
    CMX_CODE_FIELDS(GET_FIELD)
#undef GET_FIELD
    code->definition = cmx_get_definition(reader);
    const Origin *loop = cmx_origin(reader, wire_get_uint(wire));
    code->loop_site = loop != NULL ? loop->site : NULL;
    code->partial_site = cmx_origin(reader, wire_get_uint(wire));
    code->result_shape = cmx_get_shape(reader);
    code->group = cmx_get_group(reader);
    code->summary.result = cmx_get_fact(reader);
    code->assumed = get_facts(reader, code->param_count);
    if (code->symbol != NULL) {
        code->pending = ARENA_NEW(arena_of(unit), Import);
        *code->pending = (Import){ home.file, wire_position(wire) };
    }
    return code;
}

Code *cmx_get_code(CmxReader *reader)
{
    return entry_at(reader->unit, get_identity(reader), ENTRY_CODE, read_code);
}

static const void *read_fact(CmxReader *reader, Import home)
{
    (void)home;
    Unit *unit = reader->unit;
    WireReader *wire = &reader->wire;
    switch ((FactKind)wire_get_below(wire, FACT_SHAPE + 1)) {
    case FACT_CONSTANT:
        return fact_constant(unit, get_constant(reader));
    case FACT_BLOCK: {
        uint32_t tag = wire_get_below(wire, UINT8_MAX + 1);
        uint32_t count = wire_get_count(wire);
        return fact_block(unit, tag, get_facts(reader, count), count);
    }
    case FACT_CLOSURE: {
        Group *group = cmx_get_group(reader);
        return fact_closure(unit, group, wire_get_below(wire, group->function_count));
    }
    case FACT_SHAPE:
        return fact_shape(unit, cmx_get_shape(reader));
    }
    UNREACHABLE();
}

const Fact *cmx_get_fact(CmxReader *reader)
{
    return copied_entry(reader, wire_get_uint(&reader->wire), ENTRY_FACT, read_fact);
}

static const void *read_shape(CmxReader *reader, Import home)
{
    (void)home;
    Shape *shape = ARENA_NEW(arena_of(reader->unit), Shape);
    shape->kind = wire_get_below(&reader->wire, SHAPE_FLOAT_RECORD + 1);
    shape->field_count = wire_get_below(&reader->wire, UINT32_MAX);
    if (wire_get_uint(&reader->wire))
        shape->fields = ARENA_ARRAY(arena_of(reader->unit), const Shape *, shape->field_count);
    for (uint32_t i = 0; shape->fields != NULL && i < shape->field_count; i++)
        shape->fields[i] = cmx_get_shape(reader);
    return shape;
}

const Shape *cmx_get_shape(CmxReader *reader)
{
    ShapeKind kind = wire_get_below(&reader->wire, SHAPE_FLOAT_RECORD + 1);
    return kind < SHAPE_TUPLE
               ? shape_scalar(kind)
               : copied_entry(reader, wire_get_uint(&reader->wire), ENTRY_SHAPE, read_shape);
}

static const void *read_definition(CmxReader *reader, Import home)
{
    (void)home;
    Definition *definition = ARENA_NEW(arena_of(reader->unit), Definition);
    definition->kind = wire_get_below(&reader->wire, DEFINITION_INTERFACE + 1);
    definition->name = wire_get_symbol(&reader->wire);
    definition->loc = wire_get_loc(&reader->wire);
    definition->hash = wire_get_word(&reader->wire);
    definition->site_counts[SITE_CALL] = wire_get_below(&reader->wire, UINT32_MAX);
    return definition;
}

const Definition *cmx_get_definition(CmxReader *reader)
{
    return copied_entry(reader, wire_get_uint(&reader->wire), ENTRY_DEFINITION, read_definition);
}

static const void *read_origin(CmxReader *reader, Import home)
{
    (void)home;
    SiteTable *sites = reader->unit->sites;
    const Definition *owner = cmx_get_definition(reader);
    SiteKind kind = wire_get_below(&reader->wire, SITE_KIND_COUNT);
    uint32_t ordinal = wire_get_below(&reader->wire, UINT32_MAX);
    const Site *site = site_at(sites, owner, kind, ordinal, wire_get_loc(&reader->wire));
    /* Not interned: only copies are compared, and a unit may have this one's name. */
    const Origin *via = cmx_origin(reader, wire_get_uint(&reader->wire));
    Origin origin = { .site = site,
                      .via = via,
                      .id = origin_id(site->id, via ? via->id : 0),
                      .depth = via ? via->depth + 1 : 0 };
    return arena_copy(arena_of(reader->unit), &origin, sizeof origin);
}

const Origin *cmx_origin(CmxReader *reader, uint64_t reference)
{
    return copied_entry(reader, reference, ENTRY_ORIGIN, read_origin);
}
