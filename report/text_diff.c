/* The text of `inlay diff` and `inlay check`. */
#include "report/text.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "compiler/support/words.h"
#include "report/entry_text.h"
#include "report/table.h"

enum { CAUSES_SHOWN = 12, GROUPS_SHOWN = 6, ROWS_SHOWN = 5, STEPS_SHOWN = 8 };

typedef struct {
    Terminal *terminal;
    Analyzer *analyzer;
    Arena *arena;
    bool in_full;
    bool was_abridged;
} Printer;

static uint32_t shown(const Printer *p, uint32_t count, uint32_t limit)
{
    return p->in_full || count <= limit + 1 ? count : limit;
}

static void print_rest(Printer *p, uint32_t indent, uint32_t count, uint32_t limit,
                       const char *noun)
{
    uint32_t hidden = count - shown(p, count, limit);
    if (hidden == 0)
        return;
    p->was_abridged = true;
    terminal_line(p->terminal, STYLE_FAINT, indent,
                  arena_format(p->arena, "and %s", describe_count(p->arena, hidden, noun)));
}

static void print_heading(Printer *p, Style style, const char *text)
{
    terminal_newline(p->terminal);
    terminal_line(p->terminal, style, 0, text);
}

static const char *times(Arena *arena, Figure count)
{
    return is_known(count) ? describe_count(arena, count, "time") : "";
}

static const Column place_columns[] = {
    { .is_whole = true },
    { .is_path = true },
    { .is_number = true },
    { .is_optional = true },
};

static void add_place(Table *table, const Site *site, const char *text, Figure count)
{
    Arena *arena = table->arena;
    table_add(table, STYLE_PLACE, describe_loc(arena, site->root->loc));
    table_add(table, STYLE_PLAIN, text);
    table_add(table, STYLE_PLAIN, times(arena, count));
    table_add(table, STYLE_FAINT,
              site->via ? arena_format(arena, "via %s", describe_chain(arena, site)) : "");
}

static void print_chain(Printer *p, const Steps *steps)
{
    uint32_t count = shown(p, steps->count - 1, STEPS_SHOWN);
    for (uint32_t i = 0; i < steps->count; i++)
        if (i < count || i + 1 == steps->count)
            terminal_line(
                p->terminal, STYLE_FAINT, 7,
                arena_format(p->arena, "<- %s%s", i > count ? "... " : "", steps->items[i].text));
}

/* The copies that repeat a flip are only counted, unless a profile shows that they ran. */
static void print_places(Printer *p, const FlipGroup *group)
{
    Flips listed = { 0 };
    for (uint32_t i = 0; i < group->flips.count; i++) {
        Flip *flip = group->flips.items[i];
        if (p->in_full || flip->parent == NULL || group->leader->parent != NULL || flip->count > 0)
            vec_push(p->arena, &listed, flip);
    }
    Table table = TABLE_OF(p->arena, place_columns, 7);
    for (uint32_t i = 0; i < shown(p, listed.count, ROWS_SHOWN); i++)
        add_place(&table, listed.items[i]->site, listed.items[i]->site->caller->name->text,
                  listed.items[i]->count);
    table_print(&table, p->terminal);
    print_rest(p, 7, listed.count, ROWS_SHOWN, "more place");
    uint32_t copies = group->flips.count - listed.count;
    if (copies == 0)
        return;
    p->was_abridged = true;
    terminal_line(
        p->terminal, STYLE_FAINT, 7,
        arena_format(p->arena, "repeated in %s of this code",
                     copies == 1 ? "1 copy" : arena_format(p->arena, "%u copies", copies)));
}

