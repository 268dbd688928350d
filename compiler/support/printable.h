/* Showing arbitrary bytes as text that a terminal will not act on. */
#ifndef INLAY_PRINTABLE_H
#define INLAY_PRINTABLE_H
#include "compiler/support/buffer.h"

/* The length of the well-formed UTF-8 character that begins the text, or 0. */
size_t utf8_character_length(const char *text, size_t length);

/* Adds the text, with \xNN for each byte that is not UTF-8 and for each control character
 * but newline and tab. */
void buffer_add_printable(Buffer *buffer, const char *text, size_t length);

#endif
