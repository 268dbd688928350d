/* Applications. The arguments are first matched to parameters by their labels, and then checked
 * in the order of the parameters. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/core/core.h"

typedef struct {
    Type *type;
    const AstArgument *argument; /* NULL when it is omitted or left to its default */
    bool is_defaulted;
    bool is_guessed; /* the callee's type did not yet have this parameter */
} Parameter;

typedef struct {
    Typer *typer;
    Env *env;
    TypedExpr *call;
    ValueMode callee_mode;
    uint32_t first_fresh_type;

    AstArguments written;
    bool *taken;
    uint32_t next, unlabelled_left; /* `next` is the first that is not taken */
    bool by_position;

    VEC(Parameter) parameters; /* parallel to the call's arguments */
    Type *result;
    uint32_t omitted;
} Application;

/* A total application may leave out every label. */
static bool omits_labels(const Application *application)
{
    const TypedExpr *callee = application->call->apply.callee;
    if (application->unlabelled_left != application->written.count)
        return false;
    Arity arity = function_arity(application->typer, application->env, callee->type);
    if (arity.may_grow || arity.labelled == 0 ||
        arity.plain + arity.labelled != application->written.count)
        return false;
    diag_warn(application->typer->diag, WARNING_LABELS_OMITTED, callee->loc,
              "labels were omitted in the application of this function.");
    return true;
}

static const AstArgument *take(Application *application, uint32_t index)
{
    const AstArgument *argument = &application->written.items[index];
    application->taken[index] = true;
    application->unlabelled_left -= argument->label.kind == AST_LABEL_NONE;
    while (application->next < application->written.count && application->taken[application->next])
        application->next++;
    return argument;
}

static uint32_t find_label(const Application *application, const Symbol *name)
{
    uint32_t i = application->next;
    while (i < application->written.count &&
           (application->taken[i] || application->written.items[i].label.name != name))
        i++;
    return i;
}

static _Noreturn void fail_argument(const Application *application, Type *function)
{
    Typer *typer = application->typer;
    const TypedExpr *callee = application->call->apply.callee;
    const AstArgument *argument = &application->written.items[application->next];
    Printer *printer = printer_new(typer, application->env);
    bool has_parameter = function->kind == TYPE_ARROW;
    for (uint32_t i = 0; i < application->parameters.count; i++)
        has_parameter |= application->parameters.items[i].argument == NULL;
    if (!has_parameter && application->parameters.count == 0)
        diag_fail(typer->diag, callee->loc,
                  "This expression has type %s\nThis is not a function; it cannot be applied.",
                  print_type(printer, callee->type));
    if (!has_parameter)
        diag_fail(
            typer->diag, callee->loc,
            "This function has type %s\nIt is applied to too many arguments; maybe you forgot "
            "a `;'.",
            print_type(printer, callee->type));
    AstLabel label = argument->label;
    diag_fail(
        typer->diag, argument->value->loc,
        "The function applied to this argument has type %s\nThis argument cannot be applied %s%s",
        print_type(printer, callee->type), label.name ? "with label " : "without label",
        label.name ? label_text(typer, label) : "");
}

static void add_parameter(Application *application, const Type *arrow, Parameter parameter)
{
    Arena *arena = application->typer->arena;
    TypedArgument argument = { .label = arrow->arrow.label,
                               .parameter_mode = arrow->arrow.parameter_mode,
                               .return_mode = arrow->arrow.return_mode };
    parameter.type = arrow->arrow.parameter;
    vec_push(arena, &application->parameters, parameter);
    vec_push(arena, &application->call->apply.arguments, argument);
    application->omitted += parameter.argument == NULL && !parameter.is_defaulted;
    application->result = arrow->arrow.result;
}

static void match_known_parameter(Application *application, Type *arrow)
{
    AstLabel label = arrow->arrow.label;
    bool optional = label.kind == AST_LABEL_OPTIONAL;
    uint32_t index = find_label(application, label.name), next = application->next;
    if (application->by_position) {
        if (!optional && application->written.items[next].label.kind == AST_LABEL_NONE)
            index = next;
        if (index != next &&
            !(optional && index == application->written.count && application->unlabelled_left > 0))
            fail_argument(application, arrow);
    }
    Parameter parameter = { 0 };
    if (index < application->written.count) {
        parameter.argument = take(application, index);
        if (!optional && parameter.argument->label.kind == AST_LABEL_OPTIONAL)
            diag_warn(application->typer->diag, WARNING_NOT_OPTIONAL,
                      parameter.argument->value->loc, "the label %s is not optional.",
                      label.name->text);
    } else {
        parameter.is_defaulted = optional && application->unlabelled_left > 0;
    }
    add_parameter(application, arrow, parameter);
}

