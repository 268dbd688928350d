/* Allocation modes: global < local, with variables. A constraint "a <= b" reads "if a is
 * local then so is b". Knowledge spreads at once in both directions, so a variable that is
 * still unknown can be given either value. Variables are never generalised: copies of a type
 * share them. One that is unknown when typing ends is global.
 *
 * A decided mode remembers the evidence that decided it, for the escape error. */
#ifndef INLAY_MODE_H
#define INLAY_MODE_H
#include "compiler/support/loc.h"
#include "compiler/typing/ident.h"

typedef enum { MODE_UNKNOWN, MODE_GLOBAL, MODE_LOCAL } ModeState;

typedef struct Mode Mode;
typedef struct ModeEdge ModeEdge;

typedef struct {
    Loc loc;
    const char *text; /* a clause: "it is stored in a mutable field" */
} ModeEvidence;

struct Mode {
    ModeState state;
    const ModeEvidence *evidence; /* may be NULL */
    ModeEdge *above, *below;
};

/* The constants are `typer->global` and `typer->local`. */
Mode *mode_new(Typer *typer);
/* A constant that can explain itself. */
Mode *mode_decided(Typer *typer, ModeState state, Loc loc, const char *text);

/* These return false, and change nothing, when the constraint cannot hold. */
bool mode_constrain(Typer *typer, Mode *lower, Mode *upper);
bool mode_equate(Typer *typer, Mode *a, Mode *b);

/* Decides the mode if it is still unknown. */
void mode_default(Typer *typer, Mode *mode, ModeState state);

static inline bool mode_is_local(const Mode *mode)
{
    return mode->state == MODE_LOCAL;
}

#endif
