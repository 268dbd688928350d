/* Ephemerons, of which weak arrays are the case without data. They are abstract blocks in the
 * major heap. A key is cleared, and the data with it, in the collection that finds it dead, so no
 * reader ever sees a dead one. A minor collection treats the data as an ordinary field. */
#include "runtime/caml/weak.h"
#include "runtime/gc/collector.h"

/* The library computes the number of keys as the size less two. */
enum { DATA = 1, FIRST_KEY = 2 };

/* No value is null. */
#define EMPTY ((value)0)

typedef struct {
    value ephemeron;
    size_t field;
} YoungKey;

static TABLE(value) ephemerons;
static TABLE(YoungKey) young_keys;

static void clear_key(value ephemeron, size_t field)
{
    Field(ephemeron, field) = EMPTY;
    Field(ephemeron, DATA) = EMPTY;
}

/* A key may be listed twice; after the first visit it is no longer young. */
static void clear_dead_young_keys(void)
{
    for (size_t i = 0; i < young_keys.count; i++) {
        YoungKey key = young_keys.items[i];
        if (!caml_survived_minor(&Field(key.ephemeron, key.field)))
            clear_key(key.ephemeron, key.field);
    }
    young_keys.count = 0;
}

static bool keys_are_marked(value ephemeron)
{
    for (size_t field = FIRST_KEY; field < Wosize_val(ephemeron); field++)
        if (!caml_is_marked(Field(ephemeron, field)))
            return false;
    return true;
}

static bool mark_reachable_data(void)
{
    bool progressed = false;
    for (size_t i = 0; i < ephemerons.count; i++) {
        value ephemeron = ephemerons.items[i];
        if (caml_is_marked(ephemeron) && !caml_is_marked(Field(ephemeron, DATA)) &&
            keys_are_marked(ephemeron)) {
            caml_mark(Field(ephemeron, DATA));
            progressed = true;
        }
    }
    return progressed;
}

static void clear_unmarked_keys(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < ephemerons.count; i++) {
        value ephemeron = ephemerons.items[i];
        if (!caml_is_marked(ephemeron))
            continue;
        ephemerons.items[kept++] = ephemeron;
        for (size_t field = FIRST_KEY; field < Wosize_val(ephemeron); field++)
            if (!caml_is_marked(Field(ephemeron, field)))
                clear_key(ephemeron, field);
    }
    ephemerons.count = kept;
}

static WeakClient client = { .after_minor = clear_dead_young_keys,
                             .propagate = mark_reachable_data,
                             .after_marking = clear_unmarked_keys };

value caml_ephe_create(value length)
{
    if (Unsigned_long_val(length) > Max_wosize - FIRST_KEY)
        caml_invalid_argument("Weak.create");
    caml_check_urgent_gc(Val_unit);
    size_t size = FIRST_KEY + Unsigned_long_val(length);
    value ephemeron = caml_alloc_shr(size, Abstract_tag);
    memset(Op_val(ephemeron), 0, Bsize_wsize(size));
    caml_register_weak_client(&client);
    caml_heap.deaths_are_observed = true;
    TABLE_PUSH(ephemerons, ephemeron);
    return ephemeron;
}

static size_t key_field(value index)
{
    return FIRST_KEY + Unsigned_long_val(index);
}

static value set_key(value ephemeron, size_t field, value key)
{
    if (is_young(key) && !is_young(Field(ephemeron, field)))
        TABLE_PUSH(young_keys, (YoungKey){ ephemeron, field });
    Field(ephemeron, field) = key;
    return Val_unit;
}

static value as_option(value content)
{
    return content == EMPTY ? Val_none : caml_alloc_some(content);
}

value caml_obj_dup(value block);

static value copied(value content)
{
    return is_in_heap(content) && Tag_val(content) != Custom_tag ? caml_obj_dup(content) : content;
}

value caml_ephe_set_key(value ephemeron, value index, value key)
{
    return set_key(ephemeron, key_field(index), key);
}

value caml_ephe_unset_key(value ephemeron, value index)
{
    return set_key(ephemeron, key_field(index), EMPTY);
}

value caml_ephe_get_key(value ephemeron, value index)
{
    return as_option(Field(ephemeron, key_field(index)));
}

