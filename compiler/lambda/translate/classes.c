/* Classes and objects, on CamlinternalOO's method tables.
 *
 * A class runs in two stages. Its `build` function adds methods and variables to a table, and
 * returns `create`. That takes the object to fill in, or 0 to make one, and then the class's
 * arguments. A class's value is a block as long as CamlinternalMod expects: `create` for a table
 * of its own, `build` for its heirs, and fields that are not used.
 *
 * Methods are made in the first stage and shared by all objects, so a variable of the second
 * stage that one mentions is stored in the object, as a nameless instance variable. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/lambda/walk.h"
#include "compiler/typing/typedclass.h"

#include <stdlib.h>

enum { CLASS_CREATE, CLASS_BUILD };

typedef struct {
    Translator *t;
    Env *env;
    Loc loc;
    Definition *owner; /* of the first stage */
    LambdaChain build;
    LambdaVariable *table;
    Map built;            /* the variables that the first stage binds */
    uint32_t first_stamp; /* variables older than this outlive the class */
    bool is_immediate;
} Class;

typedef VEC(const Symbol *) Names;

static Lambda *use(const Class *c, LambdaVariable *variable)
{
    return lambda_use(c->t->unit, variable);
}

static Lambda *library(const Class *c, const char *name, Lambdas arguments)
{
    return translate_library_call(c->t, c->env, "CamlinternalOO", name, arguments, c->loc);
}

/* A call of the library on the table, in the first stage. */
static Lambda *on_table(const Class *c, const char *name, Lambdas rest)
{
    Translator *t = c->t;
    Lambdas arguments = LAMBDAS(t->unit, use(c, c->table));
    for (uint32_t i = 0; i < rest.count; i++)
        vec_push(t->arena, &arguments, rest.items[i]);
    Definition *owner = t->owner;
    t->owner = c->owner;
    Lambda *call = library(c, name, arguments);
    t->owner = owner;
    return call;
}

static LambdaVariable *bind_built(Class *c, LambdaVariable *variable, Lambda *value)
{
    map_put(c->t->arena, &c->built, MAP_KEY(variable), variable);
    chain_let(c->t->unit, &c->build, variable, value);
    return variable;
}

static bool is_per_object(const Class *c, const LambdaVariable *variable)
{
    return variable->stamp >= c->first_stamp && !variable->is_top_level &&
           map_get(&c->built, MAP_KEY(variable)) == NULL;
}

static Lambda *name_array(const Class *c, Names names)
{
    Lambdas strings = { 0 };
    for (uint32_t i = 0; i < names.count; i++)
        vec_push(c->t->arena, &strings, lambda_string(c->t->unit, names.items[i]));
    return lambda_block(c->t->unit, NULL, 0, strings, c->loc);
}

static Lambda *slot_get(LambdaUnit *unit, Lambda *block, LambdaVariable *slot)
{
    return lambda_builtin(unit, BUILTIN_ARRAY_UNSAFE_GET,
                          LAMBDAS(unit, block, lambda_use(unit, slot)));
}

static Lambda *slot_set(LambdaUnit *unit, LambdaVariable *object, LambdaVariable *slot,
                        Lambda *value)
{
    return lambda_builtin(unit, BUILTIN_ARRAY_UNSAFE_SET,
                          LAMBDAS(unit, lambda_use(unit, object), lambda_use(unit, slot), value));
}

/* ---- Methods ---- */

typedef struct {
    Class *class;
    LambdaVariables captured;
    Map slots; /* by captured variable */
    LambdaVariable *self;
} Captures;

static void read_from_self(void *context, Lambda **child, ChildPosition position)
{
    (void)position;
    const Captures *captures = context;
    Lambda *term = *child;
    LambdaVariable *slot =
        term->kind == LAMBDA_VARIABLE ? map_get(&captures->slots, MAP_KEY(term->variable)) : NULL;
    if (slot != NULL)
        *child = slot_get(captures->class->t->unit, use(captures->class, captures->self), slot);
    else
        lambda_each_child(term, read_from_self, context);
}

