/* The layout of OCaml blocks, as both static data and allocating code need it. */
#ifndef INLAY_BLOCKS_H
#define INLAY_BLOCKS_H
#include "compiler/backend/output.h"

typedef VEC(Operand) Words;

/* In words from the start of the group's block: where function `index` lies, or for
 * `function_count`, the first captured value. */
uint32_t closure_offset(Output *output, const Group *group, uint32_t index);

/* These append immediates: the header, and whatever precedes the contents. */
void closure_prefix(Output *output, const Group *group, Arena *arena, Words *words);
void box_prefix(Output *output, BoxKind box, Arena *arena, Words *words);

/* Writes the unit's live statics, and lists the roots among them. */
void statics_write(Output *output);

#endif
