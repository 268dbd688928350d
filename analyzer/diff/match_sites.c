/* Pairs the sites of the changed units. Within an unedited function a source site keeps its
 * ordinal; elsewhere the two sequences of source sites are aligned. Copies form a tree under
 * the calls that brought them, and are paired from the root down. */
#include "analyzer/diff/matching.h"

#include "analyzer/align.h"
#include "compiler/support/hash.h"

#include <ctype.h>

enum { MAX_TEXT = 240, MAX_TEXT_LINES = 12 };

/* What a source site looks like. */
typedef struct {
    const Site *site; /* its least copied instance */
    uint64_t subject, text, verdict;
    bool has_text;
} Sample;

typedef VEC(Sample *) Samples;

typedef struct {
    Matching *matching;
    Map samples;       /* by source_key */
    Map by_definition; /* Samples */
} Sampler;

static uint64_t source_key(const void *owner, SiteKind kind, uint32_t ordinal)
{
    return hash_combine(MAP_KEY(owner), (uint64_t)kind << 32 | ordinal) | 1;
}

/* NULL if it is in no changed unit. Loads nothing. */
static Definition *changed_owner(const Matching *matching, const Site *site)
{
    Definition *own = map_get(&site->unit->definitions_by_name, MAP_KEY(site->owner));
    Side side = matching_side(matching, site->unit);
    return own ? own : map_get(&matching->changed_by_name[side], MAP_KEY(site->owner));
}

static void sample_unit(Sampler *s, const Unit *unit)
{
    Arena *arena = s->matching->arena;
    for (uint32_t i = 0; i < unit->links.count; i++) {
        const Site *site = unit->links.items[i];
        const Definition *owner = changed_owner(s->matching, site);
        if (owner == NULL)
            continue;
        uint64_t key = source_key(owner, site->kind, site->ordinal);
        Sample *sample = map_get(&s->samples, key);
        if (sample == NULL) {
            sample = ARENA_NEW(arena, Sample);
            map_put(arena, &s->samples, key, sample);
            Samples **list = (Samples **)map_slot(arena, &s->by_definition, MAP_KEY(owner));
            if (*list == NULL)
                *list = ARENA_NEW(arena, Samples);
            vec_push(arena, *list, sample);
        }
        const Site *best = sample->site;
        if (best == NULL || (site->final && (!best->final || site->depth < best->depth)))
            sample->site = site;
    }
}

/* Of the start of the site's source, without its layout; 0 if the build lacks that. */
static uint64_t text_hash(const Site *site)
{
    Loc loc = site->loc;
    Unit *unit = unit_of_file(site->unit, loc.file);
    char text[MAX_TEXT];
    size_t length = 0;
    for (uint32_t i = 0; unit && i < MAX_TEXT_LINES && loc.line + i <= loc.end_line; i++) {
        Bytes line = unit_source_line(unit, loc.line + i);
        if (loc.line + i == loc.end_line && loc.end_column < line.length)
            line.length = loc.end_column;
        for (size_t j = i == 0 ? loc.column : 0; j < line.length && length < MAX_TEXT; j++)
            if (!isspace((uint8_t)line.data[j]))
                text[length++] = line.data[j];
    }
    return length > 0 ? hash_bytes(0, text, length) : 0;
}

static void describe_sample(const Matching *matching, Sample *sample)
{
    const Site *site = sample->site;
    const Decision *final = site->final;
    const Symbol *subject = !final ? NULL : site->kind == SITE_CALL ? final->function : final->what;
    if (subject != NULL && matching_side(matching, site->unit) == BEFORE)
        subject = matching_new_name(matching, subject);
    sample->subject = hash_combine(site->kind, subject ? subject->hash : 0);
    sample->verdict = final ? final->outcome : OUTCOME_INLINED;
    uint64_t text = text_hash(site);
    sample->has_text = text != 0;
    sample->text = hash_combine(site->kind, sample->has_text ? text : site->loc.column);
}

/* From the most to the least convincing. Where calls look alike, agreeing verdicts win, so
 * an inserted call is not taken for a flip. */
typedef enum { ALL_AGREE, SAME_TEXT_AND_SUBJECT, SAME_VERDICT, SAME_SUBJECT, SAME_TEXT } Round;

