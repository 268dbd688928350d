#include "analyzer/diff/wording.h"

#include "analyzer/describe.h"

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
    bool is_refused = decision_margin(after) < 0;
    const char *comparison = describe_comparison(arena, after);
    if (or_zero(after->size - before->size) != 0 && *comparison != '\0') {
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
        return arena_format(arena, "%s, because the flags changed", clause);
    return arena_format(arena, "%s, because %s", clause, vec_last(&flip->steps).text);
}
