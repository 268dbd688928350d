/* `val` and `external`. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/declarations/declare.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/scheme.h"
#include "compiler/typing/typexpr.h"
#include "compiler/typing/usage.h"

typedef enum { PASS_BOXED, PASS_UNBOXED, PASS_UNTAGGED } Passing;

static Passing passing(const AstAttribute *attributes, Passing otherwise)
{
    if (attribute_find(attributes, "unboxed") != NULL)
        return PASS_UNBOXED;
    return attribute_find(attributes, "untagged") != NULL ? PASS_UNTAGGED : otherwise;
}

static NativeRepr native_repr(Typer *typer, Env *env, Type *type, Passing wanted, Loc loc)
{
    static const struct {
        PredefType type;
        Passing passing;
        NativeRepr repr;
    } table[] = {
        { PREDEF_INT, PASS_UNTAGGED, NATIVE_UNTAGGED },
        { PREDEF_FLOAT, PASS_UNBOXED, NATIVE_FLOAT },
        { PREDEF_INT32, PASS_UNBOXED, NATIVE_INT32 },
        { PREDEF_INT64, PASS_UNBOXED, NATIVE_INT64 },
        { PREDEF_NATIVEINT, PASS_UNBOXED, NATIVE_NATIVEINT },
    };
    if (wanted == PASS_BOXED)
        return NATIVE_VALUE;
    type = type_reveal_head(typer, env, type);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].passing == wanted && predef_is(typer, type, table[i].type))
            return table[i].repr;
    diag_fail(typer->diag, loc, "%s",
              wanted == PASS_UNTAGGED ? "Only int can be untagged"
                                      : "Only float, int32, int64 and nativeint can be unboxed");
}

/* Ignoring the attribute would pass something other than what the C code expects. */
static void require_boxed(Typer *typer, const AstType *syntax)
{
    if (passing(syntax->attributes, PASS_BOXED) != PASS_BOXED)
        diag_fail(typer->diag, syntax->loc,
                  "Only a whole argument or result can be unboxed or untagged, as in "
                  "(float [@unboxed]) -> (int [@untagged])");
}

static ExternalPosition position(Typer *typer, Env *env, const AstType *syntax, Type *type,
                                 Passing otherwise)
{
    Passing wanted = passing(syntax->attributes, otherwise);
    AstTypes parts = syntax->kind == AST_TYPE_TUPLE         ? syntax->tuple
                     : syntax->kind == AST_TYPE_CONSTRUCTOR ? syntax->constructor.arguments
                                                            : (AstTypes){ 0 };
    for (uint32_t i = 0; i < parts.count; i++)
        require_boxed(typer, parts.items[i]);
    return (ExternalPosition){ native_repr(typer, env, type, wanted, syntax->loc),
                               attribute_find(syntax->attributes, "local_opt") != NULL };
}

static bool marks_passing(const AstType *syntax)
{
    return passing(syntax->attributes, PASS_BOXED) != PASS_BOXED ||
           (syntax->kind == AST_TYPE_ARROW &&
            (marks_passing(syntax->arrow.parameter) || marks_passing(syntax->arrow.result)));
}

static void forbid_both_spellings(Typer *typer, const AstValueDescription *syntax,
                                  const Symbol *word, bool has_attribute)
{
    if (has_attribute)
        diag_fail(typer->diag, syntax->loc,
                  "An external cannot have both \"%s\" and the attribute that replaces it",
                  word->text);
}

/* Reads the strings after the name, where "noalloc" and "float" are older spellings of
 * attributes. Returns how arguments are passed unless they say otherwise. */
static Passing read_names(Typer *typer, const AstValueDescription *syntax, External *external)
{
    Passing otherwise = passing(syntax->attributes, PASS_BOXED);
    external->name = syntax->primitives.items[0];
    external->no_alloc = attribute_find(syntax->attributes, "noalloc") != NULL;
    for (uint32_t i = 1; i < syntax->primitives.count; i++) {
        const Symbol *word = syntax->primitives.items[i];
        if (i == 1 && symbol_is(word, "noalloc")) {
            forbid_both_spellings(typer, syntax, word, external->no_alloc);
            external->no_alloc = true;
        } else if (external->native_name == NULL) {
            external->native_name = word;
        } else if (symbol_is(word, "float")) {
            forbid_both_spellings(typer, syntax, word,
                                  otherwise != PASS_BOXED || marks_passing(syntax->type));
            external->no_alloc = true;
            otherwise = PASS_UNBOXED;
        }
    }
    return otherwise;
}

static const External *declare_external(Typer *typer, Env *env, const AstValueDescription *syntax,
                                        Type *type)
{
    External *external = TYPER_NEW(typer, External);
    Passing otherwise = read_names(typer, syntax, external);
    VEC(ExternalPosition) positions = { 0 };
    const AstType *written = syntax->type;
    if (written->kind == AST_TYPE_POLY)
        written = written->poly.body;
    for (; written->kind == AST_TYPE_ARROW; written = written->arrow.result) {
        require_boxed(typer, written);
        type = type_repr(type);
        vec_push(typer->arena, &positions,
                 position(typer, env, written->arrow.parameter, type->arrow.parameter, otherwise));
        type = type->arrow.result;
    }
    external->arity = positions.count;
    vec_push(typer->arena, &positions, position(typer, env, written, type, otherwise));
    external->positions = positions.items;
    if (external->name->text[0] == '%')
        return external;
    if (external->arity == 0)
        diag_fail(typer->diag, syntax->type->loc, "An external must be a function");
    for (uint32_t i = 0; i < positions.count && external->native_name == NULL; i++)
        if (positions.items[i].repr != NATIVE_VALUE || external->arity > 5)
            diag_fail(typer->diag, syntax->loc,
                      "An external that has more than five arguments, or unboxed or untagged "
                      "ones, needs a second name for native code");
    return external;
}

SigItem *declare_value(Typer *typer, Env *env, const AstValueDescription *syntax)
{
    ValueDesc *value = TYPER_NEW(typer, ValueDesc);
    value->loc = syntax->loc;
    WarningState warnings = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, syntax->attributes);
    value->type = typexpr_translate_scheme(typer, env, syntax->type);
    typer->diag->warnings = warnings;
    if (syntax->primitives.count > 0) {
        value->kind = VALUE_EXTERNAL;
        value->external = declare_external(typer, env, syntax, value->type);
    }
    SigItem *item = item_value(typer, ident_local(typer, syntax->name.symbol), value);
    usage_note_deprecation(typer, item, syntax->attributes);
    return item;
}
