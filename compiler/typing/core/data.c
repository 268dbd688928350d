/* Tuples, arrays, constructors and tags. */
#include "compiler/typing/core/core.h"

static TypedExprs exprs_new(Typer *typer, uint32_t count)
{
    return (TypedExprs){ ARENA_ARRAY(typer->arena, TypedExpr *, count), count, count };
}

TypedExpr *check_tuple(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    uint32_t count = syntax->items.count;
    Types types = types_fresh(typer, count);
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_TUPLE, type_tuple(typer, types));
    expr_expect(typer, expr, expected);
    expr->tuple.mode = locality_allocate(typer, expected);
    expr->tuple.items = exprs_new(typer, count);
    for (uint32_t i = 0; i < count; i++) {
        ValueMode mode = value_mode_of(expr->tuple.mode);
        if (expected->components.count > 0) {
            mode = expected->components.items[i];
            mode_constrain(typer, mode.outer, expr->tuple.mode);
        }
        expr->tuple.items.items[i] =
            expr_check_at(typer, env, syntax->items.items[i],
                          type_for_expecting(typer, env, types.items[i]), mode);
    }
    return expr;
}

TypedExpr *check_array(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    Type *element = type_var(typer);
    TypedExpr *expr =
        expr_node(typer, env, syntax, TYPED_ARRAY, predef_apply(typer, PREDEF_ARRAY, element));
    expr_expect(typer, expr, expected);
    expr->tuple.mode = locality_allocate(typer, expected);
    expr->tuple.items = exprs_new(typer, syntax->items.count);
    element = type_for_expecting(typer, env, element);
    for (uint32_t i = 0; i < syntax->items.count; i++)
        expr->tuple.items.items[i] = expr_check_at(typer, env, syntax->items.items[i], element,
                                                   value_mode_global(typer, ESCAPE_ARRAY));
    return expr;
}

static AstExprs written_arguments(const ConstructorDesc *constructor, AstExpr *const *argument)
{
    if (*argument != NULL && (*argument)->kind == AST_EXPR_TUPLE &&
        constructor->arguments.count > 1)
        return (*argument)->items;
    return (AstExprs){ (AstExpr **)argument, *argument != NULL, 1 };
}

/* Makes the node, and a place for each of its `count` arguments. */
static TypedExpr *begin_construct(Typer *typer, Env *env, const AstExpr *syntax,
                                  ConstructorDesc *constructor, const Expected *expected,
                                  Types *types)
{
    Copier copier = copier_begin(typer);
    TypedExpr *expr =
        expr_node(typer, env, syntax, TYPED_CONSTRUCT, copier_copy(&copier, constructor->result));
    *types = copier_copy_all(&copier, constructor->arguments);
    expr_expect(typer, expr, expected);
    if (constructor_is_private(constructor))
        diag_fail(typer->diag, syntax->loc,
                  "Cannot use private constructor %s to create values of type %s",
                  constructor->name->text, print_type(printer_new(typer, env), expr->type));
    bool allocates = types->count > 0 && constructor->repr != CONSTRUCTOR_UNBOXED &&
                     constructor->inline_record == NULL;
    expr->construct.constructor = constructor;
    expr->construct.mode = allocates ? locality_allocate(typer, expected) : typer->global;
    expr->construct.arguments = exprs_new(typer, types->count);
    return expr;
}

static Expected argument_place(Typer *typer, const TypedExpr *expr, const Expected *expected,
                               Types types, uint32_t index)
{
    const ConstructorDesc *constructor = expr->construct.constructor;
    Expected place = { .type = type_for_expecting(typer, expr->env, types.items[index]),
                       .mode = value_mode_of(expr->construct.mode) };
    if (constructor->global_arguments != NULL && constructor->global_arguments[index]) {
        place.mode = value_mode_global(typer, ESCAPE_GLOBAL_FIELD);
    } else if (constructor->inline_record != NULL) {
        place.mode = expected->mode;
        place.on_stack = expected->on_stack;
        place.allows_inline_record = true;
    } else if (constructor->repr == CONSTRUCTOR_UNBOXED) {
        place.mode = expected->mode;
    }
    return place;
}

