/* Files under a folder. Everything fails by analyzer_fail, with the file's name. */
#ifndef INLAY_TREE_H
#define INLAY_TREE_H
#include "analyzer/analyzer.h"

const char *tree_current(Analyzer *analyzer);

/* The regular files with this suffix. Links, .git and unreadable folders are passed over. */
Strings tree_find(Analyzer *analyzer, const char *folder, const char *suffix);

void tree_make_parents(Analyzer *analyzer, const char *path);
/* Makes the folders too. */
void tree_write(Analyzer *analyzer, const char *path, Bytes contents);
void tree_remove(Analyzer *analyzer, const char *path);

#endif
