#include "testsuite/fuzz/programs/trial.h"

#include "compiler/support/hash.h"
#include "compiler/support/options.h"
#include "compiler/support/process.h"

#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void save(const char *path, Buffer *contents)
{
    CHECK(file_write(path, contents->data, contents->length));
    buffer_free(contents);
}

static void add_to_both(Source *source, const char *text)
{
    buffer_add_text(&source->inlay, text);
    buffer_add_text(&source->plain, text);
}

static void add_prelude(Source *source, const char *text)
{
    static const char *const modes[] = { "(local_ ", " exclave_ " };
    buffer_add_text(&source->inlay, text);
    while (*text != '\0') {
        size_t length = 1;
        for (size_t i = 0; i < COUNT_OF(modes); i++)
            if (strncmp(text, modes[i], strlen(modes[i])) == 0)
                length = strlen(modes[i]);
        buffer_add_char(&source->plain, *text);
        text += length;
    }
    /* ocamlopt 4.13 fails on some references that it turns into variables. */
    buffer_add_text(&source->plain, "let[@inline never] ref v = ref v\n");
}

Trial trial_prepare(const Batch *batch)
{
    Trial trial = { .batch = batch };
    Source library = { 0 }, main = { 0 };
    add_prelude(&library, batch->prelude);
    add_to_both(&main, "open Library\n");
    for (uint32_t i = 0; i < batch->count; i++)
        trial.nodes =
            generate_program(&trial.arena, batch->first + i, &batch->pruned, &library, &main);
    trial.digest = hash_bytes(hash_bytes(0, library.plain.data, library.plain.length),
                              main.plain.data, main.plain.length);
    mkdir("plain", 0777);
    save("library.ml", &library.inlay);
    save("main.ml", &main.inlay);
    save("plain/library.ml", &library.plain);
    save("plain/main.ml", &main.plain);
    return trial;
}

static int open_output(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    CHECK(descriptor >= 0);
    return descriptor;
}

/* Runs `program` with the words of `arguments`. What it prints is returned, unless it fails. */
static bool run(Trial *trial, const char *program, const char *arguments, Bytes *printed)
{
    Arena *arena = &trial->arena;
    Strings words = { 0 };
    vec_push(arena, &words, program);
    char *rest = arena_format(arena, "%s", arguments);
    for (char *word; (word = strtok_r(rest, " ", &rest)) != NULL;)
        vec_push(arena, &words, word);
    vec_push(arena, &words, NULL);
    int output = open_output("output"), errors = open_output("errors");
    int own_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(errors, STDERR_FILENO);
    int status = process_run(words.items, output);
    dup2(own_errors, STDERR_FILENO);
    if (status != 0)
        dprintf(errors, "%s: status %d\n", program, status);
    close(own_errors);
    close(errors);
    close(output);
    return status == 0 && (printed == NULL || file_read(arena, "output", printed));
}

/* ocamlopt takes longer than all the rest, so its answers are kept from one run to the next. */
static bool consult_oracle(Trial *trial)
{
    const char *kept = arena_format(&trial->arena, "plain/%016" PRIx64, trial->digest);
    if (trial->expected.data != NULL || file_read(&trial->arena, kept, &trial->expected))
        return true;
    return run(trial, "env",
               "-C plain OCAMLRUNPARAM=s=4M,o=1000 "
               "ocamlopt -w -a -inline 0 -linscan library.ml main.ml -o program",
               NULL) &&
           run(trial, "plain/program", "", &trial->expected) &&
           file_write(kept, trial->expected.data, trial->expected.length);
}

bool trial_discredits_oracle(Trial *trial)
{
    Bytes printed;
    if (!consult_oracle(trial))
        return file_read(&trial->arena, "errors", &printed) &&
               strstr(printed.data, ">> Fatal error: ") != NULL;
    return run(trial, "env", "-C plain ocamlc -w -a library.ml main.ml -o bytecode", NULL) &&
           run(trial, "plain/bytecode", "", &printed) &&
           strcmp(printed.data, trial->expected.data) != 0;
}

