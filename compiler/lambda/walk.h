/* Generic walks over Lambda terms. */
#ifndef INLAY_LAMBDA_WALK_H
#define INLAY_LAMBDA_WALK_H
#include "compiler/lambda/lambda.h"

/* How a child stands to its parent. */
typedef enum {
    CHILD_OPERAND, /* the parent goes on after it; the body of a try too */
    CHILD_TAIL,
    CHILD_LOOP,     /* it may run many times */
    CHILD_REGION,   /* the body of a region or an exclave */
    CHILD_FUNCTION, /* a function's body */
} ChildPosition;

typedef void LambdaVisitor(void *context, Lambda **child, ChildPosition position);

/* Visits the direct children, in the order of the text. */
void lambda_each_child(Lambda *term, LambdaVisitor *visit, void *context);

/* In order of first use. */
LambdaVariables lambda_free_variables(LambdaUnit *unit, Lambda *term);

/* Replaces, in place, the uses of the variables that are keys of `renaming`. */
void lambda_rename(Lambda *term, const Map *renaming);

/* A copy of `function` under another definition, with its own variables, labels and sites. */
LambdaFunction *lambda_copy_function(LambdaUnit *unit, const LambdaFunction *function,
                                     Definition *definition);

#endif
