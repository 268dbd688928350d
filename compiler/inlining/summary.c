#include "compiler/inlining/summary.h"

#include "compiler/cps/fact.h"
#include "compiler/cps/fold.h"
#include "compiler/inlining/cost.h"

/* The parameters and slots that a variable is, or is read from. */
typedef struct {
    uint64_t params, slots;
    bool is_whole; /* the parameter itself, not a part of it */
} Source;

typedef struct {
    Unit *unit;
    const Code *code;
    const Body *body;
    Source *sources;
    Summary summary;
    bool returns;
} Summariser;

static uint64_t bit(uint64_t index)
{
    return index < 64 ? UINT64_C(1) << index : 0;
}

static Source source_of(const Summariser *s, const Atom *atom)
{
    return atom->form == ATOM_VAR ? s->sources[atom->id] : (Source){ 0 };
}

static void note_called(Summariser *s, const Atom *atom)
{
    s->summary.called_params |= source_of(s, atom).params;
    s->summary.called_slots |= source_of(s, atom).slots;
}

static void note_tested(Summariser *s, const Atom *atom)
{
    if (source_of(s, atom).is_whole)
        s->summary.tested_params |= source_of(s, atom).params;
}

static bool is_own_closure(const Summariser *s, const Atom *atom)
{
    if (atom->form == ATOM_STATIC)
        return atom->data->pending == NULL && atom->data->kind == STATIC_CLOSURE &&
               atom->data->group == s->code->group;
    const Let *sibling = atom_def(atom, OP_SIBLING);
    return (sibling != NULL ? sibling->args[0] : atom) == s->body->closure;
}

/* A use that hands the value on to someone else. */
static void note_escape(Summariser *s, const Atom *atom)
{
    s->summary.retained_params |= source_of(s, atom).is_whole ? source_of(s, atom).params : 0;
    if (is_own_closure(s, atom)) {
        s->summary.is_recursive = true;
        s->summary.uses_closure |= atom->form == ATOM_VAR;
        s->summary.retains_closure |= atom->form == ATOM_VAR;
    }
}

static void note_result(Summariser *s, const Fact *fact)
{
    s->summary.result = s->returns ? fact_join(s->unit, s->summary.result, fact) : fact;
    s->returns = true;
}

static void summarise_call(Summariser *s, const Let *call)
{
    const Code *callee = call->callee;
    Summary *summary = &s->summary;
    bool is_self = callee == s->code;
    summary->has_loop |= is_self;
    if (is_self || (callee->group == s->code->group && callee->summary.is_recursive))
        summary->is_recursive = true;
    if (!is_self && call->args[0]->form == ATOM_VAR && is_own_closure(s, call->args[0])) {
        summary->uses_closure = true;
        summary->called_slots |= callee->summary.called_slots;
    }
    note_called(s, call->args[0]);
    if (callee->summary.retains_closure)
        summary->retained_params |= source_of(s, call->args[0]).params;
    summary->retains_closure |=
        !is_self && callee->summary.retains_closure && is_own_closure(s, call->args[0]);
    for (uint32_t i = 0; i + 1 < call->arg_count; i++) {
        const Atom *arg = call->args[i + 1];
        if (is_self && arg == s->body->params[i])
            continue;
        if (is_self)
            summary->invariant_params &= ~bit(i);
        if (callee->summary.called_params & bit(i))
            note_called(s, arg);
        if (callee->summary.tested_params & bit(i))
            note_tested(s, arg);
        if (is_self || i >= 64 || (callee->summary.retained_params & bit(i)) ||
            is_own_closure(s, arg))
            note_escape(s, arg);
    }
}

static void summarise_closure(Summariser *s, const Let *let)
{
    const Group *group = let->group;
    uint64_t called = 0;
    s->summary.has_closures = true;
    for (uint32_t i = 0; i < group->function_count; i++) {
        const Summary *inner = &group->functions[i]->summary;
        s->summary.nested_size += inner->size + inner->nested_size;
        called |= inner->called_slots;
    }
    for (uint32_t i = 0; i < let->arg_count; i++)
        if (called & bit(i))
            note_called(s, let->args[i]);
}

