#include "runtime/primitives/channel.h"

#include <errno.h>
#include <unistd.h>

#include "runtime/caml/bigarray.h"
#include "runtime/gc/heap.h"

#define CLOSED (-1)

static Channel *newest_output;

static size_t used(const Channel *channel)
{
    return (size_t)(channel->next - channel->buffer);
}

static size_t remaining(const Channel *channel)
{
    return (size_t)(channel->end - channel->next);
}

/* Output that was never flushed stays for flush_all, at exit. */
static void finalise_channel(value block)
{
    Channel *channel = Channel_val(block);
    if (--channel->references > 0)
        return;
    if (channel->is_output) {
        if (used(channel) > 0)
            return;
        *(channel->newer != NULL ? &channel->newer->older : &newest_output) = channel->older;
        if (channel->older != NULL)
            channel->older->newer = channel->newer;
    }
    free(channel);
}

static int compare_channels(value left, value right)
{
    return (Channel_val(left) > Channel_val(right)) - (Channel_val(left) < Channel_val(right));
}

static intnat hash_channel(value block)
{
    return (intnat)Channel_val(block);
}

static value alloc_reference(Channel *channel)
{
    static const struct custom_operations operations = { .identifier = "_chan",
                                                         .finalize = finalise_channel,
                                                         .compare = compare_channels,
                                                         .hash = hash_channel };
    size_t owned = channel->references++ == 0 ? sizeof *channel : 0;
    value block = caml_alloc_custom_mem(&operations, sizeof channel, owned);
    Channel_val(block) = channel;
    return block;
}

static Channel *open_channel(value descriptor, bool is_output)
{
    Channel *channel = caml_stat_alloc(sizeof *channel);
    memset(channel, 0, offsetof(Channel, buffer));
    channel->next = channel->buffer;
    channel->end = channel->buffer + (is_output ? CHANNEL_BUFFER_BYTES : 0);
    channel->descriptor = Int_val(descriptor);
    channel->offset = lseek(channel->descriptor, 0, SEEK_CUR);
    channel->is_output = is_output;
    channel->is_buffered = true;
    return channel;
}

value caml_ml_open_descriptor_in(value descriptor)
{
    return alloc_reference(open_channel(descriptor, false));
}

value caml_ml_open_descriptor_out(value descriptor)
{
    Channel *channel = open_channel(descriptor, true);
    channel->older = newest_output;
    if (newest_output != NULL)
        newest_output->newer = channel;
    newest_output = channel;
    return alloc_reference(channel);
}

value caml_ml_out_channels_list(UNUSED value unit)
{
    CAMLparam0();
    CAMLlocal1(list);
    for (Channel *channel = newest_output; channel != NULL; channel = channel->older) {
        if (channel->descriptor == CLOSED)
            continue;
        value block = alloc_reference(channel);
        list = ALLOC_FILLED(Tag_cons, block, list);
    }
    CAMLreturn(list);
}

/* With neither input nor room left, the next transfer reaches the system and fails. */
value caml_ml_close_channel(value block)
{
    Channel *channel = Channel_val(block);
    int descriptor = channel->descriptor;
    channel->descriptor = CLOSED;
    channel->next = channel->end = channel->buffer;
    if (descriptor != CLOSED && close(descriptor) != 0)
        caml_raise_errno(NULL);
    return Val_unit;
}

value caml_channel_descriptor(value block)
{
    if (Channel_val(block)->descriptor == CLOSED) {
        errno = EBADF;
        caml_raise_errno(NULL);
    }
    return Val_int(Channel_val(block)->descriptor);
}

value caml_sys_isatty(value block)
{
    return Val_bool(isatty(Channel_val(block)->descriptor));
}

/* Channels have no names, and no text mode. */
value caml_ml_set_channel_name(UNUSED value block, UNUSED value setting)
{
    return Val_unit;
}
ALIAS(caml_ml_set_binary_mode, caml_ml_set_channel_name);

value caml_ml_is_binary_mode(UNUSED value block)
{
    return Val_true;
}

/* Returns, for the caller to try again, only if a signal interrupted the system call. */
static void handle_failure(void)
{
    if (errno == EAGAIN)
        caml_raise_sys_blocked_io();
    if (errno != EINTR)
        caml_raise_errno(NULL);
}

