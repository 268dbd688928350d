/* A survey as one HTML file that needs nothing else. The summary, the graph and the IR are
 * written here as markup; the scripts in assets/ draw the sites, the source and the plot from
 * data in the page, and route between them all by the fragment of the address. */
#ifndef INLAY_HTML_H
#define INLAY_HTML_H
#include "analyzer/survey.h"

/* In the analyzer's arena. */
Bytes html_report(Survey *survey);

#endif
