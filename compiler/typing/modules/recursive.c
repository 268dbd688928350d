/* Recursive modules. Their signatures are read three times: for the names and arities alone,
 * then twice in full, each time in the light of the last. */
#include "compiler/typing/class.h"
#include "compiler/typing/declarations/checks.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/scheme.h"
#include "compiler/typing/subst.h"

/* ---- Outlines: signatures with every type abstract, and no values ---- */

static ModuleType *outline(Typer *typer, Env *env, const AstModuleType *syntax);

static void outline_add(Builder *builder, SigItem *item, bool is_defined)
{
    builder_add(builder, item, is_defined ? ORIGIN_INCLUDED : ORIGIN_HIDDEN, item->loc);
}

static void outline_binding(Builder *builder, const AstModuleBinding *syntax, Namespace space,
                            bool is_defined)
{
    Typer *typer = builder->typer;
    if (syntax->name.symbol == NULL)
        return;
    Ident *ident = ident_local(typer, syntax->name.symbol);
    ModuleType *type = syntax->type != NULL ? outline(typer, builder->env, syntax->type) : NULL;
    outline_add(builder,
                space == NAMESPACE_MODULE ? item_module(typer, ident, type, syntax->loc)
                                          : item_module_type(typer, ident, type, syntax->loc),
                is_defined);
}

static bool is_surely_injective(const AstTypeDeclaration *syntax, uint32_t parameter)
{
    return syntax->kind != AST_DECLARATION_ABSTRACT ||
           (syntax->manifest == NULL && syntax->parameters.items[parameter].is_injective);
}

static void outline_item(Builder *builder, const AstItem *syntax)
{
    Typer *typer = builder->typer;
    AstItemKind kind = syntax->kind;
    if (kind == AST_ITEM_TYPE) {
        for (uint32_t i = 0; i < syntax->types.declarations.count; i++) {
            const AstTypeDeclaration *type = syntax->types.declarations.items[i];
            TypeDecl *decl = decl_abstract(typer, type->parameters.count, type->loc);
            /* The last reading checks the sign. Injectivity would justify itself in a cycle. */
            for (uint32_t j = 0; j < type->parameters.count; j++)
                decl->variance[j] = is_surely_injective(type, j) ? VARIANCE_INJECTIVE : 0;
            outline_add(builder, item_type(typer, ident_local(typer, type->name.symbol), decl),
                        true);
        }
    } else if (kind == AST_ITEM_MODULE || kind == AST_ITEM_MODULE_SUBSTITUTION) {
        outline_binding(builder, syntax->module, NAMESPACE_MODULE, kind == AST_ITEM_MODULE);
    } else if (kind == AST_ITEM_MODULE_TYPE || kind == AST_ITEM_MODULE_TYPE_SUBSTITUTION) {
        outline_binding(builder, syntax->module, NAMESPACE_MODULE_TYPE,
                        kind == AST_ITEM_MODULE_TYPE);
    } else if (kind == AST_ITEM_RECURSIVE_MODULES) {
        for (uint32_t i = 0; i < syntax->modules.count; i++)
            outline_binding(builder, syntax->modules.items[i], NAMESPACE_MODULE, true);
    } else if (kind == AST_ITEM_OPEN) {
        builder->env = open_path(typer, builder->env, syntax->open);
    } else if (kind == AST_ITEM_INCLUDE) {
        builder_include(builder, outline(typer, builder->env, syntax->include.type),
                        ORIGIN_INCLUDED, syntax->loc);
    } else if (kind == AST_ITEM_CLASS || kind == AST_ITEM_CLASS_TYPE) {
        SigItems items = outline_classes(typer, syntax);
        for (uint32_t i = 0; i < items.count; i++)
            outline_add(builder, items.items[i], true);
    }
}

static ModuleType *outline(Typer *typer, Env *env, const AstModuleType *syntax)
{
    if (syntax->kind == AST_MODULE_TYPE_WITH)
        return outline(typer, env, syntax->with.type);
    if (syntax->kind == AST_MODULE_TYPE_SIGNATURE) {
        Builder builder = { .typer = typer, .env = env };
        for (uint32_t i = 0; i < syntax->signature.count; i++)
            outline_item(&builder, syntax->signature.items[i]);
        return builder_finish(&builder);
    }
    if (syntax->kind != AST_MODULE_TYPE_FUNCTOR)
        return type_module_type(typer, env, syntax);
    const AstFunctorParameter *written = &syntax->functor.parameter;
    ModuleType *parameter = written->type != NULL ? outline(typer, env, written->type) : NULL;
    Ident *name = written->name.symbol != NULL ? ident_local(typer, written->name.symbol) : NULL;
    if (name != NULL)
        env = env_add_parameter(typer, env, name, parameter);
    return module_type_functor(typer, name, parameter, outline(typer, env, syntax->functor.result));
}

