#include "compiler/lambda/simplif.h"

void simplif_unit(LambdaUnit *unit)
{
    Compiler *compiler = unit->compiler;
    bool optimise = compiler->options->level != LEVEL_O0;
    ArenaMark mark = arena_mark(&compiler->scratch);
    if (optimise)
        simplif_local_functions(unit);
    simplif_exits(unit);
    simplif_lets(unit);
    simplif_regions(unit);
    if (unit->has_tail_mod_cons)
        simplif_tail_mod_cons(unit);
    if (optimise && unit->has_defaults)
        simplif_default_wrappers(unit);
    arena_rewind(&compiler->scratch, mark);
}

Decision *simplif_decide(LambdaUnit *unit, const Site *site, Outcome outcome, Reason reason,
                         const Definition *function)
{
    Decision *decision = ARENA_NEW(&unit->compiler->arena, Decision);
    decision->origin = origin_of(unit->sites, site, NULL);
    decision->pass = PASS_SIMPLIF;
    decision->outcome = outcome;
    decision->reason = reason;
    decision->function = function->name;
    vec_push(&unit->compiler->arena, &unit->decisions, decision);
    return decision;
}

void simplif_removed(LambdaUnit *unit, const Site *site, const char *what, uint32_t words)
{
    if (site != NULL)
        simplif_decide(unit, site, OUTCOME_REMOVED, REASON_UNUSED, site->owner)->alloc =
            (AllocEvidence){ what, words };
}
