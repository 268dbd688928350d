/* The % conversions of a format string. */
#include "compiler/typing/core/format.h"

#include <string.h>

typedef enum { SIZE_NONE, SIZE_WRITTEN, SIZE_ARGUMENT } SizeKind;

typedef struct {
    SizeKind kind;
    int64_t value;
} Size;

typedef struct {
    FormatReader *reader;
    bool is_skipped; /* %_ */
    bool zero, minus, plus, space, hash;
    Size width, precision;
} Conversion;

static bool is_one_of(int letter, const char *letters)
{
    return letter > 0 && strchr(letters, letter) != NULL;
}

static Size read_size(FormatReader *reader)
{
    Size size = { 0 };
    if (format_accept(reader, '*'))
        size.kind = SIZE_ARGUMENT;
    else if (format_number(reader, &size.value))
        size.kind = SIZE_WRITTEN;
    return size;
}

static Conversion read_flags(FormatReader *reader)
{
    Conversion conversion = { reader, .is_skipped = format_accept(reader, '_') };
    while (is_one_of(format_peek(reader), "0-+ #")) {
        char flag = format_next(reader);
        conversion.zero |= flag == '0';
        conversion.minus |= flag == '-';
        conversion.plus |= flag == '+';
        conversion.space |= flag == ' ';
        conversion.hash |= flag == '#';
    }
    conversion.width = read_size(reader);
    /* In %0c and %0s the zero is a width. */
    if (conversion.width.kind == SIZE_NONE && conversion.zero && !conversion.minus) {
        conversion.width.kind = SIZE_WRITTEN;
        conversion.zero = false;
    }
    if (format_accept(reader, '.')) {
        if (is_one_of(format_peek(reader), "+-"))
            conversion.minus |= format_next(reader) == '-' && conversion.width.kind == SIZE_NONE;
        conversion.precision = read_size(reader);
        if (conversion.precision.kind == SIZE_NONE)
            conversion.precision.kind = SIZE_WRITTEN;
    }
    return conversion;
}

static void takes(FormatReader *reader, const char *type)
{
    vec_push(reader->typer->arena, &reader->types, (FormatPiece){ .name = type });
}

static AstExpr *padding(const Conversion *conversion, Size width, bool allows_zeros)
{
    FormatReader *reader = conversion->reader;
    if (width.kind == SIZE_NONE)
        return format_word(reader, "No_padding");
    const char *filled = conversion->zero && allows_zeros ? "Zeros" : "Right";
    AstExpr *side = format_word(reader, conversion->minus ? "Left" : filled);
    if (width.kind == SIZE_WRITTEN)
        return format_build(
            reader, (FormatPiece){ "Lit_padding",
                                   { side, format_constant(reader, AST_CONSTANT_INT, width.value) },
                                   2 });
    takes(reader, "Int_ty");
    return format_build(reader, (FormatPiece){ "Arg_padding", { side }, 1 });
}

static AstExpr *precision(const Conversion *conversion)
{
    FormatReader *reader = conversion->reader;
    Size size = conversion->precision;
    if (size.kind == SIZE_NONE)
        return format_word(reader, "No_precision");
    if (size.kind == SIZE_WRITTEN)
        return format_build(
            reader, (FormatPiece){ "Lit_precision",
                                   { format_constant(reader, AST_CONSTANT_INT, size.value) },
                                   1 });
    takes(reader, "Int_ty");
    return format_word(reader, "Arg_precision");
}

static void refuse_star(const FormatReader *reader, Size size)
{
    if (size.kind == SIZE_ARGUMENT)
        format_fail(reader, "'*' is incompatible with this conversion");
}

static AstExpr *optional_size(const FormatReader *reader, Size size)
{
    Typer *typer = reader->typer;
    refuse_star(reader, size);
    bool is_written = size.kind == SIZE_WRITTEN;
    const ConstructorDesc *constructor = is_written ? typer->predef->some : typer->predef->none;
    AstExpr *value = format_constant(reader, AST_CONSTANT_INT, size.value);
    return syntax_construct(typer, syntax_name(typer, NULL, constructor->name, reader->loc), &value,
                            is_written, reader->loc);
}

