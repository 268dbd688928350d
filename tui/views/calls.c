/* One function's callees and callers, as trees. Under an inlined call lies what it brought
 * into the caller; under any other, what the callee does in its own body. */
#include "tui/views/views.h"

#include "analyzer/describe.h"
#include "report/entry_text.h"
#include "tui/views/marks.h"
#include "tui/views/outline.h"

enum { PLACE_WIDTH = 16, OUTCOME_WIDTH = 22, WIDEST_TREE = 56, DEPTH_UNFOLDED = 4 };

/* The item of each is the CallNode that it leads to, or NULL. */
typedef enum { ROLE_CALLEES, ROLE_CALLERS, ROLE_CALLEE, ROLE_CALLER } Role;

static bool is_cycle(const Branch *parent, const CallNode *node)
{
    for (; parent != NULL && node != NULL; parent = parent->parent)
        if (parent->item == node)
            return true;
    return false;
}

static bool is_inlined(const Entry *entry)
{
    return entry != NULL && entry->site->final->outcome == OUTCOME_INLINED;
}

static bool belongs_in_tree(const Entry *entry)
{
    return entry->flip != NULL ||
           (entry->site->kind != SITE_ALLOC && !entry->site->final->eliminated);
}

/* What was inlined within the callee is not recorded again in its callers. */
static Entries callees_of(View *view, const Entry *call, const CallNode *callee)
{
    Entries found = { 0 };
    Entries own = callee && callee->function
                      ? survey_brought_by(view->survey, callee->function, NULL)
                      : found;
    Entries brought = call ? survey_brought_by(view->survey, call->caller, call->site) : found;
    for (uint32_t i = 0; i < own.count; i++)
        if (belongs_in_tree(own.items[i]) && (!is_inlined(call) || is_inlined(own.items[i])))
            vec_push(&view->arena, &found, own.items[i]);
    for (uint32_t i = 0; i < brought.count; i++)
        if (belongs_in_tree(brought.items[i]))
            vec_push(&view->arena, &found, brought.items[i]);
    return found;
}

static void add_callees(Outline *outline, Branch *parent)
{
    View *view = &outline->view;
    Entries entries = callees_of(view, parent->subject.entry, parent->item);
    for (uint32_t i = 0; i < entries.count; i++) {
        const Entry *entry = entries.items[i];
        const CallNode *node = call_graph_callee(view->graph, entry);
        bool has_more = node && !is_cycle(parent, node) && callees_of(view, entry, node).count > 0;
        Branch *branch = outline_add(
            outline, parent,
            (Branch){ ROLE_CALLEE, node, subject_of_entry(entry), .can_unfold = has_more });
        if (is_inlined(entry) && branch->depth < DEPTH_UNFOLDED)
            outline_unfold(outline, branch);
    }
}

static bool has_callers(const CallNode *node)
{
    for (uint32_t i = 0; node != NULL && i < node->incoming.count; i++)
        if (node->incoming.items[i]->from != node && node->incoming.items[i]->entries.count > 0)
            return true;
    return false;
}

static void add_callers(Outline *outline, Branch *parent)
{
    const CallNode *callee = parent->item;
    for (uint32_t i = 0; callee != NULL && i < callee->incoming.count; i++) {
        const Entries *entries = &callee->incoming.items[i]->entries;
        for (uint32_t j = 0; j < entries->count; j++) {
            const Entry *entry = entries->items[j];
            const CallNode *node = call_graph_node(outline->view.graph, entry->caller);
            if (entry->site->kind == SITE_CALL)
                outline_add(outline, parent,
                            (Branch){ ROLE_CALLER, node, subject_of_entry(entry),
                                      .can_unfold = has_callers(node) && !is_cycle(parent, node) });
        }
    }
}

static void fill(Outline *outline, Branch *branch)
{
    (branch->role == ROLE_CALLEES || branch->role == ROLE_CALLEE ? add_callees
                                                                 : add_callers)(outline, branch);
}

static const char *open_calls(View *view)
{
    Outline *outline = (Outline *)view;
    Function *function = view->subject.function;
    const CallNode *node = function ? call_graph_node(view->graph, function) : NULL;
    if (node == NULL)
        return "Select a function, or a decision in one, to see its calls.";
    outline->fill = fill;
    view->title = node->name->text;
    for (Role role = ROLE_CALLEES; role <= ROLE_CALLERS; role++)
        outline_unfold(outline, outline_add(outline, &outline->root,
                                            (Branch){ role, node, subject_of_function(function),
                                                      .can_unfold = true }));
    outline_list(outline, NULL);
    for (uint32_t row = view->row_count; row-- > 0 && view->subject.entry != NULL;)
        if (outline_row(view, row)->subject.entry == view->subject.entry)
            view_select(view, row);
    return NULL;
}

