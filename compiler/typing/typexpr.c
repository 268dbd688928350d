#include "compiler/typing/typexpr.h"

#include "compiler/syntax/attribute.h"
#include "compiler/typing/classes/class_type.h"
#include "compiler/typing/env.h"
#include "compiler/typing/modules/package.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/print.h"
#include "compiler/typing/unify.h"

struct NamedVariable {
    NamedVariable *next;
    const Symbol *name;
    Type *type;
    Loc loc;
};

typedef struct {
    Typer *typer;
    Env *env;
    bool is_closed;           /* in a declaration, where `_` means nothing */
    NamedVariable *used;      /* the free variables met so far, not yet joined to the scope */
    NamedVariable *universal; /* bound by the enclosing POLYs */
} Translation;

static Type *translate(Translation *t, const AstType *syntax);
static Type *translate_at(Translation *t, const AstType *syntax, bool is_local);

static NamedVariable *variable_find(NamedVariable *list, const Symbol *name)
{
    while (list != NULL && list->name != name)
        list = list->next;
    return list;
}

static Type *variable_add(Typer *typer, NamedVariable **list, const Symbol *name, int32_t level,
                          Loc loc)
{
    if (name->text[0] == '_')
        diag_fail(typer->diag, loc, "A type variable's name cannot begin with _, as '%s does",
                  name->text);
    NamedVariable *variable = TYPER_NEW(typer, NamedVariable);
    *variable = (NamedVariable){ *list, name, type_new(typer, TYPE_VAR, level), loc };
    variable->type->name = name;
    *list = variable;
    return variable->type;
}

static Type *translate_variable(Translation *t, const Symbol *name, Loc loc)
{
    NamedVariable *known = variable_find(t->universal, name);
    if (known == NULL)
        known = variable_find(t->used, name);
    return known != NULL ? known->type
                         : variable_add(t->typer, &t->used, name, t->typer->levels.current, loc);
}

static void unify_at(Typer *typer, Env *env, Loc loc, Type *actual, Type *expected)
{
    Mismatch *mismatch = type_unify(typer, env, actual, expected);
    if (mismatch != NULL)
        mismatch_fail(typer, env, loc, mismatch, "This type", "should be an instance of type");
}

static const char *show(Translation *t, Type *type)
{
    return print_type(printer_new(t->typer, t->env), type);
}

static Types translate_all(Translation *t, AstTypes syntax)
{
    Types types = types_new(t->typer, syntax.count);
    for (uint32_t i = 0; i < syntax.count; i++)
        types.items[i] = translate(t, syntax.items[i]);
    return types;
}

/* Once a curried function holds something local, so do its partial applications. */
static Type *translate_arrow(Translation *t, const AstType *syntax, bool holds_local)
{
    Typer *typer = t->typer;
    bool takes_local = syntax->arrow.parameter_mode == AST_MODE_LOCAL;
    Type *parameter = translate_at(t, syntax->arrow.parameter, takes_local);
    if (syntax->arrow.label.kind == AST_LABEL_OPTIONAL)
        parameter = predef_apply(typer, PREDEF_OPTION, parameter);
    bool returns_local = syntax->arrow.result_mode == AST_MODE_LOCAL;
    const AstType *rest = syntax->arrow.result;
    returns_local |=
        rest->kind == AST_TYPE_ARROW && !rest->parenthesised && (holds_local || takes_local);
    Type *result = translate_at(t, rest, returns_local);
    return type_arrow(typer, syntax->arrow.label, parameter,
                      takes_local ? typer->local : typer->global, result,
                      returns_local ? typer->local : typer->global);
}

static Types translate_arguments(Translation *t, const AstType *syntax, uint32_t arity)
{
    AstTypes written = syntax->constructor.arguments;
    bool one_for_all = arity > 1 && written.count == 1 && written.items[0]->kind == AST_TYPE_ANY;
    if (written.count != arity && !one_for_all)
        diag_fail(t->typer->diag, syntax->loc,
                  "The type constructor %s expects %u argument(s),\nbut is here applied to %u",
                  print_name(t->typer, syntax->constructor.path), arity, written.count);
    Types arguments = types_new(t->typer, arity);
    for (uint32_t i = 0; i < arity; i++)
        arguments.items[i] = translate(t, written.items[one_for_all ? 0 : i]);
    return arguments;
}

static void match_parameters(Translation *t, const AstType *syntax, Types arguments,
                             Types parameters)
{
    AstTypes written = syntax->constructor.arguments;
    for (uint32_t i = 0; i < arguments.count; i++)
        unify_at(t->typer, t->env, written.items[i < written.count ? i : 0]->loc,
                 arguments.items[i], parameters.items[i]);
}

