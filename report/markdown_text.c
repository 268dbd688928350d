#include "report/markdown_text.h"

#include "report/abridge.h"
#include "report/markup.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_SENTENCE = 600, LONGEST_CODE = 160, SHORTEST_FENCE = 3 };

static const char *keep(Arena *arena, Buffer *text)
{
    const char *kept = arena_string(arena, buffer_text(text), text->length);
    buffer_free(text);
    return kept;
}

static const char *shown(Arena *arena, const char *text, size_t most)
{
    Buffer printable = { 0 };
    text = text_abridge(arena, text, most);
    buffer_add_shown(&printable, (Bytes){ text, strlen(text) });
    return keep(arena, &printable);
}

static size_t longest_run_of_backticks(Bytes text)
{
    size_t longest = 0, run = 0;
    for (size_t i = 0; i < text.length; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void add_backticks(Buffer *out, size_t count)
{
    while (count-- > 0)
        buffer_add_char(out, '`');
}

static void add_code(Buffer *out, Bytes text)
{
    size_t inner = longest_run_of_backticks(text);
    const char *padding = inner > 0 ? " " : "";
    add_backticks(out, inner + 1);
    buffer_format(out, "%s%.*s%s", padding, (int)text.length, text.data, padding);
    add_backticks(out, inner + 1);
}

const char *markdown_code(Arena *arena, const char *text)
{
    Buffer out = { 0 };
    text = shown(arena, text, LONGEST_CODE);
    if (*text != '\0')
        add_code(&out, (Bytes){ text, strlen(text) });
    return keep(arena, &out);
}

/* Words of letters, and numbers such as +1,204 or 12.5%. */
static bool is_plain(Bytes word)
{
    bool is_number = strspn(word.data, "0123456789+-.,%") >= word.length &&
                     strcspn(word.data, "0123456789") < word.length;
    for (size_t i = 0; i < word.length && !is_number; i++)
        if ((uint8_t)word.data[i] < 0x80 && !isalnum((uint8_t)word.data[i]) &&
            !(i > 0 && strchr("'-", word.data[i])))
            return false;
    return true;
}

/* Brackets and punctuation around the word stay outside its span. */
static void add_word(Buffer *out, Bytes word)
{
    size_t start = word.data[0] == '(', end = word.length;
    bool has_brackets = memchr(word.data + start, '(', end - start) != NULL;
    while (end > start && strchr(has_brackets ? ".,:;" : ".,:;)", word.data[end - 1]))
        end--;
    Bytes core = { word.data + start, end - start };
    bool is_relation = out->length > 0 && strspn(core.data, "<=>-") >= core.length;
    buffer_add(out, word.data, start);
    if (is_relation)
        markup_bytes(out, core);
    else if (is_plain(core))
        buffer_add(out, core.data, core.length);
    else
        add_code(out, core);
    buffer_add(out, word.data + end, word.length - end);
}

/* An attribute such as [@inline never] is one word. */
static size_t word_length(const char *text)
{
    size_t attribute = strncmp(text, "[@", 2) == 0 && strchr(text, ']') ? strcspn(text, "]") : 0;
    return attribute + strcspn(text + attribute, " ");
}

const char *markdown_prose(Arena *arena, const char *text)
{
    Buffer out = { 0 };
    text = shown(arena, text, LONGEST_SENTENCE);
    for (text += strspn(text, " "); *text != '\0'; text += strspn(text, " ")) {
        Bytes word = { text, word_length(text) };
        if (out.length > 0)
            buffer_add_char(&out, ' ');
        add_word(&out, word);
        text += word.length;
    }
    return keep(arena, &out);
}

const char *markdown_cell(Arena *arena, const char *markdown)
{
    Buffer out = { 0 };
    for (; *markdown != '\0'; markdown++) {
        if (*markdown == '|')
            buffer_add_char(&out, '\\');
        buffer_add_char(&out, *markdown);
    }
    return keep(arena, &out);
}

void markdown_add_fenced(Buffer *out, const char *language, const char *lines)
{
    size_t length = longest_run_of_backticks((Bytes){ lines, strlen(lines) }) + 1;
    length = length < SHORTEST_FENCE ? SHORTEST_FENCE : length;
    add_backticks(out, length);
    buffer_format(out, "%s\n%s", language, lines);
    add_backticks(out, length);
    buffer_add_text(out, "\n\n");
}
