/* The words in a picture of the call graph. Labels are in Graphviz's HTML-like syntax, and
 * live in the analyzer's arena. */
#ifndef INLAY_GRAPH_LABELS_H
#define INLAY_GRAPH_LABELS_H
#include "analyzer/graph_focus.h"

const char *graph_text_label(Analyzer *analyzer, const char *text);
const char *graph_node_label(const CallGraph *graph, const CallNode *node);
/* Empty if the style of its line says all there is. */
const char *graph_edge_label(const CallGraph *graph, const CallEdge *edge);

/* The name of the unit that the node is drawn in, or NULL. */
const Symbol *graph_node_unit(const CallGraph *graph, const CallNode *node);

#endif