static Type *translate_constructor(Translation *t, const AstType *syntax)
{
    TypeDecl *decl;
    Path *path = env_lookup_type(t->typer, t->env, syntax->constructor.path, &decl);
    Types arguments = translate_arguments(t, syntax, decl->parameters.count);
    if (decl_is_constrained(decl))
        match_parameters(t, syntax, arguments, types_instance(t->typer, decl->parameters));
    return type_constr(t->typer, path, arguments);
}

/* ---- Polymorphic variants ---- */

typedef struct {
    RowEntries entries;
    Map by_hash; /* the number of each entry, from 1 */
} RowBuilder;

static Types field_types(Typer *typer, const RowField *field)
{
    return field->kind == ROW_FIELD_PRESENT && field->argument != NULL
               ? types_one(typer, field->argument)
               : field->conjuncts;
}

static void add_tag(Translation *t, RowBuilder *row, const Symbol *tag, RowField *field, Loc loc)
{
    Typer *typer = t->typer;
    void **slot = map_slot(typer->arena, &row->by_hash, (uint64_t)(uint32_t)tag_hash(tag) + 1);
    if (*slot == NULL) {
        vec_push(typer->arena, &row->entries, row_entry(typer, tag, field));
        *slot = (void *)(uintptr_t)row->entries.count;
        return;
    }
    RowEntry earlier = row->entries.items[(uintptr_t)*slot - 1];
    if (earlier.tag != tag)
        diag_fail(typer->diag, loc, "The tags `%s and `%s have the same hash; rename one of them",
                  earlier.tag->text, tag->text);
    Types these = field_types(typer, field), those = field_types(typer, earlier.field);
    if (these.count != those.count)
        diag_fail(typer->diag, loc, "This variant type has the tag `%s with two different arities",
                  tag->text);
    for (uint32_t i = 0; i < these.count; i++)
        unify_at(typer, t->env, loc, these.items[i], those.items[i]);
}

static bool is_optional_tag(const AstType *variant, const Symbol *tag)
{
    for (uint32_t i = 0; i < variant->variant.lower.count; i++)
        if (variant->variant.lower.items[i].symbol == tag)
            return false;
    return variant->variant.has_lower;
}

static RowField *optional_field(Typer *typer, Type *argument)
{
    return row_field_either(typer, argument == NULL,
                            argument != NULL ? types_one(typer, argument) : (Types){ 0 }, false);
}

static const Row *static_row(Translation *t, Type *type, Loc loc)
{
    Type *expanded = type_expand_head(t->typer, t->env, type);
    if (expanded->kind == TYPE_VARIANT && row_is_static(row_repr(t->typer, expanded)))
        return row_repr(t->typer, expanded);
    if (expanded->kind == TYPE_VAR && type_repr(type)->kind == TYPE_CONSTR)
        diag_fail(t->typer->diag, loc, "The type %s is not yet completely defined", show(t, type));
    diag_fail(t->typer->diag, loc, "The type %s is not an exact polymorphic variant type",
              show(t, type));
}

static void add_row_field(Translation *t, RowBuilder *row, const AstType *variant,
                          const AstRowField *syntax, Types arguments)
{
    Typer *typer = t->typer;
    const Symbol *tag = syntax->tag.symbol;
    if (tag == NULL) {
        Loc loc = syntax->arguments.items[0]->loc;
        RowEntries inherited = static_row(t, arguments.items[0], loc)->entries;
        for (uint32_t i = 0; i < inherited.count; i++) {
            RowField *field = row_field_repr(inherited.items[i].field);
            if (field->kind != ROW_FIELD_PRESENT)
                continue;
            if (is_optional_tag(variant, inherited.items[i].tag))
                field = optional_field(typer, field->argument);
            add_tag(t, row, inherited.items[i].tag, field, loc);
        }
    } else if (is_optional_tag(variant, tag)) {
        add_tag(t, row, tag, row_field_either(typer, syntax->has_constant, arguments, false),
                syntax->tag.loc);
    } else if (arguments.count + syntax->has_constant > 1) {
        diag_fail(typer->diag, variant->loc,
                  "The tag `%s is present, so it cannot have a conjunction of types", tag->text);
    } else {
        add_tag(t, row, tag,
                row_field_present(typer, arguments.count > 0 ? arguments.items[0] : NULL),
                syntax->tag.loc);
    }
}

