/* The x86-64 instructions of one function, with marks between them. The same list is encoded
 * into the object and printed as text, and the assembler encodes that text to the same bytes. */
#ifndef INLAY_AMD64_LISTING_H
#define INLAY_AMD64_LISTING_H
#include "compiler/backend/output.h"

typedef enum {
    FORM_ARITHMETIC, /* the opcode is the operation's digit */
    FORM_MOVE,
    FORM_TEST,
    FORM_LOAD,     /* to a register */
    FORM_STORE,    /* from a register */
    FORM_MULTIPLY, /* to a register, by `number` */
    FORM_UNARY,    /* the opcode is followed by a digit */
    FORM_INDIRECT, /* likewise, and eight bytes wide whatever `width` says */
    FORM_SHIFT,    /* the opcode is a digit */
    FORM_IN_OPCODE,
    FORM_PLAIN,
    FORM_SYMBOL,
    FORM_LABEL, /* names label `number` */
    FORM_MARK,  /* no instruction */
} Form;

/* Name, text, form, prefix, opcode, and the width of the source where that is not `width`.
 * In a text, ? stands for the condition and # for the width. */
#define MNEMONICS(X) \
    X(ADD, "add#", ARITHMETIC, 0, 0, 0) \
    X(OR, "or#", ARITHMETIC, 0, 1, 0) \
    X(AND, "and#", ARITHMETIC, 0, 4, 0) \
    X(SUB, "sub#", ARITHMETIC, 0, 5, 0) \
    X(XOR, "xor#", ARITHMETIC, 0, 6, 0) \
    X(CMP, "cmp#", ARITHMETIC, 0, 7, 0) \
    X(MOV, "mov#", MOVE, 0, 0, 0) \
    X(TEST, "test#", TEST, 0, 0, 0) \
    X(LEA, "lea#", LOAD, 0, 0x8d, 0) \
    X(IMUL, "imul#", LOAD, 0, 0x0faf, 0) \
    X(CMOV, "cmov?", LOAD, 0, 0x0f40, 0) \
    X(MOVZB, "movzb#", LOAD, 0, 0x0fb6, 1) \
    X(MOVZW, "movzw#", LOAD, 0, 0x0fb7, 2) \
    X(MOVSB, "movsb#", LOAD, 0, 0x0fbe, 1) \
    X(MOVSW, "movsw#", LOAD, 0, 0x0fbf, 2) \
    X(MOVSL, "movsl#", LOAD, 0, 0x63, 4) \
    X(IMUL_BY, "imul#", MULTIPLY, 0, 0x69, 0) \
    X(NEG, "neg#", UNARY, 0, 0xf703, 0) \
    X(IMUL_WIDE, "imul#", UNARY, 0, 0xf705, 0) \
    X(IDIV, "idiv#", UNARY, 0, 0xf707, 0) \
    X(SET, "set?", UNARY, 0, 0x0f9000, 0) \
    X(CALL_AT, "call", INDIRECT, 0, 0xff02, 0) \
    X(JMP_AT, "jmp", INDIRECT, 0, 0xff04, 0) \
    X(SHL, "shl#", SHIFT, 0, 4, 0) \
    X(SHR, "shr#", SHIFT, 0, 5, 0) \
    X(SAR, "sar#", SHIFT, 0, 7, 0) \
    X(BSWAP, "bswap", IN_OPCODE, 0, 0x0fc8, 0) \
    X(CQO, "cqto", PLAIN, 0, 0x4899, 0) \
    X(RET, "ret", PLAIN, 0, 0xc3, 0) \
    X(NOP, "nop", PLAIN, 0, 0x90, 0) \
    X(UD2, "ud2", PLAIN, 0, 0x0f0b, 0) \
    X(MOVAPS, "movaps", LOAD, 0, 0x0f28, 0) \
    X(MOVSD_LOAD, "movsd", LOAD, 0xf2, 0x0f10, 0) \
    X(MOVSD_STORE, "movsd", STORE, 0xf2, 0x0f11, 0) \
    X(MOVSS_STORE, "movss", STORE, 0xf3, 0x0f11, 0) \
    X(MOVQ_TO_FLOAT, "movq", LOAD, 0x66, 0x0f6e, 0) \
    X(MOVQ_TO_WORD, "movq", STORE, 0x66, 0x0f7e, 0) \
    X(ADDSD, "addsd", LOAD, 0xf2, 0x0f58, 0) \
    X(SUBSD, "subsd", LOAD, 0xf2, 0x0f5c, 0) \
    X(MULSD, "mulsd", LOAD, 0xf2, 0x0f59, 0) \
    X(DIVSD, "divsd", LOAD, 0xf2, 0x0f5e, 0) \
    X(SQRTSD, "sqrtsd", LOAD, 0xf2, 0x0f51, 0) \
    X(ANDPS, "andps", LOAD, 0, 0x0f54, 0) \
    X(XORPS, "xorps", LOAD, 0, 0x0f57, 0) \
    X(UCOMISD, "ucomisd", LOAD, 0x66, 0x0f2e, 0) \
    X(CVTSI2SD, "cvtsi2sd#", LOAD, 0xf2, 0x0f2a, 0) \
    X(CVTTSD2SI, "cvttsd2si", LOAD, 0xf2, 0x0f2c, 0) \
    X(CVTSS2SD, "cvtss2sd", LOAD, 0xf3, 0x0f5a, 0) \
    X(CVTSD2SS, "cvtsd2ss", LOAD, 0xf2, 0x0f5a, 0) \
    X(CALL, "call", SYMBOL, 0, 0xe8, 0) \
    X(JMP_OUT, "jmp", SYMBOL, 0, 0xe9, 0) \
    X(JMP, "jmp", LABEL, 0, 0xe9, 0) \
    X(JCC, "j?", LABEL, 0, 0x0f80, 0) \
    X(LEA_LABEL, "leaq", LABEL, 0, 0x4c8d1d, 0) /* to the scratch register */ \
    X(LABEL, "", MARK, 0, 0, 0)                 /* number */ \
    X(ALIGN, "", MARK, 0, 0, 0) \
    X(FRAME, "", MARK, 0, 0, 0)  /* number: the bytes that are set up from here on */ \
    X(RETURN, "", MARK, 0, 0, 0) /* the call of `source` returns here */ \
    X(LINE, "", MARK, 0, 0, 0)   /* loc */ \
    X(PROBE, "", MARK, 0, 0, 0)  /* number */ \
    X(TABLE, "", MARK, 0, 0, 0)  /* to: its symbol; `number` labels */

