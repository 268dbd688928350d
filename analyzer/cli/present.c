/* The commands that make something to look at: graph, report and tui. */
#include "analyzer/cli/commands.h"

#include "report/graph.h"
#include "report/output.h"
#include "tui/tui.h"

#include <limits.h>

static Strings required_outputs(const Invocation *invocation, const char *example)
{
    Strings paths = invocation->values[OPTION_OUTPUT];
    if (paths.count == 0)
        analyzer_fail(invocation->analyzer, "name the file to write, as in -o %s", example);
    return paths;
}

static int chosen_depth(const Invocation *invocation)
{
    const char *text = invocation_value(invocation, OPTION_DEPTH);
    if (text == NULL)
        return DEFAULT_DEPTH;
    char *end;
    long depth = strtol(text, &end, 10);
    if (end == text || *end != '\0' || depth < 0 || depth > INT_MAX)
        analyzer_fail(invocation->analyzer, "--depth takes a number of calls, not %s", text);
    return (int)depth;
}

int command_graph(Invocation *invocation)
{
    Analyzer *analyzer = invocation->analyzer;
    Strings paths = required_outputs(invocation, "calls.svg");
    for (uint32_t i = 0; i < paths.count; i++)
        output_check_graph(analyzer, paths.items[i]);
    Focus focus = { .depth = chosen_depth(invocation),
                    .in_full = invocation_has(invocation, OPTION_ALL) };
    if (focus.depth != DEFAULT_DEPTH && invocation->operands.count == 1 &&
        !invocation_has(invocation, OPTION_FUNCTION))
        analyzer_fail(analyzer,
                      "--depth counts calls from --function, or from the flips of two builds");
    Inputs inputs = invocation_inputs(invocation);
    /* Here a function is where the picture starts, not all that it may hold. */
    focus.functions = inputs.filter.functions;
    inputs.filter.functions = (Names){ 0 };
    Subgraph part =
        graph_focus(call_graph_new(survey_new(inputs.before, inputs.after, &inputs.filter)), focus);
    for (uint32_t i = 0; i < paths.count; i++) {
        output_graph(&part, paths.items[i]);
        terminal_line(invocation->terminal, STYLE_PLAIN, 0,
                      arena_format(&analyzer->arena, "Wrote %s: %s.%s", paths.items[i],
                                   graph_caption(&part),
                                   part.is_abridged ? " --all draws what did not fit." : ""));
    }
    return STATUS_OK;
}

int command_report(Invocation *invocation)
{
    Strings paths = required_outputs(invocation, "report.html");
    for (uint32_t i = 0; i < paths.count; i++)
        output_check_report(invocation->analyzer, paths.items[i]);
    Inputs inputs = invocation_inputs(invocation);
    Survey *survey = survey_new(inputs.before, inputs.after, &inputs.filter);
    for (uint32_t i = 0; i < paths.count; i++) {
        output_report(survey, paths.items[i]);
        terminal_line(invocation->terminal, STYLE_PLAIN, 0,
                      arena_format(survey->arena, "Wrote %s.", paths.items[i]));
    }
    return STATUS_OK;
}

static Survey *load_survey(void *context, Analyzer *analyzer)
{
    Invocation invocation = *(const Invocation *)context;
    if (invocation.builds[0] != NULL && analyzer != invocation.analyzer)
        analyzer_fail(analyzer, "These builds were temporary: run inlay compare again.");
    invocation.analyzer = analyzer;
    Inputs inputs = invocation_inputs(&invocation);
    return survey_new(inputs.before, inputs.after, &inputs.filter);
}

int command_tui(Invocation *invocation)
{
    tui_run(invocation->analyzer, load_survey, invocation);
    return STATUS_OK;
}
