#include "report/graph_labels.h"

#include "analyzer/describe.h"
#include "report/abridge.h"
#include "report/graph.h"
#include "report/markup.h"

#include <string.h>

enum { LONGEST_NAME = 44, LONGEST_WITH_UNIT = 24, LONGEST_LINE = 160 };

/* Graphviz expands \N and its kin even in HTML-like labels. */
static void add_text(Buffer *label, const char *text)
{
    Buffer escaped = { 0 };
    markup_format(&escaped, "%s", text);
    for (size_t i = 0; i < escaped.length; i++) {
        if (escaped.data[i] == '\\')
            buffer_add_char(label, '\\');
        buffer_add_char(label, escaped.data[i]);
    }
    buffer_free(&escaped);
}

static void add_line(Buffer *label, const char *open, const char *text, const char *close)
{
    if (*text == '\0')
        return;
    buffer_format(label, "%s%s", label->length > 0 ? "<br/>" : "", open);
    add_text(label, text);
    buffer_add_text(label, close);
}

static void add_detail(Buffer *label, const char *text)
{
    add_line(label, "<font point-size=\"9\">", text, "</font>");
}

const char *graph_text_label(Analyzer *analyzer, const char *text)
{
    Buffer label = { 0 };
    add_text(&label, text_abridge(&analyzer->arena, text, LONGEST_LINE));
    return analyzer_keep(analyzer, &label);
}

const Symbol *graph_node_unit(const CallGraph *graph, const CallNode *node)
{
    if (node->function == NULL)
        return NULL;
    if (!node->function->is_imported)
        return node->function->unit->name;
    const char *dot = strchr(node->name->text, '.');
    SymbolTable *symbols = graph->survey->build->analyzer->symbols;
    return dot ? symbol_intern(symbols, node->name->text, (size_t)(dot - node->name->text)) : NULL;
}

static const char *size_text(const CallGraph *graph, const CallNode *node)
{
    Arena *arena = graph->survey->arena;
    const Function *function = node->function;
    if (function != NULL && function->unit->build != graph->survey->build)
        return "removed";
    if (function == NULL || !is_known(function->size))
        return "";
    Figure before = call_node_size_before(graph, node);
    const char *size = describe_figure(arena, function->size);
    if (or_zero(function->size - before) != 0)
        size = arena_format(arena, "%s → %s", describe_figure(arena, before), size);
    if (or_zero(function->bytes) == 0)
        return arena_format(arena, "size %s", size);
    return arena_format(arena, "size %s · %s", size,
                        describe_count(arena, function->bytes, "byte"));
}

/* A long name does without its unit, which the cluster shows. */
static const char *short_name(const CallGraph *graph, const CallNode *node)
{
    const Symbol *unit = graph_node_unit(graph, node), *name = node->name;
    if (unit != NULL && name->length > LONGEST_WITH_UNIT && name->length > unit->length + 1 &&
        symbol_is_within(name, unit))
        return name->text + unit->length + 1;
    return name->length > 0 ? name->text : "(unnamed)";
}

const char *graph_node_label(const CallGraph *graph, const CallNode *node)
{
    Arena *arena = graph->survey->arena;
    Buffer label = { 0 };
    add_line(&label, "<b>", name_abridge(arena, short_name(graph, node), LONGEST_NAME), "</b>");
    if (node->cause != NULL)
        add_detail(&label, text_abridge(arena, node->cause->event, LONGEST_NAME));
    add_detail(&label, size_text(graph, node));
    add_detail(&label, describe_region(node->function));
    if (node->allocations_gained != 0)
        add_detail(&label, arena_format(arena, "%c%s", node->allocations_gained > 0 ? '+' : '-',
                                        describe_count(arena, abs(node->allocations_gained),
                                                       "heap allocation")));
    if (node->indirect_calls > 0)
        add_detail(&label, describe_count(arena, node->indirect_calls, "indirect call"));
    return analyzer_keep(graph->survey->build->analyzer, &label);
}

/* "size 612 > 500" where a number decided; else the reason. */
static const char *score_text(Arena *arena, const Decision *decision)
{
    Figure margin = decision_margin(decision);
    const char *relation = margin < 0                                          ? ">"
                           : outcome_is_miss(decision->outcome) && margin == 0 ? "≥"
                                                                               : "≤";
    if (is_known(margin))
        return arena_format(arena, "%s %s%s %s %s", describe_measure(decision),
                            describe_figure(arena, decision->measured),
                            decision->is_lower_bound ? "+" : "", relation,
                            describe_figure(arena, decision->threshold));
    if (decision->outcome == OUTCOME_LOOPIFIED)
        return "loop";
    return text_abridge(arena, decision->reason->text, LONGEST_NAME);
}

const char *graph_edge_label(const CallGraph *graph, const CallEdge *edge)
{
    Arena *arena = graph->survey->arena;
    const Decision *final = edge->site->final;
    Buffer label = { 0 };
    if (edge->flip != NULL)
        add_line(&label, "<b>",
                 arena_format(arena, "%s → %s",
                              describe_outcome(edge->flip->before->final->outcome),
                              describe_outcome(final->outcome)),
                 "</b>");
    const char *score = edge->history == EDGE_REMOVED ? "removed" : score_text(arena, final);
    if (edge->history == EDGE_ADDED)
        score = arena_format(arena, "new%s%s", *score != '\0' ? ": " : "", score);
    add_detail(&label, score);
    const char *sites = edge->sites > 1 && edge->site->kind == SITE_CALL
                            ? describe_count(arena, edge->sites, "site")
                            : "";
    const char *times = is_known(edge->count) ? describe_count(arena, edge->count, "time") : "";
    add_detail(&label, arena_format(arena, "%s%s%s", sites, *sites && *times ? ", " : "", times));
    return analyzer_keep(graph->survey->build->analyzer, &label);
}

const char *graph_caption(const Subgraph *part)
{
    const Survey *survey = part->graph->survey;
    Arena *arena = survey->arena;
    const Names *names = &part->focus.functions;
    const char *total = describe_count(arena, part->graph->nodes.count, "function");
    if (part->nodes.count == part->graph->nodes.count && !part->is_abridged)
        return total;
    const char *choice = part->is_abridged ? ", with the heaviest calls" : ": those with calls";
    if (names->count > 0)
        choice = arena_format(arena, ", around %s%s", names->items[0]->text,
                              names->count > 1 ? " and others" : "");
    else if (survey->flips.count > 0 && !part->focus.in_full)
        choice = ", around the flips";
    return arena_format(arena, "%s of %s%s", describe_figure(arena, part->nodes.count), total,
                        choice);
}
