/* Writing a .cmx: the unit's link information, and what other units may know of its values
 * and functions. The bytes are the same with or without logging. */
#ifndef INLAY_EXPORT_H
#define INLAY_EXPORT_H
#include "compiler/cps/link_info.h"
#include "compiler/cps/unit.h"

/* The contents of the .cmx of a finished unit, in the compiler's arena. Call it before the
 * back end changes any body. The caller sets `link->interfaces` and `link->link_all`; this
 * fills in the rest. Under -opaque only the link information is written. */
Bytes export_unit(Unit *unit, LinkUnit *link);

#endif
