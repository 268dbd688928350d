/* The dispatch on kinds of expression, and the kinds that hand over to modules and classes. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/class.h"
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/typedmod.h"

#include <ctype.h>

Type *type_duplicate(Typer *typer, Type *type, int32_t level)
{
    Copier copier = copier_begin(typer);
    copier.level = level;
    copier.structure = true;
    return copier_copy(&copier, type);
}

Type *type_for_use(Typer *typer, Env *env, Type *type)
{
    return env_has_equations(env) ? type_duplicate(typer, type, typer->levels.current)
                                  : type_instance(typer, type);
}

Type *type_for_expecting(Typer *typer, Env *env, Type *type)
{
    return env_has_equations(env) ? type_duplicate(typer, type, GENERIC_LEVEL) : type;
}

Type *type_new_abstract(Typer *typer, Env **env, const Symbol *name, int32_t scope)
{
    Ident *ident = ident_new(typer, IDENT_LOCAL, name, scope);
    TypeDecl *decl = TYPER_NEW(typer, TypeDecl);
    decl->is_newtype = true;
    *env = env_add_type(typer, *env, ident, decl);
    return type_constr(typer, ident->path, (Types){ 0 });
}

TypedExpr *expr_node(Typer *typer, Env *env, const AstExpr *syntax, TypedExprKind kind, Type *type)
{
    TypedExpr *expr = typed_expr_new(typer, kind, syntax->loc, type, env);
    expr->attributes = syntax->attributes;
    return expr;
}

static void unify_because(Typer *typer, Env *env, Loc loc, Type *actual, Type *expected,
                          const char *because)
{
    Mismatch *mismatch = type_unify(typer, env, actual, expected);
    if (mismatch == NULL)
        return;
    mismatch->because = because;
    mismatch_fail(typer, env, loc, mismatch, "This expression has type",
                  "but an expression was expected of type");
}

void expr_unify(Typer *typer, Env *env, Loc loc, Type *actual, Type *expected)
{
    unify_because(typer, env, loc, actual, expected, NULL);
}

TypedExpr *expr_expect(Typer *typer, TypedExpr *expr, const Expected *expected)
{
    unify_because(typer, expr->env, expr->loc, expr->type, type_instance(typer, expected->type),
                  expected->because);
    return expr;
}

TypedExpr *expr_check_at(Typer *typer, Env *env, const AstExpr *syntax, Type *type, ValueMode mode)
{
    return expr_check(typer, env, syntax, &(Expected){ .type = type, .mode = mode });
}

TypedExpr *expr_infer(Typer *typer, Env *env, const AstExpr *syntax, ValueMode mode)
{
    return expr_check_at(typer, env, syntax, type_var(typer), mode);
}

static TypedExpr *check_in_class(Typer *typer, Env *env, const AstExpr *syntax,
                                 const Expected *expected)
{
    TypedExpr *expr = class_type_expression(typer, env, syntax);
    if (expr->kind == TYPED_SEND && expected->position == POSITION_FUNCTION_TAIL)
        expr->send.position = CALL_TAIL;
    return expr_expect(typer, expr, expected);
}

/* Only the path of an inline record's type ends in a constructor's name. */
static bool is_inline_record(Type *type)
{
    type = type_repr(type);
    return type->kind == TYPE_CONSTR && type->constr.path->kind == PATH_DOT &&
           isupper((unsigned char)type->constr.path->dot.name->text[0]);
}

static TypedExpr *check_name(Typer *typer, Env *env, const AstExpr *syntax,
                             const Expected *expected, bool is_callee)
{
    ValueDesc *value;
    Path *path = env_lookup_value(typer, env, syntax->path, &value);
    value->used = true;
    if (value->kind != VALUE_REGULAR && value->kind != VALUE_EXTERNAL)
        return check_in_class(typer, env, syntax, expected);
    if (!expected->allows_inline_record && is_inline_record(value->type))
        diag_fail(typer->diag, syntax->loc,
                  "This form is not allowed as the type of the inlined record could escape.");
    TypedExpr *expr =
        expr_node(typer, env, syntax, TYPED_IDENT, type_for_use(typer, env, value->type));
    expr->ident.path = path;
    expr->ident.value = value;
    expr->ident.mode = typer->global;
    if (value->kind == VALUE_EXTERNAL && !is_callee)
        external_open_modes(typer, expr);
    locality_use(typer, expr_expect(typer, expr, expected), expected->mode);
    return expr;
}

TypedExpr *expr_callee_name(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    return check_name(typer, env, syntax, expected, true);
}

