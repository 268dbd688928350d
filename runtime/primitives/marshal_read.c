/* Marshal's input. Nothing collects while a value is read: a small one is carved out of one young
 * block, and a large one goes to the major heap. Damaged input raises Failure. */
#include "runtime/caml/intext.h"
#include "runtime/gc/heap.h"
#include "runtime/primitives/channel.h"
#include "runtime/primitives/marshal.h"

typedef struct {
    size_t header_length;
    size_t data_length;
    size_t block_count; /* Zero for a value written without sharing. */
    size_t words;
} Header;

typedef struct {
    value block;
    size_t next;
} Unfinished;

/* One for the program, since custom blocks read without naming it. */
static struct {
    const char *next;
    const char *end;
    size_t words_left;
    value *young; /* NULL when blocks go to the major heap. */
    bool shares;
    TABLE(value) blocks;
    TABLE(Unfinished) unfinished;
} reader;

static TABLE(const struct custom_operations *) registered;

void caml_register_custom_operations(const struct custom_operations *operations)
{
    TABLE_PUSH(registered, operations);
}

static const struct custom_operations *find_operations(const char *identifier)
{
    static const struct custom_operations *const built_in[] = { &caml_int32_ops, &caml_int64_ops,
                                                                &caml_nativeint_ops, &caml_ba_ops };
    for (size_t i = 0; i < LENGTH_OF(built_in) + registered.count; i++) {
        const struct custom_operations *operations =
            i < LENGTH_OF(built_in) ? built_in[i] : registered.items[i - LENGTH_OF(built_in)];
        if (strcmp(operations->identifier, identifier) == 0 && operations->deserialize != NULL)
            return operations;
    }
    caml_deserialize_error("input_value: unknown custom block identifier");
}

static void release_reader(void)
{
    free(reader.blocks.items);
    free(reader.unfinished.items);
    memset(&reader, 0, sizeof reader);
}

void caml_deserialize_error(const char *message)
{
    release_reader();
    caml_failwith(message);
}

static void require(bool is_well_formed)
{
    if (!is_well_formed)
        caml_deserialize_error("input_value: ill-formed message");
}

static const char *take(size_t count)
{
    require(count <= (size_t)(reader.end - reader.next));
    reader.next += count;
    return reader.next - count;
}

static inline uint64_t take_integer(size_t bytes)
{
    uint64_t number = 0;
    copy_reversed((char *)&number, take(bytes), 1, bytes);
    return number;
}

uint64_t caml_deserialize_integer(size_t bytes)
{
    return take_integer(bytes);
}

void caml_deserialize_items(void *items, size_t count, size_t bytes)
{
    copy_reversed(items, take(count * bytes), count, bytes);
}

static value new_block(size_t size, tag_t tag)
{
    require(size < reader.words_left);
    reader.words_left -= size + 1;
    value block;
    if (reader.young != NULL) {
        block = (value)(reader.young + 1);
        Hd_val(block) = Make_header(size, tag, 0);
        reader.young += size + 1;
    } else {
        block = caml_alloc_shr(size, tag);
    }
    if (reader.shares)
        TABLE_PUSH(reader.blocks, block);
    return block;
}

static value read_structure(size_t size, tag_t tag)
{
    if (size == 0)
        return Atom(tag);
    require(tag < No_scan_tag && tag != Infix_tag && size <= (size_t)(reader.end - reader.next));
    value block = new_block(size, tag);
    TABLE_PUSH(reader.unfinished, (Unfinished){ block, 0 });
    return block;
}

static value read_string(size_t length)
{
    const char *bytes = take(length);
    value string = new_block(Wsize_bsize(length) + 1, String_tag);
    string_set_length(string, length);
    memcpy(Bytes_val(string), bytes, length);
    return string;
}

static value read_floats(size_t count, tag_t tag, bool is_big_endian)
{
    require(count > 0 && count <= Max_wosize);
    const char *bytes = take(Bsize_wsize(count));
    value block = new_block(count, tag);
    if (is_big_endian)
        copy_reversed(Bp_val(block), bytes, count, sizeof(double));
    else
        memcpy(Bp_val(block), bytes, Bsize_wsize(count));
    return block;
}

static value read_shared(size_t distance)
{
    require(distance > 0 && distance <= reader.blocks.count);
    return reader.blocks.items[reader.blocks.count - distance];
}

