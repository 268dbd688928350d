/* How the parameters of types occur in their definitions. */
#include "compiler/typing/declarations/checks.h"
#include "compiler/typing/env.h"
#include "compiler/typing/unify.h"

enum {
    MAY_EITHER = VARIANCE_MAY_POSITIVE | VARIANCE_MAY_NEGATIVE,
    EITHER = VARIANCE_POSITIVE | VARIANCE_NEGATIVE,
};

typedef struct {
    Typer *typer;
    Env *env;
    Map seen;          /* the variance so far of each node */
    Types roots;       /* the types that the definition lists */
    Types nodes;       /* the keys of `seen` */
    unsigned position; /* of the types being visited */
} Survey;

static unsigned swap_bits(unsigned variance, unsigned first, unsigned second)
{
    unsigned both = variance & (first | second);
    return both == first || both == second ? variance ^ (first | second) : variance;
}

static unsigned opposite(unsigned variance)
{
    return swap_bits(swap_bits(variance, VARIANCE_MAY_POSITIVE, VARIANCE_MAY_NEGATIVE),
                     VARIANCE_POSITIVE, VARIANCE_NEGATIVE);
}

/* The position of an argument, when its constructor is at `outer` and uses it as `inner`. */
static unsigned compose(unsigned outer, unsigned inner)
{
    if (((outer & VARIANCE_INVARIANT) && (inner & VARIANCE_INJECTIVE)) ||
        ((outer & EITHER) && (inner & VARIANCE_INVARIANT)))
        return VARIANCE_FULL;
    unsigned alike = inner & outer, unlike = inner & opposite(outer);
    unsigned result = (VARIANCE_COVARIANT & (alike | opposite(alike))) |
                      (opposite(VARIANCE_COVARIANT) & (unlike | opposite(unlike)));
    bool weak = ((outer & VARIANCE_MAY_WEAK) && (inner & MAY_EITHER)) ||
                ((outer & MAY_EITHER) && (inner & VARIANCE_MAY_WEAK));
    return weak ? result | VARIANCE_MAY_WEAK : result;
}

static unsigned surveyed(const Survey *survey, Type *type)
{
    return (unsigned)(uintptr_t)map_get(&survey->seen, MAP_KEY(type_repr(type)));
}

static void survey_type(Survey *survey, Type *type, unsigned position);

static void survey_visited(void *context, Type *type)
{
    Survey *survey = context;
    unsigned position = survey->position;
    survey_type(survey, type, position);
    survey->position = position;
}

static void survey_row(Survey *survey, const Row *row, unsigned position)
{
    for (uint32_t i = 0; i < row->entries.count; i++) {
        const RowField *field = row_field_repr(row->entries.items[i].field);
        if (field->kind == ROW_FIELD_PRESENT && field->argument != NULL)
            survey_type(survey, field->argument, position);
        for (uint32_t j = 0; field->kind == ROW_FIELD_EITHER && j < field->conjuncts.count; j++)
            survey_type(survey, field->conjuncts.items[j], position & VARIANCE_UNKNOWN);
    }
    survey_type(survey, row->more, position);
}

static void survey_type(Survey *survey, Type *type, unsigned position)
{
    type = type_repr(type);
    unsigned before = surveyed(survey, type);
    if ((position & ~before) == 0)
        return;
    if (before == 0)
        vec_push(survey->typer->arena, &survey->nodes, type);
    position |= before;
    map_put(survey->typer->arena, &survey->seen, MAP_KEY(type), (void *)(uintptr_t)position);
    if (type->kind == TYPE_ARROW) {
        unsigned weak = position & MAY_EITHER ? VARIANCE_MAY_WEAK : 0;
        survey_type(survey, type->arrow.parameter, opposite(position) | weak);
        survey_type(survey, type->arrow.result, position);
    } else if (type->kind == TYPE_CONSTR) {
        Types arguments = type->constr.arguments;
        const TypeDecl *decl = arguments.count > 0
                                   ? env_find_type(survey->typer, survey->env, type->constr.path)
                                   : NULL;
        for (uint32_t i = 0; i < arguments.count; i++)
            survey_type(survey, arguments.items[i],
                        decl != NULL ? compose(position, decl->variance[i]) : VARIANCE_UNKNOWN);
    } else if (type->kind == TYPE_VARIANT) {
        survey_row(survey, row_repr(survey->typer, type), position);
    } else if (type->kind == TYPE_OBJECT) {
        survey_type(survey, type->object.fields, position);
    } else {
        if (type->kind == TYPE_PACKAGE)
            position = position & EITHER ? VARIANCE_FULL : VARIANCE_UNKNOWN;
        survey->position = position;
        type_each_child(type, survey_visited, survey);
    }
}