static void capture(Captures *captures, Lambda *method)
{
    Class *c = captures->class;
    LambdaUnit *unit = c->t->unit;
    LambdaVariables free = lambda_free_variables(unit, method);
    for (uint32_t i = 0; i < free.count; i++) {
        LambdaVariable *variable = free.items[i];
        if (!is_per_object(c, variable) || map_get(&captures->slots, MAP_KEY(variable)) != NULL)
            continue;
        Lambda *nameless = lambda_string(unit, symbol_of(c->t->typer->symbols, ""));
        LambdaVariable *slot =
            bind_built(c, lambda_variable(unit, variable->name, shape_scalar(SHAPE_IMMEDIATE)),
                       on_table(c, "new_variable", LAMBDAS(unit, nameless)));
        map_put(c->t->arena, &captures->slots, MAP_KEY(variable), slot);
        vec_push(c->t->arena, &captures->captured, variable);
    }
    captures->self = method->function->parameters.items[0];
    if (captures->captured.count > 0)
        lambda_each_child(method, read_from_self, captures);
}

static void add_method(Captures *captures, const TypedMember *member)
{
    Class *c = captures->class;
    Translator *t = c->t;
    const AstMember *syntax = member->syntax;
    bool is_method = member->kind == TYPED_MEMBER_METHOD;
    Definition *owner = t->owner;
    t->owner = c->owner;
    Definition *definition = translate_define(
        t, DEFINITION_FUNCTION,
        is_method ? syntax->name.symbol : symbol_of(t->typer->symbols, "(initializer)"), NULL,
        syntax->loc, syntax->hash);
    map_put(t->arena, &t->method_joints, MAP_KEY(definition), c->is_immediate ? ".object#" : "#");
    Lambda *method = translate_function(t, member->value, definition, syntax->attributes);
    t->owner = owner;
    capture(captures, method);
    chain_effect(
        t->unit, &c->build,
        is_method ? on_table(c, "set_method",
                             LAMBDAS(t->unit, use(c, translate_variable(t, member->slot)), method))
                  : on_table(c, "add_initializer", LAMBDAS(t->unit, method)));
}

/* ---- Class expressions: each gives the second stage, and adds to the first ---- */

static Lambda *translate_class(Class *c, const TypedClass *class, LambdaVariable *given);

static Lambda *slot_names(const Class *c, Slots slots)
{
    Names names = { 0 };
    for (uint32_t i = 0; i < slots.count; i++)
        vec_push(c->t->arena, &names, slots.items[i].name);
    return name_array(c, names);
}

static void allot_slots(Class *c, const TypedObject *object)
{
    LambdaUnit *unit = c->t->unit;
    const Shape *number = shape_scalar(SHAPE_IMMEDIATE);
    LambdaVariable *numbers = bind_built(
        c, lambda_temporary(unit, "slots", NULL),
        on_table(c, "new_methods_variables",
                 LAMBDAS(unit, slot_names(c, object->methods), slot_names(c, object->variables))));
    uint32_t methods = object->methods.count;
    for (uint32_t i = 0; i < methods + object->variables.count; i++) {
        Slot slot = i < methods ? object->methods.items[i] : object->variables.items[i - methods];
        Lambda *value = lambda_builtin(unit, BUILTIN_ARRAY_UNSAFE_GET,
                                       LAMBDAS(unit, use(c, numbers), lambda_int(unit, i)));
        bind_built(c, translate_binder(c->t, slot.ident, number), value);
    }
}

