/* Parameters of one form that pass values to each other make a web, which is unboxed as a
 * whole if that saves more allocations than it adds where a value is needed in its box.
 *
 * A number may be boxed anew at will. A block may not: its web is unboxed only if no value can
 * be needed twice, and carries the original, or 0, for the values that came in a box already. */
#include "compiler/cps/flow.h"
#include "compiler/cps/fold.h"
#include "compiler/cps/rewrite.h"
#include "compiler/simplify/form.h"
#include "compiler/simplify/transforms.h"

enum { ITERATIONS_PER_LOOP = 8, MAX_WEIGHED_DEPTH = 6 };

typedef struct Node {
    Atom *param;
    Cont *cont;
    uint32_t index;
    Form form;
    bool is_undetermined; /* nothing but other undetermined parameters flows in, so far */
    struct Node *web;     /* towards the representative, which alone has the next group set */

    uint64_t saved, added;
    uint32_t escapes, returns;
    const Use *escape;
    bool has_boxed_source, has_local_source, may_repeat;
    bool has_dummy_source; /* `Obj.magic 0`, which has no parts to be rebuilt from */

    Atoms parts; /* then the original, if the web carries it */
} Node;

typedef struct {
    Cursor cursor;
    Uses uses;
    Node **nodes; /* by id */
    uint32_t var_count;
    VEC(Node *) all;
    Substitution projections;
} Unboxer;

static Node *node_of(const Unboxer *unboxer, const Atom *atom)
{
    return atom->form == ATOM_VAR && atom->id < unboxer->var_count ? unboxer->nodes[atom->id] : 0;
}

static Atom *argument(const Node *node, uint32_t pred)
{
    return node->cont->preds.items[pred]->exit.args[node->index];
}

static Node *web_of(Node *node)
{
    while (node->web != node)
        node = node->web = node->web->web;
    return node;
}

static bool is_boxed(const Form *form)
{
    return form->kind == FORM_NUMBER || form->kind == FORM_BLOCK;
}

/* Returns whether any parameter is passed a value allocated here. */
static bool find_nodes(Unboxer *unboxer)
{
    Arena *arena = unboxer->cursor.arena;
    const Conts *conts = &unboxer->cursor.body->conts;
    bool is_fed = false;
    for (uint32_t c = 0; c < conts->count; c++) {
        Cont *cont = conts->items[c];
        for (uint32_t i = 0; !cont->is_handler && i < cont->param_count; i++) {
            Atom *param = cont->params[i];
            Form form = form_of_shape(param->shape);
            if (param->kind != KIND_VALUE || (param->shape != NULL && !is_boxed(&form)))
                continue;
            Node *node = unboxer->nodes[param->id] = ARENA_NEW(arena, Node);
            *node = (Node){ param, cont, i, form, param->shape == NULL, .web = node };
            vec_push(arena, &unboxer->all, node);
            for (uint32_t p = 0; p < cont->preds.count; p++)
                is_fed |= atom_def(argument(node, p), OP_BOX) ||
                          atom_def(argument(node, p), OP_MAKE_BLOCK);
        }
    }
    return is_fed;
}

/* A parameter of unknown type has a form if all that flows into it has. */
static bool infer_form(Unboxer *unboxer, Node *node)
{
    bool changed = false;
    for (uint32_t p = 0; p < node->cont->preds.count; p++) {
        if (!node->is_undetermined && !is_boxed(&node->form))
            break;
        const Node *source = node_of(unboxer, argument(node, p));
        if (source != NULL && source->is_undetermined)
            continue;
        Form form =
            source != NULL ? source->form : form_of_atom(unboxer->cursor.unit, argument(node, p));
        if (!node->is_undetermined && form_agrees(&node->form, &form))
            continue;
        /* One argument's type says nothing of the fields of the others. */
        form.shape = form.kind == FORM_NUMBER ? form.shape : NULL;
        node->form = node->is_undetermined ? form : (Form){ 0 };
        node->is_undetermined = false;
        changed = true;
    }
    return changed;
}

/* A new block that goes round a loop or out of it is only saved if both ways are in one web. */
static Node *first_receiver(const Unboxer *unboxer, Map *receivers, Node *node, const Atom *atom)
{
    if (node->form.kind != FORM_BLOCK || form_allocation(&node->form, atom) == NULL)
        return NULL;
    void **first = map_slot(unboxer->cursor.arena, receivers, MAP_KEY(atom));
    if (*first == NULL)
        *first = node;
    return *first;
}

static void find_webs(Unboxer *unboxer)
{
    Map receivers = { 0 };
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t n = 0; n < unboxer->all.count; n++)
            if (unboxer->all.items[n]->param->shape == NULL)
                changed |= infer_form(unboxer, unboxer->all.items[n]);
    }
    for (uint32_t n = 0; n < unboxer->all.count; n++) {
        Node *node = unboxer->all.items[n];
        for (uint32_t p = 0; is_boxed(&node->form) && p < node->cont->preds.count; p++) {
            Node *source = node_of(unboxer, argument(node, p));
            if (source == NULL)
                source = first_receiver(unboxer, &receivers, node, argument(node, p));
            if (source != NULL && form_agrees(&source->form, &node->form))
                web_of(source)->web = web_of(node);
        }
    }
}

