/* Finds the shortest prefix of the changes that fails together with the culprits found so far. Its
 * last change is a culprit; the search goes on before it, until the culprits fail alone. */
#include "analyzer/bisect.h"

typedef struct {
    uint32_t count;
    BisectTest *test;
    void *context;
    bool *needed, *applied;
} Search;

static TestResult test_prefix(Search *search, uint32_t length)
{
    for (uint32_t i = 0; i < search->count; i++)
        search->applied[i] = i < length || search->needed[i];
    return search->test(search->context, search->applied);
}

/* Moves `passing` or `failing` to the testable length nearest their middle. False if none is. */
static bool narrow(Search *search, uint32_t *passing, uint32_t *failing)
{
    uint32_t middle = (*passing + *failing) / 2;
    for (uint32_t step = 0; step + 1 < *failing - *passing; step++) {
        uint32_t length = step % 2 == 1 ? middle + (step + 1) / 2 : middle - step / 2;
        TestResult result = test_prefix(search, length);
        if (result != TEST_SKIPPED) {
            *(result == TEST_FAILS ? failing : passing) = length;
            return true;
        }
    }
    return false;
}

bool *bisect_search(Arena *arena, uint32_t count, BisectTest *test, void *context)
{
    Search search = { count, test, context, ARENA_ARRAY(arena, bool, count),
                      ARENA_ARRAY(arena, bool, count) };
    uint32_t failing = count;
    do {
        uint32_t passing = 0;
        while (narrow(&search, &passing, &failing))
            continue;
        while (failing > passing)
            search.needed[--failing] = true;
    } while (failing > 0 && test_prefix(&search, 0) != TEST_FAILS);
    return search.needed;
}
