/* The report's first page, which reads without scripts. */
#include "report/html/parts.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "report/abridge.h"
#include "report/entry_text.h"
#include "report/likeness.h"
#include "report/markup.h"

enum { CAUSES_SHOWN = 200, GROUPS_SHOWN = 30, ROWS_OPEN = 8, ROWS_SHOWN = 25, LONGEST_NAME = 80 };

static void add_place(Buffer *out, Arena *arena, Loc loc)
{
    if (loc.file != NULL)
        markup_format(out, "<a class=place href='#source/%p/%u'>%s</a>", loc.file->text, loc.line,
                      describe_loc(arena, loc));
}

static void add_rest(Buffer *out, Arena *arena, uint32_t count, uint32_t shown, const char *noun)
{
    if (count > shown)
        markup_format(out, "<p class=note>and %s</p>", describe_count(arena, count - shown, noun));
}

/* Starts a row with the entry's place and caller, and leaves the caller's cell open. */
static void start_row(Buffer *out, Arena *arena, const Entry *entry)
{
    const char *chain = entry_chain(arena, entry);
    buffer_add_text(out, "<tr><td>");
    add_place(out, arena, entry->place);
    markup_format(out, "<td><code>%s</code> <small>%s%s</small>",
                  name_abridge(arena, entry->caller->name->text, LONGEST_NAME),
                  *chain != '\0' ? "via " : "", chain);
}

static void end_row(Buffer *out, Arena *arena, const Entry *entry, Figure executions)
{
    markup_format(out, "<td class=number>%s<td class=links><a href='#site/%p'>why</a>",
                  is_known(executions) ? describe_count(arena, executions, "time") : "",
                  entry_id(entry));
    if (function_stages(entry->caller)->count > 0)
        markup_format(out, " <a href='#ir/%p'>IR</a>", entry->caller->name->text);
}

/* Flips need only their place, since their group has said the rest. */
static void add_flips(Buffer *out, Arena *arena, Entries flips)
{
    buffer_add_text(out, "<table class=places>");
    for (uint32_t i = 0; i < flips.count && i < ROWS_SHOWN; i++) {
        const Entry *entry = flips.items[i];
        start_row(out, arena, entry);
        markup_format(out, " <code class=excerpt>%s</code>", entry_excerpt(arena, entry));
        end_row(out, arena, entry, entry_count(entry));
    }
    buffer_add_text(out, "</table>");
    add_rest(out, arena, flips.count, ROWS_SHOWN, "more site");
}

static void add_likeness(Buffer *out, Arena *arena, const Likeness *likeness)
{
    const Entry *entry = likeness->first;
    const Symbol *function = entry_function(entry);
    start_row(out, arena, entry);
    markup_format(out, "<td><code>%s</code> is %s: %s",
                  name_abridge(arena, entry_subject(arena, entry), LONGEST_NAME),
                  entry_outcome(entry), entry_reason(arena, entry));
    if (likeness->count > 1)
        markup_format(out, ", <a href='#function/%p'>and %s more alike</a>",
                      (function ? function : entry->caller->name)->text,
                      describe_figure(arena, likeness->count - 1));
    end_row(out, arena, entry, likeness->executions);
}

static void add_group(Buffer *out, Survey *survey, const FlipGroup *group, bool is_first)
{
    markup_format(out, "<details class='group %s'%s><summary><b>%s</b><span>%s %s</span></summary>",
                  effect_key(group->effect),
                  is_first && group->flips.count <= ROWS_OPEN ? " open" : "", group->headline,
                  group->is_consequence ? ", since" : ":", group->because);
    const Steps *steps = &group->leader->steps;
    if (steps->count > 1 && !group->is_consequence) {
        buffer_add_text(out, "<ol class=chain>");
        for (uint32_t i = 0; i < steps->count; i++) {
            markup_format(out, "<li>%s ", steps->items[i].text);
            add_place(out, survey->arena, steps->items[i].loc);
        }
        buffer_add_text(out, "</ol>");
    }
    add_flips(out, survey->arena, survey_of_flips(survey, &group->flips));
    buffer_add_text(out, "</details>");
}

