/* Local functions as handlers. A scope is a term together with the positions that are tail
 * within it; if every use of a function is a full call that ends one scope, the calls
 * share a continuation and become exits to a handler around that scope. */
#include "compiler/lambda/build.h"
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/walk.h"

typedef struct {
    Lambda *root;
    const Lambda *function_body;
    uint32_t loop_depth;
    bool is_tail; /* of the function */
} Scope;

typedef struct {
    LambdaFunction *function;
    const Lambda *function_body; /* of the function that defines it */
    Scope scope;                 /* of its calls */
    Lambdas calls;               /* applications, or exclaves around them */
    bool is_refused;
} Candidate;

typedef struct {
    LambdaUnit *unit;
    Candidate **candidates; /* by stamp */
    Scope scope;
} Finder;

static void visit(void *context, Lambda **slot, ChildPosition position);

static bool is_candidate(const Lambda *let)
{
    if (let->let.value->kind != LAMBDA_FUNCTION)
        return false;
    const LambdaFunction *function = let->let.value->function;
    const FunctionAttributes *attributes = &function->attributes;
    if (attributes->local != REQUEST_DEFAULT)
        return attributes->local == REQUEST_ALWAYS;
    return !let->let.variable->is_top_level && attributes->inline_ == INLINE_DEFAULT &&
           !attributes->is_cold && !attributes->is_functor && !attributes->is_probe_handler &&
           !function->is_tail_mod_cons;
}

static LambdaApply *call_of(const Lambda *term)
{
    if (term->kind == LAMBDA_EXCLAVE)
        term = term->region.body;
    return term->kind == LAMBDA_APPLY ? term->apply : NULL;
}

/* Counts `term` among the calls of its callee, if that is a candidate which allows it. */
static bool note_call(Finder *finder, Lambda *term)
{
    const LambdaApply *call = call_of(term);
    if (call == NULL || call->callee->kind != LAMBDA_VARIABLE)
        return false;
    Candidate *candidate = finder->candidates[call->callee->variable->stamp];
    if (candidate == NULL || candidate->function_body != finder->scope.function_body)
        return false;
    const LambdaFunction *function = candidate->function;
    if (call->arguments.count != (function->is_tupled ? 1 : function->parameters.count) ||
        call->attributes.inlined == INLINED_NEVER || call->attributes.is_nontail)
        return false;
    if (candidate->calls.count > 0 && (candidate->scope.root != finder->scope.root ||
                                       candidate->calls.items[0]->kind != term->kind))
        return false;
    /* Operands cannot move out of an exclave: what they allocate belongs outside. */
    for (uint32_t i = 0; term->kind == LAMBDA_EXCLAVE && i < call->arguments.count; i++)
        if (!lambda_is_atom(call->arguments.items[i]))
            return false;
    candidate->scope = finder->scope;
    vec_push(&finder->unit->compiler->scratch, &candidate->calls, term);
    for (uint32_t i = 0; i < call->arguments.count; i++)
        visit(finder, &call->arguments.items[i], CHILD_OPERAND);
    return true;
}

Lambda *simplif_exit_with_components(LambdaUnit *unit, LambdaLabel *label, Lambda *tuple)
{
    uint32_t count = label->parameters.count;
    if (lambda_is_primitive(tuple, PRIMITIVE_MAKE_BLOCK) &&
        tuple->primitive.arguments.count == count) {
        simplif_removed(unit, tuple->primitive.site, "block", count + 1);
        return lambda_exit(unit, label, tuple->primitive.arguments);
    }
    LambdaVariable *whole = lambda_temporary(unit, "tuple", NULL);
    Lambdas components = { 0 };
    for (uint32_t i = 0; i < count; i++)
        vec_push(lambda_arena(unit), &components,
                 lambda_field(unit, lambda_use(unit, whole), i, label->parameters.items[i]->shape));
    return lambda_let(unit, whole, tuple, lambda_exit(unit, label, components));
}

