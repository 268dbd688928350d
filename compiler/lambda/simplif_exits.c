/* Exit simplification. One walk counts the exits of each label, a second rewrites. */
#include "compiler/lambda/build.h"
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/walk.h"

typedef struct {
    uint32_t exits;
    uint32_t scope;   /* of its catch */
    bool leaves_tail; /* some exit is not in tail position of the catch */
    Lambda *handler;  /* set when it is to replace the exits */
} LabelUses;

typedef struct {
    LambdaUnit *unit;
    LabelUses *labels; /* by stamp */
    uint32_t scope, scope_count;
} ExitSimplifier;

/* A handler so small that each exit may have a copy. */
static bool is_trivial(const Lambda *catch_)
{
    const Lambda *handler = catch_->catch_.handler;
    if (catch_->catch_.label->parameters.count > 0)
        return false;
    return handler->kind == LAMBDA_UNREACHABLE ||
           (handler->kind == LAMBDA_LITERAL && handler->literal.value->kind == LITERAL_INT) ||
           (handler->kind == LAMBDA_EXIT && handler->exit.arguments.count == 0);
}

static void count(void *context, Lambda **slot, ChildPosition position)
{
    ExitSimplifier *simplifier = context;
    Lambda *term = *slot;
    uint32_t outer = simplifier->scope;
    if (position != CHILD_TAIL)
        simplifier->scope = ++simplifier->scope_count;
    if (term->kind == LAMBDA_CATCH) {
        LabelUses *uses = &simplifier->labels[term->catch_.label->stamp];
        uses->scope = simplifier->scope;
        count(simplifier, &term->catch_.body, CHILD_TAIL);
        Lambda *handler = term->catch_.handler;
        if (!uses->leaves_tail && (uses->exits == 1 || is_trivial(term)))
            uses->handler = handler;
        if (uses->exits > 0)
            count(simplifier, &term->catch_.handler, CHILD_TAIL);
        if (uses->exits > 1 && uses->handler != NULL && handler->kind == LAMBDA_EXIT)
            simplifier->labels[handler->exit.label->stamp].exits += uses->exits - 1;
    } else {
        if (term->kind == LAMBDA_EXIT) {
            LabelUses *uses = &simplifier->labels[term->exit.label->stamp];
            uses->exits++;
            uses->leaves_tail |= uses->scope != simplifier->scope;
        }
        lambda_each_child(term, count, simplifier);
    }
    simplifier->scope = outer;
}

static Lambda *enter_handler(LambdaUnit *unit, const Lambda *exit, const Lambda *handler)
{
    Lambda *result = lambda_move(unit, handler);
    for (uint32_t i = 0; i < exit->exit.arguments.count; i++)
        result = lambda_let(unit, exit->exit.label->parameters.items[i],
                            exit->exit.arguments.items[i], result);
    return result;
}

static void rewrite(void *context, Lambda **slot, ChildPosition position)
{
    (void)position;
    ExitSimplifier *simplifier = context;
    for (;;) {
        Lambda *term = *slot;
        if (term->kind == LAMBDA_CATCH) {
            const LabelUses *uses = &simplifier->labels[term->catch_.label->stamp];
            if (uses->exits > 0 && uses->handler == NULL)
                break;
            *slot = lambda_shaped(term->catch_.body, term->shape);
        } else if (term->kind == LAMBDA_EXIT) {
            const Lambda *handler = simplifier->labels[term->exit.label->stamp].handler;
            if (handler == NULL)
                break;
            *slot = enter_handler(simplifier->unit, term, handler);
        } else {
            break;
        }
    }
    lambda_each_child(*slot, rewrite, simplifier);
}

void simplif_exits(LambdaUnit *unit)
{
    ExitSimplifier simplifier = { .unit = unit };
    simplifier.labels = ARENA_ARRAY(&unit->compiler->scratch, LabelUses, unit->label_count);
    count(&simplifier, &unit->body, CHILD_FUNCTION);
    rewrite(&simplifier, &unit->body, CHILD_FUNCTION);
}
