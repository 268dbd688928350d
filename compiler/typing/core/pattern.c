/* The dispatch on kinds of pattern, and those that name no constructor, label or tag. */
#include "compiler/typing/core/pattern.h"

#include "compiler/syntax/attribute.h"
#include "compiler/typing/usage.h"

Type *constant_type(Typer *typer, AstConstant constant)
{
    static const PredefType types[] = {
        [AST_CONSTANT_INT] = PREDEF_INT,       [AST_CONSTANT_INT32] = PREDEF_INT32,
        [AST_CONSTANT_INT64] = PREDEF_INT64,   [AST_CONSTANT_NATIVEINT] = PREDEF_NATIVEINT,
        [AST_CONSTANT_CHAR] = PREDEF_CHAR,     [AST_CONSTANT_FLOAT] = PREDEF_FLOAT,
        [AST_CONSTANT_STRING] = PREDEF_STRING,
    };
    return predef_type(typer, types[constant.kind]);
}

TypedPattern *pattern_node(PatternChecker *checker, TypedPatternKind kind, Loc loc, Type *type)
{
    TypedPattern *pattern = TYPER_NEW(checker->typer, TypedPattern);
    pattern->kind = kind;
    pattern->loc = loc;
    pattern->type = type;
    pattern->env = checker->env;
    return pattern;
}

TypedPattern *pattern_either(PatternChecker *checker, Loc loc, TypedPattern *left,
                             TypedPattern *right)
{
    if (left == NULL || right == NULL)
        return left ? left : right;
    TypedPattern *pattern = pattern_node(checker, TYPED_PATTERN_OR, loc, left->type);
    pattern->either.left = left;
    pattern->either.right = right;
    return pattern;
}

void pattern_fail(PatternChecker *checker, Loc loc, const Mismatch *mismatch)
{
    mismatch_fail(checker->typer, checker->env, loc, mismatch,
                  "This pattern matches values of type",
                  "but a pattern was expected which matches values of type");
}

void pattern_unify(PatternChecker *checker, Loc loc, Type *actual, Type *expected)
{
    Typer *typer = checker->typer;
    Mismatch *mismatch =
        type_unify(typer, checker->env, actual, type_for_use(typer, checker->env, expected));
    if (mismatch != NULL)
        pattern_fail(checker, loc, mismatch);
}

static TypedPattern *check_any(PatternChecker *checker, const AstPattern *syntax,
                               const Expected *subject)
{
    return pattern_node(checker, TYPED_PATTERN_ANY, syntax->loc, subject->type);
}

static TypedPattern *check_variable(PatternChecker *checker, const AstPattern *syntax,
                                    const Expected *subject)
{
    bool is_module = syntax->kind == AST_PATTERN_UNPACK;
    if (syntax->variable.symbol == NULL)
        return check_any(checker, syntax, subject);
    if (is_module)
        locality_require(checker->typer, syntax->loc, subject->mode.outer,
                         escape_mode(checker->typer, ESCAPE_TOPLEVEL),
                         "This local value cannot be unpacked");
    TypedPattern *pattern =
        pattern_node(checker, TYPED_PATTERN_VARIABLE, syntax->loc, subject->type);
    pattern->binding.ident =
        pattern_add_variable(checker, is_module ? BINDS_MODULE : BINDS_VARIABLE, syntax->variable,
                             subject->type, subject->mode);
    return pattern;
}

static bool matches_only_constants(const TypedPattern *pattern)
{
    if (pattern->kind == TYPED_PATTERN_OR)
        return matches_only_constants(pattern->either.left) &&
               matches_only_constants(pattern->either.right);
    if (pattern->kind == TYPED_PATTERN_VARIANT)
        return pattern->variant.argument == NULL;
    return pattern->kind == TYPED_PATTERN_CONSTRUCT && pattern->construct.arguments.count == 0;
}

