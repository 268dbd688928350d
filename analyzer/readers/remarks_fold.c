/* From remarks to sites. Remarks in an unbroken run at one place are of distinct calls, as a macro
 * makes them; a later run there reconsiders those calls that are not inlined yet. */
#include "analyzer/readers/remarks.h"

#include "compiler/support/hash.h"

/* Bounds the work on one remark. A deeper copy counts as its caller's own call. */
enum { MAX_CHAIN = 64 };

/* The calls to one callee at one place of one copy of a function. */
typedef struct {
    Sites sites;
    uint32_t run, next; /* the latest run to visit it, and how far that got */
} Slot;

/* A call that stays in a function, and a call that then inlined that function. */
typedef struct {
    const Site *kept;
    Site *inlined_at;
} Copy;

typedef struct {
    VEC(Copy) copies;
    uint32_t next;
    Site *latest;
} Expected;

typedef struct {
    Remarks *remarks;
    Unit *unit;
    Arena *arena;
    uint32_t run;
    Map slots;
    Map by_position; /* the site of a source call within a copy */
    Map by_place;    /* the site to take for a frame of a chain */
    Map owners;      /* of source places */
    Map expected;    /* the copies that inlining has made, by caller, place and callee */
    Map provisional;
    Map id_counts;
} Folder;

static uint64_t loc_key(uint64_t seed, Loc loc)
{
    seed = hash_combine(seed, loc.file ? loc.file->hash : 0);
    return hash_combine(hash_combine(seed, (uint64_t)loc.line << 32 | loc.column), loc.end_column) |
           1;
}

static uint64_t copy_key(const Site *via, const Symbol *owner)
{
    return hash_combine(MAP_KEY(via), owner->hash);
}

static uint64_t position_key(const Site *via, const Site *like)
{
    return hash_combine(copy_key(via, like->owner), (uint64_t)like->kind << 32 | like->ordinal) | 1;
}

static void *entry_of(Folder *f, Map *map, uint64_t key, size_t size)
{
    void **entry = map_slot(f->arena, map, key | 1);
    if (*entry == NULL)
        *entry = arena_alloc(f->arena, size);
    return *entry;
}

/* The site like `like` beneath `via`. A new one's id derives from names, so lines may shift. */
static Site *site_like(Folder *f, const Site *like, Site *via, const Symbol *callee)
{
    Site *site = map_get(&f->by_position, position_key(via, like));
    if (site != NULL)
        return site;
    uint64_t id = hash_combine(hash_combine(via ? via->id : like->kind, like->owner->hash),
                               callee ? callee->hash : 0);
    uint32_t *earlier = entry_of(f, &f->id_counts, id, sizeof *earlier);
    site = unit_add_site(f->unit, (Site){ .id = hash_combine(id, ++*earlier) | 1,
                                          .kind = like->kind,
                                          .owner = like->owner,
                                          .ordinal = like->ordinal,
                                          .loc = like->loc,
                                          .via = via });
    map_put(f->arena, &f->by_position, position_key(via, like), site);
    return site;
}

static Site *site_through(Folder *f, const Site *inner, Site *call)
{
    Site *via = inner->via ? site_through(f, inner->via, call) : call;
    return site_like(f, inner, via, inner->final ? inner->final->function : NULL);
}

static const Symbol *name_of(const Subject *subject)
{
    return subject ? subject->name : NULL;
}

/* A clone has another name, but the place of its original. */
static uint64_t callee_key(const Subject *callee)
{
    return callee == NULL ? 0 : callee->loc.line > 0 ? loc_key(0, callee->loc) : callee->name->hash;
}

static const Symbol *owner_of(const Folder *f, const Remark *remark, Frame frame, const Site *via)
{
    if (frame.owner != NULL || via == NULL)
        return (frame.owner ? frame.owner : remark->caller)->name;
    const Symbol *known = map_get(&f->owners, loc_key(0, frame.loc));
    if (known == NULL && via->final != NULL)
        known = via->final->function;
    return known ? known : frame.loc.file ? frame.loc.file : via->owner;
}

