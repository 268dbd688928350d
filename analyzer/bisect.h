/* Delta debugging: a smallest set of changes that makes a test fail, given that all of them do and
 * none does not. Each culprit among n changes costs about log2(n) + 1 tests. */
#ifndef INLAY_BISECT_H
#define INLAY_BISECT_H
#include "compiler/support/arena.h"

typedef enum { TEST_PASSES, TEST_FAILS, TEST_SKIPPED } TestResult;

/* `applied` says which changes to make. */
typedef TestResult BisectTest(void *context, const bool *applied);

/* Returns which are needed. Those that skipped tests hide are included. */
bool *bisect_search(Arena *arena, uint32_t count, BisectTest *test, void *context);

#endif
