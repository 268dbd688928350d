/* `object ... end`. The first pass gathers every member's type, and the second checks the bodies
 * of methods, which may so call each other in any order. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/classes/classes.h"
#include "compiler/typing/typexpr.h"
#include "compiler/typing/usage.h"

enum { WARNING_METHOD_OVERRIDE = 7, WARNING_VARIABLE_OVERRIDE = 13 };

typedef struct {
    TypedMember *member;
    Env *env;
    WarningState warnings;
} PendingBody;

typedef struct {
    Typer *typer;
    Env *env;
    Draft *draft;
    TypedObject *typed;
    VEC(PendingBody) pending;
} Object;

static void bind_name(Object *o, AstName name, ValueKind kind, ClassValue meaning)
{
    Typer *typer = o->typer;
    ValueDesc *value = TYPER_NEW(typer, ValueDesc);
    meaning.draft = o->draft;
    *value =
        (ValueDesc){ kind, meaning.variable ? meaning.variable->member.type : o->draft->self,
                     name.loc, .class_value = arena_copy(typer->arena, &meaning, sizeof meaning) };
    if (kind == VALUE_ANCESTOR)
        usage_watch(typer, WARNING_UNUSED_ANCESTOR, &value->used, name.symbol->text, name.loc,
                    NULL);
    o->env = env_add_value(typer, o->env, ident_local(typer, name.symbol), value);
}

static void bind_variable(Object *o, const Symbol *name, Loc loc)
{
    bind_name(o, (AstName){ name, loc }, VALUE_INSTANCE_VARIABLE,
              (ClassValue){ .variable = draft_find(o->draft, false, name) });
}

static void bind_self(Object *o, const AstPattern *pattern)
{
    if (pattern->kind == AST_PATTERN_VARIABLE) {
        bind_name(o, pattern->variable, VALUE_SELF, (ClassValue){ 0 });
    } else if (pattern->kind == AST_PATTERN_ALIAS) {
        bind_self(o, pattern->alias.pattern);
        bind_name(o, pattern->alias.name, VALUE_SELF, (ClassValue){ 0 });
    } else if (pattern->kind == AST_PATTERN_CONSTRAINT) {
        draft_constrain_self(o->draft, o->env, pattern->constraint.type);
        bind_self(o, pattern->constraint.pattern);
    } else if (pattern->kind != AST_PATTERN_ANY) {
        diag_fail(o->typer->diag, pattern->loc,
                  "This pattern cannot match self, which is an object");
    }
}

static TypedMember *emit(Object *o, TypedMemberKind kind, const AstMember *syntax)
{
    TypedMember *member = TYPER_NEW(o->typer, TypedMember);
    member->kind = kind;
    member->syntax = syntax;
    vec_push(o->typer->arena, &o->typed->members, member);
    if (kind == TYPED_MEMBER_METHOD || kind == TYPED_MEMBER_INITIALIZER)
        vec_push(o->typer->arena, &o->pending,
                 (PendingBody){ member, o->env, o->typer->diag->warnings });
    return member;
}

/* Whether the member replaces a definition. Without `!`, that earns a warning. */
static bool overrides(Object *o, const ClassMember *member, const AstMember *syntax)
{
    const DraftMember *known = draft_find(o->draft, member->is_method, member->name);
    if (known == NULL || known->member.is_virtual || member->is_virtual)
        return false;
    const char *kind = member->is_method ? "method" : "instance variable";
    if (known->is_defined_here && syntax->kind != AST_MEMBER_INHERIT)
        diag_fail(o->typer->diag, syntax->loc, "The %s %s is defined twice in this object", kind,
                  member->name->text);
    if (!syntax->is_override)
        diag_warn(o->typer->diag,
                  member->is_method ? WARNING_METHOD_OVERRIDE : WARNING_VARIABLE_OVERRIDE,
                  syntax->loc, "the %s %s is overridden.", kind, member->name->text);
    return true;
}

static void check_override_mark(Object *o, const AstMember *syntax, bool does_override)
{
    if (syntax->is_override && !does_override)
        diag_fail(o->typer->diag, syntax->loc,
                  "This member is marked with !, but there is no earlier definition to override");
}

static void define_parent(Object *o, const AstMember *syntax)
{
    TypedMember *typed = emit(o, TYPED_MEMBER_INHERIT, syntax);
    typed->parent = type_class(o->typer, o->env, syntax->parent);
    ClassMembers members = typed->parent->type.members;
    bool does_override = false;
    for (uint32_t i = 0; i < members.count; i++)
        does_override |= overrides(o, &members.items[i], syntax);
    check_override_mark(o, syntax, does_override);
    draft_inherit(o->draft, o->env, &typed->parent->type, syntax->parent->loc);
    for (uint32_t i = 0; i < members.count; i++)
        if (!members.items[i].is_method)
            bind_variable(o, members.items[i].name, syntax->loc);
    if (syntax->name.symbol != NULL)
        bind_name(o, syntax->name, VALUE_ANCESTOR, (ClassValue){ .ancestor = typed });
}

static DraftMember *add_own(Object *o, const AstMember *syntax, Type *type)
{
    ClassMember member = member_declared(syntax);
    member.type = type;
    check_override_mark(o, syntax, overrides(o, &member, syntax));
    DraftMember *added = draft_add(o->draft, o->env, member, syntax->loc);
    added->is_defined_here |= !syntax->is_virtual;
    return added;
}

