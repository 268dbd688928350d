/* The items of structures and signatures. Each reader fills the item and returns its
 * keyword, whose extension then wraps the item. */
#include "compiler/syntax/parser.h"

static void finish_module(Parser *parser, AstModuleBinding *binding, const Keyword *keyword)
{
    binding->attributes = keyword->attributes;
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &binding->attributes);
    binding->loc = parser_since(parser, keyword->loc);
}

static Keyword parse_module_type_item(Parser *parser, AstItem *item, bool in_signature)
{
    Loc start = parser->token.loc;
    parser_advance(parser);
    Keyword keyword = parse_keyword(parser);
    keyword.loc = start;
    item->module = ARENA_NEW(parser->arena, AstModuleBinding);
    item->module->name = parse_any_name(parser);
    bool substitutes = in_signature && parser_accept(parser, TOKEN_COLON_EQUAL);
    item->kind = substitutes ? AST_ITEM_MODULE_TYPE_SUBSTITUTION : AST_ITEM_MODULE_TYPE;
    if (substitutes || parser_accept(parser, TOKEN_EQUAL))
        item->module->type = parse_module_type(parser);
    finish_module(parser, item->module, &keyword);
    return keyword;
}

static Keyword parse_module_item(Parser *parser, AstItem *item, bool in_signature)
{
    if (parser_peek(parser, 1) == TOKEN_TYPE)
        return parse_module_type_item(parser, item, in_signature);
    Keyword keyword = parse_keyword(parser);
    if (parser_accept(parser, TOKEN_REC)) {
        item->kind = AST_ITEM_RECURSIVE_MODULES;
        for (Keyword current = keyword;; current = parse_keyword(parser)) {
            AstModuleBinding *binding = parse_module_binding(parser, current.loc, in_signature);
            finish_module(parser, binding, &current);
            vec_push(parser->arena, &item->modules, binding);
            if (!parser_at(parser, TOKEN_AND))
                return keyword;
        }
    }
    if (in_signature && parser_peek(parser, 1) == TOKEN_COLON_EQUAL) {
        item->kind = AST_ITEM_MODULE_SUBSTITUTION;
        item->module = ARENA_NEW(parser->arena, AstModuleBinding);
        item->module->name = parse_name(parser, TOKEN_UPPER_NAME);
        parser_advance(parser);
        item->module->type = module_alias(parser, parse_extended_path(parser));
    } else {
        item->kind = AST_ITEM_MODULE;
        item->module = parse_module_binding(parser, keyword.loc, in_signature);
    }
    finish_module(parser, item->module, &keyword);
    return keyword;
}

static Keyword parse_open_item(Parser *parser, AstItem *item, bool in_signature)
{
    AstOpen *open = ARENA_NEW(parser->arena, AstOpen);
    Loc start = parser->token.loc;
    parser_advance(parser);
    open->is_override = parser_accept(parser, TOKEN_BANG);
    Keyword keyword = parse_keyword_suffix(parser, start);
    open->module = in_signature ? module_of_path(parser, parse_extended_path(parser))
                                : parse_module_expr(parser);
    open->attributes = keyword.attributes;
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &open->attributes);
    open->loc = parser_since(parser, start);
    item->kind = AST_ITEM_OPEN;
    item->open = open;
    return keyword;
}

static Keyword parse_include_item(Parser *parser, AstItem *item, bool in_signature)
{
    Keyword keyword = parse_keyword(parser);
    item->kind = AST_ITEM_INCLUDE;
    if (in_signature)
        item->include.type = parse_module_type(parser);
    else
        item->include.module = parse_module_expr(parser);
    item->attributes = keyword.attributes;
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &item->attributes);
    return keyword;
}

static Keyword parse_exception_item(Parser *parser, AstItem *item, bool in_signature)
{
    Keyword keyword = parse_keyword(parser);
    item->kind = AST_ITEM_EXCEPTION;
    item->exception = parse_constructor(parser, !in_signature);
    item->exception->loc = parser_since(parser, keyword.loc);
    attributes_append(&item->exception->attributes, keyword.attributes);
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &item->attributes);
    return keyword;
}

static void set_eval(Parser *parser, AstItem *item, AstExpr *expr)
{
    item->kind = AST_ITEM_EVAL;
    item->eval = expr;
    parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &item->attributes);
}

