/* The analyses as text for people. */
#ifndef INLAY_REPORT_TEXT_H
#define INLAY_REPORT_TEXT_H
#include "analyzer/gate.h"
#include "analyzer/ir_diff.h"
#include "analyzer/story.h"
#include "report/terminal.h"

void text_sites(Terminal *terminal, const Build *build, const Sites *sites, bool with_static);
void text_functions(Terminal *terminal, const Build *build, const Functions *functions);
/* `others` are the sites that the user might have meant instead. */
void text_story(Terminal *terminal, const Story *story, const Sites *others);
/* Long lists are abridged unless `in_full`. */
void text_diff(Terminal *terminal, const Diff *diff, bool in_full);
void text_culprits(Terminal *terminal, const Diff *diff, const Culprits *culprits);
void text_gate(Terminal *terminal, const Gate *gate);

typedef struct {
    const char *left_title, *right_title;
    bool side_by_side;
    bool in_full; /* every row, not only the hunks */
} IrLayout;

void text_ir_diff(Terminal *terminal, const IrDiff *diff, IrLayout layout);
void text_listing(Terminal *terminal, const char *title, Bytes text);

Style style_of_outcome(Outcome outcome);
Style style_of_effect(Effect effect);

#endif
