/* The sites, their stories and the source, as the JSON that assets/data.js reads. */
#include "report/html/parts.h"

#include "analyzer/describe.h"
#include "report/entry_text.h"
#include "report/json.h"
#include "report/markup.h"
#include "report/page.h"

#include <string.h>

enum { MOST_SITES = 40000, SOURCE_BUDGET = 8 << 20, STORY_WIDTH = 76 };

typedef struct {
    Survey *survey;
    Analyzer *analyzer;
    json_t *strings, *sites, *sources;
    Map string_numbers, chosen, files;
    size_t source_bytes;
    Buffer text;
} Writer;

/* Sites repeat the same names and sentences, so each is stored once. Empties `w->text`. */
static json_t *take_string(Writer *w)
{
    const Symbol *text = symbol_intern(w->analyzer->symbols, buffer_text(&w->text), w->text.length);
    w->text.length = 0;
    json_t **number = (json_t **)map_slot(&w->analyzer->arena, &w->string_numbers, MAP_KEY(text));
    if (*number != NULL)
        return json_incref(*number);
    *number = json_integer((json_int_t)json_array_size(w->strings));
    json_array_append_new(w->strings, json_of_symbol(text));
    return *number;
}

static json_t *string_number(Writer *w, const char *text)
{
    buffer_add_shown(&w->text, (Bytes){ text, strlen(text) });
    return take_string(w);
}

/* Each line is markup. */
static json_t *story_lines(Writer *w, Arena *arena, const Entry *entry)
{
#define AS_CLASS(id, code) #id,
    static const char *const classes[] = { STYLES(AS_CLASS) };
#undef AS_CLASS
    Page page = { .arena = arena };
    Terminal terminal = page_terminal(&page, STORY_WIDTH);
    text_entry(&terminal, entry);
    json_t *lines = json_array();
    for (uint32_t i = 0; i < page.lines.count; i++) {
        for (uint32_t j = 0; j < page.lines.items[i].count; j++) {
            const Span *span = &page.lines.items[i].items[j];
            if (span->style != STYLE_PLAIN)
                markup_format(&w->text, "<i class=%s>", classes[span->style]);
            markup_bytes(&w->text, span_text(span));
            buffer_add_text(&w->text, span->style != STYLE_PLAIN ? "</i>" : "");
        }
        json_array_append_new(lines, take_string(w));
    }
    return lines;
}

static const char *file_name(Loc loc)
{
    return loc.file ? loc.file->text : "";
}

/* In the order of TEXT_FIELDS in assets/data.js. */
static json_t *site_texts(Writer *w, Arena *arena, const Entry *entry)
{
    const Decision *final = entry->site->final;
    const Flip *flip = entry->flip;
    const char *texts[] = { entry_id(entry),
                            site_kind_key(entry->site->kind),
                            file_name(entry->place),
                            file_name(entry->site->loc),
                            entry->caller->name->text,
                            entry_subject(arena, entry),
                            entry_chain(arena, entry),
                            entry_outcome(entry),
                            final->reason->text,
                            final->pass->text,
                            entry_is_miss(entry) ? "missed" : "taken",
                            flip ? effect_key(flip->effect) : "",
                            flip ? describe_outcome(flip->before->final->outcome) : "",
                            flip ? flip->cause->name->text : "" };
    json_t *numbers = json_array();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        json_array_append_new(numbers, string_number(w, texts[i]));
    return numbers;
}

/* In the order of FIGURE_FIELDS in assets/data.js. */
static json_t *site_figures(const Entry *entry)
{
    const Decision *final = entry->site->final;
    Balance now = balance_of(final),
            before = entry->flip ? balance_of(entry->flip->before->final) : now;
    Figure figures[] = { entry->place.line,
                         entry->site->loc.line,
                         entry_is_original(entry),
                         final->size,
                         decision_margin(final),
                         entry_count(entry),
                         now.cost,
                         now.benefit,
                         now.threshold,
                         before.cost,
                         before.benefit };
    json_t *array = json_array();
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        json_array_append_new(array, json_of_figure(figures[i]));
    return array;
}

/* A file's lines are null if the records lack them, or the budget is spent. */
static void add_source(Writer *w, Unit *from, const Symbol *file)
{
    if (file == NULL || map_get(&w->files, MAP_KEY(file)) != NULL)
        return;
    map_put(&w->analyzer->arena, &w->files, MAP_KEY(file), file);
    Unit *unit = unit_of_file(from, file);
    uint32_t count = unit && w->source_bytes < SOURCE_BUDGET ? unit_source_line_count(unit) : 0;
    json_t *lines = count > 0 ? json_array() : json_null();
    for (uint32_t line = 1; line <= count; line++) {
        w->source_bytes += unit_source_line(unit, line).length;
        buffer_add_shown(&w->text, unit_source_line(unit, line));
        json_array_append_new(lines, json_of_text(buffer_text(&w->text)));
        w->text.length = 0;
    }
    json_array_append_new(w->sources, json_pack("[oo]", string_number(w, file->text), lines));
}

static void add_site(Writer *w, const Entry *entry)
{
    Arena arena = { 0 };
    json_array_append_new(w->sites, json_pack("[ooo]", site_texts(w, &arena, entry),
                                              site_figures(entry), story_lines(w, &arena, entry)));
    arena_release(&arena);
}

static void choose(Writer *w, Entries entries)
{
    for (uint32_t i = 0; i < entries.count && w->chosen.count < MOST_SITES; i++) {
        const Entry *entry = entries.items[i];
        map_put(&w->analyzer->arena, &w->chosen, MAP_KEY(entry), entry);
        add_source(w, entry->site->unit, entry->place.file);
        add_source(w, entry->site->unit, entry->site->loc.file);
    }
}

/* Only "</" and "<!" can end a script element, or change how it is read. */
static void add_script_safe(Buffer *out, const char *json)
{
    for (; *json != '\0'; json++)
        if (*json == '<' && json[1] == '/')
            buffer_add_text(out, "<\\");
        else if (*json == '<' && json[1] == '!')
            buffer_add_text(out, "\\u003c");
        else
            buffer_add_char(out, *json);
}

void html_data(Buffer *out, Survey *survey)
{
    Writer w = { .survey = survey,
                 .analyzer = survey->build->analyzer,
                 .strings = json_array(),
                 .sites = json_array(),
                 .sources = json_array() };
    choose(&w, survey->flips);
    choose(&w, survey->diff ? survey_near_flips(survey) : survey_misses(survey));
    choose(&w, survey->entries);
    for (uint32_t i = 0; i < survey->build->units.count; i++)
        add_source(&w, survey->build->units.items[i], survey->build->units.items[i]->source);
    for (uint32_t i = 0; i < survey->entries.count; i++)
        if (map_get(&w.chosen, MAP_KEY(survey->entries.items[i])) != NULL)
            add_site(&w, survey->entries.items[i]);
    json_t *data = json_pack("{sosososI}", "strings", w.strings, "sites", w.sites, "sources",
                             w.sources, "total", (json_int_t)survey->entries.count);
    char *json = checked_memory(json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(12)));
    add_script_safe(out, json);
    free(json);
    json_decref(data);
    buffer_free(&w.text);
}
