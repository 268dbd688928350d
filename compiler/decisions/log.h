/* The log of one unit, and the description of its profile counters; docs/log-format.md
 * gives both formats. The compiler fills a LogUnit once the unit is compiled. Nothing here
 * keeps or changes what it is given, and equal units yield equal bytes. */
#ifndef INLAY_LOG_H
#define INLAY_LOG_H
#include "compiler/decisions/decision.h"

/* The part of a function's size that a line of its own source accounts for. Inlined code
 * counts on the line of the outermost call that brought it in. */
typedef struct {
    uint32_t line;
    uint32_t size;
} LogLine;

/* One body inlined into a function, at any depth. The writer merges repeats. */
typedef struct {
    const Symbol *name; /* as in Decision.function */
    const Definition *definition;
    uint32_t size; /* the callee's, when it was inlined */
    bool direct;   /* the call is in the function's own source */
} LogInlined;

/* Equal code must print equally: no stamps, line numbers or addresses. The start of an
 * inlined body is a line that holds `inlined NAME`. */
typedef struct {
    const char *stage; /* "closure_conversion", "simplify", and last "assembly" */
    Bytes text;
} LogStage;

/* One compiled body, emitted or not. For an imported one, only `name`, `definition` (its
 * name, hash and loc), `role`, `size` and `inlined` matter. */
typedef struct {
    const Symbol *name;           /* as in Decision.function: "Vec.dot", "Main.M.add" */
    const Definition *definition; /* the unit's own, for its initialisation code */
    const Origin *copied_at;      /* the call that made this copy; NULL for the original */
    const char *role;             /* NULL, or "wrapper" for a stub in front of the real body */
    const Symbol *symbol;         /* NULL if no code was emitted */
    uint32_t size_before;         /* after closure conversion */
    uint32_t size;                /* final: what callers hold against their limits */
    uint32_t bytes;
    bool allocates_in_caller_region;
    VEC(LogLine) lines; /* in any order; the writer adds up repeats */
    VEC(LogInlined) inlined;
    Symbols c_calls;     /* the C functions that it calls which are not [@@noalloc] */
    Decisions decisions; /* at most one per pass and origin, earlier passes first */
    VEC(LogStage) stages;
} LogFunction;

typedef VEC(LogFunction *) LogFunctions;

typedef struct {
    const Compiler *compiler; /* for the unit's name, flags, policy and source text */
    const Symbol *name;       /* the prefix of its definitions' names: "List" for Stdlib__List */
    Symbols imports;          /* the units that it depends on, as Compiler.unit_name spells them */
    Definitions definitions;
    LogFunctions functions;
    LogFunctions imported; /* the callees from other units that decisions name, once each */
} LogUnit;

/* Appends the whole log. Absolute paths are written relative to the current folder. */
void log_write(const LogUnit *unit, Buffer *out);

/* Appends the line that the runtime copies into a profile ahead of the unit's counts.
 * Counter i counts the executions of `counters[i]`: a call, inlined or not, an allocation,
 * or an iteration of a recursive function. An origin may have several counters. Of `unit`,
 * only the names, definitions and decisions are read. */
void log_describe_counters(const LogUnit *unit, const Origin *const *counters, uint32_t count,
                           Buffer *out);

#endif
