#include "compiler/driver/pack.h"

#include "compiler/driver/linker.h"
#include "compiler/driver/steps.h"
#include "compiler/support/file_name.h"

#include <errno.h>
#include <string.h>

static const char *member_file(Job *job, Input input)
{
    if (input.kind == INPUT_IMPLEMENTATION)
        return artifact_path(&job->compiler.arena, job->command, input, ".cmx");
    if (input.kind != INPUT_UNIT && input.kind != INPUT_COMPILED_INTERFACE)
        JOB_FAIL(job, "A pack cannot hold %s; list .cmx and .cmi files", input.path);
    return linker_find(job, input.path);
}

PackMembers pack_members(Job *job)
{
    Compiler *compiler = &job->compiler;
    const Command *command = job->command;
    PackMembers members = { 0 };
    Strings folders = { 0 };
    for (uint32_t i = 0; i < command->inputs.count; i++) {
        Input input = command->inputs.items[i];
        if (input.kind == INPUT_INTERFACE)
            continue;
        const char *path = member_file(job, input), *base = file_name_base(path);
        const Symbol *name = source_unit_name(compiler, path);
        if (name == compiler->module_name || pack_has_member(members, name))
            JOB_FAIL(job, "The pack or another of its members is also named %s, like %s",
                     name->text, path);
        bool is_implemented = input.kind != INPUT_COMPILED_INTERFACE || command->goal == GOAL_TYPES;
        vec_push(&compiler->arena, &members, (PackMember){ name, is_implemented });
        const char *folder =
            base == path ? "." : arena_string(&compiler->arena, path, (size_t)(base - path));
        if (folders.count == 0 || strcmp(vec_last(&folders), folder) != 0)
            vec_push(&compiler->arena, &folders, folder);
    }
    Options *options = arena_copy(&compiler->arena, compiler->options, sizeof *options);
    strings_append(&compiler->arena, &folders, options->include_dirs);
    options->include_dirs = folders;
    compiler->options = options;
    return members;
}

static void check_places(const Linker *linker)
{
    Job *job = linker->job;
    const Symbol *pack = job->compiler.unit_name;
    Map earlier = { 0 };
    for (uint32_t i = 0; i < linker->members.count; i++) {
        const Member *member = &linker->members.items[i];
        const LinkUnit *unit = &member->unit;
        if (!member->is_packed && (!symbol_is_within(unit->name, pack) ||
                                   strchr(unit->name->text + pack->length + 1, '.') != NULL))
            JOB_FAIL(job, "%s was not compiled with -for-pack %s", member->path, pack->text);
        for (uint32_t j = 0; j < unit->implementations.count; j++) {
            const Symbol *used = unit->implementations.items[j].name;
            if (symbol_is_within(used, pack) && map_get(&earlier, MAP_KEY(used)) == NULL)
                JOB_FAIL(job, "%s uses %s, which must come before it in the pack", member->path,
                         used->text);
        }
        map_put(linker->arena, &earlier, MAP_KEY(unit->name), member);
    }
}

/* Those of other units, each once: outside the pack, its members' names mean something else. */
static Dependencies outside_interfaces(const Linker *linker, PackMembers members)
{
    Dependencies outside = { 0 };
    Map skipped = { 0 };
    for (uint32_t i = 0; i < members.count; i++)
        map_put(linker->arena, &skipped, MAP_KEY(members.items[i].name), linker);
    for (uint32_t i = 0; i < linker->members.count; i++) {
        Dependencies used = linker->members.items[i].unit.interfaces;
        for (uint32_t j = 0; j < used.count; j++) {
            if (map_get(&skipped, MAP_KEY(used.items[j].name)) == NULL)
                vec_push(linker->arena, &outside, used.items[j]);
            map_put(linker->arena, &skipped, MAP_KEY(used.items[j].name), linker);
        }
    }
    return outside;
}

static void embed(Job *job, const Member *member, PackedUnits *packed)
{
    Compiler *compiler = &job->compiler;
    PackedUnits nested = link_unit_read(compiler, member->path).packed;
    for (uint32_t i = 0; i < nested.count; i++)
        vec_push(&compiler->arena, packed, nested.items[i]);
    PackedUnit own = { .name = member->unit.name };
    if (!file_read(&compiler->arena, member->path, &own.cmx))
        JOB_FAIL(job, "Cannot read %s: %s", member->path, strerror(errno));
    vec_push(&compiler->arena, packed, own);
}

Strings pack_link_members(Job *job, PackMembers members, LinkUnit *link)
{
    Linker linker = { .job = job, .arena = &job->compiler.arena };
    linker_add_inputs(&linker);
    check_places(&linker);
    Strings objects = { 0 };
    for (uint32_t i = 0; i < linker.members.count; i++) {
        const Member *member = &linker.members.items[i];
        if (member->is_packed)
            continue;
        embed(job, member, &link->packed);
        vec_push(linker.arena, &objects,
                 file_name_as_operand(linker.arena, linker_find(job, member->object)));
    }
    link->name = job->compiler.unit_name;
    vec_push(linker.arena, &linker.members,
             (Member){ *link, "the members' .cmi", .is_linked = true });
    linker_check(&linker, false);
    link->interfaces = outside_interfaces(&linker, members);
    return objects;
}

void pack_merge_objects(Job *job, Strings objects)
{
    Arena *arena = &job->compiler.arena;
    vec_push(arena, &objects, job_memory_file(job, buffer_bytes(&job->object)).path);
    vec_push(arena, &objects, "-nostdlib");
    vec_push(arena, &objects, "-r");
    Bytes merged = job_run_c_compiler(job, objects);
    job->object.length = 0;
    buffer_add(&job->object, merged.data, merged.length);
}
