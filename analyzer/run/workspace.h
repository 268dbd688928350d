/* A temporary folder, and the programs that run while it exists. Until it is closed, the signals
 * that end a process are held back: one that arrives stops the running program, removes the folder
 * and only then takes effect. analyzer_fail closes it too. */
#ifndef INLAY_WORKSPACE_H
#define INLAY_WORKSPACE_H
#include "analyzer/analyzer.h"

#include <signal.h>

typedef struct {
    Analyzer *analyzer;
    const char *folder; /* absolute */
    sigset_t held, old_mask;
} Workspace;

Workspace *workspace_open(Analyzer *analyzer);
void workspace_close(Workspace *workspace);
const char *workspace_path(const Workspace *workspace, const char *name);

typedef struct {
    const char *const *arguments; /* ends with NULL */
    const char *folder;           /* NULL for the current one */
    Strings environment;          /* NAME=VALUE, beside what is inherited */
    bool is_heard;                /* it prints to standard error; otherwise its output is kept */
} Job;

typedef struct {
    int status;     /* or 128 plus the signal that ended it */
    double seconds; /* of CPU, with its children's */
    Bytes output;   /* standard output and error, without the last newline */
} Ending;

#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Fails if the program cannot be started. */
Ending workspace_run(Workspace *workspace, Job job);
/* Shows the output and fails, saying that `what` did, unless the status is 0. */
Ending workspace_require(Workspace *workspace, Job job, const char *what);

/* "INLAYC_FLAGS=...": the inherited flags, then `flag` and its `value`, which may be NULL. */
const char *workspace_compiler_flags(const Workspace *workspace, const char *flag,
                                     const char *value);

#endif
