/* The one cost model. A unit of size is roughly a machine instruction. */
#ifndef INLAY_COST_H
#define INLAY_COST_H
#include "compiler/cps/term.h"
#include "compiler/decisions/reasons.h"

uint32_t cost_of_let(const Let *let);
uint32_t cost_of_exit(const Exit *exit);
uint32_t cost_of_body(const Body *body);

/* The worth of removing these operations, by SAVING_ class. */
double cost_benefit(const Policy *policy, const uint32_t *removed);

#endif