static void add_cause(Buffer *out, Survey *survey, const Cause *cause, uint32_t rank)
{
    Arena *arena = survey->arena;
    markup_format(out,
                  "<article class='cause %s' data-cause='%s'><h3><a href='#cause/%p'>%u. "
                  "<code>%s</code> %s</a> ",
                  effect_key(cause->effect), cause->name->text, cause->name->text, rank,
                  cause->name->text, cause->event);
    add_place(out, arena, cause->loc);
    markup_format(out, "<span class=cost>%s</span></h3><div class=effects>",
                  cause_cost(survey->build->analyzer, cause));
    for (uint32_t i = 0; i < cause->groups.count && i < GROUPS_SHOWN; i++)
        add_group(out, survey, cause->groups.items[i], i == 0);
    add_rest(out, arena, cause->groups.count, GROUPS_SHOWN, "more effect");
    buffer_add_text(out, "</div>");
    IrDiff edit = versions_of_edit(arena, cause);
    if (edit.hunks.count > 0) {
        buffer_add_text(out, "<div class=edit tabindex=0 role=group aria-label='The edit'>");
        html_unified(out, arena, &edit);
        buffer_add_text(out, "</div>");
    }
    buffer_add_text(out, "</article>\n");
}

static void add_causes(Buffer *out, Survey *survey)
{
    const Diff *diff = survey->diff;
    for (uint32_t i = 0; i < diff->causes.count && i < CAUSES_SHOWN; i++) {
        const Cause *cause = diff->causes.items[i];
        if (i == 0 || diff->causes.items[i - 1]->effect != cause->effect)
            markup_format(out, "<h2>%s</h2>", effect_heading(cause->effect));
        add_cause(out, survey, cause, i + 1);
    }
    add_rest(out, survey->arena, diff->causes.count, CAUSES_SHOWN, "more cause");
}

static void add_section(Buffer *out, Arena *arena, const char *heading, Entries entries)
{
    if (entries.count == 0)
        return;
    Likenesses likenesses = likenesses_of(arena, entries);
    markup_format(out, "<h2>%s</h2><table class=places>", heading);
    for (uint32_t i = 0; i < likenesses.count && i < ROWS_SHOWN; i++)
        add_likeness(out, arena, likenesses.items[i]);
    buffer_add_text(out, "</table>");
    add_rest(out, arena, likenesses_count_rest(&likenesses, ROWS_SHOWN), 0, "more site");
}

static void add_edits(Buffer *out, Arena *arena, const Diff *diff)
{
    for (uint32_t i = 0; i < diff->edits.count && i < CAUSES_SHOWN; i++) {
        const Edit *edit = &diff->edits.items[i];
        buffer_add_text(out, i == 0 ? "<h2>Edited</h2>" : "");
        markup_format(out, "<div><code>%s</code> ", edit_title(arena, edit));
        add_place(out, arena, edit->after ? edit->after->loc : (Loc){ 0 });
        buffer_add_text(out, "</div>");
    }
    add_rest(out, arena, diff->edits.count, CAUSES_SHOWN, "more definition");
}

static void add_largest_functions(Buffer *out, Survey *survey)
{
    Arena *arena = survey->arena;
    Functions functions = survey_largest_functions(survey, ROWS_SHOWN);
    if (functions.count == 0)
        return;
    buffer_add_text(out, "<h2>Largest functions</h2><table class=places><tr><th>Place<th>Function"
                         "<th class=number>Size<th class=number>Bytes");
    for (uint32_t i = 0; i < functions.count; i++) {
        const Function *function = functions.items[i];
        buffer_add_text(out, "<tr><td>");
        add_place(out, arena, function_place(function));
        markup_format(out,
                      "<td><a href='#function/%p'><code>%s</code></a> <small>%s</small><td "
                      "class=number>%s<td class=number>%s",
                      function->name->text, function->name->text, describe_region(function),
                      describe_figure(arena, function->size),
                      describe_figure(arena, function->bytes));
    }
    buffer_add_text(out, "</table>");
}

void html_summary(Buffer *out, Survey *survey)
{
    markup_format(out, "<h1>%s</h1><p class=totals>%s</p>\n", survey_verdict(survey),
                  survey_totals(survey));
    if (survey->diff != NULL) {
        add_causes(out, survey);
        add_section(out, survey->arena, "Close to flipping", survey_near_flips(survey));
        add_section(out, survey->arena, "Added calls and allocations", survey_added_costs(survey));
        if (survey->flips.count == 0)
            add_edits(out, survey->arena, survey->diff);
    } else {
        add_section(out, survey->arena, "Refusals worth a look", survey_misses(survey));
        add_largest_functions(out, survey);
    }
}