static value read_custom(bool is_fixed)
{
    size_t length = strnlen(reader.next, (size_t)(reader.end - reader.next));
    const struct custom_operations *operations = find_operations(take(length + 1));
    if (is_fixed && operations->fixed_length == NULL)
        caml_deserialize_error("input_value: expected a fixed-size custom block");
    take(is_fixed ? 0 : 4);
    size_t bytes = is_fixed ? (size_t)operations->fixed_length->bsize_64 : take_integer(8);
    require(bytes <= Max_wosize);
    value block = new_block(1 + Wsize_bsize(bytes + sizeof(value) - 1), Custom_tag);
    Custom_ops_val(block) = operations;
    const char *start = reader.next;
    if (operations->deserialize(Data_custom_val(block)) != bytes)
        caml_deserialize_error("input_value: incorrect length of serialized custom block");
    caml_watch_custom(block, Wsize_bsize((size_t)(reader.next - start)));
    return block;
}

static value read_code_pointer(void)
{
    size_t offset = take_integer(4);
    if (memcmp(take(sizeof(Md5Digest)), program_digest(), sizeof(Md5Digest)) != 0)
        caml_deserialize_error("input_value: unknown code module");
    return (value)(__executable_start + offset);
}

/* The bytes of the operand that follows each code. */
static const unsigned char operand_bytes[CODE_SMALL_STRING] = {
    [CODE_INT8] = 1,
    [CODE_INT16] = 2,
    [CODE_INT32] = 4,
    [CODE_INT64] = 8,
    [CODE_SHARED8] = 1,
    [CODE_SHARED16] = 2,
    [CODE_SHARED32] = 4,
    [CODE_SHARED64] = 8,
    [CODE_BLOCK32] = 4,
    [CODE_BLOCK64] = 8,
    [CODE_STRING8] = 1,
    [CODE_STRING32] = 4,
    [CODE_STRING64] = 8,
    [CODE_FLOATS8_BIG] = 1,
    [CODE_FLOATS8_LITTLE] = 1,
    [CODE_FLOATS32_BIG] = 4,
    [CODE_FLOATS32_LITTLE] = 4,
    [CODE_FLOATS64_BIG] = 8,
    [CODE_FLOATS64_LITTLE] = 8,
    [CODE_INFIX] = 4,
};

/* A block comes back with its fields still to be read. */
static value read_item(bool may_be_infix)
{
    unsigned code = (unsigned)take_integer(1);
    if (code >= CODE_SMALL_BLOCK)
        return read_structure(code >> 4 & 7, code & 15);
    if (code >= CODE_SMALL_INT)
        return Val_int(code - CODE_SMALL_INT);
    if (code >= CODE_SMALL_STRING)
        return read_string(code - CODE_SMALL_STRING);

    unsigned unused_bits = 64 - 8 * operand_bytes[code];
    uint64_t operand = take_integer(operand_bytes[code]);
    switch (code) {
    case CODE_INT8:
    case CODE_INT16:
    case CODE_INT32:
    case CODE_INT64:
        return Val_long((int64_t)(operand << unused_bits) >> unused_bits);
    case CODE_SHARED8:
    case CODE_SHARED16:
    case CODE_SHARED32:
    case CODE_SHARED64:
        return read_shared(operand);
    case CODE_BLOCK32:
    case CODE_BLOCK64:
        return read_structure(Wosize_hd(operand), Tag_hd(operand));
    case CODE_STRING8:
    case CODE_STRING32:
    case CODE_STRING64:
        return read_string(operand);
    case CODE_FLOAT_BIG:
    case CODE_FLOAT_LITTLE:
        return read_floats(1, Double_tag, code == CODE_FLOAT_BIG);
    case CODE_FLOATS8_BIG:
    case CODE_FLOATS32_BIG:
    case CODE_FLOATS64_BIG:
        return read_floats(operand, Double_array_tag, true);
    case CODE_FLOATS8_LITTLE:
    case CODE_FLOATS32_LITTLE:
    case CODE_FLOATS64_LITTLE:
        return read_floats(operand, Double_array_tag, false);
    case CODE_CUSTOM_SIZED:
    case CODE_CUSTOM_FIXED:
        return read_custom(code == CODE_CUSTOM_FIXED);
    case CODE_CODE_POINTER:
        return read_code_pointer();
    }
    require(code == CODE_INFIX && may_be_infix);
    return read_item(false) + (value)operand;
}

static value read_value(void)
{
    value root = read_item(true);
    while (reader.unfinished.count > 0) {
        Unfinished *top = &reader.unfinished.items[reader.unfinished.count - 1];
        value block = top->block;
        size_t field = top->next++;
        reader.unfinished.count -= top->next == Wosize_val(block);
        Field(block, field) = read_item(true);
        /* A copy of an object or of an exception is a new one; predefined ones are negative. */
        if (field == 1 && Tag_val(block) == Object_tag && Oid_val(block) >= 0)
            caml_set_oo_id(block);
    }
    return root;
}

