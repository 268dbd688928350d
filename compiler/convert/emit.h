/* Shorthands over the builder, for lowering Lambda's operations. */
#ifndef INLAY_CONVERT_EMIT_H
#define INLAY_CONVERT_EMIT_H
#include "compiler/convert/converter.h"

/* The place of what is written next. */
void emit_locate(Converter *c, Loc loc);
/* NULL for no site. */
const Origin *emit_origin(Converter *c, const Site *site);
/* The region that a local allocation goes in. */
Atom *emit_region(const Converter *c);

Atom *emit_unit(Converter *c);
/* A KIND_INT constant. */
Atom *emit_raw(Converter *c, int64_t word);
Atom *emit_tag(Converter *c, Atom *raw);
Atom *emit_untag(Converter *c, Atom *tagged);
/* The result has the kind of `a`. */
Atom *emit_word(Converter *c, Op op, Atom *a, Atom *b);
Atom *emit_compare(Converter *c, Condition condition, Atom *a, Atom *b);
Atom *emit_field(Converter *c, Atom *block, uint32_t index, const Shape *shape);
void emit_init_static(Converter *c, Static *block, uint32_t index, Atom *value);

/* `let` lacks its origin and region; its `args` have room for one more. */
Atom *emit_allocation(Converter *c, Let let, Boxing boxing);
Atom *emit_box(Converter *c, BoxKind box, Atom *number, Boxing boxing);
Atom *emit_unbox(Converter *c, BoxKind box, Atom *boxed);
/* These take a number's shape, or NULL for a value that stays as it is. */
Kind unboxed_kind(const Shape *unboxed);
Atom *emit_box_shape(Converter *c, const Shape *unboxed, Atom *atom, Boxing boxing);
Atom *emit_unbox_shape(Converter *c, const Shape *unboxed, Atom *atom);

typedef enum { C_PURE, C_NO_ALLOC, C_ANY } CEffects;

/* A call of the runtime, on values. */
Atom *emit_runtime_call(Converter *c, const char *name, CEffects effects, Atom **args,
                        uint32_t count, const Shape *result);

/* A two-way branch whose arms each give a value: call emit_choice, write the first arm, call
 * emit_otherwise, write the second, and call emit_chosen. */
typedef struct {
    Cont *otherwise, *join;
} Choice;

Choice emit_choice(Converter *c, Atom *condition, const Shape *result);
void emit_otherwise(Converter *c, const Choice *choice, Atom *first);
Atom *emit_chosen(Converter *c, const Choice *choice, Atom *second);

#endif
