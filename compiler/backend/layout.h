/* The order of blocks in memory: likely paths fall through, loops are contiguous, and cold
 * blocks come last. Blocks that only jump are bypassed and dropped. */
#ifndef INLAY_LAYOUT_H
#define INLAY_LAYOUT_H
#include "compiler/backend/machine.h"

/* Reorders and renumbers the blocks of allocated code, once its frame is assigned.
 * `predecessors` are meaningless afterwards. */
void layout_blocks(Function *function);

#endif
