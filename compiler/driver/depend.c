/* -depend: what ocamldep prints, as Makefile rules, module names or an order of compilation. */
#include "compiler/driver/steps.h"

#include "compiler/support/file_name.h"
#include "compiler/support/map.h"
#include "compiler/syntax/free_modules.h"

#include <ctype.h>
#include <string.h>

typedef enum { UNVISITED, VISITING, VISITED } Visit;

typedef struct {
    Input input;
    const Symbol *unit;
    ModuleNames uses;
    Visit visit;
} Source;

typedef struct {
    Job *job;
    Map interfaces, implementations; /* by unit */
} Sorter;

static Source scan(Job *job, Input input)
{
    Compiler *compiler = &job->compiler;
    const Options *options = compiler->options;
    Source source = { .input = input, .unit = source_unit_name(compiler, input.path) };
    source.uses = free_modules(compiler, source_parse(job, input), !options->no_alias_deps);
    arena_release(&compiler->front_arena);
    for (uint32_t i = 0; i < options->open_modules.count; i++)
        vec_push(&compiler->arena, &source.uses,
                 source_unit_name(compiler, options->open_modules.items[i]));
    return source;
}

/* As make reads a name. */
static void print_name(Job *job, const char *path, const char *extension)
{
    for (const char *end = file_name_extension(path); path < end; path++) {
        if (*path == ' ' || *path == '#' || *path == '$')
            buffer_add_char(&job->printed, *path == '$' ? '$' : '\\');
        buffer_add_char(&job->printed, *path);
    }
    buffer_add_text(&job->printed, extension);
}

static void print_modules(Job *job, const Source *source)
{
    print_name(job, source->input.path, file_name_extension(source->input.path));
    buffer_add_char(&job->printed, ':');
    for (uint32_t i = 0; i < source->uses.count; i++)
        buffer_format(&job->printed, " %s", source->uses.items[i]->text);
    buffer_add_char(&job->printed, '\n');
}

static bool has_sibling(Job *job, const char *path, const char *extension, Strings synonyms)
{
    for (uint32_t i = 0; i <= synonyms.count; i++)
        if (file_exists(file_name_with_extension(&job->compiler.arena, path,
                                                 i == 0 ? extension : synonyms.items[i - 1])))
            return true;
    return false;
}

static bool has_implementation(Job *job, const char *path)
{
    return has_sibling(job, path, ".ml", job->command->ml_synonyms);
}

static bool has_interface(Job *job, const char *path)
{
    return has_sibling(job, path, ".mli", job->command->mli_synonyms);
}

/* A path that is the unit's source but for its extension, or NULL if it is not the user's. */
static const char *locate(Job *job, const Symbol *unit)
{
    Strings folders = job->command->user_dirs;
    const int initials[] = { tolower((unsigned char)unit->text[0]), (unsigned char)unit->text[0] };
    for (uint32_t i = 0; i <= folders.count; i++) {
        for (size_t j = 0; j < COUNT_OF(initials); j++) {
            const char *path = arena_format(&job->compiler.arena, "%s%s%c%s.ml",
                                            i == 0 ? "" : folders.items[i - 1], i == 0 ? "" : "/",
                                            initials[j], unit->text + 1);
            if (has_implementation(job, path) || has_interface(job, path))
                return path;
        }
    }
    return NULL;
}

static void print_further(Job *job, const char *path, const char *extension)
{
    buffer_add_char(&job->printed, ' ');
    print_name(job, path, extension);
}

/* `object` is the extension of the file that comes with an inferred interface. A .cmx also needs
 * the .cmx of each unit that it may inline from. */
static void print_needs(Job *job, const char *path, bool inlines, const char *object)
{
    bool needs_object = inlines ? has_implementation(job, path)
                                : !has_interface(job, path) && !job->command->depend_all;
    if (!needs_object || job->command->depend_all)
        print_further(job, path, ".cmi");
    if (needs_object)
        print_further(job, path, object);
}

