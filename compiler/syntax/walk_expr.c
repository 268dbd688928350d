/* The walk's way through patterns, bindings and expressions. */
#include "compiler/syntax/walker.h"

static void walk_constant(Walker *walker, AstConstant constant)
{
    walk_word(walker, constant.kind);
    if (walker->visitor->literal != NULL)
        walker->visitor->literal(walker->visitor, constant.kind == AST_CONSTANT_STRING
                                                      ? constant.string->hash
                                                      : (uint64_t)constant.integer);
}

/* Patterns */

typedef struct {
    uint32_t serial; /* tells its binders from those of other patterns */
    bool is_local;
} PatternScope;

/* Both sides of an or-pattern bind one variable. */
static void walk_variable(Walker *walker, PatternScope scope, const Symbol *name)
{
    AstBinder *binder = map_get(&walker->scope, MAP_KEY(name));
    if (binder != NULL && binder->pattern == scope.serial)
        walk_path(walker, AST_NAMESPACE_VALUE, &(AstPath){ .name = name });
    else
        walk_bind(walker, name, scope.is_local)->pattern = scope.serial;
    if (!scope.is_local)
        walk_symbol(walker, name);
}

static void walk_subpattern(Walker *walker, PatternScope scope, AstPattern *pattern)
{
    walk_word(walker, pattern == NULL ? 0 : 1 + pattern->kind);
    if (pattern == NULL)
        return;
    walk_attributes(walker, pattern->attributes);
    switch (pattern->kind) {
    case AST_PATTERN_ANY:
        break;
    case AST_PATTERN_VARIABLE:
        walk_variable(walker, scope, pattern->variable.symbol);
        break;
    case AST_PATTERN_ALIAS:
        walk_subpattern(walker, scope, pattern->alias.pattern);
        walk_variable(walker, scope, pattern->alias.name.symbol);
        break;
    case AST_PATTERN_CONSTANT:
        walk_constant(walker, pattern->constant);
        break;
    case AST_PATTERN_INTERVAL:
        walk_constant(walker, pattern->interval.low);
        walk_constant(walker, pattern->interval.high);
        break;
    case AST_PATTERN_TUPLE:
    case AST_PATTERN_LIST:
    case AST_PATTERN_ARRAY:
        WALK_EACH(walker, i, pattern->items)
            walk_subpattern(walker, scope, pattern->items.items[i]);
        break;
    case AST_PATTERN_CONSTRUCT:
        walk_path(walker, AST_NAMESPACE_OTHER, pattern->construct.path);
        walk_names(walker, pattern->construct.existentials);
        walk_subpattern(walker, scope, pattern->construct.argument);
        break;
    case AST_PATTERN_VARIANT:
        walk_symbol(walker, pattern->variant.tag);
        walk_subpattern(walker, scope, pattern->variant.argument);
        break;
    case AST_PATTERN_RECORD:
        WALK_EACH(walker, i, pattern->record.fields) {
            walk_path(walker, AST_NAMESPACE_OTHER, pattern->record.fields.items[i].label);
            walk_subpattern(walker, scope, pattern->record.fields.items[i].pattern);
        }
        break;
    case AST_PATTERN_OR:
        walk_subpattern(walker, scope, pattern->either.left);
        walk_subpattern(walker, scope, pattern->either.right);
        break;
    case AST_PATTERN_CONSTRAINT:
        walk_type(walker, pattern->constraint.type);
        walk_subpattern(walker, scope, pattern->constraint.pattern);
        break;
    case AST_PATTERN_TYPE:
        walk_path(walker, AST_NAMESPACE_OTHER, pattern->path);
        break;
    case AST_PATTERN_LAZY:
    case AST_PATTERN_EXCEPTION:
        walk_subpattern(walker, scope, pattern->inner);
        break;
    case AST_PATTERN_UNPACK:
        walk_symbol(walker, pattern->variable.symbol);
        if (pattern->variable.symbol != NULL)
            walk_bind(walker, pattern->variable.symbol, false);
        break;
    case AST_PATTERN_OPEN:
        walk_path(walker, AST_NAMESPACE_MODULE, pattern->open.path);
        walk_subpattern(walker, scope, pattern->open.pattern);
        break;
    case AST_PATTERN_EXTENSION:
        walk_attribute(walker, pattern->extension);
        break;
    }
}

