#include "analyzer/diff/flags.h"

#include "analyzer/describe.h"
#include "analyzer/diff/flips.h"

#include <string.h>

/* The level and the policy are compared by value, however they were spelled. */
static bool is_switch(const Unit *unit, const Symbol *flag)
{
    const char *text = flag->text;
    bool is_word = text[0] == '-' && (text[1] < '0' || text[1] > '9');
    bool sets_policy = strncmp(text, "-O", 2) == 0 || strstr(text, "-inline-") != NULL;
    return is_word && (unit->level == NULL || !sets_policy);
}

static void add_switches(Buffer *text, const Unit *unit, const Unit *other, const char *event)
{
    for (uint32_t i = 0; i < unit->flags.count; i++) {
        const Symbol *flag = unit->flags.items[i];
        if (is_switch(unit, flag) && !names_contain(&other->flags, flag))
            buffer_format(text, ", %s was %s", flag->text, event);
    }
}

const char *flags_difference(const Unit *before, const Unit *after)
{
    Arena *arena = unit_arena(after);
    Buffer text = { 0 };
    bool is_same_level = before->level == after->level;
    if (!is_same_level && before->level != NULL && after->level != NULL)
        buffer_format(&text, ", %s became %s", before->level->text, after->level->text);
    for (uint32_t i = 0; i < after->policy.count && is_same_level; i++) {
        Parameter parameter = after->policy.items[i];
        Figure old_value = unit_parameter(before, parameter.flag);
        if (is_known(old_value) && old_value != parameter.value)
            buffer_format(&text, ", %s went from %s to %s", parameter.flag->text,
                          describe_figure(arena, old_value),
                          describe_figure(arena, parameter.value));
    }
    add_switches(&text, after, before, "added");
    add_switches(&text, before, after, "removed");
    return text.length > 0 ? analyzer_keep(after->build->analyzer, &text) + 2 : NULL;
}

bool flags_change_translation(const Unit *one, const Unit *other)
{
    static const char *const flags[] = { "-unsafe", "-noassert", "-opaque" };
    bool differ = one->level != other->level;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const Symbol *flag = symbol_of(one->build->analyzer->symbols, flags[i]);
        differ |= names_contain(&one->flags, flag) != names_contain(&other->flags, flag);
    }
    return differ;
}

/* The same operations were removed, and at their other worth they would not have paid. */
static bool is_revalued(const Decision *refused, const Decision *accepted)
{
    return refused->weight == accepted->weight && refused->benefit < accepted->benefit &&
           memcmp(refused->removed, accepted->removed, sizeof refused->removed) == 0 &&
           accepted->size_after - refused->benefit > refused->threshold;
}

bool flip_is_by_policy(const Flip *flip)
{
    const Site *refusal = flip_refusal(flip);
    const Site *other = refusal == flip->after ? flip->before : flip->after;
    const Decision *refused = refusal->final, *accepted = other->final;
    if (flip->site->kind != SITE_CALL || refused->limit == NULL)
        return false;
    if (is_revalued(refused, accepted))
        return true;
    /* The limit that refused the call would also have refused it as it was in the other build. */
    Figure measured = refused->measured == refused->size ? accepted->size : accepted->measured;
    if (or_zero(unit_parameter(other->unit, refused->limit) -
                unit_parameter(refusal->unit, refused->limit)) != 0 &&
        !(measured <= refused->threshold))
        return true;
    /* Or the limit that let it through has moved below what it measured. */
    return accepted->limit != NULL && accepted->size == refused->size &&
           unit_parameter(refusal->unit, accepted->limit) < accepted->measured &&
           unit_parameter(refusal->unit, accepted->limit) <
               unit_parameter(other->unit, accepted->limit);
}
