/* What the readers of other compilers' records share. Those records are remarks: a verdict on a
 * call at a place, repeated whenever the compiler looks at that call or a copy of it again.
 * A reader lists them in order; remarks_fold turns them into functions, sites and decisions. */
#ifndef INLAY_REMARKS_H
#define INLAY_REMARKS_H
#include "analyzer/build.h"

/* A function that remarks speak of. */
typedef struct {
    const Symbol *name; /* without unstable numbers; folding numbers namesakes: "f#2" */
    Loc loc;
    bool is_defined; /* in this unit */
    Figure size;
    const Decision *verdict; /* on the definition itself, or NULL */
    Function *function;      /* set by folding */
} Subject;

typedef struct {
    Subject *owner; /* whose source holds it; NULL if the record does not say */
    Loc loc;
} Frame;

typedef struct {
    Subject *caller, *callee; /* the callee may be NULL */
    Frame place;
    VEC(Frame) chain;    /* the inlined calls that brought it, outermost first */
    bool is_provisional; /* a later pass decides, here or in the copies */
    bool is_repeated;    /* the compiler says it more than once of one call */
    Decision verdict;
} Remark;

typedef struct {
    Unit *unit;
    Arena *arena;
    bool lacks_chains; /* so copies are told from what was inlined before them */
    Map subjects_by_key;
    VEC(Subject *) subjects;
    VEC(Remark *) items;
} Remarks;

/* A unit named after the file, which is `suffix_length` longer than its stem. */
Unit *remarks_unit(Build *build, const Reader *reader, const char *path, size_t suffix_length);
Remarks remarks_begin(Unit *unit);

/* The subject that `key` identifies. A new one has no name yet. */
Subject *remarks_subject(Remarks *remarks, uint64_t key);
Remark *remarks_add(Remarks *remarks, Subject *caller, Subject *callee, Loc loc);

/* A phrase of a compiler's prose, and the reason that it stands for. */
typedef struct {
    const char *phrase, *reason;
} Phrase;

/* The verdict that `prose` explains. Its reason is that of the first of `phrases` that it holds;
 * the last phrase must be "". */
Decision remarks_verdict(Remarks *remarks, const char *pass, Outcome outcome, const char *prose,
                         const Phrase *phrases);

void remarks_fold(Remarks *remarks);

#endif
