/* Text for a terminal or a pipe. Whatever is printed stays text: control characters and
 * bytes that are not UTF-8 are shown as \xNN, never sent. */
#ifndef INLAY_TERMINAL_H
#define INLAY_TERMINAL_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"

#include <stdio.h>

/* Name and SGR parameters. */
#define STYLES(X) \
    X(PLAIN, "") \
    X(STRONG, "1") \
    X(FAINT, "2") \
    X(BAD, "31") \
    X(GOOD, "32") \
    X(WARNING, "33") \
    X(PLACE, "36") \
    X(BAD_WORD, "31;7") \
    X(GOOD_WORD, "32;7")

#define AS_ENUM(id, code) STYLE_##id,
typedef enum { STYLES(AS_ENUM) } Style;
#undef AS_ENUM

typedef struct {
    FILE *stream;
    bool has_colour;
    uint32_t width;  /* 0 for no limit, as in a pipe without $COLUMNS */
    uint32_t column; /* of the cursor */
    /* If set, it takes the text in place of `stream`; a line's end comes by itself. */
    void (*record)(void *recorder, Style style, Bytes text);
    void *recorder;
} Terminal;

/* Coloured if `stream` is a terminal and NO_COLOR is not set. */
Terminal terminal_of(FILE *stream);

/* These three cut the line at the terminal's width. */
void terminal_bytes(Terminal *terminal, Style style, Bytes text);
void terminal_text(Terminal *terminal, Style style, const char *text);
void terminal_format(Terminal *terminal, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
/* Prose: breaks between words, and indents the lines that follow. */
void terminal_wrap(Terminal *terminal, Style style, uint32_t indent, const char *text);
/* Never cut or broken: for what the user will copy. */
void terminal_verbatim(Terminal *terminal, Style style, const char *text);

/* Moves right to `column`, unless the cursor is already past it. */
void terminal_pad(Terminal *terminal, uint32_t column);
void terminal_newline(Terminal *terminal);
/* A whole line of prose. */
void terminal_line(Terminal *terminal, Style style, uint32_t indent, const char *text);

/* One character: its bytes and columns. An escaped one is a single byte, shown as \xNN. */
typedef struct {
    size_t length;
    uint32_t width;
    bool is_escaped;
} Glyph;

/* The first of `text`, which is not empty. */
Glyph terminal_glyph(const char *text, size_t available);
/* The columns that `text` takes as it is shown. */
uint32_t terminal_measure(Bytes text);
uint32_t terminal_measure_text(const char *text);

#endif
