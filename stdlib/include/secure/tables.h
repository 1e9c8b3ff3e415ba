/* Part of <secure.h>: joins, groups and ranks. Each sorts its rows by their keys, and then compares
 * only neighbours, as in Huang, Evans and Katz's sort-compare-shuffle (NDSS 2012).
 *
 * Lengths are open. A key is an integer, a text or an array of bytes. It is held as words of 32
 * bits, the most significant first. */
#ifndef SECURE_TABLES_H_INCLUDED
#define SECURE_TABLES_H_INCLUDED

/* Keys as words. */

#define SECURE_WORDS_(key) ((sizeof(key) + 3) / 4)
#define SECURE_WORDS_OF_BOTH_(a, b) SECURE_MAX(SECURE_WORDS_(a), SECURE_WORDS_(b))
#define SECURE_ALIKE_(a, b)                                      \
  _Static_assert(SECURE_ARRAY_KIND_(a) == SECURE_ARRAY_KIND_(b), \
                 "keys must all be integers, all texts or all arrays of bytes")

/* A text counts as zeros from its end on. Each word is spelt out, so that its range is known. */
static inline void __secc_pack(int64_t* words, const unsigned char* key, int size, int is_text) {
  int ends = 0;
  for (int first = 0; first < size; first += 4) {
    unsigned char bytes[4] = {0};
    for (int i = 0; i < 4 && first + i < size; i++) {
      const unsigned char byte = key[first + i];
      bytes[i] = is_text && ends > 0 ? 0 : byte;
      ends += byte < 1;
    }
    words[first / 4] =
        bytes[0] * (int64_t)0x1000000 + bytes[1] * 0x10000 + bytes[2] * 0x100 + bytes[3];
  }
}

/* Making each byte signed first saves splitting its word again. */
static inline void __secc_unpack(unsigned char* key, int size, const int64_t* words, int width) {
  for (int first = 0; first < size; first += 4) {
    const uint32_t word = first / 4 < width ? (uint32_t)words[first / 4] : 0;
    const int bytes[4] = {word >> 24, word >> 16 & 255, word >> 8 & 255, word & 255};
    for (int i = 0; i < 4 && first + i < size; i++)
      key[first + i] = (unsigned char)(bytes[i] > 127 ? bytes[i] - 256 : bytes[i]);
  }
}

/* A C compiler checks both sides of a choice, so each side has a stand-in for the other kind. */
#define SECURE_NUMBER_(key) SECURE_CHOOSE_(SECURE_ARRAY_KIND_(key), (int){0}, key)
#define SECURE_STRING_(key) SECURE_CHOOSE_(SECURE_ARRAY_KIND_(key), key, "")
#define SECURE_BYTES_(key)                                                                    \
  ((void)sizeof(struct {                                                                      \
     _Static_assert(sizeof(*SECURE_STRING_(key)) == 1, "a key that is an array holds bytes"); \
     int unused;                                                                              \
   }),                                                                                        \
   (unsigned char*)SECURE_STRING_(key))
#define SECURE_WIDE_(key) (SECURE_NUMBER_(key) + (int64_t)0)

/* The words must be zeros. */
#define SECURE_PACK_(words, key)                                                         \
  SECURE_CHOOSE_(                                                                        \
      SECURE_ARRAY_KIND_(key),                                                           \
      __secc_pack(words, SECURE_BYTES_(key), sizeof(key), SECURE_ARRAY_KIND_(key) == 2), \
      SECURE_CHOOSE_(sizeof(words) == 8, (words)[0] = SECURE_WIDE_(key) >> 0,            \
                     ((words)[0] = SECURE_WIDE_(key) >> 32,                              \
                      (words)[sizeof(words) > 8] = (uint32_t)SECURE_WIDE_(key))))

#define SECURE_UNPACK_(key, words)                                              \
  SECURE_CHOOSE_(                                                               \
      SECURE_ARRAY_KIND_(key),                                                  \
      __secc_unpack(SECURE_BYTES_(key), sizeof(key), words, sizeof(words) / 8), \
      SECURE_NUMBER_(key) = SECURE_CHOOSE_(                                     \
          sizeof(words) == 8, (words)[0],                                       \
          (SECURE_TYPE_(SECURE_WIDE_(key)))(words)[0] * 0x100000000 + (words)[sizeof(words) > 8]))

