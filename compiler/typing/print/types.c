/* Printing type expressions. */
#include "compiler/typing/predef.h"
#include "compiler/typing/print/printer.h"

#include <string.h>

/* The values of `loops` are the addresses of these. */
static const char on_path, seen_before, seen_twice, needs_alias;

/* Sharing can make a type's text exponentially longer than its source. */
enum { MAX_NODES_IN_MESSAGE = 2000 };

/* A row is written by its abbreviation unless it has learnt more about some tag. */
static bool has_usable_name(const Row *row)
{
    for (uint32_t i = 0; i < row->entries.count; i++) {
        const RowField *field = row_field_repr(row->entries.items[i].field);
        if (field->kind == ROW_FIELD_EITHER &&
            (!row->closed || field->conjuncts.count + field->constant != 1))
            return false;
    }
    return row->name.path != NULL;
}

/* An object is written by its class's name unless it has gained methods. */
static bool is_named_object(const Type *type)
{
    if (type->kind != TYPE_OBJECT || type->object.name.path == NULL)
        return false;
    TypeKind rest = type_repr(type->object.name.arguments.items[0])->kind;
    return rest == TYPE_VAR || rest == TYPE_UNIVAR || rest == TYPE_NIL;
}

/* ---- Sharing ---- */

static void prepare_all(Printer *printer, Types types, uint32_t first)
{
    for (uint32_t i = first; i < types.count; i++)
        print_prepare(printer, types.items[i]);
}

static void prepare_children(Printer *printer, Type *type)
{
    if (type->kind == TYPE_VARIANT) {
        const Row *row = row_repr(printer->typer, type);
        if (has_usable_name(row)) {
            prepare_all(printer, row->name.arguments, 0);
            return;
        }
        for (uint32_t i = 0; i < row->entries.count; i++) {
            const RowField *field = row_field_repr(row->entries.items[i].field);
            if (field->argument != NULL)
                print_prepare(printer, field->argument);
            prepare_all(printer, field->conjuncts, 0);
        }
    } else if (is_named_object(type)) {
        prepare_all(printer, type->object.name.arguments, 1);
    } else if (type->kind == TYPE_OBJECT || type->kind == TYPE_FIELD) {
        Methods all = object_methods(printer->typer, type);
        for (uint32_t i = 0; i < all.methods.count; i++)
            if (presence_repr(all.methods.items[i].presence)->kind == PRESENCE_PRESENT)
                print_prepare(printer, all.methods.items[i].type);
    } else {
        type_each_child(type, print_prepare, printer);
    }
}

void print_prepare(void *context, Type *type)
{
    Printer *printer = context;
    Arena *arena = printer->typer->arena;
    type = type_repr(type);
    Type *proxy = type_proxy(printer->typer, type);
    const char *state = map_get(&printer->loops, MAP_KEY(proxy));
    bool is_variable = type->kind == TYPE_VAR || type->kind == TYPE_UNIVAR;
    if (is_variable && type->name != NULL)
        map_put(arena, &printer->naming.reserved, MAP_KEY(type->name), type);
    bool is_aliasable = !is_variable && type->kind != TYPE_POLY;
    if (is_aliasable && (state == &on_path || state == &needs_alias || (state && proxy != type))) {
        map_put(arena, &printer->loops, MAP_KEY(proxy), &needs_alias);
        return;
    }
    if (state == &seen_twice)
        return;
    if (is_aliasable)
        map_put(arena, &printer->loops, MAP_KEY(proxy), &on_path);
    else if (type->kind == TYPE_UNIVAR)
        map_put(arena, &printer->loops, MAP_KEY(proxy), &needs_alias);
    prepare_children(printer, type);
    if (is_aliasable && map_get(&printer->loops, MAP_KEY(proxy)) == &on_path)
        map_put(arena, &printer->loops, MAP_KEY(proxy), state != NULL ? &seen_twice : &seen_before);
}

bool print_is_shared(Printer *printer, Type *type)
{
    return map_get(&printer->loops, MAP_KEY(type_proxy(printer->typer, type))) == &needs_alias;
}

/* ---- Variables ---- */

