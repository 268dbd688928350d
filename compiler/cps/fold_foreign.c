/* What is known of the runtime's functions: mostly polymorphic comparison and hashing. Obj.repr
 * lets operands of different types meet, so knowing one side tells nothing of the other. */
#include "compiler/cps/fact.h"
#include "compiler/cps/fold.h"
#include "runtime/abi.h"

#include <string.h>

enum { THREE_WAY = -1, HASH = -2, NOT_POLYMORPHIC = -3 };
/* A wider tuple is compared by the runtime, which stops at the first difference. */
enum { MAX_FLAT_WIDTH = 4 };

/* A Condition, or one of the above. */
static int classify(const Let *let)
{
    static const struct {
        const char *name;
        int meaning;
    } functions[] = {
        { "caml_equal", COND_EQ },       { "caml_notequal", COND_NE },
        { "caml_lessthan", COND_LT },    { "caml_lessequal", COND_LE },
        { "caml_greaterthan", COND_GT }, { "caml_greaterequal", COND_GE },
        { "caml_compare", THREE_WAY },   { "caml_hash", HASH },
    };
    if (let->op != OP_C_CALL || (let->arg_count != 2 && let->arg_count != 4))
        return NOT_POLYMORPHIC;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(let->foreign->symbol->text, functions[i].name) == 0)
            return let->arg_count == (functions[i].meaning == HASH ? 4 : 2) ? functions[i].meaning
                                                                            : NOT_POLYMORPHIC;
    return NOT_POLYMORPHIC;
}

bool let_is_polymorphic(const Let *let)
{
    return classify(let) != NOT_POLYMORPHIC;
}

bool let_makes_array(const Let *let)
{
    return let != NULL && let->op == OP_C_CALL && let->arg_count == 2 &&
           (symbol_is(let->foreign->symbol, "caml_make_vect") ||
            symbol_is(let->foreign->symbol, "caml_array_make"));
}

static const Foreign *pure_function(Builder *builder, const char *name)
{
    Compiler *compiler = builder->unit->compiler;
    Foreign *foreign = ARENA_NEW(&compiler->arena, Foreign);
    *foreign = (Foreign){ .symbol = symbol_of(compiler->symbols, name), .is_pure = true };
    return foreign;
}

static Atom *call_pure(Builder *builder, const char *name, Atom *a, Atom *b)
{
    Atom *args[] = { a, b };
    Let let = { .op = OP_C_CALL, .args = args, .arg_count = 2 };
    let.foreign = pure_function(builder, name);
    return builder_let(builder, &let, KIND_VALUE, shape_scalar(SHAPE_IMMEDIATE));
}

static Atom *compare_words(Builder *builder, int meaning, Atom *a, Atom *b)
{
    if (meaning == THREE_WAY)
        return builder_binary(builder, OP_ORDER, 0, KIND_VALUE, a, b);
    return builder_binary(builder, OP_COMPARE, meaning, KIND_VALUE, a, b);
}

static Atom *compare_floats(Builder *builder, int meaning, Atom *a, Atom *b)
{
    Atom *x = builder_unary(builder, OP_UNBOX, BOX_FLOAT, KIND_FLOAT, a);
    Atom *y = builder_unary(builder, OP_UNBOX, BOX_FLOAT, KIND_FLOAT, b);
    if (meaning == THREE_WAY)
        return builder_binary(builder, OP_FORDER, 0, KIND_VALUE, x, y);
    return builder_binary(builder, OP_FCOMPARE, meaning, KIND_VALUE, x, y);
}

static Atom *compare_boxed_integers(Builder *builder, int meaning, ShapeKind shape, Atom *a,
                                    Atom *b)
{
    BoxKind box = box_of_shape(shape);
    Atom *x = builder_unary(builder, OP_UNBOX, box, KIND_INT, a);
    return compare_words(builder, meaning, x, builder_unary(builder, OP_UNBOX, box, KIND_INT, b));
}

static Atom *compare_strings(Builder *builder, int meaning, Atom *a, Atom *b)
{
    Atom *zero = unit_int(builder->unit, 0);
    if (meaning == COND_EQ || meaning == COND_NE)
        return compare_words(builder, meaning ^ 1, call_pure(builder, "caml_string_equal", a, b),
                             zero);
    Atom *order = call_pure(builder, "caml_string_compare", a, b);
    return meaning == THREE_WAY ? order : compare_words(builder, meaning, order, zero);
}

/* The width of an immutable tuple or record whose fields are all immediate; else 0. */
static uint32_t flat_width(Unit *unit, Atom *atom)
{
    const Shape *shape = atom->form == ATOM_VAR ? atom->shape : NULL;
    const Let *made = atom_def(atom, OP_MAKE_BLOCK);
    const Static *data = atom->form == ATOM_STATIC ? static_force(unit, atom->data) : NULL;
    Atom *const *fields = NULL;
    uint32_t width = 0;
    if (made != NULL && made->imm == 0 && !made->is_mutable) {
        fields = made->args;
        width = made->arg_count;
    } else if (data != NULL && data->kind == STATIC_BLOCK && data->tag == 0 && !data->is_mutable) {
        fields = data->fields;
        width = data->count;
    } else if (shape_kind(shape) == SHAPE_TUPLE && shape->fields != NULL) {
        width = shape->field_count;
    }
    for (uint32_t i = 0; i < width; i++) {
        ShapeKind field = fields == NULL      ? shape_kind(shape->fields[i])
                          : fields[i] != NULL ? atom_shape(unit, fields[i])
                                              : SHAPE_ANY;
        if (field != SHAPE_IMMEDIATE)
            return 0;
    }
    return width;
}

