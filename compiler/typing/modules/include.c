/* Inclusion between module types, and the coercions that it implies. */
#include "compiler/typing/modules/include.h"

#include "compiler/typing/expression.h"

#include "compiler/typing/classes/class_type.h"
#include "compiler/typing/modules/module_type.h"
#include "compiler/typing/print.h"
#include "compiler/typing/subst.h"
#include "compiler/typing/unify.h"
#include "compiler/typing/usage.h"

static Inclusion failure(const char *text)
{
    return (Inclusion){ .failure = text };
}

static Inclusion coerce(Typer *typer, Coercion coercion)
{
    return (Inclusion){ .coercion = arena_copy(typer->arena, &coercion, sizeof coercion) };
}

static const char *declared_at(Typer *typer, Loc loc, const char *role)
{
    if (loc.file == NULL)
        return "";
    return arena_format(typer->arena, "\nThe %s is declared in \"%s\", line %u.", role,
                        loc.file->text, loc.line);
}

static Inclusion items_differ(Typer *typer, Env *env, SigItem *actual, SigItem *expected,
                              const char *reason)
{
    Printer *printer = printer_new(typer, env);
    const char *first = print_item(printer, actual);
    return failure(arena_format(typer->arena, "  %s\nis not included in\n  %s%s%s%s%s", first,
                                print_item(printer, expected), *reason != '\0' ? "\n" : "", reason,
                                declared_at(typer, actual->loc, "first"),
                                declared_at(typer, expected->loc, "second")));
}

static Inclusion modules_differ(Typer *typer, Env *env, ModuleType *actual, ModuleType *expected)
{
    Printer *printer = printer_new(typer, env);
    const char *first = print_module_type(printer, actual);
    return failure(arena_format(typer->arena, "  %s\nis not included in\n  %s", first,
                                print_module_type(printer, expected)));
}

static Inclusion within(Typer *typer, Inclusion inner, const char *place, const char *name)
{
    if (inner.failure != NULL)
        inner.failure = arena_format(typer->arena, "In %s %s:\n%s", place, name, inner.failure);
    return inner;
}

/* ---- Items ---- */

/* Only the table of builtins, or `a` itself, can vouch for a [@local_opt] of `b`. */
static bool same_external(const External *a, const External *b)
{
    if (a->name != b->name || a->native_name != b->native_name || a->arity != b->arity ||
        a->no_alloc != b->no_alloc)
        return false;
    for (uint32_t i = 0; i <= a->arity; i++)
        if (a->positions[i].repr != b->positions[i].repr ||
            (b->positions[i].local_opt && !a->positions[i].local_opt && a->name->text[0] != '%'))
            return false;
    return true;
}

typedef struct {
    Typer *typer;
    Env *env;
    uint32_t mark;
} Unfolding;

/* A weak variable outlives the comparison, so it must not keep the signature's own names. */
static void unfold_local_names(void *context, Type *type)
{
    const Unfolding *unfolding = context;
    type = type_repr(type);
    if (!type_visit(type, unfolding->mark))
        return;
    Type *expansion = type->kind == TYPE_CONSTR && path_head(type->constr.path)->kind == IDENT_LOCAL
                          ? type_expand_once(unfolding->typer, unfolding->env, type, false)
                          : NULL;
    if (expansion == NULL || expansion->kind == TYPE_VARIANT || expansion->kind == TYPE_OBJECT ||
        unfolding->typer->compiler->options->recursive_types) {
        type_each_child(type, unfold_local_names, context);
        return;
    }
    type_link(unfolding->typer, type, expansion);
    unfold_local_names(context, expansion);
}

static Inclusion include_value(Typer *typer, Env *env, SigItem *actual, SigItem *expected)
{
    const ValueDesc *a = actual->value, *b = expected->value;
    bool is_wrapped = a->kind == VALUE_EXTERNAL && b->kind != VALUE_EXTERNAL;
    Mode *mode = NULL;
    Type *type = a->kind == VALUE_EXTERNAL ? external_scheme(typer, env, a, &mode) : a->type;
    Types variables = type_free_variables(typer, type);
    if (type_more_general(typer, env, true, type, b->type) != NULL)
        return items_differ(typer, env, actual, expected, "");
    for (uint32_t i = 0; i < variables.count; i++)
        if (variables.items[i]->kind == TYPE_LINK)
            unfold_local_names(&(Unfolding){ typer, env, type_new_mark(typer) },
                               variables.items[i]);
    if (b->kind == VALUE_EXTERNAL &&
        (a->kind != VALUE_EXTERNAL || !same_external(a->external, b->external)))
        return items_differ(typer, env, actual, expected, "They are not the same external.");
    if (is_wrapped)
        return coerce(typer, (Coercion){ COERCION_PRIMITIVE, .primitive = { actual->ident->name, a,
                                                                            b->type, env, mode } });
    return (Inclusion){ 0 };
}

