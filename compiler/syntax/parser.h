/* What the files of the parser share; the rest of the compiler includes parse.h.
 *
 * The parser descends recursively with a few tokens of lookahead, and climbs precedences
 * for operators. Each parse_ function begins at the first token of its phrase and stops
 * after the last. A Parser may be copied, to read a phrase again. */
#ifndef INLAY_PARSER_H
#define INLAY_PARSER_H
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parse.h"

typedef enum { WORD_LOCAL, WORD_GLOBAL, WORD_STACK, WORD_EXCLAVE } ModeWord;

enum { MODE_WORD_COUNT = WORD_EXCLAVE + 1, LOOKAHEAD = 3 };

/* How deep the tree is at the phrase being read. */
typedef struct {
    uint32_t nesting;
    uint32_t links; /* of chains, which nest in the tree but not for the reader */
} Depth;

typedef struct {
    Compiler *compiler;
    Arena *arena;
    Lexer lexer;
    Token token;
    Token ahead[LOOKAHEAD];
    int ahead_count;
    Loc previous; /* of the token before `token` */
    Depth depth;
    VEC(Loc *) unfinished; /* of the chain's links, which end where its last phrase does */
    /* NULL once the file has declared the word as a name of its own. */
    const Symbol *mode_words[MODE_WORD_COUNT];
    AstNames abstract_types; /* to be read as type variables */
} Parser;

/* A keyword's `%extension` and attributes, as in `let%e[@a]`. */
typedef struct {
    Loc loc;
    AstName extension;
    AstAttribute *attributes;
} Keyword;

/* parser.c: tokens */

void parser_advance(Parser *parser);
/* The kind of the token `distance` after the current one. */
TokenKind parser_peek(Parser *parser, int distance);
/* A syntax error at the current token. */
_Noreturn void parser_fail(Parser *parser);
_Noreturn void parser_fail_expecting(Parser *parser, const char *what);
void parser_expect(Parser *parser, TokenKind kind);
/* Expects the token that closes the `opener` at `opened`. */
void parser_close(Parser *parser, TokenKind closer, TokenKind opener, Loc opened);

static inline bool parser_at(const Parser *parser, TokenKind kind)
{
    return parser->token.kind == kind;
}

static inline bool parser_at_role(const Parser *parser, int roles)
{
    return (token_info[parser->token.kind].roles & roles) != 0;
}

static inline bool parser_accept(Parser *parser, TokenKind kind)
{
    if (!parser_at(parser, kind))
        return false;
    parser_advance(parser);
    return true;
}

/* From `start` to the end of the last token read. */
static inline Loc parser_since(const Parser *parser, Loc start)
{
    return loc_span(start, parser->previous);
}

/* Parentheses widen a location, so this tells `C` from `(C)`. */
static inline bool loc_same_start(Loc a, Loc b)
{
    return a.line == b.line && a.column == b.column;
}

/* Each goes one deeper, and returns the depth that the caller restores when done. */
Depth parser_nest(Parser *parser);
Depth parser_link(Parser *parser);
/* As parser_link, and cancels the parser_nest of the phrase that follows. */
Depth parser_chain(Parser *parser);

/* Takes the locality word if it is next and is followed by a token with one of the roles. */
bool parser_accept_word(Parser *parser, ModeWord word, int roles);
/* The same, when it is followed by a type. */
bool parser_accept_word_before_type(Parser *parser, ModeWord word);
/* From here on, this name is no locality word. */
void parser_declare(Parser *parser, const Symbol *name);

/* parser.c: names */

AstName parse_name(Parser *parser, TokenKind kind);
/* In either case: after a quote or a backquote, or for a module type. */
AstName parse_any_name(Parser *parser);
bool parser_at_operator_name(Parser *parser);
/* x or ( + ) */
AstName parse_value_name(Parser *parser);
/* The closer of (, [ or {; otherwise TOKEN_EOF. */
TokenKind index_closer(TokenKind opener);
/* Such as .%(;..)<- */
const Symbol *index_operator_name(Parser *parser, const Symbol *dot, TokenKind opener,
                                  bool has_many, bool assigns);
/* Takes (), [], (::), true or false if one is next. */
bool parser_accept_builtin_constructor(Parser *parser, AstName *name);

const AstPath *path_extend(Parser *parser, const AstPath *prefix, AstName name);
/* A path that the source does not spell, such as "Array.get". */
const AstPath *path_of_text(Parser *parser, const char *text, Loc loc);
/* A.B, stopping before a dot that no module name follows. */
const AstPath *parse_module_name_path(Parser *parser);
/* The same, with applications: F(X).B */
const AstPath *parse_extended_path(Parser *parser);
/* x or A.x: a label or a class. */
const AstPath *parse_lower_path(Parser *parser);
const AstPath *parse_type_path(Parser *parser);
const AstPath *parse_module_type_path(Parser *parser);

/* parse_attribute.c */

/* Adds each [@...] or [@@...] that is next, as `opener` says, to the list. */
void parse_attributes(Parser *parser, TokenKind opener, AstAttribute **list);
/* One attribute or extension node of any kind. */
AstAttribute *parse_attribute(Parser *parser);
bool parser_at_extension(const Parser *parser);
bool parser_at_item_extension(const Parser *parser);
void attributes_append(AstAttribute **list, AstAttribute *more);
/* What follows the keyword at `loc`, which has been read. */
Keyword parse_keyword_suffix(Parser *parser, Loc loc);
/* Reads the keyword that is next too. */
Keyword parse_keyword(Parser *parser);
/* The node [%name] that the keyword asks for, with an empty payload of this kind. */
AstExtension *keyword_extension(Parser *parser, const Keyword *keyword, AstPayloadKind kind);
/* Gives the expression the keyword's attributes and extension. */
AstExpr *keyword_apply(Parser *parser, const Keyword *keyword, AstExpr *expr);