/* Whether key a comes after key b. For equal keys, whether `lead` > 0, where |lead| < `span`. */
static inline _Bool __secc_follows(const int64_t* a, const int64_t* b, int width, int lead,
                                   int span) {
  _Bool follows = (a[width - 1] - b[width - 1]) * span + lead > 0;
  for (int i = width - 2; i >= 0; i--) follows = a[i] - b[i] + follows > 0;
  return follows;
}

/* Rows are structs with a `key` of words. */

#define SECURE_FOLLOWS_(a, b, lead, span) \
  __secc_follows((a).key, (b).key, sizeof((a).key) / 8, lead, span)

#define SECURE_ORDER_ROWS_(a, b, lead, span)                      \
  do {                                                            \
    const _Bool secure_swaps = SECURE_FOLLOWS_(a, b, lead, span); \
    SECURE_SWAP_IF_(secure_swaps, a, b);                          \
  } while (0)

#define SECURE_SORT_ROWS_(rows, n) \
  SECURE_EACH_PAIR_(n) SECURE_ORDER_ROWS_((rows)[secure_i], (rows)[secure_j], 0, 1)

/* Rows with equal keys go by their `place`. No array has 2^25 elements. */
#define SECURE_SORT_ROWS_STABLY_(rows, n)                  \
  SECURE_EACH_PAIR_(n)                                     \
    SECURE_ORDER_ROWS_((rows)[secure_i], (rows)[secure_j], \
                       (rows)[secure_i].place - (rows)[secure_j].place, 1 << 25)

/* Whether row i of n sorted rows is the last with its key. */
#define SECURE_ENDS_RUN_(rows, i, n) \
  ((i) + 1 == (n) || SECURE_FOLLOWS_((rows)[(i) + 1], (rows)[i], 0, 1))

/* Compaction: the network of Sasy, Johnson and Goldberg's ORCompact (CCS 2022).
 *
 * In a block whose size is a power of two, a row that is kept lies at its rank among those kept,
 * modulo that size. Two halves become such a block by exchanging rows at the same offset. Which
 * do follows from c, the rank at which the second half starts, modulo the block's size: the rows
 * at offset i stay if i < c <= i + half. */

static inline size_t __secc_power_of_two_from(size_t n) {
  size_t power = 1;
  while (power < n) power *= 2;
  return power;
}

/* The rows at offset i are exchanged if start + i * slope > 0. */
struct secure_switches {
  int64_t start;
  int slope;
};

/* Sets the switches of each block, at the index of its second half. `ranks[i]` counts the rows
 * that are kept before row i, for i up to n. The offsets are unsigned, which tells the compiler
 * that they do not grow from level to level. */
static inline void __secc_set_switches(struct secure_switches* switches, const int* ranks,
                                       size_t n) {
  const size_t size = __secc_power_of_two_from(n);
  SECURE_ARRAY_(uint32_t, offsets, size); /* The rank at which a block starts, modulo its size. */
  for (size_t step = size / 2; step > 0; step /= 2)
    for (size_t first = 0; first < n; first += 2 * step) {
      const size_t second = first + step;
      const int64_t half = (uint32_t)step, offset = offsets[first];
      const int64_t end = offset + ranks[SECURE_MIN(second, n)] - ranks[first];
      const int64_t c = end - (end >= 2 * half ? 2 * half : 0);
      const int64_t low = c - (c >= half ? half : 0);
      switches[second].start = c >= half ? low : 1 - low;
      switches[second].slope = c >= half ? -1 : 1;
      offsets[second] = (uint32_t)low;
      offsets[first] = (uint32_t)(offset >= half ? offset - half : offset);
    }
}

/* Moves the rows for which `is_kept`, an expression in secure_i, holds to the front, in order, and
 * clears the rest of the n. The array has room up to a power of two. `count` is an int at 0. */
