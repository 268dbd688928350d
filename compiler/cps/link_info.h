/* What linking needs to know of compiled units: the head of a .cmx, and all of a .cmxa.
 * What is read lives in the compiler's arena; a foreign, stale or damaged file is refused by
 * name, through diag_fail. */
#ifndef INLAY_LINK_INFO_H
#define INLAY_LINK_INFO_H
#include "compiler/support/wire.h"

typedef struct {
    const Symbol *name;
    uint64_t digest; /* of its .cmi or .cmx; 0 if nothing in that file was relied on */
} Dependency;

typedef VEC(Dependency) Dependencies;

/* A unit within a pack, at any depth. */
typedef struct {
    const Symbol *name;
    Bytes cmx;
} PackedUnit;

typedef VEC(PackedUnit) PackedUnits;

typedef struct {
    const Symbol *name;
    uint64_t digest;              /* of its .cmx; known once that is written */
    Dependencies interfaces;      /* the .cmi files that it was checked against, its own too */
    Dependencies implementations; /* the units that must be linked before it */
    bool link_all;                /* linked even if nothing refers to it */
    PackedUnits packed;           /* in link order; a library lists them as units instead */
} LinkUnit;

typedef struct {
    VEC(LinkUnit) units;
    Strings c_objects, c_options; /* from -cclib and -ccopt */
} LinkLibrary;

void link_dependencies_put(WireWriter *writer, const Dependencies *dependencies);
Dependencies link_dependencies_get(WireReader *reader);

/* All but the unit's own digest. */
void link_unit_put(WireWriter *writer, const LinkUnit *unit);

LinkUnit link_unit_read(Compiler *compiler, const char *cmx_path);
/* From a reader at the start of a .cmx. */
LinkUnit link_unit_decode(WireReader reader);

/* The first .cmx of that module in the search path, or NULL. */
const char *link_find_cmx(Compiler *compiler, const Symbol *module);
/* The unit that this .cmx holds, which may be part of a pack; `module` itself if there is none. */
const Symbol *link_unit_name(Compiler *compiler, const Symbol *module);

/* The contents of a .cmxa. */
Bytes link_library_encode(Compiler *compiler, const LinkLibrary *library);
LinkLibrary link_library_read(Compiler *compiler, const char *cmxa_path);

#endif
