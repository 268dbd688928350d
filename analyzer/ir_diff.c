#include "analyzer/ir_diff.h"

#include "analyzer/align.h"
#include "compiler/decisions/log_format.h"
#include "compiler/support/hash.h"

#include <ctype.h>
#include <string.h>

typedef VEC(WordSpan) Words;

typedef struct {
    VEC(IrLine) lines;
    Keys keys;
} Listing;

static bool is_word_byte(char byte)
{
    return isalnum((uint8_t)byte) || (uint8_t)byte >= 0x80 || (byte && strchr("_'./%$", byte));
}

static Words split_words(Arena *arena, Bytes line)
{
    Words words = { 0 };
    for (uint32_t start = 0, end; start < line.length; start = end) {
        end = start + 1;
        while (is_word_byte(line.data[start]) && end < line.length && is_word_byte(line.data[end]))
            end++;
        if (!isspace((uint8_t)line.data[start]))
            vec_push(arena, &words, (WordSpan){ start, end - start });
    }
    return words;
}

/* The length of a fresh name (x/12, %12, k12) or a label (.L12) without its number; else 0. */
static size_t fresh_stem(Bytes line, WordSpan word)
{
    const char *text = line.data + word.start;
    size_t stem = word.length;
    while (stem > 0 && isdigit((uint8_t)text[stem - 1]))
        stem--;
    if (stem >= 2 && text[0] == '.' && text[1] == 'L')
        return 2;
    bool is_fresh = stem > 1 ? text[stem - 1] == '/' : stem == 1 && (*text == '%' || *text == 'k');
    return is_fresh && stem < word.length ? stem - (stem > 1) : 0;
}

static uint64_t whole_key(Bytes line, WordSpan word)
{
    return hash_bytes(0, line.data + word.start, word.length) | 1;
}

static uint64_t word_key(Bytes line, WordSpan word)
{
    size_t stem = fresh_stem(line, word);
    return whole_key(line, (WordSpan){ word.start, stem > 0 ? (uint32_t)stem : word.length });
}

static size_t indentation(Bytes line)
{
    size_t width = 0;
    while (width < line.length && isspace((uint8_t)line.data[width]))
        width++;
    return width;
}

/* The name in a line that opens an inlined body, or nothing. */
static Bytes marker_name(Bytes line)
{
    static const char marker[] = "inlined ";
    const char *found = memmem(line.data, line.length, marker, sizeof marker - 1);
    if (found == NULL || memchr(line.data, '"', (size_t)(found - line.data)) != NULL)
        return (Bytes){ 0 };
    const char *name = found + sizeof marker - 1;
    return (Bytes){ name, (size_t)(line.data + line.length - name) };
}

/* An inlined body lasts until the next one, or until the text is less indented than it. */
static Listing read_listing(Arena *arena, Bytes text)
{
    Listing listing = { 0 };
    Bytes origin = { 0 };
    size_t origin_indentation = 0;
    for (Bytes line; log_next_line(&text, &line);) {
        if (marker_name(line).length > 0) {
            origin = marker_name(line);
            origin_indentation = indentation(line);
        } else if (indentation(line) < origin_indentation) {
            origin = (Bytes){ 0 };
        }
        vec_push(arena, &listing.lines,
                 (IrLine){ .number = listing.lines.count + 1, .text = line, .origin = origin });
        Words words = split_words(arena, line);
        uint64_t key = 0;
        for (uint32_t i = 0; i < words.count; i++)
            key = hash_combine(key, word_key(line, words.items[i]));
        vec_push(arena, &listing.keys, key);
    }
    return listing;
}

static Keys word_keys(Arena *arena, Bytes line, const Words *words)
{
    Keys keys = { 0 };
    for (uint32_t i = 0; i < words->count; i++)
        vec_push(arena, &keys, word_key(line, words->items[i]));
    return keys;
}

static void mark_word(Arena *arena, IrLine *line, WordSpan word)
{
    WordSpan *last = line->changed.count > 0 ? &vec_last(&line->changed) : NULL;
    bool adjoins =
        last != NULL &&
        (last->start + last->length == word.start ||
         (last->start + last->length + 1 == word.start && line->text.data[word.start - 1] == ' '));
    if (adjoins)
        last->length = word.start + word.length - last->start;
    else
        vec_push(arena, &line->changed, word);
}

typedef struct {
    Arena *arena;
    IrDiff diff;
    Map new_names, old_names; /* the renumbering of fresh names, each way, as far as it is seen */
} Differ;

/* Words with equal keys are one if the renumbering so far allows it, which they then extend. */
static bool correspond(Differ *d, uint64_t old_name, uint64_t new_name)
{
    void *known = map_get(&d->new_names, old_name);
    if (known != NULL || map_get(&d->old_names, new_name) != NULL)
        return (uintptr_t)known == new_name;
    map_put(d->arena, &d->new_names, old_name, (void *)(uintptr_t)new_name);
    map_put(d->arena, &d->old_names, new_name, (void *)(uintptr_t)old_name);
    return true;
}

