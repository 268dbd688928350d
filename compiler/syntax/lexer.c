#include "compiler/syntax/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { WARNING_COMMENT_START = 1, WARNING_COMMENT_NOT_END = 2, LARGEST_LINE = 1 << 30 };

#define AS_INFO(id, spelling, precedence, roles) { spelling, PRECEDENCE_##precedence, roles },
const TokenInfo token_info[TOKEN_COUNT] = { TOKENS(AS_INFO) };
#undef AS_INFO

Lexer lexer_new(Compiler *compiler, const Symbol *file, Bytes source)
{
    Lexer lexer = { .compiler = compiler, .file = file, .line = 1 };
    lexer.next = lexer.line_start = source.data;
    lexer.end = source.data + source.length;
    lexer.spellings = ARENA_ARRAY(&compiler->scratch, const Symbol *, TOKEN_COUNT);
    for (uintptr_t kind = 0; kind < TOKEN_COUNT; kind++) {
        const Symbol *spelling = symbol_of(compiler->symbols, token_info[kind].spelling);
        lexer.spellings[kind] = spelling;
        map_put(&compiler->scratch, &lexer.kinds, MAP_KEY(spelling), (void *)kind);
    }
    return lexer;
}

bool is_module_name(const char *text, size_t length)
{
    return length > 0 && is_uppercase(text[0]) && skip_name(text) == text + length;
}

static bool is_among(char c, const char *characters)
{
    return c != '\0' && strchr(characters, c) != NULL;
}

static const char *skip_among(const char *text, const char *characters)
{
    while (*text > ' ' && is_among(*text, characters))
        text++;
    return text;
}

#define DOT_SYMBOLS "!$%&*+-/:=>?@^|"
#define SYMBOLS DOT_SYMBOLS ".<~"
#define KEYWORD_SYMBOLS "$&*+-/<=>@^|"

/* Blanks, comments and directives */

static void skip_comment(Lexer *lexer)
{
    Diag *diag = &lexer->compiler->diag;
    ArenaMark mark = arena_mark(&lexer->compiler->scratch);
    VEC(Loc) open = { 0 };
    if (lexer->next[2] == ')')
        diag_warn(diag, WARNING_COMMENT_START, lexer_loc(lexer, lexer->next, lexer->next + 3),
                  "this begins a comment; multiplication is written ( * ).");
    do {
        const char *next = lexer->next;
        /* Names go whole, since a quote that ends one begins no character. */
        while (*next == ' ' || is_lowercase(*next) || is_uppercase(*next))
            next = *next == ' ' ? next + 1 : skip_name(next);
        lexer->next = next;
        if (next[0] == '(' && next[1] == '*') {
            vec_push(&lexer->compiler->scratch, &open, lexer_loc(lexer, next, next + 2));
            lexer->next += 2;
        } else if (next[0] == '*' && next[1] == ')') {
            open.count--;
            lexer->next += 2;
        } else if (next == lexer->end) {
            diag_fail(diag, vec_last(&open), "Comment not terminated");
        } else {
            literal_skip_in_comment(lexer, vec_last(&open));
        }
    } while (open.count > 0);
    arena_rewind(&lexer->compiler->scratch, mark);
}

/* # 12 "file", up to the end of its line. */
static bool skip_line_directive(Lexer *lexer)
{
    const char *digits = lexer->next + 1 + strspn(lexer->next + 1, " \t");
    if (!is_digit(*digits))
        return false;
    char *after;
    unsigned long line = strtoul(digits, &after, 10);
    const char *name = after + strspn(after, " \t");
    if (*name++ != '"')
        return false;
    size_t length = strcspn(name, "\"\r\n");
    if (name[length] != '"')
        return false;
    if (line > LARGEST_LINE)
        diag_fail(&lexer->compiler->diag, lexer_loc(lexer, lexer->next, name + length + 1),
                  "Invalid lexer directive: line number out of range");
    lexer->file = symbol_intern(lexer->compiler->symbols, name, length);
    lexer->line = (uint32_t)line - 1;
    lexer->next = name + length + strcspn(name + length, "\r\n");
    return true;
}

