/* Instruction selection: from the body of one function to machine code over values.
 *
 * Every let is computed where the schedule puts it. It also leaves a description, such as "a sum"
 * or "a load", that its user may fold into an operand; machine_sweep then deletes whatever all
 * users have bypassed. */
#ifndef INLAY_AMD64_SELECT_H
#define INLAY_AMD64_SELECT_H
#include "compiler/backend/output.h"
#include "compiler/backend/schedule.h"

/* The result is ordered, and lives in the compiler's scratch arena. */
Function *select_function(Output *output, Code *code);

/* The rest is shared by the files named select*.c. */

/* What an address can express: symbol + number + value + scale * index. */
typedef Operand Sum;

typedef enum {
    MEANING_NONE,
    MEANING_SUM,          /* it equals `form` */
    MEANING_LOAD,         /* it is the word or float at `form` */
    MEANING_MUTABLE_LOAD, /* likewise, until the next store */
} Meaning;

/* What a variable of the IR has become. */
typedef struct {
    ValueId value;
    ValueId untagged; /* of an integer, if that was computed on the way */
    Meaning meaning;
    uint32_t epoch, stores; /* the selector's, at the definition */
    Operand form;
} Variable;

typedef struct {
    TestKind kind;
    Condition condition;
    uint8_t width;
    Operand left, right;
} Test;

/* What a continuation has become. */
typedef struct {
    Block *block;
    Block *catcher;       /* of a handler that has a trap */
    const Cont *trap;     /* the innermost handler around it that has one */
    uint32_t trap_depth;  /* how many have */
    const Cont *switcher; /* the last switch that led here, and by which of its successors */
    uint32_t successor;
    bool is_absorbed; /* into a conditional move */
} Place;

typedef struct {
    Output *output;
    const Options *options;
    Function *function;
    Schedule schedule;
    Variable *variables;
    Place *places;

    const Cont *cont;
    Block *block;
    Position position;
    Instr *allocation; /* one that further blocks may join */
    uint32_t epoch;    /* changes at calls and continuations, which no folding crosses */
    uint32_t stores;
} Selector;

static inline Variable *selector_variable(const Selector *selector, const Atom *variable)
{
    return &selector->variables[variable->id];
}

static inline ValueClass class_of_kind(Kind kind)
{
    return kind == KIND_VALUE ? CLASS_ROOT : kind == KIND_FLOAT ? CLASS_FLOAT : CLASS_WORD;
}

static inline Sum sum_at(ValueId base, int64_t number)
{
    Sum sum = operand_at(NO_REGISTER, 0, number);
    sum.value = base;
    return sum;
}

/* select_operand.c: instructions, and atoms as their operands. */

/* Appends an instruction to the current block; the caller fills its operands. */
Instr *select_instr(Selector *selector, MachineOp op, uint32_t result_count, uint32_t input_count);
Instr *select_unary(Selector *selector, MachineOp op, ValueClass class, Operand input);
ValueId select_binary(Selector *selector, MachineOp op, ValueClass class, Operand left,
                      Operand right);
ValueId select_load(Selector *selector, Memory memory, ValueClass class, Operand address);
void select_store(Selector *selector, Memory memory, Operand address, Operand stored);

/* Keeps the atom alive until here, and returns its value. */
ValueId select_keep(Selector *selector, const Atom *atom);

static inline ValueId instr_result(const Instr *instr)
{
    return instr->operands[0].value;
}

void select_define(Selector *selector, const Atom *variable, ValueId value, Meaning meaning,
                   Operand form);
void select_bind(Selector *selector, const Atom *variable, ValueId value);
/* The let that binds `atom`, if this is its only use and nothing forbids folding it. */
const Let *select_foldable(const Selector *selector, const Atom *atom);
/* Whether `atom` was read from memory that still holds it, and has no other use. */
bool select_is_unread(const Selector *selector, const Atom *atom);

/* In order of freedom: a register; that or any constant; a register, a slot or memory; any of
 * those or a constant that an arithmetic instruction can hold. */
ValueId select_value(Selector *selector, const Atom *atom);
Operand select_plain(Selector *selector, const Atom *atom);
Operand select_readable(Selector *selector, const Atom *atom);
Operand select_source(Selector *selector, const Atom *atom);
/* An immediate if `number` fits one. */
Operand select_number(Selector *selector, int64_t number);

/* select_word.c: integer arithmetic. */
void select_arithmetic(Selector *selector, const Let *let);
Sum select_sum(Selector *selector, const Atom *atom);
/* The same number, with no index. */
Sum select_flatten(Selector *selector, Sum sum);
ValueId select_settle(Selector *selector, Sum sum);
ValueId select_shift(Selector *selector, MachineOp op, ValueId value, int64_t count);
ValueId select_untagged(Selector *selector, const Atom *atom);
void select_bind_sum(Selector *selector, const Atom *variable, Sum sum);
/* Binds `variable` to `number` tagged. `is_exact` if tagging is sure to lose no bit. */
void select_bind_tagged(Selector *selector, const Atom *variable, ValueId number, bool is_exact);
Sum select_multiple(Selector *selector, ValueId value, int64_t factor);

/* select_divide.c */
void select_division(Selector *selector, const Let *let);

/* select_test.c: conditions. */
Test select_test(Selector *selector, const Atom *condition);
Test select_comparison(Selector *selector, Condition condition, const Atom *a, const Atom *b);
/* The test comes first among the instruction's inputs. */
Instr *select_testing(Selector *selector, MachineOp op, Test test);
/* A let whose result is a condition or an order. */
void select_condition(Selector *selector, const Let *let);
void select_check_bound(Selector *selector, const Let *let);

/* select_memory.c */
Operand select_address(Selector *selector, const Atom *base, int64_t offset);
void select_read(Selector *selector, const Let *let);
void select_write(Selector *selector, const Let *let);
void select_length(Selector *selector, const Let *let);
void select_allocation(Selector *selector, const Let *let);

/* select_call.c */
void select_parameters(Selector *selector, const Body *body);
void select_call(Selector *selector, const Let *let, bool is_tail);
void select_c_call(Selector *selector, const Let *let);
void select_return(Selector *selector, const Exit *exit);

/* select_let.c */
void select_lets(Selector *selector, const Cont *cont);

/* select_branch.c: these end the current block. */
void select_if(Selector *selector, const Exit *exit);
void select_switch(Selector *selector, const Exit *exit);

/* select.c */

/* A block like the current one, which becomes its next successor. */
Block *select_successor(Selector *selector);
/* Makes `target`, which has no parameters, the next successor of the current block. */
Block *select_edge(Selector *selector, const Cont *target);
/* Ends the current block. */
void select_jump(Selector *selector, const Cont *target, const Operand *arguments);

#endif
