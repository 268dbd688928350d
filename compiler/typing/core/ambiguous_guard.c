/* In `(x, _) | (_, x) when p x`, a guard that fails is not tried again with the other x. */
#include "compiler/support/hash.h"
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/pattern_head.h"

static bool overlap(TypedPattern *a, TypedPattern *b)
{
    a = head_strip(a);
    b = head_strip(b);
    if (a == NULL || b == NULL)
        return true;
    if (a->kind == TYPED_PATTERN_OR)
        return overlap(b, a->either.left) || overlap(b, a->either.right);
    if (b->kind == TYPED_PATTERN_OR)
        return overlap(b, a);
    if (!heads_are_coherent(a, b) || head_key(a) != head_key(b))
        return false;
    for (uint32_t i = 0; i < head_arity(a); i++)
        if (!overlap(head_argument(a, i), head_argument(b, i)))
            return false;
    return true;
}

/* A hash of the way from the whole value to the variable, or 0 if the pattern lacks it. */
static uint64_t place_of(const TypedPattern *pattern, const Ident *variable)
{
    if (pattern == NULL || pattern->kind == TYPED_PATTERN_ANY)
        return 0;
    if (pattern->kind == TYPED_PATTERN_VARIABLE || pattern->kind == TYPED_PATTERN_ALIAS)
        return pattern->binding.ident == variable ? 1
                                                  : place_of(pattern->binding.pattern, variable);
    if (pattern->kind == TYPED_PATTERN_OR)
        return place_of(pattern->either.left, variable);
    for (uint32_t i = 0; i < head_arity(pattern); i++) {
        uint64_t inner = place_of(head_argument(pattern, i), variable);
        if (inner != 0)
            return hash_combine(inner, i);
    }
    return 0;
}

static void list_alternatives(Arena *arena, TypedPattern *pattern, TypedPatterns *out)
{
    for (; pattern->kind == TYPED_PATTERN_OR; pattern = pattern->either.right)
        list_alternatives(arena, pattern->either.left, out);
    vec_push(arena, out, pattern);
}

static bool may_be_taken_earlier(const Matching *matching, uint32_t index, TypedPattern *a,
                                 TypedPattern *b)
{
    for (uint32_t i = 0; i < index; i++) {
        const TypedCase *earlier = &matching->cases.items[i];
        if (earlier->pattern != NULL && earlier->guard == NULL && overlap(earlier->pattern, a) &&
            overlap(earlier->pattern, b))
            return true;
    }
    return false;
}

static bool is_ambiguous(const Matching *matching, uint32_t index, TypedPatterns alternatives,
                         const Ident *variable)
{
    for (uint32_t i = 0; i < alternatives.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            TypedPattern *a = alternatives.items[j], *b = alternatives.items[i];
            if (overlap(a, b) && place_of(a, variable) != place_of(b, variable) &&
                !may_be_taken_earlier(matching, index, a, b))
                return true;
        }
    }
    return false;
}

void warn_if_guard_is_ambiguous(const Matching *matching, uint32_t index)
{
    Typer *typer = matching->typer;
    TypedPattern *pattern = matching->cases.items[index].pattern;
    if (pattern == NULL || pattern->kind != TYPED_PATTERN_OR)
        return;
    TypedPatterns alternatives = { 0 };
    list_alternatives(typer->arena, pattern, &alternatives);
    PatternVariables variables = matching->scopes[index].variables;
    for (uint32_t i = 0; i < variables.count; i++) {
        const PatternVariable *variable = &variables.items[i];
        if (variable->value == NULL || !variable->value->used ||
            !is_ambiguous(matching, index, alternatives, variable->ident))
            continue;
        diag_warn(typer->diag, WARNING_AMBIGUOUS_GUARD, pattern->loc,
                  "Ambiguous or-pattern variables under guard;\nvariable %s may match different "
                  "arguments.",
                  variable->ident->name->text);
        return;
    }
}
