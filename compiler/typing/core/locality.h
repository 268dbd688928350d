/* Where values may live. A value is global, regional (in the region of some caller) or local (in
 * the current region), which two modes express. Every allocation starts undecided, the places
 * that its value flows to constrain it, and at the end all that are still free go on the stack.
 * A program that never says `local_` can always be solved by making everything global. */
#ifndef INLAY_LOCALITY_H
#define INLAY_LOCALITY_H
#include "compiler/typing/typedtree.h"
#include "compiler/typing/typer.h"

typedef struct {
    Mode *outer; /* local unless the value is global */
    Mode *inner; /* local if the value may be in the current region */
} ValueMode;

/* The ways of escaping, each ending "It cannot be local, because ...". */
#define ESCAPES(X) \
    X(RETURN, "it is returned from the function whose region holds it; exclave_ would allocate " \
              "it in the caller's region") \
    X(TAIL_ARGUMENT, "it is an argument of a tail call, which frees this function's region " \
                     "first; [@nontail] on the call would keep the region") \
    X(TAIL_CALLEE, "it is the function of a tail call, which frees this function's region " \
                   "first; [@nontail] on the call would keep the region") \
    X(ARGUMENT, "it is passed to a function whose parameter is global") \
    X(GLOBAL_RESULT, "it is returned by a function whose type says that its result is global") \
    X(RAISE, "it is raised as an exception") \
    X(MUTABLE, "it is stored in a mutable field") \
    X(GLOBAL_FIELD, "it is stored in a global_ field") \
    X(ARRAY, "it is stored in an array") \
    X(DECLARED, "it is declared global") \
    X(TOPLEVEL, "it becomes part of a module or an object") \
    X(RECURSIVE, "it is part of a recursive value that is not a function") \
    X(LAZY, "it is the result of a lazy expression") \
    X(OBJECT, "objects are global") \
    X(DEFAULT, "it is the default value of a parameter") \
    X(EXCLAVE, "it is used inside exclave_, which has already freed its region")

#define AS_ENUM(id, text) ESCAPE_##id,
typedef enum { ESCAPES(AS_ENUM) ESCAPE_COUNT } Escape;
#undef AS_ENUM

typedef enum {
    BOUNDARY_CLOSURE, /* a function: it captures what it uses, and has a region */
    BOUNDARY_REGION,
    BOUNDARY_EXCLAVE,
    BOUNDARY_GLOBAL, /* a functor, an object, a lazy or a probe, which can use no local value */
} BoundaryKind;

/* What lies between the binding of a variable and a use of it. */
typedef struct Boundary {
    BoundaryKind kind;
    const struct Boundary *outer;
    Mode *closure;
    const char *what; /* of a GLOBAL one: "a lazy expression" */
} Boundary;

typedef struct Locality {
    ValueMode mode;
    const Boundary *home;
} Locality;

typedef struct {
    const Boundary *boundary;
    Mode *escapes[ESCAPE_COUNT];
    VEC(Mode *) prefer_heap, prefer_stack;
    Types casts;
    bool avoids_regions; /* a region would keep [@tail_mod_cons] from making tail calls */
} Regions;

struct Expected;

void locality_init(Typer *typer);
/* Decides every allocation. */
void locality_finish(Typer *typer);

/* A global mode that gives that reason. */
Mode *escape_mode(const Typer *typer, Escape escape);
/* `mode`, unless it is global with no reason of its own. */
Mode *mode_explained(const Typer *typer, Mode *mode, Escape escape);

ValueMode value_mode_global(const Typer *typer, Escape escape);
/* What a place expects when it does not keep the value. */
ValueMode value_mode_any(const Typer *typer);
ValueMode value_mode_new(Typer *typer);
/* A new one that is local only if `bound` is. */
ValueMode value_mode_below(Typer *typer, ValueMode bound);
ValueMode value_mode_join(Typer *typer, ValueMode a, ValueMode b);

static inline ValueMode value_mode_of(Mode *mode)
{
    return (ValueMode){ mode, mode };
}

/* Each enter is matched by a leave. */
void boundary_enter(Typer *typer, Boundary boundary);
void boundary_leave(Typer *typer);

/* For a variable bound here; NULL if it is global. */
Locality *locality_new(Typer *typer, ValueMode mode);
/* The use of a variable, from across any boundaries, once its type is known. */
void locality_use(Typer *typer, const TypedExpr *use, ValueMode expected);
/* A value of mode `actual` flows to where `expected` is needed. Immediates are exempt. */
void locality_flow(Typer *typer, const TypedExpr *value, ValueMode actual, ValueMode expected);
/* Fails with "`problem`" and both reasons unless lower <= upper. */
void locality_require(Typer *typer, Loc loc, Mode *lower, Mode *upper, const char *problem);
/* The mode of a new block that goes to the expected place. */
Mode *locality_allocate(Typer *typer, const struct Expected *expected);
/* Keeps inference alone from making the mode local. */
void locality_prefer_heap(Typer *typer, Mode *mode);

/* The same for every arrow of a type that an unchecked cast, such as Obj.magic, takes or gives. */
void locality_distrust(Typer *typer, Type *type);

#endif
