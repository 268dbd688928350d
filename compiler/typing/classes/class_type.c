#include "compiler/typing/classes/class_type.h"

#include "compiler/typing/scheme.h"

Type *object_of_methods(Typer *typer, Methods methods)
{
    Type *fields = methods.rest;
    for (uint32_t i = methods.methods.count; i-- > 0;) {
        Method method = methods.methods.items[i];
        fields = type_field(typer, method.name, method.presence, method.type, fields);
    }
    return type_object(typer, fields);
}

Type *class_open_type(Typer *typer, const ClassDecl *decl, Types *parameters)
{
    Copier copier = copier_begin(typer);
    *parameters = copier_copy_all(&copier, decl->parameters);
    Type *self = type_repr(copier_copy(&copier, decl->type.self));
    TypeName name = { decl->path, types_one(typer, object_row(self)) };
    for (uint32_t i = 0; i < parameters->count; i++)
        vec_push(typer->arena, &name.arguments, parameters->items[i]);
    self->object.name = name;
    return self;
}
