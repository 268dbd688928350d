#include "analyzer/diff/wording.h"

#include "analyzer/describe.h"
#include "analyzer/diff/flips.h"

static const char *call_change(Outcome before, Outcome after)
{
    if (after == OUTCOME_NOT_INLINED)
        return before == OUTCOME_INLINED ? "is no longer inlined" : "is no longer specialised";
    if (after == OUTCOME_INLINED)
        return "is now inlined";
    return before == OUTCOME_INLINED ? "is specialised instead of inlined" : "is now specialised";
}

const char *flip_headline(Arena *arena, const Flip *flip, uint32_t count)
{
    const Site *site = flip->site;
    Outcome before = flip->before->final->outcome, after = flip->after->final->outcome;
    const char *name = describe_name(flip->function);
    const char *where =
        count > 1 ? describe_count(arena, count, "place") : site->caller->name->text;
    switch (site->kind) {
    case SITE_CALL:
        return arena_format(arena, "%s %s in %s", name, call_change(before, after), where);
    case SITE_LOOP: {
        const char *change = after == OUTCOME_LOOPIFIED ? "is now a loop" : "is no longer a loop";
        return count == 1 && site->via == NULL
                   ? arena_format(arena, "%s %s", name, change)
                   : arena_format(arena, "%s %s in %s", name, change, where);
    }
    case SITE_ALLOC:
        return arena_format(arena, "%s of %s %s now %s, not %s",
                            count > 1 ? describe_count(arena, count, "allocation")
                                      : "an allocation",
                            site->owner->text, count > 1 ? "are" : "is", describe_outcome(after),
                            describe_outcome(before));
    }
    UNREACHABLE();
}

const char *flip_describe(Arena *arena, const Flip *flip)
{
    return flip_headline(arena, flip, 1);
}

/* What the newer decision says, in the light of the older. */
static const char *evidence(Arena *arena, const Flip *flip)
{
    const Decision *before = flip->before->final, *after = flip->after->final;
    if (before->outcome == OUTCOME_INLINED && after->outcome == OUTCOME_SPECIALISED)
        return "it can no longer be inlined";
    if (flip->has_new_callee)
        return arena_format(arena, "the call used to reach %s, and here %s", before->function->text,
                            after->explanation);
    bool is_refused = decision_margin(after) < 0;
    const char *comparison = describe_comparison(arena, after);
    bool was_refused = before->outcome == OUTCOME_NOT_INLINED;
    if (was_refused && before->has_code && !is_known(before->measured))
        return arena_format(arena, "what prevented it is gone (%s)", before->explanation);
    Figure growth = after->size - before->size;
    if ((was_refused ? growth < 0 : growth > 0) && *comparison != '\0') {
        const char *resize = describe_resize(arena, before->size, after->size);
        if (after->measured != after->size)
            return arena_format(arena, "it %s (%s)", resize, comparison);
        return arena_format(arena, "it %s, %s the limit of %s", resize,
                            is_refused ? "past" : "within",
                            describe_figure(arena, after->threshold));
    }
    if (after->blocker.file != NULL && after->outcome == OUTCOME_NOT_LOOPIFIED)
        comparison = describe_loc(arena, after->blocker);
    return *comparison != '\0' ? arena_format(arena, "%s (%s)", after->explanation, comparison)
                               : after->explanation;
}

const char *flip_because(Arena *arena, const Flip *flip)
{
    if (flip->is_beneath)
        return flip_describe(arena, flip->parent);
    const char *clause = evidence(arena, flip);
    const Cause *cause = flip->cause;
    bool is_self = flip->site->kind != SITE_ALLOC && cause->name == flip->function;
    if (is_self || cause->kind == CAUSE_UNEXPLAINED)
        return clause;
    if (cause->kind == CAUSE_FLAGS)
        return decision_is(flip_refusal(flip)->final, REASON_DISABLED)
                   ? clause
                   : arena_format(arena, "%s, because the flags changed", clause);
    return arena_format(arena, "%s, because %s", clause, vec_last(&flip->steps).text);
}

static void add_item(Buffer *list, const char *item)
{
    buffer_format(list, "%s%s", list->length > 0 ? ", " : "", item);
}

static void add_count(Buffer *list, Arena *arena, double count, const char *noun)
{
    if (count > 0)
        add_item(list, describe_count(arena, count, noun));
}

static void add_change(Buffer *list, Arena *arena, Figure change, const char *noun)
{
    if (or_zero(change) != 0)
        add_item(list, arena_format(arena, "%c%s", change > 0 ? '+' : '-',
                                    describe_count(arena, fabs(change), noun)));
}

const char *cause_cost(Analyzer *analyzer, const Cause *cause)
{
    Arena *arena = &analyzer->arena;
    Buffer list = { 0 };
    add_count(&list, arena, cause->flips.count, "flip");
    if (is_known(cause->count))
        add_item(&list, describe_count(arena, cause->count, "execution"));
    add_change(&list, arena, cause->allocations_gained, "heap allocation");
    add_change(&list, arena, -(double)cause->allocations_lost, "heap allocation");
    add_change(&list, arena, cause->words, "allocated word");
    add_change(&list, arena, cause->bytes, "byte");
    return analyzer_keep(analyzer, &list);
}

const char *diff_verdict(const Diff *diff)
{
    if (diff->flips.count == 0)
        return "No decision flipped.";
    Arena *arena = &diff->after->analyzer->arena;
    Buffer list = { 0 };
    add_count(&list, arena, diff->regressions, "regression");
    add_count(&list, arena, diff->improvements, "improvement");
    add_count(&list, arena, diff->flips.count - diff->regressions - diff->improvements,
              "neutral flip");
    buffer_format(&list, " from %s.", describe_count(arena, diff->causes.count, "cause"));
    return analyzer_keep(diff->after->analyzer, &list);
}

const char *diff_totals(const Diff *diff)
{
    Arena *arena = &diff->after->analyzer->arena;
    Figure before = diff->bytes_before, after = diff->bytes_after;
    Buffer text = { 0 };
    buffer_format(&text, "%s changed", describe_count(arena, diff->changed_units, "unit"));
    if (diff->added.count + diff->removed.count > 0)
        buffer_format(&text, "; %s added, %s removed",
                      describe_count(arena, diff->added.count, "site"),
                      describe_figure(arena, diff->removed.count));
    if (before == after)
        buffer_format(&text, "; machine code stays at %s", describe_count(arena, after, "byte"));
    else if (is_known(after - before))
        buffer_format(&text, "; machine code %s bytes (%+.1f%%)",
                      describe_resize(arena, before, after),
                      100 * (after - before) / fmax(before, 1));
    buffer_add_char(&text, '.');
    return analyzer_keep(diff->after->analyzer, &text);
}
