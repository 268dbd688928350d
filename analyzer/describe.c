#include "analyzer/describe.h"

#include <stdio.h>
#include <string.h>

enum { MAX_CHAIN_SHOWN = 6 };

const char *describe_figure(Arena *arena, Figure figure)
{
    if (!is_known(figure))
        return "-";
    if (fabs(figure) >= 1e18)
        return arena_format(arena, "%.3g", figure);
    if (fabs(figure) < 1000 && figure != floor(figure))
        return arena_format(arena, "%.4g", figure);
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%.0f", fabs(figure));
    char *text = arena_alloc(arena, 2 * (size_t)length + 2), *next = text;
    if (figure < 0)
        *next++ = '-';
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return text;
}

const char *describe_change(Arena *arena, Figure change)
{
    return arena_format(arena, "%s%s", change > 0 ? "+" : "", describe_figure(arena, change));
}

const char *describe_count(Arena *arena, double count, const char *noun)
{
    size_t length = strlen(noun);
    bool hisses = length >= 2 && strcmp(noun + length - 2, "ch") == 0;
    const char *plural = hisses ? "es" : "s";
    return arena_format(arena, "%s %s%s", describe_figure(arena, count), noun,
                        count == 1 ? "" : plural);
}

const char *describe_loc(Arena *arena, Loc loc)
{
    return loc.file ? arena_format(arena, "%s:%u", loc.file->text, loc.line) : "-";
}

const char *describe_outcome(Outcome outcome)
{
    static const char *const words[] = {
        [OUTCOME_INLINED] = "inlined",          [OUTCOME_SPECIALISED] = "specialised",
        [OUTCOME_NOT_INLINED] = "not inlined",  [OUTCOME_LOOPIFIED] = "a loop",
        [OUTCOME_NOT_LOOPIFIED] = "not a loop", [OUTCOME_REMOVED] = "removed",
        [OUTCOME_STATIC] = "static data",       [OUTCOME_STACK] = "on the stack",
        [OUTCOME_HEAP] = "on the heap",
    };
    return words[outcome];
}

const char *describe_name(const Symbol *function)
{
    return function ? function->text : "(unknown)";
}

const char *describe_region(const Function *function)
{
    return function && function->allocates_in_caller_region ? "allocates in its caller's region"
                                                            : "";
}

const char *describe_site(Arena *arena, const Site *site)
{
    const Decision *final = site->final;
    switch (site->kind) {
    case SITE_CALL:
        return final->function ? arena_format(arena, "call to %s", final->function->text)
                               : "indirect call";
    case SITE_LOOP:
        return arena_format(arena, "recursion of %s", describe_name(final->function));
    case SITE_ALLOC:
        return arena_format(arena, "%s in %s", final->what ? final->what->text : "allocation",
                            site->owner->text);
    }
    UNREACHABLE();
}

const char *describe_chain(Arena *arena, const Site *site)
{
    const char *text = "";
    for (uint32_t shown = 0; site->via != NULL; site = site->via, shown++) {
        if (shown == MAX_CHAIN_SHOWN)
            return arena_format(arena, "... > %s", text);
        text = arena_format(arena, "%s%s%s", site->owner->text, shown > 0 ? " > " : "", text);
    }
    return text;
}

const char *describe_measure(const Decision *decision)
{
    if (decision_is(decision, REASON_TOO_DEEP))
        return "depth";
    if (decision_is(decision, REASON_GROWTH_LIMIT))
        return "growth";
    return decision->measured == decision->size ? "size" : "cost";
}

const char *describe_comparison(Arena *arena, const Decision *decision)
{
    Figure margin = decision_margin(decision);
    if (!is_known(margin))
        return "";
    const char *relation = margin < 0                                          ? ">"
                           : outcome_is_miss(decision->outcome) && margin == 0 ? ">="
                                                                               : "<=";
    const char *threshold = describe_figure(arena, decision->threshold);
    if (fabs(decision->size_after - decision->benefit - decision->measured) < 1e-6)
        return arena_format(arena, "size %s - benefit %s %s threshold %s",
                            describe_figure(arena, decision->size_after),
                            describe_figure(arena, decision->benefit), relation, threshold);
    return arena_format(arena, "%s %s%s %s limit %s", describe_measure(decision),
                        decision->is_lower_bound ? "at least " : "",
                        describe_figure(arena, decision->measured), relation, threshold);
}

