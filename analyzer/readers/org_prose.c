#include "analyzer/readers/org_prose.h"

#include <string.h>

static const Phrase phrases[] = {
    { "could not be found", "opaque" },
    { "direct call", "unknown_callee" },
    { "never be inlined", "never_attribute" },
    { "self call", "recursive" },
    { "recursion depth", "recursive" },
    { "unrolling depth", "recursive" },
    { "is recursive", "recursive" },
    { "depth", "too_deep" },
    { "at its definition site", "at_definition" },
    { "smaller than", "small" },
    { "too large", "too_large" },
    { "larger than", "too_large" },
    { "did not outweigh", "not_beneficial" },
    { "not inlined after speculation", "not_beneficial" },
    { "no useful information", "no_useful_arguments" },
    { "outweighed", "beneficial" },
    { "after speculation", "beneficial" },
    { "stub", "stub" },
    { "annotation", "attribute" },
    { "attribute", "attribute" },
    { "", "other" },
};

static const char *last_of(const char *prose, const char *words)
{
    const char *last = NULL;
    for (const char *found = prose; (found = strstr(found, words)) != NULL; found++)
        last = found;
    return last;
}

static Figure figure_after(const char *prose, const char *words)
{
    const char *found = strstr(prose, words);
    if (found == NULL)
        return ABSENT;
    char *end;
    double figure = strtod(found + strlen(words), &end);
    return end > found + strlen(words) && isfinite(figure) ? figure : ABSENT;
}

/* The clause that follows "because" in the sentence that starts at `sentence`. */
static const char *reason_in(Remarks *remarks, const char *sentence)
{
    static const char *const endings[] = { " This function", " as its cost", ", more spec",
                                           ": size=",        " (annotated",  ". " };
    const char *because = strstr(sentence, "because ");
    const char *start = because ? because + strlen("because ") : sentence;
    char *clause = arena_string(remarks->arena, start, strlen(start));
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *ending = strstr(clause, endings[i]);
        if (ending != NULL)
            *ending = '\0';
    }
    for (size_t length = strlen(clause); length > 0 && clause[length - 1] == ' ';)
        clause[--length] = '\0';
    return clause;
}

ProseKind prose_read_call(Remarks *remarks, const char *pass, const char *prose, Decision *verdict)
{
    /* Flambda speaks of specialisation, and then of inlining. */
    static const struct {
        const char *words;
        Outcome outcome;
    } sentences[] = {
        { "This function was specialised", OUTCOME_SPECIALISED },
        { "This function was inlined", OUTCOME_INLINED },
        { "This function was not inlined", OUTCOME_NOT_INLINED },
        { "This function was prevented", OUTCOME_NOT_INLINED },
        { "The function call has been inlined", OUTCOME_INLINED },
        { "The function call has been unrolled", OUTCOME_INLINED },
        { "The function call has not been inlined", OUTCOME_NOT_INLINED },
        { "to do a direct call", OUTCOME_NOT_INLINED },
    };
    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        const char *sentence = last_of(prose, sentences[i].words);
        if (sentence == NULL)
            continue;
        *verdict = remarks_verdict(remarks, pass, sentences[i].outcome,
                                   reason_in(remarks, sentence), phrases);
        if (decision_is(verdict, REASON_UNKNOWN_CALLEE))
            verdict->explanation = reason_text(REASON_UNKNOWN_CALLEE);
        verdict->depth = figure_after(prose, "inlining depth of ");
        verdict->size_after = figure_after(sentence, "size: ");
        verdict->measured = figure_after(sentence, "evaluated to ");
        verdict->benefit = verdict->size_after - verdict->measured;
        verdict->threshold =
            figure_after(sentence, strstr(sentence, "threshold(") ? "threshold(" : "threshold ");
        return PROSE_VERDICT;
    }
    return strstr(prose, "was taken in") != NULL ? PROSE_PLACEHOLDER : PROSE_UNKNOWN;
}

void prose_read_benefit(const char *prose, Decision *verdict)
{
    verdict->size = figure_after(prose, "new code has size ");
    verdict->benefit = figure_after(prose, "expected benefit of ");
    verdict->measured = figure_after(prose, "change in code size of ");
    verdict->threshold = verdict->benefit;
}

/* The verdict after Simplify counts, but the size that is "estimated" there is the one before. */
void prose_read_definition(Remarks *remarks, const char *prose, Subject *subject)
{
    const char *sentence = last_of(prose, " be inlined at its use-sites");
    if (sentence == NULL)
        return;
    bool is_refused = sentence - prose >= 3 && strncmp(sentence - 3, "not", 3) == 0;
    Decision verdict =
        remarks_verdict(remarks, "simplify", is_refused ? OUTCOME_NOT_INLINED : OUTCOME_INLINED,
                        reason_in(remarks, sentence), phrases);
    verdict.threshold = figure_after(sentence, is_refused ? "function size: " : "function size=");
    subject->size = verdict.size = verdict.measured = figure_after(sentence, " size=");
    subject->verdict = arena_copy(remarks->arena, &verdict, sizeof verdict);
}
