/* Making, reading and changing records. */
#include "compiler/typing/core/core.h"

bool label_shares_mode(const LabelDesc *label)
{
    return !label->is_mutable && !label->is_global && label->owner->record_repr != RECORD_FLOAT;
}

static ValueMode stored_mode(const Typer *typer, const LabelDesc *label, ValueMode record)
{
    if (label_shares_mode(label))
        return record;
    if (label->owner->record_repr == RECORD_FLOAT)
        return value_mode_any(typer);
    return value_mode_global(typer, label->is_mutable ? ESCAPE_MUTABLE : ESCAPE_GLOBAL_FIELD);
}

static TypedExpr *check_field_value(Typer *typer, Env *env, const AstExpr *syntax,
                                    const LabelDesc *label, Type *type, ValueMode record)
{
    ValueMode mode = stored_mode(typer, label, record);
    if (type_repr(label->type)->kind == TYPE_POLY)
        return check_polymorphic(typer, env, syntax, &(Expected){ .type = type, .mode = mode },
                                 "field value");
    Expected place = { .type = type_for_expecting(typer, env, type), .mode = mode };
    return check_argument(typer, env, syntax, &place);
}

/* The type of the field in a record of type `record`; a POLY if it is polymorphic. */
static Type *field_type(Typer *typer, Env *env, Loc loc, const LabelDesc *label, Type *record)
{
    Copier copier = copier_begin(typer);
    Type *own = copier_copy(&copier, label->record), *type = copier_copy(&copier, label->type);
    expr_unify(typer, env, loc, record, own);
    return type;
}

static TypedExpr *check_subject(Typer *typer, Env *env, const AstExpr *syntax, ValueMode mode)
{
    Expected place = { .type = type_var(typer), .mode = mode, .allows_inline_record = true };
    return expr_check(typer, env, syntax, &place);
}

static bool is_known_record(Typer *typer, Env *env, Type *type)
{
    TypeDecl *decl;
    type_concrete(typer, env, type, &decl);
    return decl != NULL && decl->kind == DECL_RECORD;
}

/* A field that is not replaced has the same type in both records. */
static void keep_field(Typer *typer, TypedExpr *expr, TypedField *field, ValueMode base,
                       ValueMode own)
{
    const TypedExpr *source = expr->record.base;
    Type *before = field_type(typer, expr->env, source->loc, field->label, source->type);
    expr_unify(typer, expr->env, expr->loc, before, field->type);
    TypedExpr kept = *source;
    kept.type = field->type;
    if (label_shares_mode(field->label))
        locality_flow(typer, &kept, base, own);
}

TypedExpr *check_record(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    TypedExpr *expr = expr_node(typer, env, syntax, TYPED_RECORD, NULL);
    ValueMode base_mode = { 0 };
    Type *guide = expected->type;
    if (syntax->record.base != NULL) {
        base_mode = value_mode_new(typer);
        expr->record.base = check_subject(typer, env, syntax->record.base, base_mode);
        guide = is_known_record(typer, env, guide) ? guide : expr->record.base->type;
    }
    AstExprFields written = syntax->record.fields;
    const AstPath **names = ARENA_ARRAY(typer->arena, const AstPath *, written.count);
    for (uint32_t i = 0; i < written.count; i++)
        names[i] = written.items[i].label;
    LabelDescs labels =
        choose_labels(typer, env, names, written.count, guide, !syntax->record.base);
    for (uint32_t i = 0; i < labels.count; i++)
        member_note_use(labels.items[i]->use, USE_BUILT);
    const TypeDecl *decl = labels.items[0]->owner;
    const uint32_t *order = labels_by_position(typer, labels, syntax->loc);

    expr->type = type_instance(typer, labels.items[0]->record);
    expr_expect(typer, expr, expected);
    if (decl->is_private)
        diag_fail(typer->diag, syntax->loc, "Cannot create values of the private type %s",
                  print_type(printer_new(typer, env), expr->type));
    bool unboxed = decl->record_repr == RECORD_UNBOXED;
    expr->record.mode = unboxed ? typer->global : locality_allocate(typer, expected);
    ValueMode mode = unboxed ? expected->mode : value_mode_of(expr->record.mode);
    for (uint32_t i = 0; i < decl->labels.count; i++) {
        TypedField field = { .label = decl->labels.items[i] };
        field.type = field_type(typer, env, syntax->loc, field.label, expr->type);
        if (order[i] != NOT_WRITTEN)
            field.value = check_field_value(typer, env, written.items[order[i]].value, field.label,
                                            field.type, mode);
        vec_push(typer->arena, &expr->record.fields, field);
    }

    TypedExpr *base = expr->record.base;
    if (base == NULL && labels.count < decl->labels.count)
        diag_fail(typer->diag, syntax->loc, "Some record fields are undefined:%s",
                  labels_missing(typer, decl, order));
    if (base != NULL && labels.count == decl->labels.count) {
        field_type(typer, env, base->loc, labels.items[0], base->type);
        diag_warn(
            typer->diag, WARNING_USELESS_WITH, syntax->loc,
            "all the fields are explicitly listed in this record:\nthe 'with' clause is useless.");
    }
    for (uint32_t i = 0; i < decl->labels.count; i++)
        if (order[i] == NOT_WRITTEN)
            keep_field(typer, expr, &expr->record.fields.items[i], base_mode, mode);
    return expr;
}

static TypedExpr *check_access(Typer *typer, Env *env, const AstExpr *syntax, TypedExprKind kind,
                               ValueMode mode)
{
    TypedExpr *expr = expr_node(typer, env, syntax, kind, NULL);
    TypedExpr *record = expr->field.record = check_subject(typer, env, syntax->field.record, mode);
    expr->field.label = choose_label(typer, env, syntax->field.label, record->type);
    member_note_use(expr->field.label->use, syntax->field.value != NULL ? USE_MUTATED : USE_READ);
    expr->field.mode = mode.outer;
    expr->type = field_type(typer, env, record->loc, expr->field.label, record->type);
    return expr;
}

TypedExpr *check_field(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    ValueMode mode = value_mode_new(typer);
    TypedExpr *expr = check_access(typer, env, syntax, TYPED_FIELD, mode);
    bool is_boxed = expr->field.label->owner->record_repr == RECORD_FLOAT;
    expr->field.mode = is_boxed ? locality_allocate(typer, expected) : typer->global;
    if (type_repr(expr->field.label->type)->kind == TYPE_POLY)
        expr->type = type_instance_poly(typer, expr->type, false, NULL);
    expr_expect(typer, expr, expected);
    if (label_shares_mode(expr->field.label))
        locality_flow(typer, expr, mode, expected->mode);
    return expr;
}

TypedExpr *check_set_field(Typer *typer, Env *env, const AstExpr *syntax, const Expected *expected)
{
    ValueMode mode = value_mode_of(mode_new(typer));
    TypedExpr *expr = check_access(typer, env, syntax, TYPED_SET_FIELD, mode);
    const LabelDesc *label = expr->field.label;
    if (label->owner->is_private)
        diag_fail(typer->diag, syntax->field.label->loc,
                  "Cannot assign field %s of the private type %s", label->name->text,
                  print_type(printer_new(typer, env), expr->field.record->type));
    expr->field.value = check_field_value(typer, env, syntax->field.value, label, expr->type, mode);
    if (!label->is_mutable)
        diag_fail(typer->diag, syntax->loc, "The record field %s is not mutable",
                  label->name->text);
    expr->type = predef_type(typer, PREDEF_UNIT);
    return expr_expect(typer, expr, expected);
}
