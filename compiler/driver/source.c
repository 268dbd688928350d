/* From a source's path to its syntax tree, and to the names of its unit and artifacts. */
#include "compiler/driver/steps.h"

#include "compiler/support/file_name.h"
#include "compiler/support/words.h"
#include "compiler/syntax/parse.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

/* The user's command is shell text, as for ocamlopt; the file's name is not. */
static Bytes preprocess(Job *job, const char *path)
{
    Arena *arena = &job->compiler.arena;
    const char *words[] = { "sh", "-c",
                            arena_format(arena, "%s \"$1\"", job->command->preprocessor), "sh",
                            file_name_as_operand(arena, path) };
    MemoryFile output = job_memory_file(job, (Bytes){ 0 });
    job_spawn(job, (Strings){ words, COUNT_OF(words), COUNT_OF(words) }, output.descriptor);
    return job_read_memory_file(job, output);
}

AstUnit *source_parse(Job *job, Input input)
{
    static const char syntax_tree_magic[] = "Caml1999";
    Compiler *compiler = &job->compiler;
    const Symbol *name = symbol_of(compiler->symbols, input.path);
    Bytes text = { 0 };
    diag_set_source(&compiler->diag, name, text);
    if (!file_read(&compiler->arena, input.path, &text))
        JOB_FAIL(job, "Cannot read %s: %s", input.path, strerror(errno));
    if (job->command->preprocessor != NULL)
        text = preprocess(job, input.path);
    text = file_text(text);
    if (strncmp(text.data, syntax_tree_magic, strlen(syntax_tree_magic)) == 0)
        JOB_FAIL(job,
                 "%s is a binary syntax tree, as a ppx writes it. Inlay reads only source "
                 "text: expand the ppx first, and compile what it prints",
                 input.path);
    diag_set_source(&compiler->diag, name, text);
    return input.kind == INPUT_INTERFACE ? parse_interface(compiler, name, text)
                                         : parse_implementation(compiler, name, text);
}

const Symbol *source_unit_name(Compiler *compiler, const char *path)
{
    const char *base = file_name_base(path);
    size_t length = strcspn(base, ".");
    char *name = arena_string(&compiler->arena, base, length);
    name[0] = (char)toupper((unsigned char)name[0]);
    return symbol_intern(compiler->symbols, name, length);
}

const char *artifact_path(Arena *arena, const Command *command, Input input, const char *extension)
{
    bool is_final =
        command->goal != GOAL_EXECUTABLE && command->goal != GOAL_LIBRARY && !command->packs;
    const char *model = input.kind == INPUT_C ? file_name_base(input.path) : input.path;
    if (is_final && command->output != NULL)
        model = command->output;
    return file_name_with_extension(arena, model, extension);
}