/* Adds the piece, or for %_ its counterpart among the constructors of `ignored`. */
static void emit(const Conversion *conversion, FormatPiece piece, const char *type)
{
    FormatReader *reader = conversion->reader;
    if (!conversion->is_skipped) {
        format_add(reader, piece);
        if (type != NULL)
            takes(reader, type);
        return;
    }
    piece.name = arena_format(reader->typer->arena, "Ignored_%c%s", piece.name[0] - 'A' + 'a',
                              piece.name + 1);
    format_add(reader, (FormatPiece){ "Ignored_param", { format_build(reader, piece) }, 1 });
}

/* Where there is no use for a precision, it stands for the width. */
static void add_padded(const Conversion *conversion, const char *name, const char *type)
{
    Size width = conversion->width.kind != SIZE_NONE ? conversion->width : conversion->precision;
    AstExpr *size = conversion->is_skipped ? optional_size(conversion->reader, width)
                                           : padding(conversion, width, false);
    emit(conversion, (FormatPiece){ name, { size }, 1 }, type);
}

static void add_integer(const Conversion *conversion, const char *name, char base)
{
    FormatReader *reader = conversion->reader;
    Arena *arena = reader->typer->arena;
    bool has_sign = conversion->plus || conversion->space;
    const char *flag = conversion->hash && !(has_sign && base == 'u') ? "C" : "";
    if (has_sign && is_one_of(base, "di"))
        flag = conversion->plus ? "p" : "s";
    FormatPiece piece = { name,
                          { format_word(reader, arena_format(arena, "Int_%s%c", flag, base)) },
                          1 };
    if (conversion->is_skipped) {
        piece.arguments[piece.count++] = optional_size(reader, conversion->width);
    } else {
        piece.arguments[piece.count++] =
            padding(conversion, conversion->width, conversion->precision.kind == SIZE_NONE);
        piece.arguments[piece.count++] = precision(conversion);
    }
    emit(conversion, piece, arena_format(arena, "%s_ty", name));
}

static void add_float(const Conversion *conversion, char letter)
{
    FormatReader *reader = conversion->reader;
    Arena *arena = reader->typer->arena;
    FormatPiece piece = { .name = "Float" };
    if (conversion->is_skipped) {
        piece.arguments[piece.count++] = optional_size(reader, conversion->width);
        piece.arguments[piece.count++] = optional_size(reader, conversion->precision);
    } else {
        const char *unsigned_flag = conversion->space ? "Float_flag_s" : "Float_flag_";
        const char *kind =
            arena_format(arena, "Float_%s%c", conversion->hash && letter == 'F' ? "C" : "", letter);
        AstExpr *pair = syntax_new(reader->typer, AST_EXPR_TUPLE, reader->loc);
        vec_push(arena, &pair->items,
                 format_word(reader, conversion->plus ? "Float_flag_p" : unsigned_flag));
        vec_push(arena, &pair->items, format_word(reader, kind));
        piece.arguments[piece.count++] = pair;
        piece.arguments[piece.count++] = padding(conversion, conversion->width, true);
        piece.arguments[piece.count++] = precision(conversion);
    }
    emit(conversion, piece, "Float_ty");
}

/* %l, %n and %L are counters, unless a base follows. */
static void add_sized(const Conversion *conversion, char letter)
{
    FormatReader *reader = conversion->reader;
    static const char letters[] = "lnLN";
    static const char *const integers[] = { "Int32", "Nativeint", "Int64", NULL };
    static const char *const counters[] = { "Line_counter", "Char_counter", "Token_counter",
                                            "Token_counter" };
    ptrdiff_t index = strchr(letters, letter) - letters;
    if (integers[index] != NULL && is_one_of(format_peek(reader), "dixXou"))
        add_integer(conversion, integers[index], format_next(reader));
    else
        emit(conversion,
             (FormatPiece){ "Scan_get_counter", { format_word(reader, counters[index]) }, 1 },
             "Int_ty");
}

static void add_subformat(const Conversion *conversion, char opener)
{
    FormatReader *reader = conversion->reader;
    FormatReader inner = *reader;
    inner.pieces = inner.types = (FormatPieces){ 0 };
    format_read(&inner, opener == '{' ? '}' : ')');
    reader->position = inner.position;
    AstExpr *type = format_chain(reader, inner.types, "End_of_fmtty");
    AstExpr *width = optional_size(reader, conversion->width);
    emit(conversion,
         (FormatPiece){ opener == '{' ? "Format_arg" : "Format_subst", { width, type }, 2 }, NULL);
    if (!conversion->is_skipped)
        vec_push(reader->typer->arena, &reader->types,
                 opener == '{' ? (FormatPiece){ "Format_arg_ty", { type }, 1 }
                               : (FormatPiece){ "Format_subst_ty", { type, type }, 2 });
    else if (opener == '(')
        format_add_types(reader, inner.types);
}