#define SECURE_COMPACT_(rows, n, is_kept, count)                                            \
  do {                                                                                      \
    const size_t secure_size = __secc_power_of_two_from(n);                                 \
    SECURE_ARRAY_(int, secure_ranks, n);                                                    \
    SECURE_ARRAY_(struct secure_switches, secure_switches, secure_size);                    \
    SECURE_EACH_(n) secure_ranks[secure_i + 1] = (count) += (is_kept);                      \
    __secc_set_switches(secure_switches, secure_ranks, n);                                  \
    for (size_t secure_half = 1; secure_half < secure_size; secure_half *= 2)               \
      for (size_t secure_mid = secure_half; secure_mid - secure_half < (n);                 \
           secure_mid += 2 * secure_half)                                                   \
        SECURE_EACH_(secure_half) {                                                         \
          const _Bool secure_swaps =                                                        \
              secure_switches[secure_mid].start +                                           \
                  secure_switches[secure_mid].slope * (int64_t)(uint32_t)secure_i > 0;      \
          SECURE_SWAP_IF_(secure_swaps, (rows)[secure_mid - secure_half + secure_i],        \
                          (rows)[secure_mid + secure_i]);                                   \
        }                                                                                   \
    SECURE_EACH_(n)                                                                         \
      SECURE_KEEP_OR_TAKE_((int)secure_i < (count), (rows)[secure_i], (rows)[secure_size]); \
  } while (0)

/* For each of the m wanted keys: whether it is among the n keys, and the value of the first that
 * equals it, or else zeros. Both lists are sorted as one, each run of equal keys takes the value at
 * its head, and a second sort brings the rows back. */
#define SECURE_LOOKUP(keys, values, n, wanted, m, results, found)                                  \
  do {                                                                                             \
    SECURE_ALIKE_((keys)[0], (wanted)[0]);                                                         \
    _Static_assert(!SECURE_ARRAY_KIND_((values)[0]) ||                                             \
                       sizeof((values)[0]) == sizeof((results)[0]),                                \
                   "values and results that are arrays must have one length");                     \
    const size_t secure_n = (n), secure_m = (m), secure_all = secure_n + secure_m;                 \
    struct secure_box { SECURE_TYPE_((results)[0]) value; };                                       \
    struct secure_row {                                                                            \
      int64_t key[SECURE_WORDS_OF_BOTH_((keys)[0], (wanted)[0])];                                  \
      int place;                                                                                   \
      struct secure_box box;                                                                       \
    };                                                                                             \
    struct secure_answer { _Bool has_head, is_found; struct secure_box box; };                     \
    struct secure_reply { int64_t key[1]; struct secure_box box; };                                \
    SECURE_ARRAY_(struct secure_row, secure_rows, secure_all);                                     \
    SECURE_ARRAY_(struct secure_answer, secure_answers, secure_all);                               \
    SECURE_ARRAY_(struct secure_reply, secure_replies, secure_all);                                \
    SECURE_EACH_(secure_n) {                                                                       \
      SECURE_PACK_(secure_rows[secure_i].key, (keys)[secure_i]);                                   \
      SECURE_COPY_(secure_rows[secure_i].box.value, (values)[secure_i]);                           \
    }                                                                                              \
    SECURE_EACH_(secure_m)                                                                         \
      SECURE_PACK_(secure_rows[secure_n + secure_i].key, (wanted)[secure_i]);                      \
    SECURE_EACH_(secure_all) secure_rows[secure_i].place = (int)secure_i;                          \
    SECURE_SORT_ROWS_STABLY_(secure_rows, secure_all);                                             \
    SECURE_EACH_(secure_all) {                                                                     \
      secure_answers[secure_i].has_head =                                                          \
          secure_i == 0 || SECURE_ENDS_RUN_(secure_rows, secure_i - 1, secure_all);                \
      secure_answers[secure_i].is_found = secure_rows[secure_i].place < (int)secure_n;             \
      secure_answers[secure_i].box = secure_rows[secure_i].box;                                    \
    }                                                                                              \
    SECURE_SCAN_(secure_all,                                                                       \
                 SECURE_KEEP_OR_TAKE_(secure_answers[secure_i].has_head, secure_answers[secure_i], \
                                      secure_answers[secure_i - secure_gap]));                     \
    SECURE_EACH_(secure_all) {                                                                     \
      secure_replies[secure_i].key[0] =                                                            \
          (int64_t)2 * secure_rows[secure_i].place + secure_answers[secure_i].is_found;            \
      secure_replies[secure_i].box = secure_answers[secure_i].box;                                 \
    }                                                                                              \
    SECURE_SORT_ROWS_(secure_replies, secure_all);                                                 \
    SECURE_EACH_(secure_m) {                                                                       \
      const size_t secure_at = secure_n + secure_i;                                                \
      (found)[secure_i] = secure_replies[secure_at].key[0] > (int64_t)2 * (int)secure_at;          \
      SECURE_COPY_((results)[secure_i], secure_replies[secure_at].box.value);                      \
    }                                                                                              \
  } while (0)