static Lambda *inherit(Class *c, const TypedMember *member, LambdaVariable *self)
{
    Translator *t = c->t;
    Lambda *filling = translate_class(c, member->parent, self);
    for (uint32_t i = 0; i < member->parent_methods.count; i++) {
        ParentMethod method = member->parent_methods.items[i];
        Lambda *slot = use(c, translate_variable(t, method.slot));
        bind_built(c, translate_binder(t, method.function, NULL),
                   on_table(c, "get_method", LAMBDAS(t->unit, slot)));
    }
    return filling;
}

static Lambda *if_new(const Class *c, LambdaVariable *given, Lambda *then, Lambda *otherwise)
{
    LambdaUnit *unit = c->t->unit;
    return lambda_if(unit, lambda_unary(unit, PRIMITIVE_IS_INT, use(c, given)), then, otherwise);
}

static Lambda *translate_members(Class *c, const TypedObject *object, LambdaVariable *given)
{
    Translator *t = c->t;
    LambdaUnit *unit = t->unit;
    allot_slots(c, object);
    LambdaChain chain = { 0 };
    LambdaVariable *self = lambda_temporary(unit, "self", NULL);
    chain_let(unit, &chain, self,
              if_new(c, given, library(c, "create_object", LAMBDAS(unit, use(c, c->table))),
                     use(c, given)));
    Captures captures = { .class = c };
    bool may_have_initializers = false;
    for (uint32_t i = 0; i < object->members.count; i++) {
        const TypedMember *member = object->members.items[i];
        may_have_initializers |=
            member->kind == TYPED_MEMBER_INHERIT || member->kind == TYPED_MEMBER_INITIALIZER;
        if (member->kind == TYPED_MEMBER_INHERIT)
            chain_effect(unit, &chain, inherit(c, member, self));
        else if (member->kind == TYPED_MEMBER_VARIABLE)
            chain_effect(unit, &chain,
                         slot_set(unit, self, translate_variable(t, member->slot),
                                  translate_in_region(t, member->value)));
        else
            add_method(&captures, member);
    }
    for (uint32_t i = 0; i < captures.captured.count; i++) {
        LambdaVariable *variable = captures.captured.items[i];
        chain_effect(
            unit, &chain,
            slot_set(unit, self, map_get(&captures.slots, MAP_KEY(variable)), use(c, variable)));
    }
    if (may_have_initializers) {
        Lambda *run = library(c, "run_initializers", LAMBDAS(unit, use(c, self), use(c, c->table)));
        chain_effect(unit, &chain, if_new(c, given, run, lambda_int(unit, 0)));
    }
    return chain_end(&chain, use(c, self));
}

/* Within the constraint, the names of members that it hides get slots of their own. */
static Lambda *translate_constraint(Class *c, const TypedClass *class, LambdaVariable *given)
{
    LambdaUnit *unit = c->t->unit;
    Names variables = { 0 }, virtual = { 0 }, concrete = { 0 };
    for (uint32_t i = 0; i < class->type.members.count; i++) {
        const ClassMember *member = &class->type.members.items[i];
        Names *methods = member->is_virtual ? &virtual : &concrete;
        Names *names = member->is_method ? methods : &variables;
        vec_push(c->t->arena, names, member->name);
    }
    chain_effect(unit, &c->build,
                 on_table(c, "narrow",
                          LAMBDAS(unit, name_array(c, variables), name_array(c, virtual),
                                  name_array(c, concrete))));
    const TypedClass *inner = class->inner;
    while (inner->kind == TYPED_CLASS_CONSTRAINT)
        inner = inner->inner;
    Lambda *creation = translate_class(c, inner, given);
    chain_effect(unit, &c->build, on_table(c, "widen", (Lambdas){ 0 }));
    return creation;
}

static Lambda *translate_parent(Class *c, const TypedClass *class, LambdaVariable *given)
{
    Translator *t = c->t;
    LambdaUnit *unit = t->unit;
    Lambda *build = lambda_mutable_field(unit, translate_address(t, class->address, class->loc),
                                         CLASS_BUILD, NULL);
    LambdaVariable *create = bind_built(
        c, lambda_temporary(unit, "parent", NULL),
        lambda_apply(unit, c->owner, class->loc, build, LAMBDAS(unit, use(c, c->table))));
    return lambda_apply(unit, t->owner, class->loc, use(c, create), LAMBDAS(unit, use(c, given)));
}

