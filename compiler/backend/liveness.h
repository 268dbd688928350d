/* Which values are live where, how soon each is next used, and in which register. */
#ifndef INLAY_LIVENESS_H
#define INLAY_LIVENESS_H
#include "compiler/backend/machine.h"

/* The live values at one point of a block, with constant-time changes. */
typedef struct {
    Function *function;
    LiveValue *members;
    uint32_t count;
    uint32_t *places; /* by value: 1 + its index in `members`, or 0 */
    NextUse *uses;    /* see liveness_scan */
    uint32_t use_capacity;
} LiveSet;

/* Where very many values are live at once, gives the long-lived ones a slot for the whole
 * function. That bounds the size of live sets, and keeps all that follows linear. */
void liveness_pin(Function *function);

/* Sets each block's `live` and each loop's `pressure`, and returns a set for further scans. */
LiveSet *liveness_analyse(Function *function);

/* Walks `block` backwards, leaving in `set` what is live on entry. Distances count from there.
 * `set->uses` then holds, for the block's operands in order, the uses that follow each one's
 * instruction: first of its `value`, then of its `index`. */
void liveness_scan(LiveSet *set, Block *block);

/* What the instruction adds to a distance. */
static inline uint32_t instr_length(const Instr *instr)
{
    return instr->clobbers == ALL_REGISTERS ? DISTANCE_FAR : 1;
}

static inline LiveValue *live_find(const LiveSet *set, ValueId value)
{
    return set->places[value] ? &set->members[set->places[value] - 1] : NULL;
}

/* Makes `use` the next use of `value`, which thereby dies if its distance is DISTANCE_NEVER. */
void live_update(LiveSet *set, ValueId value, NextUse use);

#endif
