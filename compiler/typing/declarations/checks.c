#include "compiler/typing/declarations/checks.h"

#include "compiler/typing/modules/include.h"
#include "compiler/typing/print.h"
#include "compiler/typing/unify.h"
#include "compiler/typing/usage.h"

typedef enum { UNVISITED, EXPANDING, SOUND } Progress;

typedef struct {
    GroupMember *member;
    Progress progress;
} Node;

typedef struct {
    Typer *typer;
    Env *env;
    Map nodes;            /* by path */
    GroupMember *current; /* the declaration being checked */
    Map visited;
} Walk;

static Walk walk_begin(Typer *typer, Env *env, TypeGroup group)
{
    Walk walk = { .typer = typer, .env = env };
    for (uint32_t i = 0; i < group.count; i++) {
        Node *node = TYPER_NEW(typer, Node);
        node->member = &group.items[i];
        map_put(typer->arena, &walk.nodes, MAP_KEY(node->member->path), node);
    }
    return walk;
}

static Node *group_node(const Walk *walk, const Type *type)
{
    return type->kind == TYPE_CONSTR ? map_get(&walk->nodes, MAP_KEY(type->constr.path)) : NULL;
}

/* Comparing types uses their marks, so these walks keep a set of their own. */
static bool first_visit(Walk *walk, Type *type)
{
    void **slot = map_slot(walk->typer->arena, &walk->visited, MAP_KEY(type));
    bool is_first = *slot == NULL;
    *slot = type;
    return is_first;
}

/* ---- Cycles ---- */

static void find_cycle(void *context, Type *type);

static void expand_member(Walk *walk, Node *node)
{
    if (node->progress == EXPANDING)
        diag_fail(walk->typer->diag, walk->current->decl->loc, "The type abbreviation %s is cyclic",
                  print_path(printer_new(walk->typer, walk->env), node->member->path));
    if (node->progress == SOUND || node->member->decl->manifest == NULL)
        return;
    node->progress = EXPANDING;
    find_cycle(walk, node->member->decl->manifest);
    node->progress = SOUND;
}

/* An argument is a danger only where the expansion puts it, so abbreviations are expanded. */
static void find_cycle(void *context, Type *type)
{
    Walk *walk = context;
    type = type_repr(type);
    if (type->kind == TYPE_OBJECT || type->kind == TYPE_VARIANT)
        return;
    Node *node = group_node(walk, type);
    if (node != NULL)
        expand_member(walk, node);
    Type *expansion = NULL;
    /* A plain name from outside the group is older than it, and cannot lead back. */
    if (type->kind == TYPE_CONSTR && ((node == NULL && type->constr.path->kind != PATH_IDENT) ||
                                      type->constr.arguments.count > 0))
        expansion = type_expand_once(walk->typer, walk->env, type, true);
    if (expansion != NULL && map_get(&walk->visited, MAP_KEY(type)) == NULL) {
        find_cycle(walk, expansion);
        first_visit(walk, type);
    } else if (expansion == NULL && !type_guards_recursion(walk->typer, walk->env, type) &&
               map_get(&walk->visited, MAP_KEY(type)) == NULL) {
        if (walk->typer->compiler->options->recursive_types)
            first_visit(walk, type);
        type_each_child(type, find_cycle, walk);
    }
}

/* ---- Regularity: an abbreviation refers to itself only with its own parameters ---- */

static void find_irregular(void *context, Type *type)
{
    Walk *walk = context;
    Typer *typer = walk->typer;
    type = type_repr(type);
    if (!first_visit(walk, type))
        return;
    Node *node = group_node(walk, type);
    const TypeDecl *decl = walk->current->decl;
    if (node != NULL && node->member == walk->current) {
        if (!types_equal(typer, walk->env, false, decl->parameters, type->constr.arguments)) {
            Printer *printer = printer_new(typer, walk->env);
            const char *own = print_type(
                printer, type_generic_constr(typer, walk->current->path, decl->parameters));
            diag_fail(typer->diag, decl->loc,
                      "This recursive abbreviation is not regular: %s is defined through %s", own,
                      print_type(printer, type));
        }
    } else if (node != NULL && node->progress != EXPANDING) {
        Type *expansion = type_expand_once(typer, walk->env, type, true);
        node->progress = EXPANDING;
        if (expansion != NULL)
            find_irregular(walk, expansion);
        node->progress = SOUND;
    }
    type_each_child(type, find_irregular, walk);
}

