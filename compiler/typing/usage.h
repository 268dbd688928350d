/* Warnings about declarations that nothing uses. Each is watched with the warning settings of the
 * place where it stands, and reported once the whole unit has been checked. */
#ifndef INLAY_USAGE_H
#define INLAY_USAGE_H
#include "compiler/typing/signature.h"

typedef enum {
    WARNING_UNUSED_VALUE = 32,
    WARNING_UNUSED_OPEN = 33,
    WARNING_UNUSED_TYPE = 34,
    WARNING_UNUSED_ANCESTOR = 36,
    WARNING_UNUSED_CONSTRUCTOR = 37,
    WARNING_UNUSED_EXTENSION = 38,
    WARNING_UNUSED_MODULE = 60,
    WARNING_UNUSED_OPEN_BANG = 66,
    WARNING_UNUSED_PARAMETER = 67,
    WARNING_UNUSED_FIELD = 69,
} UsageWarning;

/* Reports `name` as unused unless the flag is set by then. `attributes` are those of the
 * declaration. Names that begin with _ are exempt. */
void usage_watch(Typer *typer, UsageWarning warning, const bool *is_used, const char *name, Loc loc,
                 const AstAttribute *attributes);
/* An item of a structure, with its constructors and fields. Also notes if it is deprecated. */
void usage_watch_item(Typer *typer, SigItem *item, const AstAttribute *attributes);
void usage_note_deprecation(Typer *typer, SigItem *item, const AstAttribute *attributes);

/* Others may do anything with the constructors and fields of this type. */
void usage_export_members(const TypeDecl *decl);
/* The same for everything in a module of this type. */
void usage_export(Typer *typer, ModuleType *type);

void usage_report(Typer *typer);

#endif
