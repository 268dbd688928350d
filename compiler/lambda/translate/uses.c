/* The other definitions that a definition names, which let the analyzer follow a flip to an edit.
 */
#include "compiler/lambda/translate/translator.h"
#include "compiler/support/hash.h"

enum { MAX_CONDITION_DEPTH = 8 };

static const Symbol *name_of_unit(Translator *t, const Ident *module)
{
    if (t->unit->unit_of_module == NULL)
        return translate_unit_name(t, module->name);
    const Symbol *unit = map_get(&t->use_names, MAP_KEY(module));
    if (unit == NULL) {
        unit = t->unit->unit_of_module(t->unit->compiler, module->name);
        map_put(t->arena, &t->use_names, MAP_KEY(module), unit);
    }
    return translate_unit_name(t, unit);
}

/* The name of the definition at a path, or NULL if it has none, as for a parameter. */
static const Symbol *definition_name(Translator *t, const Path *path)
{
    if (path->kind == PATH_APPLY)
        return definition_name(t, path->apply.functor);
    if (path->kind == PATH_DOT) {
        const Symbol *parent = definition_name(t, path->dot.parent);
        return parent == NULL
                   ? NULL
                   : symbol_format(t->typer->symbols, "%s.%s", parent->text, path->dot.name->text);
    }
    if (path->ident->kind == IDENT_UNIT)
        return name_of_unit(t, path->ident);
    const Definition *definition = map_get(&t->definitions, MAP_KEY(path->ident));
    return definition != NULL ? definition->name : NULL;
}

static void note_name(Translator *t, Symbols *list, const Symbol *name)
{
    if (name == NULL || name == t->owner->name)
        return;
    void **is_noted = map_slot(t->arena, &t->uses, hash_combine(MAP_KEY(list), name->id) | 1);
    if (*is_noted != NULL)
        return;
    *is_noted = list;
    vec_push(&t->unit->compiler->arena, list, name);
}

static const Symbol *used_name(Translator *t, Env *env, Path *path)
{
    if (path->kind == PATH_IDENT)
        return definition_name(t, path);
    const Symbol *name = map_get(&t->use_names, MAP_KEY(path));
    if (name == NULL) {
        name = definition_name(t, env != NULL ? env_normalize_prefix(t->typer, env, path) : path);
        map_put(t->arena, &t->use_names, MAP_KEY(path), name);
    }
    return name;
}

void translate_note_use(Translator *t, Env *env, Path *path)
{
    note_name(t, &t->owner->uses, used_name(t, env, path));
}

void translate_note_type(Translator *t, Env *env, Type *type)
{
    type = type_repr(type);
    if (type->kind != TYPE_CONSTR)
        return;
    Path *path = type->constr.path;
    if (path->kind != PATH_IDENT) {
        translate_note_use(t, env, path);
        return;
    }
    const Definition *definition = map_get(&t->definitions, MAP_KEY(path->ident->name));
    if (definition != NULL)
        note_name(t, &t->owner->uses, definition->name);
}

/* Whether no variable or state has a part in `expr`. Adds the definitions that do to `names`. */
static bool gather_constants(Translator *t, const TypedExpr *expr, Symbols *names, int depth)
{
    if (expr->kind == TYPED_IDENT) {
        if (expr->ident.value->kind == VALUE_EXTERNAL)
            return !symbol_is(expr->ident.value->external->name, "%field0"); /* ( ! ) */
        vec_push(t->arena, names, used_name(t, expr->env, expr->ident.path));
        return vec_last(names) != NULL;
    }
    if (depth == MAX_CONDITION_DEPTH)
        return false;
    if (expr->kind == TYPED_FIELD)
        return !expr->field.label->is_mutable &&
               gather_constants(t, expr->field.record, names, depth + 1);
    if (expr->kind != TYPED_APPLY)
        return expr->kind == TYPED_CONSTANT ||
               (expr->kind == TYPED_CONSTRUCT && expr->construct.arguments.count == 0);
    bool is_constant = gather_constants(t, expr->apply.callee, names, depth + 1);
    for (uint32_t i = 0; i < expr->apply.arguments.count && is_constant; i++) {
        const TypedExpr *argument = expr->apply.arguments.items[i].value;
        is_constant = argument != NULL && gather_constants(t, argument, names, depth + 1);
    }
    return is_constant;
}

static bool is_connective(const TypedExpr *expr)
{
    const TypedExpr *callee = expr->kind == TYPED_APPLY ? expr->apply.callee : NULL;
    if (callee == NULL || callee->kind != TYPED_IDENT ||
        callee->ident.value->kind != VALUE_EXTERNAL)
        return false;
    const Symbol *name = callee->ident.value->external->name;
    return symbol_is(name, "%sequand") || symbol_is(name, "%sequor") || symbol_is(name, "%boolnot");
}

static void note_switches(Translator *t, const TypedExpr *condition, int depth)
{
    if (is_connective(condition)) {
        const TypedArguments *operands = &condition->apply.arguments;
        for (uint32_t i = 0; i < operands->count && depth < MAX_CONDITION_DEPTH; i++)
            note_switches(t, operands->items[i].value, depth + 1);
        return;
    }
    Symbols names = { 0 };
    if (gather_constants(t, condition, &names, 0))
        for (uint32_t i = 0; i < names.count; i++)
            note_name(t, &t->owner->switches, names.items[i]);
}

void translate_note_condition(Translator *t, const TypedExpr *condition)
{
    note_switches(t, condition, 0);
}
