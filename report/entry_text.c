#include "report/entry_text.h"

#include "analyzer/build.h"
#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "report/abridge.h"
#include "report/text.h"

enum { LONGEST_EXCERPT = 36 };

const char *survey_title(const Survey *survey)
{
    if (survey->diff == NULL)
        return survey->build->path;
    return arena_format(survey->arena, "%s → %s", survey->diff->before->path, survey->build->path);
}

/* Adds "12 of 40 calls inlined" unless the records have no site of that kind. */
static void add_share(Buffer *text, const Survey *survey, SiteKind kind, const char *noun,
                      const char *success)
{
    uint32_t total = 0, taken = 0;
    for (uint32_t i = 0; i < survey->entries.count; i++) {
        const Site *site = survey->entries.items[i]->site;
        total += site->kind == kind && !site->final->eliminated;
        taken += site->kind == kind && !site->final->eliminated &&
                 !outcome_is_miss(site->final->outcome);
    }
    if (total > 0)
        buffer_format(text, "%s%s of %s %s", text->length > 0 ? ", " : "",
                      describe_figure(survey->arena, taken),
                      describe_count(survey->arena, total, noun), success);
}

const char *survey_verdict(Survey *survey)
{
    if (survey->diff != NULL)
        return diff_verdict(survey->diff);
    survey_load(survey);
    Buffer text = { 0 };
    add_share(&text, survey, SITE_CALL, "call", "inlined");
    add_share(&text, survey, SITE_LOOP, "recursion", "turned into loops");
    add_share(&text, survey, SITE_ALLOC, "allocation", "kept off the heap");
    buffer_add_text(&text, text.length > 0 ? "." : "No decisions.");
    return analyzer_keep(survey->build->analyzer, &text);
}

const char *survey_totals(Survey *survey)
{
    if (survey->diff != NULL)
        return diff_totals(survey->diff);
    survey_load(survey);
    Arena *arena = survey->arena;
    const char *text =
        arena_format(arena, "%s in %s", describe_count(arena, survey->functions.count, "function"),
                     describe_count(arena, survey->build->units.count, "unit"));
    Figure bytes = build_bytes(survey->build);
    if (!is_known(bytes))
        return arena_format(arena, "%s.", text);
    return arena_format(arena, "%s; %s of machine code.", text,
                        describe_count(arena, bytes, "byte"));
}

const char *effect_heading(Effect effect)
{
    static const char *const headings[] = { [EFFECT_REGRESSION] = "Regressions",
                                            [EFFECT_IMPROVEMENT] = "Improvements",
                                            [EFFECT_NEUTRAL] = "Neither better nor worse" };
    return headings[effect];
}

const char *cause_title(Arena *arena, const Cause *cause)
{
    return arena_format(arena, "%s %s", cause->name->text, cause->event);
}

const char *edit_title(Arena *arena, const Edit *edit)
{
    return arena_format(arena, "%s%s", (edit->after ? edit->after : edit->before)->name->text,
                        !edit->before  ? " (added)"
                        : !edit->after ? " (removed)"
                                       : "");
}

const char *group_sentence(Arena *arena, const FlipGroup *group)
{
    return arena_format(arena, "%s%s %s", group->headline, group->is_consequence ? ", since" : ":",
                        group->because);
}

const char *entry_subject(Arena *arena, const Entry *entry)
{
    const Symbol *function = entry_function(entry);
    const Symbol *what = entry->site->final->what;
    if (entry->site->kind == SITE_ALLOC)
        return what && entry_is_original(entry) ? what->text : describe_site(arena, entry->site);
    return function ? function->text : "(indirect call)";
}

const char *entry_outcome(const Entry *entry)
{
    const Decision *final = entry->site->final;
    if (entry_is_miss(entry) || !outcome_is_miss(final->outcome))
        return describe_outcome(final->outcome);
    return decision_is(final, REASON_LOOP_JUMP) ? "a jump" : "eliminated";
}

const char *entry_chain(Arena *arena, const Entry *entry)
{
    return describe_chain(arena, entry->flip ? entry->flip->site : entry->site);
}

const char *entry_excerpt(Arena *arena, const Entry *entry)
{
    const Site *site = entry->site;
    Loc loc = site->loc;
    Bytes line = unit_source_at(site->unit, loc);
    size_t end =
        loc.end_line == loc.line && loc.end_column < line.length ? loc.end_column : line.length;
    if (site->kind == SITE_LOOP || loc.column >= end)
        return "";
    return text_abridge(arena, arena_string(arena, line.data + loc.column, end - loc.column),
                        LONGEST_EXCERPT);
}

const char *entry_reason(Arena *arena, const Entry *entry)
{
    const Decision *final = entry->site->final;
    const char *numbers = describe_comparison(arena, final);
    if (final->outcome == OUTCOME_NOT_LOOPIFIED && final->blocker.file != NULL)
        numbers = describe_loc(arena, final->blocker);
    return *numbers != '\0' ? arena_format(arena, "%s (%s)", final->explanation, numbers)
                            : final->explanation;
}

static void print_flip_sentence(Terminal *terminal, Arena *arena, const Flip *flip)
{
    terminal_wrap(terminal, style_of_effect(flip->effect), 2, flip_describe(arena, flip));
    terminal_wrap(terminal, STYLE_PLAIN, 2,
                  arena_format(arena, "%s %s", flip->is_beneath ? ", since" : ":",
                               flip_because(arena, flip)));
    terminal_newline(terminal);
}

static void print_flip(Terminal *terminal, Arena *arena, const Flip *flip)
{
    const Decision *before = flip->before->final;
    const char *numbers = describe_comparison(arena, before);
    print_flip_sentence(terminal, arena, flip);
    terminal_line(terminal, STYLE_PLAIN, 2,
                  arena_format(arena, "it was %s, as %s%s%s", describe_outcome(before->outcome),
                               before->explanation, *numbers != '\0' ? ": " : "", numbers));
    for (uint32_t i = 0; i < flip->steps.count; i++)
        terminal_line(terminal, STYLE_PLAIN, 2,
                      arena_format(arena, "<- %s", flip->steps.items[i].text));
    terminal_newline(terminal);
}

void text_entry(Terminal *terminal, const Entry *entry)
{
    if (entry->flip != NULL)
        print_flip(terminal, unit_arena(entry->site->unit), entry->flip);
    Story story = story_of(entry->site);
    text_story(terminal, &story, &(Sites){ 0 });
}

void text_entry_briefly(Terminal *terminal, const Entry *entry)
{
    Arena *arena = unit_arena(entry->site->unit);
    if (entry->flip != NULL) {
        print_flip_sentence(terminal, arena, entry->flip);
        return;
    }
    terminal_wrap(terminal, STYLE_STRONG, 2,
                  arena_format(arena, "The %s is %s", describe_site(arena, entry->site),
                               describe_outcome(entry->site->final->outcome)));
    terminal_wrap(terminal, STYLE_PLAIN, 2,
                  arena_format(arena, ": %s", entry_reason(arena, entry)));
    terminal_newline(terminal);
}
