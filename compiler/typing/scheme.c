#include "compiler/typing/scheme.h"

#include "compiler/typing/env.h"

static void generalize(void *context, Type *type)
{
    Typer *typer = context;
    type = type_repr(type);
    if (type->level <= typer->levels.current || type->level == GENERIC_LEVEL)
        return;
    type_set_level(typer, type, GENERIC_LEVEL);
    type_each_child(type, generalize, typer);
}

void type_generalize(Typer *typer, Type *type)
{
    generalize(typer, type);
}

static void generalize_structure(void *context, Type *type)
{
    Typer *typer = context;
    type = type_repr(type);
    if (type->level <= typer->levels.current || type->level == GENERIC_LEVEL)
        return;
    type_set_level(typer, type, type->kind == TYPE_VAR ? typer->levels.current : GENERIC_LEVEL);
    type_each_child(type, generalize_structure, typer);
}

void type_generalize_structure(Typer *typer, Type *type)
{
    generalize_structure(typer, type);
}

typedef struct {
    Typer *typer;
    Env *env;
    uint32_t covariant_mark, weak_mark;
    bool weak;
} Lowering;

static void lower_weak_variables(void *context, Type *type);

static void lower_as(Lowering lowering, Type *type, bool weak)
{
    lowering.weak |= weak;
    lower_weak_variables(&lowering, type);
}

static void lower_arguments(Lowering *lowering, Type *type)
{
    Types arguments = type->constr.arguments;
    TypeDecl *decl = env_find_type(lowering->typer, lowering->env, type->constr.path);
    if (decl != NULL && decl->kind == DECL_ABSTRACT) {
        Type *expansion = type_expand_once(lowering->typer, lowering->env, type, false);
        if (expansion != NULL) {
            lower_weak_variables(lowering, expansion);
            return;
        }
    }
    for (uint32_t i = 0; i < arguments.count; i++) {
        uint8_t variance = decl ? decl->variance[i] : VARIANCE_UNKNOWN;
        if (variance != 0)
            lower_as(*lowering, arguments.items[i], variance & VARIANCE_MAY_WEAK);
    }
}

static void lower_weak_variables(void *context, Type *type)
{
    Lowering *lowering = context;
    int32_t level = lowering->typer->levels.nongen;
    type = type_repr(type);
    if (type->level <= level || type->mark == lowering->weak_mark ||
        !type_visit(type, lowering->weak ? lowering->weak_mark : lowering->covariant_mark))
        return;
    if (type->kind == TYPE_VAR) {
        if (lowering->weak)
            type_set_level(lowering->typer, type, level);
    } else if (type->kind == TYPE_CONSTR) {
        if (type->constr.arguments.count > 0)
            lower_arguments(lowering, type);
    } else if (type->kind == TYPE_ARROW) {
        lower_as(*lowering, type->arrow.parameter, true);
        lower_weak_variables(lowering, type->arrow.result);
    } else if (type->kind == TYPE_PACKAGE) {
        for (uint32_t i = 0; i < type->package.types.count; i++)
            lower_as(*lowering, type->package.types.items[i], true);
    } else {
        type_each_child(type, lower_weak_variables, lowering);
    }
}

void type_lower_contravariant(Typer *typer, Env *env, Type *type)
{
    Lowering lowering = { .typer = typer, .env = env, .covariant_mark = type_new_mark(typer) };
    lowering.weak_mark = type_new_mark(typer);
    lower_weak_variables(&lowering, type);
}

bool type_is_closed_scheme(Typer *typer, Env *env, Type *type)
{
    Types variables = type_free_variables(typer, type);
    for (uint32_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->level != GENERIC_LEVEL) {
            Type *expansion = type_expand_once(typer, env, type, false);
            return expansion != NULL && type_is_closed_scheme(typer, env, expansion);
        }
    }
    return true;
}

Copier copier_begin(Typer *typer)
{
    return (Copier){ .typer = typer, .mark = type_new_mark(typer), .level = typer->levels.current };
}

void copier_replace(Copier *copier, Type *original, Type *replacement)
{
    original = type_repr(original);
    original->copy_mark = copier->mark;
    original->copy = replacement;
}

static void open_undecided_row(Typer *typer, Type *variant)
{
    const Row *row = variant->row;
    if (!row->closed || row_is_fixed(row) || row_is_static(row))
        return;
    Row opened = { .more = row->more };
    for (uint32_t i = 0; i < row->entries.count; i++)
        if (row->entries.items[i].field->kind != ROW_FIELD_EITHER)
            vec_push(typer->arena, &opened.entries, row->entries.items[i]);
    variant->row = arena_copy(typer->arena, &opened, sizeof opened);
}

static void renew_presence(Copier *copier, Type *field)
{
    Presence *presence = presence_repr(field->field.presence);
    if (presence->kind != PRESENCE_UNDECIDED)
        return;
    void **copy = map_slot(copier->typer->arena, &copier->shared, MAP_KEY(presence));
    if (*copy == NULL)
        *copy = TYPER_NEW(copier->typer, Presence);
    field->field.presence = *copy;
}

static bool is_shared_between_copies(const Copier *copier, Type *type)
{
    if (type->level == GENERIC_LEVEL)
        return false;
    if (type->kind == TYPE_VAR)
        return !copier->forget;
    return !copier->structure || type->kind == TYPE_UNIVAR ||
           (type->kind == TYPE_OBJECT && object_is_open(type));
}

