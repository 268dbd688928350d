/* Turns a fault on the guard of either stack into Stack_overflow. */
#include <signal.h>
#include <ucontext.h>

#include "runtime/frames.h"
#include "runtime/gc/heap.h"

/* Signal handlers run here, since OCaml code may keep data just below rsp while it unwinds. */
static char signal_stack[64 * KIB];

static bool is_in_guard(Range stack, const void *address)
{
    return (uintptr_t)address - stack.start < GUARD_BYTES;
}

static bool is_ocaml_code(const char *address)
{
    return (address >= caml_glue_start && address < caml_glue_end) ||
           caml_unit_of_code(address) != NULL;
}

static void on_fault(int number, siginfo_t *fault, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    bool overflowed = is_in_guard(caml_heap.stack, fault->si_addr) ||
                      is_in_guard(caml_heap.local, fault->si_addr);
    if (!overflowed || caml_heap.collecting || caml_state.trap == NULL) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    /* C code is abandoned as if it had raised. It may have been called without saving r15, so the
     * nursery is taken to be full. */
    if (is_ocaml_code((const char *)registers[REG_RIP]))
        caml_state.young_pointer = (uintptr_t)registers[REG_R15];
    else
        caml_state.young_pointer =
            size_max(caml_heap.nursery.start, caml_heap.young_floor - ABI_MAX_INLINE_BYTES);
    caml_forget_backtrace();
    unwind_local_roots();
    registers[REG_RDI] = (greg_t)caml_exn_Stack_overflow;
    registers[REG_RIP] = (greg_t)caml_raise_from_c;
}

void caml_catch_stack_overflow(void)
{
    sigaltstack(&(stack_t){ .ss_sp = signal_stack, .ss_size = sizeof signal_stack }, NULL);
    struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK };
    sigaction(SIGSEGV, &action, NULL);
}
