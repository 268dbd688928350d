/* The check of recursive values. Each use of a name gets a demand, from the strongest context
 * around it; a group is safe when its names are only stored or delayed, and only by
 * definitions whose size is known before they run. */
#include "compiler/typing/match_check.h"
#include "compiler/typing/pattern_head.h"
#include "compiler/typing/representation.h"
#include "compiler/typing/typedclass.h"

typedef enum {
    DEMAND_NONE,
    DEMAND_DELAYED,  /* under a function or a lazy */
    DEMAND_STORED,   /* in a block, or bound and dropped */
    DEMAND_RETURNED, /* it is the result */
    DEMAND_READ,
} Demand;

typedef struct {
    Typer *typer;
    const Map *group;
    Demand on_group; /* the strongest on any of its names */
    Map demands;     /* by Ident */
    Map sized;       /* the let-bound Idents whose value has a known size */
} Checker;

static void use_expr(Checker *checker, const TypedExpr *expr, Demand demand);
static void use_module(Checker *checker, const TypedModule *module, Demand demand);

/* The demand on a part that is used as `inner` by a whole that is used as `outer`. */
static Demand within(Demand outer, Demand inner)
{
    if (outer == DEMAND_READ || outer == DEMAND_DELAYED || inner == DEMAND_RETURNED)
        return outer;
    return inner;
}

static Demand demand_of(const Checker *checker, const Ident *ident)
{
    return (Demand)(uintptr_t)map_get(&checker->demands, MAP_KEY(ident));
}

static Demand stronger(Demand a, Demand b)
{
    return a > b ? a : b;
}

static void use_ident(Checker *checker, const Ident *ident, Demand demand)
{
    if (map_get(checker->group, MAP_KEY(ident)) != NULL)
        checker->on_group = stronger(checker->on_group, demand);
    map_put(checker->typer->arena, &checker->demands, MAP_KEY(ident),
            (void *)(uintptr_t)stronger(demand, demand_of(checker, ident)));
}

static void use_path(Checker *checker, const Path *path, Demand demand)
{
    use_ident(checker, path_head(path),
              path->kind == PATH_IDENT ? demand : within(demand, DEMAND_READ));
}

static bool destructures(TypedPattern *pattern)
{
    const TypedPattern *head = head_strip(pattern);
    if (head != NULL && head->kind == TYPED_PATTERN_OR)
        return destructures(head->either.left) || destructures(head->either.right);
    return head != NULL;
}

/* The demand on the value that `pattern` binds, once its scope has been walked. */
static Demand pattern_demand(Checker *checker, TypedPattern *pattern, Demand context)
{
    Demand demand = within(context, destructures(pattern) ? DEMAND_READ : DEMAND_STORED);
    BoundVariables variables = { 0 };
    typed_pattern_variables(checker->typer->arena, pattern, &variables);
    for (uint32_t i = 0; i < variables.count; i++)
        demand = stronger(demand, demand_of(checker, variables.items[i].ident));
    return demand;
}

static void use_bindings(Checker *checker, const TypedBindings *group, Demand context)
{
    Demand *applied = ARENA_ARRAY(checker->typer->arena, Demand, group->bindings.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < group->bindings.count; i++) {
            const TypedBinding *binding = &group->bindings.items[i];
            Demand demand = pattern_demand(checker, binding->pattern, context);
            if (demand == applied[i])
                continue;
            applied[i] = demand;
            use_expr(checker, binding->value, demand);
            changed = group->is_recursive;
        }
    }
}

/* Returns the demand on the value that is matched. */
static Demand use_cases(Checker *checker, TypedCases cases, Demand demand)
{
    Demand matched = within(demand, DEMAND_STORED);
    for (uint32_t i = 0; i < cases.count; i++) {
        use_expr(checker, cases.items[i].guard, within(demand, DEMAND_READ));
        use_expr(checker, cases.items[i].body, demand);
        if (cases.items[i].pattern != NULL)
            matched = stronger(matched, pattern_demand(checker, cases.items[i].pattern, demand));
    }
    return matched;
}

static void use_address(Checker *checker, const Address *address, Demand demand)
{
    while (address->kind == ADDRESS_FIELD)
        address = address->parent;
    use_ident(checker, address->ident, demand);
}

