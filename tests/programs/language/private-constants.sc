// Every kind of private initialiser keeps its value, though the compiler cannot use it.
#pragma secc precision 32
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int choice;

struct entry {
    int number;
    private short pay[3];
    const char *name;
};

private const int8_t table[2][3] = {{-128, 0, 127}, {[2] = 5}};
private uint64_t key = 0xfedcba9876543210;
private int64_t lowest = INT64_MIN;
private double reals[] = {-2.5e14, 0.375};
private bool flags[3] = {false, true};
private struct { int x, y; } point = {.y = -4};
struct entry staff[2] = {{1, {10, -20}, "ann"}, {2, {0}, "bob"}};
const private char *word = "hi";

static int next(void) {
    static private unsigned state = 4000000000;
    return state++ % 10;
}

int main(void) {
    printf("%d %d %d\n", table[0][choice], table[1][0], table[1][2]);
    printf("%lx %lu %ld\n", key, key >> 60, lowest);
    printf("%.0f %.3f %d%d%d\n", reals[0], reals[1], flags[0], flags[1], flags[2]);
    printf("%d %d %s %s %d\n", point.x, point.y, word, staff[1].name, staff[0].pay[1]);
    for (int i = 0; i < 2; i++) {
        private int fresh = -7, mixed[3] = {choice, 2 * 4};
        private char text[5] = "ab";
        struct entry local = {i, {3, choice}, "cy"};
        if (choice > i) {
            private int inner[2] = {100, 200};
            fresh += inner[i] + mixed[i];
        }
        text[i] = 'x';
        printf("%d %d %s %d %d\n", fresh, mixed[2], text, local.pay[i] + local.number, next());
    }
}
