/* The CPU times of repeated runs of one command. */
#ifndef INLAY_TIMING_H
#define INLAY_TIMING_H
#include "compiler/support/arena.h"

/* A zeroed Timing has no runs. */
typedef struct {
    uint32_t runs;
    double mean, squares; /* the sum of the squared distances from the mean */
} Timing;

void timing_add(Timing *timing, double seconds);
/* The standard deviation of one run. */
double timing_noise(const Timing *timing);
/* "CPU time went from 0.120 s to 0.310 s (...): 2.58 times as long." */
const char *timing_describe(Arena *arena, const Timing *before, const Timing *after);

#endif
