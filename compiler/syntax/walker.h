/* What the files of the tree walk share. */
#ifndef INLAY_WALKER_H
#define INLAY_WALKER_H
#include "compiler/support/map.h"
#include "compiler/syntax/walk.h"

typedef struct {
    Arena *arena;
    AstVisitor *visitor;
    Map scope;              /* from a name to its innermost AstBinder */
    VEC(AstBinder *) bound; /* in order, so that a scope is a length of this vector */
    uint32_t pattern_count;
    bool in_expression_or_signature;
} Walker;

static inline void walk_word(Walker *walker, uint64_t word)
{
    if (walker->visitor->word != NULL)
        walker->visitor->word(walker->visitor, word);
}

static inline void walk_symbol(Walker *walker, const Symbol *symbol)
{
    walk_word(walker, symbol == NULL ? 0 : symbol->hash);
}

/* Reports whether an optional part is there. */
static inline bool walk_presence(Walker *walker, const void *part)
{
    walk_word(walker, part != NULL);
    return part != NULL;
}

/* Reports the length of a vector, then loops over its indices. */
#define WALK_EACH(walker, i, vec) \
    for (uint32_t i = (walk_word(walker, (vec).count), 0); i < (vec).count; i++)

/* walk.c */
AstBinder *walk_bind(Walker *walker, const Symbol *name, bool is_local);
void walk_leave_scope(Walker *walker, uint32_t scope);
void walk_begin(Walker *walker);
AstHash walk_end(Walker *walker, bool stands_alone);
void walk_path(Walker *walker, AstNamespace space, const AstPath *path);
/* A path into a signature, as after `with type`: it names nothing in scope. */
void walk_member_path(Walker *walker, const AstPath *path);
void walk_names(Walker *walker, AstNames names);
void walk_label(Walker *walker, AstLabel label);
void walk_attribute(Walker *walker, AstAttribute *attribute);
void walk_attributes(Walker *walker, AstAttribute *list);
/* NULL is allowed. */
void walk_type(Walker *walker, AstType *type);
void walk_types(Walker *walker, AstTypes types);

/* walk_expr.c */
/* Binds its variables as locals, until the caller leaves the scope. */
void walk_pattern(Walker *walker, AstPattern *pattern);
void walk_parameter(Walker *walker, AstParameter *parameter);
void walk_arguments(Walker *walker, AstArguments arguments);
void walk_bindings(Walker *walker, AstBindings bindings, bool is_local);
/* NULL is allowed. */
void walk_expr(Walker *walker, AstExpr *expr);
/* Walks the value as part of the open definition, ends that, and returns its hash. */
AstHash walk_function_and_end(Walker *walker, AstExpr *value);

/* walk_item.c */
void walk_constructor(Walker *walker, AstConstructor *constructor);
void walk_type_parameters(Walker *walker, AstTypeParameters parameters);
void walk_module_expr(Walker *walker, AstModuleExpr *module);
void walk_module_binding(Walker *walker, AstModuleBinding *binding);
void walk_open(Walker *walker, AstOpen *open);
void walk_items(Walker *walker, AstItems items);

/* walk_class.c */
void walk_class_structure(Walker *walker, AstClassStructure *structure);
void walk_class_declaration(Walker *walker, AstClassDeclaration *declaration);

#endif