/* Only the `in` shows that a let is an expression. */
static Keyword parse_let_item(Parser *parser, AstItem *item, bool may_evaluate)
{
    Keyword keyword = parse_keyword(parser);
    AstBindings bindings = parse_bindings(parser, &keyword);
    if (!may_evaluate || !parser_accept(parser, TOKEN_IN)) {
        item->kind = AST_ITEM_LET;
        item->let = bindings;
        return keyword;
    }
    AstExpr *expr = expr_new(parser, AST_EXPR_LET, keyword.loc);
    expr->let.bindings = bindings;
    expr->let.body = parse_sequence(parser);
    keyword.attributes = NULL;
    set_eval(parser, item, keyword_apply(parser, &keyword, expr));
    return (Keyword){ 0 };
}

static bool at_expression_item(Parser *parser)
{
    if (!parser_at(parser, TOKEN_LET))
        return parser_at_role(parser, BEGINS_EXPR);
    TokenKind second = parser_peek(parser, 1);
    return second == TOKEN_MODULE || second == TOKEN_OPEN || second == TOKEN_EXCEPTION;
}

/* False when no item is next. */
static bool parse_declaration_item(Parser *parser, AstItem *item, Keyword *keyword,
                                   bool in_signature)
{
    TokenKind kind = parser->token.kind;
    if (kind == TOKEN_EXTERNAL || (kind == TOKEN_VAL && in_signature)) {
        *keyword = parse_keyword(parser);
        item->kind = AST_ITEM_VALUE;
        item->value = parse_value_description(parser, keyword, kind == TOKEN_EXTERNAL);
    } else if (kind == TOKEN_TYPE) {
        *keyword = parse_keyword(parser);
        parse_type_item(parser, keyword, item, in_signature);
    } else if (kind == TOKEN_EXCEPTION) {
        *keyword = parse_exception_item(parser, item, in_signature);
    } else if (kind == TOKEN_MODULE) {
        *keyword = parse_module_item(parser, item, in_signature);
    } else if (kind == TOKEN_OPEN) {
        *keyword = parse_open_item(parser, item, in_signature);
    } else if (kind == TOKEN_INCLUDE) {
        *keyword = parse_include_item(parser, item, in_signature);
    } else if (kind == TOKEN_CLASS) {
        *keyword = parse_class_item(parser, item, in_signature);
    } else if (kind == TOKEN_OPEN_FLOATING_ATTRIBUTE) {
        item->kind = AST_ITEM_ATTRIBUTE;
        item->attribute = parse_attribute(parser);
    } else if (parser_at_item_extension(parser)) {
        item->kind = AST_ITEM_EXTENSION;
        item->extension = parse_attribute(parser);
        parse_attributes(parser, TOKEN_OPEN_ITEM_ATTRIBUTE, &item->attributes);
    } else {
        return false;
    }
    return true;
}

static AstItem *wrap_item(Parser *parser, const Keyword *keyword, AstItem *item, bool in_signature)
{
    if (keyword->extension.symbol == NULL)
        return item;
    AstItem *node = ARENA_NEW(parser->arena, AstItem);
    node->kind = AST_ITEM_EXTENSION;
    node->loc = item->loc;
    node->extension = keyword_extension(
        parser, keyword, in_signature ? AST_PAYLOAD_SIGNATURE : AST_PAYLOAD_STRUCTURE);
    vec_push(parser->arena, &node->extension->items, item);
    return node;
}

/* An expression may stand first in a structure, or after `;;`. */
static AstItems parse_items(Parser *parser, bool in_signature)
{
    AstItems items = { 0 };
    for (bool may_evaluate = true;; may_evaluate = false) {
        while (parser_accept(parser, TOKEN_SEMICOLON_SEMICOLON))
            may_evaluate = true;
        AstItem item = { .loc = parser->token.loc };
        Keyword keyword = { 0 };
        if (!in_signature && may_evaluate && at_expression_item(parser))
            set_eval(parser, &item, parse_sequence(parser));
        else if (!in_signature && parser_at(parser, TOKEN_LET))
            keyword = parse_let_item(parser, &item, may_evaluate);
        else if (!parse_declaration_item(parser, &item, &keyword, in_signature))
            return items;
        item.loc = parser_since(parser, item.loc);
        AstItem *stored = arena_copy(parser->arena, &item, sizeof item);
        vec_push(parser->arena, &items, wrap_item(parser, &keyword, stored, in_signature));
    }
}

AstItems parse_structure(Parser *parser)
{
    return parse_items(parser, false);
}

AstItems parse_signature(Parser *parser)
{
    return parse_items(parser, true);
}
