#include "report/markdown.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "analyzer/versions.h"
#include "report/abridge.h"
#include "report/entry_text.h"
#include "report/likeness.h"
#include "report/markdown_text.h"
#include "report/markup.h"

#include <string.h>

enum { CAUSES_LISTED = 40, CAUSES_TOLD = 15, GROUPS_SHOWN = 4, STEPS_SHOWN = 8, ROWS_SHOWN = 20 };
enum { EDIT_LINES_SHOWN = 30, LONGEST_SOURCE_LINE = 200, LONGEST_NAME = 80, LONGEST_CHAIN = 50 };
/* Kept free for the notes that count what is left out. */
enum { RESERVE = 1000 };

typedef struct {
    Survey *survey;
    Arena *arena;
    Buffer *out;
} Writer;

static const char *const marks[] = {
    [EFFECT_REGRESSION] = "🔴", [EFFECT_IMPROVEMENT] = "🟢", [EFFECT_NEUTRAL] = "⚪"
};

/* Takes back what was added since `start` if it passed the limit. */
static bool keep_if_it_fits(Writer *w, size_t start)
{
    bool fits = w->out->length <= MARKDOWN_LIMIT - RESERVE;
    if (!fits)
        w->out->length = start;
    return fits;
}

static void add_rest(Writer *w, uint32_t shown, uint32_t count, const char *noun)
{
    if (shown < count)
        buffer_format(w->out, "\n… and %s.\n", describe_count(w->arena, count - shown, noun));
    buffer_add_char(w->out, '\n');
}

static const char *prose_cell(Writer *w, const char *text)
{
    return markdown_cell(w->arena, markdown_prose(w->arena, text));
}

static const char *name_cell(Writer *w, const char *name)
{
    return markdown_cell(w->arena,
                         markdown_code(w->arena, name_abridge(w->arena, name, LONGEST_NAME)));
}

static const char *code_cell(Writer *w, const char *text)
{
    return markdown_cell(w->arena, markdown_code(w->arena, text));
}

/* The name is always code, even where it looks like a word. */
static const char *title_of(Writer *w, const Cause *cause)
{
    const char *name = cause->name->text;
    return arena_format(w->arena, "%s %s",
                        cause->kind == CAUSE_EDIT ? markdown_code(w->arena, name)
                                                  : markdown_prose(w->arena, name),
                        markdown_prose(w->arena, cause->event));
}

static void add_overview(Writer *w, const Diff *diff)
{
    buffer_add_text(w->out, "| | Cause | Effect | Cost |\n|---|---|---|---|\n");
    uint32_t shown = 0;
    for (;
         shown < diff->causes.count && shown < CAUSES_LISTED && w->out->length < MARKDOWN_LIMIT / 3;
         shown++) {
        const Cause *cause = diff->causes.items[shown];
        buffer_format(w->out, "| %s %u | %s | %s | %s |\n", marks[cause->effect], shown + 1,
                      markdown_cell(w->arena, title_of(w, cause)),
                      prose_cell(w, cause->groups.items[0]->headline),
                      prose_cell(w, cause_cost(w->survey->build->analyzer, cause)));
    }
    add_rest(w, shown, diff->causes.count, "more cause");
}

static const char *caller_cell(Writer *w, const Entry *entry)
{
    const char *caller = name_cell(w, entry->caller->name->text);
    const char *chain = text_abridge(w->arena, entry_chain(w->arena, entry), LONGEST_CHAIN);
    return *chain != '\0' ? arena_format(w->arena, "%s via %s", caller, code_cell(w, chain))
                          : caller;
}

