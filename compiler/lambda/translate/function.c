/* Functions: a chain of `fun`s becomes one function of several parameters wherever no program
 * can tell. Probe handlers are here too. */
#include "compiler/lambda/translate/cases.h"
#include "compiler/lambda/walk.h"
#include "compiler/typing/pattern_head.h"
#include "compiler/typing/scheme.h"

LambdaFunction *function_enter(Translator *t, FunctionScope *scope, Definition *definition)
{
    *scope = (FunctionScope){ .function = lambda_function_new(t->unit, t->owner, definition),
                              .owner = t->owner,
                              .region = t->region };
    t->owner = definition;
    t->region = &scope->callers;
    return scope->function;
}

LambdaFunction *function_enter_made(Translator *t, FunctionScope *scope, const char *name, Loc loc)
{
    const Symbol *symbol = symbol_of(t->typer->symbols, name);
    return function_enter(
        t, scope, translate_define(t, DEFINITION_FUNCTION, symbol, NULL, loc, (AstHash){ 0 }));
}

LambdaVariable *function_add_parameter(Translator *t, LambdaFunction *function, const char *name,
                                       const Shape *shape)
{
    vec_push(t->arena, &function->parameters, lambda_temporary(t->unit, name, shape));
    return vec_last(&function->parameters);
}

Lambda *function_leave(Translator *t, FunctionScope *scope, Lambda *body)
{
    t->owner = scope->owner;
    t->region = scope->region;
    t->region->is_used |= scope->function->is_local;
    scope->function->body = body;
    return lambda_function(t->unit, scope->function);
}

/* One parameter of the source, and the function node that takes it. */
typedef struct {
    const TypedExpr *expr;
    LambdaVariable *variable;
} Step;
typedef VEC(Step) Steps;

static TypedPattern *first_pattern(const TypedExpr *function)
{
    return function->function->cases.items[0].pattern;
}

/* Whether the function that `expr` returns may take its parameter together with `expr`'s. */
static bool absorbs_next(const TypedExpr *expr, bool holds_local)
{
    const TypedFunction *function = expr->function;
    return function->is_seamless &&
           (!holds_local || mode_is_local(function->cases.items[0].body->function->closure_mode));
}

static Steps gather_steps(Translator *t, const TypedExpr *expr, LambdaFunction *function)
{
    Steps steps = { 0 };
    for (bool holds_local = false;; expr = expr->function->cases.items[0].body) {
        bool is_local = mode_is_local(expr->function->closure_mode);
        function->local_partial_count += is_local && steps.count > 0;
        holds_local |= is_local || mode_is_local(expr->function->parameter_mode);
        vec_push(t->arena, &steps, (Step){ expr, NULL });
        if (steps.count == MAX_PARAMETERS || !absorbs_next(expr, holds_local))
            return steps;
    }
}

static bool has_one_plain_case(const TypedFunction *function)
{
    return function->cases.count == 1 && function->cases.items[0].guard == NULL;
}

/* The variable that receives what the cases match: the pattern's own, if it is one. */
static LambdaVariable *subject_variable(Translator *t, const TypedExpr *expr, const Shape *shape)
{
    const TypedPattern *pattern = first_pattern(expr);
    if (has_one_plain_case(expr->function) && pattern->kind == TYPED_PATTERN_VARIABLE)
        return translate_binder(t, pattern->binding.ident, shape);
    return lambda_temporary(t->unit, "parameter", shape);
}

static const Shape *parameter_shape(Translator *t, const TypedExpr *expr)
{
    return translate_shape(t, expr->env, first_pattern(expr)->type);
}

static void add_parameter(Translator *t, LambdaFunction *function, Step *step)
{
    const TypedFunction *source = step->expr->function;
    Type *type = translate_parameter_type(t, step->expr->env, step->expr->type);
    const Shape *shape = type != NULL ? translate_shape(t, step->expr->env, type) : NULL;
    step->variable = source->default_value != NULL
                         ? lambda_variable(t->unit, source->label.name, NULL)
                         : subject_variable(t, step->expr, shape);
    step->variable->is_local = mode_is_local(source->parameter_mode);
    vec_push(t->arena, &function->parameters, step->variable);
}

