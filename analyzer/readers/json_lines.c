#include "analyzer/readers/json_lines.h"

#include "compiler/decisions/log_format.h"

#include <ctype.h>
#include <string.h>

JsonLines lines_open(Analyzer *analyzer, const char *path)
{
    JsonLines lines = { .analyzer = analyzer,
                        .path = path,
                        .mark = arena_mark(&analyzer->scratch) };
    lines.rest = analyzer_read(analyzer, &analyzer->scratch, path);
    /* Editors and CI tools add blank lines at the end. */
    while (lines.rest.length > 0 && isspace((unsigned char)lines.rest.data[lines.rest.length - 1]))
        lines.rest.length--;
    lines.record_mark = arena_mark(&analyzer->scratch);
    return lines;
}

void lines_close(JsonLines *lines)
{
    arena_rewind(&lines->analyzer->scratch, lines->mark);
}

bool lines_next(JsonLines *lines)
{
    if (!log_next_line(&lines->rest, &lines->line))
        return false;
    lines->line_number++;
    return true;
}

bool lines_type_is(const JsonLines *lines, const char *type)
{
    static const char start[] = "{\"type\":\"";
    size_t skipped = sizeof start - 1, length = strlen(type);
    const char *text = lines->line.data;
    return lines->line.length > skipped + length && memcmp(text, start, skipped) == 0 &&
           memcmp(text + skipped, type, length) == 0 && text[skipped + length] == '"';
}

const Value *lines_parse(JsonLines *lines)
{
    arena_rewind(&lines->analyzer->scratch, lines->record_mark);
    lines->record = value_parse(&lines->analyzer->scratch, lines->line);
    if (lines->record == NULL)
        lines_fail(lines, "it is not a JSON object");
    return lines->record;
}

void lines_fail(JsonLines *lines, const char *problem)
{
    lines_close(lines);
    analyzer_fail(lines->analyzer, "%s is damaged at line %u: %s", lines->path, lines->line_number,
                  problem);
}

void lines_check_format(JsonLines *lines, uint32_t known)
{
    uint32_t format = lines_count(lines, lines_field(lines, "format"));
    if (format == 0)
        lines_fail(lines, "it gives no format");
    if (format > known) {
        lines_close(lines);
        analyzer_fail(lines->analyzer,
                      "%s has format %u, which is newer than this inlay reads (%u): upgrade inlay",
                      lines->path, format, known);
    }
}

const Value *lines_field(const JsonLines *lines, const char *key)
{
    return value_field(lines->record, key);
}

static Bytes string_of(JsonLines *lines, const Value *value)
{
    if (value == NULL || value->kind != VALUE_STRING)
        lines_fail(lines, "a string is missing");
    return value->text;
}

const Symbol *lines_symbol(JsonLines *lines, const Value *value)
{
    Bytes text = string_of(lines, value);
    return symbol_intern(lines->analyzer->symbols, text.data, text.length);
}

const Symbol *lines_optional_symbol(JsonLines *lines, const Value *value)
{
    return value != NULL ? lines_symbol(lines, value) : NULL;
}

Names lines_names(JsonLines *lines, const Value *value)
{
    if (value != NULL && value->kind != VALUE_ARRAY)
        lines_fail(lines, "a list is expected");
    Names names = { 0 };
    for (const Value *item = value_first(value); item != NULL; item = item->next)
        vec_push(&lines->analyzer->arena, &names, lines_symbol(lines, item));
    return names;
}

Bytes lines_text(JsonLines *lines, const Value *value)
{
    Bytes text = string_of(lines, value);
    return (Bytes){ arena_string(&lines->analyzer->arena, text.data, text.length), text.length };
}

uint64_t lines_hash(JsonLines *lines, const Value *value)
{
    uint64_t hash;
    if (!log_parse_hash(string_of(lines, value), &hash))
        lines_fail(lines, "a hash is malformed");
    return hash;
}

uint32_t lines_count(JsonLines *lines, const Value *value)
{
    double count = or_zero(lines_figure(lines, value));
    if (count < 0 || count >= UINT32_MAX || count != floor(count))
        lines_fail(lines, "a count is out of range");
    return (uint32_t)count;
}

Figure lines_figure(JsonLines *lines, const Value *value)
{
    if (value != NULL && value->kind != VALUE_NUMBER)
        lines_fail(lines, "a number is expected");
    return value != NULL ? value->number : ABSENT;
}
