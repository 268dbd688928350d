/* Adds the runs in a profile to the `count` of each site of the builds that they came from.
 * Fails, naming the file, if it is damaged or none of its runs is of these builds' code. */
#ifndef INLAY_PROFILE_H
#define INLAY_PROFILE_H
#include "analyzer/model.h"

/* `other` may be NULL. Call it before any analysis. */
void profile_apply(const char *path, Build *build, Build *other);

#endif