/* From here on the step's variable holds the option's contents, or the default. */
static void bind_default(Translator *t, LambdaChain *chain, Step *step)
{
    LambdaUnit *unit = t->unit;
    const Shape *shape = parameter_shape(t, step->expr);
    Lambda *is_absent = lambda_unary(unit, PRIMITIVE_IS_INT, lambda_use(unit, step->variable));
    Lambda *value =
        lambda_if(unit, is_absent, translate_in_region(t, step->expr->function->default_value),
                  lambda_field(unit, lambda_use(unit, step->variable), 0, shape));
    step->variable = subject_variable(t, step->expr, shape);
    chain_let(unit, chain, step->variable, lambda_shaped(value, shape));
}

static void bind_step(Translator *t, LambdaChain *chain, const Step *step)
{
    TypedPattern *pattern = first_pattern(step->expr);
    bool is_partial = step->expr->function->is_partial;
    if (pattern->kind != TYPED_PATTERN_VARIABLE && !pattern_does_nothing(t, pattern, is_partial))
        translate_pattern_binding(t, chain, pattern, lambda_use(t->unit, step->variable),
                                  is_partial, step->expr->loc);
}

/* The width of the tuple that every case takes apart, or 0. */
static uint32_t tupled_width(const TypedFunction *function)
{
    const TypedPattern *first = function->cases.items[0].pattern;
    if (first->kind != TYPED_PATTERN_TUPLE || first->items.count > MAX_PARAMETERS ||
        function->curried || function->default_value != NULL ||
        mode_is_local(function->parameter_mode))
        return 0;
    for (uint32_t i = 1; i < function->cases.count; i++) {
        TypedPatternKind kind = function->cases.items[i].pattern->kind;
        if (kind != TYPED_PATTERN_TUPLE && kind != TYPED_PATTERN_ANY)
            return 0;
    }
    return first->items.count;
}

static Subject add_components(Translator *t, LambdaFunction *function, const TypedExpr *expr)
{
    TypedPatterns items = first_pattern(expr)->items;
    Type *type = translate_parameter_type(t, expr->env, expr->type);
    const Shape *shape = type != NULL ? translate_shape(t, expr->env, type) : NULL;
    function->is_tupled = true;
    for (uint32_t i = 0; i < items.count; i++) {
        const TypedPattern *item = items.items[i];
        function_add_parameter(
            t, function,
            item->kind == TYPED_PATTERN_VARIABLE ? item->binding.ident->name->text : "component",
            shape_kind(shape) == SHAPE_TUPLE ? shape->fields[i] : NULL);
    }
    return (Subject){ .components = function->parameters };
}

/* Binds the parameters, and returns what the last function's cases are to match. */
static Subject add_parameters(Translator *t, LambdaFunction *function, Steps steps,
                              LambdaChain *chain)
{
    if (steps.count == 1 && tupled_width(steps.items[0].expr->function) > 0)
        return add_components(t, function, steps.items[0].expr);
    for (uint32_t i = 0; i < steps.count; i++)
        add_parameter(t, function, &steps.items[i]);
    bool opens_with_defaults = true;
    for (uint32_t i = 0; i < steps.count; i++) {
        Step *step = &steps.items[i];
        if (step->expr->function->default_value != NULL) {
            bind_default(t, chain, step);
            function->default_count += opens_with_defaults;
        }
        Lambda **end = chain->hole;
        if (i + 1 < steps.count)
            bind_step(t, chain, step);
        opens_with_defaults &= chain->hole == end;
    }
    t->unit->has_defaults |= function->default_count > 0;
    return (Subject){ .variable = vec_last(&steps).variable };
}

