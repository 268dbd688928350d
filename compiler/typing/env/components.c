/* The contents of modules, made one name at a time. */
#include "compiler/typing/env/binding.h"
#include "compiler/typing/modules/module_type.h"
#include "compiler/typing/subst.h"

/* The index of a signature. Constructors and labels join it only once one is asked for, since
 * that needs the declaration of every type. */
typedef struct Members {
    Map by_name;
    Member *items;
    bool has_type_members;
} Members;

Address *address_field(Typer *typer, const Address *block, uint32_t position)
{
    Address *address = TYPER_NEW(typer, Address);
    *address = (Address){ ADDRESS_FIELD, position, .parent = block };
    return address;
}

const Address *binding_address(Typer *typer, const Binding *binding)
{
    if (binding->address != NULL)
        return binding->address;
    Address *address = TYPER_NEW(typer, Address);
    *address = (Address){ ADDRESS_IDENT, .ident = path_head(binding->path) };
    return address;
}

static Members *signature_members(Typer *typer, Signature *signature)
{
    if (signature->members != NULL)
        return signature->members;
    SigItems items = signature_items(typer, signature);
    Members *members = signature->members = TYPER_NEW(typer, Members);
    members->items = ARENA_ARRAY(typer->arena, Member, items.count);
    uint32_t position = 0;
    for (uint32_t i = 0; i < items.count; i++) {
        const SigItem *item = items.items[i];
        members->items[i] = (Member){ .item = i, .index = position };
        if (!item->is_hidden)
            map_put(typer->arena, &members->by_name, namespace_key(item->space, item->ident->name),
                    &members->items[i]);
        position += item->has_field;
    }
    return members;
}

static void add_type_member(Typer *typer, Members *members, Namespace space, const Symbol *name,
                            uint32_t item, uint32_t index)
{
    void **slot = map_slot(typer->arena, &members->by_name, namespace_key(space, name));
    Member member = { *slot, item, index };
    *slot = arena_copy(typer->arena, &member, sizeof member);
}

static void add_members_of(Typer *typer, Members *members, SigItem *item, uint32_t number)
{
    if (item->space == NAMESPACE_EXTENSION)
        add_type_member(typer, members, NAMESPACE_CONSTRUCTOR, item->ident->name, number, 0);
    if (item->space != NAMESPACE_TYPE)
        return;
    const TypeDecl *decl = item_origin(typer, item)->type;
    for (uint32_t i = 0; i < decl->constructors.count; i++)
        add_type_member(typer, members, NAMESPACE_CONSTRUCTOR, decl->constructors.items[i]->name,
                        number, i);
    for (uint32_t i = 0; i < decl->labels.count; i++)
        add_type_member(typer, members, NAMESPACE_LABEL, decl->labels.items[i]->name, number, i);
}

static const Member *signature_member(Typer *typer, Signature *signature, Namespace space,
                                      const Symbol *name)
{
    Members *members = signature_members(typer, signature);
    if ((space == NAMESPACE_CONSTRUCTOR || space == NAMESPACE_LABEL) &&
        !members->has_type_members) {
        members->has_type_members = true;
        for (uint32_t i = 0; i < signature->items.count; i++)
            add_members_of(typer, members, signature->items.items[i], i);
    }
    return map_get(&members->by_name, namespace_key(space, name));
}

SigItem *signature_find(Typer *typer, Signature *signature, Namespace space, const Symbol *name,
                        uint32_t *position)
{
    const Member *member = signature_member(typer, signature, space, name);
    if (member == NULL)
        return NULL;
    *position = member->index;
    return signature->items.items[member->item];
}

const Member *components_member(Typer *typer, Components *components, Namespace space,
                                const Symbol *name)
{
    if (components->type->kind != MODULE_TYPE_SIGNATURE)
        return NULL;
    return signature_member(typer, components->type->signature, space, name);
}

static void prepare_prefix(Typer *typer, Components *components, SigItems items)
{
    components->items = ARENA_ARRAY(typer->arena, Binding *, items.count);
    components->prefix = subst_new(typer, NULL);
    for (uint32_t i = 0; i < items.count; i++) {
        const SigItem *item = items.items[i];
        if (item->space != NAMESPACE_VALUE)
            subst_add(typer, components->prefix, item->space, item->ident->path,
                      path_dot(typer, components->module->path, item->ident->name));
    }
}

Binding *components_binding(Typer *typer, Components *components, const Member *member)
{
    Signature *signature = components->type->signature;
    if (components->items == NULL)
        prepare_prefix(typer, components, signature->items);
    if (components->items[member->item] != NULL)
        return components->items[member->item];
    SigItem *item = signature->items.items[member->item];
    Binding *binding = components->items[member->item] = TYPER_NEW(typer, Binding);
    binding->item = subst_item(typer, components->prefix, item, item->ident);
    binding->path = path_dot(typer, components->module->path, item->ident->name);
    if (item->has_field)
        binding->address = address_field(typer, binding_address(typer, components->module),
                                         signature->members->items[member->item].index);
    return binding;
}

Binding *components_apply(Typer *typer, Components *functor, Path *argument)
{
    ModuleType *type = functor->type;
    if (type->kind != MODULE_TYPE_FUNCTOR || type->functor.parameter == NULL)
        return NULL;
    Binding *binding = map_get(&functor->applications, MAP_KEY(argument));
    if (binding != NULL)
        return binding;
    ModuleType *result = type->functor.result;
    if (type->functor.name != NULL)
        result =
            subst_module_type(typer, subst_module(typer, type->functor.name, argument), result);
    binding = TYPER_NEW(typer, Binding);
    binding->path = path_apply(typer, functor->module->path, argument);
    binding->item = item_module(typer, functor->module->item->ident, result, (Loc){ 0 });
    map_put(typer->arena, &functor->applications, MAP_KEY(argument), binding);
    return binding;
}

Components *binding_components(Typer *typer, Env *env, Binding *module)
{
    if (module->components != NULL)
        return module->components;
    ModuleType *type = module_type_scrape(typer, env, item_force(typer, module->item)->module);
    if (type->kind == MODULE_TYPE_ALIAS) {
        Binding *target = env_find_binding(typer, env, NAMESPACE_MODULE, type->path);
        if (target != NULL)
            module->components = binding_components(typer, env, target);
    } else if (type->kind != MODULE_TYPE_IDENT) {
        module->components = TYPER_NEW(typer, Components);
        module->components->module = module;
        module->components->type = type;
    }
    return module->components;
}