/* Sorts a into falling and b into rising order, and merges them with Batcher's bitonic network, a
 * before b where keys are equal. A common key then shows once, as a row of a just before an equal
 * one of b. So of the pairs that row 2i + 1 is in, at most one matches: secure_matches[i]. */
#define SECURE_MATCH_(a, n, b, m)                                                                 \
  SECURE_ALIKE_((a)[0], (b)[0]);                                                                  \
  const size_t secure_n = (n), secure_m = (m), secure_all = secure_n + secure_m;                  \
  struct secure_key { int64_t key[SECURE_WORDS_OF_BOTH_((a)[0], (b)[0])]; };                      \
  SECURE_ARRAY_(struct secure_key, secure_rows, secure_all);                                      \
  SECURE_ARRAY_(_Bool, secure_in_b, secure_all);                                                  \
  SECURE_ARRAY_(int, secure_matches, secure_all / 2);                                             \
  SECURE_EACH_(secure_n) SECURE_PACK_(secure_rows[secure_i].key, (a)[secure_i]);                  \
  SECURE_EACH_(secure_m) {                                                                        \
    SECURE_PACK_(secure_rows[secure_n + secure_i].key, (b)[secure_i]);                            \
    secure_in_b[secure_n + secure_i] = 1;                                                         \
  }                                                                                               \
  SECURE_EACH_PAIR_(secure_n)                                                                     \
    SECURE_ORDER_ROWS_(secure_rows[secure_j], secure_rows[secure_i], 0, 1);                       \
  SECURE_EACH_PAIR_(secure_m)                                                                     \
    SECURE_ORDER_ROWS_(secure_rows[secure_n + secure_i], secure_rows[secure_n + secure_j], 0, 1); \
  for (size_t secure_gap = __secc_power_of_two_from(secure_all) / 2; secure_gap > 0;              \
       secure_gap /= 2)                                                                           \
    for (size_t secure_mid = secure_gap; secure_mid < secure_all; secure_mid += 2 * secure_gap)   \
      for (size_t secure_i = secure_mid - secure_gap, secure_j = secure_mid;                      \
           secure_i < secure_mid && secure_j < secure_all; secure_i++, secure_j++) {              \
        const _Bool secure_swaps =                                                                \
            SECURE_FOLLOWS_(secure_rows[secure_i], secure_rows[secure_j],                         \
                            secure_in_b[secure_i] - secure_in_b[secure_j], 2);                    \
        SECURE_SWAP_IF_(secure_swaps, secure_rows[secure_i], secure_rows[secure_j]);              \
        SECURE_SWAP_IF_(secure_swaps, secure_in_b[secure_i], secure_in_b[secure_j]);              \
      }                                                                                           \
  SECURE_EACH_(secure_all / 2)                                                                    \
    secure_matches[secure_i] =                                                                    \
        SECURE_IS_MATCH_(2 * secure_i) +                                                          \
        (2 * secure_i + 2 < secure_all && SECURE_IS_MATCH_(2 * secure_i + 1))

#define SECURE_IS_MATCH_(i)                \
  (secure_in_b[(i) + 1] - secure_in_b[i] > \
   SECURE_FOLLOWS_(secure_rows[(i) + 1], secure_rows[i], 0, 1))