/* Gives the numbers among the parameters their shape. Returns whether a comparison can use one. */
static bool declare_numbers(const Unboxer *unboxer)
{
    bool is_useful = false;
    for (uint32_t n = 0; n < unboxer->all.count; n++) {
        const Node *node = unboxer->all.items[n];
        if (node->param->shape != NULL || node->form.kind != FORM_NUMBER)
            continue;
        node->param->shape = node->form.shape;
        for (const Use *use = unboxer->uses.first[node->param->id]; use != NULL; use = use->next)
            is_useful |= use->let != NULL && let_is_polymorphic(use->let);
    }
    return is_useful;
}

static uint64_t weight(const Cont *cont)
{
    uint64_t executions = !cont->is_cold;
    for (uint32_t depth = 0; depth < cont->loop_depth && depth < MAX_WEIGHED_DEPTH; depth++)
        executions *= ITERATIONS_PER_LOOP;
    return executions;
}

static bool stays_in(const Unboxer *unboxer, const Use *use, const Node *web)
{
    if (use->let != NULL || use->cont->exit.kind != EXIT_JUMP)
        return false;
    Node *target = node_of(unboxer, use->cont->exit.targets[0]->params[use->operand]);
    return target != NULL && web_of(target) == web;
}

/* Whether `inner` runs at most once each time that `outer` does. */
static bool runs_once_per(const Cont *inner, const Cont *outer)
{
    const Cont *loop = inner->is_loop_header ? inner : inner->loop;
    return loop == NULL || flow_in_loop(outer, loop);
}

/* The allocation of `atom`, if unboxing the web deletes it. */
static const Let *saved_allocation(const Unboxer *unboxer, const Node *web, const Atom *atom)
{
    const Let *def = form_allocation(&web->form, atom);
    if (def == NULL || atom->id >= unboxer->var_count)
        return NULL;
    for (const Use *use = unboxer->uses.first[atom->id]; use != NULL; use = use->next) {
        bool may_repeat = !runs_once_per(use->cont, unboxer->uses.home[atom->id]);
        if (!stays_in(unboxer, use, web) || (may_repeat && web->form.kind == FORM_BLOCK))
            return NULL;
    }
    return def;
}

static void weigh(Unboxer *unboxer, Node *node)
{
    Node *web = web_of(node);
    for (uint32_t p = 0; p < node->cont->preds.count; p++) {
        Atom *arg = argument(node, p);
        Node *source = node_of(unboxer, arg);
        const Let *def = saved_allocation(unboxer, web, arg);
        if (def != NULL) {
            web->saved += weight(unboxer->uses.home[arg->id]);
            web->has_local_source |= def->has_region;
            web->form.site = def;
        } else if (source == NULL || web_of(source) != web) {
            web->has_boxed_source = true;
            web->has_dummy_source |= arg->form == ATOM_WORD;
        }
    }
    for (const Use *use = unboxer->uses.first[node->param->id]; use != NULL; use = use->next) {
        if (form_is_projection(&node->form, use->let) || stays_in(unboxer, use, web))
            continue;
        const Exit *exit = &use->cont->exit;
        web->added += weight(use->cont);
        web->escapes++;
        web->returns += use->let == NULL && exit->kind == EXIT_RETURN && exit->arg_count == 1;
        web->escape = use;
        web->may_repeat |= !runs_once_per(use->cont, node->cont);
    }
}

static bool is_unboxed(Node *node)
{
    const Node *web = web_of(node);
    if (!is_boxed(&web->form) || web->saved <= web->added)
        return false;
    if (web->escapes > 0 && (web->has_local_source || web->has_dummy_source))
        return false;
    return web->form.kind == FORM_NUMBER || web->escapes == web->returns ||
           (web->escapes == 1 && !web->may_repeat);
}

static bool carries_original(Node *node)
{
    const Node *web = web_of(node);
    return web->form.kind == FORM_BLOCK && web->escapes > 0 && web->has_boxed_source;
}

/* Returns whether any web is to be unboxed. */
static bool choose_webs(Unboxer *unboxer)
{
    for (uint32_t n = 0; n < unboxer->all.count; n++)
        if (is_boxed(&unboxer->all.items[n]->form))
            weigh(unboxer, unboxer->all.items[n]);
    for (uint32_t n = 0; n < unboxer->all.count; n++) {
        Node *node = unboxer->all.items[n], *web = web_of(node);
        if (web->escape != NULL && node->cont->is_loop_header)
            web->may_repeat |= flow_in_loop(web->escape->cont, node->cont);
    }
    bool any = false;
    for (uint32_t n = 0; n < unboxer->all.count; n++) {
        Node *node = unboxer->all.items[n];
        if (!is_unboxed(node))
            continue;
        Arena *arena = unboxer->cursor.arena;
        node->form.site = web_of(node)->form.site;
        node->form.name = node->param->name;
        if (node->form.kind == FORM_BLOCK)
            form_open(arena, &node->form);
        node->form.carries_original = carries_original(node);
        form_new_parts(arena, unboxer->cursor.body, &node->form, &node->parts);
        any = true;
    }
    return any;
}

