/* The modes of externals. They come from the table of builtins and from [@local_opt], and are
 * chosen afresh at each use. */
#include "compiler/typing/builtins.h"
#include "compiler/typing/core/core.h"

typedef struct {
    const External *external;
    bool is_builtin;
    Builtin builtin;
    bool declares_modes;  /* which then decide the mode of its result */
    bool reads_reference; /* %field0 as (!), whose result is global */
} ExternalUse;

bool expr_is_primitive(const TypedExpr *expr, const char *name)
{
    return expr->kind == TYPED_IDENT && expr->ident.value->kind == VALUE_EXTERNAL &&
           symbol_is(expr->ident.value->external->name, name);
}

static bool is(const ExternalUse *use, Builtin builtin)
{
    return use->is_builtin && use->builtin == builtin;
}

static bool declares_modes(const ValueDesc *value)
{
    Type *type = type_repr(value->type);
    for (uint32_t i = 0; i < value->external->arity && type->kind == TYPE_ARROW; i++) {
        if (value->external->positions[i].local_opt || mode_is_local(type->arrow.parameter_mode) ||
            mode_is_local(type->arrow.return_mode))
            return true;
        type = type_repr(type->arrow.result);
    }
    return false;
}

static ExternalUse describe(Typer *typer, Env *env, const ValueDesc *value)
{
    ExternalUse use = { .external = value->external, .declares_modes = declares_modes(value) };
    use.is_builtin =
        use.external->name->text[0] == '%' && builtin_find(use.external->name, &use.builtin);
    /* These become calls, which may be tail calls. */
    if (is(&use, BUILTIN_APPLY) || is(&use, BUILTIN_REVAPPLY))
        use.is_builtin = false;
    Type *type = type_repr(value->type);
    if (is(&use, BUILTIN_FIELD0) && type->kind == TYPE_ARROW) {
        TypeDecl *decl;
        type_concrete(typer, env, type->arrow.parameter, &decl);
        use.reads_reference = decl && decl->labels.count && decl->labels.items[0]->is_mutable;
    }
    return use;
}

static bool allocates(const ExternalUse *use)
{
    return !use->is_builtin || builtin_allocates(use->builtin);
}

static BuiltinMode parameter_mode(const ExternalUse *use, uint32_t index)
{
    BuiltinMode mode = BUILTIN_MODE_GLOBAL;
    if (use->is_builtin)
        mode = builtin_parameter_mode(use->builtin, index);
    /* Arithmetic reads its boxed operands, and keeps neither. */
    if (mode == BUILTIN_MODE_SHARED && (allocates(use) || use->reads_reference))
        return BUILTIN_MODE_LOCAL;
    if (mode == BUILTIN_MODE_GLOBAL && use->external->positions[index].local_opt)
        return BUILTIN_MODE_SHARED;
    /* C sees only the number in the box. */
    return use->external->positions[index].repr != NATIVE_VALUE ? BUILTIN_MODE_LOCAL : mode;
}

static bool shares_result(const ExternalUse *use)
{
    if (use->reads_reference || use->external->arity == 0)
        return false;
    return use->external->positions[use->external->arity].local_opt ||
           (use->is_builtin && !use->declares_modes &&
            builtin_result_mode(use->builtin) == BUILTIN_MODE_SHARED);
}

static Type *open_arrow(Typer *typer, const ExternalUse *use, Type *type, uint32_t index,
                        Mode *shared, Mode *captured)
{
    type = type_repr(type);
    if (index == use->external->arity || type->kind != TYPE_ARROW)
        return type;
    BuiltinMode kind = parameter_mode(use, index);
    Mode *parameter = kind == BUILTIN_MODE_SHARED  ? shared
                      : kind == BUILTIN_MODE_LOCAL ? mode_new(typer)
                                                   : type->arrow.parameter_mode;
    Mode *result = shares_result(use) ? shared : type->arrow.return_mode;
    if (index + 1 < use->external->arity) {
        result = mode_new(typer);
        mode_constrain(typer, captured, result);
        mode_constrain(typer, parameter, result);
    }
    Type *opened =
        type_arrow(typer, type->arrow.label, type->arrow.parameter, parameter,
                   open_arrow(typer, use, type->arrow.result, index + 1, shared, result), result);
    opened->level = type->level;
    return opened;
}

