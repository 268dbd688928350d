/* Patterns of constructors, records and polymorphic variants. */
#include "compiler/typing/core/pattern.h"
#include "compiler/typing/match_check.h"

/* ---- Constructors ---- */

Type *constructor_unpack(Typer *typer, Env **env, const ConstructorDesc *constructor, int32_t scope,
                         Types *arguments)
{
    Copier copier = copier_begin(typer);
    for (uint32_t i = 0; i < constructor->existentials.count; i++) {
        Type *variable = type_repr(constructor->existentials.items[i]);
        const Symbol *name =
            symbol_format(typer->symbols, "$%s%s%s", constructor->name->text,
                          variable->name ? "_'" : "", variable->name ? variable->name->text : "");
        copier_replace(&copier, variable, type_new_abstract(typer, env, name, scope));
    }
    copier.keep_names = constructor->is_gadt;
    Type *result = copier_copy(&copier, constructor->result);
    *arguments = copier_copy_all(&copier, constructor->arguments);
    return result;
}

/* Only the indices of a GADT can be learnt from its constructors, not the type itself. */
static void refine(PatternChecker *checker, Loc loc, Type *result, Type *expected)
{
    Typer *typer = checker->typer;
    const Type *own = type_repr(result);
    expected = type_duplicate(typer, expected, typer->levels.current);
    Type *head =
        type_constr(typer, own->constr.path, types_fresh(typer, own->constr.arguments.count));
    pattern_unify(checker, loc, head, expected);
    Mismatch *mismatch = type_unify_gadt(typer, &checker->env, checker->scope, result, expected);
    if (mismatch != NULL)
        pattern_fail(checker, loc, mismatch);
}

static TypedPattern *construct_node(PatternChecker *checker, Loc loc, ConstructorDesc *constructor,
                                    Type *result, const Expected *subject)
{
    Typer *typer = checker->typer;
    if (checker->context != NULL && constructor->existentials.count > 0)
        diag_fail(
            typer->diag, loc,
            "Existential types are not allowed in %s,\nbut the constructor %s introduces some.",
            checker->context, constructor->name->text);
    bool refines = constructor->is_gadt && checker->context == NULL;
    if (refines)
        refine(checker, loc, result, subject->type);
    else
        pattern_unify(checker, loc, result, subject->type);
    TypedPattern *pattern =
        pattern_node(checker, TYPED_PATTERN_CONSTRUCT, loc, refines ? subject->type : result);
    uint32_t count = constructor->arguments.count;
    pattern->construct.constructor = constructor;
    pattern->construct.arguments =
        (TypedPatterns){ ARENA_ARRAY(typer->arena, TypedPattern *, count), count, count };
    return pattern;
}

static Expected argument_subject(const Typer *typer, const ConstructorDesc *constructor,
                                 Types types, uint32_t index, const Expected *whole)
{
    bool is_global = constructor->global_arguments != NULL && constructor->global_arguments[index];
    return (Expected){ .type = types.items[index],
                       .mode = is_global ? value_mode_of(typer->global) : whole->mode };
}

/* C (type a b) (p : t), whose annotation says which existential each name stands for. */
static Type *name_existentials(PatternChecker *checker, const AstPattern *syntax,
                               const ConstructorDesc *constructor, Types *arguments,
                               Types *existentials)
{
    Typer *typer = checker->typer;
    AstNames names = syntax->construct.existentials;
    const AstPattern *argument = syntax->construct.argument;
    if (argument == NULL || argument->kind != AST_PATTERN_CONSTRAINT)
        diag_fail(typer->diag, syntax->loc,
                  "Existential types introduced in a constructor pattern\nmust be bound by a type "
                  "constraint on the argument.");
    for (uint32_t i = 0; i < names.count; i++)
        type_new_abstract(typer, &checker->env, names.items[i].symbol, checker->scope);
    Copier copier = copier_begin(typer);
    Type *result = copier_copy(&copier, constructor->result);
    *arguments = copier_copy_all(&copier, constructor->arguments);
    *existentials = copier_copy_all(&copier, constructor->existentials);
    return result;
}

