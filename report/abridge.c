#include "report/abridge.h"

#include <string.h>

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The middle goes, since a name's two ends say the most. */
const char *text_abridge(Arena *arena, const char *text, size_t most)
{
    size_t length = strlen(text);
    if (length <= most)
        return text;
    size_t head = (most - 3) / 2, tail = length - (most - 3 - head);
    while (head > 0 && continues_character(text[head]))
        head--;
    while (continues_character(text[tail]))
        tail++;
    return arena_format(arena, "%.*s...%s", (int)head, text, text + tail);
}

/* The brackets of operator< and its kin do not pair up, and such a name is left alone. */
const char *name_without_arguments(Arena *arena, const char *name)
{
    if (strstr(name, "::") == NULL)
        return name;
    char *bare = arena_alloc(arena, strlen(name) + 1), *end = bare;
    size_t depth = 0;
    for (const char *next = name; *next != '\0'; next++) {
        depth -= depth > 0 && (*next == '>' || *next == ')');
        if (depth == 0)
            *end++ = *next;
        depth += *next == '<' || *next == '(';
    }
    return depth == 0 ? bare : name;
}

const char *name_without_scope(const char *name)
{
    size_t length = strcspn(name, ".:( ");
    if (name[length] == ':' && name[length + 1] == ':')
        return name + length + 2;
    return name[length] == '.' && name[length + 1] != '\0' ? name + length + 1 : NULL;
}

const char *name_abridge(Arena *arena, const char *name, size_t most)
{
    if (strlen(name) > most)
        name = name_without_arguments(arena, name);
    const char *rest = name;
    for (size_t length = strlen(name); length > most && name_without_scope(rest) != NULL;) {
        const char *inner = name_without_scope(rest);
        length += (rest == name ? 3 : 0) - (size_t)(inner - rest);
        rest = inner;
    }
    return text_abridge(arena, rest == name ? name : arena_format(arena, "...%s", rest), most);
}
