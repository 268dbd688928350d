#include "compiler/support/file_name.h"
#include "compiler/support/map.h"
#include "compiler/support/printable.h"
#include "compiler/support/symbol.h"
#include "compiler/support/words.h"

#include <criterion/criterion.h>
#include <string.h>

Test(symbol, equal_text_is_one_symbol)
{
    SymbolTable *table = symbol_table_new();
    const Symbol *map = symbol_intern(table, "map", 3);
    for (int i = 0; i < 10000; i++)
        symbol_format(table, "name%d", i);
    cr_expect_eq(symbol_intern(table, "mapi", 3), map);
    cr_expect_neq(symbol_intern(table, "mapi", 4), map);
    cr_expect_neq(symbol_intern(table, "map\0", 4), map);
    symbol_table_free(table);
}

Test(arena, rewound_memory_is_zero_again)
{
    Arena arena = { 0 };
    arena_alloc(&arena, 8);
    ArenaMark mark = arena_mark(&arena);
    for (int round = 0; round < 2; round++) {
        for (size_t size = 1; size < (1 << 22); size *= 3) {
            char *bytes = arena_alloc(&arena, size);
            cr_expect(bytes[0] == 0 && bytes[size - 1] == 0);
            memset(bytes, 0xff, size);
        }
        arena_rewind(&arena, mark);
    }
    arena_release(&arena);
}

Test(map, keeps_every_entry_as_it_grows)
{
    Arena arena = { 0 };
    Map map = { 0 };
    static char values[5000];
    for (uint64_t i = 0; i < COUNT_OF(values); i++)
        map_put(&arena, &map, (i + 1) << 32, &values[i]);
    size_t found = 0;
    for (uint64_t i = 0; i < COUNT_OF(values); i++)
        found += map_get(&map, (i + 1) << 32) == &values[i];
    cr_expect_eq(found, COUNT_OF(values));
    cr_expect_null(map_get(&map, 1));
    arena_release(&arena);
}

Test(printable, escapes_what_a_terminal_would_act_on)
{
    static const char text[] = "caf\xc3\xa9 \x1b[31m \xe9";
    Buffer out = { 0 };
    buffer_add_printable(&out, text, strlen(text));
    cr_expect_str_eq(buffer_text(&out), "caf\xc3\xa9 \\x1b[31m \\xe9");
    buffer_free(&out);
}

Test(words, quoting_is_undone_by_splitting)
{
    static const char *const originals[] = { "plain", "", "two words", "it's", "\"$x\\", "\n" };
    Buffer text = { 0 };
    for (size_t i = 0; i < COUNT_OF(originals); i++) {
        buffer_add_word(&text, originals[i]);
        buffer_add_char(&text, ' ');
    }
    Arena arena = { 0 };
    Strings words = { 0 };
    cr_assert(words_split(&arena, buffer_text(&text), &words));
    cr_assert_eq(words.count, COUNT_OF(originals));
    for (size_t i = 0; i < COUNT_OF(originals); i++)
        cr_expect_str_eq(words.items[i], originals[i]);
    cr_expect_not(words_split(&arena, "a 'b", &words));
    arena_release(&arena);
    buffer_free(&text);
}

Test(file_name, only_the_base_has_an_extension)
{
    Arena arena = { 0 };
    cr_expect_str_eq(file_name_extension("v1.2/main"), "");
    cr_expect_str_eq(file_name_with_extension(&arena, "a.b/x.pp.ml", ".o"), "a.b/x.pp.o");
    cr_expect_str_eq(file_name_as_operand(&arena, "-x.o"), "./-x.o");
    arena_release(&arena);
}
