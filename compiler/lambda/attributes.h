/* What the source asks of the optimiser, on a function and on a call. The zeroed structs
 * ask nothing. */
#ifndef INLAY_LAMBDA_ATTRIBUTES_H
#define INLAY_LAMBDA_ATTRIBUTES_H
#include "compiler/support/base.h"

typedef enum { REQUEST_DEFAULT, REQUEST_ALWAYS, REQUEST_NEVER } Request;

typedef enum { INLINE_DEFAULT, INLINE_ALWAYS, INLINE_NEVER, INLINE_AVAILABLE } InlineAttribute;

typedef struct {
    InlineAttribute inline_;
    uint32_t unroll; /* [@unrolled n] on the definition, or 0 */
    Request specialise, loop, local;
    bool is_cold;
    bool is_stub; /* a wrapper made by the compiler */
    bool is_functor;
    bool is_probe_handler;
} FunctionAttributes;

typedef enum {
    INLINED_DEFAULT,
    INLINED_ALWAYS,
    INLINED_NEVER,
    INLINED_HINT,
    INLINED_UNROLL,
} InlinedAttribute;

typedef struct {
    InlinedAttribute inlined;
    uint32_t unroll; /* with INLINED_UNROLL */
    /* For a call that only continues an unrolling: how far up its chain of inlined calls is
     * the one that asked. */
    uint32_t links;
    Request specialised, tailcall;
    bool is_nontail; /* [@nontail] */
} CallAttributes;

#endif
