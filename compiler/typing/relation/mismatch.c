/* The message for two types that are not related as they should be. */
#include "compiler/typing/print.h"
#include "compiler/typing/relation/relation.h"

#include <string.h>

typedef struct {
    Typer *typer;
    Env *env;
    Printer *printer;
} Reporter;

/* An abbreviation is shown with what it stands for. */
static const char *describe(const Reporter *reporter, Type *type)
{
    const char *written = print_type(reporter->printer, type);
    Type *expansion = type_expand_head(reporter->typer, reporter->env, type);
    if (expansion == type_repr(type))
        return written;
    if (expansion->kind == TYPE_VARIANT) {
        Row row = *row_repr(reporter->typer, expansion);
        row.name = (TypeName){ 0 };
        expansion = type_variant(reporter->typer, row);
    } else if (expansion->kind == TYPE_OBJECT) {
        expansion = type_object(reporter->typer, expansion->object.fields);
    }
    const char *expanded = print_type(reporter->printer, expansion);
    if (strcmp(written, expanded) == 0)
        return written;
    return arena_format(reporter->typer->arena, "%s = %s", written, expanded);
}

static const char *explain(const Reporter *reporter, const Mismatch *mismatch)
{
    Arena *arena = reporter->typer->arena;
    Printer *printer = reporter->printer;
    const char *side = mismatch->in_actual ? "first" : "second";
    const char *name = mismatch->name ? mismatch->name->text : "";
    switch (mismatch->kind) {
    case MISMATCH_CLASH:
        return "";
    case MISMATCH_OCCURS: {
        const char *variable = print_type(printer, mismatch->first);
        return arena_format(arena, "\nThe type variable %s occurs inside %s", variable,
                            print_type(printer, mismatch->second));
    }
    case MISMATCH_ESCAPE:
        return arena_format(arena, "\nThe type constructor %s would escape its scope",
                            print_path(printer, mismatch->path));
    case MISMATCH_AMBIGUOUS:
        return arena_format(
            arena, "\nThis instance of %s is ambiguous: it would escape the scope of its equation",
            print_type(printer, mismatch->first));
    case MISMATCH_UNIVERSAL:
        return arena_format(arena, "\nThe universal variable %s would escape its scope",
                            print_type(printer, mismatch->first));
    case MISMATCH_SELF:
        return "\nThe type of self can neither be closed nor leave its class";
    case MISMATCH_MODE:
        return "\nOne function takes or returns a local value where the other has a global one";
    case MISMATCH_TAG_MISSING:
        return arena_format(arena, "\nThe %s variant type does not allow tag(s) `%s", side, name);
    case MISMATCH_TAG_TYPES:
        return arena_format(arena, "\nTypes for tag `%s are incompatible", name);
    case MISMATCH_TAG_HASH:
        return arena_format(
            arena, "\nA tag of the %s type has the same hash value as `%s; rename one", side, name);
    case MISMATCH_NO_COMMON_TAG:
        return "\nThese two variant types have no intersection";
    case MISMATCH_FIXED_ROW:
        return arena_format(arena, "\nThe %s variant type is rigid, so its tags cannot change",
                            side);
    case MISMATCH_METHOD_MISSING:
        return arena_format(arena, "\nThe %s object type has no method %s", side, name);
    case MISMATCH_METHOD_TYPES:
        return arena_format(arena, "\nTypes for method %s are incompatible", name);
    }
    UNREACHABLE();
}

void mismatch_fail(Typer *typer, Env *env, Loc loc, const Mismatch *mismatch,
                   const char *actual_text, const char *expected_text)
{
    Reporter reporter = { typer, env, printer_new(typer, env) };
    if (mismatch->trace.count == 0)
        diag_fail(typer->diag, loc, "This type is not valid here%s", explain(&reporter, mismatch));
    TypePair outer = vec_last(&mismatch->trace), inner = mismatch->trace.items[0];
    const char *actual = describe(&reporter, outer.actual);
    const char *expected = describe(&reporter, outer.expected);
    if (mismatch->because != NULL)
        expected = arena_format(typer->arena, "%s\nbecause %s", expected, mismatch->because);
    const char *detail = "";
    if (mismatch->trace.count > 1 && mismatch->kind == MISMATCH_CLASH) {
        const char *part = describe(&reporter, inner.actual);
        detail = arena_format(typer->arena, "\nType %s is not compatible with type %s", part,
                              describe(&reporter, inner.expected));
    }
    bool is_short =
        strlen(actual_text) + strlen(actual) + strlen(expected_text) + strlen(expected) < 72;
    diag_fail(typer->diag, loc, "%s %s%s%s %s%s%s", actual_text, actual, is_short ? " " : "\n",
              expected_text, expected, detail, explain(&reporter, mismatch));
}
