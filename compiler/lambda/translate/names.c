/* Variables, addresses, and the definitions that the log names. */
#include "compiler/lambda/translate/translator.h"

#include <ctype.h>
#include <string.h>

const Symbol *translate_unit_name(Translator *t, const Symbol *unit)
{
    static const char *const hidden[] = { "Stdlib__", "Dune__exe__" };
    SymbolTable *symbols = t->typer->symbols;
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (unit->length > strlen(hidden[i]) && !strncmp(unit->text, hidden[i], strlen(hidden[i])))
            return symbol_of(symbols, unit->text + strlen(hidden[i]));
    const char *joint = strstr(unit->text, "__");
    if (joint == NULL || joint[2] < 'A' || joint[2] > 'Z')
        return unit;
    return symbol_format(symbols, "%.*s.%s", (int)(joint - unit->text), unit->text, joint + 2);
}

LambdaVariable *translate_binder(Translator *t, const Ident *ident, const Shape *shape)
{
    LambdaVariable *variable = lambda_variable(t->unit, ident->name, shape);
    map_put(t->arena, &t->variables, MAP_KEY(ident), variable);
    return variable;
}

Idents translate_binders(Translator *t, const TypedPattern *pattern)
{
    BoundVariables bound = { 0 };
    typed_pattern_variables(t->arena, pattern, &bound);
    Idents idents = { 0 };
    for (uint32_t i = 0; i < bound.count; i++) {
        translate_binder(t, bound.items[i].ident,
                         translate_shape(t, pattern->env, bound.items[i].type));
        vec_push(t->arena, &idents, bound.items[i].ident);
    }
    return idents;
}

LambdaVariable *translate_variable(const Translator *t, const Ident *ident)
{
    LambdaVariable *variable = map_get(&t->variables, MAP_KEY(ident));
    CHECK(variable != NULL);
    return variable;
}

static Lambda *translate_ident(Translator *t, const Ident *ident, Loc loc)
{
    if (ident->kind == IDENT_LOCAL) {
        Lambda *use = lambda_use(t->unit, translate_variable(t, ident));
        use->loc = loc;
        return use;
    }
    LambdaPrimitive global = {
        .kind = ident->kind == IDENT_UNIT ? PRIMITIVE_UNIT : PRIMITIVE_PREDEFINED_EXCEPTION,
        .name = ident->name,
    };
    return lambda_primitive(t->unit, global, (Lambdas){ 0 }, loc);
}

LambdaVariable *translate_unit_cell(Translator *t, const char *name, Loc loc)
{
    LambdaUnit *unit = t->unit;
    LambdaVariable *cell = lambda_temporary(unit, name, NULL);
    cell->is_top_level = true;
    chain_let(
        unit, &t->prelude, cell,
        lambda_mutable_block(unit, unit->definition, 0, LAMBDAS(unit, lambda_int(unit, 0)), loc));
    return cell;
}

Lambda *translate_address(Translator *t, const Address *address, Loc loc)
{
    if (address->kind == ADDRESS_IDENT)
        return translate_ident(t, address->ident, loc);
    CHECK(address->kind == ADDRESS_FIELD);
    const Address *parent = address->parent;
    if (parent->kind == ADDRESS_COERCED)
        return coerced_field(t, map_get(&t->coerced, MAP_KEY(parent->coercion)), address->position);
    return lambda_field(t->unit, translate_address(t, parent, loc), address->position, NULL);
}

Lambda *translate_path(Translator *t, Env *env, Namespace space, Path *path, Loc loc)
{
    if (path->kind == PATH_IDENT && map_get(&t->variables, MAP_KEY(path->ident)) != NULL)
        return translate_ident(t, path->ident, loc);
    return translate_address(t, env_address(t->typer, env, space, path, loc), loc);
}

Path *translate_library_path(Translator *t, Env *env, const char *unit, const char *name, Loc loc)
{
    Typer *typer = t->typer;
    Path *path = path_dot(typer, env_unit_path(typer, unit), symbol_of(typer->symbols, name));
    if (env_find_value(typer, env, path) == NULL)
        diag_fail(typer->diag, loc, "This needs %s.%s, which is not in the search path", unit,
                  name);
    return path;
}

Lambda *translate_library_call(Translator *t, Env *env, const char *unit, const char *name,
                               Lambdas arguments, Loc loc)
{
    Path *path = translate_library_path(t, env, unit, name, loc);
    Lambda *callee = translate_path(t, env, NAMESPACE_VALUE, path, loc);
    return lambda_apply(t->unit, t->owner, loc, callee, arguments);
}

Definition *translate_define(Translator *t, DefinitionKind kind, const Symbol *name,
                             const Ident *ident, Loc loc, AstHash hash)
{
    Definition *definition = definition_new(t->unit->sites, kind, t->owner, name, loc, hash.exact);
    definition->shape = hash.shape;
    definition->outline = hash.outline;
    if (ident != NULL || kind == DEFINITION_TYPE)
        map_put(t->arena, &t->definitions, ident != NULL ? MAP_KEY(ident) : MAP_KEY(name),
                definition);
    return definition;
}

const char *translate_scope_name(Translator *t, const Definition *definition)
{
    const Definition *parent = definition->parent;
    if (parent == NULL)
        return definition->name->text;
    const char *outer = translate_scope_name(t, parent);
    const char *own = definition->name->text + parent->name->length + 1;
    int length = 1 + (int)strcspn(own + 1, "#"); /* without the rank among its namesakes */
    if (own[0] == '(') {
        bool repeats = outer[strlen(outer) - 1] == ')' && strstr(outer, ".(fun)") != NULL;
        return strncmp(own, "(fun)", (size_t)length) == 0 && !repeats
                   ? arena_format(t->arena, "%s.(fun)", outer)
                   : outer;
    }
    const char *joint = map_get(&t->method_joints, MAP_KEY(definition));
    bool is_operator = !isalpha((unsigned char)own[0]) && own[0] != '_';
    return arena_format(t->arena, is_operator ? "%s%s(%.*s)" : "%s%s%.*s", outer,
                        joint ? joint : ".", length, own);
}