static Type *finish_row(Typer *typer, Row row)
{
    row_entries_sort(row.entries);
    row.more = type_new(typer, row_is_static(&row) ? TYPE_NIL : TYPE_VAR, typer->levels.current);
    return type_variant(typer, row);
}

static Type *translate_variant(Translation *t, const AstType *syntax)
{
    RowBuilder builder = { 0 };
    TypeName name = { 0 };
    for (uint32_t i = 0; i < syntax->variant.fields.count; i++) {
        const AstRowField *field = &syntax->variant.fields.items[i];
        Types arguments = translate_all(t, field->arguments);
        add_row_field(t, &builder, syntax, field, arguments);
        if (field->tag.symbol == NULL && syntax->variant.fields.count == 1) {
            Type *only = type_repr(arguments.items[0]);
            if (only->kind == TYPE_CONSTR)
                name = (TypeName){ only->constr.path, only->constr.arguments };
        }
    }
    Type *type = finish_row(
        t->typer, (Row){ builder.entries, .closed = !syntax->variant.is_open, .name = name });
    for (uint32_t i = 0; i < syntax->variant.lower.count; i++) {
        const Symbol *tag = syntax->variant.lower.items[i].symbol;
        if (row_find(type->row, tag) == NULL)
            diag_fail(t->typer->diag, syntax->loc,
                      "The tag `%s is required by this type, but is not among those it allows",
                      tag->text);
    }
    return type;
}

/* ---- Objects ---- */

static void add_method(Translation *t, Methods *all, Map *by_name, Method method, Loc loc)
{
    Type *earlier = map_get(by_name, MAP_KEY(method.name));
    if (earlier != NULL) {
        unify_at(t->typer, t->env, loc, method.type, earlier);
        return;
    }
    map_put(t->typer->arena, by_name, MAP_KEY(method.name), method.type);
    vec_push(t->typer->arena, &all->methods, method);
}

static Type *as_poly(Typer *typer, const AstType *syntax, Type *type)
{
    return syntax->kind == AST_TYPE_POLY ? type : type_poly(typer, type, (Types){ 0 });
}

static Type *translate_object(Translation *t, const AstType *syntax)
{
    Typer *typer = t->typer;
    Methods all = { 0 };
    Map by_name = { 0 };
    for (uint32_t i = 0; i < syntax->object.fields.count; i++) {
        const AstObjectField *field = &syntax->object.fields.items[i];
        Type *type = translate(t, field->type);
        if (field->name.symbol != NULL) {
            Method method = { field->name.symbol, typer->present,
                              as_poly(typer, field->type, type) };
            add_method(t, &all, &by_name, method, field->type->loc);
            continue;
        }
        Type *parent = type_expand_head(typer, t->env, type);
        if (parent->kind != TYPE_OBJECT || object_is_open(parent))
            diag_fail(typer->diag, field->type->loc, "The type %s is not a closed object type",
                      show(t, type));
        Methods inherited = object_methods(typer, parent);
        for (uint32_t j = 0; j < inherited.methods.count; j++)
            add_method(t, &all, &by_name, inherited.methods.items[j], field->type->loc);
    }
    all.rest = type_new(typer, syntax->object.is_open ? TYPE_VAR : TYPE_NIL, typer->levels.current);
    return object_of_methods(typer, all);
}

/* #t, the old spelling of [< t ]. */
static Type *translate_subset(Translation *t, const AstType *syntax)
{
    AstType name = *syntax, *only = &name;
    name.kind = AST_TYPE_CONSTRUCTOR;
    AstRowField field = { .arguments = { &only, 1, 1 } };
    return translate_variant(
        t, &(AstType){ AST_TYPE_VARIANT, .loc = syntax->loc,
                       .variant = { .fields = { &field, 1, 1 }, .has_lower = true } });
}

/* #c, the objects with at least the methods of class c. */
static Type *translate_class(Translation *t, const AstType *syntax)
{
    SigItem *item;
    if (!env_try(t->typer, t->env, NAMESPACE_CLASS_TYPE, syntax->constructor.path, &item) &&
        env_try(t->typer, t->env, NAMESPACE_TYPE, syntax->constructor.path, &item))
        return translate_subset(t, syntax);
    env_lookup(t->typer, t->env, NAMESPACE_CLASS_TYPE, syntax->constructor.path, &item);

    Types arguments = translate_arguments(t, syntax, item->class_decl->parameters.count);
    const TypeDecl *provisional = item->class_decl->provisional;
    if (provisional != NULL) {
        match_parameters(t, syntax, arguments, provisional->parameters);
        return provisional->manifest;
    }
    const ClassDecl *instance = class_instance(t->typer, item->class_decl);
    match_parameters(t, syntax, arguments, instance->parameters);
    return class_name_self(t->typer, instance);
}

