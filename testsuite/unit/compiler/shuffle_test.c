#include "compiler/backend/shuffle.h"

#include <criterion/criterion.h>

enum { SLOTS = 8, PLACES = REGISTER_COUNT + SLOTS + 1, ROUNDS = 2000 };

static const Operand *random_place(const Operand *places, uint32_t count, uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return &places[(*seed >> 33) % count];
}

static uint32_t index_of(const Operand *place)
{
    return place->kind == OPERAND_REGISTER ? place->reg : REGISTER_COUNT + place->value;
}

/* A move between two slots destroys the scratch register, as the emitted one does. */
static void perform_moves(const Block *block, uint32_t *contents)
{
    for (const Instr *instr = block->first; instr->op == M_MOVE; instr = instr->next) {
        const Operand *to = &instr->operands[0], *from = &instr->operands[1];
        contents[index_of(to)] = contents[index_of(from)];
        if (to->kind == OPERAND_SLOT && from->kind == OPERAND_SLOT)
            contents[REGISTER_SCRATCH] = UINT32_MAX;
    }
}

Test(shuffle, every_source_is_read_before_it_is_overwritten)
{
    Arena arena = { 0 };
    Function function = { .arena = &arena };
    for (int i = 0; i <= SLOTS; i++)
        machine_new_value(&function, CLASS_WORD);
    const Operand places[] = { operand_register(RAX), operand_register(RBX), operand_register(RCX),
                               operand_register(R8),  operand_slot(1),       operand_slot(2),
                               operand_slot(SLOTS) };
    Shuffle shuffle = { .function = &function };
    uint64_t seed = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t count = 2 + round % (COUNT_OF(places) - 1), contents[PLACES], wanted[PLACES];
        for (uint32_t i = 0; i < PLACES; i++)
            contents[i] = i;
        for (uint32_t i = 0; i < count; i++) {
            const Operand *from = random_place(places, count, &seed);
            shuffle_add(&shuffle, places[i], *from);
            wanted[i] = index_of(from);
        }
        Block *block = machine_new_block(&function);
        block_insert(block, NULL, instr_new(&function, M_JUMP, 0, 0));
        shuffle_flush(&shuffle, block, block->last);
        perform_moves(block, contents);
        for (uint32_t i = 0; i < count; i++)
            cr_assert_eq(contents[index_of(&places[i])], wanted[i], "in round %u", round);
    }
    arena_release(&arena);
}