static uint64_t round_key(const Sample *sample, Round round)
{
    switch (round) {
    case ALL_AGREE:
        return hash_combine(hash_combine(sample->subject, sample->text), sample->verdict);
    case SAME_TEXT_AND_SUBJECT:
        return hash_combine(sample->subject, sample->text);
    case SAME_VERDICT:
        return hash_combine(sample->subject, sample->verdict);
    case SAME_SUBJECT:
        return sample->subject;
    case SAME_TEXT:
        return sample->has_text ? sample->text : MAP_KEY(sample);
    }
    UNREACHABLE();
}

static void pair_samples(Matching *matching, const Sample *before, const Sample *after)
{
    const Site *site = before->site;
    matching_pair(matching, before, after);
    map_put(matching->arena, &matching->ordinals,
            source_key(changed_owner(matching, site), site->kind, site->ordinal), after->site);
}

static Samples slice(Samples samples, uint32_t start, uint32_t end)
{
    return (Samples){ samples.items + start, end - start, 0 };
}

/* Each round works in the gaps that the one before left. */
static void align_samples(Matching *matching, Samples before, Samples after, Round round)
{
    if (before.count == 0 || after.count == 0 || round > SAME_TEXT)
        return;
    Keys left = { 0 }, right = { 0 };
    for (uint32_t i = 0; i < before.count; i++)
        vec_push(matching->arena, &left, round_key(before.items[i], round));
    for (uint32_t i = 0; i < after.count; i++)
        vec_push(matching->arena, &right, round_key(after.items[i], round));
    const uint32_t *partners = align_keys(matching->arena, &left, &right);
    uint32_t gap = 0, new_gap = 0;
    for (uint32_t i = 0; i <= before.count; i++) {
        uint32_t j = i < before.count ? partners[i] : after.count;
        if (j == UNALIGNED)
            continue;
        align_samples(matching, slice(before, gap, i), slice(after, new_gap, j), round + 1);
        if (i < before.count)
            pair_samples(matching, before.items[i], after.items[j]);
        gap = i + 1;
        new_gap = j + 1;
    }
}

/* Maps each text to its sample, or to the map itself if several have it. */
static void index_texts(Arena *arena, Map *map, Samples samples)
{
    for (uint32_t i = 0; i < samples.count; i++) {
        void **slot = map_slot(arena, map, round_key(samples.items[i], SAME_TEXT_AND_SUBJECT) | 1);
        *slot = *slot == NULL ? (void *)samples.items[i] : map;
    }
}

/* A site that is the only one with its text (failing that, its column) is found even when it moved.
 */
static void pair_unique_texts(Matching *matching, Samples before, Samples after)
{
    Map old_texts = { 0 }, new_texts = { 0 };
    index_texts(matching->arena, &old_texts, before);
    index_texts(matching->arena, &new_texts, after);
    for (uint32_t i = 0; i < before.count; i++) {
        const Sample *sample = before.items[i];
        uint64_t key = round_key(sample, SAME_TEXT_AND_SUBJECT) | 1;
        void *partner = map_get(&new_texts, key);
        if (map_get(&old_texts, key) == sample && partner != NULL && partner != &new_texts)
            pair_samples(matching, sample, partner);
    }
}

static int by_position(const void *left, const void *right)
{
    const Sample *first = *(Sample *const *)left, *second = *(Sample *const *)right;
    const Site *a = first->site, *b = second->site;
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->loc.line != b->loc.line)
        return COMPARE(a->loc.line, b->loc.line);
    if (a->loc.column != b->loc.column)
        return COMPARE(a->loc.column, b->loc.column);
    return first->subject != second->subject ? COMPARE(first->subject, second->subject)
                                             : COMPARE(a->ordinal, b->ordinal);
}

static Samples samples_of(const Sampler *s, const Definition *definition)
{
    Samples *samples = map_get(&s->by_definition, MAP_KEY(definition));
    if (samples == NULL)
        return (Samples){ 0 };
    for (uint32_t i = 0; i < samples->count; i++)
        describe_sample(s->matching, samples->items[i]);
    VEC_SORT(samples, by_position);
    return *samples;
}

static void drop_paired(const Matching *matching, Samples *samples)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < samples->count; i++)
        if (map_get(&matching->partners, MAP_KEY(samples->items[i])) == NULL)
            samples->items[kept++] = samples->items[i];
    samples->count = kept;
}

