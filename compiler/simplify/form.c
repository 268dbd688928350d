#include "compiler/simplify/form.h"

#include "compiler/cps/fact.h"
#include "compiler/cps/rewrite.h"
#include "runtime/abi.h"

/* A wider block would spend more on moves and spills than its allocation costs. */
enum { MAX_FIELDS = 8 };

Form form_whole(const Atom *var)
{
    return (
        Form){ .whole_kind = var->kind, .shape = var->shape, .fact = var->fact, .name = var->name };
}

static Form number(BoxKind box, const Shape *shape)
{
    return (Form){ .kind = FORM_NUMBER, .box = box, .shape = shape };
}

static Form block(uint32_t tag, uint32_t count, const Shape *shape)
{
    if (count == 0 || count > MAX_FIELDS || (tag >= ABI_TAG_LAZY && tag != TAG_FLOAT_ARRAY))
        return (Form){ .shape = shape };
    return (Form){ .kind = FORM_BLOCK, .tag = tag, .count = count, .shape = shape };
}

Form form_of_shape(const Shape *shape)
{
    switch (shape_kind(shape)) {
    case SHAPE_FLOAT:
        return number(BOX_FLOAT, shape);
    case SHAPE_INT32:
        return number(BOX_INT32, shape);
    case SHAPE_INT64:
        return number(BOX_INT64, shape);
    case SHAPE_NATIVEINT:
        return number(BOX_NATIVEINT, shape);
    case SHAPE_TUPLE:
        return block(0, shape->field_count, shape);
    case SHAPE_FLOAT_RECORD:
        return block(TAG_FLOAT_ARRAY, shape->field_count, shape);
    case SHAPE_ANY:
    case SHAPE_IMMEDIATE:
    case SHAPE_STRING:
    case SHAPE_VALUE_ARRAY:
    case SHAPE_FLOAT_ARRAY:
        return (Form){ .shape = shape };
    }
    UNREACHABLE();
}

Form form_of_atom(Unit *unit, Atom *atom)
{
    if (atom->kind != KIND_VALUE)
        return form_whole(atom);
    if (atom->form == ATOM_VAR && atom->shape != NULL)
        return form_of_shape(atom->shape);
    const Let *def = atom_def(atom, OP_MAKE_BLOCK);
    if (def != NULL && !def->is_mutable)
        return block((uint32_t)def->imm, def->arg_count, NULL);
    const Static *data = atom->form == ATOM_STATIC ? static_force(unit, atom->data) : NULL;
    if (data != NULL && data->kind == STATIC_BLOCK && !data->is_mutable)
        return block(data->tag, data->count, NULL);
    return form_of_shape(shape_scalar(atom_shape(unit, atom)));
}

bool form_agrees(const Form *a, const Form *b)
{
    return a->kind == b->kind && a->box == b->box && a->tag == b->tag && a->count == b->count;
}

static Kind field_kind(const Form *form)
{
    return form->tag == TAG_FLOAT_ARRAY ? KIND_FLOAT : KIND_VALUE;
}

static Kind number_kind(const Form *form)
{
    return form->box == BOX_FLOAT ? KIND_FLOAT : KIND_INT;
}

void form_open(Arena *arena, Form *form)
{
    const Shape **shapes = form->shape != NULL ? form->shape->fields : NULL;
    form->fields = ARENA_ARRAY(arena, Form, form->count);
    for (uint32_t i = 0; i < form->count; i++)
        form->fields[i] = (Form){
            .whole_kind = field_kind(form),
            .shape = shapes != NULL ? shapes[i] : NULL,
            .name = form->name,
        };
}

bool form_is_projection(const Form *form, const Let *let)
{
    if (let == NULL)
        return false;
    if (form->kind == FORM_NUMBER)
        return let->op == OP_UNBOX && let->imm == form->box;
    return form->kind == FORM_BLOCK && let->op == OP_FIELD && let->imm < form->count &&
           let->results[0]->kind == field_kind(form);
}

const Let *form_allocation(const Form *form, const Atom *atom)
{
    const Let *def = atom_def(atom, form->kind == FORM_NUMBER ? OP_BOX : OP_MAKE_BLOCK);
    if (def == NULL || form->kind == FORM_NUMBER)
        return def != NULL && def->imm == form->box ? def : NULL;
    return !def->is_mutable && def->imm == form->tag && def->arg_count == form->count ? def : NULL;
}

