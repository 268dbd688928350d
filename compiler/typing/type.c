#include "compiler/typing/type.h"

Types types_new(Typer *typer, uint32_t count)
{
    return (Types){ count ? ARENA_ARRAY(typer->arena, Type *, count) : NULL, count, count };
}

Types types_fresh(Typer *typer, uint32_t count)
{
    Types types = types_new(typer, count);
    for (uint32_t i = 0; i < count; i++)
        types.items[i] = type_var(typer);
    return types;
}

Types types_one(Typer *typer, Type *type)
{
    Types types = types_new(typer, 1);
    types.items[0] = type;
    return types;
}

bool types_contain(Types types, Type *type)
{
    type = type_repr(type);
    for (uint32_t i = 0; i < types.count; i++)
        if (type_repr(types.items[i]) == type)
            return true;
    return false;
}

Type *type_new(Typer *typer, TypeKind kind, int32_t level)
{
    Type *type = TYPER_NEW(typer, Type);
    type->kind = kind;
    type->level = level;
    type->id = ++typer->last_type_id;
    return type;
}

Type *type_var(Typer *typer)
{
    return type_new(typer, TYPE_VAR, typer->levels.current);
}

Type *type_arrow(Typer *typer, AstLabel label, Type *parameter, Mode *parameter_mode, Type *result,
                 Mode *return_mode)
{
    Type *type = type_new(typer, TYPE_ARROW, typer->levels.current);
    type->arrow.label = label;
    type->arrow.parameter = parameter;
    type->arrow.parameter_mode = parameter_mode;
    type->arrow.result = result;
    type->arrow.return_mode = return_mode;
    return type;
}

Type *type_tuple(Typer *typer, Types items)
{
    Type *type = type_new(typer, TYPE_TUPLE, typer->levels.current);
    type->tuple = items;
    return type;
}

Type *type_constr(Typer *typer, Path *path, Types arguments)
{
    Type *type = type_new(typer, TYPE_CONSTR, typer->levels.current);
    type->constr.path = path;
    type->constr.arguments = arguments;
    return type;
}

Type *type_poly(Typer *typer, Type *body, Types variables)
{
    Type *type = type_new(typer, TYPE_POLY, typer->levels.current);
    type->poly.body = body;
    type->poly.variables = variables;
    return type;
}

Type *type_object(Typer *typer, Type *fields)
{
    Type *type = type_new(typer, TYPE_OBJECT, typer->levels.current);
    type->object.fields = fields;
    return type;
}

Type *type_field(Typer *typer, const Symbol *name, Presence *presence, Type *type, Type *rest)
{
    Type *field = type_new(typer, TYPE_FIELD, typer->levels.current);
    field->field.name = name;
    field->field.presence = presence;
    field->field.type = type;
    field->field.rest = rest;
    return field;
}

Type *type_variant(Typer *typer, Row row)
{
    Type *type = type_new(typer, TYPE_VARIANT, typer->levels.current);
    type->row = arena_copy(typer->arena, &row, sizeof row);
    return type;
}

bool label_equal(AstLabel a, AstLabel b)
{
    return a.kind == b.kind && a.name == b.name;
}

Type *type_find(const Typer *typer, Type *type)
{
    Type *found = type_repr(type);
    if (typer->open_snapshots > 0 || typer->open_relations > 0)
        return found;
    while (type->kind == TYPE_LINK) {
        Type *next = type->link;
        type->link = found;
        type = next;
    }
    return found;
}

void type_link(Typer *typer, Type *from, Type *to)
{
    if (from->kind == TYPE_VAR && to->kind == TYPE_VAR && from->name != NULL &&
        (to->name == NULL || from->level < to->level)) {
        TRAIL(typer, to->name);
        to->name = from->name;
    }
    TRAIL(typer, from->kind);
    TRAIL(typer, from->link);
    from->kind = TYPE_LINK;
    from->link = to;
    if (to->height <= from->height)
        to->height = from->height + 1;
}

void type_set_level(Typer *typer, Type *type, int32_t level)
{
    TRAIL(typer, type->level);
    type->level = level;
}

void presence_link(Typer *typer, Presence *from, Presence *to)
{
    TRAIL(typer, *from);
    *from = (Presence){ PRESENCE_LINK, to };
}

void types_each(Types types, TypeVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < types.count; i++)
        visit(context, types.items[i]);
}

static void each_row_child(const Row *row, TypeVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < row->entries.count; i++) {
        RowField *field = row_field_repr(row->entries.items[i].field);
        if (field->kind == ROW_FIELD_PRESENT && field->argument != NULL)
            visit(context, field->argument);
        else if (field->kind == ROW_FIELD_EITHER)
            types_each(field->conjuncts, visit, context);
    }
    Type *more = type_repr(row->more);
    if (more->kind == TYPE_VARIANT) {
        each_row_child(more->row, visit, context);
    } else {
        visit(context, more);
        types_each(row->name.arguments, visit, context);
    }
}

void type_each_child(Type *type, TypeVisitor *visit, void *context)
{
    switch (type->kind) {
    case TYPE_VAR:
    case TYPE_NIL:
    case TYPE_UNIVAR:
        break;
    case TYPE_ARROW:
        visit(context, type->arrow.parameter);
        visit(context, type->arrow.result);
        break;
    case TYPE_TUPLE:
        types_each(type->tuple, visit, context);
        break;
    case TYPE_CONSTR:
        types_each(type->constr.arguments, visit, context);
        break;
    case TYPE_OBJECT:
        visit(context, type->object.fields);
        types_each(type->object.name.arguments, visit, context);
        break;
    case TYPE_FIELD:
        visit(context, type->field.type);
        visit(context, type->field.rest);
        break;
    case TYPE_VARIANT:
        each_row_child(type->row, visit, context);
        break;
    case TYPE_POLY:
        visit(context, type->poly.body);
        types_each(type->poly.variables, visit, context);
        break;
    case TYPE_PACKAGE:
        types_each(type->package.types, visit, context);
        break;
    case TYPE_LINK:
        visit(context, type->link);
        break;
    }
}

