/* The expansion of abbreviations; see scheme.h. */
#include "compiler/typing/env.h"
#include "compiler/typing/unify.h"

/* Expanding the same arguments twice within an epoch gives the same node. That is what ties a
 * recursive abbreviation into a finite graph. */
typedef struct Expansion {
    struct Expansion *older;
    uint32_t epoch;
    Types arguments;
    Type *result;
} Expansion;

/* Recursion is regular, so a cycle comes back to a recent expansion. */
enum { EXPANSIONS_SEARCHED = 32 };

/* A constraint may mention its own type, which past this depth is compared by its arguments. */
enum { MAX_NESTED_CONSTRAINTS = 4 };

static bool same_nodes(Types a, Types b)
{
    for (uint32_t i = 0; i < a.count; i++)
        if (type_repr(a.items[i]) != type_repr(b.items[i]))
            return false;
    return true;
}

static Type *remembered_expansion(const Typer *typer, const TypeDecl *decl, const Type *type)
{
    Expansion *known = decl->expansions;
    for (int i = 0; i < EXPANSIONS_SEARCHED && known && known->epoch == typer->expansion_epoch;
         i++, known = known->older) {
        Type *result = type_repr(known->result);
        /* Unification may have replaced the expansion by an abbreviation of it. */
        bool folded = result != known->result && result->kind == TYPE_CONSTR;
        if (!folded && result->level <= type->level &&
            same_nodes(known->arguments, type->constr.arguments))
            return result;
    }
    return NULL;
}

static bool bind_plain_parameters(Copier *copier, Types parameters, Types arguments)
{
    for (uint32_t i = 0; i < parameters.count; i++) {
        Type *parameter = type_repr(parameters.items[i]);
        if (parameter->kind != TYPE_VAR || parameter->level != GENERIC_LEVEL ||
            parameter->copy_mark == copier->mark)
            return false;
        copier_replace(copier, parameter, arguments.items[i]);
    }
    return true;
}

static Type *apply_at(Typer *typer, Env *env, int32_t level, Types parameters, Type *body,
                      Types arguments)
{
    if (parameters.count != arguments.count)
        return NULL;
    Copier copier = copier_begin(typer);
    copier.level = level;
    if (bind_plain_parameters(&copier, parameters, arguments))
        return type_repr(copier_copy(&copier, body));

    copier.mark = type_new_mark(typer);
    parameters = copier_copy_all(&copier, parameters);
    body = copier_copy(&copier, body);
    Snapshot snapshot = trail_snapshot(typer);
    bool fits = true;
    typer->open_relations++;
    for (uint32_t i = 0; fits && i < parameters.count; i++)
        fits = type_unify(typer, env, parameters.items[i], arguments.items[i]) == NULL;
    typer->open_relations--;
    if (!fits) {
        trail_rollback(typer, snapshot);
        return NULL;
    }
    trail_commit(typer, snapshot);
    return type_repr(body);
}

Type *type_apply(Typer *typer, Env *env, Types parameters, Type *body, Types arguments)
{
    return apply_at(typer, env, typer->levels.current, parameters, body, arguments);
}

static bool is_private_row(Type *manifest)
{
    manifest = type_repr(manifest);
    if (manifest->kind == TYPE_VARIANT)
        return row_more(manifest->row)->kind == TYPE_CONSTR;
    return manifest->kind == TYPE_OBJECT && object_row(manifest)->kind == TYPE_CONSTR;
}

static Type *follow_module_aliases(Typer *typer, Env *env, Type *type)
{
    if (type->constr.path->kind == PATH_IDENT)
        return NULL;
    Path *path = env_normalize_prefix(typer, env, type->constr.path);
    if (path == type->constr.path)
        return NULL;
    Type *normal = type_constr(typer, path, type->constr.arguments);
    normal->level = type->level;
    return normal;
}

Type *type_expand_once(Typer *typer, Env *env, Type *type, bool reveal)
{
    type = type_repr(type);
    if (type->kind != TYPE_CONSTR)
        return NULL;
    TypeDecl *decl = env_find_type(typer, env, type->constr.path);
    if (decl == NULL || decl->manifest == NULL ||
        (decl->is_private && decl->kind == DECL_ABSTRACT && !reveal &&
         !is_private_row(decl->manifest)))
        return follow_module_aliases(typer, env, type);

    Type *result = remembered_expansion(typer, decl, type);
    if (result != NULL)
        return result;
    Types arguments = type->constr.arguments;
    if (decl->open_constraints == MAX_NESTED_CONSTRAINTS)
        return NULL;
    decl->open_constraints++;
    result = apply_at(typer, env, type->level, decl->parameters, decl->manifest, arguments);
    decl->open_constraints--;
    if (result == NULL || result == type)
        return NULL;
    if (result->kind == TYPE_VARIANT && !types_contain(arguments, result) &&
        result != type_repr(decl->manifest) && row_is_static(row_repr(typer, result))) {
        Row *named = arena_copy(typer->arena, result->row, sizeof *named);
        named->name = (TypeName){ type->constr.path, arguments };
        result->row = named;
    }
    Expansion *known = TYPER_NEW(typer, Expansion);
    *known = (Expansion){ decl->expansions, typer->expansion_epoch, arguments, result };
    TRAIL(typer, decl->expansions);
    decl->expansions = known;
    return result;
}

