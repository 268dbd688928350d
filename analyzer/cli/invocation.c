/* What every command needs from its arguments: the values of options, and the builds named. */
#include "analyzer/cli/commands.h"

#include "analyzer/build.h"
#include "analyzer/profile.h"

bool invocation_has(const Invocation *invocation, Option option)
{
    return invocation->values[option].count > 0;
}

const char *invocation_value(const Invocation *invocation, Option option)
{
    return invocation_has(invocation, option) ? vec_last(&invocation->values[option]) : NULL;
}

Inputs invocation_open(const Invocation *invocation, const char *before, const char *after)
{
    Analyzer *analyzer = invocation->analyzer;
    const Strings *values = invocation->values;
    Inputs inputs = { .before = invocation->builds[0], .after = invocation->builds[1] };
    if (inputs.after == NULL) {
        inputs.before = before ? build_open(analyzer, before) : NULL;
        inputs.after = build_open(analyzer, after);
    }
    for (uint32_t i = 0; i < values[OPTION_PROFILE].count; i++)
        profile_apply(values[OPTION_PROFILE].items[i], inputs.after, inputs.before);
    inputs.filter = (Filter){ .paths = values[OPTION_PATH],
                              .kinds = values[OPTION_KIND],
                              .passes = values[OPTION_PASS],
                              .outcomes = values[OPTION_OUTCOME],
                              .reasons = values[OPTION_REASON] };
    for (uint32_t i = 0; i < values[OPTION_FUNCTION].count; i++)
        vec_push(&analyzer->arena, &inputs.filter.functions,
                 select_name(inputs.after, inputs.before, values[OPTION_FUNCTION].items[i]));
    filter_check(&inputs.filter, inputs.after, inputs.before);
    return inputs;
}

Inputs invocation_inputs(const Invocation *invocation)
{
    const Strings *operands = &invocation->operands;
    return invocation_open(invocation, operands->count > 1 ? operands->items[0] : NULL,
                           vec_last(operands));
}
