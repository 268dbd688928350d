#include "compiler/typing/usage.h"

#include "compiler/syntax/attribute.h"
#include "compiler/typing/typer.h"

typedef struct Watch {
    struct Watch *earlier;
    UsageWarning warning;
    const char *name;
    Loc loc;
    WarningState warnings;
    const bool *is_used;  /* of an item or an `open` */
    const MemberUse *use; /* of a constructor or a field */
    MemberUse purpose;    /* the uses that it must have, if it has any */
} Watch;

/* NULL when the warning is off. */
static Watch *add_watch(Typer *typer, UsageWarning warning, const char *name, Loc loc)
{
    if (!diag_warning_enabled(typer->diag, (int)warning) || name[0] == '_')
        return NULL;
    Watch *watch = TYPER_NEW(typer, Watch);
    *watch = (Watch){ typer->watches, warning, name, loc, .warnings = typer->diag->warnings };
    typer->watches = watch;
    return watch;
}

void usage_watch(Typer *typer, UsageWarning warning, const bool *is_used, const char *name, Loc loc,
                 const AstAttribute *attributes)
{
    WarningState outer = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, attributes);
    Watch *watch = add_watch(typer, warning, name, loc);
    if (watch != NULL)
        watch->is_used = is_used;
    typer->diag->warnings = outer;
}

static MemberUse *watch_member(Typer *typer, UsageWarning warning, const Symbol *name, Loc loc,
                               MemberUse purpose)
{
    Watch *watch = add_watch(typer, warning, name->text, loc);
    if (watch == NULL)
        return NULL;
    MemberUse *use = TYPER_NEW(typer, MemberUse);
    watch->use = use;
    watch->purpose = purpose;
    return use;
}

/* A type that repeats another's definition is not the only way to its members. */
static void watch_members(Typer *typer, const TypeDecl *decl)
{
    if (decl->manifest != NULL)
        return;
    for (uint32_t i = 0; i < decl->constructors.count; i++) {
        ConstructorDesc *constructor = decl->constructors.items[i];
        constructor->use = watch_member(typer, WARNING_UNUSED_CONSTRUCTOR, constructor->name,
                                        constructor->loc, decl->is_private ? 0 : USE_BUILT);
    }
    for (uint32_t i = 0; i < decl->labels.count; i++) {
        LabelDesc *label = decl->labels.items[i];
        MemberUse purpose = USE_READ | (label->is_mutable && !decl->is_private ? USE_MUTATED : 0);
        label->use = watch_member(typer, WARNING_UNUSED_FIELD, label->name, label->loc, purpose);
    }
}

void usage_note_deprecation(Typer *typer, SigItem *item, const AstAttribute *attributes)
{
    const AstAttribute *attribute = attribute_find(attributes, "deprecated");
    if (attribute == NULL)
        return;
    const Symbol *advice = attribute_string(attribute);
    item->deprecation = advice != NULL ? advice : symbol_of(typer->symbols, "");
}

void usage_watch_item(Typer *typer, SigItem *item, const AstAttribute *attributes)
{
    const Symbol *name = item->ident->name;
    usage_note_deprecation(typer, item, attributes);
    WarningState outer = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, attributes);
    if (item->space == NAMESPACE_EXTENSION) {
        bool is_built_elsewhere = item->extension->is_private || item->extension->is_rebound;
        item->extension->use = watch_member(typer, WARNING_UNUSED_EXTENSION, name, item->loc,
                                            is_built_elsewhere ? 0 : USE_BUILT);
    } else if (item->space == NAMESPACE_TYPE) {
        usage_watch(typer, WARNING_UNUSED_TYPE, &item->is_used, name->text, item->loc, NULL);
        watch_members(typer, item->type);
    } else {
        usage_watch(typer,
                    item->space == NAMESPACE_VALUE ? WARNING_UNUSED_VALUE : WARNING_UNUSED_MODULE,
                    &item->is_used, name->text, item->loc, NULL);
    }
    typer->diag->warnings = outer;
}

void usage_export_members(const TypeDecl *decl)
{
    for (uint32_t i = 0; i < decl->constructors.count; i++)
        member_note_use(decl->constructors.items[i]->use, USE_ANY);
    for (uint32_t i = 0; i < decl->labels.count; i++)
        member_note_use(decl->labels.items[i]->use, USE_ANY);
}

void usage_export(Typer *typer, ModuleType *type)
{
    while (type->kind == MODULE_TYPE_FUNCTOR)
        type = type->functor.result;
    if (type->kind != MODULE_TYPE_SIGNATURE || typer->watches == NULL)
        return;
    SigItems items = signature_items(typer, type->signature);
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *item = item_force(typer, items.items[i]);
        item_mark_used(item);
        if (item->space == NAMESPACE_TYPE)
            usage_export_members(item->type);
        else if (item->space == NAMESPACE_EXTENSION)
            member_note_use(item->extension->use, USE_ANY);
        else if (item->space == NAMESPACE_MODULE)
            usage_export(typer, item->module);
    }
}

static const char *watched_kind(UsageWarning warning)
{
    switch (warning) {
    case WARNING_UNUSED_VALUE:
        return "value";
    case WARNING_UNUSED_OPEN:
        return "open";
    case WARNING_UNUSED_TYPE:
        return "type";
    case WARNING_UNUSED_ANCESTOR:
        return "ancestor variable";
    case WARNING_UNUSED_CONSTRUCTOR:
        return "constructor";
    case WARNING_UNUSED_EXTENSION:
        return "exception or extension constructor";
    case WARNING_UNUSED_MODULE:
        return "module";
    case WARNING_UNUSED_OPEN_BANG:
        return "open!";
    case WARNING_UNUSED_PARAMETER:
        return "functor parameter";
    case WARNING_UNUSED_FIELD:
        return "record field";
    }
    UNREACHABLE();
}

/* Of a constructor or a field that is used, but not in the way that gives it a purpose. */
static const char *missing_use(const Watch *watch)
{
    unsigned missing = watch->purpose & ~*watch->use;
    if (missing & USE_BUILT)
        return "appears in patterns, but is never used to build values";
    if (missing & USE_READ)
        return "is never read";
    return missing & USE_MUTATED ? "is mutable, but is never mutated" : NULL;
}

static void report(Typer *typer, const Watch *watch)
{
    const char *kind = watched_kind(watch->warning);
    typer->diag->warnings = watch->warnings;
    if (watch->use != NULL ? *watch->use == 0 : !*watch->is_used)
        diag_warn(typer->diag, (int)watch->warning, watch->loc, "unused %s %s.", kind, watch->name);
    else if (watch->use != NULL && missing_use(watch) != NULL)
        diag_warn(typer->diag, (int)watch->warning, watch->loc, "%s %s %s.", kind, watch->name,
                  missing_use(watch));
}

void usage_report(Typer *typer)
{
    WarningState outer = typer->diag->warnings;
    VEC(const Watch *) watches = { 0 };
    for (const Watch *watch = typer->watches; watch != NULL; watch = watch->earlier)
        vec_push(typer->arena, &watches, watch);
    while (watches.count > 0)
        report(typer, vec_pop(&watches));
    typer->diag->warnings = outer;
}
