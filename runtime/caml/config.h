/* The machine that C stubs may assume: x86-64 Linux. */
#ifndef CAML_CONFIG_H
#define CAML_CONFIG_H
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifndef CAML_NAME_SPACE
#include "version.h"
#if OCAML_VERSION_MAJOR < 5
#include "compatibility.h"
#endif
#endif

#define ARCH_SIXTYFOUR
#define SIZEOF_PTR 8
#define SIZEOF_LONG 8
#define ARCH_INT64_TYPE long
#define ARCH_UINT64_TYPE unsigned long
#define FLAT_FLOAT_ARRAY
#define ARCH_INTNAT_PRINTF_FORMAT "l"
#define ARCH_INT64_PRINTF_FORMAT "l"

typedef long intnat;
typedef unsigned long uintnat;

/* The largest block that caml_alloc_small accepts. */
#define Max_young_wosize 256

#endif
