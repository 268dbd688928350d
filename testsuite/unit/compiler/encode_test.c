/* The irregular corners of x86-64's encoding; the expected bytes are the GNU assembler's. */
#include "compiler/backend/amd64/listing.h"

#include <criterion/criterion.h>
#include <stdio.h>

static void expect_bytes(Mnemonic mnemonic, uint8_t width, Operand to, Operand from,
                         const char *expected)
{
    Line line = { mnemonic, FLAGS_ALWAYS, width, .to = to, .from = from };
    line_encode(&line);
    char text[2 * sizeof line.encoding.bytes + 1] = "";
    for (size_t i = 0; i < line.encoding.length; i++)
        snprintf(text + 2 * i, sizeof text - 2 * i, "%02x", line.encoding.bytes[i]);
    cr_expect_str_eq(text, expected);
}

Test(encode, some_bases_need_an_index_byte_or_a_displacement)
{
    Operand rax = operand_register(RAX);
    expect_bytes(X86_MOV, 8, rax, operand_at(RBX, 0, 0), "488b03");
    expect_bytes(X86_MOV, 8, rax, operand_at(RSP, 0, 0), "488b0424");
    expect_bytes(X86_MOV, 8, rax, operand_at(R12, 0, 0), "498b0424");
    expect_bytes(X86_MOV, 8, rax, operand_at(RBP, 0, 0), "488b4500");
    expect_bytes(X86_MOV, 8, rax, operand_at(R13, 0, 128), "498b8580000000");
}

Test(encode, the_low_bytes_of_the_pointer_registers_need_a_prefix)
{
    expect_bytes(X86_TEST, 1, operand_register(RBX), operand_number(1), "f6c301");
    expect_bytes(X86_TEST, 1, operand_register(RSI), operand_number(1), "40f6c601");
}

Test(encode, an_immediate_takes_its_shortest_form)
{
    expect_bytes(X86_ADD, 8, operand_register(RAX), operand_number(-128), "4883c080");
    expect_bytes(X86_ADD, 8, operand_register(RAX), operand_number(128), "480580000000");
    expect_bytes(X86_MOV, 8, operand_register(R9), operand_number(-1), "49c7c1ffffffff");
    expect_bytes(X86_MOV, 8, operand_register(R9), operand_number(INT64_C(1) << 32),
                 "49b90000000001000000");
}