static bool same_name(Typer *typer, Env *env, const ModuleType *a, const ModuleType *b)
{
    return a->kind == MODULE_TYPE_IDENT && b->kind == MODULE_TYPE_IDENT &&
           env_normalize_module_type(typer, env, a->path) ==
               env_normalize_module_type(typer, env, b->path);
}

static Inclusion include_module(Typer *typer, Env *env, SigItem *actual, SigItem *expected)
{
    Path *path = actual->ident->path;
    ModuleType *type = actual->module;
    if (expected->module->kind == MODULE_TYPE_ALIAS && expected->module->path == path)
        return (Inclusion){ 0 };
    if (!same_name(typer, env, type, expected->module))
        type = module_type_strengthen(typer, env, type, path, true);
    Inclusion inner = include_modules(typer, env, type, expected->module);
    if (inner.failure != NULL || actual->has_field || !expected->has_field)
        return within(typer, inner, "module", actual->ident->name->text);
    const Address *address = env_address(typer, env, NAMESPACE_MODULE, path, actual->loc);
    return coerce(typer, (Coercion){ COERCION_ALIAS, .alias = { address, inner.coercion } });
}

static Inclusion include_module_type(Typer *typer, Env *env, SigItem *actual, SigItem *expected)
{
    if (expected->module == NULL)
        return (Inclusion){ 0 };
    ModuleType *type = module_type_path(typer, MODULE_TYPE_IDENT, actual->ident->path);
    Inclusion result = include_modules(typer, env, type, expected->module);
    if (result.failure == NULL && result.coercion == NULL)
        result = include_modules(typer, env, expected->module, type);
    if (result.coercion != NULL)
        result = failure("The two definitions lay out their modules differently.");
    return within(typer, result, "module type", actual->ident->name->text);
}

Inclusion include_item(Typer *typer, Env *env, SigItem *actual, SigItem *expected)
{
    item_force(typer, actual);
    item_force(typer, expected);
    const char *reason = NULL;
    switch (actual->space) {
    case NAMESPACE_VALUE:
        return include_value(typer, env, actual, expected);
    case NAMESPACE_MODULE:
        return include_module(typer, env, actual, expected);
    case NAMESPACE_MODULE_TYPE:
        return include_module_type(typer, env, actual, expected);
    case NAMESPACE_TYPE:
        if (expected->type->kind != DECL_ABSTRACT)
            usage_export_members(actual->type);
        reason = type_decl_mismatch(typer, env, actual->ident->path, actual->type, expected->type);
        break;
    case NAMESPACE_EXTENSION:
        member_note_use(actual->extension->use, USE_ANY);
        reason = extension_mismatch(typer, env, actual->extension, expected->extension);
        break;
    case NAMESPACE_CLASS:
    case NAMESPACE_CLASS_TYPE:
        reason = class_decl_mismatch(typer, env, actual->class_decl, expected->class_decl);
        break;
    case NAMESPACE_CONSTRUCTOR:
    case NAMESPACE_LABEL:
        UNREACHABLE();
    }
    return reason != NULL ? items_differ(typer, env, actual, expected, reason) : (Inclusion){ 0 };
}

/* ---- Signatures ---- */

typedef struct {
    SigItem *item;
    uint32_t position;
} Partner;

/* The rest of a private row is matched by the whole of the type that implements it. */
static Partner find_partner(Typer *typer, Signature *signature, const SigItem *wanted)
{
    const Symbol *name = wanted->ident->name;
    if (item_is_row(wanted))
        name = row_owner_name(typer, name);
    Partner partner = { 0 };
    partner.item = signature_find(typer, signature, wanted->space, name, &partner.position);
    return partner;
}

static bool is_identity(const Coercion *coercion, SigItems input)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < input.count; i++)
        size += input.items[i]->has_field;
    for (uint32_t i = 0; i < coercion->fields.count; i++)
        if (coercion->fields.items[i].position != i || coercion->fields.items[i].coercion != NULL)
            return false;
    return size == coercion->fields.count;
}

