/* Printing names and paths, and suggesting names. */
#include "compiler/typing/env.h"
#include "compiler/typing/print/printer.h"

#include <string.h>

Printer *printer_new(Typer *typer, Env *env)
{
    Printer *printer = TYPER_NEW(typer, Printer);
    printer->typer = typer;
    printer->env = env;
    return printer;
}

const char *texts_join(Printer *printer, Texts texts, const char *separator)
{
    size_t length = 1;
    for (uint32_t i = 0; i < texts.count; i++)
        length += strlen(texts.items[i]) + strlen(separator);
    char *joined = arena_alloc(printer->typer->arena, length), *end = joined;
    for (uint32_t i = 0; i < texts.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), texts.items[i]);
    return joined;
}

const char *print_name(Typer *typer, const AstPath *name)
{
    switch (name->kind) {
    case AST_PATH_NAME:
        return name->name->text;
    case AST_PATH_DOT:
        return arena_format(typer->arena, "%s.%s", print_name(typer, name->prefix),
                            name->name->text);
    case AST_PATH_APPLY:
        return arena_format(typer->arena, "%s(%s)", print_name(typer, name->prefix),
                            print_name(typer, name->argument));
    }
    UNREACHABLE();
}

static Path *meaning(Printer *printer, Namespace space, const Symbol *name)
{
    return env_visible(printer->typer, printer->env, space, name);
}

/* Lib__Part is written Lib.Part where that is an alias of it. */
static Path *public_name(Printer *printer, Path *unit)
{
    Typer *typer = printer->typer;
    const char *name = unit->ident->name->text, *cut = strstr(name, "__");
    if (cut == NULL || cut == name || cut[2] == '\0')
        return unit;
    Path *library = env_unit_path(typer, arena_string(typer->arena, name, (size_t)(cut - name)));
    Path *alias = path_dot(typer, library, symbol_of(typer->symbols, cut + 2));
    return env_normalize_module(typer, printer->env, alias) == unit ? alias : unit;
}

static const char *print_ident(Printer *printer, Namespace space, Path *path)
{
    if (path->ident->kind == IDENT_UNIT) {
        Path *alias = public_name(printer, path);
        return alias != path ? print_path_in(printer, space, alias) : path->ident->name->text;
    }
    Path *visible = meaning(printer, space, path->ident->name);
    bool is_shadowed = visible != NULL && visible != path &&
                       env_find(printer->typer, printer->env, space, path) != NULL;
    return is_shadowed ? TEXT(printer, "%s/2", path->ident->name->text) : path->ident->name->text;
}

const char *print_path_in(Printer *printer, Namespace space, Path *path)
{
    switch (path->kind) {
    case PATH_IDENT:
        return print_ident(printer, space, path);
    case PATH_DOT:
        if (path->dot.parent == env_unit_path(printer->typer, "Stdlib") &&
            meaning(printer, space, path->dot.name) == path)
            return path->dot.name->text;
        return TEXT(printer, "%s.%s", print_path_in(printer, NAMESPACE_MODULE, path->dot.parent),
                    path->dot.name->text);
    case PATH_APPLY:
        return TEXT(printer, "%s(%s)",
                    print_path_in(printer, NAMESPACE_MODULE, path->apply.functor),
                    print_path_in(printer, NAMESPACE_MODULE, path->apply.argument));
    }
    UNREACHABLE();
}

const char *print_path(Printer *printer, Path *path)
{
    char initial = path_last(path)->text[0];
    return print_path_in(
        printer, initial >= 'A' && initial <= 'Z' ? NAMESPACE_MODULE : NAMESPACE_TYPE, path);
}

/* ---- Spelling ---- */

enum { LONGEST_SPELT_NAME = 64 };

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours each count one. */
static uint32_t edit_distance(const Symbol *a, const Symbol *b)
{
    uint8_t table[LONGEST_SPELT_NAME + 1][LONGEST_SPELT_NAME + 1] = { 0 };
    for (uint32_t i = 0; i <= a->length; i++) {
        for (uint32_t j = 0; j <= b->length; j++) {
            uint32_t best = i + j;
            if (i > 0 && j > 0)
                best = least(least(table[i - 1][j], table[i][j - 1]) + 1,
                             table[i - 1][j - 1] + (a->text[i - 1] != b->text[j - 1]));
            if (i > 1 && j > 1 && a->text[i - 1] == b->text[j - 2] &&
                a->text[i - 2] == b->text[j - 1])
                best = least(best, table[i - 2][j - 2] + 1);
            table[i][j] = (uint8_t)best;
        }
    }
    return table[a->length][b->length];
}

void speller_consider(Speller *speller, const Symbol *candidate)
{
    const Symbol *wanted = speller->wanted;
    if (wanted->length > LONGEST_SPELT_NAME || candidate->length > LONGEST_SPELT_NAME)
        return;
    uint32_t distance = edit_distance(wanted, candidate);
    uint32_t limit = speller->count > 0 ? speller->distance : least((wanted->length - 1) / 2, 3);
    if (distance == 0 || distance > limit)
        return;
    if (distance < speller->distance)
        speller->count = 0;
    speller->distance = distance;
    /* Sorted, so that the order of the candidates does not show. */
    for (uint32_t i = 0; i < speller->count; i++) {
        const Symbol *kept = speller->best[i];
        if (kept == candidate)
            return;
        if (symbol_compare(candidate, kept) < 0) {
            speller->best[i] = candidate;
            candidate = kept;
        }
    }
    if (speller->count < COUNT_OF(speller->best))
        speller->best[speller->count++] = candidate;
}

const char *speller_hint(Typer *typer, const Speller *speller)
{
    const char *names = "";
    for (uint32_t i = 0; i < speller->count; i++) {
        const char *separator = i + 1 == speller->count ? " or " : ", ";
        names = arena_format(typer->arena, "%s%s%s", names, i > 0 ? separator : "",
                             speller->best[i]->text);
    }
    return speller->count > 0 ? arena_format(typer->arena, "\nHint: Did you mean %s?", names) : "";
}
