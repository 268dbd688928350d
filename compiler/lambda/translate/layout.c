/* What types tell the optimiser: shapes, and the specialisation of arrays and comparisons. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/representation.h"
#include "compiler/typing/scheme.h"
#include "compiler/typing/type.h"

/* Larger blocks are not worth unboxing. */
enum { MAX_SHAPE_FIELDS = 16, MAX_SHAPE_DEPTH = 2 };

static bool has_only_constant_tags(Translator *t, Type *variant)
{
    const Row *row = row_repr(t->typer, variant);
    for (uint32_t i = 0; row->closed && i < row->entries.count; i++) {
        const RowField *field = row_field_repr(row->entries.items[i].field);
        if (field->kind == ROW_FIELD_PRESENT ? field->argument != NULL
                                             : field->kind == ROW_FIELD_EITHER && !field->constant)
            return false;
    }
    return row->closed;
}

/* `type` and `decl` come from type_representation. */
static ShapeKind scalar_kind(Translator *t, Type *type, const TypeDecl *decl)
{
    static const struct {
        PredefType type;
        ShapeKind kind;
    } predefined[] = {
        { PREDEF_INT, SHAPE_IMMEDIATE },
        { PREDEF_CHAR, SHAPE_IMMEDIATE },
        { PREDEF_FLOAT, SHAPE_FLOAT },
        { PREDEF_INT32, SHAPE_INT32 },
        { PREDEF_INT64, SHAPE_INT64 },
        { PREDEF_NATIVEINT, SHAPE_NATIVEINT },
        { PREDEF_STRING, SHAPE_STRING },
        { PREDEF_BYTES, SHAPE_STRING },
        { PREDEF_FLOATARRAY, SHAPE_FLOAT_ARRAY },
    };
    if (type->kind == TYPE_VARIANT)
        return has_only_constant_tags(t, type) ? SHAPE_IMMEDIATE : SHAPE_ANY;
    if (decl == NULL)
        return SHAPE_ANY;
    if (decl->immediacy != IMMEDIATE_UNKNOWN ||
        (decl->kind == DECL_VARIANT && decl->block_count == 0 && !decl->is_unboxed))
        return SHAPE_IMMEDIATE;
    for (size_t i = 0; decl->kind == DECL_ABSTRACT && i < COUNT_OF(predefined); i++)
        if (type->constr.path == predef_path(t->typer, predefined[i].type))
            return predefined[i].kind;
    return SHAPE_ANY;
}

static ShapeKind scalar_kind_of(Translator *t, Env *env, Type *type)
{
    TypeDecl *decl;
    type = type_representation(t->typer, env, type, &decl);
    return scalar_kind(t, type, decl);
}

LambdaElements translate_elements(Translator *t, Env *env, Type *array)
{
    TypeDecl *decl;
    array = type_representation(t->typer, env, array, &decl);
    if (predef_is(t->typer, array, PREDEF_FLOATARRAY))
        return ELEMENTS_FLOAT;
    if (!predef_is(t->typer, array, PREDEF_ARRAY))
        return ELEMENTS_UNKNOWN;
    Type *element = array->constr.arguments.items[0];
    translate_note_type(t, env, element);
    ShapeKind kind = scalar_kind_of(t, env, element);
    if (kind == SHAPE_IMMEDIATE || kind == SHAPE_FLOAT)
        return kind == SHAPE_FLOAT ? ELEMENTS_FLOAT : ELEMENTS_IMMEDIATE;
    return type_may_be_float(t->typer, env, element) ? ELEMENTS_UNKNOWN : ELEMENTS_NOT_FLOAT;
}