/* Sets `count` to the number of distinct keys that are both among the n of a and the m of b. */
#define SECURE_INTERSECTION_SIZE(a, n, b, m, count)                        \
  do {                                                                     \
    SECURE_MATCH_(a, n, b, m);                                             \
    int secure_count = 0;                                                  \
    SECURE_EACH_(secure_all / 2) secure_count += secure_matches[secure_i]; \
    (count) = secure_count;                                                \
  } while (0)

/* Also puts those keys in `members`, in rising order, and then zeros up to the lesser length. */
#define SECURE_INTERSECTION(a, n, b, m, members, count)                                      \
  do {                                                                                       \
    SECURE_ALIKE_((a)[0], (members)[0]);                                                     \
    SECURE_MATCH_(a, n, b, m);                                                               \
    const size_t secure_pairs = secure_all / 2;                                              \
    SECURE_ARRAY_(struct secure_key, secure_common, __secc_power_of_two_from(secure_pairs)); \
    SECURE_EACH_(secure_pairs) secure_common[secure_i] = secure_rows[2 * secure_i + 1];      \
    int secure_count = 0;                                                                    \
    SECURE_COMPACT_(secure_common, secure_pairs, secure_matches[secure_i], secure_count);    \
    SECURE_EACH_(SECURE_MIN(secure_n, secure_m))                                             \
      SECURE_UNPACK_((members)[secure_i], secure_common[secure_i].key);                      \
    (count) = secure_count;                                                                  \
  } while (0)

/* Replaces the n keys by the `count` distinct ones, in rising order, and then zeros. */
#define SECURE_UNIQUE(keys, n, count)                                                         \
  do {                                                                                        \
    const size_t secure_n = (n);                                                              \
    struct secure_key { int64_t key[SECURE_WORDS_((keys)[0])]; };                             \
    SECURE_ARRAY_(struct secure_key, secure_rows, __secc_power_of_two_from(secure_n));        \
    SECURE_EACH_(secure_n) SECURE_PACK_(secure_rows[secure_i].key, (keys)[secure_i]);         \
    SECURE_SORT_ROWS_(secure_rows, secure_n);                                                 \
    int secure_count = 0;                                                                     \
    SECURE_COMPACT_(secure_rows, secure_n, SECURE_ENDS_RUN_(secure_rows, secure_i, secure_n), \
                    secure_count);                                                            \
    SECURE_EACH_(secure_n) SECURE_UNPACK_((keys)[secure_i], secure_rows[secure_i].key);       \
    (count) = secure_count;                                                                   \
  } while (0)

/* Puts the `count` distinct keys of n rows in `groups`, in rising order, with the sum of each one's
 * integer values and the number of its rows. Zeros follow, up to n. The last row of each group
 * keeps the running totals, and those of neighbouring groups are subtracted. */
#define SECURE_GROUP(keys, values, n, groups, sums, sizes, count)                               \
  do {                                                                                          \
    SECURE_ALIKE_((keys)[0], (groups)[0]);                                                      \
    const size_t secure_n = (n);                                                                \
    typedef SECURE_TYPE_((values)[0] | (int64_t)0) secure_sum;                                  \
    struct secure_row { int64_t key[SECURE_WORDS_((keys)[0])]; secure_sum value; };             \
    struct secure_end { struct secure_row row; int rows; };                                     \
    SECURE_ARRAY_(struct secure_row, secure_rows, secure_n);                                    \
    SECURE_ARRAY_(struct secure_end, secure_ends, __secc_power_of_two_from(secure_n));          \
    SECURE_EACH_(secure_n) {                                                                    \
      SECURE_PACK_(secure_rows[secure_i].key, (keys)[secure_i]);                                \
      secure_rows[secure_i].value = (values)[secure_i];                                         \
    }                                                                                           \
    SECURE_SORT_ROWS_(secure_rows, secure_n);                                                   \
    secure_sum secure_total = 0;                                                                \
    SECURE_EACH_(secure_n) {                                                                    \
      secure_ends[secure_i].row = secure_rows[secure_i];                                        \
      secure_ends[secure_i].row.value = secure_total += secure_rows[secure_i].value;            \
      secure_ends[secure_i].rows = (int)secure_i + 1;                                           \
    }                                                                                           \
    int secure_count = 0;                                                                       \
    SECURE_COMPACT_(secure_ends, secure_n, SECURE_ENDS_RUN_(secure_rows, secure_i, secure_n),   \
                    secure_count);                                                              \
    SECURE_EACH_(secure_n) {                                                                    \
      const _Bool secure_subtracts = secure_i > 0 && (int)secure_i < secure_count;              \
      const struct secure_end secure_own = secure_ends[secure_i],                               \
                              secure_last = secure_ends[secure_i - (secure_i > 0)];             \
      SECURE_UNPACK_((groups)[secure_i], secure_own.row.key);                                   \
      (sums)[secure_i] = secure_own.row.value - (secure_subtracts ? secure_last.row.value : 0); \
      (sizes)[secure_i] = secure_own.rows - (secure_subtracts ? secure_last.rows : 0);          \
    }                                                                                           \
    (count) = secure_count;                                                                     \
  } while (0)

