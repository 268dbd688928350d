/* A compilation unit in the IR: closed code, the groups of functions that share a closure,
 * static data, and the facts known about values across functions. All of it lives in the
 * compiler's arena, imports included. Nothing has a symbol until the unit is finished, so
 * whatever ends up unreferenced, a rejected trial's work for one, leaves no trace. */
#ifndef INLAY_UNIT_H
#define INLAY_UNIT_H
#include "compiler/cps/term.h"
#include "compiler/decisions/decision.h"

typedef struct Unit Unit;
typedef struct Import Import; /* where in a .cmx the rest of something is */

typedef enum { FACT_CONSTANT, FACT_BLOCK, FACT_CLOSURE, FACT_SHAPE } FactKind;

/* What is known of a value, in terms of no variable. NULL is "nothing". Made by fact.h. */
struct Fact {
    FactKind kind;
    uint32_t depth; /* of nested blocks */
    uint64_t hash;  /* equal for equal facts, within one run */
    union {
        Atom *constant;
        struct {
            uint32_t tag, count;
            const Fact **fields; /* NULL entries in a mutable block */
        } block;
        struct {
            Group *group;
            uint32_t index;
        } closure;
        const Shape *shape;
    };
};

typedef enum {
    STATIC_BLOCK, /* with no fields, an empty array */
    STATIC_BOX,   /* fields[0] is the number */
    STATIC_STRING,
    STATIC_CLOSURE, /* one function of a closed group; they share a block */
    STATIC_FOREIGN, /* only a symbol: the runtime's, or the module block of an opaque unit */
} StaticKind;

struct Static {
    StaticKind kind;
    Atom atom;            /* its address */
    const Symbol *symbol; /* set early for a module block, and by finishing for the rest */
    bool is_imported;
    Import *pending; /* if set, static_force fills in `kind` and all that follows */

    bool is_mutable; /* with any field filled at run time, this makes it a root */
    uint32_t tag;
    uint32_t count;
    Atom **fields;      /* constants, or NULL where INIT_STATIC fills it */
    const Fact **facts; /* of the fields filled at run time; NULL if there are none */
    BoxKind box;
    const Symbol *text; /* of a string; for a block, the name that it has in the source, or NULL */
    Group *group;
    uint32_t index;
};

typedef VEC(Code *) Codes;

/* Functions that share one closure block: OCaml's layout, with infix headers. */
struct Group {
    uint32_t function_count;
    Code **functions; /* their parameters and result are values */
    uint32_t slot_count;
    const Fact **assumed; /* by slot: true of every closure of this group */
    /* By function, if every slot is assumed constant: the group is closed, and is never
     * allocated. Otherwise NULL. */
    Static **statics;

    /* A version of a group assumes more of the captured values and has the same layout, so
     * the code of any ancestor accepts its closures. */
    Group *parent;
    Group *family;     /* the first ancestor, or itself */
    const Origin *via; /* the call that this version was made for */
    bool is_shared;    /* its MAKE_CLOSURE has been copied, so `assumed` is frozen */
    bool is_imported;
};

typedef enum {
    ROLE_FUNCTION,
    ROLE_WRAPPER, /* a stub: for a tuple, defaults, unboxing or a partial application */
    ROLE_WORKER,  /* what a wrapper calls */
    ROLE_INITIALISER,
} CodeRole;

typedef enum {
    CODE_CONVERTING, /* no body yet */
    CODE_CONVERTED,
    CODE_DEFERRED, /* a version of `parent`, which gets its body when first needed */
    CODE_SIMPLIFYING,
    CODE_DONE, /* imports too */
} CodeState;

/* What callers may rely on, computed from the body by code_summarise. Exported whole. */
typedef struct {
    uint32_t size;
    uint32_t nested_size; /* of the functions that it defines */
    uint32_t depth;       /* of the longest chain of inlined calls in it */
    bool is_recursive;    /* it still reaches itself through its group */
    bool has_closures;
    bool has_loop;       /* or calls itself */
    bool is_specialised; /* a specialised copy, or its worker */
    bool uses_closure;
    bool retains_closure; /* its closure may outlive the call */
    bool allocates_in_caller_region;
    bool never_returns;
    /* Bit sets over the first 64 parameters and slots. */
    uint64_t invariant_params; /* passed unchanged by its calls to itself */
    uint64_t called_params;    /* called, or handed to something that calls it */
    uint64_t called_slots;
    uint64_t tested_params;   /* its shape would remove a polymorphic operation */
    uint64_t retained_params; /* may outlive the call */
    const Fact *result;       /* of a single result */
} Summary;

