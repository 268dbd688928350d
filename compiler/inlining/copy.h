/* The one body copier. It rewrites an analysed body through a builder, so the copy is folded
 * against its arguments and only its reachable part is written. Inlining, speculation,
 * specialisation, loop nests and Simplify's downward pass are all uses of it. */
#ifndef INLAY_COPY_H
#define INLAY_COPY_H
#include "compiler/inlining/inliner.h"

typedef struct Copy {
    const Body *source;
    Atom *closure;
    Atom *const *args;
    Atom *region;      /* for the source's caller's region; NULL sends it to the heap */
    const Origin *via; /* the link to add to every origin, or NULL */
    Cont *done;        /* takes the results; NULL keeps returns and tail calls as they are */
    bool is_own_body;  /* the source is the previous body of the code being written */
    uint32_t peel;     /* iterations of the self loop to copy ahead of it */

    /* Writes each call, as inliner_call does. NULL writes them without deciding anything. */
    Atom **(*write_call)(Inliner *inliner, const struct Copy *copy, const Call *call);
    void *client;
} Copy;

/* Starts in the builder's current continuation, and leaves none. */
void copy_body(Inliner *inliner, const Copy *copy);

/* How many times over a copy that peels so many iterations repeats `source`. */
uint32_t copy_multiplicity(const Body *source, uint32_t peel);

/* Writes `call` as it stands, with no decision. */
Atom **copy_call(Inliner *inliner, const Call *call);

#endif
