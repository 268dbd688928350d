/* Attributes and extension nodes. */
#include "compiler/syntax/parser.h"

/* Keywords may serve as parts of the name: [@if], [%ocaml.error]. */
static AstName parse_attribute_name(Parser *parser)
{
    AstName name = { NULL, parser->token.loc };
    Depth depth = parser->depth;
    do {
        const Symbol *part = parser->token.text;
        if (part == NULL || *skip_name(part->text) != '\0' || parser_at(parser, TOKEN_EOF) ||
            parser_at(parser, TOKEN_QUOTE) || parser_at_role(parser, IS_LABEL))
            parser_fail(parser);
        parser_advance(parser);
        parser_nest(parser);
        name.symbol = name.symbol == NULL ? part
                                          : symbol_format(parser->compiler->symbols, "%s.%s",
                                                          name.symbol->text, part->text);
    } while (parser_accept(parser, TOKEN_DOT));
    parser->depth = depth;
    name.loc = parser_since(parser, name.loc);
    return name;
}

static void parse_payload(Parser *parser, AstAttribute *attribute)
{
    if (parser_accept(parser, TOKEN_QUESTION)) {
        attribute->kind = AST_PAYLOAD_PATTERN;
        attribute->pattern = parse_pattern(parser);
        if (parser_accept(parser, TOKEN_WHEN))
            attribute->guard = parse_sequence(parser);
    } else if (!parser_accept(parser, TOKEN_COLON)) {
        attribute->kind = AST_PAYLOAD_STRUCTURE;
        attribute->items = parse_structure(parser);
    } else if (token_begins_type(parser->token.kind)) {
        attribute->kind = AST_PAYLOAD_TYPE;
        attribute->type = parse_type(parser);
    } else {
        attribute->kind = AST_PAYLOAD_SIGNATURE;
        attribute->items = parse_signature(parser);
    }
}

static void set_payload_expr(Parser *parser, AstAttribute *attribute, AstExpr *expr)
{
    AstItem *item = ARENA_NEW(parser->arena, AstItem);
    *item = (AstItem){ AST_ITEM_EVAL, expr->loc, .eval = expr };
    vec_push(parser->arena, &attribute->items, item);
}

AstAttribute *parse_attribute(Parser *parser)
{
    AstAttribute *attribute = ARENA_NEW(parser->arena, AstAttribute);
    Token opener = parser->token;
    parser_advance(parser);
    if (opener.kind == TOKEN_QUOTED_EXTENSION || opener.kind == TOKEN_QUOTED_ITEM_EXTENSION) {
        AstExpr *text = expr_new(parser, AST_EXPR_CONSTANT, opener.loc);
        text->constant = opener.constant;
        attribute->name = (AstName){ opener.text, opener.loc };
        set_payload_expr(parser, attribute, text);
    } else {
        Depth depth = parser_nest(parser);
        attribute->name = parse_attribute_name(parser);
        parse_payload(parser, attribute);
        parser_close(parser, TOKEN_CLOSE_BRACKET, opener.kind, opener.loc);
        parser->depth = depth;
    }
    attribute->loc = parser_since(parser, opener.loc);
    return attribute;
}

static AstAttribute **end_of(AstAttribute **list)
{
    while (*list != NULL)
        list = &(*list)->next;
    return list;
}

void attributes_append(AstAttribute **list, AstAttribute *more)
{
    *end_of(list) = more;
}

void parse_attributes(Parser *parser, TokenKind opener, AstAttribute **list)
{
    while (parser_at(parser, opener)) {
        list = end_of(list);
        *list = parse_attribute(parser);
    }
}

bool parser_at_extension(const Parser *parser)
{
    return parser_at(parser, TOKEN_OPEN_EXTENSION) || parser_at(parser, TOKEN_QUOTED_EXTENSION);
}

bool parser_at_item_extension(const Parser *parser)
{
    return parser_at(parser, TOKEN_OPEN_ITEM_EXTENSION) ||
           parser_at(parser, TOKEN_QUOTED_ITEM_EXTENSION);
}

Keyword parse_keyword_suffix(Parser *parser, Loc loc)
{
    Keyword keyword = { .loc = loc };
    if (parser_accept(parser, TOKEN_PERCENT))
        keyword.extension = parse_attribute_name(parser);
    parse_attributes(parser, TOKEN_OPEN_ATTRIBUTE, &keyword.attributes);
    return keyword;
}

Keyword parse_keyword(Parser *parser)
{
    parser_advance(parser);
    return parse_keyword_suffix(parser, parser->previous);
}

AstExtension *keyword_extension(Parser *parser, const Keyword *keyword, AstPayloadKind kind)
{
    AstExtension *extension = ARENA_NEW(parser->arena, AstExtension);
    extension->loc = parser_since(parser, keyword->loc);
    extension->name = keyword->extension;
    extension->kind = kind;
    return extension;
}

AstExpr *keyword_apply(Parser *parser, const Keyword *keyword, AstExpr *expr)
{
    expr->loc = parser_since(parser, keyword->loc);
    attributes_append(&expr->attributes, keyword->attributes);
    if (keyword->extension.symbol == NULL)
        return expr;
    AstExpr *node = expr_new(parser, AST_EXPR_EXTENSION, keyword->loc);
    node->extension = keyword_extension(parser, keyword, AST_PAYLOAD_STRUCTURE);
    set_payload_expr(parser, node->extension, expr);
    return node;
}