static void survey_root(Survey *survey, Type *type, bool is_mutable)
{
    vec_push(survey->typer->arena, &survey->roots, type);
    survey_type(survey, type, is_mutable ? VARIANCE_FULL : VARIANCE_COVARIANT);
}

static void survey_labels(Survey *survey, LabelDescs labels)
{
    for (uint32_t i = 0; i < labels.count; i++)
        survey_root(survey, labels.items[i]->type, labels.items[i]->is_mutable);
}

static void survey_constructor(Survey *survey, const ConstructorDesc *constructor)
{
    if (constructor->inline_record != NULL) {
        survey_labels(survey, constructor->inline_record->labels);
        return;
    }
    for (uint32_t i = 0; i < constructor->arguments.count; i++)
        survey_root(survey, constructor->arguments.items[i], false);
}

/* ---- Declarations ---- */

unsigned variance_promised(AstTypeParameter parameter)
{
    unsigned variance = parameter.is_injective ? VARIANCE_INJECTIVE : 0;
    if (parameter.variance != AST_CONTRAVARIANT)
        variance |= VARIANCE_MAY_POSITIVE;
    if (parameter.variance != AST_COVARIANT)
        variance |= VARIANCE_MAY_NEGATIVE | VARIANCE_MAY_WEAK;
    return variance;
}

static const char *variance_text(unsigned variance)
{
    static const char *const texts[] = { "unused", "covariant", "contravariant", "invariant" };
    return texts[variance & MAY_EITHER];
}

typedef struct {
    Typer *typer;
    Env *env;
    const TypeDecl *decl;
    const uint8_t *promises;
    bool checks; /* false while the group's variances are still growing */
} Inference;

static void check_promise(const Inference *inference, uint32_t index, unsigned found, Loc loc)
{
    unsigned promise = inference->promises[index];
    if (found & MAY_EITHER & ~promise)
        diag_fail(inference->typer->diag, loc,
                  "Parameter %u of this type is declared %s, but the definition makes it %s",
                  index + 1, variance_text(promise), variance_text(found));
    if (inference->decl->kind == DECL_ABSTRACT && (promise & VARIANCE_INJECTIVE & ~found))
        diag_fail(inference->typer->diag, loc,
                  "Parameter %u of this type is declared injective, but the definition is not",
                  index + 1);
}

/* The variables within constrained parameters, and how those parameters offer their parts. */
typedef struct {
    const Survey *uses;
    Survey offers;
    Types parameters, variables;
    Map checked;
    Loc loc;
} Hidden;

/* What the definition uses must be determined by the parameters, at no lesser variance. */
static void check_offered(void *context, Type *type)
{
    Hidden *hidden = context;
    Typer *typer = hidden->offers.typer;
    type = type_repr(type);
    if (map_get(&hidden->checked, MAP_KEY(type)) != NULL || types_contain(hidden->parameters, type))
        return;
    map_put(typer->arena, &hidden->checked, MAP_KEY(type), type);
    unsigned used = surveyed(hidden->uses, type), offer = 0;
    for (uint32_t i = 0; i < hidden->offers.nodes.count; i++)
        if (type_equal(typer, hidden->offers.env, type, hidden->offers.nodes.items[i]))
            offer |= surveyed(&hidden->offers, hidden->offers.nodes.items[i]);
    if (!((used & VARIANCE_MAY_POSITIVE) && !(offer & VARIANCE_POSITIVE)) &&
        !((used & VARIANCE_MAY_NEGATIVE) && !(offer & VARIANCE_NEGATIVE)))
        return;
    if (!types_contain(hidden->variables, type))
        type_each_child(type, check_offered, hidden);
    else if (offer & VARIANCE_INJECTIVE)
        diag_fail(typer->diag, hidden->loc,
                  "A type variable of this definition is %s, but the parameters make it %s",
                  variance_text(used), variance_text(offer));
    else
        diag_fail(typer->diag, hidden->loc,
                  "A type variable of this definition cannot be deduced from the parameters");
}

