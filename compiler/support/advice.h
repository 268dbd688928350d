/* What to tell a user who asks for a library that only exists precompiled. */
#ifndef INLAY_ADVICE_H
#define INLAY_ADVICE_H

#define ADVICE_USE_SOURCES \
    "Inlay cannot use precompiled libraries or ppx rewriters. Put a library's sources in the " \
    "workspace, and expand a ppx to source text"

/* A line to append to a message that this module is unbound, if OCaml installs it beside its
 * standard library, as it does Unix. Otherwise "". */
const char *advice_for_missing(const char *name);

#endif