/* Sorts n keys into rising order, and moves their values with them. Equal keys keep their order. */
#define SECURE_STABLE_SORT(keys, values, n)                          \
  do {                                                               \
    const size_t secure_n = (n);                                     \
    struct secure_row {                                              \
      int64_t key[SECURE_WORDS_((keys)[0])];                         \
      int place;                                                     \
      SECURE_TYPE_((values)[0]) value;                               \
    };                                                               \
    SECURE_ARRAY_(struct secure_row, secure_rows, secure_n);         \
    SECURE_EACH_(secure_n) {                                         \
      SECURE_PACK_(secure_rows[secure_i].key, (keys)[secure_i]);     \
      secure_rows[secure_i].place = (int)secure_i;                   \
      SECURE_COPY_(secure_rows[secure_i].value, (values)[secure_i]); \
    }                                                                \
    SECURE_SORT_ROWS_STABLY_(secure_rows, secure_n);                 \
    SECURE_EACH_(secure_n) {                                         \
      SECURE_UNPACK_((keys)[secure_i], secure_rows[secure_i].key);   \
      SECURE_COPY_((values)[secure_i], secure_rows[secure_i].value); \
    }                                                                \
  } while (0)

/* Declares secure_sorted, a sorted copy of the secure_n numbers. */
#define SECURE_SORTED_COPY_(array, n)                                 \
  const size_t secure_n = (n);                                        \
  SECURE_ARRAY_(SECURE_TYPE_((array)[0]), secure_sorted, secure_n);   \
  SECURE_EACH_(secure_n) secure_sorted[secure_i] = (array)[secure_i]; \
  SECURE_SORT(secure_sorted, secure_n)

/* Sets `result` to the number that a sort of the n would put at index k, which may be private. */
#define SECURE_KTH_SMALLEST(array, n, k, result)                                           \
  do {                                                                                     \
    SECURE_SORTED_COPY_(array, n);                                                         \
    const int64_t secure_k = (k);                                                          \
    SECURE_REQUIRE_((secure_k >= 0) & (secure_k < (int64_t)secure_n),                      \
                    "`SECURE_KTH_SMALLEST` needs a k from 0 to one less than the length"); \
    (result) = secure_sorted[secure_k];                                                    \
  } while (0)

/* Sets results[j], for j from 0 to the open `parts`, to the least of the n numbers that at least
 * j / parts of them do not exceed. */
#define SECURE_QUANTILES(array, n, parts, results)                                              \
  do {                                                                                          \
    SECURE_SORTED_COPY_(array, n);                                                              \
    const int64_t secure_parts = (parts);                                                       \
    SECURE_REQUIRE_(secure_n > 0, "`SECURE_QUANTILES` needs at least one number");              \
    SECURE_REQUIRE_(secure_parts > 0, "`SECURE_QUANTILES` needs at least one part");            \
    for (int64_t secure_j = 0; secure_j <= secure_parts; secure_j++)                            \
      (results)[secure_j] =                                                                     \
          secure_sorted[secure_j == 0 ? 0 : (secure_j * (int64_t)secure_n - 1) / secure_parts]; \
  } while (0)

#endif
