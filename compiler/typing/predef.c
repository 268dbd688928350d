#include "compiler/typing/predef.h"

#include "compiler/typing/declaration.h"

typedef enum { CARRIES_NOTHING, CARRIES_MESSAGE, CARRIES_POSITION } Carries;

Path *predef_path(const Typer *typer, PredefType which)
{
    return typer->predef->paths[which];
}

Type *predef_type(Typer *typer, PredefType which)
{
    return type_constr(typer, predef_path(typer, which), (Types){ 0 });
}

Type *predef_apply(Typer *typer, PredefType which, Type *argument)
{
    return type_constr(typer, predef_path(typer, which), types_one(typer, argument));
}

bool predef_is(const Typer *typer, Type *type, PredefType which)
{
    type = type_repr(type);
    return type->kind == TYPE_CONSTR && type->constr.path == predef_path(typer, which);
}

static Ident *predef_ident(Typer *typer, const char *name)
{
    return ident_new(typer, IDENT_PREDEF, symbol_of(typer->symbols, name), LOWEST_LEVEL);
}

static TypeDecl *declaration(const Typer *typer, PredefType which)
{
    return typer->predef->items.items[which]->type;
}

static void add_type(Typer *typer, PredefType which, const char *name, uint32_t arity)
{
    Ident *ident = predef_ident(typer, name);
    TypeDecl *decl = decl_abstract(typer, arity, (Loc){ 0 });
    bool is_invariant =
        which == PREDEF_ARRAY || which == PREDEF_EFFECT || which == PREDEF_CONTINUATION;
    for (uint32_t i = 0; i < arity; i++)
        decl->variance[i] = is_invariant ? VARIANCE_FULL : VARIANCE_COVARIANT;
    if (which == PREDEF_INT || which == PREDEF_CHAR || which == PREDEF_BOOL || which == PREDEF_UNIT)
        decl->immediacy = IMMEDIATE_ALWAYS;
    typer->predef->paths[which] = ident->path;
    vec_push(typer->arena, &typer->predef->items, item_type(typer, ident, decl));
}

static ConstructorDesc *add_constructor(Typer *typer, PredefType which, const char *name,
                                        Types arguments)
{
    ConstructorDesc *constructor = TYPER_NEW(typer, ConstructorDesc);
    constructor->name = symbol_of(typer->symbols, name);
    constructor->arguments = arguments;
    TypeDecl *decl = declaration(typer, which);
    decl->kind = DECL_VARIANT;
    vec_push(typer->arena, &decl->constructors, constructor);
    return constructor;
}

static void add_exception(Typer *typer, const char *name, Carries carries)
{
    Ident *ident = predef_ident(typer, name);
    ConstructorDesc *constructor = TYPER_NEW(typer, ConstructorDesc);
    constructor->name = ident->name;
    constructor->result = predef_type(typer, PREDEF_EXN);
    if (carries == CARRIES_MESSAGE) {
        constructor->arguments = types_one(typer, predef_type(typer, PREDEF_STRING));
    } else if (carries == CARRIES_POSITION) {
        Types parts = types_new(typer, 3);
        for (uint32_t i = 0; i < parts.count; i++)
            parts.items[i] = predef_type(typer, i == 0 ? PREDEF_STRING : PREDEF_INT);
        constructor->arguments = types_one(typer, type_tuple(typer, parts));
    }
    extension_describe(typer, constructor, ident->path);
    vec_push(typer->arena, &typer->predef->items, item_extension(typer, ident, constructor));
}

static void add_variants(Typer *typer)
{
    Predef *predef = typer->predef;
    Types nothing = { 0 };
    predef->unit = add_constructor(typer, PREDEF_UNIT, "()", nothing);
    add_constructor(typer, PREDEF_BOOL, "false", nothing);
    add_constructor(typer, PREDEF_BOOL, "true", nothing);
    predef->none = add_constructor(typer, PREDEF_OPTION, "None", nothing);
    predef->some = add_constructor(typer, PREDEF_OPTION, "Some",
                                   declaration(typer, PREDEF_OPTION)->parameters);
    Types cell = types_new(typer, 2);
    cell.items[0] = declaration(typer, PREDEF_LIST)->parameters.items[0];
    cell.items[1] = predef_apply(typer, PREDEF_LIST, cell.items[0]);
    predef->nil = add_constructor(typer, PREDEF_LIST, "[]", nothing);
    predef->cons = add_constructor(typer, PREDEF_LIST, "::", cell);
    for (PredefType which = 0; which < PREDEF_TYPE_COUNT; which++)
        decl_describe(typer, declaration(typer, which), predef->paths[which]);
}

void predef_init(Typer *typer)
{
    Levels outer = typer->levels;
    typer->levels.current = GENERIC_LEVEL;
    typer->predef = TYPER_NEW(typer, Predef);
#define AS_TYPE(id, name, arity) add_type(typer, PREDEF_##id, name, arity);
    PREDEF_TYPES(AS_TYPE)
#undef AS_TYPE
    declaration(typer, PREDEF_EXN)->kind = DECL_OPEN;
    declaration(typer, PREDEF_EFFECT)->kind = DECL_OPEN;
    add_variants(typer);
#define AS_EXCEPTION(id, name, carries) add_exception(typer, name, CARRIES_##carries);
    PREDEF_EXCEPTIONS(AS_EXCEPTION)
#undef AS_EXCEPTION
    level_leave(typer, outer);
}
