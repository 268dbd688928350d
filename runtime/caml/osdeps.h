/* The system's strings, which on Linux are OCaml's own. */
#ifndef CAML_OSDEPS_H
#define CAML_OSDEPS_H
#include "memory.h"

#define caml_stat_strdup_to_os caml_stat_strdup
#define caml_stat_strdup_of_os caml_stat_strdup
#define caml_copy_string_of_os caml_copy_string

#endif
