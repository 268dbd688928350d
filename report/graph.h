/* Pictures of the call graph, built with libcgraph and rendered with libgvc. */
#ifndef INLAY_REPORT_GRAPH_H
#define INLAY_REPORT_GRAPH_H
#include "analyzer/graph_focus.h"

/* The picture in one of Graphviz's formats. DOT comes without a layout; the others fail on a
 * graph too large to lay out in reasonable time. With `has_links`, nodes and edges lead to
 * the sites of the HTML report. */
Bytes graph_render(const Subgraph *part, const char *format, bool has_links);

/* "24 of 1,310 functions, around the flips" */
const char *graph_caption(const Subgraph *part);

#endif
