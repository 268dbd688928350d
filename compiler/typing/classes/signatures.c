/* Class types, from their syntax. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/classes/classes.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/typexpr.h"

ClassType type_class_name(Typer *typer, Env *env, const SigItem *item, AstTypes arguments, Loc loc)
{
    const char *kind = namespace_text(item->space), *name = item->ident->name->text;
    if (item->class_decl->is_incomplete)
        diag_fail(typer->diag, loc, "The %s %s is not yet completely defined", kind, name);
    const ClassDecl *instance = class_instance(typer, item->class_decl);
    if (arguments.count != instance->parameters.count)
        diag_fail(typer->diag, loc,
                  "The %s %s expects %u type argument(s), but is here applied to %u", kind, name,
                  instance->parameters.count, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        class_unify(typer, env, arguments.items[i]->loc,
                    typexpr_translate(typer, env, arguments.items[i], false),
                    instance->parameters.items[i], "This type argument");
    return instance->type;
}

ClassType class_arrow(Typer *typer, AstLabel label, Type *parameter, ClassType result)
{
    result.function =
        type_arrow(typer, label, parameter, typer->global, result.function, typer->global);
    return result;
}

/* A public method is polymorphic in the variables that nothing else in the class type binds. */
static bool is_implicitly_polymorphic(const AstMember *syntax)
{
    return syntax->kind == AST_MEMBER_METHOD && !syntax->is_private &&
           syntax->type->kind != AST_TYPE_POLY;
}

static void declare_member(Draft *draft, Env *env, const AstMember *syntax)
{
    Typer *typer = draft->typer;
    ClassMember member = member_declared(syntax);
    switch (syntax->kind) {
    case AST_MEMBER_INHERIT: {
        ClassType parent = type_class_type(typer, env, syntax->parent_type);
        draft_inherit(draft, env, &parent, syntax->parent_type->loc);
        return;
    }
    case AST_MEMBER_VALUE:
        member.type = typexpr_translate(typer, env, syntax->type, false);
        draft_add(draft, env, member, syntax->loc);
        return;
    case AST_MEMBER_METHOD:
        if (!is_implicitly_polymorphic(syntax))
            member.type = method_annotation(typer, env, syntax->type);
        draft_add(draft, env, member, syntax->loc);
        return;
    case AST_MEMBER_CONSTRAINT:
        apply_member_constraint(typer, env, syntax);
        return;
    case AST_MEMBER_ATTRIBUTE:
        return;
    case AST_MEMBER_EXTENSION:
        extension_reject(typer->diag, syntax->payload);
    case AST_MEMBER_INITIALIZER:
        break;
    }
    UNREACHABLE();
}

static ClassType type_class_signature(Typer *typer, Env *env, const AstClassType *syntax)
{
    AstMembers members = syntax->signature.members;
    Draft *draft = draft_new(typer, true);
    draft->is_class_type = true;
    draft_constrain_self(draft, env, syntax->signature.self);
    for (uint32_t i = 0; i < members.count; i++)
        declare_member(draft, env, members.items[i]);
    for (uint32_t i = 0; i < members.count; i++) {
        if (!is_implicitly_polymorphic(members.items[i]))
            continue;
        ClassMember member = member_declared(members.items[i]);
        member.type = typexpr_translate_method(typer, env, members.items[i]->type);
        draft_add(draft, env, member, members.items[i]->loc);
    }
    draft_adopt_methods(draft, env, syntax->loc);
    return draft_finish(draft);
}

ClassType type_class_type(Typer *typer, Env *env, const AstClassType *syntax)
{
    switch (syntax->kind) {
    case AST_CLASS_TYPE_CONSTRUCTOR: {
        SigItem *item;
        env_lookup(typer, env, NAMESPACE_CLASS_TYPE, syntax->constructor.path, &item);
        return type_class_name(typer, env, item, syntax->constructor.arguments, syntax->loc);
    }
    case AST_CLASS_TYPE_SIGNATURE:
        return type_class_signature(typer, env, syntax);
    case AST_CLASS_TYPE_ARROW: {
        Type *parameter = typexpr_translate(typer, env, syntax->arrow.parameter, false);
        if (syntax->arrow.label.kind == AST_LABEL_OPTIONAL)
            parameter = predef_apply(typer, PREDEF_OPTION, parameter);
        return class_arrow(typer, syntax->arrow.label, parameter,
                           type_class_type(typer, env, syntax->arrow.result));
    }
    case AST_CLASS_TYPE_OPEN:
        return type_class_type(typer, open_path(typer, env, syntax->open.open), syntax->open.body);
    case AST_CLASS_TYPE_EXTENSION:
        extension_reject(typer->diag, syntax->extension);
    }
    UNREACHABLE();
}
