/* What the environment decides at start-up, and the one way out. */
#include "runtime/gc/heap.h"

char **caml_arguments;

/* The item after the first in a list with commas, or NULL. */
static const char *next_item(const char *list)
{
    const char *comma = strchr(list, ',');
    return comma == NULL ? NULL : comma + 1;
}

static size_t scaled_number(const char *text)
{
    static const char suffixes[] = "kMG";
    char *end;
    size_t number = strtoul(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    const char *suffix = *end == '\0' ? NULL : strchr(suffixes, *end);
    return suffix == NULL ? number : number << 10 * (suffix - suffixes + 1);
}

size_t caml_runtime_parameter(char letter, size_t absent)
{
    size_t number = absent;
    for (const char *item = getenv("OCAMLRUNPARAM"); item != NULL; item = next_item(item))
        if (item[0] == letter)
            number = item[1] == '=' ? scaled_number(item + 2) : 1;
    return number;
}

static void enable_probes(const char *name, size_t length)
{
    for (const AbiUnit *const *unit = caml_units; *unit != NULL; unit++)
        for (size_t i = 0; i < (*unit)->probe_count; i++) {
            const AbiProbe *probe = &(*unit)->probes[i];
            if (strncmp(probe->name, name, length) == 0 && probe->name[length] == '\0')
                ++*probe->semaphore;
        }
}

void caml_initialise(char **arguments)
{
    caml_arguments = arguments;
    caml_heap_initialise();
    caml_state.backtrace_active = caml_runtime_parameter('b', 0) != 0;
    for (const char *item = getenv("INLAY_PROBES"); item != NULL; item = next_item(item))
        enable_probes(item, strcspn(item, ","));
}

void caml_exit(int status)
{
    caml_profile_write();
    exit(status);
}