static void use_class(Checker *checker, const TypedClass *class, Demand read)
{
    if (class->inner != NULL)
        use_class(checker, class->inner, read);
    if (class->kind == TYPED_CLASS_NAME)
        use_address(checker, class->address, read);
    else if (class->kind == TYPED_CLASS_APPLY)
        use_expr(checker, class->call, read);
    else if (class->kind == TYPED_CLASS_LET)
        use_bindings(checker, &class->let, read);
    for (uint32_t i = 0; class->kind == TYPED_CLASS_OBJECT && i < class->object->members.count;
         i++) {
        const TypedMember *member = class->object->members.items[i];
        if (member->parent != NULL)
            use_class(checker, member->parent, read);
        use_expr(checker, member->value, read);
    }
}

static void use_object(Checker *checker, const TypedObjectExpr *object, Demand read)
{
    if (object->kind == OBJECT_IMMEDIATE)
        use_class(checker, object->immediate, read);
    else if (object->kind == OBJECT_NEW)
        use_address(checker, object->class_address, read);
    for (uint32_t i = 0; i < object->updates.count; i++)
        use_expr(checker, object->updates.items[i].value, read);
}

static void use_all(Checker *checker, TypedExprs exprs, Demand demand)
{
    for (uint32_t i = 0; i < exprs.count; i++)
        use_expr(checker, exprs.items[i], demand);
}

/* Whether the application only builds a block: `ref x`, or a closure that awaits a label. */
static bool only_stores(const TypedExpr *apply)
{
    const TypedExpr *callee = apply->apply.callee;
    if (callee->kind == TYPED_IDENT && callee->ident.value->kind == VALUE_EXTERNAL)
        return symbol_is(callee->ident.value->external->name, "%makemutable");
    return apply->apply.arguments.items[0].value == NULL;
}

/* The elements of an array are read when they might be floats, to flatten it. */
static bool has_flat_elements(const Checker *checker, const TypedExpr *array)
{
    if (array->tuple.items.count == 0)
        return false;
    const TypedExpr *first = array->tuple.items.items[0];
    return type_may_be_float(checker->typer, first->env, first->type);
}

static void use_record(Checker *checker, const TypedExpr *record, Demand demand)
{
    RecordRepr repr = record->record.fields.items[0].label->owner->record_repr;
    Demand field = repr == RECORD_FLOAT     ? DEMAND_READ
                   : repr == RECORD_UNBOXED ? DEMAND_RETURNED
                                            : DEMAND_STORED;
    for (uint32_t i = 0; i < record->record.fields.count; i++)
        use_expr(checker, record->record.fields.items[i].value, within(demand, field));
    use_expr(checker, record->record.base, within(demand, DEMAND_READ));
}

static void use_construct(Checker *checker, const TypedExpr *expr, Demand demand)
{
    const ConstructorDesc *constructor = expr->construct.constructor;
    if (constructor->repr == CONSTRUCTOR_EXTENSION)
        use_path(checker, constructor->extension, within(demand, DEMAND_READ));
    bool is_transparent =
        constructor->repr == CONSTRUCTOR_UNBOXED || constructor->inline_record != NULL;
    use_all(checker, expr->construct.arguments,
            is_transparent ? demand : within(demand, DEMAND_STORED));
}

