/* What generated code and the runtime agree on: the layout of values, the state struct and the
 * tables of a unit. docs/runtime.md gives the instruction sequences. The header stands alone and
 * its constants also serve the runtime's assembly. */
#ifndef INLAY_ABI_H
#define INLAY_ABI_H

/* A header is the word before a block: its size in words, two zero bits, its tag. */
#define ABI_HEADER_SIZE_SHIFT 10
#define ABI_HEADER(words, tag) (((words) << ABI_HEADER_SIZE_SHIFT) | (tag))

#define ABI_TAG_FORCING 244
#define ABI_TAG_LAZY 246
#define ABI_TAG_CLOSURE 247
#define ABI_TAG_OBJECT 248
#define ABI_TAG_INFIX 249
#define ABI_TAG_FORWARD 250
#define ABI_TAG_ABSTRACT 251 /* From here on, blocks hold no values. */
#define ABI_TAG_STRING 252
#define ABI_TAG_DOUBLE 253
#define ABI_TAG_DOUBLE_ARRAY 254
#define ABI_TAG_CUSTOM 255

/* Field 1 of a closure: the arity in the top byte, and the distance in words from this closure to
 * the first variable of its set. */
#define ABI_CLOSURE_INFO(arity, variables) (((uint64_t)(arity) << 56) | ((variables) << 1) | 1)
#define ABI_CLOSURE_ARITY_OFFSET 15
#define ABI_MAX_ARITY 126

/* The most that one inline allocation may take from the nursery or the local stack. */
#define ABI_MAX_INLINE_BYTES 2097152

#define ABI_INTEGER_ARGUMENTS \
    10                         /* rax rbx rdi rsi rdx rcx r8 r9 r12 r13; the closure is in r10 \
                                */
#define ABI_FLOAT_ARGUMENTS 10 /* xmm0 to xmm9 */
#define ABI_EXCESS_ARGUMENTS 4096

/* Up to these numbers, caml_call_gc_N and caml_apply_N exist, and need no N in r11. */
#define ABI_MAX_FIXED_BYTES 128
#define ABI_MAX_FIXED_ARGUMENTS 6

/* Offsets in caml_state. */
#define ABI_STATE_YOUNG_LIMIT 0
#define ABI_STATE_YOUNG_POINTER 8
#define ABI_STATE_YOUNG_START 16
#define ABI_STATE_BARRIER_FLOOR 24
#define ABI_STATE_TRAP 32
#define ABI_STATE_LOCAL_TOP 40
#define ABI_STATE_STACK_TOP 48
#define ABI_STATE_BACKTRACE_ACTIVE 56
#define ABI_STATE_ARGUMENTS 64
#define ABI_STATE_EXCESS 144

/* The runtime defines the static block caml_exn_NAME for each; ids are -1, -2, ... */
#define ABI_EXCEPTIONS(X) \
    X(Out_of_memory, -1) \
    X(Sys_error, -2) \
    X(Failure, -3) \
    X(Invalid_argument, -4) \
    X(End_of_file, -5) \
    X(Division_by_zero, -6) \
    X(Not_found, -7) \
    X(Match_failure, -8) \
    X(Stack_overflow, -9) \
    X(Sys_blocked_io, -10) \
    X(Assert_failure, -11) \
    X(Undefined_recursive_module, -12)

#ifndef __ASSEMBLER__
#include <stdint.h>

/* An exception handler's record on the stack. */
typedef struct AbiTrap {
    struct AbiTrap *previous;
    uintptr_t local_top;
    const void *handler;
} AbiTrap;

typedef struct {
    volatile uintptr_t young_limit; /* An allocation that goes below takes the slow path. */
    uintptr_t young_pointer;        /* r15, while C code runs. */
    uintptr_t young_start;          /* Blocks from here up are young or local. */
    intptr_t barrier_floor;         /* Storing a smaller word needs no barrier. */
    AbiTrap *trap;
    uintptr_t local_top; /* The header of the newest local block. */
    uintptr_t stack_top; /* rsp at the latest call from OCaml to C. */
    intptr_t backtrace_active;
    intptr_t arguments[ABI_INTEGER_ARGUMENTS]; /* The runtime spills the registers here. */
    uint64_t excess[ABI_EXCESS_ARGUMENTS];     /* Arguments and results beyond the registers. */
} AbiState;

/* One call that may collect or raise. A unit lists them by increasing address. */
typedef struct {
    uint32_t return_offset; /* From the unit's code. */
    uint32_t layout;        /* Byte offset of an AbiLayout in the unit's layouts. */
} AbiFrame;

/* The live values of a frame. Calls with equal layouts may share one. */
typedef struct {
    uint32_t size;      /* Bytes from rsp before the call up to the function's return address. */
    uint32_t registers; /* At caml_call_gc: bit n for register n (rax 0, rcx 1, ... r14 14). */
    uint32_t pinned;    /* This many words just below the return address are values too. */
    uint32_t slot_count;
    uint32_t slots[]; /* Byte offsets from rsp before the call. */
} AbiLayout;

/* One step of a source position's inlining chain. Links are byte offsets in the unit's debug
 * data, where nothing lies at offset 0; names end with a zero byte. */
typedef struct {
    uint32_t inlined_into; /* The AbiLocation of the inlined call, or 0. */
    uint32_t file;
    uint32_t function;
    uint32_t line;
    uint32_t start_column;
    uint32_t end_column; /* From the start of the first line. */
} AbiLocation;

/* Added to the offset of a frame's location when the call raises. */
#define ABI_LOCATION_IS_RAISE 1

typedef struct {
    const char *name;
    uint16_t *semaphore; /* Not zero while the probe is enabled. */
} AbiProbe;

/* Every field is eight bytes, and zero where the unit has no such table. */
typedef struct {
    const void *entry; /* An OCaml function of no arguments that initialises the unit. */
    const char *code;  /* All of the unit's code lies in one range. */
    const char *code_end;
    const AbiFrame *frames;
    uint64_t frame_count;
    const char *layouts;
    const uint32_t *frame_locations; /* For each frame, the offset of its AbiLocation or 0. */
    const char *debug;
    const intptr_t *roots; /* Static blocks that can come to point into the heap. */
    uint64_t root_count;
    const AbiProbe *probes;
    uint64_t probe_count;
    const uint64_t *counters;
    uint64_t counter_count;
    const char *profile_description;
    uint64_t profile_description_length;
} AbiUnit;

#endif
#endif