value caml_ephe_get_key_copy(value ephemeron, value index)
{
    return as_option(copied(Field(ephemeron, key_field(index))));
}

value caml_ephe_check_key(value ephemeron, value index)
{
    return Val_bool(Field(ephemeron, key_field(index)) != EMPTY);
}

value caml_ephe_blit_key(value source, value from, value target, value to, value length)
{
    size_t count = Unsigned_long_val(length);
    for (size_t step = 0; step < count; step++) {
        size_t i = to < from ? step : count - 1 - step;
        set_key(target, key_field(to) + i, Field(source, key_field(from) + i));
    }
    return Val_unit;
}

value caml_ephe_set_data(value ephemeron, value data)
{
    caml_modify(&Field(ephemeron, DATA), data);
    return Val_unit;
}

value caml_ephe_unset_data(value ephemeron)
{
    return caml_ephe_set_data(ephemeron, EMPTY);
}

value caml_ephe_get_data(value ephemeron)
{
    return as_option(Field(ephemeron, DATA));
}

value caml_ephe_get_data_copy(value ephemeron)
{
    return as_option(copied(Field(ephemeron, DATA)));
}

value caml_ephe_check_data(value ephemeron)
{
    return Val_bool(Field(ephemeron, DATA) != EMPTY);
}

value caml_ephe_blit_data(value source, value target)
{
    return caml_ephe_set_data(target, Field(source, DATA));
}

value caml_weak_set(value weak, value index, value option)
{
    return caml_ephe_set_key(weak, index, Is_some(option) ? Some_val(option) : EMPTY);
}

ALIAS(caml_weak_create, caml_ephe_create);
ALIAS(caml_weak_get, caml_ephe_get_key);
ALIAS(caml_weak_get_copy, caml_ephe_get_key_copy);
ALIAS(caml_weak_check, caml_ephe_check_key);
ALIAS(caml_weak_blit, caml_ephe_blit_key);

/* ---- The same for C stubs ---- */

static int fetch(value content, value *result)
{
    if (content != EMPTY)
        *result = content;
    return content != EMPTY;
}

value caml_ephemeron_create(mlsize_t key_count)
{
    return caml_ephe_create(Val_long(key_count));
}

mlsize_t caml_ephemeron_num_keys(value ephemeron)
{
    return Wosize_val(ephemeron) - FIRST_KEY;
}

int caml_ephemeron_key_is_set(value ephemeron, mlsize_t index)
{
    return Field(ephemeron, FIRST_KEY + index) != EMPTY;
}

void caml_ephemeron_set_key(value ephemeron, mlsize_t index, value key)
{
    set_key(ephemeron, FIRST_KEY + index, key);
}

void caml_ephemeron_unset_key(value ephemeron, mlsize_t index)
{
    set_key(ephemeron, FIRST_KEY + index, EMPTY);
}

int caml_ephemeron_get_key(value ephemeron, mlsize_t index, value *result)
{
    return fetch(Field(ephemeron, FIRST_KEY + index), result);
}

int caml_ephemeron_get_key_copy(value ephemeron, mlsize_t index, value *result)
{
    return fetch(copied(Field(ephemeron, FIRST_KEY + index)), result);
}

void caml_ephemeron_blit_key(value source, mlsize_t from, value target, mlsize_t to, mlsize_t count)
{
    caml_ephe_blit_key(source, Val_long(from), target, Val_long(to), Val_long(count));
}

int caml_ephemeron_data_is_set(value ephemeron)
{
    return Field(ephemeron, DATA) != EMPTY;
}

void caml_ephemeron_set_data(value ephemeron, value data)
{
    caml_ephe_set_data(ephemeron, data);
}

void caml_ephemeron_unset_data(value ephemeron)
{
    caml_ephe_unset_data(ephemeron);
}

int caml_ephemeron_get_data(value ephemeron, value *result)
{
    return fetch(Field(ephemeron, DATA), result);
}

int caml_ephemeron_get_data_copy(value ephemeron, value *result)
{
    return fetch(copied(Field(ephemeron, DATA)), result);
}

void caml_ephemeron_blit_data(value source, value target)
{
    caml_ephe_blit_data(source, target);
}
