/* Appending instructions, and the forms in which they can read an atom. */
#include "compiler/backend/amd64/select.h"

Instr *select_instr(Selector *selector, MachineOp op, uint32_t result_count, uint32_t input_count)
{
    Instr *instr = instr_new(selector->function, op, result_count, input_count);
    instr->source = selector->position;
    block_insert(selector->block, NULL, instr);
    return instr;
}

Instr *select_unary(Selector *selector, MachineOp op, ValueClass class, Operand input)
{
    Instr *instr = select_instr(selector, op, 1, 1);
    instr->operands[0] = operand_value(machine_new_value(selector->function, class));
    instr->operands[1] = input;
    return instr;
}

ValueId select_binary(Selector *selector, MachineOp op, ValueClass class, Operand left,
                      Operand right)
{
    Instr *instr = select_instr(selector, op, 1, 2);
    instr->operands[0] = operand_value(machine_new_value(selector->function, class));
    instr->operands[1] = left;
    instr->operands[2] = right;
    return instr_result(instr);
}

ValueId select_load(Selector *selector, Memory memory, ValueClass class, Operand address)
{
    Instr *load = select_unary(selector, M_LOAD, class, address);
    load->memory = memory;
    return instr_result(load);
}

void select_store(Selector *selector, Memory memory, Operand address, Operand stored)
{
    Instr *store = select_instr(selector, M_STORE, 0, 2);
    store->memory = memory;
    store->operands[0] = address;
    store->operands[1] = stored;
}

ValueId select_keep(Selector *selector, const Atom *atom)
{
    Operand kept = operand_value(select_value(selector, atom));
    kept.accepts_slot = true;
    select_instr(selector, M_KEEP, 0, 1)->operands[0] = kept;
    return kept.value;
}

void select_define(Selector *selector, const Atom *variable, ValueId value, Meaning meaning,
                   Operand form)
{
    *selector_variable(selector, variable) =
        (Variable){ value, 0, meaning, selector->epoch, selector->stores, form };
}

void select_bind(Selector *selector, const Atom *variable, ValueId value)
{
    select_define(selector, variable, value, MEANING_NONE, (Operand){ 0 });
}

const Let *select_foldable(const Selector *selector, const Atom *atom)
{
    bool is_foldable = atom->form == ATOM_VAR && selector->schedule.use_counts[atom->id] == 1 &&
                       selector_variable(selector, atom)->epoch == selector->epoch;
    return is_foldable ? atom->def : NULL;
}

bool select_is_unread(const Selector *selector, const Atom *atom)
{
    if (!select_foldable(selector, atom))
        return false;
    const Variable *variable = selector_variable(selector, atom);
    return variable->meaning == MEANING_LOAD ||
           (variable->meaning == MEANING_MUTABLE_LOAD && variable->stores == selector->stores);
}

/* The caller's region is only ever named: nothing reads it. */
Operand select_plain(Selector *selector, const Atom *atom)
{
    if (atom->form != ATOM_VAR)
        return output_constant(selector->output, atom);
    ValueId value = selector_variable(selector, atom)->value;
    CHECK(value != 0 || atom->kind == KIND_REGION);
    return value != 0 ? operand_value(value) : operand_number(0);
}

ValueId select_value(Selector *selector, const Atom *atom)
{
    Operand plain = select_plain(selector, atom);
    if (plain.kind == OPERAND_VALUE)
        return plain.value;
    ValueClass class = atom->kind == KIND_FLOAT ? CLASS_FLOAT : CLASS_WORD;
    return instr_result(select_unary(selector, M_MOVE, class, plain));
}

Operand select_readable(Selector *selector, const Atom *atom)
{
    if (atom->form == ATOM_FLOAT)
        return output_literal(selector->output, atom->word, false);
    if (select_is_unread(selector, atom))
        return selector_variable(selector, atom)->form;
    Operand operand = operand_value(select_value(selector, atom));
    operand.accepts_slot = true;
    return operand;
}

Operand select_source(Selector *selector, const Atom *atom)
{
    if (atom->form == ATOM_STATIC || (atom->form == ATOM_WORD && fits_int32(atom->word)))
        return select_plain(selector, atom);
    return select_readable(selector, atom);
}

Operand select_number(Selector *selector, int64_t number)
{
    Operand immediate = operand_number(number);
    if (fits_int32(number))
        return immediate;
    return operand_value(instr_result(select_unary(selector, M_MOVE, CLASS_WORD, immediate)));
}