static bool is_weak(const Printer *printer, const Type *type)
{
    return printer->is_in_signature && type->kind == TYPE_VAR && type->level != GENERIC_LEVEL;
}

static const Symbol *fresh_name(Printer *printer, const Type *type)
{
    Naming *naming = &printer->naming;
    SymbolTable *symbols = printer->typer->symbols;
    const Symbol *name = type->kind == TYPE_VAR || type->kind == TYPE_UNIVAR ? type->name : NULL;
    if (name != NULL && !symbol_is(name, "_")) {
        for (uint32_t i = 0; map_get(&naming->taken, MAP_KEY(name)) != NULL; i++)
            name = symbol_format(symbols, "%s%u", type->name->text, i);
        return name;
    }
    do {
        uint32_t number = naming->generated++;
        name = symbol_format(symbols, "%c%.0u", (char)('a' + number % 26), number / 26);
    } while (map_get(&naming->taken, MAP_KEY(name)) || map_get(&naming->reserved, MAP_KEY(name)));
    return name;
}

static const char *variable_name(Printer *printer, Type *type)
{
    Arena *arena = printer->typer->arena;
    Map *names = is_weak(printer, type) ? &printer->weak_names : &printer->naming.by_type;
    const char *text = map_get(names, MAP_KEY(type));
    if (text != NULL)
        return text;
    if (is_weak(printer, type)) {
        text = TEXT(printer, "'_weak%u", names->count + 1);
    } else {
        const Symbol *name = fresh_name(printer, type);
        map_put(arena, &printer->naming.taken, MAP_KEY(name), type);
        text = TEXT(printer, "'%s", name->text);
    }
    map_put(arena, names, MAP_KEY(type), text);
    return text;
}

const char *print_as_variable(Printer *printer, Type *type)
{
    Type *proxy = type_proxy(printer->typer, type);
    map_put(printer->typer->arena, &printer->aliases, MAP_KEY(proxy), proxy);
    return variable_name(printer, proxy);
}

/* ---- Types ---- */

static const char *print_all(Printer *printer, Types types, Precedence context,
                             const char *separator)
{
    Texts texts = { 0 };
    for (uint32_t i = 0; i < types.count; i++)
        PUSH_TEXT(printer, &texts, print_prepared(printer, types.items[i], context));
    return texts_join(printer, texts, separator);
}

static const char *print_application(Printer *printer, Types arguments, const char *sigil,
                                     Path *path)
{
    const char *name = print_path_in(printer, NAMESPACE_TYPE, path);
    if (arguments.count > 1)
        return TEXT(printer, "(%s) %s%s", print_all(printer, arguments, AT_ALIAS, ", "), sigil,
                    name);
    return TEXT(printer, "%s%s%s%s", print_all(printer, arguments, AT_ATOM, ""),
                arguments.count > 0 ? " " : "", sigil, name);
}

static const char *print_arrow(Printer *printer, Type *type, bool holds_local);

const char *print_with_mode(Printer *printer, Type *type, const Mode *mode)
{
    if (!mode_is_local(mode))
        return print_prepared(printer, type, AT_TUPLE);
    type = type_repr(type);
    if (type->kind == TYPE_ARROW && !print_is_shared(printer, type))
        return TEXT(printer, "local_ (%s)", print_arrow(printer, type, true));
    return TEXT(printer, "local_ %s", print_prepared(printer, type, AT_TUPLE));
}

const char *print_parameter(Printer *printer, Type *arrow)
{
    AstLabel label = arrow->arrow.label;
    Type *type = type_repr(arrow->arrow.parameter);
    if (label.kind == AST_LABEL_OPTIONAL && predef_is(printer->typer, type, PREDEF_OPTION))
        type = type->constr.arguments.items[0];
    return TEXT(printer, "%s%s%s%s -> ", label.kind == AST_LABEL_OPTIONAL ? "?" : "",
                label.name ? label.name->text : "", label.name ? ":" : "",
                print_with_mode(printer, type, arrow->arrow.parameter_mode));
}

