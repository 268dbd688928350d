/* Running OCaml code from C: callbacks, values registered by name, and pending actions. */
#include "runtime/frames.h"
#include "runtime/gc/heap.h"

value caml_callbackN_exn(value closure, int count, value arguments[])
{
    /* The excess arguments follow those of the registers. */
    memcpy((char *)&caml_state + ABI_STATE_ARGUMENTS, arguments, Bsize_wsize((size_t)count));
    return caml_enter_ocaml(closure, (size_t)count);
}

value caml_callback_exn(value closure, value a)
{
    return caml_callbackN_exn(closure, 1, &a);
}

value caml_callback2_exn(value closure, value a, value b)
{
    return caml_callbackN_exn(closure, 2, (value[]){ a, b });
}

value caml_callback3_exn(value closure, value a, value b, value c)
{
    return caml_callbackN_exn(closure, 3, (value[]){ a, b, c });
}

value caml_callbackN(value closure, int count, value arguments[])
{
    return caml_raise_if_exception(caml_callbackN_exn(closure, count, arguments));
}

value caml_callback(value closure, value a)
{
    return caml_callbackN(closure, 1, &a);
}

value caml_callback2(value closure, value a, value b)
{
    return caml_callbackN(closure, 2, (value[]){ a, b });
}

value caml_callback3(value closure, value a, value b, value c)
{
    return caml_callbackN(closure, 3, (value[]){ a, b, c });
}

typedef struct NamedValue {
    struct NamedValue *next;
    char *name;
    value content;
} NamedValue;

static NamedValue *named_values;

static NamedValue *find_named(const char *name)
{
    NamedValue *named = named_values;
    while (named != NULL && strcmp(named->name, name) != 0)
        named = named->next;
    return named;
}

const value *caml_named_value(const char *name)
{
    const NamedValue *named = find_named(name);
    return named == NULL ? NULL : &named->content;
}

value caml_register_named_value(value name, value content)
{
    NamedValue *named = find_named(String_val(name));
    if (named == NULL) {
        named = caml_stat_alloc(sizeof *named);
        *named = (NamedValue){ named_values, caml_stat_strdup(String_val(name)), Val_unit };
        named_values = named;
        caml_register_global_root(&named->content);
    }
    named->content = content;
    return Val_unit;
}

static void (*volatile pending_actions[ACTION_COUNT])(void);

void caml_request_action(ActionKind kind, void (*run)(void))
{
    pending_actions[kind] = run;
    caml_state.young_limit = UINTPTR_MAX;
}

bool caml_actions_are_pending(void)
{
    for (size_t kind = 0; kind < ACTION_COUNT; kind++)
        if (pending_actions[kind] != NULL)
            return true;
    return false;
}

void caml_process_pending_actions(void)
{
    for (size_t kind = 0; kind < ACTION_COUNT; kind++) {
        void (*run)(void) = pending_actions[kind];
        if (run != NULL) {
            pending_actions[kind] = NULL;
            caml_update_young_limit();
            run();
        }
    }
}
