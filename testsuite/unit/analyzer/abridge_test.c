#include "report/abridge.h"

#include <criterion/criterion.h>

Test(abridge, text_is_cut_between_characters)
{
    Arena arena = { 0 };
    cr_expect_str_eq(text_abridge(&arena, "short", 5), "short");
    cr_expect_str_eq(text_abridge(&arena, "ééééééé", 9), "é...é");
    arena_release(&arena);
}

Test(abridge, a_name_keeps_its_end)
{
    Arena arena = { 0 };
    const char *method = "std::vector<std::pair<int, int> >::at(unsigned long) const";
    cr_expect_str_eq(name_abridge(&arena, method, 80), method);
    cr_expect_str_eq(name_abridge(&arena, method, 30), "std::vector<>::at() const");
    cr_expect_str_eq(name_abridge(&arena, method, 15), "...at() const");
    cr_expect_str_eq(name_abridge(&arena, "Outer.Inner.run.go", 10), "...run.go");
    cr_expect_str_eq(name_without_arguments(&arena, "a::operator<(int)"), "a::operator<(int)");
    arena_release(&arena);
}
