/* Reads inlayc's logs, as docs/log-format.md describes them. */
#ifndef INLAY_LOG_READER_H
#define INLAY_LOG_READER_H
#include "analyzer/build.h"

extern const Reader log_reader;

#endif
