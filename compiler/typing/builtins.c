#include "compiler/typing/builtins.h"

#include <string.h>

typedef struct {
    char name[25];
    uint8_t length;
    uint8_t arity;
    char parameters[6];
    char result;
} BuiltinInfo;

#define AS_INFO(id, name, parameters, result) \
    { "%" name, sizeof(name), sizeof(parameters) - 1, parameters, result },
static const BuiltinInfo builtins[BUILTIN_COUNT] = { BUILTINS(AS_INFO) };
#undef AS_INFO

bool builtin_find(const Symbol *name, Builtin *builtin)
{
    for (uint32_t i = 0; i < BUILTIN_COUNT; i++) {
        const BuiltinInfo *info = &builtins[i];
        if (info->length == name->length && info->name[1] == name->text[1] &&
            memcmp(info->name, name->text, name->length) == 0) {
            *builtin = (Builtin)i;
            return true;
        }
    }
    /* OxCaml's names for fst and snd. Here a tuple's type tells that the field is immutable. */
    *builtin = symbol_is(name, "%field0_immut") ? BUILTIN_FIELD0 : BUILTIN_FIELD1;
    return *builtin == BUILTIN_FIELD0 || symbol_is(name, "%field1_immut");
}

const char *builtin_name(Builtin builtin)
{
    return builtins[builtin].name;
}

uint32_t builtin_arity(Builtin builtin)
{
    return builtins[builtin].arity;
}

BuiltinMode builtin_parameter_mode(Builtin builtin, uint32_t index)
{
    const BuiltinInfo *info = &builtins[builtin];
    if (index >= info->arity || info->parameters[index] == 'g')
        return BUILTIN_MODE_GLOBAL;
    return info->parameters[index] == 'l' ? BUILTIN_MODE_LOCAL : BUILTIN_MODE_SHARED;
}

BuiltinMode builtin_result_mode(Builtin builtin)
{
    char result = builtins[builtin].result;
    return result == 's' || result == 'S' ? BUILTIN_MODE_SHARED : BUILTIN_MODE_GLOBAL;
}

bool builtin_allocates(Builtin builtin)
{
    char result = builtins[builtin].result;
    return result == 'G' || result == 'S';
}
