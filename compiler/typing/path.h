/* Access paths: x, M.x and F(M). They are interned in the typer, so equal paths are
 * the same pointer and can key a Map. The path of a name is `ident->path`. */
#ifndef INLAY_PATH_H
#define INLAY_PATH_H
#include "compiler/support/map.h"
#include "compiler/typing/ident.h"

typedef enum { PATH_IDENT, PATH_DOT, PATH_APPLY } PathKind;

typedef struct Path Path;
struct Path {
    PathKind kind;
    int32_t scope; /* the greatest scope of its names */
    union {
        Ident *ident;
        struct {
            Path *parent;
            const Symbol *name;
        } dot;
        struct {
            Path *functor, *argument;
        } apply;
    };
    Map extensions; /* interns the paths that begin with this one */
};

Path *path_dot(Typer *typer, Path *parent, const Symbol *name);
Path *path_apply(Typer *typer, Path *functor, Path *argument);

/* The leftmost name. */
Ident *path_head(const Path *path);
/* The rightmost name. */
const Symbol *path_last(const Path *path);

#endif
