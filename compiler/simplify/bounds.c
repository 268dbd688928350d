/* Bounds checks that cannot fail. A small prover answers "is x <= y + c here?" from constant
 * offsets, the tests that dominate the place, and induction over the parameters of loops. */
#include "compiler/cps/fact.h"
#include "compiler/cps/flow.h"
#include "compiler/cps/fold.h"
#include "compiler/simplify/edit.h"
#include "compiler/simplify/transforms.h"

enum { MAX_STEPS = 120, MAX_DEPTH = 10, MAX_TESTS = 16 };

static const int64_t LARGEST = INT64_MAX / 2, LARGEST_OFFSET = INT32_MAX;

/* x <= y + c, where NULL is zero. */
typedef struct Claim {
    const Atom *x, *y;
    int64_t c;
    const struct Claim *outer; /* of a hypothesis: the next one in force */
} Claim;

typedef struct {
    Cont **homes;
    const Claim *hypotheses;
    uint32_t steps, depth;
} Prover;

static bool prove(Prover *prover, const Atom *x, const Atom *y, int64_t c, const Cont *at);

static bool is_new_bytes(const Atom *atom)
{
    const Let *call = atom_def(atom, OP_C_CALL);
    return call != NULL && symbol_is(call->foreign->symbol, "caml_create_bytes");
}

/* The same number, however it is represented or was come by. */
static const Atom *canonical(const Atom *atom)
{
    while (atom != NULL && atom->form == ATOM_VAR && atom->def != NULL &&
           atom->def->arg_count > 0) {
        const Atom *operand = atom->def->args[0];
        Op op = atom->def->op;
        if (op == OP_UNTAG || (op == OP_TAG && atom_def(operand, OP_STRING_LENGTH)))
            atom = operand;
        else if ((op == OP_ARRAY_LENGTH && let_makes_array(atom_def(operand, OP_C_CALL))) ||
                 (op == OP_STRING_LENGTH && is_new_bytes(operand)))
            atom = operand->def->args[0];
        else
            break;
    }
    return atom;
}

static bool is_small_constant(const Atom *atom, int64_t *number)
{
    if (atom == NULL || atom->form != ATOM_WORD)
        return false;
    *number = atom_range(atom).low;
    return *number >= -LARGEST_OFFSET && *number <= LARGEST_OFFSET;
}

static Claim claim_of(const Atom *x, const Atom *y, int64_t c)
{
    Claim claim = { canonical(x), canonical(y), c, NULL };
    int64_t number;
    if (is_small_constant(claim.x, &number))
        claim = (Claim){ NULL, claim.y, claim.c - number, NULL };
    if (is_small_constant(claim.y, &number))
        claim = (Claim){ claim.x, NULL, claim.c + number, NULL };
    return claim;
}

static bool holds_by_range(Claim claim)
{
    int64_t high = claim.x != NULL ? atom_range(claim.x).high : 0;
    int64_t low = claim.y != NULL ? atom_range(claim.y).low : 0;
    int64_t gap;
    return !__builtin_sub_overflow(high, low, &gap) && gap <= claim.c;
}

static const Atom *offset_from(const Atom *atom, int64_t *offset)
{
    const Let *sum = atom != NULL && atom->kind == KIND_VALUE ? atom_def(atom, OP_ADD) : NULL;
    return sum != NULL && is_small_constant(sum->args[1], offset) ? sum->args[0] : NULL;
}

/* A sum that wraps errs in a known direction, so only the other direction needs a proof. */
static bool holds_by_offset(Prover *prover, Claim claim, const Cont *at)
{
    int64_t k;
    const Atom *base = offset_from(claim.x, &k);
    if (base != NULL && prove(prover, base, claim.y, claim.c - k, at) &&
        (k >= 0 || prove(prover, NULL, base, LARGEST + 1 + k, at)))
        return true;
    base = offset_from(claim.y, &k);
    return base != NULL && prove(prover, claim.x, base, claim.c + k, at) &&
           (k <= 0 || prove(prover, base, NULL, LARGEST - k, at));
}

static bool follows_from(Prover *prover, Claim claim, Claim known, const Cont *at)
{
    if (known.x == claim.x && (claim.x != NULL || known.y != NULL) &&
        prove(prover, known.y, claim.y, claim.c - known.c, at))
        return true;
    return known.y == claim.y && claim.y != NULL &&
           prove(prover, claim.x, known.x, claim.c - known.c, at);
}

