/* Users' text inside Markdown. Whatever could be read as markup, a link, a mention or an emoji
 * goes in a code span, where it means nothing; overlong text is abridged. Results live in
 * `arena`. */
#ifndef INLAY_MARKDOWN_TEXT_H
#define INLAY_MARKDOWN_TEXT_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"

/* A sentence, in which only the words that need it become code. */
const char *markdown_prose(Arena *arena, const char *text);
/* One code span, or nothing for no text. */
const char *markdown_code(Arena *arena, const char *text);
/* Makes the result of either fit for a cell of a table. */
const char *markdown_cell(Arena *arena, const char *markdown);

/* Adds a fenced block that nothing in `lines`, which are printable and end in a newline, can
 * close. */
void markdown_add_fenced(Buffer *out, const char *language, const char *lines);

#endif
