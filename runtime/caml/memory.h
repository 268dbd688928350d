/* Living with the collector from C: roots, the write barrier and memory outside the heap. */
#ifndef CAML_MEMORY_H
#define CAML_MEMORY_H
#include "gc.h"
#include "minor_gc.h"

CAML_BEGIN_DECLARATIONS

/* Allocates in the major heap and never collects. Fill the fields with caml_initialize. */
value caml_alloc_shr(mlsize_t words, tag_t tag);
void caml_initialize(value *field, value content);
void caml_modify(value *field, value content);
/* Runs a collection that is due, and returns the root's new address. */
value caml_check_urgent_gc(value root);
/* Hastens the next major collection by the fraction used / max of a cycle. */
void caml_adjust_gc_speed(mlsize_t used, mlsize_t max);

/* The block is read last, since computing the content may move it. */
#define Store_field(block, index, content) \
    do { \
        mlsize_t caml_stored_index = (index); \
        value caml_stored_content = (content); \
        caml_modify(&Field(block, caml_stored_index), caml_stored_content); \
    } while (0)

void caml_register_global_root(value *root);
void caml_remove_global_root(value *root);
#define caml_register_generational_global_root caml_register_global_root
#define caml_remove_generational_global_root caml_remove_global_root
#define caml_modify_generational_global_root(root, content) ((void)(*(root) = (content)))

/* As malloc, realloc and strdup, but they raise Out_of_memory. */
void *caml_stat_alloc(asize_t bytes);
void *caml_stat_resize(void *block, asize_t bytes);
char *caml_stat_strdup(const char *text);
#define caml_stat_alloc_noexc malloc
#define caml_stat_calloc_noexc calloc
#define caml_stat_resize_noexc realloc
#define caml_stat_free free

/* A run of a C function's variables that hold values. */
struct caml_roots {
    struct caml_roots *next;
    value *first;
    size_t count;
};
extern struct caml_roots *caml_local_roots;

#define CAML_JOIN_NAMES(a, b) a##b
#define CAML_FRESH_NAME(a, b) CAML_JOIN_NAMES(a, b)
#define CAML_LINK_ROOTS(link, first, count) \
    struct caml_roots link = { caml_local_roots, first, (size_t)(count) }; \
    CAMLunused struct caml_roots *CAML_FRESH_NAME(link, _linked) = caml_local_roots = &link

#define CAMLxparamN(array, count) \
    CAML_LINK_ROOTS(CAML_FRESH_NAME(caml_roots_, __COUNTER__), array, count)
#define CAMLxparam1(a) CAMLxparamN(&(a), 1)
#define CAMLxparam2(a, b) \
    CAMLxparam1(a); \
    CAMLxparam1(b)
#define CAMLxparam3(a, b, c) \
    CAMLxparam2(a, b); \
    CAMLxparam1(c)
#define CAMLxparam4(a, b, c, d) \
    CAMLxparam3(a, b, c); \
    CAMLxparam1(d)
#define CAMLxparam5(a, b, c, d, e) \
    CAMLxparam4(a, b, c, d); \
    CAMLxparam1(e)

#define CAMLparam0() CAMLunused struct caml_roots *caml_outer_roots = caml_local_roots
#define CAMLparam1(a) \
    CAMLparam0(); \
    CAMLxparam1(a)
#define CAMLparam2(a, b) \
    CAMLparam0(); \
    CAMLxparam2(a, b)
#define CAMLparam3(a, b, c) \
    CAMLparam0(); \
    CAMLxparam3(a, b, c)
#define CAMLparam4(a, b, c, d) \
    CAMLparam0(); \
    CAMLxparam4(a, b, c, d)
#define CAMLparam5(a, b, c, d, e) \
    CAMLparam0(); \
    CAMLxparam5(a, b, c, d, e)
#define CAMLparamN(array, count) \
    CAMLparam0(); \
    CAMLxparamN(array, count)

#define CAMLlocal1(a) \
    value a = Val_unit; \
    CAMLxparam1(a)
#define CAMLlocal2(a, b) \
    CAMLlocal1(a); \
    CAMLlocal1(b)
#define CAMLlocal3(a, b, c) \
    CAMLlocal2(a, b); \
    CAMLlocal1(c)
#define CAMLlocal4(a, b, c, d) \
    CAMLlocal3(a, b, c); \
    CAMLlocal1(d)
#define CAMLlocal5(a, b, c, d, e) \
    CAMLlocal4(a, b, c, d); \
    CAMLlocal1(e)
#define CAMLlocalN(array, count) \
    value array[count]; \
    for (size_t caml_index = 0; caml_index < (size_t)(count); caml_index++) \
        (array)[caml_index] = Val_unit; \
    CAMLxparamN(array, count)

/* The older way to register roots: a block of code that must be left through End_roots(). */
#define Begin_roots_block(array, count) \
    { \
        CAMLparamN(array, count);
#define Begin_roots1(a) \
    { \
        CAMLparam1(a);
#define Begin_roots2(a, b) \
    { \
        CAMLparam2(a, b);
#define Begin_roots3(a, b, c) \
    { \
        CAMLparam3(a, b, c);
#define Begin_roots4(a, b, c, d) \
    { \
        CAMLparam4(a, b, c, d);
#define Begin_roots5(a, b, c, d, e) \
    { \
        CAMLparam5(a, b, c, d, e);
#define Begin_root Begin_roots1
#define End_roots() \
    CAMLdrop; \
    }

#define CAMLdrop (caml_local_roots = caml_outer_roots)
#define CAMLnoreturn ((void)caml_outer_roots)
#define CAMLreturn0 \
    do { \
        CAMLdrop; \
        return; \
    } while (0)
#define CAMLreturnT(type, result) \
    do { \
        type caml_returned = (result); \
        CAMLdrop; \
        return caml_returned; \
    } while (0)
#define CAMLreturn(result) CAMLreturnT(value, result)

CAML_END_DECLARATIONS
#endif
