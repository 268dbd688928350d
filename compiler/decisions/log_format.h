/* What the writers and the readers of logs, profiles and replay files agree on. */
#ifndef INLAY_LOG_FORMAT_H
#define INLAY_LOG_FORMAT_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"

#define LOG_SUFFIX ".inlay.jsonl"

enum { LOG_FORMAT = 1, PROFILE_FORMAT = 1 };

/* Hashes are written as 16 hexadecimal digits, and a site's id as UNIT@HASH. */
enum { HASH_DIGITS = 16, ID_SEPARATOR = '@' };

/* False unless `text` is exactly such a hash. */
bool log_parse_hash(Bytes text, uint64_t *hash);

/* Takes the first line off `rest`, without its LF or CRLF. False at the end. */
bool log_next_line(Bytes *rest, Bytes *line);

/* Of the lines of `text`, whichever way they end. */
uint64_t log_digest(Bytes text);

/* A build tool may delete or not cache a file that it does not know of, so a log can travel at
 * the end of its object, where linkers do not look. */
void log_embed(Buffer *object, Bytes log);
/* False if the object carries none. */
bool log_extract(Bytes object, Bytes *log);

#endif
