/* Gathering a signature: unique names, shadowing and inclusion. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/subst.h"

typedef struct {
    SigItem *item;
    Origin origin;
} Visible;

static void hide(Builder *builder, SigItem *item)
{
    item->is_hidden = true;
    builder->hides_module |= item->space == NAMESPACE_MODULE;
    if (item->space != NAMESPACE_VALUE && item->space != NAMESPACE_EXTENSION)
        map_put(builder->typer->arena, &builder->hidden, MAP_KEY(item->ident), item);
}

void builder_record_item(Builder *builder, SigItem *item, Origin origin, Loc loc)
{
    Typer *typer = builder->typer;
    vec_push(typer->arena, &builder->items, item);
    if (origin == ORIGIN_HIDDEN) {
        hide(builder, item);
        return;
    }
    void **slot =
        map_slot(typer->arena, &builder->names, namespace_key(item->space, item->ident->name));
    Visible *visible = *slot;
    if (visible == NULL)
        *slot = visible = TYPER_NEW(typer, Visible);
    else if (item->space == NAMESPACE_VALUE || visible->origin == ORIGIN_INCLUDED)
        hide(builder, visible->item);
    else
        diag_fail(typer->diag, loc, "The %s %s is defined twice in this structure or signature",
                  namespace_text(item->space), item->ident->name->text);
    *visible = (Visible){ item, origin };
}

void builder_record_all(Builder *builder, SigItems items, Origin origin, Loc loc)
{
    for (uint32_t i = 0; i < items.count; i++)
        builder_record_item(builder, items.items[i], origin,
                            origin == ORIGIN_DEFINED ? items.items[i]->loc : loc);
}

void builder_add(Builder *builder, SigItem *item, Origin origin, Loc loc)
{
    builder_record_item(builder, item, origin, loc);
    builder->env = env_add_item(builder->typer, builder->env, item);
}

SigItems builder_include(Builder *builder, ModuleType *type, Origin origin, Loc loc)
{
    Typer *typer = builder->typer;
    SigItems items = subst_items(typer, NULL, module_type_items(typer, builder->env, type, loc),
                                 level_new_scope(typer));
    builder_record_all(builder, items, origin, loc);
    builder->env = env_add_items(typer, builder->env, items);
    return items;
}

WarningState enter_item_warnings(Typer *typer, const AstItem *syntax)
{
    Diag *diag = typer->diag;
    AstItemKind kind = syntax->kind;
    if (kind == AST_ITEM_ATTRIBUTE)
        attributes_apply_warnings(diag, syntax->attribute);
    WarningState after = diag->warnings;
    attributes_apply_warnings(diag, syntax->attributes);
    if (kind == AST_ITEM_MODULE || kind == AST_ITEM_MODULE_TYPE)
        attributes_apply_warnings(diag, syntax->module->attributes);
    else if (kind == AST_ITEM_OPEN)
        attributes_apply_warnings(diag, syntax->open->attributes);
    else if (kind == AST_ITEM_TYPE_EXTENSION)
        attributes_apply_warnings(diag, syntax->type_extension->attributes);
    for (uint32_t i = 0; kind == AST_ITEM_RECURSIVE_MODULES && i < syntax->modules.count; i++)
        attributes_apply_warnings(diag, syntax->modules.items[i]->attributes);
    return after;
}

ModuleType *builder_finish(Builder *builder)
{
    Typer *typer = builder->typer;
    SigItems visible = { 0 };
    for (uint32_t i = 0; i < builder->items.count; i++)
        if (!builder->items.items[i]->is_hidden)
            vec_push(typer->arena, &visible, builder->items.items[i]);
    ModuleType *type = module_type_signature(typer, visible);
    if (builder->hidden.count == 0)
        return type;
    SigItem *culprit;
    type = module_type_without(typer, builder->env, &builder->hidden, type, &culprit);
    if (type == NULL)
        diag_fail(typer->diag, culprit->loc,
                  "The %s %s has no valid type here: it needs a type or a module that is "
                  "shadowed, or that only an `open` defines",
                  namespace_text(culprit->space), culprit->ident->name->text);
    return type;
}
