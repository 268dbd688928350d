#include "compiler/lambda/translate/match_test.h"

#include "compiler/typing/pattern_head.h"
#include "compiler/typing/type.h"

#include <stdlib.h>

typedef struct {
    int64_t key;
    Branch branch;
} Keyed;
typedef VEC(Keyed) KeyedBranches;

static Lambda *jump(Translator *t, LambdaLabel *label)
{
    return label != NULL ? lambda_exit(t->unit, label, (Lambdas){ 0 }) : NULL;
}

static int compare_keys(const void *left, const void *right)
{
    int64_t a = ((const Keyed *)left)->key, b = ((const Keyed *)right)->key;
    return (a > b) - (a < b);
}

static void sort_by_key(KeyedBranches keyed)
{
    qsort(keyed.items, keyed.count, sizeof *keyed.items, compare_keys);
}

static Lambda *new_switch(Translator *t, Lambda *scrutinee, LambdaLabel *otherwise)
{
    Lambda *term = lambda_new(t->unit, LAMBDA_SWITCH);
    term->switch_ = ARENA_NEW(t->arena, LambdaSwitch);
    term->switch_->scrutinee = scrutinee;
    term->switch_->otherwise = jump(t, otherwise);
    return term;
}

static Lambda *switch_on(Translator *t, Lambda *scrutinee, KeyedBranches keyed,
                         LambdaLabel *otherwise)
{
    if (keyed.count == 0)
        return jump(t, otherwise);
    sort_by_key(keyed);
    Lambda *term = new_switch(t, scrutinee, otherwise);
    LambdaSwitch *cases = term->switch_;
    Map arms = { 0 };
    for (uint32_t i = 0; i < keyed.count; i++) {
        LambdaLabel *target = keyed.items[i].branch.target;
        void **arm = map_slot(t->arena, &arms, MAP_KEY(target));
        if (*arm == NULL) {
            vec_push(t->arena, &cases->arms, jump(t, target));
            *arm = (void *)(uintptr_t)cases->arms.count;
        }
        vec_push(t->arena, &cases->cases,
                 (LambdaCase){ keyed.items[i].key, (uint32_t)(uintptr_t)*arm - 1 });
    }
    return cases->arms.count == 1 && otherwise == NULL ? cases->arms.items[0] : term;
}

static Lambda *is_equal(Translator *t, LambdaVariable *value, const TypedPattern *head)
{
    static const LambdaOperands operands[] = {
        [AST_CONSTANT_INT32] = OPERANDS_INT32,         [AST_CONSTANT_INT64] = OPERANDS_INT64,
        [AST_CONSTANT_NATIVEINT] = OPERANDS_NATIVEINT, [AST_CONSTANT_FLOAT] = OPERANDS_FLOAT,
        [AST_CONSTANT_STRING] = OPERANDS_STRING,
    };
    LambdaPrimitive equal = { .kind = PRIMITIVE_BUILTIN,
                              .builtin = { BUILTIN_EQUAL, operands[head->constant.kind] } };
    Lambdas pair =
        LAMBDAS(t->unit, lambda_use(t->unit, value), translate_constant(t, head->constant));
    return lambda_primitive(t->unit, equal, pair, head->loc);
}

static Lambda *is_extension(Translator *t, LambdaVariable *value, const TypedPattern *head)
{
    LambdaUnit *unit = t->unit;
    Lambda *actual = lambda_use(unit, value);
    if (head_arity(head) > 0)
        actual = lambda_field(unit, actual, 0, NULL);
    Lambda *wanted = translate_path(t, head->env, NAMESPACE_EXTENSION,
                                    head->construct.constructor->extension, head->loc);
    return lambda_builtin(unit, BUILTIN_EQ, LAMBDAS(unit, actual, wanted));
}

static Lambda *test_in_turn(Translator *t, LambdaVariable *value, Branches branches,
                            LambdaLabel *otherwise)
{
    Lambda *term = jump(t, otherwise);
    for (uint32_t i = branches.count; i-- > 0;) {
        Branch branch = branches.items[i];
        if (term == NULL) {
            term = jump(t, branch.target);
            continue;
        }
        Lambda *test = branch.head->kind == TYPED_PATTERN_CONSTANT
                           ? is_equal(t, value, branch.head)
                           : is_extension(t, value, branch.head);
        term = lambda_if(t->unit, test, jump(t, branch.target), term);
    }
    return term;
}

