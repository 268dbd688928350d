#include "analyzer/diff/flips.h"

#include "analyzer/diff/matching.h"

enum { MAX_LINKS_TRIED = 32 };

/* A margin is thin within this share of its threshold. */
static const double THIN = 0.1;

typedef struct {
    Diff *diff;
    Matching *matching;
    Arena *arena;
    Map stand_ins; /* for a site with no partner, what runs in its place in the other build */
    Map cuts;      /* for a site, the innermost call above it that the other build keeps */
    Flips echoes;  /* flips in copies of a function, which repeat a flip in the original */
} Finder;

static int merit(const Decision *decision)
{
    static const int merits[] = {
        [OUTCOME_INLINED] = 2,   [OUTCOME_SPECIALISED] = 1,   [OUTCOME_NOT_INLINED] = 0,
        [OUTCOME_LOOPIFIED] = 1, [OUTCOME_NOT_LOOPIFIED] = 0, [OUTCOME_REMOVED] = 2,
        [OUTCOME_STATIC] = 2,    [OUTCOME_STACK] = 1,         [OUTCOME_HEAP] = 0,
    };
    return merits[decision->outcome];
}

const Site *flip_refusal(const Flip *flip)
{
    return merit(flip->before->final) < merit(flip->after->final) ? flip->before : flip->after;
}

const Site *flip_counted_site(const Flip *flip)
{
    const Site *other = flip->site == flip->after ? flip->before : flip->after;
    return is_known(flip->site->count) ? flip->site : other;
}

static Flip *add_flip(Finder *f, Site *site, Site *other)
{
    bool is_newer = matching_side(f->matching, site->unit) == AFTER;
    Flip *flip = ARENA_NEW(f->arena, Flip);
    *flip =
        (Flip){ .before = is_newer ? other : site, .after = is_newer ? site : other, .site = site };
    const Decision *before = flip->before->final, *after = flip->after->final;
    flip->function = after->function ? after->function : before->function;
    flip->has_new_callee = site->kind == SITE_CALL && before->function && after->function &&
                           matching_new_name(f->matching, before->function) != after->function;
    int gain = flip_refusal(flip)->final->eliminated ? 0 : merit(after) - merit(before);
    flip->effect = gain < 0 ? EFFECT_REGRESSION : gain > 0 ? EFFECT_IMPROVEMENT : EFFECT_NEUTRAL;
    flip->count = flip_counted_site(flip)->count;
    vec_push(f->arena, &f->diff->flips, flip);
    map_put(f->arena, &f->diff->flips_by_site, MAP_KEY(site), flip);
    return flip;
}

static bool is_near_flip(const Site *old, const Site *site)
{
    const Decision *before = old->final, *after = site->final;
    Figure margin = decision_margin(after), old_margin = decision_margin(before);
    /* What closure conversion finds too large, Simplify usually inlines. */
    bool has_second_chance =
        decision_is(after, REASON_CLASSIC_SMALL) && unit_has_simplify(site->unit);
    if (!(margin >= 0) || has_second_chance || margin > THIN * fabs(after->threshold))
        return false;
    return before->limit != after->limit || margin < old_margin;
}

static void compare_partners(Finder *f, Site *before, Site *after)
{
    if ((before->is_retry && after->is_retry) || site_is_unsettled(before) ||
        site_is_unsettled(after))
        return;
    if (before->final->outcome != after->final->outcome)
        map_put(f->arena, &f->diff->flips_by_site, MAP_KEY(before), add_flip(f, after, before));
    else if (is_near_flip(before, after))
        vec_push(f->arena, &f->diff->near_flips, (NearFlip){ before, after });
}

static Site *counterpart(const Finder *f, const Site *site)
{
    Site *partner = diff_site_partner(f->diff, site);
    return partner ? partner : map_get(&f->stand_ins, MAP_KEY(site));
}

/* The other build's decision about the nearest original of `site` with under `links` links. */
static Site *find_stand_in(const Finder *f, const Site *site, uint32_t links)
{
    for (links = links < MAX_LINKS_TRIED ? links : MAX_LINKS_TRIED; links-- > 0;) {
        const Site *original = matching_original(f->matching, site, links);
        Site *partner = original ? diff_site_partner(f->diff, original) : NULL;
        if (partner != NULL)
            return partner;
    }
    return NULL;
}

