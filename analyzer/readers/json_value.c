#include "analyzer/readers/json_value.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 32, EXACT_DIGITS = 15 };

typedef struct {
    Arena *arena;
    const char *next, *end;
} Scanner;

static bool take(Scanner *s, char wanted)
{
    while (s->next < s->end && (*s->next == ' ' || *s->next == '\t'))
        s->next++;
    bool is_there = s->next < s->end && *s->next == wanted;
    s->next += is_there;
    return is_there;
}

static bool take_word(Scanner *s, const char *word)
{
    bool is_there = strncmp(s->next, word, strlen(word)) == 0;
    s->next += is_there ? strlen(word) : 0;
    return is_there;
}

/* From after the opening quote. The few strings that have escapes are left to jansson. */
static bool scan_string(Scanner *s, Bytes *text)
{
    const char *start = s->next, *at = start;
    bool has_escapes = false;
    for (; at < s->end && *at != '"' && *at != '\0'; at++)
        if (*at == '\\') {
            has_escapes = true;
            at++;
        }
    if (at >= s->end || *at != '"')
        return false;
    s->next = at + 1;
    *text = (Bytes){ start, (size_t)(at - start) };
    if (!has_escapes)
        return true;
    json_t *string = json_loadb(start - 1, text->length + 2, JSON_DECODE_ANY, NULL);
    if (string == NULL)
        return false;
    text->length = json_string_length(string);
    text->data = arena_string(s->arena, json_string_value(string), text->length);
    json_decref(string);
    return true;
}

static bool scan_number(Scanner *s, double *number)
{
    const char *start = s->next, *at = start;
    int64_t whole = 0;
    for (; *at >= '0' && *at <= '9' && at < start + EXACT_DIGITS; at++)
        whole = 10 * whole + (*at - '0');
    if (at > start && (*at == ',' || *at == ']' || *at == '}')) {
        *number = (double)whole;
        s->next = at;
        return true;
    }
    if (at == start && *at != '-')
        return false;
    char *end;
    *number = strtod(start, &end);
    s->next = end;
    return end > start && isfinite(*number);
}

static bool scan_value(Scanner *s, Value *value, int depth);

static bool scan_members(Scanner *s, Value *container, ValueKind kind, int depth)
{
    char closing = kind == VALUE_OBJECT ? '}' : ']';
    container->kind = kind;
    if (take(s, closing))
        return true;
    const Value **link = &container->first;
    do {
        Value *member = ARENA_NEW(s->arena, Value);
        if (kind == VALUE_OBJECT && !(take(s, '"') && scan_string(s, &member->key) && take(s, ':')))
            return false;
        if (depth == MAX_NESTING || !scan_value(s, member, depth + 1))
            return false;
        *link = member;
        link = &member->next;
    } while (take(s, ','));
    return take(s, closing);
}

static bool scan_value(Scanner *s, Value *value, int depth)
{
    if (take(s, '"')) {
        value->kind = VALUE_STRING;
        return scan_string(s, &value->text);
    }
    if (take(s, '{'))
        return scan_members(s, value, VALUE_OBJECT, depth);
    if (take(s, '['))
        return scan_members(s, value, VALUE_ARRAY, depth);
    value->kind = *s->next == 't'   ? VALUE_TRUE
                  : *s->next == 'f' ? VALUE_FALSE
                  : *s->next == 'n' ? VALUE_NULL
                                    : VALUE_NUMBER;
    return value->kind == VALUE_NUMBER
               ? scan_number(s, &value->number)
               : take_word(s, "true") || take_word(s, "false") || take_word(s, "null");
}

const Value *value_parse(Arena *arena, Bytes line)
{
    Scanner s = { arena, line.data, line.data + line.length };
    Value *record = ARENA_NEW(arena, Value);
    bool is_object = take(&s, '{') && scan_members(&s, record, VALUE_OBJECT, 0);
    return is_object && !take(&s, '\0') && s.next == s.end ? record : NULL;
}

const Value *value_field(const Value *object, const char *key)
{
    size_t length = strlen(key);
    for (const Value *field = value_first(object); field != NULL; field = field->next)
        if (field->key.length == length && *field->key.data == *key &&
            memcmp(field->key.data, key, length) == 0)
            return field;
    return NULL;
}
