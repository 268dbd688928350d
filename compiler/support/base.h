/* What every file assumes: fixed-width integers and the checks of our own
 * mistakes. A failed check aborts; bad input gets a diagnostic instead. */
#ifndef INLAY_BASE_H
#define INLAY_BASE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INLAY_VERSION "0.1.0"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

_Noreturn void internal_error(const char *file, int line, const char *what);

/* Returns what malloc or its kin returned; NULL ends the process with status 2. */
void *checked_memory(void *memory);

/* Sixteen hex digits that identify the compiler's sources. */
const char *build_id(void);

#define UNREACHABLE() internal_error(__FILE__, __LINE__, "unreachable code")
#define CHECK(condition) ((condition) ? (void)0 : internal_error(__FILE__, __LINE__, #condition))

#endif
