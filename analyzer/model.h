/* A build as every analysis and view sees it, whichever compiler made its records.
 * Readers fill it through the functions at the end; everything lives in the analyzer's
 * arena. Text comes from untrusted files: a view must escape it. */
#ifndef INLAY_MODEL_H
#define INLAY_MODEL_H
#include "analyzer/analyzer.h"
#include "compiler/decisions/reasons.h"
#include "compiler/support/loc.h"
#include "compiler/support/map.h"

#include <math.h>

/* A number that the records may lack. Views show an absent one as absent, never as zero. */
typedef double Figure;
#define ABSENT ((Figure)NAN)

static inline bool is_known(Figure figure)
{
    return !isnan(figure);
}

static inline double or_zero(Figure figure)
{
    return is_known(figure) ? figure : 0;
}

/* Absent only if both are. */
static inline Figure figure_add(Figure a, Figure b)
{
    return is_known(a) ? a + or_zero(b) : b;
}

typedef struct Build Build;
typedef struct Unit Unit;
typedef struct Definition Definition;
typedef struct Function Function;
typedef struct Site Site;
typedef struct Reader Reader;

typedef VEC(const Symbol *) Names;
typedef VEC(Definition *) Definitions;
typedef VEC(Site *) Sites;
typedef VEC(Function *) Functions;
typedef VEC(Unit *) Units;

/* A named piece of source: the owner of sites, and a possible cause of a flip. */
struct Definition {
    const Symbol *name;
    DefinitionKind kind;
    Unit *unit;
    Loc loc;
    uint64_t hash;    /* of its own source; 0 if the records cannot tell an edit */
    uint64_t shape;   /* the same without the names in `uses` */
    uint64_t outline; /* and without the values of its literals; 0 if unknown */
    Names uses;
    Names switches; /* the uses that decide a branch by themselves, as a debugging constant does */
    Definition *parent;
    Definition *namesake; /* a type or interface of the same name */
    Definitions children;
    Functions functions; /* its code in its own unit, and the copies that its calls made */
};

/* One pass's verdict on a site. */
typedef struct {
    const Symbol *pass;
    Outcome outcome;
    const Symbol *reason;    /* a short key */
    const char *explanation; /* the reason as a clause: "the body is too large" */
    bool has_code;           /* the reason is one of ours, namely `code` */
    Reason code;
    const Symbol *function; /* the callee (NULL if unknown), or the recursive or allocating one */
    uint32_t loop_depth;
    bool eliminated; /* dead code took the site away afterwards */

    /* Calls. Where a number decided, the call is transformed if measured <= threshold. */
    bool is_tail;
    Figure size, size_after, benefit, weight, depth, measured, threshold;
    bool is_lower_bound;     /* the compiler stopped measuring once past the threshold */
    const Symbol *limit;     /* the flag that sets the threshold, or NULL */
    const Symbol *earned_by; /* a parameter, or NULL */
    uint32_t removed[SAVING_COUNT];

    /* Loops. */
    bool still_recursive;
    Loc blocker;
    Names invariant;

    /* Allocations. */
    const Symbol *what;
    Figure words;
} Decision;

/* One copy of a place in the source. A mere link in a chain has no decision and no caller. */
struct Site {
    uint64_t id; /* not 0, and unique in its unit */
    Unit *unit;
    SiteKind kind;
    const Symbol *owner; /* the name of the definition whose source holds it */
    uint32_t ordinal;    /* tells it from the owner's other sites of its kind */
    Loc loc;
    Site *via;  /* the inlined or specialised call, or loop nest, that brought it here, or NULL */
    Site *root; /* the outermost call of its chain, or itself */
    uint32_t depth;   /* the length of that chain */
    Function *caller; /* the code that holds it */
    VEC(Decision *) history;
    const Decision *final;
    bool is_retry; /* a copy on which another compiler repeated its verdict on the original */
    Figure count;  /* executions, with a profile */
};

typedef struct {
    uint32_t line, size;
} LineSize;

/* A function that was inlined into another, at any depth. */
typedef struct {
    const Symbol *name, *definition;
    uint64_t hash;
    Figure size;
    uint32_t count, direct;
} Inlined;

typedef struct {
    const Symbol *name;
    Bytes text;
} Stage;

typedef VEC(Stage) Stages;

struct Function {
    const Symbol *name;
    const Symbol *definition; /* differs from `name` in a copy: Map.Make.add for Main.M.add */
    Unit *unit;
    Definition *home; /* whose `functions` list it, or NULL */
    bool is_imported; /* only a caller's description of it: no sites, lines, bytes or IR */
    bool is_wrapper;
    bool allocates_in_caller_region;
    uint64_t hash;
    Loc loc;
    Site *copied_at;      /* the call that made this copy, or NULL */
    const Symbol *symbol; /* NULL if no code was emitted, or the records do not say */
    Figure size_before, size, bytes;
    const Decision *verdict; /* on the definition itself, where a compiler takes one */
    VEC(LineSize) lines;
    VEC(Inlined) inlined;
    Names c_calls; /* the C functions that it calls which may allocate */
    Sites sites;
    Stages stages;      /* read them with function_stages */
    Function *namesake; /* the next in its unit with this name */
};

