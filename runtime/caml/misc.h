/* The annotations that C stubs put on their declarations, and fatal errors. */
#ifndef CAML_MISC_H
#define CAML_MISC_H
#include <stdarg.h>
#include <stdlib.h>

#include "config.h"

#ifdef __cplusplus
#define CAML_BEGIN_DECLARATIONS extern "C" {
#define CAML_END_DECLARATIONS }
#else
#define CAML_BEGIN_DECLARATIONS
#define CAML_END_DECLARATIONS
#endif

#define CAMLprim
#define CAMLexport
#define CAMLextern extern
#define CAMLweakdef __attribute__((weak))
#define Caml_inline static inline
#define CAMLunused __attribute__((unused))
#define CAMLunused_start __attribute__((unused))
#define CAMLunused_end
#define CAMLnoret __attribute__((noreturn))
#define Noreturn CAMLnoret
#define CAMLnoreturn_start
#define CAMLnoreturn_end __attribute__((noreturn))
#define CAMLassert(condition) ((void)0)

typedef size_t asize_t;
typedef char char_os;

CAML_BEGIN_DECLARATIONS
CAMLnoret void caml_fatal_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
CAML_END_DECLARATIONS

#endif
