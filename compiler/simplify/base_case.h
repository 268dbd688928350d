/* Half the calls of a function that recurses over a tree go to a leaf, and return at once. Its
 * own calls of itself can make that test first, and skip the call. */
#ifndef INLAY_BASE_CASE_H
#define INLAY_BASE_CASE_H
#include "compiler/inlining/inliner.h"

typedef struct {
    const Body *body;
    Atom **loop_args; /* for the parameters of `test`, if that is the function's loop */
    const Cont *test;
    uint32_t base_arm; /* the target of its exit that returns */
} BaseCase;

/* False unless `code` is such a function, with a base case cheap enough to repeat. */
bool base_case_find(Arena *arena, const Code *code, BaseCase *found);

/* Writes `call`, a call of that function that is no tail call, behind the test. The site keeps
 * its verdict, and counts as executed either way. Returns as inliner_call does. */
Atom **base_case_guard(Inliner *inliner, const BaseCase *base, const Call *call);

#endif
