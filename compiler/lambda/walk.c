#include "compiler/lambda/walk.h"

#include "compiler/lambda/build.h"

#include <string.h>

static void each_of(Lambdas terms, ChildPosition position, LambdaVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < terms.count; i++)
        visit(context, &terms.items[i], position);
}

void lambda_each_child(Lambda *term, LambdaVisitor *visit, void *context)
{
    switch (term->kind) {
    case LAMBDA_VARIABLE:
    case LAMBDA_LITERAL:
    case LAMBDA_UNREACHABLE:
        break;
    case LAMBDA_FUNCTION:
        visit(context, &term->function->body, CHILD_FUNCTION);
        break;
    case LAMBDA_APPLY:
        visit(context, &term->apply->callee, CHILD_OPERAND);
        each_of(term->apply->arguments, CHILD_OPERAND, visit, context);
        break;
    case LAMBDA_PRIMITIVE:
        each_of(term->primitive.arguments, CHILD_OPERAND, visit, context);
        break;
    case LAMBDA_LET:
        visit(context, &term->let.value, CHILD_OPERAND);
        visit(context, &term->let.body, CHILD_TAIL);
        break;
    case LAMBDA_LETREC:
        for (uint32_t i = 0; i < term->letrec.bindings.count; i++)
            visit(context, &term->letrec.bindings.items[i].function->body, CHILD_FUNCTION);
        visit(context, &term->letrec.body, CHILD_TAIL);
        break;
    case LAMBDA_ASSIGN:
        visit(context, &term->assign.value, CHILD_OPERAND);
        break;
    case LAMBDA_SEQUENCE:
        visit(context, &term->sequence.first, CHILD_OPERAND);
        visit(context, &term->sequence.second, CHILD_TAIL);
        break;
    case LAMBDA_IF:
        visit(context, &term->if_.condition, CHILD_OPERAND);
        visit(context, &term->if_.then, CHILD_TAIL);
        visit(context, &term->if_.otherwise, CHILD_TAIL);
        break;
    case LAMBDA_SWITCH:
        visit(context, &term->switch_->scrutinee, CHILD_OPERAND);
        each_of(term->switch_->arms, CHILD_TAIL, visit, context);
        if (term->switch_->otherwise != NULL)
            visit(context, &term->switch_->otherwise, CHILD_TAIL);
        break;
    case LAMBDA_CATCH:
        visit(context, &term->catch_.body, CHILD_TAIL);
        visit(context, &term->catch_.handler, CHILD_TAIL);
        break;
    case LAMBDA_EXIT:
        each_of(term->exit.arguments, CHILD_OPERAND, visit, context);
        break;
    case LAMBDA_TRY:
        visit(context, &term->try_.body, CHILD_OPERAND);
        visit(context, &term->try_.handler, CHILD_TAIL);
        break;
    case LAMBDA_WHILE:
        visit(context, &term->while_.condition, CHILD_LOOP);
        visit(context, &term->while_.body, CHILD_LOOP);
        break;
    case LAMBDA_FOR:
        visit(context, &term->for_.first, CHILD_OPERAND);
        visit(context, &term->for_.last, CHILD_OPERAND);
        visit(context, &term->for_.body, CHILD_LOOP);
        break;
    case LAMBDA_REGION:
    case LAMBDA_EXCLAVE:
        visit(context, &term->region.body, CHILD_REGION);
        break;
    }
}

typedef void BinderVisitor(void *context, LambdaVariable **binder);

static void each_parameter(LambdaVariables parameters, BinderVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < parameters.count; i++)
        visit(context, &parameters.items[i]);
}

/* The variables that this node itself binds. */
static void each_binder(Lambda *term, BinderVisitor *visit, void *context)
{
    if (term->kind == LAMBDA_FUNCTION) {
        each_parameter(term->function->parameters, visit, context);
    } else if (term->kind == LAMBDA_LET) {
        visit(context, &term->let.variable);
    } else if (term->kind == LAMBDA_LETREC) {
        for (uint32_t i = 0; i < term->letrec.bindings.count; i++) {
            LambdaBinding *binding = &term->letrec.bindings.items[i];
            visit(context, &binding->variable);
            each_parameter(binding->function->parameters, visit, context);
        }
    } else if (term->kind == LAMBDA_CATCH) {
        each_parameter(term->catch_.label->parameters, visit, context);
    } else if (term->kind == LAMBDA_TRY) {
        visit(context, &term->try_.exception);
    } else if (term->kind == LAMBDA_FOR) {
        visit(context, &term->for_.index);
    }
}

/* Where this node itself reads or assigns a variable, or NULL. */
static LambdaVariable **occurrence(Lambda *term)
{
    if (term->kind == LAMBDA_VARIABLE)
        return &term->variable;
    return term->kind == LAMBDA_ASSIGN ? &term->assign.variable : NULL;
}

typedef struct {
    Arena *arena;
    Map seen;
    LambdaVariables free;
} FreeVariables;

static void mark_seen(void *context, LambdaVariable **variable)
{
    FreeVariables *search = context;
    map_put(search->arena, &search->seen, MAP_KEY(*variable), *variable);
}

static void find_free(void *context, Lambda **term, ChildPosition position)
{
    (void)position;
    FreeVariables *search = context;
    LambdaVariable **used = occurrence(*term);
    if (used != NULL && map_get(&search->seen, MAP_KEY(*used)) == NULL) {
        mark_seen(search, used);
        vec_push(search->arena, &search->free, *used);
    }
    each_binder(*term, mark_seen, search);
    lambda_each_child(*term, find_free, search);
}

