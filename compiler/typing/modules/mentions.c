#include "compiler/typing/modules/mentions.h"

#include "compiler/typing/declaration.h"

typedef struct {
    Typer *typer;
    Env *env;
    MentionVisitor *visit;
    void *context;
    Map *visited; /* a visitor may compare types, which uses their marks */
} Walk;

static void walk_path(const Walk *walk, Path *path)
{
    while (path->kind == PATH_DOT)
        path = path->dot.parent;
    if (path->kind != PATH_APPLY)
        return;
    walk_path(walk, path->apply.functor);
    walk_path(walk, path->apply.argument);
    walk->visit(walk->context, walk->env, MENTION_APPLICATION, path);
}

static void walk_type(void *context, Type *type)
{
    const Walk *walk = context;
    type = type_repr(type);
    if (map_get(walk->visited, MAP_KEY(type)) != NULL)
        return;
    map_put(walk->typer->arena, walk->visited, MAP_KEY(type), type);
    if (type->kind == TYPE_CONSTR) {
        walk_path(walk, type->constr.path);
    } else if (type->kind == TYPE_PACKAGE) {
        walk_path(walk, type->package.path);
        walk->visit(walk->context, walk->env, MENTION_PACKAGE, type->package.path);
    }
    type_each_child(type, walk_type, context);
}

static void walk_module_type(Walk walk, ModuleType *type);

static void walk_item(Walk *walk, const SigItem *item)
{
    switch (item->space) {
    case NAMESPACE_VALUE:
        walk_type(walk, item->value->type);
        return;
    case NAMESPACE_TYPE:
        decl_each_type(item->type, walk_type, walk);
        return;
    case NAMESPACE_EXTENSION:
        constructor_each_argument(item->extension, walk_type, walk);
        walk_type(walk, item->extension->result);
        return;
    case NAMESPACE_MODULE:
    case NAMESPACE_MODULE_TYPE:
        if (item->module != NULL)
            walk_module_type(*walk, item->module);
        return;
    case NAMESPACE_CLASS:
    case NAMESPACE_CLASS_TYPE:
        class_decl_each_type(item->class_decl, walk_type, walk);
        return;
    case NAMESPACE_CONSTRUCTOR:
    case NAMESPACE_LABEL:
        break;
    }
    UNREACHABLE();
}

static void walk_module_type(Walk walk, ModuleType *type)
{
    Typer *typer = walk.typer;
    switch (type->kind) {
    case MODULE_TYPE_IDENT:
        walk_path(&walk, type->path);
        return;
    case MODULE_TYPE_ALIAS:
        walk.visit(walk.context, walk.env, MENTION_ALIAS, type->path);
        return;
    case MODULE_TYPE_SIGNATURE: {
        SigItems items = signature_items(typer, type->signature);
        walk.env = env_add_declarations(typer, walk.env, items, NULL);
        for (uint32_t i = 0; i < items.count; i++)
            walk_item(&walk, item_force(typer, items.items[i]));
        return;
    }
    case MODULE_TYPE_FUNCTOR:
        if (type->functor.parameter != NULL)
            walk_module_type(walk, type->functor.parameter);
        if (type->functor.name != NULL)
            walk.env =
                env_add_parameter(typer, walk.env, type->functor.name, type->functor.parameter);
        walk_module_type(walk, type->functor.result);
        return;
    }
    UNREACHABLE();
}

void module_type_each_mention(Typer *typer, Env *env, ModuleType *type, MentionVisitor *visit,
                              void *context)
{
    Map visited = { 0 };
    walk_module_type((Walk){ typer, env, visit, context, &visited }, type);
}
