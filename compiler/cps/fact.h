/* Abstract values. Within a function, a variable's defining let says most of what is known;
 * a Fact is the part that can cross functions and units. Facts are shallow by construction. */
#ifndef INLAY_FACT_H
#define INLAY_FACT_H
#include "compiler/cps/unit.h"

/* In the compiler's arena; NULL if nothing is known. */
const Fact *fact_of(Unit *unit, Atom *atom);
const Fact *fact_constant(Unit *unit, Atom *constant);
const Fact *fact_closure(Unit *unit, Group *group, uint32_t index);
/* Keeps `fields`, which is in the compiler's arena, but forgets those nested too deeply. */
const Fact *fact_block(Unit *unit, uint32_t tag, const Fact **fields, uint32_t count);
const Fact *fact_shape(Unit *unit, const Shape *shape);
/* What holds of both. */
const Fact *fact_join(Unit *unit, const Fact *a, const Fact *b);

bool fact_equal(const Fact *a, const Fact *b);
/* Whether it names a function, itself or in a field. */
bool fact_has_function(Unit *unit, const Fact *fact);

/* The function that `atom` is a closure of, or NULL. */
Code *atom_function(Unit *unit, Atom *atom);
/* The tag of a value that is sure to be a block, or -1. A type of records or strings is no proof:
 * libraries use `Obj.magic 0` as a null of such a type, and test for it. */
int atom_tag(Unit *unit, Atom *atom);
bool atom_is_immediate(const Atom *atom);
/* `number` is the shape of a float or a boxed integer. */
BoxKind box_of_shape(ShapeKind number);
/* Its shape, or what its definition shows. */
ShapeKind atom_shape(Unit *unit, Atom *atom);

/* Bounds of an integer, untagged if it is a value. */
typedef struct {
    int64_t low, high;
} Range;

Range atom_range(const Atom *atom);

#endif
