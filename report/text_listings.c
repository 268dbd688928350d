/* The tables of `inlay show` and `inlay functions`. */
#include "report/text.h"

#include "analyzer/describe.h"
#include "report/table.h"

#include <string.h>

Style style_of_outcome(Outcome outcome)
{
    return outcome_is_miss(outcome) ? STYLE_BAD : STYLE_GOOD;
}

Style style_of_effect(Effect effect)
{
    return effect == EFFECT_REGRESSION    ? STYLE_BAD
           : effect == EFFECT_IMPROVEMENT ? STYLE_GOOD
                                          : STYLE_PLAIN;
}

static const char *site_label(Arena *arena, const Site *site, bool is_nested)
{
    enum { DEEPEST = 8 };
    const Decision *final = site->final;
    const char *name = describe_name(site->kind == SITE_ALLOC ? final->what : final->function);
    int depth = !is_nested ? 0 : site->depth < DEEPEST ? (int)site->depth : DEEPEST;
    return arena_format(arena, "%*s%s %s", 2 * depth, "", site_kind_key(site->kind), name);
}

static void add_site(Table *table, const Site *site, bool is_nested)
{
    Arena *arena = table->arena;
    const Decision *final = site->final;
    table_add(table, STYLE_PLAIN, describe_figure(arena, site->count));
    table_add(table, site->via ? STYLE_FAINT : STYLE_PLACE, describe_loc(arena, site->loc));
    table_add(table, STYLE_PLAIN, site->caller->name->text);
    table_add(table, STYLE_PLAIN, site_label(arena, site, is_nested));
    table_add(table, final->eliminated ? STYLE_FAINT : style_of_outcome(final->outcome),
              outcome_key(final->outcome));
    table_add(table, STYLE_PLAIN,
              (final->eliminated && !decision_is(final, REASON_LOOP_JUMP)) ||
                      site_is_unsettled(site)
                  ? arena_format(arena, "%s (dead)", final->reason->text)
                  : final->reason->text);
    table_add(table, STYLE_PLAIN, describe_figure(arena, final->size));
    table_add(table, STYLE_PLAIN, describe_change(arena, decision_margin(final)));
    table_add(table, STYLE_PLAIN,
              describe_figure(arena, is_known(final->size_after) ? final->benefit : ABSENT));
    table_add(table, STYLE_PLAIN, describe_figure(arena, site_words(site)));
    table_add(table, STYLE_FAINT, final->pass->text);
    table_add(table, STYLE_FAINT, site_id(site));
}

static const char *tally_outcomes(Analyzer *analyzer, const Sites *sites)
{
    uint32_t totals[OUTCOME_HEAP + 1] = { 0 };
    for (uint32_t i = 0; i < sites->count; i++)
        totals[sites->items[i]->final->outcome]++;
    Buffer text = { 0 };
    buffer_add_text(&text, describe_count(&analyzer->arena, sites->count, "decision"));
    const char *separator = ": ";
    for (Outcome outcome = 0; outcome < COUNT_OF(totals); outcome++)
        if (totals[outcome] > 0) {
            buffer_format(&text, "%s%s %s", separator,
                          describe_figure(&analyzer->arena, totals[outcome]), outcome_key(outcome));
            separator = ", ";
        }
    return analyzer_keep(analyzer, &text);
}

void text_sites(Terminal *terminal, const Build *build, const Sites *sites, bool with_static)
{
    static const Column columns[] = {
        { "Count", .is_number = true },
        { .title = "Place" },
        { "In", .is_path = true },
        { "Site", .is_path = true },
        { "Outcome", .is_whole = true },
        { .title = "Reason" },
        { "Size", .is_number = true },
        { "Margin", .is_number = true },
        { "Benefit", .is_number = true, .is_optional = true },
        { "Words", .is_number = true, .is_optional = true },
        { "Pass", .is_optional = true },
        { "Id", .is_optional = true, .is_whole = true },
    };
    Table table = TABLE_OF(&build->analyzer->arena, columns, 0);
    /* A copy is indented under the call that brought it, when that is listed just above. */
    const Site *above = NULL;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < sites->count; i++) {
        const Site *site = sites->items[i];
        if (!with_static && site->final->outcome == OUTCOME_STATIC)
            continue;
        listed++;
        bool is_nested = above != NULL && above->root == site->root && !build->has_profile;
        add_site(&table, site, is_nested);
        above = is_nested || site->via == NULL ? site : NULL;
    }
    if (listed > 0) {
        table_print(&table, terminal);
        terminal_newline(terminal);
    }
    terminal_line(terminal, STYLE_PLAIN, 0, tally_outcomes(build->analyzer, sites));
    if (listed < sites->count)
        terminal_line(terminal, STYLE_FAINT, 0, "--all lists the static data too.");
}

static const char *function_note(Arena *arena, const Function *function)
{
    const char *role = function->is_wrapper ? "wrapper, " : "";
    const char *copy = function->copied_at == NULL ? ""
                       : function->name == function->definition
                           ? "copy, "
                           : arena_format(arena, "copy of %s, ", function->definition->text);
    const char *emission = function->symbol == NULL && function->bytes == 0 ? "not emitted, " : "";
    const char *region = describe_region(function);
    char *note = arena_format(arena, "%s%s%s%s", role, copy, emission, region);
    if (*note != '\0' && *region == '\0')
        *strrchr(note, ',') = '\0';
    return note;
}

void text_functions(Terminal *terminal, const Build *build, const Functions *functions)
{
    static const Column columns[] = {
        { "Function", .is_path = true },
        { "Count", .is_number = true },
        { "Size", .is_number = true },
        { "Bytes", .is_number = true },
        { "Missed", .is_number = true, .is_optional = true },
        { "Place", .is_optional = true },
        { "Note", .is_optional = true },
    };
    Arena *arena = &build->analyzer->arena;
    Table table = TABLE_OF(arena, columns, 0);
    Figure bytes = ABSENT;
    for (uint32_t i = 0; i < functions->count; i++) {
        const Function *function = functions->items[i];
        table_add(&table, STYLE_PLAIN, function->name->text);
        table_add(&table, STYLE_PLAIN, describe_figure(arena, function_executions(function)));
        table_add(&table, STYLE_PLAIN, describe_figure(arena, function->size));
        table_add(&table, STYLE_PLAIN, describe_figure(arena, function->bytes));
        table_add(&table, STYLE_PLAIN, describe_figure(arena, function_missed_benefit(function)));
        table_add(&table, STYLE_PLACE, describe_loc(arena, function_place(function)));
        table_add(&table, STYLE_FAINT, function_note(arena, function));
        bytes = figure_add(bytes, function->bytes);
    }
    if (functions->count > 0) {
        table_print(&table, terminal);
        terminal_newline(terminal);
    }
    terminal_text(terminal, STYLE_PLAIN, describe_count(arena, functions->count, "function"));
    if (is_known(bytes))
        terminal_format(terminal, STYLE_PLAIN, ", %s of machine code",
                        describe_count(arena, bytes, "byte"));
    terminal_newline(terminal);
}
