/* The ranked causes of a comparison, which unfold into their effects, chains and flips. */
#include "tui/views/views.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "analyzer/versions.h"
#include "report/entry_text.h"
#include "report/text.h"
#include "tui/views/marks.h"
#include "tui/views/outline.h"

enum { CAUSES_UNFOLDED = 5, EDIT_INDENT = 10 };

/* The item of a cause is its cost, and that of a section or an edit its text. */
typedef enum { ROLE_CAUSE, ROLE_GROUP, ROLE_STEP, ROLE_SITE, ROLE_SECTION, ROLE_EDIT } Role;

static Function *function_named(const View *view, const Symbol *name)
{
    const CallNode *node = name ? call_graph_node_named(view->graph, name) : NULL;
    return node ? node->function : NULL;
}

static void add_site(Outline *outline, Branch *parent, const Entry *entry)
{
    Subject subject = subject_of_entry(entry);
    subject.cause = parent->subject.cause;
    outline_add(outline, parent, (Branch){ .role = ROLE_SITE, .subject = subject });
}

static void fill_group(Outline *outline, Branch *branch)
{
    const FlipGroup *group = branch->item;
    const Steps *steps = &group->leader->steps;
    for (uint32_t i = 0; i < steps->count && steps->count > 1 && !group->is_consequence; i++) {
        const Step *step = &steps->items[i];
        Subject subject = { .cause = branch->subject.cause,
                            .loc = step->loc,
                            .function = function_named(&outline->view, step->function) };
        outline_add(outline, branch, (Branch){ ROLE_STEP, step->text, .subject = subject });
    }
    for (uint32_t i = 0; i < group->flips.count; i++)
        add_site(outline, branch, survey_entry(outline->view.survey, group->flips.items[i]->site));
}

static void fill(Outline *outline, Branch *branch)
{
    const Cause *cause = branch->subject.cause;
    if (branch->role == ROLE_GROUP)
        fill_group(outline, branch);
    for (uint32_t i = 0; branch->role == ROLE_CAUSE && i < cause->groups.count; i++) {
        const FlipGroup *group = cause->groups.items[i];
        Subject subject = subject_of_entry(survey_entry(outline->view.survey, group->leader->site));
        subject.cause = cause;
        outline_add(outline, branch, (Branch){ ROLE_GROUP, group, subject, .can_unfold = true });
    }
}

static void add_cause(Outline *outline, const Cause *cause, bool is_unfolded)
{
    Subject subject = { .cause = cause,
                        .function = function_named(&outline->view, cause->name),
                        .loc = cause->loc };
    const char *cost = cause_cost(outline->view.survey->build->analyzer, cause);
    Branch *branch = outline_add(outline, &outline->root,
                                 (Branch){ ROLE_CAUSE, cost, subject, .can_unfold = true });
    if (is_unfolded)
        outline_unfold(outline, branch);
}

static Branch *add_section(Outline *outline, const char *title, uint32_t count)
{
    const char *text = arena_format(&outline->view.arena, "%s (%u)", title, count);
    bool is_all_there_is = outline->view.survey->flips.count == 0;
    return outline_add(
        outline, &outline->root,
        (Branch){ ROLE_SECTION, text, .can_unfold = true, .is_unfolded = is_all_there_is });
}

static void add_site_section(Outline *outline, const char *title, Entries entries)
{
    Branch *section = entries.count > 0 ? add_section(outline, title, entries.count) : NULL;
    for (uint32_t i = 0; i < entries.count; i++)
        add_site(outline, section, entries.items[i]);
}

static void add_edits(Outline *outline, const Diff *diff)
{
    Branch *section = diff->edits.count > 0
                          ? add_section(outline, "Edited definitions", diff->edits.count)
                          : NULL;
    for (uint32_t i = 0; i < diff->edits.count; i++) {
        const Edit *edit = &diff->edits.items[i];
        const Definition *definition = edit->after ? edit->after : edit->before;
        const char *text = edit_title(&outline->view.arena, edit);
        Subject subject = { .function = function_named(&outline->view, definition->name),
                            .loc = edit->after ? definition->loc : (Loc){ 0 } };
        outline_add(outline, section, (Branch){ ROLE_EDIT, text, .subject = subject });
    }
}

