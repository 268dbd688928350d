#include "compiler/cps/check.h"

#include "compiler/cps/flow.h"
#include "compiler/cps/print.h"
#include "compiler/cps/reach.h"

#include <string.h>

typedef struct {
    const Atom *var;
    const Cont *cont;
    const Atom *outer_region; /* of a region: the one that was innermost when it began */
} Binding;

typedef struct {
    Unit *unit;
    const char *stage;
    const Code *code;
    const Body *body;
    Binding *bindings;          /* by variable */
    const Atom **entry_regions; /* by continuation: the innermost region on the way in */
    const Atom *region;
    const Cont *cont;
    const Let *let; /* NULL at a continuation's parameters and exit */
} Checker;

static _Noreturn void fail(const Checker *c, const char *rule)
{
    Compiler *compiler = c->unit->compiler;
    Buffer text = { 0 };
    print_body(&text, c->unit, c->code, c->body);
    const char *body = arena_string(&compiler->arena, text.data, text.length);
    buffer_free(&text);
    diag_fail(&compiler->diag, (Loc){ 0 }, "Invalid IR after %s, in k%u at %s: %s\n%s", c->stage,
              c->cont->index, c->let != NULL ? op_info[c->let->op].name : "its edge", rule, body);
}

static void require(const Checker *c, bool holds, const char *rule)
{
    if (!holds)
        fail(c, rule);
}

static void bind_all(Checker *c, Atom *const *vars, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Atom *var = vars[i];
        require(c, var->form == ATOM_VAR && var->id < c->body->var_count, "a binder is a variable");
        require(c, c->bindings[var->id].var == NULL, "a variable is bound once");
        require(c, var->def == c->let, "a variable knows its definition");
        c->bindings[var->id] = (Binding){ var, c->cont, c->region };
    }
}

static void check_uses(const Checker *c, Atom *const *uses, uint32_t count)
{
    bool takes_cell = c->let != NULL && (c->let->op == OP_CELL_GET || c->let->op == OP_CELL_SET);
    for (uint32_t i = 0; i < count; i++) {
        const Atom *use = uses[i];
        require(c, use->is_cell == (takes_cell && i == 0), "a cell is only read and assigned");
        if (use->form != ATOM_VAR)
            continue;
        require(c,
                use->id < c->body->var_count && c->bindings[use->id].var == use &&
                    flow_dominates(c->bindings[use->id].cont, c->cont),
                "a variable is bound before its use");
    }
}

/* The kinds of an operation's operands, a colon, and those of its results: v(alue), i(nt),
 * f(loat), r(egion), w for the kind of the first operand, and * for any. */
static const char *const signatures[OP_COUNT] = {
    [OP_ADD] = "ww:w",          [OP_SUB] = "ww:w",
    [OP_MUL] = "ww:w",          [OP_DIV] = "ww:w",
    [OP_MOD] = "ww:w",          [OP_AND] = "ww:w",
    [OP_OR] = "ww:w",           [OP_XOR] = "ww:w",
    [OP_SHL] = "wi:w",          [OP_SHR] = "wi:w",
    [OP_SAR] = "wi:w",          [OP_COMPARE] = "ww:v",
    [OP_ORDER] = "ww:v",        [OP_TAG] = "i:v",
    [OP_UNTAG] = "v:i",         [OP_SIGN_EXTEND] = "i:i",
    [OP_BYTE_SWAP] = "i:i",     [OP_FADD] = "ff:f",
    [OP_FSUB] = "ff:f",         [OP_FMUL] = "ff:f",
    [OP_FDIV] = "ff:f",         [OP_FNEG] = "f:f",
    [OP_FABS] = "f:f",          [OP_FSQRT] = "f:f",
    [OP_FCOMPARE] = "ff:v",     [OP_FORDER] = "ff:v",
    [OP_INT_TO_FLOAT] = "i:f",  [OP_FLOAT_TO_INT] = "f:i",
    [OP_BITS_TO_FLOAT] = "i:f", [OP_FLOAT_TO_BITS] = "f:i",
    [OP_IS_INT] = "v:v",        [OP_TAG_OF] = "v:v",
    [OP_MUTABLE_TAG] = "v:v",   [OP_IS_FLOAT_ARRAY] = "v:v",
    [OP_BOX] = "*:v",           [OP_UNBOX] = "v:*",
    [OP_FIELD] = "v:*",         [OP_MUTABLE_FIELD] = "v:*",
    [OP_SET_FIELD] = "v*:",     [OP_ARRAY_GET] = "vv:*",
    [OP_ARRAY_SET] = "vv*:",    [OP_INIT_STATIC] = "vv:",
    [OP_ARRAY_LENGTH] = "v:v",  [OP_STRING_LENGTH] = "v:i",
    [OP_LOAD] = "*i:*",         [OP_STORE] = "*i*:",
    [OP_CHECK_BOUND] = "ww:",   [OP_SIBLING] = "v:v",
    [OP_CAPTURED] = "v:v",      [OP_CELL_NEW] = "w:w",
    [OP_CELL_GET] = "w:w",      [OP_CELL_SET] = "ww:",
    [OP_BEGIN_REGION] = ":r",   [OP_END_REGION] = "r:",
    [OP_OPAQUE] = "w:w",        [OP_MARKER] = ":",
    [OP_PROBE_ENABLED] = ":v",
};