/* Expanding such an abbreviation would need its own expansion first. */
static void forbid_circular_constraint(const Walk *walk, const GroupMember *member)
{
    const TypeDecl *decl = member->decl;
    for (uint32_t i = 0; decl->manifest != NULL && i < decl->parameters.count; i++) {
        const Type *parameter = type_repr(decl->parameters.items[i]);
        if (parameter->kind == TYPE_CONSTR && parameter->constr.path == member->path)
            diag_fail(
                walk->typer->diag, decl->loc,
                "A parameter of this abbreviation is constrained to be the abbreviation itself");
    }
}

void check_abbreviations(Typer *typer, Env *env, TypeGroup group)
{
    Walk walk = walk_begin(typer, env, group);
    for (uint32_t i = 0; i < group.count; i++)
        forbid_circular_constraint(&walk, &group.items[i]);
    for (uint32_t i = 0; i < group.count; i++) {
        walk.current = &group.items[i];
        expand_member(&walk, map_get(&walk.nodes, MAP_KEY(walk.current->path)));
    }
    for (uint32_t i = 0; i < group.count; i++) {
        walk.current = &group.items[i];
        walk.visited = (Map){ 0 };
        if (walk.current->decl->manifest != NULL && walk.current->decl->parameters.count > 0)
            find_irregular(&walk, walk.current->decl->manifest);
    }
}

/* ---- Constraints ---- */

static void find_unconstrained(void *context, Type *type)
{
    Walk *walk = context;
    Typer *typer = walk->typer;
    type = type_repr(type);
    if (!first_visit(walk, type))
        return;
    Node *node = group_node(walk, type);
    if (node != NULL && decl_is_constrained(node->member->decl)) {
        Types parameters = types_instance(typer, node->member->decl->parameters);
        if (!type_matches(typer, walk->env, type_tuple(typer, type->constr.arguments),
                          type_tuple(typer, parameters))) {
            Printer *printer = printer_new(typer, walk->env);
            const char *actual = print_type(printer, type);
            diag_fail(typer->diag, walk->current->decl->loc,
                      "This declaration breaks a constraint: %s should be an instance of %s",
                      actual,
                      print_type(printer, type_constr(typer, type->constr.path, parameters)));
        }
    }
    type_each_child(type, find_unconstrained, walk);
}

void check_constraints(Typer *typer, Env *env, TypeGroup group)
{
    bool any = false;
    for (uint32_t i = 0; i < group.count; i++)
        any |= decl_is_constrained(group.items[i].decl);
    if (!any)
        return;
    Walk walk = walk_begin(typer, env, group);
    for (uint32_t i = 0; i < group.count; i++) {
        walk.current = &group.items[i];
        decl_each_type(walk.current->decl, find_unconstrained, &walk);
    }
}

/* ---- Free variables ---- */

typedef struct {
    Typer *typer;
    Env *env;
    Types bound;
    Loc loc;
} Closure;

static void require_bound(void *context, Type *type)
{
    const Closure *closure = context;
    Types used = type_free_variables(closure->typer, type);
    for (uint32_t i = 0; i < used.count; i++)
        if (!types_contain(closure->bound, used.items[i]))
            diag_fail(closure->typer->diag, closure->loc,
                      "A type variable is unbound in this declaration, within the type %s",
                      print_type(printer_new(closure->typer, closure->env), type));
}

void check_closed(Typer *typer, Env *env, const TypeDecl *decl)
{
    Closure closure = { typer, env, types_free_variables(typer, decl->parameters), decl->loc };
    if (decl->manifest != NULL)
        require_bound(&closure, decl->manifest);
    for (uint32_t i = 0; i < decl->labels.count; i++)
        require_bound(&closure, decl->labels.items[i]->type);
    for (uint32_t i = 0; i < decl->constructors.count; i++)
        if (!decl->constructors.items[i]->is_gadt)
            constructor_each_argument(decl->constructors.items[i], require_bound, &closure);
}

void check_reexport(Typer *typer, Env *env, Path *path, TypeDecl *decl)
{
    if (decl->kind == DECL_ABSTRACT || decl->manifest == NULL)
        return;
    Type *manifest = type_repr(decl->manifest);
    TypeDecl *original =
        manifest->kind == TYPE_CONSTR ? env_find_type(typer, env, manifest->constr.path) : NULL;
    const char *reason;
    if (original == NULL)
        reason = "That is not the name of a variant or a record.";
    else if (manifest->constr.arguments.count != decl->parameters.count ||
             !types_equal(typer, env, false, manifest->constr.arguments, decl->parameters))
        reason = "Their parameters differ.";
    else
        reason = type_definition_mismatch(typer, env, original, decl);
    if (reason != NULL) {
        Printer *printer = printer_new(typer, env);
        diag_fail(typer->diag, decl->loc, "The definition of %s does not repeat that of %s.\n%s",
                  print_path(printer, path), print_type(printer, manifest), reason);
    }
    usage_export_members(original);
}
