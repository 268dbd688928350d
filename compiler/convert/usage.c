#include "compiler/convert/usage.h"

typedef struct {
    Usage usage;
    Arena *arena;
    VEC(LambdaVariables *) open_functions; /* their free variables, outermost first */
    bool in_stub;                          /* which is copied wherever it is called */
} Analysis;

static VariableUsage *usage_of(const Usage *usage, const LambdaVariable *variable)
{
    return &usage->variables[variable->stamp];
}

const LambdaVariables *usage_free_variables(const Usage *usage, const LambdaFunction *function)
{
    return map_get(&usage->free_variables, MAP_KEY(function));
}

typedef bool LeafTest(const Lambda *leaf, const Usage *usage);

/* The first term that passes `test` among those whose value may be that of `term`. */
static const Lambda *find_leaf(const Lambda *term, LeafTest *test, const Usage *usage);

static const Lambda *find_in_switch(const LambdaSwitch *switch_, LeafTest *test, const Usage *usage)
{
    for (uint32_t i = 0; i < switch_->arms.count; i++) {
        const Lambda *found = find_leaf(switch_->arms.items[i], test, usage);
        if (found)
            return found;
    }
    return switch_->otherwise ? find_leaf(switch_->otherwise, test, usage) : NULL;
}

static const Lambda *find_in_either(const Lambda *first, const Lambda *second, LeafTest *test,
                                    const Usage *usage)
{
    const Lambda *found = find_leaf(first, test, usage);
    return found ? found : find_leaf(second, test, usage);
}

static const Lambda *find_leaf(const Lambda *term, LeafTest *test, const Usage *usage)
{
    for (;;) {
        if (term->kind == LAMBDA_LET)
            term = term->let.body;
        else if (term->kind == LAMBDA_LETREC)
            term = term->letrec.body;
        else if (term->kind == LAMBDA_SEQUENCE)
            term = term->sequence.second;
        else
            break;
    }
    if (term->kind == LAMBDA_IF)
        return find_in_either(term->if_.then, term->if_.otherwise, test, usage);
    if (term->kind == LAMBDA_CATCH)
        return find_in_either(term->catch_.body, term->catch_.handler, test, usage);
    if (term->kind == LAMBDA_TRY)
        return find_in_either(term->try_.body, term->try_.handler, test, usage);
    if (term->kind == LAMBDA_SWITCH)
        return find_in_switch(term->switch_, test, usage);
    return test(term, usage) ? term : NULL;
}

static bool is_block(const Lambda *leaf, const Usage *usage)
{
    (void)usage;
    return leaf->kind == LAMBDA_LITERAL ||
           (leaf->kind == LAMBDA_PRIMITIVE &&
            leaf->primitive.operation->kind == PRIMITIVE_MAKE_BLOCK);
}

/* A local box stays with the term that makes it: elsewhere, another region may be current. */
static bool is_fresh_box(const Lambda *leaf, const Usage *usage)
{
    if (leaf->kind == LAMBDA_VARIABLE) {
        Boxing boxing = usage_of(usage, leaf->variable)->boxing;
        return boxing.site && !boxing.is_local;
    }
    return leaf->kind == LAMBDA_PRIMITIVE && leaf->primitive.site;
}

Boxing usage_boxing(const Usage *usage, const Lambda *term, const Shape *shape)
{
    ShapeKind kind = shape_kind(shape);
    bool is_number = kind == SHAPE_FLOAT || kind == SHAPE_INT32 || kind == SHAPE_INT64 ||
                     kind == SHAPE_NATIVEINT;
    const Lambda *leaf = is_number ? find_leaf(term, is_fresh_box, usage) : NULL;
    if (leaf == NULL)
        return (Boxing){ 0 };
    if (leaf->kind == LAMBDA_VARIABLE)
        return usage_of(usage, leaf->variable)->boxing;
    return (Boxing){ leaf->primitive.site, leaf->primitive.operation->is_local };
}

static void note_value(Analysis *analysis, const LambdaVariable *variable, const Lambda *value)
{
    VariableUsage *usage = usage_of(&analysis->usage, variable);
    if (usage->boxing.site || variable->shape == NULL)
        return;
    usage->boxing = usage_boxing(&analysis->usage, value, variable->shape);
    if (variable->is_mutable)
        usage->boxing.is_local = false;
}

static void bind(Analysis *analysis, const LambdaVariable *variable)
{
    usage_of(&analysis->usage, variable)->depth = analysis->open_functions.count;
}

static void bind_all(Analysis *analysis, const LambdaVariables *variables)
{
    for (uint32_t i = 0; i < variables->count; i++)
        bind(analysis, variables->items[i]);
}

static void mention(Analysis *analysis, LambdaVariable *variable, bool is_stored)
{
    VariableUsage *usage = usage_of(&analysis->usage, variable);
    if (!usage->is_open) {
        usage->mentions++;
        usage->is_stored |= is_stored || analysis->in_stub;
    }
    uint32_t depth = analysis->open_functions.count;
    if (variable->is_top_level && depth > 1)
        depth = 1;
    for (; usage->depth < depth; usage->depth++)
        vec_push(analysis->arena, analysis->open_functions.items[usage->depth], variable);
}

static void visit(Analysis *analysis, const Lambda *term);

