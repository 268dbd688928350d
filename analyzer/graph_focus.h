/* The part of a call graph that fits in one readable picture. It grows outwards from the
 * chosen functions; failing those, from what a comparison found; failing that, it is the
 * heaviest calls. */
#ifndef INLAY_GRAPH_FOCUS_H
#define INLAY_GRAPH_FOCUS_H
#include "analyzer/call_graph.h"

enum { DEFAULT_DEPTH = -1 };

typedef struct {
    Names functions;
    int depth;    /* how many calls away to go, or DEFAULT_DEPTH */
    bool in_full; /* however large the picture gets */
} Focus;

typedef struct {
    const CallGraph *graph;
    Focus focus;
    CallNodes nodes;
    CallEdges edges;
    bool is_abridged; /* something within the focus did not fit */
} Subgraph;

Subgraph graph_focus(const CallGraph *graph, Focus focus);

#endif
