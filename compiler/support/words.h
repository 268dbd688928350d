/* Words as a shell writes them, with nothing expanded. */
#ifndef INLAY_WORDS_H
#define INLAY_WORDS_H
#include "compiler/support/buffer.h"
#include "compiler/support/options.h"

/* Appends the words of `text`: blanks divide them, and quotes and backslashes protect. False if a
 * quote is not closed. */
bool words_split(Arena *arena, const char *text, Strings *words);

/* Adds `word` so that words_split, or a shell, reads it back. */
void buffer_add_word(Buffer *buffer, const char *word);

#endif
