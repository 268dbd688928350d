/* Control flow. A term is converted either for its value, and the code goes on in the current
 * continuation, or into a destination, so that nested branches share one join, conditions jump
 * without making a boolean, and calls know whether they are in tail position. */
#include "compiler/convert/emit.h"

static void close_region(Converter *c, const Region *region)
{
    builder_unary(c->builder, OP_END_REGION, 0, KIND_VALUE, region->atom);
}

static void deliver(Converter *c, Atom *value, const Destination *destination)
{
    /* The box may be in a region that is about to end. */
    value = emit_unbox_shape(c, destination->unboxed, value);
    for (const Region *open = c->frame->region; open != destination->region; open = open->parent)
        close_region(c, open);
    switch (destination->kind) {
    case TO_RETURN:
        builder_return(c->builder, &value, 1);
        return;
    case TO_JOIN:
        builder_jump(c->builder, destination->target, &value);
        return;
    case TO_BRANCH:
        builder_if(c->builder, value, destination->target, destination->otherwise);
        return;
    }
}

static Destination to_join(const Converter *c, Cont *join)
{
    return (Destination){ .kind = TO_JOIN, .target = join, .region = c->frame->region };
}

static Destination to_new_join(Converter *c, const Shape *shape, const Shape *unboxed)
{
    Destination join = to_join(c, builder_cont(c->builder, 1));
    join.target->params[0] =
        builder_var(c->builder, unboxed_kind(unboxed), unboxed ? NULL : shape, NULL);
    join.unboxed = unboxed;
    return join;
}

static void convert_condition(Converter *c, const Lambda *condition, Cont *then, Cont *otherwise)
{
    Destination branch = {
        .kind = TO_BRANCH, .target = then, .otherwise = otherwise, .region = c->frame->region
    };
    convert_into(c, condition, &branch);
}

static bool has_branches(const Lambda *term)
{
    return term->kind == LAMBDA_IF || term->kind == LAMBDA_SWITCH || term->kind == LAMBDA_CATCH ||
           term->kind == LAMBDA_TRY || term->kind == LAMBDA_REGION;
}

static void convert_for_effect(Converter *c, const Lambda *term)
{
    if (!has_branches(term)) {
        convert_value(c, term);
        return;
    }
    Destination next = to_join(c, builder_cont(c->builder, 0));
    convert_into(c, term, &next);
    builder_enter(c->builder, next.target);
}

Atom **convert_operands(Converter *c, const Lambdas *operands)
{
    Atom **atoms = ARENA_ARRAY(c->work, Atom *, operands->count + 1);
    for (uint32_t i = operands->count; i-- > 0;)
        atoms[i] = convert_value(c, operands->items[i]);
    return atoms;
}

static Atom *convert_call_operand(Converter *c, const Lambda *operand)
{
    if (operand->kind == LAMBDA_FUNCTION && converter_is_live(c))
        return convert_function(c, operand->function, 1, false);
    return convert_value(c, operand);
}

static Atom *convert_callee(Converter *c, const Lambda *callee)
{
    if (callee->kind != LAMBDA_VARIABLE || !converter_is_live(c))
        return convert_call_operand(c, callee);
    variable_note_use(c, callee, true);
    return variable_read(c, callee->variable);
}

static const CallAttributes *keep_attributes(Converter *c, const CallAttributes *attributes)
{
    if (attributes->inlined == INLINED_DEFAULT && attributes->specialised == REQUEST_DEFAULT &&
        !attributes->is_nontail)
        return NULL;
    return arena_copy(c->arena, attributes, sizeof *attributes);
}

static void check_tail_request(Converter *c, const Lambda *term, bool is_tail)
{
    enum { WARNING_WRONG_TAILCALL_EXPECTATION = 51 };
    if (term->apply->attributes.tailcall == (is_tail ? REQUEST_NEVER : REQUEST_ALWAYS))
        diag_warn(&c->unit->compiler->diag, WARNING_WRONG_TAILCALL_EXPECTATION, term->loc,
                  "expected %s", is_tail ? "non-tailcall" : "tailcall");
}

