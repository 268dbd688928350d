/* Functions, one parameter at a time. */
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/pattern_head.h"

bool syntax_is_function(const AstExpr *syntax)
{
    while (syntax->kind == AST_EXPR_NEWTYPE)
        syntax = syntax->newtype.body;
    return syntax->kind == AST_EXPR_FUN || syntax->kind == AST_EXPR_FUNCTION;
}

Type *type_fresh_arrow(Typer *typer, AstLabel label, Type *result)
{
    Type *parameter = type_var(typer);
    if (label.kind == AST_LABEL_OPTIONAL)
        parameter = predef_apply(typer, PREDEF_OPTION, parameter);
    return type_arrow(typer, label, parameter, mode_new(typer), result, mode_new(typer));
}

const char *label_text(Typer *typer, AstLabel label)
{
    return arena_format(typer->arena, "%c%s", label.kind == AST_LABEL_NAMED ? '~' : '?',
                        label.name->text);
}

static _Noreturn void fail_not_expected(Typer *typer, Env *env, Loc loc, AstLabel label,
                                        const Type *head, const Expected *expected)
{
    Printer *printer = printer_new(typer, env);
    if (head->kind == TYPE_ARROW)
        diag_fail(typer->diag, loc,
                  "This function should have type %s\nbut its first argument is %s%s",
                  print_type(printer, expected->type), label.name ? "labelled " : "not labelled",
                  label.name ? label_text(typer, label) : "");
    if (expected->curried_in != NULL)
        diag_fail(typer->diag, expected->curried_in->loc,
                  "This function expects too many arguments, it should have type %s",
                  print_type(printer, expected->curried_in->type));
    diag_fail(typer->diag, loc, "This expression should not be a function, the expected type is %s",
              print_type(printer, expected->type));
}

static Type *expected_arrow(Typer *typer, Env *env, Loc loc, AstLabel label,
                            const Expected *expected)
{
    Type *head = type_expand_head(typer, env, type_instance(typer, expected->type));
    if (head->kind == TYPE_VAR) {
        Type *arrow = type_fresh_arrow(typer, label, type_var(typer));
        expr_unify(typer, env, loc, arrow, head);
        return arrow;
    }
    if (head->kind != TYPE_ARROW ||
        !(label_equal(label, head->arrow.label) ||
          (typer->compiler->options->no_labels && label.kind == AST_LABEL_NONE &&
           head->arrow.label.kind == AST_LABEL_NAMED)))
        fail_not_expected(typer, env, loc, label, head, expected);
    /* A new node, whose labels commute even if those of a guessed arrow do not. */
    return type_arrow(typer, label, head->arrow.parameter, head->arrow.parameter_mode,
                      head->arrow.result, head->arrow.return_mode);
}

/* A local argument lives in the region of some caller. */
static Expected parameter_subject(Typer *typer, const AstParameter *parameter, Loc loc,
                                  const Type *arrow)
{
    Mode *mode = arrow->arrow.parameter_mode;
    if (parameter->mode == AST_MODE_GLOBAL)
        locality_require(typer, loc, mode, escape_mode(typer, ESCAPE_DECLARED),
                         "This function is expected to take a local parameter");
    if (parameter->mode == AST_MODE_LOCAL || mode_is_local(mode)) {
        Mode *local = mode_decided(typer, MODE_LOCAL, loc, "It is a local parameter, bound here");
        locality_require(
            typer, loc, local, mode,
            "This parameter is local, but the function is expected to take a global one");
        mode = local;
    }
    return (Expected){ .type = arrow->arrow.parameter,
                       .mode = { mode, typer->global },
                       .is_declared_local = parameter->mode == AST_MODE_LOCAL };
}

static Expected body_place(Typer *typer, const TypedExpr *expr, const Expected *expected)
{
    const TypedFunction *function = expr->function;
    Mode *result = mode_explained(typer, function->return_mode, ESCAPE_GLOBAL_RESULT);
    Expected body = { .type = expr->type->arrow.result };
    if (!function->curried) {
        body.mode = (ValueMode){ result, escape_mode(typer, ESCAPE_RETURN) };
        body.position = POSITION_FUNCTION_TAIL;
        body.return_mode = result;
        return body;
    }
    static const char problem[] = "A partial application of this function holds a local value";
    locality_require(typer, expr->loc, function->parameter_mode, result, problem);
    locality_require(typer, expr->loc, function->closure_mode, result, problem);
    body.mode = value_mode_of(result);
    body.closure_mode = result;
    body.is_declared_local = mode_is_local(result);
    body.curried_in = expected->curried_in ? expected->curried_in : expr;
    return body;
}

static TypedExpr *check_default(Typer *typer, Env *env, const AstExpr *syntax, Type *type)
{
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_REGION });
    TypedExpr *value = expr_check_at(typer, env, syntax, type_for_expecting(typer, env, type),
                                     value_mode_global(typer, ESCAPE_DEFAULT));
    boundary_leave(typer);
    return value;
}

