/* Building and running a batch of programs, with ocamlopt and with Inlay, in the current folder. */
#ifndef INLAY_FUZZ_TRIAL_H
#define INLAY_FUZZ_TRIAL_H
#include "compiler/support/file.h"
#include "testsuite/fuzz/programs/generate.h"

/* The ways in which Inlay builds a batch. Random choices follow from `Batch.seed`. */
#define SETUPS(X) \
    X(O0, "-O0") \
    X(CLASSIC, "-Oclassic") \
    X(O2, "-O2") \
    X(O3, "-O3") \
    X(POLICY, "a random policy") \
    X(FORCED, "random forced decisions")

#define AS_ENUM(id, text) SETUP_##id,
typedef enum { SETUPS(AS_ENUM) SETUP_COUNT } Setup;
#undef AS_ENUM

typedef enum {
    VERDICT_AGREES,
    VERDICT_ORACLE_FAILS,
    VERDICT_COMPILER_FAILS,
    VERDICT_DIFFERS,
    VERDICT_DIFFERS_UNDER_STRESS,
} Verdict;

typedef struct {
    const char *inlayc;
    const char *prelude;
    uint32_t first, count; /* the programs' numbers */
    uint64_t seed;
    Map pruned;
} Batch;

typedef struct {
    Arena arena;
    const Batch *batch;
    Seeds nodes;         /* of the last program */
    uint64_t digest;     /* of the plain sources */
    Bytes expected;      /* once ocamlopt has run */
    const char *command; /* the last one of Inlay's */
} Trial;

/* Writes the sources. The caller releases the arena. */
Trial trial_prepare(const Batch *batch);
/* Leaves what the last command printed in the files `output` and `errors`. */
Verdict trial_run(Trial *trial, Setup setup);
/* Whether ocamlopt crashes on the batch, or computes something else than ocamlc does. */
bool trial_discredits_oracle(Trial *trial);

#endif