static Atom *convert_apply(Converter *c, const Lambda *term, bool is_tail)
{
    const LambdaApply *apply = term->apply;
    uint32_t count = apply->arguments.count;
    Atom *closure = convert_callee(c, apply->callee);
    Atom **args = ARENA_ARRAY(c->work, Atom *, count);
    for (uint32_t i = count; i-- > 0;)
        args[i] = convert_call_operand(c, apply->arguments.items[i]);
    if (!converter_is_live(c))
        return emit_unit(c);

    check_tail_request(c, term, is_tail);
    if (apply->site)
        c->builder->loc = &apply->site->loc;
    else
        emit_locate(c, term->loc);
    /* The call that a stub leads to takes over the site of the call of the stub. */
    const FunctionAttributes *caller = &c->builder->code->attributes;
    bool is_site = !caller->is_stub || !(is_tail || caller->is_functor);
    Atom model = { .kind = KIND_VALUE, .shape = apply->result_shape };
    Atom *models = &model;
    Call call = { .closure = closure,
                  .args = args,
                  .arg_count = count,
                  .region = apply->is_local ? emit_region(c) : NULL,
                  .is_tail = is_tail,
                  .attributes = keep_attributes(c, &apply->attributes),
                  .origin = is_site ? emit_origin(c, apply->site) : NULL,
                  .loc = c->builder->loc,
                  .result_count = 1,
                  .result_models = &models };
    Atom **results = inliner_call(&c->frame->inliner, &call);
    return results ? results[0] : emit_unit(c);
}

/* A shape holds from its binding on, so it is given only to a variable that is defined there. */
static void note_shape(const Converter *c, Atom *value, uint32_t first_new_id, const Shape *shape)
{
    if (value->form == ATOM_VAR && value->shape == NULL && value->id >= first_new_id &&
        value->def && value->def == c->builder->current->last)
        value->shape = shape;
}

static void convert_let(Converter *c, const LambdaVariable *variable, const Lambda *term)
{
    uint32_t first_new_id = c->builder->body->var_count;
    Atom *value = NULL;
    if (variable->is_top_level && !variable->is_mutable)
        value = convert_top_level_value(c, variable, term);
    else if (term->kind == LAMBDA_FUNCTION)
        value = convert_function(c, term->function, converter_use_count(c, variable), false);
    else
        value = convert_value(c, term);
    if (!converter_is_live(c))
        return;
    note_shape(c, value, first_new_id, variable->shape);
    variable_bind(c, variable, value);
}

/* Converts the bindings and statements that `term` begins with, and returns the rest. */
static const Lambda *convert_prefix(Converter *c, const Lambda *term)
{
    while (converter_is_live(c)) {
        if (term->kind == LAMBDA_LET) {
            convert_let(c, term->let.variable, term->let.value);
            term = term->let.body;
        } else if (term->kind == LAMBDA_LETREC) {
            convert_letrec(c, term->letrec.bindings.items, term->letrec.bindings.count);
            term = term->letrec.body;
        } else if (term->kind == LAMBDA_SEQUENCE) {
            convert_for_effect(c, term->sequence.first);
            term = term->sequence.second;
        } else {
            break;
        }
    }
    return term;
}

Atom *convert_top_level_value(Converter *c, const LambdaVariable *variable, const Lambda *term)
{
    term = convert_prefix(c, term);
    if (!converter_is_live(c))
        return emit_unit(c);
    if (term->kind == LAMBDA_FUNCTION)
        return convert_function(c, term->function, variable ? converter_use_count(c, variable) : 0,
                                true);
    Atom *block = variable != NULL ? convert_static_block(c, term, variable->name) : NULL;
    return block != NULL ? block : convert_value(c, term);
}

static void convert_arm(Converter *c, Cont *start, const Lambda *arm,
                        const Destination *destination)
{
    if (builder_enter(c->builder, start))
        convert_into(c, arm, destination);
}

static bool is_integer_literal(const Lambda *term)
{
    return term->kind == LAMBDA_LITERAL && term->literal.value->kind == LITERAL_INT;
}

/* Where an arm would only jump, so that the test can go there itself; or NULL. */
static Cont *shortcut(const Converter *c, const Lambda *arm, const Destination *destination)
{
    if (destination->kind != TO_BRANCH || destination->region != c->frame->region ||
        !is_integer_literal(arm))
        return NULL;
    return arm->literal.value->integer ? destination->target : destination->otherwise;
}

static void convert_if(Converter *c, const Lambda *term, const Destination *destination)
{
    Cont *direct_then = shortcut(c, term->if_.then, destination);
    Cont *direct_otherwise = shortcut(c, term->if_.otherwise, destination);
    Cont *then = direct_then ? direct_then : builder_cont(c->builder, 0);
    Cont *otherwise = direct_otherwise ? direct_otherwise : builder_cont(c->builder, 0);
    convert_condition(c, term->if_.condition, then, otherwise);
    if (!direct_then)
        convert_arm(c, then, term->if_.then, destination);
    if (!direct_otherwise)
        convert_arm(c, otherwise, term->if_.otherwise, destination);
}

