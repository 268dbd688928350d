/* Executables and libraries: choosing the units, checking that they agree, and calling cc. */
#include "compiler/driver/steps.h"

#include "compiler/backend/backend.h"
#include "compiler/cps/finish.h"
#include "compiler/driver/archive.h"
#include "compiler/driver/linker.h"
#include "compiler/support/file_name.h"

#include <errno.h>
#include <string.h>

/* The file that first relied on a digest. */
typedef struct {
    const char *path;
    uint64_t digest;
} Witness;

const char *linker_find(Job *job, const char *name)
{
    const char *path = job_find(job, name);
    if (path == NULL)
        JOB_FAIL(job, "Cannot find file %s", name);
    return path;
}

/* They are linked with their pack or not at all, and it answers for the interfaces they used. */
static void add_packed_units(Linker *linker, Member *pack)
{
    PackedUnits packed = pack->unit.packed;
    pack->unit.packed = (PackedUnits){ 0 };
    for (uint32_t i = 0; i < packed.count; i++) {
        Member member = *pack;
        member.unit = link_unit_decode(wire_open_bytes(&linker->job->compiler, linker->arena,
                                                       pack->path, WIRE_UNIT, packed.items[i].cmx));
        member.unit.interfaces = (Dependencies){ 0 };
        member.unit.packed = (PackedUnits){ 0 };
        member.is_packed = true;
        pack->unit.link_all |= member.unit.link_all;
        vec_push(linker->arena, &pack->unit.implementations,
                 (Dependency){ member.unit.name, member.unit.digest });
        vec_push(linker->arena, &linker->members, member);
    }
}

static void add_unit(Linker *linker, const char *name)
{
    const char *path = linker_find(linker->job, name);
    Member member = { link_unit_read(&linker->job->compiler, path), path,
                      file_name_with_extension(linker->arena, path, ".o"), .is_linked = true };
    add_packed_units(linker, &member);
    vec_push(linker->arena, &linker->members, member);
}

static void add_library(Linker *linker, const char *name)
{
    const Command *command = linker->job->command;
    const char *path = linker_find(linker->job, name);
    if (command->goal == GOAL_LIBRARY)
        JOB_FAIL(linker->job, "A library cannot hold the library %s; list its .cmx files", path);
    const char *object = file_name_with_extension(linker->arena, path, ".a");
    LinkLibrary library = link_library_read(&linker->job->compiler, path);
    for (uint32_t i = 0; i < library.units.count; i++) {
        LinkUnit unit = library.units.items[i];
        vec_push(linker->arena, &linker->members,
                 (Member){ unit, path, object, .is_linked = unit.link_all || command->link_all });
    }
    if (command->no_autolink)
        return;
    strings_append(linker->arena, &linker->c_options, library.c_options);
    strings_append(linker->arena, &library.c_objects, linker->remembered_objects);
    linker->remembered_objects = library.c_objects;
}

void linker_add_inputs(Linker *linker)
{
    const Command *command = linker->job->command;
    Arena *arena = linker->arena;
    for (uint32_t i = 0; i < command->inputs.count; i++) {
        Input input = command->inputs.items[i];
        switch (input.kind) {
        case INPUT_IMPLEMENTATION:
            add_unit(linker, artifact_path(arena, command, input, ".cmx"));
            break;
        case INPUT_UNIT:
            add_unit(linker, input.path);
            break;
        case INPUT_LIBRARY:
            add_library(linker, input.path);
            break;
        case INPUT_C:
            vec_push(arena, &linker->c_objects,
                     file_name_as_operand(arena, artifact_path(arena, command, input, ".o")));
            break;
        case INPUT_C_OBJECT:
            vec_push(arena, &linker->c_objects, input.path);
            break;
        case INPUT_INTERFACE:
        case INPUT_COMPILED_INTERFACE:
            break;
        }
    }
    strings_append(arena, &linker->c_options, command->c_options);
}

static _Noreturn void fail_missing(Linker *linker, const Member *user, const Symbol *name)
{
    for (const Member *later = user; later <= &vec_last(&linker->members); later++)
        if (later->unit.name == name)
            JOB_FAIL(linker->job, "Wrong link order: %s (%s) uses %s, so %s must come before it",
                     user->unit.name->text, user->path, name->text, later->path);
    JOB_FAIL(linker->job, "No implementation provided for module %s, referenced from %s (%s)",
             name->text, user->unit.name->text, user->path);
}

/* A library gives the units that something after it needs. */
static void choose_members(Linker *linker)
{
    Map needed = { 0 };
    for (uint32_t i = linker->members.count; i-- > 0;) {
        Member *member = &linker->members.items[i];
        void **is_needed = map_slot(linker->arena, &needed, MAP_KEY(member->unit.name));
        member->is_linked |= *is_needed != NULL;
        *is_needed = NULL;
        Dependencies uses = member->unit.implementations;
        for (uint32_t j = 0; member->is_linked && j < uses.count; j++)
            map_put(linker->arena, &needed, MAP_KEY(uses.items[j].name), member);
    }
}

static void check_digest(Linker *linker, Map *witnesses, const Member *member,
                         Dependency dependency, const char *what)
{
    if (dependency.digest == 0)
        return;
    Witness **slot = (Witness **)map_slot(linker->arena, witnesses, MAP_KEY(dependency.name));
    if (*slot == NULL)
        *slot = arena_copy(linker->arena, &(Witness){ member->path, dependency.digest },
                           sizeof(Witness));
    if ((*slot)->digest != dependency.digest)
        JOB_FAIL(
            linker->job,
            "Files %s and %s make inconsistent assumptions over %s %s; recompile the older one",
            member->path, (*slot)->path, what, dependency.name->text);
}