/* Adds the class's leading parameters to the function, and returns the function. */
static Lambda *finish_function(Class *c, FunctionScope *scope, const TypedClass *class,
                               LambdaVariable *given)
{
    Translator *t = c->t;
    LambdaChain chain = { 0 };
    for (; class->kind == TYPED_CLASS_FUNCTION; class = class->inner->inner) {
        vec_push(t->arena, &scope->function->parameters, translate_binder(t, class->ident, NULL));
        translate_bindings(t, &chain, &class->inner->let, BINDING_ITEM);
    }
    return function_leave(t, scope, chain_end(&chain, translate_class(c, class, given)));
}

static Lambda *translate_class(Class *c, const TypedClass *class, LambdaVariable *given)
{
    Translator *t = c->t;
    LambdaChain chain = { 0 };
    switch (class->kind) {
    case TYPED_CLASS_NAME:
        return translate_parent(c, class, given);
    case TYPED_CLASS_OBJECT:
        return translate_members(c, class->object, given);
    case TYPED_CLASS_FUNCTION: {
        FunctionScope scope;
        function_enter_made(t, &scope, "(fun)", class->loc);
        return finish_function(c, &scope, class, given);
    }
    case TYPED_CLASS_APPLY:
        chain_let(t->unit, &chain, translate_binder(t, class->ident, NULL),
                  translate_class(c, class->inner, given));
        return chain_end(&chain, translate_in_region(t, class->call));
    case TYPED_CLASS_LET:
        translate_bindings(t, &chain, &class->let, BINDING_ITEM);
        return chain_end(&chain, translate_class(c, class->inner, given));
    case TYPED_CLASS_CONSTRAINT:
        return translate_constraint(c, class, given);
    }
    UNREACHABLE();
}

/* Returns `create`, which is valid at the end of the first stage. */
static Lambda *translate_stages(Class *c, const TypedClass *class)
{
    c->owner = c->t->owner;
    map_put(c->t->arena, &c->built, MAP_KEY(c->table), c->table);
    FunctionScope scope;
    LambdaFunction *create = function_enter_made(c->t, &scope, "(new)", class->loc);
    return finish_function(c, &scope, class, function_add_parameter(c->t, create, "given", NULL));
}

/* ---- Tables ---- */

static int compare_labels(const void *a, const void *b)
{
    int32_t first = tag_hash(*(const Symbol *const *)a),
            second = tag_hash(*(const Symbol *const *)b);
    return (first > second) - (first < second);
}

/* A method call searches the public methods by the hashes of their names. */
static Lambda *new_table(const Class *c, const ClassType *type)
{
    Names names = { 0 };
    for (uint32_t i = 0; i < type->members.count; i++)
        if (type->members.items[i].is_method && !type->members.items[i].is_private)
            vec_push(c->t->arena, &names, type->members.items[i].name);
    if (names.count > 1)
        qsort((void *)names.items, names.count, sizeof *names.items, compare_labels);
    for (uint32_t i = 1; i < names.count; i++)
        if (tag_hash(names.items[i - 1]) == tag_hash(names.items[i]))
            diag_fail(c->t->typer->diag, c->loc,
                      "The methods %s and %s have the same hash; rename one of them",
                      names.items[i - 1]->text, names.items[i]->text);
    return library(c, "create_table", LAMBDAS(c->t->unit, name_array(c, names)));
}

