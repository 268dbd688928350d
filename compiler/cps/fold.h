/* The builder's folding rules. Each returns the atom that stands for `let`, which it may
 * write simpler lets to compute, or NULL to keep it. Those that keep it may still put it in
 * canonical form, or learn something of its result. Operands of the wrong sort belong to code
 * that types have ruled out, and are left alone. */
#ifndef INLAY_FOLD_H
#define INLAY_FOLD_H
#include "compiler/cps/builder.h"

/* The variable that the let will bind if it is kept. */
typedef struct {
    Kind kind;
    const Shape *shape;
    const Fact *fact;
} Result;

Atom *fold_word(Builder *builder, Let *let, Kind kind);
Atom *fold_float(Builder *builder, const Let *let);
Atom *fold_block(Builder *builder, Let *let, Result *result);
/* Polymorphic comparison and hashing, where shapes are known. */
Atom *fold_foreign(Builder *builder, Let *let, Result *result);

/* Whether fold_foreign could use the shapes of this let's operands. */
bool let_is_polymorphic(const Let *let);
/* Whether it is Array.make, of a length and an element. `let` may be NULL. */
bool let_makes_array(const Let *let);

#endif
