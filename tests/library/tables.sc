// Uses each table function on the first n rows of one table and the first m of another.
#include <secure.h>
#include <stdio.h>
#include <string.h>

typedef LEFT_TYPE left_key LEFT_SHAPE;
typedef RIGHT_TYPE right_key RIGHT_SHAPE;
struct record { int16_t number; char name[3]; };

input private left_key left[ROWS];
input private right_key right[ROWS];
input private int16_t amounts[ROWS];
input private char names[ROWS][3];

static const int lengths[][2] = {LENGTHS};

#ifdef NAIVE
#include "naive.inc"
#endif

static void look_up(int n, int m) {
    struct record records[ROWS], results[ROWS];
    _Bool found[ROWS];
    for (int i = 0; i < n; i++) records[i] = (struct record){amounts[i], {names[i][0], names[i][1]}};
    SECURE_LOOKUP(left, records, n, right, m, results, found);
    for (int i = 0; i < m; i++) printf("%d %d %s,", found[i], results[i].number, results[i].name);
}

static void intersect(int n, int m) {
    left_key members[ROWS];
    int size, count;
    SECURE_INTERSECTION_SIZE(left, n, right, m, size);
    SECURE_INTERSECTION(left, n, right, m, members, count);
    printf("%d %d:", size, count);
    for (int i = 0; i < n && i < m; i++) SHOW(members[i]);
}

static void group(int n) {
    left_key groups[ROWS];
    int64_t sums[ROWS];
    int sizes[ROWS], count;
    SECURE_GROUP(left, amounts, n, groups, sums, sizes, count);
    printf("%d:", count);
    for (int i = 0; i < n; i++) SHOW(groups[i]), printf("%ld %d;", sums[i], sizes[i]);
}

static void sort_and_thin(int n) {
    struct { left_key keys[ROWS]; char names[ROWS][3]; } copy;
    int count;
    for (int i = 0; i < n; i++) {
        memcpy(&copy.keys[i], &left[i], sizeof left[i]);
        memcpy(copy.names[i], names[i], sizeof names[i]);
    }
    SECURE_STABLE_SORT(copy.keys, copy.names, n);
    for (int i = 0; i < n; i++) SHOW(copy.keys[i]), printf("%s;", copy.names[i]);
    for (int i = 0; i < n; i++) memcpy(&copy.keys[i], &left[i], sizeof left[i]);
    SECURE_UNIQUE(copy.keys, n, count);
    printf("\n%d:", count);
    for (int i = 0; i < n; i++) SHOW(copy.keys[i]);
}

static void rank(int n) {
    int16_t kth, fifths[6];
    SECURE_KTH_SMALLEST(amounts, n, n / 3, kth);
    SECURE_QUANTILES(amounts, n, 5, fifths);
    printf("%d:", kth);
    for (int i = 0; i < 6; i++) printf("%d,", fifths[i]);
}

int main(void) {
    for (size_t i = 0; i < countof(lengths); i++) {
        const int n = lengths[i][0], m = lengths[i][1];
        look_up(n, m), puts("");
        intersect(n, m), puts("");
        group(n), puts("");
        sort_and_thin(n), puts("");
        if (n > 0) rank(n), puts("");
    }
    return 0;
}