void walk_pattern(Walker *walker, AstPattern *pattern)
{
    walk_subpattern(walker, (PatternScope){ ++walker->pattern_count, true }, pattern);
}

void walk_parameter(Walker *walker, AstParameter *parameter)
{
    walk_label(walker, parameter->label);
    walk_word(walker, parameter->mode);
    walk_expr(walker, parameter->default_value);
    walk_pattern(walker, parameter->pattern);
}

static void walk_cases(Walker *walker, AstCases cases)
{
    uint32_t scope = walker->bound.count;
    WALK_EACH(walker, i, cases) {
        walk_pattern(walker, cases.items[i].pattern);
        walk_expr(walker, cases.items[i].guard);
        walk_expr(walker, cases.items[i].body);
        walk_leave_scope(walker, scope);
    }
}

/* Functions and bindings */

static bool is_function(const AstExpr *expr)
{
    while (ast_annotated(expr) != NULL)
        expr = ast_annotated(expr);
    return expr->kind == AST_EXPR_FUN || expr->kind == AST_EXPR_FUNCTION;
}

static AstExpr *next_in_function(const AstExpr *link)
{
    if (link->kind != AST_EXPR_FUN)
        return ast_annotated(link);
    return is_function(link->fun.body) ? link->fun.body : NULL;
}

static void walk_curried_chain(Walker *walker, AstExpr *function)
{
    for (AstExpr *link = function, *next; link != NULL; link = next) {
        next = next_in_function(link);
        walk_word(walker, link->kind);
        walk_attributes(walker, link->attributes);
        if (link->kind == AST_EXPR_CONSTRAINT)
            walk_type(walker, link->constraint.type);
        if (link->kind == AST_EXPR_MODE)
            walk_word(walker, link->moded.mode);
        if (link->kind == AST_EXPR_NEWTYPE)
            walk_symbol(walker, link->newtype.name.symbol);
        if (link->kind == AST_EXPR_FUNCTION)
            walk_cases(walker, link->function.cases);
        if (link->kind == AST_EXPR_FUN)
            walk_parameter(walker, link->fun.parameter);
        if (link->kind == AST_EXPR_FUN && next == NULL)
            walk_expr(walker, link->fun.body);
    }
}

AstHash walk_function_and_end(Walker *walker, AstExpr *value)
{
    uint32_t scope = walker->bound.count;
    bool was_inside = walker->in_expression_or_signature;
    walker->in_expression_or_signature = true;
    AstExpr *function = is_function(value) ? value : NULL;
    if (function != NULL)
        walk_curried_chain(walker, function);
    else
        walk_expr(walker, value);
    walker->in_expression_or_signature = was_inside;
    walk_leave_scope(walker, scope);

    AstHash hash = walk_end(walker, true);
    for (AstExpr *link = function; link != NULL; link = next_in_function(link)) {
        if (link->kind == AST_EXPR_FUN)
            link->fun.hash = hash;
        if (link->kind == AST_EXPR_FUNCTION)
            link->function.hash = hash;
    }
    return hash;
}

/* The name that a binding defines, or NULL if its pattern does more than name the value. */
static const Symbol *defined_name(const AstBinding *binding)
{
    const AstPattern *pattern = binding->pattern;
    if (pattern->kind == AST_PATTERN_CONSTRAINT)
        pattern = pattern->constraint.pattern;
    return pattern->kind == AST_PATTERN_VARIABLE ? pattern->variable.symbol : NULL;
}

static void walk_bound_value(Walker *walker, AstBinding *binding, bool is_local)
{
    bool is_named = defined_name(binding) != NULL;
    bool is_named_function = is_named && is_function(binding->value);
    if (is_named_function || !is_local)
        walk_begin(walker);
    walk_word(walker, binding->mode);
    walk_attributes(walker, binding->attributes);
    if (is_named) {
        walk_attributes(walker, binding->pattern->attributes);
        if (binding->pattern->kind == AST_PATTERN_CONSTRAINT)
            walk_type(walker, binding->pattern->constraint.type);
    }
    if (is_named_function) {
        binding->hash = walk_function_and_end(walker, binding->value);
        return;
    }
    walk_expr(walker, binding->value);
    if (!is_local)
        binding->hash = walk_end(walker, is_named && !walker->in_expression_or_signature);
}

