/* The stack frame of allocated code. Values whose lifetimes do not meet share a slot, and the
 * frame is set up only on the paths that need it. */
#ifndef INLAY_FRAME_H
#define INLAY_FRAME_H
#include "compiler/backend/machine.h"

/* Sets each slot's offset, the frame's size, and which blocks run with the frame. */
void frame_assign(Function *function);

/* From the stack pointer, of the record of the trap that has `depth` others around it. */
uint32_t frame_trap_offset(const Function *function, uint32_t depth);

#endif
