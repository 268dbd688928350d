/* Gc.finalise, whose function receives the dying value, and Gc.finalise_last, whose does not. */
#include "runtime/gc/collector.h"

typedef struct {
    value function;
    value subject;
    bool wants_subject;
} Finaliser;

/* In order of registration; those before `old_count` have seen a minor collection. */
static TABLE(Finaliser) watched;
static size_t old_count;

/* Those from `next_due` on have yet to run. */
static TABLE(Finaliser) due;
static size_t next_due;
static bool is_running;

static void run_due(void);

static void request_run(void)
{
    if (next_due < due.count && !is_running)
        caml_request_action(ACTION_FINALISERS, run_due);
}

static void run_due(void)
{
    while (next_due < due.count && !is_running) {
        Finaliser finaliser = due.items[next_due++];
        if (next_due == due.count)
            next_due = due.count = 0;
        is_running = true;
        value result = caml_callback_exn(finaliser.function, finaliser.subject);
        is_running = false;
        if (Is_exception_result(result)) {
            request_run();
            caml_raise(Extract_exception(result));
        }
    }
}

static void visit_roots(RootVisitor *visit, bool is_minor)
{
    for (size_t i = is_minor ? old_count : 0; i < watched.count; i++) {
        visit(&watched.items[i].function);
        if (is_minor && watched.items[i].wants_subject)
            visit(&watched.items[i].subject);
    }
    /* Only old values become due. */
    for (size_t i = next_due; i < due.count && !is_minor; i++) {
        visit(&due.items[i].function);
        visit(&due.items[i].subject);
    }
}

/* Makes due those from `first` on that `is_dead` picks, the latest registered first. */
static void retire(size_t first, bool (*is_dead)(Finaliser *))
{
    size_t kept = watched.count;
    for (size_t i = watched.count; i-- > first;) {
        Finaliser finaliser = watched.items[i];
        if (!is_dead(&finaliser)) {
            watched.items[--kept] = finaliser;
            continue;
        }
        if (!finaliser.wants_subject)
            finaliser.subject = Val_unit;
        TABLE_PUSH(due, finaliser);
    }
    memmove(&watched.items[first], &watched.items[kept],
            (watched.count - kept) * sizeof(Finaliser));
    watched.count -= kept - first;
    old_count = watched.count;
    request_run();
}

static bool died_young(Finaliser *finaliser)
{
    return !caml_survived_minor(&finaliser->subject);
}

static bool is_unmarked(Finaliser *finaliser)
{
    return !caml_is_marked(finaliser->subject);
}

static bool wants_unmarked(Finaliser *finaliser)
{
    return finaliser->wants_subject && is_unmarked(finaliser);
}

static void after_minor(void)
{
    retire(old_count, died_young);
}

static void resurrect(void)
{
    size_t first = due.count;
    retire(0, wants_unmarked);
    for (size_t i = first; i < due.count; i++)
        caml_mark(due.items[i].subject);
}

static void after_marking(void)
{
    retire(0, is_unmarked);
}

static WeakClient client = { .visit_roots = visit_roots,
                             .after_minor = after_minor,
                             .resurrect = resurrect,
                             .after_marking = after_marking };

/* A static block is accepted, since the optimiser may have lifted it, and never finalised. */
static value watch(value function, value subject, bool wants_subject)
{
    if (Is_long(subject) || Tag_val(subject) == Lazy_tag || Tag_val(subject) == Forcing_tag ||
        Tag_val(subject) == Forward_tag || Tag_val(subject) == Double_tag)
        caml_invalid_argument("Gc.finalise");
    caml_register_weak_client(&client);
    caml_heap.deaths_are_observed = true;
    TABLE_PUSH(watched, (Finaliser){ function, subject, wants_subject });
    return Val_unit;
}

value caml_final_register(value function, value subject)
{
    return watch(function, subject, true);
}

value caml_final_register_called_without_value(value function, value subject)
{
    return watch(function, subject, false);
}

value caml_final_release(UNUSED value unit)
{
    is_running = false;
    request_run();
    return Val_unit;
}