static bool expects_format(Typer *typer, Env *env, const Expected *expected)
{
    Type *type = type_expand_head(typer, env, expected->type);
    return type->kind == TYPE_CONSTR && type->constr.path == typer->core->format_type;
}

static TypedExpr *check_constant(Typer *typer, Env *env, const AstExpr *syntax,
                                 const Expected *expected)
{
    if (syntax->constant.kind == AST_CONSTANT_STRING && expects_format(typer, env, expected))
        return expr_check_at(typer, env,
                             format_to_syntax(typer, syntax->constant.string, syntax->loc),
                             expected->type, value_mode_of(typer->global));
    TypedExpr *expr =
        expr_node(typer, env, syntax, TYPED_CONSTANT, constant_type(typer, syntax->constant));
    expr->constant = syntax->constant;
    return expr_expect(typer, expr, expected);
}

static bool is_self_or_ancestor(Typer *typer, Env *env, const AstExpr *syntax)
{
    if (syntax->kind != AST_EXPR_IDENT)
        return false;
    ValueDesc *value;
    env_lookup_value(typer, env, syntax->path, &value);
    return value->kind == VALUE_SELF || value->kind == VALUE_ANCESTOR;
}

static _Noreturn void fail_no_method(Typer *typer, const TypedExpr *object, const Symbol *name)
{
    Speller speller = { .wanted = name };
    Methods known = object_methods(typer, type_expand_head(typer, object->env, object->type));
    for (uint32_t i = 0; i < known.methods.count; i++)
        speller_consider(&speller, known.methods.items[i].name);
    diag_fail(typer->diag, object->loc, "This expression has type %s\nIt has no method %s%s",
              print_type(printer_new(typer, object->env), object->type), name->text,
              speller_hint(typer, &speller));
}

static TypedExpr *check_send(Typer *typer, Env *env, const AstExpr *syntax,
                             const Expected *expected)
{
    if (is_self_or_ancestor(typer, env, syntax->send.object))
        return check_in_class(typer, env, syntax, expected);
    const Symbol *name = syntax->send.method.symbol;
    TypedExpr *object =
        expr_infer(typer, env, syntax->send.object, value_mode_global(typer, ESCAPE_OBJECT));
    Type *method = type_method(typer, env, object->type, name, true);
    if (method == NULL)
        fail_no_method(typer, object, name);
    if (type_repr(method)->kind == TYPE_VAR)
        expr_unify(typer, env, syntax->loc, method,
                   type_poly(typer, type_var(typer), (Types){ 0 }));
    Type *type = type_for_use(typer, env, type_instance_poly(typer, method, false, NULL));
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_SEND, type);
    expr->send.object = object;
    expr->send.method = name;
    expr->send.position = expected->position == POSITION_FUNCTION_TAIL ? CALL_TAIL : CALL_PLAIN;
    return expr_expect(typer, expr, expected);
}

/* The body is checked at a higher level than the expected type, so no local type can enter it. */
static TypedExpr *check_local_definition(Typer *typer, Env *env, const AstExpr *syntax,
                                         const Expected *expected)
{
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_LET_OPEN, NULL);
    Levels outer = level_enter(typer);
    if (syntax->kind == AST_EXPR_LET_MODULE) {
        TypedModuleBinding *binding = type_local_module(typer, &env, syntax->let_module.binding);
        expr->kind = TYPED_LET_MODULE;
        expr->let_module.ident = binding->ident;
        expr->let_module.module = binding->module;
        expr->let_module.body = expr_check(typer, env, syntax->let_module.body, expected);
    } else if (syntax->kind == AST_EXPR_LET_EXCEPTION) {
        expr->kind = TYPED_LET_EXCEPTION;
        expr->let_exception.exception =
            type_local_exception(typer, &env, syntax->let_exception.constructor);
        expr->let_exception.body = expr_check(typer, env, syntax->let_exception.body, expected);
    } else {
        expr->let_open.open = type_open(typer, &env, syntax->let_open.open);
        expr->let_open.body = expr_check(typer, env, syntax->let_open.body, expected);
        if (expr->let_open.open == NULL)
            expr = expr->let_open.body;
    }
    level_leave(typer, outer);
    expr->type = type_instance(typer, expected->type);
    return expr;
}

static TypedExpr *check_pack(Typer *typer, Env *env, const AstExpr *syntax,
                             const Expected *expected)
{
    Type *package = type_expand_head(typer, env, type_instance(typer, expected->type));
    if (package->kind == TYPE_VAR)
        diag_fail(typer->diag, syntax->loc,
                  "The signature for this packaged module couldn't be inferred.");
    if (package->kind != TYPE_PACKAGE)
        diag_fail(typer->diag, syntax->loc,
                  "This expression is packed module, but the expected type is %s",
                  print_type(printer_new(typer, env), expected->type));
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_PACK, NULL);
    expr->pack = type_pack(typer, env, syntax->pack, package, &expr->type);
    return expr_expect(typer, expr, expected);
}

