#include "compiler/typing/declaration.h"

#include "compiler/typing/scheme.h"

#include <string.h>

Type *type_generic_constr(Typer *typer, Path *path, Types arguments)
{
    Type *type = type_new(typer, TYPE_CONSTR, GENERIC_LEVEL);
    type->constr.path = path;
    type->constr.arguments = arguments;
    return type;
}

static uint8_t *unknown_variance(Typer *typer, uint32_t arity)
{
    return memset(arena_alloc(typer->arena, arity), VARIANCE_UNKNOWN, arity);
}

TypeDecl *decl_abstract(Typer *typer, uint32_t arity, Loc loc)
{
    TypeDecl *decl = TYPER_NEW(typer, TypeDecl);
    decl->loc = loc;
    decl->parameters = types_new(typer, arity);
    for (uint32_t i = 0; i < arity; i++)
        decl->parameters.items[i] = type_new(typer, TYPE_VAR, GENERIC_LEVEL);
    decl->variance = unknown_variance(typer, arity);
    return decl;
}

TypeDecl *decl_copy(Typer *typer, const TypeDecl *decl)
{
    TypeDecl *copy = arena_copy(typer->arena, decl, sizeof *decl);
    copy->expansions = NULL;
    copy->open_constraints = 0;
    return copy;
}

bool decl_is_constrained(const TypeDecl *decl)
{
    for (uint32_t i = 0; i < decl->parameters.count; i++) {
        Type *parameter = type_repr(decl->parameters.items[i]);
        Types earlier = { decl->parameters.items, i, i };
        if (parameter->kind != TYPE_VAR || parameter->level != GENERIC_LEVEL ||
            types_contain(earlier, parameter))
            return true;
    }
    return false;
}

Types types_free_variables(Typer *typer, Types types)
{
    return type_free_variables(typer, type_tuple(typer, types));
}

/* ---- Derived descriptions ---- */

static void describe_labels(TypeDecl *decl, Type *record)
{
    for (uint32_t i = 0; i < decl->labels.count; i++) {
        LabelDesc *label = decl->labels.items[i];
        label->owner = decl;
        label->record = record;
        label->position = i;
    }
}

static void describe_inline_record(Typer *typer, ConstructorDesc *constructor, Path *parent)
{
    TypeDecl *record = constructor->inline_record;
    Types fields = types_new(typer, record->labels.count);
    for (uint32_t i = 0; i < fields.count; i++)
        fields.items[i] = record->labels.items[i]->type;
    record->kind = DECL_RECORD;
    record->parameters = types_free_variables(typer, fields);
    record->variance = unknown_variance(typer, record->parameters.count);
    record->is_private = constructor->is_private;
    record->is_unboxed = constructor->repr == CONSTRUCTOR_UNBOXED;
    record->inlined_in = constructor;
    record->record_repr = record->is_unboxed                           ? RECORD_UNBOXED
                          : constructor->repr == CONSTRUCTOR_EXTENSION ? RECORD_EXTENSION
                                                                       : RECORD_INLINED;
    Path *path = path_dot(typer, parent, constructor->name);
    Type *type = type_generic_constr(typer, path, record->parameters);
    describe_labels(record, type);
    constructor->arguments = types_one(typer, type);
}

static void describe_arguments(Typer *typer, ConstructorDesc *constructor, Path *parent)
{
    if (constructor->inline_record != NULL)
        describe_inline_record(typer, constructor, parent);
    constructor->existentials = (Types){ 0 };
    if (!constructor->is_gadt || constructor->arguments.count == 0)
        return;
    Types bound = type_free_variables(typer, constructor->result);
    Types used = types_free_variables(typer, constructor->arguments);
    for (uint32_t i = 0; i < used.count; i++)
        if (!types_contain(bound, used.items[i]))
            vec_push(typer->arena, &constructor->existentials, used.items[i]);
}

void decl_describe(Typer *typer, TypeDecl *decl, Path *path)
{
    if (decl->kind != DECL_RECORD && decl->kind != DECL_VARIANT)
        return;
    Type *self = type_generic_constr(typer, path, decl->parameters);
    describe_labels(decl, self);
    decl->constant_count = decl->block_count = 0;
    for (uint32_t i = 0; i < decl->constructors.count; i++) {
        ConstructorDesc *constructor = decl->constructors.items[i];
        constructor->owner = decl;
        constructor->is_private = decl->is_private;
        if (!constructor->is_gadt)
            constructor->result = self;
        if (constructor->arguments.count == 0 && constructor->inline_record == NULL) {
            constructor->repr = CONSTRUCTOR_CONSTANT;
            constructor->tag = decl->constant_count++;
        } else {
            constructor->repr = decl->is_unboxed ? CONSTRUCTOR_UNBOXED : CONSTRUCTOR_BLOCK;
            constructor->tag = decl->block_count++;
        }
        describe_arguments(typer, constructor, path);
    }
}

