/* What closure conversion must know of a variable before it meets the uses: one traversal of
 * the unit finds each function's free variables, counts mentions, and picks the numbers that
 * are better kept unboxed. The tables live in the front arena. */
#ifndef INLAY_USAGE_H
#define INLAY_USAGE_H
#include "compiler/lambda/lambda.h"

/* An operation that boxes a number just computed. The zeroed Boxing is "none". */
typedef struct {
    const Site *site;
    bool is_local;
} Boxing;

typedef struct {
    uint32_t mentions;     /* outside the function that it names */
    bool is_stored;        /* some mention is neither a callee nor an argument */
    uint32_t module_field; /* one more than its index in the module block, or 0 */
    Boxing boxing;         /* of some value that it is given */

    /* During the traversal. */
    uint32_t depth; /* of the innermost open function that binds it or has it free */
    bool is_open;   /* the function that it names is being traversed */
} VariableUsage;

typedef struct {
    VariableUsage *variables; /* by stamp */
    Map free_variables;
    const Lambda *module_block; /* a block or a literal */
} Usage;

Usage usage_analyse(const LambdaUnit *unit);

/* In order of first mention. Top-level variables are listed by outermost functions only. */
const LambdaVariables *usage_free_variables(const Usage *usage, const LambdaFunction *function);

/* If `shape` is a number's, and some branch of `term` boxes its result: that box. */
Boxing usage_boxing(const Usage *usage, const Lambda *term, const Shape *shape);

#endif
