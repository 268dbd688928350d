#include "compiler/typing/signature.h"

#include "compiler/typing/interface/cmi.h"
#include "compiler/typing/subst.h"
#include "compiler/typing/typer.h"

#include <string.h>

const char *namespace_text(Namespace space)
{
#define AS_TEXT(id, text) [NAMESPACE_##id] = text,
    static const char *const texts[] = { NAMESPACES(AS_TEXT) };
#undef AS_TEXT
    return texts[space];
}

ModuleType *module_type_path(Typer *typer, ModuleTypeKind kind, Path *path)
{
    ModuleType *type = TYPER_NEW(typer, ModuleType);
    type->kind = kind;
    type->path = path;
    return type;
}

ModuleType *module_type_signature(Typer *typer, SigItems items)
{
    ModuleType *type = TYPER_NEW(typer, ModuleType);
    type->kind = MODULE_TYPE_SIGNATURE;
    type->signature = TYPER_NEW(typer, Signature);
    type->signature->items = items;
    return type;
}

ModuleType *module_type_functor(Typer *typer, Ident *name, ModuleType *parameter,
                                ModuleType *result)
{
    ModuleType *type = TYPER_NEW(typer, ModuleType);
    *type = (ModuleType){ MODULE_TYPE_FUNCTOR, .functor = { name, parameter, result } };
    return type;
}

SigItems signature_items(Typer *typer, Signature *signature)
{
    if (signature->source != NULL) {
        SigItems source = signature_items(typer, signature->source);
        signature->items = subst_items(typer, signature->subst, source, KEEP_SCOPE);
        signature->source = NULL;
    }
    return signature->items;
}

static SigItem *item_new(Typer *typer, Namespace space, Ident *ident, Loc loc, bool has_field)
{
    SigItem *item = TYPER_NEW(typer, SigItem);
    item->space = space;
    item->ident = ident;
    item->loc = loc;
    item->has_field = has_field;
    item->is_forced = true;
    return item;
}

SigItem *item_value(Typer *typer, Ident *ident, ValueDesc *value)
{
    SigItem *item =
        item_new(typer, NAMESPACE_VALUE, ident, value->loc, value->kind != VALUE_EXTERNAL);
    item->value = value;
    return item;
}

SigItem *item_type(Typer *typer, Ident *ident, TypeDecl *type)
{
    SigItem *item = item_new(typer, NAMESPACE_TYPE, ident, type->loc, false);
    item->type = type;
    return item;
}

SigItem *item_extension(Typer *typer, Ident *ident, ConstructorDesc *extension)
{
    SigItem *item = item_new(typer, NAMESPACE_EXTENSION, ident, extension->loc, true);
    item->extension = extension;
    return item;
}

SigItem *item_module(Typer *typer, Ident *ident, ModuleType *type, Loc loc)
{
    SigItem *item = item_new(typer, NAMESPACE_MODULE, ident, loc, type->kind != MODULE_TYPE_ALIAS);
    item->module = type;
    return item;
}

SigItem *item_module_type(Typer *typer, Ident *ident, ModuleType *definition, Loc loc)
{
    SigItem *item = item_new(typer, NAMESPACE_MODULE_TYPE, ident, loc, false);
    item->module = definition;
    return item;
}

SigItem *item_class(Typer *typer, Namespace space, Ident *ident, ClassDecl *class_decl, Loc loc)
{
    SigItem *item = item_new(typer, space, ident, loc, space == NAMESPACE_CLASS);
    item->class_decl = class_decl;
    return item;
}

SigItem *item_copy(Typer *typer, SigItem *item)
{
    SigItem *copy = arena_copy(typer->arena, item_force(typer, item), sizeof *item);
    copy->source = item;
    return copy;
}

bool item_is_row(const SigItem *item)
{
    return item->is_ghost && strchr(item->ident->name->text, ROW_SUFFIX[0]) != NULL;
}

const Symbol *row_owner_name(Typer *typer, const Symbol *row)
{
    return symbol_intern(typer->symbols, row->text, strcspn(row->text, "#"));
}

SigItem *item_force(Typer *typer, SigItem *item)
{
    if (item->is_forced)
        return item;
    if (item->source != NULL)
        subst_force(typer, item);
    else
        cmi_read_declaration(typer, item);
    item->is_forced = true;
    return item;
}

SigItem *item_origin(Typer *typer, SigItem *item)
{
    while (!item->is_forced && item->source != NULL)
        item = item->source;
    return item_force(typer, item);
}

void item_mark_used(SigItem *item)
{
    for (; item != NULL && !item->is_used; item = item->source)
        item->is_used = true;
}
