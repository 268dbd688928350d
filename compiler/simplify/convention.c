#include "compiler/simplify/convention.h"

/* Parts beyond these would travel through memory, or crowd the callers' registers. */
enum { MAX_FIELDS = 4, MAX_FLAT_FIELDS = 8, MAX_NESTING = 2, MAX_WORDS = 8, MAX_FLOATS = 14 };

typedef struct {
    Unit *unit;
    Arena *arena;
    const Code *code;
    const Body *body;
    Uses uses;
    Convention *convention;
} Chooser;

static bool is_small_block(const Form *form, uint32_t nesting)
{
    uint32_t most = form->tag == TAG_FLOAT_ARRAY && nesting == 0 ? MAX_FLAT_FIELDS : MAX_FIELDS;
    return form->kind == FORM_BLOCK && form->count <= most && nesting < MAX_NESTING;
}

static bool has_one_use(const Chooser *chooser, const Atom *var)
{
    return chooser->uses.first[var->id]->next == NULL;
}

static uint32_t index_of(Atom *const *params, const Atom *param)
{
    uint32_t index = 0;
    while (params[index] != param)
        index++;
    return index;
}

static void push_jump_arguments(Arena *arena, Atoms *work, const Cont *join, const Atom *param)
{
    uint32_t index = index_of(join->params, param);
    for (uint32_t p = 0; p < join->preds.count; p++)
        vec_push(arena, work, join->preds.items[p]->exit.args[index]);
}

static void push_self_call_arguments(const Chooser *chooser, Atoms *work, const Atom *param)
{
    const Body *body = chooser->body;
    uint32_t index = index_of(body->params, param);
    for (uint32_t c = 0; c < body->conts.count; c++)
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next)
            if (is_self_call(chooser->code, let))
                vec_push(chooser->arena, work, let->args[index + 1]);
}

static bool is_first_visit(const Chooser *chooser, Map *seen, const Atom *var)
{
    return map_count(chooser->arena, seen, MAP_KEY(var)) == 1;
}

static bool is_read(const Chooser *chooser, const Atom *var, const Form *form)
{
    const Use *use = chooser->uses.first[var->id];
    while (use != NULL && !form_is_projection(form, use->let))
        use = use->next;
    return use != NULL;
}

static bool is_part_of_own_result(const Chooser *chooser, const Atom *value)
{
    const Let *field = atom_def(value, OP_FIELD);
    return field != NULL && is_self_call(chooser->code, atom_def(field->args[0], OP_CALL));
}

/* A number that was in a box already is boxed a second time by the callers that need one.
 * Joins and self calls are looked through, since the worker's own will be unboxed, and so will a
 * parameter that is read and is the whole result. */
static bool is_mostly_fresh(const Chooser *chooser, const Atoms *values, Form *form, bool is_field)
{
    Atoms work = { 0 };
    Map seen = { 0 };
    for (uint32_t i = values->count; i-- > 0;)
        vec_push(chooser->arena, &work, values->items[i]);
    int balance = 0;
    bool spares_a_box = false;
    while (work.count > 0) {
        Atom *value = vec_pop(&work);
        if (value->form != ATOM_VAR || value == chooser->body->closure ||
            !is_first_visit(chooser, &seen, value))
            continue;
        const Cont *home = chooser->uses.home[value->id];
        const Let *def = form_allocation(form, value);
        if (def != NULL) {
            form->site = def;
            balance++;
        } else if (home == NULL) {
            spares_a_box |= !is_field && is_read(chooser, value, form);
            push_self_call_arguments(chooser, &work, value);
        } else if (is_field && is_part_of_own_result(chooser, value)) {
            spares_a_box = true;
        } else if (value->def == NULL && !home->is_handler) {
            push_jump_arguments(chooser->arena, &work, home, value);
        } else if (!is_self_call(chooser->code, value->def)) {
            balance--;
        }
    }
    return (form->site != NULL || spares_a_box) && balance >= 0;
}

/* NULL unless `value` is a block of this form that is whole at compile time. */
static Atom *const *constant_fields(Unit *unit, const Form *form, Atom *value)
{
    Form own = form_of_atom(unit, value);
    if (value->form != ATOM_STATIC || !form_agrees(form, &own))
        return NULL;
    for (uint32_t f = 0; f < form->count; f++)
        if (value->data->fields[f] == NULL)
            return NULL;
    return value->data->fields;
}

