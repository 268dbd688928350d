/* The text of a format string, and the @ directives of Format. */
#include "compiler/typing/core/format.h"

#include <ctype.h>
#include <string.h>

/* The greatest length of a string. */
#define LARGEST_NUMBER ((INT64_C(1) << 57) - 9)

int format_peek(const FormatReader *reader)
{
    return reader->position < reader->end ? (unsigned char)reader->text->text[reader->position]
                                          : FORMAT_END;
}

bool format_accept(FormatReader *reader, char wanted)
{
    bool is_next = format_peek(reader) == wanted;
    reader->position += is_next;
    return is_next;
}

void format_fail(const FormatReader *reader, const char *problem)
{
    diag_fail(reader->typer->diag, reader->loc, "invalid format: at character number %u, %s",
              reader->position, problem);
}

char format_next(FormatReader *reader)
{
    if (format_peek(reader) == FORMAT_END)
        format_fail(reader, "unexpected end of format");
    return reader->text->text[reader->position++];
}

bool format_number(FormatReader *reader, int64_t *value)
{
    if (!isdigit(format_peek(reader)))
        return false;
    for (*value = 0; isdigit(format_peek(reader));) {
        *value = *value * 10 + (format_next(reader) - '0');
        if (*value > LARGEST_NUMBER)
            format_fail(reader, "the number is too large");
    }
    return true;
}

AstExpr *format_constant(const FormatReader *reader, AstConstantKind kind, int64_t value)
{
    AstExpr *syntax = syntax_new(reader->typer, AST_EXPR_CONSTANT, reader->loc);
    syntax->constant = (AstConstant){ kind, .integer = value };
    return syntax;
}

AstExpr *format_string(const FormatReader *reader, const char *text, size_t length)
{
    AstExpr *syntax = format_constant(reader, AST_CONSTANT_STRING, 0);
    syntax->constant.string = symbol_intern(reader->typer->symbols, text, length);
    return syntax;
}

static AstExpr *text_since(const FormatReader *reader, uint32_t start)
{
    return format_string(reader, reader->text->text + start, reader->position - start);
}

AstExpr *format_build(const FormatReader *reader, FormatPiece piece)
{
    Typer *typer = reader->typer;
    const AstPath *name =
        syntax_name(typer, reader->module, symbol_of(typer->symbols, piece.name), reader->loc);
    return syntax_construct(typer, name, piece.arguments, piece.count, reader->loc);
}

AstExpr *format_word(const FormatReader *reader, const char *name)
{
    return format_build(reader, (FormatPiece){ .name = name });
}

AstExpr *format_chain(const FormatReader *reader, FormatPieces pieces, const char *last)
{
    AstExpr *rest = format_word(reader, last);
    for (uint32_t i = pieces.count; i-- > 0;) {
        FormatPiece piece = pieces.items[i];
        piece.arguments[piece.count++] = rest;
        rest = format_build(reader, piece);
    }
    return rest;
}

void format_add(FormatReader *reader, FormatPiece piece)
{
    vec_push(reader->typer->arena, &reader->pieces, piece);
}

void format_add_types(FormatReader *reader, FormatPieces types)
{
    for (uint32_t i = 0; i < types.count; i++)
        vec_push(reader->typer->arena, &reader->types, types.items[i]);
}

static void add_text(FormatReader *reader, uint32_t start)
{
    AstExpr *first =
        format_constant(reader, AST_CONSTANT_CHAR, (unsigned char)reader->text->text[start]);
    if (reader->position == start + 1)
        format_add(reader, (FormatPiece){ "Char_literal", { first }, 1 });
    else
        format_add(reader, (FormatPiece){ "String_literal", { text_since(reader, start) }, 1 });
}

/* Reads the whole of `reader`'s range as a format6. */
static AstExpr *read_whole(FormatReader *reader)
{
    uint32_t start = reader->position;
    format_read(reader, 0);
    AstExpr *pieces = format_chain(reader, reader->pieces, "End_of_format");
    return format_build(reader,
                        (FormatPiece){ "Format", { pieces, text_since(reader, start) }, 2 });
}

