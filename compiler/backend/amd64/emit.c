/* Frames, jumps, calls and traps. A block's label is its index. */
#include "compiler/backend/amd64/emit.h"

#include "compiler/backend/frame.h"
#include "runtime/abi.h"

enum { PAGE_BYTES = 4096 };

Line *emit_mark(Emitter *emitter, Mnemonic mnemonic, uint32_t number)
{
    Line *line = emit_line(emitter, mnemonic, 8, NO_OPERAND, NO_OPERAND);
    line->number = (int32_t)number;
    return line;
}

void emit_jump(Emitter *emitter, Flags flags, uint32_t label)
{
    emit_mark(emitter, flags == FLAGS_ALWAYS ? X86_JMP : X86_JCC, label)->flags = flags;
}

static void call(Emitter *emitter, SymbolId symbol)
{
    emit_line(emitter, X86_CALL, 8, operand_immediate(symbol, 0), NO_OPERAND);
}

void emit_descriptor(Emitter *emitter, const Instr *instr)
{
    if (instr_is(instr, IS_SAFEPOINT) || emitter->output->compiler->options->debug)
        emit_mark(emitter, X86_RETURN, 0)->source = instr;
}

Operand emit_state(Emitter *emitter, int offset)
{
    return output_state(emitter->output, offset);
}

void emit_note_frame(Emitter *emitter, uint32_t bytes)
{
    if (bytes != emitter->frame_bytes)
        emit_mark(emitter, X86_FRAME, bytes);
    emitter->frame_bytes = bytes;
}

void emit_note_line(Emitter *emitter, const Loc *loc)
{
    const Loc *last = emitter->loc;
    if (!emitter->output->compiler->options->debug || loc == NULL || loc->file == NULL ||
        (last && last->line == loc->line && last->file == loc->file))
        return;
    emitter->loc = emit_mark(emitter, X86_LINE, 0)->loc = loc;
}

/* Every page of a large frame is touched in turn, so that none jumps over the stack's guard. */
static void open_frame(Emitter *emitter)
{
    const Function *function = emitter->function;
    Operand rsp = operand_register(RSP);
    while (function->frame_bytes - emitter->frame_bytes > PAGE_BYTES) {
        emit_line(emitter, X86_SUB, 8, rsp, operand_number(PAGE_BYTES));
        emit_note_frame(emitter, emitter->frame_bytes + PAGE_BYTES);
        emit_move(emitter, operand_at(RSP, 0, 0), rsp);
    }
    emit_line(emitter, X86_SUB, 8, rsp,
              operand_number(function->frame_bytes - emitter->frame_bytes));
    emit_note_frame(emitter, function->frame_bytes);
    for (uint32_t i = 1; i <= function->pinned_roots; i++)
        emit_move(emitter, operand_at(RSP, 0, function->frame_bytes - 8 * i), operand_number(1));
}

static void close_frame(Emitter *emitter)
{
    if (emitter->frame_bytes > 0)
        emit_line(emitter, X86_ADD, 8, operand_register(RSP), operand_number(emitter->frame_bytes));
    emit_note_frame(emitter, 0);
}

static void emit_c_call(Emitter *emitter, const Instr *instr)
{
    Operand young = operand_register(REGISTER_YOUNG);
    emit_move(emitter, emit_state(emitter, ABI_STATE_YOUNG_POINTER), young);
    emit_move(emitter, emit_state(emitter, ABI_STATE_STACK_TOP), operand_register(RSP));
    call(emitter, instr->symbol);
    emit_descriptor(emitter, instr);
    emit_move(emitter, young, emit_state(emitter, ABI_STATE_YOUNG_POINTER));
}

static Operand trap_field(const Emitter *emitter, const Instr *instr, int64_t offset)
{
    return operand_at(RSP, 0, frame_trap_offset(emitter->function, instr->number) + offset);
}