/* ---- Declarations ---- */

static void gather_types(Typer *typer, Env *env, Path *module, Loc loc, TypeGroup *group)
{
    ModuleType *type = module_type_scrape(typer, env, env_find_module(typer, env, module));
    if (type->kind != MODULE_TYPE_SIGNATURE)
        return;
    SigItems items = signature_items(typer, type->signature);
    for (uint32_t i = 0; i < items.count; i++) {
        const SigItem *item = items.items[i];
        if (item->space == NAMESPACE_MODULE) {
            gather_types(typer, env, path_dot(typer, module, item->ident->name), loc, group);
        } else if (item->space == NAMESPACE_TYPE) {
            Path *path = path_dot(typer, module, item->ident->name);
            TypeDecl *decl = decl_copy(typer, env_find_type(typer, env, path));
            decl->loc = loc;
            vec_push(typer->arena, group, (GroupMember){ .path = path, .decl = decl });
        }
    }
}

void check_recursive_instance(Typer *typer, Env *env, ModuleType *type, Loc loc)
{
    if (type->kind != MODULE_TYPE_SIGNATURE)
        return;
    SigItems items = signature_items(typer, type->signature);
    Env *inner = NULL;
    TypeGroup group = { 0 };
    for (uint32_t i = 0; i < items.count; i++) {
        const SigItem *item = items.items[i];
        if (item->space != NAMESPACE_MODULE || item->recursion == RECURSION_NONE)
            continue;
        if (inner == NULL)
            inner = env_add_declarations(typer, env, items, NULL);
        gather_types(typer, inner, item->ident->path, loc, &group);
    }
    check_abbreviations(typer, inner, group);
}

static const AstModuleType *declared_type(Typer *typer, const AstModuleBinding *syntax)
{
    if (syntax->value == NULL)
        return syntax->type;
    if (syntax->value->kind != AST_MODULE_CONSTRAINT)
        diag_fail(typer->diag, syntax->value->loc, "A recursive module needs a signature");
    return syntax->value->constraint.type;
}

/* Only the last reading gives warnings. */
static ModuleType *quietly(Typer *typer, Env *env, const AstModuleType *syntax,
                           ModuleType *(*read)(Typer *, Env *, const AstModuleType *))
{
    Diag *diag = typer->diag;
    struct Watch *watches = typer->watches;
    bool was_muted = diag->is_muted;
    diag->is_muted = true;
    ModuleType *type = read(typer, env, syntax);
    diag->is_muted = was_muted;
    typer->watches = watches;
    return type;
}

static Env *add_group(Typer *typer, Env *env, SigItems items)
{
    for (uint32_t i = 0; i < items.count; i++)
        env = env_add_parameter(typer, env, items.items[i]->ident, items.items[i]->module);
    return env;
}

SigItems declare_recursive_modules(Typer *typer, Env **env, const AstItem *syntax)
{
    int32_t scope = level_new_scope(typer);
    SigItems items = { 0 };
    for (uint32_t i = 0; i < syntax->modules.count; i++) {
        const AstModuleBinding *binding = syntax->modules.items[i];
        const Symbol *name = binding->name.symbol;
        Ident *ident =
            ident_new(typer, IDENT_LOCAL, name ? name : symbol_of(typer->symbols, "_"), scope);
        SigItem *item =
            item_module(typer, ident, quietly(typer, *env, declared_type(typer, binding), outline),
                        binding->loc);
        item->recursion = i == 0 ? RECURSION_FIRST : RECURSION_NEXT;
        vec_push(typer->arena, &items, item);
    }
    Env *inner = add_group(typer, *env, items);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < items.count; i++) {
            const AstModuleType *written = declared_type(typer, syntax->modules.items[i]);
            items.items[i]->module = pass == 0 ? quietly(typer, inner, written, type_module_type)
                                               : type_module_type(typer, inner, written);
        }
        inner = add_group(typer, *env, items);
        TypeGroup group = { 0 };
        for (uint32_t i = 0; i < items.count; i++)
            gather_types(typer, inner, items.items[i]->ident->path,
                         declared_type(typer, syntax->modules.items[i])->loc, &group);
        check_abbreviations(typer, inner, group);
        for (uint32_t i = 0; pass > 0 && i < group.count; i++)
            check_reexport(typer, inner, group.items[i].path, group.items[i].decl);
    }
    *env = inner;
    return items;
}