/* How to return `values`, which all have `shape`. */
static Form result_form(const Chooser *chooser, const Atoms *values, const Shape *shape,
                        uint32_t nesting)
{
    Form whole = { .whole_kind = values->items[0]->kind, .shape = shape };
    Form form =
        shape != NULL ? form_of_shape(shape) : form_of_atom(chooser->unit, values->items[0]);
    for (uint32_t i = 1; shape == NULL && i < values->count; i++) {
        Form other = form_of_atom(chooser->unit, values->items[i]);
        if (!form_agrees(&form, &other))
            return whole;
    }
    if (form.kind == FORM_NUMBER)
        return is_mostly_fresh(chooser, values, &form, nesting > 0) ? form : whole;
    if (shape == NULL || !is_small_block(&form, nesting))
        return whole;
    /* Only a block that nothing else has seen may be built by the caller instead. A constant, as
     * at the base of a recursion, goes along with its parts. */
    Atom *const **contents = ARENA_ARRAY(chooser->arena, Atom *const *, values->count);
    for (uint32_t i = 0; i < values->count; i++) {
        const Let *def = form_allocation(&form, values->items[i]);
        if (def != NULL && has_one_use(chooser, values->items[i])) {
            form.site = def;
            contents[i] = def->args;
        } else if (nesting == 0) {
            form.carries_original = true;
            contents[i] = constant_fields(chooser->unit, &form, values->items[i]);
        }
        if (contents[i] == NULL)
            return whole;
    }
    if (form.site == NULL)
        return whole;
    form_open(chooser->arena, &form);
    for (uint32_t f = 0; f < form.count; f++) {
        Atoms fields = { 0 };
        for (uint32_t i = 0; i < values->count; i++)
            vec_push(chooser->arena, &fields, contents[i][f]);
        form.fields[f] = result_form(chooser, &fields, form.fields[f].shape, nesting + 1);
    }
    return form;
}

static Form choose_result(const Chooser *chooser)
{
    const Code *code = chooser->code;
    Atoms values = { 0 };
    for (uint32_t c = 0; c < chooser->body->conts.count; c++) {
        const Cont *cont = chooser->body->conts.items[c];
        const Exit *exit = &cont->exit;
        bool leaves = exit->kind == EXIT_TAIL_CALL && !is_self_call(code, cont->last);
        /* Any other tail call would have to come back to be unboxed. */
        if (leaves && (cont->last->op != OP_CALL || !cont->last->callee->summary.never_returns))
            return (Form){ 0 };
        if (exit->kind != EXIT_RETURN)
            continue;
        if (exit->arg_count != 1 || exit->args[0]->kind != KIND_VALUE)
            return (Form){ 0 };
        Atom *value = exit->args[0];
        if (value->form != ATOM_VAR || !is_self_call(code, value->def) ||
            !has_one_use(chooser, value))
            vec_push(chooser->arena, &values, value);
    }
    if (values.count == 0 || code->summary.allocates_in_caller_region)
        return (Form){ 0 };
    return result_form(chooser, &values, code->result_shape, 0);
}

static bool is_passed_back(const Chooser *chooser, const Use *use, const Atom *var)
{
    return is_self_call(chooser->code, use->let) && use->operand > 0 &&
           use->operand < use->let->arg_count && chooser->body->params[use->operand - 1] == var;
}

static bool takes_number(const Chooser *chooser, const Use *use)
{
    if (use->let == NULL)
        return use->cont->exit.kind == EXIT_RETURN &&
               chooser->convention->result.kind == FORM_NUMBER;
    return is_self_call(chooser->code, use->let) && use->operand > 0 &&
           chooser->convention->params[use->operand - 1].kind == FORM_NUMBER;
}

static Form received_form(const Chooser *chooser, const Atom *var, const Shape *shape,
                          uint32_t nesting);

static bool choose_fields(const Chooser *chooser, const Atom *var, Form *form, uint32_t nesting)
{
    form_open(chooser->arena, form);
    for (uint32_t f = 0; f < form->count; f++)
        form->fields[f].kind = FORM_DROPPED;
    for (const Use *use = chooser->uses.first[var->id]; use != NULL; use = use->next) {
        if (!form_is_projection(form, use->let))
            return false;
        Form *field = &form->fields[use->let->imm];
        const Atom *value = use->let->results[0];
        if (field->kind == FORM_DROPPED)
            *field = received_form(chooser, value, field->shape, nesting + 1);
        else
            *field = (Form){ .whole_kind = value->kind, .shape = field->shape };
    }
    return true;
}

/* Whether the number in `var` is read, and needed in a box at most once, on a cold path: that use
 * can afford a new box, which the back end moves down to it. Jumps are followed. */
