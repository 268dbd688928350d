/* The runtime's descriptors of calls: what is live there, and under -g, where in the source
 * they are, through every level of inlining. */
#ifndef INLAY_FRAME_TABLE_H
#define INLAY_FRAME_TABLE_H
#include "compiler/backend/output.h"

/* Describes the call that `instr` makes and that returns to `address`, when `frame_bytes` of
 * the function's frame are set up. Addresses must increase. An instruction that is no safepoint
 * is one that raises. */
void frame_table_add(Output *output, const Function *function, const Instr *instr, uint32_t address,
                     uint32_t frame_bytes);

#endif