void extension_describe(Typer *typer, ConstructorDesc *constructor, Path *path)
{
    constructor->repr = CONSTRUCTOR_EXTENSION;
    constructor->extension = path;
    describe_arguments(typer, constructor, path);
}

/* ---- Copies ---- */

Type *copier_map(void *copier, Type *type)
{
    return copier_copy(copier, type);
}

static Types types_map(Typer *typer, Types types, TypeMapper *map, void *context)
{
    Types copies = types_new(typer, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        copies.items[i] = map(context, types.items[i]);
    return copies;
}

ConstructorDesc *constructor_map(Typer *typer, const ConstructorDesc *constructor, TypeMapper *map,
                                 void *context)
{
    ConstructorDesc *copy = arena_copy(typer->arena, constructor, sizeof *constructor);
    copy->result = map(context, constructor->result);
    copy->arguments = types_map(typer, constructor->arguments, map, context);
    copy->existentials = types_map(typer, constructor->existentials, map, context);
    if (constructor->inline_record != NULL) {
        copy->inline_record = decl_map(typer, constructor->inline_record, map, context);
        copy->inline_record->inlined_in = copy;
    }
    return copy;
}

TypeDecl *decl_map(Typer *typer, const TypeDecl *decl, TypeMapper *map, void *context)
{
    TypeDecl *copy = decl_copy(typer, decl);
    copy->parameters = types_map(typer, decl->parameters, map, context);
    if (decl->manifest != NULL)
        copy->manifest = map(context, decl->manifest);
    copy->labels = (LabelDescs){ 0 };
    for (uint32_t i = 0; i < decl->labels.count; i++) {
        LabelDesc *label = arena_copy(typer->arena, decl->labels.items[i], sizeof *label);
        label->owner = copy;
        label->record = map(context, label->record);
        label->type = map(context, label->type);
        vec_push(typer->arena, &copy->labels, label);
    }
    copy->constructors = (ConstructorDescs){ 0 };
    for (uint32_t i = 0; i < decl->constructors.count; i++) {
        ConstructorDesc *constructor =
            constructor_map(typer, decl->constructors.items[i], map, context);
        constructor->owner = copy;
        vec_push(typer->arena, &copy->constructors, constructor);
    }
    return copy;
}

static ClassType class_type_map(Typer *typer, const ClassType *type, TypeMapper *map, void *context)
{
    ClassType copy = { .function = map(context, type->function) };
    copy.self = map(context, type->self);
    for (uint32_t i = 0; i < type->members.count; i++) {
        ClassMember member = type->members.items[i];
        member.type = map(context, member.type);
        vec_push(typer->arena, &copy.members, member);
    }
    return copy;
}

ClassDecl *class_decl_map(Typer *typer, const ClassDecl *decl, TypeMapper *map, void *context)
{
    ClassDecl *copy = arena_copy(typer->arena, decl, sizeof *decl);
    copy->parameters = types_map(typer, decl->parameters, map, context);
    copy->type = class_type_map(typer, &decl->type, map, context);
    if (decl->constructor != NULL)
        copy->constructor = map(context, decl->constructor);
    return copy;
}

/* ---- Walks ---- */

static void visit_labels(const TypeDecl *decl, TypeVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < decl->labels.count; i++)
        visit(context, decl->labels.items[i]->type);
}

void constructor_each_argument(const ConstructorDesc *constructor, TypeVisitor *visit,
                               void *context)
{
    if (constructor->inline_record != NULL)
        visit_labels(constructor->inline_record, visit, context);
    else
        types_each(constructor->arguments, visit, context);
}

void decl_each_type(const TypeDecl *decl, TypeVisitor *visit, void *context)
{
    types_each(decl->parameters, visit, context);
    if (decl->manifest != NULL)
        visit(context, decl->manifest);
    visit_labels(decl, visit, context);
    for (uint32_t i = 0; i < decl->constructors.count; i++) {
        const ConstructorDesc *constructor = decl->constructors.items[i];
        constructor_each_argument(constructor, visit, context);
        if (constructor->is_gadt)
            visit(context, constructor->result);
    }
}

void class_decl_each_type(const ClassDecl *decl, TypeVisitor *visit, void *context)
{
    types_each(decl->parameters, visit, context);
    visit(context, decl->type.function);
    for (uint32_t i = 0; i < decl->type.members.count; i++)
        visit(context, decl->type.members.items[i].type);
    if (decl->constructor != NULL)
        visit(context, decl->constructor);
}
