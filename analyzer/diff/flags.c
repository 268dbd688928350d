#include "analyzer/diff/flags.h"

#include "analyzer/describe.h"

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
