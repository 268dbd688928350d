/* The words for a survey and its entries, shared by the reports and the terminal UI. */
#ifndef INLAY_ENTRY_TEXT_H
#define INLAY_ENTRY_TEXT_H
#include "analyzer/survey.h"
#include "report/terminal.h"

/* "base → pr", or the one build's path. */
const char *survey_title(const Survey *survey);
/* The comparison's verdict, or how many calls of the one build were inlined. */
const char *survey_verdict(Survey *survey);
const char *survey_totals(Survey *survey);
/* "Regressions" */
const char *effect_heading(Effect effect);
/* "Vec.dot was edited" */
const char *cause_title(Arena *arena, const Cause *cause);
/* "Vec.dot", "Vec.norm (added)" */
const char *edit_title(Arena *arena, const Edit *edit);
/* The group's headline with its reason, as one sentence. */
const char *group_sentence(Arena *arena, const FlipGroup *group);

/* What the site is about, in a word or two: "Vec.dot", "(indirect call)", "float". */
const char *entry_subject(Arena *arena, const Entry *entry);
/* What became of it: "inlined", "on the heap"; "a jump" or "eliminated" for a miss that left no
 * code. */
const char *entry_outcome(const Entry *entry);
/* The functions that inlining brought it through, or "". */
const char *entry_chain(Arena *arena, const Entry *entry);
/* The expression, abridged, which tells apart the sites of one line; or "". */
const char *entry_excerpt(Arena *arena, const Entry *entry);
/* Why, with the numbers that decided: "the body is too large (size 612 > limit 500)". */
const char *entry_reason(Arena *arena, const Entry *entry);

/* The story that `inlay why` tells, after that of the flip if there is one. */
void text_entry(Terminal *terminal, const Entry *entry);
/* The same in one sentence. */
void text_entry_briefly(Terminal *terminal, const Entry *entry);

#endif
