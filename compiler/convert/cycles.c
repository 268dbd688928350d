#include "compiler/convert/cycles.h"

/* Tarjan's algorithm. */
typedef struct {
    Arena *arena;
    const Nodes *successors;
    uint32_t *rank;      /* from 1, in order of discovery; 0 before it */
    uint32_t *component; /* from 1; 0 while the node is on the stack */
    Nodes stack;
    uint32_t discovered, component_count;
} Search;

/* Returns the least rank that `node` reaches on the stack. */
static uint32_t search_from(Search *search, uint32_t node)
{
    uint32_t least = search->rank[node] = ++search->discovered;
    vec_push(search->arena, &search->stack, node);
    const Nodes *successors = &search->successors[node];
    for (uint32_t i = 0; i < successors->count; i++) {
        uint32_t next = successors->items[i];
        if (search->component[next])
            continue;
        uint32_t reached = search->rank[next] ? search->rank[next] : search_from(search, next);
        if (reached < least)
            least = reached;
    }
    if (least == search->rank[node]) {
        search->component_count++;
        while (!search->component[node])
            search->component[vec_pop(&search->stack)] = search->component_count;
    }
    return least;
}

Cycles cycles_find(Arena *arena, const Nodes *successors, uint32_t count)
{
    Search search = { .arena = arena,
                      .successors = successors,
                      .rank = ARENA_ARRAY(arena, uint32_t, count),
                      .component = ARENA_ARRAY(arena, uint32_t, count) };
    for (uint32_t node = 0; node < count; node++) {
        if (!search.rank[node])
            search_from(&search, node);
    }
    Nodes *components = ARENA_ARRAY(arena, Nodes, search.component_count);
    for (uint32_t node = 0; node < count; node++)
        vec_push(arena, &components[search.component[node] - 1], node);
    return (Cycles){ components, search.component_count, search.component_count };
}