/* A result that can be of any type means that the function does not return. */
static bool never_returns(const Application *application, Type *result)
{
    const TypedExpr *callee = application->call->apply.callee;
    if (callee->kind != TYPED_IDENT || result->id < application->first_fresh_type ||
        result->level < application->typer->levels.current || application->parameters.count == 0 ||
        expr_is_primitive(callee, "%identity"))
        return false;
    for (uint32_t i = 0; i < application->parameters.count; i++)
        if (application->parameters.items[i].is_guessed ||
            type_contains(application->typer, application->parameters.items[i].type, result))
            return false;
    return true;
}

static Type *guess_arrow(Application *application, Type *variable)
{
    Typer *typer = application->typer;
    const AstArgument *argument = &application->written.items[application->next];
    if (never_returns(application, variable))
        diag_warn(typer->diag, WARNING_UNUSED_ARGUMENT, argument->value->loc,
                  "this argument will not be used by the function.");
    Type *arrow = type_fresh_arrow(typer, argument->label, type_var(typer));
    arrow->arrow.guessed = true;
    /* No definition need ever vouch for this arrow: the function may come from Marshal. */
    locality_prefer_heap(typer, arrow->arrow.parameter_mode);
    /* Assume currying: a partial application holds the function and the arguments so far. */
    if (application->next + 1 < application->written.count) {
        TypedArguments before = application->call->apply.arguments;
        Mode *held = before.count ? vec_last(&before).return_mode : application->callee_mode.outer;
        mode_constrain(typer, held, arrow->arrow.return_mode);
        mode_constrain(typer, arrow->arrow.parameter_mode, arrow->arrow.return_mode);
    }
    expr_unify(typer, application->env, argument->value->loc, variable, arrow);
    return arrow;
}

static void match_arguments(Application *application)
{
    Typer *typer = application->typer;
    bool no_labels = typer->compiler->options->no_labels, known = true;
    application->by_position = no_labels || omits_labels(application);
    while (application->next < application->written.count) {
        Type *function = type_expand_head(typer, application->env, application->result);
        known = known && function->kind == TYPE_ARROW && !function->arrow.guessed;
        if (known) {
            match_known_parameter(application, function);
            continue;
        }
        if (function->kind == TYPE_VAR)
            function = guess_arrow(application, function);
        AstLabel label = application->written.items[application->next].label;
        if (function->kind != TYPE_ARROW ||
            !(label_equal(label, function->arrow.label) ||
              (no_labels && !label.name && function->arrow.label.kind == AST_LABEL_NAMED)))
            fail_argument(application, function);
        add_parameter(
            application, function,
            (Parameter){ .argument = take(application, application->next), .is_guessed = true });
    }
}

static TypedExpr *check_parameter(Application *application, uint32_t index, Expected place)
{
    Typer *typer = application->typer;
    Env *env = application->env;
    const Parameter *parameter = &application->parameters.items[index];
    if (parameter->argument == NULL)
        return parameter->is_defaulted
                   ? typed_expr_none(typer, env, application->call->loc, parameter->type)
                   : NULL;
    const AstExpr *value = parameter->argument->value;
    place.type = parameter->type;
    if (parameter->is_guessed)
        return expr_check(typer, env, value, &place);
    if (application->call->apply.arguments.items[index].label.kind != AST_LABEL_OPTIONAL ||
        parameter->argument->label.kind == AST_LABEL_OPTIONAL)
        return check_argument(typer, env, value, &place);

    Mode *mode = locality_allocate(typer, &place);
    place.mode = value_mode_of(mode);
    place.type = type_var(typer);
    expr_unify(typer, env, value->loc, predef_apply(typer, PREDEF_OPTION, place.type),
               parameter->type);
    TypedExpr *some = typed_expr_some(typer, check_argument(typer, env, value, &place));
    some->construct.mode = mode;
    return some;
}

