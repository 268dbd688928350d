#include "report/sarif.h"

#include "analyzer/describe.h"
#include "analyzer/diff/wording.h"
#include "report/entry_text.h"
#include "report/json.h"
#include "report/markup.h"

#include <string.h>

/* As many as GitHub's code scanning keeps. */
enum { MOST_RESULTS = 5000 };

/* The first three follow the order of SiteKind, and share their ids with the gate's rules. */
#define FINDINGS(X) \
    X(LOST_INLINE, "lost-inline", "warning", "A call is no longer inlined or specialised.") \
    X(LOST_LOOP, "lost-loop", "warning", "A recursive function is no longer a loop.") \
    X(NEW_ALLOC, "new-alloc", "warning", "An allocation has become more costly.") \
    X(IMPROVEMENT, "improvement", "note", "A decision has changed for the better.") \
    X(NEAR_FLIP, "near-flip", "note", "A call is now close to losing its inlining.") \
    X(NOT_INLINED, "not-inlined", "note", "A call to a known function is not inlined.") \
    X(NOT_A_LOOP, "not-a-loop", "note", "A recursive function is not a loop.")

#define AS_ENUM(id, key, level, text) FINDING_##id,
typedef enum { FINDINGS(AS_ENUM) } Finding;
#undef AS_ENUM

#define AS_ROW(id, key, level, text) { key, level, text },
static const struct {
    const char *key, *level, *text;
} findings[] = { FINDINGS(AS_ROW) };
#undef AS_ROW

typedef struct {
    Survey *survey;
    Arena *arena;
    json_t *results;
    uint32_t left_out;
} Writer;

/* In a message, braces mark placeholders and [text](target) is a link. */
static json_t *message_of(const char *text)
{
    Buffer shown = { 0 }, escaped = { 0 };
    buffer_add_shown(&shown, (Bytes){ text, strlen(text) });
    bool could_link = strstr(buffer_text(&shown), "](") != NULL;
    for (size_t i = 0; i < shown.length; i++) {
        if (strchr("{}", shown.data[i]))
            buffer_add_char(&escaped, shown.data[i]);
        else if (could_link && strchr("[]\\", shown.data[i]))
            buffer_add_char(&escaped, '\\');
        buffer_add_char(&escaped, shown.data[i]);
    }
    json_t *message = json_pack("{ss}", "text", buffer_text(&escaped));
    buffer_free(&shown);
    buffer_free(&escaped);
    return message;
}

/* Ours count bytes from 0; SARIF's count characters from 1. */
static json_t *column_of(Bytes line, uint32_t bytes)
{
    if (line.length == 0 || bytes > line.length)
        return NULL;
    json_int_t column = 1;
    for (uint32_t i = 0; i < bytes; i++)
        column += (line.data[i] & 0xc0) != 0x80;
    return json_integer(column);
}

static json_t *region_of(Unit *unit, Loc loc)
{
    if (loc.line == 0)
        return NULL;
    json_t *region = json_pack("{sIso*}", "startLine", (json_int_t)loc.line, "startColumn",
                               column_of(unit_source_at(unit, loc), loc.column));
    if (loc.end_line == loc.line && loc.end_column > loc.column)
        json_object_set_new(region, "endColumn",
                            column_of(unit_source_at(unit, loc), loc.end_column));
    return region;
}

static json_t *physical_location_of(Unit *unit, Loc loc)
{
    if (loc.file == NULL)
        return NULL;
    Buffer uri = { 0 };
    bool is_absolute = loc.file->text[0] == '/';
    buffer_add_text(&uri, is_absolute ? "file://" : "");
    buffer_add_percent_encoded(&uri, loc.file->text, "-._~/");
    json_t *location =
        json_pack("{s{ssss*}so*}", "artifactLocation", "uri", buffer_text(&uri), "uriBaseId",
                  is_absolute ? NULL : "%SRCROOT%", "region", region_of(unit, loc));
    buffer_free(&uri);
    return location;
}

static json_t *annotated_location_of(Unit *unit, Loc loc, const char *text)
{
    return json_pack("{so*so}", "physicalLocation", physical_location_of(unit, loc), "message",
                     message_of(text));
}

/* From the cause to the flip. */
static json_t *code_flow_of(Writer *w, const Entry *entry)
{
    Unit *unit = entry->caller->unit;
    const Steps *steps = &entry->flip->steps;
    json_t *locations = json_array();
    for (uint32_t i = steps->count; i-- > 0;)
        json_array_append_new(locations, json_pack("{so}", "location",
                                                   annotated_location_of(unit, steps->items[i].loc,
                                                                         steps->items[i].text)));
    json_array_append_new(
        locations,
        json_pack("{so}", "location",
                  annotated_location_of(unit, entry->place, flip_describe(w->arena, entry->flip))));
    return json_pack("[{s[{so}]}]", "threadFlows", "locations", locations);
}

