#include <stdio.h>

input private int a, b;
input open int choice;

typedef int operation(int, int);
struct pair { int low, high; };

operation add;
int add(int x, int y) { return x + y; }
static int larger(int x, int y) { return x > y ? x : y; }
static int first(int x, int y) { return (void)y, x; }

static const struct { const char *name; operation *run; } table[] = {
    {"add", add}, {"larger", &larger}, {"none", NULL}};

static int fold(int step(int, int), const int *list, int n) {
    return n == 1 ? list[0] : (*step)(list[0], fold(step, list + 1, n - 1));
}

static operation *named(int number) { return number < 2 ? table[number].run : first; }

static struct pair ordered(struct pair p) { return p.low > p.high ? (struct pair){p.high, p.low} : p; }

// Two callbacks of one type, each with its own kind of context.
static void count(void *context, int value) { *(char *)context += value > 0; }
static void widen(void *context, int value) {
    struct pair *range = context;
    if (value < range->low) range->low = value;
    if (value > range->high) range->high = value;
}
static void total(long *sum, int value) { *sum += value; }

static void visit(void (*callback)(void *, int), void *context) {
    callback(context, a);
    if (b != a) callback(context, b);
}

int main(void) {
    int list[3] = {a, b, 5};
    for (int i = 0; i < 3; i++)
        if (table[i].run) printf("%s %d\n", table[i].name, fold(table[i].run, list, 3));
    printf("%d %d %d\n", named(choice)(a, b), named(2)(a, b), named(0) == add && named(1) != add);

    struct pair (*sort)(struct pair) = ordered;
    struct pair range = {0, 0};
    char positive = 0;
    long sum = 0;
    visit(count, &positive);
    visit(widen, &range);
    visit((void (*)(void *, int))total, &sum);
    printf("%d %d %d %ld %d\n", positive, range.low, range.high, sum, sort((struct pair){a, b}).low);

    void (*generic)(void) = (void (*)(void))larger;
    void *erased = add;
    int (*unstated)() = first;
    printf("%d %d %d\n", ((operation *)generic)(a, 1), ((operation *)erased)(a, 1), unstated(b, 2));
    return 0;
}