static void check_existentials_named(PatternChecker *checker, Types existentials, AstNames names,
                                     Loc loc)
{
    if (names.count > existentials.count)
        diag_fail(checker->typer->diag, loc,
                  "This pattern names more existential types than the constructor has");
    Map taken = { 0 };
    for (uint32_t i = 0; i < existentials.count; i++) {
        const Type *type = type_repr(existentials.items[i]);
        const Path *path = type->kind == TYPE_CONSTR ? type->constr.path : NULL;
        bool is_named = false;
        for (uint32_t j = 0; path != NULL && path->kind == PATH_IDENT && j < names.count; j++)
            is_named |= path->ident->name == names.items[j].symbol;
        if (!is_named || map_get(&taken, MAP_KEY(path)) != NULL)
            diag_fail(checker->typer->diag, loc,
                      "This type does not bind all existentials in the constructor");
        map_put(checker->typer->arena, &taken, MAP_KEY(path), path);
    }
}

/* An annotation around all of a constructor's arguments. */
static void annotate_arguments(PatternChecker *checker, const AstPattern *annotated, Types *types)
{
    Typer *typer = checker->typer;
    Expected whole = { .type = types->count == 1 ? types->items[0] : type_tuple(typer, *types) };
    Type *type = pattern_annotate(checker, annotated->constraint.type, annotated->loc, &whole);
    if (types->count == 1)
        *types = types_one(typer, type);
    else if (type_repr(type)->kind == TYPE_TUPLE)
        *types = type_repr(type)->tuple;
}

static AstPatterns written_arguments(Typer *typer, const ConstructorDesc *constructor,
                                     AstPattern *argument)
{
    AstPatterns written = { 0 };
    uint32_t arity = constructor->arguments.count;
    if (argument == NULL)
        return written;
    if (argument->kind == AST_PATTERN_TUPLE && arity > 1)
        return argument->items;
    if (argument->kind == AST_PATTERN_ANY && arity == 0)
        diag_warn(typer->diag, WARNING_WILDCARD_ARGUMENT, argument->loc,
                  "wildcard pattern given as argument to a constant constructor");
    for (uint32_t i = 0; i < (argument->kind == AST_PATTERN_ANY ? arity : 1); i++)
        vec_push(typer->arena, &written, argument);
    return written;
}

static void keep_inline_record(Typer *typer, const AstPattern *argument)
{
    if (argument->kind == AST_PATTERN_CONSTRAINT)
        diag_fail(typer->diag, argument->loc,
                  "This form is not allowed as the type of the inlined record could escape.");
    if (argument->kind == AST_PATTERN_ALIAS)
        keep_inline_record(typer, argument->alias.pattern);
    if (argument->kind == AST_PATTERN_OR) {
        keep_inline_record(typer, argument->either.left);
        keep_inline_record(typer, argument->either.right);
    }
}

TypedPattern *pattern_construct(PatternChecker *checker, const AstPattern *syntax,
                                const Expected *subject)
{
    Typer *typer = checker->typer;
    ConstructorDesc *constructor =
        choose_constructor(typer, checker->env, syntax->construct.path, subject->type);
    member_note_use(constructor->use, USE_READ);
    AstNames names = syntax->construct.existentials;
    AstPattern *argument = syntax->construct.argument;
    bool is_annotated = argument != NULL && argument->kind == AST_PATTERN_CONSTRAINT &&
                        (names.count > 0 || constructor->arguments.count > 1);
    AstPatterns written = written_arguments(typer, constructor,
                                            is_annotated ? argument->constraint.pattern : argument);
    constructor_check_arity(typer, constructor, written.count, syntax->loc);
    if (constructor->inline_record != NULL && argument != NULL)
        keep_inline_record(typer, argument);

    if (constructor->has_fragile_argument && argument != NULL &&
        argument->kind == AST_PATTERN_CONSTANT)
        diag_warn(typer->diag, WARNING_FRAGILE_LITERAL, argument->loc,
                  "Code should not depend on the actual values of\nthis constructor's arguments. "
                  "They may change in future versions.");

    Types types, existentials = { 0 };
    Type *result =
        names.count > 0
            ? name_existentials(checker, syntax, constructor, &types, &existentials)
            : constructor_unpack(typer, &checker->env, constructor, checker->scope, &types);
    TypedPattern *pattern = construct_node(checker, syntax->loc, constructor, result, subject);
    if (is_annotated) {
        annotate_arguments(checker, argument, &types);
        check_existentials_named(checker, existentials, names, argument->loc);
    }
    for (uint32_t i = 0; i < written.count; i++) {
        Expected part = argument_subject(typer, constructor, types, i, subject);
        pattern->construct.arguments.items[i] = pattern_check(checker, written.items[i], &part);
    }
    return pattern;
}

