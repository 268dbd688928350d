/* The walk's way through declarations, modules and items. An item that defines a name
 * reports nothing outside its own definition, so adding one is no edit of its module. */
#include "compiler/syntax/walker.h"

/* In an expression or a signature, a definition is part of what holds it, name and all. */
static AstHash end_named(Walker *walker, AstName name)
{
    AstHash hash = walk_end(walker, !walker->in_expression_or_signature);
    if (walker->in_expression_or_signature)
        walk_symbol(walker, name.symbol);
    return hash;
}

/* Types and values */

static void walk_fields(Walker *walker, AstFields fields)
{
    WALK_EACH(walker, i, fields) {
        const AstField *field = &fields.items[i];
        walk_symbol(walker, field->name.symbol);
        walk_word(walker, field->is_mutable * 2U + field->is_global);
        walk_type(walker, field->type);
        walk_attributes(walker, field->attributes);
    }
}

void walk_constructor(Walker *walker, AstConstructor *constructor)
{
    walk_symbol(walker, constructor->name.symbol);
    walk_names(walker, constructor->variables);
    walk_fields(walker, constructor->arguments);
    walk_type(walker, constructor->result);
    if (walk_presence(walker, constructor->rebind))
        walk_path(walker, AST_NAMESPACE_OTHER, constructor->rebind);
    walk_attributes(walker, constructor->attributes);
}

static void walk_constructors(Walker *walker, AstConstructors constructors)
{
    WALK_EACH(walker, i, constructors)
        walk_constructor(walker, constructors.items[i]);
}

void walk_type_parameters(Walker *walker, AstTypeParameters parameters)
{
    WALK_EACH(walker, i, parameters) {
        walk_word(walker, parameters.items[i].variance * 2U + parameters.items[i].is_injective);
        walk_type(walker, parameters.items[i].type);
    }
}

static void walk_type_declaration(Walker *walker, AstTypeDeclaration *declaration)
{
    walk_begin(walker);
    walk_word(walker, declaration->kind * 2U + declaration->is_private);
    walk_type_parameters(walker, declaration->parameters);
    WALK_EACH(walker, i, declaration->constraints) {
        walk_type(walker, declaration->constraints.items[i].left);
        walk_type(walker, declaration->constraints.items[i].right);
    }
    walk_type(walker, declaration->manifest);
    walk_constructors(walker, declaration->constructors);
    walk_fields(walker, declaration->fields);
    walk_attributes(walker, declaration->attributes);
    declaration->hash = end_named(walker, declaration->name);
}

static void walk_type_extension(Walker *walker, const AstTypeExtension *extension)
{
    walk_path(walker, AST_NAMESPACE_OTHER, extension->path);
    walk_type_parameters(walker, extension->parameters);
    walk_word(walker, extension->is_private);
    walk_constructors(walker, extension->constructors);
    walk_attributes(walker, extension->attributes);
}

static void walk_value_description(Walker *walker, AstValueDescription *value)
{
    walk_begin(walker);
    walk_type(walker, value->type);
    WALK_EACH(walker, i, value->primitives)
        walk_symbol(walker, value->primitives.items[i]);
    walk_attributes(walker, value->attributes);
    value->hash = end_named(walker, value->name);
    walk_bind(walker, value->name.symbol, false);
}

/* The modules inside a module, for when it is opened or included */

static const AstItems *items_of_type(const AstModuleType *type)
{
    while (type != NULL && type->kind == AST_MODULE_TYPE_WITH)
        type = type->with.type;
    return type != NULL && type->kind == AST_MODULE_TYPE_SIGNATURE ? &type->signature : NULL;
}

/* Aliases are followed only in the scope where they stand, which `walker` then is. */
static const AstItems *items_of_module(const Walker *walker, const AstModuleExpr *module);

static const AstItems *items_of_binding(const Walker *walker, const AstModuleBinding *binding)
{
    return binding->value != NULL ? items_of_module(walker, binding->value)
                                  : items_of_type(binding->type);
}

static const AstItems *items_of_path(const Walker *walker, const AstPath *path)
{
    if (path->kind == AST_PATH_NAME) {
        const AstBinder *binder = map_get(&walker->scope, MAP_KEY(path->name));
        return binder == NULL ? NULL : binder->items;
    }
    const AstItems *outer = path->kind == AST_PATH_DOT ? items_of_path(walker, path->prefix) : NULL;
    for (uint32_t i = outer == NULL ? 0 : outer->count; i-- > 0;) {
        const AstItem *item = outer->items[i];
        if (item->kind == AST_ITEM_MODULE && item->module->name.symbol == path->name)
            return items_of_binding(NULL, item->module);
    }
    return NULL;
}

