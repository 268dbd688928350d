/* The JSON that scripts depend on; docs/analyzer.md lists the fields. Each function returns
 * a new reference. An absent figure is null. */
#ifndef INLAY_REPORT_JSON_H
#define INLAY_REPORT_JSON_H
#include "analyzer/gate.h"
#include "analyzer/ir_diff.h"
#include "analyzer/story.h"
#include "analyzer/timing.h"

#include <jansson.h>

json_t *json_of_figure(Figure figure);
json_t *json_of_text(const char *text);
json_t *json_of_symbol(const Symbol *symbol);

json_t *json_of_site(const Site *site);
json_t *json_of_function(const Function *function);
json_t *json_of_story(const Story *story, const Sites *others);
json_t *json_of_diff(const Diff *diff);
json_t *json_of_culprits(const Culprits *culprits);
/* The line of a replay file that gives `site` the outcome of `decision`. */
json_t *json_of_replay_entry(const Site *site, const Decision *decision);
json_t *json_of_timings(const Timing *before, const Timing *after);
json_t *json_of_gate(const Gate *gate);
json_t *json_of_ir_diff(const IrDiff *diff, const char *left_title, const char *right_title);

/* Prints `value` on one line, and releases it. */
void json_print_line(FILE *stream, json_t *value);

#endif
