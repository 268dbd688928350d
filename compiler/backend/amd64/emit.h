/* From allocated and ordered machine code to a listing. The slow paths of allocations, barriers,
 * bounds checks and unknown calls go in the next gap outside tight loops, so that most jumps to
 * them are short. */
#ifndef INLAY_AMD64_EMIT_H
#define INLAY_AMD64_EMIT_H
#include "compiler/backend/amd64/listing.h"

Listing *emit_function(Output *output, const Function *function);

/* The rest is shared by the files named emit*.c. */
typedef struct {
    const Instr *instr;
    uint32_t label, resume;
    uint32_t frame_bytes;
} SlowPath;

typedef struct {
    Listing *listing;
    Output *output;
    const Function *function;
    VEC(SlowPath) slow_paths;
    uint32_t frame_bytes;    /* that are set up at this point */
    uint32_t bound_error[2]; /* the labels that failed checks share, without and with a frame */
    uint32_t table_count;
    bool falls_through; /* from the last block into the next */
    bool favours_size;  /* the block runs seldom */
    const Loc *loc;
} Emitter;

/* emit.c */
Line *emit_mark(Emitter *emitter, Mnemonic mnemonic, uint32_t number);
void emit_jump(Emitter *emitter, Flags flags, uint32_t label);
Operand emit_state(Emitter *emitter, int offset);
/* Describes the call just emitted, if the collector or a backtrace needs that. */
void emit_descriptor(Emitter *emitter, const Instr *instr);
void emit_note_frame(Emitter *emitter, uint32_t bytes);
void emit_note_line(Emitter *emitter, const Loc *loc);

/* emit_checked.c */
void emit_allocate(Emitter *emitter, const Instr *instr);
void emit_barrier(Emitter *emitter, const Instr *instr);
void emit_check_bound(Emitter *emitter, const Instr *instr);
/* `transfer` is an indirect call or jump. */
void emit_apply(Emitter *emitter, const Instr *instr, Mnemonic transfer);
/* Those that the above have put off. Control must not fall into them. */
void emit_slow_paths(Emitter *emitter);

/* emit_data.c */

/* Slots become memory. The result is valid until the next line. */
Line *emit_line(Emitter *emitter, Mnemonic mnemonic, uint8_t width, Operand to, Operand from);
/* Between any two places, or from an immediate. Leaves the flags alone. */
void emit_move(Emitter *emitter, Operand to, Operand from);
/* Performs the instruction's test, and returns when it holds. The equality of floats needs
 * FLAGS_ORDERED too, and their inequality also holds if FLAGS_UNORDERED. */
Flags emit_test(Emitter *emitter, const Instr *instr);
/* An instruction that only computes, loads or stores. */
void emit_data(Emitter *emitter, const Instr *instr);

static inline bool is_float_equality(const Instr *instr)
{
    return instr->test == TEST_FLOAT && instr->condition <= COND_NE;
}

#define NO_OPERAND ((Operand){ 0 })
#define SCRATCH operand_register(REGISTER_SCRATCH)

#endif
