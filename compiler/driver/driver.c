#include "compiler/driver/driver.h"

#include "compiler/driver/steps.h"

#include <unistd.h>

static bool is_source(Input input)
{
    return input.kind == INPUT_IMPLEMENTATION || input.kind == INPUT_INTERFACE ||
           input.kind == INPUT_C;
}

static void check_inputs(Job *job)
{
    const Command *command = job->command;
    if (command->inputs.count == 0 && command->goal != GOAL_LIBRARY)
        JOB_FAIL(job, "No input files; inlayc --help shows how to call it");
    uint32_t objects = 0;
    for (uint32_t i = 0; i < command->inputs.count; i++) {
        Input input = command->inputs.items[i];
        if (input.kind == INPUT_COMPILED_INTERFACE && !command->packs)
            JOB_FAIL(job, "Cannot tell what to do with %s: only -pack takes a .cmi", input.path);
        objects += is_source(input) && input.kind != INPUT_INTERFACE;
        if (is_source(input) && command->output != NULL &&
            file_is_same(input.path, command->output))
            JOB_FAIL(job, "The output %s would replace a source file", command->output);
    }
    if (command->packs && command->output == NULL)
        JOB_FAIL(job, "-pack needs the pack's name: add -o NAME.cmx");
    if (!command->packs && command->goal == GOAL_OBJECTS && command->output != NULL && objects > 1)
        JOB_FAIL(job, "With -c, -o names one output, but there are %u sources", objects);
}

static bool compile_sources(const Command *command)
{
    bool succeeded = job_run(command, (Input){ 0 }, check_inputs);
    for (uint32_t i = 0; succeeded && i < command->inputs.count; i++) {
        Input input = command->inputs.items[i];
        if (is_source(input))
            succeeded =
                job_run(command, input, input.kind == INPUT_C ? step_compile_c : step_compile);
    }
    return succeeded;
}

static bool has_linkable_input(const Command *command)
{
    for (uint32_t i = 0; i < command->inputs.count; i++)
        if (command->inputs.items[i].kind != INPUT_INTERFACE &&
            command->inputs.items[i].kind != INPUT_C)
            return true;
    return false;
}

static bool perform(const Command *command)
{
    const Input none = { 0 };
    if (command->packs && (command->goal == GOAL_EXECUTABLE || command->goal == GOAL_OBJECTS ||
                           command->goal == GOAL_TYPES))
        return compile_sources(command) &&
               job_run(command, (Input){ INPUT_UNIT, command->output }, step_pack);
    switch (command->goal) {
    case GOAL_EXECUTABLE:
        return compile_sources(command) &&
               (!has_linkable_input(command) || job_run(command, none, step_link));
    case GOAL_LIBRARY:
        return compile_sources(command) && job_run(command, none, step_archive);
    case GOAL_OBJECTS:
    case GOAL_SYNTAX:
    case GOAL_TYPES:
    case GOAL_SIGNATURE:
        return compile_sources(command);
    case GOAL_DEPENDENCIES:
        return job_run(command, none, step_depend);
    case GOAL_HELP:
    case GOAL_VERSION:
    case GOAL_BANNER:
    case GOAL_WHERE:
    case GOAL_CONFIG:
        return job_run(command, none, step_inform);
    }
    UNREACHABLE();
}

static bool parse(Compiler *reader, Command *command, int count, char **arguments)
{
    if (setjmp(reader->diag.escape) != 0)
        return false;
    command_parse(reader, command, count, arguments);
    return true;
}

int driver_run(int count, char **arguments)
{
    Compiler reader = { 0 };
    Command command;
    bool succeeded = parse(&reader, &command, count, arguments) && perform(&command);
    file_write_descriptor(STDERR_FILENO, reader.diag.output.data, reader.diag.output.length);
    buffer_free(&reader.diag.output);
    arena_release(&reader.arena);
    return succeeded ? 0 : DRIVER_FAILURE;
}
