/* The views, and what each opens on. */
#ifndef INLAY_VIEWS_H
#define INLAY_VIEWS_H
#include "tui/view.h"

/* The whole comparison, and the whole build. */
extern const ViewOps causes_view, functions_view;
/* Those of the subject's cause, line or function, in that order; with none of them, all. */
extern const ViewOps decisions_view;
/* The subject's function. */
extern const ViewOps calls_view, ir_view;
/* The subject's place. */
extern const ViewOps source_view;
/* The subject's entry. */
extern const ViewOps why_view;
extern const ViewOps help_view;

#endif
