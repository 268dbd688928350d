/* Reads what export_body.c wrote. */
#include "compiler/cps/cmx.h"
#include "compiler/cps/flow.h"

typedef struct {
    CmxReader cmx;
    WireReader *wire;
    Arena *arena;
    Body *body;
    Atoms vars;
    const Loc *last_loc;
} BodyReader;

static Atom *get_binder(BodyReader *r)
{
    uint64_t flags = wire_get_uint(r->wire);
    Atom *var = body_new_var(r->arena, r->body, (Kind)(flags % CMX_KINDS));
    var->is_cell = flags & CMX_IS_CELL;
    if (flags & CMX_HAS_NAME)
        var->name = wire_get_symbol(r->wire);
    if (flags & CMX_HAS_SHAPE)
        var->shape = cmx_get_shape(&r->cmx);
    if (flags & CMX_HAS_FACT)
        var->fact = cmx_get_fact(&r->cmx);
    vec_push(r->arena, &r->vars, var);
    return var;
}

static Atom **get_uses(BodyReader *r, uint32_t count)
{
    Atom **uses = ARENA_ARRAY(r->arena, Atom *, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t form = wire_get_below(r->wire, CMX_VAR + r->vars.count);
        uses[i] = form >= CMX_VAR ? r->vars.items[form - CMX_VAR] : cmx_get_constant(&r->cmx, form);
    }
    return uses;
}

static const Loc *get_place(BodyReader *r, const Origin **origin)
{
    uint64_t place = wire_get_uint(r->wire), form = place % CMX_LOC_FORMS;
    *origin = cmx_origin(&r->cmx, place / CMX_LOC_FORMS);
    if (form == CMX_OWN_LOC) {
        Loc loc = wire_get_loc(r->wire);
        r->last_loc = arena_copy(r->arena, &loc, sizeof loc);
    } else if (form != CMX_SAME_LOC) {
        r->last_loc = form == CMX_SITE_LOC && *origin != NULL ? &(*origin)->site->loc : NULL;
    }
    return r->last_loc;
}

static void get_subject(BodyReader *r, Let *let)
{
    if (let->op == OP_CALL) {
        let->callee = cmx_get_code(&r->cmx);
    } else if (let_names_group(let)) {
        let->group = cmx_get_group(&r->cmx);
        let->from = wire_get_below(r->wire, let->group->function_count);
    } else if (let->op == OP_C_CALL) {
        Foreign *foreign = ARENA_NEW(r->arena, Foreign);
        foreign->symbol = wire_get_symbol(r->wire);
        foreign->may_allocate = wire_get_uint(r->wire);
        foreign->is_pure = wire_get_uint(r->wire);
        let->foreign = foreign;
    } else if (let->op == OP_MARKER || let->op == OP_PROBE_ENABLED) {
        let->name = wire_get_optional_symbol(r->wire);
    }
    if (let_marks_inlining(let))
        unit_note_inlined(r->cmx.unit, let->name, cmx_get_definition(&r->cmx));
}

static const CallAttributes *get_attributes(BodyReader *r)
{
    CallAttributes *attributes = ARENA_NEW(r->arena, CallAttributes);
    attributes->inlined = wire_get_below(r->wire, INLINED_UNROLL + 1);
    attributes->unroll = (uint32_t)wire_get_uint(r->wire);
    attributes->specialised = wire_get_below(r->wire, REQUEST_NEVER + 1);
    attributes->is_nontail = wire_get_below(r->wire, 2);
    return attributes;
}

static Let *get_let(BodyReader *r, Op op)
{
    uint64_t flags = wire_get_uint(r->wire);
    Let *let = ARENA_NEW(r->arena, Let);
    *let = (Let){ .op = op,
                  .store = (StoreKind)(flags % CMX_STORES),
                  .is_mutable = flags & CMX_IS_MUTABLE,
                  .is_demoted = flags & CMX_IS_DEMOTED,
                  .has_region = flags & CMX_HAS_REGION };
    if ((flags & CMX_HAS_IMM) && let_is_call(let))
        let->attributes = get_attributes(r);
    else if (flags & CMX_HAS_IMM)
        let->imm = wire_get_int(r->wire);
    get_subject(r, let);
    let->loc = get_place(r, &let->origin);
    let->arg_count = wire_get_count(r->wire);
    let->result_count = wire_get_count(r->wire);
    let->args = get_uses(r, let_use_count(let));
    let->results = ARENA_ARRAY(r->arena, Atom *, let->result_count);
    for (uint32_t i = 0; i < let->result_count; i++)
        let_bind(let, i, get_binder(r));
    return let;
}

/* NULL for the entry, which nothing names. */
static Cont *get_target(BodyReader *r)
{
    uint32_t index = wire_get_below(r->wire, r->body->conts.count);
    return index > 0 ? r->body->conts.items[index] : NULL;
}

static void get_exit(BodyReader *r, Exit *exit)
{
    exit->kind = wire_get_below(r->wire, EXIT_RAISE + 1);
    if (exit->kind == EXIT_RAISE)
        exit->raise_kind = (RaiseKind)wire_get_int(r->wire);
    else
        exit->low = wire_get_int(r->wire);
    exit->loc = get_place(r, &exit->origin);
    exit->arg_count = wire_get_count(r->wire);
    exit->args = get_uses(r, exit->arg_count);
    exit->target_count = wire_get_count(r->wire);
    exit->targets = ARENA_ARRAY(r->arena, Cont *, exit->target_count);
    for (uint32_t t = 0; t < exit->target_count; t++)
        exit->targets[t] = get_target(r);
}

static void get_cont(BodyReader *r, Cont *cont)
{
    cont->handler = get_target(r);
    cont->is_self_loop = wire_get_uint(r->wire);
    cont->param_count = wire_get_count(r->wire);
    cont->params = ARENA_ARRAY(r->arena, Atom *, cont->param_count);
    for (uint32_t i = 0; i < cont->param_count; i++)
        cont->params[i] = get_binder(r);
    for (uint32_t op; (op = wire_get_below(r->wire, OP_COUNT + 1)) != 0;)
        cont_insert(cont, cont->last, get_let(r, (Op)(op - 1)));
    get_exit(r, &cont->exit);
}

static Body *read_body(Unit *unit, const Import *import, uint32_t param_count)
{
    BodyReader r = {
        .cmx = { unit, import->file, wire_at(&import->file->offsets, import->number) },
        .wire = &r.cmx.wire,
        .arena = &unit->compiler->arena,
        .body = body_new(&unit->compiler->arena, param_count),
    };
    vec_push(r.arena, &r.vars, r.body->closure);
    vec_push(r.arena, &r.vars, r.body->region);
    for (uint32_t count = wire_get_count(r.wire); r.body->conts.count < count;)
        body_new_cont(r.arena, r.body, 0, NULL);
    for (uint32_t i = 0; i < param_count; i++)
        r.body->params[i] = get_binder(&r);
    for (uint32_t c = 0; c < r.body->conts.count; c++)
        get_cont(&r, r.body->conts.items[c]);
    flow_analyse(r.arena, r.body);
    return r.body;
}

const Body *code_body(Unit *unit, Code *code)
{
    if (code->pending != NULL) {
        code->body = read_body(unit, code->pending, code->param_count);
        code->pending = NULL;
    }
    return code->body;
}
