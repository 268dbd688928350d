/* One build or a comparison of two, as the reports, the graph and the terminal UI browse it:
 * every decision beside its flip, with the indexes that lead from one thing to another.
 * Everything lives in the analyzer's arena. */
#ifndef INLAY_SURVEY_H
#define INLAY_SURVEY_H
#include "analyzer/diff.h"

/* A decision of the newer build. A flip whose site exists only in the older one has an entry
 * too: its `site` is then the callee's own, which stands in for it. */
typedef struct {
    Site *site;
    const Flip *flip; /* or NULL */
    Function *caller; /* the code that holds it: the newer build's, if that has it */
    Loc place;        /* of the outermost call of its chain, likewise */
} Entry;

typedef VEC(const Entry *) Entries;

typedef struct {
    Build *build;     /* the only one, or the newer */
    const Diff *diff; /* NULL with one build */
    Filter filter;
    Arena *arena;
    Entries flips; /* in the order of the diff */

    /* Known after survey_load, which reads every unit. */
    bool is_loaded;
    Entries entries; /* in source order */
    Functions functions;

    Map by_site, by_caller, by_via, by_line, flipped_functions;
} Survey;

/* `before` may be NULL. */
Survey *survey_new(Build *before, Build *after, const Filter *filter);
void survey_load(Survey *survey);

/* The function in the newer build, or itself if it has no partner there. */
Function *survey_newer(const Survey *survey, Function *function);
/* The entry that shows `site`, or NULL if the filter refused it. */
const Entry *survey_entry(const Survey *survey, const Site *site);
/* The flip that matters most among those in its body, or NULL. */
const Flip *survey_function_flip(const Survey *survey, const Function *function);
Entries survey_of_flips(const Survey *survey, const Flips *flips);
/* The decisions that held, but are now close to flipping. */
Entries survey_near_flips(Survey *survey);
/* The new sites that cost something at run time, the hottest first. */
Entries survey_added_costs(Survey *survey);

/* These need survey_load. The lists are shared: copy one before changing it. */

Entries survey_in_function(const Survey *survey, const Function *function);
/* What the inlining of `call` brought into its caller, or with no call, what the function
 * itself holds. Copies that came with a deeper call are left to that call. */
Entries survey_brought_by(const Survey *survey, const Function *function, const Site *call);
/* The flips that are written on a line or were brought there, then the other originals, then
 * their copies in other functions. */
Entries survey_on_line(const Survey *survey, const Symbol *file, uint32_t line);
/* The refusals most worth a look: the most executed, the deepest in loops, then the closest. */
Entries survey_misses(const Survey *survey);
/* By machine code or, where the records lack that, by size. None if they lack both. */
Functions survey_largest_functions(const Survey *survey, uint32_t most);

/* The callee, or the recursive or allocating function, from whichever build knows it. */
const Symbol *entry_function(const Entry *entry);
/* The id of the site that it shows. */
const char *entry_id(const Entry *entry);
/* Executions, with a profile. */
Figure entry_count(const Entry *entry);
/* True if it is still a call, a recursion or a heap allocation in the final code. */
bool entry_is_miss(const Entry *entry);
/* True unless inlining copied it here unchanged from another function. */
bool entry_is_original(const Entry *entry);

/* What a call weighed: it is within its threshold if cost - benefit is. The benefit is absent
 * without a trial, and the threshold where no size or cost decided. */
typedef struct {
    Figure cost, benefit, threshold;
} Balance;

Balance balance_of(const Decision *decision);

#define ENTRY_ORDERS(X) \
    X(GIVEN, "place") \
    X(MARGIN, "margin") \
    X(SIZE, "size") \
    X(BENEFIT, "benefit") \
    X(COUNT, "executions")

#define AS_ENUM(id, key) ENTRIES_BY_##id,
typedef enum { ENTRY_ORDERS(AS_ENUM) } EntryOrder;
#undef AS_ENUM

/* Stable. The thinnest margins come first, and the largest of the other figures. */
void entries_sort(Entries *entries, EntryOrder order);

#endif
