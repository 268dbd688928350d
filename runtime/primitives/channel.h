/* Buffered channels. Whatever may wait for the system may also run signal handlers, and so collect
 * and raise: callers keep the channel's block in a root, and pass memory that does not move. */
#ifndef INLAY_PRIMITIVES_CHANNEL_H
#define INLAY_PRIMITIVES_CHANNEL_H
#include <sys/types.h>

#include "runtime/runtime.h"

#define CHANNEL_BUFFER_BYTES 65536

typedef struct Channel {
    char *next;   /* The next byte to read, or the place of the next to write. */
    char *end;    /* Of the bytes read, or of the room to write. */
    off_t offset; /* Of the descriptor: where the input ends, or the output begins. */
    int descriptor;
    bool is_output;
    bool is_buffered;
    size_t references;
    struct Channel *older; /* In the list of output channels. */
    struct Channel *newer;
    char buffer[CHANNEL_BUFFER_BYTES];
} Channel;

#define Channel_val(v) (*(Channel **)Data_custom_val(v))

/* How many bytes are buffered, after waiting for some if none were; 0 at the end of the file. */
size_t caml_channel_fill(Channel *channel);
/* Fewer than `count` only at the end of the file. */
size_t caml_channel_read(Channel *channel, char *bytes, size_t count);
value caml_ml_output(value block, value string, value from, value length);
/* Reads what is buffered, or else waits for some; 0 at the end of the file. */
value caml_ml_input(value block, value bytes, value to, value length);

#endif
