/* libFuzzer's entry to the readers of logs, profiles and other compilers' records. Each input
 * becomes the file $FUZZ_FILE, which the commands then read beside the sound build in `base`. */
#include "analyzer/cli/commands.h"
#include "compiler/decisions/log_format.h"

#include <inttypes.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Mutations would otherwise all stop at the digest. */
static void mend_digest(char *log, size_t size)
{
    static const char key[] = "\"digest\":\"";
    Bytes rest = { log, size }, header;
    char *field =
        log_next_line(&rest, &header) ? memmem(log, header.length, key, sizeof key - 1) : NULL;
    if (field == NULL || field + sizeof key + HASH_DIGITS > log + header.length)
        return;
    char digits[HASH_DIGITS + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, log_digest(rest));
    memcpy(field + sizeof key - 1, digits, HASH_DIGITS);
}

static int run(const char *const *words)
{
    int count = 0;
    while (words[count] != NULL)
        count++;
    return cli_run(count, (char **)words);
}

#define RUN(...) run((const char *const[]){ "inlay", __VA_ARGS__, NULL })

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = getenv("FUZZ_FILE"), *function = getenv("FUZZ_FUNCTION");
    char *text = memcpy(checked_memory(malloc(size + 1)), data, size);
    mend_digest(text, size);
    FILE *file = fopen(path, "w");
    CHECK(file != NULL && fwrite(text, 1, size, file) == size && fclose(file) == 0);
    free(text);
    if (strstr(path, ".profile") != NULL) {
        RUN("show", "base", "--profile", path);
    } else if (RUN("diff", "--all", "base", "new") == STATUS_OK) {
        RUN("check", "--json", "new", "base", "--require-inlined", function);
        RUN("show", "new");
        RUN("why", "--all", "new", function);
        RUN("ir", "base", "new", "--function", function);
        /* Not the page: its picture would be a test of Graphviz, which leaks. */
        RUN("report", "base", "new", "-o", "comment.md", "-o", "results.sarif");
    }
    return 0;
}
