#include "analyzer/diff/causes.h"

#include "analyzer/diff/flips.h"
#include "analyzer/diff/matching.h"
#include "analyzer/diff/wording.h"
#include "compiler/support/hash.h"

typedef struct {
    Diff *diff;
    Arena *arena;
    Map groups;
    Map counted; /* the sites and definitions already charged to something */
} Ranker;

static bool is_first_charge(Ranker *r, const void *account, const void *item)
{
    void **slot =
        map_slot(r->arena, &r->counted, hash_combine(MAP_KEY(account), MAP_KEY(item)) | 1);
    bool is_first = *slot == NULL;
    *slot = r;
    return is_first;
}

static FlipGroup *group_of(Ranker *r, const Flip *flip)
{
    const Decision *after = flip->after->final;
    const Symbol *subject = flip->site->kind == SITE_ALLOC ? flip->site->owner : flip->function;
    uint64_t key = hash_combine(MAP_KEY(flip->cause), MAP_KEY(subject));
    key = hash_combine(key, flip->before->final->outcome << 8 | after->outcome);
    key = hash_combine(key, flip->effect << 1 | flip->is_beneath);
    FlipGroup **group = (FlipGroup **)map_slot(r->arena, &r->groups, key | 1);
    if (*group == NULL) {
        *group = ARENA_NEW(r->arena, FlipGroup);
        **group = (FlipGroup){ .effect = flip->effect,
                               .is_consequence = flip->is_beneath,
                               .count = ABSENT };
        vec_push(r->arena, &flip->cause->groups, *group);
    }
    return *group;
}

static void charge_allocation(Ranker *r, const Flip *flip)
{
    Cause *cause = flip->cause;
    const Decision *before = flip->before->final, *after = flip->after->final;
    int change = (after->outcome == OUTCOME_HEAP) - (before->outcome == OUTCOME_HEAP);
    if (change == 0 || flip->effect == EFFECT_NEUTRAL)
        return;
    cause->allocations_gained += change > 0;
    cause->allocations_lost += change < 0;
    if (is_first_charge(r, &cause->words, flip_counted_site(flip)))
        cause->words =
            figure_add(cause->words, change * flip->count * (change > 0 ? after : before)->words);
}

static void add_flip(Ranker *r, Flip *flip)
{
    Cause *cause = flip->cause;
    if (cause->groups.count == 0) {
        cause->bytes = cause->count = cause->words = ABSENT;
        vec_push(r->arena, &r->diff->causes, cause);
    }
    FlipGroup *group = group_of(r, flip);
    vec_push(r->arena, &group->flips, flip);
    if (is_first_charge(r, group, flip_counted_site(flip)))
        group->count = figure_add(group->count, flip->count);
    if (is_first_charge(r, cause, flip_counted_site(flip)) && flip->effect != EFFECT_NEUTRAL)
        cause->count = figure_add(cause->count, flip->count);
    cause->regressions += flip->effect == EFFECT_REGRESSION;
    cause->improvements += flip->effect == EFFECT_IMPROVEMENT;
    if (flip->effect != EFFECT_NEUTRAL && flip->site->final->loop_depth > cause->loop_depth)
        cause->loop_depth = flip->site->final->loop_depth;
    if (flip->site->kind == SITE_LOOP && cause->loop_depth == 0)
        cause->loop_depth = 1;
    if (flip->site->kind == SITE_ALLOC)
        charge_allocation(r, flip);
}

static int compare_flips(const void *left, const void *right)
{
    const Flip *a = *(Flip *const *)left, *b = *(Flip *const *)right;
    int order = COMPARE(or_zero(b->count), or_zero(a->count));
    if (order == 0)
        order = COMPARE(a->parent != NULL, b->parent != NULL);
    if (order == 0)
        order = COMPARE(b->site->final->loop_depth, a->site->final->loop_depth);
    return order != 0 ? order : site_compare_source(a->site, b->site);
}

/* What the edit did directly comes before what followed from it. */
static int compare_groups(const void *left, const void *right)
{
    const FlipGroup *a = *(FlipGroup *const *)left, *b = *(FlipGroup *const *)right;
    const Flip *first = a->leader, *second = b->leader;
    int order = COMPARE(a->effect, b->effect);
    if (order == 0)
        order = COMPARE(a->is_consequence, b->is_consequence);
    if (order == 0)
        order = COMPARE(first->site->kind == SITE_ALLOC, second->site->kind == SITE_ALLOC);
    if (order == 0)
        order = COMPARE(or_zero(b->count), or_zero(a->count));
    if (order == 0)
        order = COMPARE(first->steps.count, second->steps.count);
    if (order == 0)
        order = COMPARE(b->flips.count, a->flips.count);
    return order != 0 ? order : compare_flips(&first, &second);
}

