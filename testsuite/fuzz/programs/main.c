/* The differential fuzzer. It works in the current folder, and stops at the first disagreement,
 * which it leaves there, shrunk, as library.ml and main.ml. */
#include "compiler/support/hash.h"
#include "testsuite/fuzz/programs/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { BATCH_SIZE = 100, CPU_SECONDS = 60 };

typedef struct {
    Setup setup;
    Verdict verdict;
} Failure;

static bool fails_alike(const Batch *batch, Failure failure)
{
    Trial trial = trial_prepare(batch);
    Verdict verdict = trial_run(&trial, failure.setup);
    arena_release(&trial.arena);
    return verdict == failure.verdict;
}

/* Halves the batch for as long as one half fails by itself. */
static void isolate(Batch *batch, Failure failure)
{
    while (batch->count > 1) {
        Batch half = *batch;
        half.count = batch->count / 2;
        if (!fails_alike(&half, failure)) {
            half.first += half.count;
            half.count = batch->count - half.count;
            if (!fails_alike(&half, failure))
                return;
        }
        *batch = half;
    }
}

/* Prunes each node, parents first, that the failure can do without. */
static void shrink(Arena *arena, Batch *batch, Failure failure)
{
    Map tried = { 0 };
    for (;;) {
        Trial trial = trial_prepare(batch);
        uint64_t seed = 0;
        for (uint32_t i = 0; seed == 0 && i < trial.nodes.count; i++)
            if (map_get(&tried, trial.nodes.items[i]) == NULL)
                seed = trial.nodes.items[i];
        arena_release(&trial.arena);
        if (seed == 0)
            return;
        map_put(arena, &tried, seed, batch);
        map_put(arena, &batch->pruned, seed, batch);
        if (!fails_alike(batch, failure))
            map_put(arena, &batch->pruned, seed, NULL);
    }
}

static void report(Arena *arena, Batch *batch, Failure failure)
{
#define AS_TEXT(id, text) text,
    static const char *const setups[] = { SETUPS(AS_TEXT) };
#undef AS_TEXT
    static const char *const verdicts[] = {
        [VERDICT_ORACLE_FAILS] = "fails with ocamlopt",
        [VERDICT_COMPILER_FAILS] = "does not compile",
        [VERDICT_DIFFERS] = "disagrees with ocamlopt",
        [VERDICT_DIFFERS_UNDER_STRESS] = "disagrees with ocamlopt under GC stress",
    };
    printf("program %u (of %u together) %s, with %s\n", batch->first, batch->count,
           verdicts[failure.verdict], setups[failure.setup]);
    fflush(stdout);
    if (batch->count == 1)
        shrink(arena, batch, failure);
    Trial trial = trial_prepare(batch);
    trial_run(&trial, failure.setup);
    Bytes errors;
    CHECK(file_read(arena, "errors", &errors));
    printf("inlayc %s\n%s", trial.command, errors.data);
    arena_release(&trial.arena);
}

static bool is_oracle_at_fault(const Batch *batch, Failure failure)
{
    if (batch->count > 1 ||
        (failure.verdict != VERDICT_ORACLE_FAILS && failure.verdict != VERDICT_DIFFERS))
        return false;
    Trial trial = trial_prepare(batch);
    bool is_at_fault = trial_discredits_oracle(&trial);
    arena_release(&trial.arena);
    return is_at_fault;
}

/* Adds the programs that agree to `*agreed`. One that ocamlopt gets wrong is left out. */
static bool batch_agrees(Arena *arena, Batch batch, uint32_t *agreed)
{
    if (batch.count == 0)
        return true;
    Trial trial = trial_prepare(&batch);
    Failure failure = { SETUP_O0, VERDICT_AGREES };
    for (int setup = 0; setup < SETUP_COUNT && failure.verdict == VERDICT_AGREES; setup++)
        failure = (Failure){ setup, trial_run(&trial, setup) };
    arena_release(&trial.arena);
    if (failure.verdict == VERDICT_AGREES) {
        *agreed += batch.count;
        return true;
    }
    Batch culprit = batch, before = batch, after = batch;
    isolate(&culprit, failure);
    if (!is_oracle_at_fault(&culprit, failure)) {
        report(arena, &culprit, failure);
        return false;
    }
    printf("program %u is left out: ocamlopt %s\n", culprit.first,
           failure.verdict == VERDICT_DIFFERS ? "and ocamlc differ" : "crashes");
    before.count = culprit.first - batch.first;
    after.first = culprit.first + 1;
    after.count = batch.count - before.count - 1;
    return batch_agrees(arena, before, agreed) && batch_agrees(arena, after, agreed);
}

int main(int argc, char **argv)
{
    Arena arena = { 0 };
    Bytes prelude;
    if (argc != 5 || !file_read(&arena, argv[2], &prelude)) {
        fputs("usage: fuzz-programs INLAYC PRELUDE.ml FIRST COUNT\n", stderr);
        return 2;
    }
    uint32_t first = (uint32_t)strtoul(argv[3], NULL, 10),
             count = (uint32_t)strtoul(argv[4], NULL, 10);
    /* Children inherit the limit, so a compiler or a program that loops is a failure. */
    setrlimit(RLIMIT_CPU, &(struct rlimit){ CPU_SECONDS + count / 100, CPU_SECONDS + count / 100 });
    bool agree = true;
    uint32_t agreed = 0;
    for (uint32_t start = first, end; agree && start < first + count; start = end) {
        /* Batches are aligned, so that a program meets the same policy in every run. */
        end = (start / BATCH_SIZE + 1) * BATCH_SIZE;
        end = end < first + count ? end : first + count;
        agree = batch_agrees(&arena,
                             (Batch){ argv[1], prelude.data, start, end - start,
                                      .seed = hash_combine(0, start / BATCH_SIZE) },
                             &agreed);
    }
    if (agree)
        printf("%u programs agree\n", agreed);
    arena_release(&arena);
    return !agree;
}
