#include "compiler/cps/builder.h"

#include "compiler/cps/fact.h"
#include "compiler/cps/flow.h"
#include "compiler/cps/fold.h"

enum { SMALL_ARITY = 8 };

void builder_start(Builder *builder, Unit *unit, Arena *arena, Code *code)
{
    Body *body = body_new(arena, code->param_count);
    *builder = (Builder){
        .unit = unit,
        .arena = arena,
        .code = code,
        .body = body,
        .current = body->conts.items[0],
        .pass = PASS_CLOSURE_CONVERSION,
        .known.arena = arena,
    };
    flow_set_idom(builder->current, NULL);
    if (code->group != NULL)
        body->closure->fact = fact_closure(unit, code->group, code->index);
}

Atom *builder_closure(Builder *builder)
{
    const Group *group = builder->code->group;
    if (group != NULL && group->statics != NULL)
        return &group->statics[builder->code->index]->atom;
    return builder->body->closure;
}

Atom *builder_var(Builder *builder, Kind kind, const Shape *shape, const Symbol *name)
{
    Atom *var = body_new_var(builder->arena, builder->body, kind);
    var->shape = shape;
    var->name = name;
    return var;
}

void builder_record(Builder *builder, const Let *let, Outcome outcome, Reason reason)
{
    const Origin *origin = let->origin;
    if (builder->allocations == NULL || origin == NULL || origin->site->kind != SITE_ALLOC)
        return;
    Arena *arena = &builder->unit->compiler->arena;
    Decision *decision = ARENA_NEW(arena, Decision);
    *decision = (Decision){
        .origin = origin,
        .pass = builder->pass,
        .outcome = outcome,
        .reason = reason,
        .function = origin->site->owner->name,
        .alloc = let_describe_allocation(let),
    };
    vec_push(arena, builder->allocations, decision);
}

static Let *append(Builder *builder, const Let *model)
{
    Let *let = let_clone(builder->arena, model);
    if (let->loc == NULL)
        let->loc = builder->loc;
    if (let->origin == NULL)
        let->origin = builder->origin;
    cont_insert(builder->current, builder->current->last, let);
    if (op_info[let->op].effect >= EFFECT_WRITE)
        known_write(&builder->known, builder->current, let);
    return let;
}

Let *builder_append(Builder *builder, const Let *let, Atom *const *models)
{
    if (builder->current == NULL)
        return NULL;
    Let *copy = append(builder, let);
    for (uint32_t i = 0; i < let->result_count; i++)
        let_bind(copy, i, body_new_var_like(builder->arena, builder->body, models[i]));
    return copy;
}

static Atom *fold(Builder *builder, Let *let, Result *result)
{
    if (let->op <= OP_BYTE_SWAP || let->op == OP_CHECK_BOUND)
        return fold_word(builder, let, result->kind);
    if (let->op <= OP_FLOAT_TO_BITS)
        return fold_float(builder, let);
    if (let->op == OP_C_CALL)
        return fold_foreign(builder, let, result);
    return fold_block(builder, let, result);
}

static bool has_result(Op op)
{
    return op == OP_OPAQUE || (op_info[op].effect != EFFECT_WRITE && op != OP_CHECK_BOUND);
}

static bool is_shareable(Op op)
{
    return op_info[op].effect == EFFECT_PURE || op == OP_CHECK_BOUND || op == OP_MUTABLE_FIELD ||
           op == OP_ARRAY_GET || op == OP_LOAD;
}

static Atom *write_let(Builder *builder, Let *let, const Result *result)
{
    let->result_count = has_result(let->op);
    Let *written = append(builder, let);
    if (let->result_count == 0)
        return unit_int(builder->unit, 0);
    Atom *var = builder_var(builder, result->kind, result->shape, NULL);
    var->fact = result->fact;
    var->is_cell = let->op == OP_CELL_NEW;
    let_bind(written, 0, var);
    return var;
}

static Atom *write_shared(Builder *builder, Let *let, const Result *result)
{
    Expression expression = { let->op, has_result(let->op) ? result->kind : KIND_VALUE, let->imm,
                              let->args[0], let->arg_count > 1 ? let->args[1] : NULL };
    Atom *value = known_find(&builder->known, builder->current, &expression);
    if (value != NULL) {
        builder->folded[SAVING_PRIMITIVES]++;
        return known_resolve(&builder->known, builder->current, value);
    }
    value = write_let(builder, let, result);
    known_add(&builder->known, builder->current, &expression, value);
    return value;
}

Atom *builder_let(Builder *builder, const Let *model, Kind kind, const Shape *shape)
{
    if (builder->current == NULL)
        return kind == KIND_FLOAT ? unit_float(builder->unit, 0)
                                  : unit_word(builder->unit, kind, 1);
    Let let = *model;
    Atom *few[SMALL_ARITY];
    uint32_t uses = let_use_count(model);
    let.args = uses <= SMALL_ARITY ? few : ARENA_ARRAY(builder->arena, Atom *, uses);
    /* A variable that is only stored is as good as the constant that it equals, and
     * replacing it could turn a block with an identity of its own into a shared one. */
    bool inspects = op_info[let.op].effect != EFFECT_ALLOC && let.op != OP_INIT_STATIC;
    for (uint32_t i = 0; i < uses; i++)
        let.args[i] = inspects ? known_resolve(&builder->known, builder->current, model->args[i])
                               : model->args[i];

    Result result = { .kind = kind, .shape = shape };
    const Let *last = builder->current->last;
    Atom *folded = fold(builder, &let, &result);
    if (folded == NULL)
        return is_shareable(let.op) ? write_shared(builder, &let, &result)
                                    : write_let(builder, &let, &result);
    if (let_allocates(&let)) {
        builder->folded[SAVING_ALLOCATIONS]++;
        builder_record(builder, &let, OUTCOME_STATIC, REASON_CONSTANT);
    } else if (builder->current->last == last) {
        builder->folded[SAVING_PRIMITIVES]++;
    }
    return known_resolve(&builder->known, builder->current, folded);
}

Atom *builder_unary(Builder *builder, Op op, int64_t imm, Kind kind, Atom *a)
{
    Let let = { .op = op, .imm = imm, .args = &a, .arg_count = 1 };
    return builder_let(builder, &let, kind, NULL);
}

Atom *builder_binary(Builder *builder, Op op, int64_t imm, Kind kind, Atom *a, Atom *b)
{
    Atom *args[] = { a, b };
    Let let = { .op = op, .imm = imm, .args = args, .arg_count = 2 };
    return builder_let(builder, &let, kind, NULL);
}

void builder_mark(Builder *builder, const Origin *origin)
{
    if (origin != NULL)
        builder_let(builder, &(Let){ .op = OP_MARKER, .origin = origin }, KIND_VALUE, NULL);
}
