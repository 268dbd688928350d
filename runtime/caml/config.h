/* The machine that C stubs may assume: x86-64 Linux. */
#ifndef CAML_CONFIG_H
#define CAML_CONFIG_H
#include <stddef.h>
#include <stdint.h>

#define ARCH_SIXTYFOUR
#define FLAT_FLOAT_ARRAY
#define ARCH_INTNAT_PRINTF_FORMAT "l"
#define ARCH_INT64_PRINTF_FORMAT "l"

typedef long intnat;
typedef unsigned long uintnat;

/* The largest block that caml_alloc_small accepts. */
#define Max_young_wosize 256

#endif
