/* Pairs the definitions of the changed units: siblings with siblings, from the top down;
 * then what is left, wherever it moved; and last, by its users or by resemblance, what was both
 * renamed and edited. */
#include "analyzer/diff/matching.h"

#include "analyzer/align.h"
#include "compiler/support/hash.h"

#include <ctype.h>
#include <string.h>

enum { MAX_COMPARISONS = 4096, MAX_WORDS = 2048 };

typedef struct {
    Matching *matching;
    Arena *arena;
    Map deep_hashes;
    Definitions paired; /* the older of each pair: a queue for pairing their children */
} Pairer;

typedef enum {
    SAME_NAME_AND_BODY,
    SAME_SOLE_NAME, /* only when neither side has another of that name */
    SAME_BODY,
    SAME_OWN_BODY, /* whatever became of the definitions nested in it */
    SAME_SOLE_SHAPE,
} Criterion;

static bool is_paired(const Pairer *p, const Definition *definition)
{
    return map_get(&p->matching->partners, MAP_KEY(definition)) != NULL;
}

static void pair(Pairer *p, Definition *before, Definition *after)
{
    matching_pair(p->matching, before, after);
    if (before->name != after->name)
        map_put(p->arena, &p->matching->new_names, MAP_KEY(before->name), after->name);
    vec_push(p->arena, &p->paired, before);
}

/* The last part of its path, without the number that tells namesakes apart. */
static Bytes stem_of(const Definition *definition)
{
    const Symbol *name = definition->name;
    const Symbol *outer = definition->parent ? definition->parent->name : definition->unit->name;
    Bytes stem = { name->text, name->length };
    if (name->length >= outer->length && memcmp(name->text, outer->text, outer->length) == 0)
        stem = (Bytes){ name->text + outer->length, name->length - outer->length };
    size_t end = stem.length;
    while (end > 0 && isdigit((uint8_t)stem.data[end - 1]))
        end--;
    if (end > 0 && end < stem.length && stem.data[end - 1] == '#')
        stem.length = end - 1;
    return stem;
}

static uint64_t stem_hash(const Definition *definition)
{
    Bytes stem = stem_of(definition);
    return hash_bytes(definition_has_code(definition) ? 0 : definition->kind, stem.data,
                      stem.length);
}

/* Parents come before their children, so one backward sweep sees every child first. */
static void compute_deep_hashes(Pairer *p, const Unit *unit)
{
    for (uint32_t i = unit->definitions.count; i-- > 0;) {
        const Definition *definition = unit->definitions.items[i];
        uint64_t children = 0;
        for (uint32_t j = 0; j < definition->children.count; j++)
            children += (uintptr_t)map_get(&p->deep_hashes, MAP_KEY(definition->children.items[j]));
        uint64_t hash = hash_combine(hash_combine(definition->hash, definition->kind), children);
        map_put(p->arena, &p->deep_hashes, MAP_KEY(definition), (void *)(uintptr_t)hash);
    }
}

/* 0 if the criterion cannot apply. */
static uint64_t key_of(const Pairer *p, const Definition *definition, Criterion criterion)
{
    uint64_t deep = (uintptr_t)map_get(&p->deep_hashes, MAP_KEY(definition));
    bool is_function = definition->kind == DEFINITION_FUNCTION;
    if (definition->hash == 0 && criterion != SAME_SOLE_NAME)
        return 0;
    switch (criterion) {
    case SAME_NAME_AND_BODY:
        return hash_combine(stem_hash(definition), deep);
    case SAME_SOLE_NAME:
        return stem_hash(definition);
    case SAME_BODY:
        return deep;
    case SAME_OWN_BODY:
        return is_function ? definition->hash : 0;
    case SAME_SOLE_SHAPE:
        return !is_function               ? 0
               : definition->outline != 0 ? definition->outline
                                          : definition->shape;
    }
    UNREACHABLE();
}

typedef struct {
    Definitions sides[2];
} Bucket;

typedef VEC(Bucket *) Buckets;

static Buckets sort_into_buckets(Pairer *p, const Definitions lists[2], Criterion criterion)
{
    Map by_key = { 0 };
    Buckets buckets = { 0 };
    for (Side side = BEFORE; side <= AFTER; side++)
        for (uint32_t i = 0; i < lists[side].count; i++) {
            Definition *definition = lists[side].items[i];
            uint64_t key = is_paired(p, definition) ? 0 : key_of(p, definition, criterion);
            if (key == 0)
                continue;
            Bucket **bucket = (Bucket **)map_slot(p->arena, &by_key, key);
            if (*bucket == NULL) {
                *bucket = ARENA_NEW(p->arena, Bucket);
                vec_push(p->arena, &buckets, *bucket);
            }
            vec_push(p->arena, &(*bucket)->sides[side], definition);
        }
    return buckets;
}

