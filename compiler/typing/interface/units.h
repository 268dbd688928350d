/* The other compilation units, each loaded from its .cmi when first needed. Interfaces that
 * were compiled against different versions of a third are refused. */
#ifndef INLAY_UNITS_H
#define INLAY_UNITS_H
#include "compiler/typing/env/binding.h"
#include "compiler/typing/unit.h"

void units_init(Typer *typer);

/* The one name of a unit, whether or not it exists. */
Ident *units_ident(Typer *typer, const Symbol *name);
/* Whether another unit's .cmi is in the search path. It is not read. */
bool units_exists(Typer *typer, const Symbol *name);
/* NULL when there is no such unit, or it is the one being compiled. */
Binding *units_find(Typer *typer, const Symbol *name);
/* Reads the interface of the unit being compiled. */
struct CompiledInterface units_read_own(Typer *typer, const char *path);

/* Those that have been loaded, sorted by name. */
InterfaceImports units_imports(Typer *typer);

#endif