/* The innermost call of the chain. One that has no remark here becomes a mere link. */
static Site *follow_chain(Folder *f, const Remark *remark)
{
    Site *via = NULL;
    for (uint32_t i = 0; i < remark->chain.count && remark->chain.count <= MAX_CHAIN; i++) {
        Frame frame = remark->chain.items[i];
        const Subject *inner =
            (i + 1 < remark->chain.count ? remark->chain.items[i + 1] : remark->place).owner;
        const Symbol *owner = owner_of(f, remark, frame, via);
        uint64_t tag = callee_key(inner);
        Site *call = map_get(&f->by_place, loc_key(copy_key(via, owner) + tag, frame.loc));
        Site like = { .owner = owner,
                      .ordinal = (uint32_t)(loc_key(tag, frame.loc) >> 1),
                      .loc = frame.loc };
        via = call ? call : site_like(f, &like, via, name_of(inner));
    }
    return via;
}

static bool is_settled(const Site *site)
{
    return site->final != NULL && !outcome_is_miss(site->final->outcome);
}

static Site *site_at_place(Folder *f, const Remark *remark, Site *via)
{
    Loc loc = remark->place.loc;
    const Symbol *owner = owner_of(f, remark, remark->place, via);
    SiteKind kind = outcome_kind(remark->verdict.outcome);
    uint64_t tag = callee_key(remark->callee), copy = copy_key(via, owner) + kind;
    Slot *slot = entry_of(f, &f->slots, loc_key(copy + tag, loc), sizeof *slot);
    if (slot->run != f->run || remark->is_repeated) {
        slot->run = f->run;
        slot->next = 0;
        while (slot->next + 1 < slot->sites.count && is_settled(slot->sites.items[slot->next]))
            slot->next++;
    }
    if (slot->next == slot->sites.count) {
        Site like = { .kind = kind,
                      .owner = owner,
                      .loc = loc,
                      .ordinal = (uint32_t)(loc_key(tag, loc) >> 1) + slot->next };
        vec_push(f->arena, &slot->sites, site_like(f, &like, via, name_of(remark->callee)));
    }
    Site *site = slot->sites.items[slot->next++];
    if (!outcome_is_miss(remark->verdict.outcome)) {
        map_put(f->arena, &f->by_place, loc_key(copy + tag, loc), site);
        map_put(f->arena, &f->by_place, loc_key(copy, loc), site);
    }
    return site;
}

static uint64_t expectation_key(const Function *caller, Loc loc, const Symbol *callee)
{
    return loc_key(hash_combine(MAP_KEY(caller), MAP_KEY(callee)), loc);
}

static void expect_copies(Folder *f, const Remark *remark, Site *call)
{
    const Sites *body = &remark->callee->function->sites;
    for (uint32_t i = 0; i < body->count && remark->callee != remark->caller; i++) {
        const Site *kept = body->items[i];
        if (kept->final->outcome != OUTCOME_NOT_INLINED || call->depth + kept->depth >= MAX_CHAIN)
            continue;
        uint64_t key = expectation_key(call->caller, kept->loc, kept->final->function);
        Expected *expected = entry_of(f, &f->expected, key, sizeof *expected);
        vec_push(f->arena, &expected->copies, (Copy){ kept, call });
    }
}

/* Copies are considered in the order in which they were made. NULL if none is of this call. */
static Site *expected_site(Folder *f, const Remark *remark)
{
    Expected *expected =
        map_get(&f->expected, expectation_key(remark->caller->function, remark->place.loc,
                                              name_of(remark->callee)));
    if (expected == NULL || outcome_kind(remark->verdict.outcome) != SITE_CALL)
        return NULL;
    if (expected->next < expected->copies.count) {
        Copy copy = expected->copies.items[expected->next++];
        expected->latest = site_through(f, copy.kept, copy.inlined_at);
    }
    return expected->latest;
}

static bool repeats(const Decision *a, const Decision *b)
{
    return a != NULL && a->pass == b->pass && a->outcome == b->outcome && a->reason == b->reason;
}