/* The partial applications of a function that holds something local are local without saying. */
static const char *print_arrow(Printer *printer, Type *type, bool holds_local)
{
    const char *parameter = print_parameter(printer, type);
    Type *result = type_repr(type->arrow.result);
    bool returns_local = mode_is_local(type->arrow.return_mode);
    holds_local |= mode_is_local(type->arrow.parameter_mode);
    if (result->kind == TYPE_ARROW && !print_is_shared(printer, result) &&
        (returns_local == holds_local || type->arrow.return_mode->state == MODE_UNKNOWN))
        return TEXT(printer, "%s%s", parameter, print_arrow(printer, result, holds_local));
    return TEXT(printer, "%s%s", parameter,
                print_with_mode(printer, result, type->arrow.return_mode));
}

static const char *print_tag(Printer *printer, const Symbol *tag, const RowField *field)
{
    if (field->kind == ROW_FIELD_PRESENT && field->argument != NULL)
        return TEXT(printer, "`%s of %s", tag->text,
                    print_prepared(printer, field->argument, AT_ALIAS));
    if (field->kind == ROW_FIELD_PRESENT || field->conjuncts.count == 0)
        return TEXT(printer, "`%s", tag->text);
    Texts distinct = { 0 };
    for (uint32_t i = 0; i < field->conjuncts.count; i++) {
        const char *text = print_prepared(printer, field->conjuncts.items[i], AT_ALIAS);
        if (distinct.count == 0 || strcmp(vec_last(&distinct), text) != 0)
            PUSH_TEXT(printer, &distinct, text);
    }
    return TEXT(printer, "`%s of %s%s", tag->text, field->constant ? "& " : "",
                texts_join(printer, distinct, " & "));
}

static const char *print_variant(Printer *printer, const Row *row)
{
    bool is_named = has_usable_name(row), is_exact = true;
    Texts allowed = { 0 }, present = { 0 };
    for (uint32_t i = 0; i < row->entries.count; i++) {
        RowEntry entry = row->entries.items[i];
        const RowField *field = row_field_repr(entry.field);
        is_exact &= field->kind != ROW_FIELD_EITHER;
        if (field->kind == ROW_FIELD_PRESENT)
            PUSH_TEXT(printer, &present, TEXT(printer, "`%s", entry.tag->text));
        if (field->kind != ROW_FIELD_ABSENT && !is_named)
            PUSH_TEXT(printer, &allowed, print_tag(printer, entry.tag, field));
    }
    const char *tags = is_named
                           ? print_application(printer, row->name.arguments, "", row->name.path)
                           : texts_join(printer, allowed, " | ");
    if (is_exact && row->closed)
        return is_named ? tags : TEXT(printer, "[ %s ]", tags);
    const char *opening = !row->closed ? (is_exact ? ">" : "?") : "<";
    bool has_lower = !is_exact && present.count > 0;
    return TEXT(printer, "%s[%s %s%s%s ]", is_weak(printer, row_more(row)) ? "_" : "", opening,
                tags, has_lower ? " > " : "", has_lower ? texts_join(printer, present, " ") : "");
}

static const char *print_object(Printer *printer, Type *type)
{
    Methods all = object_methods(printer->typer, type);
    if (is_named_object(type)) {
        Types arguments = type->object.name.arguments;
        arguments.items++;
        arguments.count--;
        const char *sigil = is_weak(printer, all.rest) ? "_#" : "#";
        return print_application(printer, arguments, all.rest->kind == TYPE_NIL ? "" : sigil,
                                 type->object.name.path);
    }
    Texts texts = { 0 };
    for (uint32_t i = 0; i < all.methods.count; i++) {
        Method method = all.methods.items[i];
        if (presence_repr(method.presence)->kind == PRESENCE_PRESENT &&
            !symbol_is(method.name, DUMMY_METHOD))
            PUSH_TEXT(printer, &texts,
                      TEXT(printer, "%s : %s", method.name->text,
                           print_prepared(printer, method.type, AT_ALIAS)));
    }
    if (all.rest->kind != TYPE_NIL)
        PUSH_TEXT(printer, &texts, is_weak(printer, all.rest) ? "_.." : "..");
    return TEXT(printer, "< %s >", texts_join(printer, texts, "; "));
}

