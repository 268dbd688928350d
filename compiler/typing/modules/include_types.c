/* Inclusion between declarations of types and of constructors. */
#include "compiler/typing/declaration.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/unify.h"

/* Pairs of types that must be equal, up to one renaming of their variables. */
typedef struct {
    Typer *typer;
    Env *env;
    Types actual, expected;
} Equations;

static void equate(Equations *equations, Type *actual, Type *expected)
{
    vec_push(equations->typer->arena, &equations->actual, actual);
    vec_push(equations->typer->arena, &equations->expected, expected);
}

static bool equate_all(Equations *equations, Types actual, Types expected)
{
    for (uint32_t i = 0; actual.count == expected.count && i < actual.count; i++)
        equate(equations, actual.items[i], expected.items[i]);
    return actual.count == expected.count;
}

static Equations equations_begin(Typer *typer, Env *env, Types actual, Types expected)
{
    Equations equations = { .typer = typer, .env = env };
    equate_all(&equations, actual, expected);
    return equations;
}

static bool hold(const Equations *equations)
{
    return types_equal(equations->typer, equations->env, true, equations->actual,
                       equations->expected);
}

/* ---- Definitions ---- */

static const char *equate_labels(Equations *equations, LabelDescs actual, LabelDescs expected)
{
    Arena *arena = equations->typer->arena;
    for (uint32_t i = 0; i < actual.count && i < expected.count; i++) {
        const LabelDesc *a = actual.items[i], *b = expected.items[i];
        if (a->name != b->name)
            return arena_format(arena, "Field %u is named %s in one and %s in the other.", i + 1,
                                a->name->text, b->name->text);
        if (a->is_mutable != b->is_mutable || a->is_global != b->is_global)
            return arena_format(arena, "The field %s is %s in only one of them.", a->name->text,
                                a->is_mutable != b->is_mutable ? "mutable" : "global_");
        equate(equations, a->type, b->type);
    }
    if (actual.count == expected.count)
        return NULL;
    const LabelDesc *extra =
        actual.count > expected.count ? actual.items[expected.count] : expected.items[actual.count];
    return arena_format(arena, "The field %s is in only one of them.", extra->name->text);
}

static bool is_global_argument(const ConstructorDesc *constructor, uint32_t index)
{
    return constructor->global_arguments != NULL && constructor->global_arguments[index];
}

static bool same_arguments(Equations *equations, const ConstructorDesc *actual,
                           const ConstructorDesc *expected)
{
    if (actual->inline_record != NULL && expected->inline_record != NULL)
        return equate_labels(equations, actual->inline_record->labels,
                             expected->inline_record->labels) == NULL &&
               hold(equations);
    if (actual->inline_record != expected->inline_record ||
        !equate_all(equations, actual->arguments, expected->arguments))
        return false;
    for (uint32_t i = 0; i < actual->arguments.count; i++)
        if (is_global_argument(actual, i) != is_global_argument(expected, i))
            return false;
    return hold(equations);
}

/* The two results may name different types, so only their arguments are compared. */
static bool same_constructor(Typer *typer, Env *env, const ConstructorDesc *actual,
                             const ConstructorDesc *expected)
{
    Equations equations = equations_begin(typer, env, type_repr(actual->result)->constr.arguments,
                                          type_repr(expected->result)->constr.arguments);
    return actual->is_gadt == expected->is_gadt && same_arguments(&equations, actual, expected);
}

static const char *constructors_mismatch(Typer *typer, Env *env, ConstructorDescs actual,
                                         ConstructorDescs expected)
{
    for (uint32_t i = 0; i < actual.count && i < expected.count; i++) {
        const ConstructorDesc *a = actual.items[i], *b = expected.items[i];
        if (a->name != b->name)
            return arena_format(typer->arena, "Constructor %u is %s in one and %s in the other.",
                                i + 1, a->name->text, b->name->text);
        if (!same_constructor(typer, env, a, b))
            return arena_format(typer->arena, "The constructor %s has different types in them.",
                                a->name->text);
    }
    if (actual.count == expected.count)
        return NULL;
    const ConstructorDesc *extra =
        actual.count > expected.count ? actual.items[expected.count] : expected.items[actual.count];
    return arena_format(typer->arena, "The constructor %s is in only one of them.",
                        extra->name->text);
}

