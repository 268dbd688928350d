/* Copies of a git revision, or of the uncommitted tree, in a workspace. The repository's work tree,
 * index and objects are only read. */
#ifndef INLAY_CHECKOUT_H
#define INLAY_CHECKOUT_H
#include "analyzer/run/workspace.h"

#define WORKING_TREE "."

bool checkout_knows(Workspace *workspace, const char *revision);
/* The commit at which two revisions parted. */
const char *checkout_fork(Workspace *workspace, const char *one, const char *other);
/* Returns the copy of the current folder. `name` must be new in the workspace. */
const char *checkout_make(Workspace *workspace, const char *revision, const char *name);

#endif
