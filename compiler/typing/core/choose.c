/* Type-directed disambiguation. When the expected type is known, a name means its member of that
 * type, in scope or not. Otherwise the latest definition wins, among those that have all the
 * labels written together. */
#include "compiler/typing/core/core.h"

enum { SMALL_DECLARATION = 16 };

/* Labels and constructors are chosen alike. */
typedef struct {
    void *desc;
    const Symbol *name;
    Type *type;
    TypeDecl *owner;
} Member;

static Member as_label(LabelDesc *label)
{
    return label ? (Member){ label, label->name, label->record, label->owner } : (Member){ 0 };
}

static Member as_constructor(ConstructorDesc *constructor)
{
    if (constructor == NULL)
        return (Member){ 0 };
    return (Member){ constructor, constructor->name, constructor->result, constructor->owner };
}

static Candidates candidates_for(Typer *typer, Env *env, Namespace space, const AstPath *name)
{
    return space == NAMESPACE_LABEL ? env_labels(typer, env, name)
                                    : env_constructors(typer, env, name);
}

static Member next_candidate(Typer *typer, Namespace space, Candidates *candidates)
{
    return space == NAMESPACE_LABEL ? as_label(env_next_label(typer, candidates))
                                    : as_constructor(env_next_constructor(typer, candidates));
}

static uint32_t member_count(const TypeDecl *decl)
{
    return decl->labels.count + decl->constructors.count;
}

static Member member_at(const TypeDecl *decl, uint32_t index)
{
    return decl->kind == DECL_RECORD ? as_label(decl->labels.items[index])
                                     : as_constructor(decl->constructors.items[index]);
}

static void *member_named(Typer *typer, const TypeDecl *decl, const Symbol *name)
{
    uint32_t count = member_count(decl);
    if (count <= SMALL_DECLARATION) {
        for (uint32_t i = 0; i < count; i++)
            if (member_at(decl, i).name == name)
                return member_at(decl, i).desc;
        return NULL;
    }
    void **index = map_slot(typer->arena, &typer->core->member_indexes, MAP_KEY(decl));
    if (*index == NULL) {
        *index = TYPER_NEW(typer, Map);
        for (uint32_t i = 0; i < count; i++)
            map_put(typer->arena, *index, MAP_KEY(member_at(decl, i).name),
                    member_at(decl, i).desc);
    }
    return map_get(*index, MAP_KEY(name));
}

static Path *head_path(Typer *typer, Env *env, Type *type)
{
    type = type_expand_head(typer, env, type);
    return type->kind == TYPE_CONSTR ? type->constr.path : NULL;
}

static _Noreturn void fail_not_member(Typer *typer, Env *env, Namespace space, const AstPath *name,
                                      Type *type, const TypeDecl *decl)
{
    Printer *printer = printer_new(typer, env);
    const char *what = space == NAMESPACE_LABEL ? "field" : "constructor";
    Candidates candidates = candidates_for(typer, env, space, name);
    Member other = next_candidate(typer, space, &candidates);
    if (name->kind != AST_PATH_NAME && other.desc == NULL)
        env_fail_unbound(typer, env, space, name);
    if (name->kind != AST_PATH_NAME)
        diag_fail(
            typer->diag, name->loc,
            "The %s %s belongs to the type %s\nbut a %s was expected belonging to the type %s",
            what, print_name(typer, name), print_path(printer, type_repr(other.type)->constr.path),
            what, print_path(printer, type->constr.path));
    Speller speller = { .wanted = name->name };
    for (uint32_t i = 0; i < member_count(decl); i++)
        speller_consider(&speller, member_at(decl, i).name);
    diag_fail(typer->diag, name->loc,
              "This %s is expected to have type %s\nThere is no %s %s within type %s%s",
              space == NAMESPACE_LABEL ? "record" : "variant", print_type(printer, type), what,
              name->name->text, print_path(printer, type->constr.path),
              speller_hint(typer, &speller));
}

static void *find_in_scope(Typer *typer, Env *env, Namespace space, const AstPath *name, Type *type,
                           const TypeDecl *decl, uint32_t limit)
{
    Candidates candidates = candidates_for(typer, env, space, name);
    Path *wanted = NULL;
    for (Member member; limit-- > 0 && (member = next_candidate(typer, space, &candidates)).desc;) {
        if (member.owner == decl)
            return member.desc;
        if (wanted == NULL)
            wanted = head_path(typer, env, type);
        if (head_path(typer, env, member.type) == wanted)
            return member.desc;
    }
    return NULL;
}