const char *type_definition_mismatch(Typer *typer, Env *env, const TypeDecl *actual,
                                     const TypeDecl *expected)
{
    if (actual->kind != expected->kind)
        return "They are different kinds of type.";
    if (actual->is_private && !expected->is_private)
        return "A private type would be revealed.";
    if (actual->is_unboxed != expected->is_unboxed)
        return "Only one of them is unboxed.";
    if (actual->kind == DECL_VARIANT)
        return constructors_mismatch(typer, env, actual->constructors, expected->constructors);
    Equations equations = equations_begin(typer, env, actual->parameters, expected->parameters);
    const char *reason = equate_labels(&equations, actual->labels, expected->labels);
    if (reason != NULL)
        return reason;
    if (!hold(&equations))
        return "The types of their fields differ.";
    return actual->record_repr != expected->record_repr
               ? "Only one of them is stored as unboxed floats."
               : NULL;
}

const char *extension_mismatch(Typer *typer, Env *env, const ConstructorDesc *actual,
                               const ConstructorDesc *expected)
{
    if (actual->is_private && !expected->is_private)
        return "A private constructor would be revealed.";
    Equations equations = { .typer = typer, .env = env };
    equate(&equations, actual->result, expected->result);
    return same_arguments(&equations, actual, expected) ? NULL : "";
}

/* ---- Abbreviations ---- */

static bool fits_private_field(Equations *equations, const RowField *actual,
                               const RowField *expected)
{
    if (actual->kind == ROW_FIELD_EITHER)
        return expected->kind == ROW_FIELD_EITHER && actual->constant == expected->constant &&
               equate_all(equations, actual->conjuncts, expected->conjuncts);
    Type *argument = expected->argument;
    if (expected->kind == ROW_FIELD_EITHER) {
        if (expected->conjuncts.count + expected->constant != 1)
            return false;
        argument = expected->constant ? NULL : expected->conjuncts.items[0];
    }
    if (argument != NULL && actual->argument != NULL)
        equate(equations, actual->argument, argument);
    return expected->kind != ROW_FIELD_ABSENT && (argument == NULL) == (actual->argument == NULL);
}

static bool fits_private_variant(Equations *equations, const Row *actual, const Row *expected)
{
    if (expected->closed && !actual->closed)
        return false;
    for (uint32_t i = 0; i < actual->entries.count; i++) {
        const RowField *field = row_field_repr(actual->entries.items[i].field);
        const RowField *bound = row_find(expected, actual->entries.items[i].tag);
        if (field->kind != ROW_FIELD_ABSENT &&
            (bound != NULL ? !fits_private_field(equations, field, bound) : expected->closed))
            return false;
    }
    for (uint32_t i = 0; i < expected->entries.count; i++) {
        const RowField *field = row_find(actual, expected->entries.items[i].tag);
        if (row_field_repr(expected->entries.items[i].field)->kind == ROW_FIELD_PRESENT &&
            (field == NULL || field->kind != ROW_FIELD_PRESENT))
            return false;
    }
    return hold(equations);
}

static bool fits_private_object(Equations *equations, Methods actual, Methods expected)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i < expected.methods.count; i++) {
        const Method *method = &expected.methods.items[i];
        while (next < actual.methods.count && actual.methods.items[next].name != method->name)
            next++;
        if (next == actual.methods.count)
            return false;
        equate(equations, actual.methods.items[next].type, method->type);
    }
    return hold(equations);
}