/* Builds a table, for which `build` gives `create`, and returns that. */
static Lambda *complete(const Class *c, const ClassType *type, LambdaVariable *table, Lambda *build)
{
    LambdaUnit *unit = c->t->unit;
    LambdaChain chain = { 0 };
    chain_let(unit, &chain, table, new_table(c, type));
    LambdaVariable *create = chain_name(unit, &chain, build, NULL);
    chain_effect(unit, &chain, library(c, "init_class", LAMBDAS(unit, use(c, table))));
    return chain_end(&chain, use(c, create));
}

/* The lets that open a class run once, where it is defined. */
static void define_class(Translator *t, LambdaChain *chain, const TypedClassBinding *binding,
                         Env *env, ModulePlace place)
{
    LambdaUnit *unit = t->unit;
    const TypedClass *class = binding->value;
    for (; class->kind == TYPED_CLASS_LET; class = class->inner)
        translate_bindings(t, chain, &class->let,
                           place.is_top_level ? BINDING_TOP_LEVEL : BINDING_ITEM);
    Class c = { t, env, binding->syntax->loc, .first_stamp = unit->variable_count };
    FunctionScope scope;
    LambdaFunction *function =
        function_enter(t, &scope,
                       translate_define(t, DEFINITION_FUNCTION, binding->ident->name,
                                        binding->ident, c.loc, binding->syntax->hash));
    function->attributes.inline_ = INLINE_NEVER;
    c.table = function_add_parameter(t, function, "table", NULL);
    Lambda *create = translate_stages(&c, class);
    LambdaVariable *build = lambda_temporary(unit, binding->ident->name->text, NULL);
    build->is_top_level = place.is_top_level;
    chain_let(unit, chain, build, function_leave(t, &scope, chain_end(&c.build, create)));
    LambdaVariable *block = translate_variable(t, binding->ident);
    chain_effect(unit, chain,
                 lambda_set_field(unit, use(&c, block), CLASS_BUILD, use(&c, build), NULL));
    if (binding->decl->is_virtual)
        return;
    LambdaVariable *table = lambda_temporary(unit, "table", NULL);
    Lambda *call =
        lambda_apply(unit, t->owner, c.loc, use(&c, build), LAMBDAS(unit, use(&c, table)));
    chain_effect(unit, chain,
                 lambda_set_field(unit, use(&c, block), CLASS_CREATE,
                                  complete(&c, &binding->decl->type, table, call), NULL));
}

/* The number depends on the library's version. Its placeholder for a class shows it. */
static uint32_t class_field_count(Translator *t, Env *env, Loc loc)
{
    Path *path = translate_library_path(t, env, "CamlinternalOO", "dummy_class", loc);
    Type *maker = type_repr(env_find_value(t->typer, env, path)->type);
    return type_repr(maker->arrow.result)->tuple.count;
}

void translate_classes(Translator *t, LambdaChain *chain, const TypedItem *item, ModulePlace place)
{
    const struct TypedClasses *classes = item->classes;
    uint32_t field_count = class_field_count(t, classes->env, item->loc);
    for (uint32_t i = 0; i < classes->bindings.count; i++) {
        Lambdas fields = { 0 };
        while (fields.count < field_count)
            vec_push(t->arena, &fields, lambda_int(t->unit, 0));
        LambdaVariable *block = translate_binder(t, classes->bindings.items[i].ident, NULL);
        block->is_top_level = place.is_top_level;
        chain_let(t->unit, chain, block,
                  lambda_mutable_block(t->unit, t->owner, 0, fields, item->loc));
    }
    for (uint32_t i = 0; i < classes->bindings.count; i++)
        define_class(t, chain, &classes->bindings.items[i], classes->env, place);
}

/* ---- Expressions ---- */

