/* Loads, stores with their barrier, and allocation. */
#include "compiler/backend/amd64/select.h"
#include "compiler/backend/blocks.h"
#include "runtime/abi.h"

/* Offsets stay far enough from the limit of a displacement for any address to be added. */
enum { MAX_COMBINED_BYTES = 2048, MAX_FOLDED_OFFSET = 1 << 24 };

static bool is_near(int64_t offset)
{
    return offset > -MAX_FOLDED_OFFSET && offset < MAX_FOLDED_OFFSET;
}

Operand select_address(Selector *selector, const Atom *base, int64_t offset)
{
    Operand address = sum_at(0, offset);
    if (base->form == ATOM_STATIC)
        address.symbol = select_plain(selector, base).symbol;
    else
        address.value = select_value(selector, base);
    if (!is_near(offset)) {
        address.index = select_settle(selector, sum_at(0, offset));
        address.number = 0;
    }
    return address;
}

/* At `base` + `scale` * `index` + `offset`. */
static Operand indexed(Selector *selector, const Atom *base, Sum index, uint8_t scale,
                       int64_t offset)
{
    if (!is_near(index.number))
        index = sum_at(select_settle(selector, index), 0);
    else if (index.value != 0 || scale * index.scale > 8)
        index = select_flatten(selector, index);
    int64_t displacement = index.number * scale + offset;
    Operand address = select_address(selector, base, 0);
    address.number = displacement;
    address.index = index.value != 0 ? index.value : index.index;
    address.scale = address.index == 0 ? 1 : index.value != 0 ? scale : scale * index.scale;
    return address;
}

static Operand element(Selector *selector, const Atom *array, const Atom *index)
{
    if (index->form == ATOM_VAR && selector_variable(selector, index)->untagged != 0)
        return indexed(selector, array, sum_at(select_untagged(selector, index), 0), 8, 0);
    return indexed(selector, array, select_sum(selector, index), 4, -4);
}

static int64_t closure_distance(Selector *selector, const Let *let, uint32_t function)
{
    return (int64_t)closure_offset(selector->output, let->group, function) -
           closure_offset(selector->output, let->group, let->from);
}

static Operand address_of(Selector *selector, const Let *let)
{
    const Atom *base = let->args[0];
    Op op = let->op;
    if (op == OP_ARRAY_GET || op == OP_ARRAY_SET)
        return element(selector, base, let->args[1]);
    if (op == OP_LOAD || op == OP_STORE)
        return indexed(selector, base, select_sum(selector, let->args[1]), 1, 0);
    int64_t field = let->imm;
    if (op == OP_UNBOX)
        field = let->imm != BOX_FLOAT;
    else if (op == OP_CAPTURED)
        field += closure_distance(selector, let, let->group->function_count);
    else if (op == OP_SIBLING)
        field = closure_distance(selector, let, let->imm);
    return select_address(selector, base, 8 * field);
}

/* An address outside the heap is good only while the bigarray that it was read from lives. */
static void keep_owner(Selector *selector, const Atom *base)
{
    const Let *load = base->kind == KIND_INT ? atom_def(base, OP_LOAD) : NULL;
    if (load)
        select_keep(selector, load->args[0]);
}

void select_read(Selector *selector, const Let *let)
{
    const Atom *result = let->results[0];
    ValueClass class = class_of_kind(result->kind);
    keep_owner(selector, let->args[0]);
    Operand address = address_of(selector, let);
    if (let->op == OP_SIBLING) {
        select_bind(selector, result,
                    instr_result(select_unary(selector, M_ADDRESS, class, address)));
        return;
    }
    Memory memory = let->op == OP_LOAD ? let->imm : MEMORY_WORD;
    if (let->op == OP_UNBOX && let->imm == BOX_INT32)
        memory = MEMORY_S32;
    Meaning meaning = op_info[let->op].effect == EFFECT_PURE ? MEANING_LOAD : MEANING_MUTABLE_LOAD;
    /* Memory outside the heap is read at once: an allocation could finalise its owner. */
    if ((memory != MEMORY_WORD && memory != MEMORY_FLOAT64) || let->args[0]->kind != KIND_VALUE)
        meaning = MEANING_NONE;
    select_define(selector, result, select_load(selector, memory, class, address), meaning,
                  address);
}

static bool same_address(const Operand *a, const Operand *b)
{
    return a->value == b->value && a->index == b->index && a->scale == b->scale &&
           a->symbol == b->symbol && a->number == b->number;
}

/* Increments the word in place, if that is what storing `stored` there does. */
static bool add_in_place(Selector *selector, Operand address, const Atom *stored)
{
    const Let *sum = select_foldable(selector, stored);
    if (sum == NULL || sum->op != OP_ADD || sum->args[1]->form != ATOM_WORD ||
        !is_near(sum->args[1]->word) || !select_is_unread(selector, sum->args[0]) ||
        !same_address(&address, &selector_variable(selector, sum->args[0])->form))
        return false;
    Instr *add = select_instr(selector, M_ADD_TO_MEMORY, 0, 2);
    add->operands[0] = address;
    add->operands[1] = operand_number(sum->args[1]->word - (stored->kind == KIND_VALUE));
    return true;
}