TypedPattern *pattern_list(PatternChecker *checker, const AstPattern *syntax,
                           const Expected *subject)
{
    Typer *typer = checker->typer;
    const AstPath *cons = syntax_name(typer, NULL, typer->predef->cons->name, syntax->loc);
    TypedPattern *whole = NULL, **rest = &whole;
    Expected list = *subject;
    for (uint32_t i = 0; i < syntax->items.count; i++) {
        Loc loc = i == 0 ? syntax->loc : loc_span(syntax->items.items[i]->loc, syntax->loc);
        ConstructorDesc *constructor = choose_constructor(typer, checker->env, cons, list.type);
        constructor_check_arity(typer, constructor, 2, loc);
        Types types;
        Type *result =
            constructor_unpack(typer, &checker->env, constructor, checker->scope, &types);
        TypedPattern *cell = *rest = construct_node(checker, loc, constructor, result, &list);
        Expected head = argument_subject(typer, constructor, types, 0, &list);
        cell->construct.arguments.items[0] = pattern_check(checker, syntax->items.items[i], &head);
        list = argument_subject(typer, constructor, types, 1, &list);
        rest = &cell->construct.arguments.items[1];
    }
    AstPattern nil = { .kind = AST_PATTERN_CONSTRUCT, .loc = syntax->loc };
    nil.construct.path = syntax_name(typer, NULL, typer->predef->nil->name, syntax->loc);
    *rest = pattern_construct(checker, &nil, &list);
    return whole;
}

/* ---- Records ---- */

