/* Types, paths and signatures as OCaml source, for messages and -i. Strings live in the
 * typer's arena. */
#ifndef INLAY_PRINT_H
#define INLAY_PRINT_H
#include "compiler/typing/signature.h"

/* One printer serves a whole message, so that a variable keeps one name across its types. */
typedef struct Printer Printer;

Printer *printer_new(Typer *typer, Env *env);
const char *print_type(Printer *printer, Type *type);
/* As short as is unambiguous: Stdlib__List.t is List.t. */
const char *print_path(Printer *printer, Path *path);
const char *print_module_type(Printer *printer, ModuleType *type);
const char *print_item(Printer *printer, SigItem *item);
/* Each item on lines of its own. */
const char *print_signature(Printer *printer, SigItems items);

/* A name as the source spells it. */
const char *print_name(Typer *typer, const AstPath *name);

/* Gathers the names closest to a misspelt one. Start with { .wanted = name }. */
typedef struct {
    const Symbol *wanted;
    const Symbol *best[4];
    uint32_t count, distance;
} Speller;

void speller_consider(Speller *speller, const Symbol *candidate);
/* "\nHint: Did you mean x?", or "". */
const char *speller_hint(Typer *typer, const Speller *speller);

#endif
