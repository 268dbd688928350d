/* The passes, in order, from a source file to its artifacts. */
#include "compiler/driver/steps.h"

#include "compiler/backend/backend.h"
#include "compiler/convert/convert.h"
#include "compiler/convert/unit_log.h"
#include "compiler/cps/check.h"
#include "compiler/cps/export.h"
#include "compiler/cps/finish.h"
#include "compiler/cps/print.h"
#include "compiler/decisions/log_format.h"
#include "compiler/decisions/replay.h"
#include "compiler/driver/pack.h"
#include "compiler/inlining/inliner.h"
#include "compiler/lambda/dump.h"
#include "compiler/lambda/translate.h"
#include "compiler/simplify/simplify.h"
#include "compiler/support/file_name.h"
#include "compiler/support/hash.h"
#include "compiler/syntax/parse.h"

#include <ctype.h>

enum { WARNING_BAD_MODULE_NAME = 24 };

static const char *output_path(Job *job, const char *extension)
{
    return artifact_path(&job->compiler.arena, job->command, job->input, extension);
}

/* A fatal warning lets its pass finish, and stops the job here. */
static void end_pass(Job *job, const char *pass)
{
    job_time(job, pass);
    job_flush(job);
    if (job->compiler.diag.failed)
        longjmp(job->compiler.diag.escape, 1);
}

static void name_unit(Job *job)
{
    Compiler *compiler = &job->compiler;
    const Symbol *name = compiler->module_name =
        source_unit_name(compiler, output_path(job, ".cmi"));
    const char *pack = compiler->options->pack;
    if (pack != NULL && parse_module_path(compiler, pack) == NULL)
        JOB_FAIL(job, "-for-pack takes the name of a module, not %s", pack);
    compiler->unit_name =
        pack != NULL ? symbol_format(compiler->symbols, "%s.%s", pack, name->text) : name;
    bool is_valid = isupper((unsigned char)name->text[0]);
    for (const char *next = name->text; *next != '\0'; next++)
        is_valid &= isalnum((unsigned char)*next) || *next == '_' || *next == '\'';
    if (!is_valid)
        diag_warn(&compiler->diag, WARNING_BAD_MODULE_NAME, (Loc){ 0 },
                  "bad source file name: \"%s\" is not a valid module name.", name->text);
}

/* The compiled interface that an implementation must meet, or NULL if it has none. */
static const char *declared_interface(Job *job)
{
    Arena *arena = &job->compiler.arena;
    const char *source =
        file_name_with_extension(arena, job->input.path, job->command->interface_suffix);
    if (!file_exists(source))
        return NULL;
    const char *beside = output_path(job, ".cmi");
    const char *found = file_exists(beside) ? beside : job_find(job, file_name_base(beside));
    if (found == NULL)
        JOB_FAIL(job, "Could not find the .cmi file for interface %s.", source);
    return found;
}

static bool is_call_kept(const void *replay, const Origin *call)
{
    Outcome outcome;
    return replay_lookup(replay, call, PASS_SIMPLIF, &outcome) && outcome == OUTCOME_NOT_INLINED;
}

static LambdaUnit *translate(Job *job, const TypedUnit *typed, AstHash hash)
{
    Compiler *compiler = &job->compiler;
    LambdaUnit *lambda = ARENA_NEW(&compiler->front_arena, LambdaUnit);
    lambda->compiler = compiler;
    lambda->sites = ARENA_NEW(&compiler->arena, SiteTable);
    lambda->sites->compiler = compiler;
    if (compiler->options->replay_file != NULL) {
        Replay *replay = ARENA_NEW(&compiler->arena, Replay);
        replay_load(replay, compiler);
        lambda->replay = replay;
        lambda->is_call_kept = is_call_kept;
    }
    if (compiler->options->pack != NULL || job->command->packs)
        lambda->unit_of_module = link_unit_name;
    translate_unit(lambda, typed, hash);
    if (compiler->options->dump_lambda)
        lambda_dump(&compiler->diag.output, lambda);
    end_pass(job, "lambda");
    return lambda;
}

static LinkUnit link_information(Job *job, const TypedUnit *typed)
{
    Compiler *compiler = &job->compiler;
    LinkUnit link = { .link_all = job->command->link_all };
    vec_push(&compiler->arena, &link.interfaces,
             (Dependency){ compiler->module_name, typed->digest });
    InterfaceImports imports = typed_unit_imports(typed);
    for (uint32_t i = 0; i < imports.count; i++)
        vec_push(&compiler->arena, &link.interfaces,
                 (Dependency){ imports.items[i].name, imports.items[i].digest });
    return link;
}

static void end_ir_pass(Job *job, Unit *unit, const char *pass, bool is_dumped)
{
    if (is_dumped)
        print_unit(&job->compiler.diag.output, unit);
    end_pass(job, pass);
    if (job->compiler.options->check_ir)
        check_unit(unit, pass);
}

static Unit *optimise(Job *job, const LambdaUnit *lambda)
{
    const Options *options = job->compiler.options;
    Unit *unit = convert_unit(lambda);
    arena_release(&job->compiler.front_arena);
    end_ir_pass(job, unit, "closure_conversion", options->dump_raw_flambda);
    if (options->level >= LEVEL_O2) {
        simplify_unit(unit);
        end_ir_pass(job, unit, "simplify", false);
    }
    unit_finish(unit);
    inliner_warn(unit);
    if (options->dump_flambda)
        print_unit(&job->compiler.diag.output, unit);
    return unit;
}

