/* The inside of a printer, for the files that implement print.h. */
#ifndef INLAY_PRINTER_H
#define INLAY_PRINTER_H
#include "compiler/typing/declaration.h"
#include "compiler/typing/print.h"

typedef VEC(const char *) Texts;

/* What one declaration, or one message, calls its variables. */
typedef struct {
    Map by_type;
    Map taken;    /* the names in `by_type` */
    Map reserved; /* the names that the source gave, which fresh ones avoid */
    uint32_t generated;
} Naming;

struct Printer {
    Typer *typer;
    Env *env;
    Naming naming;
    Map weak_names;
    bool is_in_signature; /* weak variables are marked, and nothing is left out */
    uint32_t nodes;       /* printed so far in the type of a message */
    Map loops;            /* how far print_prepare has seen each node */
    Map aliases;          /* the nodes whose `as 'a` has been written */
};

/* From the loosest to the tightest. */
typedef enum { AT_ALIAS, AT_ARROW, AT_TUPLE, AT_ATOM } Precedence;

/* Types that are printed together are all prepared first, to find what needs `as 'a`.
 * It is a visitor, whose context is the printer. */
void print_prepare(void *context, Type *type);
const char *print_prepared(Printer *printer, Type *type, Precedence context);
/* From here on, the type is written as a variable, whose name is returned. */
const char *print_as_variable(Printer *printer, Type *type);
/* What that variable stands for. */
const char *print_definition(Printer *printer, Type *type);
bool print_is_shared(Printer *printer, Type *type);
/* A parameter or a result. */
const char *print_with_mode(Printer *printer, Type *type, const Mode *mode);
/* `label:type -> ` */
const char *print_parameter(Printer *printer, Type *arrow);

const char *print_path_in(Printer *printer, Namespace space, Path *path);
const char *texts_join(Printer *printer, Texts texts, const char *separator);

#define TEXT(printer, ...) arena_format((printer)->typer->arena, __VA_ARGS__)
#define PUSH_TEXT(printer, texts, text) vec_push((printer)->typer->arena, texts, text)

#endif