#define AS_ENUM(id, ...) X86_##id,
typedef enum { MNEMONICS(AS_ENUM) } Mnemonic;
#undef AS_ENUM

typedef struct {
    const char *text;
    Form form;
    uint8_t prefix;
    uint32_t opcode;
    uint8_t source_width;
} MnemonicInfo;

extern const MnemonicInfo mnemonic_info[];

/* Name, text and encoding, in pairs of opposites: first as in Condition, then the parity flag. */
#define FLAG_CONDITIONS(X) \
    X(EQ, "e", 4) \
    X(NE, "ne", 5) \
    X(LT, "l", 12) \
    X(GE, "ge", 13) \
    X(GT, "g", 15) \
    X(LE, "le", 14) \
    X(BELOW, "b", 2) \
    X(NOT_BELOW, "ae", 3) \
    X(ABOVE, "a", 7) \
    X(NOT_ABOVE, "be", 6) \
    X(UNORDERED, "p", 10) \
    X(ORDERED, "np", 11)

#define AS_ENUM(id, ...) FLAGS_##id,
typedef enum { FLAGS_ALWAYS = -1, FLAG_CONDITIONS(AS_ENUM) } Flags;
#undef AS_ENUM

enum { CODE_ALIGNMENT = 16, CACHE_LINE_BYTES = 64 };

typedef struct {
    uint8_t bytes[15];
    uint8_t length;
    uint8_t displacement_at, immediate_at; /* of a field that names a symbol, or 0 */
} Encoding;

/* Operands are registers, immediates and memory. Float instructions are four bytes wide unless
 * they have a word operand. */
typedef struct {
    Mnemonic mnemonic : 8;
    Flags flags : 8;
    uint8_t width;
    bool is_short; /* of a jump */
    Encoding encoding;
    uint32_t offset; /* from the start of the function */
    int32_t number;
    Operand to, from;
    union {
        const Instr *source;
        const Loc *loc;
        const uint32_t *labels;
    };
} Line;

typedef struct {
    Output *output;
    const Function *function;
    VEC(Line) lines;
    uint32_t label_count;
    uint32_t *label_offsets;
    uint32_t address; /* in the unit's code */
    bool has_aligned_loop;
} Listing;

/* A function moves to the next multiple of this, if that is less than CODE_ALIGNMENT away. Without
 * a loop, it only avoids starting at the very end of a cache line. */
static inline uint32_t listing_alignment(const Listing *listing)
{
    return listing->has_aligned_loop ? CODE_ALIGNMENT : CACHE_LINE_BYTES;
}

/* Sets the line's encoding. For FORM_LABEL, that is the long one, with a zero distance. */
void line_encode(Line *line);

/* Appends the function to the object, with its symbol and its entries in every table. Jumps are
 * as short as they can be. Returns its size. */
uint32_t listing_assemble(Listing *listing);

/* Prints an assembled function. Text for the assembler defines the symbol, has labels that are
 * unique in the unit, and pins the size of jumps, since the unit's tables hold offsets. The other
 * kind is equal for equal code. */
void listing_print(const Listing *listing, bool for_assembler, Buffer *out);

#endif
