/* The smallest change of inlayc's arguments that reverses a site's outcome, going by the
 * numbers in its log. Empty if no flag can. */
#ifndef INLAY_PREDICT_H
#define INLAY_PREDICT_H
#include "analyzer/model.h"

Strings predict_flip(const Site *site);

#endif