static bool is_better_unboxed(const Chooser *chooser, const Atom *var, const Form *form)
{
    VEC(const Atom *) work = { 0 };
    Map seen = { 0 };
    vec_push(chooser->arena, &work, var);
    uint32_t reads = 0, escapes = 0;
    while (work.count > 0 && escapes <= 1) {
        const Atom *number = vec_pop(&work);
        for (const Use *use = chooser->uses.first[number->id]; use != NULL; use = use->next) {
            const Exit *exit = &use->cont->exit;
            if (form_is_projection(form, use->let)) {
                reads++;
            } else if (use->let == NULL && exit->kind == EXIT_JUMP) {
                const Atom *param = exit->targets[0]->params[use->operand];
                if (is_first_visit(chooser, &seen, param))
                    vec_push(chooser->arena, &work, param);
            } else if (!is_passed_back(chooser, use, number) && !takes_number(chooser, use)) {
                escapes += use->cont->is_cold ? 1 : 2;
            }
        }
    }
    return reads > 0 && escapes <= 1;
}

/* How to pass `var`. Callers take it apart before the function has tested anything, so only
 * `shape`, which holds from the start, can justify that. */
static Form received_form(const Chooser *chooser, const Atom *var, const Shape *shape,
                          uint32_t nesting)
{
    Form whole = form_whole(var), form = form_of_shape(shape);
    whole.shape = shape;
    whole.fact = nesting == 0 ? var->fact : NULL;
    form.name = var->name;
    const Use *use = chooser->uses.first[var->id];
    while (use != NULL && is_passed_back(chooser, use, var))
        use = use->next;
    if (use == NULL)
        whole.kind = FORM_DROPPED;
    if (var->kind != KIND_VALUE || use == NULL)
        return whole;
    if (form.kind == FORM_NUMBER)
        return is_better_unboxed(chooser, var, &form) ? form : whole;
    return is_small_block(&form, nesting) && choose_fields(chooser, var, &form, nesting) ? form
                                                                                         : whole;
}

static void count_parts(const Form *form, uint32_t *words, uint32_t *floats)
{
    for (uint32_t f = 0; form->kind == FORM_BLOCK && f < form->count; f++)
        count_parts(&form->fields[f], words, floats);
    if (form->kind == FORM_NUMBER)
        ++*(form->box == BOX_FLOAT ? floats : words);
    else if (form->kind == FORM_WHOLE)
        ++*(form->whole_kind == KIND_FLOAT ? floats : words);
}

/* Whether one parameter's number is needed in a box depends on the others: start from the best
 * case, and give up parameters until nothing changes. */
static void choose_params(const Chooser *chooser)
{
    const Body *body = chooser->body;
    Form *forms = chooser->convention->params;
    for (uint32_t i = 0; i < body->param_count; i++)
        forms[i] = form_of_shape(body->params[i]->shape);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < body->param_count; i++) {
            bool was_number = forms[i].kind == FORM_NUMBER;
            forms[i] = received_form(chooser, body->params[i], body->params[i]->shape, 0);
            changed |= was_number && forms[i].kind != FORM_NUMBER;
        }
    }
    uint32_t words = 0, floats = 0;
    for (uint32_t i = 0; i < body->param_count; i++)
        count_parts(&forms[i], &words, &floats);
    for (uint32_t i = 0; (words > MAX_WORDS || floats > MAX_FLOATS) && i < body->param_count; i++)
        if (forms[i].kind == FORM_BLOCK)
            forms[i] = form_whole(body->params[i]);
}

bool convention_choose(Unit *unit, Arena *arena, const Code *code, const Body *body,
                       Convention *convention)
{
    Chooser chooser = { unit, arena, code, body, uses_find(arena, body), convention };
    convention->params = ARENA_ARRAY(arena, Form, body->param_count);
    convention->result = choose_result(&chooser);
    choose_params(&chooser);

    bool is_better = convention->result.kind != FORM_WHOLE;
    for (uint32_t i = 0; i < body->param_count; i++) {
        Form *form = &convention->params[i];
        /* Such a function is often there just to keep its argument alive. */
        if (form->kind == FORM_DROPPED && code->attributes.inline_ == INLINE_NEVER)
            *form = form_whole(body->params[i]);
        /* A dead () costs less than a wrapper. */
        bool is_free = shape_kind(form->shape) == SHAPE_IMMEDIATE && code->assumed == NULL &&
                       chooser.uses.first[body->params[i]->id] == NULL;
        is_better |= form->kind == FORM_DROPPED ? !is_free : form->kind != FORM_WHOLE;
    }
    return is_better;
}
