/* Speculation: copies a callee at a call to see what would be left of it, then discards the
 * copy. Within a trial, calls are inlined only where no trial is needed to decide. */
#ifndef INLAY_TRIAL_H
#define INLAY_TRIAL_H
#include "compiler/inlining/inliner.h"

/* Fills in size_after, removed and earned_by. */
void trial_run(Inliner *inliner, const Call *call, Code *callee, CallEvidence *evidence);

#endif
