/* Structures. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/class.h"
#include "compiler/typing/declarations/declare.h"
#include "compiler/typing/expression.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/typexpr.h"
#include "compiler/typing/usage.h"

typedef struct {
    Builder builder;
    Place place;
    TypedStructure *typed;
} Structure;

static TypedItem *emit(Structure *s, TypedItemKind kind, Loc loc)
{
    TypedItem *item = TYPER_NEW(s->builder.typer, TypedItem);
    item->kind = kind;
    item->loc = loc;
    vec_push(s->builder.typer->arena, &s->typed->items, item);
    return item;
}

static TypedItem *emit_declaration(Structure *s, Namespace space, AstName name, AstHash hash)
{
    TypedItem *item = emit(s, TYPED_ITEM_DECLARATION, name.loc);
    item->declaration.space = space;
    item->declaration.name = name.symbol;
    item->declaration.hash = hash;
    return item;
}

static void record_variables(Builder *builder, const TypedBinding *binding)
{
    Typer *typer = builder->typer;
    BoundVariables variables = { 0 };
    typed_pattern_variables(typer->arena, binding->pattern, &variables);
    for (uint32_t i = 0; i < variables.count; i++) {
        Path *path = variables.items[i].ident->path;
        SigItem *item = env_find(typer, builder->env, NAMESPACE_VALUE, path);
        if (item == NULL)
            diag_fail(typer->diag, variables.items[i].loc,
                      "A pattern at the top of a structure cannot bind a module");
        builder_record_item(builder, item, ORIGIN_DEFINED, binding->loc);
        item->is_used = item->value->used;
        usage_watch_item(typer, item, binding->attributes);
    }
}

static void define_values(Structure *s, const AstItem *syntax)
{
    Builder *builder = &s->builder;
    TypedBindings let = expression_type_bindings(builder->typer, &builder->env, &syntax->let);
    emit(s, TYPED_ITEM_LET, syntax->loc)->let = let;
    for (uint32_t i = 0; i < let.bindings.count; i++)
        record_variables(builder, &let.bindings.items[i]);
}

static void define_external(Structure *s, const AstValueDescription *syntax)
{
    Builder *builder = &s->builder;
    if (syntax->primitives.count == 0)
        diag_fail(builder->typer->diag, syntax->loc,
                  "`val` belongs in a signature; a structure uses `let`");
    SigItem *item = declare_value(builder->typer, builder->env, syntax);
    builder_add(builder, item, ORIGIN_DEFINED, syntax->loc);
    usage_watch_item(builder->typer, item, syntax->attributes);
    emit_declaration(s, NAMESPACE_VALUE, syntax->name, syntax->hash)->declaration.external =
        item->value->external;
}

/* The signature keeps the item as defined; only the rest of the structure sees the equations. */
static void anchor(Structure *s, SigItem *item)
{
    Builder *builder = &s->builder;
    if (s->place.anchor == NULL)
        return;
    item = item_anchor(builder->typer, builder->env, item, s->place.anchor);
    builder->env =
        env_add_declarations(builder->typer, builder->env, (SigItems){ &item, 1, 1 }, NULL);
}

static void define_types(Structure *s, const AstItem *syntax)
{
    Builder *builder = &s->builder;
    AstTypeDeclarations declarations = syntax->types.declarations;
    SigItems items =
        declare_types(builder->typer, &builder->env, declarations, syntax->types.is_recursive);
    builder_record_all(builder, items, ORIGIN_DEFINED, syntax->loc);
    for (uint32_t i = 0; i < declarations.count; i++)
        usage_watch_item(builder->typer, items.items[items.count - declarations.count + i],
                         declarations.items[i]->attributes);
    for (uint32_t i = 0; i < items.count; i++)
        anchor(s, items.items[i]);
    for (uint32_t i = 0; i < declarations.count; i++)
        emit_declaration(s, NAMESPACE_TYPE, declarations.items[i]->name,
                         declarations.items[i]->hash);
}

