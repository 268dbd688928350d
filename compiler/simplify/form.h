/* How a value is taken apart to travel without its box, around a loop or through a call. */
#ifndef INLAY_FORM_H
#define INLAY_FORM_H
#include "compiler/simplify/edit.h"

typedef enum {
    FORM_WHOLE,   /* it travels as it is */
    FORM_DROPPED, /* nothing reads it */
    FORM_NUMBER,
    FORM_BLOCK, /* immutable */
} FormKind;

typedef struct Form {
    FormKind kind;
    Kind whole_kind;
    const Shape *shape;
    const Fact *fact;
    const Symbol *name;
    BoxKind box;
    uint32_t tag, count;
    struct Form *fields; /* of a block; set by form_open */
    /* One more part follows the fields: the block itself if it came in a box, or else 0. */
    bool carries_original;
    const Let *site; /* the allocation whose place in the source a rebuilt value takes */
} Form;

Form form_whole(const Atom *var);
/* A number or a small block if `shape`, or whatever is known of `atom`, proves it to be one.
 * Otherwise whole. */
Form form_of_shape(const Shape *shape);
Form form_of_atom(Unit *unit, Atom *atom);
bool form_agrees(const Form *a, const Form *b);

/* Gives a block its fields, all whole. */
void form_open(Arena *arena, Form *form);
/* Whether `let` reads one part of a value of this form, and nothing else of it. */
bool form_is_projection(const Form *form, const Let *let);
/* The let that allocates `atom` in this form, or NULL. */
const Let *form_allocation(const Form *form, const Atom *atom);

/* These append one atom for each part, always in the same order. */
void form_new_parts(Arena *arena, Body *body, const Form *form, Atoms *parts);
void form_take_apart(Cursor *cursor, const Form *form, Atom *value, Atoms *parts);
/* Allocates the value anew unless it carries an original, and advances `*parts` past those that it
 * used. The test for an original leaves the cursor in a new continuation. */
Atom *form_rebuild(Cursor *cursor, const Form *form, Atom ***parts);

#endif
