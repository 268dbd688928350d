/* Parallel moves: every source is read as it was before any destination is written. */
#ifndef INLAY_SHUFFLE_H
#define INLAY_SHUFFLE_H
#include "compiler/backend/machine.h"

typedef struct {
    Operand to, from;
    uint8_t progress;
} Move;

/* A zeroed Shuffle with its `function` set is ready, and is again after each flush. */
typedef struct {
    Function *function;
    VEC(Move) moves;
    uint32_t *first_reader; /* by place: 1 + the index of a move that reads it, or 0 */
    uint32_t *next_reader;  /* by move */
    uint32_t reader_capacity;
} Shuffle;

/* Destinations are distinct registers and slots; a source may also be an immediate. */
void shuffle_add(Shuffle *shuffle, Operand to, Operand from);
/* Inserts the moves, in linear time, before `next`. A cycle is broken through the float scratch
 * register, or the other if that is sure to be free. */
void shuffle_flush(Shuffle *shuffle, Block *block, Instr *next);

#endif
