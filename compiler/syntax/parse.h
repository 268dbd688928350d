/* Source text to syntax tree, with the source hashes filled in. `source` must be followed
 * by a NUL, as file_read leaves it. The tree goes into the compiler's front arena, and the
 * first error leaves by diag_fail. */
#ifndef INLAY_PARSE_H
#define INLAY_PARSE_H
#include "compiler/support/compiler.h"
#include "compiler/syntax/ast.h"

/* True nesting past this depth is refused. Let chains, sequences and lists do not count. */
#define PARSE_NESTING_LIMIT 40000
/* The limit on the length of those chains, which bounds the stack that any pass needs. */
#define PARSE_CHAIN_LIMIT 1000000

AstUnit *parse_implementation(Compiler *compiler, const Symbol *file, Bytes source);
AstUnit *parse_interface(Compiler *compiler, const Symbol *file, Bytes source);

/* "A.B" as a path with no location, for -open. NULL unless it is a module path. */
const AstPath *parse_module_path(Compiler *compiler, const char *text);

#endif
