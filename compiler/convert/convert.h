/* Closure conversion: Lambda to the IR in one traversal, which also folds, lifts constants,
 * inlines small functions and unrecursifies. The result is in the compiler's arena and does
 * not point into the front arena. */
#ifndef INLAY_CONVERT_H
#define INLAY_CONVERT_H
#include "compiler/cps/unit.h"
#include "compiler/lambda/lambda.h"

/* Reads the .cmx of each unit that the code mentions. */
Unit *convert_unit(const LambdaUnit *source);

#endif
