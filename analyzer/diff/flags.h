/* How two units' flags and policies differ: "-O2 became -O3, -no-loopify was added". NULL if
 * they are the same. */
#ifndef INLAY_FLAGS_H
#define INLAY_FLAGS_H
#include "analyzer/model.h"

const char *flags_difference(const Unit *before, const Unit *after);

#endif
