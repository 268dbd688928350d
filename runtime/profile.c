/* Appends the counters of instrumented units to the profile; docs/log-format.md has the format. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime/runtime.h"

static void print_run(FILE *out)
{
    fputs("{\"type\":\"run\",\"format\":1}\n", out);
    for (const AbiUnit *const *each = caml_units; *each != NULL; each++) {
        const AbiUnit *unit = *each;
        if (unit->profile_description == NULL)
            continue;
        fwrite(unit->profile_description, 1, unit->profile_description_length, out);
        fputs("{\"type\":\"counts\",\"counts\":[", out);
        for (size_t i = 0; i < unit->counter_count; i++)
            fprintf(out, "%s%" PRIu64, i == 0 ? "" : ",", unit->counters[i]);
        fputs("]}\n", out);
    }
    fputs("{\"type\":\"end\"}\n", out);
}

/* One write, so that the runs of concurrent processes do not interleave. */
static bool append_run(const char *path)
{
    char *text;
    size_t length;
    FILE *memory = open_memstream(&text, &length);
    if (memory == NULL)
        return false;
    print_run(memory);
    int file = fclose(memory) == 0 ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0666) : -1;
    bool written = file >= 0 && write(file, text, length) == (ssize_t)length && close(file) == 0;
    free(text);
    return written;
}

void caml_profile_write(void)
{
    const AbiUnit *const *unit = caml_units;
    while (*unit != NULL && (*unit)->profile_description == NULL)
        unit++;
    if (*unit == NULL)
        return;
    const char *path = getenv("INLAY_PROFILE");
    if (path == NULL || *path == '\0')
        path = "inlay.profile";
    if (!append_run(path))
        fprintf(stderr, "Cannot write the profile %s: %m\n", path);
}
