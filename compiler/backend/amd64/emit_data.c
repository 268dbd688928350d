/* The instructions that compute, load and store. */
#include "compiler/backend/amd64/emit.h"

Line *emit_line(Emitter *emitter, Mnemonic mnemonic, uint8_t width, Operand to, Operand from)
{
    const Function *function = emitter->function;
    if (to.kind == OPERAND_SLOT)
        to = operand_at(RSP, 0, machine_value(function, to.value)->offset);
    if (from.kind == OPERAND_SLOT)
        from = operand_at(RSP, 0, machine_value(function, from.value)->offset);
    Listing *listing = emitter->listing;
    vec_push(function->arena, &listing->lines,
             (Line){ mnemonic, FLAGS_ALWAYS, width, .to = to, .from = from });
    return &vec_last(&listing->lines);
}

static bool is_register(Operand operand, Register reg)
{
    return operand.kind == OPERAND_REGISTER && operand.reg == reg;
}

static bool is_float_register(Operand operand)
{
    return operand.kind == OPERAND_REGISTER && operand.reg >= XMM0;
}

static void move_to_float(Emitter *emitter, Operand to, Operand from)
{
    if (from.kind == OPERAND_IMMEDIATE && from.number == 0)
        emit_line(emitter, X86_XORPS, 4, to, to);
    else if (from.kind == OPERAND_IMMEDIATE)
        emit_line(emitter, X86_MOVSD_LOAD, 4, to,
                  output_literal(emitter->output, from.number, false));
    else if (is_float_register(from))
        emit_line(emitter, X86_MOVAPS, 4, to, from);
    else if (from.kind == OPERAND_REGISTER)
        emit_line(emitter, X86_MOVQ_TO_FLOAT, 8, to, from);
    else
        emit_line(emitter, X86_MOVSD_LOAD, 4, to, from);
}

void emit_move(Emitter *emitter, Operand to, Operand from)
{
    bool is_immediate = from.kind == OPERAND_IMMEDIATE;
    if (to.kind == OPERAND_REGISTER && is_register(from, to.reg))
        return;
    if (is_float_register(to)) {
        move_to_float(emitter, to, from);
    } else if (is_float_register(from)) {
        bool to_word = to.kind == OPERAND_REGISTER;
        emit_line(emitter, to_word ? X86_MOVQ_TO_WORD : X86_MOVSD_STORE, to_word ? 8 : 4, to, from);
    } else if (to.kind == OPERAND_REGISTER) {
        bool is_narrow = is_immediate && from.number == (uint32_t)from.number;
        emit_line(emitter, X86_MOV, is_narrow ? 4 : 8, to, from);
    } else if (from.kind == OPERAND_REGISTER || (is_immediate && fits_int32(from.number))) {
        emit_line(emitter, X86_MOV, 8, to, from);
    } else {
        emit_move(emitter, SCRATCH, from);
        emit_move(emitter, to, SCRATCH);
    }
}

Flags emit_test(Emitter *emitter, const Instr *instr)
{
    Operand left = instr->operands[instr->result_count];
    Operand right = instr->operands[instr->result_count + 1];
    if (instr->test == TEST_FLOAT)
        emit_line(emitter, X86_UCOMISD, 4, left, right);
    else if (instr->test == TEST_BITS)
        emit_line(emitter, X86_TEST, instr->width, left, right);
    else if (left.kind == OPERAND_REGISTER && operand_is_number(&right) && right.number == 0)
        emit_line(emitter, X86_TEST, instr->width, left, left);
    else
        emit_line(emitter, X86_CMP, instr->width, left, right);
    return (Flags)instr->condition;
}

static void emit_load(Emitter *emitter, const Instr *instr)
{
    static const struct {
        Mnemonic mnemonic;
        uint8_t width;
    } loads[] = {
        [MEMORY_U8] = { X86_MOVZB, 4 },  [MEMORY_S8] = { X86_MOVSB, 8 },
        [MEMORY_U16] = { X86_MOVZW, 4 }, [MEMORY_S16] = { X86_MOVSW, 8 },
        [MEMORY_S32] = { X86_MOVSL, 8 }, [MEMORY_FLOAT32] = { X86_CVTSS2SD, 4 },
    };
    Operand to = instr->operands[0], from = instr->operands[1];
    if (instr->memory == MEMORY_WORD || instr->memory == MEMORY_FLOAT64) {
        emit_move(emitter, to, from);
        return;
    }
    if (instr->memory == MEMORY_FLOAT32)
        emit_move(emitter, to, operand_number(0));
    emit_line(emitter, loads[instr->memory].mnemonic, loads[instr->memory].width, to, from);
}

