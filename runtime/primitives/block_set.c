#include "runtime/primitives/block_set.h"

#include "runtime/gc/heap.h"

static BlockSetEntry *find_entry(const BlockSet *set, value block)
{
    size_t i = (uintptr_t)block * 0x9E3779B97F4A7C15 >> (__builtin_clzl(set->capacity) + 1);
    while (set->entries[i].block != 0 && set->entries[i].block != block)
        i = (i + 1) & (set->capacity - 1);
    return &set->entries[i];
}

static void grow(BlockSet *set)
{
    BlockSet larger = { NULL, size_max(64, 4 * set->capacity), set->count };
    larger.entries = calloc(larger.capacity, sizeof(BlockSetEntry));
    if (larger.entries == NULL)
        caml_raise_out_of_memory();
    for (size_t i = 0; i < set->capacity; i++)
        if (set->entries[i].block != 0)
            *find_entry(&larger, set->entries[i].block) = set->entries[i];
    free(set->entries);
    *set = larger;
}

size_t caml_block_set_add(BlockSet *set, value block)
{
    if (3 * set->count >= 2 * set->capacity)
        grow(set);
    BlockSetEntry *entry = find_entry(set, block);
    if (entry->block != 0)
        return set->count - entry->number;
    *entry = (BlockSetEntry){ block, set->count++ };
    return 0;
}

void caml_block_set_clear(BlockSet *set)
{
    free(set->entries);
    *set = (BlockSet){ NULL, 0, 0 };
}

/* OCaml 4 counts the heap alone, and OCaml 5 static blocks as well. */
value caml_obj_reachable_words(value root)
{
    BlockSet seen = { NULL, 0, 0 };
    TABLE(value) pending = { NULL, 0, 0 };
    size_t words = 0;
    TABLE_PUSH(pending, root);
    while (pending.count > 0) {
        value v = pending.items[--pending.count];
        if (Is_long(v) || !(LIBRARY_IS_OCAML_5 || is_in_heap(v)))
            continue;
        value block = enclosing_block(v);
        if (caml_block_set_add(&seen, block) != 0)
            continue;
        words += 1 + Wosize_val(block);
        for (size_t i = first_scanned_field(block, Hd_val(block)); i < Wosize_val(block); i++)
            TABLE_PUSH(pending, Field(block, i));
    }
    caml_block_set_clear(&seen);
    free(pending.items);
    return Val_long(words);
}
