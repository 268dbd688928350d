#include "analyzer/survey.h"

#include "compiler/support/hash.h"

Function *survey_newer(const Survey *survey, Function *function)
{
    if (function->unit->build == survey->build)
        return function;
    Function *partner = diff_function_partner(survey->diff, function);
    return partner ? partner : function;
}

static const Entry *add_entry(Survey *survey, Site *shown, const Flip *flip)
{
    const Site *root = shown->root;
    const Site *partner =
        root->unit->build != survey->build ? diff_site_partner(survey->diff, root) : NULL;
    Entry *entry = ARENA_NEW(survey->arena, Entry);
    *entry = (Entry){ .site = flip ? flip->after : shown,
                      .flip = flip,
                      .caller = survey_newer(survey, shown->caller),
                      .place = (partner ? partner : root)->loc };
    map_put(survey->arena, &survey->by_site, MAP_KEY(shown), entry);
    return entry;
}

static const Entry *entry_for(Survey *survey, Site *site)
{
    const Entry *entry = survey_entry(survey, site);
    return entry ? entry : add_entry(survey, site, NULL);
}

static void add_flip(Survey *survey, const Flip *flip)
{
    const Entry *entry = add_entry(survey, flip->site, flip);
    vec_push(survey->arena, &survey->flips, entry);
    const Flip *worst = survey_function_flip(survey, entry->caller);
    if (worst == NULL || flip->effect < worst->effect)
        map_put(survey->arena, &survey->flipped_functions, MAP_KEY(entry->caller), flip);
}

Survey *survey_new(Build *before, Build *after, const Filter *filter)
{
    Arena *arena = &after->analyzer->arena;
    Survey *survey = ARENA_NEW(arena, Survey);
    *survey = (Survey){ .build = after, .filter = *filter, .arena = arena };
    if (before == NULL)
        return survey;
    survey->diff = diff_builds(before, after, filter);
    for (uint32_t i = 0; i < survey->diff->flips.count; i++)
        add_flip(survey, survey->diff->flips.items[i]);
    return survey;
}

static void index_under(Survey *survey, Map *index, uint64_t key, const Entry *entry)
{
    Entries **list = (Entries **)map_slot(survey->arena, index, key);
    if (*list == NULL)
        *list = ARENA_NEW(survey->arena, Entries);
    vec_push(survey->arena, *list, entry);
}

static Entries listed_under(const Map *index, uint64_t key)
{
    const Entries *list = map_get(index, key);
    return list ? *list : (Entries){ 0 };
}

static uint64_t line_key(const Symbol *file, uint32_t line)
{
    return hash_combine(MAP_KEY(file), line) | 1;
}

static bool stands_in(const Entry *entry)
{
    return entry->flip != NULL && entry->flip->site != entry->site;
}

/* The nearest call of its chain that has an entry in the same function, or else the function. */
static uint64_t bringer_key(const Survey *survey, const Entry *entry)
{
    if (stands_in(entry)) {
        const Flip *parent = entry->flip->parent;
        return parent && entry->flip->is_beneath ? MAP_KEY(parent->site) : MAP_KEY(entry->caller);
    }
    for (const Site *call = entry->site->via; call != NULL; call = call->via)
        if (call->caller == entry->caller && survey_entry(survey, call) != NULL)
            return MAP_KEY(call);
    return MAP_KEY(entry->caller);
}

static void index_flip_lines(Survey *survey, const Entry *entry)
{
    uint64_t place = line_key(entry->place.file, entry->place.line);
    uint64_t own = line_key(entry->site->loc.file, entry->site->loc.line);
    index_under(survey, &survey->by_line, place, entry);
    if (own != place)
        index_under(survey, &survey->by_line, own, entry);
}

static void index_lines(Survey *survey, bool originals)
{
    for (uint32_t i = 0; i < survey->entries.count; i++) {
        const Entry *entry = survey->entries.items[i];
        Loc loc = entry->site->loc;
        if (entry->flip == NULL && entry_is_original(entry) == originals)
            index_under(survey, &survey->by_line, line_key(loc.file, loc.line), entry);
    }
}

