/* What the parts of translation share. Each function returns a fresh term for its source, and
 * errors leave by diag_fail. Terms are not moved or copied until the unit is complete, because
 * open regions point at the calls and exclaves within them. */
#ifndef INLAY_LAMBDA_TRANSLATOR_H
#define INLAY_LAMBDA_TRANSLATOR_H
#include "compiler/lambda/build.h"
#include "compiler/typing/typedmod.h"
#include "compiler/typing/typer.h"

/* A region of the source. It becomes a LAMBDA_REGION only if something allocates in it. */
typedef struct SourceRegion {
    struct SourceRegion *parent; /* NULL for the caller's */
    bool is_function_body, is_used;
    Lambdas tail_calls, exclaves;
} SourceRegion;

typedef struct {
    LambdaUnit *unit;
    Typer *typer;
    Arena *arena;
    Definition *owner; /* of new sites, and the parent of new definitions */
    SourceRegion *region;
    LambdaChain prelude; /* runs before the rest of the unit */
    Map variables;       /* by Ident */
    Map definitions; /* by the Ident that a definition binds, the name of a type, or an External */
    Map method_joints; /* by a method's Definition: what precedes its name in __FUNCTION__ */
    Map method_ranks;  /* by label: the cell that caches its place in a table */
    Map use_names;     /* by Path */
    Map uses;          /* the pairs of a definition's list and a name in it */
    Map record_shapes; /* by TypeDecl */
    Map caught;        /* the Idents that name an exception being handled */
    Map coerced;       /* by Coercion: the module that it is reading */
    /* Blocks may still await their contents, so no shape may promise any. */
    bool is_in_recursive_value;
} Translator;

/* ---- names.c ---- */

/* A unit's name as people write it: "List" for Stdlib__List, "Lib.Part" for Lib__Part. */
const Symbol *translate_unit_name(Translator *t, const Symbol *unit);
LambdaVariable *translate_binder(Translator *t, const Ident *ident, const Shape *shape);
/* Makes the variables that the pattern binds, and returns their Idents. */
Idents translate_binders(Translator *t, const TypedPattern *pattern);
LambdaVariable *translate_variable(const Translator *t, const Ident *ident);
/* A reference to 0, made once when the unit starts. */
LambdaVariable *translate_unit_cell(Translator *t, const char *name, Loc loc);
Lambda *translate_address(Translator *t, const Address *address, Loc loc);
Lambda *translate_path(Translator *t, Env *env, Namespace space, Path *path, Loc loc);
/* A call of a function of the standard library's internal units. */
Lambda *translate_library_call(Translator *t, Env *env, const char *unit, const char *name,
                               Lambdas arguments, Loc loc);
Path *translate_library_path(Translator *t, Env *env, const char *unit, const char *name, Loc loc);

/* A new definition within the owner. `ident` binds it, or is NULL. */
Definition *translate_define(Translator *t, DefinitionKind kind, const Symbol *name,
                             const Ident *ident, Loc loc, AstHash hash);
/* The definition's name as __FUNCTION__ spells it. */
const char *translate_scope_name(Translator *t, const Definition *definition);

/* ---- uses.c ---- */

/* These add to the owner's `uses`, and the last to its `switches`. */
void translate_note_use(Translator *t, Env *env, Path *path);
void translate_note_type(Translator *t, Env *env, Type *type);
void translate_note_condition(Translator *t, const TypedExpr *condition);

/* ---- layout.c ---- */

const Shape *translate_shape(Translator *t, Env *env, Type *type);
LambdaElements translate_elements(Translator *t, Env *env, Type *array);
LambdaOperands translate_operands(Translator *t, Env *env, Type *type);
/* The parameter of a function type, or NULL if it is none. */
Type *translate_parameter_type(Translator *t, Env *env, Type *function);

/* ---- region.c ---- */

void region_open(Translator *t, SourceRegion *region, bool is_function_body);
Lambda *region_close(Translator *t, Lambda *body, const Shape *shape);
Lambda *translate_in_region(Translator *t, const TypedExpr *expr);
Lambda *translate_exclave(Translator *t, const TypedExpr *inner);
/* Whether an allocation of this mode, which may be NULL, is local. If so the region is used. */
bool region_takes(Translator *t, const Mode *mode);
/* Has the region end before the call, if it is the function's own. */
void region_note_tail_call(Translator *t, Lambda *call);

/* ---- expression.c, data.c ---- */

Lambda *translate_expr(Translator *t, const TypedExpr *expr);
Lambdas translate_exprs(Translator *t, TypedExprs exprs);
Lambda *translate_constant(Translator *t, AstConstant constant);
/* An immutable block, which is a literal if it can be. */
Lambda *translate_block(Translator *t, uint32_t tag, Lambdas fields, const Mode *mode, Loc loc);
Lambda *translate_construct(Translator *t, const TypedExpr *expr);
Lambda *translate_variant(Translator *t, const TypedExpr *expr);
Lambda *translate_array(Translator *t, const TypedExpr *expr);
Lambda *translate_record(Translator *t, const TypedExpr *expr);
Lambda *translate_field(Translator *t, Lambda *record, const LabelDesc *label, const Shape *shape,
                        const Mode *box_mode, Loc loc);
Lambda *translate_set_field(Translator *t, const TypedExpr *expr);
Lambda *translate_lazy(Translator *t, const TypedExpr *expr);
Lambda *translate_force(Translator *t, Env *env, Lambda *value, Loc loc);

