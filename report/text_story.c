/* The text of `inlay why`. */
#include "report/text.h"

#include "analyzer/describe.h"
#include "report/table.h"

#include <ctype.h>

enum { OTHERS_SHOWN = 8, VALUE_COLUMN = 12, WIDEST_QUOTE = 400 };

static Bytes without_indentation(Bytes line)
{
    while (line.length > 0 && isspace((uint8_t)*line.data))
        line = (Bytes){ line.data + 1, line.length - 1 };
    return line;
}

static void print_source(Terminal *terminal, const Story *story)
{
    Loc loc = story->site->loc;
    Bytes line = without_indentation(story->source);
    size_t skipped = story->source.length - line.length;
    if (line.length == 0 || line.length > WIDEST_QUOTE || loc.column < skipped ||
        loc.column >= story->source.length)
        return;
    size_t start = loc.column - skipped, end = line.length;
    if (loc.end_line == loc.line && loc.end_column > loc.column && loc.end_column - skipped < end)
        end = loc.end_column - skipped;
    terminal_format(terminal, STYLE_FAINT, "%6u | ", loc.line);
    uint32_t margin = terminal->column;
    terminal_bytes(terminal, STYLE_PLAIN, line);
    terminal_newline(terminal);
    terminal_pad(terminal, margin + terminal_measure((Bytes){ line.data, start }));
    for (uint32_t i = terminal_measure((Bytes){ line.data + start, end - start }); i > 0; i--)
        terminal_text(terminal, style_of_outcome(story->site->final->outcome), "^");
    terminal_newline(terminal);
}

static void print_fact(Terminal *terminal, const char *label, const char *value)
{
    terminal_format(terminal, STYLE_FAINT, "  %s ", label);
    terminal_pad(terminal, VALUE_COLUMN);
    terminal_wrap(terminal, STYLE_PLAIN, VALUE_COLUMN, value);
    terminal_newline(terminal);
}

static void print_facts(Terminal *terminal, Arena *arena, const Site *site)
{
    print_fact(terminal, "id", site_id(site));
    if (site->via != NULL)
        print_fact(terminal, "copied",
                   arena_format(arena, "at %s, through %s", describe_loc(arena, site->root->loc),
                                describe_chain(arena, site)));
    if (site->final->loop_depth > 0 || site->final->is_tail)
        print_fact(terminal, "position",
                   arena_format(arena, "%sloop depth %u", site->final->is_tail ? "tail call, " : "",
                                site->final->loop_depth));
    const Function *callee = site->kind == SITE_CALL ? site_function(site) : NULL;
    if (*describe_region(callee) != '\0')
        print_fact(terminal, "callee", describe_region(callee));
    if (*describe_region(site->caller) != '\0')
        print_fact(
            terminal, "function",
            arena_format(arena, "%s %s", site->caller->name->text, describe_region(site->caller)));
    if (is_known(site->count))
        print_fact(terminal, "executed", describe_count(arena, site->count, "time"));
    if (site_words(site) > 0)
        print_fact(terminal, "allocated", describe_count(arena, site_words(site), "word"));
}

static void print_decision(Terminal *terminal, Arena *arena, const Decision *decision)
{
    terminal_format(terminal, STYLE_STRONG, "%s: ", decision->pass->text);
    terminal_text(terminal, style_of_outcome(decision->outcome),
                  describe_outcome(decision->outcome));
    terminal_wrap(terminal, STYLE_PLAIN, 4, arena_format(arena, ", as %s", decision->explanation));
    terminal_wrap(terminal, STYLE_FAINT, 4, arena_format(arena, " (%s)", decision->reason->text));
    terminal_newline(terminal);
    const char *comparison = describe_comparison(arena, decision);
    if (*comparison != '\0')
        terminal_line(terminal, STYLE_PLAIN, 2, comparison);
    Strings evidence = describe_evidence(arena, decision);
    for (uint32_t i = 0; i < evidence.count; i++)
        terminal_line(terminal, STYLE_PLAIN, 2, evidence.items[i]);
}

