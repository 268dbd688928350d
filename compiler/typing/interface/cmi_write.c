/* Encodes a signature so that cmi_read.c can decode each declaration by itself. */
#include "compiler/support/wire.h"
#include "compiler/typing/declaration.h"
#include "compiler/typing/interface/cmi.h"
#include "compiler/typing/predef.h"

typedef struct {
    Typer *typer;
    WireWriter wire;
    Map ident_numbers, type_numbers; /* from 1 */
} Writer;

static void put(Writer *w, uint64_t value)
{
    wire_put_uint(&w->wire, value);
}

static void put_ident(Writer *w, const Ident *ident)
{
    uintptr_t number = (uintptr_t)map_get(&w->ident_numbers, MAP_KEY(ident));
    if (number == 0) {
        number = w->ident_numbers.count + 1;
        map_put(w->wire.arena, &w->ident_numbers, MAP_KEY(ident), (void *)number);
    }
    put(w, number);
    wire_put_symbol(&w->wire, ident->name);
}

static void put_name(Writer *w, const Ident *ident)
{
    switch (ident->kind) {
    case IDENT_LOCAL:
        put(w, CMI_LOCAL);
        put_ident(w, ident);
        return;
    case IDENT_UNIT:
        put(w, CMI_UNIT);
        wire_put_symbol(&w->wire, ident->name);
        return;
    case IDENT_PREDEF: {
        PredefType which = 0;
        while (predef_path(w->typer, which) != ident->path)
            which++;
        put(w, CMI_PREDEF);
        put(w, which);
        return;
    }
    }
}

static void put_path(Writer *w, const Path *path)
{
    switch (path->kind) {
    case PATH_IDENT:
        put_name(w, path->ident);
        return;
    case PATH_DOT:
        put(w, CMI_DOT);
        put_path(w, path->dot.parent);
        wire_put_symbol(&w->wire, path->dot.name);
        return;
    case PATH_APPLY:
        put(w, CMI_APPLY);
        put_path(w, path->apply.functor);
        put_path(w, path->apply.argument);
        return;
    }
}

/* ---- Types ---- */

static void put_type(Writer *w, Type *type);

