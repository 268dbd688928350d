#include "compiler/typing/mode.h"

#include "compiler/typing/typer.h"

struct ModeEdge {
    Mode *mode;
    ModeEdge *next;
};

Mode *mode_new(Typer *typer)
{
    return TYPER_NEW(typer, Mode);
}

Mode *mode_decided(Typer *typer, ModeState state, Loc loc, const char *text)
{
    ModeEvidence *evidence = TYPER_NEW(typer, ModeEvidence);
    *evidence = (ModeEvidence){ loc, text };
    Mode *mode = mode_new(typer);
    mode->state = state;
    mode->evidence = evidence;
    return mode;
}

/* This cannot meet the opposite state: that would already have spread to `mode`. */
static void decide(Typer *typer, Mode *mode, ModeState state, const ModeEvidence *evidence)
{
    if (mode->state != MODE_UNKNOWN)
        return;
    TRAIL(typer, *mode);
    mode->state = state;
    mode->evidence = evidence;
    for (ModeEdge *edge = state == MODE_LOCAL ? mode->above : mode->below; edge; edge = edge->next)
        decide(typer, edge->mode, state, evidence);
}

static void add_edge(Typer *typer, ModeEdge **edges, Mode *mode)
{
    ModeEdge *edge = TYPER_NEW(typer, ModeEdge);
    *edge = (ModeEdge){ mode, *edges };
    TRAIL(typer, *edges);
    *edges = edge;
}

bool mode_constrain(Typer *typer, Mode *lower, Mode *upper)
{
    if (lower == upper || lower->state == MODE_GLOBAL || upper->state == MODE_LOCAL)
        return true;
    if (lower->state == MODE_LOCAL) {
        if (upper->state == MODE_GLOBAL)
            return false;
        decide(typer, upper, MODE_LOCAL, lower->evidence);
    } else if (upper->state == MODE_GLOBAL) {
        decide(typer, lower, MODE_GLOBAL, upper->evidence);
    } else if (lower->above == NULL || lower->above->mode != upper) {
        add_edge(typer, &lower->above, upper);
        add_edge(typer, &upper->below, lower);
    }
    return true;
}

bool mode_equate(Typer *typer, Mode *a, Mode *b)
{
    return mode_constrain(typer, a, b) && mode_constrain(typer, b, a);
}

void mode_default(Typer *typer, Mode *mode, ModeState state)
{
    decide(typer, mode, state, NULL);
}
