/* How every view draws a decision. Each verdict has a sign of its own, so none needs colour. */
#ifndef INLAY_MARKS_H
#define INLAY_MARKS_H
#include "tui/view.h"

Style entry_style(const Entry *entry);
bool entry_matches(const Entry *entry, const char *text);

/* Where room is short these keep the end of a name, and the line of a place. */
void draw_name(Pen *pen, Style style, const char *name);
void draw_place(Pen *pen, Loc loc);

void draw_effect(Pen *pen, Effect effect);
/* The flip's effect, or else whether it was optimised. */
void draw_verdict(Pen *pen, const Entry *entry);
/* "not inlined", or for a flip "inlined → not inlined". */
void draw_outcome(Pen *pen, const Entry *entry);
/* " via Vec.norm" for a copy. */
void draw_chain(Pen *pen, const Entry *entry);
/* Fills the pen with a bar whose upright is the threshold. The solid part is the size that
 * the benefit leaves unpaid, so a call is refused when that crosses the upright. */
void draw_gauge(Pen *pen, Balance balance);

#endif
