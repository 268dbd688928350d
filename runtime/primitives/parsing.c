/* Runs the automata that ocamlyacc builds. The engine is a coroutine: it returns a request to
 * Parsing.yyparse, which calls it again with the answer. The structs mirror Parsing's records. */
#include <stdio.h>

#include "runtime/runtime.h"

typedef struct {
    value actions;
    const value *constant_tokens;
    const value *block_tokens;
    const int16_t *rule_symbols;
    const int16_t *rule_lengths;
    const int16_t *default_rules;
    const int16_t *default_gotos;
    const int16_t *shift_rows;
    const int16_t *reduce_rows;
    const int16_t *goto_rows;
    value last_entry;
    const int16_t *entries;
    const int16_t *keys;
    value error_function;
    const char *constant_names;
    const char *block_names;
} Tables;

typedef struct {
    value *states;
    value *values;
    value *starts;
    value *ends;
    value capacity;
    value base;
    value token; /* NO_TOKEN once it is consumed. */
    value token_value;
    value token_start;
    value token_end;
    value action_top;
    value rule_length;
    value rule;
    value top;
    value state;
    value recovering; /* Tokens to shift before errors are reported again. */
} Parser;

typedef enum {
    ANSWER_START,
    ANSWER_TOKEN,
    ANSWER_GROWN_TO_SHIFT,
    ANSWER_GROWN_TO_REDUCE,
    ANSWER_ACTION,
    ANSWER_ERROR
} Answer;

typedef enum {
    REQUEST_TOKEN,
    REQUEST_FAILURE,
    REQUEST_GROW_TO_SHIFT,
    REQUEST_GROW_TO_REDUCE,
    REQUEST_ACTION,
    REQUEST_REPORT,
    REQUEST_NONE /* The engine goes on. */
} Request;

#define NO_TOKEN Val_int(-1)
#define END_TOKEN Val_int(0)
#define ERROR_TOKEN 256
#define RECOVERY_TOKENS 3

/* Negative until the environment has been read. */
static int tracing = -1;

#define TRACE(...) (tracing ? (void)fprintf(stderr, __VA_ARGS__) : (void)0)

static void read_trace_setting(void)
{
    if (tracing < 0)
        tracing = caml_runtime_parameter('p', 0) != 0;
}

value caml_set_parser_trace(value flag)
{
    read_trace_setting();
    value former = Val_bool(tracing);
    tracing = Bool_val(flag);
    return former;
}

static void trace_token(const Tables *tables, const Parser *parser, value token)
{
    const char *name = Is_long(token) ? tables->constant_names : tables->block_names;
    for (intnat i = Is_long(token) ? Long_val(token) : Tag_val(token); i > 0 && *name != '\0'; i--)
        name += strlen(name) + 1;
    TRACE("State %d: read token %s", Int_val(parser->state), *name ? name : "<unknown token>");
    if (Is_long(token))
        TRACE("\n");
    else if (Is_long(Field(token, 0)))
        TRACE("(%ld)\n", Long_val(Field(token, 0)));
    else if (Tag_val(Field(token, 0)) == String_tag)
        TRACE("(%s)\n", String_val(Field(token, 0)));
    else if (Tag_val(Field(token, 0)) == Double_tag)
        TRACE("(%g)\n", Double_val(Field(token, 0)));
    else
        TRACE("(_)\n");
}

/* The entry for a key in one row of the packed table, or -1. */
static int look_up(const Tables *tables, int row, int key)
{
    int index = row + key;
    bool found = row != 0 && index >= 0 && index <= Int_val(tables->last_entry) &&
                 tables->keys[index] == key;
    return found ? tables->entries[index] : -1;
}

static bool is_full(const Parser *parser)
{
    return parser->top >= parser->capacity;
}

static Request push_token(Parser *parser)
{
    intnat top = Long_val(parser->top);
    parser->states[top] = parser->state;
    caml_modify(&parser->values[top], parser->token_value);
    caml_modify(&parser->starts[top], parser->token_start);
    caml_modify(&parser->ends[top], parser->token_end);
    return REQUEST_NONE;
}

static Request shift(Parser *parser, int state)
{
    TRACE("State %d: shift to state %d\n", Int_val(parser->state), state);
    parser->state = Val_int(state);
    parser->top = Val_long(Long_val(parser->top) + 1);
    return is_full(parser) ? REQUEST_GROW_TO_SHIFT : push_token(parser);
}

