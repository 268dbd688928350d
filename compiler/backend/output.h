/* What the functions of a unit are compiled into: the object, and the tables that gather as
 * they are. Everything lives in the compiler's arena. */
#ifndef INLAY_OUTPUT_H
#define INLAY_OUTPUT_H
#include "compiler/backend/machine.h"

#define PROBE_BASE_NAME "_.stapsdt.base"

#define RUNTIME_SYMBOLS(X) \
    X(STATE, "caml_state") \
    X(CALL_GC, "caml_call_gc") \
    X(REMEMBER, "caml_remember") \
    X(APPLY, "caml_apply") \
    X(APPLY_LOCAL, "caml_apply_local") \
    X(CURRY, "caml_curry") \
    X(RAISE, "caml_raise_exn") \
    X(RAISE_NO_TRACE, "caml_raise_notrace") \
    X(RERAISE, "caml_reraise_exn") \
    X(BOUND_ERROR, "caml_ml_array_bound_error") \
    X(INT32_OPERATIONS, "caml_int32_ops") \
    X(INT64_OPERATIONS, "caml_int64_ops") \
    X(NATIVEINT_OPERATIONS, "caml_nativeint_ops") \
    X(PROBE_BASE, PROBE_BASE_NAME)

#define AS_ENUM(id, name) RUNTIME_##id,
typedef enum { RUNTIME_SYMBOLS(AS_ENUM) RUNTIME_SYMBOL_COUNT } RuntimeSymbol;
#undef AS_ENUM

typedef struct {
    const Symbol *name;
    SymbolId semaphore;
} Probe;

typedef struct {
    Unit *unit;
    Compiler *compiler;
    Object *object;
    SymbolId runtime[RUNTIME_SYMBOL_COUNT];
    SymbolId counters_symbol;
    VEC(const Origin *) counters;
    VEC(Probe) probes;
    VEC(SymbolId) roots;
    Map closure_offsets; /* by group */
    Map inlined_names;   /* under -g, from the site of an inlined call to its callee's name */

    /* frame_table.c: the arrays of AbiUnit. */
    Section frames, layouts, frame_locations, debug;
    Map layout_offsets, debug_offsets;

    /* dwarf.c */
    Section line_program;
    VEC(const Symbol *) files;
    Map file_numbers;
    uint32_t line_address, line_number, line_file;
    uint32_t unwind_record, unwind_address;
} Output;

Output *output_new(Unit *unit);

SymbolId output_runtime(Output *output, RuntimeSymbol symbol);
/* A field of the runtime's state. */
Operand output_state(Output *output, int offset);
/* A constant atom as an immediate. */
Operand output_constant(Output *output, const Atom *constant);
/* Read-only memory that holds `bits`; if `is_vector`, twice over and aligned for that. */
Operand output_literal(Output *output, uint64_t bits, bool is_vector);
/* A new profile counter for `origin`. */
Operand output_counter(Output *output, const Origin *origin);

/* The index of the probe with this name, and a note of one of its sites in the code. */
uint32_t output_probe(Output *output, const Symbol *name, bool is_enabled);
void output_probe_site(Output *output, uint32_t probe, uint32_t address);

/* Writes the unit's AbiUnit and its tables, after all code and static data. `description` is
 * that of the profile counters. */
void output_finish(Output *output, Bytes description);
const Symbol *output_table_name(Compiler *compiler, const Symbol *unit_name);

#endif
