#include <stdio.h>

input private int list[5];

static void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }

static void reverse(int *first, int *last) {
    while (first < --last) swap(first++, last);
}

static long sum(const int *restrict p, const int *const end) {
    long total = 0;
    while (p != end) total += *p++;
    return total;
}

static void split(int value, int *sign, int *size) {
    if (sign) *sign = value < 0 ? -1 : 1;
    if (size) *size = value < 0 ? -value : value;
}

int main(void) {
    reverse(list, list + 5);
    int *middle = &list[2], **handle = &middle;
    printf("%d %d %d %d\n", middle[-2], *(middle + 1), 1[list], **handle);
    *handle += 2;
    printf("%d %ld %d\n", *middle, middle - list, middle >= list + 4);

    int local[] = {1, 2, 3}, size;
    int *both[] = {local, list};
    printf("%ld %ld %d\n", sum(local, local + 3), sum(list + 1, &list[5]), both[1][0]);
    split(list[1], 0, &size);
    printf("%d\n", size);
    return 0;
}