/* Evaluates `value` only the first time, unless it depends on a variable that may change. */
static Lambda *remember(Translator *t, Lambda *value, Loc loc)
{
    LambdaUnit *unit = t->unit;
    LambdaVariables free = lambda_free_variables(unit, value);
    for (uint32_t i = 0; i < free.count; i++)
        if (!free.items[i]->is_top_level)
            return value;
    LambdaVariable *cell = translate_unit_cell(t, "class", loc);
    Lambda *is_empty = lambda_unary(unit, PRIMITIVE_IS_INT,
                                    lambda_mutable_field(unit, lambda_use(unit, cell), 0, NULL));
    Lambda *fill = lambda_set_field(unit, lambda_use(unit, cell), 0, value, NULL);
    return lambda_sequence(unit, lambda_if(unit, is_empty, fill, lambda_int(unit, 0)),
                           lambda_mutable_field(unit, lambda_use(unit, cell), 0, NULL));
}

/* An immediate object is one of a class whose parameters are its free variables. */
static Lambda *translate_immediate(Translator *t, const TypedExpr *expr)
{
    LambdaUnit *unit = t->unit;
    const TypedClass *class = expr->object->immediate;
    Class c = { t, expr->env, expr->loc, .table = lambda_temporary(unit, "table", NULL),
                .is_immediate = true };
    Lambda *create = translate_stages(&c, class);
    Lambdas arguments = LAMBDAS(unit, lambda_int(unit, 0));
    LambdaVariables free = lambda_free_variables(unit, create);
    Map renaming = { 0 };
    for (uint32_t i = 0; i < free.count && arguments.count < MAX_PARAMETERS; i++) {
        LambdaVariable *variable = free.items[i];
        if (!is_per_object(&c, variable))
            continue;
        map_put(t->arena, &renaming, MAP_KEY(variable),
                function_add_parameter(t, create->function, variable->name->text, variable->shape));
        vec_push(t->arena, &arguments, use(&c, variable));
    }
    lambda_rename(create, &renaming);
    create = complete(&c, &class->type, c.table, chain_end(&c.build, create));
    return lambda_apply(unit, t->owner, expr->loc, remember(t, create, expr->loc), arguments);
}

static Lambda *update_slots(Translator *t, const TypedObjectExpr *object, Lambda *target)
{
    LambdaChain chain = { 0 };
    LambdaVariable *self = chain_name(t->unit, &chain, target, NULL);
    for (uint32_t i = 0; i < object->updates.count; i++) {
        SlotUpdate update = object->updates.items[i];
        chain_effect(t->unit, &chain,
                     slot_set(t->unit, self, translate_variable(t, update.slot),
                              translate_expr(t, update.value)));
    }
    return chain_end(&chain, object->kind == OBJECT_COPY ? lambda_use(t->unit, self)
                                                         : lambda_int(t->unit, 0));
}

Lambda *translate_object_expr(Translator *t, const TypedExpr *expr)
{
    LambdaUnit *unit = t->unit;
    const TypedObjectExpr *object = expr->object;
    switch (object->kind) {
    case OBJECT_IMMEDIATE:
        return translate_immediate(t, expr);
    case OBJECT_NEW: {
        Lambda *class = translate_address(t, object->class_address, expr->loc);
        return lambda_apply(unit, t->owner, expr->loc,
                            lambda_mutable_field(unit, class, CLASS_CREATE, NULL),
                            LAMBDAS(unit, lambda_int(unit, 0)));
    }
    case OBJECT_READ:
        return slot_get(unit, translate_expr(t, object->self), translate_variable(t, object->slot));
    case OBJECT_WRITE:
        return update_slots(t, object, translate_expr(t, object->self));
    case OBJECT_COPY:
        return update_slots(t, object,
                            translate_library_call(t, expr->env, "CamlinternalOO", "copy",
                                                   LAMBDAS(unit, translate_expr(t, object->self)),
                                                   expr->loc));
    case OBJECT_OWN_METHOD:
        return slot_get(unit, lambda_field(unit, translate_expr(t, object->self), 0, NULL),
                        translate_variable(t, object->slot));
    case OBJECT_PARENT_METHOD:
        return lambda_use(unit, translate_variable(t, object->slot));
    }
    UNREACHABLE();
}
