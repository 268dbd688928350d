#include "compiler/support/advice.h"

#include "compiler/support/base.h"

#include <string.h>

static bool is_among(const char *name, const char *const *names)
{
    while (*names != NULL && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

const char *advice_for_missing(const char *name)
{
    static const char *const system_modules[] = { "Unix",   "UnixLabels", "Str",
                                                  "Thread", "Mutex",      "Condition",
                                                  "Event",  "Dynlink",    NULL };
    static const char *const compiler_modules[] = { "Parsetree",  "Asttypes",     "Ast_mapper",
                                                    "Ast_helper", "Ast_iterator", NULL };
    if (is_among(name, system_modules))
        return "\nHint: OCaml ships this library precompiled, and Inlay has only the standard "
               "library. Put its sources in the workspace, or call C through a stub.";
    if (is_among(name, compiler_modules))
        return "\nHint: Inlay has no compiler-libs, so it cannot build a ppx. Expand the ppx to "
               "source text, and compile that.";
    return "";
}