static Inclusion include_signatures(Typer *typer, Env *env, Signature *actual, SigItems expected)
{
    Partner *partners = ARENA_ARRAY(typer->arena, Partner, expected.count);
    Subst *pairing = subst_new(typer, NULL);
    for (uint32_t i = 0; i < expected.count; i++) {
        SigItem *item = expected.items[i];
        partners[i] = find_partner(typer, actual, item);
        if (partners[i].item == NULL && !item_is_row(item))
            return failure(arena_format(typer->arena, "The %s %s is required but not provided.%s",
                                        namespace_text(item->space), item->ident->name->text,
                                        declared_at(typer, item_force(typer, item)->loc, "item")));
        if (partners[i].item != NULL && item->space != NAMESPACE_VALUE)
            subst_add(typer, pairing, item->space, item->ident->path,
                      partners[i].item->ident->path);
    }
    Coercion *coercion = TYPER_NEW(typer, Coercion);
    coercion->kind = COERCION_STRUCTURE;
    Address *block = TYPER_NEW(typer, Address);
    *block = (Address){ ADDRESS_COERCED, .coercion = coercion };
    SigItems provided = signature_items(typer, actual);
    env = env_add_declarations(typer, env, provided, block);
    for (uint32_t i = 0; i < expected.count; i++) {
        SigItem *item = expected.items[i], *partner = partners[i].item;
        if (item_is_row(item))
            continue;
        item_mark_used(partner);
        Inclusion field =
            include_item(typer, env, partner, subst_item(typer, pairing, item, partner->ident));
        if (field.failure != NULL)
            return field;
        if (item->has_field)
            vec_push(typer->arena, &coercion->fields,
                     (CoercedField){ item->ident->name, partners[i].position, field.coercion });
    }
    return (Inclusion){ .coercion = is_identity(coercion, provided) ? NULL : coercion };
}

static ModuleType *functor_result(Typer *typer, const ModuleType *functor, Ident *argument)
{
    if (functor->functor.name == NULL)
        return functor->functor.result;
    return subst_module_type(typer, subst_module(typer, functor->functor.name, argument->path),
                             functor->functor.result);
}

static Inclusion include_functors(Typer *typer, Env *env, ModuleType *actual, ModuleType *expected)
{
    ModuleType *parameter = expected->functor.parameter;
    if ((parameter == NULL) != (actual->functor.parameter == NULL))
        return modules_differ(typer, env, actual, expected);
    Ident *named = actual->functor.name != NULL ? actual->functor.name : expected->functor.name;
    Ident *ident = ident_local(typer, named != NULL ? named->name : symbol_of(typer->symbols, "_"));
    Inclusion argument = { 0 };
    if (parameter != NULL) {
        env = env_add_parameter(typer, env, ident, parameter);
        if (!same_name(typer, env, parameter, actual->functor.parameter))
            argument =
                include_modules(typer, env, module_type_of_path(typer, env, ident->path, false),
                                actual->functor.parameter);
        if (argument.failure != NULL)
            return within(typer, argument, "the functor's parameter", ident->name->text);
    }
    Inclusion result = include_modules(typer, env, functor_result(typer, actual, ident),
                                       functor_result(typer, expected, ident));
    if (result.failure != NULL || (argument.coercion == NULL && result.coercion == NULL))
        return result;
    return coerce(
        typer, (Coercion){ COERCION_FUNCTOR, .functor = { argument.coercion, result.coercion } });
}

Inclusion include_modules(Typer *typer, Env *env, ModuleType *actual, ModuleType *expected)
{
    if (same_name(typer, env, actual, expected))
        return (Inclusion){ 0 };
    expected = module_type_scrape(typer, env, expected);
    if (expected->kind == MODULE_TYPE_ALIAS) {
        bool is_same = actual->kind == MODULE_TYPE_ALIAS &&
                       env_is_aliasable(typer, env, expected->path) &&
                       env_normalize_module(typer, env, actual->path) ==
                           env_normalize_module(typer, env, expected->path);
        return is_same ? (Inclusion){ 0 } : modules_differ(typer, env, actual, expected);
    }
    actual = module_type_expand(typer, env, actual);
    if (actual->kind == MODULE_TYPE_SIGNATURE && expected->kind == MODULE_TYPE_SIGNATURE)
        return include_signatures(typer, env, actual->signature,
                                  signature_items(typer, expected->signature));
    if (actual->kind == MODULE_TYPE_FUNCTOR && expected->kind == MODULE_TYPE_FUNCTOR)
        return include_functors(typer, env, actual, expected);
    return same_name(typer, env, actual, expected) ? (Inclusion){ 0 }
                                                   : modules_differ(typer, env, actual, expected);
}

const Coercion *include_or_fail(Typer *typer, Env *env, ModuleType *actual, ModuleType *expected,
                                Loc loc, const char *heading)
{
    Inclusion inclusion = include_modules(typer, env, actual, expected);
    if (inclusion.failure != NULL)
        diag_fail(typer->diag, loc, "%s:\n%s", heading, inclusion.failure);
    return inclusion.coercion;
}

void include_argument(Typer *typer, Env *env, Path *argument, ModuleType *parameter, Loc loc)
{
    include_or_fail(typer, env, module_type_path(typer, MODULE_TYPE_ALIAS, argument), parameter,
                    loc, "The functor's argument in this path does not match its parameter");
}
