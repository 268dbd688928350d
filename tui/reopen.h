/* Finding the user's place again after a reload, by the names and ids that survive a rebuild.
 * The model that the place is in must still be alive. */
#ifndef INLAY_REOPEN_H
#define INLAY_REOPEN_H
#include "tui/view.h"

/* Makes it point into `graph`. False if its cause or function is gone. */
bool reopen_subject(const CallGraph *graph, Subject *subject);
/* Whether they are about the same cause, decision and function. */
bool subjects_agree(Subject a, Subject b);
/* Gives `view` the options and folds of `old`, and the selection if it still has that row. */
void reopen_position(View *view, const View *old);

#endif
