/* Constructors of Lambda terms. They allocate in the front arena, and take over the terms
 * and vectors that they are given. */
#ifndef INLAY_LAMBDA_BUILD_H
#define INLAY_LAMBDA_BUILD_H
#include "compiler/lambda/lambda.h"

static inline Arena *lambda_arena(const LambdaUnit *unit)
{
    return &unit->compiler->front_arena;
}

/* A vector of the listed terms. */
#define LAMBDAS(unit, ...) \
    lambda_list(unit, (Lambda *[]){ __VA_ARGS__ }, \
                sizeof((Lambda *[]){ __VA_ARGS__ }) / sizeof(Lambda *))
Lambdas lambda_list(LambdaUnit *unit, Lambda *const *terms, uint32_t count);

LambdaVariable *lambda_variable(LambdaUnit *unit, const Symbol *name, const Shape *shape);
LambdaVariable *lambda_temporary(LambdaUnit *unit, const char *name, const Shape *shape);
/* Another variable with the same name, shape and flags. */
LambdaVariable *lambda_variable_like(LambdaUnit *unit, const LambdaVariable *model);
LambdaLabel *lambda_label(LambdaUnit *unit);

Lambda *lambda_new(LambdaUnit *unit, LambdaKind kind);
/* Moves a node's contents to a new node, so that the old one can be overwritten. */
Lambda *lambda_move(LambdaUnit *unit, const Lambda *term);

Lambda *lambda_use(LambdaUnit *unit, LambdaVariable *variable);
Lambdas lambda_uses(LambdaUnit *unit, LambdaVariables variables);
Lambda *lambda_literal(LambdaUnit *unit, LambdaLiteral literal);
Lambda *lambda_int(LambdaUnit *unit, int64_t value);
Lambda *lambda_string(LambdaUnit *unit, const Symbol *text);

/* A function with its closure's site, and as yet no parameters or body. */
LambdaFunction *lambda_function_new(LambdaUnit *unit, Definition *owner, Definition *definition);
Lambda *lambda_function(LambdaUnit *unit, LambdaFunction *function);
Lambda *lambda_apply(LambdaUnit *unit, Definition *owner, Loc loc, Lambda *callee,
                     Lambdas arguments);

Lambda *lambda_primitive(LambdaUnit *unit, LambdaPrimitive operation, Lambdas arguments, Loc loc);
/* A primitive that allocates, with its site. */
Lambda *lambda_allocation(LambdaUnit *unit, Definition *owner, LambdaPrimitive operation,
                          Lambdas arguments, Loc loc);
/* An immutable heap block: a literal if its fields are. A NULL owner gives it no site. */
Lambda *lambda_block(LambdaUnit *unit, Definition *owner, uint32_t tag, Lambdas fields, Loc loc);
Lambda *lambda_mutable_block(LambdaUnit *unit, Definition *owner, uint32_t tag, Lambdas fields,
                             Loc loc);
/* An immutable field. */
Lambda *lambda_field(LambdaUnit *unit, Lambda *block, uint32_t index, const Shape *shape);
Lambda *lambda_mutable_field(LambdaUnit *unit, Lambda *block, uint32_t index, const Shape *shape);
Lambda *lambda_set_field(LambdaUnit *unit, Lambda *block, uint32_t index, Lambda *value,
                         const Shape *shape);
/* For the primitives that have no parameters and one operand. */
Lambda *lambda_unary(LambdaUnit *unit, LambdaPrimitiveKind kind, Lambda *operand);
/* Specialised to immediates, and to arrays that are not flat. */
Lambda *lambda_builtin(LambdaUnit *unit, Builtin id, Lambdas arguments);
/* A runtime function over values. */
Lambda *lambda_external(LambdaUnit *unit, const char *name, bool is_noalloc, Lambdas arguments,
                        Loc loc);
Lambda *lambda_raise(LambdaUnit *unit, LambdaRaise kind, Lambda *exception, Loc loc);
/* Raises Match_failure or Assert_failure with the position of `loc`. */
Lambda *lambda_raise_located(LambdaUnit *unit, const char *exception, Loc loc);

Lambda *lambda_let(LambdaUnit *unit, LambdaVariable *variable, Lambda *value, Lambda *body);
Lambda *lambda_sequence(LambdaUnit *unit, Lambda *first, Lambda *second);
Lambda *lambda_if(LambdaUnit *unit, Lambda *condition, Lambda *then, Lambda *otherwise);
Lambda *lambda_catch(LambdaUnit *unit, LambdaLabel *label, Lambda *body, Lambda *handler);
Lambda *lambda_exit(LambdaUnit *unit, LambdaLabel *label, Lambdas arguments);
Lambda *lambda_try(LambdaUnit *unit, Lambda *body, LambdaVariable *exception, Lambda *handler);
/* `kind` is LAMBDA_REGION or LAMBDA_EXCLAVE. */
Lambda *lambda_region(LambdaUnit *unit, LambdaKind kind, Lambda *body);

static inline bool lambda_is_primitive(const Lambda *term, LambdaPrimitiveKind kind)
{
    return term->kind == LAMBDA_PRIMITIVE && term->primitive.operation->kind == kind;
}

/* Gives the shape to the first branching term at the end of `term`, and returns `term`. */
Lambda *lambda_shaped(Lambda *term, const Shape *shape);

/* A literal or an immutable variable: it can be copied, moved or dropped. */
bool lambda_is_atom(const Lambda *term);

/* A run of lets and effects, built front to back, that awaits its last term. Zeroed is
 * empty. It must not be copied once used. */
typedef struct {
    Lambda *first;
    Lambda **hole;
} LambdaChain;

void chain_let(LambdaUnit *unit, LambdaChain *chain, LambdaVariable *variable, Lambda *value);
void chain_effect(LambdaUnit *unit, LambdaChain *chain, Lambda *effect);
/* Appends `term`, within which `hole` is where the rest goes. */
void chain_append(LambdaChain *chain, Lambda *term, Lambda **hole);
/* A variable that holds `value`, which is bound here unless it is an immutable variable. */
LambdaVariable *chain_name(LambdaUnit *unit, LambdaChain *chain, Lambda *value, const Shape *shape);
/* Evaluates the operands here, from right to left, and leaves atoms in their place. */
void chain_operands(LambdaUnit *unit, LambdaChain *chain, Lambdas operands);
Lambda *chain_end(LambdaChain *chain, Lambda *last);

#endif
