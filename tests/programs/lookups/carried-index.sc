// The index, and the pointer's array, are what a loop carries. Neither keeps its first value.
#include <stdio.h>

input private long next[4];
input private int at;
input open int steps;

int main(void) {
    long place = 0;
    for (int i = 0; i < steps; i++) printf("%ld ", place = next[place]);
    int first[2] = {1, 2}, second[2] = {3, 4};
    for (int i = 0, *row = first; i < steps; i++, row = second) printf("%d ", row[at]);
}