void form_new_parts(Arena *arena, Body *body, const Form *form, Atoms *parts)
{
    Atom model = { .kind = number_kind(form), .name = form->name };
    switch (form->kind) {
    case FORM_DROPPED:
        return;
    case FORM_BLOCK:
        for (uint32_t i = 0; i < form->count; i++)
            form_new_parts(arena, body, &form->fields[i], parts);
        if (form->carries_original)
            vec_push(arena, parts, body_new_var(arena, body, KIND_VALUE));
        return;
    case FORM_WHOLE:
        model.kind = form->whole_kind;
        model.shape = form->shape;
        model.fact = form->fact;
        break;
    case FORM_NUMBER:
        break;
    }
    vec_push(arena, parts, body_new_var_like(arena, body, &model));
}

static Atom *project(Cursor *cursor, const Form *form, Atom *value, uint32_t index)
{
    const Let *def = form_allocation(form, value);
    if (def != NULL)
        return def->args[index];
    Kind kind = form->kind == FORM_NUMBER ? number_kind(form) : field_kind(form);
    /* `ref (Obj.magic 0)` holds a dummy that is overwritten before it is read. */
    if (value->form == ATOM_WORD)
        return placeholder(cursor->unit, kind);
    if (value->form == ATOM_STATIC) {
        const Static *data = static_force(cursor->unit, value->data);
        if (index < data->count && data->fields[index] != NULL && data->fields[index]->kind == kind)
            return data->fields[index];
    }
    if (form->kind == FORM_NUMBER)
        return cursor_let(cursor, OP_UNBOX, form->box, number_kind(form), &value, 1);
    Atom *field = cursor_let(cursor, OP_FIELD, index, field_kind(form), &value, 1);
    field->shape = form->fields[index].shape;
    return field;
}

void form_take_apart(Cursor *cursor, const Form *form, Atom *value, Atoms *parts)
{
    switch (form->kind) {
    case FORM_DROPPED:
        return;
    case FORM_WHOLE:
        vec_push(cursor->arena, parts, value);
        return;
    case FORM_NUMBER:
        vec_push(cursor->arena, parts, project(cursor, form, value, 0));
        return;
    case FORM_BLOCK:
        for (uint32_t i = 0; i < form->count; i++)
            if (form->fields[i].kind != FORM_DROPPED)
                form_take_apart(cursor, &form->fields[i], project(cursor, form, value, i), parts);
        if (form->carries_original)
            vec_push(cursor->arena, parts,
                     form_allocation(form, value) != NULL ? unit_int(cursor->unit, 0) : value);
        return;
    }
}

static Atom *allocate(Cursor *cursor, const Form *form, Op op, int64_t imm, Atom *const *args,
                      uint32_t count)
{
    Atom *value = cursor_let(cursor, op, imm, KIND_VALUE, args, count);
    value->shape = form->shape;
    value->name = form->name;
    if (form->site != NULL) {
        value->def->loc = form->site->loc;
        value->def->origin = form->site->origin;
    }
    return value;
}

static Atom *rebuild_block(Cursor *cursor, const Form *form, Atom ***parts)
{
    Atom *fields[MAX_FIELDS];
    for (uint32_t i = 0; i < form->count; i++)
        fields[i] = form_rebuild(cursor, &form->fields[i], parts);
    return allocate(cursor, form, OP_MAKE_BLOCK, form->tag, fields, form->count);
}

static Atom *original_or_rebuilt(Cursor *cursor, const Form *form, Atom ***parts)
{
    Arena *arena = cursor->arena;
    Cont *before = cursor->cont;
    Cont *after = cont_split(arena, cursor->body, before, cursor->previous, 1);
    Atom model = { .kind = KIND_VALUE, .shape = form->shape, .name = form->name };
    after->params[0] = body_new_var_like(arena, cursor->body, &model);
    Cursor test = *cursor;
    Cont *arms[] = { body_new_cont(arena, cursor->body, 0, before->handler),
                     body_new_cont(arena, cursor->body, 0, before->handler) };
    cursor_move(cursor, arms[0], NULL);
    Atom *rebuilt = rebuild_block(cursor, form, parts);
    Atom *original = *(*parts)++;
    Atom *is_absent = cursor_let(&test, OP_IS_INT, 0, KIND_VALUE, &original, 1);
    cont_set_if(arena, before, is_absent, arms[0], arms[1]);
    cont_set_jump(arena, arms[0], after, &rebuilt);
    cont_set_jump(arena, arms[1], after, &original);
    cursor_move(cursor, after, NULL);
    return after->params[0];
}

Atom *form_rebuild(Cursor *cursor, const Form *form, Atom ***parts)
{
    switch (form->kind) {
    case FORM_DROPPED:
        return placeholder(cursor->unit, form->whole_kind);
    case FORM_WHOLE:
        return *(*parts)++;
    case FORM_NUMBER:
        return allocate(cursor, form, OP_BOX, form->box, (*parts)++, 1);
    case FORM_BLOCK:
        return form->carries_original ? original_or_rebuilt(cursor, form, parts)
                                      : rebuild_block(cursor, form, parts);
    }
    UNREACHABLE();
}