static const Symbol *string_of(const Keyed *keyed)
{
    return keyed->branch.head->constant.string;
}

/* Keys strings of one length by the first byte in which they differ, and loads that byte. */
static Lambda *key_by_byte(Translator *t, LambdaVariable *value, KeyedBranches strings)
{
    LambdaUnit *unit = t->unit;
    const Symbol *first = string_of(&strings.items[0]);
    uint32_t position = first->length;
    for (uint32_t i = 1; i < strings.count; i++) {
        uint32_t common = 0;
        while (common < position &&
               string_of(&strings.items[i])->text[common] == first->text[common])
            common++;
        position = common;
    }
    for (uint32_t i = 0; i < strings.count; i++)
        strings.items[i].key = (unsigned char)string_of(&strings.items[i])->text[position];
    return lambda_builtin(unit, BUILTIN_STRING_UNSAFE_GET,
                          LAMBDAS(unit, lambda_use(unit, value), lambda_int(unit, position)));
}

/* Narrows the strings down to one, by length and then by bytes, and compares with that one. */
static Lambda *test_strings(Translator *t, LambdaVariable *value, KeyedBranches strings,
                            LambdaLabel *otherwise, bool is_length_known)
{
    if (strings.count == 1)
        return test_in_turn(t, value, (Branches){ &strings.items[0].branch, 1, 1 }, otherwise);
    Lambda *scrutinee = is_length_known
                            ? key_by_byte(t, value, strings)
                            : lambda_builtin(t->unit, BUILTIN_STRING_LENGTH,
                                             LAMBDAS(t->unit, lambda_use(t->unit, value)));
    sort_by_key(strings);
    Lambda *term = new_switch(t, scrutinee, otherwise);
    LambdaSwitch *cases = term->switch_;
    for (uint32_t start = 0, end = 0; start < strings.count; start = end) {
        int64_t key = strings.items[start].key;
        while (end < strings.count && strings.items[end].key == key)
            end++;
        KeyedBranches group = { strings.items + start, end - start, 0 };
        Lambda *arm = test_strings(t, value, group, otherwise, true);
        vec_push(t->arena, &cases->cases, (LambdaCase){ key, cases->arms.count });
        vec_push(t->arena, &cases->arms, arm);
    }
    return term;
}

static int64_t key_of(const TypedPattern *head)
{
    if (head->kind == TYPED_PATTERN_CONSTRUCT)
        return head->construct.constructor->tag;
    if (head->kind == TYPED_PATTERN_VARIANT)
        return tag_hash(head->variant.tag);
    if (head->kind == TYPED_PATTERN_ARRAY)
        return head->items.count;
    return head->constant.kind == AST_CONSTANT_STRING ? head->constant.string->length
                                                      : head->constant.integer;
}

static KeyedBranches with_keys(Translator *t, Branches branches)
{
    KeyedBranches keyed = { 0 };
    for (uint32_t i = 0; i < branches.count; i++)
        vec_push(t->arena, &keyed, (Keyed){ key_of(branches.items[i].head), branches.items[i] });
    return keyed;
}

/* Constructors and polymorphic variants: those with no argument are integers. */
static Lambda *test_constructors(Translator *t, LambdaVariable *value, Branches branches,
                                 LambdaLabel *otherwise)
{
    LambdaUnit *unit = t->unit;
    Branches constants = { 0 }, blocks = { 0 };
    for (uint32_t i = 0; i < branches.count; i++) {
        Branches *side = head_arity(branches.items[i].head) == 0 ? &constants : &blocks;
        vec_push(t->arena, side, branches.items[i]);
    }
    const TypedPattern *head = branches.items[0].head;
    const TypeDecl *decl =
        head->kind == TYPED_PATTERN_CONSTRUCT ? head->construct.constructor->owner : NULL;
    Lambda *tag = decl != NULL ? lambda_unary(unit, PRIMITIVE_TAG, lambda_use(unit, value))
                               : lambda_field(unit, lambda_use(unit, value), 0,
                                              shape_scalar(SHAPE_IMMEDIATE));
    Lambda *if_int =
        switch_on(t, lambda_use(unit, value), with_keys(t, constants),
                  decl != NULL && constants.count == decl->constant_count ? NULL : otherwise);
    Lambda *if_block =
        switch_on(t, tag, with_keys(t, blocks),
                  decl != NULL && blocks.count == decl->block_count ? NULL : otherwise);
    if (if_int == NULL || if_block == NULL)
        return if_int != NULL ? if_int : if_block;
    return lambda_if(unit, lambda_unary(unit, PRIMITIVE_IS_INT, lambda_use(unit, value)), if_int,
                     if_block);
}