/* ---- Binders ---- */

static Type *translate_alias(Translation *t, const AstType *syntax)
{
    Type *variable = translate_variable(t, syntax->alias.variable, syntax->loc);
    Type *type = translate(t, syntax->alias.type);
    Mismatch *mismatch = type_unify(t->typer, t->env, variable, type);
    if (mismatch != NULL)
        mismatch_fail(t->typer, t->env, syntax->loc, mismatch, "This alias is used as type",
                      "but is bound to type");
    return type;
}

static Type *quantify(Typer *typer, Env *env, Type *body, Types variables, Loc loc)
{
    for (uint32_t i = 0; i < variables.count; i++)
        variables.items[i]->kind = TYPE_UNIVAR;
    Type *poly = type_new(typer, TYPE_POLY, typer->levels.current + 1);
    poly->poly.body = body;
    poly->poly.variables = variables;
    Mismatch *mismatch = type_lower(typer, env, poly, typer->levels.current);
    if (mismatch != NULL)
        mismatch_fail(typer, env, loc, mismatch, "This type", "cannot be used as");
    return poly;
}

static Type *translate_poly(Translation *t, const AstType *syntax, bool is_local)
{
    Typer *typer = t->typer;
    AstNames names = syntax->poly.variables;
    NamedVariable *outer_variables = t->universal;
    Levels outer = level_enter(typer);
    Types bound = types_new(typer, names.count);
    for (uint32_t i = 0; i < names.count; i++)
        bound.items[i] = variable_add(typer, &t->universal, names.items[i].symbol,
                                      typer->levels.current, names.items[i].loc);
    Type *body = translate_at(t, syntax->poly.body, is_local);
    level_leave(typer, outer);
    t->universal = outer_variables;
    Types variables = { 0 };
    for (uint32_t i = 0; i < names.count; i++) {
        Type *variable = type_proxy(typer, bound.items[i]);
        if (!type_contains(typer, body, variable))
            continue;
        if (variable->kind != TYPE_VAR || variable->level <= outer.current ||
            types_contain(variables, variable))
            diag_fail(typer->diag, syntax->loc,
                      "The universal variable '%s cannot be generalised: it is bound to %s",
                      names.items[i].symbol->text, show(t, variable));
        vec_push(typer->arena, &variables, variable);
    }
    return quantify(typer, t->env, body, variables, syntax->loc);
}

static Type *translate_package(Translation *t, const AstType *syntax)
{
    Types types = types_new(t->typer, syntax->package.constraints.count);
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = translate(t, syntax->package.constraints.items[i].type);
    return package_declare(t->typer, t->env, syntax, types);
}

static Type *translate(Translation *t, const AstType *syntax)
{
    return translate_at(t, syntax, false);
}

/* The type of a value that `is_local`, and so has local partial applications. */
static Type *translate_at(Translation *t, const AstType *syntax, bool is_local)
{
    switch (syntax->kind) {
    case AST_TYPE_ANY:
        if (t->is_closed)
            diag_fail(t->typer->diag, syntax->loc, "A declaration cannot leave a type as _");
        return type_var(t->typer);
    case AST_TYPE_VARIABLE:
        return translate_variable(t, syntax->variable, syntax->loc);
    case AST_TYPE_ARROW:
        return translate_arrow(t, syntax, is_local);
    case AST_TYPE_TUPLE:
        return type_tuple(t->typer, translate_all(t, syntax->tuple));
    case AST_TYPE_CONSTRUCTOR:
        return translate_constructor(t, syntax);
    case AST_TYPE_CLASS:
        return translate_class(t, syntax);
    case AST_TYPE_OBJECT:
        return translate_object(t, syntax);
    case AST_TYPE_ALIAS:
        return translate_alias(t, syntax);
    case AST_TYPE_VARIANT:
        return translate_variant(t, syntax);
    case AST_TYPE_POLY:
        return translate_poly(t, syntax, is_local);
    case AST_TYPE_PACKAGE:
        return translate_package(t, syntax);
    case AST_TYPE_EXTENSION:
        extension_reject(t->typer->diag, syntax->extension);
    }
    UNREACHABLE();
}

/* ---- Scopes ---- */