static void visit_function(Analysis *analysis, const LambdaFunction *function)
{
    LambdaVariables *free_variables = ARENA_NEW(analysis->arena, LambdaVariables);
    map_put(analysis->arena, &analysis->usage.free_variables, MAP_KEY(function), free_variables);
    vec_push(analysis->arena, &analysis->open_functions, free_variables);
    bind_all(analysis, &function->parameters);
    bool was_in_stub = analysis->in_stub;
    analysis->in_stub = function->attributes.is_stub;
    visit(analysis, function->body);
    analysis->in_stub = was_in_stub;
    analysis->open_functions.count--;
    for (uint32_t i = 0; i < free_variables->count; i++)
        bind(analysis, free_variables->items[i]);
}

static void visit_letrec(Analysis *analysis, const LambdaBinding *bindings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        bind(analysis, bindings[i].variable);
    for (uint32_t i = 0; i < count; i++) {
        VariableUsage *usage = usage_of(&analysis->usage, bindings[i].variable);
        usage->is_open = true;
        visit_function(analysis, bindings[i].function);
        usage->is_open = false;
    }
}

static void visit_all(Analysis *analysis, const Lambdas *terms)
{
    for (uint32_t i = 0; i < terms->count; i++)
        visit(analysis, terms->items[i]);
}

static void visit_call_operand(Analysis *analysis, const Lambda *operand)
{
    if (operand->kind == LAMBDA_VARIABLE)
        mention(analysis, operand->variable, false);
    else
        visit(analysis, operand);
}

static void visit_exit(Analysis *analysis, const LambdaLabel *label, const Lambdas *arguments)
{
    visit_all(analysis, arguments);
    for (uint32_t i = 0; i < arguments->count; i++)
        note_value(analysis, label->parameters.items[i], arguments->items[i]);
}

/* Visits all of `term` but its last part, which it returns, or NULL. */
static const Lambda *visit_head(Analysis *analysis, const Lambda *term)
{
    switch (term->kind) {
    case LAMBDA_VARIABLE:
        mention(analysis, term->variable, true);
        return NULL;
    case LAMBDA_LITERAL:
    case LAMBDA_UNREACHABLE:
        return NULL;
    case LAMBDA_FUNCTION:
        visit_function(analysis, term->function);
        return NULL;
    case LAMBDA_APPLY:
        visit_call_operand(analysis, term->apply->callee);
        for (uint32_t i = 0; i < term->apply->arguments.count; i++)
            visit_call_operand(analysis, term->apply->arguments.items[i]);
        return NULL;
    case LAMBDA_PRIMITIVE:
        visit_all(analysis, &term->primitive.arguments);
        return NULL;
    case LAMBDA_LET:
        visit(analysis, term->let.value);
        bind(analysis, term->let.variable);
        note_value(analysis, term->let.variable, term->let.value);
        return term->let.body;
    case LAMBDA_LETREC:
        visit_letrec(analysis, term->letrec.bindings.items, term->letrec.bindings.count);
        return term->letrec.body;
    case LAMBDA_ASSIGN:
        visit(analysis, term->assign.value);
        note_value(analysis, term->assign.variable, term->assign.value);
        return NULL;
    case LAMBDA_SEQUENCE:
        visit(analysis, term->sequence.first);
        return term->sequence.second;
    case LAMBDA_IF:
        visit(analysis, term->if_.condition);
        visit(analysis, term->if_.then);
        return term->if_.otherwise;
    case LAMBDA_SWITCH:
        visit(analysis, term->switch_->scrutinee);
        visit_all(analysis, &term->switch_->arms);
        return term->switch_->otherwise;
    case LAMBDA_CATCH:
        bind_all(analysis, &term->catch_.label->parameters);
        visit(analysis, term->catch_.body);
        return term->catch_.handler;
    case LAMBDA_EXIT:
        visit_exit(analysis, term->exit.label, &term->exit.arguments);
        return NULL;
    case LAMBDA_TRY:
        visit(analysis, term->try_.body);
        bind(analysis, term->try_.exception);
        return term->try_.handler;
    case LAMBDA_WHILE:
        visit(analysis, term->while_.condition);
        return term->while_.body;
    case LAMBDA_FOR:
        visit(analysis, term->for_.first);
        visit(analysis, term->for_.last);
        bind(analysis, term->for_.index);
        return term->for_.body;
    case LAMBDA_REGION:
    case LAMBDA_EXCLAVE:
        return term->region.body;
    }
    UNREACHABLE();
}

static void visit(Analysis *analysis, const Lambda *term)
{
    while (term)
        term = visit_head(analysis, term);
}

static void note_module_fields(const Usage *usage)
{
    if (usage->module_block == NULL || usage->module_block->kind != LAMBDA_PRIMITIVE)
        return;
    const Lambdas *fields = &usage->module_block->primitive.arguments;
    for (uint32_t i = 0; i < fields->count; i++) {
        if (fields->items[i]->kind == LAMBDA_VARIABLE)
            usage_of(usage, fields->items[i]->variable)->module_field = i + 1;
    }
}

Usage usage_analyse(const LambdaUnit *unit)
{
    Analysis analysis = { .arena = &unit->compiler->front_arena };
    analysis.usage.variables = ARENA_ARRAY(analysis.arena, VariableUsage, unit->variable_count);
    visit(&analysis, unit->body);
    analysis.usage.module_block = find_leaf(unit->body, is_block, &analysis.usage);
    note_module_fields(&analysis.usage);
    return analysis.usage;
}
