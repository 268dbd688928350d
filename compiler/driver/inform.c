/* What inlayc says of itself. Build tools read -config and -version as they read ocamlopt's. */
#include "compiler/driver/steps.h"

#include <errno.h>
#include <string.h>

/* That of the OCaml whose standard library was compiled. */
static const char *library_version(Job *job)
{
    Arena *arena = &job->compiler.arena;
    const char *path = arena_format(arena, "%s/VERSION", job->command->library);
    Bytes text;
    if (!file_read(arena, path, &text))
        JOB_FAIL(job, "Cannot read %s: %s", path, strerror(errno));
    return arena_string(arena, text.data, strcspn(text.data, "\n"));
}

static const char *stub_flags(Arena *arena)
{
    static const char *const flags[] = { C_STUB_FLAGS };
    const char *text = flags[0];
    for (size_t i = 1; i < COUNT_OF(flags); i++)
        text = arena_format(arena, "%s %s", text, flags[i]);
    return text;
}

static void print_config(Job *job)
{
    Arena *arena = &job->compiler.arena;
    const char *library = job->command->library, *flags = stub_flags(arena);
    const char *c_compiler = arena_format(arena, "cc %s", flags);
    const char *magic = "Inlay" INLAY_VERSION;
    const char *const settings[][2] = {
        { "version", library_version(job) },
        { "inlay_version", INLAY_VERSION },
        { "standard_library_default", library },
        { "standard_library", library },
        { "ccomp_type", "cc" },
        { "c_compiler", "cc" },
        { "ocamlc_cflags", flags },
        { "ocamlopt_cflags", flags },
        { "bytecomp_c_compiler", c_compiler },
        { "native_c_compiler", c_compiler },
        { "native_c_libraries", "-lm" },
        { "architecture", "amd64" },
        { "model", "default" },
        { "int_size", "63" },
        { "word_size", "64" },
        { "system", "linux" },
        { "asm", "as" },
        { "ext_exe", "" },
        { "ext_obj", ".o" },
        { "ext_asm", ".s" },
        { "ext_lib", ".a" },
        { "ext_dll", ".so" },
        { "os_type", "Unix" },
        { "default_executable_name", "a.out" },
        { "systhread_supported", "false" },
        { "host", "x86_64-pc-linux-gnu" },
        { "target", "x86_64-pc-linux-gnu" },
        { "flambda", "true" },
        { "safe_string", "true" },
        { "flat_float_array", "true" },
        { "supports_shared_libraries", "false" },
        { "exec_magic_number", magic },
        { "cmi_magic_number", magic },
        { "cmo_magic_number", magic },
        { "cma_magic_number", magic },
        { "cmx_magic_number", magic },
        { "cmxa_magic_number", magic },
        { "ast_impl_magic_number", magic },
        { "ast_intf_magic_number", magic },
        { "cmxs_magic_number", magic },
        { "cmt_magic_number", magic },
    };
    const char *wanted = job->command->config_variable;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (wanted == NULL)
            buffer_format(&job->printed, "%s: %s\n", settings[i][0], settings[i][1]);
        else if (strcmp(wanted, settings[i][0]) == 0)
            buffer_format(&job->printed, "%s\n", settings[i][1]);
    }
    if (job->printed.length == 0)
        JOB_FAIL(job, "The configuration has no variable %s; -config lists them", wanted);
}

void step_inform(Job *job)
{
    Goal goal = job->command->goal;
    if (goal == GOAL_HELP)
        command_help(&job->printed);
    else if (goal == GOAL_WHERE)
        buffer_format(&job->printed, "%s\n", job->command->library);
    else if (goal == GOAL_VERSION)
        buffer_format(&job->printed, "%s\n", library_version(job));
    else if (goal == GOAL_BANNER)
        buffer_format(&job->printed,
                      "inlayc %s (build %s), with the standard library of OCaml %s\n",
                      INLAY_VERSION, build_id(), library_version(job));
    else
        print_config(job);
}
