/* Which unit, definition, function and site of one build is which in the other. Only the
 * units whose digests differ are aligned; in the rest, names and ids are enough. Every
 * query takes something of either build, and returns NULL if it has no partner. */
#ifndef INLAY_MATCHING_H
#define INLAY_MATCHING_H
#include "analyzer/diff.h"

typedef enum { BEFORE, AFTER } Side;

struct Matching {
    Arena *arena;
    Build *builds[2];
    Units changed[2];
    Map partners;            /* both ways, by address */
    Map changed_by_name[2];  /* the definitions of the changed units */
    Map new_names;           /* of the definitions that were renamed or moved */
    Map realigned, ordinals; /* the definitions whose sites were aligned, and the result */
    Map indexed, children;   /* the units whose sites are in the tree, and its edges */
};

Matching *matching_new(Build *before, Build *after);

static inline Side matching_side(const Matching *matching, const Unit *unit)
{
    return unit->build == matching->builds[BEFORE] ? BEFORE : AFTER;
}

bool matching_is_changed(const Matching *matching, const Unit *unit);
Unit *matching_unit(const Matching *matching, const Unit *unit);
Definition *matching_definition(const Matching *matching, const Definition *definition);
Function *matching_function(Matching *matching, const Function *function);
/* It may be a mere link. */
Site *matching_site(const Matching *matching, const Site *site);

/* What the newer build calls a path of the older. */
const Symbol *matching_new_name(const Matching *matching, const Symbol *name);
/* True if its own source changed by more than renaming, or it was added or removed. */
bool matching_is_edited(const Matching *matching, const Definition *definition);
bool matching_has_only_new_literals(const Matching *matching, const Definition *definition);
/* The site of the same build that `site` is a copy of, with only the innermost `links` calls
 * of its chain. */
Site *matching_original(Matching *matching, const Site *site, uint32_t links);

/* The stages of matching_new. */
void matching_pair(Matching *matching, const void *before, const void *after);
void match_definitions(Matching *matching);
void match_sites(Matching *matching);

#endif