static void emit_push_trap(Emitter *emitter, const Instr *instr, const Block *catcher)
{
    emit_move(emitter, trap_field(emitter, instr, offsetof(AbiTrap, previous)),
              emit_state(emitter, ABI_STATE_TRAP));
    emit_move(emitter, trap_field(emitter, instr, offsetof(AbiTrap, local_top)),
              emit_state(emitter, ABI_STATE_LOCAL_TOP));
    emit_mark(emitter, X86_LEA_LABEL, catcher->index);
    emit_move(emitter, trap_field(emitter, instr, offsetof(AbiTrap, handler)), SCRATCH);
    emit_line(emitter, X86_LEA, 8, SCRATCH, trap_field(emitter, instr, 0));
    emit_move(emitter, emit_state(emitter, ABI_STATE_TRAP), SCRATCH);
}

static void emit_pop_trap(Emitter *emitter, const Instr *instr)
{
    if (instr->op == M_UNWIND_TRAP)
        emit_move(emitter, emit_state(emitter, ABI_STATE_LOCAL_TOP),
                  trap_field(emitter, instr, offsetof(AbiTrap, local_top)));
    emit_move(emitter, emit_state(emitter, ABI_STATE_TRAP),
              trap_field(emitter, instr, offsetof(AbiTrap, previous)));
}

/* A routine that records the backtrace needs a return address. */
static void emit_raise(Emitter *emitter, const Instr *instr)
{
    if (instr->symbol == output_runtime(emitter->output, RUNTIME_RAISE_NO_TRACE)) {
        emit_line(emitter, X86_JMP_OUT, 8, operand_immediate(instr->symbol, 0), NO_OPERAND);
        return;
    }
    call(emitter, instr->symbol);
    emit_descriptor(emitter, instr);
}

static void emit_switch(Emitter *emitter, const Instr *instr, const Block *block)
{
    uint32_t *labels = ARENA_ARRAY(emitter->function->arena, uint32_t, instr->number);
    for (int64_t i = 0; i < instr->number; i++)
        labels[i] = block->successors.items[instr->cases[i]]->index;
    const Symbol *name =
        symbol_format(emitter->output->compiler->symbols, ".Ltable%u_%s", emitter->table_count++,
                      emitter->function->code->symbol->text);
    Operand entry = instr->operands[0];
    entry.symbol = object_symbol(emitter->output->object, name);
    emit_line(emitter, X86_JMP_AT, 8, entry, NO_OPERAND);
    Line *table = emit_mark(emitter, X86_TABLE, instr->number);
    table->to = entry;
    table->labels = labels;
}

static void emit_instrs(Emitter *emitter, const Block *block, const Block *next);

static void go_to(Emitter *emitter, const Block *target, const Block *next)
{
    emitter->falls_through = target == next;
    if (target != next)
        emit_jump(emitter, FLAGS_ALWAYS, target->index);
}

/* Of two jumps, the conditional one goes to the deeper loop. */
static void emit_branch(Emitter *emitter, const Instr *instr, const Block *block, const Block *next)
{
    const Block *taken = block->successors.items[0], *other = block->successors.items[1];
    Flags flags = instr->reuses_flags ? (Flags)instr->condition : emit_test(emitter, instr);
    if (is_float_equality(instr))
        emit_jump(emitter, FLAGS_UNORDERED, (flags == FLAGS_EQ ? other : taken)->index);
    if (taken == next || (other != next && block_loop_depth(other) > block_loop_depth(taken))) {
        taken = block->successors.items[1];
        other = block->successors.items[0];
        flags ^= 1;
    }
    emit_jump(emitter, flags, taken->index);
    go_to(emitter, other, next);
}

