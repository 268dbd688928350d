#include "compiler/support/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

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

void prefer_huge_pages(void *memory, size_t size)
{
    enum { PAGE = 1 << 12, HUGE_PAGE = 1 << 21 };
    /* The whole mapping, so that it is not split and realloc can still move it. */
    size_t offset = (uintptr_t)memory % PAGE;
    if (size >= HUGE_PAGE)
        madvise((char *)memory - offset, size + offset, MADV_HUGEPAGE);
}
