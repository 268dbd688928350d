/* Decodes what cmi_write.c encodes, each declaration when it is first needed. */
#include "compiler/support/wire.h"
#include "compiler/typing/declaration.h"
#include "compiler/typing/interface/cmi.h"
#include "compiler/typing/interface/units.h"
#include "compiler/typing/predef.h"

struct Interface {
    WireReader start;
    Ident **idents; /* by number; NULL until met */
    uint32_t ident_count;
};

typedef struct {
    Typer *typer;
    Interface *interface;
    WireReader wire;
    Types nodes;
} Reader;

static bool get_flag(Reader *r)
{
    return wire_get_below(&r->wire, 2);
}

static Ident *get_ident(Reader *r)
{
    Ident **ident = &r->interface->idents[wire_get_below(&r->wire, r->interface->ident_count + 1)];
    const Symbol *name = wire_get_symbol(&r->wire);
    if (*ident == NULL)
        *ident = ident_new(r->typer, IDENT_LOCAL, name, LOWEST_LEVEL);
    return *ident;
}

static Path *get_path(Reader *r)
{
    switch ((CmiPathTag)wire_get_below(&r->wire, CMI_PATH_TAGS)) {
    case CMI_LOCAL:
        return get_ident(r)->path;
    case CMI_UNIT:
        return units_ident(r->typer, wire_get_symbol(&r->wire))->path;
    case CMI_PREDEF:
        return predef_path(r->typer, wire_get_below(&r->wire, PREDEF_TYPE_COUNT));
    case CMI_DOT: {
        Path *parent = get_path(r);
        return path_dot(r->typer, parent, wire_get_symbol(&r->wire));
    }
    case CMI_APPLY: {
        Path *functor = get_path(r);
        return path_apply(r->typer, functor, get_path(r));
    }
    case CMI_PATH_TAGS:
        break;
    }
    UNREACHABLE();
}

/* ---- Types ---- */

static Type *get_type(Reader *r);

static Types get_types(Reader *r)
{
    Types types = types_new(r->typer, wire_get_count(&r->wire));
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = get_type(r);
    return types;
}

static Type *get_optional_type(Reader *r)
{
    return get_flag(r) ? get_type(r) : NULL;
}

static TypeName get_type_name(Reader *r)
{
    if (!get_flag(r))
        return (TypeName){ 0 };
    Path *path = get_path(r);
    return (TypeName){ path, get_types(r) };
}

static Mode *get_mode(Reader *r)
{
    return get_flag(r) ? r->typer->local : r->typer->global;
}

static RowField *get_row_field(Reader *r)
{
    RowFieldKind kind = wire_get_below(&r->wire, ROW_FIELD_LINK);
    if (kind == ROW_FIELD_ABSENT)
        return r->typer->absent;
    if (kind == ROW_FIELD_PRESENT)
        return row_field_present(r->typer, get_optional_type(r));
    bool constant = get_flag(r);
    return row_field_either(r->typer, constant, get_types(r), false);
}

static const Row *get_row(Reader *r)
{
    Row *row = TYPER_NEW(r->typer, Row);
    for (uint32_t count = wire_get_count(&r->wire); count > 0; count--) {
        const Symbol *tag = wire_get_symbol(&r->wire);
        RowField *field = get_row_field(r);
        vec_push(r->typer->arena, &row->entries, row_entry(r->typer, tag, field));
    }
    row->more = get_type(r);
    row->closed = get_flag(r);
    row->fixed = get_flag(r);
    row->name = get_type_name(r);
    return row;
}

static void get_package(Reader *r, Type *type)
{
    type->package.path = get_path(r);
    type->package.types = get_types(r);
    type->package.names = ARENA_ARRAY(r->typer->arena, const Symbol *, type->package.types.count);
    for (uint32_t i = 0; i < type->package.types.count; i++)
        type->package.names[i] = wire_get_symbol(&r->wire);
}

