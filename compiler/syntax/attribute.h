/* Reading attributes and extension nodes. Names are given without the "ocaml." prefix,
 * and match with or without it. Nothing here allocates. */
#ifndef INLAY_ATTRIBUTE_H
#define INLAY_ATTRIBUTE_H
#include "compiler/support/diag.h"
#include "compiler/syntax/ast.h"

bool attribute_is(const AstAttribute *attribute, const char *name);
/* The first of the list with that name, or NULL. */
const AstAttribute *attribute_find(const AstAttribute *list, const char *name);

bool attribute_is_empty(const AstAttribute *attribute);
/* Each gives NULL or false unless the payload is exactly one expression of that form. */
const AstExpr *attribute_expr(const AstAttribute *attribute);
const Symbol *attribute_word(const AstAttribute *attribute); /* never, true, Foo */
const Symbol *attribute_string(const AstAttribute *attribute);
bool attribute_int(const AstAttribute *attribute, int64_t *value);

/* Applies the list's [@warning] and [@warnerror] to diag->warnings, which the caller
 * saves and restores. */
void attributes_apply_warnings(Diag *diag, const AstAttribute *list);

/* The error for an extension node that nothing interprets, or the one [%ocaml.error] holds. */
_Noreturn void extension_reject(Diag *diag, const AstExtension *extension);

#endif
