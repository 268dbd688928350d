/* The compiler of pattern matching. It builds a decision tree, in which no part of the value is
 * tested twice, for as long as the rows that this copies fit a budget proportional to the
 * patterns; beyond that it backtracks, so code stays linear in the source. Actions are never
 * copied: they are reached by exits, which Simplif removes where there is only one. */
#ifndef INLAY_LAMBDA_MATCH_H
#define INLAY_LAMBDA_MATCH_H
#include "compiler/lambda/translate/translator.h"

typedef struct {
    Idents idents;
    LambdaLabel *label; /* its parameters are the variables of `idents` */
    Lambda *guard;      /* or NULL */
    Lambda *body;
} Action;

typedef struct {
    TypedPattern *pattern;
    Action *action;
} MatchCase;
typedef VEC(MatchCase) MatchCases;

/* A variable, or else the components of a tuple that is made only if a pattern names it. */
typedef struct {
    LambdaVariable *variable;
    LambdaVariables components;
    const Mode *mode;
    Loc loc;
} Subject;

/* Binds the pattern's variables, so that the caller can translate the guard and the body. */
Action *match_action(Translator *t, const TypedPattern *pattern);

/* The result holds the guarded actions; the caller catches the labels of the others. `failure`
 * runs when no case matches, and is NULL if that cannot happen. */
Lambda *match_compile(Translator *t, Subject subject, MatchCases cases, Lambda *failure);

#endif
