/* Gathers a diff's traced flips under their causes, adds up what each cost, and ranks them.
 * Leaves `flips` in the new order. */
#ifndef INLAY_CAUSES_H
#define INLAY_CAUSES_H
#include "analyzer/diff.h"

void rank_causes(Diff *diff);

#endif