static void pair_in_order(Pairer *p, const Definitions lists[2])
{
    for (uint32_t i = 0, j = 0; i < lists[BEFORE].count && j < lists[AFTER].count;) {
        if (is_paired(p, lists[BEFORE].items[i]))
            i++;
        else if (is_paired(p, lists[AFTER].items[j]))
            j++;
        else
            pair(p, lists[BEFORE].items[i], lists[AFTER].items[j]);
    }
}

static void pair_by(Pairer *p, const Definitions lists[2], Criterion criterion)
{
    bool must_be_sole = criterion == SAME_SOLE_NAME || criterion == SAME_SOLE_SHAPE;
    Buckets buckets = sort_into_buckets(p, lists, criterion);
    for (uint32_t i = 0; i < buckets.count; i++) {
        const Definitions *sides = buckets.items[i]->sides;
        if (!must_be_sole || (sides[BEFORE].count == 1 && sides[AFTER].count == 1))
            pair_in_order(p, sides);
    }
}

static int compare_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void add_words(Arena *arena, Keys *words, Bytes text)
{
    for (size_t start = 0, end; start < text.length && words->count < MAX_WORDS; start = end + 1) {
        for (end = start; end < text.length && !strchr(" \t();,", text.data[end]);)
            end++;
        if (end > start)
            vec_push(arena, words, hash_bytes(0, text.data + start, end - start));
    }
}

/* The words of its source and the functions that it calls, sorted. */
static Keys words_of(Pairer *p, const Definition *definition)
{
    Keys words = { 0 };
    Loc loc = definition->loc;
    uint32_t last =
        loc.file == definition->unit->source ? unit_source_line_count(definition->unit) : 0;
    for (uint32_t line = loc.line; line <= loc.end_line && line <= last; line++)
        add_words(p->arena, &words, unit_source_line(definition->unit, line));
    for (uint32_t i = 0; i < definition->functions.count && last == 0; i++) {
        const Sites *sites = &definition->functions.items[i]->sites;
        for (uint32_t j = 0; j < sites->count && words.count < MAX_WORDS; j++)
            if (sites->items[j]->final->function != NULL)
                vec_push(p->arena, &words, sites->items[j]->final->function->hash);
    }
    VEC_SORT(&words, compare_keys);
    return words;
}

/* Mostly the share of the smaller that the larger holds, since an edit often only adds. */
static double resemblance(const Keys *a, const Keys *b)
{
    double common = 0;
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = COMPARE(a->items[i], b->items[j]);
        common += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return common == 0
               ? 0
               : 0.9 * common / fmin(a->count, b->count) + 0.1 * common / fmax(a->count, b->count);
}

typedef struct {
    Definition *before, *after;
    double score;
    uint32_t index;
} Candidate;

static int by_score(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->index, b->index);
}

static Definitions unpaired(Pairer *p, const Definitions *list)
{
    Definitions rest = { 0 };
    for (uint32_t i = 0; i < list->count; i++)
        if (!is_paired(p, list->items[i]))
            vec_push(p->arena, &rest, list->items[i]);
    return rest;
}

static void pair_by_resemblance(Pairer *p, const Definitions lists[2], double least)
{
    Definitions before = unpaired(p, &lists[BEFORE]), after = unpaired(p, &lists[AFTER]);
    uint64_t comparisons = (uint64_t)before.count * after.count;
    if (comparisons == 0 || comparisons > MAX_COMPARISONS)
        return;
    Keys *new_words = ARENA_ARRAY(p->arena, Keys, after.count);
    for (uint32_t j = 0; j < after.count; j++)
        new_words[j] = words_of(p, after.items[j]);
    VEC(Candidate) candidates = { 0 };
    for (uint32_t i = 0; i < before.count; i++) {
        Keys old_words = words_of(p, before.items[i]);
        for (uint32_t j = 0; j < after.count; j++) {
            double score = resemblance(&old_words, &new_words[j]);
            if (score >= least && before.items[i]->kind == after.items[j]->kind)
                vec_push(p->arena, &candidates,
                         (Candidate){ before.items[i], after.items[j], score, candidates.count });
        }
    }
    VEC_SORT(&candidates, by_score);
    for (uint32_t i = 0; i < candidates.count; i++)
        if (!is_paired(p, candidates.items[i].before) && !is_paired(p, candidates.items[i].after))
            pair(p, candidates.items[i].before, candidates.items[i].after);
}

