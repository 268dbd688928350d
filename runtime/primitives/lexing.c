/* Runs the automata that ocamllex builds. The structs mirror the records of Lexing. */
#include "runtime/runtime.h"

typedef struct {
    value refill;
    const unsigned char *text;
    value length;
    value absolute_position;
    value start;
    value current;
    value accepted_position;
    value accepted_action;
    value reached_end;
    value *memory; /* The positions that `as` patterns need. */
} Lexbuf;

/* A sparse map from states and characters, with its rows laid over one another. */
typedef struct {
    const int16_t *base; /* Negative for a state that accepts at once. */
    const int16_t *accepts;
    const int16_t *otherwise;
    const int16_t *entries;
    const int16_t *owners;
} Table;

typedef struct {
    Table states;
    Table programs; /* The same keys, to offsets in `code`. */
    const unsigned char *code;
} Automaton;

#define END_OF_INPUT 256
#define NONE Val_int(-1)

static inline int look_up(const Table *table, int state, int character)
{
    int index = table->base[state] + character;
    return table->owners[index] == state ? table->entries[index] : table->otherwise[state];
}

/* A program is pairs of target and source cell; a source of 255 stands for `position`. */
static void run_program(const unsigned char *code, value *memory, value position)
{
    enum { SPECIAL = 255 };
    for (; code[0] != SPECIAL; code += 2)
        memory[code[0]] = code[1] == SPECIAL ? position : memory[code[1]];
}

/* Returns an action, or -1 - state to be given more input and resumed with that number. */
static inline __attribute__((always_inline)) value scan(const Automaton *automaton, int state,
                                                        Lexbuf *lexbuf, bool has_memory)
{
    const Table states = automaton->states;
    const Table *programs = &automaton->programs;
    if (state >= 0) {
        lexbuf->start = lexbuf->accepted_position = lexbuf->current;
        lexbuf->accepted_action = NONE;
    } else {
        state = -1 - state;
    }

    intnat position = Long_val(lexbuf->current);
    while (states.base[state] >= 0) {
        if (states.accepts[state] >= 0) {
            if (has_memory)
                run_program(automaton->code + programs->accepts[state], lexbuf->memory, NONE);
            lexbuf->accepted_position = Val_long(position);
            lexbuf->accepted_action = Val_int(states.accepts[state]);
        }
        int character = END_OF_INPUT;
        if (position < Long_val(lexbuf->length)) {
            character = lexbuf->text[position++];
        } else if (lexbuf->reached_end == Val_false) {
            lexbuf->current = Val_long(position);
            return Val_int(-1 - state);
        }

        int next = look_up(&states, state, character);
        if (next < 0) {
            lexbuf->current = lexbuf->accepted_position;
            if (lexbuf->accepted_action == NONE)
                caml_failwith("lexing: empty token");
            return lexbuf->accepted_action;
        }
        int program = has_memory ? look_up(programs, state, character) : 0;
        if (program > 0)
            run_program(automaton->code + program, lexbuf->memory, Val_long(position));
        /* Once a rule has consumed the end, a terminal may supply more. */
        if (character == END_OF_INPUT)
            lexbuf->reached_end = Val_false;
        state = next;
    }
    if (has_memory)
        run_program(automaton->code + programs->base[state], lexbuf->memory, NONE);
    lexbuf->current = Val_long(position);
    return Val_int(-1 - states.base[state]);
}

value caml_lex_engine(const Automaton *automaton, value state, Lexbuf *lexbuf)
{
    return scan(automaton, Int_val(state), lexbuf, false);
}

value caml_new_lex_engine(const Automaton *automaton, value state, Lexbuf *lexbuf)
{
    return scan(automaton, Int_val(state), lexbuf, true);
}
