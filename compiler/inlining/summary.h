/* What the policy and callers know of a function without reading its body. */
#ifndef INLAY_SUMMARY_H
#define INLAY_SUMMARY_H
#include "compiler/cps/unit.h"

/* Recomputes code->summary from code->body, which is analysed. A function is recursive if
 * it mentions itself, or a function of its group that has no summary yet or is recursive. */
void code_summarise(Unit *unit, Code *code);

#endif
