#include "compiler/cps/cases.h"

/* Bit n + 1 stands for the number n. */
typedef uint64_t Cases;
enum { LAST_NUMBER = 61 };

/* A comparison, as the cases of one variable in which it holds. */
typedef struct {
    Atom *subject; /* NULL if it is not that simple */
    Cases holds;
} Test;

static bool is_small(int64_t number)
{
    return number >= 0 && number <= LAST_NUMBER;
}

static Cases case_of(int64_t number)
{
    return UINT64_C(1) << (number < 0 ? 0 : number > LAST_NUMBER ? LAST_NUMBER + 2 : number + 1);
}

static Expression key_of(const Atom *var)
{
    return (Expression){ .op = OP_OPAQUE, .imm = 1, .a = var };
}

static Cases open_cases(const Builder *builder, const Atom *var)
{
    Expression key = key_of(var);
    const Atom *found =
        var->is_refined ? known_find(&builder->known, builder->current, &key) : NULL;
    return found != NULL ? (Cases)found->word : UINT64_MAX;
}

static void narrow(Builder *builder, Atom *var, Cases cases)
{
    cases &= open_cases(builder, var);
    Expression key = key_of(var);
    var->is_refined = true;
    known_add(&builder->known, builder->current, &key,
              unit_word(builder->unit, KIND_INT, (int64_t)cases));
    int64_t first = cases != 0 ? __builtin_ctzll(cases) - 1 : -1;
    if (var->kind == KIND_VALUE && is_small(first) && cases == case_of(first))
        known_assume(&builder->known, builder->unit, builder->current, var,
                     unit_int(builder->unit, first));
}

/* A switch tests for an interval as `a - low <= width`, unsigned. */
static Test interval_test(Atom *offset, int64_t width)
{
    const Let *sum = atom_def(offset, OP_ADD);
    if (sum == NULL || sum->args[1]->form != ATOM_WORD)
        return (Test){ offset, 2 * case_of(width) - case_of(0) };
    int64_t addend = atom_number(sum->args[1]);
    if (addend > 0 || addend < width - LAST_NUMBER)
        return (Test){ 0 };
    return (Test){ sum->args[0], 2 * case_of(width - addend) - case_of(-addend) };
}

static Test test_of(Condition condition, Atom *a, const Atom *b)
{
    if (a->form != ATOM_VAR || b->form != ATOM_WORD || !is_small(atom_number(b)))
        return (Test){ 0 };
    Cases equal = case_of(atom_number(b)), less = equal - 1;
    Test test = { 0 };
    if (condition == COND_EQ || condition == COND_NE)
        test = (Test){ a, equal };
    else if (condition == COND_LT || condition == COND_GE)
        test = (Test){ a, less };
    else if (condition == COND_GT || condition == COND_LE)
        test = (Test){ a, ~(less | equal) };
    if (condition == COND_ABOVE || condition == COND_NOT_ABOVE) {
        test = interval_test(a, atom_number(b));
        test.holds = ~test.holds;
    }
    /* The odd condition of each pair negates the even one. */
    if (condition & 1)
        test.holds = ~test.holds;
    return test;
}

void cases_learn(Builder *builder, const Exit *exit)
{
    const Cont *here = builder->current;
    if (exit->kind == EXIT_SWITCH) {
        Cases cases = 0;
        for (uint32_t i = 0; i < exit->target_count; i++)
            cases |= exit->targets[i] == here ? case_of(exit->low + i) : 0;
        narrow(builder, exit->args[0], cases);
        return;
    }
    const Let *compare = atom_def(exit->args[0], OP_COMPARE);
    if (compare == NULL)
        return;
    Test test = test_of((Condition)compare->imm, compare->args[0], compare->args[1]);
    if (test.subject != NULL)
        narrow(builder, test.subject, exit->targets[0] == here ? test.holds : ~test.holds);
}

int cases_compare(const Builder *builder, Condition condition, Atom *a, const Atom *b)
{
    Test test = test_of(condition, a, b);
    if (test.subject == NULL)
        return -1;
    Cases cases = open_cases(builder, test.subject);
    return (cases & test.holds) == 0 ? 0 : (cases & ~test.holds) == 0 ? 1 : -1;
}

bool cases_allow(const Builder *builder, const Atom *scrutinee, int64_t number)
{
    return (open_cases(builder, scrutinee) & case_of(number)) != 0;
}