VariableScope typexpr_open_scope(Typer *typer)
{
    VariableScope outer = typer->variables;
    typer->variables = (VariableScope){ .level = typer->levels.current + 1 };
    return outer;
}

typedef enum { UNKNOWN_JOINS, UNKNOWN_FAILS, UNKNOWN_STAYS } UnknownVariable;

static void join(Typer *typer, Env *env, NamedVariable *used, UnknownVariable unknown)
{
    VariableScope *scope = &typer->variables;
    for (; used != NULL; used = used->next) {
        /* An alias for a type that cannot leave this annotation is private to it. */
        if (type_repr(used->type)->kind != TYPE_VAR &&
            (type_free_univar(typer, used->type) != NULL ||
             !type_can_unify(typer, env, used->type, type_new(typer, TYPE_VAR, scope->level))))
            continue;
        NamedVariable *known = variable_find(scope->named, used->name);
        if (known == NULL && unknown == UNKNOWN_STAYS)
            continue;
        if (known == NULL && unknown == UNKNOWN_FAILS && type_repr(used->type)->kind == TYPE_VAR)
            diag_fail(typer->diag, used->loc,
                      "The type variable '%s is unbound in this declaration", used->name->text);
        Type *shared =
            known != NULL ? known->type
                          : variable_add(typer, &scope->named, used->name, scope->level, used->loc);
        unify_at(typer, env, used->loc, used->type, shared);
    }
}

DelayedType typexpr_translate_delayed(Typer *typer, Env *env, const AstType *syntax, bool is_local)
{
    Translation t = { .typer = typer, .env = env };
    Type *type = translate_at(&t, syntax, is_local);
    return (DelayedType){ type, t.used };
}

void typexpr_join(Typer *typer, Env *env, DelayedType delayed)
{
    join(typer, env, delayed.used, UNKNOWN_JOINS);
}

Type *typexpr_translate(Typer *typer, Env *env, const AstType *syntax, bool is_local)
{
    DelayedType delayed = typexpr_translate_delayed(typer, env, syntax, is_local);
    typexpr_join(typer, env, delayed);
    return delayed.type;
}

Type *typexpr_translate_closed(Typer *typer, Env *env, const AstType *syntax)
{
    Translation t = { .typer = typer, .env = env, .is_closed = true };
    Type *type = translate(&t, syntax);
    join(typer, env, t.used, UNKNOWN_FAILS);
    return type;
}

Type *typexpr_translate_method(Typer *typer, Env *env, const AstType *syntax)
{
    if (syntax->kind == AST_TYPE_POLY)
        return typexpr_translate(typer, env, syntax, false);
    Levels outer = level_enter(typer);
    DelayedType delayed = typexpr_translate_delayed(typer, env, syntax, false);
    join(typer, env, delayed.used, UNKNOWN_STAYS);
    level_leave(typer, outer);
    Types all = type_free_variables(typer, delayed.type), variables = { 0 };
    for (uint32_t i = 0; i < all.count; i++)
        if (all.items[i]->level > outer.current)
            vec_push(typer->arena, &variables, all.items[i]);
    return quantify(typer, env, delayed.type, variables, syntax->loc);
}

Type *typexpr_translate_scheme(Typer *typer, Env *env, const AstType *syntax)
{
    VariableScope scope = typexpr_open_scope(typer);
    Levels outer = level_enter(typer);
    Type *type = typexpr_translate_delayed(typer, env, syntax, false).type;
    if (syntax->kind == AST_TYPE_POLY) {
        Types free = type_free_variables(typer, type);
        if (free.count > 0 && syntax->poly.variables.count > 0)
            diag_fail(typer->diag, syntax->loc, "The type variable %s is not among those listed",
                      print_type(printer_new(typer, env), free.items[0]));
        type = type_instance_poly(typer, type, false, NULL);
    }
    level_leave(typer, outer);
    typer->variables = scope;
    type_generalize(typer, type);
    return type;
}

Type *typexpr_parameter(Typer *typer, const AstType *syntax)
{
    VariableScope *scope = &typer->variables;
    if (syntax->kind != AST_TYPE_VARIABLE) {
        Type *anonymous = type_new(typer, TYPE_VAR, scope->level);
        anonymous->name = symbol_of(typer->symbols, "_");
        return anonymous;
    }
    if (variable_find(scope->named, syntax->variable) != NULL)
        diag_fail(typer->diag, syntax->loc, "The type parameter '%s occurs several times",
                  syntax->variable->text);
    return variable_add(typer, &scope->named, syntax->variable, scope->level, syntax->loc);
}
