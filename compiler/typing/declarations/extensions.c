/* Exceptions and the constructors of extensible types. */
#include "compiler/typing/declarations/checks.h"
#include "compiler/typing/declarations/declare.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/print.h"
#include "compiler/typing/typexpr.h"
#include "compiler/typing/unify.h"

typedef struct {
    Path *path;
    const TypeDecl *decl;
    AstTypeParameters parameters;
    bool is_private;
} Extended;

/* `E = F`: a copy of F, whose identity is at `*address`. */
static ConstructorDesc *rebind(Typer *typer, Env *env, const AstConstructor *syntax,
                               const Extended *extended, const Address **address)
{
    const AstPath *name = syntax->rebind;
    Candidates candidates = env_constructors(typer, env, name);
    const ConstructorDesc *original = env_next_constructor(typer, &candidates);
    if (original == NULL)
        env_fail_unbound(typer, env, NAMESPACE_CONSTRUCTOR, name);
    Copier copier = copier_begin(typer);
    ConstructorDesc *constructor = constructor_map(typer, original, copier_map, &copier);
    Types parameters = types_instance(typer, extended->decl->parameters);
    if (original->repr != CONSTRUCTOR_EXTENSION ||
        type_unify(typer, env, constructor->result,
                   type_constr(typer, extended->path, parameters)) != NULL)
        diag_fail(typer->diag, name->loc, "The constructor %s does not extend the type %s",
                  print_name(typer, name), print_path(printer_new(typer, env), extended->path));
    if (original->is_private && !extended->is_private)
        diag_fail(typer->diag, name->loc, "The constructor %s is private", print_name(typer, name));
    *address = env_address(typer, env, NAMESPACE_EXTENSION, original->extension, name->loc);
    member_note_use(original->use, USE_ANY);
    constructor->name = syntax->name.symbol;
    constructor->loc = syntax->loc;
    constructor->result = type_constr(typer, extended->path, parameters);
    return constructor;
}

static ConstructorDesc *declare_new(Typer *typer, Env *env, const AstConstructor *syntax,
                                    const Extended *extended)
{
    Types parameters = declare_parameters(typer, extended->parameters);
    Types required = types_instance(typer, extended->decl->parameters);
    for (uint32_t i = 0; i < parameters.count; i++)
        type_unify(typer, env, required.items[i], parameters.items[i]);
    ConstructorDesc *constructor = declare_constructor(typer, env, syntax, extended->path);
    if (!constructor->is_gadt)
        constructor->result = type_constr(typer, extended->path, parameters);
    return constructor;
}

static DeclaredExtension declare(Typer *typer, Env *env, const AstConstructor *syntax,
                                 const Extended *extended)
{
    TypedExtension *typed = TYPER_NEW(typer, TypedExtension);
    typed->loc = syntax->loc;
    typed->ident = ident_local(typer, syntax->name.symbol);
    VariableScope scope = typexpr_open_scope(typer);
    Levels outer = level_enter(typer);
    ConstructorDesc *constructor = syntax->rebind != NULL
                                       ? rebind(typer, env, syntax, extended, &typed->rebind)
                                       : declare_new(typer, env, syntax, extended);
    level_leave(typer, outer);
    typer->variables = scope;
    constructor->is_rebound = syntax->rebind != NULL;
    constructor->is_private = extended->is_private;
    type_generalize(typer, constructor->result);
    constructor_each_argument(constructor, generalize_visited, typer);
    extension_describe(typer, constructor, typed->ident->path);
    check_closed(typer, env,
                 &(TypeDecl){ .loc = syntax->loc,
                              .parameters = type_repr(constructor->result)->constr.arguments,
                              .constructors = { &constructor, 1, 1 } });
    check_extension_variance(typer, env, constructor, extended->decl);
    return (DeclaredExtension){ item_extension(typer, typed->ident, constructor), typed };
}

DeclaredExtension declare_exception(Typer *typer, Env *env, const AstConstructor *syntax)
{
    Path *path = predef_path(typer, PREDEF_EXN);
    return declare(typer, env, syntax,
                   &(Extended){ path, .decl = env_find_type(typer, env, path) });
}

DeclaredExtension *declare_extension(Typer *typer, Env *env, const AstTypeExtension *syntax,
                                     bool is_definition)
{
    TypeDecl *decl;
    Path *path = env_lookup_type(typer, env, syntax->path, &decl);
    const char *name = print_name(typer, syntax->path);
    if (decl->kind != DECL_OPEN)
        diag_fail(typer->diag, syntax->loc, "The type %s is not extensible", name);
    if (decl->parameters.count != syntax->parameters.count)
        diag_fail(typer->diag, syntax->loc, "The type %s has %u parameter(s), not %u", name,
                  decl->parameters.count, syntax->parameters.count);
    for (uint32_t i = 0; i < decl->parameters.count; i++)
        if (decl->variance[i] & ~variance_promised(syntax->parameters.items[i]) &
            (VARIANCE_MAY_POSITIVE | VARIANCE_MAY_NEGATIVE))
            diag_fail(typer->diag, syntax->loc,
                      "Parameter %u of the type %s does not have this variance", i + 1, name);
    Extended extended = { path, decl, syntax->parameters, syntax->is_private };
    DeclaredExtension *all =
        ARENA_ARRAY(typer->arena, DeclaredExtension, syntax->constructors.count);
    for (uint32_t i = 0; i < syntax->constructors.count; i++) {
        const AstConstructor *constructor = syntax->constructors.items[i];
        if (is_definition && decl->is_private && constructor->rebind == NULL)
            diag_fail(typer->diag, constructor->loc, "The private type %s cannot be extended",
                      name);
        all[i] = declare(typer, env, constructor, &extended);
    }
    return all;
}

TypedExtension *type_local_exception(Typer *typer, Env **env, const AstConstructor *syntax)
{
    DeclaredExtension declared = declare_exception(typer, *env, syntax);
    *env = env_add_item(typer, *env, declared.item);
    return declared.typed;
}
