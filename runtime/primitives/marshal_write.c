/* Marshal's output. Nothing is allocated in the heap until the whole value is written. */
#include "runtime/caml/intext.h"
#include "runtime/gc/heap.h"
#include "runtime/primitives/block_set.h"
#include "runtime/primitives/channel.h"
#include "runtime/primitives/marshal.h"

enum { FLAG_NO_SHARING = 1, FLAG_CLOSURES = 2, FLAG_COMPAT_32 = 4 };

#define MAX_WOSIZE_32 (((size_t)1 << 22) - 1)
/* Only a cyclic value written without sharing nests deeper. */
#define MOST_PENDING (100 * MIB)

typedef struct {
    const value *next;
    const value *end;
} Fields;

/* One for the program, since custom blocks write without naming it. */
static struct {
    TABLE(char) bytes; /* Begins with room for the header. */
    TABLE(Fields) pending;
    BlockSet seen;
    int flags;
    size_t words_32;
    size_t words_64;
} writer;

static void release_writer(void)
{
    free(writer.bytes.items);
    free(writer.pending.items);
    caml_block_set_clear(&writer.seen);
    memset(&writer, 0, sizeof writer);
}

static _Noreturn void refuse(void (*raise)(const char *), const char *message)
{
    release_writer();
    raise(message);
    __builtin_unreachable();
}

static char *extend(size_t count)
{
    /* The slack lets put_integer store whole words. */
    TABLE_RESERVE(writer.bytes, count + sizeof(uint64_t));
    writer.bytes.count += count;
    return writer.bytes.items + writer.bytes.count - count;
}

static void put_bytes(const void *bytes, size_t count)
{
    memcpy(extend(count), bytes, count);
}

static inline void put_integer(uint64_t number, size_t bytes)
{
    uint64_t reversed = __builtin_bswap64(number << (64 - 8 * bytes));
    memcpy(extend(bytes), &reversed, sizeof reversed);
}

static void put_code(int code, uint64_t operand, size_t bytes)
{
    put_integer(code, 1);
    put_integer(operand, bytes);
}

/* Returns the place of an integer that is written later. */
static size_t put_blank(size_t bytes)
{
    return (size_t)(extend(bytes) - writer.bytes.items);
}

static size_t patch(size_t place, uint64_t number, size_t bytes)
{
    copy_reversed(writer.bytes.items + place, (const char *)&number, 1, bytes);
    return place + bytes;
}

void caml_serialize_integer(uint64_t number, size_t bytes)
{
    put_integer(number, bytes);
}

void caml_serialize_items(const void *items, size_t count, size_t bytes)
{
    copy_reversed(extend(count * bytes), items, count, bytes);
}

static void require_portable(bool is_portable, const char *message)
{
    if (!is_portable && (writer.flags & FLAG_COMPAT_32))
        refuse(caml_failwith, message);
}

#define REQUIRE_PORTABLE(condition, what) \
    require_portable(condition, "output_value: " what " cannot be read back on 32-bit platform")

static void count_words(size_t words_32, size_t words_64)
{
    writer.words_32 += 1 + words_32;
    writer.words_64 += 1 + words_64;
}

static void write_integer(intnat number)
{
    bool fits_31_bits = number >= -(1 << 30) && number < 1 << 30;
    REQUIRE_PORTABLE(fits_31_bits, "integer");
    if (number >= 0 && number < 0x40)
        put_integer(CODE_SMALL_INT + number, 1);
    else if (number == (int8_t)number)
        put_code(CODE_INT8, number, 1);
    else if (number == (int16_t)number)
        put_code(CODE_INT16, number, 2);
    else if (fits_31_bits)
        put_code(CODE_INT32, number, 4);
    else
        put_code(CODE_INT64, number, 8);
}

/* The shortest of the codes for an operand of one, four or eight bytes. */
static void put_length(size_t length, int code_8, int code_32, int code_64)
{
    if (length <= UINT8_MAX)
        put_code(code_8, length, 1);
    else if (length <= UINT32_MAX)
        put_code(code_32, length, 4);
    else
        put_code(code_64, length, 8);
}

static void write_shared(size_t distance)
{
    if (distance > UINT8_MAX && distance <= UINT16_MAX)
        put_code(CODE_SHARED16, distance, 2);
    else
        put_length(distance, CODE_SHARED8, CODE_SHARED32, CODE_SHARED64);
}

