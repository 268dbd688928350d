/* Numbers, characters and strings. */
#include "compiler/syntax/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { WARNING_ILLEGAL_BACKSLASH = 14, WARNING_EOL_IN_STRING = 29 };

/* 36 for anything that is no digit in any base. */
static unsigned digit_value(char c)
{
    char lower = (char)(c | 0x20);
    return is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : 36;
}

/* Numbers */

static const struct {
    const char *type;
    int bits;
} integer_info[] = {
    [AST_CONSTANT_INT] = { "int", 63 },
    [AST_CONSTANT_INT32] = { "int32", 32 },
    [AST_CONSTANT_INT64] = { "int64", 64 },
    [AST_CONSTANT_NATIVEINT] = { "nativeint", 64 },
};

int64_t integer_wrap(AstConstantKind kind, uint64_t value)
{
    int spare = 64 - integer_info[kind].bits;
    return (int64_t)(value << spare) >> spare;
}

static const char *skip_digits(const char *text, unsigned base)
{
    while (*text == '_' || digit_value(*text) < base)
        text++;
    return text;
}

static unsigned base_of(const char *text)
{
    if (text[0] != '0')
        return 10;
    char letter = (char)(text[1] | 0x20);
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    return base != 10 && digit_value(text[2]) < base ? base : 10;
}

/* Past the fraction and the exponent that follow the digits, if any do. */
static const char *skip_fraction(const char *text, unsigned base)
{
    if (base != 10 && base != 16)
        return text;
    if (*text == '.')
        text = skip_digits(text + 1, base);
    if ((*text | 0x20) != (base == 10 ? 'e' : 'p'))
        return text;
    const char *exponent = text + 1 + (text[1] == '+' || text[1] == '-');
    return is_digit(*exponent) ? skip_digits(exponent, 10) : text;
}

static double float_value(Lexer *lexer, const char *start, const char *end)
{
    char *digits = arena_alloc(&lexer->compiler->scratch, (size_t)(end - start) + 1);
    for (char *next = digits; start < end; start++)
        if (*start != '_')
            *next++ = *start;
    return strtod(digits, NULL);
}

/* As in OCaml, the magnitude of the least integer is allowed, and other bases than ten may
 * use the sign bit. */
static bool integer_value(const char *digit, const char *end, unsigned base, AstConstant *constant)
{
    uint64_t sign_bit = (uint64_t)1 << (integer_info[constant->kind].bits - 1), value = 0;
    for (; digit < end; digit++)
        if (*digit != '_' && (__builtin_mul_overflow(value, base, &value) ||
                              __builtin_add_overflow(value, digit_value(*digit), &value)))
            return false;
    constant->integer = integer_wrap(constant->kind, value);
    return value <= (base == 10 ? sign_bit : sign_bit - 1 + sign_bit);
}

void literal_number(Lexer *lexer, Token *token)
{
    const char *start = lexer->next;
    unsigned base = base_of(start);
    const char *digits = base == 10 ? start : start + 2, *digits_end = skip_digits(digits, base);
    const char *suffix = skip_fraction(digits_end, base), *end = skip_name(suffix);
    bool is_float = suffix != digits_end;
    AstConstant *constant = &token->constant;
    Diag *diag = &lexer->compiler->diag;
    lexer->next = end;

    if (end == suffix)
        constant->kind = is_float ? AST_CONSTANT_FLOAT : AST_CONSTANT_INT;
    else if (!is_float && end == suffix + 1 && strchr("lLn", *suffix) != NULL)
        constant->kind = *suffix == 'l'   ? AST_CONSTANT_INT32
                         : *suffix == 'L' ? AST_CONSTANT_INT64
                                          : AST_CONSTANT_NATIVEINT;
    else
        diag_fail(diag, lexer_loc(lexer, start, end), "Invalid literal %.*s", (int)(end - start),
                  start);

    if (is_float)
        constant->real = float_value(lexer, start, end);
    else if (!integer_value(digits, digits_end, base, constant))
        diag_fail(diag, lexer_loc(lexer, start, end),
                  "Integer literal exceeds the range of representable integers of type %s",
                  integer_info[constant->kind].type);
}

/* Characters and strings */

static const char *fixed_digits(const char *text, int count, unsigned base, unsigned *code)
{
    *code = 0;
    for (; count > 0; count--, text++) {
        if (digit_value(*text) >= base)
            return NULL;
        *code = *code * base + digit_value(*text);
    }
    return text;
}

