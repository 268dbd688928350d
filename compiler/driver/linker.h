/* The units that a command names, as executables, libraries and packs gather them. */
#ifndef INLAY_LINKER_H
#define INLAY_LINKER_H
#include "compiler/cps/link_info.h"
#include "compiler/driver/job.h"

typedef struct {
    LinkUnit unit;
    const char *path; /* the .cmx or .cmxa */
    const char *object;
    bool is_linked;
    bool is_packed; /* its pack follows, and has the same files */
} Member;

typedef struct {
    Job *job;
    Arena *arena;
    VEC(Member) members;
    Strings c_objects, c_options;
    Strings remembered_objects; /* by libraries; later ones come first, as they use earlier ones */
} Linker;

/* The file of that name, here or in the search path. */
const char *linker_find(Job *job, const char *name);
void linker_add_inputs(Linker *linker);
/* Fails unless the linked members agree and, if `is_complete`, each follows those it uses. */
void linker_check(Linker *linker, bool is_complete);

#endif