static const char *random_policy(Arena *arena, uint64_t seed)
{
#define AS_PARAMETER(field, flag, classic, o2, o3) { flag, o3 },
    static const struct {
        const char *flag;
        double usual;
    } parameters[] = { POLICY_PARAMETERS(AS_PARAMETER) };
#undef AS_PARAMETER
    static const double factors[] = { 0, 0.25, 0.5, 1, 1, 2, 4 };
    static const char *const levels[] = { "-Oclassic",
                                          "-O2",
                                          "-O3",
                                          "-O3 -g",
                                          "-O3 -no-loopify",
                                          "-O2 -opaque",
                                          "-O3 -inlining-profile" };
    const char *flags = levels[seed % COUNT_OF(levels)];
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        flags =
            arena_format(arena, "%s %s %.0f", flags, parameters[i].flag,
                         parameters[i].usual * factors[hash_combine(seed, i) % COUNT_OF(factors)]);
    return flags;
}

/* Forces an outcome on half of the calls and loops in a unit's log. */
static void force_at_random(Trial *trial, Buffer *replay, const char *unit, const char *path)
{
    static const char *const calls[] = { "inlined", "inlined", "not_inlined", "specialised" };
    static const char *const loops[] = { "loopified", "not_loopified" };
    Bytes log;
    CHECK(file_read(&trial->arena, path, &log));
    for (const char *line = log.data, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        bool is_call = strncmp(line, "{\"type\":\"call\"", strlen("{\"type\":\"call\"")) == 0;
        if (!is_call && strncmp(line, "{\"type\":\"loop\"", strlen("{\"type\":\"loop\"")) != 0)
            continue;
        json_t *record = json_loadb(line, (size_t)(end - line), 0, NULL);
        const char *id = json_string_value(json_object_get(record, "id"));
        CHECK(id != NULL);
        uint64_t choice = hash_bytes(trial->batch->seed, id, strlen(id));
        if (choice % 2 == 0)
            buffer_format(replay, "{\"id\":\"%s@%s\",\"outcome\":\"%s\"}\n", unit, id,
                          is_call ? calls[choice / 2 % COUNT_OF(calls)]
                                  : loops[choice / 2 % COUNT_OF(loops)]);
        json_decref(record);
    }
}

static bool compile(Trial *trial, const char *flags)
{
    trial->command = arena_format(&trial->arena, "-w -a -dcheck %s library.ml main.ml", flags);
    return run(trial, trial->batch->inlayc, trial->command, NULL);
}

static bool build(Trial *trial, Setup setup)
{
    static const char *const levels[] = { "-O0", "-Oclassic", "-O2", "-O3" };
    Arena *arena = &trial->arena;
    uint64_t seed = trial->batch->seed;
    const char *flags = setup == SETUP_POLICY   ? random_policy(arena, seed)
                        : setup == SETUP_FORCED ? levels[SETUP_CLASSIC + seed / 8 % 3]
                                                : levels[setup];
    if (setup == SETUP_FORCED) {
        if (!compile(trial, arena_format(arena, "%s -c -inlining-report", flags)))
            return false;
        Buffer replay = { 0 };
        force_at_random(trial, &replay, "Library", "library.inlay.jsonl");
        force_at_random(trial, &replay, "Main", "main.inlay.jsonl");
        save("forced.jsonl", &replay);
        flags = arena_format(arena, "%s -inlining-replay forced.jsonl", flags);
    }
    return compile(trial, arena_format(arena, "%s -o program", flags));
}

static bool agrees(Trial *trial, const char *stress)
{
    Bytes printed;
    setenv("OCAMLRUNPARAM", "l=512k", 1); /* a stack that a lost tail call overflows */
    setenv("INLAY_GC_STRESS", stress, 1);
    return run(trial, "./program", "", &printed) && strcmp(printed.data, trial->expected.data) == 0;
}

Verdict trial_run(Trial *trial, Setup setup)
{
    if (!build(trial, setup))
        return VERDICT_COMPILER_FAILS;
    if (!consult_oracle(trial))
        return VERDICT_ORACLE_FAILS;
    if (!agrees(trial, "0"))
        return VERDICT_DIFFERS;
    return agrees(trial, "1") ? VERDICT_AGREES : VERDICT_DIFFERS_UNDER_STRESS;
}
