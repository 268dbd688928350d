/* The instructions that test for their usual case, and leave the rest to the runtime. */
#include "compiler/backend/amd64/emit.h"
#include "runtime/abi.h"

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
        emit_descriptor(emitter, instr);
}

/* Calls for help if `flags` hold, and goes on at `resume`, which the caller places. In line, that
 * takes fewer bytes but a taken branch. */
static void ask_for_help(Emitter *emitter, const Instr *instr, Flags flags, uint32_t resume)
{
    if (emitter->favours_size) {
        emit_jump(emitter, flags ^ 1, resume);
        call_for_help(emitter, instr);
        return;
    }
    SlowPath path = { instr, new_label(emitter), resume, emitter->frame_bytes };
    vec_push(emitter->function->arena, &emitter->slow_paths, path);
    emit_jump(emitter, flags, path.label);
}

static void emit_slow_path(Emitter *emitter, const SlowPath *slow)
{
    emit_note_frame(emitter, slow->frame_bytes);
    emit_note_line(emitter, slow->instr->source.loc);
    emit_mark(emitter, X86_LABEL, slow->label);
    call_for_help(emitter, slow->instr);
    if (slow->instr->op != M_CHECK_BOUND && slow->instr->op != M_TAIL_APPLY)
        emit_jump(emitter, FLAGS_ALWAYS, slow->resume);
}

void emit_slow_paths(Emitter *emitter)
{
    for (uint32_t i = 0; i < emitter->slow_paths.count; i++)
        emit_slow_path(emitter, &emitter->slow_paths.items[i]);
    emitter->slow_paths.count = 0;
}

void emit_allocate(Emitter *emitter, const Instr *instr)
{
    Operand young = operand_register(REGISTER_YOUNG);
    uint32_t resume = new_label(emitter);
    emit_line(emitter, X86_SUB, 8, young, operand_number(instr->number));
    emit_line(emitter, X86_CMP, 8, young, emit_state(emitter, ABI_STATE_YOUNG_LIMIT));
    ask_for_help(emitter, instr, FLAGS_BELOW, resume);
    emit_mark(emitter, X86_LABEL, resume);
}

/* A field with no base register lies in static data, which is never young. A block that was just
 * allocated, as `number` says, is sure to be above the floor. */
void emit_barrier(Emitter *emitter, const Instr *instr)
{
    Register block = instr->operands[0].reg;
    bool is_static = block == NO_REGISTER;
    if (is_static && (instr->number || emitter->favours_size)) {
        call_for_help(emitter, instr);
        return;
    }
    uint32_t resume = new_label(emitter);
    if (!instr->number)
        emit_line(emitter, X86_CMP, 8, instr->operands[1],
                  emit_state(emitter, ABI_STATE_BARRIER_FLOOR));
    if (!instr->number && !is_static)
        emit_jump(emitter, FLAGS_LT, resume);
    if (!is_static)
        emit_line(emitter, X86_CMP, 8, operand_register(block),
                  emit_state(emitter, ABI_STATE_YOUNG_START));
    ask_for_help(emitter, instr, is_static ? FLAGS_GE : FLAGS_BELOW, resume);
    emit_mark(emitter, X86_LABEL, resume);
}

void emit_check_bound(Emitter *emitter, const Instr *instr)
{
    uint32_t *label = &emitter->bound_error[emitter->frame_bytes > 0];
    if (*label == 0 || emitter->output->compiler->options->debug) {
        *label = new_label(emitter);
        vec_push(emitter->function->arena, &emitter->slow_paths,
                 (SlowPath){ instr, *label, 0, emitter->frame_bytes });
    }
    emit_jump(emitter, emit_test(emitter, instr) ^ 1, *label);
}

void emit_apply(Emitter *emitter, const Instr *instr, Mnemonic transfer)
{
    /* Any closure takes one argument, but would put a partial application on the heap. */
    bool is_unary = instr->number == 1, tests_arity = instr->symbol != 0;
    if (tests_arity && (emitter->favours_size || instr->number > ABI_MAX_ARITY)) {
        call_for_help(emitter, instr);
        return;
    }
    uint32_t resume = new_label(emitter);
    if (tests_arity) {
        emit_line(emitter, X86_CMP, 1, operand_at(REGISTER_CLOSURE, 0, ABI_CLOSURE_ARITY_OFFSET),
                  operand_number(instr->number));
        ask_for_help(emitter, instr, FLAGS_NE, resume);
    }
    emit_line(emitter, transfer, 8, operand_at(REGISTER_CLOSURE, 0, is_unary ? 0 : 16), NO_OPERAND);
    if (instr->op == M_APPLY)
        emit_descriptor(emitter, instr);
    emit_mark(emitter, X86_LABEL, resume);
}
