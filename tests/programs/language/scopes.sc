// Static locals, shadowing, and names that are declared more than once.
#include <stdio.h>

input private int payment;

typedef int amount;
extern int total;
int total;
int total = 5;
static inline amount deposit(amount);

static int next_ticket(void) {
    static int ticket = 100;
    return ticket++;
}

int main(void) {
    next_ticket();
    printf("%d\n", next_ticket());
    deposit(3);
    if (payment > 0) deposit(payment);
    if (payment < 0) deposit(1000);
    printf("%d\n", deposit(0));

    register int total = 1;
    {
        volatile long amount = total + 1;
        struct total { int total; } total = {amount * 2};
        printf("%d\n", total.total);
    }
    {
        extern int total;
        amount copy = total;
        printf("%d\n", copy);
    }
    printf("%d\n", total);
    return 0;
}

static inline amount deposit(amount sum) {
    static amount balance;
    return balance += sum;
}
