/* Walking the OCaml stack, newest frame first, through the units' frame tables. */
#ifndef INLAY_FRAMES_H
#define INLAY_FRAMES_H
#include "runtime/runtime.h"

typedef struct {
    char *top;        /* rsp before the frame's call; NULL when the walk is over. */
    value *registers; /* As caml_call_gc saved them, by number. */
} StackWalk;

extern value *caml_saved_registers;

/* The unit whose code holds the address, or NULL. */
const AbiUnit *caml_unit_of_code(const char *address);

typedef struct {
    const char *return_address;
    const AbiLayout *layout;
} CachedFrame;

#define FRAME_CACHE_SIZE 4096
extern CachedFrame caml_frame_cache[FRAME_CACHE_SIZE];

/* The descriptor of a return address and its unit, or NULL. */
const AbiFrame *caml_find_frame(const char *return_address, const AbiUnit **unit);
const AbiLayout *caml_find_layout(const char *return_address, CachedFrame *cache);

/* NULL for a frame of the runtime, and for a call that has no descriptor. */
static inline const AbiLayout *frame_layout(const char *return_address)
{
    CachedFrame *cache = &caml_frame_cache[(uintptr_t)return_address / 4 % FRAME_CACHE_SIZE];
    if (LIKELY(cache->return_address == return_address))
        return cache->layout;
    return caml_find_layout(return_address, cache);
}

/* From C code that OCaml called. */
static inline StackWalk stack_walk_start(void)
{
    return (StackWalk){ (char *)caml_state.stack_top, caml_saved_registers };
}

static inline const char *stack_walk_address(const StackWalk *walk)
{
    return ((const char **)walk->top)[-1];
}

static inline void stack_walk_pop(StackWalk *walk, const AbiLayout *layout)
{
    walk->top += layout->size + sizeof(void *);
}

/* Steps over a frame of the runtime's assembly, and over the C frames beneath a callback. Returns
 * the values that the frame holds, or NULL without moving if it is no such frame. */
value *caml_stack_walk_runtime_frame(StackWalk *walk, size_t *count);

/* Adds the frames from `top` to the current handler to the backtrace of the exception. */
void caml_record_backtrace_from(value exception, char *top, bool is_fresh);
void caml_forget_backtrace(void);
/* Prints the backtrace of the latest exception on stderr. */
void caml_print_backtrace(void);

/* amd64.S: the routines that run with r15 as the allocation pointer lie between these. */
extern const char caml_glue_start[], caml_glue_end[];
/* Applies the closure to caml_state.arguments; an exception comes back as a marked result. */
value caml_enter_ocaml(value closure, size_t count);
_Noreturn void caml_raise_from_c(value exception);
_Noreturn void caml_run_on_stack(void (*function)(void), uintptr_t top);

/* Forgets the roots of the C frames that raising is about to abandon. */
static inline void unwind_local_roots(void)
{
    while (caml_local_roots != NULL && (uintptr_t)caml_local_roots < (uintptr_t)caml_state.trap)
        caml_local_roots = caml_local_roots->next;
}

#endif
