/* Let simplification. One walk resolves aliases and counts uses, a second rewrites. */
#include "compiler/lambda/build.h"
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/walk.h"

/* Where a term stands: a load may sink only within one stretch, which ends at functions,
 * loops and region boundaries; a reference may become a variable only within one function. */
typedef struct {
    uint32_t function, stretch;
} Place;

typedef struct {
    Place place; /* of its let */
    uint32_t uses;
    bool leaves_stretch;
    bool escapes; /* it is used other than by reading or writing field 0 in its function */
    bool was_reference;
    LambdaVariable *alias_of;
    Lambda *sunk_value;
} VariableUses;

typedef struct {
    LambdaUnit *unit;
    VariableUses *variables; /* by stamp */
    Place place;
    uint32_t place_count;
} LetSimplifier;

static bool is_immutable_load(const Lambda *term)
{
    return lambda_is_primitive(term, PRIMITIVE_FIELD) &&
           !term->primitive.operation->field.is_mutable &&
           lambda_is_atom(term->primitive.arguments.items[0]);
}

static bool is_droppable(const Lambda *term)
{
    return is_immutable_load(term) || term->kind == LAMBDA_VARIABLE ||
           (term->kind == LAMBDA_LITERAL && term->literal.site == NULL);
}

static bool is_reference(const Lambda *term)
{
    return lambda_is_primitive(term, PRIMITIVE_MAKE_BLOCK) &&
           term->primitive.operation->block.is_mutable && term->primitive.arguments.count == 1;
}

/* The variable whose field 0 `term` reads or writes as a reference's, or NULL. */
static Lambda *accessed_reference(const Lambda *term)
{
    if (!lambda_is_primitive(term, PRIMITIVE_FIELD) &&
        !lambda_is_primitive(term, PRIMITIVE_SET_FIELD))
        return NULL;
    Lambda *block = term->primitive.arguments.items[0];
    const LambdaPrimitive *operation = term->primitive.operation;
    bool is_access = operation->field.index == 0 && operation->field.is_mutable;
    return is_access && block->kind == LAMBDA_VARIABLE ? block : NULL;
}

static void resolve_alias(const LetSimplifier *simplifier, Lambda *use)
{
    LambdaVariable *target = simplifier->variables[use->variable->stamp].alias_of;
    if (target != NULL)
        use->variable = target;
}

static void count_use(LetSimplifier *simplifier, Lambda *use, bool is_access)
{
    resolve_alias(simplifier, use);
    VariableUses *uses = &simplifier->variables[use->variable->stamp];
    uses->uses++;
    uses->leaves_stretch |= uses->place.stretch != simplifier->place.stretch;
    uses->escapes |= !is_access || uses->place.function != simplifier->place.function;
}

static void count(void *context, Lambda **slot, ChildPosition position);

static void count_let(LetSimplifier *simplifier, Lambda *term)
{
    const LambdaVariable *variable = term->let.variable;
    VariableUses *uses = &simplifier->variables[variable->stamp];
    Lambda *value = term->let.value;
    uses->place = simplifier->place;
    if (value->kind == LAMBDA_VARIABLE && lambda_is_atom(value) && !variable->is_mutable) {
        resolve_alias(simplifier, value);
        /* The alias stays when it knows more than its target. */
        if ((!variable->is_top_level || value->variable->is_top_level) &&
            (variable->shape == NULL || value->variable->shape != NULL))
            uses->alias_of = value->variable;
    }
    count(simplifier, &term->let.body, CHILD_TAIL);
    if (uses->uses == 0 && !variable->is_mutable && is_droppable(value))
        return;
    count(simplifier, &term->let.value, CHILD_OPERAND);
}

static void count(void *context, Lambda **slot, ChildPosition position)
{
    LetSimplifier *simplifier = context;
    Lambda *term = *slot;
    Place outer = simplifier->place;
    if (position != CHILD_OPERAND && position != CHILD_TAIL)
        simplifier->place.stretch = ++simplifier->place_count;
    if (position == CHILD_FUNCTION)
        simplifier->place.function = simplifier->place_count;

    Lambda *reference = accessed_reference(term);
    if (reference != NULL) {
        count_use(simplifier, reference, true);
        if (term->primitive.arguments.count > 1)
            count(simplifier, &term->primitive.arguments.items[1], CHILD_OPERAND);
    } else if (term->kind == LAMBDA_VARIABLE) {
        count_use(simplifier, term, false);
    } else if (term->kind == LAMBDA_LET) {
        count_let(simplifier, term);
    } else {
        lambda_each_child(term, count, simplifier);
    }
    simplifier->place = outer;
}

static void reference_to_variable(LetSimplifier *simplifier, Lambda *let)
{
    const Lambda *block = let->let.value;
    const Shape **shapes = block->primitive.operation->block.field_shapes;
    let->let.variable->is_mutable = true;
    let->let.variable->shape = shapes != NULL ? shapes[0] : NULL;
    let->let.value = block->primitive.arguments.items[0];
    simplifier->variables[let->let.variable->stamp].was_reference = true;
    simplif_removed(simplifier->unit, block->primitive.site, "block", 2);
}

/* Returns whether the let is to be replaced by its body. */
static bool rewrite_let(LetSimplifier *simplifier, Lambda *term)
{
    const LambdaVariable *variable = term->let.variable;
    VariableUses *uses = &simplifier->variables[variable->stamp];
    Lambda *value = term->let.value;
    if (variable->is_mutable)
        return false;
    if (uses->uses == 0 && is_droppable(value))
        return true;
    if (variable->is_top_level)
        return false;
    if (uses->uses == 1 && !uses->leaves_stretch && is_immutable_load(value)) {
        uses->sunk_value = value;
        return true;
    }
    if (!uses->escapes && is_reference(value))
        reference_to_variable(simplifier, term);
    return false;
}

static void rewrite(void *context, Lambda **slot, ChildPosition position)
{
    (void)position;
    LetSimplifier *simplifier = context;
    while ((*slot)->kind == LAMBDA_LET && rewrite_let(simplifier, *slot))
        *slot = (*slot)->let.body;
    Lambda *term = *slot;
    const Lambda *reference = accessed_reference(term);
    if (reference != NULL && simplifier->variables[reference->variable->stamp].was_reference) {
        if (term->primitive.arguments.count == 1) {
            *term = *reference;
            return;
        }
        Lambda *value = term->primitive.arguments.items[1];
        *term = (Lambda){ .kind = LAMBDA_ASSIGN, .assign = { reference->variable, value } };
    } else if (term->kind == LAMBDA_VARIABLE) {
        Lambda *load = simplifier->variables[term->variable->stamp].sunk_value;
        if (load == NULL)
            return;
        if (term->loc.file != NULL)
            load->loc = term->loc;
        term = *slot = load;
    }
    lambda_each_child(term, rewrite, simplifier);
}

void simplif_lets(LambdaUnit *unit)
{
    LetSimplifier simplifier = { .unit = unit };
    simplifier.variables =
        ARENA_ARRAY(&unit->compiler->scratch, VariableUses, unit->variable_count);
    count(&simplifier, &unit->body, CHILD_FUNCTION);
    rewrite(&simplifier, &unit->body, CHILD_FUNCTION);
}