void linker_check(Linker *linker, bool is_complete)
{
    Map interfaces = { 0 }, implementations = { 0 }, defined = { 0 };
    for (uint32_t i = 0; i < linker->members.count; i++) {
        const Member *member = &linker->members.items[i];
        const LinkUnit *unit = &member->unit;
        if (!member->is_linked)
            continue;
        const Member *namesake = map_get(&defined, MAP_KEY(unit->name));
        if (namesake != NULL)
            JOB_FAIL(linker->job, "Files %s and %s both define a module named %s", namesake->path,
                     member->path, unit->name->text);
        map_put(linker->arena, &defined, MAP_KEY(unit->name), member);
        for (uint32_t j = 0; j < unit->interfaces.count; j++)
            check_digest(linker, &interfaces, member, unit->interfaces.items[j], "interface");
        check_digest(linker, &implementations, member, (Dependency){ unit->name, unit->digest },
                     "implementation");
        for (uint32_t j = 0; j < unit->implementations.count; j++) {
            Dependency used = unit->implementations.items[j];
            if (is_complete && map_get(&defined, MAP_KEY(used.name)) == NULL)
                fail_missing(linker, member, used.name);
            check_digest(linker, &implementations, member, used, "implementation");
        }
    }
}

/* The start-up object, then the units' objects. Users come first, as archives require. */
static void add_objects(Linker *linker, Strings *arguments)
{
    Job *job = linker->job;
    VEC(const Symbol *) names = { 0 };
    Strings objects = { 0 };
    for (uint32_t i = 0; i < linker->members.count; i++) {
        const Member *member = &linker->members.items[i];
        if (!member->is_linked)
            continue;
        vec_push(linker->arena, &names, member->unit.name);
        if (objects.count == 0 || vec_last(&objects) != member->object)
            vec_push(linker->arena, &objects, member->object);
    }
    backend_startup(&job->compiler, names.items, names.count, &job->object);
    vec_push(linker->arena, arguments, job_memory_file(job, buffer_bytes(&job->object)).path);
    while (objects.count > 0) {
        const char *object = vec_pop(&objects);
        if (!file_exists(object))
            JOB_FAIL(job, "Cannot find file %s", object);
        vec_push(linker->arena, arguments, file_name_as_operand(linker->arena, object));
    }
}

static Strings link_arguments(Linker *linker)
{
    const Command *command = linker->job->command;
    Arena *arena = linker->arena;
    Strings arguments = { 0 };
    vec_push(arena, &arguments, "-no-pie");
    for (uint32_t i = 0; i < command->options.include_dirs.count; i++)
        vec_push(arena, &arguments,
                 arena_format(arena, "-L%s", command->options.include_dirs.items[i]));
    strings_append(arena, &arguments, linker->c_options);
    add_objects(linker, &arguments);
    strings_append(arena, &arguments, linker->c_objects);
    strings_append(arena, &arguments, linker->remembered_objects);
    vec_push(arena, &arguments, arena_format(arena, "%s/libinlayrt.a", command->library));
    vec_push(arena, &arguments, "-lm");
    return arguments;
}

void step_link(Job *job)
{
    const Command *command = job->command;
    Linker linker = { .job = job, .arena = &job->compiler.arena };
    const char *folder =
        command->no_standard_dir ? "" : arena_format(linker.arena, "%s/", command->library);
    if (!command->options.no_pervasives)
        add_library(&linker, arena_format(linker.arena, "%sstdlib.cmxa", folder));
    linker_add_inputs(&linker);
    if (!command->options.no_pervasives)
        add_unit(&linker, arena_format(linker.arena, "%sstd_exit.cmx", folder));
    choose_members(&linker);
    linker_check(&linker, true);
    Bytes executable = job_run_c_compiler(job, link_arguments(&linker));
    job_write_executable(job, command->output == NULL ? "a.out" : command->output, executable);
    job_time(job, "link");
}

void step_archive(Job *job)
{
    const Command *command = job->command;
    Linker linker = { .job = job, .arena = &job->compiler.arena };
    if (command->output == NULL)
        JOB_FAIL(job, "-a needs the library's name: add -o NAME.cmxa");
    linker_add_inputs(&linker);
    linker_check(&linker, false);
    LinkLibrary library = { .c_objects = linker.c_objects, .c_options = linker.c_options };
    ArchiveMembers objects = { 0 };
    for (uint32_t i = 0; i < linker.members.count; i++) {
        Member member = linker.members.items[i];
        member.unit.link_all |= command->link_all;
        vec_push(linker.arena, &library.units, member.unit);
        if (member.is_packed)
            continue;
        ArchiveMember object = { .name = file_name_base(member.object),
                                 .symbol = unit_symbol(job->compiler.symbols, member.unit.name,
                                                       UNIT_TABLE_SUFFIX) };
        if (!file_read(linker.arena, member.object, &object.contents))
            JOB_FAIL(job, "Cannot read %s: %s", member.object, strerror(errno));
        vec_push(linker.arena, &objects, object);
    }
    archive_write(&job->object, objects);
    job_lock_folder(job, command->output);
    job_remove(job, command->output);
    job_write(job, file_name_with_extension(linker.arena, command->output, ".a"),
              buffer_bytes(&job->object));
    job_write(job, command->output, link_library_encode(&job->compiler, &library));
}
