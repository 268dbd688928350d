#include "compiler/support/words.h"

#include <ctype.h>
#include <string.h>

bool words_split(Arena *arena, const char *text, Strings *words)
{
    char *out = arena_alloc(arena, strlen(text) + 1);
    for (;;) {
        while (isspace((unsigned char)*text))
            text++;
        if (*text == '\0')
            return true;
        vec_push(arena, words, out);
        char quote = '\0';
        for (; *text != '\0' && (quote != '\0' || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (quote == '\0' && (*text == '\'' || *text == '"'))
                quote = *text;
            else if (*text == '\\' && quote != '\'' && text[1] != '\0')
                *out++ = *++text;
            else
                *out++ = *text;
        }
        if (quote != '\0')
            return false;
        out++;
    }
}

void buffer_add_word(Buffer *buffer, const char *word)
{
    const char *next = word;
    while (*next != '\0' && (isalnum((unsigned char)*next) || strchr("+,-./:=@_", *next) != NULL))
        next++;
    if (*next == '\0' && next != word) {
        buffer_add_text(buffer, word);
        return;
    }
    buffer_add_char(buffer, '\'');
    for (; *word != '\0'; word++) {
        if (*word == '\'')
            buffer_add_text(buffer, "'\\'");
        buffer_add_char(buffer, *word);
    }
    buffer_add_char(buffer, '\'');
}
