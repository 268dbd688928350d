/* The steps that a command is made of. Each runs as a job of its own. */
#ifndef INLAY_STEPS_H
#define INLAY_STEPS_H
#include "compiler/driver/job.h"
#include "compiler/syntax/ast.h"

/* Reads, preprocesses and parses a .ml or .mli, which becomes the source that messages quote. */
AstUnit *source_parse(Job *job, Input input);
/* The unit that a source or an artifact of this name holds. */
const Symbol *source_unit_name(Compiler *compiler, const char *path);

/* Where compiling `input` puts its artifact with this extension. */
const char *artifact_path(Arena *arena, const Command *command, Input input, const char *extension);

/* What C stubs are compiled with, as elements of an array. */
#define C_STUB_FLAGS "-O2", "-fno-strict-aliasing", "-fwrapv", "-fPIC"

/* These take the job's input. */
void step_compile(Job *job);
void step_compile_c(Job *job);

/* These take all the command's inputs, with the sources already compiled. */
void step_link(Job *job);
void step_archive(Job *job);
/* The job's input is the .cmx to make. */
void step_pack(Job *job);

void step_depend(Job *job);
/* Answers -help, -version, -where and -config. */
void step_inform(Job *job);

#endif
