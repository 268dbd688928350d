/* Tail recursion modulo constructors. A [@tail_mod_cons] function f gets a twin
 * `f.(into) block index args`, which stores f's result in that field. A call of such a
 * function under a constructor becomes: build the block with a hole, then call the twin. */
#include "compiler/lambda/build.h"
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/walk.h"

enum { WARNING_UNUSED_TMC_ATTRIBUTE = 71 };

typedef struct {
    LambdaVariable *variable;
    const LambdaFunction *direct;
} Twin;

typedef struct {
    LambdaUnit *unit;
    Map twins;   /* by the variable of the direct function */
    Map calling; /* the terms of the current body that end in a call that has a twin */
    /* Where the result goes; `block` is NULL while it is simply returned. */
    LambdaVariable *block;
    Lambda *index;
} Transformer;

static const Twin *twin_called(const Transformer *transformer, const Lambda *term)
{
    if (term->kind != LAMBDA_APPLY || term->apply->callee->kind != LAMBDA_VARIABLE ||
        term->apply->attributes.tailcall == REQUEST_NEVER)
        return NULL;
    const Twin *twin = map_get(&transformer->twins, MAP_KEY(term->apply->callee->variable));
    if (twin == NULL)
        return NULL;
    uint32_t arity = twin->direct->is_tupled ? 1 : twin->direct->parameters.count;
    return term->apply->arguments.count == arity ? twin : NULL;
}

static bool is_constructor(const Lambda *term)
{
    return lambda_is_primitive(term, PRIMITIVE_MAKE_BLOCK) && !term->primitive.operation->is_local;
}

/* What `calling` holds for a term: the call that it ends in, one marked [@tailcall] if any. */
static const Lambda *final_call(const Transformer *transformer, const Lambda *term)
{
    return map_get(&transformer->calling, MAP_KEY(term));
}

static bool is_marked(const Lambda *call)
{
    return call != NULL && call->apply->attributes.tailcall == REQUEST_ALWAYS;
}

typedef struct {
    Transformer *transformer;
    bool through_operands;
    const Lambda *call;
} CallSearch;

static void find_calls(void *context, Lambda **slot, ChildPosition position)
{
    CallSearch *parent = context;
    if (position != CHILD_TAIL && !parent->through_operands)
        return;
    Transformer *transformer = parent->transformer;
    CallSearch search = { transformer, is_constructor(*slot), NULL };
    if (twin_called(transformer, *slot) != NULL)
        search.call = *slot;
    else
        lambda_each_child(*slot, find_calls, &search);
    if (search.call == NULL)
        return;
    map_put(lambda_arena(transformer->unit), &transformer->calling, MAP_KEY(*slot), search.call);
    if (!is_marked(parent->call))
        parent->call = search.call;
}

/* The operand of a constructor that is computed last, into a hole. */
static Lambda **choose_hole(const Transformer *transformer, const Lambda *constructor)
{
    Lambdas operands = constructor->primitive.arguments;
    bool only_marked = is_marked(final_call(transformer, constructor));
    Lambda **hole = NULL;
    for (uint32_t i = 0; i < operands.count; i++) {
        const Lambda *call = final_call(transformer, operands.items[i]);
        if (call == NULL || (only_marked && !is_marked(call)))
            continue;
        if (hole != NULL)
            diag_fail(&transformer->unit->compiler->diag, constructor->loc,
                      "[@tail_mod_cons]: several arguments of this constructor end in a call\n"
                      "that could be transformed. Mark one of them with [@tailcall].");
        hole = &operands.items[i];
    }
    return hole;
}

static Lambda *deliver(const Transformer *transformer, Lambda *value)
{
    LambdaUnit *unit = transformer->unit;
    Lambda *block = lambda_use(unit, transformer->block);
    if (transformer->index->kind == LAMBDA_LITERAL)
        return lambda_set_field(unit, block, transformer->index->literal.value->integer, value,
                                NULL);
    return lambda_builtin(unit, BUILTIN_ARRAY_UNSAFE_SET,
                          LAMBDAS(unit, block, lambda_move(unit, transformer->index), value));
}

static void transform(void *context, Lambda **slot, ChildPosition position);

