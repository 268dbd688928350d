/* Frames, jumps, calls, traps and slow paths. A block's label is its index. */
#include "compiler/backend/amd64/emit.h"

#include "compiler/backend/frame.h"
#include "runtime/abi.h"

enum { PAGE_BYTES = 4096 };

static Line *mark(Emitter *emitter, Mnemonic mnemonic, uint32_t number)
{
    Line *line = emit_line(emitter, mnemonic, 8, NO_OPERAND, NO_OPERAND);
    line->number = (int32_t)number;
    return line;
}

static void jump(Emitter *emitter, Flags flags, uint32_t label)
{
    mark(emitter, flags == FLAGS_ALWAYS ? X86_JMP : X86_JCC, label)->flags = flags;
}

static void call(Emitter *emitter, SymbolId symbol)
{
    emit_line(emitter, X86_CALL, 8, operand_immediate(symbol, 0), NO_OPERAND);
}

static void describe_call(Emitter *emitter, const Instr *instr)
{
    if (instr_is(instr, IS_SAFEPOINT) || emitter->output->compiler->options->debug)
        mark(emitter, X86_RETURN, 0)->source = instr;
}

static Operand state(Emitter *emitter, int offset)
{
    return output_state(emitter->output, offset);
}

static void note_frame(Emitter *emitter, uint32_t bytes)
{
    if (bytes != emitter->frame_bytes)
        mark(emitter, X86_FRAME, bytes);
    emitter->frame_bytes = bytes;
}

static void note_line(Emitter *emitter, const Loc *loc)
{
    const Loc *last = emitter->loc;
    if (!emitter->output->compiler->options->debug || loc == NULL || loc->file == NULL ||
        (last && last->line == loc->line && last->file == loc->file))
        return;
    emitter->loc = mark(emitter, X86_LINE, 0)->loc = loc;
}

/* Every page of a large frame is touched in turn, so that none jumps over the stack's guard. */
static void open_frame(Emitter *emitter)
{
    const Function *function = emitter->function;
    Operand rsp = operand_register(RSP);
    while (function->frame_bytes - emitter->frame_bytes > PAGE_BYTES) {
        emit_line(emitter, X86_SUB, 8, rsp, operand_number(PAGE_BYTES));
        note_frame(emitter, emitter->frame_bytes + PAGE_BYTES);
        emit_move(emitter, operand_at(RSP, 0, 0), rsp);
    }
    emit_line(emitter, X86_SUB, 8, rsp,
              operand_number(function->frame_bytes - emitter->frame_bytes));
    note_frame(emitter, function->frame_bytes);
    for (uint32_t i = 1; i <= function->pinned_roots; i++)
        emit_move(emitter, operand_at(RSP, 0, function->frame_bytes - 8 * i), operand_number(1));
}

static void close_frame(Emitter *emitter)
{
    if (emitter->frame_bytes > 0)
        emit_line(emitter, X86_ADD, 8, operand_register(RSP), operand_number(emitter->frame_bytes));
    note_frame(emitter, 0);
}

static uint32_t new_label(Emitter *emitter)
{
    return emitter->listing->label_count++;
}

/* The entry of the instruction's routine that already knows its number, if there is one. */
static SymbolId fixed_entry(Output *output, const Instr *instr)
{
    bool has_entry = instr->op == M_ALLOCATE ? instr->number <= ABI_MAX_FIXED_BYTES
                                             : instr->symbol == output->runtime[RUNTIME_APPLY] &&
                                                   instr->number <= ABI_MAX_FIXED_ARGUMENTS;
    if (!has_entry)
        return 0;
    const Symbol *routine = output->object->symbols.items[instr->symbol].name;
    return object_symbol(output->object, symbol_format(output->compiler->symbols, "%s_%d",
                                                       routine->text, (int)instr->number));
}

/* The runtime's routine for what the instruction's own code does not handle. */
static void call_for_help(Emitter *emitter, const Instr *instr)
{
    if (instr->op == M_BARRIER)
        emit_line(emitter, X86_LEA, 8, SCRATCH, instr->operands[0]);
    SymbolId symbol = fixed_entry(emitter->output, instr);
    if (symbol == 0 && instr->op != M_BARRIER && instr->op != M_CHECK_BOUND)
        emit_move(emitter, SCRATCH, operand_number(instr->number));
    emit_line(emitter, instr->op == M_TAIL_APPLY ? X86_JMP_OUT : X86_CALL, 8,
              operand_immediate(symbol ? symbol : instr->symbol, 0), NO_OPERAND);
    if (instr->op != M_BARRIER && instr->op != M_TAIL_APPLY)
        describe_call(emitter, instr);
}