static void bind_patterns(Walker *walker, AstBindings group, bool is_local)
{
    for (uint32_t i = 0; i < group.bindings.count; i++) {
        const AstBinding *binding = group.bindings.items[i];
        if (defined_name(binding) != NULL)
            walk_bind(walker, defined_name(binding), is_local);
        else
            walk_subpattern(walker, (PatternScope){ ++walker->pattern_count, is_local },
                            binding->pattern);
    }
}

void walk_bindings(Walker *walker, AstBindings bindings, bool is_local)
{
    if (is_local)
        walk_word(walker, bindings.bindings.count * 2 + bindings.is_recursive);
    if (bindings.is_recursive)
        bind_patterns(walker, bindings, is_local);
    for (uint32_t i = 0; i < bindings.bindings.count; i++) {
        AstBinding *binding = bindings.bindings.items[i];
        const Symbol *name = bindings.is_recursive ? defined_name(binding) : NULL;
        AstBinder *own = name == NULL ? NULL : map_get(&walker->scope, MAP_KEY(name));
        if (own != NULL)
            own->is_open = true;
        walk_bound_value(walker, binding, is_local);
        if (own != NULL)
            own->is_open = false;
    }
    if (!bindings.is_recursive)
        bind_patterns(walker, bindings, is_local);
}

/* Expressions */

void walk_arguments(Walker *walker, AstArguments arguments)
{
    WALK_EACH(walker, i, arguments) {
        walk_label(walker, arguments.items[i].label);
        walk_expr(walker, arguments.items[i].value);
    }
}

static void walk_fields(Walker *walker, AstExprFields fields)
{
    WALK_EACH(walker, i, fields) {
        walk_path(walker, AST_NAMESPACE_OTHER, fields.items[i].label);
        walk_expr(walker, fields.items[i].value);
    }
}

static void walk_binding_operators(Walker *walker, const AstExpr *expr)
{
    const AstBindingOperator *bindings = expr->let_operator.bindings.items;
    WALK_EACH(walker, i, expr->let_operator.bindings) {
        walk_path(walker, AST_NAMESPACE_VALUE, &(AstPath){ .name = bindings[i].name.symbol });
        walk_expr(walker, bindings[i].value);
    }
    WALK_EACH(walker, i, expr->let_operator.bindings)
        walk_pattern(walker, bindings[i].pattern);
}

