/* The places where a signature depends on more of a module than its name. Walking it forces every
 * item, so this is for rare constructs. */
#ifndef INLAY_MENTIONS_H
#define INLAY_MENTIONS_H
#include "compiler/typing/env.h"

typedef enum {
    MENTION_ALIAS,       /* module A = path */
    MENTION_APPLICATION, /* F(X), within any path */
    MENTION_PACKAGE,     /* (module path) */
} MentionKind;

/* `env` binds the items in scope at the mention. */
typedef void MentionVisitor(void *context, Env *env, MentionKind kind, Path *path);

void module_type_each_mention(Typer *typer, Env *env, ModuleType *type, MentionVisitor *visit,
                              void *context);

#endif
