/* A screen in memory, and pens that write on part of one of its rows. Whatever a pen is given
 * stays text: control characters, bytes that are not UTF-8 and characters that the locale
 * cannot show become \xNN. */
#ifndef INLAY_CANVAS_H
#define INLAY_CANVAS_H
#include "report/page.h"

enum { CELL_BYTES = 11 };

typedef struct {
    char text[CELL_BYTES]; /* a character and its combining marks */
    uint8_t length;        /* 0 under the right half of a wide character */
    uint8_t style;
    bool is_reversed;
} CanvasCell;

/* Zero it, then clear it. */
typedef struct {
    uint32_t width, height;
    CanvasCell *cells;
} Canvas;

void canvas_clear(Canvas *canvas, uint32_t width, uint32_t height);
void canvas_free(Canvas *canvas);
/* Its text, without the spaces that end lines. */
void canvas_print(const Canvas *canvas, Buffer *out);

/* The program's own symbols: name, in Unicode, and in ASCII. */
#define SIGNS(X) \
    X(TAKEN, "●", "*") \
    X(MISSED, "○", "o") \
    X(REGRESSION, "✗", "x") \
    X(IMPROVEMENT, "✓", "v") \
    X(NEUTRAL, "◆", "=") \
    X(FOLDED, "▸", "+") \
    X(UNFOLDED, "▾", "-") \
    X(CYCLE, "↻", "@") \
    X(ARROW, "→", "->") \
    X(BECAUSE, "←", "<-") \
    X(CRUMB, "›", ">") \
    X(CUT, "…", "~") \
    X(UPRIGHT, "│", "|") \
    X(RULE, "─", "-") \
    X(COST, "█", "#") \
    X(BENEFIT, "░", ":")

#define AS_ENUM(id, unicode, ascii) SIGN_##id,
typedef enum { SIGNS(AS_ENUM) } Sign;
#undef AS_ENUM

/* As the locale can show it. */
const char *sign_text(Sign sign);

/* Writes from `column` up to `end`; text that does not fit ends in SIGN_CUT. */
typedef struct {
    Canvas *canvas;
    Arena *arena; /* for text that need last only until the canvas is shown */
    uint32_t row, start, column, end;
    uint32_t skip; /* columns to pass over first, in a view scrolled sideways */
} Pen;

/* A pen outside the canvas writes nothing. */
Pen canvas_pen(Canvas *canvas, Arena *arena, uint32_t row, uint32_t column, uint32_t width);
uint32_t pen_room(const Pen *pen);

void pen_bytes(Pen *pen, Style style, Bytes text);
void pen_text(Pen *pen, Style style, const char *text);
void pen_format(Pen *pen, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
void pen_sign(Pen *pen, Style style, Sign sign);
void pen_line(Pen *pen, const PageLine *line);
void pen_space(Pen *pen, uint32_t columns);
/* Reverses the video of all that it can reach, written or not. */
void pen_reverse(const Pen *pen);
/* Turns the video over wherever what it can reach spells `text`, ignoring case. */
void pen_highlight(const Pen *pen, const char *text);

/* Splits off the next `width` columns, and moves past them and a gap. */
Pen pen_field(Pen *pen, uint32_t width);
/* A field that holds this text, aligned left or right. A width of 0 leaves it out. */
void pen_left(Pen *pen, uint32_t width, Style style, const char *text);
void pen_right(Pen *pen, uint32_t width, Style style, const char *text);
/* Writes at the far end, which the pen then stops short of. */
void pen_trailer(Pen *pen, Style style, const char *text);

#endif
