/* The vocabulary of decisions, shared by the compiler and the analyzer. Keys are
 * stored in logs: add rows freely, but never rename or remove one. */
#ifndef INLAY_REASONS_H
#define INLAY_REASONS_H
#include "compiler/support/base.h"

#define SITE_KINDS(X) \
    X(CALL, "call") \
    X(LOOP, "loop") \
    X(ALLOC, "alloc")

/* A "unit" is the unit's own initialisation code. */
#define DEFINITION_KINDS(X) \
    X(UNIT, "unit") \
    X(FUNCTION, "function") \
    X(VALUE, "value") \
    X(MODULE, "module") \
    X(TYPE, "type") \
    X(INTERFACE, "interface")

#define PASSES(X) \
    X(SIMPLIF, "simplif") \
    X(CLOSURE_CONVERSION, "closure_conversion") \
    X(SIMPLIFY, "simplify")

#define OUTCOMES(X) \
    X(INLINED, "inlined", SITE_CALL) \
    X(SPECIALISED, "specialised", SITE_CALL) \
    X(NOT_INLINED, "not_inlined", SITE_CALL) \
    X(LOOPIFIED, "loopified", SITE_LOOP) \
    X(NOT_LOOPIFIED, "not_loopified", SITE_LOOP) \
    X(REMOVED, "removed", SITE_ALLOC) \
    X(STATIC, "static", SITE_ALLOC) \
    X(STACK, "stack", SITE_ALLOC) \
    X(HEAP, "heap", SITE_ALLOC)

/* The classes of operation whose removal earns a benefit: name, key, policy field. */
#define SAVINGS(X) \
    X(CALLS, "calls", call_cost) \
    X(ALLOCATIONS, "allocations", alloc_cost) \
    X(PRIMITIVES, "primitives", prim_cost) \
    X(BRANCHES, "branches", branch_cost) \
    X(INDIRECT_CALLS, "indirect_calls", indirect_cost) \
    X(POLY_COMPARES, "poly_compares", poly_compare_cost)

#define CALL_REASONS(X) \
    X(FORCED, "forced", "a replay file forced the outcome") \
    X(DISABLED, "disabled", "a flag turns this optimisation off") \
    X(LOCAL_HANDLER, "local_handler", "every call to the local function ends the same scope") \
    X(LOCAL_SINGLE_USE, "local_single_use", "the local function is called once") \
    X(CLASSIC_SMALL, "classic_small", "the body is small enough to inline on sight") \
    X(CLASSIC_TOO_LARGE, "classic_too_large", "the body is too large to inline on sight") \
    X(CLASSIC_HAS_CLOSURES, "classic_has_closures", "the body defines functions of its own") \
    X(CLASSIC_NO_COPIES, "classic_no_copies", "only Simplify makes specialised copies") \
    X(STUB, "stub", "the callee is a wrapper made by the compiler") \
    X(WRAPPER_CALL, "wrapper_call", "a wrapper only passes its arguments on") \
    X(ALWAYS_ATTRIBUTE, "always_attribute", "the definition has [@inline]") \
    X(INLINED_ATTRIBUTE, "inlined_attribute", "the call has [@inlined]") \
    X(UNROLLED, "unrolled", "an attribute asks for unrolling") \
    X(SMALL, "small", "the body is small") \
    X(SOLE_CALLER, "sole_caller", "this is the function's only use") \
    X(INITIALISER, "initialiser", "at the top level, what it builds can become static data") \
    X(FUNCTOR, "functor", "the functor is applied at the top level") \
    X(BENEFICIAL, "beneficial", "the benefit pays for the size") \
    X(KNOWN_ARGUMENT, "known_argument", "a copy is specialised on a known function argument") \
    X(SPECIALISE_ATTRIBUTE, "specialise_attribute", "an attribute asks for specialisation") \
    X(NEVER_ATTRIBUTE, "never_attribute", "the definition has [@inline never]") \
    X(NEVER_INLINED_ATTRIBUTE, "never_inlined_attribute", "the call has [@inlined never]") \
    X(COLD, "cold", "the callee has [@cold], or the call only leads to a raise") \
    X(RECURSIVE, "recursive", "the callee is recursive") \
    X(LOOP_NEST, "loop_nest", "the callee is a part of its caller's loop nest") \
    X(LOOP_JUMP, "loop_jump", "the tail call became a loop's jump") \
    X(TOO_LARGE, "too_large", "the body is too large") \
    X(NOT_BENEFICIAL, "not_beneficial", "the benefit does not pay for the size") \
    X(TOO_DEEP, "too_deep", "the depth limit was reached") \
    X(GROWTH_LIMIT, "growth_limit", "the caller has used up its growth budget") \
    X(UNROLL_LIMIT, "unroll_limit", "the requested unrolling is complete") \
    X(PARTIAL_APPLICATION, "partial_application", "the call has too few arguments") \
    X(PROBE_HANDLER, "probe_handler", "the callee is a probe's handler") \
    X(OPAQUE, "opaque", "the callee's unit was compiled with -opaque, or has no .cmx") \
    X(UNKNOWN_PARAMETER, "unknown_parameter", "the callee is a parameter") \
    X(UNKNOWN_CAPTURED, "unknown_captured", "the callee is a captured variable") \
    X(UNKNOWN_FIELD, "unknown_field", "the callee is read from a data structure") \
    X(UNKNOWN_RESULT, "unknown_result", "the callee is the result of another call") \
    X(UNKNOWN_JOIN, "unknown_join", "the callee depends on the branch taken") \
    X(UNKNOWN_CALLEE, "unknown_callee", "the callee is not known here")