/* The landmark moves at each power of two, so a cycle of any length comes back to it. */
Type *type_expand_next(Typer *typer, Env *env, ExpansionChain *chain, Type *type, bool reveal)
{
    const Type *landmark = chain->landmark;
    if (landmark != NULL && type->kind == TYPE_CONSTR && landmark->kind == TYPE_CONSTR &&
        landmark->constr.path == type->constr.path &&
        same_nodes(landmark->constr.arguments, type->constr.arguments))
        return NULL;
    if ((chain->steps & (chain->steps + 1)) == 0)
        chain->landmark = type;
    chain->steps++;
    return type_expand_once(typer, env, type, reveal);
}

static Type *expand_fully(Typer *typer, Env *env, Type *type, bool reveal)
{
    ExpansionChain chain = { 0 };
    type = type_find(typer, type);
    for (Type *next; (next = type_expand_next(typer, env, &chain, type, reveal)) != NULL;)
        type = next;
    return type;
}

Type *type_expand_head(Typer *typer, Env *env, Type *type)
{
    return expand_fully(typer, env, type, false);
}

Type *type_reveal_head(Typer *typer, Env *env, Type *type)
{
    return expand_fully(typer, env, type, true);
}

Type *type_concrete(Typer *typer, Env *env, Type *type, TypeDecl **decl)
{
    ExpansionChain chain = { 0 };
    for (type = type_repr(type); type->kind == TYPE_CONSTR;) {
        *decl = env_find_type(typer, env, type->constr.path);
        if (*decl != NULL && (*decl)->kind != DECL_ABSTRACT)
            return type;
        Type *next = type_expand_next(typer, env, &chain, type, false);
        if (next == NULL)
            break;
        type = next;
    }
    *decl = NULL;
    return type;
}

bool type_has_tag(Typer *typer, Env *env, Type *type, const Symbol *tag, bool has_argument,
                  Type **argument)
{
    type = type_find(typer, type);
    for (Type *next = type; next != NULL; next = type_expand_once(typer, env, type, false)) {
        type = next;
        TypeDecl *decl =
            type->kind == TYPE_CONSTR ? env_find_type(typer, env, type->constr.path) : NULL;
        if (decl == NULL || decl->manifest == NULL || decl->is_private ||
            !variant_has_tag(typer, type_repr(decl->manifest), tag, has_argument, argument))
            continue;
        if (!has_argument)
            return true;
        *argument =
            apply_at(typer, env, type->level, decl->parameters, *argument, type->constr.arguments);
        return *argument != NULL;
    }
    return variant_has_tag(typer, type, tag, has_argument, argument);
}

bool type_guards_recursion(Typer *typer, Env *env, const Type *type)
{
    if (!typer->compiler->options->recursive_types)
        return false;
    if (type->kind != TYPE_CONSTR || path_head(type->constr.path)->kind == IDENT_PREDEF)
        return true;
    const TypeDecl *decl = env_find_type(typer, env, type->constr.path);
    return decl == NULL || decl->kind != DECL_ABSTRACT;
}

static bool row_has_only_constants(const Row *row)
{
    for (uint32_t i = 0; i < row->entries.count; i++) {
        const RowField *field = row_field_repr(row->entries.items[i].field);
        if (field->kind == ROW_FIELD_PRESENT ? field->argument != NULL
                                             : field->kind == ROW_FIELD_EITHER && !field->constant)
            return false;
    }
    return row->closed;
}

bool type_is_immediate(Typer *typer, Env *env, Type *type)
{
    type = type_reveal_head(typer, env, type);
    if (type->kind == TYPE_POLY)
        return type_is_immediate(typer, env, type->poly.body);
    if (type->kind == TYPE_VARIANT)
        return row_has_only_constants(row_repr(typer, type));
    if (type->kind != TYPE_CONSTR)
        return false;
    TypeDecl *decl = env_find_type(typer, env, type->constr.path);
    return decl != NULL && decl->immediacy != IMMEDIATE_UNKNOWN;
}
