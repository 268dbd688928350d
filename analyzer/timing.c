#include "analyzer/timing.h"

#include <math.h>

/* The kernel accounts no finer than this. */
static const double RESOLUTION = 0.002;

void timing_add(Timing *timing, double seconds)
{
    double distance = seconds - timing->mean;
    timing->mean += distance / ++timing->runs;
    timing->squares += distance * (seconds - timing->mean);
}

double timing_noise(const Timing *timing)
{
    return timing->runs > 1 ? sqrt(timing->squares / (timing->runs - 1)) : 0;
}

const char *timing_describe(Arena *arena, const Timing *before, const Timing *after)
{
    double noise = fmax(timing_noise(before) + timing_noise(after), RESOLUTION);
    const char *verdict = fabs(after->mean - before->mean) <= noise
                              ? "within the noise"
                              : arena_format(arena, "%.2f times as long",
                                             after->mean / fmax(before->mean, RESOLUTION));
    return arena_format(
        arena,
        "CPU time went from %.3f s (noise %.3f) to %.3f s (noise %.3f) over %u runs each: %s.",
        before->mean, timing_noise(before), after->mean, timing_noise(after), after->runs, verdict);
}