static void write_header(size_t size, tag_t tag)
{
    REQUIRE_PORTABLE(size <= MAX_WOSIZE_32, "array");
    /* Readers ignore the colour; OCaml 5 writes it as 3. */
    header_t header = Make_header(size, tag, LIBRARY_IS_OCAML_5 ? 3 << 8 : 0);
    if (tag < 16 && size < 8)
        put_integer(CODE_SMALL_BLOCK + (size << 4) + tag, 1);
    else if (size <= MAX_WOSIZE_32)
        put_code(CODE_BLOCK32, header, 4);
    else
        put_code(CODE_BLOCK64, header, 8);
}

static void write_string(value string)
{
    size_t length = caml_string_length(string);
    REQUIRE_PORTABLE(length < 4 * MAX_WOSIZE_32, "string");
    if (length < 0x20)
        put_integer(CODE_SMALL_STRING + length, 1);
    else
        put_length(length, CODE_STRING8, CODE_STRING32, CODE_STRING64);
    put_bytes(String_val(string), length);
    count_words(length / 4 + 1, length / 8 + 1);
}

static void write_floats(value block)
{
    size_t count = Wosize_val(block);
    REQUIRE_PORTABLE(2 * count <= MAX_WOSIZE_32, "float array");
    if (Tag_val(block) == Double_tag)
        put_integer(CODE_FLOAT_LITTLE, 1);
    else
        put_length(count, CODE_FLOATS8_LITTLE, CODE_FLOATS32_LITTLE, CODE_FLOATS64_LITTLE);
    put_bytes(Op_val(block), Bsize_wsize(count));
    count_words(2 * count, count);
}

static void write_custom(value block)
{
    const struct custom_operations *operations = Custom_ops_val(block);
    if (operations->serialize == NULL)
        refuse(caml_invalid_argument, "output_value: abstract value (Custom)");
    bool is_fixed = operations->fixed_length != NULL;
    put_integer(is_fixed ? CODE_CUSTOM_FIXED : CODE_CUSTOM_SIZED, 1);
    put_bytes(operations->identifier, strlen(operations->identifier) + 1);
    size_t sizes = put_blank(is_fixed ? 0 : 4 + 8);
    uintnat bytes_32;
    uintnat bytes_64;
    operations->serialize(block, &bytes_32, &bytes_64);
    if (!is_fixed)
        patch(patch(sizes, bytes_32, 4), bytes_64, 8);
    count_words(1 + (bytes_32 + 3) / 4, 1 + (bytes_64 + 7) / 8);
}

/* Before its variables, a closure has code pointers and words that read as integers. */
static void write_closure_word(value word)
{
    const char *code = (const char *)word;
    if ((writer.flags & FLAG_CLOSURES) && code >= __executable_start && code < etext) {
        put_code(CODE_CODE_POINTER, (size_t)(code - __executable_start), 4);
        put_bytes(program_digest(), sizeof(Md5Digest));
    } else if ((writer.flags & FLAG_CLOSURES) && Is_long(word)) {
        write_integer(Long_val(word));
    } else {
        refuse(caml_invalid_argument, "output_value: functional value");
    }
}

static void write_structure(value block)
{
    size_t size = Wosize_val(block);
    size_t first = first_scanned_field(block, Hd_val(block));
    write_header(size, Tag_val(block));
    count_words(size, size);
    for (size_t i = 0; i < first; i++)
        write_closure_word(Field(block, i));
    if (writer.pending.count == MOST_PENDING) {
        release_writer();
        caml_raise_out_of_memory();
    }
    if (first < size)
        TABLE_PUSH(writer.pending, (Fields){ &Field(block, first), &Field(block, size) });
}

/* A forced lazy value stands for its result, unless that could be mistaken for something else. */
static value skip_forward(value v)
{
    if (Is_long(v) || Tag_val(v) != Forward_tag)
        return v;
    tag_t tag = Is_block(Forward_val(v)) ? Tag_val(Forward_val(v)) : 0;
    bool stays = tag == Forward_tag || tag == Lazy_tag || tag == Forcing_tag || tag == Double_tag;
    return stays ? v : Forward_val(v);
}

