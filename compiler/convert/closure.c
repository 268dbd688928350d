/* Functions. Those of one cycle of a `let rec` make a group, which shares a closure; what they
 * capture and cannot reach as a constant or through static data goes in its slots. */
#include "compiler/convert/cycles.h"
#include "compiler/convert/emit.h"
#include "compiler/convert/nest.h"
#include "compiler/convert/unroll.h"
#include "compiler/cps/fact.h"
#include "compiler/inlining/copy.h"

/* A variable that has another place while the group's bodies are converted. */
typedef struct {
    const LambdaVariable *variable;
    Place outside;
} Moved;

typedef struct {
    const LambdaBinding *bindings; /* a lone function's has no variable */
    uint32_t count;
    bool is_recursive, is_top_level;
    Group *group;
    Recursion *members;
    VEC(Moved) moved;
    Atoms captured;
} Functions;

uint32_t converter_use_count(const Converter *c, const LambdaVariable *variable)
{
    const VariableUsage *usage = &c->usage.variables[variable->stamp];
    return usage->is_stored ? 0 : usage->mentions;
}

static void capture(Converter *c, Functions *functions, const LambdaVariable *variable)
{
    Place *place = &c->places[variable->stamp];
    if (place->owner == functions || place->kind == PLACE_STATIC ||
        (place->kind == PLACE_ATOM && place->atom->form != ATOM_VAR))
        return;
    Atom *value = variable_read(c, variable);
    Place inside = { .kind = PLACE_ATOM, .atom = value };
    if (value->form == ATOM_VAR && functions->is_top_level) {
        inside = variable_new_static_field(c, variable, value);
    } else if (value->form == ATOM_VAR) {
        inside = (Place){ .kind = PLACE_CAPTURED, .index = functions->captured.count };
        vec_push(c->work, &functions->captured, value);
    }
    inside.owner = functions;
    inside.recursion = place->recursion;
    vec_push(c->work, &functions->moved, (Moved){ variable, *place });
    *place = inside;
}

static void make_group(Converter *c, Functions *functions)
{
    for (uint32_t i = 0; functions->is_recursive && i < functions->count; i++)
        c->places[functions->bindings[i].variable->stamp].owner = functions;
    for (uint32_t i = 0; i < functions->count; i++) {
        const LambdaVariables *free_variables =
            usage_free_variables(&c->usage, functions->bindings[i].function);
        for (uint32_t v = 0; v < free_variables->count; v++)
            capture(c, functions, free_variables->items[v]);
    }
    Group *group = group_new(c->unit, functions->count, functions->captured.count);
    for (uint32_t i = 0; i < group->slot_count; i++)
        group->assumed[i] = fact_of(c->unit, functions->captured.items[i]);
    group_seal(c->unit, group);
    functions->group = group;
}

/* Returns the code that gets the function's body: for a tupled one, that is behind a wrapper. */
static Code *declare(Converter *c, const Functions *functions, uint32_t index)
{
    const LambdaFunction *function = functions->bindings[index].function;
    Group *group = functions->group;
    Code *code = code_new(c->unit, function->definition, group, index, function->parameters.count);
    code->role = function->attributes.is_stub ? ROLE_WRAPPER : ROLE_FUNCTION;
    code->attributes = function->attributes;
    code->summary.allocates_in_caller_region = function->allocates_in_caller_region;
    code->result_shape = function->result_shape;
    code->loop_site =
        functions->is_recursive && code->role != ROLE_WRAPPER ? function->loop_site : NULL;
    group->functions[index] = code;
    if (function->is_tupled) {
        Code *wrapper = code_new(c->unit, function->definition, group, index, 1);
        wrapper->role = ROLE_WRAPPER;
        wrapper->attributes.is_stub = true;
        wrapper->summary.allocates_in_caller_region = function->allocates_in_caller_region;
        wrapper->result_shape = function->result_shape;
        group->functions[index] = wrapper;
        code->role = ROLE_WORKER;
    }
    return code;
}

static void write_tuple_wrapper(Converter *c, const LambdaFunction *function, Code *worker)
{
    Code *wrapper = worker->group->functions[worker->index];
    Frame frame;
    converter_open_body(c, &frame, wrapper);
    Atom *tuple = c->builder->body->params[0] = builder_var(c->builder, KIND_VALUE, NULL, NULL);
    Call call = { .callee = worker,
                  .closure = builder_closure(c->builder),
                  .args = ARENA_ARRAY(c->work, Atom *, worker->param_count),
                  .arg_count = worker->param_count,
                  .region = function->allocates_in_caller_region ? emit_region(c) : NULL,
                  .is_tail = true };
    for (uint32_t i = 0; i < call.arg_count; i++)
        call.args[i] = emit_field(c, tuple, i, function->parameters.items[i]->shape);
    copy_call(&frame.inliner, &call);
    converter_set_body(c, wrapper, converter_close_body(c));
}

static void write_body(Converter *c, const LambdaFunction *function, Code *code)
{
    Frame frame;
    converter_open_body(c, &frame, code);
    for (uint32_t i = 0; i < code->param_count; i++) {
        const LambdaVariable *parameter = function->parameters.items[i];
        c->builder->body->params[i] =
            builder_var(c->builder, KIND_VALUE, parameter->shape, parameter->name);
        variable_bind(c, parameter, c->builder->body->params[i]);
    }
    if (code->loop_site != NULL)
        builder_mark(c->builder, emit_origin(c, code->loop_site));
    convert_into(c, function->body, &(Destination){ .kind = TO_RETURN });
    converter_set_body(c, code, converter_close_body(c));
}