static void convert_switch(Converter *c, const LambdaSwitch *switch_,
                           const Destination *destination)
{
    Atom *scrutinee = convert_value(c, switch_->scrutinee);
    if (!converter_is_live(c))
        return;
    uint32_t count = switch_->arms.count;
    Cont **targets = ARENA_ARRAY(c->work, Cont *, count + 1);
    for (uint32_t i = 0; i < count + (switch_->otherwise != NULL); i++)
        targets[i] = builder_cont(c->builder, 0);
    convert_dispatch(c, switch_, scrutinee, targets);
    for (uint32_t i = 0; i < count; i++)
        convert_arm(c, targets[i], switch_->arms.items[i], destination);
    if (switch_->otherwise)
        convert_arm(c, targets[count], switch_->otherwise, destination);
}

static void convert_catch(Converter *c, const Lambda *term, const Destination *destination)
{
    const LambdaVariables *parameters = &term->catch_.label->parameters;
    Cont *handler = builder_cont(c->builder, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const LambdaVariable *parameter = parameters->items[i];
        const Shape *unboxed = variable_unboxed_shape(c, parameter);
        handler->params[i] = builder_var(c->builder, unboxed_kind(unboxed),
                                         unboxed ? NULL : parameter->shape, parameter->name);
    }
    c->labels[term->catch_.label->stamp] = handler;
    convert_into(c, term->catch_.body, destination);

    Atom **values = builder_enter(c->builder, handler);
    if (values == NULL)
        return;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const LambdaVariable *parameter = parameters->items[i];
        variable_bind(c, parameter,
                      emit_box_shape(c, variable_unboxed_shape(c, parameter), values[i],
                                     c->usage.variables[parameter->stamp].boxing));
    }
    convert_into(c, term->catch_.handler, destination);
}

static void convert_exit(Converter *c, const LambdaLabel *label, const Lambdas *arguments)
{
    Atom **args = convert_operands(c, arguments);
    for (uint32_t i = 0; i < arguments->count; i++) {
        const Shape *unboxed = variable_unboxed_shape(c, label->parameters.items[i]);
        args[i] = emit_unbox_shape(c, unboxed, args[i]);
    }
    builder_jump(c->builder, c->labels[label->stamp], args);
}

/* The body leaves its handler by a jump, before any return, test or end of region. */
static void convert_try(Converter *c, const Lambda *term, const Destination *destination)
{
    bool jumps_there = destination->kind == TO_JOIN && destination->region == c->frame->region;
    Destination done = jumps_there ? *destination : to_new_join(c, term->shape, NULL);
    Cont *handler = builder_handler(c->builder);
    c->builder->handler = handler;
    Cont *start = builder_cont(c->builder, 0);
    builder_jump(c->builder, start, NULL);
    convert_arm(c, start, term->try_.body, &done);

    Atom **values = jumps_there ? NULL : builder_enter(c->builder, done.target);
    if (values)
        deliver(c, values[0], destination);
    Atom **exception = builder_enter(c->builder, handler);
    if (exception) {
        variable_bind(c, term->try_.exception, exception[0]);
        convert_into(c, term->try_.handler, destination);
    }
}

static void convert_region(Converter *c, const Lambda *body, const Destination *destination)
{
    Let begin = { .op = OP_BEGIN_REGION };
    Region region = { builder_let(c->builder, &begin, KIND_REGION, NULL), c->frame->region };
    c->frame->region = &region;
    convert_into(c, body, destination);
    c->frame->region = region.parent;
}

static void convert_exclave(Converter *c, const Lambda *body, const Destination *destination)
{
    const Region *region = c->frame->region;
    CHECK(region != destination->region);
    close_region(c, region);
    c->frame->region = region->parent;
    convert_into(c, body, destination);
    c->frame->region = region;
}

static void convert_while(Converter *c, const Lambda *term)
{
    Cont *header = builder_cont(c->builder, 0);
    Cont *body = builder_cont(c->builder, 0);
    Cont *done = builder_cont(c->builder, 0);
    builder_jump(c->builder, header, NULL);
    builder_enter_loop(c->builder, header);
    c->frame->inliner.loop_depth++;
    convert_condition(c, term->while_.condition, body, done);
    Destination again = to_join(c, header);
    convert_arm(c, body, term->while_.body, &again);
    c->frame->inliner.loop_depth--;
    builder_enter(c->builder, done);
}

