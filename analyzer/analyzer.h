/* The context of one analysis. It owns everything that is read or computed, so leaving
 * by analyzer_fail leaks nothing. Any function that reads a build may fail, since units
 * load on demand: keep `escape` armed for as long as the model is in use. */
#ifndef INLAY_ANALYZER_H
#define INLAY_ANALYZER_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"
#include "compiler/support/options.h"
#include "compiler/support/symbol.h"

#include <setjmp.h>
#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define VEC_SORT(vec, compare) \
    ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

typedef struct {
    Arena arena;
    Arena scratch; /* a reader marks it on entry and rewinds it on exit */
    SymbolTable *symbols;
    jmp_buf escape;
    const char *error; /* set before the jump; it may quote untrusted text */
    Strings notes;     /* warnings, for the view to show */
    /* Optional: told of each file as it is opened, and of each unit as it is loaded. */
    void (*progress)(void *observer, const char *path, uint32_t done, uint32_t total);
    void *observer;
    /* Optional: what a failure must undo outside the process. */
    void (*undo)(void *undone);
    void *undone;
} Analyzer;

void analyzer_init(Analyzer *analyzer);
void analyzer_release(Analyzer *analyzer);

_Noreturn void analyzer_fail(Analyzer *analyzer, const char *format, ...) PRINTF_LIKE(2, 3);
void analyzer_note(Analyzer *analyzer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The contents of a file, in `arena`. Fails with its name. */
Bytes analyzer_read(Analyzer *analyzer, Arena *arena, const char *path);

/* Moves the text into the analyzer's arena and frees the buffer. */
const char *analyzer_keep(Analyzer *analyzer, Buffer *text);

#endif
