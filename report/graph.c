#include "report/graph.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "report/graph_labels.h"
#include "report/markup.h"

#include <graphviz/gvc.h>
#include <string.h>

/* The time of dot's layout grows much faster than the graph. */
enum { MOST_EDGES_LAID_OUT = 600, HEAVIEST_PEN = 4 };

#define FONT "Helvetica"
#define INK "#1f2328"
#define FAINT "#6e7781"

/* How an edge is drawn. The line tells the outcome even without colour; `kind` is also its
 * class, by which the HTML report recolours it. */
typedef struct {
    const char *legend, *kind, *colour, *line, *arrow;
    double pen;
} Look;

enum { LOOK_TAKEN, LOOK_SPECIALISED, LOOK_MISSED, LOOK_REMOVED, LOOK_FLIPPED, LOOK_COUNT = 7 };

static const Look looks[LOOK_COUNT] = {
    [LOOK_TAKEN] = { "inlined, or a loop", "taken", "#3b6ea5", "solid", "normal", 1 },
    [LOOK_SPECIALISED] = { "specialised", "specialised", "#8250df", "solid", "odiamond", 1 },
    [LOOK_MISSED] = { "still a call", "missed", "#9a6700", "dashed", "empty", 1 },
    [LOOK_REMOVED] = { "removed", "gone", FAINT, "dotted", "vee", 1 },
    [LOOK_FLIPPED + EFFECT_REGRESSION] = { "regression", "regression", "#cf222e", "dashed", "empty", 2.6 },
    [LOOK_FLIPPED + EFFECT_IMPROVEMENT] = { "improvement", "improvement", "#1a7f37", "solid", "normal", 2.6 },
    [LOOK_FLIPPED + EFFECT_NEUTRAL] = { "neutral flip", "neutral", FAINT, "solid", "dot", 2.6 },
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

/* The names of subgraphs and nodes are ours: users' text goes only in labels. */
static Agraph_t *cluster_of(Painter *p, const char *key, const char *title)
{
    char *name = arena_format(p->arena, "cluster_%s", key);
    Agraph_t *cluster = agsubg(p->picture, name, false);
    if (cluster != NULL)
        return cluster;
    cluster = agsubg(p->picture, name, true);
    set_label(p, cluster, graph_text_label(p->analyzer, title));
    set(cluster, "style", "rounded,filled");
    set(cluster, "fillcolor", "#f6f8fa");
    set(cluster, "color", "#d0d7de");
    return cluster;
}

static void mark_as_cause(Agnode_t *drawn)
{
    set(drawn, "class", "cause");
    set(drawn, "fillcolor", "#fff8c5");
    set(drawn, "color", INK);
    set(drawn, "peripheries", "2");
}

static void draw_node(Painter *p, const CallNode *node)
{
    const Symbol *unit = graph_node_unit(p->part->graph, node);
    Agraph_t *home = p->picture;
    if (unit != NULL)
        home = cluster_of(p, arena_format(p->arena, "%08x", (uint32_t)unit->hash), unit->text);
    Agnode_t *drawn = agnode(home, arena_format(p->arena, "f%u", node->index), true);
    p->nodes[node->index] = drawn;
    set_label(p, drawn, graph_node_label(p->part->graph, node));
    set_link(p, drawn, "function", node->name->text);
    if (node->cause != NULL)
        mark_as_cause(drawn);
    p->shows_cause |= node->cause != NULL;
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

static Agedge_t *draw_line(Painter *p, Agnode_t *from, Agnode_t *to, int look, double extra_pen)
{
    Agedge_t *drawn = agedge(p->picture, from, to, NULL, true);
    set(drawn, "class", looks[look].kind);
    set(drawn, "color", looks[look].colour);
    set(drawn, "fontcolor", looks[look].colour);
    set(drawn, "style", looks[look].line);
    set(drawn, "arrowhead", looks[look].arrow);
    set(drawn, "penwidth", arena_format(p->arena, "%.1f", looks[look].pen + extra_pen));
    return drawn;
}

static void draw_edge(Painter *p, const CallEdge *edge)
{
    int look = look_of(edge);
    p->uses_look[look] = true;
    double heat = edge->count > 0 ? sqrt(edge->count / p->greatest_count) : 0;
    Agedge_t *drawn = draw_line(p, p->nodes[edge->from->index], p->nodes[edge->to->index], look,
                                heat * (HEAVIEST_PEN - 1));
    set_label(p, drawn, graph_edge_label(p->part->graph, edge));
    if (edge->entries.count > 0)
        set_link(p, drawn, "site", entry_id(edge->entries.items[0]));
}

static Agnode_t *legend_node(Painter *p, const char *name, const char *text)
{
    Agnode_t *node = agnode(cluster_of(p, "legend", "Legend"), (char *)name, true);
    set(node, "label", text);
    set(node, "fontsize", "9");
    set(node, "height", "0.1");
    set(node, "margin", "0.05,0.01");
    return node;
}

static void draw_legend(Painter *p)
{
    for (int look = LOOK_COUNT; look-- > 0;) {
        if (!p->uses_look[look])
            continue;
        Agnode_t *ends[] = { legend_node(p, arena_format(p->arena, "key%d", look), looks[look].legend),
                             legend_node(p, arena_format(p->arena, "tip%d", look), "") };
        for (int i = 0; i < 2; i++) {
            set(ends[i], "shape", "plaintext");
            set(ends[i], "style", "solid");
        }
        set(ends[1], "width", "0.01");
        draw_line(p, ends[0], ends[1], look, 0);
    }
    if (p->shows_cause)
        mark_as_cause(legend_node(p, "cause", "a cause"));
}

static void draw_title(Painter *p)
{
    const Survey *survey = p->part->graph->survey;
    const char *title = arena_format(
        p->arena, "%s%s%s%s.", survey->diff ? diff_verdict(survey->diff) : "", survey->diff ? " " : "",
        graph_caption(p->part), p->greatest_count > 0 ? "; wider lines ran more often" : "");
    set_label(p, p->picture, graph_text_label(p->analyzer, title));
}

static void draw(Painter *p)
{
    const Subgraph *part = p->part;
    p->nodes = ARENA_ARRAY(p->arena, Agnode_t *, part->graph->nodes.count);
    for (uint32_t i = 0; i < part->edges.count; i++)
        p->greatest_count = fmax(p->greatest_count, part->edges.items[i]->count);
    start_picture(p);
    draw_title(p);
    for (uint32_t i = 0; i < part->nodes.count; i++)
        draw_node(p, part->nodes.items[i]);
    for (uint32_t i = 0; i < part->edges.count; i++)
        draw_edge(p, part->edges.items[i]);
    draw_legend(p);
}

static bool lay_out_and_render(Agraph_t *picture, GVC_t *context, const char *format, FILE *stream)
{
    if (strcmp(format, "png") == 0) {
        set(picture, "dpi", "120");
        set(picture, "size", "60,60");
    }
    bool is_done = gvLayout(context, picture, "dot") == 0 &&
                   gvRender(context, picture, format, stream) == 0;
    gvFreeLayout(context, picture);
    return is_done;
}

Bytes graph_render(const Subgraph *part, const char *format, bool has_links)
{
    Analyzer *analyzer = part->graph->survey->build->analyzer;
    Painter p = { .part = part, .analyzer = analyzer, .arena = &analyzer->arena, .has_links = has_links };
    bool is_dot = strcmp(format, "dot") == 0;
    if (!is_dot && part->edges.count > MOST_EDGES_LAID_OUT)
        analyzer_fail(analyzer,
                      "a picture holds at most %d edges, and this one has %s: narrow it with "
                      "--function, --depth or --path, or write a .dot file",
                      MOST_EDGES_LAID_OUT, describe_figure(p.arena, part->edges.count));
    /* Labels may read a unit, which can fail: nothing but the graph is open by then. */
    draw(&p);

    GVC_t *context = gvContext();
    Buffer output = { 0 };
    FILE *stream = checked_memory(open_memstream(&output.data, &output.length));
    agseterr(AGMAX);
    bool is_done = is_dot ? agwrite(p.picture, stream) == 0
                          : lay_out_and_render(p.picture, context, format, stream);
    fclose(stream);
    agclose(p.picture);
    gvFreeContext(context);
    Bytes picture = { arena_string(p.arena, output.data, output.length), output.length };
    buffer_free(&output);
    if (!is_done)
        analyzer_fail(analyzer, "Graphviz could not draw the graph as %s", format);
    return picture;
}