LambdaVariables lambda_free_variables(LambdaUnit *unit, Lambda *term)
{
    FreeVariables search = { .arena = lambda_arena(unit) };
    find_free(&search, &term, CHILD_OPERAND);
    return search.free;
}

static void rename_occurrence(Lambda *term, const Map *renaming)
{
    LambdaVariable **used = occurrence(term);
    LambdaVariable *renamed = used != NULL ? map_get(renaming, MAP_KEY(*used)) : NULL;
    if (renamed != NULL)
        *used = renamed;
}

static void rename_child(void *renaming, Lambda **term, ChildPosition position)
{
    (void)position;
    lambda_rename(*term, renaming);
}

void lambda_rename(Lambda *term, const Map *renaming)
{
    rename_occurrence(term, renaming);
    lambda_each_child(term, rename_child, (void *)renaming);
}

typedef struct {
    LambdaUnit *unit;
    Map copies; /* of variables, labels and definitions */
    Definition *root;
} Copier;

#define UNSHARE(copier, pointer, count) \
    ((pointer) = arena_copy(lambda_arena((copier)->unit), pointer, (count) * sizeof *(pointer)))
#define UNSHARE_VECTOR(copier, vector) \
    (UNSHARE(copier, (vector).items, (vector).count), (vector).capacity = (vector).count)

static void copy_binder(void *context, LambdaVariable **binder)
{
    Copier *copier = context;
    LambdaVariable *copy = lambda_variable_like(copier->unit, *binder);
    map_put(lambda_arena(copier->unit), &copier->copies, MAP_KEY(*binder), copy);
    *binder = copy;
}

static Definition *copied_owner(const Copier *copier, const Definition *owner)
{
    Definition *copy = map_get(&copier->copies, MAP_KEY(owner));
    return copy != NULL ? copy : copier->root;
}

static void copy_site(Copier *copier, const Site **site)
{
    if (*site != NULL)
        *site = site_new(copier->unit->sites, copied_owner(copier, (*site)->owner), (*site)->kind,
                         (*site)->loc);
}

static void unshare_function(Copier *copier, LambdaFunction **slot)
{
    LambdaFunction *function = UNSHARE(copier, *slot, 1);
    const Definition *original = function->definition;
    const char *last_name = original->name->text + original->parent->name->length + 1;
    const Symbol *name =
        symbol_intern(copier->unit->compiler->symbols, last_name, strcspn(last_name, "#"));
    function->definition =
        definition_new(copier->unit->sites, original->kind, copied_owner(copier, original->parent),
                       name, original->loc, original->hash);
    map_put(lambda_arena(copier->unit), &copier->copies, MAP_KEY(original), function->definition);
    UNSHARE_VECTOR(copier, function->parameters);
    copy_site(copier, &function->closure_site);
    copy_site(copier, &function->loop_site);
}

/* Gives a node's shallow copy its own vectors, labels and sites. */
static void unshare(Copier *copier, Lambda *term)
{
    if (term->kind == LAMBDA_LITERAL) {
        copy_site(copier, &term->literal.site);
    } else if (term->kind == LAMBDA_FUNCTION) {
        unshare_function(copier, &term->function);
    } else if (term->kind == LAMBDA_APPLY) {
        UNSHARE(copier, term->apply, 1);
        UNSHARE_VECTOR(copier, term->apply->arguments);
        copy_site(copier, &term->apply->site);
    } else if (term->kind == LAMBDA_PRIMITIVE) {
        UNSHARE_VECTOR(copier, term->primitive.arguments);
        copy_site(copier, &term->primitive.site);
    } else if (term->kind == LAMBDA_LETREC) {
        UNSHARE_VECTOR(copier, term->letrec.bindings);
        for (uint32_t i = 0; i < term->letrec.bindings.count; i++)
            unshare_function(copier, &term->letrec.bindings.items[i].function);
    } else if (term->kind == LAMBDA_SWITCH) {
        UNSHARE(copier, term->switch_, 1);
        UNSHARE_VECTOR(copier, term->switch_->arms);
    } else if (term->kind == LAMBDA_CATCH) {
        LambdaLabel *label = lambda_label(copier->unit);
        label->parameters = term->catch_.label->parameters;
        UNSHARE_VECTOR(copier, label->parameters);
        map_put(lambda_arena(copier->unit), &copier->copies, MAP_KEY(term->catch_.label), label);
        term->catch_.label = label;
    } else if (term->kind == LAMBDA_EXIT) {
        term->exit.label = map_get(&copier->copies, MAP_KEY(term->exit.label));
        UNSHARE_VECTOR(copier, term->exit.arguments);
    }
}

static void copy_term(void *context, Lambda **slot, ChildPosition position)
{
    (void)position;
    Copier *copier = context;
    Lambda *term = *slot = lambda_move(copier->unit, *slot);
    unshare(copier, term);
    rename_occurrence(term, &copier->copies);
    each_binder(term, copy_binder, copier);
    lambda_each_child(term, copy_term, copier);
}

LambdaFunction *lambda_copy_function(LambdaUnit *unit, const LambdaFunction *function,
                                     Definition *definition)
{
    Copier copier = { .unit = unit, .root = definition };
    LambdaFunction *copy = arena_copy(lambda_arena(unit), function, sizeof *function);
    copy->definition = definition;
    copy_site(&copier, &copy->closure_site);
    copy_site(&copier, &copy->loop_site);
    UNSHARE_VECTOR(&copier, copy->parameters);
    each_parameter(copy->parameters, copy_binder, &copier);
    copy_term(&copier, &copy->body, CHILD_FUNCTION);
    return copy;
}