/* The <...> after @[ or @{ is a format of its own. */
static void read_opening(FormatReader *reader, const char *name)
{
    const char *text = reader->text->text;
    const char *close = format_peek(reader) == '<'
                            ? memchr(text + reader->position, '>', reader->end - reader->position)
                            : NULL;
    FormatReader inner = *reader;
    inner.pieces = inner.types = (FormatPieces){ 0 };
    inner.end = reader->position = close ? (uint32_t)(close - text) + 1 : reader->position;
    AstExpr *opening = format_build(reader, (FormatPiece){ name, { read_whole(&inner) }, 1 });
    format_add(reader, (FormatPiece){ "Formatting_gen", { opening }, 1 });
    format_add_types(reader, inner.types);
}

static void skip_spaces(FormatReader *reader)
{
    while (format_peek(reader) == ' ')
        reader->position++;
}

/* Reads from one to `limit` integers and a `>`, or else nothing. */
static bool read_sizes(FormatReader *reader, int64_t *sizes, int limit)
{
    FormatReader ahead = *reader;
    int count = 0;
    for (skip_spaces(&ahead); count < limit && format_peek(&ahead) != '>'; skip_spaces(&ahead)) {
        int sign = format_accept(&ahead, '-') ? -1 : 1;
        if (!format_number(&ahead, &sizes[count]))
            return false;
        sizes[count++] *= sign;
    }
    if (count == 0 || !format_accept(&ahead, '>'))
        return false;
    reader->position = ahead.position;
    return true;
}

static FormatPiece break_hint(const FormatReader *reader, uint32_t start, int64_t width,
                              int64_t offset)
{
    return (FormatPiece){ "Break",
                          { text_since(reader, start),
                            format_constant(reader, AST_CONSTANT_INT, width),
                            format_constant(reader, AST_CONSTANT_INT, offset) },
                          3 };
}

static FormatPiece read_layout(FormatReader *reader, uint32_t start, char letter)
{
    static const struct {
        char letter;
        const char *name;
    } plain[] = {
        { ']', "Close_box" },      { '}', "Close_tag" },     { '?', "FFlush" },
        { '\n', "Force_newline" }, { '.', "Flush_newline" }, { '@', "Escaped_at" },
    };
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (plain[i].letter == letter)
            return (FormatPiece){ .name = plain[i].name };
    int64_t sizes[2] = { 0, 0 };
    if (letter == ';' && format_accept(reader, '<')) {
        if (read_sizes(reader, sizes, 2))
            return break_hint(reader, start, sizes[0], sizes[1]);
        reader->position--;
    }
    if (letter == ',' || letter == ' ' || letter == ';')
        return break_hint(reader, start, letter != ',', 0);
    if (letter == '<' && read_sizes(reader, sizes, 1))
        return (FormatPiece){ "Magic_size",
                              { text_since(reader, start),
                                format_constant(reader, AST_CONSTANT_INT, sizes[0]) },
                              2 };
    if (letter == '%' && format_accept(reader, '%'))
        return (FormatPiece){ .name = "Escaped_percent" };
    return (FormatPiece){ "Scan_indic",
                          { format_constant(reader, AST_CONSTANT_CHAR, (unsigned char)letter) },
                          1 };
}

static void read_directive(FormatReader *reader, uint32_t start)
{
    FormatReader ahead = *reader;
    if (format_peek(reader) == FORMAT_END ||
        (format_accept(&ahead, '%') && format_peek(&ahead) != '%')) {
        add_text(reader, start);
        return;
    }
    char letter = format_next(reader);
    if (letter == '[' || letter == '{') {
        read_opening(reader, letter == '[' ? "Open_box" : "Open_tag");
        return;
    }
    AstExpr *layout = format_build(reader, read_layout(reader, start, letter));
    format_add(reader, (FormatPiece){ "Formatting_lit", { layout }, 1 });
}

void format_read(FormatReader *reader, char closer)
{
    while (closer != 0 || format_peek(reader) != FORMAT_END) {
        uint32_t start = reader->position;
        char first = format_next(reader);
        if (first == '%') {
            if (closer != 0 && format_accept(reader, closer))
                return;
            format_read_conversion(reader);
        } else if (first == '@') {
            read_directive(reader, start);
        } else {
            for (int next;
                 (next = format_peek(reader)) != FORMAT_END && next != '%' && next != '@';)
                reader->position++;
            add_text(reader, start);
        }
    }
}

const AstExpr *format_to_syntax(Typer *typer, const Symbol *text, Loc loc)
{
    const AstPath *module =
        syntax_name(typer, NULL, path_head(typer->core->format_type)->name, loc);
    return read_whole(&(FormatReader){ typer, text, loc, module, .end = text->length });
}