TypedPattern *pattern_record(PatternChecker *checker, const AstPattern *syntax,
                             const Expected *subject)
{
    Typer *typer = checker->typer;
    uint32_t count = syntax->record.fields.count;
    const AstPatternField *written = syntax->record.fields.items;
    const AstPath **names = ARENA_ARRAY(typer->arena, const AstPath *, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = written[i].label;
    LabelDescs labels = choose_labels(typer, checker->env, names, count, subject->type, false);
    for (uint32_t i = 0; i < labels.count; i++)
        member_note_use(labels.items[i]->use, USE_READ);
    const TypeDecl *decl = labels.items[0]->owner;
    const uint32_t *order = labels_by_position(typer, labels, syntax->loc);

    TypedPattern *pattern = pattern_node(checker, TYPED_PATTERN_RECORD, syntax->loc,
                                         type_instance(typer, labels.items[0]->record));
    pattern_unify(checker, syntax->loc, pattern->type, subject->type);
    for (uint32_t i = 0; i < decl->labels.count; i++) {
        if (order[i] == NOT_WRITTEN)
            continue;
        TypedPatternField field = { .label = decl->labels.items[i] };
        LabelInstance instance = label_instance(typer, field.label, false);
        pattern_unify(checker, syntax->loc, instance.record, pattern->type);
        Expected part = { .type = instance.type,
                          .mode = label_shares_mode(field.label) ? subject->mode
                                                                 : value_mode_of(typer->global) };
        field.pattern = pattern_check(checker, written[order[i]].pattern, &part);
        vec_push(typer->arena, &pattern->fields, field);
    }
    if (!syntax->record.is_open && count < decl->labels.count &&
        diag_warning_enabled(typer->diag, WARNING_MISSING_FIELDS))
        diag_warn(typer->diag, WARNING_MISSING_FIELDS, syntax->loc,
                  "the following labels are not bound in this record pattern:%s\nEither bind these "
                  "labels explicitly or add '; _' to the pattern.",
                  labels_missing(typer, decl, order));
    return pattern;
}

/* ---- Polymorphic variants ---- */

static RowEntry matched_tag(Typer *typer, const Symbol *tag, Type *argument)
{
    Types conjuncts = argument ? types_one(typer, argument) : (Types){ 0 };
    return row_entry(typer, tag, row_field_either(typer, argument == NULL, conjuncts, true));
}

static TypedPattern *tag_node(PatternChecker *checker, Loc loc, const Symbol *tag, Type *type)
{
    TypedPattern *pattern = pattern_node(checker, TYPED_PATTERN_VARIANT, loc, type);
    pattern->variant.tag = tag;
    vec_push(checker->typer->arena, &checker->tags, pattern);
    return pattern;
}

/* The expansion of `expected` if it certainly has the tag, in the form written; else NULL. */
static Type *variant_with_tag(PatternChecker *checker, const AstPattern *syntax, Type *expected,
                              Type **argument)
{
    Typer *typer = checker->typer;
    if (env_has_equations(checker->env))
        return NULL;
    if (checker->last_variant.expected != expected)
        checker->last_variant =
            (TypePair){ type_expand_head(typer, checker->env, expected), expected };
    Type *variant = type_repr(checker->last_variant.actual);
    bool has_argument = syntax->variant.argument != NULL;
    return variant_has_tag(typer, variant, syntax->variant.tag, has_argument, argument) ? variant
                                                                                        : NULL;
}

TypedPattern *pattern_variant(PatternChecker *checker, const AstPattern *syntax,
                              const Expected *subject)
{
    Typer *typer = checker->typer;
    Expected part = { .mode = subject->mode };
    Type *type = variant_with_tag(checker, syntax, subject->type, &part.type);
    if (type == NULL) {
        type = subject->type;
        part.type = syntax->variant.argument ? type_var(typer) : NULL;
        Row row = { .more = type_var(typer) };
        vec_push(typer->arena, &row.entries, matched_tag(typer, syntax->variant.tag, part.type));
        if (!type_absorbs_tag(typer, checker->env, type, row))
            pattern_unify(checker, syntax->loc, type_variant(typer, row), type);
    }
    TypedPattern *pattern = tag_node(checker, syntax->loc, syntax->variant.tag, type);
    if (syntax->variant.argument != NULL)
        pattern->variant.argument = pattern_check(checker, syntax->variant.argument, &part);
    return pattern;
}

TypedPattern *pattern_type_tags(PatternChecker *checker, const AstPattern *syntax,
                                const Expected *subject)
{
    Typer *typer = checker->typer;
    TypeDecl *decl;
    Path *path = env_lookup_type(typer, checker->env, syntax->path, &decl);
    Types arguments = types_fresh(typer, decl->parameters.count);
    Type *named = type_expand_head(typer, checker->env, type_constr(typer, path, arguments));
    RowEntries entries = { 0 };
    if (named->kind == TYPE_VARIANT && row_is_static(row_repr(typer, named)))
        entries = named->row->entries;

    Row row = { .more = type_var(typer), .name = { path, arguments } };
    TypedPattern *pattern = NULL;
    for (uint32_t i = 0; i < entries.count; i++) {
        const RowField *field = row_field_repr(entries.items[i].field);
        if (field->kind != ROW_FIELD_PRESENT)
            continue;
        const Symbol *tag = entries.items[i].tag;
        vec_push(typer->arena, &row.entries, matched_tag(typer, tag, field->argument));
        TypedPattern *one = tag_node(checker, syntax->loc, tag, subject->type);
        if (field->argument != NULL)
            one->variant.argument =
                pattern_node(checker, TYPED_PATTERN_ANY, syntax->loc, field->argument);
        pattern = pattern_either(checker, syntax->loc, one, pattern);
    }
    if (pattern == NULL)
        diag_fail(typer->diag, syntax->loc, "The type %s is not a polymorphic variant type",
                  print_name(typer, syntax->path));
    pattern_unify(checker, syntax->loc, type_variant(typer, row), subject->type);
    return pattern;
}

/* In a row that stays open, a tag that was matched may occur. */
static void settle_tag(PatternChecker *checker, const TypedPattern *pattern)
{
    Typer *typer = checker->typer;
    const Row *row = row_repr(typer, type_expand_head(typer, pattern->env, pattern->type));
    RowField *field = row_find(row, pattern->variant.tag);
    if (field == NULL || field->kind != ROW_FIELD_EITHER)
        return;
    Types conjuncts = field->conjuncts;
    if (!row->closed && field->constant == (conjuncts.count == 0)) {
        row_field_link(typer, field,
                       row_field_present(typer, field->constant ? NULL : conjuncts.items[0]));
        for (uint32_t i = 1; i < conjuncts.count; i++)
            pattern_unify(checker, pattern->loc, conjuncts.items[i], conjuncts.items[0]);
    } else if (field->matched && !row_is_fixed(row)) {
        row_field_link(typer, field, row_field_either(typer, field->constant, conjuncts, false));
    }
}

void patterns_close_variants(PatternChecker *checker, TypedPatterns patterns)
{
    if (checker->tags.count == 0)
        return;
    match_close_variants(checker->typer, checker->env, patterns);
    for (uint32_t i = 0; i < checker->tags.count; i++)
        settle_tag(checker, checker->tags.items[i]);
    checker->tags.count = 0;
}
