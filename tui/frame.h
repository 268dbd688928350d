/* The screen around a view: the title, the pane with the selection's story, and the status
 * line. */
#ifndef INLAY_FRAME_H
#define INLAY_FRAME_H
#include "tui/app.h"

typedef struct {
    uint32_t row, column, height, width;
} Area;

typedef struct {
    Area rows, pane;
} Layout;

/* For the top view, on the canvas as it is sized now. */
Layout frame_layout(const App *app);
bool area_holds(Area area, Event event);

void frame_draw_view(App *app);
void frame_draw_bars(App *app);

#endif
