#include "compiler/typing/classes/class_type.h"

#include "compiler/typing/print.h"
#include "compiler/typing/unify.h"

#include <stdlib.h>

Type *object_of_methods(Typer *typer, Methods methods)
{
    Type *fields = methods.rest;
    for (uint32_t i = methods.methods.count; i-- > 0;) {
        Method method = methods.methods.items[i];
        fields = type_field(typer, method.name, method.presence, method.type, fields);
    }
    return type_object(typer, fields);
}

static int compare_members(const void *first, const void *second)
{
    const ClassMember *a = first, *b = second;
    return a->is_method != b->is_method ? a->is_method - b->is_method
                                        : symbol_compare(a->name, b->name);
}

void class_members_sort(ClassMembers members)
{
    if (members.count > 1)
        qsort(members.items, members.count, sizeof *members.items, compare_members);
}

const ClassMember *class_member(const ClassType *type, bool is_method, const Symbol *name)
{
    if (type->members.count == 0)
        return NULL;
    ClassMember key = { .name = name, .is_method = is_method };
    return bsearch(&key, type->members.items, type->members.count, sizeof key, compare_members);
}

void class_adopt_methods(Typer *typer, ClassType *type)
{
    Methods all = object_methods(typer, type_repr(type->self));
    ClassMembers members = { 0 };
    for (uint32_t i = 0; i < all.methods.count; i++) {
        Method method = all.methods.items[i];
        if (presence_repr(method.presence)->kind == PRESENCE_PRESENT &&
            class_member(type, true, method.name) == NULL)
            vec_push(
                typer->arena, &members,
                (ClassMember){ method.name, method.type, .is_method = true, .is_virtual = true });
    }
    if (members.count == 0)
        return;
    for (uint32_t i = 0; i < type->members.count; i++)
        vec_push(typer->arena, &members, type->members.items[i]);
    class_members_sort(members);
    type->members = members;
}

ClassDecl *class_instance(Typer *typer, const ClassDecl *decl)
{
    Copier copier = copier_begin(typer);
    return class_decl_map(typer, decl, copier_map, &copier);
}

Type *class_name_self(Typer *typer, const ClassDecl *instance)
{
    Type *self = type_repr(instance->type.self);
    TypeName name = { instance->path, types_one(typer, object_row(self)) };
    for (uint32_t i = 0; i < instance->parameters.count; i++)
        vec_push(typer->arena, &name.arguments, instance->parameters.items[i]);
    self->object.name = name;
    return self;
}

/* ---- Generalising self ---- */

typedef struct {
    Typer *typer;
    Map parents; /* of each young node, a Types */
    Types young;
    Type *parent;
} Graph;

static void add_to_graph(void *context, Type *type)
{
    Graph *graph = context;
    Typer *typer = graph->typer;
    type = type_repr(type);
    if (type->level <= typer->levels.current)
        return;
    Types *parents = map_get(&graph->parents, MAP_KEY(type));
    Type *parent = graph->parent;
    if (parents == NULL) {
        parents = TYPER_NEW(typer, Types);
        map_put(typer->arena, &graph->parents, MAP_KEY(type), parents);
        vec_push(typer->arena, &graph->young, type);
        graph->parent = type;
        type_each_child(type, add_to_graph, graph);
        graph->parent = parent;
    }
    if (parent != NULL)
        vec_push(typer->arena, parents, parent);
}

static void generalize_upwards(Graph *graph, Type *type)
{
    const Types *parents = map_get(&graph->parents, MAP_KEY(type));
    if (parents == NULL)
        return;
    map_put(graph->typer->arena, &graph->parents, MAP_KEY(type), NULL);
    type_set_level(graph->typer, type, GENERIC_LEVEL);
    for (uint32_t i = 0; i < parents->count; i++)
        generalize_upwards(graph, parents->items[i]);
    if (type->kind == TYPE_VARIANT && row_more(type->row)->kind != TYPE_UNIVAR)
        generalize_upwards(graph, row_more(type->row));
}