/* A part that is absent is NULL. */
static void use_expr(Checker *checker, const TypedExpr *expr, Demand demand)
{
    if (expr == NULL)
        return;
    Demand read = within(demand, DEMAND_READ), stored = within(demand, DEMAND_STORED);
    switch (expr->kind) {
    case TYPED_IDENT:
        use_path(checker, expr->ident.path, demand);
        break;
    case TYPED_LET:
        use_expr(checker, expr->let.body, demand);
        use_bindings(checker, &expr->let.bindings, demand);
        break;
    case TYPED_FUNCTION:
        use_expr(checker, expr->function->default_value, within(demand, DEMAND_DELAYED));
        use_cases(checker, expr->function->cases, within(demand, DEMAND_DELAYED));
        break;
    case TYPED_APPLY:
        use_expr(checker, expr->apply.callee, only_stores(expr) ? stored : read);
        for (uint32_t i = 0; i < expr->apply.arguments.count; i++)
            use_expr(checker, expr->apply.arguments.items[i].value,
                     only_stores(expr) ? stored : read);
        break;
    case TYPED_MATCH:
        use_expr(checker, expr->match.subject, use_cases(checker, expr->match.cases, demand));
        break;
    case TYPED_TRY:
        use_cases(checker, expr->match.cases, demand);
        use_expr(checker, expr->match.subject, demand);
        break;
    case TYPED_TUPLE:
        use_all(checker, expr->tuple.items, stored);
        break;
    case TYPED_ARRAY:
        use_all(checker, expr->tuple.items, has_flat_elements(checker, expr) ? read : stored);
        break;
    case TYPED_CONSTRUCT:
        use_construct(checker, expr, demand);
        break;
    case TYPED_VARIANT:
        use_expr(checker, expr->variant.argument, stored);
        break;
    case TYPED_RECORD:
        use_record(checker, expr, demand);
        break;
    case TYPED_FIELD:
    case TYPED_SET_FIELD:
        use_expr(checker, expr->field.record, read);
        use_expr(checker, expr->field.value, read);
        break;
    case TYPED_IF:
        use_expr(checker, expr->branch.condition, read);
        use_expr(checker, expr->branch.then, demand);
        use_expr(checker, expr->branch.otherwise, demand);
        break;
    case TYPED_SEQUENCE:
        use_expr(checker, expr->sequence.first, stored);
        use_expr(checker, expr->sequence.rest, demand);
        break;
    case TYPED_WHILE:
        use_expr(checker, expr->while_loop.condition, read);
        use_expr(checker, expr->while_loop.body, stored);
        break;
    case TYPED_FOR:
        use_expr(checker, expr->for_loop.from, read);
        use_expr(checker, expr->for_loop.to, read);
        use_expr(checker, expr->for_loop.body, stored);
        break;
    case TYPED_ASSERT:
        use_expr(checker, expr->inner, read);
        break;
    case TYPED_LAZY:
        use_expr(checker, expr->inner,
                 expr->inner->kind == TYPED_IDENT ? demand : within(demand, DEMAND_DELAYED));
        break;
    case TYPED_EXCLAVE:
        use_expr(checker, expr->inner, demand);
        break;
    case TYPED_SEND:
        use_expr(checker, expr->send.object, read);
        break;
    case TYPED_LET_MODULE:
        use_expr(checker, expr->let_module.body, demand);
        use_module(checker, expr->let_module.module,
                   expr->let_module.ident == NULL
                       ? stored
                       : stronger(stored, demand_of(checker, expr->let_module.ident)));
        break;
    case TYPED_LET_EXCEPTION:
        use_expr(checker, expr->let_exception.body, demand);
        break;
    case TYPED_LET_OPEN:
        use_expr(checker, expr->let_open.body, demand);
        use_module(checker, expr->let_open.open->module, read);
        break;
    case TYPED_PACK:
        use_module(checker, expr->pack, demand);
        break;
    case TYPED_PROBE:
        use_expr(checker, expr->probe.handler, read);
        break;
    case TYPED_OBJECT_EXPR:
        use_object(checker, expr->object, read);
        break;
    case TYPED_CONSTANT:
    case TYPED_PROBE_IS_ENABLED:
    case TYPED_EXTENSION_CONSTRUCTOR:
    case TYPED_UNREACHABLE:
        break;
    }
}

static void use_structure(Checker *checker, const TypedStructure *structure, Demand demand)
{
    Demand read = within(demand, DEMAND_READ), stored = within(demand, DEMAND_STORED);
    for (uint32_t i = structure->items.count; i-- > 0;) {
        const TypedItem *item = structure->items.items[i];
        if (item->kind == TYPED_ITEM_EVAL) {
            use_expr(checker, item->eval, stored);
        } else if (item->kind == TYPED_ITEM_LET) {
            use_bindings(checker, &item->let, demand);
        } else if (item->kind == TYPED_ITEM_MODULE) {
            const Ident *ident = item->module->ident;
            use_module(checker, item->module->module,
                       ident == NULL ? stored : stronger(stored, demand_of(checker, ident)));
        } else if (item->kind == TYPED_ITEM_CLASSES) {
            for (uint32_t j = 0; j < item->classes->bindings.count; j++)
                use_class(checker, item->classes->bindings.items[j].value, read);
        } else if (item->kind == TYPED_ITEM_INCLUDE) {
            use_module(checker, item->include->module, read);
        } else if (item->kind == TYPED_ITEM_RECURSIVE_MODULES) {
            for (uint32_t j = 0; j < item->modules.count; j++)
                use_module(checker, item->modules.items[j]->module, read);
        }
    }
}

