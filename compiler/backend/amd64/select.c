/* Continuations as blocks, and the traps that are pushed and popped on the way between them. */
#include "compiler/backend/amd64/select.h"

static Place *place_of(const Selector *selector, const Cont *cont)
{
    return &selector->places[cont->index];
}

static Block *catcher_of(const Selector *selector, const Cont *trap)
{
    return trap ? place_of(selector, trap)->catcher : NULL;
}

/* How many traps are in force beneath `trap`, itself included. */
static uint32_t depth_beneath(const Selector *selector, const Cont *trap)
{
    return trap ? place_of(selector, trap)->trap_depth + 1 : 0;
}

Block *select_successor(Selector *selector)
{
    Block *from = selector->block, *block = machine_new_block(selector->function);
    block->catcher = from->catcher;
    block->loop = from->loop;
    block->is_cold = from->is_cold;
    machine_link(selector->function, from, block);
    return block;
}

/* The handlers in force below `common`, down to `trap`, outermost first. */
static void push_traps(Selector *selector, const Cont *trap, const Cont *common)
{
    if (trap == common)
        return;
    const Place *handler = place_of(selector, trap);
    push_traps(selector, handler->trap, common);
    select_instr(selector, M_PUSH_TRAP, 0, 0)->number = handler->trap_depth;
    if (handler->trap_depth >= selector->function->trap_depth)
        selector->function->trap_depth = handler->trap_depth + 1;
    Block *body = select_successor(selector);
    machine_link(selector->function, selector->block, handler->catcher);
    body->catcher = handler->catcher;
    selector->block = body;
}

static const Cont *common_trap(const Selector *selector, const Cont *a, const Cont *b)
{
    while (a != b) {
        if (depth_beneath(selector, a) > depth_beneath(selector, b))
            a = place_of(selector, a)->trap;
        else
            b = place_of(selector, b)->trap;
    }
    return a;
}

static void end_with_jump(Selector *selector, Block *target, const Operand *arguments)
{
    Instr *jump = select_instr(selector, M_JUMP, 0, target->params.count);
    for (uint32_t i = 0; i < target->params.count; i++)
        jump->operands[i] = arguments[i];
    machine_link(selector->function, selector->block, target);
}

/* Popping gets a block of its own, since a block keeps its catcher's values to the end. */
static void jump_popping(Selector *selector, MachineOp pop, const Cont *target,
                         const Operand *arguments)
{
    const Cont *from = place_of(selector, selector->cont)->trap;
    const Cont *to = place_of(selector, target)->trap;
    const Cont *common = common_trap(selector, from, to);
    if (from != common) {
        select_instr(selector, M_JUMP, 0, 0);
        selector->block = select_successor(selector);
        selector->block->catcher = catcher_of(selector, common);
        select_instr(selector, pop, 0, 0)->number = depth_beneath(selector, common);
    }
    push_traps(selector, to, common);
    end_with_jump(selector, place_of(selector, target)->block, arguments);
}

void select_jump(Selector *selector, const Cont *target, const Operand *arguments)
{
    jump_popping(selector, M_POP_TRAP, target, arguments);
}

Block *select_edge(Selector *selector, const Cont *target)
{
    Block *from = selector->block, *to = place_of(selector, target)->block;
    if (target->preds.count == 1 && to->catcher == from->catcher) {
        machine_link(selector->function, from, to);
        return to;
    }
    Block *edge = selector->block = select_successor(selector);
    edge->is_cold |= to->is_cold;
    if (block_loop_depth(to) < block_loop_depth(from))
        edge->loop = to->loop;
    select_jump(selector, target, &(Operand){ 0 });
    selector->block = from;
    return edge;
}

static void select_raise(Selector *selector, const Exit *exit)
{
    Operand exception = select_plain(selector, exit->args[0]);
    if (schedule_raise_is_jump(selector->cont, selector->options)) {
        jump_popping(selector, selector->schedule.uses_regions ? M_UNWIND_TRAP : M_POP_TRAP,
                     selector->cont->handler, &exception);
        return;
    }
    Instr *raise = select_instr(selector, M_RAISE, 0, 1);
    raise->operands[0] = exception;
    raise->operands[0].reg = RAX;
    static const RuntimeSymbol routines[] = { [RAISE_REGULAR] = RUNTIME_RAISE,
                                              [RAISE_AGAIN] = RUNTIME_RERAISE,
                                              [RAISE_NO_TRACE] = RUNTIME_RAISE_NO_TRACE };
    raise->symbol = output_runtime(
        selector->output, routines[selector->options->debug ? exit->raise_kind : RAISE_NO_TRACE]);
}