/* Output */

/* A handler may use the channel, so its state is read again after each. */
static void flush(Channel *channel)
{
    do {
        caml_process_pending_actions();
        ssize_t written = write(channel->descriptor, channel->buffer, used(channel));
        if (written < 0) {
            handle_failure();
            continue;
        }
        channel->offset += written;
        channel->next -= written;
        memmove(channel->buffer, channel->buffer + written, used(channel));
    } while (used(channel) > 0);
}

value caml_ml_flush(value block)
{
    CAMLparam1(block);
    if (used(Channel_val(block)) > 0)
        flush(Channel_val(block));
    CAMLreturn(Val_unit);
}

/* `origin` is a root that holds a string, or any other address. */
static void write_from(Channel *channel, const value *origin, size_t from, size_t count)
{
    while (count > 0) {
        if (remaining(channel) == 0)
            flush(channel);
        size_t piece = size_min(count, remaining(channel));
        channel->next = mempcpy(channel->next, String_val(*origin) + from, piece);
        from += piece;
        count -= piece;
    }
    if (!channel->is_buffered)
        flush(channel);
}

static void write_memory(Channel *channel, const char *bytes, size_t count)
{
    value origin = (value)bytes;
    write_from(channel, &origin, 0, count);
}

value caml_ml_output(value block, value string, value from, value length)
{
    CAMLparam2(block, string);
    write_from(Channel_val(block), &string, Long_val(from), Long_val(length));
    CAMLreturn(Val_unit);
}
ALIAS(caml_ml_output_bytes, caml_ml_output);

value caml_ml_output_bigarray(value block, value array, value from, value length)
{
    CAMLparam2(block, array);
    const char *bytes = Caml_ba_data_val(array);
    write_memory(Channel_val(block), bytes + Long_val(from), Long_val(length));
    CAMLreturn(Val_unit);
}

static value write_big_endian(value block, uint32_t number, size_t count)
{
    CAMLparam1(block);
    uint32_t bytes = __builtin_bswap32(number);
    write_memory(Channel_val(block), (const char *)&bytes + sizeof bytes - count, count);
    CAMLreturn(Val_unit);
}

value caml_ml_output_char(value block, value character)
{
    Channel *channel = Channel_val(block);
    if (UNLIKELY(remaining(channel) == 0 || !channel->is_buffered))
        return write_big_endian(block, Unsigned_int_val(character), 1);
    *channel->next++ = (char)Int_val(character);
    return Val_unit;
}

value caml_ml_output_int(value block, value number)
{
    return write_big_endian(block, Unsigned_int_val(number), 4);
}

value caml_ml_set_buffered(value block, value flag)
{
    Channel_val(block)->is_buffered = Bool_val(flag);
    return Bool_val(flag) ? Val_unit : caml_ml_flush(block);
}

value caml_ml_is_buffered(value block)
{
    return Val_bool(Channel_val(block)->is_buffered);
}

/* Input */

/* Moves the unread bytes to the front and reads after them; false if nothing came. */
static bool read_more(Channel *channel)
{
    for (;;) {
        caml_process_pending_actions();
        size_t unread = remaining(channel);
        if (unread == CHANNEL_BUFFER_BYTES)
            return true;
        channel->next = memmove(channel->buffer, channel->next, unread);
        channel->end = channel->next + unread;
        ssize_t count = read(channel->descriptor, channel->end, CHANNEL_BUFFER_BYTES - unread);
        if (count >= 0) {
            channel->offset += count;
            channel->end += count;
            return count > 0;
        }
        handle_failure();
    }
}

size_t caml_channel_fill(Channel *channel)
{
    if (remaining(channel) == 0)
        read_more(channel);
    return remaining(channel);
}

/* Takes what is buffered, up to `most`. */
static size_t take(Channel *channel, void *bytes, size_t most)
{
    size_t count = size_min(most, remaining(channel));
    memcpy(bytes, channel->next, count);
    channel->next += count;
    return count;
}

size_t caml_channel_read(Channel *channel, char *bytes, size_t count)
{
    size_t done = 0;
    while (done < count && caml_channel_fill(channel) > 0)
        done += take(channel, bytes + done, count - done);
    return done;
}