static Request reduce(const Tables *tables, Parser *parser, int rule)
{
    TRACE("State %d: reduce by rule %d\n", Int_val(parser->state), rule);
    int length = tables->rule_lengths[rule];
    int symbol = tables->rule_symbols[rule];
    intnat below = Long_val(parser->top) - length;
    int state = look_up(tables, tables->goto_rows[symbol], Int_val(parser->states[below]));
    parser->action_top = parser->top;
    parser->rule = Val_int(rule);
    parser->rule_length = Val_int(length);
    parser->top = Val_long(below + 1);
    parser->state = Val_int(state >= 0 ? state : tables->default_gotos[symbol]);
    return is_full(parser) ? REQUEST_GROW_TO_REDUCE : REQUEST_ACTION;
}

static Request push_result(Parser *parser, value result)
{
    intnat top = Long_val(parser->top);
    intnat last = Long_val(parser->action_top);
    parser->states[top] = parser->state;
    caml_modify(&parser->values[top], result);
    caml_modify(&parser->ends[top], parser->ends[last]);
    /* An empty rule starts where it ends. */
    if (top > last)
        caml_modify(&parser->starts[top], parser->ends[last]);
    return REQUEST_NONE;
}

/* Pops states until one can shift `error`; if that was just done, drops the token instead. */
static Request recover(const Tables *tables, Parser *parser)
{
    if (Int_val(parser->recovering) >= RECOVERY_TOKENS) {
        if (parser->token == END_TOKEN)
            return REQUEST_FAILURE;
        TRACE("Discarding last token read\n");
        parser->token = NO_TOKEN;
        return REQUEST_NONE;
    }
    parser->recovering = Val_int(RECOVERY_TOKENS);
    for (intnat top = Long_val(parser->top);; top--) {
        int state = Int_val(parser->states[top]);
        int next = look_up(tables, tables->shift_rows[state], ERROR_TOKEN);
        if (next >= 0) {
            TRACE("Recovering in state %d\n", state);
            parser->top = Val_long(top);
            return shift(parser, next);
        }
        TRACE("Discarding state %d\n", state);
        if (top <= Long_val(parser->base)) {
            TRACE("No more states to discard\n");
            return REQUEST_FAILURE;
        }
    }
}

static Request step(const Tables *tables, Parser *parser)
{
    int state = Int_val(parser->state);
    if (tables->default_rules[state] != 0)
        return reduce(tables, parser, tables->default_rules[state]);
    if (Int_val(parser->token) < 0)
        return REQUEST_TOKEN;

    int next = look_up(tables, tables->shift_rows[state], Int_val(parser->token));
    if (next >= 0) {
        parser->token = NO_TOKEN;
        if (Int_val(parser->recovering) > 0)
            parser->recovering = Val_int(Int_val(parser->recovering) - 1);
        return shift(parser, next);
    }
    int rule = look_up(tables, tables->reduce_rows[state], Int_val(parser->token));
    if (rule >= 0)
        return reduce(tables, parser, rule);
    return Int_val(parser->recovering) > 0 ? recover(tables, parser) : REQUEST_REPORT;
}

static Request take_token(const Tables *tables, Parser *parser, value token)
{
    parser->token = Is_long(token) ? tables->constant_tokens[Long_val(token)]
                                   : tables->block_tokens[Tag_val(token)];
    caml_modify(&parser->token_value, Is_long(token) ? Val_unit : Field(token, 0));
    if (tracing)
        trace_token(tables, parser, token);
    return REQUEST_NONE;
}

static Request resume(const Tables *tables, Parser *parser, Answer answer, value argument)
{
    switch (answer) {
    case ANSWER_START:
        read_trace_setting();
        parser->state = parser->recovering = Val_int(0);
        return REQUEST_NONE;
    case ANSWER_TOKEN:
        return take_token(tables, parser, argument);
    case ANSWER_GROWN_TO_SHIFT:
        return push_token(parser);
    case ANSWER_GROWN_TO_REDUCE:
        return REQUEST_ACTION;
    case ANSWER_ACTION:
        return push_result(parser, argument);
    case ANSWER_ERROR:
        return recover(tables, parser);
    }
    __builtin_unreachable();
}

value caml_parse_engine(const Tables *tables, Parser *parser, value answer, value argument)
{
    Request request = resume(tables, parser, (Answer)Int_val(answer), argument);
    while (request == REQUEST_NONE)
        request = step(tables, parser);
    return Val_int(request);
}
