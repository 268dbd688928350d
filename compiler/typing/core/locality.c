#include "compiler/typing/core/core.h"

void locality_init(Typer *typer)
{
#define AS_TEXT(id, text) [ESCAPE_##id] = (text),
    static const char *const texts[] = { ESCAPES(AS_TEXT) };
#undef AS_TEXT
    for (int i = 0; i < ESCAPE_COUNT; i++)
        typer->core->regions.escapes[i] = mode_decided(typer, MODE_GLOBAL, (Loc){ 0 }, texts[i]);
}

void locality_finish(Typer *typer)
{
    const Regions *regions = &typer->core->regions;
    for (uint32_t i = 0; i < regions->casts.count; i++)
        type_default_modes(typer, regions->casts.items[i]);
    for (uint32_t i = 0; i < regions->prefer_heap.count; i++)
        mode_default(typer, regions->prefer_heap.items[i], MODE_GLOBAL);
    for (uint32_t i = 0; i < regions->prefer_stack.count; i++)
        mode_default(typer, regions->prefer_stack.items[i], MODE_LOCAL);
}

void locality_prefer_heap(Typer *typer, Mode *mode)
{
    if (mode->state == MODE_UNKNOWN)
        vec_push(typer->arena, &typer->core->regions.prefer_heap, mode);
}

void locality_distrust(Typer *typer, Type *type)
{
    vec_push(typer->arena, &typer->core->regions.casts, type);
}

Mode *escape_mode(const Typer *typer, Escape escape)
{
    return typer->core->regions.escapes[escape];
}

Mode *mode_explained(const Typer *typer, Mode *mode, Escape escape)
{
    return mode->state == MODE_GLOBAL && mode->evidence == NULL ? escape_mode(typer, escape) : mode;
}

ValueMode value_mode_global(const Typer *typer, Escape escape)
{
    return value_mode_of(escape_mode(typer, escape));
}

ValueMode value_mode_any(const Typer *typer)
{
    return value_mode_of(typer->local);
}

ValueMode value_mode_new(Typer *typer)
{
    return (ValueMode){ mode_new(typer), mode_new(typer) };
}

ValueMode value_mode_below(Typer *typer, ValueMode bound)
{
    ValueMode mode = value_mode_new(typer);
    mode_constrain(typer, mode.outer, bound.outer);
    mode_constrain(typer, mode.inner, bound.inner);
    return mode;
}

static Mode *mode_join(Typer *typer, Mode *a, Mode *b)
{
    if (a == b || b->state == MODE_GLOBAL)
        return a;
    Mode *joint = mode_new(typer);
    mode_constrain(typer, a, joint);
    mode_constrain(typer, b, joint);
    return joint;
}

ValueMode value_mode_join(Typer *typer, ValueMode a, ValueMode b)
{
    return (ValueMode){ mode_join(typer, a.outer, b.outer), mode_join(typer, a.inner, b.inner) };
}

void boundary_enter(Typer *typer, Boundary boundary)
{
    Regions *regions = &typer->core->regions;
    boundary.outer = regions->boundary;
    regions->boundary = arena_copy(typer->arena, &boundary, sizeof boundary);
}

void boundary_leave(Typer *typer)
{
    Regions *regions = &typer->core->regions;
    regions->boundary = regions->boundary->outer;
}

Locality *locality_new(Typer *typer, ValueMode mode)
{
    if (mode.outer->state == MODE_GLOBAL)
        return NULL;
    Locality *locality = TYPER_NEW(typer, Locality);
    *locality = (Locality){ mode, typer->core->regions.boundary };
    return locality;
}

static _Noreturn void fail_escape(Typer *typer, Loc loc, const Mode *local, const Mode *global,
                                  const char *problem)
{
    const char *message = problem;
    if (global->evidence != NULL)
        message = arena_format(typer->arena, "%s\nIt cannot be local, because %s", problem,
                               global->evidence->text);
    const ModeEvidence *origin = local->evidence;
    if (origin == NULL || (origin->loc.line == loc.line && origin->loc.column == loc.column))
        diag_fail(typer->diag, loc, "%s", message);
    diag_fail_with_note(typer->diag, loc, message, origin->loc, origin->text);
}

