#include "compiler/typing/representation.h"

#include "compiler/typing/env.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/scheme.h"

/* An unboxed type may contain itself. */
enum { MAX_UNBOXED_DEPTH = 20 };

/* What the unboxed type `type` wraps, or NULL if that cannot be told. */
static Type *unboxed_contents(Typer *typer, Env *env, Type *type, const TypeDecl *decl)
{
    if (decl->kind == DECL_RECORD) {
        const LabelDesc *label = decl->labels.items[0];
        return type_apply(typer, env, type_repr(label->record)->constr.arguments, label->type,
                          type->constr.arguments);
    }
    const ConstructorDesc *constructor = decl->constructors.items[0];
    if (constructor->is_gadt) {
        Types indices = type_repr(constructor->result)->constr.arguments;
        for (uint32_t i = 0; i < indices.count; i++)
            if (type_repr(indices.items[i]) == type_repr(constructor->arguments.items[0]))
                return type->constr.arguments.items[i];
        return constructor->arguments.items[0];
    }
    return type_apply(typer, env, type_repr(constructor->result)->constr.arguments,
                      constructor->arguments.items[0], type->constr.arguments);
}

Type *type_representation(Typer *typer, Env *env, Type *type, TypeDecl **decl)
{
    for (int depth = 0;; depth++) {
        *decl = NULL;
        type = type_reveal_head(typer, env, type);
        if (type->kind == TYPE_POLY) {
            type = type->poly.body;
            continue;
        }
        if (type->kind != TYPE_CONSTR)
            return type;
        TypeDecl *found = env_find_type(typer, env, type->constr.path);
        if (found == NULL || found->kind == DECL_ABSTRACT ||
            !(found->is_unboxed ||
              (found->kind == DECL_RECORD && found->record_repr == RECORD_UNBOXED))) {
            *decl = found;
            return type;
        }
        Type *contents =
            depth < MAX_UNBOXED_DEPTH ? unboxed_contents(typer, env, type, found) : NULL;
        if (contents == NULL)
            return type;
        type = contents;
    }
}

bool type_may_be_float(Typer *typer, Env *env, Type *type)
{
    TypeDecl *decl;
    type = type_representation(typer, env, type, &decl);
    if (type->kind != TYPE_CONSTR)
        return type->kind == TYPE_VAR || type->kind == TYPE_UNIVAR;
    for (int i = 0; i < PREDEF_TYPE_COUNT; i++)
        if (predef_is(typer, type, i))
            return i == PREDEF_FLOAT;
    return decl == NULL || (decl->kind == DECL_ABSTRACT && decl->immediacy == IMMEDIATE_UNKNOWN);
}
