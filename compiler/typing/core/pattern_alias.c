/* The type of an alias is rebuilt from its pattern, as if the pattern were an expression. So in
 * `Error _ as e` the type of the other constructor is free, and `#t as x` has only t's tags. */
#include "compiler/typing/core/pattern.h"

static Type *rebuild_construct(PatternChecker *checker, const TypedPattern *pattern)
{
    Typer *typer = checker->typer;
    const ConstructorDesc *constructor = pattern->construct.constructor;
    if (constructor_is_private(constructor) || constructor->existentials.count > 0)
        return pattern->type;
    Types types;
    Type *result = constructor_unpack(typer, &checker->env, constructor, checker->scope, &types);
    for (uint32_t i = 0; i < types.count; i++) {
        const TypedPattern *argument = pattern->construct.arguments.items[i];
        pattern_unify(checker, argument->loc, types.items[i],
                      pattern_alias_type(checker, argument));
    }
    return result;
}

static Type *rebuild_record(PatternChecker *checker, const TypedPattern *pattern)
{
    Typer *typer = checker->typer;
    const TypeDecl *decl = pattern->fields.items[0].label->owner;
    if (decl->is_private || decl->parameters.count == 0)
        return pattern->type;
    Type *record = type_var(typer);
    for (uint32_t i = 0, next = 0; i < decl->labels.count; i++) {
        const LabelDesc *label = decl->labels.items[i];
        const TypedPattern *written = NULL;
        if (next < pattern->fields.count && pattern->fields.items[next].label->position == i)
            written = pattern->fields.items[next++].pattern;
        LabelInstance own = label_instance(typer, label, false);
        pattern_unify(checker, pattern->loc, own.record, record);
        if (written != NULL && !label->is_mutable && own.variables.count == 0) {
            pattern_unify(checker, written->loc, own.type, pattern_alias_type(checker, written));
            continue;
        }
        LabelInstance matched = label_instance(typer, label, false);
        pattern_unify(checker, pattern->loc, matched.record, pattern->type);
        pattern_unify(checker, pattern->loc, own.type, matched.type);
    }
    return record;
}

/* Gathers the tags of an or-pattern into one row, which unifying them in turn would copy again
 * and again. Any other alternative, or a repeated tag, is unified with `others`. */
typedef struct {
    Row row;
    Map seen;
    Type *others;
} Union;

static void add_alternative(PatternChecker *checker, Union *all, const TypedPattern *pattern);

static Type *rebuild_alternatives(PatternChecker *checker, const TypedPattern *pattern)
{
    Typer *typer = checker->typer;
    Union all = { .others = type_var(typer) };
    add_alternative(checker, &all, pattern);
    if (all.row.entries.count == 0)
        return all.others;
    row_entries_sort(all.row.entries);
    all.row.more = type_var(typer);
    Type *variant = type_variant(typer, all.row);
    pattern_unify(checker, pattern->loc, variant, all.others);
    return variant;
}

static void add_alternative(PatternChecker *checker, Union *all, const TypedPattern *pattern)
{
    Typer *typer = checker->typer;
    if (pattern->kind == TYPED_PATTERN_OR && !pattern->is_annotated) {
        add_alternative(checker, all, pattern->either.left);
        add_alternative(checker, all, pattern->either.right);
    } else if (pattern->kind == TYPED_PATTERN_VARIANT && !pattern->is_annotated &&
               map_get(&all->seen, MAP_KEY(pattern->variant.tag)) == NULL) {
        const TypedPattern *argument = pattern->variant.argument;
        RowField *field =
            row_field_present(typer, argument ? pattern_alias_type(checker, argument) : NULL);
        map_put(typer->arena, &all->seen, MAP_KEY(pattern->variant.tag), field);
        vec_push(typer->arena, &all->row.entries, (RowEntry){ pattern->variant.tag, field });
    } else {
        pattern_unify(checker, pattern->loc, pattern_alias_type(checker, pattern), all->others);
    }
}

static Type *rebuild_tuple(PatternChecker *checker, const TypedPattern *pattern)
{
    Types types = types_new(checker->typer, pattern->items.count);
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = pattern_alias_type(checker, pattern->items.items[i]);
    return type_tuple(checker->typer, types);
}

Type *pattern_alias_type(PatternChecker *checker, const TypedPattern *pattern)
{
    if (pattern->is_annotated)
        return pattern->type;
    switch (pattern->kind) {
    case TYPED_PATTERN_ALIAS:
        return pattern_alias_type(checker, pattern->binding.pattern);
    case TYPED_PATTERN_TUPLE:
        return rebuild_tuple(checker, pattern);
    case TYPED_PATTERN_CONSTRUCT:
        return rebuild_construct(checker, pattern);
    case TYPED_PATTERN_RECORD:
        return rebuild_record(checker, pattern);
    case TYPED_PATTERN_VARIANT:
    case TYPED_PATTERN_OR:
        return rebuild_alternatives(checker, pattern);
    case TYPED_PATTERN_ANY:
    case TYPED_PATTERN_VARIABLE:
    case TYPED_PATTERN_CONSTANT:
    case TYPED_PATTERN_ARRAY:
    case TYPED_PATTERN_LAZY:
        return pattern->type;
    }
    UNREACHABLE();
}
