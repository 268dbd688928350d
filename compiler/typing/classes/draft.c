/* Gathering the members of an object or a class type. */
#include "compiler/typing/classes/classes.h"
#include "compiler/typing/typexpr.h"

enum { WARNING_IMPLICIT_PUBLIC = 15 };

void class_unify(Typer *typer, Env *env, Loc loc, Type *actual, Type *expected, const char *subject)
{
    Mismatch *mismatch = type_unify(typer, env, actual, expected);
    if (mismatch != NULL)
        mismatch_fail(typer, env, loc, mismatch, arena_format(typer->arena, "%s has type", subject),
                      "but is expected to have type");
}

Draft *draft_new(Typer *typer, bool stays_open)
{
    Draft *draft = TYPER_NEW(typer, Draft);
    draft->typer = typer;
    Type *fields = type_var(typer);
    if (stays_open) {
        draft->dummy = TYPER_NEW(typer, Presence);
        fields = type_field(typer, symbol_of(typer->symbols, DUMMY_METHOD), draft->dummy,
                            type_tuple(typer, (Types){ 0 }), fields);
    }
    draft->self = type_object(typer, fields);
    draft->self_name = symbol_format(typer->symbols, "_self*%u", draft->self->id);
    return draft;
}

DraftMember *draft_find(const Draft *draft, bool is_method, const Symbol *name)
{
    return map_get(&draft->by_name[is_method], MAP_KEY(name));
}

ClassMember member_declared(const AstMember *syntax)
{
    return (ClassMember){ .name = syntax->name.symbol,
                          .is_method = syntax->kind == AST_MEMBER_METHOD,
                          .is_virtual = syntax->is_virtual,
                          .is_private = syntax->is_private,
                          .is_mutable = syntax->is_mutable };
}

Type *method_annotation(Typer *typer, Env *env, const AstType *syntax)
{
    Type *type = typexpr_translate(typer, env, syntax, false);
    return syntax->kind == AST_TYPE_POLY ? type : type_poly(typer, type, (Types){ 0 });
}

static const char *describe(Typer *typer, const ClassMember *member)
{
    return arena_format(typer->arena, "The %s %s",
                        member->is_method ? "method" : "instance variable", member->name->text);
}

DraftMember *draft_add(Draft *draft, Env *env, ClassMember member, Loc loc)
{
    Typer *typer = draft->typer;
    Type *type = member.is_method
                     ? type_method(typer, env, draft->self, member.name, !member.is_private)
                     : type_var(typer);
    if (type == NULL)
        diag_fail(typer->diag, loc, "The type of self is closed, and has no method %s",
                  member.name->text);
    DraftMember *known = draft_find(draft, member.is_method, member.name);
    if (known == NULL) {
        known = TYPER_NEW(typer, DraftMember);
        *known = (DraftMember){ member, .slot = ident_local(typer, member.name) };
        known->member.type = type;
        vec_push(typer->arena, &draft->members, known);
        map_put(typer->arena, &draft->by_name[member.is_method], MAP_KEY(member.name), known);
    }
    /* In a class type, a variable hides the one of its name. */
    if (draft->is_class_type && !member.is_method) {
        known->member.type = type;
        known->member.is_mutable = member.is_mutable;
    }
    if (known->member.is_mutable != member.is_mutable)
        diag_fail(typer->diag, loc, "%s is %smutable, and cannot be redefined otherwise",
                  describe(typer, &member), known->member.is_mutable ? "" : "im");
    known->member.is_virtual &= member.is_virtual;
    known->member.is_private &= member.is_private;
    if (member.type != NULL)
        class_unify(typer, env, loc, member.type, known->member.type, describe(typer, &member));
    return known;
}

void draft_inherit(Draft *draft, Env *env, const ClassType *parent, Loc loc)
{
    Typer *typer = draft->typer;
    if (type_repr(parent->function)->kind == TYPE_ARROW)
        diag_fail(typer->diag, loc, "This class still takes arguments, so it cannot be inherited");
    Mismatch *mismatch = type_unify(typer, env, parent->self, draft->self);
    if (mismatch != NULL)
        mismatch_fail(typer, env, loc, mismatch, "This parent's self has type",
                      "but the class's has type");
    for (uint32_t i = 0; i < parent->members.count; i++)
        draft_add(draft, env, parent->members.items[i], loc);
}

void draft_constrain_self(Draft *draft, Env *env, const AstType *syntax)
{
    Typer *typer = draft->typer;
    class_unify(typer, env, syntax->loc, typexpr_translate(typer, env, syntax, false), draft->self,
                "This annotation of self");
}

void apply_member_constraint(Typer *typer, Env *env, const AstMember *syntax)
{
    Type *left = typexpr_translate(typer, env, syntax->type, false);
    class_unify(typer, env, syntax->loc, left,
                typexpr_translate(typer, env, syntax->equal_type, false),
                "The left of this constraint");
}

void draft_adopt_methods(Draft *draft, Env *env, Loc loc)
{
    Typer *typer = draft->typer;
    Methods all = object_methods(typer, type_expand_head(typer, env, draft->self));
    for (uint32_t i = 0; i < all.methods.count; i++) {
        Method method = all.methods.items[i];
        if (presence_repr(method.presence)->kind != PRESENCE_PRESENT)
            continue;
        DraftMember *known = draft_find(draft, true, method.name);
        if (known != NULL && !known->member.is_private)
            continue;
        if (known != NULL)
            diag_warn(typer->diag, WARNING_IMPLICIT_PUBLIC, loc,
                      "the private method %s is implicitly made public.", method.name->text);
        draft_add(draft, env, (ClassMember){ method.name, .is_method = true, .is_virtual = true },
                  loc);
    }
}

ClassType draft_finish(Draft *draft)
{
    Typer *typer = draft->typer;
    ClassType type = { .function = draft->self, .self = draft->self };
    Type *self = type_repr(draft->self);
    if (self->kind == TYPE_OBJECT) {
        Methods all = object_methods(typer, self);
        for (uint32_t i = 0; i < all.methods.count; i++) {
            Presence *presence = presence_repr(all.methods.items[i].presence);
            if (presence->kind == PRESENCE_UNDECIDED)
                presence->kind = PRESENCE_ABSENT;
        }
        if (draft->dummy != NULL)
            self->object.name = (TypeName){ 0 };
    }
    for (uint32_t i = 0; i < draft->members.count; i++) {
        ClassMember member = draft->members.items[i]->member;
        if (member.is_method && type_repr(member.type)->kind == TYPE_VAR) {
            Type *unknown = type_repr(member.type);
            Type *poly = type_poly(typer, type_new(typer, TYPE_VAR, unknown->level), (Types){ 0 });
            poly->level = unknown->level;
            type_link(typer, unknown, poly);
        }
        vec_push(typer->arena, &type.members, member);
    }
    class_members_sort(type.members);
    return type;
}

void require_concrete(Typer *typer, const ClassType *type, const char *what, Loc loc)
{
    const char *names = "";
    for (uint32_t i = 0; i < type->members.count; i++)
        if (type->members.items[i].is_virtual)
            names = arena_format(typer->arena, "%s %s", names, type->members.items[i].name->text);
    if (*names != '\0')
        diag_fail(typer->diag, loc, "This %s is not virtual, but leaves undefined:%s", what, names);
}
