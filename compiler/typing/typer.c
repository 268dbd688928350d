#include "compiler/typing/typer.h"

#include <string.h>

Typer *typer_new(Compiler *compiler)
{
    Typer *typer = ARENA_NEW(&compiler->front_arena, Typer);
    typer->compiler = compiler;
    typer->arena = &compiler->front_arena;
    typer->diag = &compiler->diag;
    typer->symbols = compiler->symbols;

    typer->global = mode_new(typer);
    typer->global->state = MODE_GLOBAL;
    typer->local = mode_new(typer);
    typer->local->state = MODE_LOCAL;
    typer->present = TYPER_NEW(typer, Presence);
    typer->present->kind = PRESENCE_PRESENT;
    typer->absent = TYPER_NEW(typer, RowField);
    typer->absent->kind = ROW_FIELD_ABSENT;
    return typer;
}

Snapshot trail_snapshot(Typer *typer)
{
    typer->open_snapshots++;
    return (Snapshot){ typer->trail.count };
}

void trail_commit(Typer *typer, Snapshot snapshot)
{
    if (--typer->open_snapshots == 0)
        typer->trail.count = snapshot.length;
}

void trail_rollback(Typer *typer, Snapshot snapshot)
{
    while (typer->trail.count > snapshot.length) {
        TrailEntry entry = vec_pop(&typer->trail);
        memcpy(entry.address, entry.saved, entry.size);
    }
    typer->open_snapshots--;
}

void trail_record(Typer *typer, void *address, size_t size)
{
    TrailEntry entry = { address, arena_copy(typer->arena, address, size), size };
    vec_push(typer->arena, &typer->trail, entry);
}
