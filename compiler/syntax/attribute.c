#include "compiler/syntax/attribute.h"

#include <string.h>

enum { WARNING_ATTRIBUTE_PAYLOAD = 47 };

bool attribute_is(const AstAttribute *attribute, const char *name)
{
    static const char prefix[] = "ocaml.";
    const char *text = attribute->name.symbol->text;
    if (strncmp(text, prefix, sizeof prefix - 1) == 0)
        text += sizeof prefix - 1;
    return strcmp(text, name) == 0;
}

const AstAttribute *attribute_find(const AstAttribute *list, const char *name)
{
    while (list != NULL && !attribute_is(list, name))
        list = list->next;
    return list;
}

bool attribute_is_empty(const AstAttribute *attribute)
{
    return attribute->kind == AST_PAYLOAD_STRUCTURE && attribute->items.count == 0;
}

const AstExpr *attribute_expr(const AstAttribute *attribute)
{
    if (attribute->kind != AST_PAYLOAD_STRUCTURE || attribute->items.count != 1)
        return NULL;
    const AstItem *item = attribute->items.items[0];
    return item->kind == AST_ITEM_EVAL ? item->eval : NULL;
}

const Symbol *attribute_word(const AstAttribute *attribute)
{
    const AstExpr *expr = attribute_expr(attribute);
    const AstPath *path = NULL;
    if (expr != NULL && expr->kind == AST_EXPR_IDENT)
        path = expr->path;
    if (expr != NULL && expr->kind == AST_EXPR_CONSTRUCT && expr->construct.argument == NULL)
        path = expr->construct.path;
    return path != NULL && path->kind == AST_PATH_NAME ? path->name : NULL;
}

static const AstConstant *constant_of(const AstAttribute *attribute, AstConstantKind kind)
{
    const AstExpr *expr = attribute_expr(attribute);
    bool matches = expr != NULL && expr->kind == AST_EXPR_CONSTANT && expr->constant.kind == kind;
    return matches ? &expr->constant : NULL;
}

const Symbol *attribute_string(const AstAttribute *attribute)
{
    const AstConstant *constant = constant_of(attribute, AST_CONSTANT_STRING);
    return constant == NULL ? NULL : constant->string;
}

bool attribute_int(const AstAttribute *attribute, int64_t *value)
{
    const AstConstant *constant = constant_of(attribute, AST_CONSTANT_INT);
    if (constant != NULL)
        *value = constant->integer;
    return constant != NULL;
}

void attributes_apply_warnings(Diag *diag, const AstAttribute *list)
{
    for (; list != NULL; list = list->next) {
        const Symbol *alerts = attribute_is(list, "alert") ? attribute_string(list) : NULL;
        if (alerts != NULL)
            alerts_parse(&diag->warnings, alerts->text);
        bool fatal = attribute_is(list, "warnerror");
        if (!fatal && !attribute_is(list, "warning"))
            continue;
        const Symbol *text = attribute_string(list);
        if (text == NULL || !warnings_parse(&diag->warnings, text->text, fatal))
            diag_warn(diag, WARNING_ATTRIBUTE_PAYLOAD, list->loc,
                      "illegal payload for attribute '%s'.\nIt takes one string in the form of -w",
                      list->name.symbol->text);
    }
}

void extension_reject(Diag *diag, const AstExtension *extension)
{
    const Symbol *message = attribute_is(extension, "error") ? attribute_string(extension) : NULL;
    if (message != NULL)
        diag_fail(diag, extension->name.loc, "%s", message->text);
    diag_fail(diag, extension->name.loc, "Uninterpreted extension '%s'.",
              extension->name.symbol->text);
}
