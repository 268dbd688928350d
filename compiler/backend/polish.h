/* Small savings between neighbouring blocks, which show only once registers are known. */
#ifndef INLAY_POLISH_H
#define INLAY_POLISH_H
#include "compiler/backend/machine.h"

/* Runs after frame_assign and before layout_blocks, which drops the blocks that this empties or
 * bypasses. With `keeps_locations`, code from different places in the source stays apart. */
void polish_blocks(Function *function, bool keeps_locations);

#endif
