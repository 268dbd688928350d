#include "tui/views/marks.h"

#include "analyzer/describe.h"
#include "report/abridge.h"
#include "report/entry_text.h"
#include "report/text.h"

#include <string.h>

Style entry_style(const Entry *entry)
{
    const Decision *final = entry->site->final;
    if (entry->flip != NULL)
        return style_of_effect(entry->flip->effect);
    if (final->eliminated || final->outcome == OUTCOME_STATIC)
        return STYLE_FAINT;
    return outcome_is_miss(final->outcome) ? STYLE_WARNING : STYLE_PLAIN;
}

bool entry_matches(const Entry *entry, const char *text)
{
    const Decision *final = entry->site->final;
    const Symbol *names[] = { entry_function(entry), entry->caller->name, entry->place.file,
                              final->reason,         final->pass,         final->what };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] != NULL && bytes_contain((Bytes){ names[i]->text, names[i]->length }, text))
            return true;
    return text_contains(entry_outcome(entry), text) ||
           text_contains(site_kind_key(entry->site->kind), text);
}

static bool fits(const Pen *pen, const char *text, uint32_t extra)
{
    return terminal_measure_text(text) + extra <= pen_room(pen);
}

void draw_name(Pen *pen, Style style, const char *name)
{
    if (!fits(pen, name, 0))
        name = name_without_arguments(pen->arena, name);
    const char *rest = name;
    while (!fits(pen, rest, rest != name) && name_without_scope(rest) != NULL)
        rest = name_without_scope(rest);
    if (rest != name)
        pen_sign(pen, style, SIGN_CUT);
    pen_text(pen, style, rest);
}

void draw_place(Pen *pen, Loc loc)
{
    const char *place = describe_loc(pen->arena, loc);
    if (loc.file == NULL || fits(pen, place, 0)) {
        pen_text(pen, STYLE_PLACE, place);
        return;
    }
    const char *slash = strrchr(loc.file->text, '/'), *line = strrchr(place, ':');
    Pen file = *pen;
    file.end -= fmin(strlen(line), pen_room(pen));
    pen_text(&file, STYLE_PLACE, slash ? slash + 1 : loc.file->text);
    pen->column = file.column;
    pen_text(pen, STYLE_PLACE, line);
}

void draw_effect(Pen *pen, Effect effect)
{
    static const Sign signs[] = { [EFFECT_REGRESSION] = SIGN_REGRESSION,
                                  [EFFECT_IMPROVEMENT] = SIGN_IMPROVEMENT,
                                  [EFFECT_NEUTRAL] = SIGN_NEUTRAL };
    pen_sign(pen, style_of_effect(effect), signs[effect]);
}

void draw_verdict(Pen *pen, const Entry *entry)
{
    if (entry->flip != NULL)
        draw_effect(pen, entry->flip->effect);
    else
        pen_sign(pen, entry_style(entry), entry_is_miss(entry) ? SIGN_MISSED : SIGN_TAKEN);
}

void draw_outcome(Pen *pen, const Entry *entry)
{
    Style style = entry_style(entry);
    if (entry->flip != NULL) {
        pen_format(pen, style, "%s ", describe_outcome(entry->flip->before->final->outcome));
        pen_sign(pen, style, SIGN_ARROW);
        pen_space(pen, 1);
    }
    pen_text(pen, style, entry_outcome(entry));
}

void draw_chain(Pen *pen, const Entry *entry)
{
    const char *chain = entry_chain(pen->arena, entry);
    if (*chain != '\0')
        pen_format(pen, STYLE_FAINT, " via %s", chain);
}

/* Right of the upright, a cell stands for as much as on its left. */
void draw_gauge(Pen *pen, Balance balance)
{
    if (!is_known(balance.cost - balance.threshold))
        return;
    uint32_t half = pen_room(pen) / 2, width = pen_room(pen);
    double cell = fmax(balance.threshold, 1) / fmax(half, 1);
    double unpaid = balance.cost - or_zero(balance.benefit);
    for (uint32_t i = 0; i < width; i++) {
        double from = balance.threshold + cell * ((double)i - half - (i > half));
        if (i == half)
            pen_sign(pen, STYLE_STRONG, SIGN_UPRIGHT);
        else if (unpaid > from)
            pen_sign(pen, i > half ? STYLE_BAD : STYLE_PLACE, SIGN_COST);
        else if (balance.cost > from)
            pen_sign(pen, STYLE_GOOD, SIGN_BENEFIT);
        else
            pen_space(pen, 1);
    }
}