/* Past the one-byte escape at `backslash`, or NULL. The code may be too large. */
static const char *read_escape(const char *backslash, unsigned *code)
{
    static const char names[] = "\\'\"ntbr ", values[] = "\\'\"\n\t\b\r ";
    const char *name = memchr(names, backslash[1], sizeof names - 1);
    if (name != NULL) {
        *code = (unsigned char)values[name - names];
        return backslash + 2;
    }
    if (backslash[1] == 'x')
        return fixed_digits(backslash + 2, 2, 16, code);
    if (backslash[1] == 'o')
        return fixed_digits(backslash + 2, 3, 8, code);
    return fixed_digits(backslash + 1, 3, 10, code);
}

static _Noreturn void fail_escape(const Lexer *lexer, const char *start, const char *end)
{
    diag_fail(&lexer->compiler->diag, lexer_loc(lexer, start, end),
              "Illegal backslash escape in string or character (%.*s)", (int)(end - start), start);
}

/* Moves past the character literal that is next, if one is. */
static bool read_char(Lexer *lexer, unsigned *code)
{
    const char *body = lexer->next + 1, *line = skip_line_end(body), *end = line;
    *code = (unsigned char)*body;
    if (*body == '\\')
        end = read_escape(body, code);
    else if (line == NULL && body != lexer->end && *body != '\'' && *body != '\r')
        end = body + 1;
    if (end == NULL || *end != '\'')
        return false;
    if (line != NULL) {
        lexer_begin_line(lexer, line);
        *code = '\n';
    }
    lexer->next = end + 1;
    return true;
}

bool literal_char(Lexer *lexer, Token *token)
{
    const char *start = lexer->next;
    unsigned code;
    if (!read_char(lexer, &code)) {
        if (start[1] == '\\' && start + 2 != lexer->end)
            fail_escape(lexer, start, start + 3);
        return false;
    }
    if (code > 255)
        fail_escape(lexer, start, lexer->next);
    token->constant = (AstConstant){ AST_CONSTANT_CHAR, .integer = code };
    return true;
}

/* The closing quote of the string that opens at `next`, or NULL. */
static const char *find_closing_quote(const Lexer *lexer)
{
    for (const char *next = lexer->next + 1; next < lexer->end; next += *next == '\\' ? 2 : 1)
        if (*next == '"')
            return next;
    return NULL;
}

static void move_to(Lexer *lexer, const char *end)
{
    for (; lexer->next < end; lexer->next++)
        if (*lexer->next == '\n')
            lexer_begin_line(lexer, lexer->next + 1);
}