static const char *append(Arena *arena, const char *list, const char *item)
{
    return *list != '\0' ? arena_format(arena, "%s, %s", list, item) : item;
}

/* "2 calls, 1 allocation". Empty if nothing was removed. */
static const char *describe_removed(Arena *arena, const Decision *decision)
{
    static const char *const nouns[SAVING_COUNT] = {
        [SAVING_CALLS] = "call",
        [SAVING_ALLOCATIONS] = "allocation",
        [SAVING_PRIMITIVES] = "primitive",
        [SAVING_BRANCHES] = "branch",
        [SAVING_INDIRECT_CALLS] = "indirect call",
        [SAVING_POLY_COMPARES] = "polymorphic comparison",
    };
    const char *text = "";
    for (int saving = 0; saving < SAVING_COUNT; saving++)
        if (decision->removed[saving] > 0)
            text = append(arena, text,
                          describe_count(arena, decision->removed[saving], nouns[saving]));
    return text;
}

static void describe_trial(Arena *arena, const Decision *decision, Strings *lines)
{
    vec_push(arena, lines,
             arena_format(arena, "its size of %s becomes %s once simplified here",
                          describe_figure(arena, decision->size),
                          describe_figure(arena, decision->size_after)));
    const char *removed = describe_removed(arena, decision);
    if (*removed != '\0')
        vec_push(arena, lines,
                 arena_format(arena, "inlining removes %s: a benefit of %s", removed,
                              describe_figure(arena, decision->benefit)));
    if (decision->weight > 1)
        vec_push(arena, lines,
                 arena_format(arena, "the benefit counts %s times at loop depth %u",
                              describe_figure(arena, decision->weight), decision->loop_depth));
    if (decision->weight == 0)
        vec_push(arena, lines, "the benefit does not count, as an argument is a visitor");
    else if (decision->earned_by != NULL)
        vec_push(arena, lines,
                 arena_format(arena, "knowing the argument %s earns most of it",
                              decision->earned_by->text));
}

static void describe_loop(Arena *arena, const Decision *decision, Strings *lines)
{
    const char *invariant = "";
    for (uint32_t i = 0; i < decision->invariant.count; i++)
        invariant = append(arena, invariant, decision->invariant.items[i]->text);
    if (*invariant != '\0')
        vec_push(arena, lines, arena_format(arena, "invariant parameters: %s", invariant));
    bool is_loop = decision->outcome == OUTCOME_LOOPIFIED;
    if (decision->blocker.file != NULL)
        vec_push(arena, lines,
                 arena_format(arena, "the use at %s %s", describe_loc(arena, decision->blocker),
                              is_loop ? "keeps it recursive" : "prevents the loop"));
    else if (is_loop && !decision->still_recursive)
        vec_push(arena, lines, "it is no longer recursive");
}

Strings describe_evidence(Arena *arena, const Decision *decision)
{
    Strings lines = { 0 };
    Figure margin = decision_margin(decision);
    if (is_known(margin))
        vec_push(arena, &lines,
                 arena_format(arena, "margin %s%s%s", describe_change(arena, margin),
                              decision->limit ? " against " : "",
                              decision->limit ? decision->limit->text : ""));
    if (is_known(decision->size_after))
        describe_trial(arena, decision, &lines);
    else if (is_known(decision->size) && decision->measured != decision->size)
        vec_push(arena, &lines,
                 arena_format(arena, "its size is %s", describe_figure(arena, decision->size)));
    if (outcome_kind(decision->outcome) == SITE_LOOP)
        describe_loop(arena, decision, &lines);
    if (decision->words > 0)
        vec_push(arena, &lines, describe_count(arena, decision->words, "word"));
    if (decision->eliminated)
        vec_push(arena, &lines, "it was then deleted with dead code");
    return lines;
}

const char *describe_resize(Arena *arena, Figure before, Figure after)
{
    if (or_zero(after - before) == 0)
        return "changed";
    return arena_format(arena, "%s from %s to %s", after > before ? "grew" : "shrank",
                        describe_figure(arena, before), describe_figure(arena, after));
}
