#include "report/likeness.h"

#include "compiler/support/hash.h"

/* An indirect call is about nothing but its caller. */
static uint64_t key_of(const Entry *entry)
{
    const Decision *final = entry->site->final;
    const Symbol *function = entry_function(entry);
    uint64_t subject =
        hash_combine(MAP_KEY(function ? function : entry->caller->name), MAP_KEY(final->what));
    return hash_combine(subject, MAP_KEY(final->reason)) | 1;
}

static Likeness *add_likeness(Arena *arena, Likenesses *likenesses, const Entry *first)
{
    Likeness likeness = { first, 1, entry_count(first) };
    vec_push(arena, likenesses, arena_copy(arena, &likeness, sizeof likeness));
    return vec_last(likenesses);
}

Likenesses likenesses_of(Arena *arena, Entries entries)
{
    Likenesses likenesses = { 0 };
    Map by_key = { 0 };
    for (uint32_t i = 0; i < entries.count; i++) {
        const Entry *entry = entries.items[i];
        Likeness **slot = (Likeness **)map_slot(arena, &by_key, key_of(entry));
        if (*slot == NULL) {
            *slot = add_likeness(arena, &likenesses, entry);
        } else {
            (*slot)->count++;
            (*slot)->executions += or_zero(entry_count(entry));
        }
    }
    return likenesses;
}

Likenesses likenesses_of_each(Arena *arena, Entries entries)
{
    Likenesses likenesses = { 0 };
    for (uint32_t i = 0; i < entries.count; i++)
        add_likeness(arena, &likenesses, entries.items[i]);
    return likenesses;
}

uint32_t likenesses_count_rest(const Likenesses *likenesses, uint32_t shown)
{
    uint32_t rest = 0;
    for (uint32_t i = shown; i < likenesses->count; i++)
        rest += likenesses->items[i]->count;
    return rest;
}
