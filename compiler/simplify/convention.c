#include "compiler/simplify/convention.h"

/* Parts beyond these would travel through memory, or crowd the callers' registers. */
enum { MAX_FIELDS = 4, MAX_NESTING = 2, MAX_WORDS = 8, MAX_FLOATS = 14 };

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
    return form->kind == FORM_BLOCK && form->count <= MAX_FIELDS && nesting < MAX_NESTING;
}

static bool has_one_use(const Chooser *chooser, const Atom *var)
{
    return chooser->uses.first[var->id]->next == NULL;
}

static bool is_param(const Chooser *chooser, const Atom *atom)
{
    return atom->form == ATOM_VAR && chooser->uses.home[atom->id] == NULL;
}

/* A number that was in a box already is boxed a second time by the callers that need one. */
static bool is_mostly_fresh(const Chooser *chooser, const Atoms *values, Form *form)
{
    int balance = 0;
    for (uint32_t i = 0; i < values->count; i++) {
        Atom *value = values->items[i];
        const Let *def = form_allocation(form, value);
        if (def != NULL)
            form->site = def;
        if (def != NULL || (value->form == ATOM_VAR && !is_param(chooser, value)))
            balance += def != NULL ? 1 : -1;
    }
    return form->site != NULL && balance >= 0;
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
        return is_mostly_fresh(chooser, values, &form) ? form : whole;
    if (shape == NULL || !is_small_block(&form, nesting))
        return whole;
    /* Only a block that nothing else has seen may be built by the caller instead. */
    for (uint32_t i = 0; i < values->count; i++) {
        form.site = form_allocation(&form, values->items[i]);
        if (form.site == NULL || !has_one_use(chooser, values->items[i]))
            return whole;
    }
    form_open(chooser->arena, &form);
    for (uint32_t f = 0; f < form.count; f++) {
        Atoms fields = { 0 };
        for (uint32_t i = 0; i < values->count; i++)
            vec_push(chooser->arena, &fields, values->items[i]->def->args[f]);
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

/* How to pass `var`. Callers take it apart before the function has tested anything, so only
 * `shape`, which holds from the start, can justify that. */
static Form received_form(const Chooser *chooser, const Atom *var, const Shape *shape,
                          uint32_t nesting)
{
    Form whole = form_whole(var), form = form_of_shape(shape);
    whole.shape = shape;
    whole.fact = nesting == 0 ? var->fact : NULL;
    form.name = var->name;
    uint32_t reads = 0, others = 0, escapes = 0;
    for (const Use *use = chooser->uses.first[var->id]; use != NULL; use = use->next) {
        if (form_is_projection(&form, use->let)) {
            reads++;
        } else if (!is_passed_back(chooser, use, var)) {
            others++;
            /* One cold use can afford a new box, which the back end moves down to it. */
            escapes += takes_number(chooser, use) ? 0 : use->cont->is_cold ? 1 : 2;
        }
    }
    if (reads + others == 0)
        whole.kind = FORM_DROPPED;
    if (var->kind != KIND_VALUE || reads == 0)
        return whole;
    if (form.kind == FORM_NUMBER)
        return escapes <= 1 ? form : whole;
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