static Type *get_type(Reader *r)
{
    uint32_t tag = wire_get_below(&r->wire, CMI_SHARED_TYPE + r->nodes.count);
    if (tag >= CMI_SHARED_TYPE)
        return r->nodes.items[tag - CMI_SHARED_TYPE];
    Type *type = type_new(r->typer, tag, GENERIC_LEVEL);
    vec_push(r->typer->arena, &r->nodes, type);
    switch (type->kind) {
    case TYPE_VAR:
    case TYPE_UNIVAR:
        type->name = wire_get_optional_symbol(&r->wire);
        break;
    case TYPE_ARROW:
        type->arrow.label.kind = wire_get_below(&r->wire, AST_LABEL_OPTIONAL + 1);
        if (type->arrow.label.kind != AST_LABEL_NONE)
            type->arrow.label.name = wire_get_symbol(&r->wire);
        type->arrow.parameter_mode = get_mode(r);
        type->arrow.return_mode = get_mode(r);
        type->arrow.parameter = get_type(r);
        type->arrow.result = get_type(r);
        break;
    case TYPE_TUPLE:
        type->tuple = get_types(r);
        break;
    case TYPE_CONSTR:
        type->constr.path = get_path(r);
        type->constr.arguments = get_types(r);
        break;
    case TYPE_OBJECT:
        type->object.fields = get_type(r);
        type->object.name = get_type_name(r);
        break;
    case TYPE_FIELD:
        type->field.name = wire_get_symbol(&r->wire);
        type->field.presence = r->typer->present;
        type->field.type = get_type(r);
        type->field.rest = get_type(r);
        break;
    case TYPE_VARIANT:
        type->row = get_row(r);
        break;
    case TYPE_POLY:
        type->poly.body = get_type(r);
        type->poly.variables = get_types(r);
        break;
    case TYPE_PACKAGE:
        get_package(r, type);
        break;
    case TYPE_NIL:
    case TYPE_LINK:
        break;
    }
    return type;
}

/* ---- Declarations ---- */

static const External *get_external(Reader *r)
{
    External *external = TYPER_NEW(r->typer, External);
    external->name = wire_get_symbol(&r->wire);
    external->native_name = wire_get_optional_symbol(&r->wire);
    external->no_alloc = get_flag(r);
    external->arity = wire_get_count(&r->wire);
    external->positions = ARENA_ARRAY(r->typer->arena, ExternalPosition, external->arity + 1);
    for (uint32_t i = 0; i <= external->arity; i++) {
        external->positions[i].repr = wire_get_below(&r->wire, NATIVE_UNTAGGED + 1);
        external->positions[i].local_opt = get_flag(r);
    }
    return external;
}

static ValueDesc *get_value(Reader *r, const SigItem *item)
{
    ValueDesc *value = TYPER_NEW(r->typer, ValueDesc);
    value->loc = item->loc;
    value->type = get_type(r);
    if (!item->has_field) {
        value->kind = VALUE_EXTERNAL;
        value->external = get_external(r);
    }
    return value;
}

static LabelDescs get_labels(Reader *r)
{
    LabelDescs labels = { 0 };
    for (uint32_t count = wire_get_count(&r->wire); count > 0; count--) {
        LabelDesc *label = TYPER_NEW(r->typer, LabelDesc);
        label->name = wire_get_symbol(&r->wire);
        label->is_mutable = get_flag(r);
        label->is_global = get_flag(r);
        label->type = get_type(r);
        vec_push(r->typer->arena, &labels, label);
    }
    return labels;
}

static ConstructorDesc *get_constructor(Reader *r, bool is_extension)
{
    ConstructorDesc *constructor = TYPER_NEW(r->typer, ConstructorDesc);
    constructor->name = wire_get_symbol(&r->wire);
    constructor->is_gadt = get_flag(r);
    constructor->is_private = get_flag(r);
    constructor->has_fragile_argument = get_flag(r);
    if (constructor->is_gadt || is_extension)
        constructor->result = get_type(r);
    if (get_flag(r)) {
        constructor->inline_record = TYPER_NEW(r->typer, TypeDecl);
        constructor->inline_record->labels = get_labels(r);
        return constructor;
    }
    constructor->arguments = get_types(r);
    if (get_flag(r)) {
        bool *global = ARENA_ARRAY(r->typer->arena, bool, constructor->arguments.count);
        for (uint32_t i = 0; i < constructor->arguments.count; i++)
            global[i] = get_flag(r);
        constructor->global_arguments = global;
    }
    return constructor;
}

static TypeDecl *get_type_decl(Reader *r, const SigItem *item)
{
    TypeDecl *decl = TYPER_NEW(r->typer, TypeDecl);
    decl->loc = item->loc;
    decl->kind = wire_get_below(&r->wire, DECL_OPEN + 1);
    decl->is_private = get_flag(r);
    decl->is_unboxed = get_flag(r);
    decl->immediacy = wire_get_below(&r->wire, IMMEDIATE_ON_64_BITS + 1);
    decl->record_repr = wire_get_below(&r->wire, RECORD_UNBOXED + 1);
    decl->parameters = get_types(r);
    decl->variance = ARENA_ARRAY(r->typer->arena, uint8_t, decl->parameters.count);
    for (uint32_t i = 0; i < decl->parameters.count; i++)
        decl->variance[i] = wire_get_below(&r->wire, VARIANCE_FULL + 1);
    decl->manifest = get_optional_type(r);
    decl->labels = get_labels(r);
    for (uint32_t count = wire_get_count(&r->wire); count > 0; count--) {
        ConstructorDesc *constructor = get_constructor(r, false);
        vec_push(r->typer->arena, &decl->constructors, constructor);
    }
    decl_describe(r->typer, decl, item->ident->path);
    return decl;
}