static bool matches(const Let *let, Atom *const *atoms, uint32_t count, const char *kinds)
{
    static const char letters[] = {
        [KIND_VALUE] = 'v', [KIND_INT] = 'i', [KIND_FLOAT] = 'f', [KIND_REGION] = 'r'
    };
    if (strcspn(kinds, ":") != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (kinds[i] == 'w' ? atoms[i]->kind != let->args[0]->kind
                            : kinds[i] != '*' && kinds[i] != letters[atoms[i]->kind])
            return false;
    return true;
}

static bool all_of_kind(Atom *const *atoms, uint32_t count, Kind kind)
{
    for (uint32_t i = 0; i < count; i++)
        if (atoms[i]->kind != kind)
            return false;
    return true;
}

static bool same_kinds(Atom *const *a, Atom *const *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i]->kind != b[i]->kind)
            return false;
    return true;
}

static bool has_valid_operands(const Let *let)
{
    const char *signature = signatures[let->op];
    if (signature != NULL)
        return matches(let, let->args, let->arg_count, signature) &&
               matches(let, let->results, let->result_count, strchr(signature, ':') + 1);
    if (let->op == OP_CALL) {
        const Code *callee = let->callee;
        return let->arg_count == callee->param_count + 1 &&
               (callee->body == NULL ||
                same_kinds(let->args + 1, callee->body->params, callee->param_count));
    }
    if (let->op == OP_MAKE_CLOSURE)
        return let->arg_count == let->group->slot_count &&
               all_of_kind(let->args, let->arg_count, KIND_VALUE);
    bool is_flat = let->op == OP_MAKE_BLOCK && let->imm == TAG_FLOAT_ARRAY;
    return let->op == OP_C_CALL ||
           (let->arg_count > (let->op == OP_APPLY) &&
            all_of_kind(let->args, let->arg_count, is_flat ? KIND_FLOAT : KIND_VALUE));
}

static void check_let(Checker *c, const Let *let)
{
    c->let = let;
    check_uses(c, let->args, let_use_count(let));
    require(c, has_valid_operands(let), "operands and results have the operation's kinds");
    require(c, !let->has_region || let_region(let) == c->region,
            "a local value goes in the innermost region");
    bind_all(c, let->results, let->result_count);
    if (let->op == OP_BEGIN_REGION) {
        c->region = let->results[0];
    } else if (let->op == OP_END_REGION) {
        require(c, let->args[0] == c->region, "the innermost region ends first");
        c->region = c->bindings[c->region->id].outer_region;
    }
    require(c, let->next != NULL || c->cont->last == let, "a continuation knows its last let");
    c->let = NULL;
}

static void pass_region(Checker *c, const Cont *target)
{
    const Atom **region = &c->entry_regions[target->index];
    require(c, *region == NULL || *region == c->region, "the same regions are open on every edge");
    *region = c->region;
}

static void check_targets(Checker *c, const Exit *exit)
{
    const Conts *conts = &c->body->conts;
    for (uint32_t t = 0; t < exit->target_count; t++) {
        const Cont *target = exit->targets[t];
        require(c,
                target->index > 0 && target->index < conts->count &&
                    conts->items[target->index] == target,
                "a target is a continuation of the body, and not its entry");
        uint32_t passed = exit->kind == EXIT_JUMP ? exit->arg_count : 0;
        require(c, target->param_count == passed && same_kinds(exit->args, target->params, passed),
                "arguments match parameters");
        pass_region(c, target);
    }
}

static void check_exit(Checker *c, const Exit *exit)
{
    check_uses(c, exit->args, exit->arg_count);
    check_targets(c, exit);
    if (exit->kind == EXIT_IF || exit->kind == EXIT_SWITCH || exit->kind == EXIT_RAISE)
        require(c, exit->arg_count == 1 && exit->args[0]->kind == KIND_VALUE,
                "a test or a raise takes one value");
    const Let *last = c->cont->last;
    if (exit->kind == EXIT_TAIL_CALL)
        require(c, last != NULL && let_is_call(last) && last->result_count == 0,
                "a tail call is a call without results");
    if (exit->kind == EXIT_TAIL_CALL || exit->kind == EXIT_RETURN)
        require(c, c->cont->handler == NULL && c->region == c->body->region,
                "handlers and regions end before the function does");
}

static void check_cont(Checker *c, const Cont *cont)
{
    c->cont = cont;
    c->region = c->entry_regions[cont->index];
    require(c, !cont->is_handler || cont->param_count == 1, "a handler has one parameter");
    for (const Cont *handler = cont->handler;
         handler != NULL && c->entry_regions[handler->index] == NULL; handler = handler->handler)
        pass_region(c, handler);
    bind_all(c, cont->params, cont->param_count);
    for (const Let *let = cont->first; let != NULL; let = let->next)
        check_let(c, let);
    check_exit(c, &cont->exit);
}

static void check_code(Unit *unit, const Code *code, const char *stage)
{
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Body *body = code->body;
    Checker c = {
        .unit = unit,
        .stage = stage,
        .code = code,
        .body = body,
        .bindings = ARENA_ARRAY(scratch, Binding, body->var_count),
        .entry_regions = ARENA_ARRAY(scratch, const Atom *, body->conts.count),
        .cont = body->conts.items[0],
    };
    require(&c, body->param_count == code->param_count, "a body has its code's parameters");
    require(&c, c.cont->handler == NULL, "the entry is under no handler");
    bind_all(&c, &body->closure, 1);
    bind_all(&c, &body->region, 1);
    bind_all(&c, body->params, body->param_count);
    c.entry_regions[0] = body->region;
    for (uint32_t i = 0; i < body->conts.count; i++)
        check_cont(&c, body->conts.items[i]);
    arena_rewind(scratch, mark);
}

void check_unit(Unit *unit, const char *stage)
{
    ArenaMark mark = arena_mark(&unit->compiler->scratch);
    Codes codes = reach_unit(unit, &unit->compiler->scratch, NULL, NULL).codes;
    for (uint32_t i = 0; i < codes.count; i++)
        check_code(unit, codes.items[i], stage);
    arena_rewind(&unit->compiler->scratch, mark);
}
