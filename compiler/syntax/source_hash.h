/* The hashes that tell whether a definition was edited. The parser calls this pass, so
 * later stages only copy an AstHash from the tree.
 *
 * A hash covers structure, constants, types and attributes. It ignores layout, comments,
 * parentheses, the definition's own name, and the names of local variables, those of
 * enclosing functions included. It also ignores the definitions nested in it, which have
 * hashes of their own: functions and methods, and in a structure the named values, types,
 * modules and classes.
 *
 * A function's hash is on its fun or function node, and covers the attributes of the
 * binding that names it; that binding has the same hash.
 *
 * `exact` covers the name of each outside value used. `shape` only numbers those names in
 * order of first use, so it survives the renaming of a callee. `outline` also leaves out the
 * values of literals. */
#ifndef INLAY_SOURCE_HASH_H
#define INLAY_SOURCE_HASH_H
#include "compiler/support/compiler.h"
#include "compiler/syntax/ast.h"

void source_hash_unit(Compiler *compiler, AstUnit *unit, bool is_interface);

#endif
