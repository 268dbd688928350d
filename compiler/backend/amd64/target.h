/* What the portable passes know of x86-64: its registers, the operations of machine code before
 * and after register allocation, and its numbers in ELF and DWARF. */
#ifndef INLAY_AMD64_TARGET_H
#define INLAY_AMD64_TARGET_H
#include "compiler/support/base.h"

#include <elf.h>

/* In the order of their encodings. */
enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    XMM0,
    XMM15 = XMM0 + 15,
    REGISTER_COUNT,
    NO_REGISTER = 0xff,

    REGISTER_CLOSURE = R10,
    REGISTER_YOUNG = R15,
    REGISTER_SCRATCH = R11,
    REGISTER_FLOAT_SCRATCH = XMM15,
};

typedef uint8_t Register;
typedef uint32_t RegisterSet;

#define REGISTER_BIT(reg) ((RegisterSet)1 << (reg))
/* Those that may be allocated. */
#define WORD_REGISTERS (0x7fffU & ~REGISTER_BIT(RSP) & ~REGISTER_BIT(REGISTER_SCRATCH))
#define FLOAT_REGISTERS 0x7fff0000U
#define ALL_REGISTERS (WORD_REGISTERS | FLOAT_REGISTERS)

enum {
    IS_REMOVABLE = 1 << 0,   /* deleted when its result is unused */
    IS_TWO_ADDRESS = 1 << 1, /* the result may share a register with the first operand alone */
    IS_COMMUTATIVE = 1 << 2,
    IS_FIXED = 1 << 3,     /* every operand has a given register, and it has `clobbers` */
    IS_SAFEPOINT = 1 << 4, /* the collector may run */
    IS_CALL = 1 << 5,      /* needs an aligned frame */

    ARITHMETIC = IS_REMOVABLE | IS_TWO_ADDRESS,
    OCAML_CALL = IS_FIXED | IS_SAFEPOINT | IS_CALL,
};

/* The comments give the operands that are read. A "test" is two operands, compared as the
 * instruction's `test`, `condition` and `width` say. */
#define MACHINE_OPERATIONS(X) \
    X(MOVE, IS_REMOVABLE) /* between registers, slots and constants of either class */ \
    X(LOAD, IS_REMOVABLE) /* (memory); memory */ \
    X(STORE, 0)           /* (memory, value); memory */ \
    X(ADD_TO_MEMORY, 0)   /* (memory, word) */ \
    X(ADDRESS, IS_REMOVABLE) \
    X(ADD, ARITHMETIC | IS_COMMUTATIVE) \
    X(SUB, ARITHMETIC) \
    X(MUL, ARITHMETIC | IS_COMMUTATIVE) \
    X(AND, ARITHMETIC | IS_COMMUTATIVE) \
    X(OR, ARITHMETIC | IS_COMMUTATIVE) \
    X(XOR, ARITHMETIC | IS_COMMUTATIVE) \
    X(SHL, ARITHMETIC) \
    X(SHR, ARITHMETIC) \
    X(SAR, ARITHMETIC) \
    X(NEGATE, ARITHMETIC) \
    X(BYTE_SWAP, ARITHMETIC) /* width */ \
    X(SIGN_EXTEND, IS_REMOVABLE) \
    X(ZERO_EXTEND, IS_REMOVABLE) \
    X(MUL_HIGH, IS_REMOVABLE | IS_FIXED) /* (rdx), signed, by `number` */ \
    X(DIVIDE, IS_REMOVABLE | IS_FIXED)   /* (rax, rcx); number: whether the quotient can wrap */ \
    X(FADD, ARITHMETIC | IS_COMMUTATIVE) \
    X(FSUB, ARITHMETIC) \
    X(FMUL, ARITHMETIC | IS_COMMUTATIVE) \
    X(FDIV, ARITHMETIC) \
    X(FAND, ARITHMETIC) \
    X(FXOR, ARITHMETIC) \
    X(FSQRT, ARITHMETIC) \
    X(INT_TO_FLOAT, IS_REMOVABLE) \
    X(FLOAT_TO_INT, IS_REMOVABLE) \
    X(SET, IS_REMOVABLE)      /* (test): 0 or 1 */ \
    X(SELECT, IS_REMOVABLE)   /* (test, word if it holds, word if not) */ \
    X(CHECK_BOUND, 0)         /* (test) that must hold */ \
    X(ALLOCATE, IS_SAFEPOINT) /* number: bytes */ \
    X(BARRIER, 0)             /* (field, value); number: whether the value is new */ \
    X(PROBE, 0)               /* number: index */ \
    X(KEEP, 0)                /* (value) that must stay alive until here */ \
    X(RECEIVE, IS_FIXED)      /* defines the parameters, or the exception that was caught */ \
    X(CATCH, 0)               /* number: depth of the trap */ \
    X(POP_TRAP, 0)            /* number: depth of the trap */ \
    X(UNWIND_TRAP, 0)         /* the same, and restores the local stack */ \
    X(CALL, OCAML_CALL)       /* symbol */ \
    X(APPLY, OCAML_CALL)      /* number: of arguments; symbol: what handles other arities */ \
    X(C_CALL, OCAML_CALL) \
    X(PLAIN_C_CALL, IS_FIXED | IS_CALL) \
    /* The rest end a block. */ \
    X(JUMP, 0)      /* (arguments) */ \
    X(BRANCH, 0)    /* (test); to the first successor if it holds */ \
    X(SWITCH, 0)    /* (memory without its table); cases */ \
    X(PUSH_TRAP, 0) /* number: depth; the second successor catches */ \
    X(RETURN, IS_FIXED) \
    X(TAIL_CALL, IS_FIXED) \
    X(TAIL_APPLY, IS_FIXED) \
    X(RAISE, IS_FIXED) /* symbol */ \
    X(UNREACHABLE, 0)

/* Name, ELF type, bytes, and whether it is relative to its own address. */
#define RELOCATIONS(X) \
    X(WORD, R_X86_64_64, 8, false) \
    X(UNSIGNED, R_X86_64_32, 4, false) \
    X(SIGNED, R_X86_64_32S, 4, false) \
    X(RELATIVE, R_X86_64_PC32, 4, true) \
    X(BRANCH, R_X86_64_PLT32, 4, true)

enum {
    TARGET_ELF_MACHINE = EM_X86_64,
    TARGET_DWARF_STACK_POINTER = 7,
    TARGET_DWARF_RETURN_ADDRESS = 16,
};

/* The one of a non-empty set to take when nothing speaks for any: calls want it least. */
static inline Register register_pick(RegisterSet set)
{
    static const Register order[] = { R9, R8, R14, RBP, R13, R12, R10, RDX, RCX, RSI, RDI, RBX };
    if (set & FLOAT_REGISTERS)
        return 31 - __builtin_clz(set);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (set & REGISTER_BIT(order[i]))
            return order[i];
    return RAX;
}

#endif