static void define_extension(Structure *s, DeclaredExtension declared,
                             const AstAttribute *attributes)
{
    usage_watch_item(s->builder.typer, declared.item, attributes);
    builder_add(&s->builder, declared.item, ORIGIN_DEFINED, declared.item->loc);
    emit(s, TYPED_ITEM_EXTENSION, declared.item->loc)->extension = declared.typed;
}

static void define_module(Structure *s, const AstModuleBinding *syntax)
{
    Typer *typer = s->builder.typer;
    Place place = s->place;
    if (place.anchor != NULL)
        place.anchor =
            syntax->name.symbol ? path_dot(typer, place.anchor, syntax->name.symbol) : NULL;
    TypedModuleBinding *binding = type_module_binding(typer, s->builder.env, syntax, place);
    ModuleType *type = binding->module->type;
    if (type->kind != MODULE_TYPE_ALIAS)
        emit(s, TYPED_ITEM_MODULE, syntax->loc)->module = binding;
    if (binding->ident == NULL)
        return;
    if (type->kind == MODULE_TYPE_ALIAS)
        emit_declaration(s, NAMESPACE_MODULE, syntax->name, syntax->hash)->declaration.target =
            type->path;
    SigItem *item = item_module(typer, binding->ident, type, syntax->loc);
    builder_add(&s->builder, item, ORIGIN_DEFINED, syntax->loc);
    usage_watch_item(typer, item, syntax->attributes);
    anchor(s, item);
}

static void define_recursive_modules(Structure *s, const AstItem *syntax)
{
    Builder *builder = &s->builder;
    SigItems items = declare_recursive_modules(builder->typer, &builder->env, syntax);
    type_recursive_modules(builder->typer, builder->env, syntax, items, s->place,
                           emit(s, TYPED_ITEM_RECURSIVE_MODULES, syntax->loc));
    for (uint32_t i = 0; i < items.count; i++)
        if (syntax->modules.items[i]->name.symbol != NULL)
            builder_add(builder, items.items[i], ORIGIN_DEFINED, items.items[i]->loc);
}

static Idents field_idents(Typer *typer, SigItems items, bool with_hidden)
{
    Idents fields = { 0 };
    for (uint32_t i = 0; i < items.count; i++)
        if (items.items[i]->has_field && (with_hidden || !items.items[i]->is_hidden))
            vec_push(typer->arena, &fields, items.items[i]->ident);
    return fields;
}

static TypedOpen *include(Builder *builder, const AstModuleExpr *syntax, Place place, Origin origin)
{
    Typer *typer = builder->typer;
    TypedOpen *open = TYPER_NEW(typer, TypedOpen);
    open->module = type_module(typer, builder->env, syntax, (Place){ place.in_functor, NULL });
    SigItems items = builder_include(builder, open->module->type, origin, syntax->loc);
    open->fields = field_idents(typer, items, true);
    return open;
}

static TypedOpen *open_module(Builder *builder, const AstOpen *syntax, Place place)
{
    if (syntax->module->kind != AST_MODULE_IDENT)
        return include(builder, syntax->module, place, ORIGIN_HIDDEN);
    builder->env = open_path(builder->typer, builder->env, syntax);
    return NULL;
}

TypedOpen *type_open(Typer *typer, Env **env, const AstOpen *syntax)
{
    Builder builder = { .typer = typer, .env = *env };
    TypedOpen *open = open_module(&builder, syntax, (Place){ 0 });
    *env = builder.env;
    return open;
}

static void emit_include(Structure *s, TypedOpen *open, Loc loc)
{
    if (open != NULL)
        emit(s, TYPED_ITEM_INCLUDE, loc)->include = open;
}