static void make_handler(Finder *finder, Lambda *let, const Candidate *candidate)
{
    LambdaUnit *unit = finder->unit;
    const LambdaFunction *function = candidate->function;
    LambdaLabel *label = lambda_label(unit);
    label->parameters = function->parameters;
    Lambda *handler = function->body;
    if (candidate->calls.items[0]->kind == LAMBDA_EXCLAVE)
        handler = lambda_region(unit, LAMBDA_EXCLAVE, handler);

    Reason reason = candidate->calls.count == 1 ? REASON_LOCAL_SINGLE_USE : REASON_LOCAL_HANDLER;
    for (uint32_t i = 0; i < candidate->calls.count; i++) {
        Lambda *term = candidate->calls.items[i];
        const LambdaApply *call = call_of(term);
        Decision *decision =
            simplif_decide(unit, call->site, OUTCOME_INLINED, reason, function->definition);
        decision->loop_depth = candidate->scope.loop_depth;
        decision->call.is_tail = candidate->scope.is_tail;
        Lambda *marker = lambda_primitive(unit, (LambdaPrimitive){ .kind = PRIMITIVE_MARKER },
                                          (Lambdas){ 0 }, term->loc);
        marker->primitive.site = call->site;
        *term = *lambda_sequence(unit, marker,
                                 function->is_tupled ? simplif_exit_with_components(
                                                           unit, label, call->arguments.items[0])
                                                     : lambda_exit(unit, label, call->arguments));
    }
    simplif_removed(unit, function->closure_site, "closure", 0);

    /* Outer candidates point at nodes of the body, so those stay where they are. */
    Lambda *root = candidate->scope.root;
    if (root == finder->scope.root) {
        *let = *lambda_catch(unit, label, let->let.body, handler);
        return;
    }
    const Shape *shape = root->shape;
    *root = *lambda_catch(unit, label, lambda_move(unit, root), handler);
    root->shape = shape;
    let->let.value = lambda_int(unit, 0);
}

static bool is_forced_to_stay(const LambdaUnit *unit, const Candidate *candidate)
{
    for (uint32_t i = 0; unit->is_call_kept != NULL && i < candidate->calls.count; i++) {
        const Site *site = call_of(candidate->calls.items[i])->site;
        if (unit->is_call_kept(unit->replay, origin_of(unit->sites, site, NULL)))
            return true;
    }
    return false;
}

static void visit_definition(Finder *finder, Lambda *let)
{
    Candidate candidate = { .function = let->let.value->function,
                            .function_body = finder->scope.function_body };
    finder->candidates[let->let.variable->stamp] = &candidate;
    lambda_each_child(let, visit, finder);
    finder->candidates[let->let.variable->stamp] = NULL;
    if (candidate.is_refused) {
        if (candidate.function->attributes.local == REQUEST_ALWAYS)
            diag_warn(&finder->unit->compiler->diag, 55, let->let.value->loc,
                      "Cannot inline: This function cannot be compiled into a static continuation");
    } else if (candidate.calls.count > 0 && !is_forced_to_stay(finder->unit, &candidate)) {
        make_handler(finder, let, &candidate);
    }
}

static void visit(void *context, Lambda **slot, ChildPosition position)
{
    Finder *finder = context;
    Lambda *term = *slot;
    if (term->kind == LAMBDA_VARIABLE) {
        if (finder->candidates[term->variable->stamp] != NULL)
            finder->candidates[term->variable->stamp]->is_refused = true;
        return;
    }
    Scope outer = finder->scope;
    if (position == CHILD_FUNCTION)
        finder->scope = (Scope){ term, term, 0, true };
    else if (position != CHILD_TAIL)
        finder->scope = (Scope){ term, outer.function_body,
                                 outer.loop_depth + (position == CHILD_LOOP), false };
    if (term->kind == LAMBDA_LET && is_candidate(term))
        visit_definition(finder, term);
    else if (!note_call(finder, term))
        lambda_each_child(term, visit, finder);
    finder->scope = outer;
}

void simplif_local_functions(LambdaUnit *unit)
{
    Finder finder = { .unit = unit };
    finder.candidates = ARENA_ARRAY(&unit->compiler->scratch, Candidate *, unit->variable_count);
    visit(&finder, &unit->body, CHILD_FUNCTION);
}