static void skip_blanks(Lexer *lexer)
{
    for (;;) {
        const char *next = lexer->next;
        while (*next == ' ' || *next == '\t' || *next == '\f')
            next++;
        lexer->next = next;
        const char *next_line = skip_line_end(next);
        if (next_line != NULL)
            lexer_begin_line(lexer, lexer->next = next_line);
        else if (next[0] == '(' && next[1] == '*')
            skip_comment(lexer);
        else if (next[0] != '#' || next != lexer->line_start || !skip_line_directive(lexer))
            return;
    }
}

/* Tokens */

static void take_fixed(Lexer *lexer, Token *token, TokenKind kind)
{
    token->kind = kind;
    token->text = lexer->spellings[kind];
    lexer->next += token->text->length;
}

/* The text up to `end` is a token of this kind, unless it is a fixed spelling. */
static void take_text(Lexer *lexer, Token *token, const char *end, TokenKind kind)
{
    token->text = symbol_intern(lexer->compiler->symbols, lexer->next, (size_t)(end - lexer->next));
    TokenKind fixed = (TokenKind)(uintptr_t)map_get(&lexer->kinds, MAP_KEY(token->text));
    token->kind = fixed != TOKEN_EOF ? fixed : kind;
    lexer->next = end;
}

static void take_operator(Lexer *lexer, Token *token, TokenKind kind)
{
    take_text(lexer, token, skip_among(lexer->next + 1, SYMBOLS), kind);
}

static void take_word(Lexer *lexer, Token *token)
{
    const char *start = lexer->next, *end = skip_name(start);
    take_text(lexer, token, end, is_uppercase(*start) ? TOKEN_UPPER_NAME : TOKEN_LOWER_NAME);
    if ((token->kind == TOKEN_LET || token->kind == TOKEN_AND) && is_among(*end, KEYWORD_SYMBOLS)) {
        lexer->next = start;
        take_text(lexer, token, skip_among(end + 1, DOT_SYMBOLS),
                  token->kind == TOKEN_LET ? TOKEN_LET_OPERATOR : TOKEN_AND_OPERATOR);
    }
}

/* ~name: or ?name:, else a prefix operator or the bare sign. */
static void take_label(Lexer *lexer, Token *token, TokenKind kind)
{
    const char *start = lexer->next, *end = skip_name(start + 1);
    if (!is_lowercase(start[1]) || *end != ':') {
        take_text(lexer, token, skip_among(start + 1, SYMBOLS "#"), TOKEN_PREFIX_OPERATOR);
        return;
    }
    lexer->next++;
    take_text(lexer, token, end, kind);
    if (token->kind != kind && token->kind != TOKEN_UNDERSCORE)
        diag_fail(&lexer->compiler->diag, lexer_loc(lexer, start, end + 1),
                  "`%s' is a keyword, it cannot be used as label name", token->text->text);
    token->kind = kind;
    lexer->next++;
}

static TokenKind bracket_kind(const char *text)
{
    switch (text[1]) {
    case '|':
        return TOKEN_OPEN_ARRAY;
    case '<':
        return TOKEN_OPEN_AT_MOST;
    case '>':
        return TOKEN_OPEN_AT_LEAST;
    case '%':
        return text[2] == '%' ? TOKEN_OPEN_ITEM_EXTENSION : TOKEN_OPEN_EXTENSION;
    case '@':
        return text[2] != '@'   ? TOKEN_OPEN_ATTRIBUTE
               : text[3] != '@' ? TOKEN_OPEN_ITEM_ATTRIBUTE
                                : TOKEN_OPEN_FLOATING_ATTRIBUTE;
    default:
        return TOKEN_OPEN_BRACKET;
    }
}

