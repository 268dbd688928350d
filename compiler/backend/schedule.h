/* Where each let of a body is computed, and which handlers need a trap. A pure operation or a
 * heap allocation sinks to the branch that uses it. The body itself is not changed. */
#ifndef INLAY_SCHEDULE_H
#define INLAY_SCHEDULE_H
#include "compiler/cps/unit.h"

typedef VEC(const Let *) Lets;

typedef struct {
    Lets lets; /* last first */
    /* Of a handler: something beneath it raises other than by a jump to it. */
    bool needs_trap;

    /* Counted from the entry: the calls and ends of regions on the worst path to its start and
     * to its exit, and the loop headers that dominate it. */
    uint32_t barriers_before, barriers_after;
    uint32_t headers;
} Plan;

typedef struct {
    Plan *plans;          /* by continuation */
    uint32_t *use_counts; /* by variable */
    bool uses_regions;
} Schedule;

Schedule schedule_body(Arena *arena, const Body *body, const Options *options);

/* Whether the raise that ends `cont` becomes a jump to its handler. */
bool schedule_raise_is_jump(const Cont *cont, const Options *options);

#endif
