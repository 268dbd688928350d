/* Choosing functions and sites by what the user typed. A name is a whole path or any
 * suffix of one that starts at a dot; a whole path wins. A name that matches nothing, or
 * several paths, fails with suggestions. */
#ifndef INLAY_SELECT_H
#define INLAY_SELECT_H
#include "analyzer/model.h"

/* A site passes if, for each list that is not empty, it matches one item. */
typedef struct {
    Strings paths;   /* a file, a folder or a glob: of the site, or of a call in its chain */
    Names functions; /* from select_name: its caller, what encloses that, or its function */
    Strings kinds, passes, outcomes, reasons;
} Filter;

/* The whole path of the function or callee that `text` names. `other` may be NULL. */
const Symbol *select_name(Build *build, Build *other, const char *typed);
/* Every body with this whole path: the original, its wrapper and its copies. */
Functions select_functions(Build *build, const Symbol *name);

/* `text` is an id, FILE:LINE, FILE:LINE:COLUMN or a function, which stands for the calls to
 * it and its loop. Never empty; the site most worth explaining comes first. */
Sites select_sites(Build *build, const Filter *filter, const char *text);

/* `filter` may be NULL in all of these. */
bool filter_accepts(const Filter *filter, const Site *site);
bool filter_accepts_function(const Filter *filter, const Function *function);
/* In source order, each call ahead of the sites that it brought in. */
Sites build_sites(Build *build, const Filter *filter);
Functions build_functions(Build *build, const Filter *filter);

/* Fails on an item that nothing could match, since a gate would then pass anything. */
void filter_check(const Filter *filter, Build *build, Build *other);

#define ORDERS(X) \
    X(SOURCE, "source") \
    X(NAME, "name") \
    X(SIZE, "size") \
    X(BYTES, "bytes") \
    X(MISSED, "missed") \
    X(COUNT, "count")

#define AS_ENUM(id, key) ORDER_##id,
typedef enum { ORDERS(AS_ENUM) } Order;
#undef AS_ENUM

/* By a figure, the largest come first. */
void functions_sort(Functions *functions, Order order);

int site_compare_source(const Site *a, const Site *b);
void sites_sort_by_source(Sites *sites);
/* The most executed first, then the deepest in loops. */
void sites_sort_by_heat(Sites *sites);

/* Where it is defined or, for a copy, where that was made. */
Loc function_place(const Function *function);
/* The benefit of the trials that were refused in its body. */
Figure function_missed_benefit(const Function *function);
/* The executions of the sites in its body. */
Figure function_executions(const Function *function);

#endif