static Lambda *translate_last_cases(Translator *t, const TypedExpr *last, Subject subject)
{
    const TypedFunction *source = last->function;
    const TypedCase *first = &source->cases.items[0];
    if (has_one_plain_case(source) && subject.variable != NULL &&
        (first->pattern->kind == TYPED_PATTERN_VARIABLE ||
         pattern_does_nothing(t, first->pattern, source->is_partial)))
        return translate_expr(t, first->body);
    return translate_cases(t, subject, source->cases, source->is_partial, last->loc);
}

Definition *translate_function_definition(Translator *t, const TypedExpr *expr,
                                          const TypedBinding *binding)
{
    const Ident *ident = binding != NULL ? binding->pattern->binding.ident : NULL;
    const Symbol *name = ident != NULL ? ident->name : symbol_of(t->typer->symbols, "(fun)");
    return translate_define(t, DEFINITION_FUNCTION, name, ident,
                            binding != NULL ? binding->loc : expr->loc, expr->function->hash);
}

Lambda *translate_function(Translator *t, const TypedExpr *expr, Definition *definition,
                           const AstAttribute *binding_attributes)
{
    FunctionScope scope;
    LambdaFunction *function = function_enter(t, &scope, definition);
    function->is_local = mode_is_local(expr->function->closure_mode);
    read_function_attributes(t, expr->attributes, function);
    read_function_attributes(t, binding_attributes, function);

    Steps steps = gather_steps(t, expr, function);
    const TypedExpr *last = vec_last(&steps).expr;
    Type *arrow = type_expand_head(t->typer, last->env, last->type);
    if (arrow->kind == TYPE_ARROW)
        function->result_shape = translate_shape(t, last->env, arrow->arrow.result);
    LambdaChain chain = { 0 };
    Subject subject = add_parameters(t, function, steps, &chain);

    SourceRegion region;
    if (!last->function->curried)
        region_open(t, &region, true);
    Lambda *body = translate_last_cases(t, last, subject);
    if (!last->function->curried)
        body = region_close(t, body, function->result_shape);
    return function_leave(t, &scope, chain_end(&chain, body));
}

/* The closed handler, followed by the variables that it takes. */
static Lambdas probe_operands(Translator *t, const TypedExpr *expr)
{
    FunctionScope scope;
    LambdaFunction *handler = function_enter_made(t, &scope, "(probe)", expr->loc);
    handler->attributes.is_probe_handler = true;
    handler->attributes.inline_ = INLINE_NEVER;
    Lambda *body = translate_in_region(t, expr->probe.handler);
    Lambdas operands = LAMBDAS(t->unit, function_leave(t, &scope, body));

    LambdaVariables captured = lambda_free_variables(t->unit, body);
    Map renaming = { 0 };
    for (uint32_t i = 0; i < captured.count; i++) {
        LambdaVariable *variable = captured.items[i];
        if (variable->is_top_level)
            continue;
        LambdaVariable *parameter =
            function_add_parameter(t, handler, variable->name->text, variable->shape);
        parameter->is_local = true;
        map_put(t->arena, &renaming, MAP_KEY(variable), parameter);
        vec_push(t->arena, &operands, lambda_use(t->unit, variable));
    }
    lambda_rename(body, &renaming);
    if (handler->parameters.count == 0) {
        function_add_parameter(t, handler, "unit", NULL);
        vec_push(t->arena, &operands, lambda_int(t->unit, 0));
    }
    return operands;
}

Lambda *translate_probe(Translator *t, const TypedExpr *expr)
{
    LambdaPrimitive probe = { .kind = PRIMITIVE_PROBE_IS_ENABLED,
                              .probe = { expr->probe.name, expr->probe.enabled_at_init } };
    if (expr->kind == TYPED_PROBE_IS_ENABLED)
        return lambda_primitive(t->unit, probe, (Lambdas){ 0 }, expr->loc);
    probe.kind = PRIMITIVE_PROBE;
    Lambda *term = lambda_primitive(t->unit, probe, probe_operands(t, expr), expr->loc);
    term->primitive.site = site_new(t->unit->sites, t->owner, SITE_CALL, expr->loc);
    return term;
}
