#include "report/graph.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "report/graph_labels.h"
#include "report/markup.h"

#include <graphviz/gvc.h>
#include <string.h>

/* The time of dot's layout grows much faster than the graph. */
enum { MOST_EDGES_LAID_OUT = 600, HOTTEST_EXTRA_PEN = 2 };

#define FONT "Helvetica"
#define GAP "&#160;&#160;&#160;&#160;"
#define INK "#1f2328"
#define FAINT "#6e7781"

/* How an edge is drawn. The line tells the outcome even without colour; `kind` is also its
 * class, by which the HTML report recolours it. */
typedef struct {
    const char *sample, *legend, *kind, *colour, *line, *arrow;
    double pen;
} Look;

enum { LOOK_TAKEN, LOOK_SPECIALISED, LOOK_MISSED, LOOK_REMOVED, LOOK_FLIPPED, LOOK_COUNT = 7 };

static const Look looks[LOOK_COUNT] = {
    [LOOK_TAKEN] = { "──▶", "inlined, or a loop", "taken", "#3b6ea5", "solid", "normal", 1 },
    [LOOK_SPECIALISED] = { "──◇", "specialised", "specialised", "#8250df", "solid", "odiamond", 1 },
    [LOOK_MISSED] = { "╌╌▷", "still a call", "missed", "#9a6700", "dashed", "empty", 1 },
    [LOOK_REMOVED] = { "┈┈›", "removed", "gone", FAINT, "dotted", "vee", 1 },
    [LOOK_FLIPPED + EFFECT_REGRESSION] = { "╍╍▷", "regression", "regression", "#cf222e", "dashed",
                                           "empty", 2.6 },
    [LOOK_FLIPPED + EFFECT_IMPROVEMENT] = { "━━▶", "improvement", "improvement", "#1a7f37", "solid",
                                            "normal", 2.6 },
    [LOOK_FLIPPED +
        EFFECT_NEUTRAL] = { "━━●", "neutral flip", "neutral", FAINT, "solid", "dot", 2.6 },
};

typedef struct {
    const Subgraph *part;
    Analyzer *analyzer;
    Arena *arena;
    bool has_links;
    Agraph_t *picture;
    Agnode_t **nodes; /* by the index of the CallNode */
    bool uses_look[LOOK_COUNT], shows_cause;
    double greatest_count;
} Painter;

static void set(void *object, const char *key, const char *value)
{
    agsafeset(object, (char *)key, (char *)value, "");
}

static void set_default(Painter *p, int kind, const char *key, const char *value)
{
    agattr(p->picture, kind, (char *)key, (char *)value);
}

/* Each label holds a tag: libcgraph shares equal strings, and would mark a name as markup too. */
static void set_label(Painter *p, void *object, const char *label)
{
    if (*label == '\0')
        return;
    char *markup = agstrdup_html(p->picture, (char *)label);
    set(object, "label", markup);
    agstrfree(p->picture, markup);
}

static void set_link(Painter *p, void *object, const char *view, const char *target)
{
    if (!p->has_links)
        return;
    Buffer link = { 0 };
    markup_format(&link, "#%s/%p", view, target);
    set(object, "href", analyzer_keep(p->analyzer, &link));
    set(object, "tooltip", "Show the decisions");
}

static void start_picture(Painter *p)
{
    static const struct {
        int kind;
        const char *key, *value;
    } defaults[] = {
        { AGRAPH, "rankdir", "LR" },      { AGRAPH, "fontname", FONT },
        { AGRAPH, "fontsize", "11" },     { AGRAPH, "fontcolor", FAINT },
        { AGRAPH, "labelloc", "t" },      { AGRAPH, "labeljust", "l" },
        { AGRAPH, "nodesep", "0.22" },    { AGRAPH, "ranksep", "0.3" },
        { AGRAPH, "pad", "0.2" },         { AGRAPH, "newrank", "true" },
        { AGNODE, "shape", "box" },       { AGNODE, "style", "rounded,filled" },
        { AGNODE, "fillcolor", "white" }, { AGNODE, "color", FAINT },
        { AGNODE, "fontname", FONT },     { AGNODE, "fontsize", "11" },
        { AGNODE, "fontcolor", INK },     { AGNODE, "height", "0.3" },
        { AGNODE, "penwidth", "1" },      { AGEDGE, "fontname", FONT },
        { AGEDGE, "fontsize", "9" },      { AGEDGE, "arrowsize", "0.7" },
    };
    p->picture = agopen("calls", Agdirected, NULL);
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        set_default(p, defaults[i].kind, defaults[i].key, defaults[i].value);
}

static Agraph_t *cluster_of(Painter *p, const Symbol *unit)
{
    const char *title = graph_text_label(p->analyzer, unit->text);
    char *name = arena_format(p->arena, "cluster_%s", title);
    Agraph_t *cluster = agsubg(p->picture, name, false);
    if (cluster != NULL)
        return cluster;
    cluster = agsubg(p->picture, name, true);
    set_label(p, cluster, arena_format(p->arena, "<b>%s</b>", title));
    set(cluster, "style", "rounded,filled");
    set(cluster, "fillcolor", "#f6f8fa");
    set(cluster, "color", "#d0d7de");
    return cluster;
}

/* The function's own, unless another node has it or Graphviz would take it for an internal one. */
static char *name_for(Painter *p, const CallNode *node)
{
    char *name = (char *)graph_text_label(p->analyzer, node->name->text);
    while (*name == '%' || agnode(p->picture, name, false) != NULL)
        name = arena_format(p->arena, "%u: %s", node->index, name);
    return name;
}

static void mark_as_cause(Painter *p, Agnode_t *drawn)
{
    p->shows_cause = true;
    set(drawn, "class", "cause");
    set(drawn, "fillcolor", "#fff8c5");
    set(drawn, "color", INK);
    set(drawn, "peripheries", "2");
}

