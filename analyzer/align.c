#include "analyzer/align.h"

#include "compiler/support/map.h"

/* The largest table that the exact method may fill. */
enum { MAX_CELLS = 1 << 22, MAX_SPLITS = 8, WORD_BITS = 64 };

typedef struct {
    const uint64_t *left, *right;
    uint32_t *partners;
    Arena scratch;
} Aligner;

/* Half-open ranges of the two sequences. */
typedef struct {
    uint32_t left, left_end, right, right_end;
} Window;

/* Where the left items equal `key`, counting bits back from the last of them. */
static uint64_t matches_in_word(const Aligner *a, Window w, size_t word, uint64_t key)
{
    size_t first = word * WORD_BITS, count = w.left_end - w.left - first;
    uint64_t matches = 0;
    for (size_t bit = count < WORD_BITS ? count : WORD_BITS; bit-- > 0;)
        matches = matches << 1 | (a->left[w.left_end - 1 - first - bit] == key);
    return matches;
}

/* A longest common subsequence, with one bit for each cell of the usual table: set where
 * passing over the left item loses nothing. One addition carries a column to the next. */
static void align_exactly(Aligner *a, Window w)
{
    size_t words = (w.left_end - w.left + WORD_BITS - 1) / WORD_BITS,
           columns = w.right_end - w.right;
    ArenaMark mark = arena_mark(&a->scratch);
    uint64_t *table = ARENA_ARRAY(&a->scratch, uint64_t, columns * words);
    for (size_t j = columns; j-- > 0;)
        for (size_t word = 0, carry = 0; word < words; word++) {
            uint64_t later = j + 1 < columns ? table[(j + 1) * words + word] : UINT64_MAX;
            uint64_t matches = matches_in_word(a, w, word, a->right[w.right + j]);
            uint64_t sum = later + (later & matches) + carry;
            carry = carry ? sum <= later : sum < later;
            table[j * words + word] = sum | (later & ~matches);
        }
    for (size_t i = w.left, j = 0; i < w.left_end && j < columns;) {
        size_t back = w.left_end - 1 - i;
        if (a->left[i] == a->right[w.right + j])
            a->partners[i++] = w.right + j++;
        else if (table[j * words + back / WORD_BITS] >> back % WORD_BITS & 1)
            i++;
        else
            j++;
    }
    arena_rewind(&a->scratch, mark);
}

typedef struct {
    uint32_t left, right;
    uint32_t previous; /* in the longest increasing run that ends here */
} Anchor;

typedef VEC(Anchor) Anchors;

typedef struct {
    uint32_t left_count, right_count, right;
} Occurrences;

static Occurrences *occurrences_of(Aligner *a, Map *map, uint64_t key)
{
    void **slot = map_slot(&a->scratch, map, key != 0 ? key : 1);
    if (*slot == NULL)
        *slot = ARENA_NEW(&a->scratch, Occurrences);
    return *slot;
}

/* The keys that occur once on each side. */
static Anchors find_anchors(Aligner *a, Window w)
{
    Map map = { 0 };
    for (uint32_t i = w.left; i < w.left_end; i++)
        occurrences_of(a, &map, a->left[i])->left_count++;
    for (uint32_t j = w.right; j < w.right_end; j++) {
        Occurrences *seen = occurrences_of(a, &map, a->right[j]);
        seen->right_count++;
        seen->right = j;
    }
    Anchors anchors = { 0 };
    for (uint32_t i = w.left; i < w.left_end; i++) {
        const Occurrences *seen = occurrences_of(a, &map, a->left[i]);
        if (seen->left_count == 1 && seen->right_count == 1)
            vec_push(&a->scratch, &anchors, (Anchor){ i, seen->right, UNALIGNED });
    }
    return anchors;
}

/* Links the longest run of anchors that increases on both sides, and returns its last. */
static uint32_t chain_anchors(Aligner *a, Anchors *anchors)
{
    uint32_t *tails = ARENA_ARRAY(&a->scratch, uint32_t, anchors->count), length = 0;
    for (uint32_t i = 0; i < anchors->count; i++) {
        uint32_t low = 0, high = length;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            if (anchors->items[tails[middle]].right < anchors->items[i].right)
                low = middle + 1;
            else
                high = middle;
        }
        anchors->items[i].previous = low > 0 ? tails[low - 1] : UNALIGNED;
        tails[low] = i;
        length += low == length;
    }
    return tails[length - 1];
}

static void align_window(Aligner *a, Window w, int splits)
{
    while (w.left < w.left_end && w.right < w.right_end && a->left[w.left] == a->right[w.right])
        a->partners[w.left++] = w.right++;
    while (w.left < w.left_end && w.right < w.right_end &&
           a->left[w.left_end - 1] == a->right[w.right_end - 1])
        a->partners[--w.left_end] = --w.right_end;
    uint64_t rows = w.left_end - w.left, columns = w.right_end - w.right;
    if (rows * columns <= MAX_CELLS) {
        align_exactly(a, w);
        return;
    }
    Anchors anchors = splits < MAX_SPLITS ? find_anchors(a, w) : (Anchors){ 0 };
    if (anchors.count == 0) {
        for (; w.left < w.left_end && w.right < w.right_end; w.left++, w.right++)
            if (a->left[w.left] == a->right[w.right])
                a->partners[w.left] = w.right;
        return;
    }
    for (uint32_t i = chain_anchors(a, &anchors); i != UNALIGNED; i = anchors.items[i].previous) {
        Anchor anchor = anchors.items[i];
        a->partners[anchor.left] = anchor.right;
        align_window(a, (Window){ anchor.left + 1, w.left_end, anchor.right + 1, w.right_end },
                     splits + 1);
        w.left_end = anchor.left;
        w.right_end = anchor.right;
    }
    align_window(a, w, splits + 1);
}

uint32_t *align_keys(Arena *arena, const Keys *left, const Keys *right)
{
    Aligner aligner = {
        left->items, right->items, ARENA_ARRAY(arena, uint32_t, left->count), { 0 }
    };
    for (uint32_t i = 0; i < left->count; i++)
        aligner.partners[i] = UNALIGNED;
    align_window(&aligner, (Window){ 0, left->count, 0, right->count }, 0);
    arena_release(&aligner.scratch);
    return aligner.partners;
}