static TypedExpr *check_unreachable(Typer *typer, Env *env, const AstExpr *syntax,
                                    const Expected *expected)
{
    return expr_node(typer, env, syntax, TYPED_UNREACHABLE, type_instance(typer, expected->type));
}

static TypedExpr *check_ident(Typer *typer, Env *env, const AstExpr *syntax,
                              const Expected *expected)
{
    return check_name(typer, env, syntax, expected, false);
}

static ExprChecker *checker_for(AstExprKind kind)
{
    switch (kind) {
    case AST_EXPR_IDENT:
        return check_ident;
    case AST_EXPR_CONSTANT:
        return check_constant;
    case AST_EXPR_LET:
        return check_let;
    case AST_EXPR_FUN:
    case AST_EXPR_FUNCTION:
        return check_function;
    case AST_EXPR_APPLY:
        return check_apply;
    case AST_EXPR_MATCH:
        return check_match;
    case AST_EXPR_TRY:
        return check_try;
    case AST_EXPR_TUPLE:
        return check_tuple;
    case AST_EXPR_LIST:
        return check_list;
    case AST_EXPR_ARRAY:
        return check_array;
    case AST_EXPR_CONSTRUCT:
        return check_construct;
    case AST_EXPR_VARIANT:
        return check_variant;
    case AST_EXPR_RECORD:
        return check_record;
    case AST_EXPR_FIELD:
        return check_field;
    case AST_EXPR_SET_FIELD:
        return check_set_field;
    case AST_EXPR_IF:
        return check_if;
    case AST_EXPR_SEQUENCE:
        return check_sequence;
    case AST_EXPR_WHILE:
        return check_while;
    case AST_EXPR_FOR:
        return check_for;
    case AST_EXPR_CONSTRAINT:
        return check_constraint;
    case AST_EXPR_COERCE:
        return check_coerce;
    case AST_EXPR_SEND:
        return check_send;
    case AST_EXPR_NEW:
    case AST_EXPR_SET_VARIABLE:
    case AST_EXPR_OVERRIDE:
    case AST_EXPR_OBJECT:
        return check_in_class;
    case AST_EXPR_LET_MODULE:
    case AST_EXPR_LET_EXCEPTION:
    case AST_EXPR_LET_OPEN:
        return check_local_definition;
    case AST_EXPR_LET_OPERATOR:
        return check_let_operator;
    case AST_EXPR_ASSERT:
        return check_assert;
    case AST_EXPR_LAZY:
        return check_lazy;
    case AST_EXPR_NEWTYPE:
        return check_newtype;
    case AST_EXPR_PACK:
        return check_pack;
    case AST_EXPR_MODE:
        return check_mode;
    case AST_EXPR_STACK:
        return check_stack;
    case AST_EXPR_EXCLAVE:
        return check_exclave;
    case AST_EXPR_EXTENSION:
        return check_extension;
    case AST_EXPR_UNREACHABLE:
        return check_unreachable;
    }
    UNREACHABLE();
}

static bool keeps_components_apart(const AstExpr *syntax, uint32_t count)
{
    if (syntax->kind == AST_EXPR_TUPLE)
        return syntax->items.count == count;
    return syntax->kind != AST_EXPR_MODE && syntax->kind != AST_EXPR_STACK &&
           syntax_first_result(syntax) != NULL;
}

/* A tuple that is not written out gives its own mode to all of its items. */
static TypedExpr *check_whole_tuple(Typer *typer, Env *env, const AstExpr *syntax,
                                    const Expected *expected)
{
    Expected place = *expected;
    place.mode = value_mode_below(typer, expected->mode);
    place.components.count = 0;
    for (uint32_t i = 0; i < expected->components.count; i++) {
        mode_constrain(typer, place.mode.outer, expected->components.items[i].outer);
        mode_constrain(typer, place.mode.inner, expected->components.items[i].inner);
    }
    return expr_check(typer, env, syntax, &place);
}

TypedExpr *expr_check(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    if (expected->components.count > 0 &&
        !keeps_components_apart(syntax, expected->components.count))
        return check_whole_tuple(typer, env, syntax, expected);
    ExprChecker *check = checker_for(syntax->kind);
    if (syntax->attributes == NULL)
        return check(typer, env, syntax, expected);
    WarningState outer = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, syntax->attributes);
    TypedExpr *expr = check(typer, env, syntax, expected);
    typer->diag->warnings = outer;
    return expr;
}
