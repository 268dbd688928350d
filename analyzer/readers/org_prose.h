/* The verdicts in the prose of the two Flambda optimisers' reports. `prose` is the text under one
 * heading, with single spaces between its words. */
#ifndef INLAY_ORG_PROSE_H
#define INLAY_ORG_PROSE_H
#include "analyzer/readers/remarks.h"

typedef enum { PROSE_VERDICT, PROSE_PLACEHOLDER, PROSE_UNKNOWN } ProseKind;

ProseKind prose_read_call(Remarks *remarks, const char *pass, const char *prose, Decision *verdict);
/* Flambda's "Inlining benefit calculation". */
void prose_read_benefit(const char *prose, Decision *verdict);
/* OxCaml's verdict on a definition. */
void prose_read_definition(Remarks *remarks, const char *prose, Subject *subject);

#endif
