/* A view whose rows are the visible branches of a tree. A branch gets its children when it is
 * first unfolded, so the tree may be endless. */
#ifndef INLAY_OUTLINE_H
#define INLAY_OUTLINE_H
#include "tui/view.h"

typedef struct Branch {
    int role; /* these two are the view's own */
    const void *item;
    Subject subject;
    bool can_unfold, is_unfolded;
    struct Branch *parent;
    uint32_t depth; /* 1 at the top */
    VEC(struct Branch *) children;
} Branch;

typedef struct Outline {
    View view;
    /* Adds the branch's children. */
    void (*fill)(struct Outline *outline, Branch *branch);
    Branch root; /* not shown */
    VEC(Branch *) rows;
} Outline;

Branch *outline_add(Outline *outline, Branch *parent, Branch branch);
void outline_unfold(Outline *outline, Branch *branch);
/* Lists the rows again, and puts the cursor on `selected`, if that is one of them. */
void outline_list(Outline *outline, const Branch *selected);

Branch *outline_row(const View *view, uint32_t row);
Subject outline_subject_at(const View *view, uint32_t row);
/* Folds and unfolds the branches that `old` has too, as they are there. */
void outline_adopt(View *view, const View *old);
/* Answers the requests that fold and unfold. */
bool outline_handle(View *view, Request request);
/* The branch's indentation, and its sign if it can unfold. */
void outline_draw_handle(const Branch *branch, Pen *pen);

#endif