/* The index is compared before it steps, so that a bound of max_int ends the loop. */
static void convert_for(Converter *c, const Lambda *term)
{
    Builder *builder = c->builder;
    bool is_downward = term->for_.is_downward;
    Atom *first = convert_value(c, term->for_.first);
    Atom *last = convert_value(c, term->for_.last);
    Cont *start = builder_cont(builder, 0);
    Cont *header = builder_cont(builder, 1);
    Cont *step = builder_cont(builder, 0);
    Cont *done = builder_cont(builder, 0);
    header->params[0] =
        builder_var(builder, KIND_VALUE, shape_scalar(SHAPE_IMMEDIATE), term->for_.index->name);
    emit_locate(c, term->loc);
    const Loc *loc = builder->loc;
    builder_if(builder, emit_compare(c, is_downward ? COND_GE : COND_LE, first, last), start, done);
    if (builder_enter(builder, start)) {
        builder_jump(builder, header, &first);
        Atom *index = builder_enter_loop(builder, header)[0];
        variable_bind(c, term->for_.index, index);
        c->frame->inliner.loop_depth++;
        convert_for_effect(c, term->for_.body);
        c->frame->inliner.loop_depth--;
        builder->loc = loc;
        builder_if(builder, emit_compare(c, is_downward ? COND_GT : COND_LT, index, last), step,
                   done);
        builder_enter(builder, step);
        Atom *next = emit_word(c, OP_ADD, index, unit_int(c->unit, is_downward ? -1 : 1));
        builder_jump(builder, header, &next);
    }
    builder_enter(builder, done);
}

static Atom *convert_joined(Converter *c, const Lambda *term)
{
    Boxing boxing = usage_boxing(&c->usage, term, term->shape);
    Destination join = to_new_join(c, term->shape, boxing.site ? term->shape : NULL);
    convert_into(c, term, &join);
    Atom **values = builder_enter(c->builder, join.target);
    return values ? emit_box_shape(c, join.unboxed, values[0], boxing) : emit_unit(c);
}

Atom *convert_value(Converter *c, const Lambda *term)
{
    term = convert_prefix(c, term);
    if (!converter_is_live(c))
        return emit_unit(c);
    if (term == c->usage.module_block)
        return convert_module_block(c);
    switch (term->kind) {
    case LAMBDA_VARIABLE:
        variable_note_use(c, term, false);
        return variable_read(c, term->variable);
    case LAMBDA_LITERAL:
        return convert_literal(c, term->literal.value, term->literal.site);
    case LAMBDA_FUNCTION:
        return convert_function(c, term->function, 0, false);
    case LAMBDA_APPLY:
        return convert_apply(c, term, false);
    case LAMBDA_PRIMITIVE:
        return convert_primitive(c, term);
    case LAMBDA_IF:
    case LAMBDA_SWITCH:
    case LAMBDA_CATCH:
    case LAMBDA_TRY:
    case LAMBDA_REGION:
        return convert_joined(c, term);
    case LAMBDA_ASSIGN:
        variable_assign(c, term->assign.variable, convert_value(c, term->assign.value));
        break;
    case LAMBDA_WHILE:
        convert_while(c, term);
        break;
    case LAMBDA_FOR:
        convert_for(c, term);
        break;
    case LAMBDA_EXIT:
        convert_exit(c, term->exit.label, &term->exit.arguments);
        break;
    case LAMBDA_UNREACHABLE:
        builder_end(c->builder, EXIT_UNREACHABLE);
        break;
    case LAMBDA_LET:
    case LAMBDA_LETREC:
    case LAMBDA_SEQUENCE:
    case LAMBDA_EXCLAVE:
        UNREACHABLE();
    }
    return emit_unit(c);
}

static bool is_negation(const Lambda *term)
{
    return term->kind == LAMBDA_PRIMITIVE && term->primitive.operation->kind == PRIMITIVE_BUILTIN &&
           term->primitive.operation->builtin.id == BUILTIN_BOOLNOT;
}

static void convert_leaf(Converter *c, const Lambda *term, const Destination *destination)
{
    bool is_last = c->frame->region == destination->region;
    if (term->kind == LAMBDA_APPLY && destination->kind == TO_RETURN && is_last &&
        !term->apply->attributes.is_nontail)
        convert_apply(c, term, true);
    else if (destination->kind == TO_BRANCH && is_last && is_negation(term))
        convert_condition(c, term->primitive.arguments.items[0], destination->otherwise,
                          destination->target);
    else
        deliver(c, convert_value(c, term), destination);
}

void convert_into(Converter *c, const Lambda *term, const Destination *destination)
{
    term = convert_prefix(c, term);
    if (!converter_is_live(c))
        return;
    if (term->kind == LAMBDA_IF)
        convert_if(c, term, destination);
    else if (term->kind == LAMBDA_SWITCH)
        convert_switch(c, term->switch_, destination);
    else if (term->kind == LAMBDA_CATCH)
        convert_catch(c, term, destination);
    else if (term->kind == LAMBDA_TRY)
        convert_try(c, term, destination);
    else if (term->kind == LAMBDA_REGION)
        convert_region(c, term->region.body, destination);
    else if (term->kind == LAMBDA_EXCLAVE)
        convert_exclave(c, term->region.body, destination);
    else
        convert_leaf(c, term, destination);
}