static void print_group(Printer *p, const FlipGroup *group)
{
    static const char *const signs[] = {
        [EFFECT_REGRESSION] = "- ", [EFFECT_IMPROVEMENT] = "+ ", [EFFECT_NEUTRAL] = "= "
    };
    Terminal *terminal = p->terminal;
    Style style = style_of_effect(group->effect);
    terminal_pad(terminal, 3);
    terminal_text(terminal, style, signs[group->effect]);
    terminal_wrap(terminal, group->is_consequence ? STYLE_PLAIN : style, 5, group->headline);
    terminal_wrap(
        terminal, STYLE_PLAIN, 5,
        arena_format(p->arena, "%s %s", group->is_consequence ? ", since" : ":", group->because));
    terminal_newline(terminal);
    if (group->is_consequence && !p->in_full)
        return;
    const Flip *first = group->leader;
    if (first->steps.count > 1 && !group->is_consequence)
        print_chain(p, &first->steps);
    print_places(p, group);
}

static void print_cause(Printer *p, const Cause *cause, uint32_t rank)
{
    Terminal *terminal = p->terminal;
    terminal_newline(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 3,
                  arena_format(p->arena, "%u. %s %s", rank, cause->name->text, cause->event));
    if (cause->loc.file != NULL)
        terminal_wrap(terminal, STYLE_PLACE, 3,
                      arena_format(p->arena, "  %s", describe_loc(p->arena, cause->loc)));
    terminal_newline(terminal);
    terminal_pad(terminal, 3);
    terminal_wrap(terminal, STYLE_PLAIN, 3, cause_cost(p->analyzer, cause));
    terminal_newline(terminal);
    for (uint32_t i = 0; i < shown(p, cause->groups.count, GROUPS_SHOWN); i++)
        print_group(p, cause->groups.items[i]);
    print_rest(p, 5, cause->groups.count, GROUPS_SHOWN, "more effect");
}

static void print_causes(Printer *p, const Diff *diff)
{
    for (uint32_t first = 0, end = 0; first < diff->causes.count; first = end) {
        Effect effect = diff->causes.items[first]->effect;
        while (end < diff->causes.count && diff->causes.items[end]->effect == effect)
            end++;
        print_heading(p, style_of_effect(effect), effect_heading(effect));
        for (uint32_t i = 0; i < shown(p, end - first, CAUSES_SHOWN); i++)
            print_cause(p, diff->causes.items[first + i], first + i + 1);
        print_rest(p, 0, end - first, CAUSES_SHOWN, "more cause");
    }
}

static void print_near_flips(Printer *p, const Diff *diff)
{
    static const Column columns[] = { { .is_whole = true }, { 0 }, { 0 }, { .is_optional = true } };
    if (diff->near_flips.count == 0)
        return;
    print_heading(p, STYLE_WARNING, "Close to flipping");
    Table table = TABLE_OF(p->arena, columns, 3);
    for (uint32_t i = 0; i < shown(p, diff->near_flips.count, ROWS_SHOWN); i++) {
        const Site *before = diff->near_flips.items[i].before,
                   *after = diff->near_flips.items[i].after;
        table_add(&table, STYLE_PLACE, describe_loc(p->arena, after->root->loc));
        table_add(&table, STYLE_PLAIN, describe_site(p->arena, after));
        table_add(&table, STYLE_PLAIN, describe_comparison(p->arena, after->final));
        table_add(&table, STYLE_FAINT,
                  describe_resize(p->arena, before->final->size, after->final->size));
    }
    table_print(&table, p->terminal);
    print_rest(p, 3, diff->near_flips.count, ROWS_SHOWN, "more site");
}

/* By default, only added sites that cost something: those that ran or, with no profile and no flip
 * to look at, those in the source as written. */