static Atom *immediate_field(Builder *builder, Atom *block, uint32_t index)
{
    Let load = { .op = OP_FIELD, .arg_count = 1, .args = &block, .imm = index };
    return builder_let(builder, &load, KIND_VALUE, shape_scalar(SHAPE_IMMEDIATE));
}

/* With no branch: each field's order outweighs those of all the later fields together. */
static Atom *compare_flat(Builder *builder, int meaning, Atom *a, Atom *b, uint32_t width)
{
    bool is_equality = meaning == COND_EQ || meaning == COND_NE;
    Atom *total = NULL;
    for (uint32_t i = 0; i < width; i++) {
        Atom *left = immediate_field(builder, a, i), *right = immediate_field(builder, b, i);
        Atom *difference =
            builder_binary(builder, is_equality ? OP_XOR : OP_ORDER, 0, KIND_VALUE, left, right);
        if (total != NULL && !is_equality)
            total = builder_binary(builder, OP_ADD, 0, KIND_VALUE, total, total);
        total = total == NULL ? difference
                              : builder_binary(builder, is_equality ? OP_OR : OP_ADD, 0, KIND_VALUE,
                                               total, difference);
    }
    return compare_words(builder, meaning, total, unit_int(builder->unit, 0));
}

static Atom *fold_comparison(Builder *builder, Let *let, int meaning)
{
    Atom *a = let->args[0], *b = let->args[1];
    ShapeKind left = atom_shape(builder->unit, a), right = atom_shape(builder->unit, b);
    if (left == SHAPE_IMMEDIATE || right == SHAPE_IMMEDIATE) {
        if (left == right || meaning == COND_EQ || meaning == COND_NE)
            return compare_words(builder, meaning, a, b);
        /* It cannot raise now, and a test of its result against zero needs no call. */
        if (meaning == THREE_WAY && !let->foreign->is_pure) {
            let->foreign = pure_function(builder, "caml_compare");
            builder->folded[SAVING_POLY_COMPARES]++;
        }
        return NULL;
    }
    if (left == SHAPE_FLOAT && right == SHAPE_FLOAT)
        return compare_floats(builder, meaning, a, b);
    if (left == right && left >= SHAPE_INT32 && left <= SHAPE_NATIVEINT)
        return compare_boxed_integers(builder, meaning, left, a, b);
    if (left == SHAPE_STRING && right == SHAPE_STRING)
        return compare_strings(builder, meaning, a, b);
    uint32_t width = flat_width(builder->unit, a);
    if (width > 0 && width <= MAX_FLAT_WIDTH && width == flat_width(builder->unit, b))
        return compare_flat(builder, meaning, a, b, width);
    return NULL;
}

/* caml_hash(meaningful, total, seed, value) reads the value unless its budget is empty. */
static Atom *fold_hash(Builder *builder, const Let *let)
{
    if (atom_range(let->args[0]).low < 1)
        return NULL;
    ShapeKind shape = atom_shape(builder->unit, let->args[3]);
    if (shape != SHAPE_IMMEDIATE && shape != SHAPE_STRING)
        return NULL;
    const char *name = shape == SHAPE_STRING ? "caml_string_hash" : "caml_hash_immediate";
    return call_pure(builder, name, let->args[2], let->args[3]);
}

/* An array is flat if the value that first fills it is a float. */
static const Shape *shape_of_array(Unit *unit, Atom *element)
{
    ShapeKind shape = atom_shape(unit, element);
    if (shape == SHAPE_FLOAT)
        return shape_scalar(SHAPE_FLOAT_ARRAY);
    int tag = atom_tag(unit, element);
    bool is_known = shape != SHAPE_ANY || (tag >= 0 && tag != ABI_TAG_DOUBLE);
    return is_known ? shape_scalar(SHAPE_VALUE_ARRAY) : NULL;
}

static const Symbol *literal_text(Unit *unit, Atom *atom)
{
    const Static *data = atom->form == ATOM_STATIC ? static_force(unit, atom->data) : NULL;
    return data != NULL && data->kind == STATIC_STRING ? data->text : NULL;
}

/* Texts are interned, so equal ones are one symbol. */
static Atom *fold_string_equality(Unit *unit, const Let *let)
{
    if (let->arg_count != 2 || !symbol_is(let->foreign->symbol, "caml_string_equal"))
        return NULL;
    const Symbol *a = literal_text(unit, let->args[0]), *b = literal_text(unit, let->args[1]);
    return a != NULL && b != NULL ? unit_int(unit, a == b) : NULL;
}

Atom *fold_foreign(Builder *builder, Let *let, Result *result)
{
    if (result->shape == NULL && let_makes_array(let))
        result->shape = shape_of_array(builder->unit, let->args[1]);
    int meaning = classify(let);
    if (meaning == NOT_POLYMORPHIC)
        return fold_string_equality(builder->unit, let);
    result->shape = shape_scalar(SHAPE_IMMEDIATE);
    Atom *folded =
        meaning == HASH ? fold_hash(builder, let) : fold_comparison(builder, let, meaning);
    builder->folded[SAVING_POLY_COMPARES] += folded != NULL;
    return folded;
}