static void check_hidden(const Inference *inference, const Survey *uses, Types parameters, Loc loc)
{
    Typer *typer = inference->typer;
    Hidden hidden = { uses, { .typer = typer, .env = inference->env }, parameters, .loc = loc };
    for (uint32_t i = 0; i < parameters.count; i++) {
        unsigned promise = inference->promises[i] & MAY_EITHER;
        if (type_repr(parameters.items[i])->kind != TYPE_VAR)
            survey_type(&hidden.offers, parameters.items[i],
                        promise == MAY_EITHER              ? VARIANCE_FULL
                        : promise == VARIANCE_MAY_POSITIVE ? VARIANCE_COVARIANT
                                                           : opposite(VARIANCE_COVARIANT));
    }
    if (hidden.offers.nodes.count == 0)
        return;
    hidden.variables = types_free_variables(typer, parameters);
    for (uint32_t i = 0; i < uses->roots.count; i++)
        check_offered(&hidden, uses->roots.items[i]);
}

/* A constrained parameter is injective if the definition determines all its parts. */
typedef struct {
    const Survey *survey;
    Map visited;
    bool holds;
} Injectivity;

static void require_determined(void *context, Type *type)
{
    Injectivity *injectivity = context;
    const Survey *survey = injectivity->survey;
    type = type_expand_head(survey->typer, survey->env, type);
    if ((surveyed(survey, type) & VARIANCE_INJECTIVE) ||
        map_get(&injectivity->visited, MAP_KEY(type)) != NULL)
        return;
    map_put(survey->typer->arena, &injectivity->visited, MAP_KEY(type), type);
    injectivity->holds &= type->kind != TYPE_VAR;
    type_each_child(type, require_determined, injectivity);
}

static unsigned constrained_injectivity(const Survey *survey, Type *parameter)
{
    Injectivity injectivity = { survey, .holds = true };

    require_determined(&injectivity, parameter);
    return injectivity.holds ? VARIANCE_INJECTIVE : 0;
}

/* Adds to `result` what the survey found of `parameters`. Where the definition is hidden from
 * users, or a parameter is constrained, the annotation counts too. */
static void conclude(const Inference *inference, const Survey *survey, Types parameters,
                     bool is_private, Loc loc, uint8_t *result)
{
    bool is_concrete = inference->decl->kind != DECL_ABSTRACT;
    for (uint32_t i = 0; i < parameters.count; i++) {
        unsigned found = surveyed(survey, parameters.items[i]), promise = inference->promises[i];
        bool is_variable = type_repr(parameters.items[i])->kind == TYPE_VAR;
        if (!is_variable)
            found |= constrained_injectivity(survey, parameters.items[i]);
        if (inference->checks)
            check_promise(inference, i, is_variable ? found : found & VARIANCE_INJECTIVE, loc);
        if (is_private || !is_variable)
            found |= promise & VARIANCE_UNKNOWN;
        if (is_concrete || (is_private && (promise & VARIANCE_INJECTIVE)))
            found |= VARIANCE_INJECTIVE;
        if (is_concrete && !is_variable)
            found |= (promise & VARIANCE_MAY_POSITIVE ? VARIANCE_COVARIANT : 0) |
                     (promise & VARIANCE_MAY_NEGATIVE ? opposite(VARIANCE_COVARIANT) : 0);
        if (is_concrete || is_private)
            found = (found & ~VARIANCE_MAY_WEAK) |
                    (found & VARIANCE_MAY_NEGATIVE ? VARIANCE_MAY_WEAK : 0);
        result[i] |= found;
        if (is_concrete && (result[i] & EITHER) == EITHER)
            result[i] = VARIANCE_FULL;
    }
    if (inference->checks)
        check_hidden(inference, survey, parameters, loc);
}