static void print_rule(Job *job, const Source *source, const char *target, const char *object)
{
    const char *own = source->input.path;
    bool inlines = strcmp(target, ".cmx") == 0;
    bool is_implementation = source->input.kind == INPUT_IMPLEMENTATION;
    bool is_declared = is_implementation && has_interface(job, own);
    bool names_all = is_implementation && job->command->depend_all;
    print_name(job, own, target);
    if (names_all && inlines)
        print_further(job, own, ".o");
    if (names_all && !is_declared)
        print_further(job, own, ".cmi");
    buffer_add_text(&job->printed, " :");
    for (uint32_t i = 0; i < source->uses.count; i++) {
        const Symbol *used = source->uses.items[i];
        const char *path = used == source->unit ? NULL : locate(job, used);
        if (path != NULL)
            print_needs(job, path, inlines, object);
    }
    if (is_declared)
        print_further(job, own, ".cmi");
    if (names_all)
        print_further(job, own, file_name_extension(own));
    buffer_add_char(&job->printed, '\n');
}

static void print_rules(Job *job, const Source *source)
{
    const Command *command = job->command;
    if (source->input.kind == INPUT_INTERFACE) {
        print_rule(job, source, ".cmi", command->depend_native ? ".cmx" : ".cmo");
        return;
    }
    if (!command->depend_native)
        print_rule(job, source, ".cmo", ".cmo");
    if (!command->depend_bytecode)
        print_rule(job, source, ".cmx", ".cmx");
}

static void print_sorted(Sorter *sorter, Source *source)
{
    if (source == NULL || source->visit == VISITED)
        return;
    Job *job = sorter->job;
    if (source->visit == VISITING)
        JOB_FAIL(job, "The files have no order: %s depends on itself through others",
                 source->input.path);
    source->visit = VISITING;
    bool is_interface = source->input.kind == INPUT_INTERFACE;
    if (!is_interface)
        print_sorted(sorter, map_get(&sorter->interfaces, MAP_KEY(source->unit)));
    for (uint32_t i = 0; i < source->uses.count; i++) {
        const Symbol *used = source->uses.items[i];
        if (used == source->unit)
            continue;
        Source *interface = map_get(&sorter->interfaces, MAP_KEY(used));
        print_sorted(sorter, interface);
        if (!is_interface || interface == NULL)
            print_sorted(sorter, map_get(&sorter->implementations, MAP_KEY(used)));
    }
    source->visit = VISITED;
    buffer_add_text(&job->printed, job->printed.length > 0 ? " " : "");
    print_name(job, source->input.path, file_name_extension(source->input.path));
}

static void print_order(Job *job, Source *sources, uint32_t count)
{
    Sorter sorter = { .job = job };
    for (Source *source = sources; source < sources + count; source++)
        map_put(&job->compiler.arena,
                source->input.kind == INPUT_INTERFACE ? &sorter.interfaces
                                                      : &sorter.implementations,
                MAP_KEY(source->unit), source);
    for (uint32_t i = 0; i < count; i++)
        print_sorted(&sorter, &sources[i]);
    buffer_add_char(&job->printed, '\n');
}

void step_depend(Job *job)
{
    const Command *command = job->command;
    Source *sources = ARENA_ARRAY(&job->compiler.arena, Source, command->inputs.count);
    uint32_t count = 0;
    job->compiler.diag.warnings = (WarningState){ 0 };
    for (uint32_t i = 0; i < command->inputs.count; i++) {
        Input input = command->inputs.items[i];
        if (input.kind == INPUT_IMPLEMENTATION || input.kind == INPUT_INTERFACE)
            sources[count++] = scan(job, input);
    }
    diag_set_source(&job->compiler.diag, NULL, (Bytes){ 0 });
    if (command->depend_sort) {
        print_order(job, sources, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        (command->depend_modules ? print_modules : print_rules)(job, &sources[i]);
}
