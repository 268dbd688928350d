/* The forms that say something about an expression's type or mode. */
#include "compiler/typing/class.h"
#include "compiler/typing/core/core.h"
#include "compiler/typing/typexpr.h"

/* The annotation leaves no node: its type and attributes go to the one within. */
static TypedExpr *annotate(Typer *typer, const AstExpr *syntax, TypedExpr *inner, Type *type,
                           const Expected *expected)
{
    for (const AstAttribute *attribute = syntax->attributes; attribute;
         attribute = attribute->next) {
        AstAttribute *copy = arena_copy(typer->arena, attribute, sizeof *attribute);
        copy->next = (AstAttribute *)inner->attributes;
        inner->attributes = copy;
    }
    TypedExpr whole = { .loc = syntax->loc, .type = type, .env = inner->env };
    expr_expect(typer, &whole, expected);
    inner->type = type;
    return inner;
}

static Expected with_type(const Expected *expected, Type *type)
{
    Expected inner = *expected;
    inner.type = type;
    inner.because = NULL;
    return inner;
}

TypedExpr *check_constraint(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    Levels outer = level_enter(typer);
    Type *type =
        typexpr_translate(typer, env, syntax->constraint.type, expected->is_declared_local);
    level_leave(typer, outer);
    type_generalize_structure(typer, type);
    Expected place = with_type(expected, type);
    TypedExpr *inner = check_argument(typer, env, syntax->constraint.value, &place);
    return annotate(typer, syntax, inner, type_instance(typer, type), expected);
}

static void require_subtype(Typer *typer, Env *env, Loc loc, Type *from, Type *to)
{
    Mismatch *mismatch = type_subtype(typer, env, from, to);
    if (mismatch != NULL)
        mismatch_fail(typer, env, loc, mismatch, "Type", "is not a subtype of");
}

static bool is_ground(Typer *typer, Type *type)
{
    return type_free_variables(typer, type).count == 0;
}

/* Without the source type, subtyping is only decidable if both types are fully known. Otherwise
 * the value must be an instance of the enlarged target. */
static void coerce_inferred(Typer *typer, Env *env, const TypedExpr *value, DelayedType to, Loc loc)
{
    if (is_ground(typer, value->type) && is_ground(typer, to.type)) {
        require_subtype(typer, env, loc, value->type, to.type);
        return;
    }
    Type *larger = type_enlarge(typer, env, to.type);
    typexpr_join(typer, env, to);
    Mismatch *mismatch = type_unify(typer, env, value->type, larger);
    if (mismatch == NULL)
        return;
    const char *text =
        arena_format(typer->arena, "This expression cannot be coerced to type %s; it has type",
                     print_type(printer_new(typer, env), to.type));
    mismatch_fail(typer, env, value->loc, mismatch, text, "but is here used with type");
}

TypedExpr *check_coerce(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    bool is_local = expected->is_declared_local;
    DelayedType to = typexpr_translate_delayed(typer, env, syntax->coerce.to, is_local);
    TypedExpr *value;
    if (syntax->coerce.from == NULL) {
        Expected place = with_type(expected, type_var(typer));
        value = expr_check(typer, env, syntax->coerce.value, &place);
        if (class_defers_coercion(typer, value, to.type))
            typexpr_join(typer, env, to);
        else
            coerce_inferred(typer, env, value, to, syntax->loc);
    } else {
        DelayedType from = typexpr_translate_delayed(typer, env, syntax->coerce.from, is_local);
        require_subtype(typer, env, syntax->loc, from.type, to.type);
        typexpr_join(typer, env, from);
        typexpr_join(typer, env, to);
        Expected place = with_type(expected, type_for_expecting(typer, env, from.type));
        value = check_argument(typer, env, syntax->coerce.value, &place);
    }
    return annotate(typer, syntax, value, to.type, expected);
}

typedef struct {
    Typer *typer;
    Path *abstract;
    Type *variable;
    uint32_t mark;
} Unbinding;

static void replace_abstract(void *context, Type *type)
{
    Unbinding *unbinding = context;
    type = type_repr(type);
    if (!type_visit(type, unbinding->mark))
        return;
    if (type->kind == TYPE_CONSTR && type->constr.path == unbinding->abstract)
        type_link(unbinding->typer, type, unbinding->variable);
    else
        type_each_child(type, replace_abstract, unbinding);
}

