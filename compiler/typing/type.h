/* Building, walking and changing type graphs, with no need of an environment. New nodes are
 * at the current level. Vectors passed in are kept, not copied. */
#ifndef INLAY_TYPE_H
#define INLAY_TYPE_H
#include "compiler/typing/typer.h"

/* `count` NULL slots to fill in. */
Types types_new(Typer *typer, uint32_t count);
Types types_fresh(Typer *typer, uint32_t count);
Types types_one(Typer *typer, Type *type);
bool types_contain(Types types, Type *type);

/* A node whose contents the caller fills in. */
Type *type_new(Typer *typer, TypeKind kind, int32_t level);
Type *type_var(Typer *typer);
Type *type_arrow(Typer *typer, AstLabel label, Type *parameter, Mode *parameter_mode, Type *result,
                 Mode *return_mode);
Type *type_tuple(Typer *typer, Types items);
Type *type_constr(Typer *typer, Path *path, Types arguments);
Type *type_poly(Typer *typer, Type *body, Types variables);
Type *type_object(Typer *typer, Type *fields);
Type *type_field(Typer *typer, const Symbol *name, Presence *presence, Type *type, Type *rest);
Type *type_variant(Typer *typer, Row row);

bool label_equal(AstLabel a, AstLabel b);

/* type_repr, which also shortens the links that it follows when nothing can undo them. */
Type *type_find(const Typer *typer, Type *type);

/* These changes are on the trail. Linking keeps a variable's name where it can. */
void type_link(Typer *typer, Type *from, Type *to);
void type_set_level(Typer *typer, Type *type, int32_t level);
void presence_link(Typer *typer, Presence *from, Presence *to);

/* Calls `visit` on each direct child, not yet through type_repr. */
typedef void TypeVisitor(void *context, Type *child);
void type_each_child(Type *type, TypeVisitor *visit, void *context);
void types_each(Types types, TypeVisitor *visit, void *context);

/* Gives `copy` the shape of `type`, with each child replaced by `map`'s result. Paths and modes
 * are kept, and so are undecided presences and row fields that hold no type. A variant is
 * flattened, and its `more` mapped like any child. */
typedef Type *TypeMapper(void *context, Type *child);
void type_map_children(Typer *typer, Type *type, Type *copy, TypeMapper *map, void *context);

/* A walk takes a fresh mark and visits each node once. A walk begun inside another makes the
 * outer one revisit nodes; expansion does not walk. `copy_mark` and `copy` serve copiers alike. */
static inline uint32_t type_new_mark(Typer *typer)
{
    return ++typer->last_mark;
}

static inline bool type_visit(Type *type, uint32_t mark)
{
    if (type->mark == mark)
        return false;
    type->mark = mark;
    return true;
}

/* In order of first occurrence, row variables of non-static rows included. */
Types type_free_variables(Typer *typer, Type *type);
/* Whether the node `part` can be reached from `type`. */
bool type_contains(Typer *typer, Type *type, Type *part);
/* Settles every unknown mode in the type as global, as in an interface. */
void type_default_modes(Typer *typer, Type *type);

/* ---- Rows ---- */

/* The whole row of a variant type, with everything that it has gained. */
const Row *row_repr(Typer *typer, Type *variant);
const Row *row_flatten(Typer *typer, const Row *row);
/* The last link of the row's chain, whose flags and name are those of the whole. */
const Row *row_last(const Row *row);
/* The variable, or other type, that ends the row. */
Type *row_more(const Row *row);
/* Through row_field_repr; NULL if the flattened row has no such entry. */
RowField *row_find(const Row *row, const Symbol *tag);
/* The same for any type, which need not be flattened. */
RowField *variant_find(Typer *typer, Type *variant, const Symbol *tag);
/* Every tag of a source or an interface enters its first row through this. */
RowEntry row_entry(Typer *typer, const Symbol *tag, RowField *field);
/* Whether `type` is a variant in which the tag is present, in that form. Sets `*argument`. */
bool variant_has_tag(Typer *typer, Type *type, const Symbol *tag, bool has_argument,
                     Type **argument);
/* Closed, with no undecided field. */
bool row_is_static(const Row *row);
bool row_is_fixed(const Row *row);
void row_entries_sort(RowEntries entries);
RowField *row_field_present(Typer *typer, Type *argument);
RowField *row_field_either(Typer *typer, bool constant, Types conjuncts, bool matched);
/* An undecided field with these conjuncts, which `is_shared` ties to the fate of `field`. */
RowField *row_field_copy(Typer *typer, RowField *field, Types conjuncts, bool is_shared);
/* Decides, or refines, an undecided field. The change is on the trail. */
void row_field_link(Typer *typer, RowField *from, RowField *to);
/* The run-time value of a tag or a method name. */
int32_t tag_hash(const Symbol *name);

/* ---- Objects ---- */

typedef struct {
    const Symbol *name;
    Presence *presence;
    Type *type;
} Method;

typedef struct {
    VEC(Method) methods; /* in symbol_compare order */
    Type *rest;
} Methods;

/* Flattens an object type or a chain of fields. */
Methods object_methods(Typer *typer, Type *object);
Type *object_row(Type *object);
bool object_is_open(Type *object);
/* The variable of an open variant or object, which stands for it; otherwise the type itself. */
Type *type_proxy(Typer *typer, Type *type);

/* A class's self type has this method, so that it can neither be closed nor escape. */
#define DUMMY_METHOD "*dummy method*"

#endif
