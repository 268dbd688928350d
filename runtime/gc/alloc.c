/* Allocation from C. */
#include <stdio.h>

#include "runtime/gc/collector.h"

/* Zero if the heap is full. */
static value try_alloc_major(size_t words, tag_t tag)
{
    value *header = words <= Max_wosize ? caml_major_allocate(words + 1) : NULL;
    if (header == NULL)
        return 0;
    *header = (value)Make_header(words, tag, 0);
    caml_heap.statistics.major_words += words + 1;
    caml_charge_major(0);
    return (value)(header + 1);
}

value caml_alloc_shr(mlsize_t words, tag_t tag)
{
    value block = words == 0 ? Atom(tag) : try_alloc_major(words, tag);
    if (block == 0)
        caml_raise_out_of_memory();
    return block;
}

value caml_alloc_slowly(size_t words, tag_t tag, value *kept, size_t kept_count)
{
    CAMLparamN(kept, kept_count);
    if (words <= MAX_YOUNG_WORDS) {
        caml_collect();
        caml_state.young_pointer -= Bsize_wsize(words + 1);
        header_t *header = (header_t *)caml_state.young_pointer;
        *header = Make_header(words, tag, 0);
        CAMLreturn((value)(header + 1));
    }
    if (caml_heap.collection_requested)
        caml_collect();
    value block = try_alloc_major(words, tag);
    if (block == 0) {
        caml_collect_everything();
        block = caml_alloc_shr(words, tag);
    }
    CAMLreturn(block);
}

value caml_check_urgent_gc(value root)
{
    CAMLparam1(root);
    if (caml_heap.collection_requested)
        caml_collect();
    CAMLreturn(root);
}

value caml_alloc_small(mlsize_t words, tag_t tag)
{
    return words == 0 ? Atom(tag) : alloc_block(words, tag);
}

value caml_alloc(mlsize_t words, tag_t tag)
{
    value block = caml_alloc_small(words, tag);
    if (tag < No_scan_tag)
        for (size_t i = 0; i < words; i++)
            Field(block, i) = Val_unit;
    return block;
}

value caml_alloc_filled(tag_t tag, size_t count, value *fields)
{
    value block = alloc_keeping(count, tag, fields, count);
    for (size_t i = 0; i < count; i++)
        Field(block, i) = fields[i];
    return block;
}

value caml_alloc_tuple(mlsize_t words)
{
    return caml_alloc(words, 0);
}

value caml_alloc_some(value content)
{
    return ALLOC_FILLED(Tag_some, content);
}

value caml_alloc_float_array(mlsize_t length)
{
    return length == 0 ? Atom(0) : alloc_block(length, Double_array_tag);
}

value caml_copy_double(double number)
{
    value box = alloc_block(1, Double_tag);
    Double_val(box) = number;
    return box;
}

value caml_alloc_string(mlsize_t length)
{
    value string = alloc_block(Wsize_bsize(length) + 1, String_tag);
    string_set_length(string, length);
    return string;
}

value caml_alloc_initialized_string(mlsize_t length, const char *bytes)
{
    value string = caml_alloc_string(length);
    memcpy(Bytes_val(string), bytes, length);
    return string;
}

value caml_copy_string(const char *text)
{
    return caml_alloc_initialized_string(strlen(text), text);
}

/* The arguments may point into the heap, so the text is complete before anything is allocated. */
value caml_alloc_sprintf(const char *format, ...)
{
    char brief[128];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof brief)
        return caml_alloc_initialized_string((size_t)length, brief);

    char *text;
    va_start(arguments, format);
    length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        caml_raise_out_of_memory();
    value string = caml_alloc_initialized_string((size_t)length, text);
    free(text);
    return string;
}

value caml_alloc_array(value (*convert)(const char *), const char *const *items)
{
    CAMLparam0();
    CAMLlocal1(array);
    size_t count = 0;
    while (items[count] != NULL)
        count++;
    array = caml_alloc_tuple(count);
    for (size_t i = 0; i < count; i++)
        Store_field(array, i, convert(items[i]));
    CAMLreturn(array);
}

value caml_copy_string_array(const char *const *texts)
{
    return caml_alloc_array(caml_copy_string, texts);
}

int caml_convert_flag_list(value list, const int *flags)
{
    int all = 0;
    for (; list != Val_emptylist; list = Field(list, 1))
        all |= flags[Int_val(Field(list, 0))];
    return all;
}

void *caml_stat_resize(void *block, asize_t bytes)
{
    void *resized = realloc(block, size_max(bytes, 1));
    if (resized == NULL)
        caml_raise_out_of_memory();
    return resized;
}

void *caml_stat_alloc(asize_t bytes)
{
    return caml_stat_resize(NULL, bytes);
}

char *caml_stat_strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(caml_stat_alloc(size), text, size);
}

void *caml_table_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    *capacity = size_max(size_max(needed, 2 * *capacity), 16);
    items = reallocarray(items, *capacity, item_size);
    if (items == NULL)
        caml_fatal_error("out of memory");
    return items;
}