static Types map_types(Typer *typer, Types types, TypeMapper *map, void *context)
{
    Types mapped = types_new(typer, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        mapped.items[i] = map(context, types.items[i]);
    return mapped;
}

static const Row *map_row(Typer *typer, const Row *row, TypeMapper *map, void *context)
{
    Row *mapped = arena_copy(typer->arena, row, sizeof *row);
    uint32_t count = row->entries.count;
    mapped->more = map(context, row->more);
    bool shared = type_repr(mapped->more) == row_more(row) && row_more(row)->kind == TYPE_VAR;
    mapped->entries = (RowEntries){ ARENA_ARRAY(typer->arena, RowEntry, count), count, count };
    for (uint32_t i = 0; i < count; i++) {
        RowField *field = row_field_repr(row->entries.items[i].field);
        if (field->kind == ROW_FIELD_PRESENT && field->argument != NULL)
            field = row_field_present(typer, map(context, field->argument));
        else if (field->kind == ROW_FIELD_EITHER)
            field = row_field_copy(typer, field, map_types(typer, field->conjuncts, map, context),
                                   shared);
        mapped->entries.items[i] = (RowEntry){ row->entries.items[i].tag, field };
    }
    mapped->name.arguments = map_types(typer, row->name.arguments, map, context);
    return mapped;
}

void type_map_children(Typer *typer, Type *type, Type *copy, TypeMapper *map, void *context)
{
    switch (type->kind) {
    case TYPE_VAR:
    case TYPE_UNIVAR:
        copy->name = type->name;
        break;
    case TYPE_NIL:
        break;
    case TYPE_ARROW:
        copy->arrow = type->arrow;
        copy->arrow.parameter = map(context, type->arrow.parameter);
        copy->arrow.result = map(context, type->arrow.result);
        break;
    case TYPE_TUPLE:
        copy->tuple = map_types(typer, type->tuple, map, context);
        break;
    case TYPE_CONSTR:
        copy->constr.path = type->constr.path;
        copy->constr.arguments = map_types(typer, type->constr.arguments, map, context);
        break;
    case TYPE_OBJECT:
        copy->object.fields = map(context, type->object.fields);
        copy->object.name.path = type->object.name.path;
        copy->object.name.arguments = map_types(typer, type->object.name.arguments, map, context);
        break;
    case TYPE_FIELD:
        copy->field = type->field;
        copy->field.type = map(context, type->field.type);
        copy->field.rest = map(context, type->field.rest);
        break;
    case TYPE_VARIANT:
        copy->row = map_row(typer, row_repr(typer, type), map, context);
        break;
    case TYPE_POLY:
        copy->poly.variables = map_types(typer, type->poly.variables, map, context);
        copy->poly.body = map(context, type->poly.body);
        break;
    case TYPE_PACKAGE:
        copy->package = type->package;
        copy->package.types = map_types(typer, type->package.types, map, context);
        break;
    case TYPE_LINK:
        copy->link = map(context, type->link);
        break;
    }
    copy->kind = type->kind;
}

typedef struct {
    Typer *typer;
    uint32_t mark;
    Types found;
} Walk;

static void collect_variables(void *context, Type *type)
{
    Walk *walk = context;
    type = type_repr(type);
    if (!type_visit(type, walk->mark))
        return;
    if (type->kind == TYPE_VAR) {
        vec_push(walk->typer->arena, &walk->found, type);
        return;
    }
    if (type->kind == TYPE_OBJECT) {
        collect_variables(walk, type->object.fields);
        return;
    }
    if (type->kind == TYPE_VARIANT) {
        const Row *row = row_repr(walk->typer, type);
        if (row_is_static(row))
            type_visit(row_more(row), walk->mark);
    }
    type_each_child(type, collect_variables, walk);
}

Types type_free_variables(Typer *typer, Type *type)
{
    Walk walk = { .typer = typer, .mark = type_new_mark(typer) };
    collect_variables(&walk, type);
    return walk.found;
}

static void mark_reachable(void *mark, Type *type)
{
    type = type_repr(type);
    if (type_visit(type, *(uint32_t *)mark))
        type_each_child(type, mark_reachable, mark);
}

bool type_contains(Typer *typer, Type *type, Type *part)
{
    uint32_t mark = type_new_mark(typer);
    mark_reachable(&mark, type);
    return type_repr(part)->mark == mark;
}

static void default_modes(void *context, Type *type)
{
    Walk *walk = context;
    type = type_repr(type);
    if (!type_visit(type, walk->mark))
        return;
    if (type->kind == TYPE_ARROW) {
        mode_default(walk->typer, type->arrow.parameter_mode, MODE_GLOBAL);
        mode_default(walk->typer, type->arrow.return_mode, MODE_GLOBAL);
    }
    type_each_child(type, default_modes, walk);
}

void type_default_modes(Typer *typer, Type *type)
{
    Walk walk = { .typer = typer, .mark = type_new_mark(typer) };
    default_modes(&walk, type);
}
