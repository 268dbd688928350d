/* The variables that patterns bind. */
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/typedmod.h"

/* The latest pattern to bind a name. */
typedef struct {
    uint32_t generation, position;
    Ident *ident;
} NameUse;

static NameUse *name_use(Typer *typer, const Symbol *name)
{
    void **slot = map_slot(typer->arena, &typer->core->pattern_names, MAP_KEY(name));
    if (*slot == NULL)
        *slot = TYPER_NEW(typer, NameUse);
    return *slot;
}

static PatternVariable *find_bound(PatternChecker *checker, const NameUse *use)
{
    PatternVariables variables = checker->variables;
    bool is_bound =
        use->position < variables.count && variables.items[use->position].ident == use->ident;
    return is_bound ? &variables.items[use->position] : NULL;
}

Ident *pattern_add_variable(PatternChecker *checker, PatternBinding kind, AstName name, Type *type,
                            ValueMode mode)
{
    Typer *typer = checker->typer;
    if (checker->generation == 0)
        checker->generation = ++typer->core->pattern_generation;
    NameUse *use = name_use(typer, name.symbol);
    if (use->generation != checker->generation) {
        use->generation = checker->generation;
        use->ident = kind == BINDS_MODULE
                         ? ident_new(typer, IDENT_LOCAL, name.symbol, checker->scope)
                         : ident_local(typer, name.symbol);
    } else if (find_bound(checker, use) != NULL) {
        diag_fail(typer->diag, name.loc, "Variable %s is bound several times in this matching",
                  name.symbol->text);
    }
    use->position = checker->variables.count;
    vec_push(typer->arena, &checker->variables,
             (PatternVariable){ kind, use->ident, type, mode, name.loc, NULL });
    return use->ident;
}

PatternVariables pattern_set_aside(PatternChecker *checker, uint32_t first)
{
    PatternVariables aside = { 0 };
    for (uint32_t i = first; i < checker->variables.count; i++)
        vec_push(checker->typer->arena, &aside, checker->variables.items[i]);
    checker->variables.count = first;
    return aside;
}

static _Noreturn void fail_one_sided(Typer *typer, Loc loc, const PatternVariable *variable)
{
    diag_fail(typer->diag, loc, "Variable %s must occur on both sides of this | pattern",
              variable->ident->name->text);
}

static bool binds(PatternVariables variables, const Ident *ident)
{
    for (uint32_t i = 0; i < variables.count; i++)
        if (variables.items[i].ident == ident)
            return true;
    return false;
}

void pattern_merge_variables(PatternChecker *checker, uint32_t first, PatternVariables left,
                             Loc loc)
{
    Typer *typer = checker->typer;
    for (uint32_t i = 0; i < left.count; i++) {
        const PatternVariable *own = &left.items[i];
        PatternVariable *other = find_bound(checker, name_use(typer, own->ident->name));
        if (other == NULL)
            fail_one_sided(typer, loc, own);
        Mismatch *mismatch = type_unify(typer, checker->env, own->type, other->type);
        if (mismatch != NULL)
            mismatch_fail(
                typer, checker->env, loc, mismatch,
                arena_format(typer->arena,
                             "The variable %s on the left-hand side of this or-pattern has type",
                             own->ident->name->text),
                "but on the right-hand side it has type");
        other->mode = value_mode_join(typer, own->mode, other->mode);
        other->loc = own->loc;
    }
    if (checker->variables.count - first == left.count)
        return;
    for (uint32_t i = first; i < checker->variables.count; i++)
        if (!binds(left, checker->variables.items[i].ident))
            fail_one_sided(typer, loc, &checker->variables.items[i]);
}

PatternVariables pattern_take_variables(PatternChecker *checker)
{
    PatternVariables variables = checker->variables;
    checker->variables = (PatternVariables){ 0 };
    checker->generation = 0;
    return variables;
}

void pattern_variables_generalize(Typer *typer, PatternVariables variables)
{
    for (uint32_t i = 0; i < variables.count; i++)
        type_generalize(typer, variables.items[i].type);
}

void pattern_variable_enter_scope(Typer *typer, const PatternVariable *variable)
{
    while (variable->kind == BINDS_MODULE && typer->levels.current < variable->ident->scope)
        level_enter(typer);
}

static Env *bind_module(Typer *typer, Env *env, const PatternVariable *variable)
{
    pattern_variable_enter_scope(typer, variable);
    ModuleType *type =
        type_unpacked(typer, env, type_instance(typer, variable->type), variable->loc);
    return env_add_module(typer, env, variable->ident, type);
}

Env *pattern_variables_bind(Typer *typer, Env *env, PatternVariables variables)
{
    for (uint32_t i = 0; i < variables.count; i++) {
        PatternVariable *variable = &variables.items[i];
        if (variable->kind == BINDS_MODULE) {
            env = bind_module(typer, env, variable);
            continue;
        }
        variable->value = TYPER_NEW(typer, ValueDesc);
        *variable->value = (ValueDesc){ .type = variable->type,
                                        .loc = variable->loc,
                                        .locality = locality_new(typer, variable->mode) };
        env = env_add_value(typer, env, variable->ident, variable->value);
    }
    return env;
}

static void append_variables(Arena *arena, TypedPatterns patterns, BoundVariables *out)
{
    for (uint32_t i = 0; i < patterns.count; i++)
        typed_pattern_variables(arena, patterns.items[i], out);
}

void typed_pattern_variables(Arena *arena, const TypedPattern *pattern, BoundVariables *out)
{
    switch (pattern->kind) {
    case TYPED_PATTERN_ANY:
    case TYPED_PATTERN_CONSTANT:
        break;
    case TYPED_PATTERN_VARIABLE:
    case TYPED_PATTERN_ALIAS:
        if (pattern->kind == TYPED_PATTERN_ALIAS)
            typed_pattern_variables(arena, pattern->binding.pattern, out);
        vec_push(arena, out,
                 (BoundVariable){ pattern->binding.ident, pattern->type, pattern->loc });
        break;
    case TYPED_PATTERN_TUPLE:
    case TYPED_PATTERN_ARRAY:
        append_variables(arena, pattern->items, out);
        break;
    case TYPED_PATTERN_CONSTRUCT:
        append_variables(arena, pattern->construct.arguments, out);
        break;
    case TYPED_PATTERN_VARIANT:
        if (pattern->variant.argument != NULL)
            typed_pattern_variables(arena, pattern->variant.argument, out);
        break;
    case TYPED_PATTERN_RECORD:
        for (uint32_t i = 0; i < pattern->fields.count; i++)
            typed_pattern_variables(arena, pattern->fields.items[i].pattern, out);
        break;
    case TYPED_PATTERN_OR:
        typed_pattern_variables(arena, pattern->either.left, out);
        break;
    case TYPED_PATTERN_LAZY:
        typed_pattern_variables(arena, pattern->inner, out);
        break;
    }
}
