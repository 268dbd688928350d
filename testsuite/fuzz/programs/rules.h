/* The grammar of generated programs, as templates of OCaml text.
 *
 *   #t    an expression of type t, evaluated where it stands
 *   $t    an operand. Its order among the others is not OCaml's to promise, so either they are
 *         all named beforehand or only one may have effects
 *   @t    a new variable of type t (after `[`, just an at sign);  %h  a name kept out of scope
 *   %Dt   a variable that enters the scope only at %*
 *   %0    the first of those names, and so on
 *   %+    brings the new variables into scope;  %-  goes back to the template's own scope
 *   %<    enters a function that may escape: local values are hidden, effects allowed
 *   %! %? forbids effects, and allows them again;  %_  makes patterns bind nothing
 *   %[t text%]   puts `text` in scope, as if it were a variable of type t
 *   %{ text%}    is for Inlay alone
 *   %:t   the type;  %dt  the function that hashes it;  %lt  a leaf;  %pt  a pattern
 *   %M    cases from A to T;  %X  cases from exceptions to T
 *   %I %F %S %n  an integer, a float, a string, and a count below four
 *   %a %c perhaps an attribute, of a function and of a call
 *
 * Lower-case types, and W, are in types.h. T is the type wanted; A and B are its parameters, or
 * else random, as C is. D is random and holds no code, and Q is a local type. Then
 *   F  A -> T      G  A -> B -> T    H  T -> A -> T    J  A -> B      K  A * B -> T
 *   L  A list      O  A option       P  A * B          R  D ref       Y  D array
 *   Z  T lazy_t    N  C -> A         U  A -> Q -> D    V  A -> Q      S  C list */
#ifndef INLAY_FUZZ_RULES_H
#define INLAY_FUZZ_RULES_H
#include "testsuite/fuzz/programs/types.h"

typedef enum {
    RULE_LEAF = 1,     /* it ends, when its holes are leaves */
    RULE_EFFECT = 2,   /* it may write, read what is mutable, raise or call */
    RULE_ANY_TYPE = 4, /* whatever its `sort` */
    RULE_ANY_MODE = 8, /* local types too */
    RULE_NO_CODE = 16, /* only if T holds none */
    RULE_DEFINES = 32, /* T is random, and the type wanted is I */
} RuleFlag;

typedef struct {
    Sort sort;
    uint8_t flags, weight;
    const char *text;
} Rule;

typedef struct {
    const Rule *items;
    size_t count;
} Rules;

Rules expression_rules(void);
Rules pattern_rules(void);
/* Structure items. What they bring into scope stays there. */
Rules item_rules(void);

#endif
