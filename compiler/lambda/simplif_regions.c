/* Region pruning, and the merging of curried functions that it exposes. */
#include "compiler/lambda/build.h"
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/walk.h"
#include "runtime/abi.h"

/* A region of the function being walked; the outermost stands for the caller's. */
typedef struct OpenRegion {
    struct OpenRegion *parent;
    bool is_used;
    Lambdas exclaves;
} OpenRegion;

typedef struct {
    LambdaUnit *unit;
    OpenRegion *region;
} RegionPruner;

static void prune(void *context, Lambda **slot, ChildPosition position);

static bool is_mergeable(const LambdaFunction *function)
{
    const FunctionAttributes *attributes = &function->attributes;
    return !function->is_tupled && !function->is_tail_mod_cons && !attributes->is_functor &&
           !attributes->is_stub && !attributes->is_probe_handler && !attributes->is_cold &&
           attributes->inline_ == INLINE_DEFAULT;
}

/* `fun a -> fun b -> e` becomes `fun a b -> e`. What was the inner closure is now a partial
 * application, so the local ones must remain a suffix. */
static void merge_curried(LambdaUnit *unit, LambdaFunction *outer)
{
    if (outer->body->kind != LAMBDA_FUNCTION)
        return;
    const LambdaFunction *inner = outer->body->function;
    if (!is_mergeable(outer) || !is_mergeable(inner) ||
        outer->parameters.count + inner->parameters.count > ABI_MAX_ARITY)
        return;
    if (inner->is_local ? inner->local_partial_count + 1 < inner->parameters.count
                        : outer->is_local || outer->local_partial_count > 0)
        return;
    outer->local_partial_count = inner->is_local
                                     ? outer->local_partial_count + inner->parameters.count
                                     : inner->local_partial_count;
    for (uint32_t i = 0; i < inner->parameters.count; i++)
        vec_push(lambda_arena(unit), &outer->parameters, inner->parameters.items[i]);
    outer->body = inner->body;
    outer->result_shape = NULL;
    outer->default_count = 0;
    outer->allocates_in_caller_region = inner->allocates_in_caller_region;
    simplif_removed(unit, inner->closure_site, "closure", 0);
}

static void prune_function(RegionPruner *pruner, LambdaFunction *function)
{
    OpenRegion *outer = pruner->region, callers = { 0 };
    outer->is_used |= function->is_local;
    pruner->region = &callers;
    prune(pruner, &function->body, CHILD_FUNCTION);
    pruner->region = outer;
    function->allocates_in_caller_region = callers.is_used;
    merge_curried(pruner->unit, function);
}

static void prune_region(RegionPruner *pruner, Lambda *term)
{
    OpenRegion region = { .parent = pruner->region };
    pruner->region = &region;
    prune(pruner, &term->region.body, CHILD_REGION);
    pruner->region = region.parent;
    if (region.is_used)
        return;
    for (uint32_t i = 0; i < region.exclaves.count; i++)
        *region.exclaves.items[i] = *region.exclaves.items[i]->region.body;
    *term = *term->region.body;
}

static void prune_exclave(RegionPruner *pruner, Lambda *term)
{
    OpenRegion *region = pruner->region;
    CHECK(region->parent != NULL);
    pruner->region = region->parent;
    prune(pruner, &term->region.body, CHILD_REGION);
    pruner->region = region;
    vec_push(&pruner->unit->compiler->scratch, &region->exclaves, term);
}

static void prune(void *context, Lambda **slot, ChildPosition position)
{
    (void)position;
    RegionPruner *pruner = context;
    Lambda *term = *slot;
    if (term->kind == LAMBDA_FUNCTION) {
        prune_function(pruner, term->function);
    } else if (term->kind == LAMBDA_LETREC) {
        for (uint32_t i = 0; i < term->letrec.bindings.count; i++)
            prune_function(pruner, term->letrec.bindings.items[i].function);
        prune(pruner, &term->letrec.body, CHILD_TAIL);
    } else if (term->kind == LAMBDA_REGION) {
        prune_region(pruner, term);
    } else if (term->kind == LAMBDA_EXCLAVE) {
        prune_exclave(pruner, term);
    } else {
        if (term->kind == LAMBDA_APPLY)
            pruner->region->is_used |= term->apply->is_local;
        if (term->kind == LAMBDA_PRIMITIVE)
            pruner->region->is_used |= term->primitive.operation->is_local;
        lambda_each_child(term, prune, pruner);
    }
}

void simplif_regions(LambdaUnit *unit)
{
    OpenRegion outside = { 0 };
    RegionPruner pruner = { unit, &outside };
    prune(&pruner, &unit->body, CHILD_FUNCTION);
    CHECK(!outside.is_used);
}