#define LOOP_REASONS(X) \
    X(TAIL_RECURSIVE, "tail_recursive", "every use of itself is a tail call") \
    X(PARTLY_TAIL_RECURSIVE, "partly_tail_recursive", "its tail calls loop; other uses remain") \
    X(MUTUALLY_TAIL_RECURSIVE, "mutually_tail_recursive", "its group becomes one loop nest") \
    X(EXPOSED_TAIL_CALL, "exposed_tail_call", "inlining exposed a self tail call") \
    X(LOOP_ATTRIBUTE, "loop_attribute", "the definition has [@loop]") \
    X(LOOP_NEVER_ATTRIBUTE, "loop_never_attribute", "the definition has [@loop never]") \
    X(NON_TAIL_CALL, "non_tail_call", "it calls itself outside tail position") \
    X(CALL_UNDER_HANDLER, "call_under_handler", "it calls itself under an exception handler") \
    X(ESCAPES, "escapes", "it uses itself as a value") \
    X(CAPTURED, "captured", "an inner function captures it") \
    X(NEST_TOO_LARGE, "nest_too_large", "a loop nest of its group would copy too much code") \
    X(NOT_RECURSIVE, "not_recursive", "no use of itself is left once its body is folded") \
    X(MUTUAL_RECURSION, "mutual_recursion", "it recurses only through other functions")

#define ALLOC_REASONS(X) \
    X(UNUSED, "unused", "nothing needs the block once its fields are known") \
    X(CONSTANT, "constant", "every field is a constant") \
    X(TOP_LEVEL, "top_level", "it is built once, when its unit is initialised") \
    X(LOCAL_MODE, "local_mode", "its type shows that it does not outlive its region") \
    X(DOES_NOT_ESCAPE, "does_not_escape", "it cannot outlive the call") \
    X(RETURNED, "returned", "it is returned or raised") \
    X(STORED, "stored", "it is stored in another block") \
    X(PASSED, "passed", "it is passed to a call") \
    X(JOINED, "joined", "it meets other values at a join or in a loop") \
    X(NEEDED, "needed", "the program uses the block itself")

#define REASONS(X) CALL_REASONS(X) LOOP_REASONS(X) ALLOC_REASONS(X)

#define AS_ENUM(id, key) SITE_##id,
typedef enum { SITE_KINDS(AS_ENUM) } SiteKind;
#undef AS_ENUM
enum { SITE_KIND_COUNT = SITE_ALLOC + 1 };

#define AS_ENUM(id, key) DEFINITION_##id,
typedef enum { DEFINITION_KINDS(AS_ENUM) } DefinitionKind;
#undef AS_ENUM

#define AS_ENUM(id, key) PASS_##id,
typedef enum { PASSES(AS_ENUM) } Pass;
#undef AS_ENUM

#define AS_ENUM(id, key, kind) OUTCOME_##id,
typedef enum { OUTCOMES(AS_ENUM) } Outcome;
#undef AS_ENUM

#define AS_ENUM(id, key, cost) SAVING_##id,
enum { SAVINGS(AS_ENUM) SAVING_COUNT };
#undef AS_ENUM

#define AS_ENUM(id, key, text) REASON_##id,
typedef enum { REASONS(AS_ENUM) } Reason;
#undef AS_ENUM

const char *site_kind_key(SiteKind site_kind);
const char *definition_kind_key(DefinitionKind definition_kind);
const char *pass_key(Pass pass);
const char *outcome_key(Outcome outcome);
const char *saving_key(int saving);
const char *reason_key(Reason reason);
const char *reason_text(Reason reason);
SiteKind outcome_kind(Outcome outcome);

/* False for a key that this release does not know. */
bool site_kind_parse(const char *key, SiteKind *site_kind);
bool definition_kind_parse(const char *key, DefinitionKind *definition_kind);
bool pass_parse(const char *key, Pass *pass);
bool outcome_parse(const char *key, Outcome *outcome);
bool reason_parse(const char *key, Reason *reason);

#endif
