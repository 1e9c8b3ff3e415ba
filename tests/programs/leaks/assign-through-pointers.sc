#include <stdio.h>

input private int secret;
input private int scores[3];

struct box { int *content; };

static void set(int *target, int value) {
    *target = value; // error: leak-assign
}

static int count_positive(const open int *values, int n) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (values[i] > 0) printf("%d\n", ++count);
    return count;
}

int main(void) {
    open int shown = 0;
    int hidden = 0;
    set(&hidden, secret);
    set(&shown, 1);
    set(&shown, secret);

    int stored = 0;
    struct box box = {&stored};
    *box.content = secret;
    open int copy = stored; // error: leak-assign

    count_positive(scores, 3); // error: leak-assign
    printf("%d %d %d\n", shown, hidden, copy);
    return 0;
}