static void add_row(Writer *w, const Likeness *row, const char *reason)
{
    Arena *arena = w->arena;
    const Entry *entry = row->first;
    buffer_format(w->out, "| %s", code_cell(w, describe_loc(arena, entry->place)));
    if (row->count > 1)
        buffer_format(w->out, " and %s more", describe_figure(arena, row->count - 1));
    buffer_format(w->out, " | %s | %s | ", caller_cell(w, entry),
                  name_cell(w, entry_subject(arena, entry)));
    if (entry->flip != NULL)
        buffer_format(w->out, "%s → ", describe_outcome(entry->flip->before->final->outcome));
    buffer_format(w->out, "%s | %s |", entry_outcome(entry), prose_cell(w, reason));
    if (w->survey->build->has_profile)
        buffer_format(w->out, " %s |", describe_figure(arena, row->executions));
    buffer_add_char(w->out, '\n');
}

static void add_table(Writer *w, Likenesses rows)
{
    bool has_profile = w->survey->build->has_profile;
    buffer_format(w->out, "| Place | In | Site | Outcome | Why |%s\n|---|---|---|---|---|%s\n",
                  has_profile ? " Executions |" : "", has_profile ? "--:|" : "");
    uint32_t shown = 0;
    for (const char *above = ""; shown < rows.count && shown < ROWS_SHOWN; shown++) {
        size_t start = w->out->length;
        const char *reason = entry_reason(w->arena, rows.items[shown]->first);
        add_row(w, rows.items[shown], strcmp(reason, above) == 0 ? "the same" : reason);
        if (!keep_if_it_fits(w, start))
            break;
        above = reason;
    }
    add_rest(w, 0, likenesses_count_rest(&rows, shown), "more site");
}

static void add_group(Writer *w, const FlipGroup *group, bool tells_chain)
{
    buffer_format(w->out, "- %s %s\n", marks[group->effect],
                  markdown_prose(w->arena, group_sentence(w->arena, group)));
    const Steps *steps = &group->leader->steps;
    for (uint32_t i = 0; tells_chain && steps->count > 1 && i < steps->count; i++)
        if (i + 1 < STEPS_SHOWN || i + 1 == steps->count)
            buffer_format(w->out, "  - ← %s%s\n", i >= STEPS_SHOWN ? "… " : "",
                          markdown_prose(w->arena, steps->items[i].text));
}

static void add_source_line(Writer *w, Strings *lines, char sign, const IrLine *line)
{
    if (line->number == 0)
        return;
    Buffer text = { 0 };
    buffer_add_char(&text, sign);
    buffer_add_shown(&text, line->text);
    vec_push(w->arena, lines,
             text_abridge(w->arena, analyzer_keep(w->survey->build->analyzer, &text),
                          LONGEST_SOURCE_LINE));
}

static void add_edit(Writer *w, const Cause *cause)
{
    IrDiff edit = versions_of_edit(w->arena, cause);
    Strings lines = { 0 };
    for (uint32_t i = 0; i < edit.hunks.count; i++) {
        if (i > 0)
            vec_push(w->arena, &lines, "@@");
        UnifiedLines hunk = ir_unify(w->arena, &edit, edit.hunks.items[i]);
        for (uint32_t j = 0; j < hunk.count; j++)
            add_source_line(w, &lines, hunk.items[j].sign, hunk.items[j].line);
    }
    Buffer text = { 0 };
    for (uint32_t i = 0; i < lines.count && i < EDIT_LINES_SHOWN; i++)
        buffer_format(&text, "%s\n", lines.items[i]);
    if (lines.count > EDIT_LINES_SHOWN)
        buffer_format(&text, "@@ and %s\n",
                      describe_count(w->arena, lines.count - EDIT_LINES_SHOWN, "more line"));
    if (lines.count > 0)
        markdown_add_fenced(w->out, "diff", buffer_text(&text));
    buffer_free(&text);
}

