/* The structure that -pack makes. Each unit becomes a module of it, and in their signatures the
 * units' mentions of each other become mentions of those modules. */
#ifndef INLAY_PACKED_UNITS_H
#define INLAY_PACKED_UNITS_H
#include "compiler/typing/unit.h"

TypedModule *type_units_as_modules(Typer *typer, Env *env, PackMembers members, Loc loc);

#endif
