/* -pack: what the compilation of a pack adds to that of any unit. The members stay units of their
 * own, named P.A, each with its log. The pack's .cmx holds theirs whole, and its object theirs. */
#ifndef INLAY_PACK_H
#define INLAY_PACK_H
#include "compiler/cps/link_info.h"
#include "compiler/driver/job.h"
#include "compiler/typing/unit.h"

/* Also puts their folders first in the job's search path. */
PackMembers pack_members(Job *job);
/* Checks the members against each other and against `link`, the pack's own, and adds them to it.
 * Returns their objects. */
Strings pack_link_members(Job *job, PackMembers members, LinkUnit *link);
/* Makes the job's object hold these too. */
void pack_merge_objects(Job *job, Strings objects);

#endif