/* The kind of the punctuation that begins the text, or TOKEN_EOF. */
static TokenKind punctuation_kind(const char *text)
{
    switch (text[0]) {
    case '(':
        return TOKEN_OPEN_PAREN;
    case ')':
        return TOKEN_CLOSE_PAREN;
    case '[':
        return bracket_kind(text);
    case ']':
        return TOKEN_CLOSE_BRACKET;
    case '{':
        return text[1] == '<' ? TOKEN_OPEN_OVERRIDE : TOKEN_OPEN_BRACE;
    case '}':
        return TOKEN_CLOSE_BRACE;
    case ',':
        return TOKEN_COMMA;
    case '`':
        return TOKEN_BACKQUOTE;
    case '\'':
        return TOKEN_QUOTE;
    case ';':
        return text[1] == ';' ? TOKEN_SEMICOLON_SEMICOLON : TOKEN_SEMICOLON;
    case ':':
        return text[1] == ':'   ? TOKEN_COLON_COLON
               : text[1] == '=' ? TOKEN_COLON_EQUAL
               : text[1] == '>' ? TOKEN_COLON_GREATER
                                : TOKEN_COLON;
    case '.':
        return text[1] == '.'                   ? TOKEN_DOT_DOT
               : is_among(text[1], DOT_SYMBOLS) ? TOKEN_EOF
                                                : TOKEN_DOT;
    case '|':
        return text[1] == ']' ? TOKEN_CLOSE_ARRAY : TOKEN_EOF;
    case '>':
        return text[1] == '}' ? TOKEN_CLOSE_OVERRIDE : TOKEN_EOF;
    default:
        return TOKEN_EOF;
    }
}

static void take_symbolic(Lexer *lexer, Token *token)
{
    const char *text = lexer->next;
    Diag *diag = &lexer->compiler->diag;
    TokenKind punctuation = punctuation_kind(text);
    if (punctuation != TOKEN_EOF) {
        take_fixed(lexer, token, punctuation);
    } else if (is_among(*text, "=<>|&$")) {
        take_operator(lexer, token, TOKEN_COMPARE_OPERATOR);
    } else if (*text == '+' || *text == '-') {
        take_operator(lexer, token, TOKEN_ADD_OPERATOR);
    } else if (*text == '@' || *text == '^') {
        take_operator(lexer, token, TOKEN_APPEND_OPERATOR);
    } else if (text[0] == '*' && text[1] == '*') {
        take_operator(lexer, token, TOKEN_POWER_OPERATOR);
    } else if (is_among(*text, "*/%")) {
        if (text[0] == '*' && text[1] == ')')
            diag_warn(diag, WARNING_COMMENT_NOT_END, lexer_loc(lexer, text, text + 2),
                      "this is not the end of a comment.");
        take_operator(lexer, token, TOKEN_MULTIPLY_OPERATOR);
    } else if (*text == '.') {
        take_operator(lexer, token, TOKEN_DOT_OPERATOR);
    } else if (*text == '~' || *text == '?') {
        take_label(lexer, token, *text == '~' ? TOKEN_LABEL : TOKEN_OPTIONAL_LABEL);
    } else if (*text == '!' || *text == '#') {
        take_text(lexer, token, skip_among(text + 1, SYMBOLS "#"),
                  *text == '!' ? TOKEN_PREFIX_OPERATOR : TOKEN_HASH_OPERATOR);
    } else if (text == lexer->end) {
        take_fixed(lexer, token, TOKEN_EOF);
    } else {
        diag_fail(diag, lexer_loc(lexer, text, text + 1), "Illegal character (\\%03d)",
                  (unsigned char)*text);
    }
}

void lexer_next(Lexer *lexer, Token *token)
{
    skip_blanks(lexer);
    *token = (Token){ .kind = TOKEN_CONSTANT, .loc = lexer_loc(lexer, lexer->next, lexer->next) };
    char first = *lexer->next;
    if (is_lowercase(first) || is_uppercase(first))
        take_word(lexer, token);
    else if (is_digit(first))
        literal_number(lexer, token);
    else if (first == '"')
        literal_string(lexer, token);
    else if (!(first == '\'' && literal_char(lexer, token)) &&
             !(first == '{' && literal_quoted_string(lexer, token)))
        take_symbolic(lexer, token);
    token->loc.end_line = lexer->line;
    token->loc.end_column = (uint32_t)(lexer->next - lexer->line_start);
}
