/* Opens a build: a file of records, or a folder searched recursively. Every file is checked,
 * but a unit's records are parsed only when something asks for them. Fails, naming the file,
 * on records that are cut, damaged or too new, and on an empty or mixed build. */
#ifndef INLAY_BUILD_H
#define INLAY_BUILD_H
#include "analyzer/model.h"

/* One format of records. build.c lists them. */
struct Reader {
    const char *suffix; /* of the files that it reads */
    /* Returns a unit from unit_create with what is "known once the build is open", and sets
     * the build's `family` with build_set_family. Files arrive in order of path, so a format
     * with several files to a unit may extend the last of build->units, and return NULL. */
    Unit *(*open)(Build *build, const char *path);
    /* Adds the definitions, functions, sites and decisions. */
    void (*load)(Unit *unit);
    /* The text of the source. NULL if the format has none. */
    Bytes (*read_source)(Unit *unit);
    /* Fills the `stages` of the unit's functions. NULL if the format has no IR. */
    void (*load_stages)(Unit *unit);
};

Build *build_open(Analyzer *analyzer, const char *path);

/* Reads all that the build may need, but its IR only `with_stages`, so that its files can be
 * deleted. From then on it goes by `label`. */
void build_detach(Build *build, const char *label, bool with_stages);

/* Fails if another file of the build came from another family of compilers. */
void build_set_family(Build *build, const char *family, const char *path);

/* The sum over its units. */
Figure build_bytes(const Build *build);

#endif