/* Whether the operation only looks into this operand. */
static bool only_inspects(const Let *let, uint32_t operand)
{
    if (let->op == OP_SET_FIELD || let->op == OP_ARRAY_SET)
        return operand == 0;
    Effect effect = op_info[let->op].effect;
    return (effect == EFFECT_PURE || effect == EFFECT_READ) && let->op != OP_SIBLING;
}

static void summarise_let(Summariser *s, const Let *let)
{
    if (let->origin != NULL && let->origin->depth > s->summary.depth)
        s->summary.depth = let->origin->depth;
    if (let->has_region && let_region(let) == s->body->region &&
        (let->op != OP_CALL || let->callee != s->code))
        s->summary.allocates_in_caller_region = true;
    if (let->op == OP_CALL) {
        summarise_call(s, let);
        return;
    }
    for (uint32_t i = 0; i < let->arg_count; i++) {
        bool projects = let->op == OP_CAPTURED || let->op == OP_SIBLING;
        if (is_own_closure(s, let->args[i]) && !projects)
            note_escape(s, let->args[i]);
        else if (!only_inspects(let, i) && let->args[i] != s->body->closure)
            note_escape(s, let->args[i]);
        if (let_is_polymorphic(let) || let->op == OP_IS_FLOAT_ARRAY)
            note_tested(s, let->args[i]);
    }
    if (let->op == OP_APPLY) {
        note_called(s, let->args[0]);
    } else if (let->op == OP_MAKE_CLOSURE) {
        summarise_closure(s, let);
    } else if (let->op == OP_CAPTURED && is_own_closure(s, let->args[0])) {
        s->summary.uses_closure = true;
        s->sources[let->results[0]->id].slots = bit((uint64_t)let->imm);
    } else if (let->op == OP_FIELD || let->op == OP_CAPTURED || let->op == OP_SIBLING) {
        Source *source = &s->sources[let->results[0]->id];
        *source = source_of(s, let->args[0]);
        source->is_whole = false;
    }
}

static void summarise_exit(Summariser *s, const Cont *cont)
{
    const Exit *exit = &cont->exit;
    for (uint32_t i = 0; i < exit->arg_count; i++)
        note_escape(s, exit->args[i]);
    if (exit->kind == EXIT_RETURN) {
        /* Only a function is worth describing, and most results are not one. */
        const Fact *fact = NULL;
        if (exit->arg_count == 1 && (!s->returns || s->summary.result != NULL))
            fact = fact_of(s->unit, exit->args[0]);
        note_result(s, fact);
    } else if (exit->kind == EXIT_TAIL_CALL) {
        const Code *callee = cont->last->op == OP_CALL ? cont->last->callee : NULL;
        if (callee != s->code && (callee == NULL || !callee->summary.never_returns))
            note_result(s, callee != NULL ? callee->summary.result : NULL);
    }
}

void code_summarise(Unit *unit, Code *code)
{
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Body *body = code->body;
    Summariser s = {
        .unit = unit,
        .code = code,
        .body = body,
        .sources = ARENA_ARRAY(scratch, Source, body->var_count),
        .summary = { .size = cost_of_body(body),
                     .is_specialised = code->summary.is_specialised,
                     .invariant_params = UINT64_MAX },
    };
    for (uint32_t i = 0; i < body->param_count; i++)
        s.sources[body->params[i]->id] = (Source){ .params = bit(i), .is_whole = true };
    for (uint32_t c = 0; c < body->conts.count; c++) {
        const Cont *cont = body->conts.items[c];
        s.summary.has_loop |= cont->is_loop_header;
        for (const Let *let = cont->first; let != NULL; let = let->next)
            summarise_let(&s, let);
        summarise_exit(&s, cont);
    }
    /* [@inline never] is how people keep the optimiser from seeing through a function. */
    if (code->attributes.inline_ == INLINE_NEVER || !fact_has_function(unit, s.summary.result))
        s.summary.result = NULL;
    s.summary.never_returns = !s.returns;
    code->summary = s.summary;
    arena_rewind(scratch, mark);
}
