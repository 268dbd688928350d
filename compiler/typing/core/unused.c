/* Warnings about variables and results that are never used. */
#include "compiler/typing/core/pattern.h"

void watch_variable(Typer *typer, const ValueDesc *value, const Symbol *name, int warning,
                    const ValueDesc *const *siblings)
{
    bool wanted = diag_warning_enabled(typer->diag, warning) ||
                  (siblings && diag_warning_enabled(typer->diag, WARNING_UNUSED_STRICT));
    if (!wanted || name->text[0] == '_')
        return;
    WatchedVariable watched = { value, name, siblings, warning, typer->diag->warnings };
    vec_push(typer->arena, &typer->core->watched, watched);
}

static bool any_used(const ValueDesc *const *values)
{
    while (values != NULL && *values != NULL)
        if ((*values++)->used)
            return true;
    return false;
}

void report_unused_variables(Typer *typer)
{
    WarningState outer = typer->diag->warnings;
    for (uint32_t i = 0; i < typer->core->watched.count; i++) {
        const WatchedVariable *watched = &typer->core->watched.items[i];
        if (watched->value->used)
            continue;
        int warning = any_used(watched->siblings) ? WARNING_UNUSED_STRICT : watched->warning;
        typer->diag->warnings = watched->warnings;
        diag_warn(typer->diag, warning, watched->value->loc, "unused %s %s.",
                  warning > WARNING_UNUSED_STRICT ? "for-loop index" : "variable",
                  watched->name->text);
    }
    typer->diag->warnings = outer;
}

static const TypedExpr *final_expression(const TypedExpr *expr)
{
    for (;;) {
        if (expr->kind == TYPED_LET)
            expr = expr->let.body;
        else if (expr->kind == TYPED_SEQUENCE)
            expr = expr->sequence.rest;
        else if (expr->kind == TYPED_IF)
            expr = expr->branch.then;
        else if (expr->kind == TYPED_MATCH || expr->kind == TYPED_TRY)
            expr = expr->match.cases.items[0].body;
        else
            return expr;
    }
}

void warn_if_discarded(Typer *typer, const TypedExpr *expr, bool is_statement)
{
    Type *type = type_expand_head(typer, expr->env, expr->type);
    if (type->kind == TYPE_ARROW && final_expression(expr)->kind == TYPED_APPLY)
        diag_warn(typer->diag, WARNING_PARTIAL_APPLICATION, final_expression(expr)->loc,
                  "this function application is partial,\nmaybe some arguments are missing.");
    else if (is_statement && type->kind != TYPE_VAR && !predef_is(typer, type, PREDEF_UNIT))
        diag_warn(typer->diag, WARNING_NON_UNIT_STATEMENT, expr->loc,
                  "this expression should have type unit.");
}
