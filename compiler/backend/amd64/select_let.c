/* Each operation of the IR: who selects it, or the one or two instructions that it is. */
#include "compiler/backend/amd64/select.h"

#include "runtime/abi.h"

#include <string.h>

static void select_float_binary(Selector *selector, const Let *let, MachineOp op)
{
    const Atom *a = let->args[0], *b = let->args[1];
    bool swaps = (machine_flags[op] & IS_COMMUTATIVE) &&
                 (a->form == ATOM_FLOAT || select_is_unread(selector, a));
    Operand left = select_readable(selector, swaps ? b : a);
    Operand right = select_readable(selector, swaps ? a : b);
    select_bind(selector, let->results[0], select_binary(selector, op, CLASS_FLOAT, left, right));
}

static void select_float_mask(Selector *selector, const Let *let, MachineOp op, uint64_t mask)
{
    select_bind(selector, let->results[0],
                select_binary(selector, op, CLASS_FLOAT, select_readable(selector, let->args[0]),
                              output_literal(selector->output, mask, true)));
}

static void select_conversion(Selector *selector, const Let *let, MachineOp op)
{
    const Atom *result = let->results[0];
    Operand input = select_readable(selector, let->args[0]);
    select_bind(selector, result,
                instr_result(select_unary(selector, op, class_of_kind(result->kind), input)));
}

static void select_byte_swap(Selector *selector, const Let *let)
{
    Operand input = select_readable(selector, let->args[0]);
    Instr *swap = select_unary(selector, M_BYTE_SWAP, CLASS_WORD, input);
    swap->width = let->imm == 64 ? 8 : 4;
    select_bind(selector, let->results[0],
                select_shift(selector, M_SHR, instr_result(swap), let->imm == 16 ? 16 : 0));
}

/* A cell lives in its slot, where a handler finds it. */
static void select_cell(Selector *selector, const Let *let)
{
    Operand first = select_plain(selector, let->args[0]);
    if (let->op == OP_CELL_SET) {
        select_store(selector, MEMORY_WORD, operand_slot(first.value),
                     select_plain(selector, let->args[1]));
        return;
    }
    ValueId value =
        instr_result(select_unary(selector, M_MOVE, class_of_kind(let->results[0]->kind), first));
    machine_value(selector->function, value)->in_memory = let->op == OP_CELL_NEW;
    select_bind(selector, let->results[0], value);
}

static void select_region(Selector *selector, const Let *let)
{
    Operand top = output_state(selector->output, ABI_STATE_LOCAL_TOP);
    if (let->op == OP_BEGIN_REGION) {
        select_bind(selector, let->results[0], select_load(selector, MEMORY_WORD, CLASS_WORD, top));
        return;
    }
    Operand saved = select_plain(selector, let->args[0]);
    CHECK(saved.kind == OPERAND_VALUE);
    select_store(selector, MEMORY_WORD, top, saved);
    selector->epoch++;
}

static void select_operation(Selector *selector, const Let *let, bool is_tail)
{
    switch (let->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
    case OP_TAG:
    case OP_UNTAG:
        select_arithmetic(selector, let);
        break;
    case OP_DIV:
    case OP_MOD:
        select_division(selector, let);
        break;
    case OP_COMPARE:
    case OP_ORDER:
    case OP_FCOMPARE:
    case OP_FORDER:
    case OP_IS_INT:
    case OP_IS_FLOAT_ARRAY:
    case OP_PROBE_ENABLED:
        select_condition(selector, let);
        break;
    case OP_SIGN_EXTEND:
        select_conversion(selector, let, M_SIGN_EXTEND);
        break;
    case OP_BYTE_SWAP:
        select_byte_swap(selector, let);
        break;
    case OP_FADD:
        select_float_binary(selector, let, M_FADD);
        break;
    case OP_FSUB:
        select_float_binary(selector, let, M_FSUB);
        break;
    case OP_FMUL:
        select_float_binary(selector, let, M_FMUL);
        break;
    case OP_FDIV:
        select_float_binary(selector, let, M_FDIV);
        break;
    case OP_FNEG:
        select_float_mask(selector, let, M_FXOR, (uint64_t)INT64_MIN);
        break;
    case OP_FABS:
        select_float_mask(selector, let, M_FAND, INT64_MAX);
        break;
    case OP_FSQRT:
        select_conversion(selector, let, M_FSQRT);
        break;
    case OP_INT_TO_FLOAT:
        select_conversion(selector, let, M_INT_TO_FLOAT);
        break;
    case OP_FLOAT_TO_INT:
        select_conversion(selector, let, M_FLOAT_TO_INT);
        break;
    case OP_BITS_TO_FLOAT:
    case OP_FLOAT_TO_BITS:
        select_conversion(selector, let, M_LOAD);
        break;
    case OP_TAG_OF:
    case OP_MUTABLE_TAG:
    case OP_ARRAY_LENGTH:
    case OP_STRING_LENGTH:
        select_length(selector, let);
        break;
    case OP_BOX:
    case OP_MAKE_BLOCK:
    case OP_MAKE_CLOSURE:
        select_allocation(selector, let);
        break;
    case OP_UNBOX:
    case OP_FIELD:
    case OP_MUTABLE_FIELD:
    case OP_ARRAY_GET:
    case OP_LOAD:
    case OP_SIBLING:
    case OP_CAPTURED:
        select_read(selector, let);
        break;
    case OP_SET_FIELD:
    case OP_ARRAY_SET:
    case OP_INIT_STATIC:
    case OP_STORE:
        select_write(selector, let);
        break;
    case OP_CHECK_BOUND:
        select_check_bound(selector, let);
        break;
    case OP_CALL:
    case OP_APPLY:
        select_call(selector, let, is_tail);
        break;
    case OP_C_CALL:
        select_c_call(selector, let);
        break;
    case OP_CELL_NEW:
    case OP_CELL_GET:
    case OP_CELL_SET:
        select_cell(selector, let);
        break;
    case OP_BEGIN_REGION:
    case OP_END_REGION:
        select_region(selector, let);
        break;
    case OP_OPAQUE:
        select_bind(selector, let->results[0], select_keep(selector, let->args[0]));
        break;
    case OP_MARKER:
        if (selector->options->debug && let_marks_inlining(let))
            map_put(&selector->output->compiler->arena, &selector->output->inlined_names,
                    MAP_KEY(let->origin), let->name);
        break;
    }
}

/* A let with no site of its own names the inlined call that brought it, which lies elsewhere. */
static bool let_has_site(const Let *let)
{
    const Site *site = let->origin ? let->origin->site : NULL;
    if (site == NULL || !let_is_call(let))
        return site && (let->op == OP_MARKER || site->kind == SITE_ALLOC);
    return let->loc && memcmp(let->loc, &site->loc, sizeof(Loc)) == 0;
}

void select_lets(Selector *selector, const Cont *cont)
{
    const Lets *lets = &selector->schedule.plans[cont->index].lets;
    for (uint32_t i = lets->count; i-- > 0;) {
        const Let *let = lets->items[i];
        bool has_site = let_has_site(let);
        selector->position = (Position){ let->loc, has_site ? let->origin->via : let->origin };
        if (has_site && selector->options->inlining_profile) {
            Instr *count = select_instr(selector, M_ADD_TO_MEMORY, 0, 2);
            count->operands[0] = output_counter(selector->output, let->origin);
            count->operands[1] = operand_number(1);
        }
        select_operation(selector, let, i == 0 && cont->exit.kind == EXIT_TAIL_CALL);
    }
}