value caml_ml_input(value block, value bytes, value to, value length)
{
    CAMLparam2(block, bytes);
    if (Long_val(length) > 0)
        caml_channel_fill(Channel_val(block));
    CAMLreturn(Val_long(take(Channel_val(block), &Byte(bytes, Long_val(to)), Long_val(length))));
}

value caml_ml_input_bigarray(value block, value array, value to, value length)
{
    CAMLparam2(block, array);
    char *bytes = Caml_ba_data_val(array);
    if (Long_val(length) > 0)
        caml_channel_fill(Channel_val(block));
    CAMLreturn(Val_long(take(Channel_val(block), bytes + Long_val(to), Long_val(length))));
}

static uint32_t read_big_endian(value block, size_t count)
{
    CAMLparam1(block);
    uint32_t bytes = 0;
    if (caml_channel_read(Channel_val(block), (char *)&bytes + sizeof bytes - count, count) < count)
        caml_raise_end_of_file();
    CAMLreturnT(uint32_t, __builtin_bswap32(bytes));
}

value caml_ml_input_char(value block)
{
    Channel *channel = Channel_val(block);
    if (UNLIKELY(remaining(channel) == 0))
        return Val_long(read_big_endian(block, 1));
    return Val_long((unsigned char)*channel->next++);
}

value caml_ml_input_int(value block)
{
    return Val_long((int32_t)read_big_endian(block, 4));
}

/* The length of the buffered line with its newline, or minus the bytes buffered if none is near. */
value caml_ml_input_scan_line(value block)
{
    CAMLparam1(block);
    Channel *channel = Channel_val(block);
    do {
        const char *newline = memchr(channel->next, '\n', remaining(channel));
        if (newline != NULL)
            CAMLreturn(Val_long(newline + 1 - channel->next));
    } while (remaining(channel) < CHANNEL_BUFFER_BYTES && read_more(channel));
    CAMLreturn(Val_long(-remaining(channel)));
}

/* Positions */

static off_t seek(const Channel *channel, off_t offset, int origin)
{
    off_t reached = lseek(channel->descriptor, offset, origin);
    if (reached < 0)
        caml_raise_errno(NULL);
    return reached;
}

static off_t position(const Channel *channel)
{
    return channel->offset + (off_t)(channel->is_output ? used(channel) : -remaining(channel));
}

static value set_position(value block, off_t target)
{
    Channel *channel = Channel_val(block);
    CAMLparam1(block);
    if (channel->is_output) {
        caml_ml_flush(block);
        channel->offset = seek(channel, target, SEEK_SET);
    } else if (channel->descriptor != CLOSED && target <= channel->offset &&
               target >= channel->offset - (channel->end - channel->buffer)) {
        channel->next = channel->end - (channel->offset - target);
    } else {
        channel->offset = seek(channel, target, SEEK_SET);
        channel->next = channel->end = channel->buffer;
    }
    CAMLreturn(Val_unit);
}

static off_t file_size(const Channel *channel)
{
    off_t current = seek(channel, 0, SEEK_CUR);
    off_t size = seek(channel, 0, SEEK_END);
    seek(channel, current, SEEK_SET);
    return size;
}

value caml_ml_pos_in(value block)
{
    return Val_long(position(Channel_val(block)));
}
ALIAS(caml_ml_pos_out, caml_ml_pos_in);

value caml_ml_pos_in_64(value block)
{
    return caml_copy_int64(position(Channel_val(block)));
}
ALIAS(caml_ml_pos_out_64, caml_ml_pos_in_64);

value caml_ml_seek_in(value block, value target)
{
    return set_position(block, Long_val(target));
}
ALIAS(caml_ml_seek_out, caml_ml_seek_in);

value caml_ml_seek_in_64(value block, value target)
{
    return set_position(block, Int64_val(target));
}
ALIAS(caml_ml_seek_out_64, caml_ml_seek_in_64);

value caml_ml_channel_size(value block)
{
    return Val_long(file_size(Channel_val(block)));
}

value caml_ml_channel_size_64(value block)
{
    return caml_copy_int64(file_size(Channel_val(block)));
}
