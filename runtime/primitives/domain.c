/* OCaml 5's concurrency, for a program of one domain and one stack. */
#include "runtime/gc/heap.h"

value caml_domain_spawn(void)
{
    caml_failwith("Domain.spawn is not supported by Inlay, which runs one domain");
}

/* Every effect primitive comes here. */
value caml_effect_unsupported(void)
{
    caml_failwith("Effect handlers are not supported by Inlay");
}
ALIAS(caml_perform, caml_effect_unsupported);
ALIAS(caml_reperform, caml_effect_unsupported);
ALIAS(caml_resume, caml_effect_unsupported);
ALIAS(caml_runstack, caml_effect_unsupported);
ALIAS(caml_alloc_stack, caml_effect_unsupported);
ALIAS(caml_continuation_use_noexc, caml_effect_unsupported);
ALIAS(caml_continuation_use_and_update_handler_noexc, caml_effect_unsupported);
ALIAS(caml_get_continuation_callstack, caml_effect_unsupported);

value caml_ml_domain_id(UNUSED value unit)
{
    return Val_int(0);
}
ALIAS(caml_ml_domain_index, caml_ml_domain_id);

value caml_recommended_domain_count(UNUSED value unit)
{
    return Val_int(1);
}

value caml_ml_domain_cpu_relax(UNUSED value unit)
{
    caml_process_pending_actions();
    return Val_unit;
}

static value local_storage;

value caml_domain_dls_get(UNUSED value unit)
{
    return local_storage;
}

value caml_domain_dls_set(value storage)
{
    if (local_storage == 0)
        caml_register_global_root(&local_storage);
    local_storage = storage;
    return Val_unit;
}

value caml_domain_dls_compare_and_set(value expected, value storage)
{
    if (local_storage != expected)
        return Val_false;
    local_storage = storage;
    return Val_true;
}

value caml_atomic_make_contended(value content)
{
    return ALLOC_FILLED(0, content);
}

/* A mutex or a condition. The number tells them apart when they are compared or hashed. */
typedef struct {
    intnat number;
    bool is_locked;
} Lock;

#define Lock_val(v) ((Lock *)Data_custom_val(v))

static intnat hash_lock(value lock)
{
    return Lock_val(lock)->number;
}

static int compare_locks(value left, value right)
{
    return (hash_lock(left) > hash_lock(right)) - (hash_lock(left) < hash_lock(right));
}

value caml_ml_mutex_new(UNUSED value unit)
{
    static const struct custom_operations operations = { .identifier = "_mutex",
                                                         .compare = compare_locks,
                                                         .hash = hash_lock };
    static intnat created;
    value lock = caml_alloc_custom_mem(&operations, sizeof(Lock), 0);
    *Lock_val(lock) = (Lock){ created++, false };
    return lock;
}
ALIAS(caml_ml_condition_new, caml_ml_mutex_new);

value caml_ml_mutex_try_lock(value mutex)
{
    bool was_free = !Lock_val(mutex)->is_locked;
    Lock_val(mutex)->is_locked = true;
    return Val_bool(was_free);
}

value caml_ml_mutex_lock(value mutex)
{
    if (caml_ml_mutex_try_lock(mutex) == Val_false)
        caml_raise_sys_error(caml_copy_string("Mutex.lock: Resource deadlock avoided"));
    return Val_unit;
}

value caml_ml_mutex_unlock(value mutex)
{
    if (!Lock_val(mutex)->is_locked)
        caml_raise_sys_error(caml_copy_string("Mutex.unlock: Operation not permitted"));
    Lock_val(mutex)->is_locked = false;
    return Val_unit;
}

value caml_ml_condition_wait(void)
{
    caml_failwith("Condition.wait would never return, since Inlay runs one domain");
}

/* Nobody can be waiting. */
value caml_ml_condition_signal(UNUSED value condition)
{
    return Val_unit;
}
ALIAS(caml_ml_condition_broadcast, caml_ml_condition_signal);
