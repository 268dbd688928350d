/* The entry points of expression.h. */
#include "compiler/typing/core/pattern.h"

void expression_init(Typer *typer)
{
    typer->core = TYPER_NEW(typer, struct Core);
    typer->core->format_type = path_dot(typer, env_unit_path(typer, "CamlinternalFormatBasics"),
                                        symbol_of(typer->symbols, "format6"));
    locality_init(typer);
}

void expression_finish(Typer *typer)
{
    locality_finish(typer);
    report_unused_variables(typer);
}

void expression_enter_global(Typer *typer, const char *what)
{
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_GLOBAL, .what = what });
}

void expression_leave_global(Typer *typer)
{
    boundary_leave(typer);
}

static ValueMode enter_toplevel(Typer *typer)
{
    expression_enter_global(typer, "a module or an object");
    return value_mode_global(typer, ESCAPE_TOPLEVEL);
}

static TypedExpr *leave_toplevel(Typer *typer, TypedExpr *expr)
{
    boundary_leave(typer);
    return expr;
}

TypedBindings expression_type_bindings(Typer *typer, Env **env, const AstBindings *bindings)
{
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_REGION });
    TypedBindings typed = bindings_check(typer, env, bindings, true);
    boundary_leave(typer);
    return typed;
}

TypedExpr *expression_type(Typer *typer, Env *env, const AstExpr *expr, Type *expected)
{
    return leave_toplevel(typer, expr_check_at(typer, env, expr, expected, enter_toplevel(typer)));
}

TypedExpr *expression_type_toplevel(Typer *typer, Env *env, const AstExpr *expr)
{
    Levels outer = level_enter(typer);
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_REGION });
    TypedExpr *typed = leave_toplevel(typer, expr_infer(typer, env, expr, value_mode_any(typer)));
    level_leave(typer, outer);
    generalize_result(typer, env, typed, typed->type);
    return typed;
}

TypedExpr *expression_type_poly(Typer *typer, Env *env, const AstExpr *expr, Type *poly)
{
    if (type_repr(poly)->kind != TYPE_POLY)
        expr_unify(typer, env, expr->loc, type_poly(typer, type_var(typer), (Types){ 0 }), poly);
    poly = type_repr(poly);
    if (poly->poly.variables.count == 0)
        return expression_type(typer, env, expr, poly->poly.body);
    Expected place = { .type = poly, .mode = enter_toplevel(typer) };
    return leave_toplevel(typer, check_polymorphic(typer, env, expr, &place, "method"));
}