/* A type can add or remove boxes in a function whose source is the same. */
static bool keeps_ordinals(const Sampler *s, const Definition *before, const Definition *after)
{
    if (before->hash == 0 || before->kind == DEFINITION_UNIT || before->kind == DEFINITION_MODULE ||
        matching_is_edited(s->matching, before))
        return false;
    const Samples *samples = map_get(&s->by_definition, MAP_KEY(before));
    for (uint32_t i = 0; samples != NULL && i < samples->count; i++) {
        const Site *site = samples->items[i]->site;
        const Sample *other = map_get(&s->samples, source_key(after, site->kind, site->ordinal));
        if (other && site->final && other->site->final &&
            site->final->what != other->site->final->what)
            return false;
    }
    return true;
}

static void align_definition(const Sampler *s, const Definition *before)
{
    Matching *matching = s->matching;
    const Definition *after = matching_definition(matching, before);
    if (after == NULL || keeps_ordinals(s, before, after))
        return;
    map_put(matching->arena, &matching->realigned, MAP_KEY(before), before);
    Samples old_samples = samples_of(s, before), new_samples = samples_of(s, after);
    pair_unique_texts(matching, old_samples, new_samples);
    drop_paired(matching, &old_samples);
    drop_paired(matching, &new_samples);
    align_samples(matching, old_samples, new_samples, ALL_AGREE);
}

/* `above` is the call that brought the site or, for a site in its own source, its unit. */
static uint64_t edge_key(const void *above, const Symbol *owner, SiteKind kind, uint32_t ordinal)
{
    return hash_combine(source_key(owner, kind, ordinal), MAP_KEY(above)) | 1;
}

static void index_unit(Matching *matching, Unit *unit)
{
    if (map_get(&matching->indexed, MAP_KEY(unit)) != NULL)
        return;
    map_put(matching->arena, &matching->indexed, MAP_KEY(unit), unit);
    for (uint32_t i = 0; i < unit->links.count; i++) {
        const Site *site = unit->links.items[i];
        const void *above = site->via ? (const void *)site->via : unit;
        map_put(matching->arena, &matching->children,
                edge_key(above, site->owner, site->kind, site->ordinal), site);
    }
}

static Site *find_partner(const Matching *matching, const Site *site)
{
    const Symbol *owner = site->owner;
    uint32_t ordinal = site->ordinal;
    const void *above = matching_unit(matching, site->unit);
    const Definition *before = changed_owner(matching, site);
    if (before != NULL) {
        const Definition *after = matching_definition(matching, before);
        if (after == NULL)
            return NULL;
        owner = after->name;
        above = before->unit == site->unit ? after->unit : above;
    }
    if (before != NULL && map_get(&matching->realigned, MAP_KEY(before)) != NULL) {
        const Site *aligned = map_get(&matching->ordinals, source_key(before, site->kind, ordinal));
        if (aligned == NULL)
            return NULL;
        ordinal = aligned->ordinal;
    }
    if (site->via != NULL)
        above = matching_site(matching, site->via);
    return above ? map_get(&matching->children, edge_key(above, owner, site->kind, ordinal)) : NULL;
}

void match_sites(Matching *matching)
{
    Sampler sampler = { .matching = matching };
    const Units *before = &matching->changed[BEFORE], *after = &matching->changed[AFTER];
    for (uint32_t i = 0; i < before->count; i++)
        sample_unit(&sampler, before->items[i]);
    for (uint32_t i = 0; i < after->count; i++) {
        sample_unit(&sampler, after->items[i]);
        index_unit(matching, after->items[i]);
    }
    for (uint32_t i = 0; i < before->count; i++)
        for (uint32_t j = 0; j < before->items[i]->definitions.count; j++)
            align_definition(&sampler, before->items[i]->definitions.items[j]);
    for (uint32_t i = 0; i < before->count; i++)
        for (uint32_t j = 0; j < before->items[i]->links.count; j++) {
            const Site *site = before->items[i]->links.items[j];
            const Site *partner = find_partner(matching, site);
            if (partner != NULL && matching_site(matching, partner) == NULL)
                matching_pair(matching, site, partner);
        }
}

Site *matching_original(Matching *matching, const Site *site, uint32_t links)
{
    const void *above;
    if (links > 0) {
        above = matching_original(matching, site->via, links - 1);
    } else {
        const Definition *owner = unit_definition(site->unit, site->owner);
        above = owner ? owner->unit : NULL;
        if (owner != NULL)
            index_unit(matching, owner->unit);
    }
    uint64_t key = edge_key(above, site->owner, site->kind, site->ordinal);
    return above ? map_get(&matching->children, key) : NULL;
}