static void define_classes(Structure *s, const AstItem *syntax)
{
    Builder *builder = &s->builder;
    struct TypedClasses *typed = NULL;
    SigItems items = declare_classes(builder->typer, &builder->env, syntax, &typed);
    builder_record_all(builder, items, ORIGIN_DEFINED, syntax->loc);
    if (typed != NULL)
        emit(s, TYPED_ITEM_CLASSES, syntax->loc)->classes = typed;
}

static void define_item(Structure *s, const AstItem *syntax)
{
    Builder *builder = &s->builder;
    Typer *typer = builder->typer;
    Loc loc = syntax->loc;
    switch (syntax->kind) {
    case AST_ITEM_EVAL: {
        TypedExpr *expr = expression_type_toplevel(typer, builder->env, syntax->eval);
        emit(s, TYPED_ITEM_EVAL, loc)->eval = expr;
        return;
    }
    case AST_ITEM_LET:
        define_values(s, syntax);
        return;
    case AST_ITEM_VALUE:
        define_external(s, syntax->value);
        return;
    case AST_ITEM_TYPE:
        define_types(s, syntax);
        return;
    case AST_ITEM_TYPE_EXTENSION: {
        DeclaredExtension *all =
            declare_extension(typer, builder->env, syntax->type_extension, true);
        for (uint32_t i = 0; i < syntax->type_extension->constructors.count; i++)
            define_extension(s, all[i], syntax->type_extension->attributes);
        return;
    }
    case AST_ITEM_EXCEPTION:
        define_extension(s, declare_exception(typer, builder->env, syntax->exception),
                         syntax->attributes);
        return;
    case AST_ITEM_MODULE:
        define_module(s, syntax->module);
        return;
    case AST_ITEM_RECURSIVE_MODULES:
        define_recursive_modules(s, syntax);
        return;
    case AST_ITEM_MODULE_TYPE:
        builder_add(builder, declare_module_type(typer, builder->env, syntax->module),
                    ORIGIN_DEFINED, loc);
        emit_declaration(s, NAMESPACE_MODULE_TYPE, syntax->module->name, syntax->module->hash);
        return;
    case AST_ITEM_OPEN:
        emit_include(s, open_module(builder, syntax->open, s->place), loc);
        return;
    case AST_ITEM_INCLUDE:
        emit_include(s, include(builder, syntax->include.module, s->place, ORIGIN_INCLUDED), loc);
        return;
    case AST_ITEM_CLASS:
    case AST_ITEM_CLASS_TYPE:
        define_classes(s, syntax);
        return;
    case AST_ITEM_ATTRIBUTE:
        return;
    case AST_ITEM_EXTENSION:
        extension_reject(typer->diag, syntax->extension);
    case AST_ITEM_TYPE_SUBSTITUTION:
    case AST_ITEM_MODULE_SUBSTITUTION:
    case AST_ITEM_MODULE_TYPE_SUBSTITUTION:
        break;
    }
    UNREACHABLE();
}

TypedModule *type_structure(Typer *typer, Env *env, AstItems syntax, Place place, Loc loc)
{
    WarningState warnings = typer->diag->warnings;
    VariableScope variables = typer->variables;
    Structure s = { { .typer = typer, .env = env }, place, TYPER_NEW(typer, TypedStructure) };
    for (uint32_t i = 0; i < syntax.count; i++) {
        typexpr_open_scope(typer);
        WarningState after = enter_item_warnings(typer, syntax.items[i]);
        define_item(&s, syntax.items[i]);
        typer->diag->warnings = after;
    }
    typer->variables = variables;
    typer->diag->warnings = warnings;
    ModuleType *type = builder_finish(&s.builder);
    TypedModule *module = typed_module_new(typer, TYPED_MODULE_STRUCTURE, type, loc);
    module->structure = s.typed;
    s.typed->fields = field_idents(typer, s.builder.items, s.builder.hides_module);
    if (!s.builder.hides_module)
        return module;
    /* An alias of a hidden module has become a module of its own, which needs a field. */
    module->type = module_type_signature(typer, s.builder.items);
    return constrain_module(typer, env, module, type);
}
