#include "analyzer/story.h"

#include "analyzer/predict.h"

enum { BUDGET_LINES = 6 };

static int by_size(const void *left, const void *right)
{
    const BudgetLine *a = left, *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->line, b->line);
}

static int by_line(const void *left, const void *right)
{
    return COMPARE(((const BudgetLine *)left)->line, ((const BudgetLine *)right)->line);
}

static void find_budget(Story *story)
{
    const Function *callee = story->callee;
    for (uint32_t i = 0; i < callee->lines.count; i++)
        vec_push(unit_arena(callee->unit), &story->budget,
                 (BudgetLine){ callee->lines.items[i].line, callee->lines.items[i].size, { 0 } });
    VEC_SORT(&story->budget, by_size);
    if (story->budget.count > BUDGET_LINES)
        story->budget.count = BUDGET_LINES;
    VEC_SORT(&story->budget, by_line);
    for (uint32_t i = 0; i < story->budget.count; i++) {
        BudgetLine *line = &story->budget.items[i];
        line->text =
            unit_source_at(callee->unit, (Loc){ .file = callee->loc.file, .line = line->line });
    }
}

/* What to change in the source, by the reason of the final decision. */
static const char *advice_for(const Decision *final)
{
    static const char force[] = "put [@inlined] on this call, or [@inline] on the definition";
    static const char pass_known[] = "inline or specialise the caller where the function is known";
    static const struct {
        Reason reason;
        const char *text;
    } advice[] = {
        { REASON_TOO_LARGE, "move its rare paths into a [@cold] function, or put [@inlined] on "
                            "this call" },
        { REASON_CLASSIC_TOO_LARGE, force },
        { REASON_NOT_BENEFICIAL, force },
        { REASON_COLD, "put [@inlined] on this call" },
        { REASON_NEVER_ATTRIBUTE, "remove [@inline never], or put [@inlined] on this call" },
        { REASON_NEVER_INLINED_ATTRIBUTE, "remove [@inlined never] from this call" },
        { REASON_INLINED_ATTRIBUTE, "remove [@inlined] from this call" },
        { REASON_RECURSIVE, "make it tail-recursive, or put [@unrolled 1] on this call" },
        { REASON_PARTIAL_APPLICATION, "give the call all of its arguments" },
        { REASON_OPAQUE, "compile the callee without -opaque, and keep its .cmx on the path" },
        { REASON_UNKNOWN_PARAMETER, pass_known },
        { REASON_UNKNOWN_CAPTURED, pass_known },
        { REASON_UNKNOWN_JOIN, "move the call into each branch" },
        { REASON_NON_TAIL_CALL, "pass an accumulator, or use [@tail_mod_cons]" },
        { REASON_CALL_UNDER_HANDLER, "move the handler around the whole recursion, or use "
                                     "`match ... with exception`" },
        { REASON_LOOP_NEVER_ATTRIBUTE, "remove [@loop never]" },
        { REASON_PASSED, "inline the call that takes it, or make that parameter local_" },
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (decision_is(final, advice[i].reason))
            return advice[i].text;
    if (final->has_code && final->outcome == OUTCOME_INLINED && final->code != REASON_STUB)
        return "put [@inlined never] on this call";
    if (final->has_code && final->outcome == OUTCOME_SPECIALISED)
        return "put [@specialised never] on this call";
    return final->has_code && final->outcome == OUTCOME_LOOPIFIED
               ? "put [@loop never] on the definition"
               : NULL;
}

Story story_of(const Site *site)
{
    Story story = { .site = site, .source = unit_source_at(site->unit, site->loc) };
    if (site->kind == SITE_CALL)
        story.callee = site_function(site);
    if (story.callee != NULL)
        find_budget(&story);
    if (site->unit->policy.count > 0) {
        story.flip = predict_flip(site);
        story.advice = advice_for(site->final);
    }
    return story;
}
