#include "compiler/decisions/reasons.h"

#include <string.h>

#define AS_KEY(id, key) key,
static const char *const site_kind_keys[] = { SITE_KINDS(AS_KEY) };
static const char *const definition_kind_keys[] = { DEFINITION_KINDS(AS_KEY) };
static const char *const pass_keys[] = { PASSES(AS_KEY) };
#undef AS_KEY

#define AS_KEY(id, key, detail) key,
static const char *const outcome_keys[] = { OUTCOMES(AS_KEY) };
static const char *const saving_keys[] = { SAVINGS(AS_KEY) };
static const char *const reason_keys[] = { REASONS(AS_KEY) };
#undef AS_KEY

#define AS_DETAIL(id, key, detail) detail,
static const SiteKind outcome_kinds[] = { OUTCOMES(AS_DETAIL) };
static const char *const reason_texts[] = { REASONS(AS_DETAIL) };
#undef AS_DETAIL

static bool find_key(const char *const *keys, size_t count, const char *key, size_t *index)
{
    for (*index = 0; *index < count; ++*index)
        if (strcmp(keys[*index], key) == 0)
            return true;
    return false;
}

/* Defines NAME_key and NAME_parse over NAME_keys. */
#define VOCABULARY(Type, name) \
    const char *name##_key(Type name) \
    { \
        return name##_keys[name]; \
    } \
    bool name##_parse(const char *key, Type *name) \
    { \
        size_t index; \
        if (!find_key(name##_keys, COUNT_OF(name##_keys), key, &index)) \
            return false; \
        *name = (Type)index; \
        return true; \
    }

VOCABULARY(SiteKind, site_kind)
VOCABULARY(DefinitionKind, definition_kind)
VOCABULARY(Pass, pass)
VOCABULARY(Outcome, outcome)
VOCABULARY(Reason, reason)

const char *saving_key(int saving)
{
    return saving_keys[saving];
}

const char *reason_text(Reason reason)
{
    return reason_texts[reason];
}

SiteKind outcome_kind(Outcome outcome)
{
    return outcome_kinds[outcome];
}
