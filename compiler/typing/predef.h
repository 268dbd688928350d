/* The types, constructors and exceptions that exist before any unit. */
#ifndef INLAY_PREDEF_H
#define INLAY_PREDEF_H
#include "compiler/typing/signature.h"

/* Name, spelling, and the number of parameters. */
#define PREDEF_TYPES(X) \
    X(INT, "int", 0) \
    X(CHAR, "char", 0) \
    X(STRING, "string", 0) \
    X(BYTES, "bytes", 0) \
    X(FLOAT, "float", 0) \
    X(BOOL, "bool", 0) \
    X(UNIT, "unit", 0) \
    X(EXN, "exn", 0) \
    X(ARRAY, "array", 1) \
    X(LIST, "list", 1) \
    X(OPTION, "option", 1) \
    X(NATIVEINT, "nativeint", 0) \
    X(INT32, "int32", 0) \
    X(INT64, "int64", 0) \
    X(LAZY, "lazy_t", 1) \
    X(EXTENSION_CONSTRUCTOR, "extension_constructor", 0) \
    X(FLOATARRAY, "floatarray", 0) \
    X(EFFECT, "eff", 1) \
    X(CONTINUATION, "continuation", 2)

/* Name, spelling, and the argument. */
#define PREDEF_EXCEPTIONS(X) \
    X(OUT_OF_MEMORY, "Out_of_memory", NOTHING) \
    X(SYS_ERROR, "Sys_error", MESSAGE) \
    X(FAILURE, "Failure", MESSAGE) \
    X(INVALID_ARGUMENT, "Invalid_argument", MESSAGE) \
    X(END_OF_FILE, "End_of_file", NOTHING) \
    X(DIVISION_BY_ZERO, "Division_by_zero", NOTHING) \
    X(NOT_FOUND, "Not_found", NOTHING) \
    X(MATCH_FAILURE, "Match_failure", POSITION) \
    X(STACK_OVERFLOW, "Stack_overflow", NOTHING) \
    X(SYS_BLOCKED_IO, "Sys_blocked_io", NOTHING) \
    X(ASSERT_FAILURE, "Assert_failure", POSITION) \
    X(UNDEFINED_RECURSIVE_MODULE, "Undefined_recursive_module", POSITION)

#define AS_ENUM(id, text, detail) PREDEF_##id,
typedef enum { PREDEF_TYPES(AS_ENUM) PREDEF_TYPE_COUNT } PredefType;
#undef AS_ENUM

typedef struct Predef {
    Path *paths[PREDEF_TYPE_COUNT];
    ConstructorDesc *unit, *nil, *cons, *none, *some;
    SigItems items; /* the types, then the exceptions */
} Predef;

/* Fills `typer->predef`. */
void predef_init(Typer *typer);

Path *predef_path(const Typer *typer, PredefType which);
/* A new node at the current level. */
Type *predef_type(Typer *typer, PredefType which);
Type *predef_apply(Typer *typer, PredefType which, Type *argument);
/* Without expanding abbreviations. */
bool predef_is(const Typer *typer, Type *type, PredefType which);

#endif