static void pair_siblings(Pairer *p, const Definitions lists[2])
{
    if (lists[BEFORE].count == 0 || lists[AFTER].count == 0)
        return;
    for (Criterion criterion = SAME_NAME_AND_BODY; criterion <= SAME_SOLE_SHAPE; criterion++)
        pair_by(p, lists, criterion);
    /* Namesakes, such as lambdas, of which some were edited. */
    Buckets namesakes = sort_into_buckets(p, lists, SAME_SOLE_NAME);
    for (uint32_t i = 0; i < namesakes.count; i++) {
        pair_by_resemblance(p, namesakes.items[i]->sides, 0.01);
        pair_in_order(p, namesakes.items[i]->sides);
    }
}

static void pair_children(Pairer *p, uint32_t *done)
{
    for (; *done < p->paired.count; ++*done) {
        const Definition *before = p->paired.items[*done];
        const Definition *after = matching_definition(p->matching, before);
        pair_siblings(p, (Definitions[]){ before->children, after->children });
    }
}

static Definitions roots_of(Pairer *p, const Unit *unit)
{
    Definitions roots = { 0 };
    for (uint32_t i = 0; i < unit->definitions.count; i++)
        if (unit->definitions.items[i]->parent == NULL)
            vec_push(p->arena, &roots, unit->definitions.items[i]);
    return roots;
}

/* What is unpaired in the changed units, but for the insides of unpaired functions. */
static Definitions leftovers(Pairer *p, Side side)
{
    Definitions rest = { 0 };
    const Units *units = &p->matching->changed[side];
    for (uint32_t i = 0; i < units->count; i++)
        for (uint32_t j = 0; j < units->items[i]->definitions.count; j++) {
            Definition *definition = units->items[i]->definitions.items[j];
            const Definition *parent = definition->parent;
            bool is_member = parent == NULL || parent->kind != DEFINITION_FUNCTION;
            if (!is_paired(p, definition) && (is_member || is_paired(p, parent)))
                vec_push(p->arena, &rest, definition);
        }
    return rest;
}

/* A user whose source is the same but for one name shows what that name has become. */
static void pair_by_users(Pairer *p)
{
    const Map *by_name = p->matching->changed_by_name;
    for (uint32_t i = 0; i < p->paired.count; i++) {
        const Definition *user = p->paired.items[i],
                         *partner = matching_definition(p->matching, user);
        if (user->shape != partner->shape || user->uses.count != partner->uses.count)
            continue;
        for (uint32_t j = 0; j < user->uses.count; j++) {
            Definition *before = map_get(&by_name[BEFORE], MAP_KEY(user->uses.items[j]));
            Definition *after = map_get(&by_name[AFTER], MAP_KEY(partner->uses.items[j]));
            if (before && after && before->kind == after->kind && !is_paired(p, before) &&
                !is_paired(p, after))
                pair(p, before, after);
        }
    }
}

void match_definitions(Matching *matching)
{
    Pairer p = { .matching = matching, .arena = matching->arena };
    for (Side side = BEFORE; side <= AFTER; side++)
        for (uint32_t i = 0; i < matching->changed[side].count; i++)
            compute_deep_hashes(&p, matching->changed[side].items[i]);

    uint32_t done = 0;
    for (uint32_t i = 0; i < matching->changed[BEFORE].count; i++) {
        const Unit *before = matching->changed[BEFORE].items[i];
        const Unit *after = matching_unit(matching, before);
        if (after != NULL)
            pair_siblings(&p, (Definitions[]){ roots_of(&p, before), roots_of(&p, after) });
    }
    pair_children(&p, &done);

    for (Criterion criterion = SAME_NAME_AND_BODY; criterion <= SAME_OWN_BODY; criterion++) {
        pair_by(&p, (Definitions[]){ leftovers(&p, BEFORE), leftovers(&p, AFTER) }, criterion);
        pair_children(&p, &done);
    }
    pair_by_users(&p);
    pair_children(&p, &done);
    pair_by_resemblance(&p, (Definitions[]){ leftovers(&p, BEFORE), leftovers(&p, AFTER) }, 0.7);
    pair_children(&p, &done);
}
