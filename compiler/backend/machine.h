/* The machine code of one function: basic blocks of the target's operations. Selection makes it
 * over values, each defined once, by an instruction or as a block's parameter; register
 * allocation rewrites it in place over registers and slots. No edge leads from a block with
 * several successors to one with several predecessors, so every edge has a place for moves.
 * It all lives in one arena. */
#ifndef INLAY_MACHINE_H
#define INLAY_MACHINE_H
#include "compiler/backend/object.h"
#include "compiler/cps/unit.h"

#define AS_ENUM(id, flags) M_##id,
typedef enum { MACHINE_OPERATIONS(AS_ENUM) } MachineOp;
#undef AS_ENUM

extern const uint8_t machine_flags[];

typedef struct Block Block;
typedef struct Instr Instr;

/* An index in Function.values; 0 is no value. */
typedef uint32_t ValueId;

typedef enum { CLASS_ROOT, CLASS_WORD, CLASS_FLOAT } ValueClass;

typedef struct {
    ValueClass class : 8;
    bool in_memory; /* it never gets a register, and may be stored to: a cell, or pinned */
    bool is_pinned; /* it owns a slot throughout, so its liveness is not tracked */
    bool has_slot;
    uint32_t use_count;
    ValueId partner;      /* one whose register it would do well to share */
    uint32_t first, last; /* positions that enclose its lifetime */
    uint32_t offset;      /* of its slot, from the stack pointer */
} Value;

typedef enum {
    OPERAND_NONE,
    OPERAND_VALUE,
    OPERAND_IMMEDIATE, /* symbol + number; the bits of a float */
    OPERAND_MEMORY,    /* at symbol + number + value (or reg) + scale * index (or index_reg) */
    OPERAND_REGISTER,
    OPERAND_SLOT, /* that of `value` */
} OperandKind;

typedef struct {
    OperandKind kind : 4;
    bool accepts_slot : 1; /* a value that the instruction can read from memory */
    uint8_t scale;
    Register reg; /* of a value: the one that it must be in, or else a wish */
    Register index_reg;
    ValueId value, index;
    SymbolId symbol;
    int64_t number;
} Operand;

typedef enum { TEST_COMPARE, TEST_BITS, TEST_FLOAT } TestKind;

/* What is live at a safepoint, for the collector. */
typedef struct {
    RegisterSet registers;
    uint32_t slot_count;
    ValueId slots[];
} Roots;

/* Where in the source an instruction comes from. */
typedef struct {
    const Loc *loc;
    const Origin *inlined_at;
} Position;

struct Instr {
    Instr *previous, *next;
    MachineOp op : 8;
    TestKind test : 4;
    Condition condition : 4; /* TEST_BITS compares the operands' `and` with zero */
    Memory memory : 8;
    uint8_t width;     /* in bytes */
    bool reuses_flags; /* a branch whose test was just performed */
    RegisterSet clobbers;
    uint32_t result_count, operand_count;
    SymbolId symbol;
    uint32_t position;
    int64_t number;
    Position source;
    union {
        Roots *roots;    /* of a safepoint */
        uint32_t *cases; /* of a switch: `number` indexes of successors */
    };
    Operand operands[]; /* the results, then what is read */
};

/* Distances are in instructions. A call or a loop's exit counts as FAR. */
enum { DISTANCE_FAR = 1 << 12, DISTANCE_MAX = 1 << 28, DISTANCE_NEVER = 1 << 29 };

typedef struct {
    uint32_t distance;
    Register wish; /* where that use wants the value, if anywhere */
} NextUse;

typedef struct {
    ValueId value;
    NextUse use;
} LiveValue;

/* Where the live values are: each in at most one register, and in its slot unless that
 * register is dirty. */
typedef struct {
    ValueId holders[REGISTER_COUNT];
    RegisterSet used, dirty;
} RegisterState;

typedef struct Loop {
    struct Loop *parent;
    uint32_t depth;
    bool has_call; /* outside cold blocks */
    bool has_inner_loop;
    uint32_t pressure[2]; /* the most words, and floats, that are live at once */
} Loop;

typedef VEC(Block *) Blocks;