struct Code {
    const Symbol *name; /* as people write it */
    const Definition *definition;
    const Site *loop_site;      /* of a recursive function */
    const Origin *partial_site; /* of a partial application's stub: for the call that it makes */
    CodeRole role;
    CodeState state;
    FunctionAttributes attributes;
    /* It receives the closure of function `index` of `group`, even if it is not that function
     * but its worker or a specialised copy. The initialiser has no group. */
    Group *group;
    uint32_t index;
    uint32_t param_count;
    const Shape *result_shape;
    Summary summary;
    Body *body;      /* see code_body */
    Import *pending; /* an imported body that has not been read */
    bool is_imported;
    const Symbol *symbol; /* once the unit is finished; NULL if it is not emitted */

    Code *parent;         /* what it is a version of */
    const Fact **assumed; /* by parameter, in a specialised copy; else NULL */
    const Origin *via;    /* the outermost link of the sites in a version */
    Code *maker;          /* of a version or its worker: the code that asked for it */
    uint32_t offspring;   /* the size of the versions that this one has led to */

    uint32_t use_count; /* mentions of it in the source, outside itself; 0 if exported */

    /* For the log; not exported. */
    Decisions decisions;
    bool was_inlined;
    bool was_inherited; /* a version began as its final body */
    uint32_t size_before;
    const Body *converted; /* the body after closure conversion */
    uint32_t bytes;        /* set by the back end, like `assembly` */
    const char *assembly;  /* under -inlining-report */
};

typedef VEC(Static *) Statics;

struct Unit {
    Compiler *compiler;
    SiteTable *sites;
    const struct Replay *replay; /* or NULL */
    struct Importer *importer;   /* the .cmx files read so far */
    Code *initialiser;
    Static *module_block;
    Codes codes; /* every code made for this unit, in order */

    /* What is emitted, in order; set by finishing. */
    Codes live_codes;
    Statics live_statics;

    Atom *small_ints[256], *zero_word, *zero_float;
    Map warned_sites;        /* by id */
    Map inlined_definitions; /* by the name in a marker */
    Map tagged, words, floats, shared_statics, versions;
};

Unit *unit_new(Compiler *compiler, SiteTable *sites);

Atom *unit_int(Unit *unit, int64_t untagged); /* an OCaml int */
Atom *unit_word(Unit *unit, Kind kind, int64_t word);
Atom *unit_float(Unit *unit, double real);

/* Immutable constants; equal ones are one Static. `fields` is copied. */
Atom *unit_block(Unit *unit, uint32_t tag, Atom *const *fields, uint32_t count);
Atom *unit_box(Unit *unit, BoxKind box, Atom *number);
Atom *unit_string(Unit *unit, const Symbol *text);
Atom *unit_foreign(Unit *unit, const Symbol *symbol);

/* Never shared. A block's fields and facts are NULL. */
Static *static_new(Unit *unit, StaticKind kind, uint32_t count);
/* Reads an imported static's description if need be, and returns it. */
Static *static_force(Unit *unit, Static *data);

/* The caller fills `functions` and `assumed`, then calls group_seal, which gives a closed
 * group its statics. */
Group *group_new(Unit *unit, uint32_t function_count, uint32_t slot_count);
void group_seal(Unit *unit, Group *group);

/* In state CODE_CONVERTING, with a summary that promises nothing. Seal `group` first. */
Code *code_new(Unit *unit, const Definition *definition, Group *group, uint32_t index,
               uint32_t param_count);
/* Its analysed body, read from the .cmx if need be; NULL if it has none yet. */
const Body *code_body(Unit *unit, Code *code);

static inline bool let_ignores_closure(const Let *let)
{
    return let->op == OP_CALL && !let->callee->summary.uses_closure;
}

static inline void unit_note_inlined(Unit *unit, const Symbol *name, const Definition *definition)
{
    void **slot = map_slot(&unit->compiler->arena, &unit->inlined_definitions, MAP_KEY(name));
    if (*slot == NULL)
        *slot = (void *)definition;
}

#endif