static Lambda *array_builtin(Translator *t, Builtin id, const TypedPattern *array, Lambdas operands)
{
    LambdaPrimitive operation = {
        .kind = PRIMITIVE_BUILTIN,
        .builtin = { .id = id, .elements = translate_elements(t, array->env, array->type) },
    };
    LambdaElements elements = operation.builtin.elements;
    if (builtin_allocates(id) && (elements == ELEMENTS_FLOAT || elements == ELEMENTS_UNKNOWN))
        return lambda_allocation(t->unit, t->owner, operation, operands, array->loc);
    return lambda_primitive(t->unit, operation, operands, array->loc);
}

Lambda *match_test(Translator *t, LambdaVariable *value, Branches branches, LambdaLabel *otherwise)
{
    const TypedPattern *head = branches.items[0].head;
    if (branches.count == 1 && otherwise == NULL)
        return jump(t, branches.items[0].target);
    Lambda *scrutinee = lambda_use(t->unit, value);
    if (head->kind == TYPED_PATTERN_ARRAY)
        return switch_on(t,
                         array_builtin(t, BUILTIN_ARRAY_LENGTH, head, LAMBDAS(t->unit, scrutinee)),
                         with_keys(t, branches), otherwise);
    if (head->kind == TYPED_PATTERN_CONSTRUCT &&
        head->construct.constructor->repr == CONSTRUCTOR_EXTENSION)
        return test_in_turn(t, value, branches, otherwise);
    if (head->kind != TYPED_PATTERN_CONSTANT)
        return test_constructors(t, value, branches, otherwise);
    AstConstantKind kind = head->constant.kind;
    if (kind == AST_CONSTANT_INT || kind == AST_CONSTANT_CHAR)
        return switch_on(t, scrutinee, with_keys(t, branches), otherwise);
    if (kind == AST_CONSTANT_STRING)
        return test_strings(t, value, with_keys(t, branches), otherwise, false);
    return test_in_turn(t, value, branches, otherwise);
}

bool match_heads_are_complete(const TypedPattern *head, uint32_t count)
{
    if (head->kind == TYPED_PATTERN_CONSTRUCT) {
        const TypeDecl *decl = head->construct.constructor->owner;
        return decl != NULL && count == decl->constructors.count;
    }
    if (head->kind == TYPED_PATTERN_CONSTANT)
        return head->constant.kind == AST_CONSTANT_CHAR && count == UINT8_MAX + 1;
    return head->kind != TYPED_PATTERN_VARIANT && head->kind != TYPED_PATTERN_ARRAY;
}

static const LabelDesc *label_at(const TypedPattern *record, uint32_t index)
{
    return record->fields.items[0].label->owner->labels.items[index];
}

Lambda *match_load(Translator *t, LambdaVariable *value, const TypedPattern *head, uint32_t index,
                   const Shape *shape)
{
    LambdaUnit *unit = t->unit;
    Lambda *block = lambda_use(unit, value);
    if (head->kind == TYPED_PATTERN_RECORD)
        return translate_field(t, block, label_at(head, index), shape, NULL, head->loc);
    if (head->kind == TYPED_PATTERN_LAZY)
        return translate_force(t, head->env, block, head->loc);
    if (head->kind == TYPED_PATTERN_ARRAY)
        return array_builtin(t, BUILTIN_ARRAY_UNSAFE_GET, head,
                             LAMBDAS(unit, block, lambda_int(unit, index)));
    if (head->kind == TYPED_PATTERN_CONSTRUCT) {
        const ConstructorDesc *constructor = head->construct.constructor;
        if (constructor->repr == CONSTRUCTOR_UNBOXED || constructor->inline_record != NULL)
            return block;
        index += constructor->repr == CONSTRUCTOR_EXTENSION;
    }
    return lambda_field(unit, block, index + (head->kind == TYPED_PATTERN_VARIANT), shape);
}

bool match_load_is_stable(const TypedPattern *head, uint32_t index)
{
    if (head->kind == TYPED_PATTERN_RECORD)
        return !label_at(head, index)->is_mutable;
    return head->kind != TYPED_PATTERN_LAZY && head->kind != TYPED_PATTERN_ARRAY;
}
