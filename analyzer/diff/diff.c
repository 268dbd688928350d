/* A comparison from end to end: matching, flips, causes and totals. */
#include "analyzer/diff.h"

#include "analyzer/build.h"
#include "analyzer/diff/causes.h"
#include "analyzer/diff/flips.h"
#include "analyzer/diff/trace.h"

#include <string.h>

static Map units_by_id(const Build *build)
{
    Map units = { 0 };
    for (uint32_t i = 0; i < build->units.count; i++)
        map_put(&build->analyzer->arena, &units, MAP_KEY(build->units.items[i]->id),
                build->units.items[i]);
    return units;
}

/* A lost shard would otherwise read as code that was deleted, and pass the gate. */
static void check_complete(const Build *build, const Build *other)
{
    Map own = units_by_id(build), others = units_by_id(other);
    for (uint32_t i = 0; i < build->units.count; i++) {
        const Unit *unit = build->units.items[i];
        for (uint32_t j = 0; j < unit->imports.count; j++) {
            uint64_t import = MAP_KEY(unit->imports.items[j]);
            const Unit *logged = map_get(&others, import);
            if (logged != NULL && map_get(&own, import) == NULL)
                analyzer_fail(build->analyzer,
                              "%s is incomplete: %s imports %s, whose log it lacks (compare %s)",
                              build->path, unit->path, logged->id->text, logged->path);
        }
    }
}

static void filter_sites(Sites *sites, const Filter *filter)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sites->count; i++)
        if (filter_accepts(filter, sites->items[i]))
            sites->items[kept++] = sites->items[i];
    sites->count = kept;
    sites_sort_by_heat(sites);
}

/* Places are those of the site shown; verdicts are the newer build's. */
static bool filter_accepts_flip(const Filter *filter, const Flip *flip)
{
    Site site = *flip->site;
    Decision final = *flip->after->final;
    final.function = flip->function;
    site.final = &final;
    return filter_accepts(filter, &site);
}

static int by_margin(const void *left, const void *right)
{
    const Site *a = ((const NearFlip *)left)->after, *b = ((const NearFlip *)right)->after;
    int order = COMPARE(decision_margin(a->final), decision_margin(b->final));
    if (order == 0)
        order = COMPARE(or_zero(b->count), or_zero(a->count));
    return order != 0 ? order : site_compare_source(a, b);
}

static void apply_filter(Diff *diff, const Filter *filter)
{
    filter_sites(&diff->added, filter);
    filter_sites(&diff->removed, filter);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < diff->flips.count; i++) {
        Flip *flip = diff->flips.items[i];
        flip->is_listed = filter_accepts_flip(filter, flip);
        if (flip->is_listed)
            diff->flips.items[kept++] = flip;
    }
    diff->flips.count = kept;
    kept = 0;
    for (uint32_t i = 0; i < diff->near_flips.count; i++)
        if (filter_accepts(filter, diff->near_flips.items[i].after))
            diff->near_flips.items[kept++] = diff->near_flips.items[i];
    diff->near_flips.count = kept;
    VEC_SORT(&diff->near_flips, by_margin);
}

/* What ran in a definition's source, in whichever functions its copies are. */
typedef struct {
    Figure executions, words;
} Work;

static Map measure_work(const Build *build)
{
    Arena *arena = &build->analyzer->arena;
    Map by_owner = { 0 };
    for (uint32_t i = 0; build->has_profile && i < build->units.count; i++)
        for (uint32_t j = 0; j < build->units.items[i]->sites.count; j++) {
            const Site *site = build->units.items[i]->sites.items[j];
            Work **work = (Work **)map_slot(arena, &by_owner, MAP_KEY(site->owner));
            if (*work == NULL)
                *work = ARENA_NEW(arena, Work);
            (*work)->executions += or_zero(site->count);
            (*work)->words += or_zero(site_words(site));
        }
    return by_owner;
}

