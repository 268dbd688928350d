/* The build supplies the version of the standard library. */
#include "runtime/runtime.h"

const int caml_library_version = OCAML_VERSION;
