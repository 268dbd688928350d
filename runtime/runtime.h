/* What the parts of the runtime share. Every global name begins with caml_, which keeps it apart
 * from the names of users' C code. Primitives have no prototypes unless C calls them too. */
#ifndef INLAY_RUNTIME_H
#define INLAY_RUNTIME_H
#include <stdbool.h>
#include <string.h>

#include "runtime/abi.h"
#include "runtime/caml/alloc.h"
#include "runtime/caml/callback.h"
#include "runtime/caml/custom.h"
#include "runtime/caml/fail.h"
#include "runtime/caml/memory.h"
#include "runtime/caml/signals.h"
#include "runtime/caml/sys.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNUSED __attribute__((unused))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
/* Defines another name for a function of this file. */
#define ALIAS(name, function) extern __typeof__(function) name __attribute__((alias(#function)))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

extern AbiState caml_state;
extern const AbiUnit *const caml_units[];

/* The version of the standard library that the runtime was built with: 41301 for 4.13.1. */
extern const int caml_library_version;
#define LIBRARY_IS_OCAML_5 (caml_library_version >= 50000)

#define DECLARE_EXCEPTION(name, id) extern value caml_exn_##name[];
ABI_EXCEPTIONS(DECLARE_EXCEPTION)
#undef DECLARE_EXCEPTION

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* A growable array outside the heap; all zeros is an empty one. */
#define TABLE(Type) \
    struct { \
        Type *items; \
        size_t count; \
        size_t capacity; \
    }

#define TABLE_RESERVE(table, more) \
    do { \
        if (UNLIKELY((table).count + (more) > (table).capacity)) \
            (table).items = caml_table_grow((table).items, &(table).capacity, \
                                            (table).count + (more), sizeof(*(table).items)); \
    } while (0)

#define TABLE_PUSH(table, ...) \
    do { \
        TABLE_RESERVE(table, 1); \
        (table).items[(table).count] = __VA_ARGS__; \
        (table).count++; \
    } while (0)

/* The collector grows tables too, so exhaustion is fatal. */
void *caml_table_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* Raises Sys_error for errno, after `subject` and a colon unless that is NULL. */
_Noreturn void caml_raise_errno(const char *subject);
value caml_raise_if_exception(value result);

/* Ends the program, after writing its profile. */
_Noreturn void caml_exit(int status);
void caml_profile_write(void);

/* Reads the environment and maps the heap. */
void caml_initialise(char **arguments);
extern char **caml_arguments;
/* The number that $OCAMLRUNPARAM gives a letter, or `absent`. */
size_t caml_runtime_parameter(char letter, size_t absent);
void caml_catch_stack_overflow(void);

/* Work that runs OCaml code, and so waits for an allocation in OCaml code. */
typedef enum { ACTION_SIGNALS, ACTION_FINALISERS, ACTION_COUNT } ActionKind;
/* Safe in a signal handler. */
void caml_request_action(ActionKind kind, void (*run)(void));
bool caml_actions_are_pending(void);

extern const struct custom_operations caml_int32_ops, caml_int64_ops, caml_nativeint_ops;
extern const struct custom_operations caml_ba_ops;

#endif