static Node *unboxed_node(const Unboxer *unboxer, const Atom *atom)
{
    Node *node = node_of(unboxer, atom);
    return node != NULL && node->parts.count > 0 ? node : NULL;
}

static void box_operands(Unboxer *unboxer, Atom **operands, uint32_t count, const Cont *target)
{
    for (uint32_t i = 0; i < count; i++) {
        Node *node = unboxed_node(unboxer, operands[i]);
        Node *receiver = target != NULL ? unboxed_node(unboxer, target->params[i]) : NULL;
        if (node == NULL || (receiver != NULL && web_of(receiver) == web_of(node)))
            continue;
        Atom **parts = node->parts.items;
        operands[i] = form_rebuild(&unboxer->cursor, &node->form, &parts);
    }
}

static void pass_parts(Unboxer *unboxer, const Cont *target)
{
    Cursor *cursor = &unboxer->cursor;
    Exit *exit = &cursor->cont->exit;
    Atoms args = { 0 };
    for (uint32_t i = 0; i < target->param_count; i++) {
        Atom *arg = exit->args[i];
        Node *receiver = unboxed_node(unboxer, target->params[i]);
        const Node *source = unboxed_node(unboxer, arg);
        if (receiver == NULL) {
            vec_push(cursor->arena, &args, arg);
        } else if (source != NULL) {
            for (uint32_t p = 0; p < source->parts.count; p++)
                vec_push(cursor->arena, &args, source->parts.items[p]);
        } else {
            form_take_apart(cursor, &receiver->form, arg, &args);
            if (receiver->form.carries_original &&
                saved_allocation(unboxer, web_of(receiver), arg) == NULL)
                vec_last(&args) = arg;
        }
    }
    exit->args = args.items;
    exit->arg_count = args.count;
}

static void rewrite_uses(Unboxer *unboxer, Cont *cont)
{
    Cursor *cursor = &unboxer->cursor;
    cursor_move(cursor, cont, NULL);
    for (Let *let; (let = cursor_next(cursor)) != NULL;) {
        const Node *node = let->arg_count == 1 ? unboxed_node(unboxer, let->args[0]) : NULL;
        if (node != NULL && form_is_projection(&node->form, let)) {
            int64_t part = node->form.kind == FORM_BLOCK ? let->imm : 0;
            substitution_add(&unboxer->projections, let->results[0], node->parts.items[part]);
            cont_remove(cursor->cont, cursor->previous, let);
            continue;
        }
        box_operands(unboxer, let->args, let->arg_count, NULL);
        cursor_move(cursor, cursor->cont, let);
    }
    Exit exit = cursor->cont->exit;
    box_operands(unboxer, exit.args, exit.arg_count,
                 exit.kind == EXIT_JUMP ? exit.targets[0] : NULL);
}

static void replace_params(Unboxer *unboxer, Cont *cont)
{
    Atoms params = { 0 };
    for (uint32_t i = 0; i < cont->param_count; i++) {
        const Node *node = unboxed_node(unboxer, cont->params[i]);
        for (uint32_t p = 0; p < (node != NULL ? node->parts.count : 1); p++)
            vec_push(unboxer->cursor.arena, &params,
                     node != NULL ? node->parts.items[p] : cont->params[i]);
    }
    cont->params = params.items;
    cont->param_count = params.count;
}

bool unbox_joins(Unit *unit, Arena *arena, Code *code, Body *body)
{
    (void)code;
    Unboxer unboxer = {
        .cursor = { .unit = unit, .arena = arena, .body = body },
        .nodes = ARENA_ARRAY(arena, Node *, body->var_count),
        .var_count = body->var_count,
    };
    if (!find_nodes(&unboxer))
        return false;
    find_webs(&unboxer);
    unboxer.uses = uses_find(arena, body);
    bool has_learnt = declare_numbers(&unboxer);
    if (!choose_webs(&unboxer))
        return has_learnt;
    unboxer.projections = substitution_new(arena, body);
    uint32_t count = body->conts.count;
    for (uint32_t c = 0; c < count; c++) {
        rewrite_uses(&unboxer, body->conts.items[c]);
        const Exit *exit = &unboxer.cursor.cont->exit;
        if (exit->kind == EXIT_JUMP)
            pass_parts(&unboxer, exit->targets[0]);
    }
    for (uint32_t c = 0; c < count; c++)
        replace_params(&unboxer, body->conts.items[c]);
    substitution_apply(&unboxer.projections, body);
    return true;
}
