/* Format strings, read into the constructors of CamlinternalFormatBasics. The result is syntax, and
 * checking it against the format6 type is what types the string. Like OCaml without
 * -strict-formats, this ignores the flags that a conversion has no use for. */
#ifndef INLAY_FORMAT_H
#define INLAY_FORMAT_H
#include "compiler/typing/core/core.h"

/* A constructor that still lacks its last argument, the rest of the list. */
typedef struct {
    const char *name;
    AstExpr *arguments[4];
    uint32_t count;
} FormatPiece;
typedef VEC(FormatPiece) FormatPieces;

typedef struct {
    Typer *typer;
    const Symbol *text;
    Loc loc;
    const AstPath *module;
    uint32_t position, end;
    FormatPieces pieces; /* of the type fmt */
    FormatPieces types;  /* of the type fmtty: what the pieces take as arguments */
} FormatReader;

enum { FORMAT_END = -1 };

int format_peek(const FormatReader *reader);
bool format_accept(FormatReader *reader, char wanted);
/* Fails at the end of the text. */
char format_next(FormatReader *reader);
/* False, having read nothing, unless a digit is next. */
bool format_number(FormatReader *reader, int64_t *value);
_Noreturn void format_fail(const FormatReader *reader, const char *problem);

AstExpr *format_constant(const FormatReader *reader, AstConstantKind kind, int64_t value);
AstExpr *format_string(const FormatReader *reader, const char *text, size_t length);
AstExpr *format_build(const FormatReader *reader, FormatPiece piece);
AstExpr *format_word(const FormatReader *reader, const char *name);
AstExpr *format_chain(const FormatReader *reader, FormatPieces pieces, const char *last);
void format_add(FormatReader *reader, FormatPiece piece);
void format_add_types(FormatReader *reader, FormatPieces types);

/* Reads up to the end, or if `closer` is not 0, through the `%` and `closer` that end it. */
void format_read(FormatReader *reader, char closer);
/* Reads what follows a `%` (format_conversion.c). */
void format_read_conversion(FormatReader *reader);

#endif
