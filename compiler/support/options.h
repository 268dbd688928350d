/* What the command line asks of the passes. The driver fills it; passes only read it. */
#ifndef INLAY_OPTIONS_H
#define INLAY_OPTIONS_H
#include "compiler/support/vec.h"

typedef VEC(const char *) Strings;

typedef enum { LEVEL_O0, LEVEL_CLASSIC, LEVEL_O2, LEVEL_O3 } Level;

/* The inlining policy: field, flag, and the default at -Oclassic, -O2 and -O3. */
#define POLICY_PARAMETERS(X) \
    X(classic_function_size, "-inline-classic-function-size", 25, 12, 12) \
    X(small_function_size, "-inline-small-function-size", 25, 20, 24) \
    X(large_function_size, "-inline-large-function-size", 25, 200, 300) \
    X(threshold, "-inline-threshold", 0, 10, 15) \
    X(max_depth, "-inline-max-depth", 1, 4, 8) \
    X(max_growth, "-inline-max-growth", 2000, 2000, 4000) \
    X(max_specialised_size, "-inline-max-specialised-size", 0, 600, 800) \
    X(max_nest_size, "-inline-max-nest-size", 600, 600, 600) \
    X(call_cost, "-inline-call-cost", 5, 5, 8) \
    X(alloc_cost, "-inline-alloc-cost", 10, 10, 15) \
    X(prim_cost, "-inline-prim-cost", 1, 1, 1) \
    X(branch_cost, "-inline-branch-cost", 3, 3, 4) \
    X(indirect_cost, "-inline-indirect-cost", 20, 20, 40) \
    X(poly_compare_cost, "-inline-poly-compare-cost", 20, 20, 40)

/* A call at the top level is inlined up to this many times the size of a small function. */
enum { INITIALISER_ALLOWANCE = 3 };

#define AS_FIELD(field, flag, classic, o2, o3) double field;
typedef struct {
    POLICY_PARAMETERS(AS_FIELD)
} Policy;
#undef AS_FIELD

typedef struct {
    Level level;
    Policy policy;
    /* What the level alone calls small. Workers go by it, so that the limits of the policy act only
     * through logged decisions, which a replay can force. */
    double usual_small_size;
    bool no_loopify;
    bool inlining_report;
    bool inlining_profile;
    const char *replay_file;
    Strings code_flags; /* the flags that can change generated code, for the log */

    Strings include_dirs; /* the whole search path, in order: ".", -I, the library */
    Strings open_modules;
    const char *pack; /* -for-pack, or NULL */
    bool debug;       /* -g */
    bool unsafe;
    bool no_assert;
    bool no_labels;
    bool no_pervasives;
    bool no_alias_deps;
    bool opaque;
    bool strict_sequence;
    bool recursive_types;

    bool keep_assembly; /* -S */
    bool check_ir;      /* -dcheck */
    bool dump_lambda, dump_raw_flambda, dump_flambda, dump_timings;
} Options;

#endif
