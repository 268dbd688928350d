/* The state of closure conversion, shared by the files of this folder. */
#ifndef INLAY_CONVERTER_H
#define INLAY_CONVERTER_H
#include "compiler/convert/unrecursify.h"
#include "compiler/convert/usage.h"
#include "compiler/inlining/inliner.h"

typedef enum {
    PLACE_ATOM,
    PLACE_CELL,     /* `atom` is the cell */
    PLACE_STATIC,   /* field `index` of `atom`, a static block */
    PLACE_CAPTURED, /* slot `index` of the current closure */
    PLACE_SIBLING,  /* function `index` of the current closure */
} PlaceKind;

/* A function, while its group is being converted. */
typedef struct {
    Code *code; /* the one with its body */
    SelfUses uses;
    uint32_t outside_mentions; /* 0 if it needs no loop nest of its own */
} Recursion;

/* Where the function being converted finds a Lambda variable. */
typedef struct {
    PlaceKind kind;
    uint32_t index;
    Atom *atom;
    Recursion *recursion; /* of the function that the variable names, or NULL */
    const void *owner;    /* the group, being converted, that gave it this place */
} Place;

typedef struct Region {
    Atom *atom;
    const struct Region *parent;
} Region;

/* The conversion of one body. */
typedef struct Frame {
    Builder builder;
    Inliner inliner;
    const Region *region; /* the innermost one open; NULL stands for the caller's */
    struct Frame *enclosing;
    ArenaMark mark;
} Frame;

typedef struct {
    Unit *unit;
    Arena *arena; /* the compiler's */
    /* A stack: what a body needs while it is written is freed when it is closed. */
    Arena *work;
    Usage usage;
    Place *places; /* by variable */
    Cont **labels;
    Frame *frame;
    Builder *builder; /* the frame's */
    bool logs_allocations;
} Converter;

typedef enum { TO_RETURN, TO_JOIN, TO_BRANCH } DestinationKind;

/* What becomes of a term's value. */
typedef struct {
    DestinationKind kind;
    Cont *target;         /* a join, which drops the value if it has no parameter; or "true" */
    Cont *otherwise;      /* "false" */
    const Shape *unboxed; /* the number that the join takes unboxed, or NULL */
    const Region *region; /* the regions within it are closed on the way */
} Destination;

/* convert.c: bodies, and the top level. */
void converter_open_body(Converter *c, Frame *frame, Code *code);
/* Returns the body, cleaned up and in the compiler's arena, and resumes the enclosing one. */
Body *converter_close_body(Converter *c);
void converter_set_body(Converter *c, Code *code, Body *body);
Atom *convert_module_block(Converter *c);

/* variables.c */
void variable_bind(Converter *c, const LambdaVariable *variable, Atom *value);
Atom *variable_read(Converter *c, const LambdaVariable *variable);
void variable_assign(Converter *c, const LambdaVariable *variable, Atom *value);
/* The number that a cell or a label holds unboxed for the variable, or NULL. */
const Shape *variable_unboxed_shape(const Converter *c, const LambdaVariable *variable);
/* At the top level: stores the value where any function can read it. */
Place variable_new_static_field(Converter *c, const LambdaVariable *variable, Atom *value);
void variable_note_use(Converter *c, const Lambda *mention, bool is_call);

/* expression.c */
Atom *convert_value(Converter *c, const Lambda *term);
/* For a term that runs once and whose value is kept. `variable` may be NULL. */
Atom *convert_top_level_value(Converter *c, const LambdaVariable *variable, const Lambda *term);
/* Leaves no current continuation. */
void convert_into(Converter *c, const Lambda *term, const Destination *destination);
/* From right to left. The array has room for one more. */
Atom **convert_operands(Converter *c, const Lambdas *operands);

/* switch.c: jumps to targets[arm], or to the target after those for `otherwise`. */
void convert_dispatch(Converter *c, const LambdaSwitch *switch_, Atom *scrutinee,
                      Cont *const *targets);

/* closure.c. `use_count` is as in Code. A top-level function captures nothing. */
Atom *convert_function(Converter *c, LambdaFunction *function, uint32_t use_count,
                       bool is_top_level);
void convert_letrec(Converter *c, const LambdaBinding *bindings, uint32_t count);
uint32_t converter_use_count(const Converter *c, const LambdaVariable *variable);

/* primitive.c */
Atom *convert_literal(Converter *c, const LambdaLiteral *literal, const Site *site);
Atom *convert_primitive(Converter *c, const Lambda *term);
/* As static data with this name, or NULL if `term` makes no block that can be. */
Atom *convert_static_block(Converter *c, const Lambda *term, const Symbol *name);

static inline bool converter_is_live(const Converter *c)
{
    return c->builder->current != NULL;
}

#endif
