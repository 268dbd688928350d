#include "analyzer/graph_focus.h"

/* What still reads on one screen. Context gets less room than what was asked for. */
enum { MOST_NODES = 28, MOST_EDGES = 40, MOST_NODES_WITH_CONTEXT = 16 };
enum { DEPTH_AROUND_FUNCTIONS = 2, DEPTH_AROUND_CHANGES = 1 };
enum { LOOP_WEIGHT = 4, MISS_WEIGHT = 2, MOST_SITES_WEIGHED = 4, LONGEST_FAN = 6 };

typedef struct {
    Subgraph part;
    Arena *arena;
    bool *has_node, *has_edge; /* by index */
    bool is_adding_context;    /* which the user did not ask for */
} Picker;

static bool has_room(Picker *p, uint32_t new_nodes, uint32_t new_edges)
{
    uint32_t most_nodes = p->is_adding_context ? MOST_NODES_WITH_CONTEXT : MOST_NODES;
    bool fits = p->part.focus.in_full ||
                ((new_nodes == 0 || p->part.nodes.count + new_nodes <= most_nodes) &&
                 p->part.edges.count + new_edges <= MOST_EDGES);
    p->part.is_abridged |= !fits;
    return fits;
}

static void pick_node(Picker *p, CallNode *node)
{
    if (node == NULL || p->has_node[node->index] || !has_room(p, 1, 0))
        return;
    p->has_node[node->index] = true;
    vec_push(p->arena, &p->part.nodes, node);
}

/* Returns whether it is in the picture now. */
static bool pick_edge(Picker *p, CallEdge *edge)
{
    uint32_t new_nodes =
        !p->has_node[edge->from->index] + (edge->to != edge->from && !p->has_node[edge->to->index]);
    if (!p->has_edge[edge->index] && has_room(p, new_nodes, 1)) {
        pick_node(p, edge->from);
        pick_node(p, edge->to);
        p->has_edge[edge->index] = true;
        vec_push(p->arena, &p->part.edges, edge);
    }
    return p->has_edge[edge->index];
}

/* Without a profile: calls in loops, calls that a number refused, and repeated calls. */
static double weight_of(const CallEdge *edge)
{
    const Decision *final = edge->site->final;
    if (is_known(edge->count))
        return edge->count;
    if (decision_is(final, REASON_COLD) || edge->from == edge->to)
        return 0;
    return fmin(edge->sites, MOST_SITES_WEIGHED) * (1 + LOOP_WEIGHT * edge->loop_depth) *
           (decision_margin(final) < 0 ? MISS_WEIGHT : 1);
}

static int by_importance(const void *left, const void *right)
{
    const CallEdge *a = *(CallEdge *const *)left, *b = *(CallEdge *const *)right;
    int order = COMPARE(b->flip != NULL, a->flip != NULL);
    if (order == 0 && a->flip == NULL)
        order = COMPARE(b->history != EDGE_KEPT, a->history != EDGE_KEPT);
    if (order == 0 && a->flip == NULL)
        order = COMPARE(weight_of(b), weight_of(a));
    return order != 0 ? order : COMPARE(a->index, b->index);
}

static void append_edges(Arena *arena, CallEdges *list, const CallEdges *more)
{
    for (uint32_t i = 0; i < more->count; i++)
        vec_push(arena, list, more->items[i]);
}

/* One direction of a breadth-first walk: callers of callers, or callees of callees. */
typedef struct {
    bool is_outward;
    CallNodes frontier;
    bool *is_reached;
} Walk;

/* The edges that leave the frontier, the most important first. */
static CallEdges edges_ahead(Picker *p, Walk *walk)
{
    CallEdges ahead = { 0 };
    for (uint32_t i = 0; i < walk->frontier.count; i++) {
        const CallNode *node = walk->frontier.items[i];
        walk->is_reached[node->index] = true;
        append_edges(p->arena, &ahead, walk->is_outward ? &node->outgoing : &node->incoming);
    }
    VEC_SORT(&ahead, by_importance);
    walk->frontier = (CallNodes){ 0 };
    return ahead;
}

static void follow(Picker *p, Walk *walk, CallEdge *edge)
{
    CallNode *next = walk->is_outward ? edge->to : edge->from;
    bool is_outside_build = next->function == NULL || next->function->is_imported;
    if (p->is_adding_context && (is_outside_build || edge->count == 0))
        return;
    if (!pick_edge(p, edge) || walk->is_reached[next->index])
        return;
    walk->is_reached[next->index] = true;
    vec_push(p->arena, &walk->frontier, next);
}