LambdaOperands translate_operands(Translator *t, Env *env, Type *type)
{
    static const LambdaOperands operands[SHAPE_FLOAT_RECORD + 1] = {
        [SHAPE_IMMEDIATE] = OPERANDS_IMMEDIATE, [SHAPE_FLOAT] = OPERANDS_FLOAT,
        [SHAPE_STRING] = OPERANDS_STRING,       [SHAPE_INT32] = OPERANDS_INT32,
        [SHAPE_INT64] = OPERANDS_INT64,         [SHAPE_NATIVEINT] = OPERANDS_NATIVEINT,
    };
    translate_note_type(t, env, type);
    return operands[scalar_kind_of(t, env, type)];
}

Type *translate_parameter_type(Translator *t, Env *env, Type *function)
{
    function = type_expand_head(t->typer, env, function);
    return function->kind == TYPE_ARROW ? function->arrow.parameter : NULL;
}

static const Shape *shape_at(Translator *t, Env *env, Type *type, int depth);

static Shape *new_block_shape(Translator *t, ShapeKind kind, uint32_t count)
{
    Arena *arena = &t->unit->compiler->arena;
    Shape *shape = ARENA_NEW(arena, Shape);
    *shape = (Shape){ kind, count, NULL };
    if (kind == SHAPE_TUPLE)
        shape->fields = ARENA_ARRAY(arena, const Shape *, count);
    return shape;
}

static const Shape *tuple_shape(Translator *t, Env *env, Types items, int depth)
{
    if (items.count > MAX_SHAPE_FIELDS)
        return NULL;
    Shape *shape = new_block_shape(t, SHAPE_TUPLE, items.count);
    for (uint32_t i = 0; i < items.count; i++)
        shape->fields[i] = shape_at(t, env, items.items[i], depth + 1);
    return shape;
}

static const Shape *record_shape(Translator *t, Env *env, const TypeDecl *decl, int depth)
{
    LabelDescs labels = decl->labels;
    if (labels.count > MAX_SHAPE_FIELDS ||
        (decl->record_repr != RECORD_BOXED && decl->record_repr != RECORD_FLOAT))
        return NULL;
    for (uint32_t i = 0; i < labels.count; i++)
        if (labels.items[i]->is_mutable)
            return NULL;
    /* An equation may hold here and not at the type's next use. */
    bool is_shared = !env_has_equations(env);
    uint64_t key = MAP_KEY(decl) + (uint64_t)depth;
    Shape *shape = is_shared ? map_get(&t->record_shapes, key) : NULL;
    if (shape != NULL)
        return shape;
    bool is_flat = decl->record_repr == RECORD_FLOAT;
    shape = new_block_shape(t, is_flat ? SHAPE_FLOAT_RECORD : SHAPE_TUPLE, labels.count);
    for (uint32_t i = 0; !is_flat && i < labels.count; i++)
        shape->fields[i] = shape_at(t, env, labels.items[i]->type, depth + 1);
    if (is_shared)
        map_put(t->arena, &t->record_shapes, key, shape);
    return shape;
}

static const Shape *shape_at(Translator *t, Env *env, Type *type, int depth)
{
    TypeKind written = type_repr(type)->kind;
    if (written == TYPE_VAR || written == TYPE_ARROW)
        return NULL;
    TypeDecl *decl;
    type = type_representation(t->typer, env, type, &decl);
    if (predef_is(t->typer, type, PREDEF_ARRAY)) {
        LambdaElements elements = translate_elements(t, env, type);
        if (elements == ELEMENTS_UNKNOWN)
            return NULL;
        return shape_scalar(elements == ELEMENTS_FLOAT ? SHAPE_FLOAT_ARRAY : SHAPE_VALUE_ARRAY);
    }
    if (depth < MAX_SHAPE_DEPTH && !t->is_in_recursive_value) {
        if (type->kind == TYPE_TUPLE)
            return tuple_shape(t, env, type->tuple, depth);
        if (decl != NULL && decl->kind == DECL_RECORD)
            return record_shape(t, env, decl, depth);
    }
    return shape_scalar(scalar_kind(t, type, decl));
}

const Shape *translate_shape(Translator *t, Env *env, Type *type)
{
    return shape_at(t, env, type, 0);
}
