/* Register allocation, in one forward pass. Each block starts from the state that its best
 * predecessor leaves. A value is stored only on the path that evicts it, and loaded only where
 * it is used, so its range is split wherever that pays; the value evicted is the one whose next
 * use is farthest. Loops get their loads and stores done before they start. */
#ifndef INLAY_ALLOCATE_H
#define INLAY_ALLOCATE_H
#include "compiler/backend/liveness.h"
#include "compiler/backend/shuffle.h"

/* Replaces values by registers and slots, and records the roots of each safepoint. Marks the
 * values that need a slot, with their lifetimes. */
void allocate_registers(Function *function);

/* The rest is shared by allocate.c, which works within blocks, and allocate_edges.c. */
typedef struct {
    Function *function;
    LiveSet *live;
    Shuffle shuffle;
    RegisterState state;
    Register *registers; /* by value: where `state` has it */
    Register *previous;  /* by value: the last register that it had */
    Block *block;
    Instr *instr;
    uint64_t now;       /* the distance of `instr` from the start of its block */
    uint64_t next_call; /* likewise, of the next call in the block; or UINT64_MAX */
} Allocator;

/* To the value's next use, from the current instruction. */
static inline uint32_t allocator_distance(const Allocator *allocator, ValueId value)
{
    const LiveValue *live = live_find(allocator->live, value);
    if (live == NULL)
        return DISTANCE_NEVER;
    return live->use.distance > allocator->now ? live->use.distance - allocator->now : 0;
}

static inline RegisterSet allocator_class(const Allocator *allocator, ValueId value)
{
    bool is_float = machine_value(allocator->function, value)->class == CLASS_FLOAT;
    return is_float ? FLOAT_REGISTERS : WORD_REGISTERS;
}

void allocator_assign(Allocator *allocator, ValueId value, Register reg, bool is_dirty);
void allocator_release(Allocator *allocator, Register reg);
void allocator_restore(Allocator *allocator, const RegisterState *state);
/* Its register, or else its slot. */
Operand allocator_place(Allocator *allocator, ValueId value);
Operand allocator_slot(Allocator *allocator, ValueId value);
/* The best of a non-empty set of free registers. */
Register allocator_choose(const Allocator *allocator, ValueId value, RegisterSet available);
/* Of a non-empty set of used registers, the one whose value is needed last. */
Register allocator_victim(const Allocator *allocator, RegisterSet candidates);

/* Chooses the state in which the current block starts; `live` holds what is live there. */
void allocator_enter(Allocator *allocator);
/* Inserts the moves that turn the state at the end of `block` into its successor's. */
void allocator_connect(Allocator *allocator, Block *block);

#endif
