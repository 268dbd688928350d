/* Whether a counter-example to a match can have the type of what is matched. This is a search,
 * since each choice of constructor brings equations that may rule out the rest. */
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/pattern_head.h"

/* How far wildcards are split: a type of one shape costs 1, and a choice among constructors all. */
enum { SPLITTING_FUEL = 5 };

typedef struct Goal {
    const TypedPattern *pattern; /* NULL for a wildcard */
    Type *type;
    int fuel;
    const struct Goal *next;
} Goal;

static bool solve(Typer *typer, Env *env, const Goal *goals);

static bool assume(Typer *typer, Env **env, Type *actual, Type *expected)
{
    return type_unify_gadt(typer, env, typer->levels.current, actual, expected) == NULL;
}

static const Goal *push(Typer *typer, Goal goal)
{
    return arena_copy(typer->arena, &goal, sizeof goal);
}

/* `parts` is NULL for wildcards. */
static bool solve_parts(Typer *typer, Env *env, const Goal *goal, TypedPattern *const *parts,
                        Types types)
{
    const Goal *goals = goal->next;
    for (uint32_t i = types.count; i-- > 0;)
        goals = push(typer, (Goal){ parts ? parts[i] : NULL, types.items[i], goal->fuel, goals });
    return solve(typer, env, goals);
}

static bool solve_construct(Typer *typer, Env *env, const Goal *goal,
                            const ConstructorDesc *constructor, TypedPattern *const *arguments)
{
    Snapshot snapshot = trail_snapshot(typer);
    Types types;
    Type *result = constructor_unpack(typer, &env, constructor, typer->levels.current, &types);
    bool solved =
        assume(typer, &env, result, goal->type) && solve_parts(typer, env, goal, arguments, types);
    trail_rollback(typer, snapshot);
    return solved;
}

static bool solve_record(Typer *typer, Env *env, const Goal *goal, const TypeDecl *decl)
{
    TypedPattern **parts = ARENA_ARRAY(typer->arena, TypedPattern *, decl->labels.count);
    for (uint32_t i = 0; goal->pattern != NULL && i < goal->pattern->fields.count; i++) {
        TypedPatternField field = goal->pattern->fields.items[i];
        parts[field.label->position] = field.pattern;
    }
    Types types = types_new(typer, decl->labels.count);
    for (uint32_t i = 0; i < types.count; i++) {
        LabelInstance instance = label_instance(typer, decl->labels.items[i], false);
        types.items[i] = instance.type;
        if (!assume(typer, &env, instance.record, goal->type))
            return false;
    }
    return solve_parts(typer, env, goal, parts, types);
}

static bool are_all_refining(ConstructorDescs constructors)
{
    for (uint32_t i = 0; i < constructors.count; i++)
        if (!constructors.items[i]->is_gadt)
            return false;
    return true;
}

static bool solve_wildcard(Typer *typer, Env *env, const Goal *goal)
{
    if (goal->fuel <= 0)
        return solve(typer, env, goal->next);
    TypeDecl *decl;
    Type *type = type_concrete(typer, env, goal->type, &decl);
    Goal split = { NULL, goal->type, goal->fuel - 1, goal->next };
    if (type->kind == TYPE_TUPLE)
        return solve_parts(typer, env, &split, NULL, type->tuple);
    if (decl != NULL && decl->kind == DECL_RECORD)
        return solve_record(typer, env, &split, decl);
    if (decl == NULL || decl->kind != DECL_VARIANT ||
        (decl->constructors.count > 1 && !are_all_refining(decl->constructors)))
        return solve(typer, env, goal->next);
    if (decl->constructors.count > 1)
        split.fuel = 0;
    for (uint32_t i = 0; i < decl->constructors.count; i++)
        if (solve_construct(typer, env, &split, decl->constructors.items[i], NULL))
            return true;
    return false;
}

