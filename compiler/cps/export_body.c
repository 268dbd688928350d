/* A body in a .cmx. Variables are numbered as they are bound. import_body.c is the mirror. */
#include "compiler/cps/cmx.h"

#include <string.h>

typedef struct {
    CmxWriter *cmx;
    WireWriter *wire;
    uint32_t *numbers; /* by variable */
    uint32_t var_count;
    const Loc *last_loc;
} BodyWriter;

static void put_binders(BodyWriter *w, Atom *const *vars, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Atom *var = vars[i];
        w->numbers[var->id] = w->var_count++;
        wire_put_uint(
            w->wire, var->kind | (var->is_cell ? CMX_IS_CELL : 0) | (var->name ? CMX_HAS_NAME : 0) |
                         (var->shape ? CMX_HAS_SHAPE : 0) | (var->fact ? CMX_HAS_FACT : 0));
        if (var->name != NULL)
            wire_put_symbol(w->wire, var->name);
        if (var->shape != NULL)
            cmx_put_shape(w->cmx, var->shape);
        if (var->fact != NULL)
            cmx_put_fact(w->cmx, var->fact);
    }
}

static void put_uses(BodyWriter *w, Atom *const *uses, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (uses[i]->form == ATOM_VAR)
            wire_put_uint(w->wire, CMX_VAR + w->numbers[uses[i]->id]);
        else
            cmx_put_constant(w->cmx, uses[i]);
    }
}

static bool same_loc(const Loc *a, const Loc *b)
{
    return b != NULL && memcmp(a, b, sizeof *a) == 0;
}

static void put_place(BodyWriter *w, const Loc *loc, const Origin *origin)
{
    uint32_t form = CMX_OWN_LOC;
    if (loc == NULL)
        form = CMX_NOWHERE;
    else if (same_loc(loc, w->last_loc))
        form = CMX_SAME_LOC;
    else if (origin != NULL && same_loc(loc, &origin->site->loc))
        form = CMX_SITE_LOC;
    uint64_t reference = cmx_reference(w->cmx, ENTRY_ORIGIN, origin);
    wire_put_uint(w->wire, reference * CMX_LOC_FORMS + form);
    if (form == CMX_OWN_LOC)
        wire_put_loc(w->wire, *loc);
    w->last_loc = loc;
}

static void put_subject(BodyWriter *w, const Let *let)
{
    if (let->op == OP_CALL) {
        cmx_put_identity(w->cmx, ENTRY_CODE, let->callee, let->callee->is_imported);
    } else if (let_names_group(let)) {
        cmx_put_identity(w->cmx, ENTRY_GROUP, let->group, let->group->is_imported);
        wire_put_uint(w->wire, let->from);
    } else if (let->op == OP_C_CALL) {
        wire_put_symbol(w->wire, let->foreign->symbol);
        wire_put_uint(w->wire, let->foreign->may_allocate);
        wire_put_uint(w->wire, let->foreign->is_pure);
    } else if (let->op == OP_MARKER || let->op == OP_PROBE_ENABLED) {
        wire_put_symbol(w->wire, let->name);
    }
    if (let_marks_inlining(let)) {
        const void *definition = map_get(&w->cmx->unit->inlined_definitions, MAP_KEY(let->name));
        wire_put_uint(w->wire, cmx_reference(w->cmx, ENTRY_DEFINITION, definition));
    }
}

static void put_let(BodyWriter *w, const Let *let)
{
    bool has_imm = let_is_call(let) ? let->attributes != NULL : let->imm != 0;
    wire_put_uint(w->wire, let->op + 1);
    wire_put_uint(w->wire, let->store | (let->is_mutable ? CMX_IS_MUTABLE : 0) |
                               (let->has_region ? CMX_HAS_REGION : 0) |
                               (let->is_demoted ? CMX_IS_DEMOTED : 0) |
                               (has_imm ? CMX_HAS_IMM : 0));
    if (has_imm && let_is_call(let)) {
        wire_put_uint(w->wire, let->attributes->inlined);
        wire_put_uint(w->wire, let->attributes->unroll);
        wire_put_uint(w->wire, let->attributes->specialised);
        wire_put_uint(w->wire, let->attributes->is_nontail);
    } else if (has_imm) {
        wire_put_int(w->wire, let->imm);
    }
    put_subject(w, let);
    put_place(w, let->loc, let->origin);
    wire_put_uint(w->wire, let->arg_count);
    wire_put_uint(w->wire, let->result_count);
    put_uses(w, let->args, let_use_count(let));
    put_binders(w, let->results, let->result_count);
}

static void put_exit(BodyWriter *w, const Exit *exit)
{
    wire_put_uint(w->wire, exit->kind);
    wire_put_int(w->wire, exit->kind == EXIT_RAISE ? exit->raise_kind : exit->low);
    put_place(w, exit->loc, exit->origin);
    wire_put_uint(w->wire, exit->arg_count);
    put_uses(w, exit->args, exit->arg_count);
    wire_put_uint(w->wire, exit->target_count);
    for (uint32_t t = 0; t < exit->target_count; t++)
        wire_put_uint(w->wire, exit->targets[t]->index);
}

static void put_cont(BodyWriter *w, const Cont *cont)
{
    wire_put_uint(w->wire, cont->handler != NULL ? cont->handler->index : 0);
    wire_put_uint(w->wire, cont->is_self_loop);
    wire_put_uint(w->wire, cont->param_count);
    put_binders(w, cont->params, cont->param_count);
    for (const Let *let = cont->first; let != NULL; let = let->next)
        put_let(w, let);
    wire_put_uint(w->wire, 0);
    put_exit(w, &cont->exit);
}

void cmx_put_body(CmxWriter *writer, const Body *body)
{
    Arena *scratch = &writer->unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    BodyWriter w = { .cmx = writer, .wire = &writer->wire };
    w.numbers = ARENA_ARRAY(scratch, uint32_t, body->var_count);
    w.numbers[body->closure->id] = w.var_count++;
    w.numbers[body->region->id] = w.var_count++;
    wire_put_uint(w.wire, body->conts.count);
    put_binders(&w, body->params, body->param_count);
    for (uint32_t c = 0; c < body->conts.count; c++)
        put_cont(&w, body->conts.items[c]);
    arena_rewind(scratch, mark);
}