static void emit_store(Emitter *emitter, const Instr *instr)
{
    Operand to = instr->operands[0], from = instr->operands[1];
    if (instr->memory == MEMORY_WORD || instr->memory == MEMORY_FLOAT64) {
        emit_move(emitter, to, from);
    } else if (instr->memory == MEMORY_FLOAT32) {
        Operand single = operand_register(REGISTER_FLOAT_SCRATCH);
        emit_move(emitter, single, from);
        emit_line(emitter, X86_CVTSD2SS, 4, single, single);
        emit_line(emitter, X86_MOVSS_STORE, 4, to, single);
    } else {
        uint8_t width = instr->memory == MEMORY_S32 ? 4 : instr->memory >= MEMORY_U16 ? 2 : 1;
        if (from.kind == OPERAND_IMMEDIATE)
            from.number = width == 4 ? (int32_t)from.number : from.number & ((1 << 8 * width) - 1);
        emit_line(emitter, X86_MOV, width, to, from);
    }
}

static void emit_two_address(Emitter *emitter, const Instr *instr, Mnemonic mnemonic, uint8_t width)
{
    emit_move(emitter, instr->operands[0], instr->operands[1]);
    emit_line(emitter, mnemonic, width, instr->operands[0],
              instr->operand_count > 2 ? instr->operands[2] : NO_OPERAND);
}

static void emit_add(Emitter *emitter, const Instr *instr)
{
    Operand to = instr->operands[0], left = instr->operands[1], right = instr->operands[2];
    bool is_simple = right.kind == OPERAND_REGISTER || right.kind == OPERAND_IMMEDIATE;
    if (left.kind != OPERAND_REGISTER || left.reg == to.reg || !is_simple) {
        emit_two_address(emitter, instr, X86_ADD, 8);
        return;
    }
    Operand address = operand_at(left.reg, right.symbol, right.number);
    if (right.kind == OPERAND_REGISTER)
        address.index_reg = right.reg;
    emit_line(emitter, X86_LEA, 8, to, address);
}

static void emit_multiply(Emitter *emitter, const Instr *instr)
{
    if (instr->operands[2].kind == OPERAND_IMMEDIATE)
        emit_line(emitter, X86_IMUL_BY, 8, instr->operands[0], instr->operands[1])->number =
            (int32_t)instr->operands[2].number;
    else
        emit_two_address(emitter, instr, X86_IMUL, 8);
}

/* A variable count must be in rcx, whose contents wait in the scratch register meanwhile. */
static void emit_shift(Emitter *emitter, const Instr *instr, Mnemonic mnemonic)
{
    Operand to = instr->operands[0], count = instr->operands[2], rcx = operand_register(RCX);
    if (count.kind == OPERAND_IMMEDIATE || is_register(count, RCX)) {
        emit_two_address(emitter, instr, mnemonic, 8);
        return;
    }
    emit_move(emitter, to, instr->operands[1]);
    emit_move(emitter, SCRATCH, rcx);
    emit_move(emitter, rcx, count);
    emit_line(emitter, mnemonic, 8, to.reg == RCX ? SCRATCH : to, rcx);
    emit_move(emitter, rcx, SCRATCH);
}

static void emit_set(Emitter *emitter, const Instr *instr)
{
    Operand to = instr->operands[0];
    Flags flags = emit_test(emitter, instr);
    emit_line(emitter, X86_SET, 1, to, NO_OPERAND)->flags = flags;
    if (is_float_equality(instr)) {
        bool is_equal = flags == FLAGS_EQ;
        emit_line(emitter, X86_SET, 1, SCRATCH, NO_OPERAND)->flags =
            is_equal ? FLAGS_ORDERED : FLAGS_UNORDERED;
        emit_line(emitter, is_equal ? X86_AND : X86_OR, 1, to, SCRATCH);
    }
    emit_line(emitter, X86_MOVZB, 4, to, to);
}

static void emit_select(Emitter *emitter, const Instr *instr)
{
    Operand to = instr->operands[0], chosen = instr->operands[3], other = instr->operands[4];
    Flags flags = emit_test(emitter, instr);
    if (is_register(chosen, to.reg) ||
        (chosen.kind == OPERAND_IMMEDIATE && !is_register(other, to.reg))) {
        chosen = instr->operands[4];
        other = instr->operands[3];
        flags ^= 1;
    }
    emit_move(emitter, to, other);
    if (chosen.kind == OPERAND_IMMEDIATE) {
        emit_move(emitter, SCRATCH, chosen);
        chosen = SCRATCH;
    }
    emit_line(emitter, X86_CMOV, 8, to, chosen)->flags = flags;
}

