/* The commands that judge a change: diff and check. */
#include "analyzer/cli/commands.h"

#include "report/json.h"
#include "report/text.h"

static void warn_of_opaque_units(const Build *build)
{
    const Symbol *flag = symbol_of(build->analyzer->symbols, "-opaque");
    uint32_t count = 0;
    for (uint32_t i = 0; i < build->units.count; i++)
        count += names_contain(&build->units.items[i]->flags, flag);
    if (count > 0)
        analyzer_note(
            build->analyzer,
            "%u of the %u units in %s were compiled with -opaque, so no other unit inlines "
            "from them; with dune, use --profile release",
            count, build->units.count, build->path);
}

/* A unit that nothing imports may have been deleted, or its shard lost: the logs cannot tell. */
static void warn_of_lost_units(const Diff *diff)
{
    const Units *units = &diff->before->units;
    const Unit *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < units->count; i++)
        if (diff_unit_partner(diff, units->items[i]) == NULL && count++ == 0)
            first = units->items[i];
    if (first != NULL)
        analyzer_note(diff->after->analyzer,
                      "%s lacks %u of the units in %s, such as %s; they are taken as deleted",
                      diff->after->path, count, diff->before->path, first->source->text);
}

static Inputs open_for_judging(const Invocation *invocation)
{
    Inputs inputs = invocation_inputs(invocation);
    if (inputs.before != NULL)
        warn_of_opaque_units(inputs.before);
    warn_of_opaque_units(inputs.after);
    return inputs;
}

int command_diff(Invocation *invocation)
{
    Inputs inputs = open_for_judging(invocation);
    const Diff *diff = diff_builds(inputs.before, inputs.after, &inputs.filter);
    if (invocation_has(invocation, OPTION_JSON))
        json_print_line(invocation->terminal->stream, json_of_diff(diff));
    else
        text_diff(invocation->terminal, diff, invocation_has(invocation, OPTION_ALL));
    return STATUS_OK;
}

/* Returns how many there were. */
static uint32_t check_requirements(const Invocation *invocation, Gate *gate, const Inputs *inputs)
{
    static const struct {
        Option option;
        Rule rule;
    } requirements[] = { { OPTION_REQUIRE_INLINED, RULE_REQUIRE_INLINED },
                         { OPTION_REQUIRE_LOOP, RULE_REQUIRE_LOOP },
                         { OPTION_REQUIRE_NO_ALLOC, RULE_REQUIRE_NO_ALLOC } };
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(requirements); i++) {
        const Strings *names = &invocation->values[requirements[i].option];
        for (uint32_t j = 0; j < names->count; j++)
            gate_require(gate, inputs->after, &inputs->filter, requirements[i].rule,
                         names->items[j]);
        total += names->count;
    }
    return total;
}

int command_check(Invocation *invocation)
{
    Analyzer *analyzer = invocation->analyzer;
    unsigned rules = gate_parse_rules(analyzer, &invocation->values[OPTION_FAIL_ON]);
    const char *max_growth = invocation_value(invocation, OPTION_MAX_GROWTH);
    Inputs inputs = open_for_judging(invocation);
    Gate gate = { .analyzer = analyzer };
    for (uint32_t i = 0; i < invocation->values[OPTION_ALLOW].count; i++)
        gate_read_allowances(&gate, invocation->values[OPTION_ALLOW].items[i]);

    if (inputs.before != NULL) {
        const Diff *diff = diff_builds(inputs.before, inputs.after, &inputs.filter);
        warn_of_lost_units(diff);
        gate_check_diff(&gate, diff, rules);
        if (max_growth != NULL)
            gate_check_growth(&gate, diff, max_growth);
    } else if (max_growth != NULL || invocation_has(invocation, OPTION_FAIL_ON)) {
        analyzer_fail(analyzer, "--fail-on and --max-growth need two builds: inlay check BASE NEW");
    }
    if (check_requirements(invocation, &gate, &inputs) == 0 && inputs.before == NULL)
        analyzer_fail(analyzer, "nothing to check: give two builds, or a --require option");

    if (invocation_has(invocation, OPTION_JSON))
        json_print_line(invocation->terminal->stream, json_of_gate(&gate));
    else
        text_gate(invocation->terminal, &gate);
    return gate.violations.count > 0 ? STATUS_CHECK_FAILED : STATUS_OK;
}