static void add_cause(Writer *w, const Cause *cause, uint32_t rank)
{
    Arena *arena = w->arena;
    buffer_format(w->out, "#### %u. %s\n\n", rank, title_of(w, cause));
    if (cause->loc.file != NULL)
        buffer_format(w->out, "%s · ", markdown_code(arena, describe_loc(arena, cause->loc)));
    buffer_format(w->out, "%s\n\n", cause_cost(w->survey->build->analyzer, cause));
    for (uint32_t i = 0; i < cause->groups.count && i < GROUPS_SHOWN; i++)
        add_group(w, cause->groups.items[i], i == 0);
    add_rest(w, GROUPS_SHOWN, cause->groups.count, "more effect");
    add_edit(w, cause);

    Entries entries = survey_of_flips(w->survey, &cause->flips);
    buffer_format(w->out, "<details><summary>%s</summary>\n\n",
                  describe_count(arena, entries.count, "flip"));
    add_table(w, likenesses_of_each(arena, entries));
    buffer_add_text(w->out, "</details>\n\n");
}

static void add_causes(Writer *w, const Diff *diff)
{
    uint32_t told = 0;
    for (; told < diff->causes.count && told < CAUSES_TOLD; told++) {
        const Cause *cause = diff->causes.items[told];
        size_t start = w->out->length;
        if (told == 0 || diff->causes.items[told - 1]->effect != cause->effect)
            buffer_format(w->out, "### %s\n\n", effect_heading(cause->effect));
        add_cause(w, cause, told + 1);
        if (!keep_if_it_fits(w, start))
            break;
    }
    if (told < diff->causes.count)
        buffer_format(w->out, "The details of %s are left out: `inlay diff --all` has them.\n\n",
                      describe_count(w->arena, diff->causes.count - told, "cause"));
}

static void add_section(Writer *w, const char *heading, Entries entries)
{
    if (entries.count == 0)
        return;
    buffer_format(w->out, "### %s\n\n", heading);
    add_table(w, likenesses_of(w->arena, entries));
}

static void add_edits(Writer *w, const Diff *diff)
{
    size_t start = w->out->length;
    for (uint32_t i = 0; i < diff->edits.count && i < ROWS_SHOWN; i++)
        buffer_format(w->out, "%s- %s\n", i == 0 ? "### Edited\n\n" : "",
                      markdown_prose(w->arena, edit_title(w->arena, &diff->edits.items[i])));
    add_rest(w, ROWS_SHOWN, diff->edits.count, "more definition");
    keep_if_it_fits(w, start);
}

static void add_largest_functions(Writer *w)
{
    Functions functions = survey_largest_functions(w->survey, ROWS_SHOWN / 2);
    if (functions.count == 0)
        return;
    size_t start = w->out->length;
    buffer_add_text(
        w->out,
        "### Largest functions\n\n| Function | Place | Size | Bytes |\n|---|---|--:|--:|\n");
    for (uint32_t i = 0; i < functions.count; i++) {
        const Function *function = functions.items[i];
        const char *region = describe_region(function);
        buffer_format(w->out, "| %s%s%s | %s | %s | %s |\n", name_cell(w, function->name->text),
                      *region ? " " : "", region,
                      code_cell(w, describe_loc(w->arena, function_place(function))),
                      describe_figure(w->arena, function->size),
                      describe_figure(w->arena, function->bytes));
    }
    keep_if_it_fits(w, start);
}

Bytes markdown_report(Survey *survey)
{
    Arena *arena = survey->arena;
    Buffer out = { 0 };
    Writer w = { survey, arena, &out };
    const Diff *diff = survey->diff;
    buffer_format(&out, "## Inlay: %s\n\n%s\n\n", survey_verdict(survey), survey_totals(survey));
    if (diff != NULL) {
        if (diff->causes.count > 1)
            add_overview(&w, diff);
        add_causes(&w, diff);
        add_section(&w, "Close to flipping", survey_near_flips(survey));
        add_section(&w, "Added calls and allocations", survey_added_costs(survey));
        if (diff->flips.count == 0)
            add_edits(&w, diff);
    } else {
        add_section(&w, "Refusals worth a look", survey_misses(survey));
        add_largest_functions(&w);
    }
    size_t length = out.length;
    return (Bytes){ analyzer_keep(survey->build->analyzer, &out), length };
}
