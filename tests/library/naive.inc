// What each table function of <secure.h> means, in plain loops for a C compiler.
#undef SECURE_LOOKUP
#undef SECURE_INTERSECTION_SIZE
#undef SECURE_INTERSECTION
#undef SECURE_UNIQUE
#undef SECURE_GROUP
#undef SECURE_STABLE_SORT
#undef SECURE_KTH_SMALLEST
#undef SECURE_QUANTILES

static int order_numbers(__int128 a, __int128 b) { return (a > b) - (a < b); }
static int order_bytes(const uint8_t *a, const uint8_t *b) { return memcmp(a, b, sizeof(left_key)); }

#define ORDER(a, b) \
    _Generic((a), char *: strcmp, uint8_t *: order_bytes, default: order_numbers)(a, b)
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define COPY(to, from) memmove(&(to), &(from), sizeof(to))
#define CLEAR(array, from, to) for (int i = (from); i < (to); i++) memset(&array[i], 0, sizeof array[i])

// The index of the first of n keys that equals `key`, or n.
#define FIND(keys, n, key) ({ int at = 0; while (at < (n) && ORDER(keys[at], key)) at++; at; })

// How many rows a stable sort puts before row i.
#define RANK(keys, n, i) ({ int before = 0; EACH(j, n) before += ORDER(keys[j], keys[i]) < (j < i); before; })

#define SECURE_LOOKUP(keys, values, n, wanted, m, results, found) \
    CLEAR(results, 0, m);                                         \
    EACH(i, m) if ((found[i] = FIND(keys, n, wanted[i]) < n)) results[i] = values[FIND(keys, n, wanted[i])]

#define SECURE_STABLE_SORT(keys, values, n) {                                            \
    __typeof__(keys) old_keys; __typeof__(values) old_values;                            \
    COPY(old_keys, keys), COPY(old_values, values);                                      \
    EACH(i, n) COPY(keys[RANK(old_keys, n, i)], old_keys[i]);                            \
    EACH(i, n) COPY(values[RANK(old_keys, n, i)], old_values[i]); }

#define SECURE_UNIQUE(keys, n, count) {                                                  \
    int unused[ROWS];                                                                    \
    SECURE_STABLE_SORT(keys, unused, n);                                                 \
    count = 0;                                                                           \
    EACH(i, n) if (FIND(keys, count, keys[i]) == count) COPY(keys[count], keys[i]), count++; \
    CLEAR(keys, count, n); }

#define SECURE_INTERSECTION(a, n, b, m, members, count) {                                \
    int common = 0;                                                                      \
    CLEAR(members, 0, ROWS);                                                             \
    EACH(i, n) if (FIND(b, m, a[i]) < m) COPY(members[common], a[i]), common++;          \
    SECURE_UNIQUE(members, common, count); }

#define SECURE_INTERSECTION_SIZE(a, n, b, m, count) \
    count = 0;                                      \
    EACH(i, n) count += FIND(a, n, a[i]) == i && FIND(b, m, a[i]) < m

#define SECURE_GROUP(keys, values, n, groups, sums, sizes, count)                        \
    COPY(groups, keys);                                                                  \
    SECURE_UNIQUE(groups, n, count);                                                     \
    CLEAR(sums, 0, n); CLEAR(sizes, 0, n);                                               \
    EACH(i, n) sums[FIND(groups, count, keys[i])] += values[i], sizes[FIND(groups, count, keys[i])]++

#define SECURE_KTH_SMALLEST(array, n, k, result) \
    EACH(i, n) if (RANK(array, n, i) == (k)) result = array[i]

#define SECURE_QUANTILES(array, n, parts, results)                    \
    EACH(part, parts + 1) {                                           \
        int k = 0;                                                    \
        while ((k + 1) * parts < part * n) k++;                       \
        SECURE_KTH_SMALLEST(array, n, k, results[part]);              \
    }