static ClassDecl *get_class(Reader *r)
{
    ClassDecl *decl = TYPER_NEW(r->typer, ClassDecl);
    decl->path = get_path(r);
    decl->is_virtual = get_flag(r);
    decl->parameters = get_types(r);
    decl->type.function = get_type(r);
    decl->type.self = get_type(r);
    decl->constructor = get_optional_type(r);
    for (uint32_t count = wire_get_count(&r->wire); count > 0; count--) {
        ClassMember member = { .name = wire_get_symbol(&r->wire) };
        member.type = get_type(r);
        member.is_method = get_flag(r);
        member.is_virtual = get_flag(r);
        member.is_private = get_flag(r);
        member.is_mutable = get_flag(r);
        vec_push(r->typer->arena, &decl->type.members, member);
    }
    return decl;
}

/* ---- Modules ---- */

static SigItems get_signature(Reader *r)
{
    uint32_t count = wire_get_count(&r->wire);
    uint32_t end = wire_get_offset(&r->wire);
    SigItems items = { ARENA_ARRAY(r->typer->arena, SigItem *, count), count, count };
    for (uint32_t i = 0; i < count; i++) {
        SigItem *item = items.items[i] = TYPER_NEW(r->typer, SigItem);
        item->space = wire_get_below(&r->wire, NAMESPACE_CONSTRUCTOR);
        item->recursion = wire_get_below(&r->wire, RECURSION_NEXT + 1);
        item->has_field = get_flag(r);
        item->is_ghost = get_flag(r);
        item->ident = get_ident(r);
        item->interface = r->interface;
        item->offset = wire_get_offset(&r->wire);
    }
    r->wire = wire_at(&r->wire, end);
    return items;
}

static ModuleType *get_module_type(Reader *r, bool may_be_absent)
{
    uint32_t tag = wire_get_below(&r->wire, CMI_NO_MODULE_TYPE + may_be_absent);
    if (tag == CMI_NO_MODULE_TYPE)
        return NULL;
    switch ((ModuleTypeKind)tag) {
    case MODULE_TYPE_IDENT:
    case MODULE_TYPE_ALIAS:
        return module_type_path(r->typer, tag, get_path(r));
    case MODULE_TYPE_SIGNATURE:
        return module_type_signature(r->typer, get_signature(r));
    case MODULE_TYPE_FUNCTOR: {
        Ident *name = get_flag(r) ? get_ident(r) : NULL;
        ModuleType *parameter = get_module_type(r, true);
        return module_type_functor(r->typer, name, parameter, get_module_type(r, false));
    }
    }
    UNREACHABLE();
}

void cmi_read_declaration(Typer *typer, SigItem *item)
{
    Reader reader = { typer, item->interface,
                      .wire = wire_at(&item->interface->start, item->offset) };
    item->loc = wire_get_loc(&reader.wire);
    item->deprecation = wire_get_optional_symbol(&reader.wire);
    switch (item->space) {
    case NAMESPACE_VALUE:
        item->value = get_value(&reader, item);
        return;
    case NAMESPACE_TYPE:
        item->type = get_type_decl(&reader, item);
        return;
    case NAMESPACE_EXTENSION:
        item->extension = get_constructor(&reader, true);
        item->extension->loc = item->loc;
        extension_describe(typer, item->extension, item->ident->path);
        return;
    case NAMESPACE_MODULE:
    case NAMESPACE_MODULE_TYPE:
        item->module = get_module_type(&reader, item->space == NAMESPACE_MODULE_TYPE);
        return;
    case NAMESPACE_CLASS:
    case NAMESPACE_CLASS_TYPE:
        item->class_decl = get_class(&reader);
        return;
    case NAMESPACE_CONSTRUCTOR:
    case NAMESPACE_LABEL:
        break;
    }
    UNREACHABLE();
}

CompiledInterface cmi_read(Typer *typer, const char *path)
{
    Interface *file = TYPER_NEW(typer, Interface);
    file->start = wire_open(typer->compiler, typer->arena, path, WIRE_INTERFACE);
    Reader reader = { typer, file, .wire = file->start };
    WireReader *wire = &reader.wire;
    CompiledInterface interface = { wire_get_symbol(wire), .digest = wire->file->digest };
    interface.source_hash.exact = wire_get_word(wire);
    interface.source_hash.shape = wire_get_word(wire);
    for (uint32_t count = wire_get_count(wire); count > 0; count--) {
        const Symbol *name = wire_get_symbol(wire);
        vec_push(typer->arena, &interface.imports, (InterfaceImport){ name, wire_get_word(wire) });
    }
    file->ident_count = wire_get_offset(wire);
    if (file->ident_count > (size_t)(wire->file->end - wire->file->body))
        wire_fail(wire);
    file->idents = ARENA_ARRAY(typer->arena, Ident *, file->ident_count + 1);
    interface.items = get_signature(&reader);
    return interface;
}
