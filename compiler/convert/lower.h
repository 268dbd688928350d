/* The lowering of builtins and externals to the IR's operations. */
#ifndef INLAY_LOWER_H
#define INLAY_LOWER_H
#include "compiler/convert/emit.h"

/* One application of a primitive, with its operands converted. */
typedef struct {
    const LambdaPrimitive *primitive;
    Atom **args;
    uint32_t count;
    Boxing boxing; /* for what it allocates */
} Operation;

typedef struct Lowering Lowering;

/* How to lower a builtin: a rule, and the rule's parameters. */
struct Lowering {
    Atom *(*rule)(Converter *c, const Operation *operation, const Lowering *lowering);
    Op op;
    Condition condition;
    BoxKind box, from;
    Memory memory;
    bool is_checked;
    int64_t constant;
    const char *function; /* of the runtime */
};

#define RULE(name) \
    static Atom *name(Converter *c, const Operation *operation, const Lowering *lowering)

/* By builtin; the rule is NULL for those that another table has. */
extern const Lowering number_lowerings[BUILTIN_COUNT];
extern const Lowering memory_lowerings[BUILTIN_COUNT];

Atom *lower_external(Converter *c, const Operation *operation);

StoreKind lower_store_kind(const Shape *stored);

#endif
