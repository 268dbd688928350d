/* Groups of classes and of class types. A class c also declares the class type c and the type c
 * of its objects. While the group is read, that type and `new c` stand for variables that are not
 * generalised, so every use must agree with the definition. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/classes/classes.h"
#include "compiler/typing/declarations/checks.h"
#include "compiler/typing/declarations/declare.h"
#include "compiler/typing/match_check.h"
#include "compiler/typing/typexpr.h"

#include <string.h>

typedef struct {
    const AstClassDeclaration *syntax;
    SigItem *class_item; /* NULL for a class type */
    SigItem *class_type_item, *type_item;
    TypeDecl *provisional;
    TypedClass *value;
} Pending;

struct ClassInProgress {
    Path *path;
    const Loc *self_coercion;
};

static ClassDecl *incomplete_class(Typer *typer, const TypeDecl *type, Path *path)
{
    ClassDecl *decl = TYPER_NEW(typer, ClassDecl);
    Type *self = type_object(typer, type_var(typer));
    *decl = (ClassDecl){
        type->parameters, { .function = self, .self = self }, path, .is_incomplete = true
    };
    return decl;
}

static Pending pending_new(Typer *typer, const AstItem *group, uint32_t index, int32_t scope)
{
    const AstClassDeclaration *syntax = group->classes.items[index];
    const Symbol *name = syntax->name.symbol;
    Pending pending = { syntax, .provisional =
                                    decl_abstract(typer, syntax->parameters.count, syntax->loc) };
    pending.type_item =
        item_type(typer, ident_new(typer, IDENT_LOCAL, name, scope), pending.provisional);
    ClassDecl *decl = incomplete_class(typer, pending.provisional, pending.type_item->ident->path);
    pending.class_type_item = item_class(
        typer, NAMESPACE_CLASS_TYPE, ident_new(typer, IDENT_LOCAL, name, scope), decl, syntax->loc);
    if (group->kind == AST_ITEM_CLASS)
        pending.class_item = item_class(
            typer, NAMESPACE_CLASS, ident_new(typer, IDENT_LOCAL, name, scope), decl, syntax->loc);
    pending.type_item->is_ghost = true;
    pending.class_type_item->is_ghost = pending.class_item != NULL;
    pending.type_item->recursion = pending.class_type_item->recursion = RECURSION_NEXT;
    (pending.class_item ? pending.class_item : pending.class_type_item)->recursion =
        index == 0 ? RECURSION_FIRST : RECURSION_NEXT;
    return pending;
}

static void add_items(Typer *typer, SigItems *items, const Pending *pending)
{
    if (pending->class_item != NULL)
        vec_push(typer->arena, items, pending->class_item);
    vec_push(typer->arena, items, pending->class_type_item);
    vec_push(typer->arena, items, pending->type_item);
}

SigItems outline_classes(Typer *typer, const AstItem *syntax)
{
    SigItems items = { 0 };
    Levels outer = level_enter(typer);
    for (uint32_t i = 0; i < syntax->classes.count; i++) {
        Pending pending = pending_new(typer, syntax, i, LOWEST_LEVEL);
        pending.class_type_item->class_decl->is_incomplete = false;
        add_items(typer, &items, &pending);
    }
    level_leave(typer, outer);
    for (uint32_t i = 0; i < items.count; i++)
        if (items.items[i]->space == NAMESPACE_CLASS_TYPE)
            type_generalize(typer, items.items[i]->class_decl->type.self);
    return items;
}

/* ---- Before the definitions ---- */

/* What the syntax shows of the type of `new c`: its labels. */
static Type *approximate(Typer *typer, const AstClassExpr *syntax)
{
    if (syntax != NULL && syntax->kind == AST_CLASS_FUN)
        return type_fresh_arrow(typer, syntax->fun.parameter->label,
                                approximate(typer, syntax->fun.body));
    if (syntax != NULL && syntax->kind == AST_CLASS_LET)
        return approximate(typer, syntax->let.body);
    if (syntax != NULL && syntax->kind == AST_CLASS_CONSTRAINT)
        return approximate(typer, syntax->constraint.value);
    return type_var(typer);
}

static void make_provisional(Typer *typer, const Pending *pending)
{
    TypeDecl *type = pending->provisional;
    for (uint32_t i = 0; i < type->parameters.count; i++)
        type->parameters.items[i] = type_var(typer);
    type->manifest = type_var(typer);
    TypeDecl *open = pending->class_type_item->class_decl->provisional = decl_copy(typer, type);
    open->manifest = type_var(typer);
    if (pending->class_item != NULL && !pending->syntax->is_virtual)
        pending->class_item->class_decl->constructor = approximate(typer, pending->syntax->value);
}