static void write_item(value v)
{
    if (Is_long(v)) {
        write_integer(Long_val(v));
        return;
    }
    if (Tag_val(v) == Infix_tag)
        put_code(CODE_INFIX, Infix_offset_val(v), 4);
    value block = enclosing_block(v);
    tag_t tag = Tag_val(block);
    bool may_share = Wosize_val(block) > 0 && !(writer.flags & FLAG_NO_SHARING);
    size_t distance = may_share ? caml_block_set_add(&writer.seen, block) : 0;
    if (distance != 0)
        write_shared(distance);
    else if (Wosize_val(block) == 0)
        write_header(0, tag);
    else if (tag < No_scan_tag)
        write_structure(block);
    else if (tag == String_tag)
        write_string(block);
    else if (tag == Custom_tag)
        write_custom(block);
    else if (tag == Abstract_tag)
        refuse(caml_invalid_argument, "output_value: abstract value (Abstract)");
    else
        write_floats(block);
}

/* Returns where the header starts. */
static size_t write_message_header(void)
{
    size_t length = writer.bytes.count - BIG_HEADER_BYTES;
    bool is_small = (length | writer.words_32 | writer.words_64) <= UINT32_MAX;
    require_portable(is_small, "output_value: object too big to be read back on 32-bit platform");
    size_t start = is_small ? BIG_HEADER_BYTES - SMALL_HEADER_BYTES : 0;
    size_t width = is_small ? 4 : 8;
    size_t place = patch(start, is_small ? MAGIC_SMALL : (uint64_t)MAGIC_BIG << 32, width);
    place = patch(patch(place, length, width), writer.seen.count, width);
    if (is_small)
        place = patch(place, writer.words_32, width);
    patch(place, writer.words_64, width);
    return start;
}

typedef struct {
    char *storage; /* For the caller to free. */
    const char *bytes;
    size_t length;
} Message;

static Message write_message(value root, value flag_list)
{
    static const int flags[] = { FLAG_NO_SHARING, FLAG_CLOSURES, FLAG_COMPAT_32 };
    release_writer(); /* A custom block may have raised the last time. */
    writer.flags = caml_convert_flag_list(flag_list, flags);
    put_blank(BIG_HEADER_BYTES);
    TABLE_PUSH(writer.pending, (Fields){ &root, &root + 1 });
    while (writer.pending.count > 0) {
        Fields *fields = &writer.pending.items[writer.pending.count - 1];
        value item = *fields->next++;
        writer.pending.count -= fields->next == fields->end;
        write_item(skip_forward(item));
    }
    size_t start = write_message_header();
    Message message = { writer.bytes.items, writer.bytes.items + start,
                        writer.bytes.count - start };
    writer.bytes.items = NULL;
    release_writer();
    return message;
}

value caml_output_value_to_bytes(value root, value flags)
{
    Message message = write_message(root, flags);
    value bytes = caml_alloc_initialized_string(message.length, message.bytes);
    free(message.storage);
    return bytes;
}
ALIAS(caml_output_value_to_string, caml_output_value_to_bytes);

void caml_output_value_to_malloc(value root, value flags, char **bytes, intnat *length)
{
    Message message = write_message(root, flags);
    *bytes = memmove(message.storage, message.bytes, message.length);
    *length = (intnat)message.length;
}

intnat caml_output_value_to_block(value root, value flags, char *bytes, intnat room)
{
    Message message = write_message(root, flags);
    bool fits = (intnat)message.length <= room;
    if (fits)
        memcpy(bytes, message.bytes, message.length);
    free(message.storage);
    if (!fits)
        caml_failwith("Marshal.to_buffer: buffer overflow");
    return (intnat)message.length;
}

/* Writing allocates nothing in the heap, so the buffer stays put. */
value caml_output_value_to_buffer(value buffer, value to, value room, value root, value flags)
{
    char *bytes = &Byte(buffer, Long_val(to));
    return Val_long(caml_output_value_to_block(root, flags, bytes, Long_val(room)));
}

/* Through a string, which the collector frees if the channel raises. */
value caml_output_value(value channel, value root, value flags)
{
    CAMLparam1(channel);
    value bytes = caml_output_value_to_bytes(root, flags);
    CAMLreturn(caml_ml_output(channel, bytes, Val_int(0), Val_long(caml_string_length(bytes))));
}
