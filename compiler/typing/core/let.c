/* Bindings and their generalisation. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/match_check.h"
#include "compiler/typing/pattern_head.h"

static void restrict_to_values(Typer *typer, Env *env, const TypedExpr *value, Type *type)
{
    if (!expression_is_value(typer, value))
        type_lower_contravariant(typer, env, type);
}

void generalize_result(Typer *typer, Env *env, const TypedExpr *value, Type *type)
{
    restrict_to_values(typer, env, value, type);
    type_generalize(typer, type);
}

static bool are_still_general(Typer *typer, Env *env, Types variables)
{
    for (uint32_t i = 0; i < variables.count; i++) {
        Type *variable = type_expand_head(typer, env, variables.items[i]);
        if (variable->kind == TYPE_VARIANT && row_repr(typer, variable)->entries.count == 0)
            variable = row_more(variable->row);
        if (variable->kind != TYPE_VAR || variable->level <= typer->levels.current ||
            types_contain((Types){ variables.items, i, i }, variable))
            return false;
        variables.items[i] = variable;
    }
    return true;
}

/* The expected type would pass its variables to the value restriction, which then holds them
 * back. Inferred alone, `Obj.magic x` has a type that can be generalised. NULL if that is no help.
 */
static TypedExpr *check_generalizing_first(Typer *typer, Env *env, const AstExpr *syntax,
                                           const Expected *expected)
{
    Levels outer = level_enter(typer);
    TypedExpr *value = expr_infer(typer, env, syntax, expected->mode);
    level_leave(typer, outer);
    generalize_result(typer, env, value, value->type);

    level_enter(typer);
    Types variables;
    Type *body = type_instance_poly(typer, expected->type, true, &variables);
    Mismatch *mismatch = type_unify(typer, env, type_instance(typer, value->type), body);
    level_leave(typer, outer);
    return mismatch == NULL && are_still_general(typer, env, variables) ? value : NULL;
}

/* NULL if the value is less general than the POLY; `*body` is then its type. */
static TypedExpr *check_against_body(Typer *typer, Env *env, const AstExpr *syntax,
                                     const Expected *expected, Type **body)
{
    Levels outer = level_enter(typer);
    Types variables;
    Expected place = *expected;
    *body = type_instance_poly(typer, expected->type, true, &variables);
    place.type = type_for_expecting(typer, env, *body);
    TypedExpr *value = check_argument(typer, env, syntax, &place);
    level_leave(typer, outer);
    restrict_to_values(typer, env, value, *body);
    return are_still_general(typer, env, variables) ? value : NULL;
}

TypedExpr *check_polymorphic(Typer *typer, Env *env, const AstExpr *syntax,
                             const Expected *expected, const char *what)
{
    Type *body;
    TypedExpr *value = check_against_body(typer, env, syntax, expected, &body);
    if (value != NULL)
        return value;
    Printer *printer = printer_new(typer, env);
    const char *wanted = print_type(printer, expected->type), *found = print_type(printer, body);
    if (!syntax_is_function(syntax))
        value = check_generalizing_first(typer, env, syntax, expected);
    if (value == NULL)
        diag_fail(typer->diag, syntax->loc, "This %s has type %s which is less general than\n%s",
                  what, found, wanted);
    return value;
}

typedef struct {
    Expected place;
    uint32_t first_variable, variable_count;
} Definition;

typedef struct {
    Typer *typer;
    Env *env;
    const AstBindings *syntax;
    bool is_toplevel;
    Definition *definitions;
    PatternVariables variables;
    TypedBindings typed;
} Group;

static bool defines_function(const AstExpr *syntax)
{
    while (ast_annotated(syntax) != NULL)
        syntax = ast_annotated(syntax);
    return syntax_is_function(syntax);
}

