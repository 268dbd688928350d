/* Lambda as indented S-expressions, for -dlambda. */
#ifndef INLAY_LAMBDA_DUMP_H
#define INLAY_LAMBDA_DUMP_H
#include "compiler/lambda/lambda.h"

void lambda_dump(Buffer *out, const LambdaUnit *unit);

#endif
