/* Let bindings that are not recursive. */
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/translate/cases.h"
#include "compiler/lambda/walk.h"

Definition *translate_binding_definition(Translator *t, const TypedBinding *binding,
                                         BindingPlace place)
{
    if (binding->pattern->kind != TYPED_PATTERN_VARIABLE)
        return NULL;
    if (binding->value->kind == TYPED_FUNCTION)
        return translate_function_definition(t, binding->value, binding);
    if (place == BINDING_LOCAL)
        return NULL;
    const Ident *ident = binding->pattern->binding.ident;
    return translate_define(t, DEFINITION_VALUE, ident->name, ident, binding->loc, binding->hash);
}

Lambda *translate_bound_value(Translator *t, const TypedBinding *binding, Definition *definition,
                              BindingPlace place)
{
    if (definition != NULL && definition->kind == DEFINITION_FUNCTION)
        return translate_function(t, binding->value, definition, binding->attributes);
    if (place == BINDING_LOCAL)
        return translate_expr(t, binding->value);
    Definition *owner = t->owner;
    t->owner = definition != NULL ? definition : owner;
    Lambda *value = translate_in_region(t, binding->value);
    t->owner = owner;
    return value;
}

/* `let a, b = if c then (x, y) else z` passes the components to a handler. */
typedef struct {
    Translator *translator;
    LambdaLabel *label; /* NULL while only looking */
    bool ends_in_tuple;
} TupleSplitter;

static void split_tuple(void *context, Lambda **slot, ChildPosition position)
{
    TupleSplitter *splitter = context;
    Lambda *term = *slot;
    if (position != CHILD_TAIL || term->kind == LAMBDA_EXIT || term->kind == LAMBDA_UNREACHABLE ||
        lambda_is_primitive(term, PRIMITIVE_RAISE))
        return;
    if (term->kind == LAMBDA_LET || term->kind == LAMBDA_LETREC || term->kind == LAMBDA_SEQUENCE ||
        term->kind == LAMBDA_IF || term->kind == LAMBDA_SWITCH || term->kind == LAMBDA_CATCH) {
        if (splitter->label != NULL)
            term->shape = NULL;
        lambda_each_child(term, split_tuple, splitter);
        return;
    }
    splitter->ends_in_tuple |= lambda_is_primitive(term, PRIMITIVE_MAKE_BLOCK);
    if (splitter->label != NULL)
        *slot = simplif_exit_with_components(splitter->translator->unit, splitter->label, term);
}

static Subject bind_subject(Translator *t, LambdaChain *chain, const TypedPattern *pattern,
                            Lambda *value)
{
    TupleSplitter splitter = { .translator = t };
    if (pattern->kind == TYPED_PATTERN_TUPLE)
        split_tuple(&splitter, &value, CHILD_TAIL);
    if (!splitter.ends_in_tuple)
        return (Subject){ .variable = chain_name(t->unit, chain, value, NULL) };
    LambdaLabel *label = splitter.label = lambda_label(t->unit);
    const Shape *shape = translate_shape(t, pattern->env, pattern->type);
    for (uint32_t i = 0; i < pattern->items.count; i++) {
        vec_push(t->arena, &label->parameters,
                 lambda_temporary(t->unit, "component",
                                  shape_kind(shape) == SHAPE_TUPLE ? shape->fields[i] : NULL));
    }
    split_tuple(&splitter, &value, CHILD_TAIL);
    Lambda *join = lambda_catch(t->unit, label, value, NULL);
    chain_append(chain, join, &join->catch_.handler);
    return (Subject){ .components = label->parameters };
}

Idents translate_pattern_binding(Translator *t, LambdaChain *chain, TypedPattern *pattern,
                                 Lambda *value, bool is_partial, Loc loc)
{
    Subject subject = bind_subject(t, chain, pattern, value);
    MatchCase only = { pattern, match_action(t, pattern) };
    Lambda *failure = is_partial ? lambda_raise_located(t->unit, "Match_failure", loc) : NULL;
    Lambda *tests = match_compile(t, subject, (MatchCases){ &only, 1, 1 }, failure);
    Lambda *join = lambda_catch(t->unit, only.action->label, tests, NULL);
    chain_append(chain, join, &join->catch_.handler);
    return only.action->idents;
}

static void bind(Translator *t, LambdaChain *chain, const Ident *ident, const Shape *shape,
                 Lambda *value, BindingPlace place)
{
    LambdaVariable *variable = translate_binder(t, ident, shape);
    variable->is_top_level = place == BINDING_TOP_LEVEL;
    chain_let(t->unit, chain, variable, value);
}

static void translate_binding(Translator *t, LambdaChain *chain, const TypedBinding *binding,
                              BindingPlace place)
{
    TypedPattern *pattern = binding->pattern;
    Definition *definition = translate_binding_definition(t, binding, place);
    Lambda *value = translate_bound_value(t, binding, definition, place);
    if (pattern->kind == TYPED_PATTERN_VARIABLE) {
        bind(t, chain, pattern->binding.ident, translate_shape(t, pattern->env, pattern->type),
             value, place);
    } else if (pattern_does_nothing(t, pattern, binding->is_partial)) {
        chain_effect(t->unit, chain, value);
    } else {
        Idents idents =
            translate_pattern_binding(t, chain, pattern, value, binding->is_partial, pattern->loc);
        /* Only a let can bind a top-level variable. */
        for (uint32_t i = 0; place == BINDING_TOP_LEVEL && i < idents.count; i++) {
            LambdaVariable *matched = translate_variable(t, idents.items[i]);
            bind(t, chain, idents.items[i], matched->shape, lambda_use(t->unit, matched), place);
        }
    }
}

void translate_bindings(Translator *t, LambdaChain *chain, const TypedBindings *bindings,
                        BindingPlace place)
{
    if (bindings->is_recursive) {
        translate_recursive_bindings(t, chain, bindings, place);
        return;
    }
    for (uint32_t i = 0; i < bindings->bindings.count; i++)
        translate_binding(t, chain, &bindings->bindings.items[i], place);
}
