/* The calling conventions: OCaml's, for arguments and results alike, and C's. */
#include "compiler/backend/amd64/select.h"

#include "runtime/abi.h"

typedef struct {
    Register words[ABI_INTEGER_ARGUMENTS];
    uint32_t word_count, float_count;
    bool overflows_to_stack; /* or else to the runtime's state */
} Convention;

static const Convention ocaml_convention = {
    { RAX, RBX, RDI, RSI, RDX, RCX, R8, R9, R12, R13 },
    ABI_INTEGER_ARGUMENTS,
    ABI_FLOAT_ARGUMENTS,
    false,
};

static const Convention c_convention = { { RDI, RSI, RDX, RCX, R8, R9 }, 6, 8, true };

#define C_PRESERVED \
    (REGISTER_BIT(RBX) | REGISTER_BIT(RBP) | REGISTER_BIT(R12) | REGISTER_BIT(R13) | \
     REGISTER_BIT(R14))

/* Deals out the places of a convention, in order. */
typedef struct {
    const Convention *convention;
    uint32_t words, floats, overflowed;
} Dealer;

/* The operands of an instruction that are in given registers. */
typedef struct {
    Operand items[ABI_INTEGER_ARGUMENTS + ABI_FLOAT_ARGUMENTS + 1];
    uint32_t count;
} Fixed;

static void fix(Fixed *fixed, Operand operand, Register reg)
{
    operand.reg = reg;
    fixed->items[fixed->count++] = operand;
}

/* A register, or memory. */
static Operand deal(Selector *selector, Dealer *dealer, Kind kind)
{
    const Convention *convention = dealer->convention;
    if (kind == KIND_FLOAT && dealer->floats < convention->float_count)
        return operand_register(XMM0 + dealer->floats++);
    if (kind != KIND_FLOAT && dealer->words < convention->word_count)
        return operand_register(convention->words[dealer->words++]);
    uint32_t offset = 8 * dealer->overflowed++;
    if (convention->overflows_to_stack) {
        if (offset >= selector->function->outgoing_bytes)
            selector->function->outgoing_bytes = offset + 8;
        return operand_at(RSP, 0, offset);
    }
    if (dealer->overflowed > ABI_EXCESS_ARGUMENTS)
        diag_fail(&selector->output->compiler->diag,
                  selector->position.loc ? *selector->position.loc : (Loc){ 0 },
                  "This call has more than %d arguments", ABI_EXCESS_ARGUMENTS);
    return output_state(selector->output, (int)(ABI_STATE_EXCESS + offset));
}

static void send(Selector *selector, const Convention *convention, Atom *const *atoms,
                 uint32_t count, Fixed *inputs)
{
    Dealer dealer = { .convention = convention };
    for (uint32_t i = 0; i < count; i++) {
        Operand place = deal(selector, &dealer, atoms[i]->kind);
        if (place.kind == OPERAND_REGISTER)
            fix(inputs, select_plain(selector, atoms[i]), place.reg);
        else
            select_store(selector, MEMORY_WORD, place, select_plain(selector, atoms[i]));
    }
}

static Operand bind_new(Selector *selector, const Atom *variable)
{
    ValueId value = machine_new_value(selector->function, class_of_kind(variable->kind));
    select_bind(selector, variable, value);
    return operand_value(value);
}

/* Appends an instruction that reads `inputs` and defines `results`, and also `closure` unless
 * that is NULL. */
static Instr *transfer(Selector *selector, MachineOp op, const Fixed *inputs, Atom *const *results,
                       uint32_t result_count, const Atom *closure)
{
    Fixed outputs = { .count = 0 };
    Dealer dealer = { .convention = &ocaml_convention };
    for (uint32_t i = 0; i < result_count; i++) {
        Operand place = deal(selector, &dealer, results[i]->kind);
        if (place.kind == OPERAND_REGISTER)
            fix(&outputs, bind_new(selector, results[i]), place.reg);
    }
    if (closure)
        fix(&outputs, bind_new(selector, closure), REGISTER_CLOSURE);
    Instr *instr = select_instr(selector, op, outputs.count, inputs->count);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        instr->operands[i] =
            i < outputs.count ? outputs.items[i] : inputs->items[i - outputs.count];

    dealer = (Dealer){ .convention = &ocaml_convention };
    for (uint32_t i = 0; i < result_count && outputs.count < result_count + (closure != NULL);
         i++) {
        Operand place = deal(selector, &dealer, results[i]->kind);
        if (place.kind == OPERAND_MEMORY)
            select_bind(selector, results[i],
                        select_load(selector, MEMORY_WORD, class_of_kind(results[i]->kind), place));
    }
    return instr;
}

void select_parameters(Selector *selector, const Body *body)
{
    transfer(selector, M_RECEIVE, &(Fixed){ .count = 0 }, body->params, body->param_count,
             body->closure);
}

void select_return(Selector *selector, const Exit *exit)
{
    Fixed inputs = { .count = 0 };
    send(selector, &ocaml_convention, exit->args, exit->arg_count, &inputs);
    transfer(selector, M_RETURN, &inputs, NULL, 0, NULL);
}

static Instr *call(Selector *selector, MachineOp op, const Let *let, const Fixed *inputs)
{
    selector->epoch++;
    Instr *instr = transfer(selector, op, inputs, let->results, let->result_count, NULL);
    instr->clobbers = op == M_PLAIN_C_CALL ? ALL_REGISTERS & ~C_PRESERVED : ALL_REGISTERS;
    if (instr_is(instr, IS_SAFEPOINT)) {
        selector->allocation = NULL;
        selector->block->has_call = true;
    }
    return instr;
}

void select_call(Selector *selector, const Let *let, bool is_tail)
{
    Output *output = selector->output;
    Fixed inputs = { .count = 0 };
    send(selector, &ocaml_convention, let->args + 1, let->arg_count - 1, &inputs);
    if (let->op == OP_APPLY || let->callee->summary.uses_closure)
        fix(&inputs, select_plain(selector, let->args[0]), REGISTER_CLOSURE);
    if (let->op == OP_CALL) {
        call(selector, is_tail ? M_TAIL_CALL : M_CALL, let, &inputs)->symbol =
            object_symbol(output->object, let->callee->symbol);
        return;
    }
    Instr *apply = call(selector, is_tail ? M_TAIL_APPLY : M_APPLY, let, &inputs);
    apply->number = let->arg_count - 1;
    if (apply->number > 1 || let->has_region)
        apply->symbol =
            output_runtime(output, let->has_region ? RUNTIME_APPLY_LOCAL : RUNTIME_APPLY);
}

/* C returns its one result where OCaml would. */
void select_c_call(Selector *selector, const Let *let)
{
    Fixed inputs = { .count = 0 };
    send(selector, &c_convention, let->args, let->arg_count, &inputs);
    call(selector, let->foreign->may_allocate ? M_C_CALL : M_PLAIN_C_CALL, let, &inputs)->symbol =
        object_symbol(selector->output->object, let->foreign->symbol);
}
