/* inlayc runs on a thread of its own, so that what it can compile does not depend on `ulimit -s`.
 * Only the pages of that stack which are touched take memory. */
#include "compiler/driver/driver.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { STACK_BYTES = 1 << 30 };

typedef struct {
    int count;
    char **arguments;
    sigset_t signals;
    int status;
} Run;

static void *run_driver(void *argument)
{
    Run *run = argument;
    pthread_sigmask(SIG_SETMASK, &run->signals, NULL);
    run->status = driver_run(run->count, run->arguments);
    return NULL;
}

int main(int count, char **arguments)
{
    Run run = { .count = count - 1, .arguments = arguments + 1 };
    /* A write past `ulimit -f` then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
    /* Each phase reuses the pages of the one before, since fresh ones cost a fault each. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);

    /* Signals go to the working thread, which holds them while a temporary file exists. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &run.signals);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    int failure = pthread_create(&thread, &attributes, run_driver, &run);
    if (failure != 0) {
        fprintf(stderr, "Error: Cannot reserve 1 GB of addresses for the stack: %s\n",
                strerror(failure));
        return DRIVER_FAILURE;
    }
    pthread_join(thread, NULL);
    return run.status;
}
