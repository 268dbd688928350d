/* What to tell a user who asks for a library that only exists precompiled. */
#ifndef INLAY_ADVICE_H
#define INLAY_ADVICE_H

#define ADVICE_USE_SOURCES \
    "Inlay cannot use precompiled libraries or ppx rewriters. Put a library's sources in the " \
    "workspace, and expand a ppx to source text"

/* A line to append to a message that `name` is missing, if it is a module or an archive that OCaml
 * installs beside its standard library, such as "Unix" or "str.cmxa". Otherwise "". */
const char *advice_for_missing(const char *name);

#endif