static TypedPattern *check_alias(PatternChecker *checker, const AstPattern *syntax,
                                 const Expected *subject)
{
    TypedPattern *inner = pattern_check(checker, syntax->alias.pattern, subject);
    TypedPattern *pattern = pattern_node(checker, TYPED_PATTERN_ALIAS, syntax->loc, inner->type);
    AstName name = { syntax->alias.name.symbol, syntax->loc };
    ValueMode mode =
        matches_only_constants(inner) ? value_mode_of(checker->typer->global) : subject->mode;
    pattern->binding.pattern = inner;
    pattern->binding.ident =
        pattern_add_variable(checker, BINDS_ALIAS, name, pattern_alias_type(checker, inner), mode);
    return pattern;
}

static TypedPattern *constant_node(PatternChecker *checker, Loc loc, AstConstant constant,
                                   Type *type)
{
    TypedPattern *pattern = pattern_node(checker, TYPED_PATTERN_CONSTANT, loc, type);
    pattern->constant = constant;
    return pattern;
}

static TypedPattern *check_constant(PatternChecker *checker, const AstPattern *syntax,
                                    const Expected *subject)
{
    Type *type = constant_type(checker->typer, syntax->constant);
    pattern_unify(checker, syntax->loc, type, subject->type);
    return constant_node(checker, syntax->loc, syntax->constant, type);
}

static TypedPattern *check_interval(PatternChecker *checker, const AstPattern *syntax,
                                    const Expected *subject)
{
    AstConstant low = syntax->interval.low, high = syntax->interval.high;
    if (low.kind != AST_CONSTANT_CHAR || high.kind != AST_CONSTANT_CHAR)
        diag_fail(checker->typer->diag, syntax->loc,
                  "Only character intervals are supported in patterns.");
    Type *type = constant_type(checker->typer, low);
    pattern_unify(checker, syntax->loc, type, subject->type);
    int64_t first = low.integer < high.integer ? low.integer : high.integer;
    TypedPattern *pattern = NULL;
    for (AstConstant next = low.integer < high.integer ? high : low; next.integer >= first;
         next.integer--)
        pattern = pattern_either(checker, syntax->loc,
                                 constant_node(checker, syntax->loc, next, type), pattern);
    return pattern;
}

static TypedPattern *check_tuple_pattern(PatternChecker *checker, const AstPattern *syntax,
                                         const Expected *subject)
{
    Typer *typer = checker->typer;
    Types types = types_fresh(typer, syntax->items.count);
    TypedPattern *pattern =
        pattern_node(checker, TYPED_PATTERN_TUPLE, syntax->loc, type_tuple(typer, types));
    pattern_unify(checker, syntax->loc, pattern->type, subject->type);
    bool is_split = subject->components.count == types.count;
    for (uint32_t i = 0; i < types.count; i++) {
        Expected item = { .type = types.items[i],
                          .mode = is_split ? subject->components.items[i] : subject->mode };
        TypedPattern *typed = pattern_check(checker, syntax->items.items[i], &item);
        vec_push(typer->arena, &pattern->items, typed);
    }
    return pattern;
}

/* For arrays and lazy values, whose contents are global. */
static Expected contents_of(PatternChecker *checker, TypedPattern *pattern, PredefType container)
{
    Typer *typer = checker->typer;
    Expected contents = { .type = type_var(typer), .mode = value_mode_of(typer->global) };
    Type *expected = pattern->type;
    pattern->type = predef_apply(typer, container, contents.type);
    pattern_unify(checker, pattern->loc, pattern->type, expected);
    return contents;
}

static TypedPattern *check_array_pattern(PatternChecker *checker, const AstPattern *syntax,
                                         const Expected *subject)
{
    TypedPattern *pattern = pattern_node(checker, TYPED_PATTERN_ARRAY, syntax->loc, subject->type);
    Expected element = contents_of(checker, pattern, PREDEF_ARRAY);
    for (uint32_t i = 0; i < syntax->items.count; i++) {
        TypedPattern *typed = pattern_check(checker, syntax->items.items[i], &element);
        vec_push(checker->typer->arena, &pattern->items, typed);
    }
    return pattern;
}

