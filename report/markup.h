/* Users' text inside HTML and XML, where it must stay text. */
#ifndef INLAY_MARKUP_H
#define INLAY_MARKUP_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"

/* Adds one line as the terminal would show it: \xNN for each byte that is not UTF-8 or that
 * controls the display, and a space for a tab. */
void buffer_add_shown(Buffer *out, Bytes text);

/* The same, safe between tags and in quoted attributes. */
void markup_bytes(Buffer *out, Bytes text);
/* Adds `pattern`, which is markup, with each %s replaced by its argument as text, each %p by
 * its argument percent-encoded as one part of a URL, and each %u by its number. */
void markup_format(Buffer *out, const char *pattern, ...);

/* Percent-encodes all but letters, digits and the characters of `kept`. */
void buffer_add_percent_encoded(Buffer *out, const char *text, const char *kept);

#endif
