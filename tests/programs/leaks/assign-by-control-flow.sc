// Privacy that comes from a condition, and travels on through calls, globals and loops.
#include <stdio.h>

input private int secret;

int flag;
int late[3];

static void raise_flag(void) { flag = 1; }

static int sign(int x) {
    if (x < 0) return -1;
    return 1;
}

struct sized { open int size; int content; };

static struct sized pick(struct sized a, struct sized b) {
    if (a.content > b.content)
        return a; // error: leak-assign
    return b;
}

static open int parity(int x) {
    if (x % 2 == 0)
        return 0; // error: leak-assign
    return 1;
}

int main(void) {
    int local = 0;
    if (secret > 3) local = 1;
    open int a = local; // error: leak-assign
    if (secret > 4) raise_flag();
    open int b = flag; // error: leak-assign
    open int c = sign(secret); // error: leak-assign
    open int d = sign(5) + parity(secret);

    struct sized small = {1, secret}, large = {2, 0};
    d += pick(small, large).size;

    int previous = 0;
    for (int i = 0; i < 3; i++) {
        open int e = previous; // error: leak-assign
        open int f = late[0]; // error: leak-assign
        printf("%d %d\n", e, f);
        previous = secret;
        late[i] = secret;
    }
    printf("%d %d %d %d\n", a, b, c, d);
    return 0;
}