static TypedPattern *check_lazy_pattern(PatternChecker *checker, const AstPattern *syntax,
                                        const Expected *subject)
{
    TypedPattern *pattern = pattern_node(checker, TYPED_PATTERN_LAZY, syntax->loc, subject->type);
    Expected result = contents_of(checker, pattern, PREDEF_LAZY);
    pattern->inner = pattern_check(checker, syntax->inner, &result);
    return pattern;
}

/* Or-patterns, annotations and opens let `exception` through, if it is allowed around them. */
static TypedCase check_part(PatternChecker *checker, const AstPattern *syntax,
                            const Expected *subject, bool allows_exceptions)
{
    if (allows_exceptions)
        return pattern_check_case(checker, syntax, subject);
    return (TypedCase){ .pattern = pattern_check(checker, syntax, subject) };
}

/* What one alternative learns about types holds within it only. */
static TypedCase check_alternative(PatternChecker *checker, const AstPattern *syntax,
                                   const Expected *subject, bool allows_exceptions)
{
    Typer *typer = checker->typer;
    Env *env = checker->env;
    int32_t scope = checker->scope;
    uint32_t first = checker->variables.count;
    Levels outer = level_enter(typer);
    checker->scope = typer->levels.current;
    TypedCase alternative = check_part(checker, syntax, subject, allows_exceptions);
    level_leave(typer, outer);
    for (uint32_t i = first; i < checker->variables.count; i++) {
        const PatternVariable *variable = &checker->variables.items[i];
        Mismatch *mismatch = type_lower(typer, checker->env, variable->type, outer.current);
        if (mismatch != NULL)
            pattern_fail(checker, variable->loc, mismatch);
    }
    checker->env = env;
    checker->scope = scope;
    return alternative;
}

static TypedCase check_alternatives(PatternChecker *checker, const AstPattern *syntax,
                                    const Expected *subject, bool allows_exceptions)
{
    uint32_t first = checker->variables.count;
    TypedCase left = check_alternative(checker, syntax->either.left, subject, allows_exceptions);
    PatternVariables bound = pattern_set_aside(checker, first);
    TypedCase right = check_alternative(checker, syntax->either.right, subject, allows_exceptions);
    pattern_merge_variables(checker, first, bound, syntax->loc);
    TypedCase both = {
        .pattern = pattern_either(checker, syntax->loc, left.pattern, right.pattern),
        .exception_pattern =
            pattern_either(checker, syntax->loc, left.exception_pattern, right.exception_pattern),
    };
    if (left.pattern != NULL && right.pattern != NULL)
        both.pattern->type = subject->type;
    return both;
}

Type *pattern_annotate(PatternChecker *checker, const AstType *syntax, Loc loc,
                       const Expected *expected)
{
    Typer *typer = checker->typer;
    DelayedType annotation =
        typexpr_translate_delayed(typer, checker->env, syntax, expected->is_declared_local);
    if (annotation.used != NULL)
        vec_push(typer->arena, &checker->annotations, annotation);
    pattern_unify(checker, loc, type_for_use(typer, checker->env, annotation.type), expected->type);
    return annotation.type;
}

static TypedCase check_annotated(PatternChecker *checker, const AstPattern *syntax,
                                 const Expected *subject, bool allows_exceptions)
{
    Typer *typer = checker->typer;
    Expected inner = *subject;
    inner.type = pattern_annotate(checker, syntax->constraint.type, syntax->loc, subject);
    if (type_repr(inner.type)->kind == TYPE_POLY) {
        Levels outer = level_enter(typer);
        inner.type = type_instance_poly(typer, inner.type, false, NULL);
        level_leave(typer, outer);
        type_generalize(typer, inner.type);
    }
    TypedCase typed = check_part(checker, syntax->constraint.pattern, &inner, allows_exceptions);
    if (typed.pattern != NULL) {
        typed.pattern->type = inner.type;
        typed.pattern->is_annotated = true;
    }
    return typed;
}

