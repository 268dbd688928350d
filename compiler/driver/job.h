/* One step of a command: compiling a file, or linking. A job owns all that its step allocates,
 * so the step may leave by diag_fail. */
#ifndef INLAY_JOB_H
#define INLAY_JOB_H
#include "compiler/driver/command.h"
#include "compiler/support/process.h"

typedef struct {
    Compiler compiler;
    const Command *command;
    Input input;
    Buffer printed; /* for standard output */
    Buffer object, assembly, log;
    VEC(int) descriptors;
    Strings outputs; /* written so far, and removed if the job fails */
    double clock;    /* when the pass being timed began */
} Job;

#define JOB_FAIL(job, ...) diag_fail(&(job)->compiler.diag, (Loc){ 0 }, __VA_ARGS__)

/* Runs `step`, prints what it reported, and frees everything. True if nothing went wrong. */
bool job_run(const Command *command, Input input, void (*step)(Job *job));

/* Prints the messages and dumps gathered so far. */
void job_flush(Job *job);
/* Under -dtimings, reports the time since the last call as that of `pass`. */
void job_time(Job *job, const char *pass);

void job_write(Job *job, const char *path, Bytes contents);
void job_write_executable(Job *job, const char *path, Bytes contents);
/* Until the job ends, others that ask for the folder of `path` wait. */
void job_lock_folder(Job *job, const char *path);
/* A file that is not there is no error. */
void job_remove(Job *job, const char *path);

/* `name` if it exists, else the first such file along the search path, else NULL. */
const char *job_find(Job *job, const char *name);

MemoryFile job_memory_file(Job *job, Bytes contents);
Bytes job_read_memory_file(Job *job, MemoryFile file);

/* Runs a program, with its standard output sent to `output`. Its failure fails the job. */
void job_spawn(Job *job, Strings arguments, int output);
/* What the C compiler writes when given `arguments`. */
Bytes job_run_c_compiler(Job *job, Strings arguments);

void strings_append(Arena *arena, Strings *strings, Strings more);

static inline Bytes buffer_bytes(const Buffer *buffer)
{
    return (Bytes){ buffer->data, buffer->length };
}

#endif
