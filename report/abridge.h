/* Shortening text for a place where it does not fit. Results live in `arena`, unless they are
 * the text itself. */
#ifndef INLAY_ABRIDGE_H
#define INLAY_ABRIDGE_H
#include "compiler/support/arena.h"

/* At most `most` bytes, cut between characters, with "..." where it was cut. */
const char *text_abridge(Arena *arena, const char *text, size_t most);

/* A C++ name with its template arguments and parameters left out: "std::vector<>::at()". */
const char *name_without_arguments(Arena *arena, const char *name);
/* What follows the outermost module or namespace, or NULL if it has none. */
const char *name_without_scope(const char *name);
/* As text_abridge, but a name first loses its arguments, then its outer scopes. */
const char *name_abridge(Arena *arena, const char *name, size_t most);

#endif