/* The names of its variables are free again after it. */
static const char *print_poly(Printer *printer, Type *type)
{
    Arena *arena = printer->typer->arena;
    Types bound = type->poly.variables;
    uint32_t generated = printer->naming.generated;
    Texts names = { 0 };
    for (uint32_t i = 0; i < bound.count; i++)
        PUSH_TEXT(printer, &names, variable_name(printer, type_repr(bound.items[i])));
    const char *body = print_prepared(printer, type->poly.body, AT_ALIAS);
    for (uint32_t i = 0; i < bound.count; i++) {
        const Symbol *name = symbol_of(printer->typer->symbols, names.items[i] + 1);
        map_put(arena, &printer->naming.taken, MAP_KEY(name), NULL);
        map_put(arena, &printer->naming.by_type, MAP_KEY(type_repr(bound.items[i])), NULL);
        map_put(arena, &printer->aliases, MAP_KEY(type_repr(bound.items[i])), NULL);
    }
    printer->naming.generated = generated;
    return TEXT(printer, "%s. %s", texts_join(printer, names, " "), body);
}

static const char *print_package(Printer *printer, Type *type)
{
    Texts constraints = { 0 };
    for (uint32_t i = 0; i < type->package.types.count; i++)
        PUSH_TEXT(printer, &constraints,
                  TEXT(printer, " %s type %s = %s", i == 0 ? "with" : "and",
                       type->package.names[i]->text,
                       print_prepared(printer, type->package.types.items[i], AT_ALIAS)));
    return TEXT(printer, "(module %s%s)",
                print_path_in(printer, NAMESPACE_MODULE_TYPE, type->package.path),
                texts_join(printer, constraints, ""));
}

static const char *enclose(Printer *printer, const char *text, bool is_needed)
{
    return is_needed ? TEXT(printer, "(%s)", text) : text;
}

static const char *print_node(Printer *printer, Type *type, Precedence context)
{
    switch (type->kind) {
    case TYPE_VAR:
    case TYPE_UNIVAR:
        return variable_name(printer, type);
    case TYPE_ARROW:
        return enclose(printer, print_arrow(printer, type, false), context > AT_ARROW);
    case TYPE_TUPLE:
        return enclose(printer, print_all(printer, type->tuple, AT_ATOM, " * "),
                       context > AT_TUPLE);
    case TYPE_CONSTR:
        return print_application(printer, type->constr.arguments, "", type->constr.path);
    case TYPE_OBJECT:
    case TYPE_FIELD:
    case TYPE_NIL:
        return print_object(printer, type);
    case TYPE_VARIANT:
        return print_variant(printer, row_repr(printer->typer, type));
    case TYPE_POLY:
        return type->poly.variables.count == 0
                   ? print_prepared(printer, type->poly.body, context)
                   : enclose(printer, print_poly(printer, type), context > AT_ALIAS);
    case TYPE_PACKAGE:
        return print_package(printer, type);
    case TYPE_LINK:
        break;
    }
    UNREACHABLE();
}

const char *print_definition(Printer *printer, Type *type)
{
    return print_node(printer, type_repr(type), AT_ALIAS);
}

const char *print_prepared(Printer *printer, Type *type, Precedence context)
{
    type = type_repr(type);
    Type *proxy = type_proxy(printer->typer, type);
    if (!printer->is_in_signature && ++printer->nodes > MAX_NODES_IN_MESSAGE)
        return "...";
    if (map_get(&printer->aliases, MAP_KEY(proxy)) != NULL)
        return variable_name(printer, proxy);
    if (type->kind == TYPE_VAR || type->kind == TYPE_UNIVAR || !print_is_shared(printer, type))
        return print_node(printer, type, context);
    const char *name = print_as_variable(printer, type);
    return enclose(printer, TEXT(printer, "%s as %s", print_node(printer, type, AT_ALIAS), name),
                   context > AT_ALIAS);
}

const char *print_type(Printer *printer, Type *type)
{
    printer->loops = printer->aliases = (Map){ 0 };
    printer->nodes = 0;
    print_prepare(printer, type);
    return print_prepared(printer, type, AT_ALIAS);
}