static unsigned char read_set_member(FormatReader *reader)
{
    char member = format_next(reader);
    if (member != '%')
        return (unsigned char)member;
    if (!is_one_of(format_peek(reader), "%@"))
        format_fail(reader, "'%' alone is not accepted in character sets, use %% instead");
    return (unsigned char)format_next(reader);
}

/* The set is a string of 256 bits. A leading ] is a member, and so is a - that joins nothing. */
static void add_character_set(const Conversion *conversion)
{
    FormatReader *reader = conversion->reader;
    unsigned char bits[32] = { 0 };
    bool is_complement = format_accept(reader, '^');
    uint32_t start = reader->position;
    do {
        bool may_join = reader->position == start || !is_one_of(format_peek(reader), "-%");
        unsigned first = read_set_member(reader), last = first;
        FormatReader ahead = *reader;
        if (may_join && format_accept(&ahead, '-') && format_peek(&ahead) != ']') {
            reader->position++;
            last = read_set_member(reader);
        }
        for (unsigned member = first; member <= last; member++)
            bits[member / 8] |= 1U << member % 8;
    } while (!format_accept(reader, ']'));
    for (size_t i = 0; is_complement && i < sizeof bits; i++)
        bits[i] = (unsigned char)~bits[i];
    AstExpr *set = format_string(reader, (const char *)bits, sizeof bits);
    emit(conversion,
         (FormatPiece){ "Scan_char_set", { optional_size(reader, conversion->width), set }, 2 },
         "String_ty");
}

static void add_plain(const Conversion *conversion, char letter)
{
    FormatReader *reader = conversion->reader;
    if (letter == 'c') {
        refuse_star(reader, conversion->width);
        bool peeks = conversion->width.kind == SIZE_WRITTEN && conversion->width.value == 0;
        emit(conversion, (FormatPiece){ .name = peeks ? "Scan_next_char" : "Char" }, "Char_ty");
    } else if (letter == 'C') {
        emit(conversion, (FormatPiece){ .name = "Caml_char" }, "Char_ty");
    } else if (letter == 'r') {
        emit(conversion, (FormatPiece){ .name = "Reader" }, "Reader_ty");
        if (conversion->is_skipped)
            takes(reader, "Ignored_reader_ty");
    } else if (letter == 'a' || letter == 't') {
        if (conversion->is_skipped)
            format_fail(reader, "'_' is incompatible with this conversion");
        emit(conversion, (FormatPiece){ .name = letter == 'a' ? "Alpha" : "Theta" },
             letter == 'a' ? "Alpha_ty" : "Theta_ty");
    } else if (letter == '!') {
        format_add(reader, (FormatPiece){ .name = "Flush" });
    } else if (letter == '%' || letter == '@') {
        format_add(reader, (FormatPiece){ "Char_literal",
                                          { format_constant(reader, AST_CONSTANT_CHAR, letter) },
                                          1 });
    } else if (letter != ',') {
        reader->position--;
        format_fail(reader,
                    arena_format(reader->typer->arena, "invalid conversion \"%%%c\"", letter));
    }
}

void format_read_conversion(FormatReader *reader)
{
    Conversion conversion = read_flags(reader);
    char letter = format_next(reader);
    if (is_one_of(letter, "dixXou"))
        add_integer(&conversion, "Int", letter);
    else if (is_one_of(letter, "sS"))
        add_padded(&conversion, letter == 's' ? "String" : "Caml_string", "String_ty");
    else if (is_one_of(letter, "bB"))
        add_padded(&conversion, "Bool", "Bool_ty");
    else if (is_one_of(letter, "feEgGFhH"))
        add_float(&conversion, letter);
    else if (is_one_of(letter, "lnLN"))
        add_sized(&conversion, letter);
    else if (is_one_of(letter, "{("))
        add_subformat(&conversion, letter);
    else if (letter == '[')
        add_character_set(&conversion);
    else
        add_plain(&conversion, letter);
}
