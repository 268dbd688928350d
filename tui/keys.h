/* Keys become requests here, so views never see a key. The help and the status line are made
 * from the same table. */
#ifndef INLAY_KEYS_H
#define INLAY_KEYS_H
#include "compiler/support/base.h"

/* A byte of input, or one of these. */
typedef int Key;

#define CONTROL(letter) ((letter)&0x1f)

enum { PRESS_ENTER = '\n', PRESS_ESCAPE = 0x1b, PRESS_BACKSPACE = 0x7f };
enum {
    PRESS_UP = 0x100,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_CLICK,
    PRESS_RESIZE,
};

typedef struct {
    Key key;
    uint32_t row, column; /* of the mouse */
} Event;

/* Id, the heading that it opens in the help or NULL, its word in the status line, help, keys. */
#define REQUESTS(X) \
    X(OPEN, "Views", "open", "go deeper: cause, flip, why, IR, source", PRESS_ENTER) \
    X(BACK, NULL, "back", "come back", PRESS_ESCAPE, PRESS_BACKSPACE) \
    X(CAUSES, NULL, "causes", "the causes, with two builds", '1') \
    X(FUNCTIONS, NULL, "functions", "all functions", '2') \
    X(ALL_DECISIONS, NULL, "decisions", "all decisions", '3') \
    X(DECISIONS, NULL, "decisions", "the selection's decisions", 'd') \
    X(WHY, NULL, "why", "its story, on the whole screen", 'w') \
    X(CALLS, NULL, "calls", "its callees and callers", 'c') \
    X(SOURCE, NULL, "source", "its source", 's') \
    X(IR, NULL, "IR", "its IR", 'i') \
    X(DOWN, "Moving", "down", "down a row", 'j', PRESS_DOWN) \
    X(UP, NULL, "up", "up a row", 'k', PRESS_UP) \
    X(RIGHT, NULL, "unfold", "unfold, or scroll right", 'l', PRESS_RIGHT) \
    X(LEFT, NULL, "fold", "fold, or scroll left", 'h', PRESS_LEFT) \
    X(TOGGLE, NULL, "fold", "fold or unfold", ' ') \
    X(PAGE_DOWN, NULL, "page", "down a page", PRESS_PAGE_DOWN, CONTROL('f')) \
    X(PAGE_UP, NULL, "page", "up a page", PRESS_PAGE_UP, CONTROL('b')) \
    X(HALF_DOWN, NULL, "page", "down half a page", CONTROL('d')) \
    X(HALF_UP, NULL, "page", "up half a page", CONTROL('u')) \
    X(FIRST, NULL, "first", "the first row", 'g', PRESS_HOME) \
    X(LAST, NULL, "last", "the last row", 'G', PRESS_END) \
    X(NEXT_MARK, NULL, "next", "the next cause, flip, hunk or decided line", ']') \
    X(PREVIOUS_MARK, NULL, "previous", "the previous one", '[') \
    X(PANE_DOWN, NULL, "more", "scroll the story down", 'J') \
    X(PANE_UP, NULL, "less", "scroll the story up", 'K') \
    X(SEARCH, "Finding", "search", "search, ignoring case", '/') \
    X(NEXT_MATCH, NULL, "next", "the next match", 'n') \
    X(PREVIOUS_MATCH, NULL, "previous", "the previous match", 'N') \
    X(FILTER, NULL, "filter", "list only what matches a text", 'f') \
    X(SHOWN, NULL, "missed", "list all, the missed, the optimised or the flipped", 'm') \
    X(ORDER, NULL, "order", "sort by the next column", 'o') \
    X(NEXT_STAGE, "IR", "stage", "the next stage", '>') \
    X(PREVIOUS_STAGE, NULL, "stage", "the previous stage", '<') \
    X(AXIS, NULL, "builds", "compare the builds, or the stages of either", 'b') \
    X(LAYOUT, NULL, "split", "side by side, or unified", '|') \
    X(EDIT, "Other", "edit", "open the selection in $EDITOR", 'e') \
    X(EXPORT, NULL, "export", "export the call graph around the selection", 'x') \
    X(RELOAD, NULL, "reload", "read the logs again, after a rebuild", 'r') \
    X(REDRAW, NULL, "redraw", "redraw the screen", CONTROL('l')) \
    X(HELP, NULL, "help", "this help", '?') \
    X(QUIT, NULL, "quit", "quit", 'q')

#define AS_ENUM(id, heading, word, help, ...) REQUEST_##id,
typedef enum { REQUEST_NONE, REQUESTS(AS_ENUM) REQUEST_COUNT } Request;
#undef AS_ENUM

enum { KEYS_PER_REQUEST = 2, KEY_NAME_SIZE = 8 };

typedef struct {
    const char *heading, *word, *help;
    Key keys[KEYS_PER_REQUEST]; /* 0 where there are fewer */
} Binding;

const Binding *binding_of(Request request);
Request request_of(Key key);

/* "j", "Enter", "Ctrl-F". The result may be in `storage`. */
const char *key_label(Key key, char storage[KEY_NAME_SIZE]);

#endif