TypedExpr *check_newtype(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    Type *variable = type_var(typer);
    variable->name = syntax->newtype.name.symbol;
    Levels outer = level_enter(typer);
    Env *inner_env = env;
    Type *abstract = type_new_abstract(typer, &inner_env, variable->name, typer->levels.current);
    Expected place = with_type(expected, type_var(typer));
    TypedExpr *body = expr_check(typer, inner_env, syntax->newtype.body, &place);
    Type *type = type_duplicate(typer, body->type, typer->levels.current);
    level_leave(typer, outer);
    replace_abstract(&(Unbinding){ typer, abstract->constr.path, variable, type_new_mark(typer) },
                     type);
    Mismatch *mismatch = type_lower(typer, inner_env, type, outer.current);
    if (mismatch != NULL)
        mismatch_fail(typer, inner_env, syntax->loc, mismatch, "", "");
    return annotate(typer, syntax, body, type, expected);
}

static TypedExpr *check_local(Typer *typer, Env *env, const AstExpr *syntax,
                              const Expected *expected)
{
    Expected place = { .type = expected->type,
                       .mode = value_mode_any(typer),
                       .on_stack = expected->on_stack,
                       .closure_mode = expected->closure_mode,
                       .is_declared_local = true };
    TypedExpr *inner = expr_check(typer, env, syntax->moded.value, &place);
    TypedExpr whole = {
        .kind = TYPED_CONSTANT, .loc = syntax->loc, .type = inner->type, .env = env
    };
    Mode *local = mode_decided(typer, MODE_LOCAL, syntax->loc, "It is declared local here");
    locality_flow(typer, &whole, value_mode_of(local), expected->mode);
    if (expected->closure_mode != NULL)
        locality_flow(typer, &whole, value_mode_of(local), value_mode_of(expected->closure_mode));
    return annotate(typer, syntax, inner, inner->type, expected);
}

/* After a function's parameters the mode is that of its arrow, which may also return what lives
 * in a caller's region. */
TypedExpr *check_mode(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    bool is_result = syntax->moded.is_result && expected->position == POSITION_FUNCTION_TAIL;
    Expected place = *expected;
    if (syntax->moded.mode == AST_MODE_GLOBAL) {
        place.mode = value_mode_global(typer, ESCAPE_DECLARED);
        place.return_mode = place.mode.outer;
        if (is_result)
            locality_require(typer, syntax->loc, expected->return_mode, place.return_mode,
                             "This function is expected to have a local result");
    } else if (is_result) {
        Mode *local = mode_decided(typer, MODE_LOCAL, syntax->loc, "It is declared local here");
        locality_require(typer, syntax->loc, local, expected->return_mode,
                         "This result is declared local");
        place.is_declared_local = true;
    } else {
        return check_local(typer, env, syntax, expected);
    }
    TypedExpr *inner = expr_check(typer, env, syntax->moded.value, &place);
    return annotate(typer, syntax, inner, inner->type, expected);
}

static const Mode *allocation_mode(const TypedExpr *expr)
{
    if (expr->kind == TYPED_TUPLE || expr->kind == TYPED_ARRAY)
        return expr->tuple.mode;
    if (expr->kind == TYPED_CONSTRUCT)
        return expr->construct.mode;
    if (expr->kind == TYPED_VARIANT)
        return expr->variant.mode;
    if (expr->kind == TYPED_RECORD)
        return expr->record.mode;
    if (expr->kind == TYPED_FIELD)
        return expr->field.mode;
    if (expr->kind == TYPED_FUNCTION)
        return expr->function->closure_mode;
    if (expr->kind == TYPED_APPLY && expr->apply.callee->kind == TYPED_IDENT)
        return expr->apply.callee->ident.mode;
    return NULL;
}

TypedExpr *check_stack(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    Expected place = *expected;
    place.on_stack = syntax;
    place.is_declared_local = true;
    TypedExpr *inner = expr_check(typer, env, syntax->inner, &place);
    const Mode *mode = allocation_mode(inner);
    if (mode == NULL || !mode_is_local(mode))
        diag_fail(typer->diag, syntax->inner->loc,
                  "This expression is not an allocation that stack_ can put on the stack");
    return annotate(typer, syntax, inner, inner->type, expected);
}

TypedExpr *check_exclave(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    if (expected->position == POSITION_INNER)
        diag_fail(typer->diag, syntax->loc,
                  "exclave_ must be in the tail position of a function or of a loop's body");
    if (expected->position == POSITION_FUNCTION_TAIL)
        locality_require(typer, syntax->loc,
                         mode_decided(typer, MODE_LOCAL, syntax->loc,
                                      "It is allocated in the caller's region here"),
                         expected->return_mode,
                         "This exclave_ makes the result local, allocated in the caller's region");
    boundary_enter(typer, (Boundary){ .kind = BOUNDARY_EXCLAVE });
    Expected place = { .type = expected->type, .mode = value_mode_any(typer) };
    TypedExpr *inner = expr_check(typer, env, syntax->inner, &place);
    boundary_leave(typer);
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_EXCLAVE, inner->type);
    expr->inner = inner;
    return expr;
}
