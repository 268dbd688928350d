/* Warning 55, from the calls that survive and the verdicts that kept them. */
#include "compiler/inlining/inliner.h"

enum { WARNING_INLINING_IMPOSSIBLE = 55 };

/* The attribute that `call` still carries in vain, or NULL. */
static const char *unmet_request(const Let *call)
{
    const CallAttributes *attributes = call->attributes;
    if (attributes->inlined == INLINED_ALWAYS)
        return "inlined";
    if (attributes->inlined == INLINED_UNROLL && attributes->unroll > 0)
        return "unrolled";
    bool is_specialised = call->op == OP_CALL && call->callee->summary.is_specialised;
    return attributes->specialised == REQUEST_ALWAYS && !is_specialised ? "specialised" : NULL;
}

static const Decision *last_verdict(Arena *arena, Map *verdicts, const Code *code,
                                    const Origin *origin)
{
    for (uint32_t i = verdicts->count > 0 ? code->decisions.count : 0; i < code->decisions.count;
         i++)
        map_put(arena, verdicts, MAP_KEY(code->decisions.items[i]->origin),
                code->decisions.items[i]);
    return map_get(verdicts, MAP_KEY(origin));
}

static void warn_in(Unit *unit, const Code *code, Map *warned)
{
    Compiler *compiler = unit->compiler;
    Map verdicts = { 0 };
    for (uint32_t c = 0; c < code->body->conts.count; c++) {
        for (const Let *let = code->body->conts.items[c]->first; let != NULL; let = let->next) {
            if (!let_is_call(let) || let->attributes == NULL || let->origin == NULL)
                continue;
            const char *request = unmet_request(let);
            const Site *site = let->origin->site;
            if (request == NULL || site->loc.file != compiler->diag.source_name ||
                map_get(warned, site->id | 1) != NULL)
                continue;
            const Decision *verdict =
                last_verdict(&compiler->scratch, &verdicts, code, let->origin);
            if (verdict == NULL || verdict->reason == REASON_DISABLED)
                continue;
            map_put(&compiler->scratch, warned, site->id | 1, site);
            diag_warn(&compiler->diag, WARNING_INLINING_IMPOSSIBLE, site->loc,
                      "Cannot honour [@%s]: %s (%s).", request, reason_text(verdict->reason),
                      reason_key(verdict->reason));
        }
    }
}

void inliner_warn(Unit *unit)
{
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    Map warned = { 0 };
    for (uint32_t i = 0; i < unit->live_codes.count; i++)
        warn_in(unit, unit->live_codes.items[i], &warned);
    arena_rewind(scratch, mark);
}
