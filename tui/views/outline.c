#include "tui/views/outline.h"

#include "tui/reopen.h"

Branch *outline_add(Outline *outline, Branch *parent, Branch branch)
{
    Arena *arena = &outline->view.arena;
    branch.parent = parent;
    branch.depth = parent->depth + 1;
    vec_push(arena, &parent->children, arena_copy(arena, &branch, sizeof branch));
    return vec_last(&parent->children);
}

void outline_unfold(Outline *outline, Branch *branch)
{
    if (branch->can_unfold && branch->children.count == 0)
        outline->fill(outline, branch);
    branch->can_unfold = branch->is_unfolded = branch->children.count > 0;
}

static void list_children(Outline *outline, const Branch *branch, const Branch *selected)
{
    for (uint32_t i = 0; i < branch->children.count; i++) {
        Branch *child = branch->children.items[i];
        if (child == selected)
            outline->view.cursor = outline->rows.count;
        vec_push(&outline->view.arena, &outline->rows, child);
        if (child->is_unfolded)
            list_children(outline, child, selected);
    }
}

void outline_list(Outline *outline, const Branch *selected)
{
    outline->rows.count = 0;
    list_children(outline, &outline->root, selected);
    outline->view.row_count = outline->rows.count;
    view_select(&outline->view, outline->view.cursor);
}

Branch *outline_row(const View *view, uint32_t row)
{
    return ((const Outline *)view)->rows.items[row];
}

Subject outline_subject_at(const View *view, uint32_t row)
{
    return outline_row(view, row)->subject;
}

/* The first child from `*next` on that is about what `old` was; `*next` then passes it. */
static Branch *counterpart(const Outline *outline, const Branch *parent, const Branch *old,
                           uint32_t *next)
{
    Subject wanted = old->subject;
    if (!reopen_subject(outline->view.graph, &wanted))
        return NULL;
    for (uint32_t i = *next; i < parent->children.count; i++) {
        Branch *child = parent->children.items[i];
        if (child->role == old->role && subjects_agree(child->subject, wanted)) {
            *next = i + 1;
            return child;
        }
    }
    return NULL;
}

static void adopt_folds(Outline *outline, const Branch *parent, const Branch *old_parent)
{
    for (uint32_t i = 0, next = 0; i < old_parent->children.count; i++) {
        const Branch *old = old_parent->children.items[i];
        Branch *branch = old->children.count > 0 ? counterpart(outline, parent, old, &next) : NULL;
        if (branch == NULL)
            continue;
        outline_unfold(outline, branch);
        branch->is_unfolded &= old->is_unfolded;
        adopt_folds(outline, branch, old);
    }
}

void outline_adopt(View *view, const View *old)
{
    Outline *outline = (Outline *)view;
    adopt_folds(outline, &outline->root, &((const Outline *)old)->root);
    outline_list(outline, NULL);
}

bool outline_handle(View *view, Request request)
{
    Outline *outline = (Outline *)view;
    if (view->row_count == 0 ||
        (request != REQUEST_RIGHT && request != REQUEST_LEFT && request != REQUEST_TOGGLE))
        return false;
    Branch *branch = outline_row(view, view->cursor);
    if (request == REQUEST_RIGHT && branch->is_unfolded)
        branch = branch->children.items[0];
    else if (request == REQUEST_LEFT && !branch->is_unfolded)
        branch = branch->parent;
    else if (branch->is_unfolded)
        branch->is_unfolded = false;
    else
        outline_unfold(outline, branch);
    outline_list(outline, branch);
    return true;
}

void outline_draw_handle(const Branch *branch, Pen *pen)
{
    pen_space(pen, 2 * (branch->depth - 1));
    Pen handle = pen_field(pen, 1);
    if (branch->can_unfold)
        pen_sign(&handle, STYLE_FAINT, branch->is_unfolded ? SIGN_UNFOLDED : SIGN_FOLDED);
}
