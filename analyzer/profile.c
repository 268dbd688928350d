#include "analyzer/profile.h"

#include "analyzer/readers/json_lines.h"
#include "compiler/decisions/log_format.h"
#include "compiler/support/hash.h"

/* What one unit's counters stand for. */
typedef struct {
    const Symbol *unit;
    uint64_t fingerprint;
    VEC(uint64_t) ids; /* for each counter, its candidates and then 0 */
    uint32_t counter_count;
} Layout;

typedef struct {
    const Layout *layout;
    double *counts;
} Tally;

typedef VEC(Tally) Run;

typedef struct {
    JsonLines lines;
    Arena *arena;
    Map layouts; /* by the hash of their line, which each run repeats */
    VEC(Run) runs;
} Profile;

static const Layout *read_layout(Profile *profile)
{
    JsonLines *lines = &profile->lines;
    uint64_t key = hash_bytes(0, lines->line.data, lines->line.length) | 1;
    Layout *layout = map_get(&profile->layouts, key);
    if (layout != NULL)
        return layout;
    lines_parse(lines);
    layout = ARENA_NEW(profile->arena, Layout);
    layout->unit = lines_symbol(lines, lines_field(lines, "unit"));
    layout->fingerprint = lines_hash(lines, lines_field(lines, "fingerprint"));
    const Value *counter = value_first(lines_field(lines, "sites"));
    for (; counter != NULL; counter = counter->next, layout->counter_count++) {
        for (const Value *candidate = counter->first; candidate != NULL;
             candidate = candidate->next) {
            uint64_t id = lines_hash(lines, candidate);
            if (id != 0)
                vec_push(profile->arena, &layout->ids, id);
        }
        vec_push(profile->arena, &layout->ids, 0);
    }
    map_put(profile->arena, &profile->layouts, key, layout);
    return layout;
}

static Tally read_tally(Profile *profile)
{
    JsonLines *lines = &profile->lines;
    const Layout *layout = read_layout(profile);
    if (!lines_next(lines) || !lines_type_is(lines, "counts"))
        lines_fail(lines, "a unit's counts are missing");
    const Value *count = value_first(value_field(lines_parse(lines), "counts"));
    Tally tally = { layout, ARENA_ARRAY(profile->arena, double, layout->counter_count) };
    uint32_t read = 0;
    for (; count != NULL && read < layout->counter_count; count = count->next) {
        tally.counts[read] = lines_figure(lines, count);
        if (tally.counts[read++] < 0)
            lines_fail(lines, "a count is out of range");
    }
    if (count != NULL || read < layout->counter_count)
        lines_fail(lines, "the counts do not match their counters");
    return tally;
}

static Run read_run(Profile *profile)
{
    JsonLines *lines = &profile->lines;
    if (!lines_type_is(lines, "run"))
        lines_fail(lines, "it is not a profile, or its runs are mixed up");
    lines_parse(lines);
    lines_check_format(lines, PROFILE_FORMAT);
    Run run = { 0 };
    while (lines_next(lines) && !lines_type_is(lines, "run")) {
        if (lines_type_is(lines, "counters"))
            vec_push(profile->arena, &run, read_tally(profile));
        else if (lines_parse(lines) != NULL && lines_type_is(lines, "end"))
            return run;
    }
    lines_fail(lines, "a run is cut short");
}

/* A build, indexed for the profile. */
typedef struct {
    Build *build;
    Map units_by_id;   /* any one of the namesakes */
    Map units_by_code; /* by id and fingerprint */
    Map sites;         /* by id; filled by the first run that matches */
} Target;

static uint64_t code_key(const Symbol *unit, uint64_t fingerprint)
{
    return hash_combine(unit->hash, fingerprint) | 1;
}

static Target target_of(Build *build)
{
    Arena *arena = &build->analyzer->arena;
    Target target = { .build = build };
    for (uint32_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        map_put(arena, &target.units_by_id, MAP_KEY(unit->id), unit);
        map_put(arena, &target.units_by_code, code_key(unit->id, unit->fingerprint), unit);
    }
    return target;
}

static Unit *unit_of_tally(const Target *target, const Tally *tally)
{
    return map_get(&target->units_by_code,
                   code_key(tally->layout->unit, tally->layout->fingerprint));
}

/* Returns why the run is not of this build, or NULL. */
static const char *mismatch(const Target *target, const Run *run)
{
    Arena *arena = &target->build->analyzer->arena;
    bool shares_a_unit = false;
    for (uint32_t i = 0; i < run->count; i++) {
        const Symbol *unit = run->items[i].layout->unit;
        if (unit_of_tally(target, &run->items[i]) != NULL)
            shares_a_unit = true;
        else if (map_get(&target->units_by_id, MAP_KEY(unit)) != NULL)
            return arena_format(arena, "its unit %s has other source or flags than in %s",
                                unit->text, target->build->path);
    }
    return shares_a_unit ? NULL
                         : arena_format(arena, "it counts no unit of %s", target->build->path);
}

static void index_sites(Target *target)
{
    Build *build = target->build;
    build_load(build);
    build->has_profile = true;
    for (uint32_t i = 0; i < build->units.count; i++) {
        const Sites *sites = &build->units.items[i]->sites;
        for (uint32_t j = 0; j < sites->count; j++)
            map_put(&build->analyzer->arena, &target->sites, sites->items[j]->id, sites->items[j]);
    }
}

/* In a unit that was counted, a site with no counter never ran. */
static void start_counting(Unit *unit)
{
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        Site *site = unit->sites.items[i];
        site->count = or_zero(site->count);
    }
}

static void credit(Target *target, const Tally *tally)
{
    Unit *unit = unit_of_tally(target, tally);
    if (unit != NULL)
        start_counting(unit);
    const uint64_t *id = tally->layout->ids.items;
    for (uint32_t i = 0; i < tally->layout->counter_count; i++, id++) {
        Site *site = NULL;
        for (; *id != 0; id++) {
            if (site == NULL && unit != NULL)
                site = unit_site(unit, *id);
            if (site == NULL || site->final == NULL)
                site = map_get(&target->sites, *id);
        }
        if (site != NULL)
            site->count = or_zero(site->count) + tally->counts[i];
    }
}

void profile_apply(const char *path, Build *build, Build *other)
{
    Analyzer *analyzer = build->analyzer;
    Profile profile = { .lines = lines_open(analyzer, path), .arena = &analyzer->arena };
    while (lines_next(&profile.lines))
        vec_push(profile.arena, &profile.runs, read_run(&profile));
    lines_close(&profile.lines);

    Target targets[] = { target_of(build), other ? target_of(other) : (Target){ 0 } };
    const char *problem = "it holds no run";
    uint32_t used = 0;
    for (uint32_t i = 0; i < profile.runs.count; i++) {
        const Run *run = &profile.runs.items[i];
        bool is_used = false;
        for (size_t side = other ? 2 : 1; side-- > 0;) {
            Target *target = &targets[side];
            const char *reason = mismatch(target, run);
            if (reason != NULL) {
                problem = reason;
                continue;
            }
            if (target->sites.count == 0)
                index_sites(target);
            for (uint32_t j = 0; j < run->count; j++)
                credit(target, &run->items[j]);
            is_used = true;
        }
        used += is_used;
    }
    if (used == 0)
        analyzer_fail(analyzer, "the profile %s is from other code: %s", path, problem);
    if (used < profile.runs.count)
        analyzer_note(analyzer, "%s: %u of its %u runs are from other code, and are left out", path,
                      profile.runs.count - used, profile.runs.count);
}
