#include "compiler/typing/modules/packed_units.h"

#include "compiler/typing/modules/modules.h"
#include "compiler/typing/subst.h"

static void require_no_code(Typer *typer, const Symbol *unit, SigItems items)
{
    for (uint32_t i = 0; i < items.count; i++)
        if (items.items[i]->has_field)
            diag_fail(typer->diag, (Loc){ 0 },
                      "%s declares the %s %s, so the pack needs its .cmx, not just its .cmi",
                      unit->text, namespace_text(items.items[i]->space),
                      items.items[i]->ident->name->text);
}

static TypedModule *member_module(Typer *typer, Env *env, PackMember member, const Subst *subst,
                                  Loc loc)
{
    Path *path = env_unit_path(typer, member.name->text);
    ModuleType *type = env_find_module(typer, env, path);
    if (type == NULL)
        diag_fail(typer->diag, (Loc){ 0 }, "Cannot find the .cmi file of %s", member.name->text);
    TypedModule *module =
        typed_module_new(typer, TYPED_MODULE_PATH, subst_module_type(typer, subst, type), loc);
    module->path.path = path;
    if (member.is_implemented)
        module->path.address = env_address(typer, env, NAMESPACE_MODULE, path, loc);
    else
        require_no_code(typer, member.name, signature_items(typer, type->signature));
    return module;
}

TypedModule *type_units_as_modules(Typer *typer, Env *env, PackMembers members, Loc loc)
{
    TypedStructure *structure = TYPER_NEW(typer, TypedStructure);
    Subst *subst = subst_new(typer, NULL);
    for (uint32_t i = 0; i < members.count; i++) {
        Ident *ident = ident_local(typer, members.items[i].name);
        vec_push(typer->arena, &structure->fields, ident);
        subst_add(typer, subst, NAMESPACE_MODULE, env_unit_path(typer, ident->name->text),
                  ident->path);
    }
    SigItems items = { 0 };
    for (uint32_t i = 0; i < members.count; i++) {
        TypedModuleBinding *binding = TYPER_NEW(typer, TypedModuleBinding);
        *binding = (TypedModuleBinding){ loc, structure->fields.items[i],
                                         .module = member_module(typer, env, members.items[i],
                                                                 subst, loc) };
        TypedItem *item = TYPER_NEW(typer, TypedItem);
        *item = (TypedItem){ TYPED_ITEM_MODULE, loc, .module = binding };
        vec_push(typer->arena, &structure->items, item);
        vec_push(typer->arena, &items,
                 item_module(typer, binding->ident, binding->module->type, loc));
    }
    TypedModule *pack =
        typed_module_new(typer, TYPED_MODULE_STRUCTURE, module_type_signature(typer, items), loc);
    pack->structure = structure;
    return pack;
}
