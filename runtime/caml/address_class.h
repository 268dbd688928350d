/* Where a block lies. */
#ifndef CAML_ADDRESS_CLASS_H
#define CAML_ADDRESS_CLASS_H
#include "mlvalues.h"

CAML_BEGIN_DECLARATIONS

int caml_is_young(value block);
/* In either generation: not static, local or foreign. */
int caml_is_collected(value block);

#define Is_young(v) caml_is_young((value)(v))
#define Is_in_heap_or_young(v) caml_is_collected((value)(v))
#define Is_in_heap(v) (Is_in_heap_or_young(v) && !Is_young(v))

CAML_END_DECLARATIONS
#endif
