#include "analyzer/call_graph.h"

#include "compiler/support/hash.h"

CallNode *call_graph_node(const CallGraph *graph, const Function *function)
{
    return map_get(&graph->nodes_by_function, MAP_KEY(function));
}

CallNode *call_graph_node_named(const CallGraph *graph, const Symbol *name)
{
    return map_get(&graph->nodes_by_name, MAP_KEY(name));
}

CallNode *call_graph_callee(const CallGraph *graph, const Entry *entry)
{
    if (entry->site->kind != SITE_CALL || entry_function(entry) == NULL)
        return NULL;
    const Function *callee = site_function(entry->site);
    CallNode *node = callee ? call_graph_node(graph, callee) : NULL;
    return node ? node : call_graph_node_named(graph, entry_function(entry));
}

static CallNode *add_node(CallGraph *graph, const Symbol *name, Function *function)
{
    Arena *arena = graph->survey->arena;
    CallNode *node = ARENA_NEW(arena, CallNode);
    *node = (CallNode){ .name = name, .function = function, .index = graph->nodes.count };
    vec_push(arena, &graph->nodes, node);
    if (call_graph_node_named(graph, name) == NULL)
        map_put(arena, &graph->nodes_by_name, MAP_KEY(name), node);
    return node;
}

/* Each caller describes an imported function anew, so those are told apart by name alone. */
static CallNode *node_of_name(CallGraph *graph, const Symbol *name, Function *description)
{
    CallNode *node = call_graph_node_named(graph, name);
    return node ? node : add_node(graph, name, description);
}

static CallNode *node_of_function(CallGraph *graph, Function *function)
{
    CallNode *node = call_graph_node(graph, function);
    if (node != NULL)
        return node;
    const Survey *survey = graph->survey;
    Function *plainest = survey_newer(survey, unit_function(function->unit, function->name));
    node = call_graph_node(graph, plainest);
    if (node == NULL)
        node = plainest->is_imported ? node_of_name(graph, plainest->name, plainest)
                                     : add_node(graph, plainest->name, plainest);
    map_put(survey->arena, &graph->nodes_by_function, MAP_KEY(plainest), node);
    map_put(survey->arena, &graph->nodes_by_function, MAP_KEY(function), node);
    return node;
}

static CallNode *node_of_callee(CallGraph *graph, const Site *site)
{
    Function *callee = site_function(site);
    return callee ? node_of_function(graph, callee)
                  : node_of_name(graph, site->final->function, NULL);
}

static uint64_t edge_key(CallEdge edge)
{
    uint64_t key = hash_combine(edge.from->index + 1, edge.to->index);
    key = hash_combine(key, edge.history << 8 | edge.site->final->outcome);
    if (edge.flip != NULL)
        key = hash_combine(key, edge.flip->before->final->outcome << 8 | edge.flip->effect);
    return key | 1;
}

static CallEdge *edge_like(CallGraph *graph, CallEdge wanted)
{
    Arena *arena = graph->survey->arena;
    CallEdge **edge = (CallEdge **)map_slot(arena, &graph->edges_by_key, edge_key(wanted));
    if (*edge == NULL) {
        wanted.index = graph->edges.count;
        wanted.count = ABSENT;
        *edge = arena_copy(arena, &wanted, sizeof wanted);
        vec_push(arena, &graph->edges, *edge);
        vec_push(arena, &wanted.from->outgoing, *edge);
        vec_push(arena, &wanted.to->incoming, *edge);
    }
    return *edge;
}

/* The edge of the call that inlining copied, if the copy fared just the same. */
static CallEdge *original_of(CallGraph *graph, CallEdge copy)
{
    const Flip *flip = copy.flip;
    while (flip != NULL && flip->parent != NULL && !flip->is_beneath && flip->parent->is_listed)
        flip = flip->parent;
    if (copy.site->via == NULL || copy.site->kind != SITE_CALL || (flip && flip == copy.flip))
        return NULL;
    if (flip != NULL) {
        copy.from = node_of_function(graph, flip->site->caller);
        return edge_like(graph, copy);
    }
    copy.from = call_graph_node_named(graph, copy.site->owner);
    return copy.from ? map_get(&graph->edges_by_key, edge_key(copy)) : NULL;
}

