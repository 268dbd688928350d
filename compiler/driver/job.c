#include "compiler/driver/job.h"

#include "compiler/support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void job_time(Job *job, const char *pass)
{
    if (!job->command->options.dump_timings)
        return;
    buffer_format(&job->printed, "%9.4fs %s\n", seconds() - job->clock, pass);
    job->clock = seconds();
}

void job_flush(Job *job)
{
    Buffer *messages = &job->compiler.diag.output;
    file_write_descriptor(STDERR_FILENO, messages->data, messages->length);
    messages->length = 0;
}

static void attempt(Job *job, void (*step)(Job *job))
{
    if (setjmp(job->compiler.diag.escape) != 0)
        return;
    step(job);
    if (!file_write_descriptor(STDOUT_FILENO, job->printed.data, job->printed.length))
        JOB_FAIL(job, "Cannot write to standard output: %s", strerror(errno));
}

static void release(Job *job)
{
    Compiler *compiler = &job->compiler;
    for (uint32_t i = 0; i < job->descriptors.count; i++)
        close(job->descriptors.items[i]);
    Buffer *buffers[] = { &job->printed, &job->object, &job->assembly, &job->log,
                          &compiler->diag.output };
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    arena_release(&compiler->scratch);
    arena_release(&compiler->front_arena);
    arena_release(&compiler->arena);
    symbol_table_free(compiler->symbols);
}

bool job_run(const Command *command, Input input, void (*step)(Job *job))
{
    Job job = { .compiler = { .options = &command->options,
                              .symbols = symbol_table_new(),
                              .diag.warnings = command->warnings },
                .command = command,
                .input = input,
                .clock = seconds() };
    attempt(&job, step);
    bool failed = job.compiler.diag.failed;
    for (uint32_t i = 0; failed && i < job.outputs.count; i++)
        unlink(job.outputs.items[i]);
    job_flush(&job);
    release(&job);
    return !failed;
}

static void note_output(Job *job, const char *path, bool was_written)
{
    if (!was_written)
        JOB_FAIL(job, "Cannot write %s: %s", path, strerror(errno));
    vec_push(&job->compiler.arena, &job->outputs, path);
}

void job_write(Job *job, const char *path, Bytes contents)
{
    note_output(job, path, file_write(path, contents.data, contents.length));
}

void job_write_executable(Job *job, const char *path, Bytes contents)
{
    if (!file_write_executable(path, contents.data, contents.length))
        note_output(job, path, false);
}

void job_lock_folder(Job *job, const char *path)
{
    Arena *arena = &job->compiler.arena;
    int folder = open(dirname(arena_format(arena, "%s", path)), O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return; /* the first write says why */
    vec_push(arena, &job->descriptors, folder);
    flock(folder, LOCK_EX);
}

void job_remove(Job *job, const char *path)
{
    if (unlink(path) != 0 && errno != ENOENT)
        JOB_FAIL(job, "Cannot replace %s: %s", path, strerror(errno));
}

const char *job_find(Job *job, const char *name)
{
    if (file_exists(name))
        return name;
    Strings folders = job->command->options.include_dirs;
    for (uint32_t i = 0; i < folders.count && name[0] != '/'; i++) {
        const char *path = arena_format(&job->compiler.arena, "%s/%s", folders.items[i], name);
        if (file_exists(path))
            return path;
    }
    return NULL;
}

MemoryFile job_memory_file(Job *job, Bytes contents)
{
    MemoryFile file;
    bool is_open = memory_file_open(&job->compiler.arena, &file);
    if (is_open)
        vec_push(&job->compiler.arena, &job->descriptors, file.descriptor);
    if (!is_open || !file_write_descriptor(file.descriptor, contents.data, contents.length))
        JOB_FAIL(job, "Cannot make a file in memory: %s", strerror(errno));
    return file;
}

Bytes job_read_memory_file(Job *job, MemoryFile file)
{
    Bytes contents;
    if (!memory_file_read(&job->compiler.arena, file, &contents))
        JOB_FAIL(job, "Cannot read a file in memory: %s", strerror(errno));
    return contents;
}

void job_spawn(Job *job, Strings arguments, int output)
{
    Buffer *messages = &job->compiler.diag.output;
    for (uint32_t i = 0; job->command->verbose && i < arguments.count; i++) {
        buffer_add_text(messages, i == 0 ? "+ " : "");
        buffer_add_word(messages, arguments.items[i]);
        buffer_add_char(messages, i + 1 == arguments.count ? '\n' : ' ');
    }
    job_flush(job);
    vec_push(&job->compiler.arena, &arguments, NULL);
    int status = process_run(arguments.items, output);
    if (status < 0)
        JOB_FAIL(job, "Cannot run %s: %s", arguments.items[0], strerror(errno));
    if (status != 0)
        JOB_FAIL(job, "%s failed with status %d; -verbose shows its arguments", arguments.items[0],
                 status);
}

Bytes job_run_c_compiler(Job *job, Strings arguments)
{
    Arena *arena = &job->compiler.arena;
    MemoryFile output = job_memory_file(job, (Bytes){ 0 });
    Strings all = { 0 };
    strings_append(arena, &all, job->command->c_compiler);
    vec_push(arena, &all, "-o");
    vec_push(arena, &all, output.path);
    strings_append(arena, &all, arguments);
    job_spawn(job, all, STDOUT_FILENO);
    Bytes contents = job_read_memory_file(job, output);
    if (contents.length == 0)
        JOB_FAIL(job, "%s wrote nothing", all.items[0]);
    return contents;
}

void strings_append(Arena *arena, Strings *strings, Strings more)
{
    for (uint32_t i = 0; i < more.count; i++)
        vec_push(arena, strings, more.items[i]);
}
