/* Classes and the expressions that need one around them. */
#include "compiler/lambda/translate/translator.h"

void translate_classes(Translator *t, LambdaChain *chain, const TypedItem *item, ModulePlace place)
{
    (void)chain;
    (void)place;
    diag_fail(t->typer->diag, item->loc, "Classes are not supported");
}

Lambda *translate_object_expr(Translator *t, const TypedExpr *expr)
{
    diag_fail(t->typer->diag, expr->loc, "Objects are not supported");
}
