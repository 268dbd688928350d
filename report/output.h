/* Reports and pictures as files. The end of the file's name chooses the format, and a file is
 * written whole or not at all. Failure goes to analyzer_fail. */
#ifndef INLAY_OUTPUT_H
#define INLAY_OUTPUT_H
#include "analyzer/graph_focus.h"

/* These fail on an unknown format or folder: call them before any long work. */
void output_check_report(Analyzer *analyzer, const char *path);
void output_check_graph(Analyzer *analyzer, const char *path);

/* FILE.html, .md or .sarif */
void output_report(Survey *survey, const char *path);
/* FILE.dot, .svg, .png or .pdf */
void output_graph(const Subgraph *part, const char *path);

#endif
