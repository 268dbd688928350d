#include "tui/keys.h"

#include <stdio.h>

#define AS_BINDING(id, heading, word, help, ...) \
    [REQUEST_##id] = { heading, word, help, { __VA_ARGS__ } },
static const Binding bindings[] = { REQUESTS(AS_BINDING) };
#undef AS_BINDING

const Binding *binding_of(Request request)
{
    return &bindings[request];
}

Request request_of(Key key)
{
    for (Request request = 0; request < REQUEST_COUNT; request++)
        for (int i = 0; i < KEYS_PER_REQUEST; i++)
            if (bindings[request].keys[i] == key)
                return request;
    return REQUEST_NONE;
}

const char *key_label(Key key, char storage[KEY_NAME_SIZE])
{
    static const struct {
        Key key;
        const char *name;
    } names[] = { { PRESS_ENTER, "Enter" },
                  { PRESS_ESCAPE, "Esc" },
                  { PRESS_BACKSPACE, "Backspace" },
                  { ' ', "Space" },
                  { PRESS_UP, "Up" },
                  { PRESS_DOWN, "Down" },
                  { PRESS_LEFT, "Left" },
                  { PRESS_RIGHT, "Right" },
                  { PRESS_PAGE_UP, "PgUp" },
                  { PRESS_PAGE_DOWN, "PgDn" },
                  { PRESS_HOME, "Home" },
                  { PRESS_END, "End" } };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].key == key)
            return names[i].name;
    snprintf(storage, KEY_NAME_SIZE, "%s%c", key < ' ' ? "Ctrl-" : "", key < ' ' ? key + '@' : key);
    return storage;
}
