/* A walk of the whole syntax tree that reports it as a stream of events in source order,
 * and resolves the names of values and modules as far as syntax alone can. The stream
 * holds everything but locations, so different trees give different streams. */
#ifndef INLAY_SYNTAX_WALK_H
#define INLAY_SYNTAX_WALK_H
#include "compiler/support/compiler.h"
#include "compiler/syntax/ast.h"

typedef enum {
    AST_NAMESPACE_VALUE,
    AST_NAMESPACE_MODULE,
    AST_NAMESPACE_MODULE_ALIAS, /* the B of `module A = B` */
    AST_NAMESPACE_OTHER,
} AstNamespace;

/* Where a value's or a module's name is bound. */
typedef struct AstBinder {
    const Symbol *name;
    bool is_local; /* in an expression, not by an item */
    bool is_open;  /* the walk is inside its own recursive definition */
    /* For the visitor to fill. */
    const void *owner;
    uint32_t number;
    /* For the walk. */
    const AstItems *items; /* of a module, when they are in plain sight */
    uint32_t pattern;
    struct AstBinder *shadowed;
} AstBinder;

typedef struct AstVisitor AstVisitor;

/* Every event but `use` may be NULL. */
struct AstVisitor {
    /* A kind, a flag, a count or the hash of a name. */
    void (*word)(AstVisitor *visitor, uint64_t word);
    /* `binder` binds the path's first name, and is NULL if that is free or of another kind. */
    void (*use)(AstVisitor *visitor, AstNamespace space, const AstPath *path, AstBinder *binder);
    void (*bind_local)(AstVisitor *visitor, AstBinder *binder);
    /* Around each definition, whose own name is left out. A definition that `stands_alone`
     * is no part of the one around it. The walk stores the result in the tree. */
    void (*begin_definition)(AstVisitor *visitor);
    AstHash (*end_definition)(AstVisitor *visitor, bool stands_alone);
    /* Bind the submodules of a local module that is opened or included. */
    bool follows_opens;
    /* The value of a literal. */
    void (*literal)(AstVisitor *visitor, uint64_t value);
};

/* Allocates in the compiler's scratch arena, which the caller rewinds. */
void ast_walk(Compiler *compiler, AstUnit *unit, bool is_interface, AstVisitor *visitor);

#endif