/* With parameters omitted, the result is a closure over the callee and the arguments given. */
static void wrap_omitted(Application *application, const Expected *expected)
{
    static const char problem[] = "This partial application holds a local value, and escapes";
    Typer *typer = application->typer;
    TypedExpr *call = application->call;
    TypedArguments arguments = call->apply.arguments;
    Mode *closure = locality_allocate(typer, &(Expected){ .mode = expected->mode });
    locality_prefer_heap(typer, vec_last(&arguments).return_mode);
    locality_require(typer, call->loc, application->callee_mode.outer, closure, problem);
    bool is_prefix = true;
    for (uint32_t i = 0; i < arguments.count; i++) {
        is_prefix = is_prefix && arguments.items[i].value != NULL;
        if (is_prefix)
            locality_require(typer, call->loc, arguments.items[i].return_mode, closure, problem);
        if (arguments.items[i].value != NULL)
            locality_require(typer, call->loc, arguments.items[i].closure_mode, closure, problem);
    }
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (arguments.items[i].value != NULL)
            continue;
        arguments.items[i].closure_mode = closure;
        Mode *inner = mode_new(typer);
        mode_constrain(typer, closure, inner);
        mode_constrain(typer, arguments.items[i].parameter_mode, inner);
        closure = inner;
    }
    Mode *return_mode = vec_last(&arguments).return_mode;
    for (uint32_t i = arguments.count; i-- > 0;) {
        const TypedArgument *argument = &arguments.items[i];
        if (argument->value != NULL)
            continue;
        call->type = type_arrow(typer, argument->label, application->parameters.items[i].type,
                                argument->parameter_mode, call->type, return_mode);
        return_mode = argument->closure_mode;
    }
}

static TypedExpr *finish_partial(Application *application, const Expected *expected)
{
    Typer *typer = application->typer;
    TypedArguments arguments = application->call->apply.arguments;
    for (uint32_t i = 0; i < arguments.count; i++) {
        TypedArgument *argument = &arguments.items[i];
        Mode *own = argument->closure_mode = mode_new(typer);
        mode_constrain(typer, own,
                       mode_explained(typer, argument->parameter_mode, ESCAPE_ARGUMENT));
        argument->value = check_parameter(application, i, (Expected){ .mode = value_mode_of(own) });
    }
    application->call->apply.position = CALL_PLAIN;
    wrap_omitted(application, expected);
    return expr_expect(typer, application->call, expected);
}

/* `x |> f` where f's type could not guide x's is still a call of f. */
static void unfold_pipe(Typer *typer, TypedExpr *call)
{
    bool reversed = expr_is_primitive(call->apply.callee, "%revapply");
    if (call->apply.arguments.count != 2 ||
        (!reversed && !expr_is_primitive(call->apply.callee, "%apply")))
        return;
    TypedArgument *arguments = call->apply.arguments.items;
    call->apply.callee = arguments[reversed].value;
    call->apply.arguments = (TypedArguments){ &arguments[!reversed], 1, 1 };
    arguments[!reversed].return_mode = typer->global;
}

static TypedExpr *finish_primitive(Application *application, const Expected *expected)
{
    Typer *typer = application->typer;
    TypedExpr *call = application->call;
    TypedArguments arguments = call->apply.arguments;
    Expected few[3] = { 0 };
    Expected *places = arguments.count <= COUNT_OF(few)
                           ? few
                           : ARENA_ARRAY(typer->arena, Expected, arguments.count);
    ValueMode result = external_call_modes(typer, call, expected, places);
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i].value = check_parameter(application, i, places[i]);
    const AstArgument *first = application->parameters.items[0].argument;
    if (expr_is_primitive(call->apply.callee, "%ignore") && first != NULL &&
        first->value->kind != AST_EXPR_CONSTRAINT)
        warn_if_discarded(typer, arguments.items[0].value, false);
    locality_flow(typer, expr_expect(typer, call, expected), result, expected->mode);
    unfold_pipe(typer, call);
    return call;
}

