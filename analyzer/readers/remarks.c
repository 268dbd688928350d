#include "analyzer/readers/remarks.h"

#include <string.h>

Unit *remarks_unit(Build *build, const Reader *reader, const char *path, size_t suffix_length)
{
    SymbolTable *symbols = build->analyzer->symbols;
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    const char *end = path + strlen(path) - suffix_length;
    const char *within = path == build->path ? base : path + strlen(build->path);
    within += *within == '/';
    Unit *unit = unit_create(build, reader, path);
    unit->id = unit->name = symbol_intern(symbols, base, (size_t)(end - base));
    unit->source = symbol_intern(symbols, within, (size_t)(end - within));
    return unit;
}

Remarks remarks_begin(Unit *unit)
{
    return (Remarks){ .unit = unit, .arena = unit_arena(unit) };
}

Subject *remarks_subject(Remarks *remarks, uint64_t key)
{
    Subject **subject = (Subject **)map_slot(remarks->arena, &remarks->subjects_by_key, key | 1);
    if (*subject == NULL) {
        *subject = ARENA_NEW(remarks->arena, Subject);
        (*subject)->size = ABSENT;
        vec_push(remarks->arena, &remarks->subjects, *subject);
    }
    return *subject;
}

Remark *remarks_add(Remarks *remarks, Subject *caller, Subject *callee, Loc loc)
{
    Remark *remark = ARENA_NEW(remarks->arena, Remark);
    *remark = (Remark){ .caller = caller, .callee = callee, .place.loc = loc };
    caller->is_defined = true;
    vec_push(remarks->arena, &remarks->items, remark);
    return remark;
}

Decision remarks_verdict(Remarks *remarks, const char *pass, Outcome outcome, const char *prose,
                         const Phrase *phrases)
{
    Build *build = remarks->unit->build;
    SymbolTable *symbols = build->analyzer->symbols;
    while (strstr(prose, phrases->phrase) == NULL)
        phrases++;
    Decision verdict =
        decision_of(build, symbol_of(symbols, pass), outcome, symbol_of(symbols, phrases->reason));
    verdict.explanation = symbol_of(symbols, prose)->text;
    return verdict;
}
