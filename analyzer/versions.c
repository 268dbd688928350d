#include "analyzer/versions.h"

enum { EDIT_CONTEXT = 2 };

/* The function in the older or the newer build, or NULL. */
static Function *version_in(const Survey *survey, Function *function, bool is_newer)
{
    if ((function->unit->build == survey->build) == is_newer)
        return function;
    return survey->diff ? diff_function_partner(survey->diff, function) : NULL;
}

Stages versions_stages(const Survey *survey, Function *function, Axis axis)
{
    if (axis == ACROSS_BUILDS)
        return survey->diff ? *function_stages(function) : (Stages){ 0 };
    Function *version = version_in(survey, function, axis == WITHIN_NEWER);
    return version ? *function_stages(version) : (Stages){ 0 };
}

static bool is_assembly(const Stage *stage)
{
    return symbol_is(stage->name, "assembly");
}

uint32_t versions_final_stage(const Stages *stages)
{
    return stages->count - 1 - (stages->count > 1 && is_assembly(&vec_last(stages)));
}

static const char *title_of(const Survey *survey, bool is_newer, const char *stage)
{
    if (survey->diff == NULL)
        return stage;
    return arena_format(survey->arena, "%s: %s", is_newer ? "new" : "base", stage);
}

static Versions across_builds(const Survey *survey, Function *function, const char *name)
{
    const char *titles[2];
    Bytes texts[2];
    for (int is_newer = 0; is_newer < 2; is_newer++) {
        Function *version = version_in(survey, function, is_newer);
        const Stage *stage = version ? function_stage(version, name) : NULL;
        titles[is_newer] = title_of(survey, is_newer, stage ? name : "absent");
        texts[is_newer] = stage ? stage->text : (Bytes){ "", 0 };
    }
    return (Versions){ titles[0], titles[1], texts[0], texts[1], false };
}

Versions versions_of_stage(const Survey *survey, Function *function, Axis axis, uint32_t stage)
{
    const Stage *right = &versions_stages(survey, function, axis).items[stage];
    if (axis == ACROSS_BUILDS)
        return across_builds(survey, function, right->name->text);
    const Stage *left = stage > 0 && !is_assembly(right) ? right - 1 : right;
    bool is_newer = axis == WITHIN_NEWER;
    return (Versions){ title_of(survey, is_newer, left->name->text),
                       title_of(survey, is_newer, right->name->text), left->text, right->text,
                       left == right };
}

/* Its whole lines. */
static Bytes source_of(const Definition *definition)
{
    Unit *unit = definition ? unit_of_file(definition->unit, definition->loc.file) : NULL;
    if (unit == NULL)
        return (Bytes){ "", 0 };
    Loc loc = definition->loc;
    if (loc.line == 0 || loc.end_line < loc.line || loc.end_line > unit_source_line_count(unit))
        return (Bytes){ "", 0 };
    Bytes first = unit_source_line(unit, loc.line), last = unit_source_line(unit, loc.end_line);
    return (Bytes){ first.data, (size_t)(last.data + last.length - first.data) };
}

static void renumber(IrLine *line, const Definition *definition)
{
    line->origin = (Bytes){ 0 };
    if (line->number > 0)
        line->number += definition->loc.line - 1;
}

IrDiff versions_of_edit(Arena *arena, const Cause *cause)
{
    IrDiff diff = ir_diff(arena, source_of(cause->before), source_of(cause->after), EDIT_CONTEXT);
    for (uint32_t i = 0; i < diff.rows.count; i++) {
        renumber(&diff.rows.items[i].left, cause->before);
        renumber(&diff.rows.items[i].right, cause->after);
    }
    return diff;
}
