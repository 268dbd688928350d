/* Class expressions. Their patterns and applications are handed to the core language. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/classes/classes.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/typexpr.h"

static TypedClass *class_node(Typer *typer, TypedClassKind kind, Loc loc, ClassType type,
                              TypedClass *inner)
{
    TypedClass *typed = TYPER_NEW(typer, TypedClass);
    *typed = (TypedClass){ kind, loc, type, .inner = inner };
    return typed;
}

/* Binds a name that no source can spell, and returns a use of it. */
static AstExpr *bind_hidden(Typer *typer, Env **env, Type *type, Loc loc, Ident **ident)
{
    ValueDesc *value = TYPER_NEW(typer, ValueDesc);
    *value = (ValueDesc){ .type = type, .loc = loc };
    *ident = ident_local(typer, symbol_of(typer->symbols, "*class*"));
    *env = env_add_value(typer, *env, *ident, value);
    return syntax_ident(typer, (*ident)->name, loc);
}

/* Their types could leave by the class's. */
static void forbid_modules(Typer *typer, Env *env, TypedBindings let)
{
    BoundVariables variables = { 0 };
    for (uint32_t i = 0; i < let.bindings.count; i++)
        typed_pattern_variables(typer->arena, let.bindings.items[i].pattern, &variables);
    for (uint32_t i = 0; i < variables.count; i++) {
        const Ident *ident = variables.items[i].ident;
        if (env_visible(typer, env, NAMESPACE_MODULE, ident->name) == ident->path)
            diag_fail(typer->diag, variables.items[i].loc,
                      "The pattern of a class cannot unpack a module");
    }
}

static TypedClass *type_let(Typer *typer, Env *env, const AstBindings *bindings,
                            const AstClassExpr *body, Loc loc)
{
    expression_enter_global(typer, "a class");
    TypedBindings let = expression_type_bindings(typer, &env, bindings);
    expression_leave_global(typer);
    forbid_modules(typer, env, let);
    TypedClass *inner = type_class(typer, env, body);
    TypedClass *typed = class_node(typer, TYPED_CLASS_LET, loc, inner->type, inner);
    typed->let = let;
    return typed;
}

/* `match option with Some x -> x | _ -> fallback`, whatever Some means where it is written. */
static AstExpr *or_default(Typer *typer, AstExpr *option, AstExpr *fallback)
{
    Loc loc = fallback->loc;
    const Symbol *name = symbol_of(typer->symbols, "*given*");
    AstPattern some = { AST_PATTERN_CONSTRUCT, loc,
                        .construct = { syntax_name(typer, NULL, typer->predef->some->name, loc),
                                       .argument = syntax_variable(typer, name, loc) } };
    AstPattern other = { AST_PATTERN_ANY, .loc = loc };
    AstExpr *match = syntax_new(typer, AST_EXPR_MATCH, loc);
    match->match.subject = option;
    vec_push(typer->arena, &match->match.cases,
             (AstCase){ arena_copy(typer->arena, &some, sizeof some), NULL,
                        syntax_ident(typer, name, loc) });
    vec_push(typer->arena, &match->match.cases,
             (AstCase){ arena_copy(typer->arena, &other, sizeof other), NULL, fallback });
    return match;
}

/* `fun p -> c` is `fun x -> let p = x in c`. */
static TypedClass *type_function(Typer *typer, Env *env, const AstClassExpr *syntax)
{
    const AstParameter *written = syntax->fun.parameter;
    if (written->mode == AST_MODE_LOCAL)
        diag_fail(typer->diag, written->pattern->loc,
                  "The parameter of a class cannot be local, because objects are global");
    Levels levels = typer->levels;
    typer->levels.nongen = levels.current;
    Type *parameter = type_var(typer);
    if (written->label.kind == AST_LABEL_OPTIONAL)
        parameter = predef_apply(typer, PREDEF_OPTION, parameter);
    Ident *ident;
    AstBinding *binding = TYPER_NEW(typer, AstBinding);
    binding->loc = written->pattern->loc;
    binding->pattern = written->pattern;
    binding->value = bind_hidden(typer, &env, parameter, binding->loc, &ident);
    if (written->default_value != NULL)
        binding->value = or_default(typer, binding->value, written->default_value);
    TypedClass *body = type_let(typer, env, &(AstBindings){ .bindings = { &binding, 1, 1 } },
                                syntax->fun.body, syntax->loc);
    typer->levels = levels;
    TypedClass *typed = class_node(typer, TYPED_CLASS_FUNCTION, syntax->loc,
                                   class_arrow(typer, written->label, parameter, body->type), body);
    typed->ident = ident;
    return typed;
}