static void emit_exit(Emitter *emitter, const Block *block, const Block *next)
{
    const Instr *instr = block->last;
    const Block *first = block->successors.count > 0 ? block->successors.items[0] : NULL;
    if (instr->op == M_RETURN || instr->op == M_TAIL_CALL || instr->op == M_TAIL_APPLY)
        close_frame(emitter);
    if (block->copies_successor) {
        emit_instrs(emitter, first, next);
    } else if (instr->op == M_JUMP) {
        go_to(emitter, first, next);
    } else if (instr->op == M_BRANCH) {
        emit_branch(emitter, instr, block, next);
    } else if (instr->op == M_SWITCH) {
        emit_switch(emitter, instr, block);
    } else if (instr->op == M_PUSH_TRAP) {
        emit_push_trap(emitter, instr, block->successors.items[1]);
        go_to(emitter, first, next);
    } else if (instr->op == M_TAIL_CALL) {
        emit_line(emitter, X86_JMP_OUT, 8, operand_immediate(instr->symbol, 0), NO_OPERAND);
    } else if (instr->op == M_TAIL_APPLY) {
        emit_apply(emitter, instr, X86_JMP_AT);
    } else if (instr->op == M_RAISE) {
        emit_raise(emitter, instr);
    } else {
        emit_mark(emitter, instr->op == M_RETURN ? X86_RET : X86_UD2, 0);
    }
}

static void emit_instr(Emitter *emitter, const Instr *instr)
{
    MachineOp op = instr->op;
    if (instr_is(instr, IS_REMOVABLE) || op == M_STORE || op == M_ADD_TO_MEMORY) {
        emit_data(emitter, instr);
    } else if (op == M_ALLOCATE) {
        emit_allocate(emitter, instr);
    } else if (op == M_BARRIER) {
        emit_barrier(emitter, instr);
    } else if (op == M_CHECK_BOUND) {
        emit_check_bound(emitter, instr);
    } else if (op == M_CALL) {
        call(emitter, instr->symbol);
        emit_descriptor(emitter, instr);
    } else if (op == M_APPLY) {
        emit_apply(emitter, instr, X86_CALL_AT);
    } else if (op == M_C_CALL) {
        emit_c_call(emitter, instr);
    } else if (op == M_PLAIN_C_CALL) {
        call(emitter, instr->symbol);
    } else if (op == M_POP_TRAP || op == M_UNWIND_TRAP) {
        emit_pop_trap(emitter, instr);
    } else if (op == M_CATCH) {
        emit_line(emitter, X86_SUB, 8, operand_register(RSP),
                  operand_number(trap_field(emitter, instr, sizeof(AbiTrap)).number));
    } else if (op == M_PROBE) {
        emit_mark(emitter, X86_PROBE, instr->number);
        emit_mark(emitter, X86_NOP, 0);
    } else {
        CHECK(op == M_RECEIVE || op == M_KEEP);
    }
}

static void emit_instrs(Emitter *emitter, const Block *block, const Block *next)
{
    for (const Instr *instr = block->first; instr != block->last; instr = instr->next) {
        emit_note_line(emitter, instr->source.loc);
        emit_instr(emitter, instr);
    }
    emit_note_line(emitter, block->last->source.loc);
    emit_exit(emitter, block, next);
}

static void emit_block(Emitter *emitter, const Block *block, const Block *next)
{
    emit_note_frame(emitter, block->enters_framed ? emitter->function->frame_bytes : 0);
    emitter->favours_size =
        block->is_cold || (emitter->function->code->role == ROLE_INITIALISER && !block->loop);
    emitter->listing->has_aligned_loop |= block->is_aligned;
    if (block->is_aligned)
        emit_mark(emitter, X86_ALIGN, 0);
    emit_mark(emitter, X86_LABEL, block->index);
    if (block->is_framed && !block->enters_framed)
        open_frame(emitter);
    emit_instrs(emitter, block, next);
}

Listing *emit_function(Output *output, const Function *function)
{
    const Blocks *blocks = &function->blocks;
    Listing *listing = ARENA_NEW(function->arena, Listing);
    *listing = (Listing){ .output = output, .function = function, .label_count = blocks->count };
    Emitter emitter = { .listing = listing, .output = output, .function = function };
    if (function->code->definition)
        emit_note_line(&emitter, &function->code->definition->loc);
    for (uint32_t i = 0; i < blocks->count; i++) {
        const Block *next = i + 1 < blocks->count ? blocks->items[i + 1] : NULL;
        emitter.falls_through = false;
        emit_block(&emitter, blocks->items[i], next);
        bool is_in_tight_loop = next && next->loop && !next->loop->has_call;
        if (!emitter.falls_through && !is_in_tight_loop)
            emit_slow_paths(&emitter);
    }
    return listing;
}