/* Walks all of the node but its last subexpression, which it returns; NULL if it has none. */
static AstExpr *walk_node(Walker *walker, AstExpr *expr)
{
    switch (expr->kind) {
    case AST_EXPR_IDENT:
        walk_path(walker, AST_NAMESPACE_VALUE, expr->path);
        return NULL;
    case AST_EXPR_CONSTANT:
        walk_constant(walker, expr->constant);
        return NULL;
    case AST_EXPR_LET:
        walk_bindings(walker, expr->let.bindings, true);
        return expr->let.body;
    case AST_EXPR_FUN:
    case AST_EXPR_FUNCTION:
        walk_begin(walker);
        walk_word(walker, AST_MODE_NONE); /* as if it had a binding, so that naming it is no edit */
        walk_function_and_end(walker, expr);
        return NULL;
    case AST_EXPR_APPLY:
        walk_expr(walker, expr->apply.callee);
        walk_arguments(walker, expr->apply.arguments);
        return NULL;
    case AST_EXPR_MATCH:
    case AST_EXPR_TRY:
        walk_expr(walker, expr->match.subject);
        walk_cases(walker, expr->match.cases);
        return NULL;
    case AST_EXPR_TUPLE:
    case AST_EXPR_LIST:
    case AST_EXPR_ARRAY:
        WALK_EACH(walker, i, expr->items)
            walk_expr(walker, expr->items.items[i]);
        return NULL;
    case AST_EXPR_CONSTRUCT:
        walk_path(walker, AST_NAMESPACE_OTHER, expr->construct.path);
        return expr->construct.argument;
    case AST_EXPR_VARIANT:
        walk_symbol(walker, expr->variant.tag);
        return expr->variant.argument;
    case AST_EXPR_RECORD:
        walk_fields(walker, expr->record.fields);
        return expr->record.base;
    case AST_EXPR_FIELD:
    case AST_EXPR_SET_FIELD:
        walk_expr(walker, expr->field.record);
        walk_path(walker, AST_NAMESPACE_OTHER, expr->field.label);
        return expr->field.value;
    case AST_EXPR_IF:
        walk_expr(walker, expr->branch.condition);
        walk_expr(walker, expr->branch.then);
        return expr->branch.otherwise;
    case AST_EXPR_SEQUENCE:
        walk_expr(walker, expr->sequence.first);
        return expr->sequence.rest;
    case AST_EXPR_WHILE:
        walk_expr(walker, expr->while_loop.condition);
        return expr->while_loop.body;
    case AST_EXPR_FOR:
        walk_word(walker, expr->for_loop.is_downward);
        walk_expr(walker, expr->for_loop.from);
        walk_expr(walker, expr->for_loop.to);
        walk_pattern(walker, expr->for_loop.index);
        return expr->for_loop.body;
    case AST_EXPR_CONSTRAINT:
        walk_type(walker, expr->constraint.type);
        return expr->constraint.value;
    case AST_EXPR_COERCE:
        walk_type(walker, expr->coerce.from);
        walk_type(walker, expr->coerce.to);
        return expr->coerce.value;
    case AST_EXPR_SEND:
        walk_symbol(walker, expr->send.method.symbol);
        return expr->send.object;
    case AST_EXPR_NEW:
        walk_path(walker, AST_NAMESPACE_OTHER, expr->path);
        return NULL;
    case AST_EXPR_SET_VARIABLE:
        walk_symbol(walker, expr->set_variable.name.symbol);
        return expr->set_variable.value;
    case AST_EXPR_OVERRIDE:
        walk_fields(walker, expr->override);
        return NULL;
    case AST_EXPR_OBJECT:
        walk_class_structure(walker, expr->object);
        return NULL;
    case AST_EXPR_LET_MODULE:
        walk_module_binding(walker, expr->let_module.binding);
        return expr->let_module.body;
    case AST_EXPR_LET_EXCEPTION:
        walk_constructor(walker, expr->let_exception.constructor);
        return expr->let_exception.body;
    case AST_EXPR_LET_OPEN:
        walk_open(walker, expr->let_open.open);
        return expr->let_open.body;
    case AST_EXPR_LET_OPERATOR:
        walk_binding_operators(walker, expr);
        return expr->let_operator.body;
    case AST_EXPR_ASSERT:
    case AST_EXPR_LAZY:
    case AST_EXPR_STACK:
    case AST_EXPR_EXCLAVE:
        return expr->inner;
    case AST_EXPR_MODE:
        walk_word(walker, expr->moded.mode);
        return expr->moded.value;
    case AST_EXPR_NEWTYPE:
        walk_symbol(walker, expr->newtype.name.symbol);
        return expr->newtype.body;
    case AST_EXPR_PACK:
        walk_module_expr(walker, expr->pack);
        return NULL;
    case AST_EXPR_EXTENSION:
        walk_attribute(walker, expr->extension);
        return NULL;
    case AST_EXPR_UNREACHABLE:
        return NULL;
    }
    UNREACHABLE();
}

void walk_expr(Walker *walker, AstExpr *expr)
{
    uint32_t scope = walker->bound.count;
    bool was_inside = walker->in_expression_or_signature;
    walker->in_expression_or_signature = true;
    for (; expr != NULL; expr = walk_node(walker, expr)) {
        /* A function's own definition reports its attributes. */
        bool is_definition = expr->kind == AST_EXPR_FUN || expr->kind == AST_EXPR_FUNCTION;
        walk_word(walker, 1 + (is_definition ? AST_EXPR_FUN : expr->kind));
        if (!is_definition)
            walk_attributes(walker, expr->attributes);
    }
    walk_word(walker, 0);
    walker->in_expression_or_signature = was_inside;
    walk_leave_scope(walker, scope);
}
