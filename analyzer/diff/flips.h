/* Sorts the decided sites of the changed units into flips, near flips, added and removed. */
#ifndef INLAY_FLIPS_H
#define INLAY_FLIPS_H
#include "analyzer/diff.h"

/* Fills those lists of `diff`, unfiltered, and `flips_by_site`. Flips get no cause yet. */
void find_flips(Diff *diff);

/* The side whose decision left the code as it was written. */
const Site *flip_refusal(const Flip *flip);
/* The site whose count measures the flip: the newer, if it was counted. */
const Site *flip_counted_site(const Flip *flip);

#endif
