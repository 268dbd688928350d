/* Matching values against the cases of the source. */
#ifndef INLAY_LAMBDA_CASES_H
#define INLAY_LAMBDA_CASES_H
#include "compiler/lambda/translate/match.h"

/* `loc` is where Match_failure points. */
Lambda *translate_cases(Translator *t, Subject subject, TypedCases cases, bool is_partial, Loc loc);

/* Whether it forces a lazy value or reads something mutable, so that its moment matters. */
bool pattern_reads_state(TypedPattern *pattern);
/* Whether it accepts everything, binds nothing and has no effect. */
bool pattern_does_nothing(Translator *t, TypedPattern *pattern, bool is_partial);

#endif