static bool needs_barrier(const Selector *selector, const Let *let, Operand stored)
{
    bool is_checked =
        let->op == OP_INIT_STATIC || let->store == STORE_BARRIER || let->store == STORE_INITIALISE;
    return let->op != OP_STORE && is_checked && stored.kind == OPERAND_VALUE &&
           machine_value(selector->function, stored.value)->class == CLASS_ROOT;
}

void select_write(Selector *selector, const Let *let)
{
    const Atom *atom = let->args[let->arg_count - 1];
    Memory memory = let->op == OP_STORE ? let->imm : MEMORY_WORD;
    Operand address = address_of(selector, let), stored = select_plain(selector, atom);
    if (needs_barrier(selector, let, stored)) {
        Instr *barrier = select_instr(selector, M_BARRIER, 0, 2);
        barrier->operands[0] = address;
        barrier->operands[1] = stored;
        barrier->number = atom->def && let_allocates(atom->def);
        barrier->symbol = output_runtime(selector->output, RUNTIME_REMEMBER);
    }
    if (memory != MEMORY_WORD || !add_in_place(selector, address, atom))
        select_store(selector, memory, address, stored);
    keep_owner(selector, let->args[0]);
    selector->stores++;
}

/* Shifting a header by less than its size's position multiplies that size; what comes with it
 * is the zero colour, and the top bit of a string's tag. */
void select_length(Selector *selector, const Let *let)
{
    const Atom *block = let->args[0], *result = let->results[0];
    Operand address = select_address(selector, block, -8);
    if (let->op == OP_TAG_OF || let->op == OP_MUTABLE_TAG) {
        select_bind_tagged(selector, result, select_load(selector, MEMORY_U8, CLASS_WORD, address),
                           true);
        return;
    }
    ValueId header = select_load(selector, MEMORY_WORD, CLASS_WORD, address);
    if (let->op == OP_ARRAY_LENGTH) {
        ValueId doubled = select_shift(selector, M_SHR, header, ABI_HEADER_SIZE_SHIFT - 1);
        select_bind_sum(selector, result, sum_at(doubled, 1));
        return;
    }
    ValueId past_end = select_shift(selector, M_SHR, header, ABI_HEADER_SIZE_SHIFT - 3);
    ValueId padding = select_load(selector, MEMORY_U8, CLASS_WORD,
                                  indexed(selector, block, sum_at(past_end, 0), 1, -2));
    ValueId length =
        select_binary(selector, M_SUB, CLASS_WORD, operand_value(past_end), operand_value(padding));
    select_bind_sum(selector, result, sum_at(length, -2));
}

/* Returns where the header goes. Neighbouring blocks share one test of the limit. */
static Operand take_from_nursery(Selector *selector, int64_t bytes)
{
    if (selector->allocation == NULL || selector->allocation->number + bytes > MAX_COMBINED_BYTES) {
        selector->allocation = select_instr(selector, M_ALLOCATE, 0, 0);
        selector->allocation->symbol = output_runtime(selector->output, RUNTIME_CALL_GC);
    }
    Operand start = operand_at(REGISTER_YOUNG, 0, selector->allocation->number);
    selector->allocation->number += bytes;
    return start;
}

static Operand take_from_region(Selector *selector, int64_t bytes)
{
    Operand top = output_state(selector->output, ABI_STATE_LOCAL_TOP);
    ValueId start = select_settle(
        selector, sum_at(select_load(selector, MEMORY_WORD, CLASS_WORD, top), -bytes));
    select_store(selector, MEMORY_WORD, top, operand_value(start));
    return sum_at(start, 0);
}

static Words prefix_of(Selector *selector, const Let *let)
{
    Arena *arena = selector->function->arena;
    Words words = { 0 };
    if (let->op == OP_BOX)
        box_prefix(selector->output, let->imm, arena, &words);
    else if (let->op == OP_MAKE_CLOSURE)
        closure_prefix(selector->output, let->group, arena, &words);
    else
        vec_push(arena, &words, operand_number(ABI_HEADER((int64_t)let->arg_count, let->imm)));
    return words;
}

void select_allocation(Selector *selector, const Let *let)
{
    Words words = prefix_of(selector, let);
    for (uint32_t i = 0; i < let->arg_count; i++) {
        const Atom *field = let->args[i];
        Operand content = field->form == ATOM_VAR ? select_readable(selector, field)
                                                  : select_plain(selector, field);
        vec_push(selector->function->arena, &words, content);
    }
    int64_t bytes = 8 * (int64_t)words.count;
    if (bytes > ABI_MAX_INLINE_BYTES)
        diag_fail(&selector->output->compiler->diag, let->loc ? *let->loc : (Loc){ 0 },
                  "This value has more than %d fields", ABI_MAX_INLINE_BYTES / 8 - 1);
    Operand start =
        let->has_region ? take_from_region(selector, bytes) : take_from_nursery(selector, bytes);
    Operand place = start;
    for (uint32_t i = 0; i < words.count; i++, place.number += 8)
        select_store(selector, MEMORY_WORD, place, words.items[i]);
    start.number += 8;
    select_bind(selector, let->results[0],
                instr_result(select_unary(selector, M_ADDRESS, CLASS_ROOT, start)));
}