static Work work_of(const Build *build, const Map *by_owner, const Definition *definition)
{
    const Work *work = definition ? map_get(by_owner, MAP_KEY(definition->name)) : NULL;
    return work ? *work : build->has_profile ? (Work){ 0, 0 } : (Work){ ABSENT, ABSENT };
}

static double edit_weight(const Edit *edit)
{
    return fabs(or_zero(edit->executions_after - edit->executions_before)) +
           fabs(or_zero(edit->words_after - edit->words_before));
}

static int by_weight(const void *left, const void *right)
{
    const Edit *a = left, *b = right;
    int order = COMPARE(edit_weight(b), edit_weight(a));
    return order != 0 ? order
                      : symbol_compare((a->after ? a->after : a->before)->name,
                                       (b->after ? b->after : b->before)->name);
}

static void find_edits(Diff *diff)
{
    Matching *matching = diff->matching;
    Map old_work = measure_work(diff->before), new_work = measure_work(diff->after);
    for (Side side = BEFORE; side <= AFTER; side++)
        for (uint32_t i = 0; i < matching->changed[side].count; i++) {
            const Definitions *definitions = &matching->changed[side].items[i]->definitions;
            for (uint32_t j = 0; j < definitions->count; j++) {
                Definition *own = definitions->items[j];
                Definition *partner = matching_definition(matching, own);
                if ((side == BEFORE && partner != NULL) || !matching_is_edited(matching, own))
                    continue;
                Definition *before = side == BEFORE ? own : partner,
                           *after = side == AFTER ? own : NULL;
                Work old = work_of(diff->before, &old_work, before);
                Work new = work_of(diff->after, &new_work, after);
                vec_push(
                    matching->arena, &diff->edits,
                    (Edit){ before, after, old.executions, new.executions, old.words, new.words });
            }
        }
    VEC_SORT(&diff->edits, by_weight);
}

Diff *diff_builds(Build *before, Build *after, const Filter *filter)
{
    Analyzer *analyzer = after->analyzer;
    if (strcmp(before->family, after->family) != 0)
        analyzer_fail(
            analyzer,
            "%s is from %s and %s from %s: their sites, sizes and costs do not correspond",
            before->path, before->family, after->path, after->family);
    check_complete(after, before);
    check_complete(before, after);

    Diff *diff = ARENA_NEW(&analyzer->arena, Diff);
    *diff = (Diff){ .before = before,
                    .after = after,
                    .bytes_before = build_bytes(before),
                    .bytes_after = build_bytes(after),
                    .matching = matching_new(before, after) };
    const Units *changed = diff->matching->changed;
    diff->changed_units = changed[AFTER].count;
    for (uint32_t i = 0; i < changed[BEFORE].count; i++)
        diff->changed_units += matching_unit(diff->matching, changed[BEFORE].items[i]) == NULL;
    find_flips(diff);
    trace_flips(diff);
    apply_filter(diff, filter);
    rank_causes(diff);
    find_edits(diff);
    return diff;
}

bool diff_unit_changed(const Diff *diff, const Unit *unit)
{
    return matching_is_changed(diff->matching, unit);
}

Unit *diff_unit_partner(const Diff *diff, const Unit *unit)
{
    return matching_unit(diff->matching, unit);
}

Flip *diff_flip_at(const Diff *diff, const Site *site)
{
    return map_get(&diff->flips_by_site, MAP_KEY(site));
}

Site *diff_site_partner(const Diff *diff, const Site *site)
{
    Site *partner = matching_site(diff->matching, site);
    return partner && partner->final ? partner : NULL;
}

Function *diff_function_partner(const Diff *diff, const Function *function)
{
    return matching_function(diff->matching, function);
}

const char *effect_key(Effect effect)
{
    static const char *const keys[] = { [EFFECT_REGRESSION] = "regression",
                                        [EFFECT_IMPROVEMENT] = "improvement",
                                        [EFFECT_NEUTRAL] = "neutral" };
    return keys[effect];
}