static const char *open_causes(View *view)
{
    Outline *outline = (Outline *)view;
    const Diff *diff = view->survey->diff;
    if (diff == NULL)
        return "Causes need two builds: inlay tui BASE NEW";
    outline->fill = fill;
    view->empty = "Nothing differs. 2 lists the functions, and 3 the decisions.";
    for (uint32_t i = 0; i < diff->causes.count; i++)
        add_cause(outline, diff->causes.items[i], i < CAUSES_UNFOLDED);
    add_site_section(outline, "Close to flipping", survey_near_flips(view->survey));
    add_edits(outline, diff);
    add_site_section(outline, "Added calls and allocations", survey_added_costs(view->survey));
    outline_list(outline, NULL);
    return NULL;
}

/* Enter unfolds and descends, past the chain, so that repeating it reaches a flip. */
static bool handle(View *view, Request request)
{
    Branch *branch = view->row_count > 0 ? outline_row(view, view->cursor) : NULL;
    if (request != REQUEST_OPEN || branch == NULL || !branch->can_unfold)
        return outline_handle(view, request);
    outline_unfold((Outline *)view, branch);
    Branch **child = branch->children.items;
    while ((*child)->role == ROLE_STEP)
        child++;
    outline_list((Outline *)view, *child);
    return true;
}

static void draw_heading(const View *view, Pen *pen)
{
    pen_format(pen, STYLE_STRONG, "%s ", survey_verdict(view->survey));
    pen_text(pen, STYLE_FAINT, survey_totals(view->survey));
}

static const char *times(Pen *pen, Figure count)
{
    return is_known(count) ? describe_count(pen->arena, count, "time") : "";
}

static void draw_site(const Entry *entry, Pen *pen)
{
    pen_trailer(pen, STYLE_PLAIN, times(pen, entry_count(entry)));
    pen_format(pen, STYLE_PLACE, "%s ", describe_loc(pen->arena, entry->place));
    pen_format(pen, STYLE_PLAIN, "in %s", entry->caller->name->text);
    if (entry->flip == NULL) {
        pen_format(pen, STYLE_PLAIN, ": %s, ", entry_subject(pen->arena, entry));
        draw_outcome(pen, entry);
    }
    draw_chain(pen, entry);
    if (entry->flip != NULL)
        pen_format(pen, STYLE_FAINT, "  %s", entry_excerpt(pen->arena, entry));
}

static void draw_row(const View *view, uint32_t row, Pen *pen)
{
    const Branch *branch = outline_row(view, row);
    const FlipGroup *group = branch->role == ROLE_GROUP ? branch->item : NULL;
    outline_draw_handle(branch, pen);
    switch ((Role)branch->role) {
    case ROLE_CAUSE:
        draw_effect(pen, branch->subject.cause->effect);
        pen_format(pen, STYLE_STRONG, " %s  ", cause_title(pen->arena, branch->subject.cause));
        pen_right(pen, pen_room(pen), STYLE_PLAIN, branch->item);
        return;
    case ROLE_GROUP:
        draw_effect(pen, group->effect);
        pen_format(pen, group->is_consequence ? STYLE_PLAIN : style_of_effect(group->effect), " %s",
                   group->headline);
        pen_format(pen, STYLE_FAINT, "%s %s", group->is_consequence ? ", since" : ":",
                   group->because);
        return;
    case ROLE_STEP:
        pen_sign(pen, STYLE_FAINT, SIGN_BECAUSE);
        pen_format(pen, STYLE_FAINT, " %s", (const char *)branch->item);
        return;
    case ROLE_SITE:
        draw_site(branch->subject.entry, pen);
        return;
    case ROLE_SECTION:
    case ROLE_EDIT:
        pen_text(pen, branch->role == ROLE_SECTION ? STYLE_STRONG : STYLE_PLAIN, branch->item);
        return;
    }
}