static void fold_remark(Folder *f, Remark *remark)
{
    Site *site = f->remarks->lacks_chains ? expected_site(f, remark) : NULL;
    if (site == NULL)
        site = site_at_place(f, remark, follow_chain(f, remark));
    remark->verdict.function = name_of(remark->callee);
    if (repeats(site->final, &remark->verdict))
        return;
    const Frame *root = remark->chain.count > 0 ? &remark->chain.items[0] : &remark->place;
    site_add_decision(site, (root->owner ? root->owner : remark->caller)->function,
                      remark->verdict);
    map_put(f->arena, &f->provisional, MAP_KEY(site), remark->is_provisional ? site : NULL);
    if (f->remarks->lacks_chains && remark->verdict.outcome == OUTCOME_INLINED)
        expect_copies(f, remark, site);
}

static bool continues_run(const Remark *last, const Remark *remark)
{
    return last->caller == remark->caller && last->verdict.pass == remark->verdict.pass &&
           loc_key(0, last->place.loc) == loc_key(0, remark->place.loc);
}

static Site *original_of(const Folder *f, const Site *site)
{
    Site *original = site->via ? map_get(&f->by_position, position_key(NULL, site)) : NULL;
    return original && original->final ? original : NULL;
}

/* A function that is inlined everywhere gets its last verdicts only in the copies. */
static void settle_originals(Folder *f)
{
    for (int is_miss = 1; is_miss >= 0; is_miss--)
        for (uint32_t i = 0; i < f->unit->sites.count; i++) {
            const Site *copy = f->unit->sites.items[i];
            Site *original = original_of(f, copy);
            if (original == NULL || map_get(&f->provisional, MAP_KEY(original)) == NULL ||
                map_get(&f->provisional, MAP_KEY(copy)) != NULL || is_settled(copy) == is_miss)
                continue;
            site_add_decision(original, original->caller, *copy->final);
            map_put(f->arena, &f->provisional, MAP_KEY(original), NULL);
        }
}

static int by_place(const void *left, const void *right)
{
    const Subject *a = *(Subject *const *)left, *b = *(Subject *const *)right;
    return a->loc.line != b->loc.line ? COMPARE(a->loc.line, b->loc.line)
                                      : COMPARE(a->loc.column, b->loc.column);
}

static void add_functions(Folder *f)
{
    SymbolTable *symbols = f->unit->build->analyzer->symbols;
    Map namesakes = { 0 };
    VEC_SORT(&f->remarks->subjects, by_place);
    for (uint32_t i = 0; i < f->remarks->subjects.count; i++) {
        Subject *subject = f->remarks->subjects.items[i];
        uint32_t *count = entry_of(f, &namesakes, subject->name->hash, sizeof *count);
        if (subject->is_defined && ++*count > 1)
            subject->name = symbol_format(symbols, "%s#%u", subject->name->text, *count);
        if (subject->is_defined)
            unit_add_definition(f->unit, subject->name, DEFINITION_FUNCTION, NULL)->loc =
                subject->loc;
        subject->function = subject->is_defined
                                ? unit_add_function(f->unit, subject->name, subject->name, NULL)
                                : unit_add_imported(f->unit, subject->name, subject->name);
        subject->function->loc = subject->loc;
        subject->function->size = subject->size;
        subject->function->verdict = subject->verdict;
    }
}

void remarks_fold(Remarks *remarks)
{
    Folder f = { .remarks = remarks, .unit = remarks->unit, .arena = remarks->arena };
    add_functions(&f);
    for (uint32_t i = 0; i < remarks->items.count; i++) {
        const Remark *remark = remarks->items.items[i];
        if (remark->chain.count == 0)
            map_put(f.arena, &f.owners, loc_key(0, remark->place.loc), remark->caller->name);
    }
    for (uint32_t i = 0; i < remarks->items.count; i++) {
        f.run += i == 0 || !continues_run(remarks->items.items[i - 1], remarks->items.items[i]);
        fold_remark(&f, remarks->items.items[i]);
    }
    settle_originals(&f);
    for (uint32_t i = 0; i < f.unit->sites.count; i++) {
        Site *site = f.unit->sites.items[i];
        const Site *original = original_of(&f, site);
        site->is_retry = original != NULL && original->final->outcome == site->final->outcome;
    }
}