/* Stubs come first, so that the calls within the group see through them. */
static void write_bodies(Converter *c, const Functions *functions)
{
    for (uint32_t i = 0; i < functions->count; i++) {
        const LambdaFunction *function = functions->bindings[i].function;
        if (function->is_tupled)
            write_tuple_wrapper(c, function, functions->members[i].code);
        if (function->attributes.is_stub)
            write_body(c, function, functions->members[i].code);
    }
    for (uint32_t i = 0; i < functions->count; i++)
        if (!functions->bindings[i].function->attributes.is_stub)
            write_body(c, functions->bindings[i].function, functions->members[i].code);
    if (functions->is_recursive) {
        unroll_group(c, functions->members, functions->count);
        unrecursify_group(c, functions->members, functions->count);
    }
    for (uint32_t i = 0; i < functions->count; i++) {
        Code *entry = functions->group->functions[i];
        if (entry->role == ROLE_WRAPPER &&
            (functions->count > 1 || entry != functions->members->code))
            converter_set_body(c, entry, entry->body);
    }
}

static void place_members(Converter *c, Functions *functions)
{
    Static **statics = functions->group->statics;
    for (uint32_t i = 0; i < functions->count; i++) {
        const LambdaVariable *variable = functions->bindings[i].variable;
        const VariableUsage *usage = &c->usage.variables[variable->stamp];
        functions->members[i].outside_mentions = usage->is_stored ? UINT32_MAX : usage->mentions;
        c->places[variable->stamp] = (Place){ .kind = statics ? PLACE_ATOM : PLACE_SIBLING,
                                              .index = i,
                                              .atom = statics ? &statics[i]->atom : NULL,
                                              .recursion = &functions->members[i] };
    }
}

/* Returns the closure of the first function. */
static Atom *convert_functions(Converter *c, Functions *functions, uint32_t use_count)
{
    const LambdaFunction *first = functions->bindings[0].function;
    c->builder->loc = &first->definition->loc;
    make_group(c, functions);
    functions->members = ARENA_ARRAY(c->work, Recursion, functions->count);
    Boxing boxing = { first->closure_site, true };
    for (uint32_t i = 0; i < functions->count; i++) {
        const LambdaBinding *binding = &functions->bindings[i];
        Code *code = functions->members[i].code = declare(c, functions, i);
        if (binding->variable == NULL)
            code->use_count = use_count;
        else if (functions->count == 1)
            code->use_count = converter_use_count(c, binding->variable);
        boxing.is_local &= binding->function->is_local;
    }
    if (functions->is_recursive)
        place_members(c, functions);
    write_bodies(c, functions);
    for (uint32_t i = 0; i < functions->moved.count; i++)
        c->places[functions->moved.items[i].variable->stamp] = functions->moved.items[i].outside;

    Let let = { .op = OP_MAKE_CLOSURE, .group = functions->group };
    let.arg_count = functions->captured.count;
    vec_push(c->work, &functions->captured, NULL);
    let.args = functions->captured.items;
    return emit_allocation(c, let, boxing);
}

Atom *convert_function(Converter *c, LambdaFunction *function, uint32_t use_count,
                       bool is_top_level)
{
    LambdaBinding binding = { .function = function };
    Functions functions = { .bindings = &binding, .count = 1, .is_top_level = is_top_level };
    return convert_functions(c, &functions, use_count);
}

static void convert_cycle(Converter *c, const LambdaBinding *bindings, const Nodes *cycle,
                          bool is_recursive)
{
    LambdaBinding *members = ARENA_ARRAY(c->work, LambdaBinding, cycle->count);
    for (uint32_t i = 0; i < cycle->count; i++)
        members[i] = bindings[cycle->items[i]];
    Functions functions = { .bindings = members,
                            .count = cycle->count,
                            .is_recursive = is_recursive,
                            .is_top_level = members[0].variable->is_top_level };
    Atom *closure = convert_functions(c, &functions, 0);
    for (uint32_t i = 0; i < cycle->count; i++) {
        Let sibling = { .op = OP_SIBLING, .args = &closure, .arg_count = 1, .imm = i };
        sibling.group = functions.group;
        variable_bind(c, members[i].variable, builder_let(c->builder, &sibling, KIND_VALUE, NULL));
    }
}

void convert_letrec(Converter *c, const LambdaBinding *bindings, uint32_t count)
{
    Map nodes = { 0 };
    for (uint32_t i = 0; i < count; i++)
        map_put(c->work, &nodes, MAP_KEY(bindings[i].variable), &bindings[i]);
    Nodes *successors = ARENA_ARRAY(c->work, Nodes, count);
    bool *mentions_itself = ARENA_ARRAY(c->work, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        const LambdaVariables *free_variables =
            usage_free_variables(&c->usage, bindings[i].function);
        for (uint32_t v = 0; v < free_variables->count; v++) {
            const LambdaBinding *used = map_get(&nodes, MAP_KEY(free_variables->items[v]));
            if (used != NULL)
                vec_push(c->work, &successors[i], (uint32_t)(used - bindings));
            mentions_itself[i] |= used == &bindings[i];
        }
    }
    Cycles cycles = cycles_find(c->work, successors, count);
    for (uint32_t i = 0; i < cycles.count; i++) {
        const Nodes *cycle = &cycles.items[i];
        convert_cycle(c, bindings, cycle, cycle->count > 1 || mentions_itself[cycle->items[0]]);
    }
}
