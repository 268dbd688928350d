/* Matching values against the cases of the source. */
#ifndef INLAY_LAMBDA_CASES_H
#define INLAY_LAMBDA_CASES_H
#include "compiler/lambda/translate/match.h"

/* `loc` is where Match_failure points. */
Lambda *translate_cases(Translator *t, Subject subject, TypedCases cases, bool is_partial, Loc loc);

/* Whether it accepts everything, binds nothing and has no effect. */
bool pattern_does_nothing(Translator *t, TypedPattern *pattern, bool is_partial);

#endif
