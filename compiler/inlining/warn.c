/* Warning 55, from the calls that survive and the verdicts that kept them. */
#include "compiler/inlining/inliner.h"

enum { WARNING_INLINING_IMPOSSIBLE = 55 };

/* The attribute that a call still carries in vain, or NULL. */
static const char *unmet_request(const CallAttributes *attributes, bool is_specialised)
{
    if (attributes->inlined == INLINED_ALWAYS)
        return "inlined";
    if (attributes->inlined == INLINED_UNROLL && attributes->unroll > 0)
        return "unrolled";
    return attributes->specialised == REQUEST_ALWAYS && !is_specialised ? "specialised" : NULL;
}

void inliner_warn_at(Unit *unit, const Origin *call, const CallAttributes *attributes,
                     bool is_specialised, Reason reason)
{
    Compiler *compiler = unit->compiler;
    for (uint32_t i = 0; i < attributes->links; i++)
        call = call->via;
    const Site *site = call->site;
    const char *request = unmet_request(attributes, is_specialised);
    if (request == NULL || compiler->options->level == LEVEL_O0 ||
        site->loc.file != compiler->diag.source_name ||
        map_get(&unit->warned_sites, site->id) != NULL)
        return;
    map_put(&compiler->arena, &unit->warned_sites, site->id, site);
    bool lacks_argument = reason == REASON_RECURSIVE && attributes->specialised == REQUEST_ALWAYS;
    diag_warn(&compiler->diag, WARNING_INLINING_IMPOSSIBLE, site->loc,
              "Cannot honour [@%s]: %s%s (%s).", request, reason_text(reason),
              lacks_argument ? ", and was not copied for a known invariant argument" : "",
              reason_key(reason));
}

static const Decision *last_verdict(Arena *arena, Map *verdicts, const Code *code,
                                    const Origin *origin)
{
    bool is_indexed = verdicts->count > 0;
    for (uint32_t i = 0; !is_indexed && i < code->decisions.count; i++)
        map_put(arena, verdicts, MAP_KEY(code->decisions.items[i]->origin),
                code->decisions.items[i]);
    return map_get(verdicts, MAP_KEY(origin));
}

static void warn_in(Unit *unit, const Code *code)
{
    Map verdicts = { 0 };
    for (uint32_t c = 0; c < code->body->conts.count; c++) {
        for (const Let *let = code->body->conts.items[c]->first; let != NULL; let = let->next) {
            if (!let_is_call(let) || let->attributes == NULL || let->origin == NULL)
                continue;
            const Decision *verdict =
                last_verdict(&unit->compiler->scratch, &verdicts, code, let->origin);
            if (verdict != NULL)
                inliner_warn_at(unit, let->origin, let->attributes,
                                verdict->outcome == OUTCOME_SPECIALISED, verdict->reason);
        }
    }
}

void inliner_warn(Unit *unit)
{
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    for (uint32_t i = 0; i < unit->live_codes.count; i++)
        warn_in(unit, unit->live_codes.items[i]);
    arena_rewind(scratch, mark);
}
