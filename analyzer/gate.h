/* The CI gate: rules over a diff, and assertions about one build. */
#ifndef INLAY_GATE_H
#define INLAY_GATE_H
#include "analyzer/diff.h"

#define GATE_RULES(X) \
    X(LOST_INLINE, "lost-inline") \
    X(LOST_LOOP, "lost-loop") \
    X(NEW_ALLOC, "new-alloc") \
    X(MAX_GROWTH, "max-growth") \
    X(REQUIRE_INLINED, "require-inlined") \
    X(REQUIRE_LOOP, "require-loop") \
    X(REQUIRE_NO_ALLOC, "require-no-alloc")

#define AS_ENUM(id, key) RULE_##id,
typedef enum { GATE_RULES(AS_ENUM) RULE_COUNT } Rule;
#undef AS_ENUM

typedef struct {
    Rule rule;
    const Site *site; /* NULL for growth */
    const Flip *flip; /* or NULL */
    const char *message;
    const char *allow_line; /* accepts it in an --allow file; NULL if nothing can */
} Violation;

typedef struct {
    const char *path;
    uint32_t line;
    const char *text;
    bool is_used; /* otherwise it is stale */
} Allowance;

/* Zero it, set `analyzer`, read the allowances, then apply the checks. It passes if
 * `violations` stays empty. */
typedef struct {
    Analyzer *analyzer;
    VEC(Violation) violations, allowed;
    VEC(Allowance *) allowances;
    Map allowances_by_text;
} Gate;

const char *rule_key(Rule rule);
/* A set of 1 << Rule, from the values of --fail-on: by default lost inlinings and loops. */
unsigned gate_parse_rules(Analyzer *analyzer, const Strings *keys);

void gate_read_allowances(Gate *gate, const char *path);
void gate_check_diff(Gate *gate, const Diff *diff, unsigned enabled);
/* `limit` is a percentage, as in "2%", or a number of bytes. */
void gate_check_growth(Gate *gate, const Diff *diff, const char *limit);
/* Fails if `name` matches nothing that the rule could hold of. */
void gate_require(Gate *gate, Build *build, const Filter *filter, Rule rule, const char *name);

#endif