static TypedExpr *finish_call(Application *application, const Expected *expected)
{
    Typer *typer = application->typer;
    TypedExpr *call = application->call;
    TypedArguments arguments = call->apply.arguments;
    bool is_tail = call->apply.position == CALL_TAIL;
    if (is_tail)
        locality_require(typer, call->apply.callee->loc, application->callee_mode.inner,
                         escape_mode(typer, ESCAPE_TAIL_CALLEE),
                         "This local function escapes its region");
    for (uint32_t i = 0; i < arguments.count; i++) {
        Mode *mode = mode_explained(typer, arguments.items[i].parameter_mode, ESCAPE_ARGUMENT);
        bool frees_region = is_tail && mode->state != MODE_GLOBAL;
        Expected place = { .mode = { mode, frees_region ? escape_mode(typer, ESCAPE_TAIL_ARGUMENT)
                                                        : mode } };
        arguments.items[i].value = check_parameter(application, i, place);
    }
    expr_expect(typer, call, expected);
    Mode *result = vec_last(&arguments).return_mode;
    if (!is_tail) {
        locality_flow(typer, call, value_mode_of(result), expected->mode);
        return call;
    }
    /* The callee allocates in our caller's region, whatever the type of its result. */
    locality_require(typer, call->loc, result, expected->return_mode,
                     "The result of this tail call is local, allocated in the caller's region");
    locality_prefer_heap(typer, result);
    return call;
}

/* Reads `f @@ x` and `x |> f` as `f x`, unless the operator has been given a narrower type. */
static const AstExpr *piped_function(const TypedExpr *callee, AstArguments *arguments)
{
    if (arguments->count != 2 || arguments->items[0].label.name || arguments->items[1].label.name)
        return NULL;
    bool reversed = expr_is_primitive(callee, "%revapply");
    if (reversed ? !expr_is_inferred(arguments->items[1].value)
                 : !expr_is_primitive(callee, "%apply"))
        return NULL;
    Type *first = type_repr(callee->type);
    Type *second = first->kind == TYPE_ARROW ? type_repr(first->arrow.result) : first;
    if (second->kind != TYPE_ARROW || type_repr(second->arrow.result)->kind != TYPE_VAR ||
        type_repr((reversed ? first : second)->arrow.parameter)->kind != TYPE_VAR)
        return NULL;
    const AstExpr *function = arguments->items[reversed].value;
    *arguments = (AstArguments){ &arguments->items[!reversed], 1, 1 };
    return function;
}

static TypedExpr *check_callee(Application *application, const AstExpr *syntax)
{
    Typer *typer = application->typer;
    application->first_fresh_type = typer->last_type_id + 1;
    Expected place = { .type = type_var(typer), .mode = application->callee_mode };
    if (syntax->kind != AST_EXPR_IDENT)
        return expr_check(typer, application->env, syntax, &place);
    TypedExpr *callee = expr_callee_name(typer, application->env, syntax, &place);
    const AstExpr *function = piped_function(callee, &application->written);
    return function ? check_callee(application, function) : callee;
}

TypedExpr *check_apply(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *call = expr_node(typer, env, syntax, TYPED_APPLY, NULL);
    if (syntax->attributes != NULL && attribute_find(syntax->attributes, "nontail") != NULL)
        call->apply.position = CALL_NONTAIL;
    else if (expected->position == POSITION_FUNCTION_TAIL)
        call->apply.position = CALL_TAIL;
    Application application = { typer, env, call, value_mode_new(typer),
                                .written = syntax->apply.arguments };
    TypedExpr *callee = call->apply.callee = check_callee(&application, syntax->apply.callee);

    uint32_t count = application.written.count;
    bool is_external = callee->kind == TYPED_IDENT && callee->ident.value->kind == VALUE_EXTERNAL;
    if (is_external && callee->ident.value->external->arity != count)
        external_open_modes(typer, callee);
    application.taken = ARENA_ARRAY(typer->arena, bool, count);
    for (uint32_t i = 0; i < count; i++)
        application.unlabelled_left += application.written.items[i].label.kind == AST_LABEL_NONE;
    application.result = callee->type;
    match_arguments(&application);
    call->type = application.result;

    if (application.omitted > 0)
        return finish_partial(&application, expected);
    if (is_external && callee->ident.value->external->arity == count &&
        call->apply.arguments.count == count)
        return finish_primitive(&application, expected);
    return finish_call(&application, expected);
}
