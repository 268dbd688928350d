/* Makes the programs that this process starts find inlayc where they look for OCaml's compilers.
 * What that needs is kept in STAND_IN_FOLDER, under the current folder. Fails by analyzer_fail. */
#ifndef INLAY_STAND_INS_H
#define INLAY_STAND_INS_H
#include "analyzer/analyzer.h"

#define STAND_IN_FOLDER "_inlay"
/* Dune builds here unless DUNE_BUILD_DIR is set, so the project's own _build is left as it is. */
#define STAND_IN_DUNE_FOLDER STAND_IN_FOLDER "/build"

/* Sets the environment, such that dune and make recompile everything if the compiler, its flags
 * or a replay file differ from those of the last build that succeeded. Returns their fingerprint.
 */
const char *stand_ins_install(Analyzer *analyzer);

/* Records that a build with this fingerprint succeeded. */
void stand_ins_confirm(Analyzer *analyzer, const char *fingerprint);

#endif