/* Only lines that are alike but for their numbers tell of the renumbering. */
static void add_pair(Differ *d, IrLine left, IrLine right, bool are_alike)
{
    Arena *arena = d->arena;
    Words old_words = split_words(arena, left.text), new_words = split_words(arena, right.text);
    Keys old_keys = word_keys(arena, left.text, &old_words);
    Keys new_keys = word_keys(arena, right.text, &new_words);
    const uint32_t *partners = align_keys(arena, &old_keys, &new_keys);
    uint32_t next = 0;
    for (uint32_t i = 0; i <= old_words.count; i++) {
        uint32_t partner = i < old_words.count ? partners[i] : new_words.count;
        if (partner == UNALIGNED ||
            (are_alike && i < old_words.count &&
             !correspond(d, whole_key(left.text, old_words.items[i]),
                         whole_key(right.text, new_words.items[partner])))) {
            mark_word(arena, &left, old_words.items[i]);
            continue;
        }
        for (; next < partner; next++)
            mark_word(arena, &right, new_words.items[next]);
        next++;
    }
    bool is_same = left.changed.count + right.changed.count == 0;
    vec_push(arena, &d->diff.rows, (IrRow){ is_same ? ROW_SAME : ROW_CHANGED, left, right });
}

/* Lines that replace each other are paired in order. */
static void add_gap(Differ *d, const IrLine *left, uint32_t left_count, const IrLine *right,
                    uint32_t right_count)
{
    for (uint32_t i = 0; i < left_count || i < right_count; i++) {
        if (i >= right_count)
            vec_push(d->arena, &d->diff.rows, (IrRow){ ROW_REMOVED, .left = left[i] });
        else if (i >= left_count)
            vec_push(d->arena, &d->diff.rows, (IrRow){ ROW_ADDED, .right = right[i] });
        else
            add_pair(d, left[i], right[i], false);
    }
}

static void find_hunks(Arena *arena, IrDiff *diff, uint32_t context)
{
    for (uint32_t i = 0; i < diff->rows.count; i++) {
        if (diff->rows.items[i].kind == ROW_SAME)
            continue;
        uint32_t first = i > context ? i - context : 0;
        uint32_t end = diff->rows.count - i > context ? i + context + 1 : diff->rows.count;
        if (diff->hunks.count > 0 && vec_last(&diff->hunks).end >= first)
            vec_last(&diff->hunks).end = end;
        else
            vec_push(arena, &diff->hunks, (IrHunk){ first, end });
    }
}

IrDiff ir_diff(Arena *arena, Bytes left, Bytes right, uint32_t context)
{
    Listing old = read_listing(arena, left), new = read_listing(arena, right);
    const uint32_t *partners = align_keys(arena, &old.keys, &new.keys);
    Differ d = { .arena = arena };
    uint32_t old_gap = 0, new_gap = 0;
    for (uint32_t i = 0; i <= old.lines.count; i++) {
        uint32_t j = i < old.lines.count ? partners[i] : new.lines.count;
        if (j == UNALIGNED)
            continue;
        add_gap(&d, i > old_gap ? &old.lines.items[old_gap] : NULL, i - old_gap,
                j > new_gap ? &new.lines.items[new_gap] : NULL, j - new_gap);
        if (i < old.lines.count)
            add_pair(&d, old.lines.items[i], new.lines.items[j], true);
        old_gap = i + 1;
        new_gap = j + 1;
    }
    find_hunks(arena, &d.diff, context);
    return d.diff;
}

const Stage *function_stage(Function *function, const char *name)
{
    const Stages *stages = function_stages(function);
    for (uint32_t i = stages->count; i-- > 0;) {
        const Symbol *own = stages->items[i].name;
        if (name ? symbol_is(own, name) : !symbol_is(own, "assembly"))
            return &stages->items[i];
    }
    return NULL;
}

UnifiedLines ir_unify(Arena *arena, const IrDiff *diff, IrHunk rows)
{
    UnifiedLines lines = { 0 };
    const IrRow *items = diff->rows.items;
    for (uint32_t first = rows.first, end = first; first < rows.end; first = end) {
        bool is_same = items[first].kind == ROW_SAME;
        while (end < rows.end && (items[end].kind == ROW_SAME) == is_same)
            end++;
        for (uint32_t i = first; i < end && !is_same; i++)
            if (items[i].left.number > 0)
                vec_push(arena, &lines, (UnifiedLine){ '-', &items[i].left });
        for (uint32_t i = first; i < end; i++)
            if (items[i].right.number > 0)
                vec_push(arena, &lines, (UnifiedLine){ is_same ? ' ' : '+', &items[i].right });
    }
    return lines;
}
