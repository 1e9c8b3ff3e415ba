#include <stdio.h>

input private int secret;

open int counter;
open int marks[4];
struct { open int shown; int hidden; } record;

static void count(void) {
    counter += 2; // error: leak-branch
}

static void clear(open int *target) {
    *target = 0; // error: leak-branch
}

int main(void) {
    open int local = 0;
    int inferred = 5;
    if (secret) counter++; // error: leak-branch
    if (secret > 1) {
        local = 1; // error: leak-branch
    } else {
        local = 2; // error: leak-branch
    }
    if (secret > 2) marks[1] = 1; // error: leak-branch
    if (secret > 3) record.shown = 1; // error: leak-branch
    if (secret > 3) record.hidden = 1;
    if (secret > 4) count();
    if (secret > 5) clear(&inferred);
    open int unread = 0;
    if (secret) unread++; // error: leak-branch
    secret > 6 && (counter = 9); // error: leak-branch
    switch (secret) {
    case 1:
        marks[2] = 1; // error: leak-branch
    }
    for (int i = 0; i < 4; i++) {
        if (secret == i) continue;
        marks[i] = i; // error: leak-branch
    }
    printf("%d %d %d\n", local, counter, inferred);
    return 0;
}