/* The rest of a private row has been renamed to the very type that is compared with it. */
static bool ends_row(Type *rest, Path *path)
{
    rest = type_repr(rest);
    return rest->kind == TYPE_CONSTR && rest->constr.path == path;
}

static bool manifest_fits(Typer *typer, Env *env, Path *path, const TypeDecl *actual,
                          const TypeDecl *expected)
{
    Type *own = type_generic_constr(typer, path, actual->parameters);
    Type *type = actual->manifest != NULL ? actual->manifest : own;
    Equations equations = equations_begin(typer, env, actual->parameters, expected->parameters);
    if (expected->is_private && expected->kind == DECL_ABSTRACT) {
        Type *a = type_expand_head(typer, env, actual->is_private ? own : type);
        Type *b = type_expand_head(typer, env, expected->manifest);
        if (a->kind == TYPE_VARIANT && b->kind == TYPE_VARIANT &&
            ends_row(row_repr(typer, b)->more, path))
            return fits_private_variant(&equations, row_repr(typer, a), row_repr(typer, b));
        if (a->kind == TYPE_OBJECT && b->kind == TYPE_OBJECT && ends_row(object_row(b), path))
            return fits_private_object(&equations, object_methods(typer, a),
                                       object_methods(typer, b));
    }
    equate(&equations, type, expected->manifest);
    while (!hold(&equations)) {
        if (!expected->is_private || expected->kind != DECL_ABSTRACT)
            return false;
        type = type_expand_once(typer, env, type_expand_head(typer, env, type), true);
        if (type == NULL)
            return false;
        vec_last(&equations.actual) = type;
    }
    return true;
}

static bool variance_fits(const TypeDecl *actual, const TypeDecl *expected, bool is_opaque)
{
    unsigned upper = VARIANCE_MAY_POSITIVE | VARIANCE_MAY_NEGATIVE;
    for (uint32_t i = 0; i < actual->parameters.count; i++) {
        unsigned a = actual->variance[i], b = expected->variance[i];
        if (is_opaque ? (a & upper & ~b) || (b & VARIANCE_INJECTIVE & ~a)
                      : expected->kind == DECL_OPEN && expected->manifest == NULL &&
                            (a & upper) != (b & upper))
            return false;
    }
    return true;
}

const char *type_decl_mismatch(Typer *typer, Env *env, Path *path, const TypeDecl *actual,
                               const TypeDecl *expected)
{
    if (actual->parameters.count != expected->parameters.count)
        return "They have different numbers of parameters.";
    if (!types_equal(typer, env, true, actual->parameters, expected->parameters))
        return "Their constraints differ.";
    if (expected->manifest != NULL) {
        if (actual->kind == DECL_ABSTRACT && actual->is_private && !expected->is_private &&
            !ends_row(expected->manifest, path))
            return "A private type would be revealed.";
        if (!manifest_fits(typer, env, path, actual, expected))
            return "";
    }
    if (expected->kind != DECL_ABSTRACT) {
        const char *reason = type_definition_mismatch(typer, env, actual, expected);
        if (reason != NULL)
            return reason;
    }
    bool is_abstract = expected->kind == DECL_ABSTRACT && expected->manifest == NULL;
    if (is_abstract && expected->immediacy != IMMEDIATE_UNKNOWN &&
        actual->immediacy != IMMEDIATE_ALWAYS && actual->immediacy != expected->immediacy &&
        (actual->manifest == NULL || !type_is_immediate(typer, env, actual->manifest)))
        return "The first is not an immediate type.";
    TypeKind shown = expected->manifest != NULL ? type_repr(expected->manifest)->kind : TYPE_NIL;
    bool hides_row = expected->is_private && (shown == TYPE_VARIANT || shown == TYPE_OBJECT);
    return variance_fits(actual, expected, is_abstract || hides_row || actual->is_private)
               ? NULL
               : "Their variances differ.";
}