/* a <> b makes a <= b strict. */
static bool follows_from_unequal(Prover *prover, Claim claim, const Atom *a, const Atom *b,
                                 const Cont *at)
{
    Claim strict = claim_of(a, b, -1);
    bool is_relevant =
        (claim.x != NULL && strict.x == claim.x) || (claim.y != NULL && strict.y == claim.y);
    return is_relevant && follows_from(prover, claim, strict, at) && prove(prover, a, b, 0, at);
}

static bool follows_from_test(Prover *prover, Claim claim, const Cont *arm, const Cont *at)
{
    const Exit *exit = &arm->preds.items[0]->exit;
    const Let *test = exit->kind == EXIT_IF ? atom_def(exit->args[0], OP_COMPARE) : NULL;
    if (test == NULL)
        return false;
    Condition condition = (Condition)(test->imm ^ (exit->targets[0] != arm));
    const Atom *a = test->args[0], *b = test->args[1];
    if (condition == COND_NE)
        return follows_from_unequal(prover, claim, a, b, at) ||
               follows_from_unequal(prover, claim, b, a, at);
    if (condition == COND_LT || condition == COND_LE)
        return follows_from(prover, claim, claim_of(a, b, -(condition == COND_LT)), at);
    return (condition == COND_GT || condition == COND_GE) &&
           follows_from(prover, claim, claim_of(b, a, -(condition == COND_GT)), at);
}

static bool holds_by_tests(Prover *prover, Claim claim, const Cont *at)
{
    const Cont *cont = at;
    for (uint32_t seen = 0; cont != NULL && seen < MAX_TESTS; cont = cont->idom, seen++)
        if (cont->preds.count == 1 && !cont->is_handler &&
            follows_from_test(prover, claim, cont, at))
            return true;
    return false;
}

/* `var`, one side of the claim, is a parameter, and the other side is bound before it. */
static bool holds_by_induction(Prover *prover, Claim claim, const Atom *var, const Atom *other)
{
    const Cont *cont =
        var != NULL && var->form == ATOM_VAR && var->def == NULL ? prover->homes[var->id] : NULL;
    if (cont == NULL || cont->is_handler || cont->is_irreducible)
        return false;
    const Cont *home = other != NULL && other->form == ATOM_VAR ? prover->homes[other->id] : NULL;
    if (home != NULL && !flow_dominates(home, cont->idom))
        return false;
    uint32_t index = 0;
    while (cont->params[index] != var)
        index++;
    const Claim *outer = prover->hypotheses;
    claim.outer = outer;
    bool holds = true;
    for (uint32_t p = 0; holds && p < cont->preds.count; p++) {
        const Cont *pred = cont->preds.items[p];
        const Atom *arg = pred->exit.args[index];
        prover->hypotheses = pred->index >= cont->index ? &claim : outer;
        holds = prove(prover, var == claim.x ? arg : claim.x, var == claim.y ? arg : claim.y,
                      claim.c, pred);
    }
    prover->hypotheses = outer;
    return holds;
}

static bool prove(Prover *prover, const Atom *x, const Atom *y, int64_t c, const Cont *at)
{
    Claim claim = claim_of(x, y, c);
    if (claim.x == claim.y)
        return claim.c >= 0;
    if (holds_by_range(claim))
        return true;
    const Claim *assumed = prover->hypotheses;
    while (assumed != NULL && (assumed->x != claim.x || assumed->y != claim.y))
        assumed = assumed->outer;
    if (assumed != NULL && assumed->c <= claim.c)
        return true;
    if (prover->steps == MAX_STEPS || prover->depth == MAX_DEPTH)
        return false;
    prover->steps++;
    prover->depth++;
    bool holds = holds_by_offset(prover, claim, at) ||
                 (assumed == NULL && (holds_by_induction(prover, claim, claim.x, claim.y) ||
                                      holds_by_induction(prover, claim, claim.y, claim.x))) ||
                 holds_by_tests(prover, claim, at);
    prover->depth--;
    return holds;
}

static bool cannot_fail(Cont **homes, const Let *check, const Cont *at)
{
    Prover upper = { .homes = homes }, lower = upper;
    return prove(&upper, check->args[0], check->args[1], -1, at) &&
           prove(&lower, NULL, check->args[0], 0, at);
}

bool remove_bounds_checks(Unit *unit, Arena *arena, Code *code, Body *body)
{
    (void)unit;
    (void)code;
    Cont **homes = NULL;
    bool changed = false;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        for (Let *let = cont->first, *previous = NULL; let != NULL; let = let->next) {
            if (let->op == OP_CHECK_BOUND && homes == NULL)
                homes = uses_find(arena, body).home;
            if (let->op == OP_CHECK_BOUND && cannot_fail(homes, let, cont)) {
                cont_remove(cont, previous, let);
                changed = true;
            } else {
                previous = let;
            }
        }
    }
    return changed;
}
