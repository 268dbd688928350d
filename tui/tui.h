/* `inlay tui`: the views on the real terminal. */
#ifndef INLAY_TUI_H
#define INLAY_TUI_H
#include "analyzer/survey.h"

/* Opens the builds in `analyzer`: the caller's at the start, and a fresh one at each reload. */
typedef Survey *SurveyLoader(void *context, Analyzer *analyzer);

/* Returns when the user quits. Without a terminal, or if the first load fails, it leaves by
 * analyzer_fail on `analyzer`, with the terminal restored. */
void tui_run(Analyzer *analyzer, SurveyLoader *load, void *context);

#endif
