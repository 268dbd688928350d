/* Source text to tokens, one at a time, by OCaml 4.14's rules. Comments of every kind are
 * dropped, and line directives are obeyed. A Lexer may be copied, to read again from
 * there. Errors leave by diag_fail. */
#ifndef INLAY_LEXER_H
#define INLAY_LEXER_H
#include "compiler/support/compiler.h"
#include "compiler/support/map.h"
#include "compiler/syntax/token.h"

typedef struct {
    Compiler *compiler;
    const char *next, *end; /* *end is NUL, so looking one character ahead is safe */
    const char *line_start;
    const Symbol *file;
    uint32_t line;
    Map kinds;                /* from a fixed spelling to its TokenKind */
    const Symbol **spellings; /* and back */
} Lexer;

/* The tables go into the compiler's scratch arena. */
Lexer lexer_new(Compiler *compiler, const Symbol *file, Bytes source);
void lexer_next(Lexer *lexer, Token *token);

/* A spelling that OCaml takes for a module's name. */
bool is_module_name(const char *text, size_t length);

/* The integer with this value modulo the width of its kind. */
int64_t integer_wrap(AstConstantKind kind, uint64_t value);

/* What lexer.c and literal.c share. */

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_lowercase(char c)
{
    unsigned char byte = (unsigned char)c;
    return (c >= 'a' && c <= 'z') || c == '_' || (byte >= 223 && byte != 247);
}

static inline bool is_uppercase(char c)
{
    unsigned char byte = (unsigned char)c;
    return (c >= 'A' && c <= 'Z') || (byte >= 192 && byte <= 222 && byte != 215);
}

static inline const char *skip_name(const char *text)
{
    while (is_lowercase(*text) || is_uppercase(*text) || is_digit(*text) || *text == '\'')
        text++;
    return text;
}

/* Past any carriage returns and a line feed, or NULL if the text has no line end here. */
static inline const char *skip_line_end(const char *text)
{
    while (*text == '\r')
        text++;
    return *text == '\n' ? text + 1 : NULL;
}

static inline void lexer_begin_line(Lexer *lexer, const char *start)
{
    lexer->line++;
    lexer->line_start = start;
}

/* Of characters on the current line. */
static inline Loc lexer_loc(const Lexer *lexer, const char *first, const char *last)
{
    return (Loc){ lexer->file, lexer->line, (uint32_t)(first - lexer->line_start), lexer->line,
                  (uint32_t)(last - lexer->line_start) };
}

/* Each reads the literal at `next`. Those that return false have not moved. */
void literal_number(Lexer *lexer, Token *token);
bool literal_char(Lexer *lexer, Token *token);
void literal_string(Lexer *lexer, Token *token);
bool literal_quoted_string(Lexer *lexer, Token *token);
/* Moves past the literal, or else the one character, that is next in this comment. */
void literal_skip_in_comment(Lexer *lexer, Loc comment);

#endif