static bool solve_as(Typer *typer, Env *env, const Goal *goal, const TypedPattern *pattern)
{
    Snapshot snapshot = trail_snapshot(typer);
    bool solved = solve(typer, env, &(Goal){ pattern, goal->type, goal->fuel, goal->next });
    trail_rollback(typer, snapshot);
    return solved;
}

static bool solve_tag(Typer *typer, Env *env, const Goal *goal)
{
    Type *type = type_expand_head(typer, env, goal->type);
    const TypedPattern *pattern = goal->pattern;
    const RowField *field =
        type->kind == TYPE_VARIANT ? row_find(row_repr(typer, type), pattern->variant.tag) : NULL;
    Type *argument = NULL;
    if (field != NULL)
        argument = field->conjuncts.count > 0 ? field->conjuncts.items[0] : field->argument;
    if (argument == NULL)
        return solve(typer, env, goal->next);
    return solve_parts(typer, env, goal, &pattern->variant.argument, types_one(typer, argument));
}

static bool solve_container(Typer *typer, Env *env, const Goal *goal, PredefType container,
                            TypedPattern *const *parts, uint32_t count)
{
    Type *contents = type_var(typer);
    Types types = types_new(typer, count);
    for (uint32_t i = 0; i < count; i++)
        types.items[i] = contents;
    return assume(typer, &env, predef_apply(typer, container, contents), goal->type) &&
           solve_parts(typer, env, goal, parts, types);
}

static bool solve(Typer *typer, Env *env, const Goal *goals)
{
    if (goals == NULL)
        return true;
    const TypedPattern *pattern = goals->pattern;
    switch (pattern != NULL ? pattern->kind : TYPED_PATTERN_ANY) {
    case TYPED_PATTERN_ANY:
    case TYPED_PATTERN_VARIABLE:
        return solve_wildcard(typer, env, goals);
    case TYPED_PATTERN_ALIAS:
        return solve_as(typer, env, goals, pattern->binding.pattern);
    case TYPED_PATTERN_OR:
        return solve_as(typer, env, goals, pattern->either.left) ||
               solve_as(typer, env, goals, pattern->either.right);
    case TYPED_PATTERN_CONSTANT:
        return assume(typer, &env, constant_type(typer, pattern->constant), goals->type) &&
               solve(typer, env, goals->next);
    case TYPED_PATTERN_TUPLE: {
        Types types = types_fresh(typer, pattern->items.count);
        return assume(typer, &env, type_tuple(typer, types), goals->type) &&
               solve_parts(typer, env, goals, pattern->items.items, types);
    }
    case TYPED_PATTERN_ARRAY:
        return solve_container(typer, env, goals, PREDEF_ARRAY, pattern->items.items,
                               pattern->items.count);
    case TYPED_PATTERN_LAZY:
        /* A suspension of an empty type exists: it raises or loops. */
        return solve_container(typer, env, goals, PREDEF_LAZY, &pattern->inner,
                               head_strip(pattern->inner) != NULL);
    case TYPED_PATTERN_CONSTRUCT:
        return solve_construct(typer, env, goals, pattern->construct.constructor,
                               pattern->construct.arguments.items);
    case TYPED_PATTERN_VARIANT:
        return solve_tag(typer, env, goals);
    case TYPED_PATTERN_RECORD:
        return solve_record(typer, env, goals, pattern->fields.items[0].label->owner);
    }
    UNREACHABLE();
}

bool pattern_is_inhabited(Typer *typer, Env *env, Type *scrutinee, const TypedPattern *candidate,
                          bool thorough)
{
    Levels outer = level_enter(typer);
    Snapshot snapshot = trail_snapshot(typer);
    Copier copier = copier_begin(typer);
    copier.structure = copier.forget = true;
    Goal goal = { candidate, copier_copy(&copier, scrutinee), thorough ? SPLITTING_FUEL : 0, NULL };
    bool solved = solve(typer, env, &goal);
    trail_rollback(typer, snapshot);
    level_leave(typer, outer);
    return solved;
}