/* ---- Each definition ---- */

bool class_defers_coercion(Typer *typer, const TypedExpr *value, Type *target)
{
    target = type_repr(target);
    struct ClassInProgress *defined = typer->class_in_progress;
    if (defined == NULL || target->kind != TYPE_CONSTR || target->constr.path != defined->path ||
        value->kind != TYPED_IDENT || strchr(path_last(value->ident.path)->text, '*') == NULL)
        return false;
    defined->self_coercion = &value->loc;
    return true;
}

/* The type of the class's objects, in an instance whose self can no longer grow. */
static Type *close_instance(Typer *typer, const ClassDecl *instance)
{
    Type *self = class_name_self(typer, instance), *rest = object_row(self);
    type_link(typer, rest, type_new(typer, TYPE_NIL, rest->level));
    return self;
}

static Type *with_result(Typer *typer, Type *function, Type *result)
{
    function = type_repr(function);
    if (function->kind != TYPE_ARROW)
        return result;
    return type_arrow(typer, function->arrow.label, function->arrow.parameter, typer->global,
                      with_result(typer, function->arrow.result, result), typer->global);
}

static Type *constructor_type(Typer *typer, const ClassDecl *closed)
{
    return with_result(typer, closed->type.function,
                       type_constr(typer, closed->path, closed->parameters));
}

static void agree_with_uses(Typer *typer, Env *env, const Pending *pending, const ClassDecl *decl)
{
    Loc loc = pending->syntax->loc;
    const char *name = pending->syntax->name.symbol->text;
    const ClassDecl *closed = class_instance(typer, decl);
    Type *object = close_instance(typer, closed);
    for (uint32_t i = 0; i < closed->parameters.count; i++)
        class_unify(typer, env, loc, closed->parameters.items[i],
                    pending->provisional->parameters.items[i],
                    arena_format(typer->arena, "Parameter %u of %s", i + 1, name));
    class_unify(typer, env, loc, object, pending->provisional->manifest,
                arena_format(typer->arena, "An object of %s", name));
    class_unify(typer, env, loc, class_name_self(typer, class_instance(typer, decl)),
                pending->class_type_item->class_decl->provisional->manifest,
                arena_format(typer->arena, "An object of #%s", name));
    Type *used = pending->class_type_item->class_decl->constructor;
    if (used != NULL)
        class_unify(typer, env, loc, constructor_type(typer, closed), used,
                    arena_format(typer->arena, "The expression \"new %s\"", name));
}

static void check_self_coercion(Typer *typer, Env *env, const ClassDecl *decl, Loc loc)
{
    Type *self = class_name_self(typer, class_instance(typer, decl)), *rest = object_row(self);
    Type *closed = close_instance(typer, class_instance(typer, decl));
    if (type_subtype(typer, env, self, closed) != NULL || type_repr(rest)->kind != TYPE_VAR)
        diag_fail(typer->diag, loc,
                  "Self cannot be coerced to the type of its class, since that occurs in the "
                  "argument of a method");
}

static ClassDecl *read_definition(Typer *typer, Env *env, Pending *pending)
{
    const AstClassDeclaration *syntax = pending->syntax;
    ClassDecl *decl = TYPER_NEW(typer, ClassDecl);
    decl->path = pending->type_item->ident->path;
    decl->is_virtual = syntax->is_virtual;
    VariableScope scope = typexpr_open_scope(typer);
    Levels outer = typer->levels;
    typer->levels.current++;
    decl->parameters = declare_parameters(typer, syntax->parameters);
    if (syntax->value != NULL)
        pending->value = type_class(typer, env, syntax->value);
    decl->type = pending->value ? pending->value->type : type_class_type(typer, env, syntax->type);
    level_leave(typer, outer);
    typer->variables = scope;
    Type *rest = object_row(decl->type.self);
    if (rest->kind != TYPE_VAR || rest->level <= outer.current)
        diag_fail(typer->diag, syntax->loc,
                  "The type of self can neither be closed nor leave its class");
    class_generalize_self(typer, decl);
    if (!syntax->is_virtual)
        require_concrete(typer, &decl->type, pending->class_item ? "class" : "class type",
                         syntax->loc);
    return decl;
}

