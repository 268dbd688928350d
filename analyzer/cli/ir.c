/* inlay ir: one function across two stages or two builds. */
#include "analyzer/cli/commands.h"

#include "report/json.h"
#include "report/text.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

static const Stage *stage_of(Analyzer *analyzer, Function *function, const char *name)
{
    const Stage *stage = function_stage(function, name);
    if (stage != NULL)
        return stage;
    const Stages *stages = function_stages(function);
    if (stages->count == 0)
        analyzer_fail(analyzer, "%s holds no IR for %s", function->unit->path,
                      function->name->text);
    if (name != NULL && strcmp(name, "assembly") == 0)
        analyzer_fail(
            analyzer,
            "%s has no machine code of its own in %s: it is unused, or inlined everywhere",
            function->name->text, function->unit->build->path);
    Buffer names = { 0 };
    for (uint32_t i = 0; i < stages->count; i++)
        buffer_format(&names, "%s%s", i > 0 ? ", " : "", stages->items[i].name->text);
    analyzer_fail(analyzer, "%s has no stage %s in %s; it has %s", function->name->text,
                  name ? name : "but assembly", function->unit->build->path,
                  analyzer_keep(analyzer, &names));
}

/* One side of the comparison. A function that its build lacks has no text. */
typedef struct {
    const char *title;
    Bytes text;
} Pane;

static Pane pane_of(Analyzer *analyzer, const Build *build, Function *function, const char *name)
{
    if (function == NULL)
        return (Pane){ arena_format(&analyzer->arena, "%s: no such function", build->path), { 0 } };
    const Stage *stage = stage_of(analyzer, function, name);
    return (Pane){ arena_format(&analyzer->arena, "%s: %s, %s", build->path, function->name->text,
                                stage->name->text),
                   stage->text };
}

static void print_panes(const Invocation *invocation, Pane left, Pane right)
{
    IrDiff diff = ir_diff(&invocation->analyzer->arena, left.text, right.text, CONTEXT_LINES);
    IrLayout layout = { left.title, right.title, invocation_has(invocation, OPTION_SIDE_BY_SIDE),
                        invocation_has(invocation, OPTION_ALL) };
    if (invocation_has(invocation, OPTION_JSON))
        json_print_line(invocation->terminal->stream,
                        json_of_ir_diff(&diff, left.title, right.title));
    else
        text_ir_diff(invocation->terminal, &diff, layout);
}

static void compare_stages(const Invocation *invocation, Build *build, Function *function)
{
    Analyzer *analyzer = invocation->analyzer;
    const Strings *names = &invocation->values[OPTION_STAGE];
    Pane last = pane_of(analyzer, build, function, invocation_value(invocation, OPTION_STAGE));
    const char *first = names->count > 0 ? names->items[0] : function->stages.items[0].name->text;
    Pane other = pane_of(analyzer, build, function, first);
    if (other.text.data == last.text.data && !invocation_has(invocation, OPTION_JSON))
        text_listing(
            invocation->terminal,
            strcmp(other.title, last.title) == 0
                ? last.title
                : arena_format(&analyzer->arena, "%s (unchanged since %s)", last.title, first),
            last.text);
    else
        print_panes(invocation, other, last);
}

static void compare_builds(const Invocation *invocation, const Inputs *inputs, Function *function)
{
    Analyzer *analyzer = invocation->analyzer;
    const char *stage = invocation_value(invocation, OPTION_STAGE);
    Function *partner =
        diff_function_partner(diff_builds(inputs->before, inputs->after, NULL), function);
    bool is_newer = function->unit->build == inputs->after;
    print_panes(invocation, pane_of(analyzer, inputs->before, is_newer ? partner : function, stage),
                pane_of(analyzer, inputs->after, is_newer ? function : partner, stage));
}

int command_ir(Invocation *invocation)
{
    Analyzer *analyzer = invocation->analyzer;
    if (invocation->values[OPTION_FUNCTION].count != 1)
        analyzer_fail(analyzer, "name one function: inlay ir BUILD [BUILD] --function F");
    if (invocation->values[OPTION_STAGE].count > 3 - invocation->operands.count)
        analyzer_fail(analyzer, "compare two stages of one build, or one stage of two builds");
    Inputs inputs = invocation_inputs(invocation);
    const Symbol *name = inputs.filter.functions.items[0];
    Functions bodies = select_functions(inputs.after, name);
    if (bodies.count == 0 && inputs.before != NULL)
        bodies = select_functions(inputs.before, name);
    for (uint32_t i = 0; i < bodies.count; i++) {
        if (!filter_accepts_function(&inputs.filter, bodies.items[i]))
            continue;
        if (inputs.before != NULL)
            compare_builds(invocation, &inputs, bodies.items[i]);
        else
            compare_stages(invocation, inputs.after, bodies.items[i]);
        return STATUS_OK;
    }
    analyzer_fail(analyzer, "%s is called in %s, but its own log is not there", name->text,
                  inputs.after->path);
}