/* Recursive functions share one block. Other recursive values are patched, so must be global. */
static Expected recursive_place(const Group *group)
{
    Typer *typer = group->typer;
    for (uint32_t i = 0; i < group->syntax->bindings.count; i++)
        if (!defines_function(group->syntax->bindings.items[i]->value))
            return (Expected){ .mode = value_mode_global(typer, ESCAPE_RECURSIVE) };
    Mode *closure = locality_allocate(typer, &(Expected){ .mode = value_mode_any(typer) });
    return (Expected){ .mode = value_mode_of(closure), .closure_mode = closure };
}

static void declare_mode(Typer *typer, const AstBinding *binding, Expected *place)
{
    Loc loc = binding->pattern->loc;
    if (binding->mode == AST_MODE_GLOBAL) {
        locality_require(typer, loc, place->mode.outer, escape_mode(typer, ESCAPE_DECLARED),
                         "This value is defined together with a local one");
    } else if (binding->mode == AST_MODE_LOCAL) {
        Mode *local = mode_decided(typer, MODE_LOCAL, loc, "It is declared local here");
        locality_require(typer, loc, local, place->mode.outer,
                         "This local value escapes its region");
        locality_require(typer, loc, local, place->mode.inner,
                         "This local value escapes its region");
        place->components.count = 0;
        place->is_declared_local = true;
    }
}

static const char *binding_context(const Group *group)
{
    if (group->is_toplevel)
        return "toplevel bindings";
    if (group->syntax->is_recursive)
        return "recursive bindings";
    return group->syntax->bindings.count > 1 ? "\"let ... and ...\" bindings"
                                             : "presence of attributes or modes";
}

static void check_patterns(Group *group)
{
    Typer *typer = group->typer;
    PatternChecker checker = { typer, group->env, typer->levels.current,
                               .context = binding_context(group) };
    bool shares_place = group->is_toplevel || group->syntax->is_recursive;
    Expected shared = { .mode = value_mode_global(typer, ESCAPE_TOPLEVEL) };
    if (shares_place && !group->is_toplevel)
        shared = recursive_place(group);
    for (uint32_t i = 0; i < group->syntax->bindings.count; i++) {
        const AstBinding *syntax = group->syntax->bindings.items[i];
        Definition *definition = &group->definitions[i];
        bool is_discarded = syntax->pattern->kind == AST_PATTERN_ANY;
        definition->place =
            shares_place && !is_discarded ? shared : expect_subject(typer, syntax->value, NULL);
        definition->place.type = type_var(typer);
        declare_mode(typer, syntax, &definition->place);
        definition->first_variable = checker.variables.count;
        TypedPattern *pattern = pattern_check(&checker, syntax->pattern, &definition->place);
        definition->variable_count = checker.variables.count - definition->first_variable;
        if (group->syntax->is_recursive) {
            if (pattern->kind != TYPED_PATTERN_VARIABLE)
                diag_fail(typer->diag, pattern->loc,
                          "Only variables are allowed as left-hand side of `let rec'");
            pattern_unify(&checker, pattern->loc, type_instance(typer, pattern->type),
                          expression_approximate(typer, group->env, syntax->value));
        }
        patterns_close_variants(&checker, (TypedPatterns){ &pattern, 1, 1 });
        TypedBinding binding = { syntax->loc, pattern, .attributes = syntax->attributes,
                                 .hash = syntax->hash };
        vec_push(typer->arena, &group->typed.bindings, binding);
    }
    pattern_finish(&checker);
    group->variables = pattern_take_variables(&checker);
}

static bool is_refutable(Typer *typer, Env *env, TypedPattern *pattern)
{
    TypedCase only = { .pattern = pattern };
    return head_strip(pattern) != NULL &&
           match_check_cases(typer, env, pattern->loc, pattern->type, (TypedCases){ &only, 1, 1 });
}