static void use_module(Checker *checker, const TypedModule *module, Demand demand)
{
    Demand read = within(demand, DEMAND_READ);
    switch (module->kind) {
    case TYPED_MODULE_PATH:
        use_path(checker, module->path.path, demand);
        break;
    case TYPED_MODULE_STRUCTURE:
        use_structure(checker, module->structure, demand);
        break;
    case TYPED_MODULE_FUNCTOR:
        use_module(checker, module->functor.body, within(demand, DEMAND_DELAYED));
        break;
    case TYPED_MODULE_APPLY:
        use_module(checker, module->apply.functor, read);
        use_module(checker, module->apply.argument, read);
        break;
    case TYPED_MODULE_COERCE: {
        /* A structure is coerced as it is built, without being read back. */
        bool is_free = module->coerce.coercion == NULL ||
                       module->coerce.module->kind == TYPED_MODULE_STRUCTURE;
        use_module(checker, module->coerce.module, is_free ? demand : read);
        break;
    }
    case TYPED_MODULE_UNPACK:
        use_expr(checker, module->unpack, demand);
        break;
    }
}

static bool has_known_size(Checker *checker, const TypedExpr *expr)
{
    TypedExprKind kind = expr->kind;
    if (kind == TYPED_IDENT)
        return map_get(&checker->sized, MAP_KEY(path_head(expr->ident.path))) != NULL;
    if (kind == TYPED_LET) {
        for (uint32_t i = 0; i < expr->let.bindings.bindings.count; i++) {
            const TypedBinding *binding = &expr->let.bindings.bindings.items[i];
            if (binding->pattern->kind == TYPED_PATTERN_VARIABLE &&
                has_known_size(checker, binding->value))
                map_put(checker->typer->arena, &checker->sized,
                        MAP_KEY(binding->pattern->binding.ident), binding);
        }
        return has_known_size(checker, expr->let.body);
    }
    if (kind == TYPED_SEQUENCE)
        return has_known_size(checker, expr->sequence.rest);
    if (kind == TYPED_LET_MODULE)
        return has_known_size(checker, expr->let_module.body);
    if (kind == TYPED_LET_EXCEPTION)
        return has_known_size(checker, expr->let_exception.body);
    if (kind == TYPED_LET_OPEN)
        return has_known_size(checker, expr->let_open.body);
    if (kind == TYPED_CONSTRUCT && expr->construct.constructor->repr == CONSTRUCTOR_UNBOXED)
        return has_known_size(checker, expr->construct.arguments.items[0]);
    if (kind == TYPED_RECORD && expr->record.fields.items[0].value != NULL &&
        expr->record.fields.items[0].label->owner->record_repr == RECORD_UNBOXED)
        return has_known_size(checker, expr->record.fields.items[0].value);
    if (kind == TYPED_APPLY)
        return only_stores(expr);
    return kind != TYPED_MATCH && kind != TYPED_TRY && kind != TYPED_IF && kind != TYPED_SEND &&
           kind != TYPED_OBJECT_EXPR && kind != TYPED_FIELD && kind != TYPED_ASSERT &&
           kind != TYPED_EXCLAVE;
}

static void use_leading_lets(Checker *checker, const TypedClass *class)
{
    if (class->kind != TYPED_CLASS_LET)
        return;
    use_leading_lets(checker, class->inner);
    use_bindings(checker, &class->let, DEMAND_RETURNED);
}

void letrec_check_classes(Typer *typer, const struct TypedClasses *classes)
{
    Map group = { 0 };
    for (uint32_t i = 0; i < classes->bindings.count; i++)
        map_put(typer->arena, &group, MAP_KEY(classes->bindings.items[i].ident), classes);
    for (uint32_t i = 0; i < classes->bindings.count; i++) {
        const TypedClass *class = classes->bindings.items[i].value;
        Checker checker = { .typer = typer, .group = &group };
        use_leading_lets(&checker, class);
        if (checker.on_group > DEMAND_DELAYED)
            diag_fail(typer->diag, class->loc,
                      "This let runs before the classes that it uses are defined");
    }
}

void letrec_check(Typer *typer, const TypedBindings *bindings)
{
    BoundVariables variables = { 0 };
    for (uint32_t i = 0; i < bindings->bindings.count; i++)
        typed_pattern_variables(typer->arena, bindings->bindings.items[i].pattern, &variables);
    Map group = { 0 };
    for (uint32_t i = 0; i < variables.count; i++)
        map_put(typer->arena, &group, MAP_KEY(variables.items[i].ident), bindings);
    for (uint32_t i = 0; i < bindings->bindings.count; i++) {
        const TypedExpr *value = bindings->bindings.items[i].value;
        if (value->kind == TYPED_FUNCTION)
            continue;
        Checker checker = { .typer = typer, .group = &group };
        use_expr(&checker, value, DEMAND_RETURNED);
        if (checker.on_group > (has_known_size(&checker, value) ? DEMAND_STORED : DEMAND_NONE))
            diag_fail(typer->diag, value->loc,
                      "This kind of expression is not allowed as right-hand side of `let rec'");
    }
}