void locality_require(Typer *typer, Loc loc, Mode *lower, Mode *upper, const char *problem)
{
    if (!mode_constrain(typer, lower, upper))
        fail_escape(typer, loc, lower, upper, problem);
}

static void require_of(Typer *typer, const TypedExpr *value, Mode *lower, Mode *upper,
                       const char *predicate)
{
    if (mode_constrain(typer, lower, upper))
        return;
    const char *subject =
        value->kind == TYPED_APPLY ? "The local result of this call" : "This local value";
    if (value->kind == TYPED_IDENT)
        subject =
            arena_format(typer->arena, "The local value %s", path_last(value->ident.path)->text);
    fail_escape(typer, value->loc, lower, upper,
                arena_format(typer->arena, "%s %s", subject, predicate));
}

static void flow(Typer *typer, const TypedExpr *value, ValueMode actual, ValueMode expected)
{
    require_of(typer, value, actual.inner, expected.inner, "escapes its region");
    require_of(typer, value, actual.outer, expected.outer, "escapes its region");
}

void locality_flow(Typer *typer, const TypedExpr *value, ValueMode actual, ValueMode expected)
{
    if (actual.outer->state == MODE_GLOBAL ||
        (mode_is_local(expected.outer) && mode_is_local(expected.inner)) ||
        type_is_immediate(typer, value->env, value->type))
        return;
    flow(typer, value, actual, expected);
}

/* Carries the variable inwards from its binding to `boundary`, and returns its inner mode. */
static Mode *cross(Typer *typer, const TypedExpr *use, const Boundary *boundary)
{
    const Locality *locality = use->ident.value->locality;
    if (boundary == locality->home || boundary == NULL)
        return locality->mode.inner;
    Mode *inner = cross(typer, use, boundary->outer), *outer = locality->mode.outer;
    switch (boundary->kind) {
    case BOUNDARY_CLOSURE:
        require_of(typer, use, outer, boundary->closure, "is captured by a closure that escapes");
        return typer->global;
    case BOUNDARY_REGION:
        return typer->global;
    case BOUNDARY_EXCLAVE:
        require_of(typer, use, inner, escape_mode(typer, ESCAPE_EXCLAVE), "outlives its region");
        return outer;
    case BOUNDARY_GLOBAL:
        if (!mode_constrain(typer, outer, typer->global))
            require_of(typer, use, outer, typer->global,
                       arena_format(typer->arena, "cannot be used inside %s", boundary->what));
        return typer->global;
    }
    UNREACHABLE();
}

void locality_use(Typer *typer, const TypedExpr *use, ValueMode expected)
{
    const Locality *locality = use->ident.value->locality;
    if (locality == NULL || locality->mode.outer->state == MODE_GLOBAL ||
        type_is_immediate(typer, use->env, use->type))
        return;
    Mode *inner = cross(typer, use, typer->core->regions.boundary);
    flow(typer, use, (ValueMode){ locality->mode.outer, inner }, expected);
}

Mode *locality_allocate(Typer *typer, const Expected *expected)
{
    ValueMode place = expected->mode;
    if (expected->on_stack != NULL) {
        Loc loc = expected->on_stack->loc;
        Mode *mode = mode_decided(typer, MODE_LOCAL, loc, "It is allocated on the stack here");
        locality_require(typer, loc, mode, place.inner, "This stack allocation escapes its region");
        locality_require(typer, loc, mode, place.outer, "This stack allocation escapes its region");
        return mode;
    }
    if (place.inner->state == MODE_GLOBAL)
        return place.inner;
    if (place.outer->state == MODE_GLOBAL)
        return place.outer;
    Mode *mode = mode_new(typer);
    mode_constrain(typer, mode, place.inner);
    mode_constrain(typer, mode, place.outer);
    if (typer->core->regions.avoids_regions)
        locality_prefer_heap(typer, mode);
    vec_push(typer->arena, &typer->core->regions.prefer_stack, mode);
    return mode;
}