static TypedCase check_opened(PatternChecker *checker, const AstPattern *syntax,
                              const Expected *subject, bool allows_exceptions)
{
    Typer *typer = checker->typer;
    Env *outer = checker->env;
    Path *module = env_lookup_module(typer, outer, syntax->open.path);
    Loc loc = syntax->open.path->loc;
    OpenWatch *watch = TYPER_NEW(typer, OpenWatch);
    watch->loc = loc;
    usage_watch(typer, WARNING_UNUSED_OPEN, &watch->is_used, print_name(typer, syntax->open.path),
                loc, NULL);
    checker->env = env_open(typer, outer, module, loc, watch);
    TypedCase typed = check_part(checker, syntax->open.pattern, subject, allows_exceptions);
    checker->env = env_close(typer, checker->env);
    return typed;
}

TypedPattern *pattern_check(PatternChecker *checker, const AstPattern *syntax,
                            const Expected *subject)
{
    switch (syntax->kind) {
    case AST_PATTERN_ANY:
        return check_any(checker, syntax, subject);
    case AST_PATTERN_VARIABLE:
    case AST_PATTERN_UNPACK:
        return check_variable(checker, syntax, subject);
    case AST_PATTERN_ALIAS:
        return check_alias(checker, syntax, subject);
    case AST_PATTERN_CONSTANT:
        return check_constant(checker, syntax, subject);
    case AST_PATTERN_INTERVAL:
        return check_interval(checker, syntax, subject);
    case AST_PATTERN_TUPLE:
        return check_tuple_pattern(checker, syntax, subject);
    case AST_PATTERN_LIST:
        return pattern_list(checker, syntax, subject);
    case AST_PATTERN_ARRAY:
        return check_array_pattern(checker, syntax, subject);
    case AST_PATTERN_CONSTRUCT:
        return pattern_construct(checker, syntax, subject);
    case AST_PATTERN_VARIANT:
        return pattern_variant(checker, syntax, subject);
    case AST_PATTERN_RECORD:
        return pattern_record(checker, syntax, subject);
    case AST_PATTERN_OR:
        return check_alternatives(checker, syntax, subject, false).pattern;
    case AST_PATTERN_CONSTRAINT:
        return check_annotated(checker, syntax, subject, false).pattern;
    case AST_PATTERN_TYPE:
        return pattern_type_tags(checker, syntax, subject);
    case AST_PATTERN_LAZY:
        return check_lazy_pattern(checker, syntax, subject);
    case AST_PATTERN_OPEN:
        return check_opened(checker, syntax, subject, false).pattern;
    case AST_PATTERN_EXCEPTION:
        diag_fail(checker->typer->diag, syntax->loc,
                  "Exception patterns are not allowed in this position.");
    case AST_PATTERN_EXTENSION:
        extension_reject(checker->typer->diag, syntax->extension);
    }
    UNREACHABLE();
}

TypedCase pattern_check_case(PatternChecker *checker, const AstPattern *syntax,
                             const Expected *subject)
{
    Typer *typer = checker->typer;
    if (syntax->kind == AST_PATTERN_OR)
        return check_alternatives(checker, syntax, subject, true);
    if (syntax->kind == AST_PATTERN_CONSTRAINT)
        return check_annotated(checker, syntax, subject, true);
    if (syntax->kind == AST_PATTERN_OPEN)
        return check_opened(checker, syntax, subject, true);
    if (syntax->kind != AST_PATTERN_EXCEPTION)
        return (TypedCase){ .pattern = pattern_check(checker, syntax, subject) };
    Expected raised = { .type = predef_type(typer, PREDEF_EXN),
                        .mode = value_mode_of(typer->global) };
    return (TypedCase){ .exception_pattern = pattern_check(checker, syntax->inner, &raised) };
}

void pattern_finish(PatternChecker *checker)
{
    for (uint32_t i = 0; i < checker->annotations.count; i++)
        typexpr_join(checker->typer, checker->env, checker->annotations.items[i]);
}
