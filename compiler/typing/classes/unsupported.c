/* Classes are refused where they are written. */
#include "compiler/typing/class.h"
#include "compiler/typing/classes/class_type.h"

static _Noreturn void refuse(Typer *typer, Loc loc)
{
    diag_fail(typer->diag, loc, "Classes and object expressions are not supported");
}

SigItems declare_classes(Typer *typer, Env **env, const AstItem *syntax,
                         struct TypedClasses **typed)
{
    (void)env, (void)typed;
    refuse(typer, syntax->loc);
}

SigItems outline_classes(Typer *typer, const AstItem *syntax)
{
    refuse(typer, syntax->loc);
}

TypedExpr *class_type_expression(Typer *typer, Env *env, const AstExpr *syntax)
{
    (void)env;
    refuse(typer, syntax->loc);
}

bool object_expr_is_value(Typer *typer, const struct TypedObjectExpr *object)
{
    (void)typer, (void)object;
    UNREACHABLE();
}

const char *class_decl_mismatch(Typer *typer, Env *env, const ClassDecl *actual,
                                const ClassDecl *expected, Namespace space)
{
    (void)typer, (void)env, (void)actual, (void)expected, (void)space;
    UNREACHABLE();
}