/* ---- Definitions ---- */

static const ModuleShape *module_shape(Typer *typer, Env *env, ModuleType *type);

static const ModuleShape *field_shape(Typer *typer, Env *env, SigItem *item)
{
    item_force(typer, item);
    if (item->space == NAMESPACE_MODULE)
        return module_shape(typer, env, item->module);
    ModuleShape *shape = TYPER_NEW(typer, ModuleShape);
    shape->kind = MODULE_SHAPE_CLASS;
    if (item->space != NAMESPACE_VALUE)
        return item->space == NAMESPACE_CLASS ? shape : NULL;
    Type *type = type_expand_head(typer, env, item->value->type);
    shape->kind = type->kind == TYPE_ARROW ? MODULE_SHAPE_FUNCTION : MODULE_SHAPE_LAZY;
    return type->kind == TYPE_ARROW || predef_is(typer, type, PREDEF_LAZY) ? shape : NULL;
}

static const ModuleShape *module_shape(Typer *typer, Env *env, ModuleType *type)
{
    type = module_type_scrape(typer, env, type);
    if (type->kind != MODULE_TYPE_SIGNATURE)
        return NULL;
    SigItems items = signature_items(typer, type->signature);
    env = env_add_declarations(typer, env, items, NULL);
    ModuleShape *shape = TYPER_NEW(typer, ModuleShape);
    shape->kind = MODULE_SHAPE_MODULE;
    for (uint32_t i = 0; i < items.count; i++) {
        if (!items.items[i]->has_field)
            continue;
        const ModuleShape *field = field_shape(typer, env, items.items[i]);
        if (field == NULL)
            return NULL;
        vec_push(typer->arena, &shape->fields, field);
    }
    return shape;
}

/* The inferred type of a body, where the group's names stand for `renaming`'s modules and its
 * own abstract types are those of its counterpart there. */
static ModuleType *unrolled(Typer *typer, Env *env, const Subst *renaming,
                            const TypedModuleBinding *binding)
{
    if (renaming == NULL)
        return binding->module->type;
    return module_type_strengthen(
        typer, env, subst_module_type(typer, renaming, binding->module->type),
        subst_path(typer, renaming, NAMESPACE_MODULE, binding->ident->path), false);
}

/* A body may rely on what the others' bodies define. So the group is unrolled once for each of
 * its modules, into fresh ones with the inferred types, before it meets its signatures. */
static void check_bodies(Typer *typer, Env *env, SigItems declared, TypedItem *typed)
{
    const Subst *renaming = NULL;
    for (uint32_t round = 0; round < declared.count; round++) {
        Subst *next = subst_new(typer, NULL);
        for (uint32_t i = 0; i < declared.count; i++) {
            Ident *old = declared.items[i]->ident;
            Ident *fresh = ident_new(typer, IDENT_LOCAL, old->name, old->scope);
            env = env_add_parameter(typer, env, fresh,
                                    unrolled(typer, env, renaming, typed->modules.items[i]));
            subst_add(typer, next, NAMESPACE_MODULE, old->path, fresh->path);
        }
        renaming = next;
    }
    for (uint32_t i = 0; i < declared.count; i++) {
        TypedModuleBinding *binding = typed->modules.items[i];
        ModuleType *type = declared.items[i]->module;
        const Coercion *coercion =
            include_or_fail(typer, env, unrolled(typer, env, renaming, binding),
                            subst_module_type(typer, renaming, type), binding->module->loc,
                            "This recursive module does not match its signature");
        binding->module = typed_module_coerce(typer, binding->module, coercion, type);
    }
}

void type_recursive_modules(Typer *typer, Env *env, const AstItem *syntax, SigItems declared,
                            Place place, TypedItem *typed)
{
    for (uint32_t i = 0; i < declared.count; i++) {
        const AstModuleBinding *written = syntax->modules.items[i];
        TypedModuleBinding *binding = TYPER_NEW(typer, TypedModuleBinding);
        *binding = (TypedModuleBinding){ written->loc, declared.items[i]->ident,
                                         .attributes = written->attributes, .hash = written->hash };
        binding->module = type_module(typer, env, written->value->constraint.module,
                                      (Place){ place.in_functor, binding->ident->path });
        if (place.anchor != NULL)
            binding->module->type =
                item_anchor(typer, env,
                            item_module(typer, binding->ident, binding->module->type, written->loc),
                            place.anchor)
                    ->module;
        binding->shape = module_shape(typer, env, declared.items[i]->module);
        vec_push(typer->arena, &typed->modules, binding);
    }
    check_bodies(typer, env, declared, typed);
}
