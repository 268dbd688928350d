/* What debuggers and profilers read: how to unwind each function, and its source lines.
 * Addresses are offsets in the unit's code, and must not decrease. */
#ifndef INLAY_DWARF_H
#define INLAY_DWARF_H
#include "compiler/backend/output.h"

void dwarf_begin_function(Output *output, uint32_t address, uint32_t size);
/* From `address` on, the return address lies `frame_bytes` above the stack pointer. */
void dwarf_set_frame(Output *output, uint32_t address, uint32_t frame_bytes);
void dwarf_end_function(Output *output);

void dwarf_set_line(Output *output, uint32_t address, const Loc *loc);
/* Writes the lines, if there are any, after the last function. */
void dwarf_finish(Output *output);

#endif