TypedExpr *check_construct(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    ConstructorDesc *constructor =
        choose_constructor(typer, env, syntax->construct.path, expected->type);
    member_note_use(constructor->use, USE_BUILT);
    AstExprs arguments = written_arguments(constructor, &syntax->construct.argument);
    constructor_check_arity(typer, constructor, arguments.count, syntax->loc);
    Types types;
    TypedExpr *expr = begin_construct(typer, env, syntax, constructor, expected, &types);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const AstExpr *argument = arguments.items[i];
        if (constructor->inline_record != NULL && argument->kind != AST_EXPR_IDENT &&
            argument->kind != AST_EXPR_RECORD)
            diag_fail(typer->diag, syntax->loc,
                      "This constructor expects an inlined record argument.");
        Expected place = argument_place(typer, expr, expected, types, i);
        TypedExpr *value = check_argument(typer, env, argument, &place);
        expr->construct.arguments.items[i] = value;
        if (constructor->inline_record != NULL && value->kind == TYPED_RECORD)
            expr->construct.mode = value->record.mode;
    }
    return expr;
}

/* The brackets stand for whichever :: and [] the context selects. */
TypedExpr *check_list(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    const AstPath *cons = syntax_name(typer, NULL, typer->predef->cons->name, syntax->loc);
    const AstPath *nil = syntax_name(typer, NULL, typer->predef->nil->name, syntax->loc);
    TypedExpr *whole = NULL, **rest = &whole;
    Expected place = *expected;
    AstExpr cell = *syntax;
    for (uint32_t i = 0; i < syntax->items.count; i++) {
        if (i > 0) {
            cell.loc = loc_span(syntax->items.items[i]->loc, syntax->loc);
            cell.attributes = NULL;
        }
        ConstructorDesc *constructor = choose_constructor(typer, env, cons, place.type);
        constructor_check_arity(typer, constructor, 2, cell.loc);
        Types types;
        TypedExpr *expr = *rest = begin_construct(typer, env, &cell, constructor, &place, &types);
        Expected head = argument_place(typer, expr, &place, types, 0);
        expr->construct.arguments.items[0] =
            check_argument(typer, env, syntax->items.items[i], &head);
        place = argument_place(typer, expr, &place, types, 1);
        rest = &expr->construct.arguments.items[1];
    }
    *rest = expr_check(typer, env, syntax_construct(typer, nil, NULL, 0, syntax->loc), &place);
    return whole;
}

TypedExpr *check_variant(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    const AstExpr *argument = syntax->variant.argument;
    TypedExpr *expr =
        expr_node(typer, env, syntax, TYPED_VARIANT, type_instance(typer, expected->type));
    expr->variant.tag = syntax->variant.tag;
    expr->variant.mode = argument ? locality_allocate(typer, expected) : typer->global;
    Type *known;
    bool fits = type_has_tag(typer, env, expr->type, expr->variant.tag, argument != NULL, &known);
    if (argument != NULL) {
        Expected place = { .type = fits ? type_for_expecting(typer, env, known) : type_var(typer),
                           .mode = value_mode_of(expr->variant.mode) };
        expr->variant.argument = check_argument(typer, env, argument, &place);
    }
    if (fits)
        return expr;
    Row row = { .more = type_var(typer) };
    RowField *field = row_field_present(typer, argument ? expr->variant.argument->type : NULL);
    vec_push(typer->arena, &row.entries, row_entry(typer, expr->variant.tag, field));
    if (type_absorbs_tag(typer, env, expr->type, row))
        return expr;
    expr->type = type_variant(typer, row);
    return expr_expect(typer, expr, expected);
}