/* The class can be inherited from here on, though its type is generalised only with the group. */
static void define(Typer *typer, Env *env, Pending *pending)
{
    WarningState warnings = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, pending->syntax->attributes);
    struct ClassInProgress progress = { pending->type_item->ident->path, NULL };
    struct ClassInProgress *enclosing = typer->class_in_progress;
    typer->class_in_progress = &progress;
    ClassDecl *decl = read_definition(typer, env, pending);
    typer->class_in_progress = enclosing;
    typer->diag->warnings = warnings;
    agree_with_uses(typer, env, pending, decl);
    if (progress.self_coercion != NULL)
        check_self_coercion(typer, env, decl, *progress.self_coercion);
    ClassDecl *as_type = arena_copy(typer->arena, decl, sizeof *decl);
    as_type->type.function = as_type->type.self;
    as_type->provisional = pending->class_type_item->class_decl->provisional;
    decl->constructor = pending->class_type_item->class_decl->constructor;
    pending->class_type_item->class_decl = as_type;
    if (pending->class_item != NULL)
        pending->class_item->class_decl = decl;
}

/* ---- After the definitions ---- */

static void require_closed(Typer *typer, Env *env, const ClassDecl *decl, Loc loc)
{
    Types bound = types_free_variables(typer, decl->parameters);
    vec_push(typer->arena, &bound, object_row(decl->type.self));
    for (uint32_t i = 0; i < decl->type.members.count; i++) {
        const ClassMember *member = &decl->type.members.items[i];
        if (!member->is_method || member->is_private)
            continue;
        Types used = type_free_variables(typer, member->type);
        for (uint32_t j = 0; j < used.count; j++) {
            if (types_contain(bound, used.items[j]))
                continue;
            Printer *printer = printer_new(typer, env);
            const char *type = print_type(printer, member->type);
            diag_fail(typer->diag, loc,
                      "The method %s has type %s, where %s is not a parameter of the class",
                      member->name->text, type, print_type(printer, used.items[j]));
        }
    }
}

static void finish(Typer *typer, Env *env, Pending *pending)
{
    const AstClassDeclaration *syntax = pending->syntax;
    SigItem *item = pending->class_item ? pending->class_item : pending->class_type_item;
    ClassDecl *decl = item->class_decl;
    decl->provisional = pending->class_type_item->class_decl->provisional = NULL;
    class_generalize(typer, decl);
    require_closed(typer, env, decl, syntax->loc);
    Levels outer = level_enter(typer);
    const ClassDecl *closed = class_instance(typer, decl);
    TypeDecl *type = decl_abstract(typer, 0, syntax->loc);
    type->parameters = closed->parameters;
    type->manifest = close_instance(typer, closed);
    if (decl->constructor != NULL)
        decl->constructor = constructor_type(typer, closed);
    level_leave(typer, outer);
    decl_each_type(type, generalize_visited, typer);
    if (decl->constructor != NULL)
        type_generalize(typer, decl->constructor);
    pending->type_item = item_copy(typer, pending->type_item);
    pending->type_item->type = type;
}

SigItems declare_classes(Typer *typer, Env **env, const AstItem *syntax,
                         struct TypedClasses **typed)
{
    uint32_t count = syntax->classes.count;
    int32_t scope = level_new_scope(typer);
    Levels outer = typer->levels;
    typer->levels.current++;
    Pending *pending = ARENA_ARRAY(typer->arena, Pending, count);
    SigItems items = { 0 };
    for (uint32_t i = 0; i < count; i++) {
        pending[i] = pending_new(typer, syntax, i, scope);
        make_provisional(typer, &pending[i]);
        add_items(typer, &items, &pending[i]);
    }
    Env *inner = env_add_items(typer, *env, items);
    for (uint32_t i = 0; i < count; i++)
        define(typer, inner, &pending[i]);
    level_leave(typer, outer);

    items.count = 0;
    TypeGroup group = { 0 };
    struct TypedClasses *classes = TYPER_NEW(typer, struct TypedClasses);
    for (uint32_t i = 0; i < count; i++) {
        Pending *one = &pending[i];
        finish(typer, inner, one);
        add_items(typer, &items, one);
        vec_push(typer->arena, &group,
                 (GroupMember){ one->type_item->ident->path, one->type_item->type,
                                one->syntax->parameters });
        if (one->value != NULL)
            vec_push(typer->arena, &classes->bindings,
                     (TypedClassBinding){ one->syntax, one->class_item->ident, one->value,
                                          one->class_item->class_decl });
    }
    *env = env_add_items(typer, *env, items);
    infer_variance(typer, *env, group);
    classes->env = *env;
    letrec_check_classes(typer, classes);
    if (classes->bindings.count > 0)
        *typed = classes;
    return items;
}