static void warn_if_shadowing(Typer *typer, Env *env, Namespace space, const AstPath *name,
                              const void *chosen)
{
    if (!diag_warning_enabled(typer->diag, WARNING_SHADOWED_MEMBER))
        return;
    Candidates visible = candidates_for(typer, env, space, name);
    visible.is_silent = true;
    Member member;
    do
        member = next_candidate(typer, space, &visible);
    while (member.desc != NULL && member.desc != chosen);
    if (member.desc == NULL || visible.source == NULL || visible.source->before == NULL)
        return;
    Candidates earlier = candidates_for(typer, visible.source->before, space, name);
    earlier.is_silent = true;
    Member hidden = next_candidate(typer, space, &earlier);
    if (hidden.desc != NULL &&
        head_path(typer, env, hidden.type) != head_path(typer, env, member.type))
        env_warn_shadowing(typer, visible.source, space, name->name);
}

static void *choose_by_type(Typer *typer, Env *env, Namespace space, const AstPath *name,
                            Type *type, const TypeDecl *decl)
{
    void *own = name->kind == AST_PATH_NAME ? member_named(typer, decl, name->name) : NULL;
    /* Generated code gives one name to thousands of types, so search them only when it matters. */
    bool thorough = own == NULL || diag_warning_enabled(typer->diag, WARNING_OUT_OF_SCOPE);
    void *visible = find_in_scope(typer, env, space, name, type, decl, thorough ? UINT32_MAX : 4);
    if (visible != NULL) {
        warn_if_shadowing(typer, env, space, name, visible);
        return visible;
    }
    if (own == NULL)
        fail_not_member(typer, env, space, name, type, decl);
    if (thorough && decl->inlined_in == NULL)
        diag_warn(typer->diag, WARNING_OUT_OF_SCOPE, name->loc,
                  "%s was selected from type %s.\nIt is not visible in the current scope, and will "
                  "not\nbe selected if the type becomes unknown.",
                  name->name->text, print_path(printer_new(typer, env), type->constr.path));
    return own;
}

static void warn_if_disambiguated(Typer *typer, Env *env, Namespace space, const AstPath *name,
                                  const void *chosen)
{
    if (!diag_warning_enabled(typer->diag, WARNING_DISAMBIGUATED))
        return;
    Candidates candidates = candidates_for(typer, env, space, name);
    if (next_candidate(typer, space, &candidates).desc != chosen)
        diag_warn(typer->diag, WARNING_DISAMBIGUATED, name->loc,
                  "this use of %s relies on type-directed disambiguation.", name->name->text);
}

static void warn_if_rivals(Typer *typer, Env *env, const AstPath *name, Member chosen, Member rival)
{
    Path *paths[] = { head_path(typer, env, chosen.type), head_path(typer, env, rival.type) };
    if (paths[0] == paths[1] || paths[0] == NULL || paths[1] == NULL)
        return;
    Printer *printer = printer_new(typer, env);
    const char *first = print_path(printer, paths[0]);
    diag_warn(typer->diag, WARNING_AMBIGUOUS_NAME, name->loc,
              "%s belongs to several types: %s %s\nThe first one was selected. Please "
              "disambiguate if this is wrong.",
              name->name->text, first, print_path(printer, paths[1]));
}

static void *choose(Typer *typer, Env *env, Namespace space, const AstPath *name, Type *expected)
{
    TypeDecl *decl;
    Type *type = type_concrete(typer, env, expected, &decl);
    if (decl != NULL && (decl->kind == DECL_RECORD) == (space == NAMESPACE_LABEL)) {
        void *chosen = choose_by_type(typer, env, space, name, type, decl);
        if (decl->inlined_in == NULL)
            warn_if_disambiguated(typer, env, space, name, chosen);
        return chosen;
    }
    Candidates candidates = candidates_for(typer, env, space, name);
    Member latest = next_candidate(typer, space, &candidates);
    if (latest.desc == NULL)
        env_fail_unbound(typer, env, space, name);
    if (diag_warning_enabled(typer->diag, WARNING_AMBIGUOUS_NAME)) {
        Member rival = next_candidate(typer, space, &candidates);
        if (rival.desc != NULL)
            warn_if_rivals(typer, env, name, latest, rival);
    }
    warn_if_shadowing(typer, env, space, name, latest.desc);
    return latest.desc;
}

ConstructorDesc *choose_constructor(Typer *typer, Env *env, const AstPath *name, Type *expected)
{
    return choose(typer, env, NAMESPACE_CONSTRUCTOR, name, expected);
}

