#include "analyzer/analyzer.h"

#include <errno.h>
#include <string.h>

void analyzer_init(Analyzer *analyzer)
{
    *analyzer = (Analyzer){ .symbols = symbol_table_new() };
}

void analyzer_release(Analyzer *analyzer)
{
    arena_release(&analyzer->arena);
    arena_release(&analyzer->scratch);
    symbol_table_free(analyzer->symbols);
}

const char *analyzer_keep(Analyzer *analyzer, Buffer *text)
{
    const char *kept = arena_string(&analyzer->arena, buffer_text(text), text->length);
    buffer_free(text);
    return kept;
}

static const char *keep_formatted(Analyzer *analyzer, const char *format, va_list arguments)
{
    Buffer text = { 0 };
    buffer_vformat(&text, format, arguments);
    return analyzer_keep(analyzer, &text);
}

void analyzer_fail(Analyzer *analyzer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    analyzer->error = keep_formatted(analyzer, format, arguments);
    va_end(arguments);
    if (analyzer->undo != NULL)
        analyzer->undo(analyzer->undone);
    longjmp(analyzer->escape, 1);
}

void analyzer_note(Analyzer *analyzer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vec_push(&analyzer->arena, &analyzer->notes, keep_formatted(analyzer, format, arguments));
    va_end(arguments);
}

Bytes analyzer_read(Analyzer *analyzer, Arena *arena, const char *path)
{
    Bytes contents;
    if (!file_read(arena, path, &contents))
        analyzer_fail(analyzer, "cannot read %s: %s", path, strerror(errno));
    return file_text(contents);
}
