/* Conditionals, sequences, loops, and the forms that delay or guard an evaluation. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/core/core.h"

#include <string.h>

TypedExpr *check_simple(Typer *typer, Env *env, const AstExpr *syntax, PredefType type,
                        const char *because)
{
    Expected expected = { .type = predef_type(typer, type), .mode = value_mode_any(typer) };
    expected.because = because;
    return expr_check(typer, env, syntax, &expected);
}

static TypedExpr *unit_node(Typer *typer, Env *env, const AstExpr *syntax, TypedExprKind kind)
{
    return expr_node(typer, env, syntax, kind, predef_type(typer, PREDEF_UNIT));
}

TypedExpr *check_if(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_IF, NULL);
    expr->branch.condition = check_simple(typer, env, syntax->branch.condition, PREDEF_BOOL,
                                          "it is in the condition of an if-statement");
    if (syntax->branch.otherwise == NULL) {
        Expected unit = *expected;
        unit.type = predef_type(typer, PREDEF_UNIT);
        unit.because = "it is in the result of a conditional with no else branch";
        expr->branch.then = expr_check(typer, env, syntax->branch.then, &unit);
        expr->type = predef_type(typer, PREDEF_UNIT);
        return expr_expect(typer, expr, expected);
    }
    expr->branch.then = expr_check(typer, env, syntax->branch.then, expected);
    expr->branch.otherwise = expr_check(typer, env, syntax->branch.otherwise, expected);
    expr->type = expr->branch.then->type;
    if (env_has_equations(env))
        expr_unify(typer, env, expr->branch.otherwise->loc, expr->branch.otherwise->type,
                   expr->type);
    return expr;
}

static TypedExpr *check_statement(Typer *typer, Env *env, const AstExpr *syntax, Position position,
                                  const char *because)
{
    Levels outer = level_enter(typer);
    Expected expected = { .type = type_var(typer),
                          .mode = value_mode_any(typer),
                          .position = position };
    TypedExpr *expr = expr_check(typer, env, syntax, &expected);
    level_leave(typer, outer);
    Type *type = type_expand_head(typer, env, expr->type);
    if (type->kind == TYPE_VAR && type->level > outer.current)
        diag_warn(typer->diag, WARNING_NEVER_RETURNS, syntax->loc,
                  "this statement never returns (or has an unsound type.)");
    if (!typer->compiler->options->strict_sequence) {
        warn_if_discarded(typer, expr, true);
        return expr;
    }
    return expr_expect(typer, expr,
                       &(Expected){ .type = predef_type(typer, PREDEF_UNIT), .because = because });
}

TypedExpr *check_sequence(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *whole = NULL, **rest = &whole;
    do {
        TypedExpr *expr = *rest = expr_node(typer, env, syntax, TYPED_SEQUENCE, NULL);
        expr->sequence.first = check_statement(typer, env, syntax->sequence.first, POSITION_INNER,
                                               "it is in the left-hand side of a sequence");
        rest = &expr->sequence.rest;
        syntax = syntax->sequence.rest;
    } while (syntax->kind == AST_EXPR_SEQUENCE && syntax->attributes == NULL);
    *rest = expr_check(typer, env, syntax, expected);
    for (TypedExpr *expr = whole; expr != *rest; expr = expr->sequence.rest)
        expr->type = (*rest)->type;
    return whole;
}

static TypedExpr *check_loop_body(Typer *typer, Env *env, const AstExpr *syntax)
{
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_REGION });
    TypedExpr *body =
        check_statement(typer, env, syntax, POSITION_LOOP_TAIL, "it is in the body of a loop");
    boundary_leave(typer);
    return body;
}

TypedExpr *check_while(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *expr = unit_node(typer, env, syntax, TYPED_WHILE);
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_REGION });
    expr->while_loop.condition = check_simple(typer, env, syntax->while_loop.condition, PREDEF_BOOL,
                                              "it is in the condition of a while-loop");
    boundary_leave(typer);
    expr->while_loop.body = check_loop_body(typer, env, syntax->while_loop.body);
    return expr_expect(typer, expr, expected);
}

TypedExpr *check_for(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *expr = unit_node(typer, env, syntax, TYPED_FOR);
    expr->for_loop.is_downward = syntax->for_loop.is_downward;
    expr->for_loop.from = check_simple(typer, env, syntax->for_loop.from, PREDEF_INT,
                                       "it is in a for-loop start index");
    expr->for_loop.to =
        check_simple(typer, env, syntax->for_loop.to, PREDEF_INT, "it is in a for-loop stop index");
    const AstPattern *index = syntax->for_loop.index;
    if (index->kind != AST_PATTERN_ANY && index->kind != AST_PATTERN_VARIABLE)
        diag_fail(typer->diag, index->loc,
                  "Invalid for-loop index: only variables and _ are allowed.");
    const Symbol *name =
        index->kind == AST_PATTERN_ANY ? symbol_of(typer->symbols, "_") : index->variable.symbol;
    ValueDesc *value = TYPER_NEW(typer, ValueDesc);
    *value = (ValueDesc){ .type = predef_type(typer, PREDEF_INT), .loc = index->loc };
    watch_variable(typer, value, name, WARNING_UNUSED_INDEX, NULL);
    expr->for_loop.index = ident_local(typer, name);
    expr->for_loop.body = check_loop_body(
        typer, env_add_value(typer, env, expr->for_loop.index, value), syntax->for_loop.body);
    return expr_expect(typer, expr, expected);
}

TypedExpr *check_assert(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *expr = unit_node(typer, env, syntax, TYPED_ASSERT);
    expr->inner = check_simple(typer, env, syntax->inner, PREDEF_BOOL,
                               "it is in the condition of an assertion");
    if (expr->inner->kind == TYPED_CONSTRUCT &&
        symbol_is(expr->inner->construct.constructor->name, "false"))
        expr->type = type_var(typer);
    return expr_expect(typer, expr, expected);
}

TypedExpr *check_lazy(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    Type *result = type_var(typer);
    TypedExpr *expr =
        expr_node(typer, env, syntax, TYPED_LAZY, predef_apply(typer, PREDEF_LAZY, result));
    expr_expect(typer, expr, expected);
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_GLOBAL, .what = "a lazy expression" });
    expr->inner = expr_check_at(typer, env, syntax->inner, type_for_expecting(typer, env, result),
                                value_mode_global(typer, ESCAPE_LAZY));
    boundary_leave(typer);
    return expr;
}

enum { LONGEST_PROBE_NAME = 100 };

static const Symbol *probe_name(Typer *typer, const AstExpr *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (name->kind != AST_EXPR_CONSTANT || name->constant.kind != AST_CONSTANT_STRING)
        diag_fail(typer->diag, name->loc, "The name of a probe must be a string literal");
    const Symbol *text = name->constant.string;
    if (text->length == 0 || strspn(text->text, allowed) != text->length)
        diag_fail(typer->diag, name->loc,
                  "The name of a probe must be made of letters, digits and underscores");
    if (text->length > LONGEST_PROBE_NAME)
        diag_warn(
            typer->diag, WARNING_ATTRIBUTE_PAYLOAD, name->loc,
            "the name of this probe is longer than %d characters, which tracers may not accept.",
            LONGEST_PROBE_NAME);
    return text;
}

static bool probe_starts_enabled(Typer *typer, AstArgument option)
{
    const AstExpr *value = option.value;
    if (option.label.kind == AST_LABEL_NAMED && symbol_is(option.label.name, "enabled_at_init") &&
        value->kind == AST_EXPR_CONSTRUCT && value->construct.argument == NULL) {
        bool enabled = symbol_is(value->construct.path->name, "true");
        if (enabled || symbol_is(value->construct.path->name, "false"))
            return enabled;
    }
    diag_fail(typer->diag, value->loc,
              "The only option of a probe is ~enabled_at_init:true or ~enabled_at_init:false");
}

static TypedExpr *check_probe(Typer *typer, Env *env, const AstExpr *syntax, const AstExpr *payload)
{
    if (payload == NULL || payload->kind != AST_EXPR_APPLY || payload->apply.arguments.count > 2 ||
        vec_last(&payload->apply.arguments).label.kind != AST_LABEL_NONE)
        diag_fail(typer->diag, syntax->loc,
                  "A probe is written [%%probe \"name\" (handler)], with ~enabled_at_init:true "
                  "before the handler to start it enabled");
    AstArguments arguments = payload->apply.arguments;
    TypedExpr *expr = unit_node(typer, env, syntax, TYPED_PROBE);
    expr->probe.name = probe_name(typer, payload->apply.callee);
    expr->probe.enabled_at_init =
        arguments.count == 2 && probe_starts_enabled(typer, arguments.items[0]);
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_GLOBAL, .what = "a probe" });
    expr->probe.handler = check_simple(typer, env, vec_last(&arguments).value, PREDEF_UNIT,
                                       "it is the handler of a probe");
    boundary_leave(typer);
    return expr;
}

static TypedExpr *check_constructor_identity(Typer *typer, Env *env, const AstExpr *syntax,
                                             const AstExpr *payload)
{
    if (payload == NULL || payload->kind != AST_EXPR_CONSTRUCT || payload->construct.argument)
        diag_fail(typer->diag, syntax->loc,
                  "Invalid [%%extension_constructor] payload, a constructor is expected.");
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_EXTENSION_CONSTRUCTOR,
                                predef_type(typer, PREDEF_EXTENSION_CONSTRUCTOR));
    expr->extension_constructor =
        choose_constructor(typer, env, payload->construct.path, type_var(typer));
    if (expr->extension_constructor->repr != CONSTRUCTOR_EXTENSION)
        diag_fail(typer->diag, payload->loc, "This constructor is not an extension constructor.");
    return expr;
}

TypedExpr *check_extension(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    const AstExtension *extension = syntax->extension;
    const AstExpr *payload = attribute_expr(extension);
    if (attribute_is(extension, "probe"))
        return expr_expect(typer, check_probe(typer, env, syntax, payload), expected);
    if (attribute_is(extension, "extension_constructor"))
        return expr_expect(typer, check_constructor_identity(typer, env, syntax, payload),
                           expected);
    if (!attribute_is(extension, "probe_is_enabled"))
        extension_reject(typer->diag, extension);
    TypedExpr *expr =
        expr_node(typer, env, syntax, TYPED_PROBE_IS_ENABLED, predef_type(typer, PREDEF_BOOL));
    expr->probe.name = probe_name(typer, payload ? payload : syntax);
    return expr_expect(typer, expr, expected);
}
