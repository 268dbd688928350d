#include "compiler/support/file_name.h"

#include <string.h>

const char *file_name_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

const char *file_name_extension(const char *path)
{
    const char *base = file_name_base(path), *dot = strrchr(base, '.');
    return dot == NULL ? base + strlen(base) : dot;
}

const char *file_name_with_extension(Arena *arena, const char *path, const char *extension)
{
    return arena_format(arena, "%.*s%s", (int)(file_name_extension(path) - path), path, extension);
}

const char *file_name_as_operand(Arena *arena, const char *path)
{
    return path[0] == '-' || path[0] == '@' ? arena_format(arena, "./%s", path) : path;
}