static void select_exit(Selector *selector, const Exit *exit)
{
    selector->position = (Position){ exit->loc, exit->origin };
    switch (exit->kind) {
    case EXIT_UNREACHABLE:
        select_instr(selector, M_UNREACHABLE, 0, 0);
        break;
    case EXIT_JUMP: {
        Operand *arguments = ARENA_ARRAY(selector->function->arena, Operand, exit->arg_count);
        for (uint32_t i = 0; i < exit->arg_count; i++)
            arguments[i] = select_plain(selector, exit->args[i]);
        select_jump(selector, exit->targets[0], arguments);
        break;
    }
    case EXIT_IF:
        select_if(selector, exit);
        break;
    case EXIT_SWITCH:
        select_switch(selector, exit);
        break;
    case EXIT_RETURN:
        select_return(selector, exit);
        break;
    case EXIT_TAIL_CALL:
        break;
    case EXIT_RAISE:
        select_raise(selector, exit);
        break;
    }
}

static Loop *loop_of(Selector *selector, const Cont *cont)
{
    Loop *outer = cont->loop ? place_of(selector, cont->loop)->block->loop : NULL;
    if (!cont->is_loop_header)
        return outer;
    Loop *loop = ARENA_NEW(selector->function->arena, Loop);
    *loop = (Loop){ .parent = outer, .depth = outer ? outer->depth + 1 : 1 };
    vec_push(selector->function->arena, &selector->function->loops, loop);
    return loop;
}

static void make_block(Selector *selector, const Cont *cont)
{
    Function *function = selector->function;
    Place *place = place_of(selector, cont);
    Block *block = place->block = machine_new_block(function);
    block->is_cold = cont->is_cold;
    block->loop = loop_of(selector, cont);
    for (uint32_t i = 0; i < cont->param_count; i++) {
        ValueId param = machine_new_value(function, class_of_kind(cont->params[i]->kind));
        vec_push(function->arena, &block->params, param);
        select_bind(selector, cont->params[i], param);
    }
    if (cont->is_handler && selector->schedule.plans[cont->index].needs_trap) {
        place->catcher = machine_new_block(function);
        place->catcher->is_catcher = place->catcher->is_unlikely = true;
        place->catcher->is_cold = block->is_cold;
        place->catcher->loop = block->loop;
    }
}

static void find_trap(Selector *selector, const Cont *cont)
{
    Place *place = place_of(selector, cont);
    if (cont->handler == NULL || place->trap != NULL)
        return;
    find_trap(selector, cont->handler);
    const Place *handler = place_of(selector, cont->handler);
    place->trap = handler->catcher ? cont->handler : handler->trap;
    place->trap_depth = depth_beneath(selector, place->trap);
    place->block->catcher = catcher_of(selector, place->trap);
}

static void fill_catcher(Selector *selector, const Place *handler)
{
    selector->block = handler->catcher;
    selector->block->catcher = handler->block->catcher;
    select_instr(selector, M_CATCH, 0, 0)->number = handler->trap_depth;
    Operand exception = operand_value(machine_new_value(selector->function, CLASS_ROOT));
    Instr *receive = select_instr(selector, M_RECEIVE, 1, 0);
    receive->operands[0] = exception;
    receive->operands[0].reg = RAX;
    end_with_jump(selector, handler->block, &exception);
}

static void select_cont(Selector *selector, const Body *body, const Cont *cont)
{
    const Place *place = place_of(selector, cont);
    selector->cont = cont;
    selector->position = (Position){ 0 };
    selector->allocation = NULL;
    selector->epoch++;
    if (place->catcher)
        fill_catcher(selector, place);
    selector->block = place->block;
    if (cont->index == 0)
        select_parameters(selector, body);
    select_lets(selector, cont);
    select_exit(selector, &cont->exit);
}

Function *select_function(Output *output, Code *code)
{
    Arena *arena = &output->compiler->scratch;
    const Body *body = code->body;
    const Conts *conts = &body->conts;
    Function *function = ARENA_NEW(arena, Function);
    *function = (Function){ .arena = arena, .code = code };
    machine_new_value(function, CLASS_WORD);
    Selector selector = { .output = output,
                          .options = output->compiler->options,
                          .function = function,
                          .schedule = schedule_body(arena, body, output->compiler->options),
                          .variables = ARENA_ARRAY(arena, Variable, body->var_count),
                          .places = ARENA_ARRAY(arena, Place, conts->count) };
    for (uint32_t i = 0; i < conts->count; i++)
        make_block(&selector, conts->items[i]);
    for (uint32_t i = 0; i < conts->count; i++)
        find_trap(&selector, conts->items[i]);
    for (uint32_t i = 0; i < conts->count; i++)
        if (!selector.places[i].is_absorbed)
            select_cont(&selector, body, conts->items[i]);
    machine_order(function, selector.places[0].block);
    return function;
}