static void print_budget(Terminal *terminal, Arena *arena, const Story *story)
{
    static const Column columns[] = { { .is_number = true },
                                      { .is_number = true, .is_optional = true },
                                      { .is_whole = true },
                                      { 0 } };
    const Function *callee = story->callee;
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_STRONG, 0,
                  arena_format(arena, "The heaviest lines of %s, whose size is %s:",
                               callee->name->text, describe_figure(arena, callee->size)));
    Table table = TABLE_OF(arena, columns, 2);
    for (uint32_t i = 0; i < story->budget.count; i++) {
        const BudgetLine *line = &story->budget.items[i];
        Bytes text = without_indentation(line->text);
        table_add(&table, STYLE_PLAIN, describe_figure(arena, line->size));
        table_add(&table, STYLE_FAINT,
                  arena_format(arena, "%.0f%%", 100.0 * line->size / fmax(callee->size, 1)));
        table_add(&table, STYLE_PLACE,
                  describe_loc(arena, (Loc){ .file = callee->loc.file, .line = line->line }));
        table_add(&table, STYLE_PLAIN,
                  arena_string(arena, text.data,
                               text.length < WIDEST_QUOTE ? text.length : WIDEST_QUOTE));
    }
    table_print(&table, terminal);
}

static void print_remedies(Terminal *terminal, Arena *arena, const Story *story)
{
    if (story->site->unit->policy.count == 0)
        return;
    const char *flags = story->flip.count > 0 ? "inlayc" : "none can";
    for (uint32_t i = 0; i < story->flip.count; i++)
        flags = arena_format(arena, "%s %s", flags, story->flip.items[i]);
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_STRONG, 0, "To reverse it:");
    print_fact(terminal, "flags", flags);
    if (story->advice != NULL)
        print_fact(terminal, "source", story->advice);
}

static void print_others(Terminal *terminal, Arena *arena, const Sites *others)
{
    static const Column columns[] = { { .is_whole = true }, { 0 }, { 0 }, { .is_whole = true } };
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_STRONG, 0,
                  arena_format(arena, "Also matching: %s (give an id, or --all)",
                               describe_count(arena, others->count, "site")));
    Table table = TABLE_OF(arena, columns, 2);
    for (uint32_t i = 0; i < others->count && i < OTHERS_SHOWN; i++) {
        const Site *site = others->items[i];
        table_add(&table, STYLE_FAINT, site_id(site));
        table_add(&table, STYLE_PLACE, describe_loc(arena, site->root->loc));
        table_add(&table, STYLE_PLAIN, describe_site(arena, site));
        table_add(&table, style_of_outcome(site->final->outcome),
                  describe_outcome(site->final->outcome));
    }
    table_print(&table, terminal);
}

void text_story(Terminal *terminal, const Story *story, const Sites *others)
{
    const Site *site = story->site;
    Arena *arena = unit_arena(site->unit);
    terminal_format(terminal, STYLE_PLACE, "%s: ", describe_loc(arena, site->loc));
    bool names_caller = site->kind == SITE_CALL || site->owner != site->caller->name;
    terminal_wrap(terminal, STYLE_STRONG, 2,
                  arena_format(arena, "the %s%s%s is %s", describe_site(arena, site),
                               names_caller ? " in " : "",
                               names_caller ? site->caller->name->text : "",
                               describe_outcome(site->final->outcome)));
    terminal_newline(terminal);
    print_source(terminal, story);
    print_facts(terminal, arena, site);
    terminal_newline(terminal);
    for (uint32_t i = 0; i < site->history.count; i++)
        print_decision(terminal, arena, site->history.items[i]);
    if (site_is_unsettled(site))
        terminal_line(
            terminal, STYLE_PLAIN, 0,
            arena_format(arena,
                         "This body of %s is not emitted, so Simplify judged only its copies.",
                         site->caller->name->text));
    if (story->budget.count > 0)
        print_budget(terminal, arena, story);
    print_remedies(terminal, arena, story);
    if (others->count > 0)
        print_others(terminal, arena, others);
}