/* The edge's site is a call with a known callee, or a loop. */
static CallEdge *add_site(CallGraph *graph, Function *caller, CallEdge edge, Figure count)
{
    const Site *site = edge.site;
    edge.to = node_of_callee(graph, site->final->function ? site : edge.flip->before);
    edge.from = site->kind == SITE_LOOP ? edge.to : node_of_function(graph, caller);
    CallEdge *original = original_of(graph, edge);
    CallEdge *whole = original ? original : edge_like(graph, edge);
    whole->sites += original == NULL;
    whole->count = figure_add(whole->count, count);
    if (site->final->loop_depth > whole->loop_depth)
        whole->loop_depth = site->final->loop_depth;
    if (fabs(decision_margin(site->final)) < fabs(decision_margin(whole->site->final)))
        whole->site = site;
    return whole;
}

/* A wrapper's call of its own body is not recursion, and a loop's edge tells of what is. */
static bool needs_no_edge(const CallGraph *graph, const Site *site)
{
    const Function *caller = site->caller;
    if (site->kind == SITE_CALL && site->final->function == caller->name)
        return caller->is_wrapper || map_get(&graph->loops, MAP_KEY(caller->name)) != NULL;
    return site->final->eliminated;
}

static void add_entry(CallGraph *graph, const Entry *entry, EdgeHistory history)
{
    const Site *site = entry->site;
    const Flip *flip = entry->flip;
    if (site->kind == SITE_ALLOC) {
        if (flip != NULL && flip->effect != EFFECT_NEUTRAL)
            node_of_function(graph, entry->caller)->allocations_gained +=
                (site->final->outcome == OUTCOME_HEAP) -
                (flip->before->final->outcome == OUTCOME_HEAP);
    } else if (entry_function(entry) == NULL) {
        node_of_function(graph, entry->caller)->indirect_calls += !site->final->eliminated;
    } else if (flip != NULL || !needs_no_edge(graph, site)) {
        CallEdge like = { .history = history, .site = site, .flip = flip };
        CallEdge *edge = add_site(graph, entry->caller, like, entry_count(entry));
        vec_push(graph->survey->arena, &edge->entries, entry);
    }
}

static void add_unflipped(CallGraph *graph, const Map *added, bool originals)
{
    const Entries *entries = &graph->survey->entries;
    for (uint32_t i = 0; i < entries->count; i++) {
        const Entry *entry = entries->items[i];
        if (entry->flip == NULL && entry_is_original(entry) == originals)
            add_entry(graph, entry, map_get(added, MAP_KEY(entry->site)) ? EDGE_ADDED : EDGE_KEPT);
    }
}

static void add_removed(CallGraph *graph, const Site *site)
{
    if (site->kind != SITE_ALLOC && site->final->function != NULL && !needs_no_edge(graph, site))
        add_site(graph, site->caller, (CallEdge){ .history = EDGE_REMOVED, .site = site },
                 site->count);
}

static void mark_cause(CallGraph *graph, const Cause *cause)
{
    CallNode *node = call_graph_node_named(graph, cause->name);
    if (node != NULL && cause->kind == CAUSE_EDIT)
        node->cause = cause;
}

CallGraph *call_graph_new(Survey *survey)
{
    survey_load(survey);
    CallGraph *graph = ARENA_NEW(survey->arena, CallGraph);
    graph->survey = survey;
    for (uint32_t i = 0; i < survey->functions.count; i++)
        node_of_function(graph, survey->functions.items[i]);
    for (uint32_t i = 0; i < survey->entries.count; i++) {
        const Entry *entry = survey->entries.items[i];
        if (entry->site->kind == SITE_LOOP)
            map_put(survey->arena, &graph->loops, MAP_KEY(entry->caller->name), entry);
    }
    for (uint32_t i = 0; i < survey->flips.count; i++)
        add_entry(graph, survey->flips.items[i], EDGE_FLIPPED);

    const Diff *diff = survey->diff;
    Map added = { 0 };
    for (uint32_t i = 0; diff != NULL && i < diff->added.count; i++)
        map_put(survey->arena, &added, MAP_KEY(diff->added.items[i]), diff);
    /* Originals go first, so that their copies can join them. */
    add_unflipped(graph, &added, true);
    add_unflipped(graph, &added, false);
    for (uint32_t i = 0; diff != NULL && i < diff->removed.count; i++)
        add_removed(graph, diff->removed.items[i]);
    for (uint32_t i = 0; diff != NULL && i < diff->causes.count; i++)
        mark_cause(graph, diff->causes.items[i]);
    return graph;
}

Figure call_node_size_before(const CallGraph *graph, const CallNode *node)
{
    const Survey *survey = graph->survey;
    if (survey->diff == NULL || node->function == NULL)
        return ABSENT;
    if (node->function->unit->build != survey->build)
        return node->function->size;
    const Function *partner = diff_function_partner(survey->diff, node->function);
    return partner ? partner->size : ABSENT;
}
