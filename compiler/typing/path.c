#include "compiler/typing/path.h"

#include "compiler/typing/typer.h"

Ident *ident_new(Typer *typer, IdentKind kind, const Symbol *name, int32_t scope)
{
    Ident *ident = TYPER_NEW(typer, Ident);
    Path *path = TYPER_NEW(typer, Path);
    *ident = (Ident){ name, kind, ++typer->last_stamp, scope, path };
    path->kind = PATH_IDENT;
    path->scope = scope;
    path->ident = ident;
    return ident;
}

Ident *ident_local(Typer *typer, const Symbol *name)
{
    return ident_new(typer, IDENT_LOCAL, name, LOWEST_LEVEL);
}

Path *path_dot(Typer *typer, Path *parent, const Symbol *name)
{
    void **slot = map_slot(typer->arena, &parent->extensions, MAP_KEY(name));
    if (*slot == NULL) {
        Path *path = TYPER_NEW(typer, Path);
        path->kind = PATH_DOT;
        path->scope = parent->scope;
        path->dot.parent = parent;
        path->dot.name = name;
        *slot = path;
    }
    return *slot;
}

Path *path_apply(Typer *typer, Path *functor, Path *argument)
{
    void **slot = map_slot(typer->arena, &functor->extensions, MAP_KEY(argument));
    if (*slot == NULL) {
        Path *path = TYPER_NEW(typer, Path);
        path->kind = PATH_APPLY;
        path->scope = functor->scope > argument->scope ? functor->scope : argument->scope;
        path->apply.functor = functor;
        path->apply.argument = argument;
        *slot = path;
    }
    return *slot;
}

Ident *path_head(const Path *path)
{
    while (path->kind != PATH_IDENT)
        path = path->kind == PATH_DOT ? path->dot.parent : path->apply.functor;
    return path->ident;
}

const Symbol *path_last(const Path *path)
{
    while (path->kind == PATH_APPLY)
        path = path->apply.argument;
    return path->kind == PATH_DOT ? path->dot.name : path->ident->name;
}
