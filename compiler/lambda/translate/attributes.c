/* Reading the attributes that address the optimiser. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/syntax/attribute.h"

enum { WARNING_ATTRIBUTE_PAYLOAD = 47 };

static void warn_payload(Translator *t, const AstAttribute *attribute, const char *expected)
{
    diag_warn(t->typer->diag, WARNING_ATTRIBUTE_PAYLOAD, attribute->loc,
              "illegal payload for attribute '%s'.\nIt must be %s", attribute->name.symbol->text,
              expected);
}

static bool says(const AstAttribute *attribute, const char *word)
{
    const Symbol *payload = attribute_word(attribute);
    return payload != NULL && symbol_is(payload, word);
}

static Request read_request(Translator *t, const AstAttribute *attribute)
{
    if (attribute_is_empty(attribute) || says(attribute, "always") || says(attribute, "true"))
        return REQUEST_ALWAYS;
    if (says(attribute, "never") || says(attribute, "false"))
        return REQUEST_NEVER;
    if (!says(attribute, "maybe"))
        warn_payload(t, attribute, "either empty, 'always' or 'never'");
    return REQUEST_DEFAULT;
}

static uint32_t read_count(Translator *t, const AstAttribute *attribute)
{
    int64_t count;
    if (attribute_int(attribute, &count) && count >= 0 && count <= INT32_MAX)
        return (uint32_t)count;
    warn_payload(t, attribute, "an integer literal");
    return 0;
}

static InlineAttribute read_inline(Translator *t, const AstAttribute *attribute)
{
    static const InlineAttribute meanings[] = { INLINE_DEFAULT, INLINE_ALWAYS, INLINE_NEVER };
    if (says(attribute, "available") || says(attribute, "hint"))
        return INLINE_AVAILABLE;
    return meanings[read_request(t, attribute)];
}

void read_function_attributes(Translator *t, const AstAttribute *list, LambdaFunction *function)
{
    FunctionAttributes *attributes = &function->attributes;
    for (; list != NULL; list = list->next) {
        if (attribute_is(list, "inline"))
            attributes->inline_ = read_inline(t, list);
        else if (attribute_is(list, "unrolled"))
            attributes->unroll = read_count(t, list);
        else if (attribute_is(list, "specialise"))
            attributes->specialise = read_request(t, list);
        else if (attribute_is(list, "loop"))
            attributes->loop = read_request(t, list);
        else if (attribute_is(list, "local"))
            attributes->local = read_request(t, list);
        else if (attribute_is(list, "cold"))
            attributes->is_cold = true;
        else if (attribute_is(list, "tail_mod_cons"))
            function->is_tail_mod_cons = t->unit->has_tail_mod_cons = true;
    }
}

void read_call_attributes(Translator *t, const AstAttribute *list, CallAttributes *attributes)
{
    static const InlinedAttribute meanings[] = { INLINED_DEFAULT, INLINED_ALWAYS, INLINED_NEVER };
    for (; list != NULL; list = list->next) {
        if (attribute_is(list, "inlined")) {
            attributes->inlined =
                says(list, "hint") ? INLINED_HINT : meanings[read_request(t, list)];
        } else if (attribute_is(list, "unrolled")) {
            attributes->inlined = INLINED_UNROLL;
            attributes->unroll = read_count(t, list);
        } else if (attribute_is(list, "specialised")) {
            attributes->specialised = read_request(t, list);
        } else if (attribute_is(list, "tailcall")) {
            attributes->tailcall = read_request(t, list);
        }
    }
}