static bool is_free_index(Typer *typer, Types indices, uint32_t index)
{
    Type *variable = type_repr(indices.items[index]);
    for (uint32_t i = 0; i < indices.count && variable->kind == TYPE_VAR; i++)
        if (i != index && type_contains(typer, indices.items[i], variable))
            return false;
    return variable->kind == TYPE_VAR;
}

/* A constructor with a result type has that type's arguments for parameters. */
static void conclude_constructor(const Inference *inference, const ConstructorDesc *constructor,
                                 uint8_t *result)
{
    Typer *typer = inference->typer;
    Types indices = type_repr(constructor->result)->constr.arguments;
    for (uint32_t i = 0; inference->checks && i < indices.count; i++)
        if ((inference->promises[i] & MAY_EITHER) != MAY_EITHER &&
            !is_free_index(typer, indices, i))
            diag_fail(typer->diag, constructor->loc,
                      "This constructor fixes parameter %u of its type, which so cannot be %s",
                      i + 1, variance_text(inference->promises[i]));
    Survey survey = { .typer = typer, .env = inference->env };
    survey_constructor(&survey, constructor);
    conclude(inference, &survey, indices, true, constructor->loc, result);
}

static uint8_t *infer_one(Typer *typer, Env *env, const GroupMember *member, bool checks)
{
    const TypeDecl *decl = member->decl;
    uint8_t *promises = arena_alloc(typer->arena, decl->parameters.count);
    for (uint32_t i = 0; i < decl->parameters.count; i++)
        promises[i] = variance_promised(member->parameters.items[i]) |
                      (decl->kind == DECL_OPEN ? VARIANCE_INJECTIVE : 0);
    if (decl->manifest == NULL && (decl->kind == DECL_ABSTRACT || decl->kind == DECL_OPEN))
        return promises;
    Inference inference = { typer, env, decl, promises, checks };
    uint8_t *result = arena_alloc(typer->arena, decl->parameters.count);
    Survey survey = { .typer = typer, .env = env };
    if (decl->manifest != NULL)
        survey_root(&survey, decl->manifest, false);
    survey_labels(&survey, decl->labels);
    for (uint32_t i = 0; i < decl->constructors.count; i++) {
        const ConstructorDesc *constructor = decl->constructors.items[i];
        if (constructor->is_gadt)
            conclude_constructor(&inference, constructor, result);
        else
            survey_constructor(&survey, constructor);
    }
    conclude(&inference, &survey, decl->parameters, decl->is_private, decl->loc, result);
    return result;
}

void infer_variance(Typer *typer, Env *env, TypeGroup group)
{
    for (uint32_t i = 0; i < group.count; i++) {
        TypeDecl *decl = group.items[i].decl;
        decl->variance = arena_alloc(typer->arena, decl->parameters.count);
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0; i < group.count; i++) {
            TypeDecl *decl = group.items[i].decl;
            if (decl->parameters.count == 0)
                continue;
            const uint8_t *found = infer_one(typer, env, &group.items[i], false);
            for (uint32_t j = 0; j < decl->parameters.count; j++) {
                grew |= (found[j] & ~decl->variance[j]) != 0;
                decl->variance[j] |= found[j];
            }
        }
    }
    for (uint32_t i = 0; i < group.count; i++)
        if (group.items[i].decl->parameters.count > 0)
            infer_one(typer, env, &group.items[i], true);
}

void check_extension_variance(Typer *typer, Env *env, const ConstructorDesc *constructor,
                              const TypeDecl *extended)
{
    Inference inference = { typer, env, extended, extended->variance, true };
    conclude_constructor(&inference, constructor,
                         arena_alloc(typer->arena, extended->parameters.count));
}
