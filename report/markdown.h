/* A survey as GitHub-flavoured Markdown that fits a pull request's comment: what matters most
 * comes first, and whatever is left out is counted. */
#ifndef INLAY_MARKDOWN_H
#define INLAY_MARKDOWN_H
#include "analyzer/survey.h"

enum { MARKDOWN_LIMIT = 65000 };

/* At most MARKDOWN_LIMIT bytes, in the analyzer's arena. */
Bytes markdown_report(Survey *survey);

#endif