typedef struct {
    const Symbol *flag;
    double value;
} Parameter;

struct Unit {
    /* Known once the build is open. */
    Build *build;
    const Reader *reader;
    const char *path;       /* of its records */
    Strings parts;          /* every file, in a format that has several to a unit */
    const Symbol *id;       /* as imports and site ids spell it: "Stdlib__List" */
    const Symbol *name;     /* the prefix of its definitions' names: "List" */
    const Symbol *source;   /* the path that tells it from its namesakes */
    const Symbol *compiler; /* with its version */
    const Symbol *level;    /* "-O3", or NULL */
    Names flags, imports;
    VEC(Parameter) policy;
    uint64_t digest;      /* equal digests mean equal records; 0 if unknown */
    uint64_t fingerprint; /* ties profiles to this code; 0 if it cannot have one */
    Figure bytes;
    Unit *namesake; /* the next in its build with this name */

    /* Known after unit_load. */
    bool is_loaded;
    Definitions definitions;
    Functions functions, imported;
    Sites sites; /* those with a decision */
    Sites links; /* every site, each after its `via` */
    Map definitions_by_name, functions_by_name, sites_by_id;

    /* Read these with unit_source_line and function_stages. */
    VEC(Bytes) source_lines;
    bool has_source, has_stages;
};

#define OWN_FAMILY "Inlay"

struct Build {
    Analyzer *analyzer;
    const char *path;
    const char *family; /* of compilers: OWN_FAMILY, "Clang" */
    Units units;        /* by source path */
    Map units_by_name, units_by_source;
    Map reasons; /* the keys of those met so far */
    bool has_profile;
    bool is_detached; /* its path is a label: no later command can open it */
};

static inline Arena *unit_arena(const Unit *unit)
{
    return &unit->build->analyzer->arena;
}

static inline bool definition_has_code(const Definition *definition)
{
    return definition->kind != DEFINITION_TYPE && definition->kind != DEFINITION_INTERFACE;
}

/* True for inlayc's logs. */
bool build_is_own(const Build *build);
bool names_contain(const Names *names, const Symbol *name);

/* Looking things up. These load the units that they need, and return NULL for no match. */

void unit_load(Unit *unit);
void build_load(Build *build);

/* Among namesakes these prefer what `from` itself holds. A type yields to a value. */
Definition *unit_definition(Unit *from, const Symbol *name);
/* The original rather than a copy or a wrapper; failing a log, a caller's description. */
Function *unit_function(Unit *from, const Symbol *name);
/* The function that the site's final decision names. */
Function *site_function(const Site *site);
Site *unit_site(Unit *unit, uint64_t id);

/* "Main@5f0c1e9a7b3d2c48" */
const char *site_id(const Site *site);
/* The words that it allocated on the heap, with a profile. */
Figure site_words(const Site *site);

/* threshold - measured: negative for a refusal. */
Figure decision_margin(const Decision *decision);
bool decision_is(const Decision *decision, Reason reason);
/* True for a refusal that Simplify would have reconsidered, had the body not been dropped first. */
bool site_is_unsettled(const Site *site);
/* True for the outcomes that leave the call, the recursion or a heap allocation in place. */
bool outcome_is_miss(Outcome outcome);

bool unit_has_simplify(const Unit *unit);
/* The value that `flag` had in this unit's policy. */
Figure unit_parameter(const Unit *unit, const Symbol *flag);

/* The unit whose source is `file`; among namesakes, `from`. */
Unit *unit_of_file(Unit *from, const Symbol *file);
/* 0 if the records carry no source. */
uint32_t unit_source_line_count(Unit *unit);
/* Lines count from 1. Empty when out of range. */
Bytes unit_source_line(Unit *unit, uint32_t line);
/* The first line of `loc`, or nothing if the build lacks that source. */
Bytes unit_source_at(Unit *from, Loc loc);
/* In order, assembly last. Empty if the records carry no IR. */
const Stages *function_stages(Function *function);

/* Filling it, for readers. Every Figure starts absent. */

Unit *unit_create(Build *build, const Reader *reader, const char *path);
Definition *unit_add_definition(Unit *unit, const Symbol *name, DefinitionKind kind,
                                Definition *parent);
/* Add its definition first. */
Function *unit_add_function(Unit *unit, const Symbol *name, const Symbol *definition,
                            Site *copied_at);
Function *unit_add_imported(Unit *unit, const Symbol *name, const Symbol *definition);
/* `place` gives the id, which must be new, and kind, owner, ordinal, loc and via. */
Site *unit_add_site(Unit *unit, Site place);
/* A `reason` that is in our table brings its explanation. */
Decision decision_of(Build *build, const Symbol *pass, Outcome outcome, const Symbol *reason);
/* The last one added is final. */
Decision *site_add_decision(Site *site, Function *caller, Decision verdict);

#endif