static void check_value(Group *group, Env *env, uint32_t index)
{
    Typer *typer = group->typer;
    const AstBinding *syntax = group->syntax->bindings.items[index];
    TypedBinding *binding = &group->typed.bindings.items[index];
    const Expected *place = &group->definitions[index].place;
    WarningState outer = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, syntax->attributes);
    Regions *regions = &typer->core->regions;
    bool avoided_regions = regions->avoids_regions;
    regions->avoids_regions |= attribute_find(syntax->attributes, "tail_mod_cons") != NULL ||
                               attribute_find(syntax->value->attributes, "tail_mod_cons") != NULL;
    binding->value = type_repr(place->type)->kind == TYPE_POLY
                         ? check_polymorphic(typer, env, syntax->value, place, "definition")
                         : expr_check(typer, env, syntax->value, place);
    regions->avoids_regions = avoided_regions;
    binding->is_partial = is_refutable(typer, env, binding->pattern);
    if (syntax->pattern->kind == AST_PATTERN_ANY && syntax->value->kind != AST_EXPR_CONSTRAINT)
        warn_if_discarded(typer, binding->value, false);
    typer->diag->warnings = outer;
}

/* A function's calls of itself justify `rec`, but are not uses of it. */
static void check_recursion(const Group *group)
{
    Typer *typer = group->typer;
    letrec_check(typer, &group->typed);
    bool is_recursive = false;
    for (uint32_t i = 0; i < group->variables.count; i++)
        is_recursive |=
            group->variables.items[i].value == NULL || group->variables.items[i].value->used;
    const AstBinding *first = group->syntax->bindings.items[0];
    WarningState outer = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, first->attributes);
    if (!is_recursive)
        diag_warn(typer->diag, WARNING_UNUSED_REC, first->pattern->loc, "unused rec flag.");
    typer->diag->warnings = outer;
    if (group->variables.count == 1 && group->variables.items[0].value != NULL)
        group->variables.items[0].value->used = false;
}

static void watch_definition(const Group *group, uint32_t index)
{
    Typer *typer = group->typer;
    const Definition *definition = &group->definitions[index];
    const PatternVariable *variables = &group->variables.items[definition->first_variable];
    const ValueDesc **siblings =
        ARENA_ARRAY(typer->arena, const ValueDesc *, definition->variable_count + 1);
    WarningState outer = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, group->syntax->bindings.items[index]->attributes);
    for (uint32_t i = 0, count = 0; i < definition->variable_count; i++) {
        if (variables[i].value == NULL)
            continue;
        siblings[count++] = variables[i].value;
        watch_variable(typer, variables[i].value, variables[i].ident->name, WARNING_UNUSED_VARIABLE,
                       siblings);
    }
    typer->diag->warnings = outer;
}

TypedBindings bindings_check(Typer *typer, Env **env, const AstBindings *syntax, bool is_toplevel)
{
    uint32_t count = syntax->bindings.count;
    Group group = { typer,
                    *env,
                    syntax,
                    is_toplevel,
                    ARENA_ARRAY(typer->arena, Definition, count),
                    .typed.is_recursive = syntax->is_recursive };
    Levels outer = level_enter(typer);
    check_patterns(&group);
    if (syntax->is_recursive)
        *env = pattern_variables_bind(typer, *env, group.variables);
    for (uint32_t i = 0; i < count; i++)
        check_value(&group, *env, i);
    level_leave(typer, outer);

    for (uint32_t i = 0; i < count; i++) {
        TypedBinding *binding = &group.typed.bindings.items[i];
        binding->is_value = expression_is_value(typer, binding->value);
        if (!binding->is_value)
            type_lower_contravariant(typer, *env, group.definitions[i].place.type);
    }
    for (uint32_t i = 0; i < count; i++)
        type_generalize(typer, group.definitions[i].place.type);
    pattern_variables_generalize(typer, group.variables);
    if (syntax->is_recursive)
        check_recursion(&group);
    else
        *env = pattern_variables_bind(typer, *env, group.variables);
    for (uint32_t i = 0; syntax->is_recursive && i < group.variables.count; i++)
        pattern_variable_enter_scope(typer, &group.variables.items[i]);
    for (uint32_t i = 0; i < count && !is_toplevel; i++)
        watch_definition(&group, i);
    return group.typed;
}