/* Calls for help if `flags` hold, and goes on at `resume`, which the caller places. In line, that
 * takes fewer bytes but a taken branch. */
static void ask_for_help(Emitter *emitter, const Instr *instr, Flags flags, uint32_t resume)
{
    if (emitter->favours_size) {
        jump(emitter, flags ^ 1, resume);
        call_for_help(emitter, instr);
        return;
    }
    SlowPath path = { instr, new_label(emitter), resume, emitter->frame_bytes };
    vec_push(emitter->function->arena, &emitter->slow_paths, path);
    jump(emitter, flags, path.label);
}

static void emit_slow_path(Emitter *emitter, const SlowPath *slow)
{
    note_frame(emitter, slow->frame_bytes);
    note_line(emitter, slow->instr->source.loc);
    mark(emitter, X86_LABEL, slow->label);
    call_for_help(emitter, slow->instr);
    if (slow->instr->op != M_CHECK_BOUND && slow->instr->op != M_TAIL_APPLY)
        jump(emitter, FLAGS_ALWAYS, slow->resume);
}

static void emit_allocate(Emitter *emitter, const Instr *instr)
{
    Operand young = operand_register(REGISTER_YOUNG);
    uint32_t resume = new_label(emitter);
    emit_line(emitter, X86_SUB, 8, young, operand_number(instr->number));
    emit_line(emitter, X86_CMP, 8, young, state(emitter, ABI_STATE_YOUNG_LIMIT));
    ask_for_help(emitter, instr, FLAGS_BELOW, resume);
    mark(emitter, X86_LABEL, resume);
}

/* A field with no base register lies in static data, which is never young. A block that was just
 * allocated, as `number` says, is sure to be above the floor. */
static void emit_barrier(Emitter *emitter, const Instr *instr)
{
    Register block = instr->operands[0].reg;
    bool is_static = block == NO_REGISTER;
    if (is_static && (instr->number || emitter->favours_size)) {
        call_for_help(emitter, instr);
        return;
    }
    uint32_t resume = new_label(emitter);
    if (!instr->number)
        emit_line(emitter, X86_CMP, 8, instr->operands[1], state(emitter, ABI_STATE_BARRIER_FLOOR));
    if (!instr->number && !is_static)
        jump(emitter, FLAGS_LT, resume);
    if (!is_static)
        emit_line(emitter, X86_CMP, 8, operand_register(block),
                  state(emitter, ABI_STATE_YOUNG_START));
    ask_for_help(emitter, instr, is_static ? FLAGS_GE : FLAGS_BELOW, resume);
    mark(emitter, X86_LABEL, resume);
}

static void emit_check_bound(Emitter *emitter, const Instr *instr)
{
    uint32_t *label = &emitter->bound_error[emitter->frame_bytes > 0];
    if (*label == 0 || emitter->output->compiler->options->debug) {
        *label = new_label(emitter);
        vec_push(emitter->function->arena, &emitter->slow_paths,
                 (SlowPath){ instr, *label, 0, emitter->frame_bytes });
    }
    jump(emitter, emit_test(emitter, instr) ^ 1, *label);
}

static void emit_apply(Emitter *emitter, const Instr *instr, Mnemonic transfer)
{
    bool is_unary = instr->number == 1;
    if (!is_unary && (emitter->favours_size || instr->number > ABI_MAX_ARITY)) {
        call_for_help(emitter, instr);
        return;
    }
    uint32_t resume = new_label(emitter);
    if (!is_unary) {
        emit_line(emitter, X86_CMP, 1, operand_at(REGISTER_CLOSURE, 0, ABI_CLOSURE_ARITY_OFFSET),
                  operand_number(instr->number));
        ask_for_help(emitter, instr, FLAGS_NE, resume);
    }
    emit_line(emitter, transfer, 8, operand_at(REGISTER_CLOSURE, 0, is_unary ? 0 : 16), NO_OPERAND);
    if (instr->op == M_APPLY)
        describe_call(emitter, instr);
    mark(emitter, X86_LABEL, resume);
}

static void emit_c_call(Emitter *emitter, const Instr *instr)
{
    Operand young = operand_register(REGISTER_YOUNG);
    emit_move(emitter, state(emitter, ABI_STATE_YOUNG_POINTER), young);
    emit_move(emitter, state(emitter, ABI_STATE_STACK_TOP), operand_register(RSP));
    call(emitter, instr->symbol);
    describe_call(emitter, instr);
    emit_move(emitter, young, state(emitter, ABI_STATE_YOUNG_POINTER));
}