void survey_load(Survey *survey)
{
    if (survey->is_loaded)
        return;
    survey->is_loaded = true;
    Sites sites = build_sites(survey->build, &survey->filter);
    for (uint32_t i = 0; i < sites.count; i++)
        vec_push(survey->arena, &survey->entries, entry_for(survey, sites.items[i]));
    for (uint32_t i = 0; i < survey->flips.count; i++) {
        const Entry *entry = survey->flips.items[i];
        if (stands_in(entry) || !filter_accepts(&survey->filter, entry->site))
            vec_push(survey->arena, &survey->entries, entry);
    }
    for (uint32_t i = 0; i < survey->entries.count; i++) {
        const Entry *entry = survey->entries.items[i];
        index_under(survey, &survey->by_caller, MAP_KEY(entry->caller), entry);
        index_under(survey, &survey->by_via, bringer_key(survey, entry), entry);
    }
    for (uint32_t i = 0; i < survey->flips.count; i++)
        index_flip_lines(survey, survey->flips.items[i]);
    index_lines(survey, true);
    index_lines(survey, false);
    survey->functions = build_functions(survey->build, &survey->filter);
}

const Entry *survey_entry(const Survey *survey, const Site *site)
{
    return map_get(&survey->by_site, MAP_KEY(site));
}

const Flip *survey_function_flip(const Survey *survey, const Function *function)
{
    return map_get(&survey->flipped_functions, MAP_KEY(function));
}

Entries survey_of_flips(const Survey *survey, const Flips *flips)
{
    Entries entries = { 0 };
    for (uint32_t i = 0; i < flips->count; i++)
        vec_push(survey->arena, &entries, survey_entry(survey, flips->items[i]->site));
    return entries;
}

Entries survey_near_flips(Survey *survey)
{
    Entries entries = { 0 };
    for (uint32_t i = 0; i < survey->diff->near_flips.count; i++)
        vec_push(survey->arena, &entries,
                 entry_for(survey, survey->diff->near_flips.items[i].after));
    return entries;
}

Entries survey_added_costs(Survey *survey)
{
    Entries entries = { 0 };
    for (uint32_t i = 0; i < survey->diff->added.count; i++) {
        Site *site = survey->diff->added.items[i];
        if (outcome_is_miss(site->final->outcome) && !site->final->eliminated && site->count != 0)
            vec_push(survey->arena, &entries, entry_for(survey, site));
    }
    return entries;
}

Functions survey_largest_functions(const Survey *survey, uint32_t most)
{
    Functions sized = { 0 };
    bool has_bytes = false;
    for (uint32_t i = 0; i < survey->functions.count; i++) {
        Function *function = survey->functions.items[i];
        has_bytes |= is_known(function->bytes);
        if (is_known(function->bytes) || is_known(function->size))
            vec_push(survey->arena, &sized, function);
    }
    functions_sort(&sized, has_bytes ? ORDER_BYTES : ORDER_SIZE);
    sized.count = sized.count < most ? sized.count : most;
    return sized;
}

Entries survey_in_function(const Survey *survey, const Function *function)
{
    return listed_under(&survey->by_caller, MAP_KEY(function));
}

Entries survey_brought_by(const Survey *survey, const Function *function, const Site *call)
{
    return listed_under(&survey->by_via, call ? MAP_KEY(call) : MAP_KEY(function));
}

Entries survey_on_line(const Survey *survey, const Symbol *file, uint32_t line)
{
    return listed_under(&survey->by_line, line_key(file, line));
}

const Symbol *entry_function(const Entry *entry)
{
    return entry->flip ? entry->flip->function : entry->site->final->function;
}

const char *entry_id(const Entry *entry)
{
    return site_id(entry->flip ? entry->flip->site : entry->site);
}

