/* Which expressions are values, whose evaluation makes no mutable state. */
#include "compiler/typing/class.h"
#include "compiler/typing/core/core.h"
#include "compiler/typing/typedmod.h"

static bool is_absent_or_value(Typer *typer, const TypedExpr *expr)
{
    return expr == NULL || expression_is_value(typer, expr);
}

static bool are_values(Typer *typer, TypedExprs exprs)
{
    for (uint32_t i = 0; i < exprs.count; i++)
        if (!expression_is_value(typer, exprs.items[i]))
            return false;
    return true;
}

static bool application_is_value(Typer *typer, const TypedExpr *expr)
{
    const TypedExpr *callee = expr->apply.callee;
    TypedArguments arguments = expr->apply.arguments;
    bool raises = arguments.count == 1 &&
                  (expr_is_primitive(callee, "%raise") || expr_is_primitive(callee, "%reraise") ||
                   expr_is_primitive(callee, "%raise_notrace"));
    if (!raises && (arguments.items[0].value != NULL || !expression_is_value(typer, callee)))
        return false;
    for (uint32_t i = 0; i < arguments.count; i++)
        if (!is_absent_or_value(typer, arguments.items[i].value))
            return false;
    return true;
}

static bool match_is_value(Typer *typer, const TypedExpr *expr)
{
    for (uint32_t i = 0; i < expr->match.cases.count; i++) {
        const TypedCase *arm = &expr->match.cases.items[i];
        if (arm->exception_pattern != NULL || !is_absent_or_value(typer, arm->guard) ||
            !expression_is_value(typer, arm->body))
            return false;
    }
    return expression_is_value(typer, expr->match.subject);
}

static bool record_is_value(Typer *typer, const TypedExpr *expr)
{
    for (uint32_t i = 0; i < expr->record.fields.count; i++) {
        const TypedField *field = &expr->record.fields.items[i];
        if (field->value && (field->label->is_mutable || !expression_is_value(typer, field->value)))
            return false;
    }
    return is_absent_or_value(typer, expr->record.base);
}

bool expression_is_value(Typer *typer, const TypedExpr *expr)
{
    switch (expr->kind) {
    case TYPED_IDENT:
    case TYPED_CONSTANT:
    case TYPED_FUNCTION:
    case TYPED_UNREACHABLE:
        return true;
    case TYPED_LET:
        for (uint32_t i = 0; i < expr->let.bindings.bindings.count; i++)
            if (!expr->let.bindings.bindings.items[i].is_value)
                return false;
        return expression_is_value(typer, expr->let.body);
    case TYPED_APPLY:
        return application_is_value(typer, expr);
    case TYPED_MATCH:
        return match_is_value(typer, expr);
    case TYPED_TUPLE:
        return are_values(typer, expr->tuple.items);
    case TYPED_ARRAY:
        return expr->tuple.items.count == 0;
    case TYPED_CONSTRUCT:
        return are_values(typer, expr->construct.arguments);
    case TYPED_VARIANT:
        return is_absent_or_value(typer, expr->variant.argument);
    case TYPED_RECORD:
        return record_is_value(typer, expr);
    case TYPED_FIELD:
        return expression_is_value(typer, expr->field.record);
    case TYPED_IF:
        return expression_is_value(typer, expr->branch.then) &&
               is_absent_or_value(typer, expr->branch.otherwise);
    case TYPED_SEQUENCE:
        return expression_is_value(typer, expr->sequence.rest);
    case TYPED_ASSERT:
    case TYPED_LAZY:
    case TYPED_EXCLAVE:
        return expression_is_value(typer, expr->inner);
    case TYPED_OBJECT_EXPR:
        return object_expr_is_value(expr->object);
    case TYPED_LET_MODULE:
        return typed_module_is_value(typer, expr->let_module.module) &&
               expression_is_value(typer, expr->let_module.body);
    case TYPED_LET_OPEN:
        return typed_module_is_value(typer, expr->let_open.open->module) &&
               expression_is_value(typer, expr->let_open.body);
    case TYPED_PACK:
        return typed_module_is_value(typer, expr->pack);
    case TYPED_TRY:
    case TYPED_SET_FIELD:
    case TYPED_WHILE:
    case TYPED_FOR:
    case TYPED_SEND:
    case TYPED_LET_EXCEPTION:
    case TYPED_PROBE:
    case TYPED_PROBE_IS_ENABLED:
    case TYPED_EXTENSION_CONSTRUCTOR:
        return false;
    }
    UNREACHABLE();
}