static uint64_t big_endian_at(const char *bytes, size_t count)
{
    uint64_t number = 0;
    copy_reversed((char *)&number, bytes, 1, count);
    return number;
}

/* The header's length and the data's, which its first 16 bytes tell. */
static Header parse_lengths(const char *bytes, const char *function)
{
    uint64_t magic = big_endian_at(bytes, 4);
    if (magic == MAGIC_SMALL)
        return (Header){ SMALL_HEADER_BYTES, big_endian_at(bytes + 4, 4), 0, 0 };
    if (magic != MAGIC_BIG || big_endian_at(bytes + 8, 8) > Max_wosize)
        caml_failwith_value(caml_alloc_sprintf("%s: bad object", function));
    return (Header){ BIG_HEADER_BYTES, big_endian_at(bytes + 8, 8), 0, 0 };
}

static Header parse_header(const char *bytes, const char *function)
{
    Header header = parse_lengths(bytes, function);
    bool is_small = header.header_length == SMALL_HEADER_BYTES;
    header.block_count = is_small ? big_endian_at(bytes + 8, 4) : big_endian_at(bytes + 16, 8);
    header.words = is_small ? big_endian_at(bytes + 16, 4) : big_endian_at(bytes + 24, 8);
    return header;
}

static value read_data(Header header, value bytes, size_t from)
{
    bytes = caml_check_urgent_gc(bytes);
    release_reader();
    if (header.words > 1 && header.words <= MAX_YOUNG_WORDS)
        reader.young = Op_val(alloc_keeping(header.words - 1, Abstract_tag, &bytes, 1)) - 1;
    reader.next = &Byte(bytes, from);
    reader.end = reader.next + header.data_length;
    reader.words_left = header.words;
    reader.shares = header.block_count > 0;
    value root = read_value();
    release_reader();
    return root;
}

/* The library has checked that the header and the data are within the bytes. */
value caml_input_value_from_bytes(value bytes, value from)
{
    Header header = parse_header(&Byte(bytes, Long_val(from)), "input_val_from_string");
    return read_data(header, bytes, Long_val(from) + header.header_length);
}

/* The collector ignores a foreign pointer, so such bytes serve as a string would. */
value caml_input_value_from_block(const char *bytes, intnat length)
{
    static const char function[] = "input_value_from_block";
    Header header = { SMALL_HEADER_BYTES, 0, 0, 0 };
    if (length >= SMALL_HEADER_BYTES)
        header = parse_lengths(bytes, function);
    if ((intnat)(header.header_length + header.data_length) > length)
        caml_failwith("input_val_from_block: bad length");
    return read_data(parse_header(bytes, function), (value)bytes, header.header_length);
}

value caml_input_value_from_malloc(char *bytes, intnat from)
{
    value root = caml_input_value_from_bytes((value)bytes, Val_long(from));
    free(bytes);
    return root;
}

/* What follows the library's own idea of a header's size. */
value caml_marshal_data_size(value bytes, value from)
{
    Header header = parse_lengths(&Byte(bytes, Long_val(from)), "Marshal.data_size");
    return Val_long(header.header_length + header.data_length - (LIBRARY_IS_OCAML_5 ? 16 : 20));
}

static void require_more_input(bool is_there)
{
    if (!is_there)
        caml_failwith("input_value: truncated object");
}

value caml_input_value(value channel)
{
    CAMLparam1(channel);
    CAMLlocal1(data);
    char bytes[BIG_HEADER_BYTES];
    size_t count = caml_channel_read(Channel_val(channel), bytes, SMALL_HEADER_BYTES);
    if (count == 0)
        caml_raise_end_of_file();
    require_more_input(count == SMALL_HEADER_BYTES);
    size_t rest = parse_lengths(bytes, "input_value").header_length - count;
    require_more_input(caml_channel_read(Channel_val(channel), bytes + count, rest) == rest);

    Header header = parse_header(bytes, "input_value");
    data = caml_alloc_string(header.data_length);
    for (size_t done = 0; done < header.data_length; done += count) {
        value wanted = Val_long(header.data_length - done);
        count = Unsigned_long_val(caml_ml_input(channel, data, Val_long(done), wanted));
        require_more_input(count > 0);
    }
    CAMLreturn(read_data(header, data, 0));
}
