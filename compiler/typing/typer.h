/* The context of type checking one unit. It outlives the checking, because later passes
 * expand types through it. Everything it makes is in the compiler's front arena. */
#ifndef INLAY_TYPER_H
#define INLAY_TYPER_H
#include "compiler/support/compiler.h"
#include "compiler/support/map.h"
#include "compiler/typing/types.h"

/* Bytes to put back when a failed attempt is undone. */
typedef struct {
    void *address;
    const void *saved;
    size_t size;
} TrailEntry;

typedef struct {
    int32_t current; /* of new nodes */
    int32_t nongen;  /* nodes above it are generalised by the next let; classes leave it behind */
} Levels;

/* The named type variables in scope: see typexpr.h. */
typedef struct {
    struct NamedVariable *named;
    int32_t level;
} VariableScope;

struct Typer {
    Compiler *compiler;
    Arena *arena;
    Diag *diag;
    SymbolTable *symbols;

    Levels levels;
    uint32_t last_stamp, last_type_id, last_mark;
    uint32_t expansion_epoch; /* abbreviations keep their expansions while it stays the same */
    uint32_t open_relations;
    VEC(TrailEntry) trail;
    uint32_t open_snapshots;

    Mode *global, *local;
    Presence *present;
    RowField *absent;
    Map tags; /* the first variant tag met with each hash */
    bool has_colliding_tags;

    struct Core *core;     /* the state of expression typing */
    struct Predef *predef; /* predef.h */
    struct Units *units;   /* the other compilation units */
    VariableScope variables;
    struct Watch *watches;                     /* usage.h */
    struct ClassInProgress *class_in_progress; /* the innermost one being defined, or NULL */
};

/* A typer with no predefined types yet. */
Typer *typer_new(Compiler *compiler);

#define TYPER_NEW(typer, Type) ARENA_NEW((typer)->arena, Type)

/* Enters a definition whose type will be generalised. Returns the levels to leave to. */
static inline Levels level_enter(Typer *typer)
{
    Levels outer = typer->levels;
    typer->levels = (Levels){ outer.current + 1, outer.current + 1 };
    return outer;
}

static inline void level_leave(Typer *typer, Levels outer)
{
    typer->levels = outer;
}

/* A scope for a new type or module: it raises the current level, until the next leave. */
static inline int32_t level_new_scope(Typer *typer)
{
    level_enter(typer);
    return typer->levels.current;
}

/* Changes to types and modes made after a snapshot can be undone. Snapshots nest, and each
 * ends in exactly one commit or rollback. */
typedef struct {
    uint32_t length;
} Snapshot;

Snapshot trail_snapshot(Typer *typer);
void trail_commit(Typer *typer, Snapshot snapshot);
void trail_rollback(Typer *typer, Snapshot snapshot);
void trail_record(Typer *typer, void *address, size_t size);

/* Call before changing `place`. */
#define TRAIL(typer, place) \
    ((typer)->open_snapshots > 0 ? trail_record(typer, &(place), sizeof(place)) : (void)0)

#endif