static void define_variable(Object *o, const AstMember *syntax)
{
    Typer *typer = o->typer;
    if (syntax->is_virtual) {
        add_own(o, syntax, typexpr_translate(typer, o->env, syntax->type, false));
    } else {
        TypedMember *typed = emit(o, TYPED_MEMBER_VARIABLE, syntax);
        typed->value = expression_type(typer, o->env, syntax->value, type_var(typer));
        typed->slot = add_own(o, syntax, typed->value->type)->slot;
    }
    bind_variable(o, syntax->name.symbol, syntax->name.loc);
}

static void define_method(Object *o, const AstMember *syntax)
{
    Typer *typer = o->typer;
    DraftMember *method =
        add_own(o, syntax, syntax->type ? method_annotation(typer, o->env, syntax->type) : NULL);
    if (syntax->is_virtual)
        return;
    emit(o, TYPED_MEMBER_METHOD, syntax)->slot = method->slot;
    /* Calls that are checked before the body need at least its labels. */
    Type *type = method->member.type;
    if (type_repr(type)->kind == TYPE_VAR)
        expr_unify(typer, o->env, syntax->loc, type,
                   type_poly(typer, type_var(typer), (Types){ 0 }));
    class_unify(typer, o->env, syntax->loc, expression_approximate(typer, o->env, syntax->value),
                type_instance_poly(typer, type, false, NULL),
                arena_format(typer->arena, "The method %s", syntax->name.symbol->text));
}

static void define_member(Object *o, const AstMember *syntax)
{
    Diag *diag = o->typer->diag;
    WarningState warnings = diag->warnings;
    attributes_apply_warnings(diag, syntax->attributes);
    switch (syntax->kind) {
    case AST_MEMBER_INHERIT:
        define_parent(o, syntax);
        break;
    case AST_MEMBER_VALUE:
        define_variable(o, syntax);
        break;
    case AST_MEMBER_METHOD:
        define_method(o, syntax);
        break;
    case AST_MEMBER_CONSTRAINT:
        apply_member_constraint(o->typer, o->env, syntax);
        break;
    case AST_MEMBER_INITIALIZER:
        emit(o, TYPED_MEMBER_INITIALIZER, syntax);
        break;
    case AST_MEMBER_ATTRIBUTE:
        attributes_apply_warnings(diag, syntax->payload);
        return;
    case AST_MEMBER_EXTENSION:
        extension_reject(diag, syntax->payload);
    }
    diag->warnings = warnings;
}

/* The body is checked as `fun self -> body`. */
static void check_body(Object *o, const PendingBody *pending)
{
    Typer *typer = o->typer;
    const AstMember *syntax = pending->member->syntax;
    Type *method = syntax->kind == AST_MEMBER_METHOD
                       ? type_repr(draft_find(o->draft, true, syntax->name.symbol)->member.type)
                       : type_poly(typer, predef_type(typer, PREDEF_UNIT), (Types){ 0 });
    Type *arrow = type_arrow(typer, (AstLabel){ 0 }, o->draft->self, typer->global,
                             method->poly.body, typer->global);
    AstExpr *function = syntax_new(typer, AST_EXPR_FUN, syntax->value->loc);
    function->fun.parameter = TYPER_NEW(typer, AstParameter);
    function->fun.parameter->pattern = syntax_variable(typer, o->draft->self_name, syntax->loc);
    function->fun.body = syntax->value;
    function->fun.hash = syntax->hash;
    typer->diag->warnings = pending->warnings;
    pending->member->value = expression_type_poly(typer, pending->env, function,
                                                  type_poly(typer, arrow, method->poly.variables));
}

/* An immediate object has no subclass, so its methods are all known after the first pass. */
static void close_self(Object *o, Loc loc)
{
    Typer *typer = o->typer;
    Type *rest = object_row(type_expand_head(typer, o->env, o->draft->self));
    Methods all = object_methods(typer, type_expand_head(typer, o->env, o->draft->self));
    for (uint32_t i = 0; i < all.methods.count; i++)
        if (symbol_is(all.methods.items[i].name, DUMMY_METHOD))
            diag_fail(typer->diag, loc, "This object would close the type of its class's self");
    if (rest->kind == TYPE_VAR)
        type_link(typer, rest, type_new(typer, TYPE_NIL, rest->level));
}

TypedClass *type_object_body(Typer *typer, Env *env, const AstClassStructure *syntax,
                             bool is_immediate, Loc loc)
{
    WarningState warnings = typer->diag->warnings;
    Levels levels = typer->levels;
    typer->levels.nongen = levels.current;
    Object o = { typer, env, draft_new(typer, !is_immediate),
                 .typed = TYPER_NEW(typer, TypedObject) };
    bind_name(&o, (AstName){ symbol_of(typer->symbols, INNERMOST_SELF), loc }, VALUE_SELF,
              (ClassValue){ 0 });
    bind_self(&o, syntax->self);
    for (uint32_t i = 0; i < syntax->members.count; i++)
        define_member(&o, syntax->members.items[i]);
    if (is_immediate)
        close_self(&o, loc);
    for (uint32_t i = 0; i < o.pending.count; i++)
        check_body(&o, &o.pending.items[i]);
    typer->diag->warnings = warnings;
    typer->levels = levels;
    draft_adopt_methods(o.draft, env, loc);
    for (uint32_t i = 0; i < o.draft->members.count; i++) {
        const DraftMember *known = o.draft->members.items[i];
        Slots *slots = known->member.is_method ? &o.typed->methods : &o.typed->variables;
        vec_push(typer->arena, slots, (Slot){ known->member.name, known->slot });
    }
    TypedClass *typed = TYPER_NEW(typer, TypedClass);
    *typed = (TypedClass){ TYPED_CLASS_OBJECT, loc, draft_finish(o.draft), .object = o.typed };
    return typed;
}
