/* What differs between the flags of two units, and what that can account for. */
#ifndef INLAY_FLAGS_H
#define INLAY_FLAGS_H
#include "analyzer/diff.h"

/* "-O2 became -O3, -no-loopify was added". NULL if they are the same. */
const char *flags_difference(const Unit *before, const Unit *after);
/* Whether they differ in a way that can change code without flipping a decision first. */
bool flags_change_translation(const Unit *one, const Unit *other);
/* Whether the flip's own numbers show that a changed limit or cost made it. */
bool flip_is_by_policy(const Flip *flip);

#endif
