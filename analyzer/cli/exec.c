/* inlay exec: runs a build with inlayc as its compiler. Each log travels inside its object, so
 * the objects that the build leaves are its whole record, however few of them it had to make. */
#include "analyzer/cli/commands.h"

#include "analyzer/exec/stand_ins.h"
#include "analyzer/exec/tree.h"
#include "compiler/decisions/log_format.h"
#include "compiler/support/file_name.h"
#include "compiler/support/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* No part of the name begins with a dot, since CI services leave out hidden files. */
static const char *log_path(Analyzer *analyzer, const char *logs, const char *object)
{
    Buffer path = { 0 };
    buffer_add_text(&path, logs);
    for (const char *next = object; next < file_name_extension(object); next++)
        if (*next != '.' || next[-1] != '/')
            buffer_add_char(&path, *next);
    buffer_add_text(&path, LOG_SUFFIX);
    return analyzer_keep(analyzer, &path);
}

/* Returns how many logs it found. */
static uint32_t gather(Analyzer *analyzer, const char *folder, const char *logs)
{
    Strings objects = tree_find(analyzer, folder, ".o");
    uint32_t count = 0;
    for (uint32_t i = 0; i < objects.count; i++) {
        ArenaMark mark = arena_mark(&analyzer->scratch);
        Bytes log;
        if (log_extract(analyzer_read(analyzer, &analyzer->scratch, objects.items[i]), &log)) {
            tree_write(analyzer, log_path(analyzer, logs, objects.items[i] + strlen(folder)), log);
            count++;
        }
        arena_rewind(&analyzer->scratch, mark);
    }
    return count;
}

static void remove_logs(Analyzer *analyzer, const char *logs)
{
    Strings old = tree_find(analyzer, logs, LOG_SUFFIX);
    for (uint32_t i = 0; i < old.count; i++)
        tree_remove(analyzer, old.items[i]);
}

int command_exec(Invocation *invocation)
{
    Analyzer *analyzer = invocation->analyzer;
    const char *logs = invocation_value(invocation, OPTION_OUTPUT);
    if (logs == NULL || logs[0] == '\0')
        analyzer_fail(analyzer, "exec needs a folder for the logs: add -o LOGS");
    const char *fingerprint = stand_ins_install(analyzer);
    remove_logs(analyzer, logs);

    int status = process_run((const char *const *)invocation->command_line, STDOUT_FILENO);
    if (status < 0)
        analyzer_fail(analyzer, "cannot run %s: %s", invocation->command_line[0], strerror(errno));
    if (status != 0) {
        analyzer_note(analyzer, "%s failed with status %d, so %s holds no logs",
                      invocation->command_line[0], status, logs);
        return status;
    }

    const char *dune_folder =
        arena_format(&analyzer->arena, "%s/default", getenv("DUNE_BUILD_DIR"));
    uint32_t count = gather(analyzer, dune_folder, logs);
    if (count > 0)
        fprintf(stderr, "inlay: dune built into %s\n", dune_folder);
    else
        count = gather(analyzer, ".", logs);
    if (count == 0)
        analyzer_fail(
            analyzer,
            "%s left no object of inlayc's under this folder. It must call "
            "inlayc, or ocamlopt by that name on PATH; if it found nothing to do, clean first",
            invocation->command_line[0]);
    stand_ins_confirm(analyzer, fingerprint);
    fprintf(stderr, "inlay: %u %s in %s\n", count, count == 1 ? "log" : "logs", logs);
    return STATUS_OK;
}