static const char *name_in(const Branch *branch, Arena *arena)
{
    const Entry *entry = branch->subject.entry;
    if (branch->role == ROLE_CALLER)
        return entry->caller->name->text;
    return entry->site->kind == SITE_LOOP ? describe_site(arena, entry->site)
                                          : entry_subject(arena, entry);
}

/* An upright runs down beside the body of each inlined call. */
static void draw_guides(const Branch *branch, const Pen *pen)
{
    for (const Branch *above = branch->parent; above->depth > 1; above = above->parent) {
        Pen guide = *pen;
        pen_space(&guide, 2 * (above->depth - 1));
        if (above->role == ROLE_CALLEE && is_inlined(above->subject.entry) && pen_room(&guide) > 0)
            pen_sign(&guide, STYLE_FAINT, SIGN_UPRIGHT);
    }
}

static void draw_row(const View *view, uint32_t row, Pen *pen)
{
    const Branch *branch = outline_row(view, row);
    const Entry *entry = branch->subject.entry;
    if (entry == NULL) {
        outline_draw_handle(branch, pen);
        pen_format(pen, STYLE_STRONG, "%s %s%s", view->title,
                   branch->role == ROLE_CALLEES ? "calls" : "is called by",
                   branch->children.count > 0 ? "" : " nothing that the logs show");
        return;
    }
    Pen tree = pen_field(
        pen, fmin(fmax((double)pen_room(pen) - PLACE_WIDTH - OUTCOME_WIDTH - 2, 0), WIDEST_TREE));
    draw_guides(branch, &tree);
    outline_draw_handle(branch, &tree);
    draw_verdict(&tree, entry);
    pen_space(&tree, 1);
    draw_name(&tree, entry->flip ? entry_style(entry) : STYLE_PLAIN, name_in(branch, pen->arena));
    if (entry->site->kind == SITE_LOOP || is_cycle(branch->parent, branch->item)) {
        pen_space(&tree, 1);
        pen_sign(&tree, STYLE_STRONG, SIGN_CYCLE);
    }
    Pen outcome = pen_field(pen, OUTCOME_WIDTH);
    draw_outcome(&outcome, entry);
    Pen place = pen_field(pen, PLACE_WIDTH);
    draw_place(&place, branch->role == ROLE_CALLER ? entry->place : entry->site->loc);
    if (pen_room(pen) < PLACE_WIDTH)
        return;
    if (is_known(entry_count(entry)))
        pen_format(pen, STYLE_PLAIN, "%s; ",
                   describe_count(pen->arena, entry_count(entry), "time"));
    pen_text(pen, STYLE_FAINT, entry_reason(pen->arena, entry));
}

static void describe(const View *view, uint32_t row, Terminal *pane)
{
    const Entry *entry = outline_row(view, row)->subject.entry;
    if (entry != NULL)
        text_entry_briefly(pane, entry);
}

static bool matches(const View *view, uint32_t row, const char *text)
{
    const Entry *entry = outline_row(view, row)->subject.entry;
    return entry != NULL && entry_matches(entry, text);
}

static bool is_mark(const View *view, uint32_t row)
{
    const Entry *entry = outline_row(view, row)->subject.entry;
    return entry == NULL || entry->flip != NULL;
}

/* Asking for the calls of a callee makes that the root. */
static bool handle(View *view, Request request)
{
    const Branch *branch = outline_row(view, view->cursor);
    const CallNode *node = branch->item;
    if (request != REQUEST_CALLS || node == NULL || node->function == NULL)
        return outline_handle(view, request);
    Outline *outline = (Outline *)view;
    view->subject = subject_of_function(node->function);
    outline->root = (Branch){ 0 };
    view->cursor = 0;
    open_calls(view);
    return true;
}

const ViewOps calls_view = {
    .name = "Calls",
    .size = sizeof(Outline),
    .deeper = &decisions_view,
    .hints = { REQUEST_OPEN, REQUEST_TOGGLE, REQUEST_CALLS, REQUEST_EXPORT, REQUEST_WHY,
               REQUEST_SOURCE, REQUEST_IR, REQUEST_SEARCH },
    .pane = PANE_FOOTER,
    .open = open_calls,
    .adopt = outline_adopt,
    .handle = handle,
    .draw_row = draw_row,
    .describe = describe,
    .subject_at = outline_subject_at,
    .matches = matches,
    .is_mark = is_mark,
};