/* The smallest integer divided by -1 would trap, so that divisor becomes 1, and the dividend
 * changes its sign. */
static void emit_divide(Emitter *emitter, const Instr *instr)
{
    Operand rax = operand_register(RAX), rcx = operand_register(RCX);
    if (instr->number) {
        emit_move(emitter, SCRATCH, rax);
        emit_line(emitter, X86_NEG, 8, SCRATCH, NO_OPERAND);
        emit_line(emitter, X86_CMP, 8, rcx, operand_number(-1));
        emit_line(emitter, X86_CMOV, 8, rax, SCRATCH)->flags = FLAGS_EQ;
        emit_move(emitter, SCRATCH, operand_number(1));
        emit_line(emitter, X86_CMOV, 8, rcx, SCRATCH)->flags = FLAGS_EQ;
    }
    emit_line(emitter, X86_CQO, 8, NO_OPERAND, NO_OPERAND);
    emit_line(emitter, X86_IDIV, 8, rcx, NO_OPERAND);
}

/* The operations that are one two-address instruction. */
static const struct {
    Mnemonic mnemonic;
    uint8_t width;
} plain_operations[] = {
    [M_SUB] = { X86_SUB, 8 },    [M_OR] = { X86_OR, 8 },      [M_XOR] = { X86_XOR, 8 },
    [M_NEGATE] = { X86_NEG, 8 }, [M_FADD] = { X86_ADDSD, 4 }, [M_FSUB] = { X86_SUBSD, 4 },
    [M_FMUL] = { X86_MULSD, 4 }, [M_FDIV] = { X86_DIVSD, 4 }, [M_FAND] = { X86_ANDPS, 4 },
    [M_FXOR] = { X86_XORPS, 4 },
};

void emit_data(Emitter *emitter, const Instr *instr)
{
    MachineOp op = instr->op;
    Operand to = instr->operands[0], from = instr->operands[1];
    if (op == M_MOVE) {
        emit_move(emitter, to, from);
    } else if (op == M_LOAD) {
        emit_load(emitter, instr);
    } else if (op == M_STORE) {
        emit_store(emitter, instr);
    } else if (op == M_ADDRESS) {
        emit_line(emitter, X86_LEA, 8, to, from);
    } else if (op == M_ADD) {
        emit_add(emitter, instr);
    } else if (op == M_ADD_TO_MEMORY) {
        emit_line(emitter, X86_ADD, 8, to, from);
    } else if (op == M_MUL) {
        emit_multiply(emitter, instr);
    } else if (op == M_AND) {
        const Operand *mask = &instr->operands[2];
        emit_two_address(emitter, instr, X86_AND,
                         operand_is_number(mask) && mask->number >= 0 ? 4 : 8);
    } else if (op == M_SHL || op == M_SHR || op == M_SAR) {
        emit_shift(emitter, instr, op == M_SHL ? X86_SHL : op == M_SHR ? X86_SHR : X86_SAR);
    } else if (op == M_BYTE_SWAP) {
        emit_two_address(emitter, instr, X86_BSWAP, instr->width);
    } else if (op == M_SIGN_EXTEND) {
        emit_line(emitter, X86_MOVSL, 8, to, from);
    } else if (op == M_ZERO_EXTEND) {
        emit_line(emitter, X86_MOV, 4, to, from);
    } else if (op == M_MUL_HIGH) {
        emit_move(emitter, operand_register(RAX), operand_number(instr->number));
        emit_line(emitter, X86_IMUL_WIDE, 8, from, NO_OPERAND);
    } else if (op == M_DIVIDE) {
        emit_divide(emitter, instr);
    } else if (op == M_FSQRT) {
        emit_move(emitter, to, from);
        emit_line(emitter, X86_SQRTSD, 4, to, to);
    } else if (op == M_INT_TO_FLOAT) {
        /* The conversion keeps the register's upper half, and would wait for it. */
        emit_move(emitter, to, operand_number(0));
        emit_line(emitter, X86_CVTSI2SD, 8, to, from);
    } else if (op == M_FLOAT_TO_INT) {
        emit_line(emitter, X86_CVTTSD2SI, 8, to, from);
    } else if (op == M_SET) {
        emit_set(emitter, instr);
    } else if (op == M_SELECT) {
        emit_select(emitter, instr);
    } else {
        CHECK(op < COUNT_OF(plain_operations) && plain_operations[op].width != 0);
        emit_two_address(emitter, instr, plain_operations[op].mnemonic, plain_operations[op].width);
    }
}
