#include "compiler/backend/shuffle.h"

enum { PENDING, STARTED, DONE };

/* Registers, then slots. Slot 0 belongs to no value, and stands for immediates. */
static uint32_t place_of(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER ? operand->reg : REGISTER_COUNT + operand->value;
}

void shuffle_add(Shuffle *shuffle, Operand to, Operand from)
{
    if (place_of(&to) != place_of(&from))
        vec_push(shuffle->function->arena, &shuffle->moves, (Move){ to, from, PENDING });
}

/* Performs the moves that read this one's destination, and then it. Each place has one writer,
 * so a walk meets at most one cycle, which closes on the move where it began. */
static void perform(Shuffle *shuffle, uint32_t index, Register spare, Block *block, Instr *next)
{
    Move *move = &shuffle->moves.items[index];
    move->progress = STARTED;
    for (uint32_t link = shuffle->first_reader[place_of(&move->to)]; link != 0;
         link = shuffle->next_reader[link - 1]) {
        Move *reader = &shuffle->moves.items[link - 1];
        if (reader->progress == PENDING) {
            perform(shuffle, link - 1, spare, block, next);
        } else if (reader->progress == STARTED) {
            block_insert_move(shuffle->function, block, next, operand_register(spare),
                              reader->from);
            reader->from = operand_register(spare);
        }
    }
    block_insert_move(shuffle->function, block, next, move->to, move->from);
    move->progress = DONE;
}

/* The word scratch register serves moves that no single instruction performs. */
static bool is_simple(const Move *move)
{
    bool is_word_register = move->to.kind == OPERAND_REGISTER && move->to.reg < XMM0;
    return is_word_register || (move->from.kind == OPERAND_REGISTER && move->from.reg < XMM0);
}

void shuffle_flush(Shuffle *shuffle, Block *block, Instr *next)
{
    Function *function = shuffle->function;
    uint32_t count = shuffle->moves.count;
    if (shuffle->first_reader == NULL)
        shuffle->first_reader =
            ARENA_ARRAY(function->arena, uint32_t, REGISTER_COUNT + function->values.count);
    if (count > shuffle->reader_capacity) {
        shuffle->reader_capacity = shuffle->moves.capacity;
        shuffle->next_reader = ARENA_ARRAY(function->arena, uint32_t, shuffle->reader_capacity);
    }
    Register spare = REGISTER_SCRATCH;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *first = &shuffle->first_reader[place_of(&shuffle->moves.items[i].from)];
        shuffle->next_reader[i] = *first;
        *first = i + 1;
        if (!is_simple(&shuffle->moves.items[i]))
            spare = REGISTER_FLOAT_SCRATCH;
    }
    for (uint32_t i = 0; i < count; i++)
        if (shuffle->moves.items[i].progress == PENDING)
            perform(shuffle, i, spare, block, next);
    for (uint32_t i = 0; i < count; i++)
        shuffle->first_reader[place_of(&shuffle->moves.items[i].to)] = 0;
    for (uint32_t i = 0; i < count; i++)
        shuffle->first_reader[place_of(&shuffle->moves.items[i].from)] = 0;
    shuffle->moves.count = 0;
}