static TypedClass *type_application(Typer *typer, Env *env, const AstClassExpr *syntax)
{
    TypedClass *callee = type_class(typer, env, syntax->apply.callee);
    TypedClass *typed = class_node(typer, TYPED_CLASS_APPLY, syntax->loc, callee->type, callee);
    AstExpr *call = syntax_new(typer, AST_EXPR_APPLY, syntax->loc);
    call->apply.callee =
        bind_hidden(typer, &env, callee->type.function, callee->loc, &typed->ident);
    call->apply.arguments = syntax->apply.arguments;
    typed->call = expression_type(typer, env, call, type_var(typer));
    typed->type.function = typed->call->type;
    class_adopt_methods(typer, &typed->type);
    return typed;
}

static TypedClass *type_constraint(Typer *typer, Env *env, const AstClassExpr *syntax)
{
    Levels levels = typer->levels;
    VariableScope scope = typer->variables;
    scope.level = ++typer->levels.current;
    VariableScope outer = typer->variables;
    typer->variables = scope;
    TypedClass *inner = type_class(typer, env, syntax->constraint.value);
    typer->variables = scope;
    ClassDecl actual = { .type = inner->type };
    ClassDecl expected = { .type = type_class_type(typer, env, syntax->constraint.type) };
    typer->variables = outer;
    level_leave(typer, levels);
    class_generalize_self(typer, &actual);
    class_generalize_self(typer, &expected);
    const char *reason = class_decl_mismatch(typer, env, &actual, &expected);
    if (reason != NULL)
        diag_fail(typer->diag, inner->loc, "This class does not match its class type.\n%s", reason);
    return class_node(typer, TYPED_CLASS_CONSTRAINT, syntax->loc,
                      class_instance(typer, &expected)->type, inner);
}

/* Its signature may hide some of the class's members, so a name is also a constraint. */
static TypedClass *type_name(Typer *typer, Env *env, const AstClassExpr *syntax)
{
    SigItem *item;
    Path *path = env_lookup(typer, env, NAMESPACE_CLASS, syntax->constructor.path, &item);
    ClassType type = type_class_name(typer, env, item, syntax->constructor.arguments, syntax->loc);
    TypedClass *name = class_node(typer, TYPED_CLASS_NAME, syntax->loc, type, NULL);
    name->address = env_address(typer, env, NAMESPACE_CLASS, path, syntax->loc);
    return class_node(typer, TYPED_CLASS_CONSTRAINT, syntax->loc, type, name);
}

static TypedClass *type_by_kind(Typer *typer, Env *env, const AstClassExpr *syntax)
{
    switch (syntax->kind) {
    case AST_CLASS_CONSTRUCTOR:
        return type_name(typer, env, syntax);
    case AST_CLASS_STRUCTURE:
        return type_object_body(typer, env, syntax->structure, false, syntax->loc);
    case AST_CLASS_FUN:
        return type_function(typer, env, syntax);
    case AST_CLASS_APPLY:
        return type_application(typer, env, syntax);
    case AST_CLASS_LET:
        return type_let(typer, env, &syntax->let.bindings, syntax->let.body, syntax->loc);
    case AST_CLASS_CONSTRAINT:
        return type_constraint(typer, env, syntax);
    case AST_CLASS_OPEN:
        return type_class(typer, open_path(typer, env, syntax->open.open), syntax->open.body);
    case AST_CLASS_EXTENSION:
        extension_reject(typer->diag, syntax->extension);
    }
    UNREACHABLE();
}

TypedClass *type_class(Typer *typer, Env *env, const AstClassExpr *syntax)
{
    WarningState outer = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, syntax->attributes);
    TypedClass *typed = type_by_kind(typer, env, syntax);
    typer->diag->warnings = outer;
    return typed;
}
