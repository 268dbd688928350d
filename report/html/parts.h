/* The parts of the HTML report. Each adds its markup to `out`, and needs survey_load. */
#ifndef INLAY_HTML_PARTS_H
#define INLAY_HTML_PARTS_H
#include "analyzer/versions.h"

void html_summary(Buffer *out, Survey *survey);
/* An article for each function, as far as a budget goes: those with flips come first. */
void html_ir(Buffer *out, Survey *survey);
/* The JSON that assets/data.js describes, safe inside a script element. */
void html_data(Buffer *out, Survey *survey);

/* Tables of the hunks of a diff. */
void html_unified(Buffer *out, Arena *arena, const IrDiff *diff);
void html_side_by_side(Buffer *out, const IrDiff *diff, const Versions *versions);

#endif