void class_generalize_self(Typer *typer, const ClassDecl *decl)
{
    Graph graph = { .typer = typer };
    class_decl_each_type(decl, add_to_graph, &graph);
    generalize_upwards(&graph, object_row(decl->type.self));
    for (uint32_t i = 0; i < graph.young.count; i++)
        if (graph.young.items[i]->level == GENERIC_LEVEL)
            generalize_upwards(&graph, graph.young.items[i]);
    for (uint32_t i = 0; i < graph.young.count; i++)
        if (graph.young.items[i]->level != GENERIC_LEVEL)
            type_set_level(typer, graph.young.items[i], typer->levels.current);
}

void class_generalize(Typer *typer, const ClassDecl *decl)
{
    Graph graph = { .typer = typer };
    class_decl_each_type(decl, add_to_graph, &graph);
    for (uint32_t i = 0; i < graph.young.count; i++)
        type_set_level(typer, graph.young.items[i], GENERIC_LEVEL);
}

/* ---- Inclusion ---- */

static const char *about(Typer *typer, const ClassMember *member, const char *complaint)
{
    return arena_format(typer->arena, "The %s %s %s.",
                        member->is_method ? "method" : "instance variable", member->name->text,
                        complaint);
}

static const char *member_complaint(const ClassMember *actual, const ClassMember *expected)
{
    if (actual == NULL)
        return "is missing from the first";
    if (actual->is_virtual && !expected->is_virtual)
        return "is virtual, and cannot become concrete";
    if (actual->is_method && !actual->is_private && expected->is_private)
        return "is public, and cannot become private";
    return expected->is_mutable && !actual->is_mutable ? "is immutable, and cannot become mutable"
                                                       : NULL;
}

static const char *members_mismatch(Typer *typer, const ClassType *actual,
                                    const ClassType *expected)
{
    for (uint32_t i = 0; i < actual->members.count; i++) {
        const ClassMember *member = &actual->members.items[i];
        if (class_member(expected, member->is_method, member->name) != NULL)
            continue;
        if (member->is_virtual)
            return about(typer, member, "is virtual, and cannot be hidden");
        if (member->is_method && !member->is_private)
            return about(typer, member, "is public, and cannot be hidden");
    }
    for (uint32_t i = 0; i < expected->members.count; i++) {
        const ClassMember *member = &expected->members.items[i];
        const char *complaint =
            member_complaint(class_member(actual, member->is_method, member->name), member);
        if (complaint != NULL)
            return about(typer, member, complaint);
    }
    return NULL;
}

/* The types that inclusion compares, with the members that `model` has. */
static Types compared_types(Typer *typer, const ClassDecl *decl, const ClassType *model)
{
    Types types = types_one(typer, decl->type.function);
    for (uint32_t i = 0; i < decl->parameters.count; i++)
        vec_push(typer->arena, &types, decl->parameters.items[i]);
    for (uint32_t i = 0; i < model->members.count; i++) {
        const ClassMember *member = &model->members.items[i];
        vec_push(typer->arena, &types,
                 class_member(&decl->type, member->is_method, member->name)->type);
    }
    return types;
}

const char *class_decl_mismatch(Typer *typer, Env *env, const ClassDecl *actual,
                                const ClassDecl *expected)
{
    if (actual->parameters.count != expected->parameters.count)
        return "They have different numbers of parameters.";
    if (actual->constructor == NULL && expected->constructor != NULL)
        return "A virtual class cannot become concrete.";
    const char *reason = members_mismatch(typer, &actual->type, &expected->type);
    if (reason != NULL)
        return reason;
    const Mismatch *mismatch =
        types_more_general(typer, env, true, compared_types(typer, actual, &expected->type),
                           compared_types(typer, expected, &expected->type));
    if (mismatch == NULL)
        return NULL;
    if (mismatch->kind == MISMATCH_METHOD_TYPES)
        return arena_format(typer->arena, "The types of the method %s differ.",
                            mismatch->name->text);
    Printer *printer = printer_new(typer, env);
    const char *first = print_type(printer, mismatch->trace.items[0].actual);
    return arena_format(typer->arena, "The type %s does not match %s.", first,
                        print_type(printer, mismatch->trace.items[0].expected));
}