/* Callers and callees take turns, so that a popular function does not hide what it calls. */
static void grow(Picker *p, int depth)
{
    Walk walks[2];
    for (int i = 0; i < 2; i++)
        walks[i] =
            (Walk){ i, p->part.nodes, ARENA_ARRAY(p->arena, bool, p->part.graph->nodes.count) };
    for (; depth > 0 && walks[0].frontier.count + walks[1].frontier.count > 0; depth--) {
        CallEdges ahead[] = { edges_ahead(p, &walks[0]), edges_ahead(p, &walks[1]) };
        for (uint32_t i = 0; i < ahead[0].count || i < ahead[1].count; i++)
            for (int side = 0; side < 2; side++)
                if (i < ahead[side].count)
                    follow(p, &walks[side], ahead[side].items[i]);
    }
}

/* Loops, and the calls between functions that are in the picture anyway. */
static void pick_inner_edges(Picker *p)
{
    const CallEdges *edges = &p->part.graph->edges;
    for (uint32_t i = 0; i < edges->count; i++)
        if (p->has_node[edges->items[i]->from->index] && p->has_node[edges->items[i]->to->index])
            pick_edge(p, edges->items[i]);
}

static void pick_chain(Picker *p, const Flip *flip)
{
    for (uint32_t i = 0; i < flip->steps.count; i++)
        if (flip->steps.items[i].function != NULL)
            pick_node(p, call_graph_node_named(p->part.graph, flip->steps.items[i].function));
}

/* The first pass caps each callee's flips, so that one cause leaves room for the next. */
static void pick_changes(Picker *p)
{
    const CallGraph *graph = p->part.graph;
    uint32_t *fans = ARENA_ARRAY(p->arena, uint32_t, graph->nodes.count);
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < graph->edges.count && graph->edges.items[i]->flip; i++) {
            CallEdge *edge = graph->edges.items[i];
            if ((pass > 0 || fans[edge->to->index]++ < LONGEST_FAN) && pick_edge(p, edge))
                pick_chain(p, edge->flip);
        }
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->cause || graph->nodes.items[i]->allocations_gained != 0)
            pick_node(p, graph->nodes.items[i]);
    bool has_flips = p->part.nodes.count > 0;
    for (uint32_t i = 0; !has_flips && i < graph->edges.count; i++)
        if (graph->edges.items[i]->history != EDGE_KEPT)
            pick_edge(p, graph->edges.items[i]);
}

/* The heaviest call, then the heaviest that joins the picture, and so on: where that dries
 * up, it starts afresh. One connected story reads better than scattered pairs. */
static void pick_heaviest(Picker *p)
{
    CallEdges edges = { 0 };
    append_edges(p->arena, &edges, &p->part.graph->edges);
    VEC_SORT(&edges, by_importance);
    bool keeps_order = p->part.focus.in_full || p->part.graph->survey->build->has_profile;
    for (uint32_t first = 0; first < edges.count && pick_edge(p, edges.items[first]); first++)
        for (uint32_t i = first; !keeps_order && i < edges.count; i++) {
            CallEdge *edge = edges.items[i];
            bool joins = p->has_node[edge->from->index] || p->has_node[edge->to->index];
            if (joins && !p->has_edge[edge->index] && weight_of(edge) > 1 && pick_edge(p, edge))
                i = first;
        }
}

Subgraph graph_focus(const CallGraph *graph, Focus focus)
{
    Arena *arena = graph->survey->arena;
    Picker p = { .part = { .graph = graph, .focus = focus },
                 .arena = arena,
                 .has_node = ARENA_ARRAY(arena, bool, graph->nodes.count),
                 .has_edge = ARENA_ARRAY(arena, bool, graph->edges.count) };
    int depth = DEPTH_AROUND_FUNCTIONS;
    for (uint32_t i = 0; i < focus.functions.count; i++)
        pick_node(&p, call_graph_node_named(graph, focus.functions.items[i]));
    if (focus.functions.count == 0 && (!focus.in_full || focus.depth != DEFAULT_DEPTH)) {
        pick_changes(&p);
        depth = DEPTH_AROUND_CHANGES;
        p.is_adding_context = focus.depth == DEFAULT_DEPTH && p.part.nodes.count > 0;
    }
    if (p.part.nodes.count > 0)
        grow(&p, focus.depth == DEFAULT_DEPTH ? depth : focus.depth);
    else if (focus.functions.count == 0)
        pick_heaviest(&p);
    pick_inner_edges(&p);
    return p.part;
}
