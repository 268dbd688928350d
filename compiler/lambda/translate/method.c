/* Finding a public method. An object's first field is its class's table: a count, a mask, and then
 * pairs of closure and label, sorted by label. */
#include "compiler/lambda/translate/translator.h"

enum { TABLE_COUNT = 0, FIRST_CLOSURE = 2, FIRST_LABEL = 3 };

static Lambda *pair_member(LambdaUnit *unit, LambdaVariable *table, LambdaVariable *rank,
                           int64_t first)
{
    Lambda *twice = lambda_builtin(unit, BUILTIN_ADDINT,
                                   LAMBDAS(unit, lambda_use(unit, rank), lambda_use(unit, rank)));
    Lambda *index =
        lambda_builtin(unit, BUILTIN_ADDINT, LAMBDAS(unit, twice, lambda_int(unit, first)));
    return lambda_builtin(unit, BUILTIN_ARRAY_UNSAFE_GET,
                          LAMBDAS(unit, lambda_use(unit, table), index));
}

/* The cell that remembers where this unit last found the label. */
static LambdaVariable *rank_cell(Translator *t, int64_t label, Loc loc)
{
    void **slot = map_slot(t->arena, &t->method_ranks, (uint64_t)label << 1 | 1);
    if (*slot == NULL)
        *slot = translate_unit_cell(t, "rank", loc);
    return *slot;
}

static Lambda *has_label_at(LambdaUnit *unit, LambdaVariable *table, LambdaVariable *rank,
                            int64_t label)
{
    const Shape *immediate = shape_scalar(SHAPE_IMMEDIATE);
    Lambda *count = lambda_mutable_field(unit, lambda_use(unit, table), TABLE_COUNT, immediate);
    Lambda *is_within =
        lambda_builtin(unit, BUILTIN_LTINT, LAMBDAS(unit, lambda_use(unit, rank), count));
    Lambda *is_same = lambda_builtin(
        unit, BUILTIN_EQ,
        LAMBDAS(unit, pair_member(unit, table, rank, FIRST_LABEL), lambda_int(unit, label)));
    return lambda_shaped(lambda_if(unit, is_within, is_same, lambda_int(unit, 0)), immediate);
}

static Lambda *search_and_remember(LambdaUnit *unit, LambdaVariable *table, LambdaVariable *cell,
                                   int64_t label, Loc loc)
{
    const Shape *immediate = shape_scalar(SHAPE_IMMEDIATE);
    LambdaChain chain = { 0 };
    Lambda *search =
        lambda_external(unit, "caml_method_rank", true,
                        LAMBDAS(unit, lambda_use(unit, table), lambda_int(unit, label)), loc);
    LambdaVariable *rank = chain_name(unit, &chain, search, immediate);
    chain_effect(
        unit, &chain,
        lambda_set_field(unit, lambda_use(unit, cell), 0, lambda_use(unit, rank), immediate));
    return chain_end(&chain, lambda_use(unit, rank));
}

/* Classes with the same public methods rank them alike, so the last rank is usually right. */
Lambda *translate_public_method(Translator *t, LambdaVariable *self, int64_t label, Loc loc)
{
    LambdaUnit *unit = t->unit;
    const Shape *immediate = shape_scalar(SHAPE_IMMEDIATE);
    LambdaVariable *cell = rank_cell(t, label, loc);
    LambdaChain chain = { 0 };
    LambdaVariable *table =
        chain_name(unit, &chain, lambda_mutable_field(unit, lambda_use(unit, self), 0, NULL), NULL);
    LambdaVariable *last = chain_name(
        unit, &chain, lambda_mutable_field(unit, lambda_use(unit, cell), 0, immediate), immediate);
    Lambda *found = lambda_if(unit, has_label_at(unit, table, last, label), lambda_use(unit, last),
                              search_and_remember(unit, table, cell, label, loc));
    LambdaVariable *rank = chain_name(unit, &chain, lambda_shaped(found, immediate), immediate);
    return chain_end(&chain, pair_member(unit, table, rank, FIRST_CLOSURE));
}