/* Directly nested constructors are built together, and only the innermost has a hole. */
static Lambda *transform_constructor(Transformer *transformer, Lambda *outermost)
{
    LambdaUnit *unit = transformer->unit;
    LambdaChain chain = { 0 };
    Lambda **innermost = &outermost, **hole, *rest;
    for (;; innermost = hole) {
        hole = choose_hole(transformer, *innermost);
        rest = *hole;
        *hole = lambda_int(unit, 0);
        chain_operands(unit, &chain, (*innermost)->primitive.arguments);
        if (!is_constructor(rest))
            break;
        *hole = rest;
    }
    Lambda *open = *innermost;
    LambdaPrimitive make = *open->primitive.operation;
    make.block.is_mutable = true;
    make.block.field_shapes = NULL;
    open->primitive.operation = arena_copy(lambda_arena(unit), &make, sizeof make);
    LambdaVariable *block = chain_name(unit, &chain, open, NULL);
    *innermost = lambda_use(unit, block);

    Transformer outer = *transformer;
    transformer->block = block;
    transformer->index = lambda_int(unit, hole - open->primitive.arguments.items);
    transform(transformer, &rest, CHILD_TAIL);
    transformer->block = outer.block;
    transformer->index = outer.index;
    if (outer.block == NULL)
        return chain_end(&chain, lambda_sequence(unit, rest, outermost));
    return chain_end(&chain, lambda_sequence(unit, deliver(transformer, outermost), rest));
}

static Lambda *call_twin(const Transformer *transformer, Lambda *term, const Twin *twin)
{
    LambdaUnit *unit = transformer->unit;
    LambdaApply *call = term->apply;
    LambdaChain chain = { 0 };
    Lambdas given = call->arguments;
    call->callee = lambda_use(unit, twin->variable);
    call->arguments =
        LAMBDAS(unit, lambda_use(unit, transformer->block), lambda_move(unit, transformer->index));
    call->result_shape = NULL;
    call->attributes.tailcall = REQUEST_DEFAULT;
    LambdaVariable *tuple =
        twin->direct->is_tupled ? chain_name(unit, &chain, given.items[0], NULL) : NULL;
    for (uint32_t i = 0; i < twin->direct->parameters.count; i++)
        vec_push(lambda_arena(unit), &call->arguments,
                 tuple != NULL ? lambda_field(unit, lambda_use(unit, tuple), i, NULL)
                               : given.items[i]);
    return chain_end(&chain, term);
}

static bool is_control(const Lambda *term)
{
    return term->kind == LAMBDA_LET || term->kind == LAMBDA_LETREC ||
           term->kind == LAMBDA_SEQUENCE || term->kind == LAMBDA_IF ||
           term->kind == LAMBDA_SWITCH || term->kind == LAMBDA_CATCH;
}

static void transform(void *context, Lambda **slot, ChildPosition position)
{
    if (position != CHILD_TAIL)
        return;
    Transformer *transformer = context;
    Lambda *term = *slot;
    bool returns = transformer->block == NULL;
    const Twin *twin = twin_called(transformer, term);
    if (is_control(term) || term->kind == LAMBDA_TRY) {
        term->shape = NULL;
        lambda_each_child(term, transform, transformer);
        if (term->kind == LAMBDA_TRY && !returns) {
            /* Calls under the handler stay as they are. */
            term->try_.body = deliver(transformer, term->try_.body);
        }
    } else if (is_constructor(term) && final_call(transformer, term) != NULL) {
        *slot = transform_constructor(transformer, term);
    } else if (!returns && twin != NULL) {
        *slot = call_twin(transformer, term, twin);
    } else if (!returns && term->kind != LAMBDA_EXIT) {
        *slot = deliver(transformer, term);
    } else if (term->kind == LAMBDA_APPLY && term->apply->attributes.tailcall == REQUEST_NEVER) {
        /* Here the mark says that the call may lose its place in the twin. */
        term->apply->attributes.tailcall = REQUEST_DEFAULT;
    }
}

static void visit(void *context, Lambda **slot, ChildPosition position);

/* `block` and `index` are NULL for a body that returns its result. The functions local to the body
 * go first, so that its calls of them find their twins. */
static void transform_body(Transformer *transformer, LambdaFunction *function,
                           LambdaVariable *block, Lambda *index)
{
    function->is_tail_mod_cons = false;
    visit(transformer, &function->body, CHILD_FUNCTION);
    transformer->block = block;
    transformer->index = index;
    transformer->calling = (Map){ 0 };
    find_calls(&(CallSearch){ .transformer = transformer }, &function->body, CHILD_TAIL);
    transform(transformer, &function->body, CHILD_TAIL);
}

