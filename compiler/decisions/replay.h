/* The outcomes that -inlining-replay forces in this unit. Asking changes nothing, so a
 * rejected trial leaves no trace; replay_report compares the file with the decisions that
 * were kept. Everything lives in the compiler's arena. */
#ifndef INLAY_REPLAY_H
#define INLAY_REPLAY_H
#include "compiler/decisions/log.h"

typedef struct ReplayEntry ReplayEntry;

/* A zeroed Replay forces nothing. */
typedef struct Replay {
    VEC(ReplayEntry *) entries;
    Map by_id;
    bool simplify_follows;
} Replay;

/* Reads options->replay_file, if there is one. Fails on an unreadable or malformed file. */
void replay_load(Replay *replay, Compiler *compiler);

/* True if the file dictates what `pass` does at this call or loop. A pass that cannot
 * soundly obey decides as usual, and logs its usual reason. */
bool replay_lookup(const Replay *replay, const Origin *origin, Pass pass, Outcome *outcome);

/* Warns of each entry that matches no site of `functions`, or that was not obeyed. */
void replay_report(const Replay *replay, Compiler *compiler, const LogFunctions *functions);

#endif