/* ---- function.c, apply.c, method.c, external.c, attributes.c ---- */

enum { MAX_PARAMETERS = 125 };

/* What function_enter suspends, until function_leave. */
typedef struct {
    LambdaFunction *function;
    Definition *owner;
    SourceRegion *region;
    SourceRegion callers;
} FunctionScope;

/* Starts a function whose sites `definition` owns. */
LambdaFunction *function_enter(Translator *t, FunctionScope *scope, Definition *definition);
/* The same for a function that has no source of its own. */
LambdaFunction *function_enter_made(Translator *t, FunctionScope *scope, const char *name, Loc loc);
LambdaVariable *function_add_parameter(Translator *t, LambdaFunction *function, const char *name,
                                       const Shape *shape);
Lambda *function_leave(Translator *t, FunctionScope *scope, Lambda *body);

/* `binding` names the function, or is NULL. */
Definition *translate_function_definition(Translator *t, const TypedExpr *expr,
                                          const TypedBinding *binding);
Lambda *translate_function(Translator *t, const TypedExpr *expr, Definition *definition,
                           const AstAttribute *binding_attributes);
Lambda *translate_probe(Translator *t, const TypedExpr *expr);

Lambda *translate_apply(Translator *t, const TypedExpr *expr);
Lambda *translate_send(Translator *t, const TypedExpr *expr);
/* The closure of the method, which `self` must have. */
Lambda *translate_public_method(Translator *t, LambdaVariable *self, int64_t label, Loc loc);

/* One use of an external. */
typedef struct {
    const External *external;
    Env *env;
    Type *type;       /* at this use */
    const Mode *mode; /* of its result, or NULL */
    Loc loc;
    const TypedArgument *arguments; /* NULL unless it is applied in the source */
} ExternalUse;

Lambda *translate_external_call(Translator *t, const ExternalUse *use, Lambdas arguments);
/* A closure of the external. Without a `definition`, the log names it after the primitive. */
Lambda *translate_external_value(Translator *t, ExternalUse use, Definition *definition);

void read_function_attributes(Translator *t, const AstAttribute *list, LambdaFunction *function);
void read_call_attributes(Translator *t, const AstAttribute *list, CallAttributes *attributes);

/* ---- binding.c, recursive.c, cases.c ---- */

/* Where bindings stand: in an expression, in a structure, or in one that runs once. */
typedef enum { BINDING_LOCAL, BINDING_ITEM, BINDING_TOP_LEVEL } BindingPlace;

void translate_bindings(Translator *t, LambdaChain *chain, const TypedBindings *bindings,
                        BindingPlace place);
/* The binding's definition, or NULL if it is part of its owner. */
Definition *translate_binding_definition(Translator *t, const TypedBinding *binding,
                                         BindingPlace place);
Lambda *translate_bound_value(Translator *t, const TypedBinding *binding, Definition *definition,
                              BindingPlace place);
/* Returns what the pattern binds. `loc` is where Match_failure points. */
Idents translate_pattern_binding(Translator *t, LambdaChain *chain, TypedPattern *pattern,
                                 Lambda *value, bool is_partial, Loc loc);
void translate_recursive_bindings(Translator *t, LambdaChain *chain, const TypedBindings *bindings,
                                  BindingPlace place);

typedef struct {
    LambdaVariable *variable;
    Lambda *value;
} RecursiveValue;
typedef VEC(RecursiveValue) RecursiveValues;

Lambda *translate_match(Translator *t, const TypedExpr *expr);
Lambda *translate_try(Translator *t, const TypedExpr *expr);

/* ---- module.c, coercion.c, recursive_modules.c, classes.c ---- */

/* A module path in pieces, such as "Main", ".F" and "(X)", which nested modules share. */
typedef struct Qualifier {
    const struct Qualifier *outer;
    const char *text;
} Qualifier;

typedef struct {
    const Qualifier *path; /* qualifies the names of exceptions; NULL within an expression */
    bool is_top_level;
} ModulePlace;

/* These append what must run first to `chain`, so that a structure's items are not nested. */
Lambda *translate_module(Translator *t, LambdaChain *chain, const TypedModule *module,
                         ModulePlace place);
Lambda *translate_module_binding(Translator *t, LambdaChain *chain,
                                 const TypedModuleBinding *binding, ModulePlace place);
void translate_extension(Translator *t, LambdaChain *chain, const TypedExtension *extension,
                         ModulePlace place);
void translate_include(Translator *t, LambdaChain *chain, const TypedOpen *include,
                       ModulePlace place);
void translate_recursive_modules(Translator *t, LambdaChain *chain, const TypedItem *item,
                                 ModulePlace place);
void translate_classes(Translator *t, LambdaChain *chain, const TypedItem *item, ModulePlace place);
Lambda *translate_object_expr(Translator *t, const TypedExpr *expr);

/* The module that a coercion reads: a block, or a structure whose block is not made. */
typedef struct {
    LambdaVariable *block;
    Idents fields;
} CoercedModule;

Lambda *coerced_field(Translator *t, const CoercedModule *module, uint32_t position);
Lambda *translate_coercion(Translator *t, LambdaChain *chain, const Coercion *coercion,
                           Lambda *module, Loc loc);
/* `coercion` is NULL or one of structures. */
Lambda *translate_structure_block(Translator *t, LambdaChain *chain, const Coercion *coercion,
                                  Idents fields, Loc loc);

#endif