/* Decodes the \u{...} at `next` as UTF-8, or returns false. */
static bool decode_unicode(Lexer *lexer, char **out)
{
    const char *start = lexer->next;
    if (start[1] != 'u' || start[2] != '{')
        return false;
    const char *digits = start + 3, *end = digits + strspn(digits, "0123456789abcdefABCDEF");
    if (end == digits || *end != '}')
        return false;
    unsigned long code = strtoul(digits, NULL, 16);
    if (end - digits > 6 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        fail_escape(lexer, start, end + 1);
    static const unsigned char leaders[] = { 0, 0xc0, 0xe0, 0xf0 };
    int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *(*out)++ = (char)(leaders[followers] | code >> (6 * followers));
    while (followers-- > 0)
        *(*out)++ = (char)(0x80 | (code >> (6 * followers) & 0x3f));
    lexer->next = end + 1;
    return true;
}

static void decode_escape(Lexer *lexer, char **out)
{
    unsigned code;
    const char *start = lexer->next, *line = skip_line_end(start + 1);
    const char *end = read_escape(start, &code);
    if (line != NULL) {
        lexer_begin_line(lexer, line);
        lexer->next = line + strspn(line, " \t");
    } else if (end != NULL) {
        if (code > 255)
            fail_escape(lexer, start, end);
        *(*out)++ = (char)code;
        lexer->next = end;
    } else if (!decode_unicode(lexer, out)) {
        diag_warn(&lexer->compiler->diag, WARNING_ILLEGAL_BACKSLASH,
                  lexer_loc(lexer, start, start + 2), "illegal backslash escape in string.");
        *(*out)++ = *lexer->next++;
    }
}

static void set_string(Lexer *lexer, Token *token, const char *start, const char *end)
{
    token->constant.kind = AST_CONSTANT_STRING;
    token->constant.string = symbol_intern(lexer->compiler->symbols, start, (size_t)(end - start));
}

void literal_string(Lexer *lexer, Token *token)
{
    Compiler *compiler = lexer->compiler;
    const char *close = find_closing_quote(lexer);
    if (close == NULL)
        diag_fail(&compiler->diag, lexer_loc(lexer, lexer->next, lexer->next + 1),
                  "String literal not terminated");
    ArenaMark mark = arena_mark(&compiler->scratch);
    char *text = arena_alloc(&compiler->scratch, (size_t)(close - lexer->next)), *out = text;
    for (lexer->next++; lexer->next < close;) {
        const char *next = lexer->next;
        if (*next == '\\') {
            decode_escape(lexer, &out);
            continue;
        }
        if (*next == '\n') {
            diag_warn(&compiler->diag, WARNING_EOL_IN_STRING, lexer_loc(lexer, next, next + 1),
                      "unescaped end-of-line in a string constant");
            lexer_begin_line(lexer, next + 1);
        }
        *out++ = *lexer->next++;
    }
    lexer->next = close + 1;
    set_string(lexer, token, text, out);
    arena_rewind(&compiler->scratch, mark);
}

/* {id|text|id}, or {%name id|text|id} with one or two percent signs. */
typedef struct {
    int percent_signs;
    Bytes name, id;
    const char *text, *text_end; /* the end is NULL when nothing closes it */
} QuotedString;

static bool find_quoted_string(const Lexer *lexer, QuotedString *quoted)
{
    const char *next = lexer->next + 1;
    *quoted = (QuotedString){ 0 };
    for (; *next == '%' && quoted->percent_signs < 2; next++)
        quoted->percent_signs++;
    if (quoted->percent_signs > 0) {
        quoted->name.data = next--;
        do {
            if (!is_lowercase(next[1]) && !is_uppercase(next[1]))
                return false;
            next = skip_name(next + 1);
        } while (*next == '.');
        quoted->name.length = (size_t)(next - quoted->name.data);
        next += strspn(next, " \t\f");
    }
    quoted->id = (Bytes){ next, strspn(next, "abcdefghijklmnopqrstuvwxyz_") };
    if (next[quoted->id.length] != '|')
        return false;
    quoted->text = next + quoted->id.length + 1;
    for (next = quoted->text; next < lexer->end && quoted->text_end == NULL; next++)
        if (*next == '|' && strncmp(next + 1, quoted->id.data, quoted->id.length) == 0 &&
            next[1 + quoted->id.length] == '}')
            quoted->text_end = next;
    return true;
}

bool literal_quoted_string(Lexer *lexer, Token *token)
{
    QuotedString quoted;
    if (!find_quoted_string(lexer, &quoted))
        return false;
    if (quoted.text_end == NULL)
        diag_fail(&lexer->compiler->diag, lexer_loc(lexer, lexer->next, quoted.text),
                  "String literal not terminated");
    set_string(lexer, token, quoted.text, quoted.text_end);
    if (quoted.percent_signs > 0) {
        token->kind =
            quoted.percent_signs == 1 ? TOKEN_QUOTED_EXTENSION : TOKEN_QUOTED_ITEM_EXTENSION;
        token->text = symbol_intern(lexer->compiler->symbols, quoted.name.data, quoted.name.length);
    }
    move_to(lexer, quoted.text_end + quoted.id.length + 2);
    return true;
}

void literal_skip_in_comment(Lexer *lexer, Loc comment)
{
    const char *start = lexer->next, *last = start;
    QuotedString quoted;
    unsigned code;
    if (*start == '"')
        last = find_closing_quote(lexer);
    else if (*start == '{' && find_quoted_string(lexer, &quoted))
        last = quoted.text_end == NULL ? NULL : quoted.text_end + quoted.id.length + 1;
    else if (start[0] == '\'' && start[1] == '\'')
        last = start + 1;
    else if (*start == '\'' && read_char(lexer, &code))
        return;
    if (last == NULL)
        diag_fail_with_note(&lexer->compiler->diag, comment,
                            "This comment contains an unterminated string literal",
                            lexer_loc(lexer, start, start + 1), "String literal begins here");
    move_to(lexer, last + 1);
}
