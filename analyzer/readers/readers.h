/* The formats of records. docs/log-format.md describes ours, docs/other-compilers.md the rest. */
#ifndef INLAY_READERS_H
#define INLAY_READERS_H
#include "analyzer/build.h"

extern const Reader log_reader, clang_reader, gcc_reader, org_reader;

#endif
