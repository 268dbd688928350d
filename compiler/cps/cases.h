/* Switch refinement: the cases that the branches taken so far leave open for a variable. A set of
 * cases has a bit for each small number, which covers constructors and tags, and one each for all
 * the words below and above those. */
#ifndef INLAY_CASES_H
#define INLAY_CASES_H
#include "compiler/cps/builder.h"

/* The builder has just entered a continuation that only `exit`, a branch, leads to. */
void cases_learn(Builder *builder, const Exit *exit);

/* 1 or 0 if the open cases settle this comparison, else -1. */
int cases_compare(const Builder *builder, Condition condition, Atom *a, const Atom *b);
/* Whether `scrutinee` may be `number` here. */
bool cases_allow(const Builder *builder, const Atom *scrutinee, int64_t number);

#endif