/* Fills the job's object, assembly and log, and returns the .cmx. */
static Bytes generate(Job *job, Unit *unit, LinkUnit *link)
{
    const Options *options = job->compiler.options;
    LogUnit *log = unit_log_is_needed(options) ? unit_log_gather(unit) : NULL;
    Bytes exported = export_unit(unit, link);
    end_pass(job, "export");
    backend_compile(unit, log, &job->object, options->keep_assembly ? &job->assembly : NULL);
    end_pass(job, "backend");
    if (options->inlining_report) {
        unit_log_write(unit, log, &job->log);
        end_pass(job, "log");
    }
    return exported;
}

/* Whenever this stops, a log or a .cmx that exists describes the object beside it. The lock
 * keeps that true of rival compilations. */
static void write_unit(Job *job, Bytes cmi, Bytes cmx)
{
    const Command *command = job->command;
    job_lock_folder(job, output_path(job, ".o"));
    job_remove(job, output_path(job, LOG_SUFFIX));
    job_remove(job, output_path(job, ".cmx"));
    if (cmi.length > 0)
        job_write(job, output_path(job, ".cmi"), cmi);
    if (command->options.keep_assembly)
        job_write(job, output_path(job, ".s"), buffer_bytes(&job->assembly));
    if (command->embeds_log)
        log_embed(&job->object, buffer_bytes(&job->log));
    job_write(job, output_path(job, ".o"), buffer_bytes(&job->object));
    if (command->options.inlining_report && !command->embeds_log)
        job_write(job, output_path(job, LOG_SUFFIX), buffer_bytes(&job->log));
    job_write(job, output_path(job, ".cmx"), cmx);
    job_time(job, "output");
}

/* `members` is empty unless the unit is a pack. */
static void compile_implementation(Job *job, const TypedUnit *typed, AstHash hash,
                                   PackMembers members)
{
    Bytes cmi = typed->cmi;
    if (cmi.length > 0)
        cmi.data = arena_copy(&job->compiler.arena, cmi.data, cmi.length);
    LambdaUnit *lambda = translate(job, typed, hash);
    LinkUnit link = link_information(job, typed);
    Strings objects = members.count > 0 ? pack_link_members(job, members, &link) : (Strings){ 0 };
    Bytes cmx = generate(job, optimise(job, lambda), &link);
    if (objects.count > 0)
        pack_merge_objects(job, objects);
    write_unit(job, cmi, cmx);
}

static void compile_typed(Job *job, const TypedUnit *typed, AstHash hash, PackMembers members)
{
    end_pass(job, "typing");
    if (typed->module != NULL && job->command->goal != GOAL_TYPES)
        compile_implementation(job, typed, hash, members);
    else if (typed->cmi.length > 0)
        job_write(job, output_path(job, ".cmi"), typed->cmi);
}

void step_compile(Job *job)
{
    Compiler *compiler = &job->compiler;
    Goal goal = job->command->goal;
    bool is_interface = job->input.kind == INPUT_INTERFACE;
    const AstUnit *syntax = source_parse(job, job->input);
    name_unit(job);
    end_pass(job, "parsing");
    if (goal == GOAL_SYNTAX)
        return;
    if (goal == GOAL_SIGNATURE) {
        buffer_add_text(&job->printed, type_and_print(compiler, syntax, is_interface));
        return;
    }
    const TypedUnit *typed = is_interface
                                 ? type_interface(compiler, syntax)
                                 : type_implementation(compiler, syntax, declared_interface(job));
    compile_typed(job, typed, syntax->hash, (PackMembers){ 0 });
}

void step_pack(Job *job)
{
    Compiler *compiler = &job->compiler;
    diag_set_source(&compiler->diag, symbol_of(compiler->symbols, output_path(job, ".pack")),
                    (Bytes){ "", 0 });
    name_unit(job);
    PackMembers members = pack_members(job);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < members.count; i++)
        hash = hash_combine(hash, members.items[i].name->hash);
    compile_typed(job, type_packed_units(compiler, members, declared_interface(job)),
                  (AstHash){ hash, hash, hash }, members);
}

void step_compile_c(Job *job)
{
    const Command *command = job->command;
    Arena *arena = &job->compiler.arena;
    const char *fixed[] = { "-c", C_STUB_FLAGS, command->options.debug ? "-g" : "-g0" };
    Strings arguments = { fixed, COUNT_OF(fixed), COUNT_OF(fixed) };
    strings_append(arena, &arguments, command->c_options);
    for (uint32_t i = 0; i < command->user_dirs.count; i++)
        vec_push(arena, &arguments, arena_format(arena, "-I%s", command->user_dirs.items[i]));
    vec_push(arena, &arguments, arena_format(arena, "-I%s", command->library));
    vec_push(arena, &arguments, file_name_as_operand(arena, job->input.path));
    job_write(job, output_path(job, ".o"), job_run_c_compiler(job, arguments));
}