static Operand trap_field(const Emitter *emitter, const Instr *instr, int64_t offset)
{
    return operand_at(RSP, 0, frame_trap_offset(emitter->function, instr->number) + offset);
}

static void emit_push_trap(Emitter *emitter, const Instr *instr, const Block *catcher)
{
    emit_move(emitter, trap_field(emitter, instr, offsetof(AbiTrap, previous)),
              state(emitter, ABI_STATE_TRAP));
    emit_move(emitter, trap_field(emitter, instr, offsetof(AbiTrap, local_top)),
              state(emitter, ABI_STATE_LOCAL_TOP));
    mark(emitter, X86_LEA_LABEL, catcher->index);
    emit_move(emitter, trap_field(emitter, instr, offsetof(AbiTrap, handler)), SCRATCH);
    emit_line(emitter, X86_LEA, 8, SCRATCH, trap_field(emitter, instr, 0));
    emit_move(emitter, state(emitter, ABI_STATE_TRAP), SCRATCH);
}

static void emit_pop_trap(Emitter *emitter, const Instr *instr)
{
    if (instr->op == M_UNWIND_TRAP)
        emit_move(emitter, state(emitter, ABI_STATE_LOCAL_TOP),
                  trap_field(emitter, instr, offsetof(AbiTrap, local_top)));
    emit_move(emitter, state(emitter, ABI_STATE_TRAP),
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
    describe_call(emitter, instr);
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
    Line *table = mark(emitter, X86_TABLE, instr->number);
    table->to = entry;
    table->labels = labels;
}

static void emit_instrs(Emitter *emitter, const Block *block, const Block *next);

static void go_to(Emitter *emitter, const Block *target, const Block *next)
{
    emitter->falls_through = target == next;
    if (target != next)
        jump(emitter, FLAGS_ALWAYS, target->index);
}

/* Of two jumps, the conditional one goes to the deeper loop. */
static void emit_branch(Emitter *emitter, const Instr *instr, const Block *block, const Block *next)
{
    const Block *taken = block->successors.items[0], *other = block->successors.items[1];
    Flags flags = instr->reuses_flags ? (Flags)instr->condition : emit_test(emitter, instr);
    if (is_float_equality(instr))
        jump(emitter, FLAGS_UNORDERED, (flags == FLAGS_EQ ? other : taken)->index);
    if (taken == next || (other != next && block_loop_depth(other) > block_loop_depth(taken))) {
        taken = block->successors.items[1];
        other = block->successors.items[0];
        flags ^= 1;
    }
    jump(emitter, flags, taken->index);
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
        mark(emitter, instr->op == M_RETURN ? X86_RET : X86_UD2, 0);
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
        describe_call(emitter, instr);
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
        mark(emitter, X86_PROBE, instr->number);
        mark(emitter, X86_NOP, 0);
    } else {
        CHECK(op == M_RECEIVE || op == M_KEEP);
    }
}

static void emit_instrs(Emitter *emitter, const Block *block, const Block *next)
{
    for (const Instr *instr = block->first; instr != block->last; instr = instr->next) {
        note_line(emitter, instr->source.loc);
        emit_instr(emitter, instr);
    }
    note_line(emitter, block->last->source.loc);
    emit_exit(emitter, block, next);
}

static void emit_block(Emitter *emitter, const Block *block, const Block *next)
{
    note_frame(emitter, block->enters_framed ? emitter->function->frame_bytes : 0);
    emitter->favours_size =
        block->is_cold || (emitter->function->code->role == ROLE_INITIALISER && !block->loop);
    emitter->listing->has_aligned_loop |= block->is_aligned;
    if (block->is_aligned)
        mark(emitter, X86_ALIGN, 0);
    mark(emitter, X86_LABEL, block->index);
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
        note_line(&emitter, &function->code->definition->loc);
    for (uint32_t i = 0; i < blocks->count; i++) {
        const Block *next = i + 1 < blocks->count ? blocks->items[i + 1] : NULL;
        emitter.falls_through = false;
        emit_block(&emitter, blocks->items[i], next);
        if (emitter.falls_through || (next && next->loop && !next->loop->has_call))
            continue;
        for (uint32_t j = 0; j < emitter.slow_paths.count; j++)
            emit_slow_path(&emitter, &emitter.slow_paths.items[j]);
        emitter.slow_paths.count = 0;
    }
    return listing;
}