static void print_lone_sites(Printer *p, const Sites *sites, const char *heading,
                             bool lists_counted, bool lists_uncounted)
{
    Sites listed = { 0 };
    for (uint32_t i = 0; i < sites->count; i++) {
        const Site *site = sites->items[i];
        const Decision *final = site->final;
        bool is_notable = is_known(site->count) ? lists_counted && site->count > 0
                                                : lists_uncounted && site->via == NULL;
        if (p->in_full || (is_notable && outcome_is_miss(final->outcome) && !final->eliminated))
            vec_push(p->arena, &listed, sites->items[i]);
    }
    p->was_abridged |= listed.count < sites->count;
    if (listed.count == 0)
        return;
    print_heading(p, STYLE_STRONG, heading);
    Table table = TABLE_OF(p->arena, place_columns, 3);
    for (uint32_t i = 0; i < shown(p, listed.count, ROWS_SHOWN); i++) {
        const Site *site = listed.items[i];
        add_place(&table, site,
                  arena_format(p->arena, "%s: %s", describe_site(p->arena, site),
                               describe_outcome(site->final->outcome)),
                  site->count);
    }
    table_print(&table, p->terminal);
    print_rest(p, 3, listed.count, ROWS_SHOWN, "more site");
}

/* When nothing flipped, the edits themselves are what is left to look at. */
static void print_edits(Printer *p, const Diff *diff)
{
    static const Column columns[] = { { .title = "Definition" },
                                      { "Executions", .is_number = true },
                                      { "Words", .is_number = true },
                                      { "Place", .is_optional = true } };
    print_heading(p, STYLE_STRONG, "Edited");
    Table table = TABLE_OF(p->arena, columns, 3);
    for (uint32_t i = 0; i < shown(p, diff->edits.count, CAUSES_SHOWN); i++) {
        const Edit *edit = &diff->edits.items[i];
        const Definition *definition = edit->after ? edit->after : edit->before;
        table_add(&table, STYLE_PLAIN, edit_title(p->arena, edit));
        table_add(&table, STYLE_PLAIN,
                  describe_change(p->arena, edit->executions_after - edit->executions_before));
        table_add(&table, STYLE_PLAIN,
                  describe_change(p->arena, edit->words_after - edit->words_before));
        table_add(&table, STYLE_PLACE, describe_loc(p->arena, definition->loc));
    }
    table_print(&table, p->terminal);
    print_rest(p, 3, diff->edits.count, CAUSES_SHOWN, "more definition");
}

/* People paste this into a shell, and the names in it come from a log that anyone may write. */
static void print_next(Terminal *terminal, Arena *arena, const Diff *diff)
{
    const char *id = site_id(diff->causes.items[0]->groups.items[0]->leader->after);
    Buffer command = { 0 };
    buffer_add_text(&command,
                    diff->after->path[0] == '-' || id[0] == '-' ? "inlay why -- " : "inlay why ");
    buffer_add_word(&command, diff->after->path);
    buffer_add_char(&command, ' ');
    buffer_add_word(&command, id);
    terminal_text(terminal, STYLE_FAINT, "Next: ");
    terminal_verbatim(terminal, STYLE_FAINT, arena_string(arena, command.data, command.length));
    terminal_newline(terminal);
    buffer_free(&command);
}

void text_diff(Terminal *terminal, const Diff *diff, bool in_full)
{
    Analyzer *analyzer = diff->after->analyzer;
    Printer p = { terminal, analyzer, &analyzer->arena, in_full, false };
    terminal_line(terminal, STYLE_STRONG, 0, diff_verdict(diff));
    terminal_line(terminal, STYLE_PLAIN, 0, diff_totals(diff));
    print_causes(&p, diff);
    print_near_flips(&p, diff);
    if (diff->edits.count > 0 && (diff->flips.count == 0 || in_full))
        print_edits(&p, diff);
    print_lone_sites(&p, &diff->added, in_full ? "Added sites" : "Added calls and allocations",
                     true, diff->flips.count == 0);
    print_lone_sites(&p, &diff->removed, "Removed sites", false, false);
    bool has_next = diff->flips.count > 0 && !diff->after->is_detached;
    if (has_next || p.was_abridged)
        terminal_newline(terminal);
    if (has_next)
        print_next(terminal, p.arena, diff);
    if (p.was_abridged)
        terminal_line(terminal, STYLE_FAINT, 0, "--all lists what is left out.");
}