static void put_types(Writer *w, Types types)
{
    put(w, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        put_type(w, types.items[i]);
}

static void put_optional_type(Writer *w, Type *type)
{
    put(w, type != NULL);
    if (type != NULL)
        put_type(w, type);
}

static void put_type_name(Writer *w, TypeName name)
{
    put(w, name.path != NULL);
    if (name.path != NULL) {
        put_path(w, name.path);
        put_types(w, name.arguments);
    }
}

static void put_mode(Writer *w, Mode *mode)
{
    mode_default(w->typer, mode, MODE_GLOBAL);
    put(w, mode_is_local(mode));
}

static void put_row(Writer *w, const Row *row)
{
    put(w, row->entries.count);
    for (uint32_t i = 0; i < row->entries.count; i++) {
        const RowField *field = row_field_repr(row->entries.items[i].field);
        wire_put_symbol(&w->wire, row->entries.items[i].tag);
        put(w, field->kind);
        if (field->kind == ROW_FIELD_PRESENT) {
            put_optional_type(w, field->argument);
        } else if (field->kind == ROW_FIELD_EITHER) {
            put(w, field->constant);
            put_types(w, field->conjuncts);
        }
    }
    put_type(w, row->more);
    put(w, row->closed);
    put(w, row->fixed);
    put_type_name(w, row->name);
}

static void put_type(Writer *w, Type *type)
{
    type = type_repr(type);
    uintptr_t number = (uintptr_t)map_get(&w->type_numbers, MAP_KEY(type));
    if (number != 0) {
        put(w, CMI_SHARED_TYPE + number - 1);
        return;
    }
    number = w->type_numbers.count + 1;
    map_put(w->wire.arena, &w->type_numbers, MAP_KEY(type), (void *)number);
    put(w, type->kind);
    switch (type->kind) {
    case TYPE_VAR:
    case TYPE_UNIVAR:
        wire_put_symbol(&w->wire, type->name);
        return;
    case TYPE_ARROW:
        put(w, type->arrow.label.kind);
        if (type->arrow.label.kind != AST_LABEL_NONE)
            wire_put_symbol(&w->wire, type->arrow.label.name);
        put_mode(w, type->arrow.parameter_mode);
        put_mode(w, type->arrow.return_mode);
        put_type(w, type->arrow.parameter);
        put_type(w, type->arrow.result);
        return;
    case TYPE_TUPLE:
        put_types(w, type->tuple);
        return;
    case TYPE_CONSTR:
        put_path(w, type->constr.path);
        put_types(w, type->constr.arguments);
        return;
    case TYPE_OBJECT:
        put_type(w, type->object.fields);
        put_type_name(w, type->object.name);
        return;
    case TYPE_FIELD:
        wire_put_symbol(&w->wire, type->field.name);
        put_type(w, type->field.type);
        put_type(w, type->field.rest);
        return;
    case TYPE_NIL:
        return;
    case TYPE_VARIANT:
        put_row(w, row_repr(w->typer, type));
        return;
    case TYPE_POLY:
        put_type(w, type->poly.body);
        put_types(w, type->poly.variables);
        return;
    case TYPE_PACKAGE:
        put_path(w, type->package.path);
        put_types(w, type->package.types);
        for (uint32_t i = 0; i < type->package.types.count; i++)
            wire_put_symbol(&w->wire, type->package.names[i]);
        return;
    case TYPE_LINK:
        break;
    }
    UNREACHABLE();
}

/* ---- Declarations ---- */

static void put_value(Writer *w, const ValueDesc *value)
{
    put_type(w, value->type);
    if (value->kind != VALUE_EXTERNAL)
        return;
    const External *external = value->external;
    wire_put_symbol(&w->wire, external->name);
    wire_put_symbol(&w->wire, external->native_name);
    put(w, external->no_alloc);
    put(w, external->arity);
    for (uint32_t i = 0; i <= external->arity; i++) {
        put(w, external->positions[i].repr);
        put(w, external->positions[i].local_opt);
    }
}

static void put_labels(Writer *w, LabelDescs labels)
{
    put(w, labels.count);
    for (uint32_t i = 0; i < labels.count; i++) {
        const LabelDesc *label = labels.items[i];
        wire_put_symbol(&w->wire, label->name);
        put(w, label->is_mutable);
        put(w, label->is_global);
        put_type(w, label->type);
    }
}

static void put_constructor(Writer *w, const ConstructorDesc *constructor)
{
    wire_put_symbol(&w->wire, constructor->name);
    put(w, constructor->is_gadt);
    put(w, constructor->is_private);
    put(w, constructor->has_fragile_argument);
    if (constructor->is_gadt || constructor->repr == CONSTRUCTOR_EXTENSION)
        put_type(w, constructor->result);
    put(w, constructor->inline_record != NULL);
    if (constructor->inline_record != NULL) {
        put_labels(w, constructor->inline_record->labels);
        return;
    }
    put_types(w, constructor->arguments);
    put(w, constructor->global_arguments != NULL);
    for (uint32_t i = 0; constructor->global_arguments && i < constructor->arguments.count; i++)
        put(w, constructor->global_arguments[i]);
}

static void put_type_decl(Writer *w, const TypeDecl *decl)
{
    put(w, decl->kind);
    put(w, decl->is_private);
    put(w, decl->is_unboxed);
    put(w, decl->immediacy);
    put(w, decl->record_repr);
    put_types(w, decl->parameters);
    for (uint32_t i = 0; i < decl->parameters.count; i++)
        put(w, decl->variance[i]);
    put_optional_type(w, decl->manifest);
    put_labels(w, decl->labels);
    put(w, decl->constructors.count);
    for (uint32_t i = 0; i < decl->constructors.count; i++)
        put_constructor(w, decl->constructors.items[i]);
}

static void put_class(Writer *w, const ClassDecl *decl)
{
    put_path(w, decl->path);
    put(w, decl->is_virtual);
    put_types(w, decl->parameters);
    put_type(w, decl->type.function);
    put_type(w, decl->type.self);
    put_optional_type(w, decl->constructor);
    put(w, decl->type.members.count);
    for (uint32_t i = 0; i < decl->type.members.count; i++) {
        const ClassMember *member = &decl->type.members.items[i];
        wire_put_symbol(&w->wire, member->name);
        put_type(w, member->type);
        put(w, member->is_method);
        put(w, member->is_virtual);
        put(w, member->is_private);
        put(w, member->is_mutable);
    }
}

/* ---- Modules ---- */

static void put_signature(Writer *w, SigItems items);

static void put_module_type(Writer *w, const ModuleType *type)
{
    put(w, type != NULL ? type->kind : CMI_NO_MODULE_TYPE);
    if (type == NULL)
        return;
    switch (type->kind) {
    case MODULE_TYPE_IDENT:
    case MODULE_TYPE_ALIAS:
        put_path(w, type->path);
        return;
    case MODULE_TYPE_SIGNATURE:
        put_signature(w, signature_items(w->typer, type->signature));
        return;
    case MODULE_TYPE_FUNCTOR:
        put(w, type->functor.name != NULL);
        if (type->functor.name != NULL)
            put_ident(w, type->functor.name);
        put_module_type(w, type->functor.parameter);
        put_module_type(w, type->functor.result);
        return;
    }
}

static void put_declaration(Writer *w, const SigItem *item)
{
    w->type_numbers = (Map){ 0 };
    wire_put_loc(&w->wire, item->loc);
    wire_put_symbol(&w->wire, item->deprecation);
    switch (item->space) {
    case NAMESPACE_VALUE:
        put_value(w, item->value);
        return;
    case NAMESPACE_TYPE:
        put_type_decl(w, item->type);
        return;
    case NAMESPACE_EXTENSION:
        put_constructor(w, item->extension);
        return;
    case NAMESPACE_MODULE:
    case NAMESPACE_MODULE_TYPE:
        put_module_type(w, item->module);
        return;
    case NAMESPACE_CLASS:
    case NAMESPACE_CLASS_TYPE:
        put_class(w, item->class_decl);
        return;
    case NAMESPACE_CONSTRUCTOR:
    case NAMESPACE_LABEL:
        break;
    }
    UNREACHABLE();
}

static void put_signature(Writer *w, SigItems items)
{
    uint32_t *slots = ARENA_ARRAY(w->wire.arena, uint32_t, items.count);
    put(w, items.count);
    uint32_t end = wire_reserve_offset(&w->wire);
    for (uint32_t i = 0; i < items.count; i++) {
        const SigItem *item = items.items[i];
        put(w, item->space);
        put(w, item->recursion);
        put(w, item->has_field);
        put(w, item->is_ghost);
        put_ident(w, item->ident);
        slots[i] = wire_reserve_offset(&w->wire);
    }
    for (uint32_t i = 0; i < items.count; i++) {
        wire_patch_offset(&w->wire, slots[i], wire_offset(&w->wire));
        put_declaration(w, item_force(w->typer, items.items[i]));
    }
    wire_patch_offset(&w->wire, end, wire_offset(&w->wire));
}

Bytes cmi_encode(Typer *typer, CompiledInterface *interface)
{
    Writer writer = { typer, .wire = { .arena = typer->arena } };
    WireWriter *wire = &writer.wire;
    wire_put_symbol(wire, interface->name);
    wire_put_word(wire, interface->source_hash.exact);
    wire_put_word(wire, interface->source_hash.shape);
    put(&writer, interface->imports.count);
    for (uint32_t i = 0; i < interface->imports.count; i++) {
        wire_put_symbol(wire, interface->imports.items[i].name);
        wire_put_word(wire, interface->imports.items[i].digest);
    }
    uint32_t ident_count = wire_reserve_offset(wire);
    put_signature(&writer, interface->items);
    wire_patch_offset(wire, ident_count, writer.ident_numbers.count);
    return wire_finish(wire, WIRE_INTERFACE, &interface->digest);
}