static void add_evidence(Writer *w, json_t *result, const Entry *entry)
{
    const Cause *cause = entry->flip->cause;
    json_object_set_new(json_object_get(result, "properties"), "cause",
                        json_of_symbol(cause->name));
    json_object_set_new(result, "codeFlows", code_flow_of(w, entry));
    if (cause->loc.file != NULL)
        json_object_set_new(result, "relatedLocations",
                            json_pack("[o]", annotated_location_of(entry->caller->unit, cause->loc,
                                                                   cause_title(w->arena, cause))));
}

static void add_result(Writer *w, Finding finding, const Entry *entry, const char *text)
{
    if (json_array_size(w->results) == MOST_RESULTS) {
        w->left_out++;
        return;
    }
    json_t *location =
        json_pack("{so*s[{soss}]}", "physicalLocation",
                  physical_location_of(entry->caller->unit, entry->place), "logicalLocations",
                  "fullyQualifiedName", json_of_symbol(entry->caller->name), "kind", "function");
    Figure count = entry_count(entry);
    json_t *result = json_pack("{sssisssos[o]s{so}s{soso*}}", "ruleId", findings[finding].key,
                               "ruleIndex", finding, "level", findings[finding].level, "message",
                               message_of(text), "locations", location, "partialFingerprints",
                               "inlaySite/v1", json_of_text(entry_id(entry)), "properties", "site",
                               json_of_text(site_id(entry->site)), "executions",
                               is_known(count) ? json_of_figure(count) : NULL);
    if (entry->flip != NULL)
        add_evidence(w, result, entry);
    json_array_append_new(w->results, result);
}

static void add_flips(Writer *w, Effect effect)
{
    const Entries *flips = &w->survey->flips;
    for (uint32_t i = 0; i < flips->count; i++) {
        const Flip *flip = flips->items[i]->flip;
        if (flip->effect != effect ||
            (flip->is_beneath && flip->parent->is_listed && flip->parent->effect == effect))
            continue;
        add_result(w, effect == EFFECT_REGRESSION ? (Finding)flip->site->kind : FINDING_IMPROVEMENT,
                   flips->items[i],
                   arena_format(w->arena, "%s: %s.", flip_describe(w->arena, flip),
                                flip_because(w->arena, flip)));
    }
}

static void add_decisions(Writer *w, Entries entries)
{
    for (uint32_t i = 0; i < entries.count; i++) {
        const Entry *entry = entries.items[i];
        Outcome outcome = entry->site->final->outcome;
        Finding finding = w->survey->diff                  ? FINDING_NEAR_FLIP
                          : entry->site->kind == SITE_LOOP ? FINDING_NOT_A_LOOP
                                                           : FINDING_NOT_INLINED;
        add_result(w, finding, entry,
                   arena_format(w->arena, "The %s is %s%s: %s.",
                                describe_site(w->arena, entry->site), describe_outcome(outcome),
                                w->survey->diff ? ", but close to flipping" : "",
                                entry_reason(w->arena, entry)));
    }
}

static json_t *tool_description(void)
{
    json_t *rules = json_array();
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        json_array_append_new(rules, json_pack("{sssos{ss}s{s[s]}}", "id", findings[i].key,
                                               "shortDescription", message_of(findings[i].text),
                                               "defaultConfiguration", "level", findings[i].level,
                                               "properties", "tags", "performance"));
    return json_pack("{s{ssssso}}", "driver", "name", "Inlay", "semanticVersion", INLAY_VERSION,
                     "rules", rules);
}

static json_t *invocation_of(const Writer *w)
{
    json_t *notifications = NULL;
    if (w->left_out > 0)
        notifications = json_pack(
            "[{ssso}]", "level", "warning", "message",
            message_of(arena_format(w->arena, "Left out: %s.",
                                    describe_count(w->arena, w->left_out, "more result"))));
    return json_pack("{sbso*}", "executionSuccessful", true, "toolExecutionNotifications",
                     notifications);
}

Bytes sarif_report(Survey *survey)
{
    Writer w = { .survey = survey, .arena = survey->arena };
    if (survey->diff == NULL)
        survey_load(survey);
    w.results = json_array();
    add_flips(&w, EFFECT_REGRESSION);
    add_decisions(&w, survey->diff ? survey_near_flips(survey) : survey_misses(survey));
    add_flips(&w, EFFECT_IMPROVEMENT);
    json_t *log = json_pack("{sssss[{sos[o]ssso}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", tool_description(), "invocations", invocation_of(&w),
                            "columnKind", "unicodeCodePoints", "results", w.results);
    char *text = checked_memory(json_dumps(log, JSON_INDENT(1)));
    const char *kept = arena_format(w.arena, "%s\n", text);
    free(text);
    json_decref(log);
    return (Bytes){ kept, strlen(kept) };
}
