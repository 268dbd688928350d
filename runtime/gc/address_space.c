/* Reserves the address ranges of the heap and the stacks. Pages cost memory once touched. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "runtime/gc/collector.h"

#define PAGE_BYTES (4 * KIB)
#define HUGE_PAGE_BYTES (2 * MIB)
#define STACK_BYTES (256 * MIB)
#define LOCAL_STACK_BYTES (4096 * MIB)
#define NURSERY_BYTES (256 * MIB)

static uintptr_t round_up(uintptr_t number, size_t unit)
{
    return (number + unit - 1) & -unit;
}

void *caml_reserve(size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        caml_fatal_error("cannot reserve %zu MB of address space: %m", bytes / MIB);
    return start;
}

void caml_release(Range range)
{
    uintptr_t start = round_up(range.start, PAGE_BYTES);
    uintptr_t end = range_end(range) & -PAGE_BYTES;
    if (start < end)
        madvise((void *)start, end - start, MADV_DONTNEED);
}

static size_t soft_limit(int resource)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

/* The wanted size, or a fraction of `ulimit -v` if that is less. */
static size_t share(size_t wanted, size_t available, size_t divisor)
{
    return round_up(size_min(wanted, available / divisor), HUGE_PAGE_BYTES);
}

static Range carve(uintptr_t *next, size_t size)
{
    Range range = { *next, size };
    *next += size;
    return range;
}

static Range carve_guarded(uintptr_t *next, size_t size)
{
    mprotect((void *)*next, GUARD_BYTES, PROT_NONE);
    return carve(next, GUARD_BYTES + size);
}

void caml_reserve_address_space(void)
{
    struct sysinfo machine;
    sysinfo(&machine);
    size_t memory = (machine.totalram + machine.totalswap) * machine.mem_unit;
    size_t available = size_min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
    size_t usual_stack = size_max(STACK_BYTES, size_min(soft_limit(RLIMIT_STACK), memory / 2));

    size_t major = share(2 * memory, available, 2);
    size_t nursery = share(NURSERY_BYTES, available, 64) + ABI_MAX_INLINE_BYTES;
    size_t local = share(size_min(LOCAL_STACK_BYTES, memory / 2), available, 32);
    size_t stack =
        share(Bsize_wsize(caml_runtime_parameter('l', Wsize_bsize(usual_stack))), available, 16);

    size_t total = major + nursery + local + stack + 2 * GUARD_BYTES + HUGE_PAGE_BYTES;
    uintptr_t next = round_up((uintptr_t)caml_reserve(total), HUGE_PAGE_BYTES);
    caml_heap.major = carve(&next, major);
    caml_heap.nursery = carve(&next, nursery);
    caml_heap.local = carve_guarded(&next, local);
    caml_heap.stack = carve_guarded(&next, stack);
    madvise((void *)caml_heap.major.start, major + nursery, MADV_HUGEPAGE);
}
