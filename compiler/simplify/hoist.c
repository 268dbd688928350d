/* Loop-invariant motion. Only loops that make no calls are worth it, since a call spills
 * whatever was hoisted, and each may take only a few registers for it. */
#include "compiler/cps/fact.h"
#include "compiler/cps/flow.h"
#include "compiler/simplify/edit.h"
#include "compiler/simplify/transforms.h"

enum { MAX_WORDS = 5, MAX_FLOATS = 8, FIELD_CLASSES = 64 };

typedef struct {
    Cont *latch; /* dominates every jump back */
    bool calls;
    uint64_t written; /* fields that may change within it, by index */
    uint32_t words, floats;
} Loop;

typedef struct {
    Unit *unit;
    Loop *loops;  /* by the index of the header */
    Cont **homes; /* by variable */
} Hoister;

static Cont *loop_of(Cont *cont)
{
    return cont->is_loop_header ? cont : cont->loop;
}

static uint64_t field_bit(const Let *let)
{
    return UINT64_C(1) << (uint64_t)let->imm % FIELD_CLASSES;
}

static void note_effects(Loop *loop, const Cont *cont)
{
    for (const Let *let = cont->first; let != NULL; let = let->next) {
        bool calls = let_is_call(let) || let->op == OP_C_CALL;
        loop->calls |= calls && !cont->is_cold;
        /* Allocation may run a signal handler or a finaliser. */
        if (calls || let_allocates(let) || let->op == OP_ARRAY_SET || let->op == OP_OPAQUE)
            loop->written = UINT64_MAX;
        else if (let->op == OP_SET_FIELD)
            loop->written |= field_bit(let);
    }
}

static void survey_loops(Hoister *hoister, const Body *body)
{
    for (uint32_t c = body->conts.count; c-- > 0;) {
        Cont *cont = body->conts.items[c], *header = loop_of(cont);
        if (header == NULL)
            continue;
        Loop *loop = &hoister->loops[header->index];
        note_effects(loop, cont);
        if (cont != header)
            continue;
        for (uint32_t p = 0; p < cont->preds.count; p++)
            if (cont->preds.items[p]->index >= c)
                loop->latch = flow_common_dominator(loop->latch, cont->preds.items[p]);
        if (cont->loop != NULL) {
            hoister->loops[cont->loop->index].calls |= loop->calls;
            hoister->loops[cont->loop->index].written |= loop->written;
        }
    }
}

/* A test is cheapest next to its branch. */
static bool is_movable(const Let *let)
{
    Op op = let->op;
    if (op == OP_COMPARE || op == OP_FCOMPARE || op == OP_IS_INT || op == OP_TAG_OF ||
        op == OP_IS_FLOAT_ARRAY)
        return false;
    return op_info[op].effect == EFFECT_PURE || op == OP_MUTABLE_FIELD;
}

/* Whether it is sound wherever its operands are, and not only behind the tests that guard it:
 * a match on a GADT may be what makes an operand a number or a block. */
static bool is_total(Unit *unit, const Let *let)
{
    Op op = let->op;
    Atom *operand = let->args[0];
    ShapeKind shape = atom_shape(unit, operand);
    if (op == OP_CAPTURED || op == OP_SIBLING)
        return operand->def == NULL || operand->fact != NULL;
    if (op == OP_FIELD || op == OP_MUTABLE_FIELD)
        return operand->form == ATOM_STATIC || shape == SHAPE_FLOAT_RECORD ||
               (shape == SHAPE_TUPLE && operand->shape->fields != NULL &&
                operand->shape->fields[let->imm] == let->results[0]->shape);
    if (op == OP_ARRAY_LENGTH)
        return shape == SHAPE_VALUE_ARRAY || shape == SHAPE_FLOAT_ARRAY;
    if (op == OP_STRING_LENGTH)
        return shape == SHAPE_STRING;
    if (op == OP_UNBOX)
        return shape >= SHAPE_FLOAT && shape <= SHAPE_NATIVEINT;
    if ((op == OP_DIV || op == OP_MOD) && atom_range(let->args[1]).low <= 0)
        return false;
    for (uint32_t i = 0; i < let->arg_count; i++)
        if (let->args[i]->kind == KIND_VALUE && !atom_is_immediate(let->args[i]))
            return false;
    return true;
}

static bool is_invariant(const Hoister *hoister, const Let *let, const Cont *header)
{
    for (uint32_t i = 0; i < let->arg_count; i++) {
        const Atom *arg = let->args[i];
        const Cont *home = arg->form == ATOM_VAR ? hoister->homes[arg->id] : NULL;
        if (home != NULL && home->index >= header->index)
            return false;
    }
    return let->op != OP_MUTABLE_FIELD || !(hoister->loops[header->index].written & field_bit(let));
}

/* `is_first` says that nothing in `cont` can keep the let from running. */
static Cont *destination(Hoister *hoister, const Let *let, Cont *cont, bool is_first)
{
    for (Cont *header; (header = loop_of(cont)) != NULL; cont = header->idom, is_first = false) {
        Loop *loop = &hoister->loops[header->index];
        if (loop->calls || header->is_irreducible || header->is_handler ||
            !is_invariant(hoister, let, header))
            break;
        bool runs_anyway = is_first && cont == header && header->idom->exit.kind == EXIT_JUMP &&
                           header->idom->exit.targets[0] == header;
        bool is_frequent = flow_dominates(cont, loop->latch) || let->op == OP_STRING_LENGTH;
        if (!runs_anyway && !(is_frequent && is_total(hoister->unit, let)))
            break;
        bool is_float = let->results[0]->kind == KIND_FLOAT;
        if (is_float ? ++loop->floats > MAX_FLOATS : ++loop->words > MAX_WORDS)
            break;
    }
    return cont;
}

static bool hoist_from(Hoister *hoister, Cont *cont)
{
    bool changed = false, is_first = true;
    for (Let *let = cont->first, *previous = NULL, *next; let != NULL; let = next) {
        next = let->next;
        Cont *target = is_movable(let) ? destination(hoister, let, cont, is_first) : cont;
        is_first &= op_info[let->op].effect != EFFECT_ANY;
        if (target == cont) {
            previous = let;
            continue;
        }
        cont_remove(cont, previous, let);
        cont_insert(target, target->last, let);
        hoister->homes[let->results[0]->id] = target;
        changed = true;
    }
    return changed;
}

bool hoist_invariants(Unit *unit, Arena *arena, Code *code, Body *body)
{
    if (!code->summary.has_loop)
        return false;
    Hoister hoister = { unit, ARENA_ARRAY(arena, Loop, body->conts.count),
                        uses_find(arena, body).home };
    survey_loops(&hoister, body);
    bool changed = false;
    for (uint32_t c = 0; c < body->conts.count; c++)
        if (body->conts.items[c]->loop_depth > 0)
            changed |= hoist_from(&hoister, body->conts.items[c]);
    return changed;
}