void text_culprits(Terminal *terminal, const Diff *diff, const Culprits *culprits)
{
    Arena *arena = &diff->after->analyzer->arena;
    const char *verdict =
        arena_format(arena, "%u of %s %s the command fail (%s).", culprits->flips.count,
                     describe_count(arena, culprits->searched, "flip"),
                     culprits->flips.count == 1 ? "makes" : "together make",
                     describe_count(arena, culprits->builds, "build"));
    terminal_line(terminal, STYLE_STRONG, 0, culprits->problem ? culprits->problem : verdict);
    for (uint32_t i = 0; i < culprits->flips.count; i++) {
        const Flip *flip = culprits->flips.items[i];
        terminal_newline(terminal);
        terminal_format(terminal, STYLE_PLACE, "%s: ", describe_loc(arena, flip->site->root->loc));
        terminal_wrap(terminal, style_of_effect(flip->effect), 3, flip_describe(arena, flip));
        terminal_newline(terminal);
        terminal_line(terminal, STYLE_PLAIN, 3, flip_because(arena, flip));
        terminal_line(terminal, STYLE_FAINT, 3, site_id(flip->after));
    }
}

static void print_violation(Terminal *terminal, Arena *arena, const Violation *violation)
{
    if (violation->site != NULL)
        terminal_format(terminal, STYLE_PLACE,
                        "%s: ", describe_loc(arena, violation->site->root->loc));
    terminal_format(terminal, STYLE_BAD, "%s:", rule_key(violation->rule));
    terminal_wrap(terminal, STYLE_PLAIN, 4, arena_format(arena, " %s", violation->message));
    terminal_newline(terminal);
}

/* Those that one line would allow are alike, so the first few stand for them. */
static void print_violations(Terminal *terminal, const Gate *gate)
{
    Arena *arena = &gate->analyzer->arena;
    Map printed = { 0 };
    uint32_t hidden = 0;
    for (uint32_t i = 0; i < gate->violations.count; i++) {
        const Violation *violation = &gate->violations.items[i];
        if (violation->allow_line == NULL ||
            map_count(arena, &printed, MAP_KEY(violation->allow_line)) <= ROWS_SHOWN)
            print_violation(terminal, arena, violation);
        else
            hidden++;
    }
    if (hidden > 0)
        terminal_line(terminal, STYLE_FAINT, 0,
                      arena_format(arena, "and %u more like these, which --json lists", hidden));
}

static void print_allow_lines(Terminal *terminal, const Gate *gate)
{
    Map printed = { 0 };
    for (uint32_t i = 0; i < gate->violations.count; i++) {
        const char *line = gate->violations.items[i].allow_line;
        if (line == NULL || map_get(&printed, MAP_KEY(line)) != NULL)
            continue;
        if (printed.count == 0) {
            terminal_newline(terminal);
            terminal_line(terminal, STYLE_STRONG, 0, "To accept these, add to the --allow file:");
        }
        map_put(&gate->analyzer->arena, &printed, MAP_KEY(line), line);
        terminal_verbatim(terminal, STYLE_PLAIN, line);
        terminal_newline(terminal);
    }
}

void text_gate(Terminal *terminal, const Gate *gate)
{
    Arena *arena = &gate->analyzer->arena;
    print_violations(terminal, gate);
    for (uint32_t i = 0; i < gate->allowances.count; i++) {
        const Allowance *allowance = gate->allowances.items[i];
        if (!allowance->is_used)
            terminal_line(terminal, STYLE_WARNING, 0,
                          arena_format(arena, "%s:%u: stale entry, which matches no failure: %s",
                                       allowance->path, allowance->line, allowance->text));
    }
    print_allow_lines(terminal, gate);
    if (gate->violations.count > 0) {
        terminal_newline(terminal);
        terminal_format(terminal, STYLE_BAD, "Check failed: %s",
                        describe_count(arena, gate->violations.count, "problem"));
    } else {
        terminal_text(terminal, STYLE_GOOD, "Check passed");
    }
    if (gate->allowed.count > 0)
        terminal_format(terminal, STYLE_PLAIN, " (%u allowed)", gate->allowed.count);
    terminal_newline(terminal);
}
