/* The code that tells the heads of patterns apart, and that reads their arguments. */
#ifndef INLAY_LAMBDA_MATCH_TEST_H
#define INLAY_LAMBDA_MATCH_TEST_H
#include "compiler/lambda/translate/translator.h"

typedef struct {
    const TypedPattern *head;
    LambdaLabel *target; /* branches may share one */
} Branch;
typedef VEC(Branch) Branches;

/* Exits to the branch whose head the value has, or else to `otherwise`, which is NULL if there
 * can be no other head. The heads are distinct and of one type. */
Lambda *match_test(Translator *t, LambdaVariable *value, Branches branches, LambdaLabel *otherwise);

/* Whether so many distinct heads like this one leave no other value. */
bool match_heads_are_complete(const TypedPattern *head, uint32_t count);

Lambda *match_load(Translator *t, LambdaVariable *value, const TypedPattern *head, uint32_t index,
                   const Shape *shape);
/* Whether the load gives the same value whenever it runs, and has no effect. */
bool match_load_is_stable(const TypedPattern *head, uint32_t index);

#endif
