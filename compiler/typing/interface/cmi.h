/* Compiled interfaces, in the wire format.
 *
 * A .cmi holds the unit's name, the hash of its source, its imports and a signature. A signature
 * is a directory of items followed by their declarations, so that reading it decodes only the
 * directory, and each declaration waits for item_force. Bound names are numbered across the file
 * and type nodes within one declaration, both in order of appearance. */
#ifndef INLAY_CMI_H
#define INLAY_CMI_H
#include "compiler/typing/unit.h"

typedef struct CompiledInterface {
    const Symbol *name;
    AstHash source_hash;
    InterfaceImports imports;
    SigItems items;
    uint64_t digest;
} CompiledInterface;

/* Sets the digest. Modes that are still unknown become global. */
Bytes cmi_encode(Typer *typer, CompiledInterface *interface);

CompiledInterface cmi_read(Typer *typer, const char *path);
/* For item_force. */
void cmi_read_declaration(Typer *typer, SigItem *item);

/* ---- Tags that the writer and the reader share ---- */

typedef enum { CMI_LOCAL, CMI_UNIT, CMI_PREDEF, CMI_DOT, CMI_APPLY, CMI_PATH_TAGS } CmiPathTag;

/* A type is its kind, or this plus the number of a node that has appeared. */
enum { CMI_SHARED_TYPE = TYPE_LINK };
/* A module type is its kind, or this. */
enum { CMI_NO_MODULE_TYPE = MODULE_TYPE_FUNCTOR + 1 };

#endif