static Type *copy_type(void *context, Type *type)
{
    Copier *copier = context;
    Typer *typer = copier->typer;
    type = type_repr(type);
    if (type->copy_mark == copier->mark)
        return type->copy;
    if (is_shared_between_copies(copier, type))
        return type;

    Type *copy = type_new(typer, TYPE_VAR, copier->level);
    if (type->kind == TYPE_VARIANT && row_more(type->row)->kind == TYPE_VAR) {
        void **twin = map_slot(typer->arena, &copier->shared, MAP_KEY(row_more(type->row)));
        if (*twin != NULL)
            return *twin;
        *twin = copy;
    }
    copy->scope = type->scope;
    copier_replace(copier, type, copy);
    if (type->kind == TYPE_VAR && !copier->keep_names)
        return copy;
    type_map_children(typer, type, copy, copy_type, copier);
    if (type->kind == TYPE_FIELD && type->level == GENERIC_LEVEL)
        renew_presence(copier, copy);
    if (type->kind == TYPE_VARIANT && copier->opens_rows)
        open_undecided_row(typer, copy);
    return copy;
}

Type *copier_copy(Copier *copier, Type *scheme)
{
    return copy_type(copier, scheme);
}

Types copier_copy_all(Copier *copier, Types schemes)
{
    Types copies = types_new(copier->typer, schemes.count);
    for (uint32_t i = 0; i < schemes.count; i++)
        copies.items[i] = copy_type(copier, schemes.items[i]);
    return copies;
}

Type *type_instance(Typer *typer, Type *scheme)
{
    scheme = type_find(typer, scheme);
    if (scheme->level != GENERIC_LEVEL)
        return scheme;
    Copier copier = copier_begin(typer);
    return copy_type(&copier, scheme);
}

Types types_instance(Typer *typer, Types schemes)
{
    Copier copier = copier_begin(typer);
    return copier_copy_all(&copier, schemes);
}

/* Opening a POLY copies just the nodes from which its variables can be reached, so the rest,
 * such as the type of the object that owns the method, keeps its identity. */
typedef struct Occurrence {
    Type *parent;
    struct Occurrence *next;
} Occurrence;

typedef struct {
    Copier copier;
    Type *poly, *parent;
    Map occurrences;
    uint32_t dependent; /* the mark of the nodes to copy */
    bool rigid;
} Opening;

static bool rebinds(const Opening *opening, const Type *type)
{
    return type->kind == TYPE_POLY &&
           types_contain(type->poly.variables, opening->poly->poly.variables.items[0]);
}

static void record_occurrences(void *context, Type *type)
{
    Opening *opening = context;
    Typer *typer = opening->copier.typer;
    type = type_repr(type);
    void **slot = map_slot(typer->arena, &opening->occurrences, MAP_KEY(type));
    Occurrence *occurrence = TYPER_NEW(typer, Occurrence);
    *occurrence = (Occurrence){ opening->parent, *slot };
    *slot = occurrence;
    if (occurrence->next != NULL || rebinds(opening, type))
        return;
    opening->parent = type;
    type_each_child(type, record_occurrences, opening);
    opening->parent = occurrence->parent;
}

static void mark_dependent(Opening *opening, Type *type)
{
    if (type == NULL || !type_visit(type, opening->dependent))
        return;
    if (type->kind == TYPE_POLY)
        for (uint32_t i = 0; i < type->poly.variables.count; i++)
            mark_dependent(opening, type_repr(type->poly.variables.items[i]));
    for (Occurrence *at = map_get(&opening->occurrences, MAP_KEY(type)); at; at = at->next)
        mark_dependent(opening, at->parent);
}

static Type *copy_dependent(void *context, Type *type)
{
    Opening *opening = context;
    Typer *typer = opening->copier.typer;
    type = type_repr(type);
    if (type->copy_mark == opening->copier.mark)
        return type->copy;
    if (type->mark != opening->dependent)
        return copy_type(&opening->copier, type);
    Type *copy = type_var(typer);
    copier_replace(&opening->copier, type, copy);
    type_map_children(typer, type, copy, copy_dependent, opening);
    if (type->kind == TYPE_VARIANT &&
        types_contain(opening->poly->poly.variables, row_more(type->row))) {
        Row *row = arena_copy(typer->arena, copy->row, sizeof *row);
        row->fixed = opening->rigid;
        for (uint32_t i = 0; i < row->entries.count; i++)
            if (row->entries.items[i].field->kind == ROW_FIELD_EITHER)
                row->entries.items[i].field->matched = opening->rigid;
        copy->row = row;
    }
    return copy;
}

Type *type_instance_poly(Typer *typer, Type *poly, bool rigid, Types *variables)
{
    poly = type_repr(poly);
    Types bound = poly->poly.variables;
    Types fresh = types_new(typer, bound.count);
    if (variables != NULL)
        *variables = fresh;
    if (bound.count == 0)
        return type_instance(typer, poly->poly.body);

    Opening opening = { .copier = copier_begin(typer), .poly = poly, .rigid = rigid };
    opening.dependent = type_new_mark(typer);
    record_occurrences(&opening, poly->poly.body);
    for (uint32_t i = 0; i < bound.count; i++) {
        Type *variable = type_repr(bound.items[i]);
        mark_dependent(&opening, variable);
        fresh.items[i] = type_var(typer);
        if (rigid)
            fresh.items[i]->name = variable->name;
        copier_replace(&opening.copier, variable, fresh.items[i]);
    }
    return copy_dependent(&opening, poly->poly.body);
}

LabelInstance label_instance(Typer *typer, const LabelDesc *label, bool rigid)
{
    Copier copier = copier_begin(typer);
    LabelInstance instance = { .record = copy_type(&copier, label->record) };
    instance.type = copy_type(&copier, label->type);
    if (instance.type->kind == TYPE_POLY)
        instance.type = type_instance_poly(typer, instance.type, rigid, &instance.variables);
    return instance;
}