static Figure definition_bytes(const Definition *definition)
{
    Figure total = ABSENT;
    for (uint32_t i = 0; definition != NULL && i < definition->functions.count; i++)
        total = figure_add(total, definition->functions.items[i]->bytes);
    return total;
}

/* A definition's code is charged to one cause only. */
static void charge_bytes(Ranker *r, Cause *cause, const Definition *definition)
{
    if (definition == NULL)
        return;
    const Matching *matching = r->diff->matching;
    const Definition *partner = matching_definition(matching, definition);
    bool is_newer = matching_side(matching, definition->unit) == AFTER;
    const Definition *before = is_newer ? partner : definition,
                     *after = is_newer ? definition : partner;
    if (is_first_charge(r, r, after ? after : before))
        cause->bytes = figure_add(cause->bytes,
                                  figure_add(definition_bytes(after), -definition_bytes(before)));
}

/* The copies that repeat a flip are no further places. */
static void word_group(Arena *arena, FlipGroup *group)
{
    uint32_t places = 0;
    for (uint32_t i = group->flips.count; i-- > 0;)
        if (group->flips.items[i]->parent == NULL) {
            group->leader = group->flips.items[i];
            places++;
        }
    if (places == 0)
        group->leader = group->flips.items[0];
    group->headline = flip_headline(arena, group->leader, places > 0 ? places : group->flips.count);
    group->because = flip_because(arena, group->leader);
}

static void finish_cause(Ranker *r, Cause *cause)
{
    for (uint32_t i = 0; i < cause->groups.count; i++) {
        FlipGroup *group = cause->groups.items[i];
        VEC_SORT(&group->flips, compare_flips);
        word_group(r->arena, group);
    }
    VEC_SORT(&cause->groups, compare_groups);
    for (uint32_t i = 0; i < cause->groups.count; i++)
        for (uint32_t j = 0; j < cause->groups.items[i]->flips.count; j++) {
            Flip *flip = cause->groups.items[i]->flips.items[j];
            vec_push(r->arena, &cause->flips, flip);
            charge_bytes(r, cause, flip->site->caller->home);
            const Function *subject =
                flip->site->kind == SITE_CALL ? site_function(flip->after) : NULL;
            charge_bytes(r, cause, subject ? subject->home : NULL);
        }
    const FlipGroup *leader = cause->groups.items[0];
    cause->effect = leader->effect;
    cause->summary = arena_format(r->arena, "%s: %s", leader->headline, leader->because);
}

static int compare_causes(const void *left, const void *right)
{
    const Cause *a = *(Cause *const *)left, *b = *(Cause *const *)right;
    int order = COMPARE(a->effect, b->effect);
    if (order == 0)
        order = COMPARE(or_zero(b->count), or_zero(a->count));
    if (order == 0)
        order = COMPARE(b->loop_depth, a->loop_depth);
    if (order == 0)
        order = COMPARE(b->allocations_gained + b->allocations_lost,
                        a->allocations_gained + a->allocations_lost);
    if (order == 0)
        order = COMPARE(fabs(or_zero(b->bytes)), fabs(or_zero(a->bytes)));
    if (order == 0)
        order = COMPARE(b->flips.count, a->flips.count);
    return order != 0 ? order : symbol_compare(a->name, b->name);
}

void rank_causes(Diff *diff)
{
    Ranker r = { .diff = diff, .arena = diff->matching->arena };
    for (uint32_t i = 0; i < diff->flips.count; i++)
        add_flip(&r, diff->flips.items[i]);
    for (uint32_t i = 0; i < diff->causes.count; i++) {
        Cause *cause = diff->causes.items[i];
        charge_bytes(&r, cause, cause->after ? cause->after : cause->before);
    }
    for (uint32_t i = 0; i < diff->causes.count; i++)
        finish_cause(&r, diff->causes.items[i]);
    VEC_SORT(&diff->causes, compare_causes);

    diff->flips.count = 0;
    for (uint32_t i = 0; i < diff->causes.count; i++) {
        const Cause *cause = diff->causes.items[i];
        diff->regressions += cause->regressions;
        diff->improvements += cause->improvements;
        for (uint32_t j = 0; j < cause->flips.count; j++)
            vec_push(r.arena, &diff->flips, cause->flips.items[j]);
    }
}