/* Below a call that is kept, a call with no record of its own is taken to be kept too. */
static Site *find_cut(Finder *f, const Site *site)
{
    Site *call = site->via, *outer = map_get(&f->cuts, MAP_KEY(call));
    const Site *other = counterpart(f, call);
    bool is_kept = other ? outcome_is_miss(other->final->outcome) : outer != NULL;
    Site *cut = is_kept ? call : outer;
    if (cut != NULL)
        map_put(f->arena, &f->cuts, MAP_KEY(site), cut);
    return cut;
}

static Flip *flip_above(const Finder *f, const Site *call)
{
    while (call != NULL && diff_flip_at(f->diff, call) == NULL)
        call = call->via;
    return call ? diff_flip_at(f->diff, call) : NULL;
}

/* A copy lacks a partner if the other build keeps a call above it, or if that build settled
 * the site within the callee, which its callers do not record again. True if so. */
static bool compare_copy(Finder *f, Site *site)
{
    const Site *cut = find_cut(f, site);
    if (cut == NULL && !matching_site(f->matching, site->via) && !counterpart(f, site->via))
        return false;
    Site *stand_in = find_stand_in(f, site, cut ? site->depth - cut->depth : site->depth);
    if (stand_in == NULL)
        return false;
    Outcome outcome = stand_in->final->outcome;
    bool is_settled = !outcome_is_miss(outcome) && outcome != OUTCOME_STACK;
    if (site->final != NULL && cut == NULL && !is_settled)
        return false;
    map_put(f->arena, &f->stand_ins, MAP_KEY(site), stand_in);
    if (site->final == NULL || site->final->outcome == outcome || site->final->eliminated ||
        site_is_unsettled(site) || site_is_unsettled(stand_in))
        return true;
    Flip *flip = add_flip(f, site, stand_in);
    const Site *original = diff_site_partner(f->diff, stand_in);
    bool is_echo =
        cut == NULL || (original != NULL && original->final->outcome == site->final->outcome);
    flip->parent = is_echo ? NULL : flip_above(f, cut);
    flip->is_beneath = flip->parent != NULL;
    if (is_echo)
        vec_push(f->arena, &f->echoes, flip);
    return true;
}

/* A module's static closures and its own block come and go as definitions move, and cost nothing.
 */
static bool only_houses_a_definition(const Site *site)
{
    const Definition *owner = unit_definition(site->unit, site->owner);
    return site->final->outcome == OUTCOME_STATIC && site->via == NULL && owner != NULL &&
           (owner->kind == DEFINITION_MODULE ||
            (owner->kind == DEFINITION_UNIT && site->final->what != NULL &&
             symbol_is(site->final->what, "closure")));
}

static void compare_unpaired(Finder *f, const Unit *unit, Sites *lone)
{
    for (uint32_t i = 0; i < unit->links.count; i++) {
        Site *site = unit->links.items[i];
        if (site->is_retry || (site->final != NULL && diff_site_partner(f->diff, site) != NULL))
            continue;
        bool is_accounted_for = site->via != NULL && compare_copy(f, site);
        if (!is_accounted_for && site->final != NULL && !matching_site(f->matching, site) &&
            !only_houses_a_definition(site))
            vec_push(f->arena, lone, site);
    }
}

void find_flips(Diff *diff)
{
    Finder f = { .diff = diff, .matching = diff->matching, .arena = diff->matching->arena };
    const Units *changed = f.matching->changed;
    for (uint32_t i = 0; i < changed[AFTER].count; i++) {
        const Sites *sites = &changed[AFTER].items[i]->sites;
        for (uint32_t j = 0; j < sites->count; j++) {
            Site *before = diff_site_partner(diff, sites->items[j]);
            if (before != NULL)
                compare_partners(&f, before, sites->items[j]);
        }
    }
    for (Side side = BEFORE; side <= AFTER; side++)
        for (uint32_t i = 0; i < changed[side].count; i++)
            compare_unpaired(&f, changed[side].items[i],
                             side == AFTER ? &diff->added : &diff->removed);

    /* Only direct flips are parents of echoes, so parents form no cycle. */
    for (uint32_t i = 0; i < f.echoes.count; i++) {
        Flip *echo = f.echoes.items[i];
        Flip *original = diff_flip_at(diff, echo->site == echo->after ? echo->before : echo->after);
        if (original != NULL && diff_site_partner(diff, original->site) != NULL)
            echo->parent = original;
    }
}
