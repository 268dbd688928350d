/* The identity of source functions and of the places where decisions are taken.
 * Identities derive from names and structure, never from lines or stamps, so they
 * survive comments and reformatting. Everything lives in the compiler's arena. */
#ifndef INLAY_SITE_H
#define INLAY_SITE_H
#include "compiler/decisions/reasons.h"
#include "compiler/support/compiler.h"
#include "compiler/support/map.h"

typedef VEC(const Symbol *) Symbols;

/* A named piece of source: the owner of sites, and a possible cause of a flip. */
typedef struct Definition {
    DefinitionKind kind;
    /* Its path as people write it: "Main.run.go", "List.map", "Main.run.(fun)". Later
     * namesakes in a unit get "#2", "#3"; types and interfaces are counted apart. */
    const Symbol *name;
    const struct Definition *parent; /* NULL at the top of a unit, and once imported */
    Loc loc;
    /* Of its source and attributes, without layout, comments, local names, its own name,
     * or the bodies of the definitions nested in it. */
    uint64_t hash;
    uint64_t shape;   /* the same with the names in `uses` only numbered, to see through renames */
    uint64_t outline; /* the shape without the values of its literals */
    Symbols uses;     /* the values, modules and types that it names, by first mention */
    Symbols switches; /* those that decide one of its branches with the help of no variable */
    uint32_t site_counts[SITE_KIND_COUNT];
} Definition;

typedef VEC(Definition *) Definitions;

/* The `ordinal`th call, loop or allocation in the source of `owner`. */
typedef struct {
    const Definition *owner;
    SiteKind kind;
    uint32_t ordinal;
    Loc loc;
    uint64_t id; /* of the owner's name, the kind and the ordinal */
} Site;

/* Sites that no expression stands for have ordinals from these, past those of the source. */
enum {
    ORDINALS_PARTIAL = 1000000, /* the closure of a partial application, by its call */
    ORDINALS_NEST = 2000000,    /* the copy of a function in a loop nest, by its place */
    ORDINALS_WRAPPER = 3000000, /* what a wrapper calls or boxes */
    ORDINALS_REBOXED = 4000000, /* a box for a number that arrived without its own */
};

/* One copy of a site: `via` is the inlined or specialised call that brought it here,
 * itself a copy, and NULL in the source function. Interned, so compare with ==. */
typedef struct Origin {
    const Site *site;
    const struct Origin *via;
    uint64_t id;    /* of the whole chain; the log's `id` */
    uint32_t depth; /* the length of `via` */
    uint32_t entry; /* its reference in the .cmx being written, or 0; too many for a table */
} Origin;

/* An answer of origin_through. The sites of one body share most of their chains. */
typedef struct {
    const Origin *inner, *call, *copy;
} RecentCopy;

/* A zeroed table with its `compiler` set is ready. */
typedef struct {
    Compiler *compiler;
    Definitions definitions; /* those of this unit, in source order */
    Map namesakes;
    Map origins;
    RecentCopy recent_copies[256];
} SiteTable;

/* Adds `parent`.`name` to this unit. With no parent, `name` is the whole path. */
Definition *definition_new(SiteTable *table, DefinitionKind kind, const Definition *parent,
                           const Symbol *name, Loc loc, uint64_t hash);

/* The owner's next site of this kind. */
const Site *site_new(SiteTable *table, Definition *owner, SiteKind kind, Loc loc);
/* A site whose ordinal is known, as when it is read from a .cmx. */
const Site *site_at(SiteTable *table, const Definition *owner, SiteKind kind, uint32_t ordinal,
                    Loc loc);

/* `via_id` is 0 in the source function. */
uint64_t origin_id(uint64_t site_id, uint64_t via_id);
const Origin *origin_of(SiteTable *table, const Site *site, const Origin *via);
/* Where `inner` stands once its function is inlined at `call`, which may be NULL. */
const Origin *origin_through(SiteTable *table, const Origin *inner, const Origin *call);

#endif
