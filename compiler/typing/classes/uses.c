/* The expressions that make objects, and those that only mean something within one. */
#include "compiler/typing/classes/classes.h"

enum { WARNING_UNDECLARED_VIRTUAL = 17 };

static TypedExpr *object_node(Typer *typer, Env *env, const AstExpr *syntax, Type *type,
                              TypedObjectExpr object)
{
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_OBJECT_EXPR, type);
    expr->object = arena_copy(typer->arena, &object, sizeof object);
    return expr;
}

bool object_expr_is_value(const TypedObjectExpr *object)
{
    return object->is_value;
}

static TypedExpr *type_immediate(Typer *typer, Env *env, const AstExpr *syntax)
{
    TypedClass *typed = type_object_body(typer, env, syntax->object, true, syntax->loc);
    require_concrete(typer, &typed->type, "object", syntax->loc);
    bool is_value = true;
    for (uint32_t i = 0; i < typed->object->members.count; i++) {
        const TypedMember *member = typed->object->members.items[i];
        is_value &= member->kind != TYPED_MEMBER_INHERIT && !member->syntax->is_mutable &&
                    expression_is_value(typer, member->value);
    }
    return object_node(typer, env, syntax, typed->type.self,
                       (TypedObjectExpr){ OBJECT_IMMEDIATE, is_value, .immediate = typed });
}

static TypedExpr *type_instantiation(Typer *typer, Env *env, const AstExpr *syntax)
{
    SigItem *item;
    Path *path = env_lookup(typer, env, NAMESPACE_CLASS, syntax->path, &item);
    const ClassDecl *decl = item->class_decl;
    if (decl->constructor == NULL)
        diag_fail(typer->diag, syntax->loc, "The class %s is virtual, so it has no objects",
                  print_name(typer, syntax->path));
    TypedObjectExpr object = { OBJECT_NEW, type_repr(decl->constructor)->kind == TYPE_ARROW,
                               .class_address =
                                   env_address(typer, env, NAMESPACE_CLASS, path, syntax->loc) };
    return object_node(typer, env, syntax, type_instance(typer, decl->constructor), object);
}

/* Self is the first parameter of a method, so it is out of reach anywhere else in the object. */
static TypedExpr *self_of(Typer *typer, Env *env, const Draft *draft, Loc loc)
{
    if (env_visible(typer, env, NAMESPACE_VALUE, draft->self_name) == NULL)
        diag_fail(typer->diag, loc,
                  "Self, ancestors and instance variables can only be used in methods and "
                  "initializers");
    return expr_infer(typer, env, syntax_ident(typer, draft->self_name, loc),
                      value_mode_global(typer, ESCAPE_OBJECT));
}

static const ValueDesc *lookup(Typer *typer, Env *env, const AstPath *name)
{
    ValueDesc *value;
    env_lookup_value(typer, env, name, &value);
    value->used = true;
    return value;
}

static TypedExpr *type_name(Typer *typer, Env *env, const AstExpr *syntax)
{
    const ValueDesc *value = lookup(typer, env, syntax->path);

    TypedExpr *self = self_of(typer, env, value->class_value->draft, syntax->loc);
    if (value->kind != VALUE_INSTANCE_VARIABLE)
        return self;
    const DraftMember *variable = value->class_value->variable;
    TypedObjectExpr object = { OBJECT_READ, !variable->member.is_mutable, .self = self,
                               .slot = variable->slot };
    return object_node(typer, env, syntax, type_for_use(typer, env, value->type), object);
}

static void add_update(Typer *typer, Env *env, TypedObjectExpr *object, const DraftMember *variable,
                       const AstExpr *syntax)
{
    TypedExpr *value =
        expr_check_at(typer, env, syntax, type_for_expecting(typer, env, variable->member.type),
                      value_mode_global(typer, ESCAPE_OBJECT));
    vec_push(typer->arena, &object->updates, (SlotUpdate){ variable->slot, value });
}

static TypedExpr *type_assignment(Typer *typer, Env *env, const AstExpr *syntax)
{
    AstName name = syntax->set_variable.name;
    const ValueDesc *value = lookup(typer, env, syntax_name(typer, NULL, name.symbol, name.loc));
    if (value->kind != VALUE_INSTANCE_VARIABLE || !value->class_value->variable->member.is_mutable)
        diag_fail(typer->diag, syntax->loc, "%s is not a mutable instance variable",
                  name.symbol->text);
    TypedObjectExpr object = { OBJECT_WRITE, .self = self_of(typer, env, value->class_value->draft,
                                                             syntax->loc) };
    add_update(typer, env, &object, value->class_value->variable, syntax->set_variable.value);
    return object_node(typer, env, syntax, predef_type(typer, PREDEF_UNIT), object);
}