/* Transforms `direct` and returns its twin. */
static LambdaFunction *transform_function(Transformer *transformer, LambdaFunction *direct)
{
    LambdaUnit *unit = transformer->unit;
    const Definition *source = direct->definition;
    Definition *definition =
        definition_new(unit->sites, DEFINITION_FUNCTION, source,
                       symbol_of(unit->compiler->symbols, "(into)"), source->loc, source->hash);
    direct->default_count = 0;
    LambdaFunction *twin = lambda_copy_function(unit, direct, definition);
    transform_body(transformer, direct, NULL, NULL);

    LambdaVariables parameters = { 0 };
    vec_push(lambda_arena(unit), &parameters, lambda_temporary(unit, "block", NULL));
    vec_push(lambda_arena(unit), &parameters,
             lambda_temporary(unit, "index", shape_scalar(SHAPE_IMMEDIATE)));
    for (uint32_t i = 0; i < twin->parameters.count; i++)
        vec_push(lambda_arena(unit), &parameters, twin->parameters.items[i]);
    twin->parameters = parameters;
    twin->is_tupled = false;
    twin->result_shape = NULL;
    transform_body(transformer, twin, parameters.items[0], lambda_use(unit, parameters.items[1]));
    return twin;
}

static LambdaVariable *declare_twin(Transformer *transformer, LambdaVariable *variable,
                                    const LambdaFunction *function)
{
    Arena *arena = lambda_arena(transformer->unit);
    Twin *twin = ARENA_NEW(arena, Twin);
    *twin = (Twin){ lambda_variable_like(transformer->unit, variable), function };
    map_put(arena, &transformer->twins, MAP_KEY(variable), twin);
    return twin->variable;
}

static bool ends_in_region(const Lambda *body)
{
    while (body->kind == LAMBDA_LET || body->kind == LAMBDA_CATCH)
        body = body->kind == LAMBDA_LET ? body->let.body : body->catch_.handler;
    return body->kind == LAMBDA_REGION;
}

/* A result in the caller's region cannot be stored in a heap block, and a call under a
 * constructor may be using the function's own region. */
static bool wants_twin(LambdaUnit *unit, LambdaFunction *function)
{
    if (!function->is_tail_mod_cons)
        return false;
    if (!function->allocates_in_caller_region && !ends_in_region(function->body))
        return true;
    function->is_tail_mod_cons = false;
    diag_warn(&unit->compiler->diag, WARNING_UNUSED_TMC_ATTRIBUTE, function->definition->loc,
              "This function is marked @tail_mod_cons, but is not transformed\n"
              "because it makes local allocations.");
    return false;
}

static void transform_group(Transformer *transformer, Lambda *letrec)
{
    uint32_t count = letrec->letrec.bindings.count;
    for (uint32_t i = 0; i < count; i++) {
        LambdaBinding binding = letrec->letrec.bindings.items[i];
        if (!wants_twin(transformer->unit, binding.function))
            continue;
        binding.variable = declare_twin(transformer, binding.variable, binding.function);
        vec_push(lambda_arena(transformer->unit), &letrec->letrec.bindings, binding);
    }
    for (uint32_t i = count; i < letrec->letrec.bindings.count; i++) {
        LambdaBinding *binding = &letrec->letrec.bindings.items[i];
        binding->function = transform_function(transformer, binding->function);
    }
}

static void visit(void *context, Lambda **slot, ChildPosition position)
{
    (void)position;
    Transformer *transformer = context;
    Lambda *term = *slot;
    if (term->kind == LAMBDA_LETREC) {
        transform_group(transformer, term);
    } else if (term->kind == LAMBDA_LET && term->let.value->kind == LAMBDA_FUNCTION &&
               wants_twin(transformer->unit, term->let.value->function)) {
        LambdaFunction *direct = term->let.value->function;
        LambdaFunction *twin = transform_function(transformer, direct);
        term->let.body =
            lambda_let(transformer->unit, declare_twin(transformer, term->let.variable, direct),
                       lambda_function(transformer->unit, twin), term->let.body);
    }
    lambda_each_child(term, visit, transformer);
}

void simplif_tail_mod_cons(LambdaUnit *unit)
{
    visit(&(Transformer){ .unit = unit }, &unit->body, CHILD_FUNCTION);
}
