#include "compiler/cps/known.h"

#include "compiler/cps/flow.h"
#include "compiler/support/hash.h"

/* The arms of a wide match may all compute one expression; none of them helps the next. */
enum { MAX_CANDIDATES = 8 };

typedef struct Entry {
    Expression expression;
    const Cont *cont;
    uint32_t time;
    Atom *value;
    const struct Entry *older;
} Entry;

static uint64_t key_of(const Expression *expression)
{
    uint64_t operands = MAP_KEY(expression->a) + 31 * MAP_KEY(expression->b);
    return hash_combine((uint64_t)expression->imm << 8 | expression->op, operands) | 1;
}

static int memory_class(Op op, int64_t imm)
{
    if (op == OP_MUTABLE_FIELD)
        return (int)(imm % KNOWN_FIELD_CLASSES);
    if (op == OP_ARRAY_GET)
        return KNOWN_ELEMENTS;
    return op == OP_LOAD ? KNOWN_BYTES : -1;
}

Atom *known_find(const Known *known, const Cont *at, const Expression *expression)
{
    const Entry *entry = map_get(&known->entries, key_of(expression));
    int class = memory_class(expression->op, expression->imm);
    for (int tried = 0; entry != NULL && tried < MAX_CANDIDATES; entry = entry->older, tried++) {
        const Expression *other = &entry->expression;
        if (class >= 0 && entry->time < known->clock.overwritten[class])
            return NULL;
        if (other->op == expression->op && other->kind == expression->kind &&
            other->imm == expression->imm && other->a == expression->a &&
            other->b == expression->b && flow_dominates(entry->cont, at))
            return entry->value;
    }
    return NULL;
}

void known_add(Known *known, const Cont *at, const Expression *expression, Atom *value)
{
    void **slot = map_slot(known->arena, &known->entries, key_of(expression));
    Entry *entry = ARENA_NEW(known->arena, Entry);
    *entry = (Entry){ *expression, at, known->clock.now, value, *slot };
    *slot = entry;
}

/* Writes are not told apart by path: every path between two points is built between them,
 * so one clock for the whole body errs on the safe side. */
void known_forget_memory(Known *known)
{
    known->clock.now++;
    for (int i = 0; i < KNOWN_CLASSES; i++)
        known->clock.overwritten[i] = known->clock.now;
}

void known_write(Known *known, const Cont *at, const Let *let)
{
    KnownClock *clock = &known->clock;
    Atom *const *args = let->args;
    if (let->op == OP_SET_FIELD) {
        clock->now++;
        clock->overwritten[memory_class(OP_MUTABLE_FIELD, let->imm)] = clock->now;
        clock->overwritten[KNOWN_ELEMENTS] = clock->now;
        known_add(known, at, &(Expression){ OP_MUTABLE_FIELD, args[1]->kind, let->imm, args[0], 0 },
                  args[1]);
    } else if (let->op == OP_ARRAY_SET) {
        /* Obj.set_field writes records this way. */
        known_forget_memory(known);
        known_add(known, at, &(Expression){ OP_ARRAY_GET, args[2]->kind, 0, args[0], args[1] },
                  args[2]);
    } else if (let->op == OP_STORE) {
        clock->overwritten[KNOWN_BYTES] = ++clock->now;
    } else if (let_is_call(let) || let->op == OP_OPAQUE ||
               (let->op == OP_C_CALL && !let->foreign->is_pure)) {
        known_forget_memory(known);
    }
}

static Expression identity(const Atom *var)
{
    return (Expression){ .op = OP_OPAQUE, .a = var };
}

static void assume_comparison(Known *known, Unit *unit, const Cont *at, Condition condition,
                              Atom *a, Atom *b)
{
    /* By condition, the others that it settles as true. */
    static const Condition implied[][2] = {
        [COND_LT] = { COND_LE, COND_NE },
        [COND_GT] = { COND_GE, COND_NE },
        [COND_EQ] = { COND_LE, COND_GE },
    };
    Condition holds[] = { condition, condition, condition };
    uint32_t count = 1;
    if (condition == COND_LT || condition == COND_GT || condition == COND_EQ) {
        holds[count++] = implied[condition][0];
        holds[count++] = implied[condition][1];
    }
    for (uint32_t i = 0; i < count; i++) {
        /* Only the even one of each pair is stored; see find_comparison in fold_word.c. */
        Expression expression = { OP_COMPARE, KIND_VALUE, holds[i] & ~1U, a, b };
        known_add(known, at, &expression, unit_int(unit, (holds[i] & 1) == 0));
    }
    if (condition == COND_EQ && b->form != ATOM_VAR)
        known_assume(known, unit, at, a, b);
}

void known_assume(Known *known, Unit *unit, const Cont *at, Atom *var, Atom *constant)
{
    if (var->form != ATOM_VAR)
        return;
    var->is_refined = true;
    Expression expression = identity(var);
    known_add(known, at, &expression, constant);
    const Let *test = atom_def(var, OP_COMPARE);
    if (test != NULL && constant->form == ATOM_WORD) {
        bool holds = constant != unit_int(unit, 0);
        assume_comparison(known, unit, at, (Condition)(test->imm ^ !holds), test->args[0],
                          test->args[1]);
    }
}

Atom *known_resolve(const Known *known, const Cont *at, Atom *atom)
{
    if (!atom->is_refined)
        return atom;
    Expression expression = identity(atom);
    Atom *constant = known_find(known, at, &expression);
    return constant != NULL ? constant : atom;
}