static TypedExpr *type_copy(Typer *typer, Env *env, const AstExpr *syntax)
{
    Path *self =
        env_visible(typer, env, NAMESPACE_VALUE, symbol_of(typer->symbols, INNERMOST_SELF));
    if (self == NULL)
        diag_fail(typer->diag, syntax->loc, "Self can only be copied within a method");
    const Draft *draft = env_find_value(typer, env, self)->class_value->draft;
    TypedObjectExpr object = { OBJECT_COPY, .self = self_of(typer, env, draft, syntax->loc) };
    for (uint32_t i = 0; i < syntax->override.count; i++) {
        const AstPath *name = syntax->override.items[i].label;
        const DraftMember *variable = draft_find(draft, false, name->name);
        if (variable == NULL)
            diag_fail(typer->diag, syntax->loc, "Unbound instance variable %s", name->name->text);
        for (uint32_t j = 0; j < i; j++)
            if (object.updates.items[j].slot == variable->slot)
                diag_fail(typer->diag, syntax->loc, "The instance variable %s is overridden twice",
                          name->name->text);
        add_update(typer, env, &object, variable, syntax->override.items[i].value);
    }
    return object_node(typer, env, syntax, object.self->type, object);
}

static Ident *parent_function(Typer *typer, TypedMember *ancestor, Ident *slot)
{
    for (uint32_t i = 0; i < ancestor->parent_methods.count; i++)
        if (ancestor->parent_methods.items[i].slot == slot)
            return ancestor->parent_methods.items[i].function;
    Ident *function = ident_local(typer, slot->name);
    vec_push(typer->arena, &ancestor->parent_methods, (ParentMethod){ slot, function });
    return function;
}

/* Calling a method that the class has not declared declares it, as private and virtual. */
static DraftMember *own_method(Draft *draft, Env *env, const Symbol *name, Loc loc)
{
    DraftMember *method = draft_find(draft, true, name);
    if (method != NULL)
        return method;
    draft_adopt_methods(draft, env, loc);
    if (draft_find(draft, true, name) == NULL && draft->dummy != NULL)
        diag_warn(draft->typer->diag, WARNING_UNDECLARED_VIRTUAL, loc,
                  "the virtual method %s is not declared.", name->text);
    return draft_add(
        draft, env,
        (ClassMember){ name, .is_method = true, .is_virtual = true, .is_private = true }, loc);
}

static TypedExpr *type_send(Typer *typer, Env *env, const AstExpr *syntax)
{
    const Symbol *name = syntax->send.method.symbol;
    const ClassValue *target = lookup(typer, env, syntax->send.object->path)->class_value;
    TypedObjectExpr object = { OBJECT_OWN_METHOD, .self = self_of(typer, env, target->draft,
                                                                  syntax->send.object->loc) };
    if (target->ancestor != NULL) {
        const ClassMember *inherited = class_member(&target->ancestor->parent->type, true, name);
        if (inherited == NULL || inherited->is_virtual)
            diag_fail(typer->diag, syntax->send.object->loc, "This ancestor defines no method %s",
                      name->text);
    }
    const DraftMember *method = own_method(target->draft, env, name, syntax->loc);
    object.slot = method->slot;
    if (target->ancestor != NULL) {
        object.kind = OBJECT_PARENT_METHOD;
        object.slot = parent_function(typer, target->ancestor, method->slot);
    }
    Type *type = method->member.type;
    if (type_repr(type)->kind == TYPE_VAR)
        expr_unify(typer, env, syntax->loc, type, type_poly(typer, type_var(typer), (Types){ 0 }));
    TypedExpr *send =
        expr_node(typer, env, syntax, TYPED_SEND,
                  type_for_use(typer, env, type_instance_poly(typer, type, false, NULL)));
    send->send.object = object.self;
    send->send.method = name;
    send->send.function = object_node(typer, env, syntax, type_var(typer), object);
    return send;
}

TypedExpr *class_type_expression(Typer *typer, Env *env, const AstExpr *syntax)
{
    if (syntax->kind == AST_EXPR_OBJECT)
        return type_immediate(typer, env, syntax);
    if (syntax->kind == AST_EXPR_NEW)
        return type_instantiation(typer, env, syntax);
    if (syntax->kind == AST_EXPR_SET_VARIABLE)
        return type_assignment(typer, env, syntax);
    if (syntax->kind == AST_EXPR_OVERRIDE)
        return type_copy(typer, env, syntax);
    return syntax->kind == AST_EXPR_SEND ? type_send(typer, env, syntax)
                                         : type_name(typer, env, syntax);
}
