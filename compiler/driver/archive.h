/* The .a of a library. `ar` would leave temporary files behind when killed, and its index of
 * every symbol is more than linking needs: the start-up object names each unit that is wanted. */
#ifndef INLAY_ARCHIVE_H
#define INLAY_ARCHIVE_H
#include "compiler/support/compiler.h"

typedef struct {
    const char *name;
    const Symbol *symbol; /* the one that the index lists */
    Bytes contents;
} ArchiveMember;

typedef VEC(ArchiveMember) ArchiveMembers;

/* `out` is empty. */
void archive_write(Buffer *out, ArchiveMembers members);

#endif
