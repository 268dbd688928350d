#include "compiler/syntax/free_modules.h"

#include "compiler/support/map.h"
#include "compiler/syntax/walk.h"

#include <stdlib.h>

typedef struct {
    AstVisitor visitor;
    Compiler *compiler;
    bool with_aliases;
    ModuleNames names;
    Map seen;
} Collector;

static void collect(AstVisitor *visitor, AstNamespace space, const AstPath *path, AstBinder *binder)
{
    Collector *collector = (Collector *)visitor;
    bool names_module = path->kind != AST_PATH_NAME || space == AST_NAMESPACE_MODULE ||
                        (space == AST_NAMESPACE_MODULE_ALIAS && collector->with_aliases);
    if (binder != NULL || !names_module)
        return;
    while (path->kind != AST_PATH_NAME)
        path = path->prefix;
    void **seen = map_slot(&collector->compiler->scratch, &collector->seen, MAP_KEY(path->name));
    if (*seen == NULL)
        vec_push(&collector->compiler->arena, &collector->names, path->name);
    *seen = collector;
}

static int compare_names(const void *a, const void *b)
{
    return symbol_compare(*(const Symbol *const *)a, *(const Symbol *const *)b);
}

ModuleNames free_modules(Compiler *compiler, AstUnit *unit, bool with_aliases)
{
    ArenaMark mark = arena_mark(&compiler->scratch);
    Collector collector = { .visitor = { .use = collect, .follows_opens = true },
                            .compiler = compiler,
                            .with_aliases = with_aliases };
    ast_walk(compiler, unit, false, &collector.visitor);
    arena_rewind(&compiler->scratch, mark);
    if (collector.names.count > 1)
        qsort(collector.names.items, collector.names.count, sizeof(const Symbol *), compare_names);
    return collector.names;
}
