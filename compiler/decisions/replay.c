#include "compiler/decisions/replay.h"

#include "compiler/decisions/log_format.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

enum { WARNING_INLINING_IMPOSSIBLE = 55 };

struct ReplayEntry {
    uint64_t id;
    Outcome outcome;
    Pass pass;        /* the first that may transform the site */
    bool is_optional; /* no warning if it cannot be honoured */
    Loc loc;          /* in the replay file */
};

static void add_entry(Replay *replay, Compiler *compiler, ReplayEntry entry)
{
    void **slot = map_slot(&compiler->arena, &replay->by_id, entry.id);
    if (*slot == NULL) {
        *slot = ARENA_NEW(&compiler->arena, ReplayEntry);
        vec_push(&compiler->arena, &replay->entries, *slot);
    }
    *(ReplayEntry *)*slot = entry;
}

/* Returns what is wrong with the record, or NULL. */
static const char *read_entry(Replay *replay, Compiler *compiler, const json_t *record, Loc loc)
{
    const char *id = json_string_value(json_object_get(record, "id"));
    const char *outcome = json_string_value(json_object_get(record, "outcome"));
    const char *pass = json_string_value(json_object_get(record, "pass"));
    if (id == NULL || outcome == NULL)
        return "expected a JSON object with an \"id\" and an \"outcome\"";
    ReplayEntry entry = { .loc = loc,
                          .is_optional = json_is_true(json_object_get(record, "optional")) };
    if (!outcome_parse(outcome, &entry.outcome))
        return "unknown outcome";
    if (pass != NULL && !pass_parse(pass, &entry.pass))
        return "unknown pass";

    const char *separator = strrchr(id, ID_SEPARATOR);
    if (separator == NULL ||
        !log_parse_hash((Bytes){ separator + 1, strlen(separator + 1) }, &entry.id) ||
        entry.id == 0) {
        diag_warn(&compiler->diag, WARNING_INLINING_IMPOSSIBLE, loc,
                  "This replay entry matches no site: ids have the form UNIT@HASH");
        return NULL;
    }
    /* Allocations follow from the other decisions, so a whole log can be replayed as it is. */
    const Symbol *unit = symbol_intern(compiler->symbols, id, (size_t)(separator - id));
    if (unit == compiler->unit_name && outcome_kind(entry.outcome) != SITE_ALLOC)
        add_entry(replay, compiler, entry);
    return NULL;
}

void replay_load(Replay *replay, Compiler *compiler)
{
    const char *path = compiler->options->replay_file;
    *replay = (Replay){ .simplify_follows = compiler->options->level >= LEVEL_O2 };
    if (path == NULL)
        return;
    Bytes rest;
    if (!file_read(&compiler->arena, path, &rest))
        diag_fail(&compiler->diag, (Loc){ 0 }, "Cannot read the replay file %s: %s", path,
                  strerror(errno));
    rest = file_text(rest);
    Loc loc = { .file = symbol_of(compiler->symbols, path) };
    for (Bytes line; log_next_line(&rest, &line);) {
        loc.end_line = ++loc.line;
        loc.end_column = (uint32_t)line.length;
        if (line.length == 0)
            continue;
        json_t *record = json_loadb(line.data, line.length, 0, NULL);
        const char *problem = read_entry(replay, compiler, record, loc);
        json_decref(record);
        if (problem != NULL)
            diag_fail(&compiler->diag, loc, "Bad replay entry: %s", problem);
    }
}

bool replay_lookup(const Replay *replay, const Origin *origin, Pass pass, Outcome *outcome)
{
    const ReplayEntry *entry = map_get(&replay->by_id, origin->id);
    if (entry == NULL || outcome_kind(entry->outcome) != origin->site->kind)
        return false;
    *outcome = entry->outcome;
    /* Acting in an earlier pass than the log did would change what the later one sees. */
    bool waits = pass < entry->pass && (pass == PASS_SIMPLIF || replay->simplify_follows);
    if (waits && entry->outcome == OUTCOME_LOOPIFIED)
        return false;
    if (waits && origin->site->kind == SITE_CALL)
        *outcome = OUTCOME_NOT_INLINED;
    return true;
}

void replay_report(const Replay *replay, Compiler *compiler, const LogFunctions *functions)
{
    if (replay->entries.count == 0)
        return;
    Map finals = { 0 };
    for (uint32_t i = 0; i < functions->count; i++) {
        const Decisions *decisions = &functions->items[i]->decisions;
        for (uint32_t j = 0; j < decisions->count; j++) {
            const Decision *decision = decisions->items[j];
            const Decision *earlier = map_get(&finals, decision->origin->id);
            if (earlier == NULL || earlier->pass < decision->pass ||
                (earlier->pass == decision->pass && earlier->function == NULL))
                map_put(&compiler->arena, &finals, decision->origin->id, decision);
        }
    }
    for (uint32_t i = 0; i < replay->entries.count; i++) {
        const ReplayEntry *entry = replay->entries.items[i];
        if (entry->is_optional)
            continue;
        const Decision *final = map_get(&finals, entry->id);
        if (final == NULL)
            diag_warn(&compiler->diag, WARNING_INLINING_IMPOSSIBLE, entry->loc,
                      "This replay entry matches no site of %s", compiler->unit_name->text);
        else if (final->outcome != entry->outcome)
            diag_warn(&compiler->diag, WARNING_INLINING_IMPOSSIBLE, final->origin->site->loc,
                      "Cannot replay the outcome \"%s\" (%s, line %u): %s",
                      outcome_key(entry->outcome), entry->loc.file->text, entry->loc.line,
                      reason_text(final->reason));
    }
}
