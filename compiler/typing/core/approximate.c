/* What the syntax of a recursive definition shows of its type before it is checked, so that its
 * own body can apply it with labels in any order. */
#include "compiler/typing/core/core.h"

static Type *approximate_type(Typer *typer, Env *env, const AstType *syntax);

static Types approximate_types(Typer *typer, Env *env, AstTypes syntax)
{
    Types types = types_new(typer, syntax.count);
    for (uint32_t i = 0; i < syntax.count; i++)
        types.items[i] = approximate_type(typer, env, syntax.items[i]);
    return types;
}

static Type *approximate_type(Typer *typer, Env *env, const AstType *syntax)
{
    if (syntax->kind == AST_TYPE_ARROW)
        return type_fresh_arrow(typer, syntax->arrow.label,
                                approximate_type(typer, env, syntax->arrow.result));
    if (syntax->kind == AST_TYPE_TUPLE)
        return type_tuple(typer, approximate_types(typer, env, syntax->tuple));
    if (syntax->kind == AST_TYPE_POLY)
        return approximate_type(typer, env, syntax->poly.body);
    if (syntax->kind != AST_TYPE_CONSTRUCTOR)
        return type_var(typer);
    TypeDecl *decl;
    Path *path = env_lookup_type(typer, env, syntax->constructor.path, &decl);
    if (decl->parameters.count != syntax->constructor.arguments.count)
        return type_var(typer);
    return type_constr(typer, path, approximate_types(typer, env, syntax->constructor.arguments));
}

static Type *approximate_annotated(Typer *typer, Env *env, const AstExpr *value,
                                   const AstType *annotation, Loc loc)
{
    Type *type = annotation ? approximate_type(typer, env, annotation) : type_var(typer);
    expr_unify(typer, env, loc, expression_approximate(typer, env, value), type);
    return type;
}

const AstExpr *syntax_first_result(const AstExpr *syntax)
{
    if (syntax->kind == AST_EXPR_MODE || syntax->kind == AST_EXPR_STACK)
        return ast_annotated(syntax);
    if (syntax->kind == AST_EXPR_LET)
        return syntax->let.body;
    if (syntax->kind == AST_EXPR_MATCH)
        return syntax->match.cases.items[0].body;
    if (syntax->kind == AST_EXPR_TRY)
        return syntax->match.subject;
    if (syntax->kind == AST_EXPR_IF)
        return syntax->branch.then;
    return syntax->kind == AST_EXPR_SEQUENCE ? syntax->sequence.rest : NULL;
}

Type *expression_approximate(Typer *typer, Env *env, const AstExpr *expr)
{
    while (syntax_first_result(expr) != NULL)
        expr = syntax_first_result(expr);
    if (expr->kind == AST_EXPR_FUN)
        return type_fresh_arrow(typer, expr->fun.parameter->label,
                                expression_approximate(typer, env, expr->fun.body));
    if (expr->kind == AST_EXPR_FUNCTION)
        return type_fresh_arrow(
            typer, (AstLabel){ 0 },
            expression_approximate(typer, env, expr->function.cases.items[0].body));
    if (expr->kind == AST_EXPR_CONSTRAINT)
        return approximate_annotated(typer, env, expr->constraint.value, expr->constraint.type,
                                     expr->loc);
    if (expr->kind == AST_EXPR_COERCE) {
        approximate_annotated(typer, env, expr->coerce.value, expr->coerce.from, expr->loc);
        return approximate_type(typer, env, expr->coerce.to);
    }
    if (expr->kind != AST_EXPR_TUPLE)
        return type_var(typer);
    Types types = types_new(typer, expr->items.count);
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = expression_approximate(typer, env, expr->items.items[i]);
    return type_tuple(typer, types);
}
