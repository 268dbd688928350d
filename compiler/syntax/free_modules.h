/* The modules that a unit names and does not define: what -depend prints. */
#ifndef INLAY_FREE_MODULES_H
#define INLAY_FREE_MODULES_H
#include "compiler/support/compiler.h"
#include "compiler/syntax/ast.h"

typedef VEC(const Symbol *) ModuleNames;

/* In byte order, in the compiler's arena. The targets of aliases count only when
 * `with_aliases`. The walk clears the unit's hashes. */
ModuleNames free_modules(Compiler *compiler, AstUnit *unit, bool with_aliases);

#endif
