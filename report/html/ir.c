/* Each function's IR between the builds and stage by stage, for as long as the budget lasts. */
#include "report/html/parts.h"

#include "analyzer/describe.h"
#include "compiler/decisions/log_format.h"
#include "report/markup.h"

enum { IR_BUDGET = 4 << 20, CONTEXT_LINES = 6 };

typedef struct {
    Survey *survey;
    Buffer *out;
    size_t end; /* the length of `out` at which the budget is spent */
    Map written;
    uint32_t left_out;
} Writer;

static void add_listing(Buffer *out, Bytes text)
{
    buffer_add_text(out, "<pre>");
    for (Bytes line; log_next_line(&text, &line);) {
        markup_bytes(out, line);
        buffer_add_char(out, '\n');
    }
    buffer_add_text(out, "</pre>");
}

static void add_versions(Writer *w, Versions versions, bool is_open)
{
    Arena *scratch = &w->survey->build->analyzer->scratch;
    ArenaMark mark = arena_mark(scratch);
    markup_format(w->out, "<details%s><summary>", is_open ? " open" : "");
    if (versions.is_listing) {
        markup_format(w->out, "%s</summary>", versions.right_title);
        add_listing(w->out, versions.right);
    } else {
        IrDiff diff = ir_diff(scratch, versions.left, versions.right, CONTEXT_LINES);
        markup_format(w->out, "%s → %s <small>%s</small></summary>", versions.left_title,
                      versions.right_title,
                      diff.hunks.count > 0 ? describe_count(scratch, diff.hunks.count, "hunk")
                                           : "the same");
        if (diff.hunks.count > 0)
            html_side_by_side(w->out, &diff, &versions);
        else if (is_open)
            add_listing(w->out, versions.right);
    }
    buffer_add_text(w->out, "</details>");
    arena_rewind(scratch, mark);
}

static void add_axis(Writer *w, Function *function, Axis axis, bool opens_final)
{
    Stages stages = versions_stages(w->survey, function, axis);
    if (stages.count == 0)
        return;
    markup_format(w->out, "<h3>%s</h3>",
                  axis == ACROSS_BUILDS ? "Between the builds" : "Stage by stage");
    for (uint32_t i = 0; i < stages.count; i++)
        add_versions(w, versions_of_stage(w->survey, function, axis, i),
                     opens_final && i == versions_final_stage(&stages));
}

static void add_function(Writer *w, Function *function, bool compares_builds)
{
    if (function == NULL || function->is_imported || map_get(&w->written, MAP_KEY(function->name)))
        return;
    map_put(w->survey->arena, &w->written, MAP_KEY(function->name), function);
    if (w->out->length >= w->end) {
        w->left_out++;
    } else if (function_stages(function)->count > 0) {
        markup_format(w->out, "<article data-function='%s' hidden>", function->name->text);
        if (compares_builds)
            add_axis(w, function, ACROSS_BUILDS, true);
        add_axis(w, function, WITHIN_NEWER, !compares_builds);
        buffer_add_text(w->out, "</article>\n");
    }
}

static void add_callers(Writer *w, Entries entries)
{
    for (uint32_t i = 0; i < entries.count; i++)
        add_function(w, entries.items[i]->caller, entries.items[i]->flip != NULL);
}

void html_ir(Buffer *out, Survey *survey)
{
    Writer w = { .survey = survey, .out = out, .end = out->length + IR_BUDGET };
    const Diff *diff = survey->diff;
    add_callers(&w, diff ? survey->flips : survey_misses(survey));
    for (uint32_t i = 0; diff != NULL && i < diff->edits.count; i++) {
        Definition *edited = diff->edits.items[i].after;
        add_function(&w, edited ? unit_function(edited->unit, edited->name) : NULL, true);
    }
    for (uint32_t i = 0; i < survey->functions.count; i++) {
        Function *function = survey->functions.items[i];
        add_function(&w, unit_function(function->unit, function->name), diff != NULL);
    }
    if (w.left_out > 0)
        markup_format(out,
                      "<p class=note>To keep this file small, the IR of %s is left out: "
                      "<code>inlay ir</code> shows it.</p>",
                      describe_count(survey->arena, w.left_out, "function"));
}
