/* A decision with its evidence: what the policy returns, the passes act on and the
 * log stores. Strings are symbols; everything lives in the compiler's arena. */
#ifndef INLAY_DECISION_H
#define INLAY_DECISION_H
#include "compiler/decisions/reasons.h"
#include "compiler/decisions/site.h"

/* A speculation inlines when size_after - benefit <= threshold. The benefit is the sum of
 * each removed count times its cost in the policy, times `weight`. */
typedef struct {
    bool is_tail;
    bool speculated;     /* size_after, removed, weight and benefit are meaningful */
    uint32_t size;       /* of the callee's body */
    uint32_t size_after; /* once simplified at this site */
    uint32_t removed[SAVING_COUNT];
    double weight; /* the credit for loop depth */
    double benefit;
    /* The limit that decided, and the flag that sets it: NULL if no number decided. */
    double threshold;
    const char *threshold_flag;
    double measured;         /* the number that was held against that limit */
    uint32_t depth;          /* of inlining within this pass */
    const Symbol *earned_by; /* the parameter whose known value earned most, or NULL */
} CallEvidence;

typedef struct {
    Loc blocker; /* the use that prevented the loop, or keeps the function recursive */
    Symbols invariant_parameters;
    bool still_recursive;
} LoopEvidence;

typedef struct {
    const char *what; /* "block", "closure", "float", "int64", "array", ... */
    uint32_t words;   /* with the header */
} AllocEvidence;

typedef struct {
    const Origin *origin; /* the kind of its site selects the evidence */
    Pass pass;
    Outcome outcome;
    Reason reason;
    /* The callee (NULL if unknown), the recursive function, or the allocating one. */
    const Symbol *function;
    uint32_t loop_depth;
    bool eliminated; /* a call that was kept, then deleted with dead code */
    union {
        CallEvidence call;
        LoopEvidence loop;
        AllocEvidence alloc;
    };
} Decision;

typedef VEC(Decision *) Decisions;

#endif
