/* From the typed tree to simplified Lambda. Errors leave by diag_fail. */
#ifndef INLAY_TRANSLATE_H
#define INLAY_TRANSLATE_H
#include "compiler/lambda/lambda.h"
#include "compiler/typing/unit.h"

/* `unit` is zeroed but for `compiler`, `sites` and the replay hook; this fills in the rest.
 * `hash` is that of the implementation's AstUnit. */
void translate_unit(LambdaUnit *unit, const TypedUnit *typed, AstHash hash);

#endif