Balance balance_of(const Decision *decision)
{
    bool is_about_size =
        !decision_is(decision, REASON_TOO_DEEP) && !decision_is(decision, REASON_GROWTH_LIMIT);
    Figure threshold = is_about_size ? decision->threshold : ABSENT;
    if (is_known(decision->size_after))
        return (Balance){ decision->size_after, decision->benefit, threshold };
    bool is_measured = is_about_size && is_known(decision->measured);
    return (Balance){ is_measured ? decision->measured : decision->size, ABSENT, threshold };
}

Figure entry_count(const Entry *entry)
{
    return entry->flip ? entry->flip->count : entry->site->count;
}

bool entry_is_miss(const Entry *entry)
{
    return outcome_is_miss(entry->site->final->outcome) && !entry->site->final->eliminated;
}

bool entry_is_original(const Entry *entry)
{
    return entry->site->via == NULL && !stands_in(entry);
}

typedef struct {
    const Entry *entry;
    double key; /* the largest first */
    uint32_t index;
} Ranked;

static int by_key(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    return a->key != b->key ? COMPARE(b->key, a->key) : COMPARE(a->index, b->index);
}

/* Entries that lack the figure go last, and need no sorting. */
static void sort_by(Entries *entries, Figure (*key)(const Entry *entry))
{
    if (entries->count == 0)
        return;
    Ranked *ranked = checked_memory(calloc(entries->count, sizeof *ranked));
    uint32_t known = 0, absent = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        Ranked item = { entries->items[i], key(entries->items[i]), i };
        if (is_known(item.key))
            ranked[known++] = item;
        else
            ranked[entries->count - ++absent] = item;
    }
    qsort(ranked, known, sizeof *ranked, by_key);
    for (uint32_t i = 0; i < entries->count; i++)
        entries->items[i] = ranked[i < known ? i : entries->count - 1 - (i - known)].entry;
    free(ranked);
}

static Figure closeness_of(const Entry *entry)
{
    return -fabs(decision_margin(entry->site->final));
}

static Figure size_of(const Entry *entry)
{
    return entry->site->final->size;
}

static Figure benefit_of(const Entry *entry)
{
    return balance_of(entry->site->final).benefit;
}

static Figure loop_depth_of(const Entry *entry)
{
    return entry->site->final->loop_depth;
}

void entries_sort(Entries *entries, EntryOrder order)
{
    static Figure (*const keys[])(const Entry *) = { [ENTRIES_BY_MARGIN] = closeness_of,
                                                     [ENTRIES_BY_SIZE] = size_of,
                                                     [ENTRIES_BY_BENEFIT] = benefit_of,
                                                     [ENTRIES_BY_COUNT] = entry_count };
    if (order != ENTRIES_BY_GIVEN)
        sort_by(entries, keys[order]);
}

/* A refusal that an attribute asked for, or that nothing could have avoided, is no miss. */
static bool is_notable_miss(const Site *site)
{
    const Decision *final = site->final;
    if (final->eliminated || final->function == NULL)
        return false;
    if (final->outcome == OUTCOME_NOT_LOOPIFIED)
        return site->via == NULL && !decision_is(final, REASON_LOOP_NEVER_ATTRIBUTE);
    return final->outcome == OUTCOME_NOT_INLINED &&
           (decision_margin(final) < 0 || decision_is(final, REASON_TOO_LARGE) ||
            (!final->has_code && site_function(site) != NULL));
}

Entries survey_misses(const Survey *survey)
{
    Entries misses = { 0 };
    for (uint32_t i = 0; i < survey->entries.count; i++) {
        const Entry *entry = survey->entries.items[i];
        if (!stands_in(entry) && is_notable_miss(entry->site))
            vec_push(survey->arena, &misses, entry);
    }
    sort_by(&misses, closeness_of);
    sort_by(&misses, loop_depth_of);
    sort_by(&misses, entry_count);
    return misses;
}
