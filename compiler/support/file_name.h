/* Taking file names apart. Results point into the argument or live in the arena. */
#ifndef INLAY_FILE_NAME_H
#define INLAY_FILE_NAME_H
#include "compiler/support/arena.h"

/* What follows the last slash. */
const char *file_name_base(const char *path);
/* The base's last dot and what follows it; "" if it has none. */
const char *file_name_extension(const char *path);
const char *file_name_with_extension(Arena *arena, const char *path, const char *extension);
/* The same file, named so that no program takes it for an option or a response file. */
const char *file_name_as_operand(Arena *arena, const char *path);

#endif
