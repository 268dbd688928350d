#include "analyzer/predict.h"

Strings predict_flip(const Site *site)
{
    Arena *arena = unit_arena(site->unit);
    const Decision *final = site->final;
    Strings arguments = { 0 };
    if (final->outcome == OUTCOME_LOOPIFIED)
        vec_push(arena, &arguments, "-no-loopify");
    if (final->limit == NULL || !is_known(final->measured))
        return arguments;
    vec_push(arena, &arguments, final->limit->text);
    double value = ceil(final->measured) - (decision_margin(final) >= 0);
    vec_push(arena, &arguments, arena_format(arena, "%.0f", value));
    return arguments;
}
