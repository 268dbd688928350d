/* The walk's way through classes and objects. */
#include "compiler/syntax/walker.h"

static void walk_class_expr(Walker *walker, AstClassExpr *expr);
static void walk_class_type(Walker *walker, AstClassType *type);

static void walk_member(Walker *walker, AstMember *member)
{
    walk_word(walker, member->kind << 4 | member->is_override << 3 | member->is_mutable << 2 |
                          member->is_private << 1 | member->is_virtual);
    walk_symbol(walker, member->name.symbol);
    bool is_definition = member->value != NULL && member->kind != AST_MEMBER_VALUE;
    if (is_definition)
        walk_begin(walker);
    walk_attributes(walker, member->attributes);
    walk_type(walker, member->type);
    walk_type(walker, member->equal_type);
    if (is_definition)
        member->hash = walk_function_and_end(walker, member->value);
    else
        walk_expr(walker, member->value);
    if (member->parent != NULL)
        walk_class_expr(walker, member->parent);
    if (member->parent_type != NULL)
        walk_class_type(walker, member->parent_type);
    walk_attributes(walker, member->payload);
    if (member->kind == AST_MEMBER_VALUE)
        walk_bind(walker, member->name.symbol, false);
}

static void walk_members(Walker *walker, AstMembers members)
{
    WALK_EACH(walker, i, members)
        walk_member(walker, members.items[i]);
}

void walk_class_structure(Walker *walker, AstClassStructure *structure)
{
    walk_pattern(walker, structure->self);
    walk_members(walker, structure->members);
}

static void walk_class_type(Walker *walker, AstClassType *type)
{
    uint32_t scope = walker->bound.count;
    walk_word(walker, type->kind);
    walk_attributes(walker, type->attributes);
    switch (type->kind) {
    case AST_CLASS_TYPE_CONSTRUCTOR:
        walk_path(walker, AST_NAMESPACE_OTHER, type->constructor.path);
        walk_types(walker, type->constructor.arguments);
        break;
    case AST_CLASS_TYPE_SIGNATURE:
        walk_type(walker, type->signature.self);
        walk_members(walker, type->signature.members);
        break;
    case AST_CLASS_TYPE_ARROW:
        walk_label(walker, type->arrow.label);
        walk_type(walker, type->arrow.parameter);
        walk_class_type(walker, type->arrow.result);
        break;
    case AST_CLASS_TYPE_OPEN:
        walk_open(walker, type->open.open);
        walk_class_type(walker, type->open.body);
        break;
    case AST_CLASS_TYPE_EXTENSION:
        walk_attribute(walker, type->extension);
        break;
    }
    walk_leave_scope(walker, scope);
}

static void walk_class_expr(Walker *walker, AstClassExpr *expr)
{
    uint32_t scope = walker->bound.count;
    walk_word(walker, expr->kind);
    walk_attributes(walker, expr->attributes);
    switch (expr->kind) {
    case AST_CLASS_CONSTRUCTOR:
        walk_path(walker, AST_NAMESPACE_OTHER, expr->constructor.path);
        walk_types(walker, expr->constructor.arguments);
        break;
    case AST_CLASS_STRUCTURE:
        walk_class_structure(walker, expr->structure);
        break;
    case AST_CLASS_FUN:
        walk_parameter(walker, expr->fun.parameter);
        walk_class_expr(walker, expr->fun.body);
        break;
    case AST_CLASS_APPLY:
        walk_class_expr(walker, expr->apply.callee);
        walk_arguments(walker, expr->apply.arguments);
        break;
    case AST_CLASS_LET:
        walk_bindings(walker, expr->let.bindings, true);
        walk_class_expr(walker, expr->let.body);
        break;
    case AST_CLASS_CONSTRAINT:
        walk_class_expr(walker, expr->constraint.value);
        walk_class_type(walker, expr->constraint.type);
        break;
    case AST_CLASS_OPEN:
        walk_open(walker, expr->open.open);
        walk_class_expr(walker, expr->open.body);
        break;
    case AST_CLASS_EXTENSION:
        walk_attribute(walker, expr->extension);
        break;
    }
    walk_leave_scope(walker, scope);
}

void walk_class_declaration(Walker *walker, AstClassDeclaration *declaration)
{
    walk_word(walker, declaration->is_virtual);
    walk_type_parameters(walker, declaration->parameters);
    walk_attributes(walker, declaration->attributes);
    if (declaration->value != NULL)
        walk_class_expr(walker, declaration->value);
    else
        walk_class_type(walker, declaration->type);
}
