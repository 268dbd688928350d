/* The commands that look at one build: show, functions and why. */
#include "analyzer/cli/commands.h"

#include "report/json.h"
#include "report/text.h"

#include <string.h>

int command_show(Invocation *invocation)
{
    Inputs inputs = invocation_inputs(invocation);
    Sites sites = build_sites(inputs.after, &inputs.filter);
    if (inputs.after->has_profile)
        sites_sort_by_heat(&sites);
    if (invocation_has(invocation, OPTION_JSON))
        for (uint32_t i = 0; i < sites.count; i++)
            json_print_line(invocation->terminal->stream, json_of_site(sites.items[i]));
    else
        text_sites(invocation->terminal, inputs.after, &sites,
                   invocation_has(invocation, OPTION_ALL) ||
                       invocation_has(invocation, OPTION_KIND) ||
                       invocation_has(invocation, OPTION_OUTCOME) ||
                       invocation_has(invocation, OPTION_REASON));
    return STATUS_OK;
}

static Order chosen_order(const Invocation *invocation, const Build *build)
{
#define AS_KEY(id, key) key,
    static const char *const keys[] = { ORDERS(AS_KEY) };
#undef AS_KEY
    const char *key = invocation_value(invocation, OPTION_SORT);
    if (key == NULL)
        return build->has_profile ? ORDER_COUNT : ORDER_SOURCE;
    for (Order order = 0; order < COUNT_OF(keys); order++)
        if (strcmp(keys[order], key) == 0)
            return order;
    analyzer_fail(invocation->analyzer, "cannot sort by %s; see `inlay functions --help`", key);
}

int command_functions(Invocation *invocation)
{
    Inputs inputs = invocation_inputs(invocation);
    Functions functions = build_functions(inputs.after, &inputs.filter);
    functions_sort(&functions, chosen_order(invocation, inputs.after));
    if (invocation_has(invocation, OPTION_JSON))
        for (uint32_t i = 0; i < functions.count; i++)
            json_print_line(invocation->terminal->stream, json_of_function(functions.items[i]));
    else
        text_functions(invocation->terminal, inputs.after, &functions);
    return STATUS_OK;
}

int command_why(Invocation *invocation)
{
    Terminal *terminal = invocation->terminal;
    Inputs inputs = invocation_open(invocation, NULL, invocation->operands.items[0]);
    const char *query = invocation->operands.items[1];
    Sites sites = select_sites(inputs.after, &inputs.filter, query);
    uint32_t told = invocation_has(invocation, OPTION_ALL) ? sites.count : 1;
    Sites others = { sites.items + told, sites.count - told, 0 };
    for (uint32_t i = 0; i < told; i++) {
        Story story = story_of(sites.items[i]);
        if (invocation_has(invocation, OPTION_JSON)) {
            json_print_line(terminal->stream, json_of_story(&story, &others));
            continue;
        }
        if (i > 0)
            terminal_newline(terminal);
        text_story(terminal, &story, &others);
    }
    return STATUS_OK;
}
