#include "compiler/support/base.h"

/* The makefile recompiles this file alone when any source of the compiler changes. */
const char *build_id(void)
{
    return INLAY_BUILD_ID;
}