/* parse_type.c */

AstType *ast_type_new(Parser *parser, AstTypeKind kind, Loc start);
bool token_begins_type(TokenKind kind);
AstType *parse_type(Parser *parser);
/* A mode that follows a type other than an arrow belongs to the context: `x : t @ local`. */
AstType *parse_type_and_mode(Parser *parser, AstMode *mode);
AstType *parse_type_without_attributes(Parser *parser);
AstType *parse_tuple_type(Parser *parser);
/* With its applications: `int list`. */
AstType *parse_atomic_type(Parser *parser);
/* 'a 'b. if that is next; otherwise none. */
AstNames parse_type_binders(Parser *parser);
/* The body itself when there are no variables. */
AstType *ast_type_poly(Parser *parser, Loc start, AstNames variables, AstType *body);
/* Without trailing attributes. */
AstType *parse_poly_type(Parser *parser);
AstType *parse_package_type(Parser *parser);
AstLabel parse_arrow_label(Parser *parser);
/* `@ local`, if that is next. */
void parse_mode(Parser *parser, AstMode *mode);

/* parse_pattern.c */

AstPattern *pattern_new(Parser *parser, AstPatternKind kind, Loc start);
AstPattern *pattern_constraint(Parser *parser, AstPattern *pattern, AstType *type);
AstPattern *parse_pattern(Parser *parser);
/* These also take `(local_ p)` and `(p @ local)` as their first simple pattern. */
AstPattern *parse_pattern_and_mode(Parser *parser, AstMode *mode);
AstPattern *parse_simple_pattern(Parser *parser, AstMode *mode);
AstParameter *parse_parameter(Parser *parser);
bool parser_at_abstract_types(Parser *parser);
/* `type a b`, in parentheses or not. */
AstNames parse_abstract_types(Parser *parser);
/* False, with no change, if the sign does not apply to this kind of constant. */
bool constant_apply_sign(AstConstant *constant, TokenKind sign);

/* parse_expr.c */

AstExpr *expr_new(Parser *parser, AstExprKind kind, Loc start);
AstExpr *expr_ident(Parser *parser, const AstPath *path);
AstExpr *expr_around(Parser *parser, AstExprKind kind, Loc start, AstExpr *inner);
AstExpr *expr_apply(Parser *parser, Loc start, AstExpr *callee, AstExpr *const *arguments,
                    uint32_t count);
/* An expression without a semicolon. */
AstExpr *parse_expr(Parser *parser);
AstExpr *parse_sequence(Parser *parser);
AstArguments parse_arguments(Parser *parser);

/* parse_simple_expr.c */

/* With `may_assign`, also `a.x <- e` and its kin. */
AstExpr *parse_simple_expr(Parser *parser, bool may_assign);

/* parse_binding.c */

/* `: t`, `: t :> u` or `:> u`; both types are NULL when none is next. */
typedef struct {
    AstType *type, *coercion;
    AstMode mode;
} Annotation;

Annotation parse_annotation(Parser *parser);
AstExpr *annotation_apply(Parser *parser, Annotation annotation, Loc start, AstExpr *expr);
/* One parameter or more, an annotation, `separator` and a body. */
AstExpr *parse_function(Parser *parser, TokenKind separator);
/* After a name and a colon: a type that may be polymorphic, `=` and a value. */
AstExpr *parse_typed_value(Parser *parser, AstType **type, AstMode *mode);
AstBindings parse_bindings(Parser *parser, const Keyword *keyword);
AstBindingOperator parse_binding_operator(Parser *parser);

/* parse_declaration.c */

AstTypeParameter parse_type_parameter(Parser *parser);
/* After `type`: declarations, substitutions or an extension. */
void parse_type_item(Parser *parser, const Keyword *keyword, AstItem *item, bool in_signature);
/* After `with type`. */
AstWith parse_with_type(Parser *parser);
/* After `exception`. */
AstConstructor *parse_constructor(Parser *parser, bool may_rebind);
/* After `val` or `external`. */
AstValueDescription *parse_value_description(Parser *parser, const Keyword *keyword,
                                             bool is_external);

/* parse_module.c */

AstModuleExpr *module_of_path(Parser *parser, const AstPath *path);
AstModuleType *module_alias(Parser *parser, const AstPath *path);
AstOpen *open_of_path(Parser *parser, const AstPath *path);
AstModuleExpr *parse_module_expr(Parser *parser);
AstModuleType *parse_module_type(Parser *parser);
/* A name or _, parameters, and then `= M` or, when `is_declaration`, `: S`. */
AstModuleBinding *parse_module_binding(Parser *parser, Loc start, bool is_declaration);

/* parse_item.c: each stops at the first token that begins no item. */

AstItems parse_structure(Parser *parser);
AstItems parse_signature(Parser *parser);

/* parse_class.c */

/* After `object`, up to and including `end`. */
AstClassStructure *parse_class_structure(Parser *parser, Loc opened);
/* At `class`. */
Keyword parse_class_item(Parser *parser, AstItem *item, bool in_signature);

#endif