static void warn_if_unerasable(Typer *typer, Env *env, Loc loc, Type *result)
{
    Arity arity = function_arity(typer, env, result);
    if (arity.plain == 0 && !arity.may_grow)
        diag_warn(typer->diag, WARNING_UNERASABLE, loc, "this optional argument cannot be erased.");
}

static void check_cases(Typer *typer, TypedExpr *expr, const AstParameter *parameter,
                        AstCases cases, const Expected *expected)
{
    TypedFunction *function = expr->function;
    Env *env = expr->env;
    Loc loc = cases.items[0].pattern->loc;
    Expected subject = parameter_subject(typer, parameter, loc, expr->type);
    if (parameter->default_value != NULL) {
        Type *contents = type_var(typer);
        expr_unify(typer, env, loc, predef_apply(typer, PREDEF_OPTION, contents), subject.type);
        subject.type = contents;
    }
    Expected body = body_place(typer, expr, expected);
    Matching matching = { typer, env, .syntax = cases };
    matching_begin(&matching, &subject);
    if (parameter->default_value != NULL)
        function->default_value = check_default(typer, env, parameter->default_value, subject.type);
    matching_bodies(&matching, &body);
    function->cases = matching.cases;
    function->is_partial = matching_is_partial(&matching, expr->loc);
    if (parameter->label.kind == AST_LABEL_OPTIONAL)
        warn_if_unerasable(typer, env, loc, body.type);
}

static bool declares_local_parameter(const AstExpr *body)
{
    for (; body->kind == AST_EXPR_FUN && body->fun.follows_parameter; body = body->fun.body)
        if (body->fun.parameter->mode == AST_MODE_LOCAL)
            return true;
    return false;
}

/* OCaml 4.14 matches a pattern as soon as its argument arrives, and OxCaml when all have. */
static bool is_seamless(const TypedFunction *function, bool waits_for_all)
{
    const TypedCase *only = &function->cases.items[0];
    return only->body->attributes == NULL &&
           (waits_for_all || function->default_value != NULL ||
            (!function->is_partial && !pattern_reads_state(only->pattern)));
}

/* Whether the body takes a further parameter of the same function. A body that merely is a `fun`
 * counts too, until something is known to be local: from then on it is a result like any other. */
static bool takes_next_parameter(const AstExpr *body, bool holds_local)
{
    if (!holds_local)
        return syntax_is_function(body);
    while (body->kind == AST_EXPR_NEWTYPE)
        body = body->newtype.body;
    if (body->kind == AST_EXPR_FUN)
        return body->fun.follows_parameter;
    return (body->kind == AST_EXPR_CONSTRAINT ? body->constraint.value : body)->kind ==
           AST_EXPR_FUNCTION;
}

static Mode *closure_mode_of(Typer *typer, const Expected *expected)
{
    if (expected->closure_mode == NULL)
        return locality_allocate(typer, expected);
    if (expected->on_stack != NULL)
        mode_constrain(typer, locality_allocate(typer, expected), expected->closure_mode);
    return expected->closure_mode;
}

TypedExpr *check_function(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    static const AstParameter plain = { 0 };
    bool is_fun = syntax->kind == AST_EXPR_FUN;
    const AstParameter *parameter = is_fun ? syntax->fun.parameter : &plain;
    AstCase only = { parameter->pattern, NULL, is_fun ? syntax->fun.body : NULL };
    AstCases cases = is_fun ? (AstCases){ &only, 1, 1 } : syntax->function.cases;

    Type *arrow = expected_arrow(typer, env, syntax->loc, parameter->label, expected);
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_FUNCTION, arrow);
    TypedFunction *function = expr->function = TYPER_NEW(typer, TypedFunction);
    Mode *closure_mode = closure_mode_of(typer, expected);
    bool holds_local = parameter->mode == AST_MODE_LOCAL ||
                       mode_is_local(arrow->arrow.parameter_mode) || mode_is_local(closure_mode);
    *function = (TypedFunction){
        .label = parameter->label,
        .curried = cases.count == 1 && cases.items[0].guard == NULL &&
                   takes_next_parameter(cases.items[0].body, holds_local),
        .closure_mode = closure_mode,
        .parameter_mode = arrow->arrow.parameter_mode,
        .return_mode = arrow->arrow.return_mode,
        .hash = is_fun ? syntax->fun.hash : syntax->function.hash,
    };
    boundary_enter(typer,
                   (Boundary){ .kind = BOUNDARY_CLOSURE, .closure = function->closure_mode });
    check_cases(typer, expr, parameter, cases, expected);
    boundary_leave(typer);
    function->is_seamless =
        function->curried &&
        is_seamless(function, holds_local || declares_local_parameter(cases.items[0].body));
    /* A caller would have to free the closure in the middle, which would cost it a tail call. */
    if (function->curried && !function->is_seamless)
        locality_prefer_heap(typer, function->return_mode);
    return expr;
}
