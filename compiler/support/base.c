#include "compiler/support/base.h"

#include <stdio.h>
#include <stdlib.h>

void internal_error(const char *file, int line, const char *what)
{
    fprintf(stderr, "Internal error at %s:%d: %s\nThis is a bug in Inlay.\n", file, line, what);
    abort();
}

void *checked_memory(void *memory)
{
    if (memory == NULL) {
        fputs("Error: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}