struct Block {
    Instr *first, *last;
    VEC(ValueId) params; /* consecutive */
    Blocks successors, predecessors;
    Block *catcher; /* where the innermost trap in force leads */
    Loop *loop;
    uint32_t index; /* in Function.blocks */
    bool is_cold;
    bool is_unlikely; /* less likely than its siblings */
    bool is_catcher;

    /* Set by machine_order. */
    bool is_visited;
    bool is_loop_header; /* itself or a later block jumps to it */
    bool has_call;
    bool avoids_calls; /* a path from its loop's header gets through it without one */

    /* Set by liveness and allocation. */
    VEC(LiveValue) live; /* on entry, with the parameters that are used */
    RegisterState *entry, *exit;

    /* Set by frame_assign and layout_blocks. */
    bool enters_framed, is_framed;
    bool is_placed, is_aligned, is_copied;
    bool copies_successor; /* in place of its jump */
    uint32_t waiting;
};

typedef struct {
    Arena *arena;
    Code *code;
    VEC(Value) values;
    Blocks blocks;     /* the entry first; in reverse postorder, and at last in memory order */
    VEC(Loop *) loops; /* outer before inner */

    /* The frame, upwards: C arguments, traps, slots, pinned roots, the return address. */
    uint32_t outgoing_bytes;
    uint32_t trap_depth;
    uint32_t pinned_roots;
    uint32_t frame_bytes;
} Function;

static inline Operand operand_value(ValueId value)
{
    return (Operand){ OPERAND_VALUE, .reg = NO_REGISTER, .index_reg = NO_REGISTER, .value = value };
}

static inline Operand operand_immediate(SymbolId symbol, int64_t number)
{
    return (Operand){ OPERAND_IMMEDIATE, .reg = NO_REGISTER, .index_reg = NO_REGISTER,
                      .symbol = symbol, .number = number };
}

static inline Operand operand_number(int64_t number)
{
    return operand_immediate(0, number);
}

static inline Operand operand_register(Register reg)
{
    return (Operand){ OPERAND_REGISTER, .reg = reg, .index_reg = NO_REGISTER };
}

static inline Operand operand_slot(ValueId value)
{
    return (Operand){ OPERAND_SLOT, .reg = NO_REGISTER, .index_reg = NO_REGISTER, .value = value };
}

/* `base` may be NO_REGISTER. */
static inline Operand operand_at(Register base, SymbolId symbol, int64_t offset)
{
    return (Operand){ OPERAND_MEMORY,           .scale = 1,       .reg = base,
                      .index_reg = NO_REGISTER, .symbol = symbol, .number = offset };
}

static inline bool operand_is_number(const Operand *operand)
{
    return operand->kind == OPERAND_IMMEDIATE && operand->symbol == 0;
}

static inline bool fits_int32(int64_t number)
{
    return number == (int32_t)number;
}

static inline Operand *instr_inputs(Instr *instr)
{
    return instr->operands + instr->result_count;
}

static inline bool instr_is(const Instr *instr, unsigned flags)
{
    return (machine_flags[instr->op] & flags) != 0;
}

static inline Value *machine_value(const Function *function, ValueId value)
{
    return &function->values.items[value];
}

static inline uint32_t block_loop_depth(const Block *block)
{
    return block->loop ? block->loop->depth : 0;
}

static inline bool block_is_join(const Block *block)
{
    return block->predecessors.count > 1 || block->params.count > 0;
}

/* Removes the lowest register from a non-empty set. */
static inline Register register_take(RegisterSet *set)
{
    Register reg = __builtin_ctz(*set);
    *set &= *set - 1;
    return reg;
}

ValueId machine_new_value(Function *function, ValueClass class);
Block *machine_new_block(Function *function);
void machine_link(Function *function, Block *from, Block *to);

/* With zeroed operands, and in no block. */
Instr *instr_new(Function *function, MachineOp op, uint32_t result_count, uint32_t input_count);
/* Before `next`, or last when that is NULL. */
void block_insert(Block *block, Instr *next, Instr *instr);
void block_insert_move(Function *function, Block *block, Instr *next, Operand to, Operand from);
void block_remove(Block *block, Instr *instr);

/* Lists the blocks that `entry` reaches, in reverse postorder, with their predecessors. */
void machine_order(Function *function, Block *entry);
/* Deletes the instructions that only compute unused values, and numbers the rest. */
void machine_sweep(Function *function);

#endif