static void draw_node(Painter *p, const CallNode *node)
{
    const Symbol *unit = graph_node_unit(p->part->graph, node);
    Agnode_t *drawn = agnode(unit ? cluster_of(p, unit) : p->picture, name_for(p, node), true);
    p->nodes[node->index] = drawn;
    set_label(p, drawn, graph_node_label(p->part->graph, node));
    set_link(p, drawn, "function", node->name->text);
    if (node->cause != NULL)
        mark_as_cause(p, drawn);
    if (names_contain(&p->part->focus.functions, node->name))
        set(drawn, "penwidth", "2.5");
}

static int look_of(const CallEdge *edge)
{
    Outcome outcome = edge->site->final->outcome;
    if (edge->flip != NULL)
        return LOOK_FLIPPED + (int)edge->flip->effect;
    if (edge->history == EDGE_REMOVED)
        return LOOK_REMOVED;
    if (outcome == OUTCOME_SPECIALISED)
        return LOOK_SPECIALISED;
    return outcome_is_miss(outcome) ? LOOK_MISSED : LOOK_TAKEN;
}

static void draw_edge(Painter *p, const CallEdge *edge)
{
    const Look *look = &looks[look_of(edge)];
    p->uses_look[look_of(edge)] = true;
    double heat = edge->count > 0 ? sqrt(edge->count / p->greatest_count) : 0;
    Agedge_t *drawn =
        agedge(p->picture, p->nodes[edge->from->index], p->nodes[edge->to->index], NULL, true);
    set(drawn, "class", look->kind);
    set(drawn, "color", look->colour);
    set(drawn, "fontcolor", look->colour);
    set(drawn, "style", look->line);
    set(drawn, "arrowhead", look->arrow);
    set(drawn, "penwidth", arena_format(p->arena, "%.1f", look->pen + heat * HOTTEST_EXTRA_PEN));
    set_label(p, drawn, graph_edge_label(p->part->graph, edge));
    if (edge->entries.count > 0)
        set_link(p, drawn, "site", entry_id(edge->entries.items[0]));
}

/* The legend is part of the title, where it cannot disturb the layout. */
static void draw_title(Painter *p)
{
    const Diff *diff = p->part->graph->survey->diff;
    const char *caption = arena_format(p->arena, "%s%s%s.", diff ? diff_verdict(diff) : "",
                                       diff ? " " : "", graph_caption(p->part));
    Buffer label = { 0 };
    buffer_format(
        &label,
        "<table border=\"0\"><tr><td align=\"left\">%s</td></tr><tr><td align=\"left\">Legend:",
        graph_text_label(p->analyzer, caption));
    for (int look = 0; look < LOOK_COUNT; look++)
        if (p->uses_look[look])
            buffer_format(&label, "<font color=\"%s\">" GAP "%s %s</font>", looks[look].colour,
                          looks[look].sample, looks[look].legend);
    buffer_format(&label, "%s%s</td></tr></table>", p->shows_cause ? GAP "▣ a cause" : "",
                  p->greatest_count > 0 ? GAP "wider lines ran more often" : "");
    set_label(p, p->picture, analyzer_keep(p->analyzer, &label));
}

static void draw(Painter *p)
{
    const Subgraph *part = p->part;
    p->nodes = ARENA_ARRAY(p->arena, Agnode_t *, part->graph->nodes.count);
    for (uint32_t i = 0; i < part->edges.count; i++)
        p->greatest_count = fmax(p->greatest_count, part->edges.items[i]->count);
    start_picture(p);
    for (uint32_t i = 0; i < part->nodes.count; i++)
        draw_node(p, part->nodes.items[i]);
    for (uint32_t i = 0; i < part->edges.count; i++)
        draw_edge(p, part->edges.items[i]);
    draw_title(p);
}

static bool lay_out_and_render(Agraph_t *picture, GVC_t *context, const char *format, FILE *stream)
{
    if (strcmp(format, "png") == 0) {
        set(picture, "dpi", "120");
        set(picture, "size", "60,60");
    }
    bool is_done =
        gvLayout(context, picture, "dot") == 0 && gvRender(context, picture, format, stream) == 0;
    gvFreeLayout(context, picture);
    return is_done;
}

Bytes graph_render(const Subgraph *part, const char *format, bool has_links)
{
    Analyzer *analyzer = part->graph->survey->build->analyzer;
    Painter p = {
        .part = part, .analyzer = analyzer, .arena = &analyzer->arena, .has_links = has_links
    };
    bool is_dot = strcmp(format, "dot") == 0;
    if (!is_dot && part->edges.count > MOST_EDGES_LAID_OUT)
        analyzer_fail(analyzer,
                      "a picture holds at most %d edges, and this one has %s: narrow it with "
                      "--function, --depth or --path, or write a .dot file",
                      MOST_EDGES_LAID_OUT, describe_figure(p.arena, part->edges.count));
    draw(&p);

    /* Never freed: Graphviz's Pango plugin keeps a pointer into it, and reads that for the next
     * picture. */
    GVC_t *context = gvContext();
    Buffer output = { 0 };
    FILE *stream = checked_memory(open_memstream(&output.data, &output.length));
    agseterr(AGMAX);
    bool is_done = is_dot ? agwrite(p.picture, stream) == 0
                          : lay_out_and_render(p.picture, context, format, stream);
    fclose(stream);
    agclose(p.picture);
    Bytes picture = { arena_string(p.arena, output.data, output.length), output.length };
    buffer_free(&output);
    if (!is_done)
        analyzer_fail(analyzer, "Graphviz could not draw the graph as %s", format);
    return picture;
}
