/* The walk's scopes, and its way through names, attributes and types. */
#include "compiler/syntax/walker.h"

AstBinder *walk_bind(Walker *walker, const Symbol *name, bool is_local)
{
    AstBinder *binder = ARENA_NEW(walker->arena, AstBinder);
    void **innermost = map_slot(walker->arena, &walker->scope, MAP_KEY(name));
    *binder = (AstBinder){ .name = name, .is_local = is_local, .shadowed = *innermost };
    *innermost = binder;
    vec_push(walker->arena, &walker->bound, binder);
    if (is_local && walker->visitor->bind_local != NULL)
        walker->visitor->bind_local(walker->visitor, binder);
    return binder;
}

void walk_leave_scope(Walker *walker, uint32_t scope)
{
    while (walker->bound.count > scope) {
        const AstBinder *binder = vec_pop(&walker->bound);
        map_put(walker->arena, &walker->scope, MAP_KEY(binder->name), binder->shadowed);
    }
}

void walk_begin(Walker *walker)
{
    if (walker->visitor->begin_definition != NULL)
        walker->visitor->begin_definition(walker->visitor);
}

AstHash walk_end(Walker *walker, bool stands_alone)
{
    AstVisitor *visitor = walker->visitor;
    return visitor->end_definition == NULL ? (AstHash){ 0 }
                                           : visitor->end_definition(visitor, stands_alone);
}

void walk_path(Walker *walker, AstNamespace space, const AstPath *path)
{
    const AstPath *root = path;
    for (; root->kind != AST_PATH_NAME; root = root->prefix)
        if (root->kind == AST_PATH_APPLY)
            walk_path(walker, AST_NAMESPACE_MODULE, root->argument);
    bool is_tracked = space != AST_NAMESPACE_OTHER || root != path;
    AstBinder *binder = is_tracked ? map_get(&walker->scope, MAP_KEY(root->name)) : NULL;
    walker->visitor->use(walker->visitor, space, path, binder);
}

void walk_names(Walker *walker, AstNames names)
{
    WALK_EACH(walker, i, names)
        walk_symbol(walker, names.items[i].symbol);
}

void walk_label(Walker *walker, AstLabel label)
{
    walk_word(walker, label.kind + (label.name == NULL ? 0 : label.name->hash));
}

void walk_attribute(Walker *walker, AstAttribute *attribute)
{
    uint32_t scope = walker->bound.count;
    bool was_inside = walker->in_expression_or_signature;
    walker->in_expression_or_signature = true;
    walk_symbol(walker, attribute->name.symbol);
    walk_word(walker, attribute->kind);
    walk_items(walker, attribute->items);
    walk_type(walker, attribute->type);
    if (attribute->pattern != NULL)
        walk_pattern(walker, attribute->pattern);
    walk_expr(walker, attribute->guard);
    walker->in_expression_or_signature = was_inside;
    walk_leave_scope(walker, scope);
}

/* Nothing evaluates an attribute, so its names are words and not uses. */
static void quote_path(AstVisitor *visitor, AstNamespace space, const AstPath *path,
                       AstBinder *binder)
{
    (void)space, (void)binder;
    for (; path != NULL && visitor->word != NULL; path = path->prefix)
        visitor->word(visitor, path->name == NULL ? 0 : path->name->hash);
}

void walk_attributes(Walker *walker, AstAttribute *list)
{
    if (list == NULL)
        return;
    AstVisitor before = *walker->visitor;
    walker->visitor->use = quote_path;
    for (; list != NULL; list = list->next)
        walk_attribute(walker, list);
    walker->visitor->use = before.use;
}

void walk_types(Walker *walker, AstTypes types)
{
    WALK_EACH(walker, i, types)
        walk_type(walker, types.items[i]);
}

static void walk_object_type(Walker *walker, const AstType *type)
{
    walk_word(walker, type->object.is_open);
    WALK_EACH(walker, i, type->object.fields) {
        const AstObjectField *field = &type->object.fields.items[i];
        walk_symbol(walker, field->name.symbol);
        walk_type(walker, field->type);
        walk_attributes(walker, field->attributes);
    }
}

static void walk_variant_type(Walker *walker, const AstType *type)
{
    walk_word(walker, type->variant.is_open * 2U + type->variant.has_lower);
    walk_names(walker, type->variant.lower);
    WALK_EACH(walker, i, type->variant.fields) {
        const AstRowField *field = &type->variant.fields.items[i];
        walk_symbol(walker, field->tag.symbol);
        walk_word(walker, field->has_constant);
        walk_types(walker, field->arguments);
        walk_attributes(walker, field->attributes);
    }
}

void walk_type(Walker *walker, AstType *type)
{
    walk_word(walker, type == NULL ? 0 : 1 + type->kind);
    if (type == NULL)
        return;
    walk_attributes(walker, type->attributes);
    switch (type->kind) {
    case AST_TYPE_ANY:
        break;
    case AST_TYPE_VARIABLE:
        walk_symbol(walker, type->variable);
        break;
    case AST_TYPE_ARROW:
        walk_label(walker, type->arrow.label);
        walk_word(walker, type->arrow.parameter_mode * 4U + type->arrow.result_mode);
        /* After a local parameter, parentheses change the mode of the next arrow. */
        if (type->arrow.parameter_mode == AST_MODE_LOCAL)
            walk_word(walker, type->arrow.result->kind == AST_TYPE_ARROW &&
                                  type->arrow.result->parenthesised);
        walk_type(walker, type->arrow.parameter);
        walk_type(walker, type->arrow.result);
        break;
    case AST_TYPE_TUPLE:
        walk_types(walker, type->tuple);
        break;
    case AST_TYPE_CONSTRUCTOR:
    case AST_TYPE_CLASS:
        walk_path(walker, AST_NAMESPACE_OTHER, type->constructor.path);
        walk_types(walker, type->constructor.arguments);
        break;
    case AST_TYPE_OBJECT:
        walk_object_type(walker, type);
        break;
    case AST_TYPE_ALIAS:
        walk_type(walker, type->alias.type);
        walk_symbol(walker, type->alias.variable);
        break;
    case AST_TYPE_VARIANT:
        walk_variant_type(walker, type);
        break;
    case AST_TYPE_POLY:
        walk_names(walker, type->poly.variables);
        walk_type(walker, type->poly.body);
        break;
    case AST_TYPE_PACKAGE:
        walk_path(walker, AST_NAMESPACE_OTHER, type->package.path);
        WALK_EACH(walker, i, type->package.constraints) {
            walk_member_path(walker, type->package.constraints.items[i].path);
            walk_type(walker, type->package.constraints.items[i].type);
        }
        break;
    case AST_TYPE_EXTENSION:
        walk_attribute(walker, type->extension);
        break;
    }
}

void walk_member_path(Walker *walker, const AstPath *path)
{
    quote_path(walker->visitor, AST_NAMESPACE_OTHER, path, NULL);
}

void ast_walk(Compiler *compiler, AstUnit *unit, bool is_interface, AstVisitor *visitor)
{
    Walker walker = { &compiler->scratch, visitor, .in_expression_or_signature = is_interface };
    walk_begin(&walker);
    walk_items(&walker, unit->items);
    unit->hash = walk_end(&walker, true);
}
