/* Syntax and typed expressions that the type checker makes up for itself. */
#include "compiler/typing/core/core.h"

AstExpr *syntax_new(Typer *typer, AstExprKind kind, Loc loc)
{
    AstExpr *syntax = TYPER_NEW(typer, AstExpr);
    syntax->kind = kind;
    syntax->loc = loc;
    return syntax;
}

const AstPath *syntax_name(Typer *typer, const AstPath *prefix, const Symbol *name, Loc loc)
{
    AstPath *path = TYPER_NEW(typer, AstPath);
    *path = (AstPath){ prefix ? AST_PATH_DOT : AST_PATH_NAME, loc, name, prefix, NULL };
    return path;
}

AstExpr *syntax_ident(Typer *typer, const Symbol *name, Loc loc)
{
    AstExpr *syntax = syntax_new(typer, AST_EXPR_IDENT, loc);
    syntax->path = syntax_name(typer, NULL, name, loc);
    return syntax;
}

AstPattern *syntax_variable(Typer *typer, const Symbol *name, Loc loc)
{
    AstPattern *pattern = TYPER_NEW(typer, AstPattern);
    *pattern = (AstPattern){ AST_PATTERN_VARIABLE, loc, .variable = { name, loc } };
    return pattern;
}

AstExpr *syntax_construct(Typer *typer, const AstPath *name, AstExpr *const *arguments,
                          uint32_t count, Loc loc)
{
    AstExpr *syntax = syntax_new(typer, AST_EXPR_CONSTRUCT, loc);
    syntax->construct.path = name;
    if (count == 1) {
        syntax->construct.argument = arguments[0];
    } else if (count > 1) {
        AstExpr *tuple = syntax->construct.argument = syntax_new(typer, AST_EXPR_TUPLE, loc);
        tuple->items = (AstExprs){ arena_copy(typer->arena, arguments, count * sizeof *arguments),
                                   count, count };
    }
    return syntax;
}

TypedExpr *typed_expr_new(Typer *typer, TypedExprKind kind, Loc loc, Type *type, Env *env)
{
    TypedExpr *expr = TYPER_NEW(typer, TypedExpr);
    expr->kind = kind;
    expr->loc = loc;
    expr->type = type;
    expr->env = env;
    return expr;
}

TypedExpr *typed_expr_none(Typer *typer, Env *env, Loc loc, Type *type)
{
    TypedExpr *none = typed_expr_new(typer, TYPED_CONSTRUCT, loc, type, env);
    none->construct.constructor = typer->predef->none;
    none->construct.mode = typer->global;
    return none;
}

TypedExpr *typed_expr_some(Typer *typer, TypedExpr *value)
{
    Type *type = predef_apply(typer, PREDEF_OPTION, value->type);
    TypedExpr *some = typed_expr_none(typer, value->env, value->loc, type);
    some->construct.constructor = typer->predef->some;
    vec_push(typer->arena, &some->construct.arguments, value);
    return some;
}

TypedExpr *build_variable(Typer *typer, Env **env, Loc loc, Type *type, TypedPattern **pattern)
{
    Ident *ident = ident_local(typer, symbol_of(typer->symbols, "arg"));
    *pattern = TYPER_NEW(typer, TypedPattern);
    **pattern = (TypedPattern){ TYPED_PATTERN_VARIABLE, loc, type, *env, .binding = { ident } };
    ValueDesc *value = TYPER_NEW(typer, ValueDesc);
    *value = (ValueDesc){ .type = type, .loc = loc, .used = true };
    *env = env_add_value(typer, *env, ident, value);
    TypedExpr *use = typed_expr_new(typer, TYPED_IDENT, loc, type, *env);
    use->ident.path = ident->path;
    use->ident.value = value;
    use->ident.mode = typer->global;
    return use;
}

TypedExpr *build_let(Typer *typer, TypedPattern *pattern, TypedExpr *value, TypedExpr *body)
{
    TypedExpr *let = typed_expr_new(typer, TYPED_LET, body->loc, body->type, value->env);
    TypedBinding binding = { .loc = value->loc, .pattern = pattern, .value = value };
    binding.is_value = expression_is_value(typer, value);
    vec_push(typer->arena, &let->let.bindings.bindings, binding);
    let->let.body = body;
    return let;
}
