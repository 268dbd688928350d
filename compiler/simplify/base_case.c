#include "compiler/simplify/base_case.h"

#include "compiler/inlining/copy.h"
#include "compiler/inlining/cost.h"

enum { MAX_TEST_SIZE = 3, MAX_RESULT_SIZE = 2, MAX_CALLS = 6, MAX_OPERANDS = 2 };

static bool is_cheap(const Cont *cont, uint32_t limit)
{
    uint32_t size = 0;
    for (const Let *let = cont->first; let != NULL; let = let->next) {
        size += cost_of_let(let);
        if (size > limit || (let->op != OP_MARKER && op_info[let->op].effect != EFFECT_PURE))
            return false;
    }
    return cont->handler == NULL;
}

/* Whether one run of it can call it twice: on a list, the test would only be made twice. */
static bool branches_out(const Code *code, Arena *arena)
{
    const Conts *conts = &code->body->conts;
    bool *has_called = ARENA_ARRAY(arena, bool, conts->count);
    bool branches = false;
    uint32_t calls = 0;
    for (uint32_t c = 0; c < conts->count; c++) {
        const Cont *cont = conts->items[c];
        has_called[c] = cont->idom != NULL && has_called[cont->idom->index];
        for (const Let *let = cont->first; let != NULL; let = let->next) {
            if (let->op != OP_CALL || let->callee != code || let->result_count == 0)
                continue;
            branches |= has_called[c] || cont->loop_depth > 0;
            has_called[c] = true;
            calls++;
        }
    }
    return branches && calls <= MAX_CALLS;
}

bool base_case_find(Arena *arena, const Code *code, BaseCase *found)
{
    if (!code->summary.has_loop || !code->summary.is_recursive ||
        code->attributes.inline_ == INLINE_NEVER)
        return false;
    const Cont *test = code->body->conts.items[0];
    *found = (BaseCase){ .body = code->body };
    if (test->first == NULL && test->exit.kind == EXIT_JUMP) {
        found->loop_args = test->exit.args;
        test = test->exit.targets[0];
    }
    if (test->exit.kind != EXIT_IF || !is_cheap(test, MAX_TEST_SIZE))
        return false;
    found->test = test;
    for (found->base_arm = 0; found->base_arm < 2; found->base_arm++) {
        const Cont *arm = test->exit.targets[found->base_arm];
        if (arm->exit.kind == EXIT_RETURN && is_cheap(arm, MAX_RESULT_SIZE))
            return branches_out(code, arena);
    }
    return false;
}

static Atom *value_of(Atom *const *values, Atom *atom)
{
    return atom->form == ATOM_VAR ? values[atom->id] : atom;
}

static void repeat_lets(Builder *builder, Atom **values, const Cont *cont, bool markers)
{
    for (const Let *source = cont->first; source != NULL; source = source->next) {
        if ((source->op == OP_MARKER) != markers)
            continue;
        Atom *args[MAX_OPERANDS];
        Let let = *source;
        let.args = args;
        for (uint32_t i = 0; i < let.arg_count; i++)
            args[i] = value_of(values, source->args[i]);
        const Atom *model = markers ? &(Atom){ 0 } : source->results[0];
        Atom *result = builder_let(builder, &let, model->kind, model->shape);
        if (!markers)
            values[model->id] = result;
    }
}

static void write_base(Builder *builder, const BaseCase *base, Atom **values, const Call *call,
                       Cont *done)
{
    const Cont *arm = base->test->exit.targets[base->base_arm];
    Let executed = { .op = OP_MARKER, .loc = call->loc, .origin = call->origin };
    builder_let(builder, &executed, KIND_VALUE, NULL);
    repeat_lets(builder, values, base->test, true);
    repeat_lets(builder, values, arm, true);
    repeat_lets(builder, values, arm, false);
    Atom **results = ARENA_ARRAY(builder->arena, Atom *, done->param_count);
    for (uint32_t i = 0; i < done->param_count; i++)
        results[i] = value_of(values, arm->exit.args[i]);
    builder_jump(builder, done, results);
}

Atom **base_case_guard(Inliner *inliner, const BaseCase *base, const Call *call)
{
    Builder *builder = inliner->builder;
    const Body *body = base->body;
    Atom **values = ARENA_ARRAY(builder->arena, Atom *, body->var_count);
    values[body->closure->id] = call->closure;
    for (uint32_t i = 0; i < body->param_count; i++)
        values[body->params[i]->id] = call->args[i];
    for (uint32_t i = 0; i < base->test->param_count; i++)
        values[base->test->params[i]->id] = value_of(values, base->loop_args[i]);

    builder->handler = builder->current->handler;
    Cont *done = builder_cont(builder, call->result_count);
    for (uint32_t i = 0; i < done->param_count; i++)
        done->params[i] = body_new_var_like(builder->arena, builder->body, call->result_models[i]);
    Cont *arms[] = { builder_cont(builder, 0), builder_cont(builder, 0) };
    repeat_lets(builder, values, base->test, false);
    builder_if(builder, value_of(values, base->test->exit.args[0]), arms[0], arms[1]);
    if (builder_enter(builder, arms[base->base_arm]) != NULL)
        write_base(builder, base, values, call, done);
    if (builder_enter(builder, arms[!base->base_arm]) != NULL)
        builder_jump(builder, done, copy_call(inliner, call));
    return builder_enter(builder, done);
}
