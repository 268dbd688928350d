#include "analyzer/exec/stand_ins.h"

#include "analyzer/exec/tree.h"
#include "compiler/support/hash.h"
#include "compiler/support/process.h"
#include "compiler/support/words.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define FINGERPRINT_FILE STAND_IN_FOLDER "/fingerprint"

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value == NULL ? "" : value;
}

static uint64_t hash_file(Analyzer *analyzer, uint64_t hash, const char *path)
{
    Bytes contents = analyzer_read(analyzer, &analyzer->arena, path);
    return hash_bytes(hash, contents.data, contents.length);
}

/* The compilers run in other folders, so the replay file gets its full name. Returns a hash of
 * the flags and of what that file holds. */
static uint64_t settle_flags(Analyzer *analyzer, const char *here)
{
    static const char replay_flag[] = "-inlining-replay";
    Strings words = { 0 };
    if (!words_split(&analyzer->arena, variable("INLAYC_FLAGS"), &words))
        analyzer_fail(analyzer, "a quote is not closed in INLAYC_FLAGS");
    uint64_t hash = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        if (strncmp(words.items[i], replay_flag, strlen(replay_flag)) != 0)
            continue;
        const char *path = words.items[i] + strlen(replay_flag), *lead = "";
        if (*path == '=') {
            lead = "-inlining-replay=";
            path++;
        } else if (++i < words.count) {
            path = words.items[i];
        } else {
            analyzer_fail(analyzer, "%s needs a file in INLAYC_FLAGS", replay_flag);
        }
        hash = hash_file(analyzer, hash, path);
        if (path[0] != '/')
            words.items[i] = arena_format(&analyzer->arena, "%s%s/%s", lead, here, path);
    }
    Buffer text = { 0 };
    for (uint32_t i = 0; i < words.count; i++) {
        buffer_add_word(&text, words.items[i]);
        buffer_add_char(&text, ' ');
    }
    const char *flags = analyzer_keep(analyzer, &text);
    /* Through the environment, it also reaches a build that calls inlayc by its own name. */
    setenv("INLAYC_FLAGS", arena_format(&analyzer->arena, "%s-inlining-report-in-object", flags),
           true);
    return hash_bytes(hash, flags, strlen(flags));
}

/* Dune reruns a command when the bytes of its program change, and sees nothing else of it. */
static void write_stand_ins(Analyzer *analyzer, const char *prefix, const char *fingerprint)
{
    static const char *const tools[] = { "ocamlc",   "ocamlc.opt",   "ocamlopt",  "ocamlopt.opt",
                                         "ocamldep", "ocamldep.opt", "ocamlmklib" };
    Arena *arena = &analyzer->arena;
    Buffer quoted = { 0 };
    buffer_add_word(&quoted, arena_format(arena, "%s/lib/inlay/stand-in", prefix));
    const char *player = analyzer_keep(analyzer, &quoted);
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *path = arena_format(arena, STAND_IN_FOLDER "/bin/%s", tools[i]);
        const char *script = arena_format(arena, "#!/bin/sh\n# %s\nexec %s %s \"$@\"\n",
                                          fingerprint, player, tools[i]);
        tree_make_parents(analyzer, path);
        if (!file_write_executable(path, script, strlen(script)))
            analyzer_fail(analyzer, "cannot write %s: %s", path, strerror(errno));
    }
    tree_write(analyzer, STAND_IN_FOLDER "/.gitignore", (Bytes){ "*\n", 2 });
}

static void force_rebuild(Analyzer *analyzer)
{
    unlink(FINGERPRINT_FILE);
    /* Objects that this build does not ask for would otherwise keep their old logs. */
    Strings objects = tree_find(analyzer, STAND_IN_DUNE_FOLDER, ".o");
    for (uint32_t i = 0; i < objects.count; i++)
        tree_remove(analyzer, objects.items[i]);
    setenv("GNUMAKEFLAGS",
           arena_format(&analyzer->arena, "--always-make %s", variable("GNUMAKEFLAGS")), true);
}

const char *stand_ins_install(Analyzer *analyzer)
{
    Arena *arena = &analyzer->arena;
    const char *prefix = process_prefix(arena), *here = tree_current(analyzer);
    if (prefix == NULL)
        analyzer_fail(analyzer, "cannot find where inlay is installed: %s", strerror(errno));
    if (strchr(here, ':') != NULL)
        analyzer_fail(analyzer, "PATH cannot name a folder under %s, because of its colon", here);
    /* The library names the compiler that built it. */
    uint64_t hash = hash_file(analyzer, settle_flags(analyzer, here),
                              arena_format(arena, "%s/lib/inlay/stdlib.cmxa", prefix));
    const char *fingerprint = arena_format(arena, "%016" PRIx64, hash);
    write_stand_ins(analyzer, prefix, fingerprint);

    Bytes last;
    if (!file_read(arena, FINGERPRINT_FILE, &last) || strcmp(last.data, fingerprint) != 0)
        force_rebuild(analyzer);
    setenv(
        "PATH",
        arena_format(arena, "%s/" STAND_IN_FOLDER "/bin:%s:%s/bin", here, variable("PATH"), prefix),
        true);
    setenv("DUNE_BUILD_DIR", arena_format(arena, "%s/" STAND_IN_DUNE_FOLDER, here), false);
    /* The dev profile passes -opaque, which forbids inlining across modules. */
    setenv("DUNE_PROFILE", "release", false);
    return fingerprint;
}

void stand_ins_confirm(Analyzer *analyzer, const char *fingerprint)
{
    tree_write(analyzer, FINGERPRINT_FILE, (Bytes){ fingerprint, strlen(fingerprint) });
}
