#include "compiler/convert/unit_log.h"

#include "compiler/convert/verdicts.h"
#include "compiler/cps/import.h"
#include "compiler/cps/print.h"
#include "compiler/decisions/replay.h"
#include "compiler/inlining/cost.h"

#include <string.h>

bool unit_log_is_needed(const Options *options)
{
    return options->inlining_report || options->inlining_profile || options->replay_file != NULL;
}

/* Stubs and copies that are not emitted count only if they left something in other code. */
static bool is_logged(const Code *code)
{
    if (code->symbol != NULL)
        return true;
    if (code->role == ROLE_WRAPPER)
        return false;
    return code->converted != NULL ||
           (code->state == CODE_DONE && (code->was_inlined || code->was_inherited));
}

static LogFunction *describe(Unit *unit, const Code *code)
{
    LogFunction *function = ARENA_NEW(&unit->compiler->arena, LogFunction);
    *function = (LogFunction){
        .name = code->name,
        .definition = code->definition,
        .copied_at = code->via,
        .role = code->role == ROLE_WRAPPER ? "wrapper" : NULL,
        .symbol = code->symbol,
        .size_before = code->size_before,
        .size = code->summary.size,
        .allocates_in_caller_region = code->summary.allocates_in_caller_region,
    };
    return function;
}

static LogUnit *gather_functions(Unit *unit)
{
    Compiler *compiler = unit->compiler;
    LogUnit *log = ARENA_NEW(&compiler->arena, LogUnit);
    log->compiler = compiler;
    log->name = unit->initialiser->name;
    log->definitions = unit->sites->definitions;
    Map wrapper_counts = { 0 };
    for (uint32_t i = 0; i < unit->codes.count; i++) {
        const Code *code = unit->codes.items[i];
        if (!is_logged(code))
            continue;
        LogFunction *function = describe(unit, code);
        function->decisions = verdicts_gather(unit, code, &wrapper_counts);
        vec_push(&compiler->arena, &log->functions, function);
    }
    return log;
}

LogUnit *unit_log_gather(Unit *unit)
{
    LogUnit *log = gather_functions(unit);
    if (unit->replay != NULL)
        replay_report(unit->replay, unit->compiler, &log->functions);
    return log;
}

/* ---- What only the log itself needs ---- */

/* The link of `origin` that stands in the function's own source, or NULL if it is that link. */
static const Origin *outermost_call(const Code *code, const Origin *origin)
{
    uint32_t own_depth = code->via != NULL ? code->via->depth + 1 : 0;
    while (origin != NULL && origin->depth > own_depth)
        origin = origin->via;
    return origin;
}

static void add_size(Unit *unit, const Code *code, LogFunction *function, const Loc *loc,
                     const Origin *origin, uint32_t size)
{
    const Origin *call = outermost_call(code, origin);
    if (call != NULL && call != code->via)
        loc = &call->site->loc;
    const Loc *home = &code->definition->loc;
    uint32_t line = loc != NULL && loc->file == home->file ? loc->line : home->line;
    if (function->lines.count > 0 && vec_last(&function->lines).line == line)
        vec_last(&function->lines).size += size;
    else
        vec_push(&unit->compiler->arena, &function->lines, (LogLine){ line, size });
}

static void add_lines(Unit *unit, const Code *code, LogFunction *function)
{
    for (uint32_t c = 0; c < code->body->conts.count; c++) {
        const Cont *cont = code->body->conts.items[c];
        for (const Let *let = cont->first; let != NULL; let = let->next)
            add_size(unit, code, function, let->loc, let->origin, cost_of_let(let));
        add_size(unit, code, function, cont->exit.loc, cont->exit.origin,
                 cost_of_exit(&cont->exit));
    }
}

static void add_c_calls(Unit *unit, const Code *code, LogFunction *function)
{
    Arena *arena = &unit->compiler->arena;
    Map seen = { 0 };
    for (uint32_t c = 0; c < code->body->conts.count; c++)
        for (const Let *let = code->body->conts.items[c]->first; let != NULL; let = let->next)
            if (let->op == OP_C_CALL && let->foreign->may_allocate &&
                map_count(arena, &seen, MAP_KEY(let->foreign->symbol)) == 1)
                vec_push(arena, &function->c_calls, let->foreign->symbol);
}

