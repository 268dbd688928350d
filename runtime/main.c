/* The entry point: initialises the units in link order, on the runtime's own stack. */
#include "runtime/caml/printexc.h"
#include "runtime/frames.h"
#include "runtime/gc/heap.h"

static void run_units(void)
{
    for (const AbiUnit *const *unit = caml_units; *unit != NULL; unit++) {
        /* Applying a closure to one argument reads only its code pointer. */
        value result = caml_callback_exn((value) & (*unit)->entry, Val_unit);
        if (Is_exception_result(result))
            caml_fatal_uncaught_exception(Extract_exception(result));
    }
    caml_exit(0);
}

int main(UNUSED int count, char **arguments)
{
    caml_initialise(arguments);
    caml_catch_stack_overflow();
    caml_run_on_stack(run_units, range_end(caml_heap.stack));
}