LabelDesc *choose_label(Typer *typer, Env *env, const AstPath *name, Type *expected)
{
    return choose(typer, env, NAMESPACE_LABEL, name, expected);
}

/* The latest record with all these labels, preferring one with no others; or NULL. */
static LabelDesc *choose_by_company(Typer *typer, Env *env, const AstPath **names, uint32_t count,
                                    bool is_complete)
{
    Candidates candidates = env_labels(typer, env, names[0]);
    LabelDesc *best = NULL, *exact = NULL;
    for (LabelDesc *label; (label = env_next_label(typer, &candidates)) != NULL;) {
        uint32_t found = 0;
        while (found < count && member_named(typer, label->owner, names[found]->name) != NULL)
            found++;
        if (found == count && best == NULL)
            best = label;
        if (found < count || (is_complete && label->owner->labels.count != count))
            continue;
        if (exact != NULL) {
            warn_if_rivals(typer, env, names[0], as_label(exact), as_label(label));
            break;
        }
        exact = label;
        if (!diag_warning_enabled(typer->diag, WARNING_AMBIGUOUS_NAME))
            break;
    }
    return exact != NULL ? exact : best;
}

LabelDescs choose_labels(Typer *typer, Env *env, const AstPath **names, uint32_t count,
                         Type *expected, bool is_complete)
{
    /* One qualified label qualifies the others. */
    const AstPath *prefix = NULL;
    for (uint32_t i = 0; i < count && prefix == NULL; i++)
        prefix = names[i]->kind == AST_PATH_DOT ? names[i]->prefix : NULL;
    for (uint32_t i = 0; i < count && prefix != NULL; i++)
        if (names[i]->kind == AST_PATH_NAME)
            names[i] = syntax_name(typer, prefix, names[i]->name, names[i]->loc);

    TypeDecl *decl;
    type_concrete(typer, env, expected, &decl);
    const LabelDesc *company = decl == NULL || decl->kind != DECL_RECORD
                                   ? choose_by_company(typer, env, names, count, is_complete)
                                   : NULL;
    LabelDescs labels = { ARENA_ARRAY(typer->arena, LabelDesc *, count), count, count };
    for (uint32_t i = 0; i < count; i++) {
        LabelDesc *label = labels.items[i] =
            company != NULL ? choose_by_type(typer, env, NAMESPACE_LABEL, names[i],
                                             type_repr(company->record), company->owner)
                            : choose_label(typer, env, names[i], expected);
        const LabelDesc *first = labels.items[0];
        if (label->owner != first->owner &&
            head_path(typer, env, label->record) != head_path(typer, env, first->record)) {
            Printer *printer = printer_new(typer, env);
            const char *own = print_type(printer, label->record);
            diag_fail(
                typer->diag, names[i]->loc,
                "The record field %s belongs to the type %s\nbut is mixed here with fields of "
                "type %s",
                print_name(typer, names[i]), own, print_type(printer, first->record));
        }
    }
    return labels;
}

const uint32_t *labels_by_position(Typer *typer, LabelDescs labels, Loc loc)
{
    uint32_t count = labels.items[0]->owner->labels.count;
    uint32_t *order = ARENA_ARRAY(typer->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = NOT_WRITTEN;
    for (uint32_t i = 0; i < labels.count; i++) {
        if (order[labels.items[i]->position] != NOT_WRITTEN)
            diag_fail(typer->diag, loc, "The record field label %s is defined several times",
                      labels.items[i]->name->text);
        order[labels.items[i]->position] = i;
    }
    return order;
}

const char *labels_missing(Typer *typer, const TypeDecl *decl, const uint32_t *order)
{
    Buffer names = { 0 };
    for (uint32_t i = 0; i < decl->labels.count; i++)
        if (order[i] == NOT_WRITTEN)
            buffer_format(&names, " %s", decl->labels.items[i]->name->text);
    const char *text = arena_string(typer->arena, buffer_text(&names), names.length);
    buffer_free(&names);
    return text;
}

bool constructor_is_private(const ConstructorDesc *constructor)
{
    return constructor->is_private ||
           (constructor->owner != NULL && constructor->owner->is_private);
}

void constructor_check_arity(Typer *typer, const ConstructorDesc *constructor, uint32_t count,
                             Loc loc)
{
    if (count != constructor->arguments.count)
        diag_fail(
            typer->diag, loc,
            "The constructor %s expects %u argument(s),\nbut is applied here to %u argument(s)",
            constructor->name->text, constructor->arguments.count, count);
}