static void describe_edit(Terminal *pane, const Cause *cause)
{
    Arena arena = { 0 };
    IrDiff edit = versions_of_edit(&arena, cause);
    for (uint32_t i = 0; i < edit.hunks.count; i++) {
        UnifiedLines lines = ir_unify(&arena, &edit, edit.hunks.items[i]);
        terminal_newline(pane);
        for (uint32_t j = 0; j < lines.count; j++) {
            char sign = lines.items[j].sign;
            Style style = sign == '-' ? STYLE_BAD : sign == '+' ? STYLE_GOOD : STYLE_PLAIN;
            terminal_format(pane, STYLE_FAINT, "%4u ", lines.items[j].line->number);
            terminal_format(pane, style, "%c", sign);
            Bytes text = lines.items[j].line->text;
            terminal_wrap(pane, style, EDIT_INDENT, arena_string(&arena, text.data, text.length));
            terminal_newline(pane);
        }
    }
    arena_release(&arena);
}

static void describe(const View *view, uint32_t row, Terminal *pane)
{
    const Branch *branch = outline_row(view, row);
    const Cause *cause = branch->subject.cause;
    Arena *arena = view->survey->arena;
    if (branch->role == ROLE_SITE) {
        text_entry(pane, branch->subject.entry);
    } else if (cause != NULL) {
        const Branch *group = branch->role == ROLE_STEP ? branch->parent : branch;
        terminal_wrap(pane, STYLE_STRONG, 2, cause_title(arena, cause));
        if (cause->loc.file != NULL)
            terminal_format(pane, STYLE_PLACE, "  %s", describe_loc(arena, cause->loc));
        terminal_newline(pane);
        terminal_line(pane, STYLE_PLAIN, 0,
                      group->role == ROLE_GROUP ? group_sentence(arena, group->item)
                                                : cause->summary);
        describe_edit(pane, cause);
    } else {
        terminal_line(pane, STYLE_PLAIN, 0, survey_totals(view->survey));
    }
}

static bool any_flip_matches(const View *view, const Flips *flips, const char *text)
{
    for (uint32_t i = 0; i < flips->count; i++)
        if (entry_matches(survey_entry(view->survey, flips->items[i]->site), text))
            return true;
    return false;
}

/* A folded branch answers for what it hides. */
static bool branch_matches(const View *view, const Branch *branch, const char *text)
{
    const Cause *cause = branch->subject.cause;
    const FlipGroup *group = branch->role == ROLE_GROUP ? branch->item : NULL;
    bool is_folded = !branch->is_unfolded;
    switch ((Role)branch->role) {
    case ROLE_CAUSE:
        return text_contains(cause->name->text, text) ||
               (is_folded && (text_contains(cause->summary, text) ||
                              any_flip_matches(view, &cause->flips, text)));
    case ROLE_GROUP:
        return text_contains(group->headline, text) || text_contains(group->because, text) ||
               (is_folded && any_flip_matches(view, &group->flips, text));
    case ROLE_SITE:
        return entry_matches(branch->subject.entry, text);
    case ROLE_SECTION:
    case ROLE_STEP:
    case ROLE_EDIT:
        for (uint32_t i = 0; is_folded && i < branch->children.count; i++)
            if (branch_matches(view, branch->children.items[i], text))
                return true;
        return text_contains(branch->item, text);
    }
    UNREACHABLE();
}

static bool matches(const View *view, uint32_t row, const char *text)
{
    return branch_matches(view, outline_row(view, row), text);
}

static bool is_mark(const View *view, uint32_t row)
{
    return outline_row(view, row)->depth == 1;
}

const ViewOps causes_view = {
    .name = "Causes",
    .size = sizeof(Outline),
    .deeper = &decisions_view,
    .hints = { REQUEST_OPEN, REQUEST_TOGGLE, REQUEST_SOURCE, REQUEST_IR, REQUEST_CALLS,
               REQUEST_FUNCTIONS, REQUEST_ALL_DECISIONS, REQUEST_SEARCH },
    .pane = PANE_STORY,
    .open = open_causes,
    .adopt = outline_adopt,
    .handle = handle,
    .draw_heading = draw_heading,
    .draw_row = draw_row,
    .describe = describe,
    .subject_at = outline_subject_at,
    .matches = matches,
    .is_mark = is_mark,
};