void external_open_modes(Typer *typer, TypedExpr *name)
{
    ExternalUse use = describe(typer, name->env, name->ident.value);
    Mode *shared = mode_new(typer);
    locality_prefer_heap(typer, shared);
    name->type = open_arrow(typer, &use, name->type, 0, shared, typer->global);
    if (shares_result(&use))
        name->ident.mode = shared;
    if (is(&use, BUILTIN_IDENTITY))
        locality_distrust(typer, name->type);
}

void external_follow_result(Typer *typer, const TypedExpr *name, Type *wanted)
{
    ExternalUse use = describe(typer, name->env, name->ident.value);
    if (!shares_result(&use) || !allocates(&use))
        return;
    for (uint32_t i = 1; i < use.external->arity && wanted->kind == TYPE_ARROW; i++)
        wanted = type_expand_head(typer, name->env, wanted->arrow.result);
    if (wanted->kind == TYPE_ARROW && mode_is_local(wanted->arrow.return_mode))
        mode_default(typer, name->ident.mode, MODE_LOCAL);
}

Type *external_scheme(Typer *typer, Env *env, const ValueDesc *value, Mode **mode)
{
    ExternalUse use = describe(typer, env, value);
    Mode *shared = locality_allocate(typer, &(Expected){ .mode = value_mode_any(typer) });
    *mode = shares_result(&use) ? shared : typer->global;
    return open_arrow(typer, &use, value->type, 0, shared, typer->global);
}

static Escape escape_through(const ExternalUse *use)
{
    if (is(use, BUILTIN_RAISE) || is(use, BUILTIN_RAISE_NOTRACE) || is(use, BUILTIN_RERAISE))
        return ESCAPE_RAISE;
    if (is(use, BUILTIN_SETFIELD0) || is(use, BUILTIN_MAKEMUTABLE))
        return ESCAPE_MUTABLE;
    if (is(use, BUILTIN_ARRAY_SAFE_SET) || is(use, BUILTIN_ARRAY_UNSAFE_SET))
        return ESCAPE_ARRAY;
    return ESCAPE_ARGUMENT;
}

ValueMode external_call_modes(Typer *typer, TypedExpr *call, const Expected *expected,
                              Expected *places)
{
    ExternalUse use = describe(typer, call->env, call->apply.callee->ident.value);
    TypedArguments arguments = call->apply.arguments;
    TypedArgument *last = &vec_last(&arguments);
    ValueMode shared = { 0 }, result = value_mode_of(last->return_mode);
    if (shares_result(&use) && allocates(&use)) {
        shared = result = value_mode_of(locality_allocate(typer, expected));
        last->return_mode = result.outer;
    } else if (shares_result(&use)) {
        shared = result = value_mode_new(typer);
        /* Programs use opaque_identity to make sure that a heap allocation happens, and after a
         * cast the type no longer says which parts of a value share its mode. */
        if (is(&use, BUILTIN_OPAQUE) || is(&use, BUILTIN_IDENTITY))
            locality_prefer_heap(typer, shared.outer);
    }
    call->apply.callee->ident.mode = last->return_mode;
    if (is(&use, BUILTIN_IDENTITY))
        locality_distrust(typer, call->apply.callee->type);

    for (uint32_t i = 0; i < arguments.count; i++) {
        TypedArgument *argument = &arguments.items[i];
        BuiltinMode kind = parameter_mode(&use, i);
        if (kind == BUILTIN_MODE_GLOBAL)
            places[i].mode = value_mode_of(
                mode_explained(typer, argument->parameter_mode, escape_through(&use)));
        else if (kind == BUILTIN_MODE_SHARED && shared.outer != NULL)
            places[i].mode = shared;
        else
            places[i].mode = value_mode_of(mode_new(typer));
        argument->parameter_mode = places[i].mode.outer;
    }
    if ((is(&use, BUILTIN_SEQUAND) || is(&use, BUILTIN_SEQUOR)) && arguments.count == 2) {
        places[1].position = expected->position;
        places[1].return_mode = expected->return_mode;
    }
    return result;
}