static const AstItems *items_of_module(const Walker *walker, const AstModuleExpr *module)
{
    if (module->kind == AST_MODULE_CONSTRAINT)
        return items_of_type(module->constraint.type);
    if (module->kind == AST_MODULE_IDENT && walker != NULL)
        return items_of_path(walker, module->path);
    return module->kind == AST_MODULE_STRUCTURE ? &module->structure : NULL;
}

static void bind_module(Walker *walker, AstName name, const AstItems *items)
{
    if (name.symbol != NULL)
        walk_bind(walker, name.symbol, false)->items = items;
}

static void bind_modules_of(Walker *walker, const AstItems *items)
{
    if (!walker->visitor->follows_opens)
        return;
    for (uint32_t i = 0; items != NULL && i < items->count; i++) {
        const AstItem *item = items->items[i];
        if (item->kind == AST_ITEM_MODULE)
            bind_module(walker, item->module->name, items_of_binding(NULL, item->module));
        for (uint32_t j = 0; item->kind == AST_ITEM_RECURSIVE_MODULES && j < item->modules.count;
             j++)
            bind_module(walker, item->modules.items[j]->name, NULL);
        if (item->kind == AST_ITEM_INCLUDE)
            bind_modules_of(walker, item->include.module != NULL
                                        ? items_of_module(NULL, item->include.module)
                                        : items_of_type(item->include.type));
    }
}

/* Modules */

static void walk_module_type(Walker *walker, AstModuleType *type);

static void walk_functor_parameter(Walker *walker, AstFunctorParameter parameter)
{
    walk_symbol(walker, parameter.name.symbol);
    walk_module_type(walker, parameter.type);
    bind_module(walker, parameter.name, items_of_type(parameter.type));
}

static void walk_with(Walker *walker, AstWith with)
{
    walk_word(walker, with.kind * 2U + with.is_destructive);
    walk_member_path(walker, with.path);
    switch (with.kind) {
    case AST_WITH_TYPE:
        walk_type_declaration(walker, with.type);
        break;
    case AST_WITH_MODULE:
        walk_path(walker, AST_NAMESPACE_MODULE, with.module);
        break;
    case AST_WITH_MODULE_TYPE:
        walk_module_type(walker, with.module_type);
        break;
    }
}

static void walk_module_type(Walker *walker, AstModuleType *type)
{
    if (!walk_presence(walker, type))
        return;
    uint32_t scope = walker->bound.count;
    bool was_inside = walker->in_expression_or_signature;
    walker->in_expression_or_signature = true;
    walk_word(walker, type->kind);
    walk_attributes(walker, type->attributes);
    switch (type->kind) {
    case AST_MODULE_TYPE_IDENT:
        walk_path(walker, AST_NAMESPACE_OTHER, type->path);
        break;
    case AST_MODULE_TYPE_ALIAS:
        walk_path(walker, AST_NAMESPACE_MODULE_ALIAS, type->path);
        break;
    case AST_MODULE_TYPE_SIGNATURE:
        walk_items(walker, type->signature);
        break;
    case AST_MODULE_TYPE_FUNCTOR:
        walk_functor_parameter(walker, type->functor.parameter);
        walk_module_type(walker, type->functor.result);
        break;
    case AST_MODULE_TYPE_WITH:
        walk_module_type(walker, type->with.type);
        WALK_EACH(walker, i, type->with.constraints)
            walk_with(walker, type->with.constraints.items[i]);
        break;
    case AST_MODULE_TYPE_OF:
        walk_module_expr(walker, type->module);
        break;
    case AST_MODULE_TYPE_EXTENSION:
        walk_attribute(walker, type->extension);
        break;
    }
    walker->in_expression_or_signature = was_inside;
    walk_leave_scope(walker, scope);
}

void walk_module_expr(Walker *walker, AstModuleExpr *module)
{
    uint32_t scope = walker->bound.count;
    walk_word(walker, module->kind);
    walk_attributes(walker, module->attributes);
    switch (module->kind) {
    case AST_MODULE_IDENT:
        walk_path(walker, AST_NAMESPACE_MODULE, module->path);
        break;
    case AST_MODULE_STRUCTURE:
        walk_items(walker, module->structure);
        break;
    case AST_MODULE_FUNCTOR:
        walk_functor_parameter(walker, module->functor.parameter);
        walk_module_expr(walker, module->functor.body);
        break;
    case AST_MODULE_APPLY:
        walk_module_expr(walker, module->apply.functor);
        walk_module_expr(walker, module->apply.argument);
        break;
    case AST_MODULE_CONSTRAINT:
        walk_module_expr(walker, module->constraint.module);
        walk_module_type(walker, module->constraint.type);
        break;
    case AST_MODULE_UNPACK:
        walk_expr(walker, module->unpack);
        break;
    case AST_MODULE_EXTENSION:
        walk_attribute(walker, module->extension);
        break;
    }
    walk_leave_scope(walker, scope);
}

