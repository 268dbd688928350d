#include "compiler/support/advice.h"

#include "compiler/support/base.h"

#include <string.h>

const char *advice_for_missing(const char *name)
{
    static const char *const names[] = { "Unix", "UnixLabels", "Str", "Thread", "Dynlink" };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return "\nHint: OCaml ships this library precompiled, and Inlay has only the standard "
                   "library. Put its sources in the workspace, or call C through a stub.";
    return "";
}
