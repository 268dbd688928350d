/* Errors and warnings in OCaml's layout: the location, the quoted line, the message.
 * They gather in `output`, which the driver prints. An error jumps to `escape`, the
 * one landing point, so whatever a pass allocates must belong to an arena. */
#ifndef INLAY_DIAG_H
#define INLAY_DIAG_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"
#include "compiler/support/loc.h"

#include <setjmp.h>

/* Bit N stands for OCaml's warning N. Passes save and restore it around [@warning]. */
typedef struct {
    uint64_t enabled[2];
    uint64_t fatal[2];
} WarningState;

typedef struct {
    jmp_buf escape;
    Buffer output;
    WarningState warnings;
    bool is_muted; /* no warning is enabled, whatever attributes say */
    bool failed;   /* an error or a fatal warning was reported */
    const Symbol *source_name;
    Bytes source; /* quoted by messages located in `source_name` */
    /* The last line quoted, from which the search for the next begins. */
    uint32_t quoted_line;
    size_t quoted_offset;
} Diag;

_Noreturn void diag_fail(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
/* As diag_fail, followed by a second quoted location with its own text. */
_Noreturn void diag_fail_with_note(Diag *diag, Loc loc, const char *message, Loc note_loc,
                                   const char *note);

/* A .ml or .mli becomes the source that messages quote. */
void diag_set_source(Diag *diag, const Symbol *name, Bytes source);

/* `number` is OCaml's. Does nothing when that warning is off. */
void diag_warn(Diag *diag, int number, Loc loc, const char *format, ...) PRINTF_LIKE(4, 5);
bool diag_warning_enabled(const Diag *diag, int number);

/* "unused-var" for 26; NULL for a number that OCaml does not use. */
const char *warning_name(int number);
/* OCaml's defaults. */
WarningState warnings_default(void);
/* Applies the argument of -w, or of -warn-error when `fatal`. False if malformed. */
bool warnings_parse(WarningState *state, const char *specification, bool fatal);

/* Applies the argument of -alert. The only alert is "deprecated", which is warning 3. */
void alerts_parse(WarningState *state, const char *specification);

#endif