static void walk_module_definition(Walker *walker, AstModuleBinding *binding)
{
    walk_begin(walker);
    walk_attributes(walker, binding->attributes);
    if (binding->value == NULL) {
        walk_module_type(walker, binding->type);
    } else if (binding->value->kind == AST_MODULE_IDENT) {
        walk_path(walker, AST_NAMESPACE_MODULE_ALIAS, binding->value->path);
    } else {
        walk_module_expr(walker, binding->value);
    }
    binding->hash = end_named(walker, binding->name);
}

void walk_module_binding(Walker *walker, AstModuleBinding *binding)
{
    walk_module_definition(walker, binding);
    bind_module(walker, binding->name,
                walker->visitor->follows_opens ? items_of_binding(walker, binding) : NULL);
}

static void walk_opened_module(Walker *walker, AstModuleExpr *module)
{
    walk_module_expr(walker, module);
    if (walker->visitor->follows_opens)
        bind_modules_of(walker, items_of_module(walker, module));
}

void walk_open(Walker *walker, AstOpen *open)
{
    walk_attributes(walker, open->attributes);
    walk_opened_module(walker, open->module);
}

/* Items */

static void walk_item(Walker *walker, AstItem *item)
{
    if (walker->in_expression_or_signature)
        walk_word(walker, item->kind);
    walk_attributes(walker, item->attributes);
    switch (item->kind) {
    case AST_ITEM_EVAL:
        walk_expr(walker, item->eval);
        break;
    case AST_ITEM_LET:
        walk_bindings(walker, item->let, false);
        break;
    case AST_ITEM_VALUE:
        walk_value_description(walker, item->value);
        break;
    case AST_ITEM_TYPE:
    case AST_ITEM_TYPE_SUBSTITUTION:
        for (uint32_t i = 0; i < item->types.declarations.count; i++)
            walk_type_declaration(walker, item->types.declarations.items[i]);
        break;
    case AST_ITEM_TYPE_EXTENSION:
        walk_type_extension(walker, item->type_extension);
        break;
    case AST_ITEM_EXCEPTION:
        walk_constructor(walker, item->exception);
        break;
    case AST_ITEM_MODULE:
    case AST_ITEM_MODULE_SUBSTITUTION:
        walk_module_binding(walker, item->module);
        break;
    case AST_ITEM_RECURSIVE_MODULES:
        for (uint32_t i = 0; i < item->modules.count; i++)
            bind_module(walker, item->modules.items[i]->name,
                        items_of_binding(NULL, item->modules.items[i]));
        for (uint32_t i = 0; i < item->modules.count; i++)
            walk_module_definition(walker, item->modules.items[i]);
        break;
    case AST_ITEM_MODULE_TYPE:
    case AST_ITEM_MODULE_TYPE_SUBSTITUTION:
        walk_module_definition(walker, item->module);
        break;
    case AST_ITEM_OPEN:
        walk_open(walker, item->open);
        break;
    case AST_ITEM_INCLUDE:
        if (item->include.module != NULL)
            walk_opened_module(walker, item->include.module);
        walk_module_type(walker, item->include.type);
        bind_modules_of(walker, items_of_type(item->include.type));
        break;
    case AST_ITEM_CLASS:
    case AST_ITEM_CLASS_TYPE:
        for (uint32_t i = 0; i < item->classes.count; i++) {
            walk_begin(walker);
            walk_class_declaration(walker, item->classes.items[i]);
            item->classes.items[i]->hash = end_named(walker, item->classes.items[i]->name);
        }
        break;
    case AST_ITEM_ATTRIBUTE:
        walk_attributes(walker, item->attribute);
        break;
    case AST_ITEM_EXTENSION:
        walk_attribute(walker, item->extension);
        break;
    }
}

void walk_items(Walker *walker, AstItems items)
{
    for (uint32_t i = 0; i < items.count; i++)
        walk_item(walker, items.items[i]);
    walk_word(walker, 0);
}
