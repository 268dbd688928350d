/* Who calls whom, and what became of the calls. A node is a function together with its wrapper
 * and its copies of the same name; an edge gathers the calls between two nodes that share an
 * outcome and a history. A copy that inlining made has an edge of its own only if it fared
 * differently from its original. A comparison overlays what flipped, came and went. */
#ifndef INLAY_CALL_GRAPH_H
#define INLAY_CALL_GRAPH_H
#include "analyzer/survey.h"

typedef struct CallNode CallNode;

typedef enum { EDGE_KEPT, EDGE_FLIPPED, EDGE_ADDED, EDGE_REMOVED } EdgeHistory;

/* A function's recursion is an edge to itself, with the outcome of a loop. */
typedef struct {
    CallNode *from, *to;
    EdgeHistory history;
    const Site *site; /* the one whose numbers stand for all: the closest to its limit */
    const Flip *flip; /* the first, in an EDGE_FLIPPED */
    Entries entries;  /* none in an EDGE_REMOVED */
    uint32_t sites, loop_depth;
    Figure count;   /* executions, with a profile */
    uint32_t index; /* in the graph's edges */
} CallEdge;

typedef VEC(CallEdge *) CallEdges;
typedef VEC(CallNode *) CallNodes;

struct CallNode {
    const Symbol *name;
    Function *function; /* NULL if the records only name it */
    const Cause *cause; /* the edit of this very function, if that flipped anything */
    CallEdges incoming, outgoing;
    uint32_t indirect_calls;
    int allocations_gained; /* heap allocation sites, through flips */
    uint32_t index;         /* in the graph's nodes */
};

typedef struct {
    Survey *survey;
    CallNodes nodes;
    CallEdges edges; /* flips first, in the order of the diff */
    Map nodes_by_function, nodes_by_name, edges_by_key, loops;
} CallGraph;

CallGraph *call_graph_new(Survey *survey);

/* These return NULL for a function that the graph lacks. */
CallNode *call_graph_node(const CallGraph *graph, const Function *function);
CallNode *call_graph_node_named(const CallGraph *graph, const Symbol *name);
/* NULL too for an entry that is no call. */
CallNode *call_graph_callee(const CallGraph *graph, const Entry *entry);

/* The size of the node's function in the older build. */
Figure call_node_size_before(const CallGraph *graph, const CallNode *node);

#endif