static void add_inlined(Unit *unit, Code *code, LogFunction *function)
{
    const Body *body = code_body(unit, code);
    for (uint32_t c = 0; body != NULL && c < body->conts.count; c++) {
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next) {
            if (!let_marks_inlining(let))
                continue;
            LogInlined inlined = {
                .name = let->name,
                .definition = map_get(&unit->inlined_definitions, MAP_KEY(let->name)),
                .size = (uint32_t)let->imm,
                .direct = let->origin->site->owner->name == code->definition->name ||
                          outermost_call(code, let->origin) == let->origin,
            };
            vec_push(&unit->compiler->arena, &function->inlined, inlined);
        }
    }
}

/* The texts follow one another in `texts`, which may still move: see place_stages. */
static void add_stage(Unit *unit, const Code *code, LogFunction *function, Pass pass, Buffer *texts)
{
    size_t start = texts->length;
    print_body(texts, unit, code, pass == PASS_SIMPLIFY ? code->body : code->converted);
    LogStage stage = { pass_key(pass), { NULL, texts->length - start } };
    vec_push(&unit->compiler->arena, &function->stages, stage);
}

static void add_stages(Unit *unit, const Code *code, LogFunction *function, Buffer *texts)
{
    if (code->converted != NULL)
        add_stage(unit, code, function, PASS_CLOSURE_CONVERSION, texts);
    if (code->state == CODE_DONE)
        add_stage(unit, code, function, PASS_SIMPLIFY, texts);
    if (code->assembly != NULL)
        vec_push(&unit->compiler->arena, &function->stages,
                 (LogStage){ "assembly", { code->assembly, strlen(code->assembly) } });
}

static void place_stages(const LogFunctions *functions, const char *texts)
{
    for (uint32_t f = 0; f < functions->count; f++) {
        for (uint32_t i = 0; i < functions->items[f]->stages.count; i++) {
            Bytes *text = &functions->items[f]->stages.items[i].text;
            if (text->data == NULL) {
                text->data = texts;
                texts += text->length;
            }
        }
    }
}

/* The function proper stands for its name, rather than its wrapper or a specialised copy. */
static uint32_t rank_as_callee(const Code *code)
{
    return code->role == ROLE_WRAPPER ? 0 : code->summary.is_specialised ? 1 : 2;
}

static void add_imported(Unit *unit, LogUnit *log)
{
    Arena *arena = &unit->compiler->arena;
    Codes codes = import_codes(unit);
    Map by_name = { 0 };
    for (uint32_t i = 0; i < codes.count; i++) {
        Code **best = (Code **)map_slot(arena, &by_name, MAP_KEY(codes.items[i]->name));
        if (*best == NULL || rank_as_callee(codes.items[i]) > rank_as_callee(*best))
            *best = codes.items[i];
    }
    for (uint32_t f = 0; f < log->functions.count; f++) {
        const Decisions *decisions = &log->functions.items[f]->decisions;
        for (uint32_t i = 0; i < decisions->count; i++) {
            const Decision *decision = decisions->items[i];
            Code *callee = decision->origin->site->kind == SITE_CALL && decision->function != NULL
                               ? map_get(&by_name, MAP_KEY(decision->function))
                               : NULL;
            if (callee == NULL)
                continue;
            map_put(arena, &by_name, MAP_KEY(callee->name), NULL);
            vec_push(arena, &log->imported, describe(unit, callee));
            add_inlined(unit, callee, vec_last(&log->imported));
        }
    }
}

void unit_log_write(Unit *unit, LogUnit *log, Buffer *out)
{
    Dependencies imports = import_dependencies(unit);
    for (uint32_t i = 0; i < imports.count; i++)
        vec_push(&unit->compiler->arena, &log->imports, imports.items[i].name);
    add_imported(unit, log);
    Buffer texts = { 0 };
    LogFunction **next = log->functions.items;
    for (uint32_t i = 0; i < unit->codes.count; i++) {
        Code *code = unit->codes.items[i];
        if (!is_logged(code))
            continue;
        LogFunction *function = *next++;
        function->bytes = code->bytes;
        add_lines(unit, code, function);
        add_c_calls(unit, code, function);
        add_inlined(unit, code, function);
        add_stages(unit, code, function, &texts);
    }
    place_stages(&log->functions, texts.data);
    log_write(log, out);
    buffer_free(&texts);
}
