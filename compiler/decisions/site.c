#include "compiler/decisions/site.h"

#include "compiler/support/hash.h"

#include <inttypes.h>

/* Ids are keys of maps, which reserve zero. */
static uint64_t id_combine(uint64_t hash, uint64_t word)
{
    uint64_t id = hash_combine(hash, word);
    return id != 0 ? id : 1;
}

/* Deep nesting would make the total length of names quadratic, so a long prefix keeps its start
 * and gives up the rest for a hash. */
static const Symbol *qualified(SymbolTable *symbols, const Symbol *prefix, const Symbol *name)
{
    enum { LONGEST = 240, KEPT = 80 };
    if (prefix->length <= LONGEST)
        return symbol_format(symbols, "%s.%s", prefix->text, name->text);
    return symbol_format(symbols, "%.*s(%016" PRIx64 ").%s", KEPT, prefix->text, prefix->hash,
                         name->text);
}

Definition *definition_new(SiteTable *table, DefinitionKind kind, const Definition *parent,
                           const Symbol *name, Loc loc, uint64_t hash)
{
    Compiler *compiler = table->compiler;
    if (parent != NULL)
        name = qualified(compiler->symbols, parent->name, name);

    /* Whatever can own sites shares one namespace, since sites are named after their owner. */
    bool owns_sites = kind != DEFINITION_TYPE && kind != DEFINITION_INTERFACE;
    uint64_t key = id_combine(name->hash, owns_sites ? DEFINITION_VALUE : kind);
    uint32_t rank = map_count(&compiler->arena, &table->namesakes, key);
    if (rank > 1)
        name = symbol_format(compiler->symbols, "%s#%u", name->text, rank);

    Definition *definition = ARENA_NEW(&compiler->arena, Definition);
    *definition =
        (Definition){ .kind = kind, .name = name, .parent = parent, .loc = loc, .hash = hash };
    vec_push(&compiler->arena, &table->definitions, definition);
    return definition;
}

const Site *site_new(SiteTable *table, Definition *owner, SiteKind kind, Loc loc)
{
    return site_at(table, owner, kind, owner->site_counts[kind]++, loc);
}

const Site *site_at(SiteTable *table, const Definition *owner, SiteKind kind, uint32_t ordinal,
                    Loc loc)
{
    Site *site = ARENA_NEW(&table->compiler->arena, Site);
    uint64_t id = id_combine(owner->name->hash, (uint64_t)kind << 32 | ordinal);
    *site = (Site){ .owner = owner, .kind = kind, .ordinal = ordinal, .loc = loc, .id = id };
    return site;
}

uint64_t origin_id(uint64_t site_id, uint64_t via_id)
{
    return via_id != 0 ? id_combine(site_id, via_id) : site_id;
}

const Origin *origin_of(SiteTable *table, const Site *site, const Origin *via)
{
    Arena *arena = &table->compiler->arena;
    uint64_t id = origin_id(site->id, via ? via->id : 0);
    void **slot = map_slot(arena, &table->origins, id);
    if (*slot == NULL) {
        Origin *origin = ARENA_NEW(arena, Origin);
        *origin = (Origin){ .site = site, .via = via, .id = id, .depth = via ? via->depth + 1 : 0 };
        *slot = origin;
    }
    return *slot;
}

const Origin *origin_through(SiteTable *table, const Origin *inner, const Origin *call)
{
    if (call == NULL)
        return inner;
    RecentCopy *recent = &table->recent_copies[inner->id % COUNT_OF(table->recent_copies)];
    if (recent->inner != inner || recent->call != call) {
        const Origin *via = inner->via ? origin_through(table, inner->via, call) : call;
        *recent = (RecentCopy){ inner, call, origin_of(table, inner->site, via) };
    }
    return recent->copy;
}