static bool has_constructor(const AstPattern *pattern)
{
    switch (pattern->kind) {
    case AST_PATTERN_CONSTRUCT:
    case AST_PATTERN_LIST:
        return true;
    case AST_PATTERN_TUPLE:
    case AST_PATTERN_ARRAY:
        for (uint32_t i = 0; i < pattern->items.count; i++)
            if (has_constructor(pattern->items.items[i]))
                return true;
        return false;
    case AST_PATTERN_RECORD:
        for (uint32_t i = 0; i < pattern->record.fields.count; i++)
            if (has_constructor(pattern->record.fields.items[i].pattern))
                return true;
        return false;
    case AST_PATTERN_ALIAS:
        return has_constructor(pattern->alias.pattern);
    case AST_PATTERN_VARIANT:
        return pattern->variant.argument != NULL && has_constructor(pattern->variant.argument);
    case AST_PATTERN_OR:
        return has_constructor(pattern->either.left) || has_constructor(pattern->either.right);
    case AST_PATTERN_CONSTRAINT:
        return has_constructor(pattern->constraint.pattern);
    case AST_PATTERN_LAZY:
        return has_constructor(pattern->inner);
    case AST_PATTERN_OPEN:
        return has_constructor(pattern->open.pattern);
    case AST_PATTERN_ANY:
    case AST_PATTERN_VARIABLE:
    case AST_PATTERN_CONSTANT:
    case AST_PATTERN_INTERVAL:
    case AST_PATTERN_TYPE:
    case AST_PATTERN_EXCEPTION:
    case AST_PATTERN_UNPACK:
    case AST_PATTERN_EXTENSION:
        return false;
    }
    UNREACHABLE();
}

/* A constructor may be a GADT's, so its pattern is checked as in a match: after the value. */
static bool is_like_match(const AstBindings *syntax)
{
    const AstBinding *first = syntax->bindings.items[0];
    return !syntax->is_recursive && syntax->bindings.count == 1 && first->attributes == NULL &&
           first->mode == AST_MODE_NONE && has_constructor(first->pattern);
}

/* Leaves the current level at that of the body. */
static TypedBindings check_like_match(Typer *typer, Env **env, const AstExpr *let)
{
    const AstBinding *syntax = let->let.bindings.bindings.items[0];
    Expected subject;
    TypedBinding binding = { .loc = syntax->loc, .hash = syntax->hash };
    binding.value = matching_subject(typer, *env, syntax->value, &subject);
    binding.is_value = expression_is_value(typer, binding.value);
    AstCase only = { .pattern = syntax->pattern };
    Matching matching = { typer, *env, .syntax = { &only, 1, 1 } };
    matching_begin(&matching, &subject);
    binding.pattern = matching.cases.items[0].pattern;
    binding.is_partial = matching_is_partial(&matching, let->loc);
    if (binding.is_partial)
        binding.pattern->loc = let->loc;
    *env = matching_bind(&matching, 0);
    TypedBindings typed = { 0 };
    vec_push(typer->arena, &typed.bindings, binding);
    return typed;
}

TypedExpr *check_let(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    Levels outer = typer->levels;
    Type *type = type_instance(typer, expected->type);
    TypedExpr *whole = NULL, **body = &whole;
    do {
        TypedExpr *expr = *body = expr_node(typer, env, syntax, TYPED_LET, type);
        expr->let.bindings = is_like_match(&syntax->let.bindings)
                                 ? check_like_match(typer, &env, syntax)
                                 : bindings_check(typer, &env, &syntax->let.bindings, false);
        body = &expr->let.body;
        syntax = syntax->let.body;
    } while (syntax->kind == AST_EXPR_LET && syntax->attributes == NULL);
    Expected result = *expected;
    if (typer->levels.current != outer.current)
        result.type = type_for_expecting(typer, env, expected->type);
    *body = expr_check(typer, env, syntax, &result);
    level_leave(typer, outer);
    return whole;
}
