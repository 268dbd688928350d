/* A survey as SARIF 2.1.0, for code scanning. A comparison gives a result for each flip that
 * does not merely follow from another, with its chain as a code flow, and for each decision
 * close to flipping. One build gives its notable refusals. */
#ifndef INLAY_SARIF_H
#define INLAY_SARIF_H
#include "analyzer/survey.h"

/* In the analyzer's arena. */
Bytes sarif_report(Survey *survey);

#endif
